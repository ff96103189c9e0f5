/* Types, symbols, and the storage that symbols share. */
#ifndef KAPOK_PROGRAM_SYMBOL_H
#define KAPOK_PROGRAM_SYMBOL_H

#include "syntax/tree.h"

typedef VEC(Symbol *) SymbolList;

enum { SIZE_UNKNOWN = -1, MAX_RANK = 15 };

typedef enum BaseType {
    TYPE_UNKNOWN,
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_LOGICAL,
    TYPE_CHARACTER,
    TYPE_DERIVED,
} BaseType;

typedef struct DerivedType {
    Name name;
    const Symbol *symbol;
    /* In storage order, the inherited ones first. The parent component is not listed: X%PARENT
     * has a symbol of its own, at offset 0, and X%PARENT%A is resolved as X%A. */
    SymbolList components;
    const struct DerivedType *parent;
    bool sequence, bind_c;
    /* Its components say all about it: no UNION, procedure pointers or hooks, in it or in the
     * type of any component. A type with parameters is TYPE_UNKNOWN. */
    bool plain;
    bool has_hooks; /* assigning or destroying an object may call the user's procedures */
    int alignment;
    bool has_pointers, has_allocatables, has_defaults; /* at any depth */
} DerivedType;

struct Type {
    BaseType base;
    int kind;       /* as the compiler takes it under the file's flags */
    int64_t length; /* of a character; SIZE_UNKNOWN unless constant */
    int64_t size;   /* bytes of one element, or SIZE_UNKNOWN */
    const DerivedType *derived;
    bool polymorphic;
};

/* A COMMON block (one for the whole program), a set of local EQUIVALENCEs, or the results of a
 * function and its ENTRYs. */
typedef struct Storage {
    bool common;
    Name name; /* "" for blank COMMON */
    const char *binding_label;
    int64_t size;       /* the greatest that any unit declares, or SIZE_UNKNOWN */
    SymbolList members; /* from every unit */
    bool threadprivate; /* by a live OpenMP directive */
    bool foreign; /* code that Kapok has not read can reach it; analysis_new adds open programs */
    int id;       /* from the same sequence as the ids of symbols */
} Storage;

typedef enum SymbolKind {
    SYMBOL_UNKNOWN, /* may come from a module that is not known */
    SYMBOL_VARIABLE,
    SYMBOL_CONSTANT,
    SYMBOL_COMPONENT,
    SYMBOL_PROCEDURE,
    SYMBOL_GENERIC,
    SYMBOL_STATEMENT_FUNCTION,
    SYMBOL_TYPE,
    SYMBOL_NAMELIST,
} SymbolKind;

typedef enum Shape {
    SHAPE_SCALAR,
    SHAPE_EXPLICIT,
    SHAPE_ASSUMED_SIZE,
    SHAPE_ASSUMED, /* assumed shape */
    SHAPE_DEFERRED,
    SHAPE_ASSUMED_RANK,
} Shape;

/* Resolved expressions. `lower` is NULL for 1 or deferred, `upper` for "*" and ":". */
typedef struct Bounds {
    Expr *lower, *upper;
} Bounds;

typedef enum Intent { INTENT_NONE, INTENT_IN, INTENT_OUT, INTENT_INOUT } Intent;

struct Symbol {
    SymbolKind kind;
    Name name;  /* where it was declared; USE may give it others */
    int id;     /* unique in the program, in order of creation */
    Unit *unit; /* that declares it; NULL for the names of intrinsic modules */
    Position position;
    const Type *type; /* of a function: that of its result */
    Shape shape;
    int rank;       /* may be RANK_UNKNOWN */
    Bounds *bounds; /* one for each dimension of a variable, constant or component */
    Expr *length;   /* of a character, as declared; NULL for 1, "*" and ":" */
    int64_t size;   /* bytes in all, or SIZE_UNKNOWN */
    Intent intent;

    bool dummy : 1, result : 1, optional : 1, by_value : 1;
    bool allocatable : 1, pointer : 1, target : 1, contiguous : 1;
    bool is_volatile : 1; /* or ASYNCHRONOUS, in any scope */
    bool is_private : 1, is_protected : 1, bind_c : 1, coarray : 1, threadprivate : 1;
    bool cray_pointee : 1;
    bool address_taken : 1; /* an argument of LOC, %LOC or C_LOC somewhere */
    bool in_namelist : 1;
    bool ends_common : 1;  /* it reaches the end of its unit's view of a COMMON block */
    bool in_construct : 1; /* local to a BLOCK, ASSOCIATE, FORALL, implied DO or the like */
    bool saved : 1;        /* by the source: SAVE, a bare SAVE, DATA or an initial value */
    bool initialized : 1;  /* by DATA or an initial value */
    /* One copy for all calls: saved, in COMMON, a module or the main program, or made static by
     * its size or by -fno-automatic. */
    bool is_static : 1;
    /* Made by Kapok. If it has a `value`, it starts with that as the user's routine works it out.
     */
    bool generated : 1;

    Storage *storage; /* NULL unless in COMMON or EQUIVALENCE */
    int64_t offset;   /* bytes from the start of `storage` or of the parent type, or SIZE_UNKNOWN */
    Expr *value;      /* of a constant; an initial value; the selector of an associate name */
    bool associate;
    const struct Layout *layout; /* program/layout.h; NULL unless a CMF$ directive gives one */

    /* Procedures */
    Unit *definition; /* the one readable body that a call reaches, or NULL */
    Stmt *entry;      /* the ENTRY in `definition` that it names, or NULL */
    Unit *interface;  /* declares its dummies: an interface body or the definition; or NULL */
    bool pure, elemental;
    bool external;              /* by an EXTERNAL statement or attribute */
    const Intrinsic *intrinsic; /* if the name stands for one */
    SymbolList members;         /* of a generic or a namelist */

    struct Details *details; /* private to program/ */
};

#endif
