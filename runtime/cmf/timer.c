#include "bank/units.h"
#include "cmf/cmf.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TIMERS = 64, OUTPUT_UNIT = 6, LINE_LENGTH = 100 };

typedef struct Timer {
    double total, started;
    bool running;
} Timer;

static Timer *timer_numbered(const int32_t *number)
{
    static Timer timers[TIMERS];

    if (*number < 0 || *number >= TIMERS) {
        fprintf(stderr, "kapok: there is no CM timer %d; they are numbered from 0 to %d\n", *number,
                TIMERS - 1);
        exit(EXIT_FAILURE);
    }
    return &timers[*number];
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void cm_timer_clear_(const int32_t *timer)
{
    *timer_numbered(timer) = (Timer){0};
}

void cm_timer_start_(const int32_t *timer)
{
    Timer *state = timer_numbered(timer);

    if (!state->running)
        *state = (Timer){state->total, now(), true};
}

void cm_timer_stop_(const int32_t *timer)
{
    *timer_numbered(timer) = (Timer){.total = cm_timer_read_elapsed_(timer)};
}

double cm_timer_read_elapsed_(const int32_t *timer)
{
    const Timer *state = timer_numbered(timer);

    return state->total + (state->running ? now() - state->started : 0);
}

/* The same cores are front end and parallel machine, so the latter never waits for the former. */
double cm_timer_read_cm_busy_(const int32_t *timer)
{
    return cm_timer_read_elapsed_(timer);
}

double cm_timer_read_cm_idle_(const int32_t *timer)
{
    timer_numbered(timer);
    return 0;
}

void cm_timer_print_(const int32_t *timer)
{
    char line[LINE_LENGTH];
    double seconds = cm_timer_read_elapsed_(timer);
    int length = snprintf(line, sizeof line, "CM timer %d: %.6f s elapsed, %.6f s busy", *timer,
                          seconds, seconds);

    kapok_unit_print(OUTPUT_UNIT, line, length);
}
