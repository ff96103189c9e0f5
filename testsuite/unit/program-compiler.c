/* Kapok's types, values, offsets and static variables, against those of gfortran itself. */
#include "program_text.h"

#include <inttypes.h>

static char *output_of(const char *command)
{
    g_autofree char *errors = NULL;
    char *output = NULL;
    int status;

    g_assert_true(g_spawn_command_line_sync(command, &output, &errors, &status, NULL));
    if (status)
        g_error("%s: %s", command, errors);
    return output;
}

static GStrv printed_lines(Fixture *f, const char *flags, const char *text)
{
    save("test.f90", text);
    g_free(output_of(
        arena_printf(f->arena, "gfortran -w -ffree-line-length-none %s test.f90", flags)));

    g_autofree char *output = output_of("./a.out");

    return g_strsplit(output, "\n", 0);
}

static const char declarations[] =
    "use iso_fortran_env; use iso_c_binding; use ieee_arithmetic\n"
    "implicit double precision (d), complex (c), logical (l), complex*16 (z)\n"
    "integer, parameter :: t(0:2, 2) = reshape([(k * k, k = 1, 6)], [3, 2]), u(*) = [4, t]\n"
    "integer, parameter :: e = 1e3, w = selected_real_kind(12)\n"
    "character(*), parameter :: word = 'ab' // 'cde'\n"
    "enum, bind(c); enumerator :: red = 3, blue; end enum\n"
    "type pair; integer(2) :: n(3); real(w) :: v; end type\n"
    "type(pair) p, ps(4); integer*1 b; integer(8) j8; real*8 r8; real(4) r4; character*7 s, ss(2); "
    "complex c\n"
    "dimension a(3, -1:2), v(3), la(3, 4), iv(2)\n"
    "sf(i, x) = i * x + d\n"
    "i = 1; j8 = 1; b = 1; x = .5; d = .5; r8 = .5; r4 = .5; c = .5; z = .5; iv = 1; la = .true.\n";

static const char *const typed[] = {"i",
                                    "x",
                                    "d",
                                    "c",
                                    "z",
                                    "l",
                                    "b",
                                    "r8",
                                    "r4",
                                    "1.0",
                                    "1d0",
                                    "1.0_4",
                                    "1.0_8",
                                    "1_4",
                                    "2_int16",
                                    "(1, 2)",
                                    "(1d0, 2)",
                                    ".true.",
                                    "b + i",
                                    "b * b",
                                    "j8 * x",
                                    "d + c",
                                    "x ** j8",
                                    "-b",
                                    "x > d",
                                    "l .and. la",
                                    "a(:, 1)",
                                    "a(iv, :)",
                                    "a(1, 1)",
                                    "ps%v",
                                    "ps(2)%n",
                                    "ps%n(1)",
                                    "c%im",
                                    "ss(:)(2:3)",
                                    "s // word",
                                    "[r8, r8]",
                                    "[integer(2) :: 1]",
                                    "sf(1, x)",
                                    "abs(z)",
                                    "abs(b)",
                                    "aimag(c)",
                                    "aint(d)",
                                    "anint(x, 8)",
                                    "real(z)",
                                    "real(d)",
                                    "real(i, 8)",
                                    "dble(c)",
                                    "cmplx(d, d)",
                                    "cmplx(x, kind=8)",
                                    "dcmplx(x)",
                                    "(complex(r8, i))",
                                    "int(d)",
                                    "int(x, 2)",
                                    "nint(a)",
                                    "floor(x, kind=8)",
                                    "float(i)",
                                    "dprod(x, x)",
                                    "dsqrt(d)",
                                    "amax1(x, x, x)",
                                    "max(b, j8)",
                                    "amax0(i, i)",
                                    "max1(x, x)",
                                    "mod(j8, i)",
                                    "sign(v, x)",
                                    "iand(b, z'1')",
                                    "ishft(j8, i)",
                                    "atan(d, d)",
                                    "merge(d, d, la)",
                                    "bessel_jn(1, d)",
                                    "exponent(d)",
                                    "ichar(s(1:1))",
                                    "char(i)",
                                    "trim(s)",
                                    "len_trim(ss)",
                                    "index(s, s, kind=8)",
                                    "sum(a)",
                                    "sum(a, 1)",
                                    "sum(a, la)",
                                    "sum(mask=la, dim=2, array=a)",
                                    "maxloc(a)",
                                    "maxloc(v, 1)",
                                    "minloc(a, la, kind=8)",
                                    "findloc(a, x, dim=1)",
                                    "count(la, 1)",
                                    "any(la)",
                                    "dot_product(v, [d, d, d])",
                                    "matmul(v, a)",
                                    "matmul(transpose(a), a)",
                                    "spread(v, 1, 2)",
                                    "reshape(a, [2, 3, 2])",
                                    "pack(a, la)",
                                    "unpack([a], la, x)",
                                    "cshift(a, 1)",
                                    "transfer(d, iv)",
                                    "transfer(z, j8)",
                                    "lbound(a)",
                                    "shape(a, 8)",
                                    "epsilon(a)",
                                    "huge(b)",
                                    "logical(l, 1)",
                                    "ieee_is_nan(v)",
                                    "ieee_value(d, ieee_quiet_nan)",
                                    "loc(x)",
                                    "iargc()",
                                    "rand()",
                                    "sizeof(a)",
                                    NULL};

