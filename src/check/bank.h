/* What the rules for BOS banks share: the routines of BOS, and a program's calls of them. */
#ifndef KAPOK_CHECK_BANK_H
#define KAPOK_CHECK_BANK_H

#include "analysis/flow.h"
#include "analysis/summary.h"
#include "check/check.h"

typedef enum BankEffect {
    BANK_GIVES_INDEX = 1 << 0, /* as its result */
    BANK_CREATES = 1 << 1,     /* or resizes, and so may move, the named bank */
    BANK_DROPS = 1 << 2,       /* the named or listed banks */
    BANK_COMPACTS = 1 << 3,    /* may move any named bank */
    BANK_MOVES_WORK = 1 << 4,  /* may move any work bank */
    BANK_CREATES_WORK = 1 << 5,
    BANK_DROPS_WORK = 1 << 6,
} BankEffect;

/* `arguments` has a letter for each: N name, # number, L list, O list operation, F format,
 * W work index, Z words to clear, K index and G flag (both set by the call), or a dot. */
typedef struct BankRoutine {
    const char *name, *arguments;
    unsigned effects;
} BankRoutine;

/* The bytes of a variable or an element, which are the same in every unit that declares them. */
typedef struct BankPlace {
    const Symbol *symbol; /* NULL if the expression is no variable */
    int64_t offset, size;
    bool exact; /* else it lies somewhere in those bytes */
} BankPlace;

typedef struct BankCall {
    const BankRoutine *routine;
    const Unit *unit;
    const Stmt *stmt;
    const Expr *expr;
    BankPlace place; /* that its W or Z argument covers */
} BankCall;

typedef struct BankEdge {
    const Unit *caller, *callee;
} BankEdge;

typedef struct BankUse {
    Checker *checker;
    const Storage *store; /* /BCS/ */
    VEC(BankCall) calls;
    VEC(BankEdge) edges; /* the program's other calls */
} BankUse;

/* bank_calls.c */

/* Its `store` is NULL if the program has no /BCS/. */
BankUse bank_use_of(Checker *checker);
/* NULL unless the expression calls a BOS routine. */
const BankRoutine *bank_routine(const Expr *expr);
/* The argument with that letter, or NULL. */
const Expr *bank_argument(const Expr *call, char letter);
/* The string literal that an expression is or names, or NULL. */
const Expr *bank_literal(const Expr *expr);
/* The four characters of a constant name as a word, or 0. */
int32_t bank_name(const Expr *expr);

BankPlace bank_place(const Expr *expr);
bool bank_places_meet(BankPlace left, BankPlace right);
/* The subscript, if the expression is an element of an array in /BCS/; else NULL. */
const Expr *bank_subscript(const BankUse *use, const Expr *expr);
/* The variable, if the expression is a variable less `distance`; else NULL. */
const Expr *bank_header_of(const Expr *subscript, int64_t distance);

/* Whether control can pass from the statement to that node while `variable` holds `value`. */
bool bank_can_follow(const Stmt *stmt, int next, BankPlace variable, int64_t value);

/* Extends a set of units, by id, to all that call one of them. */
void bank_add_callers(const BankUse *use, bool *units);

/* bank_work.c */
void bank_check_work_banks(const BankUse *use);

/* bank_stale.c */
void bank_check_stale_indices(const BankUse *use);

#endif
