#include "schedule/steps.h"

Step *step_new(const Part *part, StepKind kind)
{
    Step *step = ARENA_NEW(part->scheduler->arena, Step);

    *step = (Step){.kind = kind, .actions = part->actions, .part = part};
    if (kind == STEP_TASKS || kind == STEP_WAVES)
        step->changes = CHANGE_THREADS;
    return step;
}

void step_add(Step *step, Step *child)
{
    step->changes |= child->changes;
    VEC_PUSH(step->part->scheduler->arena, &step->children, child);
}

Step *step_choice(const Part *part, const char *condition, Step *yes, Step *no)
{
    Step *step = step_new(part, STEP_CHOICE);

    step->condition = condition;
    step_add(step, yes);
    step_add(step, no);
    return step;
}

Part *strips_cut(const Part *part, const Linear *coordinates, Width width, Strips *strips)
{
    Arena *arena = part->scheduler->arena;

    if (part->windows == MAX_WINDOWS)
        return NULL;
    Part *inner = part_copy(part);
    int window = inner->windows++;
    Linear low = linear_window_low(window), high = linear_window_high(window);

    *strips = (Strips){window, part_range(part, coordinates, window, &inner->context), width};
    VEC_PUSH(arena, &inner->context, linear_at_most(low, 0, high));
    if (width.most == 1)
        VEC_PUSH(arena, &inner->context, linear_at_most(high, 0, low));
    ACTION_EACH (action, part->nest, part->actions) {
        Linear coordinate = coordinates[action->id];
        Linear bounds[] = {linear_at_most(low, 0, coordinate),
                           linear_at_most(coordinate, 0, width.most == 1 ? low : high)};
        part_keep(inner, action, &(LinearList){bounds, 2, 2});
    }
    return inner;
}

/* As few windows as the greatest width allows, but no fewer than the pieces, of equal width. */
const char *strips_width(Arena *arena, Width width, const char *span)
{
    if (width.least == width.most)
        return arena_printf(arena, "%d_8", width.most);
    span = arena_printf(arena, "max(%s, 0_8)", span);
    const char *count = width.fair ? arena_printf(arena, "min(max(%s/%d*2, 2_8), %d_8)", span,
                                                  2 * width.fair, width.pieces)
                                   : arena_printf(arena, "%d_8", width.pieces);
    if (width.most != WIDTH_UNLIMITED)
        count = arena_printf(arena, "%s*(%s/(%d*%s) + 1)", count, span, width.most, count);
    return arena_printf(arena, "%d*(%s/(%d*%s) + 1)", width.least, span, width.least, count);
}

const char *strips_greatest_width(Arena *arena, Width width, const char *span)
{
    if (width.most != WIDTH_UNLIMITED)
        return arena_printf(arena, "%d_8", width.most);
    return arena_printf(arena, "(max(min(%s, %d_8), (%s)/%d, 0_8) + %d)", span, 2 * width.fair,
                        span, width.pieces, width.least);
}

Step *step_along(const Part *part, StepKind kind, const Axis *axis, Width width, Part **inner)
{
    Step *step = step_new(part, kind);

    step->coordinates = axis_coordinates(part, axis);
    *inner = strips_cut(part, step->coordinates, width, &step->strips);
    if (!*inner)
        return NULL;
    (*inner)->in_task |= kind == STEP_TASKS;
    (*inner)->cut_levels |= 1U << axis->levels[part_deepest(part)->id];
    ACTION_EACH (action, part->nest, part->actions)
        VEC_PUSH(part->scheduler->arena, &step->loops, action->loops[axis->levels[action->id]]);
    if (width.most == 1) {
        (*inner)->fixed_windows[(*inner)->fixed++] = step->strips.window;
        *inner = part_copy(*inner);
        part_tighten(*inner);
    }
    return step;
}

const char *part_work(const Part *part)
{
    Arena *arena = part->scheduler->arena;
    const Action *deepest = part_deepest(part);
    int cost = 0;

    ACTION_EACH (action, part->nest, part_heavy(part))
        cost += action->cost + 2;
    const char *work = arena_printf(arena, "%d_8", cost);
    for (int level = part->fixed; level < deepest->depth; level++) {
        Range range = part_level_range(part, deepest, level);
        work = arena_printf(arena, "%s*max(%s-(%s)+1_8,1_8)", work, range.last, range.first);
    }
    return work;
}

int scheduler_size(const Scheduler *scheduler, int usual, int tiny)
{
    return scheduler->exhaustive ? tiny : usual;
}

const char *range_reaches(Arena *arena, Range range, int count)
{
    return arena_printf(arena, "%s-(%s).ge.%d", range.last, range.first, count - 1);
}
