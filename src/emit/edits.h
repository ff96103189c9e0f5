/* Changes to the text of a source file, collected and then applied at once. */
#ifndef KAPOK_EMIT_EDITS_H
#define KAPOK_EMIT_EDITS_H

#include "source/source.h"

#include <glib.h>

typedef enum EditBase {
    EDIT_SAVED_TEXT,   /* the file as the user saved it, unless it `needs_expansion` */
    EDIT_EXPANDED_TEXT /* SourceFile.text; line markers keep every line's origin */
} EditBase;

/* Generated lines: statements and comments, laid out for the file's form only when applied. */
typedef struct Lines Lines;
typedef struct Edits Edits;

Lines *lines_new(Arena *arena);
/* Adds one statement of any length; it is wrapped as needed. */
void lines_add(Lines *lines, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds a statement and indents those after it; or ends that indentation and adds one. */
void lines_open(Lines *lines, const char *format, ...) __attribute__((format(printf, 2, 3)));
void lines_close(Lines *lines, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds a statement, such as ELSE, one level out. */
void lines_divide(Lines *lines, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Sets the elements of an array of zeros from number `first` on, to a list of expressions. `rest`
 * follows the first subscript. The compiler takes far longer over an array constructor. */
void lines_fill(Lines *lines, const char *array, int first, const char *rest, const char *list);
void lines_comment(Lines *lines, const char *text);
/* Adds a directive; `sentinel` is "$omp", "$" or "gcc$". */
void lines_directive(Lines *lines, const char *sentinel, const char *text);
/* Gives the next statement a label. */
void lines_label(Lines *lines, int label);
/* Messages and debug information about the statements that follow will name this place. */
void lines_locate(Lines *lines, Position position);
void lines_append(Lines *lines, const Lines *more);

Edits *edits_new(Arena *arena, const SourceFile *source, EditBase base);
/* Whether lines can be put before and after that statement, and it can be replaced. */
bool edits_can_reach(const SourceFile *source, EditBase base, const Origin *origin);
/* Lines put at one place come out in the order of these calls, but those after a statement always
 * precede those before the next. For an included statement the place is the INCLUDE line; under
 * EDIT_SAVED_TEXT any origin has to be `in_saved`. */
void edits_insert_before(Edits *edits, const Origin *origin, const Lines *lines);
void edits_insert_after(Edits *edits, const Origin *origin, const Lines *lines);
/* These go ahead of whatever else is inserted before the statement. */
void edits_declare_before(Edits *edits, const Origin *origin, const Lines *lines);
void edits_replace(Edits *edits, const Origin *first, const Origin *last, const Lines *lines);
void edits_remove_label(Edits *edits, const SourceStatement *statement);
void edits_append(Edits *edits, const Lines *lines);
GString *edits_apply(const Edits *edits);

#endif
