#include "emit/edits.h"

#include "emit/layout.h"
#include "source/input.h"

#include <stdlib.h>
#include <string.h>

/* In the order that they take at one place. */
typedef enum EditKind { EDIT_AFTER, EDIT_DECLARE, EDIT_BEFORE, EDIT_REPLACE, EDIT_APPEND } EditKind;

typedef struct Edit {
    EditKind kind;
    int begin, end; /* the bytes that go */
    int sequence;
    Position neighbour;
    Lines lines;
} Edit;

struct Edits {
    Arena *arena;
    const SourceFile *source;
    bool expanded;
    const char *text;
    size_t length;
    VEC(Edit) list;
    VEC(const Origin *) unlabelled;
};

typedef struct Writer {
    Layout layout;
    const char *text; /* with the removed labels blanked out */
    int done, begin, end;
    bool displaced; /* the next original line needs a marker */
    Input lines;    /* tells where the original lines come from */
    Line line;
} Writer;

static bool edits_expansion(const SourceFile *source, EditBase base)
{
    return base == EDIT_EXPANDED_TEXT || !source->saved || source->needs_expansion;
}

Edits *edits_new(Arena *arena, const SourceFile *source, EditBase base)
{
    Edits *edits = ARENA_NEW(arena, Edits);

    edits->arena = arena;
    edits->source = source;
    edits->expanded = edits_expansion(source, base);
    edits->text = edits->expanded ? source->text : source->saved;
    edits->length = edits->expanded ? source->length : source->saved_length;
    return edits;
}

bool edits_can_reach(const SourceFile *source, EditBase base, const Origin *origin)
{
    return !origin->included && !origin->entangled &&
           (edits_expansion(source, base) || origin->in_saved);
}

static int begin_of(const Edits *edits, const Origin *origin)
{
    return edits->expanded ? origin->begin : origin->saved_begin;
}

static int end_of(const Edits *edits, const Origin *origin)
{
    return edits->expanded ? origin->end : origin->saved_end;
}

static void add(Edits *edits, EditKind kind, int begin, int end, Position neighbour,
                const Lines *lines)
{
    Edit edit = {kind, begin, end, edits->list.count, neighbour, *lines};

    VEC_PUSH(edits->arena, &edits->list, edit);
}

void edits_insert_before(Edits *edits, const Origin *origin, const Lines *lines)
{
    int place = begin_of(edits, origin);

    add(edits, EDIT_BEFORE, place, place, origin->position, lines);
}

void edits_declare_before(Edits *edits, const Origin *origin, const Lines *lines)
{
    int place = begin_of(edits, origin);

    if (lines->items.count)
        add(edits, EDIT_DECLARE, place, place, origin->position, lines);
}

void edits_insert_after(Edits *edits, const Origin *origin, const Lines *lines)
{
    int place = end_of(edits, origin);

    add(edits, EDIT_AFTER, place, place, origin->position, lines);
}

void edits_replace(Edits *edits, const Origin *first, const Origin *last, const Lines *lines)
{
    add(edits, EDIT_REPLACE, begin_of(edits, first), end_of(edits, last), first->position, lines);
}

void edits_remove_label(Edits *edits, const SourceStatement *statement)
{
    if (statement->label)
        VEC_PUSH(edits->arena, &edits->unlabelled, &statement->origin);
}

void edits_append(Edits *edits, const Lines *lines)
{
    int place = (int)(source_content(edits->text, edits->length).end - edits->text);

    add(edits, EDIT_APPEND, place, place, (Position){0}, lines);
}

/* In the margin of fixed form a label may have blanks between its digits. */
static void blank_label(char *at, bool in_margin)
{
    int length = (int)strcspn(at, "\t\n");

    if (!in_margin) {
        at += strcspn(at, "0123456789");
        length = (int)strspn(at, "0123456789");
    }
    for (int i = 0; i < length && (!in_margin || i < FIXED_MARGIN - 1); i++)
        if (g_ascii_isdigit(at[i]))
            at[i] = ' ';
}

static int compare_edits(const void *first, const void *second)
{
    const Edit *a = first, *b = second;

    if (a->begin != b->begin)
        return a->begin - b->begin;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->sequence - b->sequence;
}

