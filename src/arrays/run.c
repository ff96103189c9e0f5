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

/* What follows the loop. A sequel reads what the run's last statement does. */
static const Stmt *next_after(const ArrayRun *run)
{
    return run->sequel ? run->last : run->last->next;
}

static Stmt *nest_of_run(Lowering *lowering, Manner manner)
{
    if (manner != IN_ONE_PASS)
        fusion_choose_phases(lowering);
    temporaries_contract(lowering, next_after(lowering->run));
    nest_choose_slices(lowering);
    fusion_choose_groups(lowering);
    lowering->run->is_elementwise = fusion_is_elementwise(lowering);
    temporaries_allot(lowering);
    VEC_EACH (requirement, lowering->requirements)
        VEC_PUSH(lowering->maker.arena, &lowering->invariants, *requirement);
    if (manner != BY_SWEEP)
        return nest_of_steps(lowering);
    if (!sweep_is_possible(lowering))
        lowering_refuse(lowering, "it reads its target in more than one slice");
    return lowering->refusal ? NULL : sweep_nest(lowering);
}

/* The loop takes the place of the statements. While it is traced it also evaluates what must not
 * change, so that the trace knows every variable that a test needs. */
static LoopFacts *facts_of_nest(Lowering *lowering, Stmt *loop)
{
    const ArrayRequest *request = lowering->request;
    const ArrayRun *run = lowering->run;
    Stmt *body = loop->body;
    Sequence preface = {&lowering->maker, run->first, loop, &loop->body};

    loop->parent = run->first->parent;
    loop->next = (Stmt *)next_after(run);
    loop->last_index = run->last->last_index;
    VEC_EACH (invariant, lowering->invariants)
        sequence_assign(&preface, make_local(&lowering->maker, "fixed", (*invariant)->type),
                        *invariant);
    *preface.tail = body;
    LoopFacts *facts = facts_of_loop(request->analysis, lowering->maker.arena, request->unit, loop,
                                     (FactOptions){request->regroups, .ignores_advice = true});
    loop->body = body;
    return facts;
}

static void check_invariants(Lowering *lowering, const Trace *trace)
{
    ReferenceList references = {0};

    VEC_EACH (invariant, lowering->invariants)
        expr_references(lowering->maker.arena, *invariant, &references);
    VEC_EACH (reference, references) {
        const Object *object = reference->use ? trace_find_object(trace, reference->expr) : NULL;
        if (object && object->written)
            lowering_refuse(lowering, "it changes its own bounds");
    }
}

/* Any other class would mean that the slices, which stand in no order in the source, pass values
 * on to each other. */
static bool has_fitting_class(const Lowering *lowering, const Variable *variable)
{
    const Object *object = variable->object;

    if (variable->category == CLASS_READ_ONLY || variable->category == CLASS_SHARED)
        return true;
    if (variable->category != CLASS_PRIVATE)
        return object->root->generated && object->root->value;
    if (!lowering->steps.count)
        return variable->last_value <= LAST_ITERATION;
    return object_is_scalar(object) && !variable->first_value;
}

static void check_variables(Lowering *lowering, const LoopFacts *facts)
{
    Arena *arena = lowering->maker.arena;

    VEC_EACH (object, facts->trace->objects)
        if (!has_fitting_class(lowering, &facts->variables[(*object)->id]))
            lowering_refuse(lowering, arena_printf(arena, "its iterations meet in %s",
                                                   object_name(arena, *object)));
    VEC_EACH (call, facts->trace->calls)
        VEC_EACH (global, (*call)->globals)
            if ((*global)->written && lowering->steps.count)
                lowering_refuse(lowering,
                                arena_printf(arena, "a function reads %s while that is stored to",
                                             object_name(arena, *global)));
    if (facts->trace->error_branches.count && lowering->steps.count)
        lowering_refuse(lowering, "a function in it can stop the program");
}

/* Tests are made once, so they must hold in every phase. */
static const Value *in_every_phase(const ArrayRun *run, Trace *trace, const Maker *maker,
                                   const Value *condition)
{
    Values *values = trace->values;
    const Value *always = value_constant(values, 1);

    if (!run->phase)
        return condition;
    const Atom *phase = value_lone_atom(trace_evaluate(trace, make_name(maker, run->phase)));
    for (int number = 1; number <= run->phases; number++)
        always =
            value_and(values, always,
                      value_substitute(values, condition, phase, value_constant(values, number)));
    return always;
}

static void set_tests(Lowering *lowering, LoopFacts *facts)
{
    TestList proved = facts->tests;

    facts->tests = (TestList){0};
    VEC_EACH (requirement, lowering->requirements)
        VEC_PUSH(
            lowering->maker.arena, &facts->tests,
            ((Test){TEST_ONCE, trace_evaluate(facts->trace, *requirement), .is_routine = true}));
    VEC_EACH (test, proved) {
        if (test->kind == TEST_ONCE)
            test->value =
                in_every_phase(lowering->run, facts->trace, &lowering->maker, test->value);
        else if (lowering->steps.count)
            lowering_refuse(lowering, "where it stores depends on the data");
        VEC_PUSH(lowering->maker.arena, &facts->tests, *test);
    }
    VEC_EACH (test, facts->tests)
        if (!test->value->computable || value_is(test->value, 0))
            lowering_refuse(lowering, "its extents cannot be worked out beforehand");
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
        return concurrent_nest(lowering, action);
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

void arrays_discard_run(ArrayRun *run)
{
    Arena *arena = run ? run->facts->trace->arena : NULL;

    if (run) {
        facts_free(run->facts);
        arena_free(arena);
    }
}

static Attempt try_run(const ArrayRequest *request, Arena *arena, const Stmt *last, Manner manner)
{
    Attempt attempt = {0};
    Lowering lowering;

    lowering_begin(&lowering, request, arena_new());
    lowering.run->last = last;
    Stmt *loop = loop_for_run(&lowering, manner, &attempt);
    LoopFacts *facts = lowering.refusal ? NULL : facts_of_nest(&lowering, loop);
    if (facts && facts->blockers.count) {
        attempt.refusal = kept_blocker(arena, &facts->blockers.items[0]);
    } else if (facts) {
        check_invariants(&lowering, facts->trace);
        check_variables(&lowering, facts);
        set_tests(&lowering, facts);
        set_work(&lowering, facts->trace);
    }
    if (lowering.refusal)
        attempt.refusal.reason = arena_strdup(arena, lowering.refusal);
    if (request->first != last)
        lowering_note(&lowering, "fusion");
    lowering_end(&lowering);
    lowering.run->facts = facts;
    if (!attempt.refusal.reason)
        attempt.run = lowering.run;
    else if (facts)
        arrays_discard_run(lowering.run);
    else
        arena_free(lowering.maker.arena);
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
