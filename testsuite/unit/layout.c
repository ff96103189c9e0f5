/* CM Fortran's geometries and alignments, with the figures of its manual, and its rules. */
#include "program_text.h"

#include "program/geometry.h"

#include <inttypes.h>

/* Lines that begin with "$" are CMF$ directives. */
static Program *resolve_layouts(Fixture *f, const char *body)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "subroutine s(d, n)\n%s\nend\n", body);
    g_string_replace(text, "\n$", "\n!cmf$ ", 0);
    return resolve_text(f, text->str);
}

/* For each axis "block*processors", then the padding. */
static const char *cut(Fixture *f, const char *body, const char *name, Machine machine)
{
    g_autoptr(Program) program = resolve_layouts(f, body);
    g_autoptr(GString) text = g_string_new(NULL);
    Layout layout = layout_of(symbol_in(program, "s", name));
    Geometry geometry;

    g_assert_cmpint(layout_findings(program).count, ==, 0);
    if (!geometry_of(&layout, machine, &geometry))
        return "unknown";
    for (int i = 0; i < geometry.rank; i++)
        g_string_append_printf(text, "%" PRId64 "*%" PRId64 " ", geometry.axes[i].block,
                               geometry.axes[i].processors);
    return arena_printf(f->arena, "%s+%" PRId64, text->str, geometry.padding);
}

#define ASSERT_CUT(body, name, processors, vector, wanted) \
    g_assert_cmpstr(cut(f, body, name, (Machine){processors, vector}), ==, wanted)

FIXTURE_TEST(canonical)
{
    ASSERT_CUT("real a(100)", "a", 8, 0, "13*8 +4");
    ASSERT_CUT("real a(100)", "a", 8, 4, "16*8 +28");
    ASSERT_CUT("real a(100)", "a", 32, 8, "8*32 +156");
    ASSERT_CUT("real a(64, 64)", "a", 2, 0, "64*1 32*2 +0");
    ASSERT_CUT("real a(64, 64)", "a", 16, 0, "16*4 16*4 +0");
    ASSERT_CUT("real a(64, 63)", "a", 4, 0, "16*4 63*1 +0");
    ASSERT_CUT("real a(9, 14)", "a", 21, 0, "3*3 2*7 +0");
    ASSERT_CUT("real d(n)", "d", 4, 0, "unknown");
}

static int64_t least_subgrid(int rows, int columns, int processors, int vector)
{
    int64_t least = INT64_MAX;

    for (int down = 1; down <= processors; down++)
        for (int a = 1; processors % down == 0 && a <= rows + vector; a++)
            for (int b = 1; b <= columns + vector; b++)
                if (a * down >= rows && b * (processors / down) >= columns && a * b % vector == 0)
                    least = MIN(least, (int64_t)a * b);
    return least;
}

FIXTURE_TEST(padding_is_least)
{
    for (int rows = 1; rows < 24; rows += 2)
        for (int columns = 2; columns < 24; columns += 3) {
            g_autoptr(Program) program =
                resolve_layouts(f, arena_printf(f->arena, "real a(%d, %d)", rows, columns));
            Layout layout = layout_of(symbol_in(program, "s", "a"));
            Geometry geometry;

            for (Machine machine = {1, 1}; machine.processors <= 24; machine.processors++) {
                machine.vector_length = 1 << (machine.processors + rows / 2) % 4;
                g_assert_true(geometry_of(&layout, machine, &geometry));
                g_assert_cmpint(
                    geometry.subgrid, ==,
                    least_subgrid(rows, columns, machine.processors, machine.vector_length));
            }
        }
}

