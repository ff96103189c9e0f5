/* The driver's readers: flags, command lines, the cache, binaries and program output. */
#include "driver/binary.h"
#include "driver/comparison.h"
#include "driver/flags.h"
#include "driver/scratch.h"

#include <string.h>

typedef struct Fixture {
    Arena *arena;
} Fixture;

static StringList split(Arena *arena, const char *line)
{
    g_auto(GStrv) parts = g_strsplit(line, " ", -1);
    StringList words = {0};

    for (char **part = parts; *part; part++)
        VEC_PUSH(arena, &words, arena_strdup(arena, *part));
    return words;
}

static const SourceOptions *options_of(Arena *arena, const char *flags)
{
    return flags_interpret(arena, split(arena, flags), &(Compiler){.is_gnu = true});
}

static void test_flags(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    Arena *arena = fixture->arena;

    g_assert_cmpint(options_of(arena, "-ffixed-line-length-132")->fixed_line_length, ==, 132);
    g_assert_cmpint(options_of(arena, "-ffixed-line-length-none")->fixed_line_length, ==,
                    UNLIMITED);
    g_assert_cmpint(options_of(arena, "-fdefault-real-8")->default_double, ==, 16);
    g_assert_cmpint(options_of(arena, "-fdefault-real-8 -fdefault-double-8")->default_double, ==,
                    8);
    g_assert_true(options_of(arena, "-fno-automatic")->no_automatic);
    g_assert_false(options_of(arena, "-fno-automatic -fautomatic")->no_automatic);
    g_assert_true(options_of(arena, "-O2 -Ofast")->associative_math);
    g_assert_false(options_of(arena, "-Ofast -O2")->associative_math);
    g_assert_false(options_of(arena, "-fno-fast-math -Ofast")->associative_math);
}

static void test_meaning(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    Arena *arena = fixture->arena;

    g_assert_null(options_of(arena, "-O2 -g -fPIC -ffixed-form")->meaning);
    g_assert_cmpstr(options_of(arena, "-fwrapv -fdefault-real-8")->meaning, ==,
                    options_of(arena, "-fdefault-real-8 -g -fwrapv")->meaning);
    g_assert_cmpstr(options_of(arena, "-ffp-contract=off -ffp-contract=fast")->meaning, !=,
                    options_of(arena, "-ffp-contract=fast -ffp-contract=off")->meaning);
}

static void test_command_line(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    const Invocation *invocation = invocation_parse(
        fixture->arena, "gfortran",
        split(fixture->arena, "-I a.f -MT b.f -x c c.f -x none d.f -oe.f -l m f.o -c -S"));

    g_assert_cmpint(invocation_count(invocation, ROLE_FORTRAN), ==, 1);
    g_assert_cmpint(invocation_count(invocation, ROLE_OTHER_SOURCE), ==, 1);
    g_assert_cmpint(invocation_count(invocation, ROLE_BINARY), ==, 1);
    g_assert_cmpstr(invocation->output, ==, "e.f");
    g_assert_cmpint(invocation->stage, ==, STAGE_ASSEMBLY);
}

static void test_cache_is_bounded(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    enum { ENTRIES = 600, SIZE = 8000 };
    Arena *arena = fixture->arena;
    Cache cache = {string_take(arena, g_dir_make_tmp(NULL, NULL)), 1 << 20};
    Text contents = {arena_alloc(arena, SIZE), SIZE};
    gint64 kept = 0;

    for (int i = 0; i < ENTRIES; i++) {
        cache_put(&cache, "test", arena_printf(arena, "%d", i), contents);
        g_assert_true(
            text_equal(cache_get(&cache, arena, "test", arena_printf(arena, "%d", i)), contents));
    }
    for (int i = 0; i < ENTRIES; i++)
        kept += (gint64)cache_get(&cache, arena, "test", arena_printf(arena, "%d", i)).length;
    g_assert_cmpint(kept, <=, cache.limit);
    scratch_remove(cache.folder);
}

static void test_damaged_binaries(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    Arena *arena = fixture->arena;
    Text own = text_read(arena, "/proc/self/exe");
    char *bytes = (char *)own.data;
    StringList symbols = {0};

    binary_symbols(arena, own, true, &symbols);
    g_assert_true(words_contain(symbols, "g_test_run"));
    g_assert_nonnull(binary_section(own, ".text").data);
    g_assert_null(binary_section((Text){own.data, own.length / 2}, ".text").data);
    /* The section table is at the end. */
    for (size_t i = own.length - 2000; i < own.length; i += 7) {
        bytes[i] = (char)~bytes[i];
        Text section = binary_section(own, ".text");
        g_assert_true(!section.data || section.data + section.length <= own.data + own.length);
        bytes[i] = (char)~bytes[i];
    }
    Text archive =
        text_of("!<arch>\na.o/            0           0     0     644     9999      `\nab");
    g_assert_cmpint(binary_members(arena, archive).count, ==, 0);
}

static bool agree(Arena *arena, double tolerance, const char *wanted, const char *got)
{
    return !comparison_difference(&(Comparison){.tolerance = tolerance}, arena, "", text_of(wanted),
                                  text_of(got));
}

static void test_comparison(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    Arena *arena = fixture->arena;

    g_assert_true(agree(arena, 1e-6, "x= 1.0000000D+01\n", "x=  9.9999999\n"));
    g_assert_false(agree(arena, 1e-9, "x= 1.0000000D+01\n", "x=  9.9999999\n"));
    g_assert_false(agree(arena, 1e-3, "step 100000\n", "step 100001\n"));
    g_assert_false(agree(arena, 1e-3, "1.0\n", "NaN\n"));
    g_assert_false(agree(arena, 1e-3, "1.0\n", "-1.0\n"));
    g_assert_false(agree(arena, 1e-3, "1.0\n", "1.0\n2.0\n"));
    g_assert_false(agree(arena, 0, "1.0\n", " 1.0\n"));
}

static void set_up(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    fixture->arena = arena_new();
}

static void tear_down(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    arena_free(fixture->arena);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/driver/flags", Fixture, NULL, set_up, test_flags, tear_down);
    g_test_add("/driver/meaning", Fixture, NULL, set_up, test_meaning, tear_down);
    g_test_add("/driver/command-line", Fixture, NULL, set_up, test_command_line, tear_down);
    g_test_add("/driver/cache", Fixture, NULL, set_up, test_cache_is_bounded, tear_down);
    g_test_add("/driver/binaries", Fixture, NULL, set_up, test_damaged_binaries, tear_down);
    g_test_add("/driver/comparison", Fixture, NULL, set_up, test_comparison, tear_down);
    return g_test_run();
}
