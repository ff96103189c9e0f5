/* What the readers and checkers of CMF$ directives share. */
#ifndef KAPOK_PROGRAM_LAYOUT_PRIVATE_H
#define KAPOK_PROGRAM_LAYOUT_PRIVATE_H

#include "program/layout.h"
#include "program/resolver.h"
#include "syntax/directive.h"

typedef struct Layouts {
    LayoutFindings findings; /* within units */
} Layouts;

/* A directive that is being read. */
typedef struct Reading {
    Arena *arena;
    LayoutFindings *findings;
    Scope *scope;
    const Stmt *stmt;
} Reading;

/* Adds an error at that offset in the directive, and returns false. */
bool layout_refuse(const Reading *reading, const char *rule, int offset, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Makes the latest finding point at another place too. */
void layout_cite(LayoutFindings *findings, Position other, const char *message);

/* The array that a directive names; NULL, with a finding unless it is unknown, if there is none. */
Symbol *layout_find_array(const Reading *reading, Name name, int offset);

/* Whether the directive may give that array a layout; if not, there is a finding. */
bool layout_is_free(const Reading *reading, const Symbol *array, int offset, bool aligning);

/* layout_directive.c and layout_align.c */
void layout_read_array(const Reading *reading, const Clause *clause);
void layout_read_alignment(const Reading *reading);
/* Once all of a scope's directives are read: follows an aligned array's chain to its root. */
void layout_follow_chain(Layout *layout);

#endif
