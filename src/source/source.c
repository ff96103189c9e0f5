#include "source/source.h"

#include "source/deck.h"
#include "source/file.h"
#include "source/reader.h"

#include <string.h>

enum { DEFAULT_FIXED_LENGTH = 72, DEFAULT_FREE_LENGTH = 132 };

typedef struct Suffix {
    const char *spelling;
    SourceForm form;
    bool preprocess;
    bool foreign; /* the compiler does not know it */
} Suffix;

static const Suffix suffixes[] = {
    {".f", FORM_FIXED, false, false},   {".for", FORM_FIXED, false, false},
    {".ftn", FORM_FIXED, false, false}, {".fpp", FORM_FIXED, true, false},
    {".F", FORM_FIXED, true, false},    {".FOR", FORM_FIXED, true, false},
    {".FTN", FORM_FIXED, true, false},  {".FPP", FORM_FIXED, true, false},
    {".f90", FORM_FREE, false, false},  {".f95", FORM_FREE, false, false},
    {".f03", FORM_FREE, false, false},  {".f08", FORM_FREE, false, false},
    {".F90", FORM_FREE, true, false},   {".F95", FORM_FREE, true, false},
    {".F03", FORM_FREE, true, false},   {".F08", FORM_FREE, true, false},
    {".fcm", FORM_FIXED, false, true},  {".FCM", FORM_FIXED, true, true},
};

/* What gfortran assumes under -x f95. */
static const Suffix other_suffix = {"", FORM_FREE, false, true};

static const Suffix *suffix_of(const char *path)
{
    const char *dot = strrchr(path, '.');

    for (size_t i = 0; dot && i < G_N_ELEMENTS(suffixes); i++)
        if (strcmp(dot, suffixes[i].spelling) == 0)
            return &suffixes[i];
    return &other_suffix;
}

bool source_has_fortran_suffix(const char *path)
{
    return suffix_of(path) != &other_suffix;
}

bool source_is_cm_fortran(const SourceFile *source)
{
    return source->options->cm_fortran ||
           g_ascii_strcasecmp(suffix_of(source->path)->spelling, ".fcm") == 0;
}

static SourceFile *source_new(Arena *arena, const char *path, const SourceOptions *options)
{
    SourceFile *source = ARENA_NEW(arena, SourceFile);

    source->path = arena_strdup(arena, path);
    source->options = options;
    source->form = options->form == FORM_BY_SUFFIX ? suffix_of(path)->form : options->form;
    bool fixed = source->form == FORM_FIXED;
    source->line_length = fixed ? options->fixed_line_length : options->free_line_length;
    if (source->line_length == 0)
        source->line_length = fixed ? DEFAULT_FIXED_LENGTH : DEFAULT_FREE_LENGTH;
    return source;
}

static const char *preprocess(Arena *arena, SourceFile *source)
{
    const Suffix *suffix = suffix_of(source->path);
    Choice choice = source->options->preprocess;
    const char *language = source->form == FORM_FIXED ? "f77-cpp-input" : "f95-cpp-input";

    if (choice == CHOICE_NO || (choice == CHOICE_DEFAULT && !suffix->preprocess))
        return NULL;
    return file_preprocess(arena, source, suffix->foreign ? language : NULL);
}

static SourceFile *finish(Arena *arena, SourceFile *source, const IncludedFiles *includes,
                          const char *fault, Diagnostics *diagnostics)
{
    if (fault) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, (Position){.file = source->path},
                        "cannot read this file: %s", fault);
        return NULL;
    }
    reader_read(arena, source, includes);
    return source;
}

SourceFile *source_read(Arena *arena, const char *path, const SourceOptions *options,
                        Diagnostics *diagnostics)
{
    SourceFile *source = source_new(arena, path, options);
    const char *fault = file_load(arena, path, &source->saved, &source->saved_length);

    source->text = source->saved;
    source->length = source->saved_length;
    if (!fault)
        fault = preprocess(arena, source);
    if (!fault && options->decks && !deck_expand(arena, source, diagnostics))
        return NULL;
    return finish(arena, source, NULL, fault, diagnostics);
}

SourceFile *source_from_text(Arena *arena, const char *path, const char *text, size_t length,
                             const IncludedFiles *includes, const SourceOptions *options,
                             Diagnostics *diagnostics)
{
    SourceFile *source = source_new(arena, path, options);
    const char *fault = length > SOURCE_MAX_BYTES ? file_too_large(arena) : NULL;

    source->text = fault ? "" : arena_strndup(arena, text, length);
    source->length = length;
    return finish(arena, source, includes, fault, diagnostics);
}

Position source_position(const SourceStatement *statement, int offset)
{
    int low = 0, high = statement->segments.count;

    if (high == 0)
        return statement->origin.position;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (statement->segments.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    Segment segment = statement->segments.items[low];
    segment.position.column += offset - segment.offset;
    return segment.position;
}