static const char *const folded[] = {"2 ** 10 - 7 / 2",
                                     "-7 / 2",
                                     "2 ** (-1)",
                                     "(-1) ** 3",
                                     "mod(-7, 3)",
                                     "modulo(-7, 3)",
                                     "max(1, 5, 3)",
                                     "abs(-4) + sign(3, -1) + dim(2, 5)",
                                     "ishft(3, 4) + ishft(64, -2)",
                                     "ior(iand(12, 10), ieor(1, 3))",
                                     "merge(1, 2, 3 > 4 .or. .not. .true.)",
                                     "t(1, 2)",
                                     "u(3)",
                                     "size(u)",
                                     "e",
                                     "w",
                                     "blue",
                                     "kind(1d0)",
                                     "kind(c)",
                                     "x%kind",
                                     "selected_int_kind(10)",
                                     "selected_real_kind(r=400)",
                                     "huge(b)",
                                     "huge(j8)",
                                     "digits(d) + precision(x) + range(i)",
                                     "maxexponent(r8) - minexponent(r4)",
                                     "bit_size(j8)",
                                     "size(a)",
                                     "size(a, 2)",
                                     "size(a(:, 0:2:2))",
                                     "size(ps%v)",
                                     "lbound(a, 2)",
                                     "ubound(t, 1)",
                                     "len(word)",
                                     "len(s(2:))",
                                     "len_trim('a  ')",
                                     "ichar('A')",
                                     "storage_size(p)",
                                     "c_sizeof(r8)",
                                     "nint(sqrt(real(e)))",
                                     "int(0.1 * 30)",
                                     "ceiling(2.5_8)",
                                     "floor(-2.5)",
                                     "rank(a)",
                                     "real64 + int8 + c_long + c_float + output_unit + iostat_end",
                                     NULL};

static const char base_probe[] = "contains\n"
                                 "integer function base(o)\n"
                                 "class(*) o(:)\n"
                                 "base = 0\n"
                                 "select type (o)\n";

static void add_base_probe(GString *text)
{
    static const char *const names[] = {"integer", "real", "complex", "logical"};

    g_string_append(text, base_probe);
    for (int base = TYPE_INTEGER; base <= TYPE_LOGICAL; base++)
        for (int kind = 1; kind <= 16; kind *= 2)
            if (type_intrinsic(base, kind)->base)
                g_string_append_printf(text, "type is (%s(%d)); base = %d\n", names[base - 1], kind,
                                       base);
    g_string_append_printf(
        text, "type is (character(*)); base = %d\nend select\nend function\nend\n", TYPE_CHARACTER);
}

