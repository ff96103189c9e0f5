/* Chooses, from the outside in, the loops whose iterations threads share. */
#include "analysis/flow.h"
#include "plan/interleave.h"
#include "plan/owners.h"
#include "plan/suggest.h"

enum { FEW_TRIPS = 8, LEAST_COST_FOR_SURVEY = 24 };

struct Planner {
    Analysis *analysis;
    PlanOptions options;
    TraceList traces; /* of the last file's outlines */
};

typedef struct Planning {
    Planner *planner;
    Arena *arena;
    FilePlan *plan;
    const Unit *unit;
    const Advice *supposed; /* see FactOptions */
} Planning;

Planner *planner_new(Program *program, const PlanOptions *options)
{
    Analysis *analysis = analysis_new(program);
    Planner *planner = ARENA_NEW(analysis->arena, Planner);

    *planner = (Planner){analysis, .options = *options};
    return planner;
}

static void discard_traces(Planner *planner)
{
    VEC_EACH (trace, planner->traces)
        trace_discard(*trace);
    planner->traces.count = 0;
}

void planner_free(Planner *planner)
{
    discard_traces(planner);
    analysis_free(planner->analysis);
}

static const char *kept(const Planning *planning, const char *text)
{
    return text ? arena_strdup(planning->arena, text) : NULL;
}

static void give_reason(const Planning *planning, LoopPlan *plan, const Blocker *blocker)
{
    plan->reason = kept(planning, blocker->reason);
    plan->remedy = kept(planning, blocker->remedy);
    plan->variable = blocker->object ? object_name(planning->arena, blocker->object) : NULL;
    if (blocker->source || blocker->stmt)
        plan->source = stmt_position(blocker->source ? blocker->source->stmt : blocker->stmt);
    if (blocker->sink)
        plan->sink = stmt_position(blocker->sink->stmt);
    if (blocker->directive)
        diagnostics_add(planning->planner->analysis->program->diagnostics, SEVERITY_WARNING,
                        stmt_position(blocker->directive),
                        "this directive is false, so the loop stays serial: %s", blocker->reason);
}

static bool surveys_iterations(const Outline *outline)
{
    VEC_EACH (test, outline->tests)
        if (test->kind != TEST_ONCE)
            return true;
    return false;
}

static const char *why_not_worthwhile(const LoopFacts *facts, int64_t threshold)
{
    const Value *trips = loop_trips(facts->trace->values, facts->loop);
    bool has_effect = false;

    VEC_EACH (object, facts->trace->objects)
        has_effect |= (*object)->written && *object != facts->loop->variable;
    if (!trips->count && trips->constant < 2)
        return "it has fewer than two iterations";
    if (!has_effect && !facts->advice.parallel)
        return "it stores nothing";
    return threshold && cost_at_most(facts->trace, facts->loop) < (double)threshold
               ? "it is too small to gain from threads"
               : NULL;
}

/* Whether the rest of the program could remove what keeps a loop from having an outline. */
static bool may_be_lifted(const LoopFacts *facts, int64_t threshold, const Blocker *blocker)
{
    if (facts->trace->obstacles.count)
        return facts->trace->obstacles.items[0].is_foreign_call;
    if (facts->blockers.count)
        return blocker->cure == CURE_UNUSED;
    return !why_not_worthwhile(facts, threshold);
}

static Outline *outline_of_loop(const Planning *planning, LoopFacts *facts, Blocker *blocker)
{
    const PlanOptions *options = &planning->plan->options;
    const Loop *loop = facts->loop;

    *blocker = facts->blockers.count
                   ? facts->blockers.items[0]
                   : (Blocker){.reason = why_not_worthwhile(facts, cost_threshold(options))};
    Outline *outline = blocker->reason ? NULL
                                       : outline_new(facts->trace, facts->variables, &facts->tests,
                                                     options, blocker);
    planning->plan->provisional |=
        !outline && may_be_lifted(facts, cost_threshold(options), blocker);
    if (!outline)
        return NULL;
    outline->facts = facts;
    if (options->annotate_only && (blocker->reason = annotation_obstacle(outline)))
        blocker->remedy = "translate without --annotate-only";
    else if (outline->min_work && !outline->work->count &&
             outline->work->constant < outline->min_work)
        blocker->reason = "it is too small to gain from threads";
    else if (outline->min_work && surveys_iterations(outline) && !loop->children.count &&
             loop->cost < LEAST_COST_FOR_SURVEY)
        *blocker =
            (Blocker){"testing its subscripts would cost more than threads gain",
                      .remedy = "if no two iterations meet, put CSRD$PARALLEL before the loop"};
    else if (!options->annotate_only)
        blocker->reason = owners_choose(outline);
    return blocker->reason ? NULL : outline;
}

