#include "source/cm_headers.h"

#include <string.h>

#define FOLDER "/usr/include/"

const char *cm_header_name(Arena *arena, const char *name)
{
    if (g_str_has_prefix(name, FOLDER))
        name += strlen(FOLDER);
    return g_str_has_prefix(name, "cm/") ? arena_printf(arena, "kapok/%s", name) : NULL;
}

GString *cm_headers_convert(const SourceFile *source)
{
    g_autoptr(GRegex) line =
        g_regex_new("^#[ \t]*include[ \t]*[<\"']((?:" FOLDER ")?cm/[\\w.-]+)[>\"'][^\r\n]*",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    Extent content = source_content(source->saved, source->saved_length);
    gssize length = content.end - content.begin;

    if (!g_regex_match_full(line, content.begin, length, 0, 0, NULL, NULL))
        return NULL;

    g_autofree char *converted =
        g_regex_replace(line, content.begin, length, 0, "      INCLUDE '\\1'", 0, NULL);
    GString *text = g_string_new(NULL);

    source_append_marker(text, source->path, 1);
    return g_string_append(text, converted);
}
