/* What directives say about a loop. */
#ifndef KAPOK_ANALYSIS_ADVICE_H
#define KAPOK_ANALYSIS_ADVICE_H

#include "program/program.h"

typedef enum ClaimKind {
    CLAIM_PRIVATE,
    CLAIM_LAST_VALUE,
    CLAIM_REDUCTION,
    CLAIM_INDEPENDENT, /* no iteration affects another through this object */
    CLAIM_RELATION,    /* `expr` holds */
    CLAIM_RANGE,       /* `expr` is x(low, high) */
} ClaimKind;

typedef struct Claim {
    ClaimKind kind;
    const Expr *expr; /* a designator or an EXPR_COMMON_BLOCK, unless the kind says otherwise */
    const Stmt *directive;
} Claim;

typedef struct Advice {
    const Stmt *parallel; /* a directive that vouches for the loop, or NULL */
    const Stmt *serial;   /* one that holds it back, or NULL */
    const Stmt *faulty;   /* one that could not be read, or NULL */
    VEC(Claim) claims;
} Advice;

Advice advice_for_loop(Arena *arena, const Unit *unit, const Stmt *loop);

/* Whether a claim names this variable, a part of it, or its COMMON block. */
bool claim_covers(const Claim *claim, const Symbol *symbol);

#endif
