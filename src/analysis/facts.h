/* The one record of what is known about a loop. */
#ifndef KAPOK_ANALYSIS_FACTS_H
#define KAPOK_ANALYSIS_FACTS_H

#include "analysis/advice.h"
#include "analysis/trace.h"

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
    bool first_value; /* a private copy starts with the variable's contents */
    LastValue last_value;
    ReductionKind reduction;
    const Induction *induction;
    const struct Variable *leader;
    const Stmt *directive; /* that its class rests on, or NULL if it is proved */
} Variable;

/* Why a loop must stay serial. */
typedef struct Blocker {
    const char *reason, *remedy;
    const Object *object;
    const Access *source, *sink;
    const Stmt *stmt; /* an obstacle */
    bool proven;      /* the dependence is real whenever the loops run long enough */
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
    bool exhaustive; /* classify every variable, even after one that blocks the loop */
} FactOptions;

typedef struct LoopFacts {
    Trace *trace;
    const Loop *loop; /* NULL if an obstacle came first */
    Advice advice;
    Variable *variables; /* by object id */
    TestList tests;
    VEC(Blocker) blockers;
    const Value *asserted; /* by directives */
    const Value *expected; /* by the statements before the loop; never relied on */
} LoopFacts;

LoopFacts *facts_of_loop(Analysis *analysis, Arena *arena, const Unit *unit, const Stmt *loop,
                         FactOptions options);
void facts_free(LoopFacts *facts);

/* bounds.c: adds tests that the object's subscripts stay within all dimensions but the last, as
 * every proof takes for granted. Returns an access for which that is hopeless, or NULL. */
const Access *bounds_add_tests(const Trace *trace, const Object *object, TestList *tests);

#endif
