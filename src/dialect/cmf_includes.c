#include "dialect/cmf.h"
#include "source/input.h"

#include <string.h>

/* The file that an INCLUDE line names. */
static const IncludedFile *included_by(const SourceFile *source, const Line *line)
{
    const char *name = line->begin + strcspn(line->begin, "'\"") + 1;

    VEC_EACH (file, source->includes)
        if (name <= line->end && g_str_has_prefix(name, file->name) &&
            name[strlen(file->name)] == name[-1])
            return file;
    return NULL;
}

static void add_file(GString *text, const IncludedFile *file, const Line *line)
{
    Extent content = source_content(file->text, file->length);

    source_append_marker(text, file->path, 1);
    g_string_append_len(text, content.begin, content.end - content.begin);
    if (text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    source_append_marker(text, line->origin.position.file, line->origin.position.line + 1);
}

/* Replaces the outermost INCLUDE lines; NULL if there are none. */
static GString *inline_once(Arena *arena, const SourceFile *source)
{
    GString *text = NULL;
    SourceFile copy = *source;
    Input input;
    Line line = {0};
    int done = (int)(source_content(source->text, source->length).begin - source->text);

    input_start(&input, arena, &copy, NULL);
    VEC_EACH (statement, source->statements) {
        if (statement->error && !statement->length) {
            /* An INCLUDE line that failed is reported when this text is parsed. */
            if (text)
                g_string_free(text, true);
            return NULL;
        }
        if (!statement->origin.included || statement->origin.begin < done)
            continue;
        while (line.origin.end <= statement->origin.begin && input_next(&input, &line))
            ;

        const IncludedFile *file = line.begin ? included_by(source, &line) : NULL;

        if (!file)
            continue;
        if (!text) {
            text = g_string_new(NULL);
            source_append_marker(text, source->path, 1);
        }
        g_string_append_len(text, source->text + done, line.origin.begin - done);
        add_file(text, file, &line);
        done = line.origin.end;
    }
    return text ? g_string_append_len(text, source->text + done, (gssize)source->length - done)
                : NULL;
}

GString *cmf_inline_includes(const Tree *tree, Diagnostics *diagnostics)
{
    const SourceFile *source = tree->source;
    GString *text = NULL, *deeper;

    if (!source_is_cm_fortran(source))
        return NULL;

    Arena *arena = arena_new();

    while (source && (deeper = inline_once(arena, source))) {
        if (text)
            g_string_free(text, true);
        text = deeper;
        source = source_from_text(arena, source->path, text->str, text->len,
                                  &tree->source->includes, source->options, diagnostics);
    }
    arena_free(arena);
    return text;
}
