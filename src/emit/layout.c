#include "emit/layout.h"

#include "source/draft.h"

#include <string.h>

enum {
    FIXED_WIDTH = 72, /* lines are kept to these where the flags allow more */
    FREE_WIDTH = 100,
    LEAST_WIDTH = 24,
    INDENT_STEP = 2,
    HANGING_INDENT = 4,
    TAB_STOP = 8,
};

/* One statement or directive on its way into lines. */
typedef struct Wrapper {
    const Layout *layout;
    const LineItem *item;
    bool fixed;
    int label, indent;
    int width, limit; /* the wished and the greatest length of a line */
} Wrapper;

static int line_limit(const SourceFile *source)
{
    return source->line_length == UNLIMITED ? INT_MAX : MAX(source->line_length, LEAST_WIDTH);
}

static int line_width(const SourceFile *source)
{
    return MIN(line_limit(source), source->form == FORM_FIXED ? FIXED_WIDTH : FREE_WIDTH);
}

static void add_blanks(GString *out, int count)
{
    g_string_append_printf(out, "%*s", MAX(count, 0), "");
}

static void add_fixed_margin(const Wrapper *wrapper, bool first)
{
    GString *out = wrapper->layout->out;
    const char *sentinel = wrapper->item->sentinel;
    int field = FIXED_MARGIN - 1;

    if (sentinel) {
        bool has_comment_mark = (int)strlen(sentinel) == field;
        g_string_append_printf(out, "%s%s", has_comment_mark ? "" : "!", sentinel);
        field -= (int)strlen(sentinel) + !has_comment_mark;
    }
    if (first && wrapper->label && !sentinel)
        g_string_append_printf(out, "%*d", field, wrapper->label);
    else
        add_blanks(out, field);
    g_string_append_c(out, first ? ' ' : '&');
}

static void add_free_margin(const Wrapper *wrapper, bool first)
{
    GString *out = wrapper->layout->out;
    gsize start = out->len;

    if (wrapper->item->sentinel) {
        add_blanks(out, wrapper->indent);
        g_string_append_printf(out, "!%s ", wrapper->item->sentinel);
    } else if (first && wrapper->label) {
        g_string_append_printf(out, "%d ", wrapper->label);
    }
    add_blanks(out, wrapper->indent - (int)(out->len - start));
}

/* Begins a line and returns its length so far. After a cut the text has to go straight on. */
static int start_line(const Wrapper *wrapper, bool first, bool after_cut)
{
    GString *out = wrapper->layout->out;
    gsize start = out->len;

    if (wrapper->fixed)
        add_fixed_margin(wrapper, first);
    else
        add_free_margin(wrapper, first);
    if (wrapper->fixed && !after_cut && !wrapper->item->sentinel)
        add_blanks(out, wrapper->indent);
    if (!first && !after_cut)
        add_blanks(out, wrapper->item->sentinel ? 1 : HANGING_INDENT);
    if (after_cut && !wrapper->fixed)
        g_string_append_c(out, '&');
    return (int)(out->len - start);
}

/* For each offset, whether a line may end before it with blanks added round the break. */
static bool *find_breaks(Arena *arena, const char *text, int label)
{
    int length = (int)strlen(text);
    bool *breaks = ARENA_ARRAY(arena, bool, length + 1);
    Line line = {.begin = text, .end = text + length};
    Draft draft;

    draft_init(&draft);
    draft_open(&draft, &line);
    draft.statement.label = label;
    int understood = (int)(draft_add(&draft, &line, line.begin, line.end) - text);
    SourceStatement statement = draft_close(&draft, arena);
    draft_clear(&draft);
    for (int i = 1; i < understood; i++)
        breaks[i] = text[i] != ' ' && (text[i - 1] == ' ' || text[i - 1] == ',' ||
                                       (text[i - 1] == ')' && strchr("+-*", text[i])));
    VEC_EACH (literal, statement.literals)
        for (int i = literal->begin; i < literal->end; i++)
            breaks[i] &= i == literal->begin && !g_ascii_isalpha(text[i]);
    return breaks;
}

/* The length of the next piece if it can end at a break, or 0. */
static int piece_length(const bool *breaks, int length, int wished, int greatest)
{
    for (int i = MIN(wished, length - 1); i > 0; i--)
        if (breaks[i])
            return i;
    for (int i = MAX(wished, 1); i < length && i <= greatest; i++)
        if (breaks[i])
            return i;
    return 0;
}

