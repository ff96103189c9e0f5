/* The one record of what is known about a loop. */
#ifndef KAPOK_ANALYSIS_FACTS_H
#define KAPOK_ANALYSIS_FACTS_H

#include "analysis/relation.h"

typedef enum VariableClass {
    CLASS_READ_ONLY,
    CLASS_SHARED, /* written, but no two iterations meet */
    CLASS_PRIVATE,
    CLASS_INDUCTION,
    CLASS_WRAP_AROUND, /* carries a value that the previous iteration's index determines */
    CLASS_REDUCTION,
    CLASS_ORDERED_SUM, /* its terms are computed in parallel and added in order */
    CLASS_CARRIED,     /* none of these: it keeps the loop serial */
} VariableClass;

typedef enum LastValue {
    LAST_UNUSED,
    LAST_ITERATION,   /* the last iteration sets all that any sets */
    LAST_ASSIGNMENT,  /* a scalar that only some iterations set */
    LAST_WITH_WINNER, /* set along with `leader`, as the place of a maximum is */
} LastValue;

typedef struct Variable {
    Object *object;
    VariableClass category;
    bool rehearsed;   /* private if watching the first iteration shows that to be right */
    bool in_turn;     /* shared, and touched only from LoopFacts.turn on */
    bool first_value; /* a private copy starts with the variable's contents */
    LastValue last_value;
    ReductionKind reduction;
    const Induction *induction;
    const Stmt *assignment; /* of a wrap-around variable */
    const struct Variable *leader;
    const Stmt *directive; /* that its class rests on, or NULL if it is proved */
} Variable;

/* What the author would have to vouch for, to lift a blocker with a directive. */
typedef enum Cure {
    CURE_NONE,
    CURE_INDEPENDENT, /* no two iterations meet in the object */
    CURE_SCRATCH,     /* each iteration sets what it reads of it */
    CURE_UNUSED,      /* it is not needed after the loop */
    CURE_UNSEEN,      /* code without source only reads it, or uses it as scratch */
    CURE_REGROUP,     /* its terms may be taken in another order */
    CURE_COUNT,
} Cure;

/* Why a loop must stay serial. */
typedef struct Blocker {
    const char *reason, *remedy;
    const Object *object;
    const Access *source, *sink;
    const Stmt *stmt;      /* an obstacle */
    const Stmt *directive; /* that it proves false, or NULL */
    bool proven;           /* the dependence is real whenever the loops run long enough */
    Cure cure;
} Blocker;

typedef enum TestKind {
    TEST_ONCE,     /* `value` holds */
    TEST_EACH,     /* `value` holds for every index but the last */
    TEST_DISTINCT, /* `value` differs for every index */
} TestKind;

typedef struct Test {
    TestKind kind;
    const Value *value;
    const Object *object; /* NULL for an assumption of the trace */
    bool is_routine;      /* nearly all programs pass it, as subscripts do their bounds */
    bool for_private;     /* it justifies a private copy */
} Test;
typedef VEC(Test) TestList;

typedef struct FactOptions {
    bool regroups; /* floating-point sums and products may be regrouped */
    bool ignores_advice;
    bool goes_further;  /* try a rehearsal or a pipeline for what would block the loop */
    bool plain_clauses; /* use only classes that OpenMP has a clause for, where there is a choice */
    bool exhaustive;    /* classify every variable, even after one that blocks the loop */
    const Advice *supposed; /* in place of what the directives say, or NULL */
} FactOptions;

typedef struct LoopFacts {
    Trace *trace;
    const Loop *loop; /* NULL if an obstacle came first */
    Advice advice;
    FactOptions options;
    Variable *variables; /* by object id */
    TestList tests;
    VEC(Blocker) blockers;
    bool might_go_further; /* that option could remove the first blocker */
    /* In a pipeline, the statement of the body before which each iteration awaits the one before.
     */
    const Stmt *turn;
    const Value *asserted; /* by directives */
    const Value *expected; /* by the statements before the loop; never relied on; set on demand */
} LoopFacts;

LoopFacts *facts_of_loop(Analysis *analysis, Arena *arena, const Unit *unit, const Stmt *loop,
                         FactOptions options);
void facts_free(LoopFacts *facts);

/* Whether the value rests on what an object held before a region that writes it. */
bool value_mentions_written_object(const Value *value);

/* What an inner loop, with all inside it, is guessed to cost in one iteration of the loop. */
double facts_usual_cost(const LoopFacts *facts, const Loop *loop);

/* further.c: what can be done about a variable that carries, or may carry, a dependence. */
bool further_may_help(const LoopFacts *facts, const Blocker *blocker);
bool further_classify(LoopFacts *facts, Variable *variable, const Blocker *blocker);
/* After all variables have their classes: whether those suit a pipeline, if there is one. */
bool further_settle(LoopFacts *facts);
/* Whether something is written at places that do not follow the index, as a work array is. */
bool object_looks_like_scratch(const LoopFacts *facts, const Object *object);

/* proof.c */

/* The set, less what directives rule out. */
__isl_give isl_set *facts_narrow(const LoopFacts *facts, __isl_take isl_set *set);

/* False if isl could learn nothing of where two accesses meet, and need not be asked. */
bool facts_can_compare(const LoopFacts *facts, const Access *one, const Access *other);

/* Adds a test unless it is known to pass. Fails if no long run that makes both accesses could
 * pass it, or if it cannot be computed. */
bool facts_require(LoopFacts *facts, Test test, const Access *one, const Access *other);

/* Whether a condition can hold while the loops round both accesses run for long. */
bool condition_is_plausible(const Trace *trace, const Value *condition, const Value *given,
                            const Access *one, const Access *other);

/* expectation.c: what the statements before the region, and its callers, suggest. */
const Value *expectation_before(Trace *trace);

/* bounds.c: adds tests that the object's subscripts stay within all dimensions but the last, as
 * every proof takes for granted. Returns an access for which that is hopeless, or NULL. */
const Access *bounds_add_tests(const Trace *trace, const Object *object, TestList *tests);

/* Folds a dimension into the one before it, in all accesses, where some access plainly runs
 * through several columns. */
void bounds_join_dimensions(const Trace *trace, Object *object);

/* dependence.c: whether, under the tests that it adds, no iteration touches an element of the
 * object that another writes. If not, the blocker gets the two accesses. */
bool dependence_is_absent(LoopFacts *facts, const Object *object, Blocker *blocker);

/* Whether, under the tests that it adds, the iterations stay independent when two arrays are one.
 */
bool dependence_is_absent_if_same(const Trace *trace, const Object *one, const Object *other,
                                  TestList *tests);

/* Whether two vectors, if they are one, are touched at different elements within an iteration.
 * Reads of fixed elements are left to the function above, since any write to those is a dependence.
 */
bool accesses_never_meet_in_iteration(const Trace *trace, const Object *one, const Object *other);

/* privacy.c: whether, under the tests that it adds, each thread can use a copy of its own. */
bool privacy_is_possible(LoopFacts *facts, Variable *variable, Blocker *blocker);
/* Sets `last_value`; fails if a value that is needed afterwards cannot be found. */
bool privacy_keeps_last_value(LoopFacts *facts, Variable *variable, Blocker *blocker);
bool object_is_live_after(const Trace *trace, const Object *object);
/* A number or a logical. */
bool object_is_scalar(const Object *object);

#endif
