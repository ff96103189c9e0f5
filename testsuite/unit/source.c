#include "scratch_files.h"

#include <string.h>
#include <unistd.h>

/* One statement after another, with labels, sentinels and errors, and single blanks outside
 * literals. */
static const char *listed(Fixture *f, const SourceFile *source)
{
    g_autoptr(GString) out = g_string_new(NULL);

    VEC_EACH (statement, source->statements) {
        g_string_append(out, out->len ? "|" : "");
        if (statement->label)
            g_string_append_printf(out, "%d:", statement->label);
        if (statement->sentinel)
            g_string_append_printf(out, "<%s>", statement->sentinel);
        for (int i = 0; i < statement->length && !statement->error; i++) {
            bool literal = false;
            VEC_EACH (span, statement->literals)
                literal |= span->begin <= i && i < span->end;
            if (literal || statement->text[i] != ' ' || statement->text[i + 1] != ' ')
                g_string_append_c(out, statement->text[i]);
        }
        if (statement->error)
            g_string_append_printf(out, "(%s)", statement->error);
    }
    return arena_strdup(f->arena, out->str);
}

#define ASSERT_READS(path, text, wanted) \
    g_assert_cmpstr(listed(f, read_saved(f, path, text)), ==, wanted)

static const char *place(Fixture *f, Position position)
{
    return arena_printf(f->arena, "%s:%d:%d", position.file, position.line, position.column);
}

static const char *place_of(Fixture *f, const SourceFile *source, int index)
{
    g_assert_cmpint(index, <, source->statements.count);
    return place(f, source->statements.items[index].origin.position);
}

static const char *refusal(Fixture *f, const char *path)
{
    g_assert_null(source_read(f->arena, path, &f->options, &f->diagnostics));
    const Diagnostic *last = &f->diagnostics.list.items[f->diagnostics.list.count - 1];
    return arena_printf(f->arena, "%s %s", place(f, last->position), last->message);
}

#define ASSERT_HAS(text, part) g_assert_nonnull(strstr(text, part))

FIXTURE_TEST(fixed_columns)
{
    ASSERT_READS("a.f", "C x\n* y\n  ! z\n 1 0 0A=1\n\n     !+2 ! c\n", "10:A=1 +2");
    ASSERT_READS("a.f", "10\tA=1\n\t1+2\n\tB=2; 20 C=3\n", "10:A=1 +2|B=2|20:C=3");
    ASSERT_READS("a.f", arena_printf(f->arena, "      A=1%s+2\n", repeated(f, " ", 63)), "A=1");
    ASSERT_READS("a.f", "D     A=1\n      B=1\n", "B=1");
    ASSERT_READS("a.f", " x=1\n", "(columns 1 to 5 may hold only a label)");
    ASSERT_READS("a.f", "      A=1\n 10  &+2\n", "A=1|(a continuation line cannot have a label)");
    f->options.d_lines_as_code = CHOICE_YES;
    f->options.fixed_line_length = UNLIMITED;
    ASSERT_READS("a.f", arena_printf(f->arena, "D     A=1%s+2\n", repeated(f, " ", 63)), "A=1 +2");
}

FIXTURE_TEST(fixed_padding)
{
    f->options.fixed_line_length = 14;
    ASSERT_READS("a.f", "      A='x\n     &y'\n      B=4Hab\n", "A='x    y'|B=4Hab  ");
    ASSERT_READS("a.f", "\tA='x\n\t1y'\n", "A='x    y'");
    f->options.no_pad_source = true;
    ASSERT_READS("a.f", "      A='x\n     &y'\n", "A='xy'");
}

FIXTURE_TEST(hollerith)
{
    ASSERT_READS("a.f", "      CALL F(4H!';\",2*2H!!) ! c\n", "CALL F(4H!';\",2*2H!!)");
    ASSERT_READS("a.f", "   10 FORMAT(1X2H!12H'!)\n", "10:FORMAT(1X2H!12H'!)");
    ASSERT_READS("a.f", "      IF(I.EQ.1H!)J=1 H!\n", "IF(I.EQ.1H!)J=1 H!");
    ASSERT_READS("a.f", "      REAL*8 H ! c\n      DO 9 H=1,2;A2H=1\n",
                 "REAL*8 H|DO 9 H=1,2|A2H=1");
    ASSERT_READS("a.f", "      DATA A/N*1H!/\n", "DATA A/N*1H!/");
    ASSERT_READS("a.f90", "x=9Hab\n", "(this Hollerith constant is shorter than its count)");
}

