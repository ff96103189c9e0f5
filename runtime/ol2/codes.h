/* The numbers that lowered OL/2 blocks and their runtime have in common. */
#ifndef KAPOK_OL2_CODES_H
#define KAPOK_OL2_CODES_H

#include <stdbool.h>
#include <stdint.h>

/* The type of an element: the place of its kind in OL2_KINDS, plus OL2_COMPLEX if it is. */
typedef int Ol2Type;
enum { OL2_COMPLEX = 4, OL2_TYPES = 8 };
#define OL2_KINDS ((const int[OL2_COMPLEX]){4, 8, 10, 16})

typedef enum Ol2Operation {
    OL2_ADD,
    OL2_SUBTRACT,
    OL2_MULTIPLY,
    OL2_DIVIDE,
    OL2_INNER_PRODUCT,
    OL2_NEGATE, /* from here on they have one operand */
    OL2_CONJUGATE,
    OL2_TRANSPOSE,
} Ol2Operation;

typedef enum Ol2Degeneracy { OL2_ANY, OL2_SCALAR, OL2_ROW, OL2_COLUMN } Ol2Degeneracy;

/* A vector may be null. A negative extent is one that is not known. */
static inline bool ol2_may_degenerate(Ol2Degeneracy degeneracy, int64_t rows, int64_t columns)
{
    if (degeneracy == OL2_SCALAR)
        return rows && columns && rows <= 1 && columns <= 1;
    return degeneracy == OL2_ANY || (degeneracy == OL2_ROW ? rows : columns) <= 1;
}

static inline const char *ol2_degeneracy_name(Ol2Degeneracy degeneracy)
{
    return degeneracy == OL2_SCALAR ? "SCALAR"
           : degeneracy == OL2_ROW  ? "ROW VECTOR"
                                    : "COLUMN VECTOR";
}

/* The arithmetic is in Fortran subroutines that are generated with the block, for each type that
 * needs them. Their arrays are column-major and do not overlap. */
typedef enum Ol2Nest {
    NEST_ADD,          /* c = c + a */
    NEST_SUBTRACT,     /* c = c - a */
    NEST_ADD_SCALED,   /* c = c + s a */
    NEST_SCALE,        /* c = s c */
    NEST_DIVIDE,       /* c = c / s */
    NEST_NEGATE,       /* c = -c */
    NEST_CONJUGATE,    /* c = conjg(c) */
    NEST_PRODUCT,      /* c = c + a b */
    NEST_BAND_PRODUCT, /* the same, within the bands of a and b */
    NEST_BY_COLUMNS,   /* y = y + a x */
    NEST_BY_ROWS,      /* the same, for an a whose rows are contiguous */
    NEST_LARGEST,      /* the row of the element of greatest magnitude */
    NEST_CONVERT,      /* plus the type of a: c = a */
    OL2_NESTS = NEST_CONVERT + OL2_TYPES,
} Ol2Nest;

#endif
