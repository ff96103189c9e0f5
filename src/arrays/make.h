/* Makes resolved expressions, statements and variables that are not in the source. */
#ifndef KAPOK_ARRAYS_MAKE_H
#define KAPOK_ARRAYS_MAKE_H

#include "program/program.h"

typedef struct Maker {
    Arena *arena;
    const Unit *unit;
} Maker;

typedef struct Substitution {
    const Symbol *symbol;
    const Expr *expr;
} Substitution;
typedef VEC(Substitution) SubstitutionList;

/* Of positions and extents. */
const Type *make_index_type(void);
const Type *make_logical_type(void);

/* The analysis sees a variable, and must prove threads' use of it right. A local is taken to be set
 * before it is read in each iteration of the outermost loop. */
Symbol *make_variable(const Maker *maker, const char *name, const Type *type);
Symbol *make_local(const Maker *maker, const char *name, const Type *type);
/* Gives it the bounds 1 and `extents`. */
void make_dimensions(const Maker *maker, Symbol *symbol, const ExprList *extents);

Expr *make_name(const Maker *maker, const Symbol *symbol);
Expr *make_index(const Maker *maker, int64_t value);
/* A number or logical of any type. */
Expr *make_constant(const Maker *maker, const Type *type, int value);
Expr *make_real(const Maker *maker, const Type *type, const char *text);
/* Without subscripts it is `base` itself. */
Expr *make_element(const Maker *maker, Expr *base, const ExprList *subscripts);
Expr *make_operation(const Maker *maker, const Type *type, Expr *left, Operator op, Expr *right);
Expr *make_condition(const Maker *maker, Expr *left, Operator op, Expr *right);
/* `left` may be NULL for true. */
Expr *make_and(const Maker *maker, Expr *left, Expr *right);
Expr *make_parentheses(const Maker *maker, Expr *expr);
/* The arguments end at the first NULL. */
Expr *make_intrinsic(const Maker *maker, const char *name, const Type *type, Expr *first,
                     Expr *second, Expr *third);
Expr *make_converted(const Maker *maker, Expr *integer, const Type *type);

/* Arithmetic on indices; constants are folded. */
Expr *make_sum(const Maker *maker, Expr *left, Expr *right);
Expr *make_offset(const Maker *maker, Expr *expr, int64_t addend);
Expr *make_difference(const Maker *maker, Expr *left, Expr *right);
Expr *make_product(const Maker *maker, Expr *left, Expr *right);
Expr *make_quotient(const Maker *maker, Expr *left, Expr *right);
Expr *make_min(const Maker *maker, Expr *left, Expr *right);
Expr *make_max(const Maker *maker, Expr *left, Expr *right);

/* A copy of the node with a list of children of its own, and a copy of the whole tree. */
Expr *make_node(const Maker *maker, const Expr *expr);
Expr *make_copy(const Maker *maker, const Expr *expr, const SubstitutionList *substitutions);

/* Statements being strung together. Each has the place of `origin` and its own expressions. */
typedef struct Sequence {
    const Maker *maker;
    const Stmt *origin;
    Stmt *parent, **tail;
} Sequence;

Stmt *sequence_add(Sequence *sequence, StmtKind kind, const Expr *target, const Expr *value);
void sequence_assign(Sequence *sequence, const Symbol *variable, const Expr *value);
/* These return the sequence of the new construct's body. */
Sequence sequence_open(Sequence *sequence, StmtKind kind, const Expr *value);
Sequence sequence_loop(Sequence *sequence, const Symbol *variable, Expr *first, Expr *last);
/* For the ELSE of the IF whose body is given. */
Sequence sequence_otherwise(const Sequence *body);

#endif
