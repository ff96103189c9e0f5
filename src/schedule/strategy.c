/* Chooses among the transformations, from the outermost loop inward. */
#include "schedule/steps.h"

static int open_depth(const Part *part)
{
    return part_deepest(part)->depth - part->fixed;
}

static Step *wrap(Step *step, Step *child)
{
    if (!step || !child)
        return NULL;
    step_add(step, child);
    return step;
}

static bool outer_is_parallel(const Part *part)
{
    Axis axis = part_outer_axis(part);

    return part_is_parallel(part, &axis);
}

/* Runs the outer loop as it is, in tasks if it is parallel, and plans one iteration by `plan`. */
static Step *within_outer_loop(const Part *part, Step *(*plan)(const Part *))
{
    Axis axis = part_outer_axis(part);
    Part *inner;

    if (!part->in_task && outer_is_parallel(part)) {
        Step *tasks =
            step_along(part, STEP_TASKS, &axis, (Width){1, WIDTH_UNLIMITED, MOST_TASKS, 0}, &inner);
        return wrap(tasks, tasks ? within_outer_loop(inner, plan) : NULL);
    }
    Step *loop = step_along(part, STEP_STRIPS, &axis, (Width){1, 1, 1, 0}, &inner);
    return wrap(loop, loop && inner->actions ? plan(inner) : NULL);
}

/* Plans each loop and each run in the body of the innermost fixed loop. */
static Step *one_by_one(const Part *part, Step *(*plan)(const Part *))
{
    Step *step = step_new(part, STEP_SEQUENCE);

    for (ActionSet left = part->actions, next; left; left &= ~next) {
        const Action *first = nest_next(part->nest, left, 0);
        next = first->depth > part->fixed ? nest_inside(part->nest, left, first->loops[part->fixed])
                                          : nest_run(part->nest, left, first);
        step_add(step, plan(part_select(part, next)));
    }
    return step;
}

static Step *share_along(const Part *part, const Axis *axis, bool innermost)
{
    Part *inner;
    Width width = {scheduler_size(part->scheduler, innermost ? 8 : 1, 2), WIDTH_UNLIMITED,
                   MOST_TASKS, scheduler_size(part->scheduler, innermost ? 512 : 2, 2)};
    Step *tasks = step_along(part, STEP_TASKS, axis, width, &inner);
    Step *scan = tasks ? scan_in_order(inner) : NULL;

    if (scan)
        scan->has_free_lanes = innermost && !(part->actions & (part->actions - 1));
    return wrap(tasks, scan);
}

Step *strategy_plain(const Part *part)
{
    Step *step = NULL;

    if (part->in_task || open_depth(part) <= 0)
        return scan_in_order(part);
    if (!part_outer_loop(part)) {
        step = one_by_one(part, strategy_plain);
    } else if (outer_is_parallel(part)) {
        Axis axis = part_outer_axis(part);
        step = share_along(part, &axis, open_depth(part) == 1);
    } else if (open_depth(part) > 1) {
        step = within_outer_loop(part, strategy_plain);
    }
    return step && step->changes ? step : scan_in_order(part);
}

/* An inner loop that no dependence moves along can be shared once for the whole part. */
static Step *share_inner_loop(const Part *part)
{
    const Action *deepest = part_deepest(part);
    Axis axis;

    for (int level = part->fixed + 1; !part->in_task && level < deepest->depth; level++)
        if (part_find_axis(part, deepest, level, &axis) && part_is_parallel(part, &axis)) {
            Step *step = share_along(part, &axis, level == deepest->depth - 1);
            if (step)
                step->changes |= CHANGE_INTERCHANGED;
            return step;
        }
    return NULL;
}

static Part *pivot_part(const Part *part, const Loop *loop, Linear pivot, int side)
{
    LinearList bounds = pivot_side(part->scheduler->arena, loop, pivot, side);
    Part *piece = part_copy(part);

    ACTION_EACH (action, part->nest, part->actions)
        part_keep(piece, action, &bounds);
    return piece;
}

