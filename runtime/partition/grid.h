/* Cuts the parallel axes of an array into blocks, by halving one axis at a time. The first halving
 * gives the highest bit of a block's number, so any even share of the numbers is one compact part
 * of the array. Pure, and in integers alone. */
#ifndef KAPOK_PARTITION_GRID_H
#define KAPOK_PARTITION_GRID_H

#include "kapok/team.h"

#define KAPOK_ENDLESS (INT64_C(1) << 60)

/* Neighbouring blocks are joined until each has about `least` elements, or two are left. */
KapokGrid kapok_grid_new(const KapokAxis *axes, int rank, int64_t least);

/* Undoes the halvings of one axis. */
void kapok_grid_join(KapokGrid *grid, int axis);

KapokSpan kapok_grid_span(const KapokGrid *grid, int64_t number, int axis);

#endif
