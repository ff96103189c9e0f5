#include "check/silence.h"

#include <string.h>
#include <sys/stat.h>

bool rule_matches(const Rule *rule, const char *pattern)
{
    size_t length = strlen(pattern);

    return length && g_ascii_strncasecmp(rule->name, pattern, length) == 0 &&
           (!rule->name[length] || rule->name[length] == '-' || pattern[length - 1] == '-');
}

GHashTable *silence_new_cache(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static const GPtrArray *lines_of(GHashTable *cache, const char *path)
{
    GPtrArray *lines = g_hash_table_lookup(cache, path);
    g_autofree char *text = NULL;
    struct stat status;

    if (lines)
        return lines;
    lines = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(cache, (char *)path, lines);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > SOURCE_MAX_BYTES ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return lines;
    for (const char *at = text; *at; at += *at == '\n') {
        size_t length = strcspn(at, "\r\n");
        g_ptr_array_add(lines, g_strndup(at, length));
        at += length + (at[length] == '\r');
    }
    return lines;
}

static bool line_silences(const GPtrArray *lines, int number, const char *opening, const Rule *rule)
{
    if (number < 1 || (guint)number > lines->len)
        return false;
    g_autofree char *pattern =
        g_strconcat(opening, "\\s*kapok:\\s*ignore\\s+([\\w-]+(?:\\s*,\\s*[\\w-]+)*)", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, lines->pdata[number - 1], 0, &match))
        return false;
    g_autofree char *list = g_match_info_fetch(match, 1);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        if (rule_matches(rule, g_strstrip(*name)))
            return true;
    return false;
}

bool silence_covers(GHashTable *cache, const Finding *finding)
{
    static const char after_code[] = "^(?:[^'\"]|'[^']*'|\"[^\"]*\")*!";
    static const char alone[] = "^(?:[c*]|\\s*!)";
    Position at = finding->position;
    const GPtrArray *lines = at.file ? lines_of(cache, at.file) : NULL;

    return lines && (line_silences(lines, at.line, after_code, finding->rule) ||
                     line_silences(lines, at.line - 1, alone, finding->rule));
}
