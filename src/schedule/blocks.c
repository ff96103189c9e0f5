/* Within a block of iterations of a triangular loop, most instances of the heavy actions form a
 * rectangle. If that can run before or after all the others it is a part of its own, which has no
 * recurrence along the blocked loop. This is how factorizations and substitutions are blocked. */
#include "schedule/steps.h"

/* What the core is made of. The last two take whole iterations of inner loops, light actions and
 * all, and have parallel lanes if no product. */
typedef enum Core {
    CORE_HEAVY,
    CORE_EARLIER, /* what a block needs from earlier ones, as when columns are done one by one */
    CORE_LATER,   /* what it does to all later ones, as in an orthogonalization */
} Core;

typedef struct Cut {
    Core kind;
    int level, window;
    int margin; /* by which the core stays inside the rectangle */
    bool core_first;
} Cut;

/* When the blocked index chooses the element, only the loops that a heavy action is summed over
 * need be made rectangular. */
static bool is_squared_off(const Part *part, const Action *action, const Cut *cut,
                           const Linear *bound)
{
    unsigned own = 1U << cut->level, others = linear_levels(bound) & ~own;
    unsigned moving = mention_levels(part_result(part, action));
    int64_t slope = bound->index[cut->level];

    if (cut->kind == CORE_EARLIER)
        return slope > 0 && others;
    if (cut->kind == CORE_LATER)
        return slope < 0 && others == own << 1 && action->loops[cut->level + 1]->children.count;
    return slope && (moving & own ? others & ~moving : others) > own;
}

/* The bounds of the action that hold for every value of the blocked index in the window. */
static LinearList core_of(const Part *part, const Action *action, const Cut *cut)
{
    LinearList core = {0};

    VEC_EACH (bound, action->bounds) {
        if (!is_squared_off(part, action, cut, bound))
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

/* Moves to the core each light action that has to go with it. Fails if one that is cut has to. */
static bool separate(const Part *block, ActionSet cut, Part *core, Part *rest, bool core_first)
{
    VEC_EACH (dependence, block->dependences) {
        if (!points_back(dependence, core, rest, core_first))
            continue;
        const Action *stray = core_first ? dependence->source : dependence->sink;
        if (cut & BIT(stray->id))
            return false;
        core->actions |= BIT(stray->id);
        rest->actions &= ~BIT(stray->id);
        return separate(block, cut, core, rest, core_first);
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

    core->actions = 0;
    ACTION_EACH (action, block->nest,
                 cut->kind == CORE_HEAVY ? part_heavy(block) : block->actions) {
        LinearList bounds = core_of(block, action, cut);
        if (!bounds.count)
            continue;
        core->actions |= BIT(action->id);
        part_keep(core, action, &bounds);
        part_remove(rest, action, &bounds);
    }
    if (!separate(block, core->actions, core, rest, cut->core_first))
        return NULL;
    core = settle(core);
    rest = settle(rest);
    Step *fast = core->actions && rest->actions ? strategy_best(core) : NULL;
    /* Strips across the columns of a whole matrix do not stay in the cache. */
    if (!fast || !(fast->changes & (cut->kind == CORE_LATER ? CHANGE_LANES : ~0U)))
        return NULL;
    Step *slow = strategy_best(rest), *step = step_new(block, STEP_SEQUENCE);
    step_add(step, cut->core_first ? fast : slow);
    step_add(step, cut->core_first ? slow : fast);
    return step;
}

static bool is_triangular(const Part *part, const Loop *loop, Core kind)
{
    ACTION_EACH (action, part->nest, part_heavy(part))
        if (!core_of(part, action, &(Cut){kind, .level = loop->depth - 1}).count)
            return false;
    return true;
}

static Step *run_block(const Part *block, Cut cut)
{
    Step *body = NULL;

    if (cut.kind != CORE_HEAVY) {
        cut.core_first = cut.kind == CORE_EARLIER;
        return run_in_two(block, &cut);
    }
    for (int attempt = 0; !body && attempt < 4; attempt++) {
        cut.margin = attempt / 2;
        cut.core_first = attempt % 2 == 0;
        body = run_in_two(block, &cut);
    }
    return body;
}

static Step *block_loop(const Part *part, const Axis *axis, const Loop *loop, Core kind)
{
    int usual = kind != CORE_HEAVY                        ? 32
                : part->in_task                           ? 24
                : product_find(part->nest, part->actions) ? 48
                                                          : 128;
    int width = scheduler_size(part->scheduler, usual, 9);
    Part *block;
    Step *step = step_along(part, STEP_STRIPS, axis, (Width){width, width, 1, 0}, &block);

    if (!step)
        return NULL;
    block->blocked = loop;
    Step *body = run_block(block, (Cut){kind, loop->depth - 1, .window = step->strips.window});
    if (!body)
        return NULL;
    step_add(step, body);
    step->changes |= CHANGE_BLOCKED;
    return step;
}

static Step *block_heavy_actions(const Part *part)
{
    const Action *deepest = part_deepest(part);
    Axis axis;

    for (int level = part->fixed; !part->blocked && level < deepest->depth - 1; level++) {
        const Loop *loop = deepest->loops[level];
        if (nest_inside(part->nest, part->actions, loop) == part->actions &&
            is_triangular(part, loop, CORE_HEAVY) && part_find_axis(part, deepest, level, &axis) &&
            !part_is_parallel(part, &axis))
            return part_is_forward(part, &axis) ? block_loop(part, &axis, loop, CORE_HEAVY) : NULL;
    }
    return NULL;
}

Step *blocks_improve(const Part *part)
{
    Step *step = block_heavy_actions(part);
    const Loop *outer = part_outer_loop(part);

    if (!outer || part->windows || part_deepest(part)->depth != 3)
        return step;
    Axis axis = part_outer_axis(part);
    for (Core kind = CORE_EARLIER; !step && kind <= CORE_LATER; kind++)
        if (is_triangular(part, outer, kind) && !part_is_parallel(part, &axis))
            step = block_loop(part, &axis, outer, kind);
    return step;
}
