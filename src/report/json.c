#include "report/json.h"

json_t *report_json_string(const char *text)
{
    if (!text)
        return json_null();
    if (g_utf8_validate(text, -1, NULL))
        return json_string(text);
    g_autofree char *converted = g_convert(text, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
    return converted ? json_string(converted) : json_null();
}

json_t *report_json_place(Position position)
{
    return json_pack("{so si}", "file", report_json_string(position.file), "line", position.line);
}

static int append(const char *part, size_t length, void *text)
{
    g_string_append_len(text, part, (gssize)length);
    return 0;
}

GString *report_json_text(json_t *value)
{
    GString *text = g_string_new(NULL);

    json_dump_callback(value, append, text, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(value);
    return g_string_append_c(text, '\n');
}
