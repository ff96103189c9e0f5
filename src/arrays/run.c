/* Finds how many statements one loop can stand for, and has that loop proved. */
#include "arrays/steps.h"

#include <math.h>

enum { MOST_STATEMENTS = 40, MOST_STEPS = 160 };

#define TOO_SMALL "it is too small to gain from threads"

typedef enum Manner { IN_ONE_PASS, BY_SWEEP, IN_PHASES } Manner;

typedef struct Attempt {
    ArrayRun *run; /* NULL if it failed */
    Blocker refusal;
    int lowered;   /* how many of the statements had steps */
    bool is_final; /* fewer statements or another manner would do no better */
} Attempt;

static bool can_follow(const ArrayRequest *request, const Stmt *stmt)
{
    if (stmt->kind == STMT_DO)
        return arrays_suit_loop(request->unit, stmt);
    return statement_is_scalar(stmt) ||
           (stmt->kind != STMT_IF && stmt->kind != STMT_DO_CONCURRENT && arrays_is_statement(stmt));
}

static bool ends_run(const Stmt *stmt)
{
    return stmt->kind == STMT_IF || stmt->kind == STMT_DO_CONCURRENT ||
           reduction_is_statement(stmt);
}

/* The statements with which a run from the first could end. */
static StmtList possible_ends(const ArrayRequest *request, Arena *arena)
{
    StmtList ends = {0};
    const Stmt *stmt = request->first;

    VEC_PUSH(arena, &ends, (Stmt *)stmt);
    for (int seen = 1; seen < MOST_STATEMENTS && !request->alone; seen++) {
        if (ends_run(stmt) || !stmt->next || !can_follow(request, stmt->next))
            break;
        stmt = stmt->next;
        if (!statement_is_scalar(stmt))
            VEC_PUSH(arena, &ends, (Stmt *)stmt);
    }
    return ends;
}

/* Returns how many of the ends it got past. */
static int lower_statements(Lowering *lowering)
{
    const ArrayRun *run = lowering->run;
    int count = 0;

    for (const Stmt *stmt = run->first; stmt != run->last->next; stmt = stmt->next) {
        statement_lower(lowering, statement_action(stmt));
        proof_check_names(lowering);
        if (lowering->steps.count > MOST_STEPS)
            lowering_refuse(lowering, "it is too long");
        if (lowering->refusal)
            break;
        count += !statement_is_scalar(stmt);
    }
    if (!lowering->cut)
        lowering_refuse(lowering, "it stores nothing");
    return count;
}

static int64_t cost_of_step(const Step *step)
{
    return step->kind == STEP_ELEMENTS
               ? (int64_t)(expr_cost(step->test) + expr_cost(step->value) + 1)
               : 0;
}

static double most_work(const Lowering *lowering)
{
    double work = 0;

    VEC_EACH (step, lowering->steps) {
        const Expr *repeats = (*step)->repeats;
        double times = repeats->kind == EXPR_INTEGER ? (double)repeats->value : INFINITY;
        for (int axis = 0; axis < (*step)->space.rank; axis++)
            times *= extent_root((*step)->space.extents[axis])->most;
        work += cost_of_step(*step) && times > 0 ? times * (double)cost_of_step(*step) : 0;
    }
    return work;
}

/* Of one fork. The trace's own guess is poor for loops with peeled edges. */
static void set_work(const Lowering *lowering, Trace *trace)
{
    Values *values = trace->values;
    const Value *work = value_constant(values, 0);
    int forks = MAX(lowering->run->phases, 1);

    VEC_EACH (step, lowering->steps) {
        int64_t cost = (cost_of_step(*step) + forks - 1) / forks;
        const Value *own = value_scale(values, trace_evaluate(trace, (*step)->repeats), cost);
        for (int axis = 0; axis < (*step)->space.rank; axis++)
            own = value_multiply(
                values, own,
                trace_evaluate(trace, extent_root((*step)->space.extents[axis])->expr));
        work = value_add(values, work, own);
    }
    if (lowering->steps.count && work->computable)
        trace->even_work = work;
}

