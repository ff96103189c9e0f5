/* The syntax tree. Fields marked "resolved" are filled in by program/. */
#ifndef KAPOK_SYNTAX_TREE_H
#define KAPOK_SYNTAX_TREE_H

#include "base/name.h"
#include "source/source.h"

#include <stdint.h>

enum {
    SYNTAX_MAX_NESTING = 200, /* of parentheses, of constructs, and of units and structures */
    SYNTAX_MAX_CHAIN = 10000, /* operations down one path of an expression; ELSE IFs in a row */
};

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Unit Unit;
typedef struct Tree Tree;
typedef struct Declaration Declaration; /* syntax/declaration.h */
typedef struct TypeSpec TypeSpec;       /* syntax/declaration.h */
typedef struct Directive Directive;     /* syntax/directive.h */
typedef struct Symbol Symbol;           /* program/symbol.h, as are the next two */
typedef struct Type Type;
typedef struct Scope Scope;
typedef struct Intrinsic Intrinsic; /* program/intrinsic.h */

typedef VEC(Expr *) ExprList;
typedef VEC(Stmt *) StmtList;
typedef VEC(Unit *) UnitList;
typedef VEC(int) LabelList;

typedef enum Operator {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_CONCATENATE,
    OP_EQ,
    OP_NE,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_EQV,
    OP_NEQV,
    OP_DEFINED, /* spelled by `name`, without the dots */
} Operator;

/* All children of an expression are in `base` and `args`; an item of `args` may be NULL. */
typedef enum ExprKind {
    /* Literals. `base` is the kind parameter, if one is written. */
    EXPR_INTEGER,   /* value; text holds the digits if they do not fit */
    EXPR_REAL,      /* text, in lower case, without the kind */
    EXPR_LOGICAL,   /* value */
    EXPR_STRING,    /* text: the characters themselves; value: how many */
    EXPR_HOLLERITH, /* as a string */
    EXPR_BOZ,       /* text, as z'ff'; value */
    EXPR_COMPLEX,   /* args: real part, imaginary part */

    EXPR_NAME,      /* name; resolved: symbol */
    EXPR_COMPONENT, /* base%name; resolved: symbol, NULL for %re, %im, %kind and %len */
    EXPR_APPLY,     /* base(args); resolution turns it into one of the five kinds below */
    EXPR_COINDEX,   /* base[args] */
    EXPR_UNARY,     /* op args[0] */
    EXPR_BINARY,    /* args[0] op args[1] */
    EXPR_PARENTHESES,
    EXPR_RANGE,        /* args: lower, upper, stride; always three, each may be NULL */
    EXPR_CONSTRUCTOR,  /* [args], or [type_spec :: args] */
    EXPR_IMPLIED_DO,   /* (args, base): base is an EXPR_CONTROL */
    EXPR_CONTROL,      /* base = args[0], args[1], args[2]; the step may be NULL */
    EXPR_STAR,         /* "*" as a unit, format, bound or dummy */
    EXPR_LABEL,        /* value: an alternate return */
    EXPR_COMMON_BLOCK, /* /name/, in a list of objects; the name is "" for blank COMMON */

    EXPR_ELEMENT,   /* base(args): an element or section */
    EXPR_SUBSTRING, /* base(args[0]), a range */
    /* A procedure of the user's: `symbol`, or NULL if it cannot be told which. Where its dummies
     * are known, args are in their order, without keywords, and NULL where absent. */
    EXPR_CALL,
    /* intrinsic(args), args in the standard's order and NULL where absent. `name` is as written. */
    EXPR_INTRINSIC,
    EXPR_STRUCTURE, /* a structure constructor */
} ExprKind;

struct Expr {
    ExprKind kind : 8;
    Operator op : 8;
    signed rank : 8; /* resolved; RANK_UNKNOWN if it cannot be told */
    int offset;      /* in the statement's text */
    Name keyword;    /* of an argument or specifier; "%val", "%ref" and "%loc" stand here too */
    union {
        Name name;
        const char *text;
        TypeSpec *type_spec;
    };
    union {
        int64_t value;
        Symbol *symbol;
        const Intrinsic *intrinsic;
    };
    Expr *base;
    ExprList args;
    const Type *type; /* resolved; never NULL then, but perhaps of TYPE_UNKNOWN */
};

enum { RANK_UNKNOWN = -1 };

