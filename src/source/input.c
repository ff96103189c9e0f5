#include "source/input.h"

#include "source/file.h"

#include <stdlib.h>
#include <string.h>

enum { CONTROL_Z = 0x1a, LAST_LINE_NUMBER = 1 << 30 };

Extent source_content(const char *text, size_t length)
{
    Extent content = {text, text + length};

    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        content.begin += 3;
    for (const char *at = content.end; at > content.begin; at--) {
        if (at[-1] == CONTROL_Z)
            content.end = at - 1;
        else if (at[-1] && !g_ascii_isspace(at[-1]))
            break;
    }
    return content;
}

/* Where the number of a line marker is, or NULL. */
static const char *marker_number(const char *line)
{
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    if (g_str_has_prefix(line, "line"))
        line += strlen("line");
    line += strspn(line, " \t");
    return g_ascii_isdigit(*line) ? line : NULL;
}

bool source_is_marker(const char *line)
{
    return marker_number(line) != NULL;
}

void source_append_marker(GString *text, const char *file, int line)
{
    g_string_append_printf(text, "# %d \"", line);
    for (; *file; file++) {
        if (*file == '"' || *file == '\\')
            g_string_append_c(text, '\\');
        g_string_append_c(text, *file == '\n' || *file == '\r' ? '?' : *file);
    }
    g_string_append(text, "\"\n");
}

static void obey_marker(Arena *arena, InputFile *file, const char *number, const char *end)
{
    char *after;
    long line = strtol(number, &after, 10);
    const char *at = skip_blanks(after, end);

    file->line = (int)MIN(line, LAST_LINE_NUMBER);
    if (at >= end || *at != '"')
        return;
    char *name = arena_alloc(arena, (size_t)(end - at));
    file->name = name;
    for (at++; at < end && *at != '"'; at++) {
        at += *at == '\\' && at + 1 < end;
        *name++ = *at;
    }
    at = skip_blanks(at + (at < end), end);
    if (at < end)
        file->header_depth += (*at == '1') - (*at == '2' && file->header_depth);
}

static InputFile open_text(const char *path, const char *text, size_t length)
{
    Extent content = source_content(text, length);

    return (InputFile){content.begin, content.end, path, path, 1, 0};
}

/* Markers of the file's own would make the preprocessor's line numbers mean something else. */
static void index_saved_lines(Input *input)
{
    const char *saved = input->source->saved;
    Extent rest = source_content(saved, input->source->saved_length);

    while (rest.begin < rest.end) {
        const char *newline = memchr(rest.begin, '\n', (size_t)(rest.end - rest.begin));

        if (source_is_marker(rest.begin)) {
            input->saved_lines.count = 0;
            return;
        }
        VEC_PUSH(input->arena, &input->saved_lines, (int)(rest.begin - saved));
        rest.begin = newline ? newline + 1 : rest.end;
    }
    VEC_PUSH(input->arena, &input->saved_lines, (int)(rest.end - saved));
}

static int open_parentheses(Extent text)
{
    int count = 0;

    for (const char *at = text.begin; at < text.end; at++)
        count += (*at == '(') - (*at == ')');
    return count;
}

/* The preprocessor joins lines at a backslash, in a comment, and in the arguments of a macro. */
static bool expands_alone(Extent saved, Extent expanded)
{
    size_t length = (size_t)(saved.end - saved.begin);

    if (expanded.end - expanded.begin == saved.end - saved.begin &&
        memcmp(saved.begin, expanded.begin, length) == 0)
        return true;
    return !memchr(saved.begin, '\\', length) && !memmem(saved.begin, length, "/*", 2) &&
           !memmem(saved.begin, length, "*/", 2) &&
           open_parentheses(saved) == open_parentheses(expanded);
}

static void find_in_saved(Input *input, const InputFile *file, const Line *line)
{
    const SourceFile *source = input->source;
    Origin *origin = &input->outermost;

    origin->saved_begin = origin->begin;
    origin->saved_end = origin->end;
    origin->in_saved = source->text == source->saved;
    if (file->header_depth || file->line < 1 || file->line >= input->saved_lines.count)
        return;
    origin->saved_begin = input->saved_lines.items[file->line - 1];
    origin->saved_end = input->saved_lines.items[file->line];
    Extent saved = {source->saved + origin->saved_begin, source->saved + origin->saved_end};
    while (saved.end > saved.begin && (saved.end[-1] == '\n' || saved.end[-1] == '\r'))
        saved.end--;
    origin->in_saved = expands_alone(saved, (Extent){line->begin, line->end});
}

