/* The loop nests that do a block's arithmetic. runtime/ol2/arithmetic.c calls them. */
#include "dialect/ol2_lowering.h"

#include <string.h>

typedef struct NestText {
    const char *name, *dummies;
    /* Statements, each ended by a semicolon. TYPE stands for the type of the elements. */
    const char *text;
} NestText;

#define MATRIX_C "integer(8) :: m, n, ldc, i, j;TYPE :: c(ldc, n);"
#define MATRIX_A "integer(8) :: lda;TYPE :: a(lda, n);"
#define SCALAR "TYPE :: s;"
#define ASSIGN(value) "do j = 1, n;do i = 1, m;c(i, j) = " value ";end do;end do;"
#define FACTORS MATRIX_C "integer(8) :: p, lda, k;TYPE :: a(lda, p), b(p, n);"
#define ADD_TERM "c(i, j) = c(i, j) + a(i, k) * b(k, j);end do;end do;end do;"
#define ROW_START "r1 = (i - 1) * step + (i - 1) * (i - 2) / 2 * growth;"

static const NestText texts[] = {
    [NEST_ADD] = {"add", "m, n, c, ldc, a, lda", MATRIX_C MATRIX_A ASSIGN("c(i, j) + a(i, j)")},
    [NEST_SUBTRACT] = {"subtract", "m, n, c, ldc, a, lda",
                       MATRIX_C MATRIX_A ASSIGN("c(i, j) - a(i, j)")},
    [NEST_ADD_SCALED] = {"add_scaled", "m, n, c, ldc, a, lda, s",
                         MATRIX_C MATRIX_A SCALAR ASSIGN("c(i, j) + s * a(i, j)")},
    [NEST_SCALE] = {"scale", "m, n, c, ldc, s", MATRIX_C SCALAR ASSIGN("s * c(i, j)")},
    [NEST_DIVIDE] = {"divide", "m, n, c, ldc, s", MATRIX_C SCALAR ASSIGN("c(i, j) / s")},
    [NEST_NEGATE] = {"negate", "m, n, c, ldc", MATRIX_C ASSIGN("-c(i, j)")},
    [NEST_CONJUGATE] = {"conjugate", "m, n, c, ldc", MATRIX_C ASSIGN("conjg(c(i, j))")},
    [NEST_PRODUCT] = {"product", "m, n, p, c, ldc, a, lda, b",
                      FACTORS "do j = 1, n;do k = 1, p;do i = 1, m;" ADD_TERM},
    [NEST_BAND_PRODUCT] = {"band_product", "m, n, p, c, ldc, a, lda, b, alow, ahigh, blow, bhigh",
                           FACTORS "integer(8) :: alow, ahigh, blow, bhigh;"
                                   "do j = 1, n;"
                                   "do k = max(1_8, j - bhigh), min(p, j - blow);"
                                   "do i = max(1_8, k - ahigh), min(m, k - alow);" ADD_TERM},
    /* Threads take strips of rows, and four columns go in between a load and a store of y. */
    [NEST_BY_COLUMNS] = {"by_columns", "m, p, y, a, lda, x",
                         "integer(8) :: m, p, lda, i, k, top;TYPE :: y(m), a(lda, p), x(p);"
                         "do top = 1, m, 128;"
                         "do k = 1, p - 3, 4;do i = top, min(m, top + 127);"
                         "y(i) = (((y(i) + a(i, k) * x(k)) + a(i, k + 1) * x(k + 1))"
                         " + a(i, k + 2) * x(k + 2)) + a(i, k + 3) * x(k + 3);"
                         "end do;end do;"
                         "do k = p / 4 * 4 + 1, p;do i = top, min(m, top + 127);"
                         "y(i) = y(i) + a(i, k) * x(k);end do;end do;end do;"},
    /* Each sum waits for its own last term, so four rows go together. */
    [NEST_BY_ROWS] = {"by_rows", "m, p, y, a, length, step, growth, x",
                      "integer(8) :: m, p, length, step, growth, i, k, r1, r2, r3, r4;"
                      "TYPE :: y(m), a(length), x(p), s1, s2, s3, s4;"
                      "do i = 1, m - 3, 4;" ROW_START "r2 = r1 + step + (i - 1) * growth;"
                      "r3 = r2 + step + i * growth;"
                      "r4 = r3 + step + (i + 1) * growth;"
                      "s1 = y(i);s2 = y(i + 1);s3 = y(i + 2);s4 = y(i + 3);"
                      "do k = 1, p;"
                      "s1 = s1 + a(r1 + k) * x(k);"
                      "s2 = s2 + a(r2 + k) * x(k);"
                      "s3 = s3 + a(r3 + k) * x(k);"
                      "s4 = s4 + a(r4 + k) * x(k);"
                      "end do;"
                      "y(i) = s1;y(i + 1) = s2;y(i + 2) = s3;y(i + 3) = s4;"
                      "end do;"
                      "do i = m / 4 * 4 + 1, m;" ROW_START "do k = 1, p;"
                      "y(i) = y(i) + a(r1 + k) * x(k);"
                      "end do;end do;"},
    [NEST_LARGEST] = {"largest", "m, n, a, lda, row",
                      "integer(8) :: m, n, row, i, j;" MATRIX_A "real(KIND) :: largest;"
                      "largest = -1;row = 1;do j = 1, n;do i = 1, m;"
                      "if (abs(a(i, j)) > largest) then;largest = abs(a(i, j));row = i;"
                      "end if;end do;end do;"},
    [NEST_CONVERT] = {"convert", "m, n, c, ldc, a, lda",
                      MATRIX_C "integer(8) :: lda;SOURCE :: a(lda, n);" ASSIGN(
                          "CONVERT(a(i, j), kind=KIND)")},
};

