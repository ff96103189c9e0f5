/* Pictures for the HTML reports. Each function returns figures, or an empty text. */
#ifndef KAPOK_REPORT_PICTURES_H
#define KAPOK_REPORT_PICTURES_H

#include "plan/plan.h"

/* How a restructured nest is cut into strips, wavefronts and register tiles. */
const char *pictures_of_tiles(Arena *arena, const LoopPlan *loop);

/* Which processor owns each part of the arrays that have a LAYOUT or an ALIGN. */
const char *pictures_of_layouts(Arena *arena, const Tree *tree, int processors);

#endif