void input_start(Input *input, Arena *arena, SourceFile *source, const IncludedFiles *given)
{
    *input = (Input){.arena = arena, .source = source, .given = given, .bytes = source->length};
    input->files[0] = open_text(source->path, source->text, source->length);
    if (source->preprocessed && source->saved && !source->needs_expansion)
        index_saved_lines(input);
}

static void take_line(Input *input, InputFile *file, Line *line)
{
    const char *newline = memchr(file->next, '\n', (size_t)(file->end - file->next));
    const SourceFile *source = input->source;

    line->begin = file->next;
    line->end = newline ? newline : file->end;
    file->next = line->end + (newline != NULL);
    while (line->end > line->begin && line->end[-1] == '\r')
        line->end--;
    if (input->depth == 0) {
        input->outermost = (Origin){
            .begin = (int)(line->begin - source->text),
            .end = (int)(file->next - source->text),
            .starts_line = true,
            .ends_line = true,
            .from_header = file->header_depth && source->text != source->saved,
        };
        find_in_saved(input, file, line);
    }
    line->origin = input->outermost;
    line->origin.position = (Position){file->name, line->begin, file->line, 1};
    line->origin.last_line = file->line++;
    line->origin.included = input->depth > 0;
}

bool input_next(Input *input, Line *line)
{
    for (;;) {
        InputFile *file = &input->files[input->depth];

        if (file->next == file->end) {
            if (input->depth == 0)
                return false;
            input->depth--;
            continue;
        }
        take_line(input, file, line);
        if (*line->begin != '#')
            return true;
        const char *number = marker_number(line->begin);
        if (number)
            obey_marker(input->arena, file, number, line->end);
    }
}

static const IncludedFile *find_among(const IncludedFiles *files, const char *name)
{
    VEC_EACH (file, *files)
        if (strcmp(file->name, name) == 0)
            return file;
    return NULL;
}

static const char *load_included(Input *input, IncludedFile *file)
{
    if (input->given) {
        const IncludedFile *found = find_among(input->given, file->name);
        if (found)
            *file = *found;
    } else {
        file->path = file_find_included(input->arena, input->source, file->name);
    }
    if (!file->path)
        return "it was not found";
    return file->text ? NULL : file_load(input->arena, file->path, &file->text, &file->length);
}

static const char *check_limits(Input *input, const IncludedFile *file)
{
    for (int i = 0; i <= input->depth; i++)
        if (input->files[i].path == file->path)
            return "it includes itself";
    if (input->depth == SOURCE_MAX_INCLUDE_DEPTH)
        return arena_printf(input->arena, "INCLUDE lines nest more than %d deep",
                            SOURCE_MAX_INCLUDE_DEPTH);
    if (++input->inclusions > SOURCE_MAX_INCLUDES)
        return arena_printf(input->arena, "there are more than %d inclusions", SOURCE_MAX_INCLUDES);
    input->bytes += file->length;
    return input->bytes > SOURCE_MAX_BYTES ? file_too_large(input->arena) : NULL;
}

const char *input_include(Input *input, const char *name)
{
    const IncludedFile *known = find_among(&input->source->includes, name);
    IncludedFile file = known ? *known : (IncludedFile){.name = arena_strdup(input->arena, name)};
    const char *fault = known ? NULL : load_included(input, &file);

    if (!known && !fault)
        VEC_PUSH(input->arena, &input->source->includes, file);
    if (!fault) {
        fault = check_limits(input, &file);
        /* Past a limit the files that are open are abandoned, or a cycle would branch forever. */
        if (fault)
            input->depth = 0;
    }
    if (fault)
        return arena_printf(input->arena, "cannot include '%s': %s", name, fault);
    input->files[++input->depth] = open_text(file.path, file.text, file.length);
    return NULL;
}
