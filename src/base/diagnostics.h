/* Places in the user's files, and messages about them. */
#ifndef KAPOK_BASE_DIAGNOSTICS_H
#define KAPOK_BASE_DIAGNOSTICS_H

#include "base/arena.h"

#include <stdio.h>

typedef struct Position {
    const char *file;
    const char *line_text; /* start of the line, which ends at a newline or NUL; may be NULL */
    int line, column;      /* from 1; 0 when not known */
} Position;

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Diagnostic {
    Severity severity;
    Position position;
    const char *message;
} Diagnostic;

typedef struct Diagnostics {
    Arena *arena;
    VEC(Diagnostic) list;
    int errors;
} Diagnostics;

void diagnostics_add(Diagnostics *diagnostics, Severity severity, Position position,
                     const char *format, ...) __attribute__((format(printf, 4, 5)));

const char *severity_name(Severity severity);

/* Prints the line, which must be known, and a caret. */
void position_print_line(Position at, FILE *stream);

/* Prints "file:line:column: severity: message", the line, and a caret. */
void diagnostic_print(const Diagnostic *diagnostic, FILE *stream);

#endif
