/* Each loop keeps a record for each order of magnitude of its work. It runs the way that it prefers
 * for a stretch of calls, tries the other way for a few, and changes if that was faster. Only the
 * number of threads is at stake, never a result. Integers keep the exception flags clean. */
#include "team/team.h"

#include <stdlib.h>
#include <time.h>

enum {
    RECORDS = 4096,
    MOST_PROBES = 8,
    STALLS_IN_A_ROW = 8,
    WORK_OF_TIME_SLICE = 40000000,
    TRIAL_CALLS = 5,
    CLEAR_GAIN = 80, /* percent */
    WORK_PER_NANOSECOND = 8,
    SHORTEST_STRETCH = 24,
    LONGEST_STRETCH = 3072,
    STALL = 500000,    /* nanoseconds, as are the rest */
    UNSEEN_COST = 600, /* of a team: the next call must win back the lines that workers read */
    WORTH_FIRST_TEAM = 1000000,
    BRIEF_CALL = 60000,
    LONGEST_WAKING = 2000000,
    LONGEST_PAUSE = 500000000,
    LONG_CALL = 200000, /* such a call shows by itself that its team gained */

};

typedef struct Timing {
    int64_t work, elapsed;
} Timing;

struct Pace {
    KapokKernel *kernel;
    int magnitude;
    bool prefers_alone, on_trial, seen;
    int calls, stretch;
    int former_stretch; /* if the last trial changed the way; else 0 */
    unsigned trials_seen, trial_joined;
    Timing usual;
    int64_t saving;  /* of its trial so far */
    Timing settled;  /* of the stretches alone, the later ones counting most */
    int64_t latest;  /* the time of the last call */
    int64_t unaided; /* time in this stretch for which no worker came */
};

static _Thread_local Pace *records;

/* While other programs hold the cores, any short loop may wait a whole time slice for a worker. */
static _Thread_local struct {
    int64_t until, pause;
} crowded;

/* Neighbouring loops share data, so one that changes its way alone only finds that data in the
 * wrong cache. They join each other's trials, and brief ones go by the common result. */
typedef struct Trials {
    unsigned begun;
    int64_t saving; /* of the latest */
} Trials;

static _Thread_local Trials trials[2]; /* by the way that they leave */

/* Time that loops have run alone for want of a first team; negative once that is due. */
static _Thread_local int64_t forgone;

int64_t kapok_nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

Pace *kapok_pace_of(KapokKernel *kernel, int64_t work)
{
    int magnitude = 64 - __builtin_clzll((uint64_t)work | 1);
    size_t place = (uintptr_t)kernel / 16 * 67 + (size_t)magnitude;

    if (!records)
        records = calloc(RECORDS, sizeof *records);
    for (int probe = 0; records && probe < MOST_PROBES; probe++) {
        Pace *pace = &records[(place + probe) % RECORDS];
        if (!pace->kernel)
            *pace = (Pace){kernel, magnitude, .stretch = SHORTEST_STRETCH};
        if (pace->kernel == kernel && pace->magnitude == magnitude)
            return pace;
    }
    return NULL;
}

bool kapok_pace_is_new(Pace *pace)
{
    bool is_new = pace && !pace->seen;

    if (is_new)
        pace->seen = true;
    return is_new;
}

bool kapok_pace_wants_team(const Pace *pace)
{
    return !pace || pace->prefers_alone == pace->on_trial;
}

bool kapok_pace_is_early(int64_t work)
{
    if (forgone + work / WORK_PER_NANOSECOND >= WORTH_FIRST_TEAM)
        forgone = -1;
    return forgone >= 0;
}

void kapok_pace_note_early(int64_t elapsed)
{
    forgone += elapsed;
}

bool kapok_pace_is_brief(const Pace *pace)
{
    return pace && pace->latest && pace->latest < BRIEF_CALL;
}

bool kapok_pace_excuses(Pace *pace, int64_t elapsed)
{
    return (pace->unaided += elapsed) < LONGEST_WAKING;
}

bool kapok_pace_is_crowded(int64_t now, int64_t work)
{
    return now < crowded.until && work < WORK_OF_TIME_SLICE;
}

