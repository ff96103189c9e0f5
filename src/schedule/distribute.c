#include "schedule/steps.h"

/* A temporary between components needs a copy for each iteration of its scope. */
static bool binds_its_users(const Part *part, const Datum *datum)
{
    unsigned whole_loops = datum->scope ? ((1U << datum->scope->depth) - 1) & ~part->cut_levels : 0;

    return datum_is_fleeting(part->nest, datum) ||
           __builtin_popcount(whole_loops) + (datum->rank > 0) > 1;
}

/* By action: the actions that must not run before it has, itself included. */
static void find_successors(const Part *part, ActionSet *successors)
{
    const Nest *nest = part->nest;

    ACTION_EACH (action, nest, part->actions)
        successors[action->id] = BIT(action->id);
    VEC_EACH (dependence, part->dependences) {
        successors[dependence->source->id] |= BIT(dependence->sink->id);
        if (binds_its_users(part, dependence->to->datum))
            successors[dependence->sink->id] |= BIT(dependence->source->id);
    }
    ACTION_EACH (middle, nest, part->actions)
        ACTION_EACH (action, nest, part->actions)
            if (successors[action->id] & BIT(middle->id))
                successors[action->id] |= successors[middle->id];
}

/* The first component that waits for none of the others. */
static ActionSet ready_component(const Nest *nest, const ActionSet *successors, ActionSet left)
{
    ACTION_EACH (action, nest, left) {
        ActionSet predecessors = 0;
        ACTION_EACH (other, nest, left)
            if (successors[other->id] & BIT(action->id))
                predecessors |= BIT(other->id);
        if (!(predecessors & ~successors[action->id]))
            return predecessors;
    }
    return left;
}

/* Terms of one product that go to different elements are better left in one loop. */
static ActionSet with_its_product(const Nest *nest, const ActionSet *successors, ActionSet left)
{
    ActionSet component = ready_component(nest, successors, left);
    ActionSet run = nest_run(nest, left, nest_next(nest, component, 0)), joined = component;

    if (component & ~run || !product_find(nest, run))
        return component;
    while (joined != run) {
        ActionSet next = ready_component(nest, successors, left & ~joined);
        if (next & ~run)
            break;
        joined |= next;
    }
    return joined;
}

Step *distribute_improve(const Part *part)
{
    ActionSet successors[MAX_ACTIONS], heavy = part_heavy(part);
    Step *step = step_new(part, STEP_SEQUENCE);

    find_successors(part, successors);
    for (ActionSet left = part->actions, next; left; left &= ~next) {
        next = with_its_product(part->nest, successors, left);
        if (next == part->actions)
            return NULL;
        Part *component = part_select(part, next);
        Step *child = next & heavy ? strategy_best(component) : strategy_plain(component);
        if (next & heavy && !part->in_task && !(child->changes & CHANGE_THREADS))
            return NULL;
        step_add(step, child);
    }
    if (!(step->changes & ~CHANGE_THREADS))
        return NULL;
    step->changes |= CHANGE_DISTRIBUTED;
    return step;
}