static const char *why_never_parallel(const Planning *planning, const Stmt *loop)
{
    const UnitList *units = &planning->plan->tree->units;
    Name last = units->items[units->count - 1]->name;

    if (last && g_str_has_prefix(last, "kapok_") && g_str_has_suffix(last, "_kernel"))
        return "its file has been translated already";
    if (loop->kind == STMT_DO_WHILE)
        return "the number of its iterations is not known when it starts";
    if (loop->kind != STMT_DO && planning->plan->options.annotate_only)
        return "DO CONCURRENT is left to the compiler";
    return site_obstacle(planning->unit, loop, loop, &planning->plan->options);
}

static bool regroups(const Planning *planning)
{
    return planning->plan->options.roundoff ||
           planning->unit->tree->source->options->associative_math;
}

static ArrayRequest array_request(const Planning *planning, const Stmt *first, bool alone)
{
    const Planner *planner = planning->planner;

    return (ArrayRequest){planner->analysis,
                          planning->unit,
                          first,
                          alone,
                          regroups(planning),
                          cost_threshold(&planner->options)};
}

static void spare_temporaries(const Planning *planning, LoopPlan *plan)
{
    ArrayRequest request = array_request(planning, plan->loop, true);
    Outline *outline = outline_without_temporaries(&request, &planning->plan->options);

    if (outline) {
        trace_discard(plan->outline->trace);
        plan->outline = outline;
    }
}

static void tune_kernel(const Planning *planning, Outline *outline)
{
    Planner *planner = planning->planner;

    if (outline->run)
        return;
    outline_interleave(outline);
    outline_allow_vectors_alone(outline);
    VEC_EACH (interleaving, outline->interleavings)
        if ((*interleaving)->facts != outline->facts)
            VEC_PUSH(planner->analysis->arena, &planner->traces, (*interleaving)->facts->trace);
}

static bool goes_further(const Planning *planning, LoopPlan *plan, FactOptions asked)
{
    Planner *planner = planning->planner;

    asked.goes_further = true;
    LoopFacts *facts = facts_of_loop(planner->analysis, arena_new(), plan->unit, plan->loop, asked);
    plan->outline = outline_of_loop(planning, facts, &(Blocker){0});
    if (!plan->outline) {
        trace_discard(facts->trace);
        return false;
    }
    plan_describe_parallel(planning->arena, plan);
    VEC_PUSH(planner->analysis->arena, &planner->traces, facts->trace);
    return true;
}

