/* How a LAYOUT or ALIGN of the array that a loop stores to decides the loop's pieces. */
#ifndef KAPOK_PLAN_OWNERS_H
#define KAPOK_PLAN_OWNERS_H

#include "kapok/team.h"
#include "plan/outline.h"

/* A parallel axis of the geometry, and how the region runs along it: see KapokAxis and KapokCourse.
 */
typedef struct OwnedAxis {
    const Value *extent, *weight, *block, *processors, *mask;
    const Value *origin;
    int64_t step;
    const Symbol *position; /* the variable of the inner loops that keep to a block, or NULL */
} OwnedAxis;

typedef struct Owners {
    int rank, cut; /* the outermost loop runs along the axis `cut` */
    int strip;     /* positions in one of its iterations */
    OwnedAxis axes[KAPOK_MOST_AXES];
} Owners;

/* Whether the region stores to an array that a directive lays out. */
bool owners_apply(const Trace *trace);

/* Sets the outline's `owners` if a layout can steer it. Returns why the layouts forbid sharing
 * the loop out, or NULL. */
const char *owners_choose(Outline *outline);

#endif
