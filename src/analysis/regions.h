/* What a trace that follows OpenMP adds: the constructs as they run, and what orders them.
 *
 * A team is a loop over the numbers of its threads, and a private copy is an object of its own. */
#ifndef KAPOK_ANALYSIS_REGIONS_H
#define KAPOK_ANALYSIS_REGIONS_H

#include "analysis/constructs.h"
#include "analysis/trace.h"

typedef struct Copy {
    Object *object;
    const Symbol *symbol;
    const Binding *original;
    const Expr *name;     /* in the clause, or else where the construct first has it; or NULL */
    const Clause *clause; /* the last that lists it, DEFAULT, or NULL */
    bool first_value, last_value;
    bool is_index;
} Copy;

/* An item of DEPEND. Without an object it may be anything. */
typedef struct Dependence {
    const Object *object;
    ValueList subscripts;
    bool writes;
} Dependence;

/* One leaf of a construct, reached through one chain of calls. The outermost region is the
 * routine, and has no construct. */
struct Region {
    Leaf leaf;
    const Construct *construct;
    const Region *parent;
    const Call *call;
    const Context *context; /* round it */
    LoopList loops;         /* whose iterations it shares out; or that over its threads */
    const Value *condition; /* of its IF, or NULL */
    const Value *number;    /* the thread of MASTER, the chunk of a DO, or SAFELEN; or NULL */
    VEC(Copy) copies;       /* those of a combined construct belong to its last leaf */
    VEC(Dependence) dependences;
    int begin, end; /* the orders of its first access, and of the first after it */
};

typedef enum EventKind {
    EVENT_REGION, /* `region` begins; TASKWAIT with DEPEND is an empty task that is not deferred */
    EVENT_REGION_END,
    EVENT_BARRIER,
    EVENT_TASKWAIT,
    EVENT_UNSEEN,   /* a call that may hold a barrier or a TASKWAIT */
    EVENT_POLL,     /* a FLUSH, ATOMIC or CRITICAL in a loop that has no count */
    EVENT_DOACROSS, /* ORDERED with DEPEND */
    EVENT_LOCK,
    EVENT_UNLOCK,
} EventKind;

/* Event number n comes after the accesses whose epoch is at most n, and before the rest. */
struct Event {
    EventKind kind;
    const Region *region;
    const Context *context;
    const Object *lock; /* NULL if it is not known */
};

/* The innermost region with one of these leaves, from `region` out to just inside `limit`. */
const Region *region_find(const Region *region, Leaf leaves, const Region *limit);
/* Whether `inner`, which may be NULL, is `outer` or lies inside it. */
bool region_contains(const Region *outer, const Region *inner);

/* The variable that a copy is of; NULL if it is a callee's own, or a part of another. */
const Object *copy_original(const Copy *copy);

#endif
