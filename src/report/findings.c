#include "report/findings.h"

#include "report/json.h"

#include <stdlib.h>
#include <string.h>

static void print_harmless(const char *text, FILE *stream)
{
    for (; *text; text++)
        fputc(g_ascii_iscntrl(*text) ? '?' : *text, stream);
}

static void print_message(const FindingsReport *report, Diagnostic said, const Rule *rule,
                          FILE *stream)
{
    static const char *const colours[] = {"\033[1;36m", "\033[1;35m", "\033[1;31m"};
    Position at = said.position;

    fputs(report->coloured ? "\033[1m" : "", stream);
    print_harmless(at.file ? at.file : "kapok", stream);
    if (at.line)
        fprintf(stream, ":%d:%d", at.line, MAX(at.column, 1));
    fprintf(stream, ": %s%s:%s ", report->coloured ? colours[said.severity] : "",
            severity_name(said.severity), report->coloured ? "\033[0m" : "");
    print_harmless(said.message, stream);
    if (rule)
        fprintf(stream, " [%s]", rule->name);
    fputc('\n', stream);
    if (at.line_text)
        position_print_line(at, stream);
}

static GString *findings_as_text(const FindingsReport *report)
{
    char *printed = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&printed, &length);

    if (!stream)
        g_error("out of memory");
    VEC_EACH (each, report->findings) {
        const Finding *finding = *each;
        print_message(report, (Diagnostic){finding->severity, finding->position, finding->message},
                      finding->rule, stream);
        VEC_EACH (note, finding->notes)
            print_message(report, (Diagnostic){SEVERITY_NOTE, note->position, note->message}, NULL,
                          stream);
    }
    fclose(stream);
    GString *text = g_string_new_len(printed, (gssize)length);
    free(printed);
    return text;
}

static json_t *json_of_message(Position position, const char *message)
{
    json_t *object = report_json_place(position);

    json_object_set_new(object, "column", json_integer(position.column));
    json_object_set_new(object, "message", report_json_string(message));
    return object;
}

static GString *findings_as_json(const FindingsReport *report)
{
    json_t *list = json_array();

    VEC_EACH (each, report->findings) {
        const Finding *finding = *each;
        json_t *object = json_of_message(finding->position, finding->message),
               *notes = json_array();
        VEC_EACH (note, finding->notes)
            json_array_append_new(notes, json_of_message(note->position, note->message));
        json_object_update_new(object, json_pack("{ss ss sb so}", "severity",
                                                 severity_name(finding->severity), "rule",
                                                 finding->rule->name, "fixable",
                                                 finding->fix.directive != NULL, "notes", notes));
        json_array_append_new(list, object);
    }
    return report_json_text(json_pack("{so}", "findings", list));
}

/* A workflow command ends at a newline, and its properties at a comma or colon. */
static void append_escaped(GString *text, const char *raw, const char *special)
{
    for (; *raw; raw++) {
        if (strchr(special, *raw))
            g_string_append_printf(text, "%%%02X", *raw);
        else
            g_string_append_c(text, g_ascii_iscntrl(*raw) ? '?' : *raw);
    }
}

static GString *findings_for_github(const FindingsReport *report)
{
    static const char *const commands[] = {"notice", "warning", "error"};
    static const char in_message[] = "%\r\n", in_property[] = "%\r\n:,";
    GString *text = g_string_new(NULL);

    VEC_EACH (each, report->findings) {
        const Finding *finding = *each;
        Position at = finding->position;
        g_string_append_printf(text, "::%s file=", commands[finding->severity]);
        append_escaped(text, at.file ? at.file : "", in_property);
        g_string_append_printf(text, ",line=%d,col=%d,title=%s::", MAX(at.line, 1),
                               MAX(at.column, 1), finding->rule->name);
        append_escaped(text, finding->message, in_message);
        VEC_EACH (note, finding->notes) {
            g_autofree char *line = g_strdup_printf("\n%s:%d: %s", note->position.file,
                                                    note->position.line, note->message);
            append_escaped(text, line, in_message);
        }
        g_string_append_c(text, '\n');
    }
    return text;
}

FindingsFormat *findings_format(const char *name)
{
    return g_str_equal(name, "text")     ? findings_as_text
           : g_str_equal(name, "json")   ? findings_as_json
           : g_str_equal(name, "sarif")  ? findings_as_sarif
           : g_str_equal(name, "github") ? findings_for_github
                                         : NULL;
}
