/* Where the time of a run went, by loop. */
#ifndef KAPOK_REPORT_PROFILE_H
#define KAPOK_REPORT_PROFILE_H

#include "report/explanation.h"

/* A line of the user's; its file is named as in the report. */
typedef struct Spot {
    const char *file;
    int line;
} Spot;

/* What an address stands for. Equal addresses share one. */
typedef struct Site {
    const char *module; /* the path of its program or library */
    bool is_own;        /* that was built for the profile */
    bool forks;         /* it lies in the runtime, past the guard and the tests of a loop */
    bool runs_team;     /* it lies further in, where a team is at work */
    VEC(Spot) spots;    /* several if it was inlined; the innermost first */
} Site;

typedef struct Sample {
    double seconds;
    VEC(const Site *) stack; /* the innermost first */
} Sample;

typedef struct SampledRun {
    double seconds;
    VEC(Sample) samples;
} SampledRun;

/* Times include those of inner loops and of calls. */
typedef struct LoopTime {
    const LoopPlan *loop;
    double seconds, plain_seconds;
    double own;      /* in no other loop */
    double alone;    /* on one thread */
    double declined; /* the part of that for which the runtime could have formed a team */
    double enclosed; /* inside a loop that says more: one that is parallel, or has a directive */
} LoopTime;

typedef struct LibraryTime {
    const char *name;
    double seconds;
} LibraryTime;

typedef struct Profile {
    int threads, samples;
    double seconds, plain_seconds;
    double total;              /* `seconds`, or the sum of processes that ran side by side */
    double unsampled;          /* waiting, or in other programs */
    double alone, alone_loops; /* on one thread; and the part of that which is in loops */
    double suggested;          /* on one thread, in loops that have a directive to paste */
    LoopTime *times;           /* for each loop of the explanation */
    VEC(const LoopTime *) ranking;
    const LoopTime *best; /* the loop whose directive promises the most, or NULL */
    VEC(LibraryTime) libraries;
} Profile;

/* Ranks up to `top` loops. */
Profile *profile_new(const Explanation *explanation, const SampledRun *plain, const SampledRun *run,
                     int threads, int top);

const LoopTime *profile_time_of(const Explanation *explanation, const LoopPlan *loop);
double profile_percent(const Profile *profile, double seconds);
/* Of the whole run, if that much of its time were shared among the threads. */
double profile_speed_up(const Profile *profile, double seconds);
/* 0 if Kapok changed nothing in the loop, or too little of it was sampled. */
double profile_gain(const Profile *profile, const LoopTime *time);
/* Says if a parallel loop mostly ran on one thread; else NULL. */
const char *profile_caveat(const Explanation *explanation, const LoopTime *time);

/* Sentences about the run as a whole, and about the speed-up that is left. */
StringList profile_opening(const Explanation *explanation);
StringList profile_closing(const Explanation *explanation);

#endif
