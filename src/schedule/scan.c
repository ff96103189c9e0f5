/* Scans in the user's own order. */
#include "schedule/steps.h"

/* Even times order siblings and odd times are indices. Siblings are spaced so that a loop can be
 * split into three. */
Piece piece_in_order(const Action *action)
{
    Piece piece = {.action = action};

    for (int level = 0, time = 0; level <= action->depth; level++, time += 2) {
        piece.times[time] = linear_constant(3 * (int64_t)action->positions[level] + 1);
        if (level < action->depth)
            piece.times[time + 1] = linear_index(level);
    }
    return piece;
}

Step *scan_of_piece(const Part *part, Piece piece)
{
    Step *step = step_new(part, STEP_SCAN);

    ACTION_EACH (action, part->nest, part->actions) {
        piece.action = action;
        piece.times[2 * part->nest->depth + 2] = linear_constant(action->id);
        VEC_PUSH(part->scheduler->arena, &step->pieces, piece);
    }
    return step;
}

__isl_give isl_set *scan_instances(const Step *scan, const Piece *piece)
{
    return isl_set_intersect(isl_set_copy(scan->part->domains[piece->action->id]),
                             scheduler_set(scan->part->scheduler, &piece->bounds));
}

void scan_record_instances(Step *scan)
{
    Scheduler *scheduler = scan->part->scheduler;

    VEC_EACH (piece, scan->pieces) {
        isl_set *instances = scan_instances(scan, piece);
        isl_basic_set_list *list = isl_set_get_basic_set_list(instances);
        for (int i = 0; i < isl_basic_set_list_size(list); i++) {
            LinearList bounds = {0};
            scheduler_append_bounds(scheduler, isl_basic_set_list_get_at(list, i), &bounds);
            VEC_PUSH(scheduler->arena, &piece->instances, bounds);
        }
        isl_basic_set_list_free(list);
        isl_set_free(instances);
    }
}

static bool meets_at(const Mention *moving, const Mention *still, int level, Linear *pivot)
{
    for (int d = 0; d < moving->datum->rank && !(moving->unknown | still->unknown); d++) {
        const Linear *subscript = &moving->subscripts[d];
        int64_t sign = subscript->index[level];
        if (linear_levels(subscript) >> level != 1 || (sign != 1 && sign != -1) ||
            linear_levels(&still->subscripts[d]) >> level)
            continue;
        *pivot = linear_add(linear_index(level), sign,
                            linear_at_most(*subscript, 0, still->subscripts[d]));
        return true;
    }
    return false;
}

static bool is_carried_by(const Dependence *dependence, const Loop *loop)
{
    return dependence->level == loop->depth - 1 && action_is_inside(dependence->source, loop);
}

bool scan_find_pivot(const Part *part, const Loop *loop, Linear *pivot)
{
    VEC_EACH (dependence, part->dependences)
        if (is_carried_by(dependence, loop))
            return meets_at(dependence->from, dependence->to, dependence->level, pivot) ||
                   meets_at(dependence->to, dependence->from, dependence->level, pivot);
    return false;
}

LinearList pivot_side(Arena *arena, const Loop *loop, Linear pivot, int side)
{
    Linear index = linear_index(loop->depth - 1);
    LinearList bounds = {0};

    if (side <= 0)
        VEC_PUSH(arena, &bounds, linear_at_most(index, -side, pivot));
    if (side >= 0)
        VEC_PUSH(arena, &bounds, linear_at_most(pivot, side, index));
    return bounds;
}

/* Whether the loop carries a dependence from one instance within the bounds to another. */
static bool carries_within(const Part *part, const Loop *loop, const LinearList *bounds)
{
    Part *within = bounds ? part_copy(part) : NULL;

    if (within)
        ACTION_EACH (action, part->nest, nest_inside(part->nest, part->actions, loop))
            part_keep(within, action, bounds);
    VEC_EACH (dependence, part->dependences)
        if (is_carried_by(dependence, loop) &&
            (!within || dependence_crosses(dependence, within, within)))
            return true;
    return false;
}

static bool splits_cleanly(const Part *part, const Loop *loop, Linear *pivot)
{
    if (!scan_find_pivot(part, loop, pivot))
        return false;
    for (int side = -1; side <= 1; side += 2) {
        LinearList bounds = pivot_side(part->scheduler->arena, loop, *pivot, side);
        if (carries_within(part, loop, &bounds))
            return false;
    }
    return true;
}

/* A scan keeps one copy of such an array, so its iterations meet after all. */
static bool reuses_scratch(const Part *part, ActionSet run, const Loop *loop)
{
    VEC_EACH (datum, part->nest->data)
        if ((*datum)->rank && (*datum)->scope == loop && (*datum)->users & run)
            return true;
    return false;
}

/* An innermost loop that one iteration alone keeps from being a vector loop is split there. */
static void add_run(Step *step, const Part *part, const Action *first)
{
    Arena *arena = part->scheduler->arena;
    const Loop *loop = first->loops[first->depth - 1];
    ActionSet run = nest_run(part->nest, part->actions, first);
    bool innermost = run == nest_inside(part->nest, part->actions, loop) &&
                     first->depth > part->fixed && !reuses_scratch(part, run, loop);
    bool carries = carries_within(part, loop, NULL);
    Linear pivot;
    int split = innermost && carries && splits_cleanly(part, loop, &pivot);

    for (int side = -split; side <= split; side++)
        ACTION_EACH (action, part->nest, run) {
            Piece piece = piece_in_order(action);
            if (split)
                piece.bounds = pivot_side(arena, loop, pivot, side);
            piece.times[2 * action->depth - 2].constant += side;
            if (innermost && (split || !carries))
                piece.independent = 2 * action->depth - 1;
            VEC_PUSH(arena, &step->pieces, piece);
        }
}

Step *scan_in_order(const Part *part)
{
    Step *step = step_new(part, STEP_SCAN);
    ActionSet left = part->actions;

    while (left) {
        const Action *first = nest_next(part->nest, left, 0);
        add_run(step, part, first);
        left &= ~nest_run(part->nest, left, first);
    }
    return step;
}

Step *scan_guards(const Part *part, const Action *action)
{
    Part *outer = part_select(part, BIT(action->id));

    part_flatten(outer, action, action->guards.items[action->guards.count - 1].depth);
    return scan_of_piece(outer, piece_in_order(action));
}