FIXTURE_TEST(free_continuation)
{
    ASSERT_READS("a.f90", "10 a=b& ! c\n\n ! d\n &c&\n+1;;e=2;\n", "10:a=bc +1|e=2");
    ASSERT_READS("a.f90", "a='x ! &\n  &y''&\n  z'\n", "a='x ! y''z'");
    ASSERT_READS("a.f90", "a='&\n&x'\nb='\n", "a='x'|(this string has no closing quote)");
    ASSERT_READS("a.f90", "a=1&\n&\nb=2\n", "a=1|b=2");
    ASSERT_READS("a.f90", "a='x\nb=1\n", "(this string has no closing quote)|b=1");
    ASSERT_READS("a.f90", arena_printf(f->arena, "a=1 !%s\n", repeated(f, "x", 200)), "a=1");
    ASSERT_READS("a.f90", arena_printf(f->arena, "a=1%s+2\n", repeated(f, " ", 129)),
                 "(this line is longer than 132 columns; see -ffree-line-length-none)");
}

FIXTURE_TEST(as_people_save_files)
{
    ASSERT_READS("a.f", "\xef\xbb\xbf      A=1\r\nC \xe9\r\n     &+2\r\n\x1a\r\n", "A=1 +2");
    ASSERT_READS("a.f90", "a=1 ! \xc3\xa9\n\f\nb=2", "a=1|b=2");
    ASSERT_READS("a.f90", "", "");
}

FIXTURE_TEST(conditional_lines)
{
    const char *fixed = "      A=1\nC$   &+2\nC$ 10 B=1\nc$ x remark\nC$$$  C=1\n";
    const char *loose = "a=1 &\n!$ +2 &\n+3\n!$ b=1\n!$omp barrier\n";

    g_assert_false(read_saved(f, "a.f", "c$ x remark\nC$Id: a\n")->has_sentinels);
    g_assert_true(read_saved(f, "a.f", fixed)->has_sentinels);
    ASSERT_READS("a.f", fixed, "A=1");
    ASSERT_READS("a.f90", loose, "a=1 +3|<$omp>barrier");
    f->options.openmp = true;
    ASSERT_READS("a.f", fixed, "A=1 +2|10:B=1");
    ASSERT_READS("a.f90", loose, "a=1 +2 +3|b=1|<$omp>barrier");
}

FIXTURE_TEST(directive_lines)
{
    ASSERT_READS("a.f", "      A=1\nCSRD$PRIVATE X,\nC c\ncsrd$& Y\n     &+2\n",
                 "A=1 +2|<csrd$>PRIVATE X, Y");
    ASSERT_READS("a.f", "C$OMP DO\n*$OMP1ORDERED\n  !$OMP END\n", "<$omp>DO ORDERED");
    ASSERT_READS("a.f", "CMF$ LAYOUT A(, &\nCMF :NEWS)\n", "<cmf$>LAYOUT A(, :NEWS)");
    ASSERT_READS("a.f", "C$DOACROSS A,\nC$& B\nC$PARAMETERS\n", "<$>DOACROSS A, B");
    ASSERT_READS("a.f", arena_printf(f->arena, "CSRD$SERIAL%sSEQ00010\n", repeated(f, " ", 61)),
                 "<csrd$>SERIAL");
    ASSERT_READS("a.f90", " !CSRD$ PRIVATE X, &\n !CSRD$ & Y ! c\n", "<csrd$>PRIVATE X, Y");
    ASSERT_READS("a.f", "CSRD$SERIAL\n      A=1\nCSRD$& X\n",
                 "<csrd$>SERIAL|A=1|<csrd$>(there is no directive for this line to continue)");
}

FIXTURE_TEST(positions)
{
    const SourceFile *source = read_saved(f, "a.f90", "a=1; b= &\n   c\n# 40 \"gen.y\"\n 10 d=1\n");
    const SourceStatement *second = &source->statements.items[1];

    g_assert_cmpstr(place_of(f, source, 1), ==, "a.f90:1:6");
    g_assert_cmpstr(place(f, source_position(second, second->length - 1)), ==, "a.f90:2:4");
    g_assert_cmpstr(place_of(f, source, 2), ==, "gen.y:40:5");
}

