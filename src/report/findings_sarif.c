/* Findings in SARIF 2.1.0. */
#include "report/findings.h"
#include "report/json.h"

#include <string.h>

/* In a message, square brackets would make a link and braces a placeholder. */
static json_t *message_of(const char *raw)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (; *raw; raw++) {
        if (strchr("[]\\{}", *raw))
            g_string_append_c(text, strchr("{}", *raw) ? *raw : '\\');
        g_string_append_c(text, *raw);
    }
    return json_pack("{so}", "text", report_json_string(text->str));
}

static int column_in_characters(Position at)
{
    int bytes = MAX(at.column - 1, 0);
    bool is_utf8 = at.line_text && (int)strcspn(at.line_text, "\r\n") >= bytes &&
                   g_utf8_validate(at.line_text, bytes, NULL);

    return (is_utf8 ? (int)g_utf8_strlen(at.line_text, bytes) : bytes) + 1;
}

static json_t *location_of(Position at)
{
    const char *file = at.file ? at.file : "";
    g_autofree char *path = g_uri_escape_string(file, "/", false);
    g_autofree char *uri = g_strconcat(g_path_is_absolute(file) ? "file://" : "", path, NULL);
    json_t *region = at.line > 0 ? json_pack("{si si}", "startLine", at.line, "startColumn",
                                             column_in_characters(at))
                                 : NULL;

    return json_pack("{s{s{ss} so*}}", "physicalLocation", "artifactLocation", "uri", uri, "region",
                     region);
}

static json_t *result_of(const Finding *finding, guint rule_index)
{
    json_t *related = json_array();

    VEC_EACH (note, finding->notes) {
        json_t *location = location_of(note->position);
        json_object_set_new(location, "id", json_integer(note - finding->notes.items));
        json_object_set_new(location, "message", message_of(note->message));
        json_array_append_new(related, location);
    }
    return json_pack("{ss si ss so s[o] so}", "ruleId", finding->rule->name, "ruleIndex",
                     rule_index, "level", severity_name(finding->severity), "message",
                     message_of(finding->message), "locations", location_of(finding->position),
                     "relatedLocations", related);
}

GString *findings_as_sarif(const FindingsReport *report)
{
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    json_t *rules = json_array(), *results = json_array();

    VEC_EACH (finding, report->findings) {
        const Rule *rule = (*finding)->rule;
        guint index = used->len;
        if (!g_ptr_array_find(used, rule, &index)) {
            g_ptr_array_add(used, (gpointer)rule);
            json_array_append_new(rules, json_pack("{ss so}", "id", rule->name, "shortDescription",
                                                   message_of(rule->summary)));
        }
        json_array_append_new(results, result_of(*finding, index));
    }
    return report_json_text(json_pack("{ss ss s[{s{s{ss ss so}} ss so}]}", "$schema",
                                      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                                      "schemas/sarif-schema-2.1.0.json",
                                      "version", "2.1.0", "runs", "tool", "driver", "name", "kapok",
                                      "version", report->version, "rules", rules, "columnKind",
                                      "unicodeCodePoints", "results", results));
}
