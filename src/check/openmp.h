/* The search of one routine's trace for faults in its OpenMP; private to the files that do it. */
#ifndef KAPOK_CHECK_OPENMP_H
#define KAPOK_CHECK_OPENMP_H

#include "analysis/regions.h"
#include "check/meeting.h"

typedef struct Inspection {
    Checker *checker;
    const Unit *unit;
    const Trace *trace;
} Inspection;

/* The surest race found so far on one object, among the threads or tasks of one region. */
typedef struct Race {
    Certainty certainty;
    Meeting meeting;
    int budget; /* for further tries */
} Race;

/* The time from one access to a later one: in the same iteration of every loop round both, or
 * from one iteration of `carrier` to the next. */
typedef struct Span {
    const Trace *trace;
    const Access *from, *to;
    const Loop *carrier;
} Span;

/* ordering.c */

/* Whether the event lies in the span: in its first iteration for lap 0, in its second for 1. */
bool span_holds(const Span *span, const Event *event, int lap);
/* Whether a barrier of the team, or a call that may hold one, lies in the span. */
bool span_has_barrier(const Span *span, const Region *team);
bool loop_has_barrier(const Trace *trace, const Loop *loop, const Region *team);
/* Whether the program seems to order that access by flags or DEPEND(SINK), which are not
 * followed. */
bool access_is_ordered_by_hand(const Trace *trace, const Access *access, const Region *region);
/* Whether CRITICAL, ATOMIC, ORDERED or locks inside the region keep the two apart. */
bool accesses_exclude(const Trace *trace, const Access *first, const Access *second,
                      const Region *region);
/* The team whose barriers are met there; the routine's region if there is none. */
const Region *region_team(const Region *region);

/* races.c */

bool race_is_settled(const Race *race);
/* Pays for trying one more pair. */
bool race_affords(Race *race, const Trace *trace);
void race_consider(Race *race, const Meeting *meeting);
/* The certain accesses to an object that the region shares and writes; none otherwise. */
AccessList accesses_shared_in(const Trace *trace, const Object *object, const Region *region);
Race race_new(void);
void race_among_threads(const Trace *trace, const Region *team, AccessList accesses, Race *race);
/* In a loop of tasks, or in one that a team of the routine's callers shares out. */
void race_among_iterations(const Trace *trace, const Region *work, AccessList accesses, Race *race);
void race_among_lanes(const Trace *trace, const Region *simd, const Object *object, Race *race);

/* tasks.c */
void race_among_tasks(const Trace *trace, const Region *team, const Object *object, Race *race);

/* clauses.c */
void clauses_check(const Inspection *inspection, const Region *region);
/* The clause whose lack is the cause of a race on the object, if there is one. */
Fix clauses_mend_race(const Inspection *inspection, const Region *region, const Race *race);

#endif