static void end_line(const Writer *writer)
{
    GString *out = writer->layout.out;

    if (out->len > (gsize)(writer->layout.markers ? 0 : writer->begin) &&
        out->str[out->len - 1] != '\n')
        g_string_append(out, writer->layout.line_end);
}

/* What follows a semicolon keeps its columns, on which the meaning of fixed form depends. */
static void resume_line(const Writer *writer)
{
    const char *at = writer->text + writer->done, *line = at;

    while (line > writer->text + writer->begin && line[-1] != '\n')
        line--;
    int column = (int)(at - line);
    const char *tab = memchr(line, '\t', (size_t)MIN(column, FIXED_MARGIN));
    if (tab && writer->layout.source->form == FORM_FIXED)
        column = FIXED_MARGIN + (int)(at - tab - 1) - (tab[1] >= '1' && tab[1] <= '9');
    g_string_append_printf(writer->layout.out, "%*s", column, "");
}

/* Conditions and markers stay, since their other halves may lie outside what is dropped. */
static void drop_up_to(Writer *writer, int end)
{
    while (writer->done < end) {
        const char *line = writer->text + writer->done;
        const char *newline = memchr(line, '\n', (size_t)(end - writer->done));
        int length = newline ? (int)(newline + 1 - line) : end - writer->done;

        if (*line == '#' && !g_str_has_prefix(line + strspn(line, "# \t"), "include"))
            g_string_append_len(writer->layout.out, line, length);
        writer->done += length;
    }
}

/* Markers of the text's own that come next go first, so that the last word is this one's. */
static void restore_place(Writer *writer, int end)
{
    while (writer->line.origin.end <= writer->done)
        if (!input_next(&writer->lines, &writer->line))
            return;
    int begin = CLAMP(writer->line.origin.begin, writer->done, end);
    Position position = writer->line.origin.position;
    drop_up_to(writer, begin);
    source_append_marker(writer->layout.out, position.file, position.line);
}

static void copy_up_to(Writer *writer, int end)
{
    if (end <= writer->done)
        return;
    if (writer->displaced && writer->layout.markers)
        restore_place(writer, end);
    if (writer->displaced)
        resume_line(writer);
    g_string_append_len(writer->layout.out, writer->text + writer->done, end - writer->done);
    writer->done = end;
    writer->displaced = false;
}

static void write_edit(Writer *writer, const Edit *edit)
{
    copy_up_to(writer, edit->begin);
    end_line(writer);
    layout_lines(&writer->layout, &edit->lines, edit->neighbour);
    drop_up_to(writer, edit->end);
    writer->displaced = true;
}

static const char *line_end_of(const char *text, size_t length)
{
    const char *newline = memchr(text, '\n', length);

    return newline && newline > text && newline[-1] == '\r' ? "\r\n" : "\n";
}

GString *edits_apply(const Edits *edits)
{
    g_autofree char *text = g_memdup2(edits->text, edits->length + 1);
    g_autofree Edit *sorted = g_memdup2(edits->list.items, edits->list.count * sizeof(Edit));
    Extent content = source_content(text, edits->length);
    SourceFile source = *edits->source;
    Writer writer = {
        .layout = {g_string_sized_new(edits->length), &source, line_end_of(text, edits->length),
                   edits->expanded},
        .text = text,
        .begin = (int)(content.begin - text),
        .end = (int)(content.end - text),
        .displaced = edits->expanded,
    };

    VEC_EACH (origin, edits->unlabelled)
        blank_label(text + begin_of(edits, *origin),
                    source.form == FORM_FIXED && (*origin)->starts_line);
    writer.done = edits->expanded ? writer.begin : 0;
    input_start(&writer.lines, edits->arena, &source, NULL);
    if (sorted)
        qsort(sorted, (size_t)edits->list.count, sizeof(Edit), compare_edits);
    for (int i = 0; sorted && i < edits->list.count; i++)
        write_edit(&writer, &sorted[i]);
    /* The compiler refuses a Ctrl-Z, so only a file that is left alone keeps it. */
    copy_up_to(&writer, edits->expanded || sorted ? writer.end : (int)edits->length);
    return writer.layout.out;
}