FIXTURE_TEST(carets)
{
    const char *line =
        arena_printf(f->arena, "%s\t\033y%s", repeated(f, "x", 900), repeated(f, "z", 900));
    Diagnostic diagnostic = {SEVERITY_ERROR, {"a.f", line, 3, 903}, "no"};
    char printed[1024] = "";
    FILE *stream = fmemopen(printed, sizeof printed, "w");

    diagnostic_print(&diagnostic, stream);
    fclose(stream);
    g_assert_cmpstr(printed, ==,
                    arena_printf(f->arena, "a.f:3:903: error: no\n%s\t?y%s\n%s\t ^\n",
                                 repeated(f, "x", 98), repeated(f, "z", 99), repeated(f, " ", 98)));
}

FIXTURE_TEST(inclusion)
{
    g_assert_cmpint(g_mkdir("inc", 0700), ==, 0);
    save("inc/one.h", "      B=1\n      I N C L U D E \"two.h\" ! c\n");
    save("two.h", "      C=1");
    VEC_PUSH(f->arena, &f->options.include_folders, "inc");
    const SourceFile *source =
        read_saved(f, "a.f", "      A=1\n      INCLUDE 'one.h'\n      D=1\n");

    g_assert_cmpstr(listed(f, source), ==, "A=1|B=1|C=1|D=1");
    g_assert_cmpstr(place_of(f, source, 1), ==, "inc/one.h:1:7");
    g_assert_cmpint(source->statements.items[2].origin.begin, ==, 10);
    g_assert_cmpint(g_remove("two.h"), ==, 0);
    const SourceFile *again = source_from_text(f->arena, "a.f", source->text, source->length,
                                               &source->includes, &f->options, &f->diagnostics);
    g_assert_cmpstr(listed(f, again), ==, "A=1|B=1|C=1|D=1");
    ASSERT_READS("a.f90", "include 'two.h'\n", "(cannot include 'two.h': it was not found)");
    g_assert_cmpint(read_saved(f, "a.f90", "include 'omp_lib.h'\n")->statements.count, >, 10);
}

FIXTURE_TEST(preprocessing)
{
    save("h.h", "h=N\n");
    const char *text = "#define N 4\n#include \"h.h\"\n#if N > 4\na=1\n#endif\nb=N\n";
    const SourceFile *source = read_saved(f, "-a b.F90", text);

    g_assert_cmpstr(listed(f, source), ==, "h=4|b=4");
    g_assert_true(source->statements.items[0].origin.from_header);
    g_assert_false(source->statements.items[1].origin.from_header);
    g_assert_cmpint(source->statements.items[1].origin.position.line, ==, 6);
    ASSERT_READS("a.FCM", "#define N 4\n      A=N\n", "A=4");
    ASSERT_READS("a.f90", text, "a=1|b=N");
    save("b.F90", "#include \"none.h\"\n");
    ASSERT_HAS(refusal(f, "b.F90"), "none.h");
}

FIXTURE_TEST(limits)
{
    save("self.h", "include 'self.h'\ninclude 'self.h'\n");
    ASSERT_READS("a.f90", "include 'self.h'\n", "(cannot include 'self.h': it includes itself)");
    for (int i = 0; i <= SOURCE_MAX_INCLUDE_DEPTH; i++)
        save(arena_printf(f->arena, "%d.h", i),
             i == SOURCE_MAX_INCLUDE_DEPTH
                 ? ""
                 : repeated(f, arena_printf(f->arena, "include '%d.h'\n", i + 1), 2));
    ASSERT_HAS(listed(f, read_saved(f, "a.f90", "include '0.h'\n")), "nest more than 100 deep");
    ASSERT_HAS(listed(f, read_saved(f, "a.f90", "include '50.h'\n")), "100000 inclusions");
    const char *lines = repeated(f, "&+1+1+1+1+1+1+1+1&\n", SOURCE_MAX_STATEMENT / 16 + 1);
    ASSERT_HAS(listed(f, read_saved(f, "a.f90", arena_printf(f->arena, "a=&\n%s0\n", lines))),
               "longer than the limit");
}

FIXTURE_TEST(unreadable_files)
{
    g_assert_true(g_file_set_contents("binary.f", "\177ELF\0\0\1", 7, NULL));
    ASSERT_HAS(refusal(f, "binary.f"), "binary file");
    save("wide.f", "\xff\xfe");
    ASSERT_HAS(refusal(f, "wide.f"), "UTF-16");
    save("mac.f", "C c\r      END\r");
    ASSERT_HAS(refusal(f, "mac.f"), "carriage return");
    ASSERT_HAS(refusal(f, "."), "folder");
    ASSERT_HAS(refusal(f, "none.f"), "No such file");
    g_assert_cmpint(truncate("mac.f", SOURCE_MAX_BYTES + 1), ==, 0);
    ASSERT_HAS(refusal(f, "mac.f"), "256 MiB");
}

