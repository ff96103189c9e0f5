/* Kapok's own share of compiling one source: reading it, recording it, and planning it alone. */
#ifndef KAPOK_DRIVER_PREPARE_H
#define KAPOK_DRIVER_PREPARE_H

#include "driver/invocation.h"
#include "driver/record.h"

/* A string that does not apply is empty. */
typedef struct Prepared {
    const Record *record;   /* NULL if the source could not be read */
    const char *gains;      /* of its plan */
    Text generated;         /* none if nothing is to change */
    StringList written;     /* names of the module files that the compiler will write */
    const char *failure;    /* why nothing can be done with the source */
    const char *unreadable; /* why one of its units is left alone */
    const char *warnings;   /* about its directives */
    const char *errors;     /* as Kapok would print them */
    bool refused;           /* it is in a dialect, and has errors that no compiler would explain */
    bool settled;           /* as in Product */
} Prepared;

/* The work is done in a child process; a crash there is a `failure`. */
Prepared prepare_source(Driver *driver, const Invocation *invocation, const Argument *source,
                        bool plans);

#endif