/* One stall may be chance; each that follows soon after doubles the pause. */
void kapok_pace_note_team(int64_t now, int64_t elapsed, int64_t alone)
{
    if (elapsed < 2 * alone + STALL)
        return;
    bool repeats = now - crowded.until < STALLS_IN_A_ROW * elapsed;
    crowded.pause = !repeats                        ? 0
                    : crowded.pause < LONGEST_PAUSE ? 2 * crowded.pause + elapsed
                                                    : crowded.pause;
    crowded.until = now + crowded.pause;
}

static int64_t time_for(Timing timing, int64_t work)
{
    __extension__ typedef __int128 Wide;

    return timing.work > 0 ? (int64_t)((Wide)timing.elapsed * work / timing.work) : 0;
}

/* What one call of a trial saves. A brief loop's team also slows the code round it, whose data it
 * moves, and a short trial alone finds that data away: so it must clearly beat whole stretches. */
static int64_t saving_of(const Pace *pace, int64_t work, int64_t elapsed)
{
    int64_t settled =
        time_for(pace->settled, work) * (kapok_pace_is_brief(pace) ? CLEAR_GAIN : 100) / 100;

    if (pace->prefers_alone)
        return settled - elapsed;
    elapsed += elapsed / 20;
    return time_for(pace->usual, work) - (settled && settled < elapsed ? settled : elapsed);
}

static void begin_trial(Pace *pace, bool joins)
{
    Trials *own = &trials[pace->prefers_alone];

    if (pace->prefers_alone)
        pace->settled = (Timing){pace->settled.work / 2 + pace->usual.work,
                                 pace->settled.elapsed / 2 + pace->usual.elapsed};
    if (!joins)
        *own = (Trials){own->begun + 1, 0};
    pace->trial_joined = own->begun;
    pace->saving = 0;
}

static void end_trial(Pace *pace)
{
    const Trials *own = &trials[pace->prefers_alone];
    bool is_joint = kapok_pace_is_brief(pace) && own->begun == pace->trial_joined;
    bool trial_won = (is_joint ? own->saving : pace->saving) > 0;

    pace->prefers_alone ^= trial_won;
    /* A change that is undone at once counts as a trial that was lost. */
    int stretch = trial_won ? pace->former_stretch : pace->stretch;
    pace->former_stretch = stretch ? 0 : pace->stretch;
    pace->stretch = !stretch ? SHORTEST_STRETCH : stretch < LONGEST_STRETCH ? 2 * stretch : stretch;
    pace->usual = (Timing){0};
}

void kapok_pace_record(Pace *pace, int64_t work, int64_t elapsed, int64_t alone)
{
    if (!pace)
        return;
    bool is_first = !pace->latest;
    pace->latest = elapsed + 1;
    if (is_first && kapok_pace_is_brief(pace)) {
        pace->prefers_alone = true;
        return;
    }
    if (!pace->on_trial && !pace->prefers_alone && alone > LONG_CALL &&
        alone > elapsed + elapsed / 4)
        return;
    /* The first call after a change pays for waking threads and moving data. */
    int64_t cost = elapsed + (kapok_pace_wants_team(pace) ? UNSEEN_COST : 0);
    Trials *own = &trials[pace->prefers_alone];
    if (pace->calls++ && !pace->on_trial) {
        pace->usual = (Timing){pace->usual.work + work, pace->usual.elapsed + cost};
    } else if (pace->calls > 1) {
        int64_t saving = saving_of(pace, work, cost);
        pace->saving += saving;
        own->saving += kapok_pace_is_brief(pace) ? saving : 0;
    }
    bool overdue = pace->prefers_alone && elapsed / 10 > LONG_CALL && pace->calls >= TRIAL_CALLS;
    bool joins =
        !pace->on_trial && pace->trials_seen != own->begun && pace->calls >= pace->stretch / 4;
    pace->trials_seen = own->begun;
    if (pace->calls < (pace->on_trial ? TRIAL_CALLS : pace->stretch) && !overdue && !joins)
        return;
    if (pace->on_trial)
        end_trial(pace);
    else
        begin_trial(pace, joins);
    pace->on_trial = !pace->on_trial;
    pace->calls = 0;
    pace->unaided = 0;
}