/* Where there is no break the text is cut at the last column, so that fixed form pads nothing. */
static void add_wrapped(const Wrapper *wrapper, Arena *scratch)
{
    const Layout *layout = wrapper->layout;
    const char *text = wrapper->item->text + strspn(wrapper->item->text, " ");
    const char *mark = wrapper->fixed ? "" : " &";
    int length = (int)strlen(text), column = start_line(wrapper, true, false);
    const bool *breaks =
        column + length > wrapper->width ? find_breaks(scratch, text, wrapper->label) : NULL;

    while (breaks && column + length > wrapper->width) {
        int used = column + (int)strlen(mark);
        int piece = piece_length(breaks, length, wrapper->width - used, wrapper->limit - used);
        bool cut = piece == 0;

        if (cut && length <= wrapper->limit - column)
            break;
        if (cut)
            piece = MAX(1, wrapper->limit - column - !wrapper->fixed);
        /* A blank before a break may be the last character of a Hollerith constant. */
        bool blank = text[piece - 1] == ' ';
        bool spare = !cut && blank && wrapper->fixed && !layout->source->options->no_pad_source &&
                     wrapper->limit != INT_MAX;
        g_string_append_len(layout->out, text, piece - spare);
        g_string_append(layout->out, mark + (*mark && (cut || blank)));
        g_string_append(layout->out, layout->line_end);
        text += piece;
        breaks += piece;
        length -= piece;
        column = start_line(wrapper, false, cut);
    }
    g_string_append(layout->out, text);
    g_string_append(layout->out, layout->line_end);
}

/* Nothing in a comment may end its line, or mean something to the C preprocessor. */
static char *harmless(const char *text)
{
    char *copy = g_strdup(text);

    for (char *c = copy; *c; c++)
        if (g_ascii_iscntrl(*c) || *c == '\\' || (c[0] == '/' && c[1] == '*'))
            *c = ' ';
    return copy;
}

static void add_comment(const Wrapper *wrapper)
{
    const Layout *layout = wrapper->layout;
    g_autofree char *text = harmless(wrapper->item->text);
    int margin = wrapper->indent + (wrapper->fixed ? FIXED_MARGIN : (int)strlen("! "));
    const char *at = text;

    do {
        size_t length = strcspn(at, " ");
        while (at[length] &&
               margin + (int)(length + 1 + strcspn(at + length + 1, " ")) <= wrapper->width)
            length += 1 + strcspn(at + length + 1, " ");
        add_blanks(layout->out, wrapper->fixed ? 0 : wrapper->indent);
        g_string_append_c(layout->out, wrapper->fixed ? 'C' : '!');
        if (length)
            add_blanks(layout->out, wrapper->fixed ? margin - 1 : 1);
        g_string_append_len(layout->out, at, (gssize)length);
        g_string_append(layout->out, layout->line_end);
        at += length + strspn(at + length, " ");
    } while (*at);
}

/* How far the code on that line is indented, not counting the margin of fixed form. */
static int indentation(Position position, bool fixed)
{
    int column = 0;

    for (int i = 0; position.line_text && i < position.column - 1; i++) {
        char c = position.line_text[i];

        if (c == '\t')
            column += TAB_STOP - column % TAB_STOP;
        else if (c == ' ' || g_ascii_isdigit(c) || (fixed && column < FIXED_MARGIN))
            column++;
        else
            break;
    }
    return MAX(0, column - (fixed ? FIXED_MARGIN : 0));
}

void layout_lines(const Layout *layout, const Lines *lines, Position neighbour)
{
    const SourceFile *source = layout->source;
    Wrapper wrapper = {.layout = layout,
                       .fixed = source->form == FORM_FIXED,
                       .width = line_width(source),
                       .limit = line_limit(source)};
    int indent = indentation(neighbour, wrapper.fixed);
    Position place = neighbour;
    Arena *scratch = arena_new();

    VEC_EACH (item, lines->items) {
        indent -= item->closes * INDENT_STEP;
        wrapper.item = item;
        wrapper.indent = CLAMP(indent, 0, (wrapper.width - LEAST_WIDTH) / 2);
        indent += item->opens * INDENT_STEP;
        if (item->kind == ITEM_LABEL) {
            wrapper.label = item->label;
        } else if (item->kind == ITEM_LOCATION) {
            place = item->position;
        } else if (item->kind == ITEM_COMMENT) {
            add_comment(&wrapper);
        } else {
            if (layout->markers && place.file && place.line)
                source_append_marker(layout->out, place.file, place.line);
            add_wrapped(&wrapper, scratch);
            wrapper.label = item->sentinel ? wrapper.label : 0;
        }
    }
    if (wrapper.label) {
        wrapper.item = &(const LineItem){.text = "continue"};
        add_wrapped(&wrapper, scratch);
    }
    arena_free(scratch);
}
