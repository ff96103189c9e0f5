/* Which variables a statement or a routine may read and write, each taken as a whole. */
#ifndef KAPOK_ANALYSIS_SUMMARY_H
#define KAPOK_ANALYSIS_SUMMARY_H

#include "analysis/analysis.h"

typedef enum Use { USE_NONE = 0, USE_READ = 1, USE_WRITE = 2, USE_UPDATE = 3 } Use;

/* One mention of a variable, or one call. */
typedef struct Reference {
    const Symbol *symbol; /* NULL for a call */
    const Expr *expr;     /* the whole designator, or the call */
    Use use;              /* USE_UPDATE for an actual argument */
    bool replaces;        /* every byte is surely overwritten */
    const Expr *call;     /* of which it is argument number `argument`, or NULL */
    int argument;
} Reference;
typedef VEC(Reference) ReferenceList;

/* Appends those of the statement itself, not of the statements inside it. */
void stmt_references(Arena *arena, const Stmt *stmt, ReferenceList *references);
void expr_references(Arena *arena, const Expr *expr, ReferenceList *references);

typedef struct StmtReferences {
    ReferenceList list;
} StmtReferences;

/* Those of a statement of the unit. The first statement also has those of all declarations. */
const ReferenceList *references_at(Analysis *analysis, const Unit *unit, int index);

/* Whether the unit's own text names the variable. */
bool unit_mentions(Analysis *analysis, const Unit *unit, const Symbol *symbol);

/* The variable or constant that a designator is part of; NULL for any other expression. */
const Symbol *designator_root(const Expr *expr);

/* Whether an expression of a directive names only what is known, and calls nothing. */
bool expr_is_resolved(const Expr *expr);

/* The readable routine that a call enters at its top, or NULL. */
const Unit *call_target(const Expr *call);

/* gfortran keeps the length of a deferred-length result in a static variable of the caller. */
bool call_has_static_length(const Expr *call);

/* Whether a symbol's storage outlives, or lies outside, a call of `unit`. */
bool symbol_is_global_to(const Symbol *symbol, const Unit *unit);

/* Whether two variables certainly share bytes, by being one or through COMMON or EQUIVALENCE. */
bool symbols_overlap(const Symbol *left, const Symbol *right);

/* The one declaration that stands for all that give the same bytes of COMMON the same type and
 * bounds; any other symbol stands for itself. */
const Symbol *symbol_place(Analysis *analysis, const Symbol *symbol);

/* Whether a pointer, or the like, may give a variable's storage another name. */
bool symbol_may_have_alias(const Symbol *symbol);

/* Whether it is an OpenMP or OpenACC directive that the user's flags make the compiler obey. */
bool stmt_is_live_openmp(const Unit *unit, const Stmt *stmt);

typedef struct SymbolUse {
    const Symbol *symbol;
    Use use;
} SymbolUse;

struct Summary {
    VEC(SymbolUse) uses; /* of its own variables and, with those of its callees, of all others */
    GHashTable *index;   /* symbol -> its place in `uses`, from 1 */
    bool unknown;        /* it reaches code that is not known, so `uses` is incomplete */
    bool ordered;        /* it does I/O, stops or uses hidden state */
    bool has_pointers;   /* it may reach or move storage through pointers or allocation */
    bool acts_unseen;    /* its own declarations can run code or read variables */
    bool never_returns;
    bool in_progress;
};

const Summary *summary_of(Analysis *analysis, const Unit *unit);

/* How a call of the summarized routine may use a variable, under any of its declared names. */
Use summary_use(const Summary *summary, const Symbol *symbol);

/* The dummy of a readable callee that an actual argument goes to, or NULL. */
const Symbol *reference_dummy(const Reference *reference);

/* As `use`, with an actual argument narrowed to what the callee does. */
Use reference_use(Analysis *analysis, const Reference *reference);

/* Whether the statement, when it is reached, ends the program. */
bool stmt_always_stops(Analysis *analysis, const Stmt *stmt);

/* All calls of a routine, or NULL if some may not be known. */
const CallSiteList *callers_of(Analysis *analysis, const Unit *unit);

/* What the call passes for a dummy, or NULL. */
const Expr *call_site_actual(const CallSite *site, const Symbol *dummy);

/* origins.c: the variables whose storage a name may stand for. */
typedef struct Origins {
    bool known;
    VEC(const Symbol *) roots; /* none of them a dummy; a constant or expression adds none */
    bool has_temporary;        /* it may be a constant or the value of an expression */
} Origins;

const Origins *origins_of(Analysis *analysis, const Symbol *symbol);
/* Whether the two certainly share no storage. */
bool origins_are_apart(Analysis *analysis, const Symbol *left, const Symbol *right);
/* Whether some call passes one array for both dummies. */
bool origins_coincide(Analysis *analysis, const Symbol *left, const Symbol *right);
/* The most bytes that an array can have, or SIZE_UNKNOWN. */
int64_t origins_greatest_size(Analysis *analysis, const Symbol *symbol);
/* Whether a declaration's last bound can be believed: old code writes A(1) for A(*). */
bool symbol_has_true_extent(const Symbol *symbol);

#endif
