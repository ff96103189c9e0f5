/* Where CM Fortran's LAYOUT, ALIGN and COMMON directives put the elements of arrays. */
#ifndef KAPOK_PROGRAM_LAYOUT_H
#define KAPOK_PROGRAM_LAYOUT_H

#include "program/program.h"

typedef enum Ordering { AXIS_NEWS, AXIS_SEND, AXIS_SERIAL, AXIS_ASSUMED } Ordering;

typedef struct Axis {
    Ordering ordering; /* NEWS and SEND axes are parallel */
    int64_t weight;    /* the heavier an axis, the less it is cut */
    /* Of a detailed axis, `block` and one of the others: constants, dummies or COMMON variables. */
    const Expr *block, *procs, *pdesc;
} Axis;

enum { NO_DIMENSION = -1 };

/* Where an array lies along one axis of a geometry. Positions count from 0: subscript i of
 * `dimension` lies at i - (its lower bound) + offset; with NO_DIMENSION all lies at `offset`. */
typedef struct Placement {
    int dimension;
    int64_t offset; /* SIZE_UNKNOWN if it depends on a bound that is not constant */
} Placement;

/* Symbol.layout: what a sound LAYOUT or ALIGN says of an array. */
typedef struct Layout {
    const Symbol *array;
    const Stmt *directive; /* NULL for a canonical layout */
    const Symbol *target;  /* that ALIGN names, or NULL */
    const Symbol *root;    /* at the end of the chain of targets: the geometry is that array's */
    Axis axes[MAX_RANK];   /* of `array`; those of an aligned one come from its root */
    Placement placements[MAX_RANK]; /* for each axis of `root` */
} Layout;

/* The array's own layout, or else the canonical one. */
Layout layout_of(const Symbol *array);

bool layout_is_assumed(const Layout *layout);

/* Its axes as a LAYOUT would write them: "(:SERIAL,2:NEWS)". */
const char *layout_describe(Arena *arena, const Layout *layout);

/* Of a dimension counted from 0; SIZE_UNKNOWN, or false, unless it is a constant of a sane size. */
int64_t layout_extent(const Symbol *array, int dimension);
bool layout_lower_bound(const Symbol *array, int dimension, int64_t *lower);

typedef enum Agreement { AGREE, MAY_AGREE, DISAGREE } Agreement;

/* Whether two lists of axes, of arrays of one shape, describe one geometry. */
Agreement layout_compare_axes(const Axis *left, const Axis *right, int count);

/* The home that directives and switches give an array; HOME_BY_USE if they give none. */
Home layout_home(const Symbol *array);

/* Adds the array operands of an assignment, the target first, and of the masks of any WHERE round
 * it. In a FORALL, elements count too. Arguments of transformational intrinsics are added only if
 * `all` is set. */
void layout_operands(Arena *arena, const Stmt *stmt, bool all, ExprList *operands);

/* The variable whose section or element an operand is. */
const Symbol *layout_operand_array(const Expr *operand);

/* Whether corresponding elements of two operands have the same owners. */
Agreement layout_compare_operands(const Expr *left, const Expr *right);

typedef struct LayoutFinding {
    const char *rule; /* as listed in kapok-directives(7) */
    Severity severity;
    Position position;
    const char *message;
    Position other; /* of what it conflicts with; its line is 0 if there is nothing */
    const char *other_message;
} LayoutFinding;
typedef VEC(LayoutFinding) LayoutFindings;

/* Every breach of the manual's rules, within units and between them. */
LayoutFindings layout_findings(const Program *program);

#endif
