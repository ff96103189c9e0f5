/* Nesting the statements of one unit. Functions that can fail return what is wrong, or NULL. */
#ifndef KAPOK_SYNTAX_CONSTRUCTS_H
#define KAPOK_SYNTAX_CONSTRUCTS_H

#include "syntax/tree.h"

typedef struct OpenConstruct {
    Stmt *head;   /* NULL for the unit's own body */
    Stmt *branch; /* the parent of what comes next: `head`, an ELSE IF or a CASE */
    Stmt **tail;  /* where that goes; NULL before the first CASE */
    int label;    /* that ends a DO */
    int depth;    /* of `branch` in the tree */
    bool in_else;
} OpenConstruct;

typedef struct Constructs {
    Arena *arena;
    Unit *unit;
    VEC(OpenConstruct) open;
} Constructs;

void constructs_start(Constructs *constructs, Arena *arena, Unit *unit);

/* The innermost construct that is open, or NULL. */
const Stmt *constructs_innermost(const Constructs *constructs);

/* `loop_label` is the label that a DO statement names. */
const char *constructs_add(Constructs *constructs, Stmt *stmt, int loop_label);
/* ELSE, ELSE IF, ELSEWHERE, or a STMT_CASE. */
const char *constructs_divide(Constructs *constructs, Stmt *stmt);
const char *constructs_close(Constructs *constructs, Stmt *end);

/* Adds the END or CONTAINS that closes the body. On failure sets the statement at fault. */
const char *constructs_finish(Constructs *constructs, Stmt *end, const Stmt **culprit);
/* Checks the labels, once all are known. */
const char *constructs_check_labels(Constructs *constructs, const Stmt **culprit);

#endif