FIXTURE_TEST(plain_layouts)
{
    const char *five = "real a(2, 3, 16, 16, 16), b(16, 16, 16)\n$layout a(:serial, :serial, 10, "
                       "7, 1), b(10, 7, 1)";

    ASSERT_CUT("real a(200, 300)\n$layout a(10, 5)", "a", 4, 0, "200*1 75*4 +0");
    ASSERT_CUT("real a(200, 300)\n$layout a(2, 1)", "a", 4, 0, "200*1 75*4 +0");
    ASSERT_CUT("real a(200, 300)\n$layout a(1, 9)", "a", 4, 0, "50*4 300*1 +0");
    ASSERT_CUT(five, "a", 8, 0, "2*1 3*1 16*1 16*1 2*8 +0");
    ASSERT_CUT(five, "b", 8, 0, "16*1 16*1 2*8 +0");
    ASSERT_CUT("integer a(7, 8, 8)\n$layout a(:serial, 5:send, 5:news)", "a", 16, 0,
               "7*1 2*4 2*4 +0");
    ASSERT_CUT("real*8 mixed(20, 32, 5000, 5000, 5000)\n$layout mixed(:serial, :serial, , , )",
               "mixed", 512, 0, "20*1 32*1 625*8 625*8 625*8 +0");
    ASSERT_CUT(
        "integer w1, w2; parameter (w1 = 8, w2 = 1); real t(10000, 10000)\n$layout t(w1, w2:send)",
        "t", 4, 0, "10000*1 2500*4 +0");
    ASSERT_CUT("real d(n, n)\n$layout d(:, :)", "d", 4, 0, "unknown");
}

FIXTURE_TEST(detailed_layouts)
{
    const char *masks = "real b(64, 16)\n$layout b(:block=16:pdesc=12, :block=4:pdesc=3)";

    ASSERT_CUT("real a(16, 16, 4)\n$layout a(:serial, :block=8:procs=2, :block=1:procs=4)", "a", 3,
               0, "16*1 8*2 1*4 +0");
    ASSERT_CUT("real b(100, 32)\n$layout b(:serial, :block=1:procs=32)", "b", 32, 0,
               "100*1 1*32 +0");
    ASSERT_CUT("real a(8)\n$layout a(:block=n:procs=2)", "a", 2, 0, "unknown");
    ASSERT_CUT(masks, "b", 16, 0, "16*4 4*4 +0");

    g_autoptr(Program) program = resolve_layouts(f, masks);
    Geometry geometry;

    g_assert_true(geometry_of(symbol_in(program, "s", "b")->layout, (Machine){16, 0}, &geometry));
    g_assert_cmpint(geometry_owner(&geometry, (int64_t[]){16, 0}), ==, 4);
    g_assert_cmpint(geometry_owner(&geometry, (int64_t[]){63, 4}), ==, 13);
}

/* The subscripts of the root that hold the first and the last element of X. */
static const char *aligned(Fixture *f, const char *body)
{
    g_autoptr(Program) program = resolve_layouts(f, body);
    g_autoptr(GString) text = g_string_new(NULL);
    const Layout *layout = symbol_in(program, "s", "x")->layout;
    int64_t first[MAX_RANK], last[MAX_RANK], lower;

    g_assert_cmpint(layout_findings(program).count, ==, 0);
    for (int i = 0; i < layout->array->rank; i++)
        g_assert_true(constant_bounds(layout->array, i, &first[i], &last[i]));
    for (int i = 0; i < layout->root->rank; i++) {
        const Placement *placement = &layout->placements[i];
        int d = placement->dimension;
        g_assert_cmpint(placement->offset, !=, SIZE_UNKNOWN);
        g_assert_true(layout_lower_bound(layout->root, i, &lower));
        int64_t from = placement->offset + lower;
        g_string_append_printf(text, "%s%" PRId64, i ? "," : "", from);
        if (d != NO_DIMENSION && last[d] != first[d])
            g_string_append_printf(text, ":%" PRId64, from + last[d] - first[d]);
    }
    return arena_printf(f->arena, "%s(%s) %s", layout->root->name, text->str,
                        layout_describe(f->arena, layout));
}

