/* Copies of the user's folder, to build and run in without touching it. */
#ifndef KAPOK_DRIVER_WORKSPACE_H
#define KAPOK_DRIVER_WORKSPACE_H

#include "driver/driver.h"

/* Why the current folder should not be copied, or NULL. */
const char *workspace_objection(const Driver *driver);

/* Returns the path of the copy, or NULL after a message. */
const char *workspace_copy(Driver *driver, const char *folder);

/* Removes what CMake and Meson generated, which would build in the folder that was copied. */
void workspace_detach(Arena *arena, const char *folder);

/* Makes the Fortran sources with one of these names, or all if `names` is NULL, newer than
 * whatever was built of them. */
void workspace_touch(Arena *arena, const char *folder, const StringList *names);

/* The files of a copy that are new or changed since it was made, sorted and relative to it. */
StringList workspace_written(Arena *arena, const char *original, const char *copy);

#endif