static LoopPlan plan_loop(const Planning *planning, const Stmt *loop)
{
    Planner *planner = planning->planner;
    const PlanOptions *options = &planner->options;
    LoopPlan plan = {planning->unit, loop, LOOP_SERIAL,
                     .reason = why_never_parallel(planning, loop)};
    Blocker blocker;

    if (plan.reason)
        return plan;
    FactOptions asked = {.regroups = regroups(planning),
                         .plain_clauses = options->annotate_only,
                         .supposed = planning->supposed};
    LoopFacts *facts = facts_of_loop(planner->analysis, arena_new(), planning->unit, loop, asked);
    if (facts->advice.serial)
        blocker = (Blocker){"a directive keeps it serial", "remove that directive",
                            .stmt = facts->advice.serial};
    else
        plan.outline = outline_of_loop(planning, facts, &blocker);
    if (facts->advice.faulty)
        diagnostics_add(planner->analysis->program->diagnostics, SEVERITY_WARNING,
                        stmt_position(facts->advice.faulty),
                        "this directive cannot be read, and is ignored");
    Outline *restructured = facts->advice.serial ? NULL : outline_restructured(facts, options);
    if (restructured) {
        plan.status = plan.outline ? LOOP_PARALLEL : LOOP_SERIAL;
        if (!plan.outline)
            give_reason(planning, &plan, &blocker);
        plan.outline = restructured;
        outline_describe_loop(restructured, planning->arena, &plan);
        trace_discard(facts->trace);
        VEC_PUSH(planner->analysis->arena, &planner->traces, restructured->trace);
    } else if (plan.outline) {
        spare_temporaries(planning, &plan);
        tune_kernel(planning, plan.outline);
        plan_describe_parallel(planning->arena, &plan);
        VEC_PUSH(planner->analysis->arena, &planner->traces, plan.outline->trace);
    } else {
        if (!facts->might_go_further || facts->advice.serial ||
            !goes_further(planning, &plan, asked))
            give_reason(planning, &plan, &blocker);
        trace_discard(facts->trace);
    }
    return plan;
}

/* Directives are suggested only if the loop is then planned as parallel. */
static void add_suggestion(const Planning *planning, LoopPlan *plan)
{
    Planning trial = *planning;
    Advice supposed;

    if (why_never_parallel(planning, plan->loop))
        return;
    plan->suggestion = suggest_directives(planning->planner->analysis, planning->arena, plan,
                                          (FactOptions){.regroups = regroups(planning)}, &supposed);
    if (!plan->suggestion.directives.count)
        return;
    trial.supposed = &supposed;
    LoopPlan then = plan_loop(&trial, plan->loop);
    if (then.status != LOOP_PARALLEL)
        plan->suggestion = (Suggestion){.hindrance = then.reason};
}

/* A line or plane that is filled and then read, on the way to a larger result, is work space: the
 * test that it is filled far enough will pass. */
static bool vouches_for_scratch(const Outline *outline, const Test *test)
{
    if (!test->for_private || outline_parameter(outline, test->object)->variable->first_value)
        return false;
    VEC_EACH (parameter, outline->parameters)
        if (parameter->variable->category == CLASS_SHARED &&
            parameter->object->leaf->rank > test->object->leaf->rank)
            return true;
    return false;
}

/* Whether the original loop may well run in earnest, so that the loops in it deserve guards. */
static bool may_fall_back(const Outline *outline)
{
    if (outline_is_rehearsed(outline) || (outline->facts && outline->facts->turn))
        return true;
    VEC_EACH (test, outline->tests)
        if (!test->is_routine && !vouches_for_scratch(outline, test))
            return !outline->options->annotate_only;
    return false;
}

static bool has_few_trips(const Outline *outline)
{
    const Value *trips =
        outline->facts ? loop_trips(outline->trace->values, outline->facts->loop) : NULL;

    if (outline->min_work && arrays_suit_loop(outline->unit, outline->first))
        return !outline->options->annotate_only;
    return outline->min_work && trips && !trips->count && trips->constant < FEW_TRIPS &&
           !outline->facts->advice.parallel;
}

static void plan_block(const Planning *planning, const Stmt *block, bool plans);

/* Array statements */

static bool is_array_statement(const Planning *planning, const Stmt *stmt)
{
    bool is_part =
        stmt->parent && (stmt->parent->kind == STMT_WHERE || stmt->parent->kind == STMT_FORALL ||
                         stmt->parent->source == stmt->source);

    return !planning->plan->options.annotate_only && !is_part && arrays_is_statement(stmt);
}

static bool calls_unknown_code(const Planning *planning, const Stmt *stmt)
{
    for (int index = stmt->index; index <= stmt->last_index; index++)
        VEC_EACH (reference, *references_at(planning->planner->analysis, planning->unit, index))
            if (!reference->symbol && !call_target(reference->expr))
                return true;
    return false;
}

