/* Building and running the user's program for `kapok verify` and `kapok profile`. */
#ifndef KAPOK_DRIVER_TRIAL_H
#define KAPOK_DRIVER_TRIAL_H

#include "driver/comparison.h"
#include "driver/driver.h"

enum {
    TRIAL_MOST_THREADS = 4096,
    TRIAL_BACKWARD = 0, /* for a number of threads: one, which takes a loop's last piece first */
};

typedef struct Trial {
    Driver *driver;
    StringList arguments; /* for the compiler, unless there is a build command */
    bool samples;         /* builds have line numbers, and runs the sampler */
    Text input;
    Comparison comparison;
    const char *aliases; /* a folder in which each name of the compiler leads to the wrapper */
    const char *here, *scratch; /* with no links in them */
    bool was_crowded;           /* other programs kept half the cores busy round some run */
    double patience;            /* seconds that a run may take, or 0 */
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
    VEC(Text) files;    /* those to compare */
    StringList written; /* the names of all files that it wrote */
    double seconds;
    const char *samples; /* the folder that the sampler wrote to */
} Outcome;

/* Each of these returns false after a message. */
bool trial_begin(Trial *trial);
/* Builds the side; or, given the names of sources, builds those again. */
bool trial_build(Trial *trial, Side *side, const StringList *again);
/* Each run has a new copy of the built folder. */
bool trial_run(Trial *trial, const Side *side, int threads, Outcome *outcome);
bool trial_succeeded(const Side *side, const Outcome *outcome);

/* Says so if the times are not to be trusted. */
void trial_warn_of_crowd(const Trial *trial);

/* Whether a real path lies in one of the copies, or is a side's program. */
bool trial_holds(const Trial *trial, const char *path);
/* The user's own name for a file that the side's compiler, run in `folder`, knew by `path`. */
const char *trial_user_path(const Trial *trial, const Side *side, const char *path,
                            const char *folder);

/* NULL if they agree. */
const char *trial_difference(const Trial *trial, const Outcome *wanted, const Outcome *got);

#endif
