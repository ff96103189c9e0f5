#include "source/reader.h"

#include "base/name.h"

#include <string.h>

enum { LABEL_DIGITS = 5 };

void reader_end_directive(Reader *reader)
{
    if (!reader->directive.open)
        return;
    if (reader->directive.continues)
        draft_fail(&reader->directive, "no line continues this directive");
    SourceStatement directive = draft_close(&reader->directive, reader->arena);
    g_array_append_val(reader->waiting, directive);
}

static void end_statement(Reader *reader)
{
    reader_end_directive(reader);
    if (reader->code.open) {
        SourceStatement statement = draft_close(&reader->code, reader->arena);
        if (statement.length || statement.error)
            g_array_append_val(reader->statements, statement);
    }
    if (reader->waiting->len) {
        g_array_append_vals(reader->statements, reader->waiting->data, reader->waiting->len);
        g_array_set_size(reader->waiting, 0);
        reader->entangled = 0;
    }
}

void reader_begin(Reader *reader, const Line *line)
{
    end_statement(reader);
    draft_open(&reader->code, line);
}

static void entangle(GArray *statements, guint index)
{
    g_array_index(statements, SourceStatement, index).origin.entangled = true;
}

void reader_continue(Reader *reader, const Line *line)
{
    Draft *code = &reader->code;

    reader_end_directive(reader);
    while (reader->entangled < reader->waiting->len)
        entangle(reader->waiting, reader->entangled++);
    if (!code->open)
        draft_open(code, line);
    /* Nothing can be put at a semicolon that only a continuation mark follows. */
    if (code->text->len == 0 && !code->statement.origin.starts_line && reader->statements->len) {
        code->statement.origin.entangled = true;
        entangle(reader->statements, reader->statements->len - 1);
    }
}

static const char *take_label(Draft *code, const char *at, const char *end)
{
    const char *digits = skip_blanks(at, end), *after = digits;
    int label = 0;

    for (; after < end && after - digits < LABEL_DIGITS && g_ascii_isdigit(*after); after++)
        label = 10 * label + (*after - '0');
    if (label == 0 || (after < end && !is_blank(*after) && *after != '&'))
        return at;
    code->statement.label = label;
    return after;
}

/* Ends a statement at a semicolon, and begins the next. */
static const char *divide(Reader *reader, const Line *line, const char *at, const char *end)
{
    Origin *origin = &reader->code.statement.origin;
    const char *next = at;

    while (next < end && (*next == ';' || is_blank(*next)))
        next++;
    while (at + 1 < next && memchr(at + 1, ';', (size_t)(next - at - 1)))
        at++;
    int offset = line->origin.begin + (int)(at + 1 - line->begin);
    bool whole_lines = line->origin.included;
    if (reader->code.text->len == 0)
        return next;
    if (!whole_lines && next < end && *next != '!') {
        origin->end = origin->saved_end = offset;
        origin->in_saved &= !reader->source->preprocessed;
        origin->ends_line = false;
    }
    reader_begin(reader, line);
    if (!whole_lines) {
        origin->begin = origin->saved_begin = offset;
        origin->in_saved &= !reader->source->preprocessed;
        origin->starts_line = false;
    }
    return next;
}

const char *reader_add(Reader *reader, const Line *line, const char *at, const char *end)
{
    Draft *code = &reader->code;
    bool free_form = reader->source->form == FORM_FREE;

    for (;;) {
        bool labelled = code->text->len == 0 && (free_form || !code->statement.origin.starts_line);
        if (labelled && !code->statement.label)
            at = take_label(code, at, end);
        at = free_form ? draft_add_free(code, line, at, end) : draft_add(code, line, at, end);
        if (at == end || *at != ';')
            return at;
        at = divide(reader, line, at, end);
    }
}

bool reader_include(Reader *reader, const Line *line, const char *at, const char *end)
{
    for (const char *word = "include"; *word; word++) {
        at = skip_blanks(at, end);
        if (at == end || name_fold(*at++) != *word)
            return false;
    }
    at = skip_blanks(at, end);
    if (at == end || (*at != '\'' && *at != '"'))
        return false;
    const char *close = memchr(at + 1, *at, (size_t)(end - at - 1));
    const char *after = close ? skip_blanks(close + 1, end) : NULL;
    if (!after || (after < end && *after != '!'))
        return false;
    reader_end_directive(reader);
    g_autofree char *name = g_strndup(at + 1, (gsize)(close - at - 1));
    const char *fault = input_include(&reader->input, name);
    if (fault) {
        reader_begin(reader, line);
        draft_add(&reader->code, line, at, at);
        draft_fail(&reader->code, fault);
    }
    return true;
}

bool reader_conditional(Reader *reader)
{
    const SourceOptions *options = reader->source->options;

    reader->source->has_sentinels = true;
    return options->openmp || options->openmp_simd;
}

static void keep_statements(Reader *reader)
{
    SourceFile *source = reader->source;
    size_t size = reader->statements->len * sizeof(SourceStatement);

    source->statements.count = (int)reader->statements->len;
    if (size)
        source->statements.items =
            memcpy(arena_alloc(reader->arena, size), reader->statements->data, size);
}

void reader_read(Arena *arena, SourceFile *source, const IncludedFiles *includes)
{
    g_autoptr(GArray) statements = g_array_new(false, false, sizeof(SourceStatement));
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(SourceStatement));
    Reader reader = {
        .arena = arena, .source = source, .statements = statements, .waiting = waiting};
    Line line;

    input_start(&reader.input, arena, source, includes);
    draft_init(&reader.code);
    draft_init(&reader.directive);
    while (input_next(&reader.input, &line)) {
        if (ol2_lines_read(&reader, &line))
            continue;
        if (source->form == FORM_FIXED)
            fixed_form_read(&reader, &line);
        else
            free_form_read(&reader, &line);
    }
    end_statement(&reader);
    keep_statements(&reader);
    draft_clear(&reader.code);
    draft_clear(&reader.directive);
}
