/* Which reads can see a value that was not written earlier in the same iteration or region. */
#ifndef KAPOK_ANALYSIS_COVERAGE_H
#define KAPOK_ANALYSIS_COVERAGE_H

#include "analysis/relation.h"

/* Whether a write with the same subscripts plainly comes first. */
bool coverage_is_plain(const Access *read);

/* The PLAIN instances of a read that no earlier write covers within one iteration of the loop at
 * that depth; within the region for depth 0. It may be too large, never too small. */
__isl_give isl_set *coverage_exposed(const Trace *trace, const Access *read, int depth);

/* Whether every iteration of the outermost loop makes the write, to the same elements. */
bool coverage_is_steady(const Access *write);
/* The PLAIN instances of a write to elements that no steady write covers. */
__isl_give isl_set *coverage_beyond_steady(const Trace *trace, const Access *write);

/* Whether two accesses plainly never meet: some subscripts differ by a constant. */
bool accesses_are_apart(const Access *left, const Access *right);

/* Whether a run of siblings sets each element of the variable before it reads it. The work is
 * charged to the question of liveness in hand. */
bool coverage_region_is_closed(Analysis *analysis, const Unit *unit, const Stmt *first,
                               const Stmt *last, const Symbol *symbol);

#endif
