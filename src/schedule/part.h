/* Subsets of a nest's statement instances, and the dependences within them. When isl runs out of
 * its budget the answers here mean nothing, and `Scheduler.failed` discards the whole plan. */
#ifndef KAPOK_SCHEDULE_PART_H
#define KAPOK_SCHEDULE_PART_H

#include "schedule/schedule.h"

#include <isl/map.h>
#include <isl/set.h>

typedef struct Scheduler {
    Arena *arena;
    Nest *nest;
    const SourceOptions *target;
    int first_cache, second_cache; /* bytes */
    bool exhaustive, calls_blas, failed;
    struct Part *whole;
    isl_ctx *isl;
    isl_space *space;       /* of every action's instances; unused indices are 0 */
    GPtrArray *sets, *maps; /* owns those that parts point to */
} Scheduler;

/* Pairs of instances that touch one element, at least one by writing, in the user's order. */
typedef struct Dependence {
    const Action *source, *sink;
    const Mention *from, *to;
    int level; /* of the loop that carries it; MAX_DEPTH if none does */
    isl_map *pairs;
} Dependence;

/* Parts are never changed once they are made. */
typedef struct Part {
    Scheduler *scheduler;
    const Nest *nest;
    ActionSet actions;
    isl_set *domains[MAX_ACTIONS];
    VEC(Dependence) dependences; /* perhaps more than there are */
    LinearList context;          /* what the steps round it ensure about the parameters */
    int fixed;                   /* how many outer loops are down to one iteration */
    int fixed_windows[MAX_DEPTH];
    int windows;         /* in use */
    unsigned cut_levels; /* whose loops have been cut into windows */
    bool in_task;
    const Loop *blocked; /* a loop that is cut into short blocks, or NULL */
} Part;

/* For each action one of its loops; a loop is chosen for all the actions inside it or for none. */
typedef struct Axis {
    int levels[MAX_ACTIONS];
} Axis;

void scheduler_open(Scheduler *scheduler);
void scheduler_close(Scheduler *scheduler);

/* The instances for which no form is negative. */
__isl_give isl_set *scheduler_set(const Scheduler *scheduler, const LinearList *bounds);
/* From instances to the values of the forms. */
__isl_give isl_map *scheduler_map(const Scheduler *scheduler, const Linear *forms, int count);
/* Appends constraints that the set satisfies; all of them if it has no divisions. */
void scheduler_append_bounds(Scheduler *scheduler, __isl_take isl_basic_set *set,
                             LinearList *bounds);
/* Appends the constraints of a set, which must be convex, with the indices of `dropped` levels
 * eliminated. */
bool scheduler_constraints(Scheduler *scheduler, __isl_keep isl_set *set, unsigned dropped,
                           LinearList *bounds);

Part *part_whole(Scheduler *scheduler);
Part *part_copy(const Part *part);
Part *part_select(const Part *part, ActionSet actions);
/* These change a fresh copy. Dependences stay as they were until `part_tighten`. */
void part_keep(Part *part, const Action *action, const LinearList *bounds);
void part_remove(Part *part, const Action *action, const LinearList *bounds);
/* Keeps one instance for each iteration of the outer `depth` loops that has any. */
void part_flatten(Part *part, const Action *action, int depth);
void part_tighten(Part *part);

/* The first of its actions with the most loops round it, and all that have as many. */
const Action *part_deepest(const Part *part);
ActionSet part_heavy(const Part *part);
/* The first write in the action's run that is not to a fleeting temporary or a reduction, if there
 * is one. */
const Mention *part_result(const Part *part, const Action *action);
bool part_has_scratch_arrays(const Part *part);
/* The outermost loop that is not fixed, if all actions are inside it; else NULL. */
const Loop *part_outer_loop(const Part *part);

/* Of a part that has an outer loop. */
Axis part_outer_axis(const Part *part);
/* Extends a loop of one action to the others, by the subscripts that they have in common. */
bool part_find_axis(const Part *part, const Action *action, int level, Axis *axis);
const Linear *axis_coordinates(const Part *part, const Axis *axis);
/* Whether every dependence stays within one position along the axis; or none goes back. */
bool part_is_parallel(const Part *part, const Axis *axis);
bool part_is_forward(const Part *part, const Axis *axis);
/* Whether a dependence of `part` leads from an instance in `from` to one in `to`. */
bool dependence_crosses(const Dependence *dependence, const Part *from, const Part *to);
/* The least of sink - source; false if there is no bound. */
bool dependence_distance(Scheduler *scheduler, const Dependence *dependence, Linear source,
                         Linear sink, int64_t *distance);

/* Bounds for the coordinates, by action. `known` gains what holds for any window within them. */
Range part_range(const Part *part, const Linear *coordinates, int window, LinearList *known);
Range part_level_range(const Part *part, const Action *action, int level);

#endif
