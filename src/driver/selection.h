/* How `kapok verify` learns which loops a build runs in parallel, and keeps some of them serial.
 * It names a folder in the environment; every wrapper of that build uses the files there. */
#ifndef KAPOK_DRIVER_SELECTION_H
#define KAPOK_DRIVER_SELECTION_H

#include "driver/text.h"
#include "plan/plan.h"

#define SELECTION_VARIABLE "KAPOK_SELECTION"

typedef struct SelectedLoop {
    const char *source; /* the file that was compiled */
    const char *file;   /* that holds the loop */
    int line;
    int directive_line; /* of the directive just above it, or 0 */
    const char *reason;
} SelectedLoop;
typedef VEC(SelectedLoop) SelectedLoops;

/* For the wrapper: notes the plan's parallel loops, and makes serial those not selected. Without
 * the variable, the plan itself. */
const FilePlan *selection_apply(Arena *arena, const FilePlan *plan);
/* Changes whenever the selection does. */
Text selection_state(Arena *arena);

/* Whether any file has been planned with that folder. */
bool selection_was_used(Arena *arena, const char *folder);
/* The loops noted in that folder, by file and line. */
SelectedLoops selection_noted(Arena *arena, const char *folder);
/* From now on only the first `count` of the loops may run in parallel. */
bool selection_restrict(Arena *arena, const char *folder, SelectedLoops loops, int count);

#endif
