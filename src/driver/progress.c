#include "driver/progress.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DELAY = G_USEC_PER_SEC, LATER_DELAY = G_USEC_PER_SEC / 10 };

Progress progress_begin(const char *activity, int total)
{
    gboolean wanted = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;

    return (Progress){.activity = activity,
                      .total = total,
                      .terminal = wanted ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0) : -1,
                      .due = g_get_monotonic_time() + FIRST_DELAY};
}

Progress progress_announce(const char *activity)
{
    Progress progress = progress_begin(activity, 0);

    progress.shown = progress.terminal >= 0;
    if (progress.shown)
        dprintf(progress.terminal, "kapok: %s\033[K\r", activity);
    return progress;
}

void progress_step(Progress *progress)
{
    gint64 now = g_get_monotonic_time();

    progress->done++;
    if (progress->terminal < 0 || now < progress->due)
        return;
    dprintf(progress->terminal, "kapok: %s, %d of %d files\033[K\r", progress->activity,
            progress->done, progress->total);
    progress->due = now + LATER_DELAY;
    progress->shown = TRUE;
}

void progress_end(Progress *progress)
{
    if (progress->terminal < 0)
        return;
    if (progress->shown || g_get_monotonic_time() >= progress->due)
        dprintf(progress->terminal, "\033[K");
    close(progress->terminal);
}
