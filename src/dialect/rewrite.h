/* Changes within the statements of a file, other than included ones. */
#ifndef KAPOK_DIALECT_REWRITE_H
#define KAPOK_DIALECT_REWRITE_H

#include "emit/edits.h"
#include "program/program.h"

/* Offsets in the text of a statement. */
typedef struct Span {
    int begin, end;
} Span;
typedef VEC(Span) SpanList;

typedef struct Rewrite {
    Arena *arena;
    const SourceFile *source;
    Edits *edits;
    struct PatchList *patches; /* for each statement */
    bool changed;
} Rewrite;

/* A patch that overlaps an earlier one is dropped. Texts put at one place keep their order. */
void rewrite_patch(Rewrite *rewrite, const SourceStatement *statement, Span span,
                   const char *format, ...) __attribute__((format(printf, 4, 5)));
/* Puts declarations where the unit's own may begin. */
void rewrite_declare(Rewrite *rewrite, const Unit *unit, const Lines *lines);

/* Where `word`, in any case and with any blanks, stands at or after `offset` and its blanks. The
 * span is empty if it does not. */
Span span_of_word(const SourceStatement *statement, int offset, const char *word);
/* The first of those characters from `offset` on that is outside literals and inner brackets; a
 * bracket that closes an outer one ends the search too. */
int statement_find(const SourceStatement *statement, int offset, const char *characters);
/* The items between the bracket at `open` and its partner. */
SpanList statement_items(Arena *arena, const SourceStatement *statement, int open);
const char *span_text(Arena *arena, const SourceStatement *statement, Span span);

/* A walk over a readable unit's own statements and declarations. */
typedef struct Visit {
    Rewrite *rewrite;
    Diagnostics *diagnostics;
    const Unit *unit;
    const Stmt *stmt;
    const SourceStatement *statement; /* that holds what is being visited */
    int depth;                        /* for the visitor to use; it applies to all below */
    void *data;
    void (*on_stmt)(struct Visit *visit);
    void (*on_declaration)(struct Visit *visit, const Declaration *declaration);
    void (*on_expr)(struct Visit *visit, const Expr *expr);
} Visit;

void visit_unit(Visit visit);

/* Rewrites a file by calling `lower` for each readable unit and interface body, with a visit whose
 * rewrite, diagnostics and unit are set. NULL if nothing changes. */
GString *rewrite_units(const Tree *tree, Diagnostics *diagnostics, void (*lower)(Visit visit));

/* The name in a call of an external procedure that has no definition, if that
 * name is written in the statement; else an empty span. */
Span visit_undefined_call(const Visit *visit, const Expr *expr);

#endif
