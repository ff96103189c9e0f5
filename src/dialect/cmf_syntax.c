#include "dialect/cmf.h"
#include "dialect/rewrite.h"
#include "program/intrinsic.h"

#include <string.h>

/* Implied DOs and counted loops need indices: one for each level of nesting, kept in `depth`. */
static const char *take_index(Visit *visit)
{
    int *most = visit->data;

    visit->depth++;
    *most = MAX(*most, visit->depth);
    return arena_printf(visit->rewrite->arena, "kapok_count%d", visit->depth);
}

static void lower_attributes(Visit *visit, const Declaration *declaration)
{
    const Expr *array = declaration_attribute(declaration, "array");
    const Expr *data = declaration_attribute(declaration, "data");

    if (array)
        rewrite_patch(visit->rewrite, visit->statement,
                      span_of_word(visit->statement, array->offset, "array"), "DIMENSION");
    if (!data)
        return;

    Span span = span_of_word(visit->statement, data->offset, "data");

    while (span.begin > 0 && visit->statement->text[span.begin] != ',')
        span.begin--;
    rewrite_patch(visit->rewrite, visit->statement, span, "%s", "");
}

static void lower_times(Visit *visit)
{
    const SourceStatement *statement = visit->statement;

    if (visit->stmt->kind != STMT_DO_WHILE || !name_is(visit->stmt->keyword, "times"))
        return;

    int open = statement_find(statement, 0, "("), close = statement_find(statement, open + 1, "");

    rewrite_patch(visit->rewrite, statement, (Span){open, open + 1}, " %s = 1, (",
                  take_index(visit));
    rewrite_patch(visit->rewrite, statement, (Span){close + 1, statement->length}, "%s", "");
}

/* LO:HI:STEP becomes (I, I = LO, HI, STEP). */
static void lower_range(const Visit *visit, Span item, const char *index)
{
    const SourceStatement *statement = visit->statement;

    rewrite_patch(visit->rewrite, statement, (Span){item.begin, item.begin}, "(%s, %s = ", index,
                  index);
    for (int at = statement_find(statement, item.begin, ":"); at < item.end;
         at = statement_find(statement, at + 1, ":"))
        rewrite_patch(visit->rewrite, statement, (Span){at, at + 1}, ", ");
    rewrite_patch(visit->rewrite, statement, (Span){item.end, item.end}, ")");
}

static bool is_repetition(const Expr *item)
{
    return item && item->kind == EXPR_COINDEX &&
           (item->base->kind == EXPR_INTEGER ||
            (item->base->kind == EXPR_NAME && item->base->symbol && !item->base->symbol->coarray));
}

/* The items of a constructor or repetition, without the slashes of "(/" and "/)". */
static SpanList bracketed_items(const Visit *visit, int open)
{
    const char *text = visit->statement->text;
    SpanList items = statement_items(visit->rewrite->arena, visit->statement, open);

    if (items.count && text[open] == '(') {
        Span *last = &items.items[items.count - 1];

        items.items[0].begin = span_of_word(visit->statement, open + 1, "/").end;
        while (last->end > last->begin && text[last->end] != '/')
            last->end--;
    }
    return items;
}

static void lower_constructor(Visit *visit, const Expr *expr)
{
    const SourceStatement *statement = visit->statement;
    bool repeats = expr->kind == EXPR_COINDEX;
    int open = statement_find(statement, expr->offset, "[(");
    SpanList items = bracketed_items(visit, open);
    const char *counter = repeats ? take_index(visit) : NULL, *index = NULL;

    if (items.count != expr->args.count)
        return;
    for (int i = 0; i < items.count; i++)
        if (expr->args.items[i]->kind == EXPR_RANGE) {
            index = index ? index : take_index(visit);
            lower_range(visit, items.items[i], index);
        }
    if (!repeats)
        return;

    int close = items.items[items.count - 1].end;

    /* N[VALUES] becomes (VALUES, I = 1, N). */
    rewrite_patch(visit->rewrite, statement, (Span){close, close + 1}, ", %s = 1, %s)", counter,
                  span_text(visit->rewrite->arena, statement, (Span){expr->offset, open}));
    rewrite_patch(visit->rewrite, statement, (Span){expr->offset, open + 1}, "(");
}

static bool is_free(const Visit *visit, const char *intrinsic)
{
    const Symbol *symbol = scope_lookup(stmt_scope(visit->unit, visit->stmt), name_of(intrinsic));

    return !symbol || symbol->intrinsic;
}

