/* What names mean, what calls reach, and what stays unknown. */
#include "program_text.h"

#include "program/intrinsic.h"
#include "syntax/directive.h"

/* Calls show the symbol they reach, or "?"; intrinsics have a "!"; unknown names a "?". */
static void describe(GString *text, const Expr *expr)
{
    if (!expr) {
        g_string_append_c(text, '-');
    } else if (expr->kind == EXPR_NAME) {
        g_string_append_printf(text, "%s%s", expr->symbol ? expr->symbol->name : "null",
                               expr->symbol && expr->symbol->kind == SYMBOL_UNKNOWN ? "?" : "");
    } else if (expr->kind == EXPR_INTEGER) {
        g_string_append_printf(text, "%d", (int)expr->value);
    } else if (expr->kind == EXPR_CALL) {
        g_string_append_printf(text, "call:%s", expr->symbol ? expr->symbol->name : "?");
    } else if (expr->kind == EXPR_INTRINSIC) {
        g_string_append_printf(text, "%s!", expr->intrinsic->name);
    } else if (expr->kind == EXPR_COMPONENT || expr->kind == EXPR_STRUCTURE) {
        g_string_append_printf(text, "%%%s", expr->name);
    } else if (expr->kind == EXPR_BINARY) {
        g_string_append(text, "op");
    }
    if (expr && expr->base) {
        g_string_append_c(text, '<');
        describe(text, expr->base);
        g_string_append_c(text, '>');
    }
    for (int i = 0; expr && i < expr->args.count; i++) {
        g_string_append_c(text, i ? ',' : '(');
        describe(text, expr->args.items[i]);
        g_string_append(text, i + 1 == expr->args.count ? ")" : "");
    }
}

static const char *value_at(Fixture *f, const Program *program, const char *unit, int label)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const Stmt *stmt = labelled(program, unit, label);

    describe(text, stmt->value ? stmt->value : stmt->items.items[0]);
    return arena_strdup(f->arena, text->str);
}

#define ASSERT_VALUE(unit, label, wanted) \
    g_assert_cmpstr(value_at(f, program, unit, label), ==, wanted)

static bool escapes(const Program *program, const char *unit, const char *name)
{
    return program_symbol_escapes(program, symbol_in(program, unit, name));
}

FIXTURE_TEST(association)
{
    g_autoptr(Program) program =
        resolve_text(f, "program p; use b, z => y; use a, only: w => x\n"
                        "1 n = hidden; call inner\n"
                        "contains\n"
                        "subroutine inner; real t(n); data hidden /1/; k = n; end subroutine\n"
                        "end\n"
                        "\fmodule b; use a; integer y; end\n"
                        "\fmodule a; real x, hidden; private hidden; end\n");

    g_assert_true(symbol_in(program, "p", "z") == symbol_in(program, "b", "y"));
    g_assert_null(scope_lookup(unit_named(program, "p")->scope, name_of("y")));
    g_assert_true(symbol_in(program, "p", "w") == symbol_in(program, "p", "x"));
    g_assert_cmpstr(symbol_in(program, "p", "hidden")->unit->name, ==, "p");
    g_assert_cmpstr(symbol_in(program, "inner", "hidden")->unit->name, ==, "inner");
    g_assert_cmpstr(symbol_in(program, "inner", "n")->unit->name, ==, "p");
    g_assert_cmpstr(symbol_in(program, "inner", "k")->unit->name, ==, "inner");
    g_assert_cmpint(unit_named(program, "inner")->scope->data.count, ==, 1);
}

FIXTURE_TEST(unknown_modules)
{
    g_autoptr(Program) program =
        resolve_text(f, "module m; real, private :: own; contains\n"
                        "subroutine all; use elsewhere; real local\n"
                        "sf(x) = local\n"
                        "1 print *, own\n2 print *, sqrt(local)\n3 local = i\n4 local = local + "
                        "1\n5 print *, sf(1)\n"
                        "end subroutine\n"
                        "subroutine some; use elsewhere, only: far\n"
                        "1 print *, own\n2 print *, sqrt(own)\n3 print *, far\n"
                        "end subroutine; end\n"
                        "subroutine twice; use double\n1 print *, x\nend\n"
                        "subroutine once; use same\n1 print *, x\nend\n"
                        "\fmodule double; real x; end\nmodule same; real x; end\n"
                        "\fmodule double; integer x; end\nmodule same; real x; end\n");

    ASSERT_VALUE("all", 1, "own?");
    ASSERT_VALUE("all", 2, "call:?<sqrt?>(local)");
    ASSERT_VALUE("all", 3, "call:?(local,i?)");
    ASSERT_VALUE("all", 4, "op(local,1)");
    ASSERT_VALUE("all", 5, "call:?<sf?>(1,local)");
    ASSERT_VALUE("some", 1, "own");
    ASSERT_VALUE("some", 2, "sqrt!(own)");
    ASSERT_VALUE("some", 3, "far?");
    ASSERT_VALUE("twice", 1, "x?");
    ASSERT_VALUE("once", 1, "x");
    g_assert_true(escapes(program, "m", "own"));
}

