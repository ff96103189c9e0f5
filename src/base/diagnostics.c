#include "base/diagnostics.h"

#include <glib.h>
#include <string.h>

enum { WIDEST_LINE = 200 };

void diagnostics_add(Diagnostics *diagnostics, Severity severity, Position position,
                     const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Diagnostic added = {severity, position, arena_vprintf(diagnostics->arena, format, arguments)};
    va_end(arguments);
    VEC_PUSH(diagnostics->arena, &diagnostics->list, added);
    diagnostics->errors += severity == SEVERITY_ERROR;
}

const char *severity_name(Severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};

    return names[severity];
}

/* Control characters are shown as '?', so that source text cannot steer a terminal. Of a very long
 * line only the part round the column is shown. */
void position_print_line(Position at, FILE *stream)
{
    int length = (int)strcspn(at.line_text, "\r\n"), caret = MIN(at.column - 1, length);
    int first = caret < WIDEST_LINE ? 0 : caret - WIDEST_LINE / 2;

    for (int i = first; i < MIN(length, first + WIDEST_LINE); i++) {
        char c = at.line_text[i];
        fputc(g_ascii_iscntrl(c) && c != '\t' ? '?' : c, stream);
    }
    fputc('\n', stream);
    for (int i = first; i < caret; i++)
        fputc(at.line_text[i] == '\t' ? '\t' : ' ', stream);
    fputs("^\n", stream);
}

void diagnostic_print(const Diagnostic *diagnostic, FILE *stream)
{
    Position at = diagnostic->position;

    fputs(at.file ? at.file : "kapok", stream);
    if (at.line)
        fprintf(stream, ":%d", at.line);
    if (at.line && at.column)
        fprintf(stream, ":%d", at.column);
    fprintf(stream, ": %s: %s\n", severity_name(diagnostic->severity), diagnostic->message);
    if (at.line_text)
        position_print_line(at, stream);
}
