/* Source files for a test, in a temporary folder. */
#ifndef KAPOK_TESTSUITE_SCRATCH_FILES_H
#define KAPOK_TESTSUITE_SCRATCH_FILES_H

#include "source/source.h"

#include <ftw.h>
#include <glib/gstdio.h>

typedef struct Fixture {
    Arena *arena;
    SourceOptions options;
    Diagnostics diagnostics;
    char *folder;
} Fixture;

static inline void fixture_set_up(Fixture *fixture, gconstpointer unused)
{
    (void)unused;
    fixture->arena = arena_new();
    fixture->diagnostics.arena = fixture->arena;
    fixture->folder = g_dir_make_tmp("kapok-test-XXXXXX", NULL);
    g_assert_nonnull(fixture->folder);
    g_assert_cmpint(g_chdir(fixture->folder), ==, 0);
}

static inline int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                               G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    return g_remove(path);
}

static inline void fixture_tear_down(Fixture *fixture, gconstpointer unused)
{
    (void)unused;
    g_assert_cmpint(g_chdir("/"), ==, 0);
    g_assert_cmpint(nftw(fixture->folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS), ==, 0);
    g_free(fixture->folder);
    arena_free(fixture->arena);
}

#define FIXTURE_TEST(name) static void name(Fixture *f, G_GNUC_UNUSED gconstpointer unused)
#define FIXTURE_ADD(area, name) \
    g_test_add("/" area "/" #name, Fixture, NULL, fixture_set_up, name, fixture_tear_down)

static inline void save(const char *path, const char *text)
{
    (void)g_remove(path);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static inline SourceFile *read_saved(Fixture *f, const char *path, const char *text)
{
    save(path, text);
    SourceFile *source = source_read(f->arena, path, &f->options, &f->diagnostics);
    g_assert_nonnull(source);
    return source;
}

static inline const char *repeated(Fixture *f, const char *text, int count)
{
    g_autoptr(GString) all = g_string_new(NULL);

    while (count-- > 0)
        g_string_append(all, text);
    return arena_strdup(f->arena, all->str);
}

#endif