FIXTURE_TEST(limited_modules)
{
    g_autoptr(Program) program = program_new(f->arena, &f->diagnostics);
    StringList names = {0};

    VEC_PUSH(f->arena, &names, "Abs");
    program_limit_module(program, name_of("library"), names);
    program_add(
        program,
        parse_text(
            f, "module m; use library; end\n"
               "use m; logical l\n1 print *, sqrt(x)\n2 print *, abs(x)\n3 print *, l + 1\nend\n"));
    program_resolve(program);
    ASSERT_VALUE("main", 1, "sqrt!(x)");
    ASSERT_VALUE("main", 2, "call:?<abs?>(x)");
    ASSERT_VALUE("main", 3, "call:?(l,1)");
}

FIXTURE_TEST(generics)
{
    g_autoptr(Program) program = resolve_text(
        f,
        "module m; type t; real v; end type\n"
        "type guarded; contains; final :: drop; procedure :: bound; end type\n"
        "interface g; module procedure one, many, each; end interface\n"
        "interface abs; module procedure size_of; end interface\n"
        "interface operator(+); module procedure plus; end interface\n"
        "interface assignment(=); module procedure set; end interface\n"
        "interface t; module procedure make; end interface\n"
        "contains\n"
        "subroutine one(i, j); optional i; end subroutine\n"
        "subroutine many(x); real x(:); end subroutine\n"
        "elemental subroutine each(x); real, intent(in) :: x; end subroutine\n"
        "real function size_of(a); type(t) a; end function\n"
        "type(t) function plus(a, b); type(t), intent(in) :: a, b; end function\n"
        "subroutine set(a, i); type(t), intent(out) :: a; intent(in) i; end subroutine\n"
        "type(t) function make(i); end function\n"
        "subroutine drop(a); type(guarded) a; end subroutine\n"
        "subroutine bound(a); class(guarded) a; end subroutine\n"
        "end\n"
        "use m; type(t) a, b; type(guarded) c, d; real v(2), w(2, 2); procedure(), pointer :: q\n"
        "1 call g(j=2)\n2 call g(v)\n3 call g(w)\n4 x = abs(a) + abs(x)\n5 a = a + b\n6 a = 1\n"
        "7 a = t(1)\n8 a = t(x)\n9 c = d\n10 call c%bound\n11 call q(x)\nend\n");

    ASSERT_VALUE("main", 1, "call:one(-,2)");
    ASSERT_VALUE("main", 2, "call:many(v)");
    ASSERT_VALUE("main", 3, "call:each(w)");
    ASSERT_VALUE("main", 4, "op(call:size_of(a),abs!(x))");
    ASSERT_VALUE("main", 5, "call:plus(a,b)");
    g_assert_cmpint(labelled(program, "main", 5)->kind, ==, STMT_ASSIGN);
    ASSERT_VALUE("main", 6, "call:set(a,1)");
    g_assert_cmpint(labelled(program, "main", 6)->kind, ==, STMT_CALL);
    ASSERT_VALUE("main", 7, "call:make(1)");
    ASSERT_VALUE("main", 8, "%t(x)");
    ASSERT_VALUE("main", 9, "call:?(c,d)");
    ASSERT_VALUE("main", 10, "call:?<%bound<c>>");
    ASSERT_VALUE("main", 11, "call:?<q>(x)");
    g_assert_true(escapes(program, "m", "bound") && escapes(program, "m", "drop"));
    g_assert_false(escapes(program, "m", "plus"));
}

FIXTURE_TEST(definitions)
{
    g_autoptr(Program) program =
        resolve_text(f, "subroutine s(passed); external given, sin; real cos; common /c/ x\n"
                        "call passed; call known(given); call twice\n"
                        "1 x = sin(x) + cos(x)\nend\n"
                        "subroutine known(p); entry side(i, j); end\n"
                        "subroutine given; end\nsubroutine passed; end\nsubroutine twice; end\n"
                        "\fsubroutine twice; end\n");

    g_assert_null(symbol_in(program, "s", "passed")->definition);
    g_assert_null(symbol_in(program, "s", "twice")->definition);
    g_assert_true(symbol_in(program, "s", "known")->definition == unit_named(program, "known"));
    ASSERT_VALUE("s", 1, "op(call:sin(x),cos!(x))");
    g_assert_true(escapes(program, "s", "given"));
    g_assert_false(escapes(program, "s", "known") || escapes(program, "s", "x"));
    program_note_foreign_symbol(program, "side_");
    program_note_foreign_symbol(program, "c_");
    g_assert_true(escapes(program, "s", "known") && escapes(program, "s", "x"));
}

