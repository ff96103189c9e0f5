#include "base/name.h"

#include <glib.h>
#include <string.h>

Name name_intern(const char *text, size_t length)
{
    g_autofree char *lower = g_ascii_strdown(text, (gssize)length);

    return g_intern_string(lower);
}

Name name_of(const char *text)
{
    return name_intern(text, strlen(text));
}

bool name_is(Name name, const char *text)
{
    return name && strcmp(name, text) == 0;
}
