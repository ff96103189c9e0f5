/* Symbolic integers: sums of atoms with constant coefficients. Equal values are one object, so
 * == compares them. A condition is a value that is 0 or 1. */
#ifndef KAPOK_ANALYSIS_VALUE_H
#define KAPOK_ANALYSIS_VALUE_H

#include "program/program.h"

typedef struct Values Values;
typedef struct Value Value;
typedef struct Object Object; /* analysis/trace.h, as is Loop */
typedef struct Loop Loop;
typedef VEC(const Value *) ValueList;

typedef enum AtomKind {
    ATOM_START, /* what `object` holds when the region begins */
    ATOM_LOWER, /* bounds of dimension `number` of `object` */
    ATOM_UPPER,
    ATOM_GIVEN,   /* `expr`, evaluated just before the region */
    ATOM_INDEX,   /* of `loop` */
    ATOM_COUNTER, /* what the induction variable `object` holds as an iteration begins */
    ATOM_OPAQUE,  /* fixed during one iteration of the loop at its depth; nothing else is known */
    ATOM_LOAD,    /* args: the contents of `object`, then subscripts */
    ATOM_APPLY,   /* some pure function of args, told from others by `tag` */
    ATOM_PRODUCT,
    ATOM_QUOTIENT, /* truncated, as in Fortran */
    ATOM_MIN,
    ATOM_MAX,
    ATOM_SELECT, /* args: condition, value if it holds, value if not */
    /* Conditions */
    ATOM_NONNEGATIVE,
    ATOM_ZERO,
    ATOM_AND,
} AtomKind;

/* The `number` of an ATOM_LOAD: whether generated code may make the load before the region. */
typedef enum LoadSafety {
    LOAD_UNSAFE,
    LOAD_ALWAYS_MADE, /* every iteration makes it */
    LOAD_CLAMPED,     /* once its subscripts are forced within the array's constant bounds */
} LoadSafety;

typedef struct Atom {
    AtomKind kind;
    int number;
    union {
        const void *identity;
        const Object *object;
        const Loop *loop;
        const Expr *expr;
        const char *tag;
    };
    int count;
    const Value *const *args;
    int id;    /* in order of creation */
    int depth; /* of the innermost loop that it varies with; 0 if it is fixed in the region */
    int size;
    /* Generated code can work it out before the region runs, given the indices. */
    bool computable;
} Atom;

typedef struct Term {
    int64_t coefficient;
    const Atom *atom;
} Term;

struct Value {
    int64_t constant;
    int count;
    const Term *terms; /* in order of their atoms' ids */
    int id, depth, size;
    bool computable;
};

Values *values_new(Arena *arena);
void values_free(Values *values);
Arena *values_arena(const Values *values);

const Value *value_constant(Values *values, int64_t constant);
/* Interns an atom. Depth and computability are those given, combined with those of the args. */
const Value *value_atom(Values *values, Atom atom);
const Value *value_of_atom(Values *values, const Atom *atom);
const Value *value_opaque(Values *values, int depth);
const Value *value_apply(Values *values, const char *tag, const Value *const *args, int count);

/* A result too large to be of use is opaque. */
const Value *value_add(Values *values, const Value *left, const Value *right);
const Value *value_subtract(Values *values, const Value *left, const Value *right);
const Value *value_offset(Values *values, const Value *value, int64_t addend);
const Value *value_scale(Values *values, const Value *value, int64_t factor);
const Value *value_multiply(Values *values, const Value *left, const Value *right);
const Value *value_quotient(Values *values, const Value *dividend, const Value *divisor);
const Value *value_min(Values *values, const Value *left, const Value *right);
const Value *value_max(Values *values, const Value *left, const Value *right);
const Value *value_select(Values *values, const Value *condition, const Value *yes,
                          const Value *no);

const Value *value_at_most(Values *values, const Value *left, const Value *right);
const Value *value_less(Values *values, const Value *left, const Value *right);
const Value *value_equal(Values *values, const Value *left, const Value *right);
const Value *value_not(Values *values, const Value *condition);
const Value *value_and(Values *values, const Value *left, const Value *right);
const Value *value_or(Values *values, const Value *left, const Value *right);

bool value_is(const Value *value, int64_t constant);
/* The atom, if the value is just that; else NULL. */
const Atom *value_lone_atom(const Value *value);
/* Whether the atom occurs anywhere in the value. */
bool value_mentions(const Value *value, const Atom *atom);

/* algebra.c */

typedef struct Replacement {
    const Atom *atom;
    const Value *value;
} Replacement;

/* Makes all the replacements at once. */
const Value *value_replace(Values *values, const Value *value, const Replacement *replacements,
                           int count);
const Value *value_substitute(Values *values, const Value *value, const Atom *atom,
                              const Value *replacement);
/* The c for which value = c * atom + a rest that does not mention the atom; or NULL. */
const Value *value_coefficient(Values *values, const Value *value, const Atom *atom);
/* Some q, with `rest` such that value = q * divisor + rest, that takes over what it can. */
const Value *value_divide(Values *values, const Value *value, const Value *divisor,
                          const Value **rest);
/* Whether one of its terms is a product of unknowns. */
bool value_has_product(const Value *value);
/* Whether all that varies deeper than `depth` is indices, combined as isl can follow exactly. */
bool value_is_affine(const Value *value, int depth);

typedef struct Interval {
    const Value *low, *high; /* NULL where there is no bound */
} Interval;

/* Bounds for a value over all iterations of the loops deeper than `depth`. */
Interval value_range(Values *values, const Value *value, int depth);

#endif