FIXTURE_TEST(entries)
{
    g_autoptr(Program) program =
        resolve_text(f, "x = other(1, 2); end\n"
                        "real*8 function first(a); entry other(i, j); end\n");
    const Symbol *other = symbol_in(program, "main", "other");

    g_assert_nonnull(other->entry);
    g_assert_cmpint(procedure_dummies(other)->count, ==, 2);
    g_assert_true(symbol_in(program, "first", "j")->dummy);
    g_assert_nonnull(symbol_in(program, "first", "other")->storage);
    g_assert_true(symbol_in(program, "first", "other")->storage ==
                  symbol_in(program, "first", "first")->storage);
}

FIXTURE_TEST(submodules)
{
    g_autoptr(Program) program = resolve_text(
        f,
        "submodule (m) s; contains; module procedure work\n1 a(n) = secret\nend procedure; end\n"
        "\fmodule m; real, private :: secret\n"
        "interface; module subroutine work(a, n); real a(n); end subroutine; end interface; end\n");

    g_assert_true(symbol_in(program, "m", "work")->definition == unit_named(program, "work"));
    g_assert_true(symbol_in(program, "work", "a")->bounds[0].upper->symbol ==
                  symbol_in(program, "work", "n"));
    g_assert_true(labelled(program, "work", 1)->value->symbol == symbol_in(program, "m", "secret"));
}

FIXTURE_TEST(declarations_alone)
{
    g_autoptr(Program) program = program_new(f->arena, &f->diagnostics);

    program_add(program, parse_text(f, "use m\n1 call s(b=1)\nend\n"));
    program_add_declarations(
        program,
        parse_text(f, "module m; contains; subroutine s(a, b); optional a; end subroutine; end\n"));
    program_resolve(program);
    ASSERT_VALUE("main", 1, "call:s(-,1)");
    g_assert_null(symbol_in(program, "main", "s")->definition);
}

FIXTURE_TEST(statement_functions)
{
    g_autoptr(Program) program =
        resolve_text(f, "real a(3); character c, same\n"
                        "half(i) = i / n\nboth(x) = half(k) + x\nsame(c) = char(m)\n"
                        "a(i) = 1\n1 y = both(y)\n2 y = half(next())\n3 c = same(c)\nend\n");

    ASSERT_VALUE("main", 1, "(op((real!(op((k),n),4)),(y)))");
    ASSERT_VALUE("main", 2, "call:?(call:next,n)");
    ASSERT_VALUE("main", 3, "call:?(c,m)");
    g_assert_cmpint(symbol_in(program, "main", "a")->kind, ==, SYMBOL_VARIABLE);
}

FIXTURE_TEST(expansion_is_bounded)
{
    g_autoptr(GString) text = g_string_new("f0(x) = x * scale\n");

    for (int i = 1; i <= 60; i++)
        g_string_append_printf(text, "f%d(x) = f%d(x) + f%d(x)\n", i, i - 1, i - 1);
    g_string_append(text, "1 y = f60(y)\nend\n");

    g_autoptr(Program) program = resolve_text(f, text->str);

    g_assert_nonnull(strstr(value_at(f, program, "main", 1), "scale"));
}

FIXTURE_TEST(constructs)
{
    g_autoptr(Program) program =
        resolve_text(f, "type a; integer n; end type; type, extends(a) :: b; real r; end type\n"
                        "class(a), allocatable :: o; type(b) e; real v(4)\n"
                        "1 block; integer v\n2 v = j\nend block\n"
                        "associate (s => v(2:))\n3 x = s(1)\nend associate\n"
                        "select type (o); type is (b)\n4 x = o%r\nend select\n"
                        "5 k = e%a%n\nforall (i = 1:4)\n6 v(i) = i\nend forall\n"
                        "assign 5 to l; assign 8 to l\n7 goto l\n8 format()\nend\n");

    g_assert_true(labelled(program, "main", 2)->target->symbol->in_construct);
    g_assert_true(labelled(program, "main", 2)->value->symbol == symbol_in(program, "main", "j"));
    g_assert_true(labelled(program, "main", 3)->value->base->symbol->associate);
    g_assert_cmpint(labelled(program, "main", 4)->value->symbol->offset, ==, 4);
    ASSERT_VALUE("main", 5, "%n<e>");
    g_assert_true(labelled(program, "main", 6)->value->symbol->in_construct);
    g_assert_cmpint(labelled(program, "main", 7)->jumps.count, ==, 1);
}

