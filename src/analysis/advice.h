/* What directives say about a loop. */
#ifndef KAPOK_ANALYSIS_ADVICE_H
#define KAPOK_ANALYSIS_ADVICE_H

#include "program/program.h"

typedef enum ClaimKind {
    CLAIM_PRIVATE,
    CLAIM_FIRST_VALUE, /* comes with a CLAIM_PRIVATE */
    CLAIM_LAST_VALUE,
    CLAIM_REDUCTION,
    CLAIM_SHARED,
    CLAIM_INDEPENDENT, /* no iteration affects another through this object */
    CLAIM_PERMUTATION, /* this array holds no value twice */
    CLAIM_RELATION,    /* `expr` holds */
    CLAIM_RANGE,       /* `expr` is x(low, high) */
} ClaimKind;

typedef struct Claim {
    ClaimKind kind;
    const Expr *expr; /* a designator or an EXPR_COMMON_BLOCK, unless the kind says otherwise */
    const Stmt *directive;
} Claim;

/* Each directive is NULL if there is none. */
typedef struct Advice {
    const Stmt *parallel; /* vouches for the loop */
    const Stmt *calls;    /* vouches for what it calls */
    const Stmt *vector;   /* vouches for vector order alone, which says nothing of threads */
    const Stmt *serial;   /* holds it back */
    const Stmt *faulty;   /* could not be read */
    VEC(Claim) claims;
} Advice;

Advice advice_for_loop(Arena *arena, const Unit *unit, const Stmt *loop);

typedef enum AdvicePlace {
    ADVICE_NONE, /* the directive says nothing of loops */
    ADVICE_BEFORE_LOOP,
    ADVICE_INSIDE_LOOP,
    ADVICE_ONWARD, /* it holds for the rest of the unit, or until another undoes it */
} AdvicePlace;

AdvicePlace advice_place(const Directive *directive);

/* The one loop that a directive before or inside a loop speaks of, or NULL. */
const Stmt *advice_subject(const Unit *unit, const Stmt *directive);

/* Whether a claim names this variable, a part of it, or its COMMON block. */
bool claim_covers(const Claim *claim, const Symbol *symbol);

/* The first claim of that kind that covers the variable, or NULL. */
const Claim *advice_claim(const Advice *advice, ClaimKind kind, const Symbol *symbol);

#endif
