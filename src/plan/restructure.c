/* Outlines for the nests that the scheduler restructures. */
#include "plan/owners.h"

#include "kapok/team.h"
#include "schedule/schedule.h"

enum { MOST_FUSED = 6 };

/* At most so many arrays are handed to a kernel besides the user's variables. */
static int count_arrays(const Step *step)
{
    int count = 1 + (step->panel != NULL) + step->placements.count +
                (step->product ? step->product->packs.count : 0);

    VEC_EACH (child, step->children)
        count += count_arrays(*child) - 1;
    return count;
}

static const Variable *classify(const Nest *nest)
{
    const Trace *trace = nest->trace;
    Variable *variables = ARENA_ARRAY(trace->arena, Variable, trace->objects.count);

    VEC_EACH (object, trace->objects)
        variables[(*object)->id] = (Variable){.object = *object,
                                              .category = !(*object)->written     ? CLASS_READ_ONLY
                                                          : (*object)->leaf->rank ? CLASS_SHARED
                                                                                  : CLASS_PRIVATE};
    VEC_EACH (datum, nest->data)
        if ((*datum)->reduction)
            variables[(*datum)->object->id].category = CLASS_SHARED;
    return variables;
}

static bool is_large_enough(const Outline *outline)
{
    const Trace *trace = outline->trace;

    return outline->work->count
               ? cost_at_most(trace, trace->loops.items[0]) >= (double)outline->min_work
               : outline->work->constant >= outline->min_work;
}

static bool is_fixed(const Value *end)
{
    return !end || !end->depth;
}

static bool has_all_it_needs(Outline *outline, const Nest *nest)
{
    int arguments = outline->parameters.count + count_arrays(outline->schedule->root);

    VEC_EACH (value, nest->given)
        if (!outline_provide(outline, *value))
            return false;
    VEC_EACH (datum, nest->data)
        if ((*datum)->users && (!(*datum)->scope || (*datum)->outlives) &&
            !outline_parameter(outline, (*datum)->object)->reach)
            return false;
    VEC_EACH (parameter, outline->parameters)
        if (!is_fixed(parameter->footprint.low) || !is_fixed(parameter->footprint.high))
            return false;
    VEC_EACH (test, outline->tests)
        if (test->kind != TEST_ONCE)
            return false;
    VEC_EACH (datum, nest->data)
        arguments += (*datum)->reduction != REDUCE_NONE;
    return arguments + outline->inputs.count < KAPOK_MOST_ARGUMENTS;
}

static Outline *outline_for(const Schedule *schedule, const Stmt *first, const Stmt *last,
                            const PlanOptions *options)
{
    Trace *trace = schedule->nest->trace;
    TestList tests = {0};
    Blocker refusal;

    VEC_EACH (object, trace->objects)
        if ((*object)->written && bounds_add_tests(trace, *object, &tests))
            return NULL;
    Outline *outline = outline_new(trace, classify(schedule->nest), &tests, options, &refusal);
    if (!outline)
        return NULL;
    outline->first = first;
    outline->last = last;
    outline->schedule = schedule;
    if (options->min_work == MIN_WORK_DEFAULT)
        outline->least_work = outline->min_work *= schedule->reluctance;
    return has_all_it_needs(outline, schedule->nest) && is_large_enough(outline) ? outline : NULL;
}

static Outline *outline_or_discard(const Schedule *schedule, const Stmt *first, const Stmt *last,
                                   const PlanOptions *options)
{
    Outline *outline = schedule ? outline_for(schedule, first, last, options) : NULL;

    if (schedule && !outline)
        trace_discard(schedule->nest->trace);
    return outline;
}

Outline *outline_restructured(const LoopFacts *facts, const PlanOptions *options)
{
    int64_t threshold = cost_threshold(options);

    if (options->annotate_only || !facts->loop || owners_apply(facts->trace) ||
        facts->advice.parallel || facts->advice.claims.count ||
        cost_at_most(facts->trace, facts->loop) < (double)threshold)
        return NULL;
    const Schedule *schedule = schedule_loop(
        facts, (ScheduleOptions){threshold == 0, options->calls_blas && options->roundoff});
    return outline_or_discard(schedule, facts->trace->request.first, facts->trace->request.last,
                              options);
}