FIXTURE_TEST(alignments)
{
    static const char *const cases[][2] = {
        {"real x(5), a(5, 5)\n$align x(i) with a(1, i)", "a(1,1:5) (:NEWS)"},
        {"real x(5), a(5, 5)\n$align x(i) with a(5, i)", "a(5,1:5) (:NEWS)"},
        {"real x(5), a(5, 5)\n$align x(i) with a(i, 1)", "a(1:5,1) (:NEWS)"},
        {"real x(5), b(10, 10)\n$align x(i) with b(2, i+4)", "b(2,5:9) (:NEWS)"},
        {"real x(5), b(10, 10)\n$align x(i) with b(i+2, 5)", "b(3:7,5) (:NEWS)"},
        {"real x(5, 5), b(10, 10)\n$align x(i, j) with b(i+5, j+2)", "b(6:10,3:7) (:NEWS,:NEWS)"},
        {"real x(5:10), q(0:20)\n$align x(i) with q(i)", "q(0:5) (:NEWS)"},
        {"real x(5:10), q(0:20)\n$align x(i) with q(i+0)", "q(0:5) (:NEWS)"},
        {"real x(5:10), q(0:20)\n$align x(i) with q(i+5)", "q(5:10) (:NEWS)"},
        {"real x(5), b(-8:1, -5:4)\n$align x(i) with b(i+2, +4)", "b(-6:-2,-1) (:NEWS)"},
        {"real x(5), b(-8:1, -5:4)\n$align x(i) with b(i+2, -1)", "b(-6:-2,-1) (:NEWS)"},
        {"real x(5:10), m(100:109, 100:109)\n$align x(i) with m(100, i)", "m(100,100:105) (:NEWS)"},
        {"parameter (i = 9, k = 2); real x(3), b(5, 5)\n$align x(i) with b(k, i+k)",
         "b(2,3:5) (:NEWS)"},
        {"real x(3), a(0:4, 5), b(10, 10)\n$layout b(3:send, :serial)\n$align x(i) with a(i+1, 2)\n"
         "$align a(i, j) with b(i+5, j+2)",
         "b(7:9,4) (3:SEND)"},
        {"real x(3), b(10, 10)\n$layout b(:news, :serial)\n$align x(i) with b(4, i)",
         "b(4,1:3) (:SERIAL)"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(aligned(f, cases[i][0]), ==, cases[i][1]);
}

FIXTURE_TEST(homes)
{
    g_autoptr(Program) program = resolve_layouts(
        f, "common /one/ a(8) /two/ b(8), laid(8) /three/ c(8) // e(8); real fe(8), free(8)\n"
           "$common /one/\n$common feonly /two/\n$common initialized /three/\n$layout laid(:news), "
           "fe(:serial)");

    g_assert_cmpint(layout_home(symbol_in(program, "s", "a")), ==, HOME_CM);
    g_assert_cmpint(layout_home(symbol_in(program, "s", "b")), ==, HOME_FRONT_END);
    g_assert_cmpint(layout_home(symbol_in(program, "s", "laid")), ==, HOME_CM);
    g_assert_cmpint(layout_home(symbol_in(program, "s", "c")), ==, HOME_INITIALIZED);
    g_assert_cmpint(layout_home(symbol_in(program, "s", "e")), ==, HOME_CM);
    g_assert_cmpint(layout_home(symbol_in(program, "s", "fe")), ==, HOME_FRONT_END);
    g_assert_cmpint(layout_home(symbol_in(program, "s", "free")), ==, HOME_BY_USE);
    f->options.cm_common_home = HOME_FRONT_END;
    g_assert_cmpint(layout_home(symbol_in(program, "s", "a")), ==, HOME_CM);
    g_assert_cmpint(layout_home(symbol_in(program, "s", "e")), ==, HOME_FRONT_END);
}

static const char *rules_broken(Fixture *f, const char *template, const char *filling)
{
    g_autoptr(GString) body = g_string_new(template), rules = g_string_new(NULL);

    g_string_replace(body, "@", filling, 1);

    g_autoptr(Program) program = resolve_layouts(f, body->str);
    LayoutFindings findings = layout_findings(program);

    VEC_EACH (finding, findings) {
        g_assert_cmpint(finding->position.line, >, 0);
        g_string_append_printf(rules, "%s%s", finding->rule,
                               finding->severity == SEVERITY_ERROR ? "" : "?");
    }
    return arena_strdup(f->arena, rules->str);
}

/* A rule, "?" if it only warns; a unit with a gap; a wrong filling; and a right one. */
static const char *const rules[][4] = {
    {"cmf-syntax?", "real a(8)\n$@ a(:news)", "layotu", "layout"},
    {"cmf-comment?", "real a(8)\n$layout a(:news)@", " ! spread", ""},
    {"cmf-placement", "real a(8)\n@\n$layout a(:news)", "n = 1", "save"},
    {"cmf-not-an-array", "real a@\n$layout a(:news)", "", "(8)"},
    {"cmf-not-an-array", "@\n$layout a(:news)", "", "use unknown"},
    {"cmf-rank", "real a(8, 8)\n$layout a(,@)", ",", ""},
    {"cmf-rank", "real a(8), b(8, 8)\n$align a(i) with b(i@)", "", ", 1"},
    {"cmf-layout-twice", "real a(8), b(8)\n$layout a(:news)\n$layout @(:news)", "a", "b"},
    {"cmf-layout-axis", "real a(8)\n$layout a(2@)", ":serial", ":send"},
    {"cmf-layout-axis", "real a(8)\n$layout a(:block=8@)", "", ":procs=1"},
    {"cmf-layout-weight", "real a(8)\n$layout a(@:news)", "n", "2"},
    {"cmf-layout-assumed", "real d(@)\n$layout d(:)", "*", "n"},
    {"cmf-layout-assumed", "real d(:), a(n)\n$layout @(:)", "a", "d"},
    {"cmf-layout-mixed", "real a(8, 8)\n$layout a(:block=4:procs=2, @)", ":block=4:pdesc=2",
     ":serial"},
    {"cmf-layout-value", "real a(8); common k\n$layout a(:block=@:procs=2)", "k+1", "k"},
    {"cmf-layout-value",
     "interface; subroutine t(a, k); real a(8)\n$layout a(:block=@:procs=2)\nend; end interface",
     "k", "4"},
    {"cmf-layout-procs", "real a(8)\n$layout a(:block=8:procs=@)", "3", "4"},
    {"cmf-layout-pdesc", "real a(8)\n$layout a(:block=8:pdesc=@)", "5", "6"},
    {"cmf-layout-pdesc", "real a(8, 8)\n$layout a(:block=8:pdesc=3, :block=8:pdesc=@)", "6", "12"},
    {"cmf-layout-block", "real a(9)\n$layout a(:block=@:procs=2)", "4", "5"},
    {"cmf-layout-after-align", "real a(8), b(8), c(8)\n$align a(i) with b(i)\n$layout @(:news)",
     "b", "c"},
    {"cmf-align-with-layout", "real a(8), b(8)\n$layout @(:news)\n$align a(i) with b(i)", "a", "b"},
    {"cmf-align-twice", "real a(8), b(8), c(8)\n$align a(i) with b(i)\n$align @(i) with c(i)", "a",
     "b"},
    {"cmf-align-index", "real a(8, 8), b(8, 8)\n$align a(i, @) with b(i, j)", "i", "j"},
    {"cmf-align-index", "real a(8, 8), b(8, 8)\n$align a(i, j) with b(@)", "j, i", "i, j"},
    {"cmf-align-index", "real a(8, 8), b(8, 8)\n$align a(i, j) with b(i, @)", "1", "j"},
    {"cmf-align-index", "real a(8), b(8, 8)\n$align a(i) with b(i, @)", "i", "1"},
    {"cmf-align-subscript", "real a(4), b(8)\n$align a(i) with b(@)", "2*i", "i+2"},
    {"cmf-align-range", "real a(5), b(10)\n$align a(i) with b(i+@)", "6", "5"},
    {"cmf-align-range", "real r(5:10), m(100:109, 100:109)\n$align r(i) with m(@, i)", "70", "100"},
    {"cmf-align-range", "real r(5), m(10, 10)\n$align r(i) with m(+@, i)", "10", "9"},
    {"cmf-align-circular", "real a(8), b(8), c(8)\n$align a(i) with b(i)\n$align b(i) with @(i)",
     "a", "c"},
    {"cmf-align-lifetime", "real a(8), b(8); common a; @ b\n$align a(i) with b(i)", "save",
     "common /c/"},
    {"cmf-align-lifetime", "real d(8), b(8), a(8); save a\n$align @(i) with b(i)", "a", "d"},
    {"cmf-common-unknown", "common /c/ a(8)\n$common /@/", "", "c"},
    {"cmf-common-home", "common a(8)\n$common //\nend\nsubroutine t; common a(8)\n$common @ //",
     "feonly", "cmonly"},
    {"cmf-common-initialized", "end\nblock data; common /c/ a(2); data a /1, 2/\n$common @ /c/",
     "cmonly", "initialized"},
    {"cmf-common-layout",
     "common a(8, 8)\n$layout a(10, 5)\nend\nsubroutine t; common a(8, 8)\n$layout a(@)", "1, 2",
     "2, 1"},
    {"cmf-common-layout",
     "common a(8, 8)\n$layout a(:serial, )\nend\nsubroutine t; common a(8, 8)\n@", "a(1, 1) = 0",
     ""},
    {"cmf-argument-layout",
     "real a(2, 8, 8)\n$layout a(:serial, 2, )\ncall t(a(1, :, :))\nend\n"
     "subroutine t(b); real b(:, :)\n$layout b(@)",
     ", ", "2, "},
    {"cmf-argument-layout",
     "real a(8, 8)\ncall t(a)\nend\nsubroutine t(b); real b(:, :)\n$layout b(@)", ":serial, ",
     ":, :"},
    {"cmf-interface-layout",
     "interface; subroutine t(b); real b(8, 8)\n$layout b(@, )\nend; end interface\nend\n"
     "subroutine t(b); real b(8, 8)\n$layout b(:serial, )",
     ":news", ":serial"},
    {"cmf-front-end-operation", "real a(8)\n$layout a(:serial)\na@ = 0", "", "(1)"},
};

FIXTURE_TEST(each_rule)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_test_message("%s", rules[i][0]);
        g_assert_cmpstr(rules_broken(f, rules[i][1], rules[i][2]), ==, rules[i][0]);
        g_assert_cmpstr(rules_broken(f, rules[i][1], rules[i][3]), ==, "");
    }
}

