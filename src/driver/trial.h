/* Building and running the user's program for `kapok verify`. */
#ifndef KAPOK_DRIVER_TRIAL_H
#define KAPOK_DRIVER_TRIAL_H

#include "driver/comparison.h"
#include "driver/driver.h"

typedef struct Trial {
    Driver *driver;
    StringList arguments; /* for the compiler, unless there is a build command */
    Text input;
    Comparison comparison;
    const char *aliases; /* a folder in which each name of the compiler leads to the wrapper */
    double patience;     /* seconds that a run may take, or 0 */
} Trial;

/* One way of building, in its own copy of the user's folder. */
typedef struct Side {
    bool through_kapok;
    const char *flag; /* a further one for the compiler, or NULL */
    const char *folder, *selection, *program;
} Side;

typedef struct Outcome {
    int status;
    Text output, errors;
    VEC(Text) files; /* those to compare */
    double seconds;
} Outcome;

/* Each of these returns false after a message. */
bool trial_begin(Trial *trial);
/* Builds the side; or, given the names of sources, builds those again. */
bool trial_build(Trial *trial, Side *side, const StringList *again);
/* Each run has a new copy of the built folder. */
bool trial_run(Trial *trial, const Side *side, int threads, Outcome *outcome);

/* NULL if they agree. */
const char *trial_difference(const Trial *trial, const Outcome *wanted, const Outcome *got);

#endif
