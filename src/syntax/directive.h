/* Directives of every dialect, in one form. */
#ifndef KAPOK_SYNTAX_DIRECTIVE_H
#define KAPOK_SYNTAX_DIRECTIVE_H

#include "syntax/tree.h"

typedef enum Dialect {
    DIALECT_CSRD,    /* CSRD$ */
    DIALECT_CMF,     /* CMF$ */
    DIALECT_OPENMP,  /* !$OMP, whether or not the flags make it live */
    DIALECT_OPENACC, /* !$ACC */
    DIALECT_KAP,     /* C*$* */
    DIALECT_SGI,     /* C$DOACROSS */
    DIALECT_CRAY,    /* CMIC$ */
    DIALECT_SUN,     /* C$PAR */
    DIALECT_HPF,     /* !HPF$ */
    DIALECT_ALLIANT, /* CVD$; a scope letter L, R or G is a first clause "scope" with that modifier
                      */
    DIALECT_VECTOR,  /* CDIR$, !DIR$, C$DIR */
    DIALECT_GCC,     /* !GCC$ */
    DIALECT_OL2,     /* a whole block, without name or clauses; see syntax/ol2.h */
} Dialect;

/* NAME, NAME(items), NAME(modifier: items) or NAME=item. A COMMON block is an EXPR_COMMON_BLOCK.
 * The modifier is in lower case without blanks: "+", "max", ".and.", "in". */
typedef struct Clause {
    Name name;
    Name modifier;
    int offset;
    ExprList items;
} Clause;

/* A list that follows the directive's name directly is a first clause of the same name:
 *
 *   CSRD$PRIVATE (A, B(2), /C/)      "private": private(a, b(2), /c/)
 *   CSRD$PARALLEL                    "parallel", no clauses; with "(J)": parallel(j)
 *   CSRD$ASSERT M .GE. N             "assert": every item is a relation
 *   CSRD$INRANGE M(1, N), B(1)(2, K) "inrange": every item is an EXPR_APPLY with two args
 *   !$OMP THREADPRIVATE(/C/)         "threadprivate": threadprivate(/c/)
 *   !$OMP PARALLEL DO REDUCTION(+:S) "parallel do": reduction, modifier "+", (s)
 *   !$OMP END PARALLEL DO            "end parallel do"
 *   CMIC$ DO ALL SHARED(A)           "do all": shared(a)
 *   C*$* ASSERT DO PREFER (SERIAL)   "assert do prefer": with the item "serial"
 *   C*$* ASSERT NO RECURRENCE (X)    "assert no recurrence": with the item x
 *   CMF$ ALIGN V(I) WITH A(I+1, +2)  "align": align(v(i)), with(a(i+1, +2))
 *   CMF$ COMMON FEONLY /C/           "common": common(/c/), modifier "feonly" or NULL
 *   CMF$ LAYOUT A(2:SEND, , :, :BLOCK=8:PROCS=2), B(W)
 *
 * LAYOUT has one clause for each array, named after the array, with one item for each axis. An axis
 * is an EXPR_CONSTRUCTOR whose `base` is the weight or NULL, and whose args are what follows each
 * colon: an EXPR_NAME ("serial", "news", "send"), a value with a keyword ("block", "procs",
 * "pdesc"), or NULL for a colon alone. An empty axis has neither base nor args. */
struct Directive {
    Dialect dialect;
    Name name; /* words in lower case with single blanks; "" if `unknown` */
    VEC(Clause) clauses;
    /* What is wrong with it, or NULL. The clauses of a faulty directive are dropped. No diagnostic
     * is issued: to the compiler it is a comment. */
    const char *error;
    Position error_at;
    bool unknown;     /* the error is that the dialect has no directive of this name */
    bool has_comment; /* a "!" comment stands on one of its lines */
};

/* The first clause of that lower-case name, or NULL. */
const Clause *directive_clause(const Directive *directive, const char *name);

/* Whether it is that directive, and free of errors. */
bool directive_is(const Directive *directive, Dialect dialect, const char *name);

/* As people write it: "CSRD$", "!$OMP". */
const char *dialect_name(Dialect dialect);

#endif
