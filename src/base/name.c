#include "base/name.h"

#include <glib.h>
#include <string.h>

enum { RECENT_COUNT = 4096, CHUNK_BYTES = 1 << 16 };

static bool is_spelled(Name name, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!name[i] || name[i] != name_fold(text[i]))
            return false;
    return !name[length];
}

static Name intern(const char *lower)
{
    static GMutex lock;
    static GStringChunk *names;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    (void)locker;
    if (!names)
        names = g_string_chunk_new(CHUNK_BYTES);
    return g_string_chunk_insert_const(names, lower);
}

/* The table takes a lock, so each thread remembers the names that it met lately. */
Name name_intern(const char *text, size_t length)
{
    static _Thread_local Name recent[RECENT_COUNT];
    unsigned hash = 0;

    for (size_t i = 0; i < length; i++)
        hash = hash * 37 + (unsigned char)name_fold(text[i]);
    Name *slot = &recent[hash % RECENT_COUNT];
    if (!*slot || !is_spelled(*slot, text, length)) {
        g_autofree char *lower = g_ascii_strdown(text, (gssize)length);
        *slot = intern(lower);
    }
    return *slot;
}

Name name_of(const char *text)
{
    return name_intern(text, strlen(text));
}

bool name_is(Name name, const char *text)
{
    return name && strcmp(name, text) == 0;
}