/* An outer loop that is parallel before and after one iteration is split there. */
static Step *split_at_pivot(const Part *part)
{
    Arena *arena = part->scheduler->arena;
    const Loop *loop = part_outer_loop(part);
    Step *step = step_new(part, STEP_SEQUENCE);
    Linear pivot;

    if (part->in_task || !scan_find_pivot(part, loop, &pivot))
        return NULL;
    for (int side = -1; side <= 1; side++) {
        Part *piece = pivot_part(part, loop, pivot, side);
        part_tighten(piece);
        if (piece->actions && side && !outer_is_parallel(piece))
            return NULL;
        if (piece->actions)
            step_add(step, side ? strategy_best(piece) : scan_in_order(piece));
    }
    VEC_PUSH(arena, &step->loops, loop);
    step->changes |= CHANGE_SPLIT;
    return step->changes & CHANGE_THREADS ? step : NULL;
}

static Step *with_registers(Step *step)
{
    return step && step->changes & (CHANGE_REGISTERS | CHANGE_BLAS) ? step : NULL;
}

static Step *isolate_product(const Part *part, const Action *product)
{
    Part *inner;
    Step *step = part->in_task ? NULL : product_share(part, product, &inner);

    if (step)
        return wrap(step, isolate_product(inner, product));
    step = product_improve(part);
    step = step ? step : with_registers(distribute_improve(part));
    return step ? step : with_registers(blocks_improve(part));
}

/* A serial loop at the top is left to the user's routine, where what is inside is tried anew. */
static Step *improve_inside(const Part *part)
{
    bool at_top = !part->windows;

    if (open_depth(part) < 3 && !part->blocked)
        return NULL;
    if (at_top && !outer_is_parallel(part))
        return NULL;
    Step *step = within_outer_loop(part, strategy_best);
    return step && step->changes & ~CHANGE_THREADS ? step : NULL;
}

static Step *reorder(const Part *part)
{
    bool is_whole = part->actions == nest_all(part->nest) && !part->windows;
    Step *step = lanes_improve(part);

    if (!outer_is_parallel(part)) {
        step = step ? step : share_inner_loop(part);
        step = step ? step : split_at_pivot(part);
        step = step ? step : distribute_improve(part);
        step = step ? step : blocks_improve(part);
        step = step || !is_whole ? step : tiles_improve(part);
    }
    return step ? step : improve_inside(part);
}

Step *strategy_improve(const Part *part)
{
    const Action *product = product_find(part->nest, part->actions);
    Step *step = NULL;

    if (part->scheduler->failed || open_depth(part) < 2)
        return NULL;
    if (product && product->depth - part->fixed > SIDE_COUNT)
        return improve_inside(part);
    if (product && product->depth - part->fixed == SIDE_COUNT)
        step = isolate_product(part, product);
    if (step)
        return step;
    Step *choice = panels_improve(part);
    step = reorder(part);
    return choice ? wrap(choice, step ? step : strategy_plain(part)) : step;
}

Step *strategy_best(const Part *part)
{
    if (open_depth(part) > 1 && !part_outer_loop(part)) {
        Step *step = one_by_one(part, strategy_best);
        return step->changes ? step : scan_in_order(part);
    }
    Step *step = strategy_improve(part);
    return step ? step : strategy_plain(part);
}

static bool has_outliving_arrays(const Nest *nest)
{
    VEC_EACH (datum, nest->data)
        if ((*datum)->outlives)
            return true;
    return false;
}

static Step *improve_all_but_last(const Part *whole)
{
    const Loop *loop = part_outer_loop(whole);
    Nest *nest = whole->scheduler->nest;
    Step *step = step_new(whole, STEP_SEQUENCE);
    Linear last;

    if (!outer_is_parallel(whole) || !nest_linear(nest, loop->high, NULL, &last))
        return NULL;
    Step *others = strategy_improve(pivot_part(whole, loop, last, -1));
    if (!wrap(step, others))
        return NULL;
    Step *final = scan_in_order(pivot_part(whole, loop, last, 0));
    final->is_last_iteration = true;
    VEC_PUSH(nest->arena, &step->loops, loop);
    return wrap(step, final);
}

static void generate(Step *step)
{
    if (step->part->scheduler->failed)
        return;
    if (step->kind == STEP_SCAN) {
        step->code = code_generate(step);
        scan_record_instances(step);
    }
    if (step->kind == STEP_TASKS || step->kind == STEP_WAVES)
        step->work = part_work(step->part);
    VEC_EACH (child, step->children)
        generate(*child);
    if (step->test)
        generate(step->test);
    step->part = NULL;
}

static bool is_promising(const Nest *nest)
{
    VEC_EACH (action, nest->actions)
        if (lanes_might_help(nest, *action))
            return true;
    return false;
}

