/* Neighbouring iterations of a parallel loop run side by side in the innermost position. That
 * turns a stride into a vector, and overlaps the latencies of recurrences and ordered sums. */
#include "schedule/steps.h"

enum { NARROW = 8, FEWEST_LANES = 4, SHORT_LOOP = 12, LONGEST_LATENCY = 30 };

typedef enum Stride { STRIDE_NONE, STRIDE_UNIT, STRIDE_LONG } Stride;

/* Guessed costs of an iteration of each innermost loop, without and with the lanes. */
typedef struct Estimate {
    int before, after;
    bool crosses; /* the lanes would cut across something that now is contiguous */
} Estimate;

static Stride stride_along(const Mention *mention, int level)
{
    if (!mention->datum || !mention->datum->rank)
        return STRIDE_NONE;
    for (int d = 1; d < mention->datum->rank; d++)
        if (mention->subscripts[d].index[level])
            return STRIDE_LONG;
    int64_t step = mention->subscripts[0].index[level];
    return !step ? STRIDE_NONE : step == 1 || step == -1 ? STRIDE_UNIT : STRIDE_LONG;
}

static bool is_short(const Loop *loop)
{
    return !loop->low->count && !loop->high->count &&
           loop->high->constant - loop->low->constant < SHORT_LOOP;
}

/* The compiler unrolls short loops, and then makes vectors along the one round them, unless the
 * action is a sum along that too. */
static bool is_left_to_compiler(const Action *action)
{
    int level = action->depth - 1;

    while (level && is_short(action->loops[level]))
        level--;
    return level < action->depth - 1 &&
           (mention_levels(action_target(action)) >> level & 1 || !level);
}

bool lanes_is_strided(const Action *action)
{
    VEC_EACH (mention, action->mentions)
        if (stride_along(mention, action->depth - 1) == STRIDE_LONG)
            return true;
    return false;
}

bool lanes_might_help(const Nest *nest, const Action *action)
{
    const Mention *target = action_target(action);
    unsigned all = (1U << action->depth) - 1;

    if (action->depth < 2 || !action->cost || target->datum->reduction)
        return false;
    if (target->datum->scope ? target->datum->scope->depth < action->depth
                             : mention_levels(target) != all)
        return true;
    ACTION_EACH (member, nest, nest_run(nest, target->datum->users, action))
        VEC_EACH (mention, member->mentions)
            if (mention->datum == target->datum && !mention_same_element(mention, target))
                return true;
    return lanes_is_strided(action);
}

bool lanes_is_recurrent(const Part *part, const Action *action)
{
    VEC_EACH (dependence, part->dependences)
        if (dependence->sink == action && dependence->level == action->depth - 1 &&
            dependence->source->id >= action->id && dependence->from->writes &&
            !dependence->to->writes &&
            (dependence->to->datum->type->base == TYPE_REAL ||
             dependence->to->datum->type->base == TYPE_COMPLEX))
            return true;
    return false;
}

static int latency_of_run(const Part *part, const Action *action)
{
    int latency = 6;

    ACTION_EACH (member, part->nest, nest_run(part->nest, part->actions, action))
        latency += 2 * member->cost;
    return MIN(latency, LONGEST_LATENCY);
}

static void estimate_action(const Part *part, const Action *action, int level, Estimate *estimate)
{
    int inner = action->depth - 1;

    estimate->before += 1 + (lanes_is_recurrent(part, action) ? latency_of_run(part, action) : 0);
    estimate->after += 1;
    VEC_EACH (mention, action->mentions) {
        Stride now = stride_along(mention, inner), then = stride_along(mention, level);
        if (mention->datum && mention->datum->scope && level < mention->datum->scope->depth)
            then = STRIDE_UNIT;
        /* A subscript that is not understood is most often contiguous as it stands. */
        bool crosses = mention->unknown || (now == STRIDE_UNIT && then == STRIDE_LONG);
        estimate->before += now == STRIDE_LONG ? 4 : 0;
        estimate->after += crosses               ? 2
                           : then == STRIDE_LONG ? (now == STRIDE_LONG ? 4 : mention->writes)
                                                 : 0;
        estimate->crosses |= crosses;
    }
}

/* Lanes would have to test a guard that differs between them in every inner iteration. */
bool lanes_are_allowed(const Part *part, const Axis *axis)
{
    ACTION_EACH (action, part->nest, part->actions)
        VEC_EACH (guard, action->guards)
            if (guard->levels >> axis->levels[action->id] & 1)
                return false;
    return true;
}

static Estimate estimate_axis(const Part *part, const Axis *axis)
{
    Estimate estimate = {0};

    ACTION_EACH (action, part->nest, part_heavy(part))
        if (part->scheduler->exhaustive || !is_left_to_compiler(action))
            estimate_action(part, action, axis->levels[action->id], &estimate);
    return estimate;
}

