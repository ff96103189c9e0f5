/* An explanation as lines that editors can jump from. */
#include "report/explanation.h"

/* Control characters in names and reasons must not steer a terminal or start a line. */
G_GNUC_PRINTF(2, 3) static void add_line(GString *text, const char *format, ...)
{
    size_t start = text->len;
    va_list arguments;

    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    for (size_t i = start; i < text->len; i++)
        if (g_ascii_iscntrl(text->str[i]))
            text->str[i] = '?';
    g_string_append_c(text, '\n');
}

static void add_statement(GString *text, Position at)
{
    const char *line = at.line_text ? at.line_text + strspn(at.line_text, " \t") : "";

    if (at.line)
        add_line(text, "    %s:%d: %.*s", at.file, at.line, (int)strcspn(line, "\r\n"), line);
}

static void add_loop(GString *text, const LoopPlan *loop)
{
    Position at = stmt_position(loop->loop);

    add_line(text, "%s:%d: %s (%s): %s", at.file, at.line, explanation_status_name(loop->status),
             loop->unit->name, loop->reason);
    if (loop->variable)
        add_line(text, "    variable: %s", loop->variable);
    add_statement(text, loop->source);
    if (loop->sink.line != loop->source.line || g_strcmp0(loop->sink.file, loop->source.file) != 0)
        add_statement(text, loop->sink);
    if (loop->remedy)
        add_line(text, "    remedy: %s", loop->remedy);
    VEC_EACH (line, loop->schedule)
        add_line(text, "    schedule: %s", *line);
}

GString *explanation_as_text(const Explanation *explanation)
{
    GString *text = g_string_new(NULL);

    VEC_EACH (loop, explanation->loops)
        add_loop(text, loop);
    VEC_EACH (skipped, explanation->skipped)
        add_line(text, "%s:%d: skipped: %s", skipped->position.file, skipped->position.line,
                 skipped->reason);
    add_line(text, "%s", explanation_summary(explanation));
    return text;
}
