/* Turning lines into statements: what the two source forms and the directives share. */
#ifndef KAPOK_SOURCE_READER_H
#define KAPOK_SOURCE_READER_H

#include "source/draft.h"

typedef struct Reader {
    Arena *arena;
    SourceFile *source;
    Input input;
    Draft code, directive;
    GArray *statements;
    GArray *waiting; /* directives that follow the last line of `code` so far, or lie inside it */
    guint entangled; /* how many of those lie inside */
} Reader;

void reader_read(Arena *arena, SourceFile *source, const IncludedFiles *includes);

/* Begins a statement on that line, or continues the one that is open. */
void reader_begin(Reader *reader, const Line *line);
void reader_continue(Reader *reader, const Line *line);

/* Adds part of a line, which may hold several statements. Returns where its code ends. */
const char *reader_add(Reader *reader, const Line *line, const char *at, const char *end);

/* If that part of the line is an INCLUDE line, obeys it. */
bool reader_include(Reader *reader, const Line *line, const char *at, const char *end);

void reader_end_directive(Reader *reader);

/* Notes a line that starts with "!$"; returns whether the flags make it code. */
bool reader_conditional(Reader *reader);

void fixed_form_read(Reader *reader, const Line *line);
void free_form_read(Reader *reader, const Line *line);

/* If the line begins an OL/2 block, takes all its lines. */
bool ol2_lines_read(Reader *reader, const Line *first);

/* If the comment that starts at `at` is a directive, takes it. */
bool sentinel_read(Reader *reader, const Line *line, const char *at);

#endif
