/* Neighbouring parallel nests take one pass over their arrays. Within a task each nest lags behind
 * those that it depends on, and leaves out the iterations that would need another task's work.
 * Those follow, nest by nest. */
#include "schedule/steps.h"

enum { GREATEST_MARGIN = 4, FAIR_WIDTH = 64 };

/* By the position of a nest: the iterations that it leaves out at each end of a window. */
typedef struct Margins {
    int64_t before[MAX_ACTIONS], after[MAX_ACTIONS];
} Margins;

static int position_of(const Part *part, const Action *action)
{
    return nest_next(part->nest, nest_inside(part->nest, part->actions, action->loops[1]), 0)->id;
}

/* Dependences come in the order of their sources, so a source's margins are final. Fails unless
 * each nest shares an array with an earlier one. */
static bool find_margins(const Part *part, Margins *margins)
{
    Linear index = linear_index(1), negative = linear_add(linear_constant(0), -1, index);
    ActionSet joined = BIT(0);

    VEC_EACH (dependence, part->dependences) {
        int from = position_of(part, dependence->source), to = position_of(part, dependence->sink);
        int64_t least, greatest;
        if (from == to && dependence->level > 1)
            continue;
        if (from == to || !dependence_distance(part->scheduler, dependence, index, index, &least) ||
            !dependence_distance(part->scheduler, dependence, negative, negative, &greatest))
            return false;
        margins->before[to] = MAX(margins->before[to], margins->before[from] - greatest);
        margins->after[to] = MAX(margins->after[to], margins->after[from] - least);
        if (MAX(margins->before[to], margins->after[to]) > GREATEST_MARGIN)
            return false;
        joined |= BIT(to);
    }
    ACTION_EACH (action, part->nest, part->actions)
        if (!(joined & BIT(position_of(part, action))))
            return false;
    return true;
}

static Step *scan_together(const Part *core, const Margins *margins)
{
    Step *scan = scan_in_order(core);

    VEC_EACH (piece, scan->pieces) {
        piece->times[4].constant += piece->times[2].constant * 3 * MOST_STATEMENTS;
        piece->times[2] = linear_constant(0);
        piece->independent = piece->independent > 3 ? piece->independent : 0;
        piece->times[3].constant += margins->after[position_of(core, piece->action)];
    }
    scan->changes |= CHANGE_FUSED;
    return scan;
}

/* Tasks with the same windows as `model`, for that part of each. */
static Step *tasks_like(const Step *model, const Part *inner)
{
    Step *tasks = step_new(part_select(model->part, inner->actions), STEP_TASKS);

    tasks->strips = model->strips;
    tasks->coordinates = model->coordinates;
    tasks->loops = model->loops;
    step_add(tasks, scan_in_order(inner));
    return tasks;
}

Step *fusion_improve(const Part *part)
{
    Margins margins = {0};
    Axis axis;
    Part *task;

    ACTION_EACH (action, part->nest, part->actions) {
        axis.levels[action->id] = 1;
        if (action->depth < 2 || lanes_is_recurrent(part, action))
            return NULL;
    }
    if (!find_margins(part, &margins))
        return NULL;
    Width width = {1, WIDTH_UNLIMITED, MOST_TASKS, scheduler_size(part->scheduler, FAIR_WIDTH, 3)};
    Step *step = step_new(part, STEP_SEQUENCE);
    Step *tasks = step_along(part, STEP_TASKS, &axis, width, &task);
    Part *core = part_copy(task), *rest = part_copy(task);
    ACTION_EACH (action, part->nest, part->actions) {
        int position = position_of(part, action), window = tasks->strips.window;
        Linear bounds[] = {
            linear_at_most(linear_window_low(window), margins.before[position], linear_index(1)),
            linear_at_most(linear_index(1), margins.after[position], linear_window_high(window))};
        part_keep(core, action, &(LinearList){bounds, 2, 2});
        part_remove(rest, action, &(LinearList){bounds, 2, 2});
    }
    step_add(tasks, scan_together(core, &margins));
    step_add(step, tasks);
    ACTION_EACH (action, part->nest, part->actions)
        if (margins.before[action->id] || margins.after[action->id])
            step_add(step,
                     tasks_like(tasks, part_select(rest, nest_inside(part->nest, part->actions,
                                                                     action->loops[1]))));
    VEC_EACH (loop, tasks->loops)
        VEC_PUSH(part->scheduler->arena, &step->loops, *loop);
    return step;
}
