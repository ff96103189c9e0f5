#include "driver/cache.h"

#include "driver/path.h"
#include "driver/version.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Entries are spread over shelves, and each shelf is kept within its share of the limit, so that
 * a write never has to look at the whole cache. */
enum { SHELVES = 64, DEFAULT_MEGABYTES = 4096, SEAL_LENGTH = 32 };

typedef struct Entry {
    const char *path;
    gint64 size, used;
} Entry;

static bool is_private(const char *folder)
{
    struct stat status;

    return g_mkdir_with_parents(folder, 0700) == 0 && stat(folder, &status) == 0 &&
           status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
           access(folder, W_OK) == 0;
}

Cache cache_open(Arena *arena)
{
    const char *chosen = g_getenv("KAPOK_CACHE"), *size = g_getenv("KAPOK_CACHE_SIZE");
    const char *folder = chosen && *chosen
                             ? string_take(arena, g_canonicalize_filename(chosen, NULL))
                             : arena_printf(arena, "%s/kapok", g_get_user_cache_dir());
    gint64 megabytes = 0;

    if (!size || !g_ascii_string_to_signed(size, 10, 1, G_MAXINT, &megabytes, NULL))
        megabytes = DEFAULT_MEGABYTES;
    return (Cache){is_private(folder) ? folder : NULL, megabytes << 20};
}

static const char *entry_path(const Cache *cache, Arena *arena, const char *kind, const char *key)
{
    return arena_printf(arena, "%s/shelf-%02u/%s.%s", cache->folder, g_str_hash(key) % SHELVES, key,
                        kind);
}

/* An entry ends with a checksum of its name and contents, and of the version that wrote it. */
static const char *seal(Arena *arena, const char *path, Text text)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);

    g_checksum_update(sum, (const guchar *)KAPOK_VERSION, -1);
    g_checksum_update(sum, (const guchar *)path_name(path), -1);
    g_checksum_update(sum, (const guchar *)text.data, (gssize)text.length);
    return arena_strdup(arena, g_checksum_get_string(sum));
}

Text cache_get(const Cache *cache, Arena *arena, const char *kind, const char *key)
{
    const char *path = cache->folder ? entry_path(cache, arena, kind, key) : NULL;
    Text text = path ? text_read(arena, path) : (Text){0};

    if (text.length < SEAL_LENGTH)
        return (Text){0};
    text.length -= SEAL_LENGTH;
    if (!g_str_equal(text.data + text.length, seal(arena, path, text)))
        return (Text){0};
    utimensat(AT_FDCWD, path, NULL, 0);
    return text;
}

static int latest_first(const void *left, const void *right)
{
    gint64 first = ((const Entry *)left)->used, second = ((const Entry *)right)->used;

    return (first < second) - (first > second);
}

/* Removes the entries that have gone unused the longest, but never the latest. */
static void trim_shelf(const Cache *cache, Arena *arena, const char *shelf)
{
    g_autoptr(GDir) listing = g_dir_open(shelf, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    struct stat status;
    gint64 total = 0;

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        Entry entry = {.path = arena_printf(arena, "%s/%s", shelf, name)};
        if (stat(entry.path, &status) != 0)
            continue;
        entry.size = MAX(status.st_size, status.st_blocks * 512);
        entry.used = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, latest_first);
    for (guint i = 0; i < entries->len; i++) {
        total += g_array_index(entries, Entry, i).size;
        if (i > 0 && total > cache->limit / SHELVES)
            unlink(g_array_index(entries, Entry, i).path);
    }
}

void cache_put(const Cache *cache, const char *kind, const char *key, Text text)
{
    if (!cache->folder)
        return;
    Arena *arena = arena_new();
    const char *path = entry_path(cache, arena, kind, key);
    const char *shelf = path_folder(arena, path);
    if (!text_equal(text, cache_get(cache, arena, kind, key))) {
        g_autoptr(GString) sealed = g_string_new_len(text.data, (gssize)text.length);
        g_string_append(sealed, seal(arena, path, text));
        mkdir(shelf, 0700);
        text_write((Text){sealed->str, sealed->len}, path);
        trim_shelf(cache, arena, shelf);
    }
    arena_free(arena);
}

GVariant *cache_get_value(const Cache *cache, Arena *arena, const char *kind, const char *key,
                          const char *type)
{
    Text text = cache_get(cache, arena, kind, key);

    return text.data ? g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(type), text.data,
                                                                  text.length, FALSE, NULL, NULL))
                     : NULL;
}

void cache_put_value(const Cache *cache, const char *kind, const char *key, GVariant *value)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);

    cache_put(cache, kind, key, (Text){g_variant_get_data(held), g_variant_get_size(held)});
}
