/* An ordered sum that is no product, as in a substitution whose first term is the newest result,
 * can only run in lanes. If it reads the same row again and again, the rows of one strip of lanes
 * are copied side by side into a panel, and enough sums are under way to hide their latency. */
#include "schedule/steps.h"

#include <isl/space.h>

enum { VECTORS = 8, MOST_LANES = 32, SHORTEST_PANEL = 24 };

static bool is_invariant_in(const Mention *mention, int level)
{
    return !(mention_levels(mention) >> level & 1);
}

/* The loop that is innermost but for the lanes. */
static int sum_level(const Part *part, const Axis *axis)
{
    const Action *deepest = part_deepest(part);

    return deepest->depth - 1 - (axis->levels[deepest->id] == deepest->depth - 1);
}

/* The one matrix that the heavy actions read along the lanes, if they reuse it; or NULL. */
static const Mention *find_reused(const Part *part, const Axis *axis)
{
    const Mention *reused = NULL;

    ACTION_EACH (action, part->nest, part_heavy(part))
        VEC_EACH (mention, action->mentions) {
            const Datum *datum = mention->datum;
            if (!datum || !datum->rank || is_invariant_in(mention, axis->levels[action->id]))
                continue;
            if (datum->rank != 2 || datum->scope || (reused && reused->datum != datum) ||
                mention_levels(mention) == (1U << action->depth) - 1)
                return NULL;
            if (!reused || !is_invariant_in(mention, sum_level(part, axis)))
                reused = mention;
        }
    return reused && !is_invariant_in(reused, sum_level(part, axis)) ? reused : NULL;
}

/* One subscript of every mention must be the lane plus `offset`. */
static bool follows_lanes(const Part *part, const Axis *axis, const Panel *panel, Linear offset)
{
    ACTION_EACH (action, part->nest, part->actions)
        VEC_EACH (mention, action->mentions) {
            if (mention->datum != panel->datum)
                continue;
            int level = axis->levels[action->id];
            Linear lane = linear_add(offset, 1, linear_index(level));
            if (mention->unknown || mention->in_guard ||
                !linear_equal(&mention->subscripts[panel->across], &lane) ||
                mention->subscripts[!panel->across].index[level])
                return false;
        }
    return !linear_levels(&offset);
}

/* The elements that those actions read or write; or only those that they write. */
static __isl_give isl_set *touched_by(const Part *part, ActionSet actions, const Panel *panel,
                                      bool written)
{
    Scheduler *scheduler = part->scheduler;
    isl_set *touched = isl_set_empty(isl_space_copy(scheduler->space));

    ACTION_EACH (action, part->nest, actions)
        VEC_EACH (mention, action->mentions) {
            if (mention->datum != panel->datum || (written && !mention->writes))
                continue;
            Linear forms[MAX_DEPTH] = {mention->subscripts[!panel->across],
                                       mention->subscripts[panel->across]};
            touched = isl_set_union(
                touched, isl_set_apply(isl_set_copy(part->domains[action->id]),
                                       scheduler_map(scheduler, forms, part->nest->depth)));
        }
    return touched;
}

/* Sets the ends of the rows, which must be the same in every lane. */
static bool find_ends(const Part *part, Panel *panel)
{
    LinearList bounds = {0};
    int found[2] = {0};

    scheduler_append_bounds(part->scheduler,
                            isl_set_simple_hull(touched_by(part, part->actions, panel, false)),
                            &bounds);
    VEC_EACH (bound, bounds) {
        int64_t sign = bound->index[0];
        if (!sign)
            continue;
        if (linear_levels(bound) != 1 || ABS(sign) != 1 || found[sign < 0]++)
            return false;
        panel->ends[sign < 0] = linear_add(linear_index(0), -sign, *bound);
    }
    return found[0] && found[1];
}

/* Whether, for parameters that meet the conditions, those actions surely touch all of the panel and
 * write to the matrix if any does. Copying then touches nothing that the user's loops would not. */
