/* Statements that have the form of a reduction. */
#ifndef KAPOK_ANALYSIS_REDUCTION_H
#define KAPOK_ANALYSIS_REDUCTION_H

#include "analysis/trace.h"

enum { MOST_ADDENDS = 256 };

typedef struct Addend {
    const Expr *expr;
    bool negated;
} Addend;

typedef struct Update {
    ReductionKind kind; /* REDUCE_NONE if the statement is no update */
    const Expr *read, *written;
    VEC(Addend) addends; /* of a sum, in the order in which they are added */
} Update;

/* Of an assignment, or of an IF that keeps a maximum or minimum. */
Update update_of(Arena *arena, const Stmt *stmt);

/* Whether two expressions are the same and call none of the user's functions. */
bool exprs_are_same(const Expr *left, const Expr *right);

bool reduction_compares(ReductionKind kind);
/* Its operator, intrinsic or comparison, as Fortran writes it. */
const char *reduction_symbol(ReductionKind kind);

#endif
