/* A line on the terminal that shows how far a long run is. In a pipe nothing is shown. */
#ifndef KAPOK_DRIVER_PROGRESS_H
#define KAPOK_DRIVER_PROGRESS_H

#include <glib.h>

typedef struct Progress {
    const char *activity;
    int done, total;
    int terminal; /* a copy of standard error, which a child may redirect; or -1 */
    gint64 due;   /* when to show it next */
    gboolean shown;
} Progress;

Progress progress_begin(const char *activity, int total);
/* Shows at once an activity that has no steps. */
Progress progress_announce(const char *activity);
/* One more file is done. */
void progress_step(Progress *progress);
/* Rubs the line out, even if a child process showed it. */
void progress_end(Progress *progress);

#endif
