#include "driver/workspace.h"

#include "driver/scratch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_FILES = 200000, MOST_MEGABYTES = 4096 };

typedef struct Listing {
    StringList files;
    gint64 bytes;
} Listing;

static bool is_too_large(const Listing *listing)
{
    return listing->files.count > MOST_FILES || listing->bytes >> 20 > MOST_MEGABYTES;
}

/* Follows no link, and stops once the folder has proved too large. */
static void list_files(Arena *arena, const char *folder, Listing *listing)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    struct stat status;

    for (const char *name;
         entries && !is_too_large(listing) && (name = g_dir_read_name(entries));) {
        const char *path = arena_printf(arena, "%s/%s", folder, name);
        if (lstat(path, &status) != 0)
            continue;
        listing->bytes += status.st_size;
        if (S_ISDIR(status.st_mode))
            list_files(arena, path, listing);
        else
            VEC_PUSH(arena, &listing->files, path);
    }
}

const char *workspace_objection(const Driver *driver)
{
    const char *here = string_take(driver->arena, realpath(".", NULL));
    Listing listing = {0};

    if (!here || g_str_equal(here, "/") ||
        g_str_has_prefix(driver->scratch, arena_printf(driver->arena, "%s/", here)))
        return "it holds the temporary folder";
    list_files(driver->arena, ".", &listing);
    return is_too_large(&listing) ? arena_printf(driver->arena, "it has over %d files or %d MB",
                                                 MOST_FILES, MOST_MEGABYTES)
                                  : NULL;
}

const char *workspace_copy(Driver *driver, const char *folder)
{
    const char *copy = scratch_path(driver, driver->arena, "copy");
    StringList words = {0};

    words_add(driver->arena, &words, "cp", "-RP", "--preserve=mode,timestamps", "--reflink=auto",
              arena_printf(driver->arena, "%s/.", folder), copy, NULL);
    return process_run_words(driver->arena, words) == 0 ? copy : NULL;
}

void workspace_detach(Arena *arena, const char *folder)
{
    static const char *const generated[] = {"CMakeCache.txt", "CMakeFiles", "Makefile",
                                            "build.ninja", "meson-private"};
    Listing listing = {0};

    list_files(arena, folder, &listing);
    VEC_EACH (file, listing.files) {
        bool meson = g_str_has_suffix(*file, "/meson-private/coredata.dat");
        if (!meson && !g_str_has_suffix(*file, "/CMakeCache.txt"))
            continue;
        const char *top = path_folder(arena, meson ? path_folder(arena, *file) : *file);
        for (size_t i = 0; i < G_N_ELEMENTS(generated); i++)
            scratch_remove(arena_printf(arena, "%s/%s", top, generated[i]));
    }
}

/* A link is replaced by a copy, so that what it leads to keeps its time. */
static void touch(Arena *arena, const char *path)
{
    Text linked = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? text_read(arena, path) : (Text){0};
    gint64 now = g_get_real_time();
    struct timespec time = {now / G_USEC_PER_SEC, now % G_USEC_PER_SEC * 1000};

    if (linked.data && remove(path) == 0)
        text_write(linked, path);
    utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, AT_SYMLINK_NOFOLLOW);
}

void workspace_touch(Arena *arena, const char *folder, const StringList *names)
{
    Listing listing = {0};

    list_files(arena, folder, &listing);
    VEC_EACH (file, listing.files)
        if (names ? words_contain(*names, path_name(*file)) : source_has_fortran_suffix(*file))
            touch(arena, *file);
    /* Files get their times from a coarser clock, which must catch up before anything is built. */
    g_usleep(G_USEC_PER_SEC / 50);
}

StringList workspace_written(Arena *arena, const char *original, const char *copy)
{
    Listing listing = {0};
    StringList written = {0};
    struct stat before, after;

    list_files(arena, copy, &listing);
    VEC_EACH (file, listing.files) {
        const char *name = *file + strlen(copy) + 1;
        if (lstat(*file, &after) == 0 && S_ISREG(after.st_mode) &&
            (lstat(arena_printf(arena, "%s/%s", original, name), &before) != 0 ||
             memcmp(&before.st_mtim, &after.st_mtim, sizeof after.st_mtim) != 0))
            VEC_PUSH(arena, &written, name);
    }
    words_sort(&written);
    return written;
}
