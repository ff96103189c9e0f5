/* A floating sum in an inner loop waits for each addition in turn. A few independent iterations of
 * a loop round it, run statement by statement in step, fill that wait, and each sum keeps its
 * order. Unlike the scheduler this needs no affine model, only the facts of the loop. */
#ifndef KAPOK_PLAN_INTERLEAVE_H
#define KAPOK_PLAN_INTERLEAVE_H

#include "plan/outline.h"

enum { INTERLEAVED = 4 }; /* iterations in a group, each called a strand */

/* A variable of which each strand has a copy. The last strand uses the variable itself. */
typedef struct Strandwise {
    const Parameter *parameter; /* of the outline */
    const Variable *variable;   /* its class in the interleaved loop */
} Strandwise;

typedef struct Interleaving {
    const LoopFacts *facts;
    VEC(Strandwise) copies;
    bool *repeated; /* by place in the loop: each strand runs the whole statement by itself */
} Interleaving;

/* Chooses among a parallel loop and the loops inside it. */
void outline_interleave(Outline *outline);
const Interleaving *outline_interleaving(const Outline *outline, const Stmt *loop);

bool interleaving_repeats(const Interleaving *interleaving, const Stmt *stmt);
const Strandwise *interleaving_copy(const Interleaving *interleaving, const Object *object);

#endif
