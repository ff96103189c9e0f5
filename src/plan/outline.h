/* A region of statements moved out into kernels, which the runtime calls in place of it. */
#ifndef KAPOK_PLAN_OUTLINE_H
#define KAPOK_PLAN_OUTLINE_H

#include "analysis/facts.h"
#include "plan/plan.h"

/* How the entry routine comes by a variable. */
typedef enum Reach {
    REACH_NONE, /* it does not: the variable is local to each kernel */
    REACH_HOST, /* the user's routine passes it */
    REACH_COMMON,
    REACH_MODULE,
} Reach;

typedef struct Parameter {
    const Variable *variable;
    const Object *object;
    Reach reach;
    bool tests_overlap;
    /* The elements touched, counted from 0 in storage order; `high` is NULL if unbounded. */
    Interval footprint;
    bool may_be_copied; /* the compiler may pack it if it is not contiguous */
} Parameter;

/* A copy of a callee, inside the kernel, that takes its global variables as arguments. */
typedef struct Clone {
    const Unit *unit;
    ObjectList globals;
} Clone;

typedef struct Outline {
    const Unit *unit;
    const Stmt *first, *last; /* the user's statements that it stands in for */
    Trace *trace;
    VEC(Parameter) parameters;
    VEC(Clone) clones;
    TestList tests;
    const Value *work; /* of the whole region, in additions; computable */
    int64_t min_work;  /* below which the user's own statements run */

    /* Either the iterations of one loop are shared out as they are, */
    const LoopFacts *facts;
    /* or the region is restructured. */
    const struct Schedule *schedule;
} Outline;

/* Works out parameters, clones and work. `variables` gives each object's class, by id. Returns
 * NULL, and says why, if generated code could not reach or declare something. */
Outline *outline_new(Trace *trace, const Variable *variables, const TestList *tests,
                     const PlanOptions *options, Blocker *refusal);

const Parameter *outline_parameter(const Outline *outline, const Object *object);
const Clone *outline_clone(const Outline *outline, const Unit *unit);

/* cost.c: guesses, in additions, that are computable and never negative. */
const Value *cost_of_loop(const Trace *trace, const Loop *loop);
/* Of the iteration with that index, which is a value fixed before the region. */
const Value *cost_of_iteration(const Trace *trace, const Loop *loop, const Value *index);

#endif
