/* Prints expressions, statements and values as Fortran. */
#ifndef KAPOK_EMIT_PRINT_H
#define KAPOK_EMIT_PRINT_H

#include "analysis/value.h"
#include "emit/edits.h"

enum { HIGHEST_LABEL = 99999 };

typedef struct Printer Printer;

/* With no hooks, names are printed as the source has them. A hook returns NULL or false to leave
 * something to the printer. Embed a Printer in a larger struct to give hooks their state. */
struct Printer {
    Arena *arena;
    Lines *lines;
    const Unit *unit; /* whose FORMAT statements and labels are meant */
    const char *(*expr_hook)(Printer *printer, const Expr *expr);
    const char *(*atom_hook)(Printer *printer, const Atom *atom);
    bool (*stmt_hook)(Printer *printer, const Stmt *stmt);
    int copy; /* each number gives statements other labels and construct names */
};

/* Literals carry their kind, and the tree's grouping is kept. */
const char *print_expr(Printer *printer, const Expr *expr);
/* Separated by commas; arguments left out are skipped. */
const char *print_list(Printer *printer, const ExprList *list);
/* The same, but after one that is left out they go by `keywords`, if those are given. */
const char *print_arguments(Printer *printer, const ExprList *list, const char *const *keywords);
const char *print_call_arguments(Printer *printer, const Expr *call);
const char *print_intrinsic_arguments(Printer *printer, const Expr *call);
const char *print_integer(Printer *printer, int64_t value, int kind);
const char *print_logical(Printer *printer, bool value, int kind);
const char *print_string(Printer *printer, const char *text, size_t length);
/* As in a declaration: "real(8)". A derived type goes by `derived_name`. */
const char *print_type(Arena *arena, const Type *type, const char *derived_name);

/* "(:,:)" for rank 2, and nothing for a scalar. */
const char *print_deferred_shape(Arena *arena, int rank);

/* An expression of kind 8, and a logical one. `atom_hook` must name the atoms without args and
 * ATOM_LOAD; it may return an integer of any kind. */
const char *print_value(Printer *printer, const Value *value);
const char *print_condition(Printer *printer, const Value *condition);

/* Adds a statement, and all inside it, to `lines`; `stmt_hook` is asked first. Every construct
 * is closed by its own END, and labels move to CONTINUE statements. */
void print_stmt(Printer *printer, const Stmt *stmt);
/* The same without the label and without asking the hook about this statement itself. */
void print_plain_stmt(Printer *printer, const Stmt *stmt);
void print_block(Printer *printer, const Stmt *first);
/* `heading` is the DO statement without its construct name. */
void print_loop(Printer *printer, const Stmt *loop, const char *heading);
/* The first and last line of a construct, for one who prints its body. */
void print_opening(Printer *printer, const Stmt *construct, const char *heading);
void print_closing(Printer *printer, const Stmt *construct, const char *keyword);

#endif
