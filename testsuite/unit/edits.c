#include "emit/edits.h"

#include "scratch_files.h"

#include <string.h>

static const Origin *origin(const SourceFile *source, int index)
{
    return &source->statements.items[index].origin;
}

static Lines *one_line(Fixture *f, const char *text)
{
    Lines *lines = lines_new(f->arena);

    lines_add(lines, "%s", text);
    return lines;
}

static const char *applied(Fixture *f, const Edits *edits)
{
    g_autoptr(GString) text = edits_apply(edits);

    return arena_strdup(f->arena, text->str);
}

/* Puts "before" and "after" round one statement. */
static const char *surrounded(Fixture *f, const char *path, const char *text, int index,
                              EditBase base)
{
    const SourceFile *source = read_saved(f, path, text);
    Edits *edits = edits_new(f->arena, source, base);

    if (!edits_can_reach(source, base, origin(source, index)))
        return "unreachable";
    edits_insert_after(edits, origin(source, index), one_line(f, "after"));
    edits_insert_before(edits, origin(source, index), one_line(f, "before"));
    return applied(f, edits);
}

#define ASSERT_SURROUNDED(path, text, index, wanted) \
    g_assert_cmpstr(surrounded(f, path, text, index, EDIT_SAVED_TEXT), ==, wanted)

FIXTURE_TEST(line_ends_and_marks)
{
    ASSERT_SURROUNDED("a.f90", "a=1\r\n  b=2\r\n", 1, "a=1\r\n  before\r\n  b=2\r\n  after\r\n");
    ASSERT_SURROUNDED("a.f90", "a=1", 0, "before\na=1\nafter\n");
    ASSERT_SURROUNDED("a.f90", "\xef\xbb\xbfx=1\n", 0,
                      "\xef\xbb\xbf"
                      "before\nx=1\nafter\n");
    ASSERT_SURROUNDED("a.f90", "a=1\n\x1a", 0, "before\na=1\nafter\n");

    const char *odd = "\xef\xbb\xbfx=1\r\n! \xe9\n\x1a";
    Edits *none = edits_new(f->arena, read_saved(f, "a.f90", odd), EDIT_SAVED_TEXT);
    g_assert_cmpstr(applied(f, none), ==, odd);
}

FIXTURE_TEST(shared_lines)
{
    ASSERT_SURROUNDED("a.f90", "a=1; b=2; c=3\n", 1,
                      "a=1;\nbefore\n     b=2;\nafter\n          c=3\n");
    ASSERT_SURROUNDED("a.f90", "a=1; ! remark\n", 0, "before\na=1; ! remark\nafter\n");
    ASSERT_SURROUNDED("a.f", "\ta=1;b=2\n", 1,
                      "\ta=1;\n        before\n          b=2\n        after\n");
    ASSERT_SURROUNDED("a.f90", "a=1; &\n b=2\n", 0, "unreachable");
    ASSERT_SURROUNDED("a.f", "      a=1;\n     &b=2\n", 1, "unreachable");
    ASSERT_SURROUNDED("a.f", "      a=1\nCSRD$SERIAL\n     &+2\n", 1, "unreachable");
}

FIXTURE_TEST(labels_order_and_indentation)
{
    const SourceFile *source = read_saved(f, "a.f", "      X=1\n 1 0    DO 20 I=1,2\n   20 Y=2\n");
    Edits *edits = edits_new(f->arena, source, EDIT_SAVED_TEXT);
    Lines *lines = lines_new(f->arena);

    lines_comment(lines, "two\nlines");
    lines_label(lines, 10);
    lines_open(lines, "if (a) then");
    lines_directive(lines, "$omp", "barrier");
    lines_directive(lines, "$", "save");
    lines_append(lines, one_line(f, "b=1"));
    lines_divide(lines, "else");
    lines_close(lines, "end if");
    edits_append(edits, one_line(f, "last"));
    edits_insert_before(edits, origin(source, 1), lines);
    edits_insert_after(edits, origin(source, 0), one_line(f, "first"));
    edits_remove_label(edits, &source->statements.items[1]);
    edits_replace(edits, origin(source, 2), origin(source, 2), one_line(f, "new"));
    g_assert_cmpstr(applied(f, edits), ==,
                    "      X=1\n      first\nC       two lines\n   10   if (a) then\n"
                    "!$omp barrier\n!$    save\n          b=1\n        else\n        end if\n"
                    "        DO 20 I=1,2\n      new\n      last\n");
}