typedef enum StmtKind {
    STMT_ASSIGN,         /* target = value; resolved: a defined assignment becomes a call */
    STMT_POINTER_ASSIGN, /* target => value */
    STMT_CALL,           /* value: always an EXPR_APPLY; resolved: EXPR_CALL or EXPR_INTRINSIC */
    STMT_CONTINUE,
    STMT_END, /* END DO, END IF and the like, and the END or CONTAINS that closes a unit's body */

    /* An ELSE IF has the keyword "else if" and the `end` of its IF. ELSE is not a statement. */
    STMT_IF,            /* value, body, otherwise; ELSE IF is a lone STMT_IF in `otherwise` */
    STMT_WHERE,         /* as STMT_IF */
    STMT_DO,            /* value: an EXPR_CONTROL; body */
    STMT_DO_WHILE,      /* value, NULL for an endless DO; body; keyword "times": DO (value) TIMES */
    STMT_DO_CONCURRENT, /* items: EXPR_CONTROLs; value: the mask or NULL; body */
    STMT_FORALL,        /* as STMT_DO_CONCURRENT */
    STMT_SELECT_CASE,   /* value; body: STMT_CASEs */
    STMT_SELECT_TYPE,   /* and SELECT RANK: items as for ASSOCIATE; body: STMT_CASEs */
    /* keyword: "case", "rank", "type is", "class is", "default"; items: values, ranges; body */
    STMT_CASE,
    STMT_ASSOCIATE, /* items: selectors, each with its name as keyword; body */
    STMT_BLOCK,     /* BLOCK, and by `keyword` CRITICAL and CHANGE TEAM; body */

    STMT_GOTO,          /* jumps[0] */
    STMT_COMPUTED_GOTO, /* value, jumps */
    STMT_ASSIGNED_GOTO, /* value; resolved: jumps lists every label that the unit ASSIGNs */
    STMT_ARITHMETIC_IF, /* value, three jumps */
    STMT_ASSIGN_LABEL,  /* ASSIGN jumps[0] TO target; it does not jump */
    STMT_EXIT,          /* name or NULL; construct */
    STMT_CYCLE,         /* name or NULL; construct */
    STMT_RETURN,        /* value or NULL */
    STMT_STOP,          /* and ERROR STOP; value or NULL */

    STMT_IO,         /* keyword: "read", ...; specifiers, each with its keyword; items */
    STMT_ALLOCATION, /* keyword: "allocate", "deallocate" or "nullify"; items; specifiers */
    STMT_OTHER,      /* keyword: "pause", "sync", ...; it may read or write all its items */

    STMT_ENTRY, /* name; items: dummies; declaration */
    STMT_FORMAT,
    STMT_DECLARATION, /* declaration; resolved: statement functions too */
    STMT_DIRECTIVE,   /* directive */
} StmtKind;

struct Stmt {
    StmtKind kind;
    int label;
    /* Statements of a unit are numbered from 0 in source order. Those inside this one have the
     * numbers up to `last_index`, which is `index` if there are none. */
    int index, last_index;
    const SourceStatement *source; /* shared by a logical IF and its action; NULL if generated */
    Stmt *next, *parent;
    Stmt *body, *otherwise;
    /* The statement that closes a construct; NULL for a one-line IF, WHERE or FORALL. That of a
     * DO is the last of its body, or of the innermost body when loops share it. That of any
     * other construct is a STMT_END and the construct's next sibling. */
    Stmt *end;
    Stmt *construct; /* that an EXIT or CYCLE belongs to */
    Name name;       /* construct name */
    Name keyword;
    Expr *target, *value;
    ExprList items, specifiers;
    LabelList jumps; /* also ERR=, END=, EOR= and alternate returns */
    /* Also, as DECLARATION_ENTITIES with a type alone, the type written in ALLOCATE, FORALL,
     * DO CONCURRENT, TYPE IS and CLASS IS. */
    Declaration *declaration;
    Directive *directive;
    Scope *scope; /* resolved: set if this construct declares names of its own */
};

typedef enum UnitKind {
    UNIT_PROGRAM,
    UNIT_SUBROUTINE,
    UNIT_FUNCTION,
    UNIT_MODULE,
    UNIT_SUBMODULE,
    UNIT_MODULE_PROCEDURE, /* MODULE PROCEDURE name ... END PROCEDURE */
    UNIT_BLOCK_DATA,
} UnitKind;

struct Unit {
    UnitKind kind;
    Name name; /* "main" for a program without a PROGRAM statement */
    Tree *tree;
    Unit *host;
    bool interface_body; /* it is in Declaration.bodies, not in its host's `contained` */
    const SourceStatement *first, *last;
    Declaration *heading; /* NULL for a program without a PROGRAM statement */
    Stmt *body;           /* declarations and executable statements, ending with a STMT_END */
    StmtList statements;  /* by index */
    StmtList labelled;    /* in order of label */
    UnitList contained;
    /* Why this unit could not be read, or NULL. Nothing but its kind and name is then reliable. */
    const char *unreadable;
    Position unreadable_at;
    Scope *scope; /* resolved */
    int id;       /* resolved: its place in Program.units */
};

struct Tree {
    const SourceFile *source;
    UnitList units;            /* those at the top level */
    StmtList loose_directives; /* those outside every unit, or between contained units */
};

#define STMT_EACH(stmt, first) for (const Stmt *(stmt) = (first); (stmt); (stmt) = (stmt)->next)

/* Never NULL: a unit with a syntax error is marked unreadable and the rest are still parsed. */
Tree *tree_parse(Arena *arena, const SourceFile *source, Diagnostics *diagnostics);

/* NULL if no statement has that label. */
Stmt *unit_find_label(const Unit *unit, int label);

/* Whether `inner` is `outer` or lies inside it. */
bool stmt_contains(const Stmt *outer, const Stmt *inner);
Position stmt_position(const Stmt *stmt);

#endif