static void compare_expressions(Fixture *f, const char *flags)
{
    g_autoptr(GString) text = g_string_new(declarations);
    int label = 0;

    for (const char *const *each = typed; *each; each++)
        g_string_append_printf(text,
                               "%d print '(*(i0, :, 1x))', base([%s]), kind(%s), size(shape(%s))\n",
                               ++label, *each, *each, *each);
    for (const char *const *each = folded; *each; each++)
        g_string_append_printf(text, "%d print '(i0)', %s\n", ++label, *each);
    add_base_probe(text);
    f->options.free_line_length = UNLIMITED;

    g_autoptr(Program) program = resolve_text(f, text->str);
    g_auto(GStrv) lines = printed_lines(f, flags, text->str);

    label = 0;
    for (const char *const *each = typed; *each; each++) {
        const Expr *expr = labelled(program, "main", ++label)->items.items[1]->args.items[0];

        g_assert_cmpstr(arena_printf(f->arena, "%s: %d %d %d", *each, expr->type->base,
                                     expr->type->kind, expr->rank),
                        ==, arena_printf(f->arena, "%s: %s", *each, lines[label - 1]));
    }
    for (const char *const *each = folded; *each; each++) {
        int64_t value = INT64_MIN;

        constant_integer(labelled(program, "main", ++label)->items.items[0], &value);
        g_assert_cmpstr(arena_printf(f->arena, "%s: %" PRId64, *each, value), ==,
                        arena_printf(f->arena, "%s: %s", *each, lines[label - 1]));
    }
}

FIXTURE_TEST(expressions)
{
    compare_expressions(f, "");
}

FIXTURE_TEST(wide_defaults)
{
    f->options = (SourceOptions){.default_integer = 8, .default_real = 8};
    compare_expressions(f, "-fdefault-integer-8 -fdefault-real-8");
}

FIXTURE_TEST(wide_reals_only)
{
    f->options = (SourceOptions){.default_real = 8, .default_double = 8};
    compare_expressions(f, "-fdefault-real-8 -fdefault-double-8");
}

static const char *const member_types[] = {"integer*1",   "integer*2", "integer",
                                           "real*8",      "complex",   "complex*16",
                                           "character*3", "real*16",   "logical*8"};
enum { BLOCKS = 40, MEMBERS = 6 };

/* Each member may have a partner of its own type that starts at one of its elements. */
static void add_random_block(GString *text, GString *prints, GRand *random, int block)
{
    g_string_append_printf(text, "type t%d\n", block);
    for (int i = 0; i < MEMBERS; i++) {
        bool pointer = g_rand_int_range(random, 0, 5) == 0;

        g_string_append_printf(
            text, "%s%s :: c%d(%s)\n",
            member_types[g_rand_int_range(random, 0, G_N_ELEMENTS(member_types))],
            pointer ? ", pointer" : "", i, pointer ? ":, :" : "3");
        if (!pointer)
            g_string_append_printf(prints, "print '(i0)', loc(v%d%%c%d) - loc(v%d)\n", block, i,
                                   block);
    }
    g_string_append_printf(text, "end type\ntype(t%d) v%d\n", block, block);
    for (int i = 0; i < MEMBERS; i++) {
        const char *type = member_types[g_rand_int_range(random, 0, G_N_ELEMENTS(member_types))];
        int id = block * MEMBERS + i;

        g_string_append_printf(text, "%s m%d(0:%d, 2), e%d(-1:9)\ncommon /b%d/ m%d\n", type, id,
                               g_rand_int_range(random, 0, 3), id, block, id);
        g_string_append_printf(prints, "print '(i0)', loc(m%d) - loc(m%d)\n", id, block * MEMBERS);
        if (g_rand_boolean(random))
            continue;
        g_string_append_printf(text, "equivalence (e%d(-1), m%d(0, %d))\n", id, id,
                               g_rand_int_range(random, 1, 3));
        g_string_append_printf(prints, "print '(i0)', loc(e%d) - loc(m%d)\n", id, block * MEMBERS);
    }
}

