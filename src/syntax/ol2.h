/* The statements of an OL/2 block. Offsets are in the text of its directive. */
#ifndef KAPOK_SYNTAX_OL2_H
#define KAPOK_SYNTAX_OL2_H

#include "../../runtime/ol2/codes.h"
#include "kapok/partition.h"
#include "syntax/tree.h"

enum { OL2_MAX_HEIGHT = 500, OL2_MAX_LOOP_DEPTH = 50 };

typedef enum Ol2ExprKind {
    OL2_EXPR_NUMBER,    /* name: as written */
    OL2_EXPR_NAME,      /* name */
    OL2_EXPR_APPLY,     /* left(args) */
    OL2_EXPR_BLOCK,     /* left<args> */
    OL2_EXPR_COMPONENT, /* left%name */
    OL2_EXPR_PARENTHESES,
    OL2_EXPR_PAIR, /* (left, right) */
    OL2_EXPR_TRANSPOSE,
    OL2_EXPR_NEGATE,
    OL2_EXPR_BINARY,   /* left op right */
    OL2_EXPR_ELLIPSIS, /* only among the values of a FOR */
} Ol2ExprKind;

typedef struct Ol2Expr Ol2Expr;
typedef VEC(const Ol2Expr *) Ol2ExprList;

struct Ol2Expr {
    Ol2ExprKind kind;
    Operator op;
    int offset, height;
    Name name;
    const Ol2Expr *left, *right;
    Ol2ExprList args;
};

typedef enum Ol2StmtKind {
    OL2_LET,           /* name, attributes */
    OL2_SET,           /* name = value, attributes; a rectangular shape means no part */
    OL2_PARTITION,     /* items, lines */
    OL2_ASSIGN,        /* target = value */
    OL2_INTERCHANGE,   /* target; the two lines on one axis */
    OL2_FOR,           /* name = items */
    OL2_END_FOR,       /* one for each loop that an END closes */
    OL2_LABEL,         /* name */
    OL2_ON_ZERODIVIDE, /* value: a name or a number */
} Ol2StmtKind;

typedef enum Ol2Mode { OL2_MODE_UNSAID, OL2_MODE_REAL, OL2_MODE_COMPLEX } Ol2Mode;

typedef struct Ol2Attributes {
    KapokShape shape;
    Ol2Degeneracy degeneracy;
    Ol2Mode mode;
    const Ol2Expr *rows, *columns; /* `columns` is NULL after an order */
} Ol2Attributes;

typedef struct Ol2Stmt {
    Ol2StmtKind kind;
    int offset;
    int depth; /* of the loops round it */
    int other; /* the index of a loop's other end */
    Name name;
    const Ol2Expr *target, *value;
    Ol2ExprList items, lines[2]; /* by KapokAxis */
    Ol2Attributes attributes;
} Ol2Stmt;

typedef VEC(Ol2Stmt) Ol2StmtList;

/* False, with a diagnostic, at the first error. */
bool ol2_parse(Arena *arena, const SourceStatement *block, Ol2StmtList *statements,
               Diagnostics *diagnostics);

#endif
