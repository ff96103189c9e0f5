/* Array statements as one loop that threads can share.
 *
 * Each statement of a run is cut along one of its axes, and an iteration of the loop does all the
 * statements for one slice. That is right exactly if no two iterations meet, which is what the
 * analysis of loops proves. A statement that overlaps itself is run in phases instead. */
#ifndef KAPOK_ARRAYS_RUN_H
#define KAPOK_ARRAYS_RUN_H

#include "analysis/facts.h"

typedef struct ArrayRequest {
    Analysis *analysis;
    const Unit *unit;
    const Stmt *first;
    bool alone; /* no later statement is to join the first */
    bool regroups;
    int64_t min_work;
} ArrayRequest;

/* An assignment would give the array these extents, from 1, if it were not allocated. */
typedef struct Allocation {
    const Expr *array;
    ExprList extents;
} Allocation;

typedef struct ArrayRun {
    const Stmt *first, *last;
    /* Of the generated loop. Its trace has an arena of its own, which holds the run too. */
    LoopFacts *facts;
    /* The whole loop runs once for each value of `phase` from 1 to `phases`; NULL if just once. */
    const Symbol *phase;
    int phases;
    /* For the user's routine: the condition of a one-line IF, and what finishes a statement from
     * its reductions. Either may be NULL. */
    const Expr *condition;
    const Stmt *sequel;
    VEC(Allocation) allocations;
    ExprList requirements; /* of extents, to be tested before the run */
    bool may_reallocate;   /* so a correct program may well fail them */
    bool is_nest;          /* the loop is a copy of the user's own */
    Symbol
        *positions[MAX_RANK]; /* the variables of the loops along each axis, which count from 1 */
    int strip;           /* how many positions of the cut axis a slice has; 0 for a single one */
    bool is_elementwise; /* every axis may be cut, anywhere */
    StringList transformations;
} ArrayRun;

/* Whether a statement works on arrays element by element, or reduces them. Of a one-line IF, it is
 * asked of the action. */
bool arrays_is_statement(const Stmt *stmt);
/* Whether it is a DO that holds only such statements and scalar work. */
bool arrays_fill_loop(const Unit *unit, const Stmt *stmt);
/* Whether, besides, they are better to share out than its iterations are. */
bool arrays_suit_loop(const Unit *unit, const Stmt *stmt);

/* The longest run from `first`; or NULL, with the reason in `arena`. */
ArrayRun *arrays_find_run(const ArrayRequest *request, Arena *arena, Blocker *refusal);

typedef enum ExpansionGoal {
    EXPAND_TEMPORARIES, /* for a parallel loop: the statements for which the compiler needs one */
    EXPAND_ALL,         /* for the scheduler; the facts of the run may have blockers */
} ExpansionGoal;

/* A copy of a DO, DO CONCURRENT or FORALL with loops in place of the array statements in it. NULL
 * if there is none, or none is needed. */
ArrayRun *arrays_expand_nest(const ArrayRequest *request, ExpansionGoal goal);
/* One loop with the bodies of the DOs up to `last`, which all have the same control. NULL unless
 * its iterations are independent. Whether it means what they do is for the caller to judge. */
ArrayRun *arrays_chain_loops(const ArrayRequest *request, const Stmt *last);
/* Adds the run's requirements, in terms of a trace of its loop. */
void arrays_test_requirements(const ArrayRun *run, Trace *trace, TestList *tests);
/* Accepts NULL. */
void arrays_discard_run(ArrayRun *run);

#endif
