/* Source files for a test, in a folder that GLib makes and removes. */
#ifndef KAPOK_TESTSUITE_SCRATCH_FILES_H
#define KAPOK_TESTSUITE_SCRATCH_FILES_H

#include "source/source.h"

#include <glib/gstdio.h>

typedef struct Fixture {
    Arena *arena;
    SourceOptions options;
    Diagnostics diagnostics;
} Fixture;

static inline void fixture_set_up(Fixture *fixture, gconstpointer unused)
{
    (void)unused;
    fixture->arena = arena_new();
    fixture->diagnostics.arena = fixture->arena;
    g_assert_cmpint(g_mkdir_with_parents(g_get_user_data_dir(), 0700), ==, 0);
    g_assert_cmpint(g_chdir(g_get_user_data_dir()), ==, 0);
}

static inline void fixture_tear_down(Fixture *fixture, gconstpointer unused)
{
    (void)unused;
    g_assert_cmpint(g_chdir("/"), ==, 0);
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
