/* The files of one program, with every name resolved. */
#ifndef KAPOK_PROGRAM_PROGRAM_H
#define KAPOK_PROGRAM_PROGRAM_H

#include "program/symbol.h"

#include <glib.h>

struct Scope {
    Scope *parent;
    Unit *unit;
    SymbolList symbols; /* declared here, implicitly too, in order of first appearance */
    SymbolList dummies; /* of the heading; NULL for an alternate return */
    Symbol *result;
    Symbol *self; /* the procedure that this unit defines */
    bool recursive, pure, elemental, has_entries;
    bool uses_unknown_module; /* here or in a parent */
    GHashTable *names;        /* private to program/ */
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
    GHashTable *globals; /* private to program/ */
} Program;

Program *program_new(Arena *arena, Diagnostics *diagnostics);
void program_free(Program *program);
void program_add(Program *program, Tree *tree);

/* Resolves all units, modules before their users. Named constants stay names; references to
 * statement functions are replaced by their bodies. A unit that cannot be resolved is marked
 * unreadable. An external procedure that is defined twice has no `definition`. */
void program_resolve(Program *program);

/* After program_resolve: an object that Kapok has not read defines or uses this linker symbol. */
void program_note_foreign_symbol(Program *program, const char *linker_name);

/* Whether a procedure or variable can be reached other than through a resolved reference in a
 * readable unit: the program is open, or the symbol is passed as an actual procedure, bound to a
 * type, a pointer's target, or named by foreign or unreadable code. */
bool program_symbol_escapes(const Program *program, const Symbol *symbol);

/* What `name` means in `scope`, or NULL. */
Symbol *scope_lookup(const Scope *scope, Name name);

/* The innermost scope round a statement. */
Scope *stmt_scope(const Unit *unit, const Stmt *stmt);

/* Whether a resolved expression is a scalar integer or logical constant, and its value. */
bool constant_integer(const Expr *expr, int64_t *value);

/* An intrinsic type other than character. */
const Type *type_intrinsic(BaseType base, int kind);

/* Whether two types have the same base, kind, length and derived type. */
bool type_equal(const Type *left, const Type *right);

#endif