static bool is_surely_parallel(const LoopFacts *facts)
{
    VEC_EACH (test, facts->tests)
        if (!test->is_routine)
            return false;
    return !facts->blockers.count;
}

static Step *improve_whole(const Part *whole, const LoopFacts *facts)
{
    if (whole->scheduler->failed)
        return NULL;
    if (!facts)
        return fusion_improve(whole);
    /* The plain parallelizer has means that are not known here, such as copies of arrays. */
    if (is_surely_parallel(facts) && !outer_is_parallel(whole))
        return NULL;
    return has_outliving_arrays(whole->nest) ? improve_all_but_last(whole)
                                             : strategy_improve(whole);
}

static bool threads_meet_after_blocks(const Step *step)
{
    bool meet = step->kind == STEP_STRIPS && step->changes & CHANGE_BLOCKED;

    for (int i = 0; step->kind != STEP_TASKS && i < step->children.count; i++)
        meet |= threads_meet_after_blocks(step->children.items[i]);
    return meet;
}

/* Loops that the compiler has made vectors of are hard to beat while their data is in the cache,
 * and blocks of a triangle need several to a side. Fusion gains only beyond the caches. */
static int reluctance_of(const Part *whole, const Step *root)
{
    bool is_slow = whole->scheduler->target->optimization < 3;

    ACTION_EACH (action, whole->nest, part_heavy(whole))
        is_slow |= lanes_is_recurrent(whole, action) || lanes_is_strided(action);
    if (root->changes & CHANGE_FUSED)
        return 64;
    if (whole->nest->depth > 2 && threads_meet_after_blocks(root))
        return is_slow ? 128 : 512;
    if (root->changes & CHANGE_BLOCKED)
        return is_slow ? 12 : 64;
    return is_slow ? 1 : 4;
}

static const Schedule *schedule_nest(Nest *nest, const LoopFacts *facts, ScheduleOptions options)
{
    const SourceOptions *target = nest->trace->request.unit->tree->source->options;
    Scheduler scheduler = {.arena = nest->arena,
                           .nest = nest,
                           .target = target,
                           .first_cache = 1024 * (target->first_cache ? target->first_cache : 32),
                           .second_cache =
                               1024 * (target->second_cache ? target->second_cache : 512),
                           .exhaustive = options.exhaustive,
                           .calls_blas = options.calls_blas};
    Schedule *schedule = NULL;

    scheduler_open(&scheduler);
    scheduler.whole = part_whole(&scheduler);
    Step *root = improve_whole(scheduler.whole, facts);
    if (root && root->changes & CHANGE_THREADS && storage_place(root)) {
        schedule = ARENA_NEW(nest->arena, Schedule);
        *schedule = (Schedule){nest, root, reluctance_of(scheduler.whole, root)};
        generate(root);
    }
    scheduler_close(&scheduler);
    return scheduler.failed ? NULL : schedule;
}

/* `facts` are those of a single loop; NULL for neighbours. */
static const Schedule *schedule_region(Analysis *analysis, TraceRequest request,
                                       const LoopFacts *facts, ScheduleOptions options)
{
    if (request.unit->tree->source->options->checks_at_run_time)
        return NULL;
    Arena *arena = arena_new();
    request.first = request.last = nest_rewrite(arena, request.unit, request.first, request.last);
    if (!request.first || !nest_is_plausible(request.first)) {
        arena_free(arena);
        return NULL;
    }
    request.keeps_repeats = true;
    Trace *trace = trace_region(analysis, arena, request);
    Nest *nest = nest_new(trace, facts);
    const Schedule *schedule =
        nest && (!facts || is_promising(nest)) ? schedule_nest(nest, facts, options) : NULL;
    if (!schedule)
        trace_discard(trace);
    return schedule;
}

const Schedule *schedule_loop(const LoopFacts *facts, ScheduleOptions options)
{
    const Trace *known = facts->trace;
    TraceRequest request = {known->request.unit, known->request.first,
                            .last = known->request.first};

    return known->obstacles.count ? NULL
                                  : schedule_region(known->analysis, request, facts, options);
}

const Schedule *schedule_neighbours(Analysis *analysis, const Unit *unit, const Stmt *first,
                                    const Stmt *last, ScheduleOptions options)
{
    return schedule_region(analysis, (TraceRequest){unit, first, .last = last}, NULL, options);
}
