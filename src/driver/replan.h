/* Plans the parts of a link again, now that they can be read together. */
#ifndef KAPOK_DRIVER_REPLAN_H
#define KAPOK_DRIVER_REPLAN_H

#include "driver/manifest.h"
#include "driver/survey.h"

/* What to compile in place of a part. */
typedef struct Change {
    Text text; /* empty if the part stays */
    ModuleFiles modules;
} Change;

typedef struct Replan {
    Change *changes; /* for each part; NULL if planning failed */
    const char *failure;
    const char *warnings;
    const char *conflict; /* a module that has two versions, or empty */
} Replan;

/* The work is done in a child process. */
Replan replan_parts(const Survey *survey, const Manifest *manifest);

/* Whether the part is planned as a piece of a library, whose callers are not known. */
bool replan_is_for_library(const Survey *survey, const Part *part);

/* Changes whenever the same program may be planned otherwise. The value is floating. */
GVariant *replan_stamp(Arena *arena);

#endif