FIXTURE_TEST(markers_keep_every_origin)
{
    save("h.h", "h=1\ni=2\n");
    const char *text = "#define N 4\na=N\n#include \"h.h\"\nb=1; c=2\nend\n";

    for (int edited = 0; edited < 6; edited++) {
        const SourceFile *old = read_saved(f, "a.F90", text);
        const char *result = surrounded(f, "a.F90", text, edited, EDIT_EXPANDED_TEXT);
        const SourceFile *new = read_saved(f, "b.f90", result);

        g_assert_cmpint(new->statements.count, ==, 8);
        for (int i = 0; i < 8; i++) {
            Position got = origin(new, i)->position;
            Position wanted = origin(old, i <= edited ? i : MAX(edited, i - 2))->position;
            g_assert_cmpstr(got.file, ==, wanted.file);
            g_assert_cmpint(got.line, ==, wanted.line);
        }
    }
    g_assert_cmpstr(surrounded(f, "q\".f90", "\xef\xbb\xbfx=1\ny=2\n", 1, EDIT_EXPANDED_TEXT), ==,
                    "# 1 \"q\\\".f90\"\nx=1\n# 2 \"q\\\".f90\"\nbefore\n# 2 \"q\\\".f90\"\ny=2\n"
                    "# 2 \"q\\\".f90\"\nafter\n");
}

FIXTURE_TEST(saved_text_of_preprocessed_file)
{
    save("h.h", "h=1\n");
    ASSERT_SURROUNDED("a.F90", "#define N 4\n#include \"h.h\"\na=N\n", 1,
                      "#define N 4\n#include \"h.h\"\nbefore\na=N\nafter\n");
    ASSERT_SURROUNDED("a.F90", "#include \"h.h\"\n", 0, "unreachable");
    ASSERT_SURROUNDED("a.F90", "#define TWO a=1; b=2\nTWO\n", 1, "unreachable");
    ASSERT_SURROUNDED("a.F90", "#define F(x,y) x+y\na=F(1,\n2)\n", 0, "unreachable");
    ASSERT_SURROUNDED("a.F90", "a=1+\\\n2\n", 0, "unreachable");
    ASSERT_SURROUNDED("a.F90", "/* one\ntwo */ a=1\n", 0, "unreachable");
    ASSERT_SURROUNDED("a.F90", "#line 2\na=1\nb=1\n", 0, "unreachable");
    ASSERT_SURROUNDED("a.f90", "include 'h.h'\n", 0, "unreachable");
}

/* Slides a string and a Hollerith constant over every column; the compiler is the judge. */
static void assert_wrapping_keeps_values(Fixture *f, const char *path, const char *flag)
{
    const SourceFile *source = read_saved(f, path, "      end\n");
    Edits *edits = edits_new(f->arena, source, EDIT_SAVED_TEXT);
    Lines *lines = lines_new(f->arena);
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autofree char *printed = NULL;

    lines_add(lines, "integer*8 k");
    lines_directive(lines, "$omp", arena_printf(f->arena, "flush(%sk)", repeated(f, "k, ", 60)));
    for (int i = 0; i < 140; i++) {
        const char *filler = repeated(f, i % 2 ? " " : "x", i);

        lines_add(lines, "k = 8H, '! &; ");
        lines_add(lines, "write(*, '(2a,a8,a8,i0)') '%s', 'it''s, & ! ', 8H, '! &; , k, %s0",
                  filler, repeated(f, "1 + ", i));
        g_string_append_printf(wanted, "%sit's, & ! , '! &; , '! &; %d\n", filler, i);
    }
    edits_insert_before(edits, origin(source, 0), lines);
    save(path, applied(f, edits));
    const char *command =
        arena_printf(f->arena, "sh -c 'gfortran -w -fopenmp %s %s && ./a.out'", flag, path);
    g_assert_true(g_spawn_command_line_sync(command, &printed, NULL, NULL, NULL));
    g_assert_cmpstr(printed, ==, wanted->str);
}

FIXTURE_TEST(wrapping)
{
    assert_wrapping_keeps_values(f, "a.f", "");
    assert_wrapping_keeps_values(f, "a.f90", "");
    f->options.fixed_line_length = 132;
    assert_wrapping_keeps_values(f, "a.f", "-ffixed-line-length-132");
    f->options.fixed_line_length = UNLIMITED;
    assert_wrapping_keeps_values(f, "a.f", "-ffixed-line-length-none");
    f->options.free_line_length = 40;
    assert_wrapping_keeps_values(f, "a.f90", "-ffree-line-length-40 -nostdinc");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    FIXTURE_ADD("edits", line_ends_and_marks);
    FIXTURE_ADD("edits", shared_lines);
    FIXTURE_ADD("edits", labels_order_and_indentation);
    FIXTURE_ADD("edits", markers_keep_every_origin);
    FIXTURE_ADD("edits", saved_text_of_preprocessed_file);
    FIXTURE_ADD("edits", wrapping);
    return g_test_run();
}
