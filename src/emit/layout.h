/* Generated lines, set in the form and width of a source file. */
#ifndef KAPOK_EMIT_LAYOUT_H
#define KAPOK_EMIT_LAYOUT_H

#include "emit/edits.h"

typedef enum ItemKind { ITEM_STATEMENT, ITEM_COMMENT, ITEM_LABEL, ITEM_LOCATION } ItemKind;

typedef struct LineItem {
    ItemKind kind;
    const char *text;
    const char *sentinel; /* of a directive, or of a statement that only OpenMP sees */
    bool closes, opens;   /* a level of indentation */
    int label;
    Position position;
} LineItem;

struct Lines {
    Arena *arena;
    VEC(LineItem) items;
};

typedef struct Layout {
    GString *out;
    const SourceFile *source;
    const char *line_end;
    bool markers;
} Layout;

/* `neighbour` gives the indentation, and the place that markers name at first; it may be zeros. */
void layout_lines(const Layout *layout, const Lines *lines, Position neighbour);

#endif