static int64_t offset_of(const Expr *location)
{
    return location->args.items[0]->symbol->offset;
}

static void compare_offsets(Fixture *f, const char *flags)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL), prints = g_string_new(NULL);
    int line = 0;

    for (int block = 0; block < BLOCKS; block++)
        add_random_block(text, prints, random, block);
    g_string_append_printf(text, "%send\n", prints->str);

    g_autoptr(Program) program = resolve_text(f, text->str);
    g_auto(GStrv) lines = printed_lines(f, flags, text->str);

    STMT_EACH (stmt, unit_named(program, "main")->body)
        if (stmt->kind == STMT_IO) {
            Expr *const *ends = stmt->items.items[0]->args.items;

            g_assert_cmpint(offset_of(ends[0]) - offset_of(ends[1]), ==,
                            g_ascii_strtoll(lines[line++], NULL, 10));
        }
    g_assert_cmpint(line, >, (gint64)BLOCKS * MEMBERS);
}

FIXTURE_TEST(offsets)
{
    compare_offsets(f, "");
}

FIXTURE_TEST(packed_offsets)
{
    f->options = (SourceOptions){.no_align_commons = true, .pack_derived = true};
    compare_offsets(f, "-fno-align-commons -fpack-derived");
}

static const char locals[] =
    "function f(n) result(r)\n"
    "real at(16384), over(16385), automatic(n), kept, given, tied(2), partner\n"
    "real, allocatable :: heap(:)\n"
    "character(n) text\n"
    "save kept; data given /1/; equivalence (tied(2), given), (partner, tied)\n"
    "call use(at, over, automatic, kept, tied, partner, heap, text, plain, r)\n"
    "end\n"
    "recursive subroutine s\n"
    "real large(20000), shared(20000), alias(2), small(2), other(2)\n"
    "equivalence (shared, alias), (small, other)\n"
    "call take(large, shared, alias, small, other, scalar)\n"
    "end\n"
    "subroutine t(dummy)\n"
    "save\n"
    "call pair(dummy, blanket)\n"
    "end\n";

static void compare_static(Fixture *f, SourceOptions options, const char *flags)
{
    g_autofree char *dump = NULL;

    f->options = options;
    save("test.f90", locals);
    g_free(output_of(
        arena_printf(f->arena, "gfortran -w -S %s -fdump-tree-original=dump test.f90", flags)));
    g_assert_true(g_file_get_contents("dump", &dump, NULL, NULL));
    g_remove("dump");

    g_autoptr(Program) program = resolve_text(f, locals);

    VEC_EACH (unit, program->units)
        VEC_EACH (symbol, (*unit)->scope->symbols) {
            const char *pattern =
                arena_printf(f->arena, "^  static \\S+ (\\S+ )?%s\\b", (*symbol)->name);

            if ((*symbol)->is_static != g_regex_match_simple(pattern, dump, G_REGEX_MULTILINE, 0))
                g_error("%s under '%s': is_static is %d", (*symbol)->name, flags,
                        (*symbol)->is_static);
        }
}

FIXTURE_TEST(static_variables)
{
    compare_static(f, (SourceOptions){0}, "");
    compare_static(f, (SourceOptions){.no_automatic = true}, "-fno-automatic");
    compare_static(f, (SourceOptions){.recursive = true}, "-frecursive");
    compare_static(f, (SourceOptions){.openmp = true}, "-fopenmp");
    compare_static(f, (SourceOptions){.max_stack_var_size = 100}, "-fmax-stack-var-size=100");
    compare_static(f, (SourceOptions){.openmp = true, .no_automatic = true},
                   "-fopenmp -fno-automatic");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    FIXTURE_ADD("compiler", expressions);
    FIXTURE_ADD("compiler", wide_defaults);
    FIXTURE_ADD("compiler", wide_reals_only);
    FIXTURE_ADD("compiler", offsets);
    FIXTURE_ADD("compiler", packed_offsets);
    FIXTURE_ADD("compiler", static_variables);
    return g_test_run();
}
