/* The transformations. Each takes a part and returns a step that runs all of it, or NULL if it is
 * not legal or gains nothing. */
#ifndef KAPOK_SCHEDULE_STEPS_H
#define KAPOK_SCHEDULE_STEPS_H

#include "schedule/part.h"

enum { MOST_TASKS = 64 };

/* steps.c: the building blocks. */

Step *step_new(const Part *part, StepKind kind);
void step_add(Step *step, Step *child);
Step *step_choice(const Part *part, const char *condition, Step *yes, Step *no);
/* Cuts the coordinates into windows. Returns the part within one; NULL if no window is free. */
Part *strips_cut(const Part *part, const Linear *coordinates, Width width, Strips *strips);
/* A STEP_STRIPS or STEP_TASKS that still lacks its child, which must run `*inner`. */
Step *step_along(const Part *part, StepKind kind, const Axis *axis, Width width, Part **inner);
/* A guess at the additions in the part. */
const char *part_work(const Part *part);
/* `usual`, unless the scheduler is exhaustive. */
int scheduler_size(const Scheduler *scheduler, int usual, int tiny);
/* The condition that the range has at least that many values. */
const char *range_reaches(Arena *arena, Range range, int count);

/* strategy.c */

/* The best that can be done; never NULL. */
Step *strategy_best(const Part *part);
/* The user's own order, with threads where a loop is parallel as it stands; never NULL. */
Step *strategy_plain(const Part *part);
Step *strategy_improve(const Part *part);

/* scan.c */

/* The times of the user's own order. */
Piece piece_in_order(const Action *action);
Step *scan_in_order(const Part *part);
Step *scan_of_piece(const Part *part, Piece piece);
/* Visits, once each, the iterations of the loops round the action's innermost guard. */
Step *scan_guards(const Part *part, const Action *action);
__isl_give isl_set *scan_instances(const Step *scan, const Piece *piece);
void scan_record_instances(Step *scan);
/* A subscript's value at which the loop of that level meets an element that does not move with it.
 */
bool scan_find_pivot(const Part *part, const Loop *loop, Linear *pivot);
/* The iterations before, at and after the pivot, for `side` -1, 0 and 1. */
LinearList pivot_side(Arena *arena, const Loop *loop, Linear pivot, int side);

/* code.c: loops that visit the pieces of a scan. */
CodeList code_generate(const Step *scan);

/* lanes.c: moves a parallel loop inward, past a recurrence or a stride. */
Step *lanes_improve(const Part *part);
/* Whether, by its subscripts alone, the action might gain from another order. */
bool lanes_might_help(const Nest *nest, const Action *action);
/* Whether an operation on reals waits for the previous iteration of the action's own loop. */
bool lanes_is_recurrent(const Part *part, const Action *action);
/* Whether its own loop jumps through an array. */
bool lanes_is_strided(const Action *action);
bool lanes_are_allowed(const Part *part, const Axis *axis);
/* The part for a window with just so many lanes, and the condition for that. */
Part *lanes_fill(const Part *part, int window, int lanes, const char **condition);
Step *lanes_scan(const Part *part, const Axis *axis, int window);

/* panels.c: a STEP_CHOICE that still lacks its second child. */
Step *panels_improve(const Part *part);

/* fusion.c: for nests that are the body of a loop which runs once. */
Step *fusion_improve(const Part *part);

/* product.c */

/* The first action of a run that has the access pattern of a product, or NULL. */
const Action *product_find(const Nest *nest, ActionSet actions);
/* Register blocks for a part that is such a run and nothing else. */
Step *product_improve(const Part *part);
/* Tasks of whole register blocks, along a side of the product that begins with `first`. */
Step *product_share(const Part *part, const Action *first, Part **inner);

/* gemm.c: NULL unless the BLAS can do the product. */
const Gemm *gemm_find(const Part *part, const Product *product);

/* distribute.c: runs the strongly connected components of the dependence graph one by one. */
Step *distribute_improve(const Part *part);

/* blocks.c: takes a triangular loop a block at a time, and its rectangular core all at once. */
Step *blocks_improve(const Part *part);

/* tiles.c: skewed tiles that take several steps of the outermost loop, in wavefronts. */
Step *tiles_improve(const Part *part);

/* storage.c: places the temporaries; fails if one would be too large. */
bool storage_place(Step *root);

#endif
