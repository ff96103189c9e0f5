/* A library that `kapok profile` preloads, to note the main thread's stack at intervals. That
 * thread takes part in every team, so its stack always leads back to the user's loop.
 *
 * The timer counts the thread's processor time, so it never cuts a sleep or a read short. A
 * sample stands for the real time since the last one, which includes waiting for other threads. */
#include "sampler/samples.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum {
    NANOSECONDS = 1000000000,
    FIRST_INTERVAL = 2000000,
    SAMPLES_AT_ONE_RATE = 20000, /* then the rate is halved, so that long runs write little */
    MOST_FRAMES = 256,
    OWN_FRAMES = 2, /* the handler, and the return from it */
    /* A longer wait has nothing to do with where the program went on after it. */
    LONGEST_WAIT = NANOSECONDS / 10,
    /* It is ignored by default, so a program that resets its handlers comes to no harm. */
    SIGNAL = SIGURG,
};

static struct {
    char path[PATH_MAX], program[PATH_MAX], folder[PATH_MAX];
    timer_t timer;
    int64_t interval, count, real_time, processor_time;
    uintptr_t modules; /* changes when the list of modules does */
} sampler;

/* Returns how far the clock has moved on. */
static int64_t advance(int64_t *time, clockid_t clock)
{
    int64_t before = *time;
    struct timespec now;

    clock_gettime(clock, &now);
    *time = (int64_t)now.tv_sec * NANOSECONDS + now.tv_nsec;
    return *time - before;
}

static void set_interval(int64_t interval)
{
    struct timespec each = {interval / NANOSECONDS, interval % NANOSECONDS};

    sampler.interval = interval;
    timer_settime(sampler.timer, 0, &(struct itimerspec){each, each}, NULL);
}

static void put(int file, SampleKind kind, uint64_t value, const char *prefix, const void *data,
                size_t length)
{
    SampleHeader header = {kind, (uint32_t)(strlen(prefix) + length), value};
    struct iovec parts[] = {
        {&header, sizeof header}, {(char *)prefix, strlen(prefix)}, {(void *)data, length}};

    if (writev(file, parts, 3) < 0)
        set_interval(0);
}

static void put_modules(int file)
{
    uintptr_t modules = 0;

    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
        modules = 31 * modules + map->l_addr + 1;
    if (modules == sampler.modules)
        return;
    sampler.modules = modules;
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        const char *name = map->l_prev ? map->l_name : sampler.program;
        put(file, map->l_prev ? SAMPLE_LIBRARY : SAMPLE_PROGRAM, map->l_addr,
            *name == '/' ? "" : sampler.folder, name, strlen(name));
    }
}

/* The file is not kept open, since programs close descriptors that they do not know. */
static void put_sample(void *const *frames, int count)
{
    int64_t real = advance(&sampler.real_time, CLOCK_MONOTONIC);
    int64_t most = LONGEST_WAIT + advance(&sampler.processor_time, CLOCK_THREAD_CPUTIME_ID);
    int file = open(sampler.path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

    if (file < 0)
        return;
    put_modules(file);
    put(file, SAMPLE_STACK, (uint64_t)(real < most ? real : most), "", frames,
        (size_t)count * sizeof *frames);
    close(file);
    if (++sampler.count % SAMPLES_AT_ONE_RATE == 0)
        set_interval(2 * sampler.interval);
}

static void take_sample(int signal, siginfo_t *cause, void *context)
{
    void *frames[MOST_FRAMES];
    int saved = errno, count = cause->si_code == SI_TIMER ? backtrace(frames, MOST_FRAMES) : 0;

    (void)signal;
    (void)context;
    if (count > OWN_FRAMES) {
        /* Like the others, it is to lie just past its instruction. */
        frames[OWN_FRAMES] = (char *)frames[OWN_FRAMES] + 1;
        put_sample(frames + OWN_FRAMES, count - OWN_FRAMES);
    }
    errno = saved;
}

__attribute__((constructor)) static void start(void)
{
    const char *samples = getenv(SAMPLES_VARIABLE);
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGNAL};
    void *frame;

    event._sigev_un._tid = getpid();
    if (!samples || readlink("/proc/self/exe", sampler.program, PATH_MAX - 1) < 0 ||
        !getcwd(sampler.folder, PATH_MAX - 1) ||
        timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &sampler.timer) != 0)
        return;
    sampler.folder[strlen(sampler.folder)] = '/';
    snprintf(sampler.path, PATH_MAX, "%s/%d", samples, (int)getpid());
    /* The first call loads the unwinder, which a handler must not do. */
    backtrace(&frame, 1);
    advance(&sampler.real_time, CLOCK_MONOTONIC);
    advance(&sampler.processor_time, CLOCK_THREAD_CPUTIME_ID);
    sigaction(SIGNAL, &action, NULL);
    set_interval(FIRST_INTERVAL);
}
