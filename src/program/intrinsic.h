/* The intrinsic procedures of gfortran, and those of its intrinsic modules. */
#ifndef KAPOK_PROGRAM_INTRINSIC_H
#define KAPOK_PROGRAM_INTRINSIC_H

#include "syntax/tree.h"

typedef enum IntrinsicClass {
    INTRINSIC_ELEMENTAL,        /* a pure function of its arguments' values, element by element */
    INTRINSIC_TRANSFORMATIONAL, /* a pure function of whole arguments */
    INTRINSIC_INQUIRY,          /* of bounds, type or status: the first argument is not read */
    INTRINSIC_IMPURE,           /* a subroutine, or it reads or changes hidden state */
} IntrinsicClass;

/* The type of the result. An argument called "kind" overrides its kind. */
typedef enum ResultType {
    RESULT_NONE, /* a subroutine */
    RESULT_UNKNOWN,
    RESULT_FIRST, /* that of the first argument; the second for the next */
    RESULT_SECOND,
    RESULT_WIDEST,    /* what arithmetic on the first two, or on all of MAX's, would give */
    RESULT_MAGNITUDE, /* that of the first argument, but real for a complex one */
    RESULT_REAL_PART, /* default real, or of the kind of a complex argument */
    RESULT_PAIR,      /* complex, of the kind of its real arguments */
    RESULT_INTEGER,
    RESULT_REAL,
    RESULT_DOUBLE,
    RESULT_COMPLEX,
    RESULT_DOUBLE_COMPLEX,
    RESULT_LOGICAL,
    RESULT_LETTER, /* one character */
    RESULT_STRING, /* of a length that is not constant */
    RESULT_INTEGER_2,
    RESULT_INTEGER_4,
    RESULT_INTEGER_8,
    RESULT_REAL_4,
    RESULT_REAL_8,
    RESULT_LOGICAL_4,
} ResultType;

typedef enum ResultRank {
    RANK_SCALAR,
    RANK_OF_WIDEST, /* elemental */
    RANK_OF_FIRST,
    RANK_ONE,
    RANK_REDUCED,  /* scalar, or with "dim" one less than the first argument's */
    RANK_LOCATION, /* one, or with "dim" one less than the first argument's */
    RANK_BOUND,    /* one, or with "dim" scalar */
    RANK_SPECIAL,  /* a rule of its own */
} ResultRank;

struct Intrinsic {
    /* The generic name: "abs" for DABS, "max" for DMAX1. Names that convert their result, such
     * as AMAX0, stand for themselves. */
    const char *name;
    const char *keywords; /* of the arguments in order, separated by commas */
    const char *module;   /* that supplies it, or NULL */
    int cost;             /* in additions, roughly */
    IntrinsicClass category;
    ResultType result;
    ResultRank rank;
    bool math_library;     /* its vector form may round differently */
    bool extension;        /* the standard has none of its names */
    const char *specifics; /* its other names, separated by blanks; "+" marks an extension */
};

/* By generic or specific name, a function rather than a subroutine; NULL if there is none. */
const Intrinsic *intrinsic_find(Name name);

/* The function or subroutine that `name` means, without a USE, under those options; or NULL. */
const Intrinsic *intrinsic_select(Name name, bool subroutine, const SourceOptions *options);

/* The place of an argument, from 0; -1 if there is none of that keyword. */
int intrinsic_argument_index(const Intrinsic *intrinsic, const char *keyword);

/* That argument of an EXPR_INTRINSIC, or NULL. */
Expr *intrinsic_argument(const Expr *call, const char *keyword);

#endif