/* A plan for the longest run of statements from `first`, or for that one `alone`. */
static LoopPlan plan_run(const Planning *planning, const Stmt *first, bool alone)
{
    Planner *planner = planning->planner;
    LoopPlan plan = {planning->unit, first, LOOP_SERIAL,
                     .reason = why_never_parallel(planning, first)};
    Blocker blocker;

    if (plan.reason || planner->options.annotate_only)
        return plan;
    plan.outline = outline_of_arrays(array_request(planning, first, alone),
                                     &planning->plan->options, planning->arena, &blocker);
    if (!plan.outline) {
        planning->plan->provisional |= calls_unknown_code(planning, first);
        give_reason(planning, &plan, &blocker);
        return plan;
    }
    VEC_PUSH(planner->analysis->arena, &planner->traces, plan.outline->trace);
    plan_describe_parallel(planning->arena, &plan);
    return plan;
}

/* Lists the loops and array statements of a run, the first of which carries its plan. */
static void list_run(const Planning *planning, const LoopPlan *run)
{
    const Stmt *first = run->outline->first;

    for (int index = first->index; index <= run->outline->last->last_index; index++) {
        const Stmt *stmt = planning->unit->statements.items[index];
        LoopPlan plan = *run;
        if (!stmt_is_loop(stmt) && !is_array_statement(planning, stmt))
            continue;
        if (stmt != first) {
            bool inside = first->kind == STMT_DO_CONCURRENT;
            plan = (LoopPlan){
                planning->unit, stmt, inside ? LOOP_NESTED : LOOP_PARALLEL,
                .reason = arena_printf(planning->arena, "%s the parallel loop at line %d",
                                       inside ? "inside" : "part of", stmt_position(first).line)};
        }
        if (stmt->kind == STMT_DO && plan.status == LOOP_PARALLEL &&
            plan_loop(planning, stmt).status != LOOP_PARALLEL) {
            plan.status = LOOP_SERIAL;
            plan.reason = "its iterations keep their order, and threads share the arrays in it";
        }
        VEC_PUSH(planning->arena, &planning->plan->loops, plan);
    }
}

/* Returns the last statement that it has dealt with, or NULL. */
static const Stmt *plan_arrays(const Planning *planning, const Stmt *stmt, bool plans)
{
    bool is_statement = is_array_statement(planning, stmt);
    LoopPlan plan = {planning->unit, stmt, .status = LOOP_NESTED};

    if (plans && (is_statement || arrays_suit_loop(planning->unit, stmt)))
        plan = plan_run(planning, stmt, false);
    if (plan.outline) {
        list_run(planning, &plan);
        return plan.outline->last;
    }
    if (!is_statement)
        return NULL;
    VEC_PUSH(planning->arena, &planning->plan->loops, plan);
    plan_block(planning, stmt->body, plans);
    return stmt;
}

static bool holds_outline(const FilePlan *file, int first)
{
    for (int i = first; i < file->loops.count; i++)
        if (file->loops.items[i].outline)
            return true;
    return false;
}

/* The plans that follow the one at `place` lie inside its outline. */
static void describe_inner_loops(const Planning *planning, int place)
{
    FilePlan *file = planning->plan;
    const Outline *outline = file->loops.items[place].outline;

    for (int i = place + 1; i < file->loops.count; i++) {
        LoopPlan *inner = &file->loops.items[i];
        *inner = (LoopPlan){inner->unit, inner->loop, LOOP_NESTED,
                            arena_printf(planning->arena, "inside the parallel loop at line %d",
                                         stmt_position(outline->first).line),
                            .outline = inner->outline};
        if (outline->schedule)
            outline_describe_loop(outline, planning->arena, inner);
    }
}