/* SIZE and SHAPE were no intrinsics in CM Fortran, so programs use them for variables. */
static void lower_by_bounds(const Visit *visit, const Expr *call, Span name)
{
    Arena *arena = visit->rewrite->arena;
    int open = statement_find(visit->statement, name.end, "(");
    Span whole = {name.begin, statement_find(visit->statement, open + 1, "") + 1};
    const char *arguments = span_text(arena, visit->statement, (Span){open, whole.end});
    bool product = name_is(call->name, "dsize") && call->args.count == 1;

    rewrite_patch(visit->rewrite, visit->statement, whole, "%s(UBOUND%s - LBOUND%s + 1)",
                  product ? "PRODUCT" : "", arguments, arguments);
}

static void lower_inquiry(const Visit *visit, const Expr *call)
{
    static const char *const names[] = {"dsize", "dshape", "dlbound", "dubound", NULL};
    const Symbol *symbol = call->kind == EXPR_CALL ? call->symbol : NULL;

    if (call->kind != EXPR_CALL || !g_strv_contains(names, call->name) ||
        (symbol && (symbol->external || symbol->interface || symbol->dummy)) ||
        (call->base && call->base->kind != EXPR_NAME))
        return;

    Span name = span_of_word(visit->statement, call->offset, call->name);
    const char *standard = call->name + 1;

    if (name.begin == name.end)
        return;
    if (is_free(visit, standard))
        rewrite_patch(visit->rewrite, visit->statement, (Span){name.begin, name.begin + 1}, "%s",
                      "");
    else if (standard[0] == 's' && is_free(visit, "lbound") && is_free(visit, "ubound"))
        lower_by_bounds(visit, call, name);
    else
        diagnostics_add(
            visit->diagnostics, SEVERITY_ERROR, source_position(visit->statement, name.begin),
            "'%s' cannot be translated while the program has its own '%s'", call->name, standard);
}

static bool has_keyword(const SourceStatement *statement, Span item)
{
    int at = item.begin;

    while (g_ascii_isalnum(statement->text[at]) || g_ascii_isspace(statement->text[at]))
        at++;
    return statement->text[at] == '=' && statement->text[at + 1] != '=';
}

/* The old order is said with keywords. With some already there, the call may not have resolved. */
static void lower_shift(const Visit *visit, const Expr *call)
{
    static const char *const keywords[] = {"ARRAY", "DIM", "SHIFT", "BOUNDARY"};
    bool intrinsic = call->kind == EXPR_INTRINSIC || (call->kind == EXPR_CALL && !call->symbol);

    if (!intrinsic || !(name_is(call->name, "cshift") || name_is(call->name, "eoshift")) ||
        !is_free(visit, call->name))
        return;

    Span name = span_of_word(visit->statement, call->offset, call->name);
    SpanList items = statement_items(visit->rewrite->arena, visit->statement,
                                     statement_find(visit->statement, name.end, "("));

    for (int i = 1; name.end > name.begin && i < MIN(items.count, (int)G_N_ELEMENTS(keywords)); i++)
        if (!has_keyword(visit->statement, items.items[i]))
            rewrite_patch(visit->rewrite, visit->statement,
                          (Span){items.items[i].begin - 1, items.items[i].begin},
                          ", %s=", keywords[i]);
}

static void lower_expr(Visit *visit, const Expr *expr)
{
    if ((expr->kind == EXPR_CONSTRUCTOR && !expr->type_spec) || is_repetition(expr))
        lower_constructor(visit, expr);
    lower_inquiry(visit, expr);
    if (visit->rewrite->source->options->cm_shift_order)
        lower_shift(visit, expr);
}

static void lower_unit(Visit visit)
{
    Lines *lines = lines_new(visit.rewrite->arena);
    int indices = 0;

    visit.data = &indices;
    visit.on_stmt = lower_times;
    visit.on_declaration = lower_attributes;
    visit.on_expr = lower_expr;
    visit_unit(visit);
    for (int i = 1; i <= indices; i++)
        lines_add(lines, "INTEGER%s :: kapok_count%d",
                  visit.unit->kind == UNIT_MODULE ? ", PRIVATE" : "", i);
    if (indices)
        rewrite_declare(visit.rewrite, visit.unit, lines);
}

GString *cmf_lower_syntax(const Tree *tree, Diagnostics *diagnostics)
{
    return source_is_cm_fortran(tree->source) ? rewrite_units(tree, diagnostics, lower_unit) : NULL;
}