static bool is_witnessed(const Part *full, ActionSet actions, const Panel *panel,
                         const LinearList *conditions)
{
    Scheduler *scheduler = full->scheduler;
    Linear last = linear_add(panel->origin, 1, linear_constant(panel->lanes - 1));
    Linear sides[] = {linear_at_most(panel->ends[0], 0, linear_index(0)),
                      linear_at_most(linear_index(0), 0, panel->ends[1]),
                      linear_at_most(panel->origin, 0, linear_index(1)),
                      linear_at_most(linear_index(1), 0, last)};
    isl_set *box = scheduler_set(scheduler, &(LinearList){sides, 4, 4});

    box = isl_set_intersect(box, scheduler_set(scheduler, conditions));
    box = isl_set_intersect(box, scheduler_set(scheduler, &full->context));
    for (int level = 2; level < full->nest->depth; level++)
        box = isl_set_fix_si(box, isl_dim_set, level, 0);
    ACTION_EACH (action, full->nest, actions)
        if (action->stmt->kind != STMT_ASSIGN || action->may_skip_operands)
            actions &= ~BIT(action->id);
    isl_set *touched = touched_by(full, actions, panel, false);
    isl_set *sizes = isl_set_params(isl_set_copy(box));
    isl_set *writing = isl_set_params(touched_by(full, actions, panel, true));
    bool witnessed = isl_set_is_subset(box, touched) == isl_bool_true &&
                     (!panel->is_written || isl_set_is_subset(sizes, writing) == isl_bool_true);

    isl_set_free(box);
    isl_set_free(touched);
    isl_set_free(sizes);
    isl_set_free(writing);
    return witnessed;
}

static ActionSet unguarded(const Part *part)
{
    ActionSet actions = 0;

    ACTION_EACH (action, part->nest, part->actions)
        actions |= action->guards.count ? 0 : BIT(action->id);
    return actions;
}

static bool has_fixed_guards(const Action *action)
{
    VEC_EACH (mention, action->mentions)
        if (mention->in_guard && mention->datum && mention->datum->scope)
            return false;
    return action->guards.count > 0;
}

/* The heavy run's result, if it lies in the panel and nothing else meets it in its loop. */
static const Mention *find_held(const Part *part, const Axis *axis, const Panel *panel)
{
    const Action *deepest = part_deepest(part);
    const Mention *result = part_result(part, deepest);
    ActionSet heavy = part_heavy(part);

    VEC_EACH (dependence, part->dependences)
        if (dependence->from->datum == panel->datum && heavy & BIT(dependence->source->id) &&
            heavy & BIT(dependence->sink->id) && dependence->level >= sum_level(part, axis) &&
            !mention_same_element(dependence->from, dependence->to))
            return NULL;
    return result->datum == panel->datum && __builtin_popcount(mention_levels(result)) == 2 ? result
                                                                                            : NULL;
}

static bool writes_to(const Part *part, const Datum *datum)
{
    ACTION_EACH (action, part->nest, part->actions)
        VEC_EACH (mention, action->mentions)
            if (mention->datum == datum && mention->writes)
                return true;
    return false;
}

/* Its origin still lacks the start of the window. */
static Panel *find_panel(const Part *part, const Axis *axis)
{
    const Scheduler *scheduler = part->scheduler;
    const Mention *reused = find_reused(part, axis);
    int level = axis->levels[part_deepest(part)->id];

    if (!reused)
        return NULL;
    Panel *panel = ARENA_NEW(scheduler->arena, Panel);
    int lanes = VECTORS * MAX(scheduler->target->vector_bytes, 16) / (int)reused->datum->type->size;
    *panel = (Panel){reused->datum, .across = reused->subscripts[1].index[level] != 0,
                     .lanes = scheduler_size(scheduler, MIN(lanes, MOST_LANES), 4),
                     .is_written = writes_to(part, reused->datum)};
    panel->origin = linear_add(reused->subscripts[panel->across], -1, linear_index(level));
    if (!follows_lanes(part, axis, panel, panel->origin) || !part_is_parallel(part, axis) ||
        !find_ends(part, panel))
        return NULL;
    panel->held = find_held(part, axis, panel);
    return panel;
}