static void plan_nest(const Planning *planning, const Stmt *loop, bool plans)
{
    FilePlan *file = planning->plan;
    LoopPlan plan =
        plans ? plan_loop(planning, loop) : (LoopPlan){planning->unit, loop, .status = LOOP_NESTED};
    int place = file->loops.count;

    if (plans && !plan.outline && arrays_fill_loop(planning->unit, loop) &&
        !arrays_suit_loop(planning->unit, loop)) {
        LoopPlan run = plan_run(planning, loop, true);
        if (run.outline) {
            list_run(planning, &run);
            return;
        }
    }
    if (plans && !plan.outline && file->options.wants_suggestions)
        add_suggestion(planning, &plan);
    VEC_PUSH(planning->arena, &file->loops, plan);
    plan_block(planning, loop->body,
               plans &&
                   (!plan.outline || may_fall_back(plan.outline) || has_few_trips(plan.outline)));
    if (plan.outline && has_few_trips(plan.outline) && holds_outline(file, place + 1)) {
        file->loops.items[place] = (LoopPlan){
            planning->unit, loop, LOOP_SERIAL,
            .reason = "it has few iterations, so threads share those of a loop inside it"};
        return;
    }
    if (plan.outline && plan.outline->facts)
        plan.outline->stands_alone =
            !holds_outline(file, place + 1) && outline_can_stand_alone(plan.outline);
    if (plan.outline)
        describe_inner_loops(planning, place);
}

/* Returns whether the scheduler has taken the nest, with loops for its array statements. */
static bool plan_array_nest(const Planning *planning, const Stmt *stmt)
{
    Planner *planner = planning->planner;
    ArrayRequest request = array_request(planning, stmt, true);
    LoopPlan plan = {planning->unit, stmt, .status = LOOP_PARALLEL};
    int place = planning->plan->loops.count;

    if ((!stmt_is_loop(stmt) && stmt->kind != STMT_FORALL) || planner->options.annotate_only ||
        why_never_parallel(planning, stmt) ||
        !(plan.outline = outline_of_array_nest(&request, &planner->options)))
        return false;
    const LoopFacts *facts = plan.outline->run->facts;
    if (facts->blockers.count) {
        plan.status = LOOP_SERIAL;
        give_reason(planning, &plan, &facts->blockers.items[0]);
    }
    outline_describe_loop(plan.outline, planning->arena, &plan);
    VEC_PUSH(planner->analysis->arena, &planner->traces, plan.outline->trace);
    VEC_PUSH(planner->analysis->arena, &planner->traces, facts->trace);
    VEC_PUSH(planning->arena, &planning->plan->loops, plan);
    plan_block(planning, stmt->body, may_fall_back(plan.outline));
    describe_inner_loops(planning, place);
    return true;
}

static void plan_block(const Planning *planning, const Stmt *block, bool plans)
{
    STMT_EACH (stmt, block) {
        const Stmt *last =
            plans && plan_array_nest(planning, stmt) ? stmt : plan_arrays(planning, stmt, plans);
        if (last) {
            stmt = last;
        } else if (stmt_is_loop(stmt)) {
            plan_nest(planning, stmt, plans);
        } else {
            plan_block(planning, stmt->body, plans);
            plan_block(planning, stmt->otherwise, plans);
        }
    }
}

static void plan_units(Planning *planning, const UnitList *units)
{
    VEC_EACH (unit, *units) {
        if ((*unit)->unreadable)
            continue;
        planning->unit = *unit;
        plan_block(planning, (*unit)->body, true);
        plan_units(planning, &(*unit)->contained);
    }
}

const FilePlan *plan_file(Planner *planner, Arena *arena, const Tree *tree)
{
    FilePlan *plan = ARENA_NEW(arena, FilePlan);
    int doubts = planner->analysis->doubts;

    discard_traces(planner);
    *plan = (FilePlan){tree, .options = planner->options};
    plan_units(&(Planning){planner, arena, .plan = plan}, &tree->units);
    plan_spare_slices(arena, plan);
    TraceList chains = outline_chain_neighbours(arena, plan);
    VEC_EACH (trace, chains)
        VEC_PUSH(planner->analysis->arena, &planner->traces, *trace);
    outline_fuse_neighbours(arena, plan);
    VEC_EACH (loop, plan->loops)
        if (loop->fusion)
            VEC_PUSH(planner->analysis->arena, &planner->traces, loop->fusion->trace);
    plan->provisional |= planner->analysis->doubts > doubts;
    VEC_EACH (loop, plan->loops)
        plan->provisional |= loop->outline && outline_hindrances(loop->outline);
    return plan;
}
