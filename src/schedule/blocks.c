/* Within a block of iterations of a triangular loop, most instances of the heavy actions form a
 * rectangle. If that can run before or after all the others it is a part of its own, which has no
 * recurrence along the blocked loop. This is how factorizations and substitutions are blocked. */
#include "schedule/steps.h"

typedef struct Cut {
    int level, window;
    int margin; /* by which the core stays inside the rectangle */
    bool core_first;
} Cut;

/* The bounds of the action that hold for every value of the blocked index in the window. When that
 * index chooses the element, only the loops that it is summed over need be made rectangular. */
static LinearList core_of(const Part *part, const Action *action, const Cut *cut)
{
    unsigned own = 1U << cut->level, moving = mention_levels(part_result(part, action));
    unsigned wanted = moving & own ? ~moving : ~own;
    LinearList core = {0};

    VEC_EACH (bound, action->bounds) {
        if (!bound->index[cut->level] || (linear_levels(bound) & wanted) <= own)
            continue;
        Linear end = bound->index[cut->level] > 0 ? linear_window_low(cut->window)
                                                  : linear_window_high(cut->window);
        Linear form = linear_substitute(*bound, cut->level, end);
        form.constant -= cut->margin;
        VEC_PUSH(part->scheduler->arena, &core, form);
    }
    return core;
}

static bool points_back(const Dependence *dependence, const Part *core, const Part *rest,
                        bool first)
{
    return first ? dependence_crosses(dependence, rest, core)
                 : dependence_crosses(dependence, core, rest);
}

/* Moves to the core each light action that has to go with it. Fails if a heavy one has to. */
static bool separate(const Part *block, Part *core, Part *rest, bool core_first)
{
    ActionSet heavy = part_heavy(block);

    VEC_EACH (dependence, block->dependences) {
        if (!points_back(dependence, core, rest, core_first))
            continue;
        const Action *stray = core_first ? dependence->source : dependence->sink;
        if (heavy & BIT(stray->id))
            return false;
        core->actions |= BIT(stray->id);
        rest->actions &= ~BIT(stray->id);
        return separate(block, core, rest, core_first);
    }
    return true;
}

/* The same instances with the dependences between these actions alone. */
static Part *settle(Part *part)
{
    Part *settled = part_copy(part);

    part_tighten(settled);
    return settled;
}

static Step *run_in_two(const Part *block, const Cut *cut)
{
    Part *core = part_copy(block), *rest = part_copy(block);

    core->actions = part_heavy(block);
    ACTION_EACH (action, block->nest, core->actions) {
        LinearList bounds = core_of(block, action, cut);
        part_keep(core, action, &bounds);
        part_remove(rest, action, &bounds);
    }
    if (!separate(block, core, rest, cut->core_first))
        return NULL;
    core = settle(core);
    rest = settle(rest);
    Step *fast = core->actions && rest->actions ? strategy_best(core) : NULL;
    if (!fast || !fast->changes)
        return NULL;
    Step *slow = strategy_best(rest), *step = step_new(block, STEP_SEQUENCE);
    step_add(step, cut->core_first ? fast : slow);
    step_add(step, cut->core_first ? slow : fast);
    return step;
}

static bool is_triangular(const Part *part, const Loop *loop)
{
    ACTION_EACH (action, part->nest, part_heavy(part))
        if (!core_of(part, action, &(Cut){.level = loop->depth - 1}).count)
            return false;
    return true;
}

static Step *block_loop(const Part *part, const Axis *axis, const Loop *loop)
{
    int usual = part->in_task ? 24 : product_find(part->nest, part->actions) ? 48 : 128;
    int width = scheduler_size(part->scheduler, usual, 9), level = loop->depth - 1;
    Part *block;
    Step *step = step_along(part, STEP_STRIPS, axis, (Width){width, width, 1, 0}, &block);

    if (!step)
        return NULL;
    block->blocked = loop;
    Step *body = NULL;
    for (int attempt = 0; !body && attempt < 4; attempt++)
        body = run_in_two(block, &(Cut){level, step->strips.window, attempt / 2, attempt % 2 == 0});
    if (!body)
        return NULL;
    step_add(step, body);
    step->changes |= CHANGE_BLOCKED;
    return step;
}

Step *blocks_improve(const Part *part)
{
    const Action *deepest = part_deepest(part);
    Axis axis;

    for (int level = part->fixed; !part->blocked && level < deepest->depth - 1; level++) {
        const Loop *loop = deepest->loops[level];
        if (nest_inside(part->nest, part->actions, loop) == part->actions &&
            is_triangular(part, loop) && part_find_axis(part, deepest, level, &axis) &&
            !part_is_parallel(part, &axis))
            return part_is_forward(part, &axis) ? block_loop(part, &axis, loop) : NULL;
    }
    return NULL;
}
