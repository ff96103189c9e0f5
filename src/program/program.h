/* The files of one program, with every name resolved. */
#ifndef KAPOK_PROGRAM_PROGRAM_H
#define KAPOK_PROGRAM_PROGRAM_H

#include "program/symbol.h"
#include "syntax/declaration.h"

#include <glib.h>

struct Scope {
    Scope *parent;
    Unit *unit;
    SymbolList symbols; /* declared here, implicitly too, in order of first appearance */
    SymbolList dummies; /* of the heading; NULL for an alternate return */
    Symbol *result;
    Symbol *self; /* the procedure that this unit defines */
    bool recursive, pure, elemental, has_entries;
    bool uses_unknown_module; /* without ONLY, here or in a parent */
    /* Of a unit: the objects and values of its DATA statements and of its "name /values/". */
    VEC(DeclarationGroup *) data;
    struct Names *names; /* private to program/ */
};

typedef struct Program {
    Arena *arena;
    Diagnostics *diagnostics;
    VEC(Tree *) trees;
    UnitList units; /* all, contained ones after their host; no interface bodies */
    VEC(Storage *) commons;
    int id_count; /* of symbols and storages */
    /* No code but these units, and the foreign code described below, is in the executable. */
    bool closed;
    StringList foreign_symbols; /* as noted; Kapok's own runtime is not among that code */
    struct Globals *globals;    /* private to program/ */
} Program;

Program *program_new(Arena *arena, Diagnostics *diagnostics);
void program_free(Program *program);
void program_add(Program *program, Tree *tree);

/* Adds only what the modules of a tree declare. Their procedures get interfaces but no
 * `definition`, and are not among the program's units; nor is the tree among its trees. */
void program_add_declarations(Program *program, Tree *tree);

/* A module of which there is no tree supplies at most these names, and operators. It stays unknown,
 * but hides no other name. */
void program_limit_module(Program *program, Name module, StringList names);

/* Resolves all units, modules before their users. Named constants stay names; references to
 * statement functions are replaced by their bodies. A unit that cannot be resolved is marked
 * unreadable. An external procedure that is defined twice has no `definition`.
 *
 * An EXPR_CALL has the `name` as written ("operator(+)" and "assignment(=)" for those; an operator
 * keeps its `op`). If its symbol is NULL it may do anything to its children, `base` among them, and
 * to whatever escapes. Otherwise `base` is NULL; without an explicit interface the number of
 * arguments need not be that of the dummies. An EXPR_ELEMENT has one subscript for each dimension.
 *
 * In a directive, a name that the unit does not know has a NULL symbol, no operator becomes a call,
 * and what is neither an element, a substring nor an intrinsic stays an EXPR_APPLY, as do the items
 * of INRANGE. The symbol of an EXPR_COMMON_BLOCK is the block's first member, or NULL. */
void program_resolve(Program *program);

/* After program_resolve: an object that Kapok has not read defines or uses this linker symbol. */
void program_note_foreign_symbol(Program *program, const char *linker_name);

/* Whether a procedure or variable can be reached other than through a resolved reference in a
 * readable unit: the program is open, or the symbol is passed as an actual procedure, bound to a
 * type, a pointer's target, or named by foreign or unreadable code. */
bool program_symbol_escapes(const Program *program, const Symbol *symbol);

/* The dummies of a procedure's definition or ENTRY, or else of its interface; NULL if not known. */
const SymbolList *procedure_dummies(const Symbol *procedure);

/* What `name` means in `scope`, or NULL. It fills a cache, so it is for one thread at a time. */
Symbol *scope_lookup(const Scope *scope, Name name);

/* Whether a module of which there is no source may bring that name into `scope`. */
bool scope_may_import(const Scope *scope, Name name);

/* The one external procedure of that name in the program of `scope`, or NULL. */
const Unit *scope_find_external(const Scope *scope, Name name);

/* The innermost scope round a statement. */
Scope *stmt_scope(const Unit *unit, const Stmt *stmt);

/* Whether a resolved expression is a scalar integer or logical constant, and its value. */
bool constant_integer(const Expr *expr, int64_t *value);

/* Whether both bounds of a dimension, counted from 0, are constant, and their values. */
bool constant_bounds(const Symbol *array, int dimension, int64_t *lower, int64_t *upper);

/* An intrinsic type other than character; of TYPE_UNKNOWN if there is no such kind. */
const Type *type_intrinsic(BaseType base, int kind);

/* Whether two types have the same base, kind, length and derived type. */
bool type_equal(const Type *left, const Type *right);

#endif