/* Returns the tasks. `choice` gets the condition, and the test of guards, under which they run. */
static Step *share_panels(const Part *part, const Axis *axis, Panel *panel, Step *choice)
{
    Scheduler *scheduler = part->scheduler;
    const Action *deepest = part_deepest(part);
    int lanes = panel->lanes;
    Part *task, *strip;
    Step *tasks =
        step_along(part, STEP_TASKS, axis, (Width){lanes, WIDTH_UNLIMITED, MOST_TASKS, 0}, &task);
    Step *strips = step_along(task, STEP_STRIPS, axis, (Width){lanes, lanes, 1, 0}, &strip);
    int window = strips->strips.window;
    const char *is_full;
    Part *full = lanes_fill(strip, window, lanes, &is_full);
    LinearList conditions = {0};

    panel->origin = linear_add(panel->origin, 1, linear_window_low(window));
    VEC_PUSH(scheduler->arena, &conditions,
             linear_at_most(panel->ends[0], scheduler_size(scheduler, SHORTEST_PANEL, 4) - 1,
                            panel->ends[1]));
    if (!scheduler_constraints(scheduler, part->domains[deepest->id], ~0U, &conditions))
        return NULL;
    if (!is_witnessed(full, unguarded(part), panel, &conditions)) {
        if (!has_fixed_guards(deepest) ||
            !is_witnessed(full, unguarded(part) | BIT(deepest->id), panel, &conditions))
            return NULL;
        choice->test = scan_guards(part, deepest);
    }
    choice->condition = range_reaches(scheduler->arena, tasks->strips.range, lanes);
    VEC_EACH (condition, conditions)
        choice->condition = arena_printf(scheduler->arena, "%s.and.%s.ge.0", choice->condition,
                                         linear_text(scheduler->arena, condition, NULL));
    Step *scan = lanes_scan(full, axis, window);
    scan->panel = panel;
    scan->changes |= CHANGE_LANES | CHANGE_PANELS;
    Step *others = lanes_improve(strip);
    step_add(strips, step_choice(strip, is_full, scan, others ? others : scan_in_order(strip)));
    step_add(tasks, strips);
    return tasks;
}

static bool is_light_sum(const Part *part, const Axis *axis)
{
    const Action *deepest = part_deepest(part);
    ActionSet heavy = part_heavy(part);
    int results = 0;

    ACTION_EACH (action, part->nest, heavy) {
        if (action->stmt->kind != STMT_ASSIGN || action->divides ||
            action->stmt->target->type->base != TYPE_REAL)
            return false;
        results += !datum_is_fleeting(part->nest, action_target(action)->datum);
    }
    return results == 1 && nest_run(part->nest, heavy, deepest) == heavy &&
           is_invariant_in(part_result(part, deepest), sum_level(part, axis));
}

Step *panels_improve(const Part *part)
{
    const Action *deepest = part_deepest(part);
    Axis axis;

    if (part->windows || deepest->depth != 3 || part_has_scratch_arrays(part))
        return NULL;
    for (int level = 0; level < deepest->depth; level++) {
        if (!part_find_axis(part, deepest, level, &axis) || !lanes_are_allowed(part, &axis) ||
            !is_light_sum(part, &axis))
            continue;
        Panel *panel = find_panel(part, &axis);
        Step *choice = step_new(part, STEP_CHOICE);
        Step *tasks = panel ? share_panels(part, &axis, panel, choice) : NULL;
        if (tasks) {
            step_add(choice, tasks);
            return choice;
        }
    }
    return NULL;
}