FIXTURE_TEST(decks)
{
    const char *text = "*DK MAIN\n*CA ONE,Two remark\n      A=1\n*COMDECK TWO\n      T=1\n"
                       "*DECK NEXT\n      B=1\n";

    ASSERT_READS("a.f", text, "A=1|T=1|B=1");
    save("lib",
         "*DF VAX\n*CD ONE\n      O=1\n*CALL,TWO\n*CD TWO\n      HIDDEN=1\n*DK X\n      X=1\n");
    f->options.decks = true;
    VEC_PUSH(f->arena, &f->options.deck_libraries, "lib");
    VEC_PUSH(f->arena, &f->options.deck_flags, "IBM");
    const SourceFile *source = read_saved(f, "a.f", text);
    g_assert_cmpstr(listed(f, source), ==, "O=1|T=1|T=1|A=1|B=1");
    g_assert_true(source->needs_expansion);
    g_assert_cmpstr(place_of(f, source, 0), ==, "lib:3:7");
    g_assert_cmpstr(place_of(f, source, 2), ==, "a.f:5:7");
    g_assert_cmpstr(place_of(f, source, 3), ==, "a.f:3:7");
    ASSERT_HAS(source->text, "C*CC ONE\n");
    g_assert_false(read_saved(f, "a.f", "*CAUTION\n      A=1\n")->needs_expansion);
    ASSERT_READS("a.f",
                 "*IF .NOT.DOC\n*IF DOC.OR.VAX.AND.IBM\n      A=1\n*EL\n      B=1\n*EI\n*ELSE\n"
                 "*DF LATE\n*IF VAX\n      C=1\n*EL\n*CA NONE\n*EI\n*ENDIF\n"
                 "*IF -DEF,LATE\n      D=1\n*EI\n*IF DEF,DOC,1\n      E=1\n      F=1\n",
                 "A=1|D=1|F=1");
    save("h.h", "*CD H\n      H=1\n");
    ASSERT_READS("a.F", "*DK A\n#include \"h.h\"\n      A=1\n", "H=1|A=1");
}

FIXTURE_TEST(faulty_decks)
{
    static const char *const cases[][2] = {
        {"*CD A\n*CD B\n*DK M\n*CA A,C\n", "a.f:4:7 there is no common deck C; see --deck-library"},
        {"*CD A\n*CA B\n*CD B\n*CA A\n*DK M\n*CA A\n", "a.f:4:5 common deck A calls itself"},
        {"*IF A\n*IF B\n*EI\n", "a.f:1:5 this *IF has no *EI"},
        {"*IF A\n*EL\n*EL\n", "a.f:3:4 this directive belongs to no *IF"},
        {"*IF A.XOR.B\n*EI\n", "a.f:1:6 expected .OR. or .AND."},
        {"*CA\n", "a.f:1:4 expected a name"},
    };
    g_autoptr(GString) chain = g_string_new("*CA D0\n");

    f->options.decks = true;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        save("a.f", cases[i][0]);
        g_assert_cmpstr(refusal(f, "a.f"), ==, cases[i][1]);
    }
    for (int i = 0; i <= SOURCE_MAX_INCLUDE_DEPTH; i++)
        g_string_append_printf(chain, "*CD D%d\n*CA D%d\n", i, i + 1);
    save("a.f", chain->str);
    ASSERT_HAS(refusal(f, "a.f"), "nest more than 100 deep");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    FIXTURE_ADD("source", fixed_columns);
    FIXTURE_ADD("source", fixed_padding);
    FIXTURE_ADD("source", hollerith);
    FIXTURE_ADD("source", free_continuation);
    FIXTURE_ADD("source", as_people_save_files);
    FIXTURE_ADD("source", conditional_lines);
    FIXTURE_ADD("source", directive_lines);
    FIXTURE_ADD("source", positions);
    FIXTURE_ADD("source", carets);
    FIXTURE_ADD("source", inclusion);
    FIXTURE_ADD("source", preprocessing);
    FIXTURE_ADD("source", limits);
    FIXTURE_ADD("source", unreadable_files);
    FIXTURE_ADD("source", decks);
    FIXTURE_ADD("source", faulty_decks);
    return g_test_run();
}
