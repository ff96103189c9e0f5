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

struct Intrinsic {
    /* The generic name: "abs" for DABS, "max" for DMAX1. Names that convert their result, such
     * as AMAX0, stand for themselves. */
    const char *name;
    IntrinsicClass category;
    const char *keywords; /* of the arguments in order, separated by commas */
    const char *module;   /* that supplies it, or NULL */
    bool math_library;    /* its vector form may round differently */
    int cost;             /* in additions, roughly */
};

/* By generic or specific name; NULL if there is none. */
const Intrinsic *intrinsic_find(Name name);

#endif
