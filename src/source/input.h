/* The physical lines of a text and of the files that it includes. */
#ifndef KAPOK_SOURCE_INPUT_H
#define KAPOK_SOURCE_INPUT_H

#include "source/source.h"

typedef struct Line {
    const char *begin, *end; /* without the line end */
    Origin origin;           /* as for a statement that fills the line */
} Line;

typedef struct InputFile {
    const char *next, *end;
    const char *path; /* where it was found */
    const char *name; /* as the last line marker has it */
    int line;         /* of `next` */
    int header_depth;
} InputFile;

typedef struct Input {
    Arena *arena;
    SourceFile *source;
    const IncludedFiles *given; /* NULL: look on disk */
    InputFile files[SOURCE_MAX_INCLUDE_DEPTH + 1];
    int depth;
    Origin outermost; /* of the last line taken from the text itself */
    size_t bytes;
    int inclusions;
    VEC(int) saved_lines; /* where each line of a preprocessed file begins, and its end */
} Input;

void input_start(Input *input, Arena *arena, SourceFile *source, const IncludedFiles *given);

/* Skips lines that begin with "#", obeying those that are markers. False at the end. */
bool input_next(Input *input, Line *line);

/* Makes the lines of that file come next. Returns what is wrong, or NULL. */
const char *input_include(Input *input, const char *name);

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f';
}

static inline const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

static inline const char *trim_blanks(const char *begin, const char *end)
{
    while (end > begin && is_blank(end[-1]))
        end--;
    return end;
}

#endif
