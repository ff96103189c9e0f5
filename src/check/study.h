/* The two instances of a meeting as sets. Private to meeting.c and example.c. */
#ifndef KAPOK_CHECK_STUDY_H
#define KAPOK_CHECK_STUDY_H

#include "check/meeting.h"

typedef struct Study {
    const Meeting *meeting;
    const Trace *trace;
    Instance instances[2];
    VEC(const Atom *) agreed; /* deeper than the shared depth, yet the same in both instances */
} Study;

Study study_of(const Meeting *meeting);
const Access *study_access(const Study *study, int side);
bool atom_is_followed_by_isl(const Atom *atom);
/* The most that the form of the subscripts and conditions allows. */
Certainty study_best_certainty(Study *study);
/* Where both accesses are made, at the same time. */
isl_set *study_both_run(const Study *study);
isl_set *study_where_they_meet(const Study *study, __isl_take isl_set *running);
/* Narrows the set, unless that would leave nothing of it. */
bool study_prefer(const Study *study, isl_set **set, const Value *condition, int side);

#endif