FIXTURE_TEST(padding_rule)
{
    const char *body = "real b(100, 32)\n$layout b(:serial, :block=@:procs=32)";

    f->options.cm_vector_length = 8;
    g_assert_cmpstr(rules_broken(f, body, "1"), ==, "cmf-layout-padding");
    g_assert_cmpstr(rules_broken(f, body, "8"), ==, "");
}

FIXTURE_TEST(faulty_directives_are_ignored)
{
    g_autoptr(Program) program = resolve_layouts(
        f, "real a(8), b(8), c(9)\n$layout a(:serial, ), b(:serial)\n$align c(i) with b(i)");

    g_assert_null(symbol_in(program, "s", "a")->layout);
    g_assert_nonnull(symbol_in(program, "s", "b")->layout);
    g_assert_null(symbol_in(program, "s", "c")->layout);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    FIXTURE_ADD("layout", canonical);
    FIXTURE_ADD("layout", padding_is_least);
    FIXTURE_ADD("layout", plain_layouts);
    FIXTURE_ADD("layout", detailed_layouts);
    FIXTURE_ADD("layout", alignments);
    FIXTURE_ADD("layout", homes);
    FIXTURE_ADD("layout", each_rule);
    FIXTURE_ADD("layout", padding_rule);
    FIXTURE_ADD("layout", faulty_directives_are_ignored);
    return g_test_run();
}
