#include "driver/jobs.h"

#include "driver/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20 };

typedef struct Queue {
    Job *job;
    void *data;
    int count, next;
    int jobserver; /* a descriptor for reading and writing its tokens, or -1 */
    GMutex lock;   /* over the progress */
    Progress progress;
} Queue;

/* The pipe is opened anew, so that make's own descriptor is not made non-blocking. Make closes
 * its descriptors for commands that it does not know to be recursive. */
static int open_jobserver(const char *flags)
{
    const char *option = g_strrstr(flags, "--jobserver-auth=");
    g_autofree char *path = NULL;
    struct stat status;

    if (!option)
        return -1;
    const char *value = strchr(option, '=') + 1;
    if (g_str_has_prefix(value, "fifo:"))
        path = g_strndup(value + strlen("fifo:"), strcspn(value, " ") - strlen("fifo:"));
    else
        path = g_strdup_printf("/proc/self/fd/%.*s", (int)strcspn(value, ","), value);
    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return -1;
    return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

/* No more than the cores, nor than make's -j. */
static int most_threads(const char *flags)
{
    const char *option = g_str_has_prefix(flags, "-j") ? flags : strstr(flags, " -j");
    gint64 asked = option ? g_ascii_strtoll(strchr(option, 'j') + 1, NULL, 10) : 0;
    int cores = (int)g_get_num_processors();

    return asked > 0 && asked < cores ? (int)asked : cores;
}

static bool run_next(Queue *queue)
{
    int index = g_atomic_int_add(&queue->next, 1);

    if (index >= queue->count)
        return false;
    queue->job(queue->data, index);
    g_mutex_lock(&queue->lock);
    progress_step(&queue->progress);
    g_mutex_unlock(&queue->lock);
    return true;
}

/* Returns false if the jobs ran out first. */
static bool await_token(Queue *queue, char *token)
{
    while (g_atomic_int_get(&queue->next) < queue->count) {
        if (read(queue->jobserver, token, 1) == 1)
            return true;
        poll(&(struct pollfd){.fd = queue->jobserver, .events = POLLIN}, 1, POLL_MILLISECONDS);
    }
    return false;
}

static void *help(void *data)
{
    Queue *queue = data;
    char token = '+';

    while (queue->jobserver < 0 && run_next(queue))
        continue;
    while (await_token(queue, &token)) {
        run_next(queue);
        if (write(queue->jobserver, &token, 1) != 1)
            break;
    }
    return NULL;
}

void jobs_run(Job *job, void *data, int count, const char *activity)
{
    const char *flags = g_getenv("MAKEFLAGS") ? g_getenv("MAKEFLAGS") : "";
    Queue queue = {.job = job,
                   .data = data,
                   .count = count,
                   .jobserver = open_jobserver(flags),
                   .progress = progress_begin(activity, count)};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();

    g_mutex_init(&queue.lock);
    for (int i = MIN(count, most_threads(flags)); i > 1; i--) {
        GThread *thread = g_thread_try_new("job", help, &queue, NULL);
        if (thread)
            g_ptr_array_add(threads, thread);
    }
    while (run_next(&queue))
        continue;
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    progress_end(&queue.progress);
    g_mutex_clear(&queue.lock);
    if (queue.jobserver >= 0)
        close(queue.jobserver);
}
