/* A store of files by kind and key: private to its user, bounded, and safe to share between
 * builds. An entry that is missing or damaged is simply absent. Any thread may use it. */
#ifndef KAPOK_DRIVER_CACHE_H
#define KAPOK_DRIVER_CACHE_H

#include "driver/text.h"

typedef struct Cache {
    const char *folder; /* NULL if there is none: nothing is kept */
    gint64 limit;       /* bytes */
} Cache;

/* The cache that the environment asks for. */
Cache cache_open(Arena *arena);

/* A key is a hash. */
Text cache_get(const Cache *cache, Arena *arena, const char *kind, const char *key);
void cache_put(const Cache *cache, const char *kind, const char *key, Text text);

/* The value is only as long-lived as the arena. NULL if absent. */
GVariant *cache_get_value(const Cache *cache, Arena *arena, const char *kind, const char *key,
                          const char *type);
/* Consumes a floating value. */
void cache_put_value(const Cache *cache, const char *kind, const char *key, GVariant *value);

#endif
