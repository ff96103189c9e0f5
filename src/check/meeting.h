/* Whether two accesses must touch one element, with an example. The parallelizer asks whether they
 * can; a finding needs the converse, which has to hold whatever the unknown inputs are. */
#ifndef KAPOK_CHECK_MEETING_H
#define KAPOK_CHECK_MEETING_H

#include "analysis/relation.h"
#include "check/check.h"

typedef enum Certainty {
    MEET_UNPROVEN,
    MEET_LIKELY, /* at a fixed place, if conditions that depend on data hold for both */
    MEET_PROVEN, /* whenever both are reached, and the loops run long enough */
} Certainty;

typedef enum Comparator { TIE_EQUAL, TIE_UNEQUAL, TIE_LESS, TIE_GREATER } Comparator;

/* Compares a value in the first access's instance with one in the second's. */
typedef struct Tie {
    const Value *first;
    Comparator comparator;
    const Value *second;
} Tie;
typedef VEC(Tie) TieList;

typedef struct Meeting {
    const Trace *trace;
    const Access *first, *second;
    int shared_depth; /* the two share an iteration of each loop down to this depth */
    TieList all, any; /* each of `all` holds, and one of `any` if there are some */
    LoopList shown;   /* whose iterations tell the two apart in the example */
    const Loop *team; /* over the numbers of threads, or NULL */
    /* What is known to be the same on all threads: that this is reached, and these bounds. */
    const Context *settled;
    LoopList agreed;
    bool arguments_vary; /* each thread may have been passed others */
} Meeting;

/* Ties the index of a loop in one instance to its index in the other. */
void meeting_tie(const Meeting *meeting, TieList *ties, const Loop *loop, Comparator comparator);

/* Within one run of a loop, the first access in an earlier iteration than the second. */
Meeting meeting_across(const Trace *trace, const Loop *loop, const Access *first,
                       const Access *second);

/* Whether the subscripts of both are the same for every iteration and thread. */
bool meeting_is_at_fixed_place(const Meeting *meeting);

/* Whether their subscripts and conditions have a form that allows any certainty. */
bool meeting_is_conceivable(const Meeting *meeting);

Certainty meeting_certainty(const Meeting *meeting);

/* Reports a meeting at its write, with an example, the other access and the calls. */
Finding *meeting_report(Checker *checker, const Meeting *meeting, const char *rule,
                        Severity severity, const char *headline);

Severity certainty_severity(Certainty certainty);

Position access_position(const Access *access);

/* Whether no earlier write in the same iteration of the loop can hide the read from the others. */
bool access_is_exposed(const Trace *trace, const Access *read, const Loop *loop);

bool context_is_within(const Context *inner, const Context *outer);
bool access_is_in_loop(const Access *access, const Loop *loop);

/* The surest dependence between iterations that running them in vector order would break. */
Certainty meeting_against_vector_order(const Trace *trace, const Object *object,
                                       const Meeting *pattern, Meeting *found);

#endif