static Stmt *nest_of_run(Lowering *lowering, Manner manner)
{
    if (manner != IN_ONE_PASS)
        fusion_choose_phases(lowering);
    temporaries_contract(lowering, run_successor(lowering->run));
    nest_choose_slices(lowering);
    fusion_choose_groups(lowering);
    lowering->run->is_elementwise = fusion_is_elementwise(lowering);
    temporaries_allot(lowering);
    if (manner != BY_SWEEP)
        return nest_of_steps(lowering);
    if (!sweep_is_possible(lowering))
        lowering_refuse(lowering, "it reads its target in more than one slice");
    return lowering->refusal ? NULL : sweep_nest(lowering);
}

static bool is_too_small(const Lowering *lowering)
{
    return most_work(lowering) < (double)lowering->request->min_work;
}

static Stmt *loop_for_run(Lowering *lowering, Manner manner, Attempt *attempt)
{
    ArrayRun *run = lowering->run;
    const Stmt *action = statement_action(run->first);

    if (action != run->first && expr_is_heavy(run->condition = run->first->value))
        lowering_refuse(lowering, "the condition of its IF is not a simple one");
    if (action->kind == STMT_DO_CONCURRENT) {
        attempt->is_final = true;
        return copy_of_nest(lowering, action, false);
    }
    attempt->lowered = lower_statements(lowering);
    if (!lowering->refusal && is_too_small(lowering))
        attempt->is_final = !lowering_refuse(lowering, TOO_SMALL);
    return lowering->refusal ? NULL : nest_of_run(lowering, manner);
}

static Blocker kept_blocker(Arena *arena, const Blocker *blocker)
{
    const Stmt *culprit = blocker->source ? blocker->source->stmt : blocker->stmt;

    if (blocker->object && blocker->object->root->generated)
        return (Blocker){"a floating-point sum or product would round differently in another order",
                         "allow that with --roundoff=1", .proven = false};
    Stmt *place = culprit ? ARENA_NEW(arena, Stmt) : NULL;
    if (place)
        *place = (Stmt){.source = culprit->source};
    return (Blocker){arena_strdup(arena, blocker->reason), .stmt = place};
}

static Attempt try_run(const ArrayRequest *request, Arena *arena, const Stmt *last, Manner manner)
{
    Attempt attempt = {0};
    Lowering lowering;

    lowering_begin(&lowering, request, arena_new());
    lowering.run->last = last;
    Stmt *loop = loop_for_run(&lowering, manner, &attempt);
    LoopFacts *facts = lowering.refusal ? NULL : proof_of_nest(&lowering, loop);
    if (facts && facts->blockers.count) {
        attempt.refusal = kept_blocker(arena, &facts->blockers.items[0]);
    } else if (facts) {
        proof_check_variables(&lowering);
        proof_add_requirements(&lowering);
        set_work(&lowering, facts->trace);
    }
    if (lowering.refusal)
        attempt.refusal.reason = arena_strdup(arena, lowering.refusal);
    if (request->first != last)
        lowering_note(&lowering, "fusion");
    attempt.run = lowering_end(&lowering, !attempt.refusal.reason);
    return attempt;
}

/* Mostly all the statements that have steps go together; if not, they are added one by one. */
ArrayRun *arrays_find_run(const ArrayRequest *request, Arena *arena, Blocker *refusal)
{
    StmtList ends = possible_ends(request, arena);
    int count = ends.count;
    Attempt best = try_run(request, arena, ends.items[count - 1], IN_ONE_PASS);

    if (best.lowered && best.lowered < count) {
        count = best.lowered;
        best = try_run(request, arena, ends.items[count - 1], IN_ONE_PASS);
    }
    bool hopeless = best.is_final || !best.lowered;
    bool shortens = !best.run && !hopeless;
    for (int length = 1; shortens && length < count; length++) {
        Attempt longer = try_run(request, arena, ends.items[length - 1], IN_ONE_PASS);
        shortens = longer.run || longer.is_final;
        if (longer.run)
            arrays_discard_run(best.run);
        if (shortens || length == 1)
            best = longer;
    }
    const Stmt *action = statement_action(request->first);
    bool may_overlap =
        !hopeless && !best.is_final && action->kind != STMT_DO && !reduction_is_statement(action);
    for (Manner manner = BY_SWEEP; may_overlap && !best.run && manner <= IN_PHASES; manner++)
        best = try_run(request, arena, request->first, manner);
    *refusal = best.refusal;
    return best.run;
}