Ol2Type ol2_type_of(const Type *type)
{
    if (type->base != TYPE_REAL && type->base != TYPE_COMPLEX)
        return OL2_NO_TYPE;
    for (int i = 0; i < OL2_COMPLEX; i++)
        if (OL2_KINDS[i] == type->kind)
            return i + (type->base == TYPE_COMPLEX ? OL2_COMPLEX : 0);
    return OL2_NO_TYPE;
}

Ol2Type ol2_wider_type(Ol2Type a, Ol2Type b)
{
    if (a == OL2_NO_TYPE || b == OL2_NO_TYPE)
        return MAX(a, b);
    return MAX(a % OL2_COMPLEX, b % OL2_COMPLEX) + ((a | b) & OL2_COMPLEX);
}

/* The kind to write, which -freal-4-real-8 and its like may turn into another. */
static int written_kind(const Ol2File *file, Ol2Type type)
{
    const SourceOptions *options = file->source->options;
    int kind = OL2_KINDS[type % OL2_COMPLEX];

    return kind == options->real_8 ? 8 : kind == options->real_4 ? 4 : kind;
}

const char *ol2_type_text(const Ol2File *file, Ol2Type type)
{
    return arena_printf(file->arena, "%s(%d)", type < OL2_COMPLEX ? "real" : "complex",
                        written_kind(file, type));
}

const char *ol2_type_suffix(const Ol2File *file, Ol2Type type)
{
    return arena_printf(file->arena, "%s%d", type < OL2_COMPLEX ? "real" : "complex",
                        OL2_KINDS[type % OL2_COMPLEX]);
}

const char *ol2_nest_name(const Ol2File *file, Ol2Type type, Ol2Nest nest)
{
    const char *what =
        nest < NEST_CONVERT ? texts[nest].name : ol2_type_suffix(file, (int)nest - NEST_CONVERT);

    return arena_printf(file->arena, "ol2_%s_%s_%s", file->tag, what, ol2_type_suffix(file, type));
}

void ol2_need_nest(Ol2Block *block, Ol2Type type, Ol2Nest nest)
{
    Position *first = &block->nests.first[type][nest];

    if (!first->line) {
        *first = source_position(block->source, block->statement->offset);
        first->line = MAX(first->line, 1);
    }
}

static void add_statements(Lines *lines, const char *text)
{
    for (const char *end; (end = strchr(text, ';')); text = end + 1) {
        int length = (int)(end - text);

        if (g_str_has_prefix(text, "do ") || g_str_has_prefix(text, "if "))
            lines_open(lines, "%.*s", length, text);
        else if (g_str_has_prefix(text, "end "))
            lines_close(lines, "%.*s", length, text);
        else
            lines_add(lines, "%.*s", length, text);
    }
}

static void add_nest(const Ol2File *file, Lines *lines, Ol2Type type, Ol2Nest nest)
{
    const NestText *template = &texts[MIN(nest, NEST_CONVERT)];
    g_autoptr(GString) text = g_string_new(template->text);

    g_string_replace(text, "TYPE", ol2_type_text(file, type), 0);
    g_string_replace(text, "KIND", arena_printf(file->arena, "%d", written_kind(file, type)), 0);
    g_string_replace(text, "CONVERT", type < OL2_COMPLEX ? "real" : "cmplx", 0);
    if (nest >= NEST_CONVERT)
        g_string_replace(text, "SOURCE", ol2_type_text(file, (int)nest - NEST_CONVERT), 0);
    lines_locate(lines, file->nests.first[type][nest]);
    lines_open(lines, "recursive subroutine %s(%s)", ol2_nest_name(file, type, nest),
               template->dummies);
    add_statements(lines, text->str);
    lines_close(lines, "end subroutine");
}

Lines *ol2_nests(const Ol2File *file)
{
    Lines *lines = lines_new(file->arena);

    for (Ol2Type type = 0; type < OL2_TYPES; type++)
        for (Ol2Nest nest = 0; nest < OL2_NESTS; nest++)
            if (file->nests.first[type][nest].line)
                add_nest(file, lines, type, nest);
    return lines;
}