FIXTURE_TEST(directives)
{
    g_autoptr(Program) program = resolve_text(
        f, "common /c/ first, second\n!$omp threadprivate(/c/)\n"
           "!$omp parallel private(later, nowhere)\nlater = 1\n!$omp end parallel\nend\n");
    const Unit *unit = unit_named(program, "main");
    const Clause *clause = directive_clause(unit->statements.items[2]->directive, "private");

    g_assert_true(clause->items.items[0]->symbol == symbol_in(program, "main", "later"));
    g_assert_null(clause->items.items[1]->symbol);
    g_assert_null(scope_lookup(unit->scope, name_of("nowhere")));
    g_assert_false(symbol_in(program, "main", "second")->threadprivate);

    f->options.openmp = true;
    g_autoptr(Program) live =
        resolve_text(f, "common /c/ first, second\n!$omp threadprivate(/c/)\nend\n");

    g_assert_true(symbol_in(live, "main", "second")->threadprivate);
}

FIXTURE_TEST(standards)
{
    SourceOptions f95 = {.strict_standard = true, .standard = 95},
                  latest = {.strict_standard = true};

    g_assert_nonnull(intrinsic_select(name_of("derf"), false, &f->options));
    g_assert_null(intrinsic_select(name_of("derf"), false, &latest));
    g_assert_nonnull(intrinsic_select(name_of("gamma"), false, &latest));
    g_assert_null(intrinsic_select(name_of("gamma"), false, &f95));
    g_assert_null(intrinsic_select(name_of("sum"), true, &f->options));
}

FIXTURE_TEST(what_has_no_value)
{
    g_autoptr(Program) program = resolve_text(
        f, "integer, parameter :: t(2) = [1, 2], self = self + 1\n"
           "print *, huge(1) + 1, 1 / 0, t(3), n, self, 2 ** 64, int(1e30), mod(1, 0)\nend\n");
    int64_t value;

    VEC_EACH (item, unit_named(program, "main")->statements.items[1]->items)
        g_assert_false(constant_integer(*item, &value));
}

/* The dummy comes first, and needs the last constant. */
static const char *fault_of_chain(Fixture *f, int length)
{
    g_autoptr(GString) text = g_string_new("subroutine s(a)\nparameter (n0 = 1)\n");

    for (int i = 0; i < length; i++)
        g_string_append_printf(text, "parameter (n%d = n%d + 1)\n", i + 1, i);
    g_string_append_printf(text, "real a(n%d)\nend\n", length);
    g_autoptr(Program) program = resolve_text(f, text->str);
    return unit_named(program, "s")->unreadable;
}

FIXTURE_TEST(limits)
{
    g_assert_null(fault_of_chain(f, 1990));
    g_assert_cmpstr(fault_of_chain(f, 50000), ==,
                    "declarations depend on one another more than 2000 deep");
}

FIXTURE_TEST(faults)
{
    g_autoptr(Program) program = resolve_text(f, "subroutine rank; real a(2)\na(1, 1) = 0\nend\n"
                                                 "subroutine untyped; implicit none\nx = 1\nend\n"
                                                 "module cycle; use cycle; end\n"
                                                 "subroutine caller; call untyped; end\n");

    g_assert_cmpstr(unit_named(program, "rank")->unreadable, ==, "'a' has rank 1, not 2");
    g_assert_cmpint(unit_named(program, "untyped")->unreadable_at.line, ==, 5);
    g_assert_true(unit_named(program, "cycle")->scope->uses_unknown_module);
    g_assert_null(symbol_in(program, "caller", "untyped")->definition);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    FIXTURE_ADD("program", association);
    FIXTURE_ADD("program", unknown_modules);
    FIXTURE_ADD("program", limited_modules);
    FIXTURE_ADD("program", generics);
    FIXTURE_ADD("program", definitions);
    FIXTURE_ADD("program", entries);
    FIXTURE_ADD("program", submodules);
    FIXTURE_ADD("program", declarations_alone);
    FIXTURE_ADD("program", statement_functions);
    FIXTURE_ADD("program", expansion_is_bounded);
    FIXTURE_ADD("program", constructs);
    FIXTURE_ADD("program", directives);
    FIXTURE_ADD("program", standards);
    FIXTURE_ADD("program", what_has_no_value);
    FIXTURE_ADD("program", faults);
    FIXTURE_ADD("program", limits);
    return g_test_run();
}