static void describe_nest(const Schedule *schedule, Arena *arena, LoopPlan *plan)
{
    plan->transformations = schedule_tags(arena, schedule);
    plan->schedule = schedule_outline(arena, schedule);
    VEC_PUSH(arena, &plan->transformations, NULL);
    g_autofree char *tags = g_strjoinv(", ", (char **)plan->transformations.items);
    plan->transformations.count--;
    if (plan->status == LOOP_SERIAL &&
        schedule_sharing(schedule, plan->loop) != SHARING_AMONG_TASKS)
        plan->reason =
            arena_printf(arena, "%s; the nest is restructured by %s", plan->reason, tags);
    else
        *plan = (LoopPlan){
            plan->unit,
            plan->loop,
            LOOP_PARALLEL,
            arena_printf(arena, "threads share the nest, which is restructured by %s", tags),
            .transformations = plan->transformations,
            .schedule = plan->schedule,
            .outline = plan->outline};
}

void outline_describe_loop(const Outline *outline, Arena *arena, LoopPlan *plan)
{
    static const LoopStatus statuses[] = {LOOP_SERIAL, LOOP_NESTED, LOOP_PARALLEL};
    static const char *const roles[] = {"it keeps its order", "it runs within the threads' shares",
                                        "threads share its iterations"};

    if (plan->loop == outline->first) {
        describe_nest(outline->schedule, arena, plan);
        return;
    }
    Sharing sharing = schedule_sharing(outline->schedule, plan->loop);
    plan->status = statuses[sharing];
    plan->reason = arena_printf(arena, "%s in the restructured nest at line %d", roles[sharing],
                                stmt_position(outline->first).line);
}

static bool may_be_fused(const Outline *outline)
{
    const LoopFacts *facts = outline ? outline->facts : NULL;

    return facts && !outline->run && !outline->owners && !outline->options->annotate_only &&
           !outline->first->label && facts->loop->children.count && !facts->advice.parallel &&
           !facts->advice.claims.count;
}

static bool share_results(const Outline *one, const Outline *other)
{
    VEC_EACH (object, one->trace->objects) {
        const Object *twin = trace_find_symbol(other->trace, (*object)->root);
        if (twin && twin->leaf->rank > 1 && (twin->written || (*object)->written))
            return true;
    }
    return false;
}

/* The plan of the nest that follows this one at once, if it might be fused with it; else NULL. */
static LoopPlan *next_to_fuse(const FilePlan *file, LoopPlan *plan)
{
    for (LoopPlan *next = plan + 1; next < file->loops.items + file->loops.count; next++)
        if (!stmt_contains(plan->loop, next->loop) || next->unit != plan->unit)
            return next->loop == plan->loop->next && may_be_fused(next->outline) &&
                           share_results(plan->outline, next->outline)
                       ? next
                       : NULL;
    return NULL;
}

static Outline *outline_fused(const Outline *first, const Outline *last)
{
    const PlanOptions *options = first->options;

    if (site_obstacle(first->unit, first->first, last->last, options))
        return NULL;
    return outline_or_discard(
        schedule_neighbours(first->trace->analysis, first->unit, first->first, last->last,
                            (ScheduleOptions){.exhaustive = cost_threshold(options) == 0}),
        first->first, last->last, options);
}

/* Returns the last nest that it has taken in. */
static LoopPlan *fuse_from(Arena *arena, const FilePlan *file, LoopPlan *first)
{
    LoopPlan *last = first, *next;
    Outline *longer;

    for (int count = 1; count < MOST_FUSED && (next = next_to_fuse(file, last)) &&
                        (longer = outline_fused(first->outline, next->outline));
         count++) {
        if (first->fusion)
            trace_discard(first->fusion->trace);
        first->fusion = longer;
        last = next;
    }
    if (!first->fusion)
        return first;
    first->schedule = schedule_outline(arena, first->fusion->schedule);
    VEC_PUSH(arena, &first->transformations, "fusion");
    first->reason = arena_printf(
        arena, "%s; if large, it is restructured by fusion with the nests up to line %d",
        first->reason, stmt_position(last->loop).line);
    return last;
}

void outline_fuse_neighbours(Arena *arena, FilePlan *plan)
{
    VEC_EACH (loop, plan->loops)
        if (loop->status == LOOP_PARALLEL && may_be_fused(loop->outline))
            loop = fuse_from(arena, plan, loop);
}