/* No dependence moves along the axis, so its loop may go anywhere. Each run gets a lane loop. */
Step *lanes_scan(const Part *part, const Axis *axis, int window)
{
    Arena *arena = part->scheduler->arena;
    Step *step = step_new(part, STEP_SCAN);

    step->has_free_lanes = true;
    ACTION_EACH (action, part->nest, part->actions) {
        Piece piece = piece_in_order(action);
        int level = axis->levels[action->id], last = 2 * action->depth;
        piece.times[2 * level + 1] = linear_constant(0);
        piece.times[last + 2] = piece.times[last];
        piece.times[last] = piece_in_order(part->nest->actions.items[action->run]).times[last];
        piece.times[last + 1] = linear_at_most(linear_window_low(window), 0, linear_index(level));
        piece.independent = last + 1;
        VEC_PUSH(arena, &step->pieces, piece);
        VEC_PUSH(arena, &step->loops, action->loops[level]);
    }
    return step;
}

Part *lanes_fill(const Part *part, int window, int lanes, const char **condition)
{
    Arena *arena = part->scheduler->arena;
    Linear low = linear_window_low(window), high = linear_window_high(window);
    Linear spare = linear_at_most(low, lanes - 1, high);
    Part *full = part_copy(part);

    VEC_PUSH(arena, &full->context, spare);
    VEC_PUSH(arena, &full->context, linear_at_most(high, 1 - lanes, low));
    *condition = arena_printf(arena, "%s.eq.0", linear_text(arena, &spare, NULL));
    return full;
}

/* A constant number of lanes lets the compiler keep them in registers. */
static Step *scan_narrow(const Part *part, const Axis *axis, int window)
{
    const char *is_full;
    Part *full = lanes_fill(part, window, NARROW, &is_full);

    return step_choice(part, is_full, lanes_scan(full, axis, window), scan_in_order(part));
}

/* A vector loop of a few iterations costs more than it saves. */
static Step *scan_wide(const Part *part, const Axis *axis, int window)
{
    Arena *arena = part->scheduler->arena;
    Range lanes = {linear_parameter_name(arena, 2 * window),
                   linear_parameter_name(arena, 2 * window + 1)};

    return step_choice(part, range_reaches(arena, lanes, FEWEST_LANES),
                       lanes_scan(part, axis, window), scan_in_order(part));
}

static Step *serial_lanes(const Part *part, const Axis *axis, bool narrow)
{
    int most = narrow
                   ? NARROW
                   : scheduler_size(
                         part->scheduler,
                         part_has_scratch_arrays(part) ? 32 : part->scheduler->first_cache / 32, 5);
    Part *inner;
    Step *step = step_along(part, STEP_STRIPS, axis, (Width){most, most, 1, 0}, &inner);

    if (!step)
        return NULL;
    int window = step->strips.window;
    step_add(step, narrow ? scan_narrow(inner, axis, window) : scan_wide(inner, axis, window));
    step->changes |= narrow ? CHANGE_LANES : CHANGE_INTERCHANGED;
    return step;
}

static Step *make_lanes(const Part *part, const Axis *axis, bool narrow)
{
    if (part->in_task)
        return serial_lanes(part, axis, narrow);
    Part *inner;
    Width width =
        narrow
            ? (Width){NARROW, WIDTH_UNLIMITED, MOST_TASKS, 2 * NARROW}
            : (Width){scheduler_size(part->scheduler, 8, 7), WIDTH_UNLIMITED, MOST_TASKS,
                      scheduler_size(part->scheduler, part_has_scratch_arrays(part) ? 32 : 512, 7)};
    Axis outer = part_outer_axis(part);
    bool shares_outer =
        axis->levels[part_deepest(part)->id] > part->fixed && part_is_parallel(part, &outer);
    Step *step = shares_outer ? step_along(part, STEP_TASKS, &outer,
                                           (Width){1, WIDTH_UNLIMITED, MOST_TASKS, 2}, &inner)
                              : step_along(part, STEP_TASKS, axis, width, &inner);
    Step *lanes = step ? serial_lanes(inner, axis, narrow) : NULL;

    if (lanes)
        step_add(step, lanes);
    return lanes ? step : NULL;
}

Step *lanes_improve(const Part *part)
{
    const Action *deepest = part_deepest(part);
    Estimate best = {0};
    Axis chosen, axis;

    for (int level = deepest->depth - 2; level >= part->fixed; level--) {
        if (!part_find_axis(part, deepest, level, &axis) || !lanes_are_allowed(part, &axis))
            continue;
        Estimate estimate = estimate_axis(part, &axis);
        if (4 * estimate.after < 3 * estimate.before &&
            (!best.after || estimate.after < best.after) && part_is_parallel(part, &axis)) {
            best = estimate;
            chosen = axis;
        }
    }
    return best.after ? make_lanes(part, &chosen, best.crosses) : NULL;
}
