/* These routines learned type and shape from an array's descriptor. Their calls are rewritten to
 * routines of runtime/cmf that are told both. */
#include "dialect/cmf.h"
#include "dialect/rewrite.h"
#include "program/layout.h"

#include <string.h>

typedef struct Call {
    const Visit *visit;
    Arena *arena;
    const Expr *expr;
    Span span; /* from the name to the end of the statement */
    SpanList arguments;
} Call;

static const char *argument(const Call *call, int index)
{
    return span_text(call->arena, call->visit->statement, call->arguments.items[index]);
}

static void refuse(const Call *call, const char *needs)
{
    diagnostics_add(call->visit->diagnostics, SEVERITY_ERROR,
                    source_position(call->visit->statement, call->span.begin), "'%s' needs %s",
                    call->expr->name, needs);
}

/* "r8" for REAL(8), if the runtime has a routine for an array of that type; else NULL. */
static const char *type_code(const Call *call, const Expr *array, const char *codes)
{
    static const char letters[] = {
        [TYPE_INTEGER] = 'i', [TYPE_REAL] = 'r', [TYPE_COMPLEX] = 'c', [TYPE_LOGICAL] = 'l'};

    if (array->rank <= 0 || array->type->base == TYPE_UNKNOWN || array->type->base > TYPE_LOGICAL ||
        array->type->kind > 8)
        return NULL;

    const char *code =
        arena_printf(call->arena, "%c%d", letters[array->type->base], array->type->kind);

    return strstr(codes, code) ? code : NULL;
}

static const char *extents_of(const Call *call, int index)
{
    const Symbol *shape =
        scope_lookup(stmt_scope(call->visit->unit, call->visit->stmt), name_of("shape"));
    const char *array = argument(call, index);

    if (!shape || shape->intrinsic)
        return arena_printf(call->arena, "SHAPE(%s, 8)", array);
    return arena_printf(call->arena, "(UBOUND(%s, KIND=8) - LBOUND(%s) + 1)", array, array);
}

static void lower_random(const Call *call)
{
    const ExprList *given = &call->expr->args;
    const char *code = given->count ? type_code(call, given->items[0], "i4 i8 r4 r8 c4 c8") : NULL;

    if (!code || given->count > 2) {
        refuse(call, "an integer, real or complex array of kind 4 or 8, and a limit");
        return;
    }

    bool whole = code[0] == 'i';
    bool limited = given->count == 2 && given->items[1]->type->base != TYPE_COMPLEX;

    if (whole && limited && given->items[1]->type->base != TYPE_INTEGER) {
        refuse(call, "an integer limit for an integer array");
        return;
    }
    rewrite_patch(call->visit->rewrite, call->visit->statement, call->span,
                  "kapok_cmf_random_%s(%s, %d_8, %s, %s * (%s))", code, argument(call, 0),
                  given->items[0]->rank, extents_of(call, 0), whole ? "1_8" : "1.0_8",
                  limited ? argument(call, 1)
                  : whole ? "0"
                          : "1");
}

/* The distributed array says how many elements go; the other may be of assumed size. */
static void lower_transfer(const Call *call)
{
    const ExprList *given = &call->expr->args;
    int distributed = name_is(call->expr->name, "cmf_fe_array_from_cm");
    const char *code =
        given->count == 2 && type_equal(given->items[0]->type, given->items[1]->type)
            ? type_code(call, given->items[distributed], "i1 i2 i4 i8 l1 l2 l4 l8 r4 r8 c4 c8")
            : NULL;

    if (!code)
        refuse(call, "two arrays of one numeric or logical type");
    else
        rewrite_patch(call->visit->rewrite, call->visit->statement, call->span,
                      "kapok_cmf_copy_%s(%s, %s, %d_8, %s)", code, argument(call, 0),
                      argument(call, 1), given->items[distributed]->rank,
                      extents_of(call, distributed));
}

static void lower_description(const Call *call)
{
    const Expr *given = call->expr->args.count == 1 ? call->expr->args.items[0] : NULL;
    const Symbol *array = given && given->kind == EXPR_NAME ? layout_operand_array(given) : NULL;

    if (!array) {
        refuse(call, "the name of an array");
        return;
    }

    Layout layout = layout_of(array);

    rewrite_patch(call->visit->rewrite, call->visit->statement, call->span,
                  "kapok_cmf_describe('%s', '%s', %d_8, %s)", given->name,
                  layout_describe(call->arena, &layout), array->rank, extents_of(call, 0));
}

static const struct {
    const char *name;
    void (*lower)(const Call *call); /* NULL if the runtime has it as it is */
} routines[] = {
    {"cmf_random", lower_random},
    {"cmf_fe_array_to_cm", lower_transfer},
    {"cmf_fe_array_from_cm", lower_transfer},
    {"cmf_describe_array", lower_description},
    {"cmf_randomize", NULL},
    {"cmf_number_of_processors", NULL},
    {"cm_timer_clear", NULL},
    {"cm_timer_start", NULL},
    {"cm_timer_stop", NULL},
    {"cm_timer_print", NULL},
    {"cm_timer_read_cm_busy", NULL},
    {"cm_timer_read_cm_idle", NULL},
    {"cm_timer_read_elapsed", NULL},
};

static bool belongs_to_library(const Symbol *procedure)
{
    static const char *const intrinsics[] = {"diagonal", "firstloc",  "lastloc",
                                             "project",  "replicate", NULL};

    return g_str_has_prefix(procedure->name, "cmf_") ||
           g_str_has_prefix(procedure->name, "cm_timer_") ||
           (!procedure->external && g_strv_contains(intrinsics, procedure->name));
}

static void lower_call(Visit *visit, const Expr *expr)
{
    Span name = visit_undefined_call(visit, expr);

    if (name.begin == name.end || !belongs_to_library(expr->symbol))
        return;

    Call call = {visit,
                 visit->rewrite->arena,
                 expr,
                 {name.begin, visit->statement->length},
                 statement_items(visit->rewrite->arena, visit->statement,
                                 statement_find(visit->statement, name.end, "("))};

    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++) {
        if (!name_is(expr->name, routines[i].name))
            continue;
        if (routines[i].lower && (visit->stmt->kind != STMT_CALL || visit->stmt->value != expr))
            refuse(&call, "a CALL statement");
        else if (routines[i].lower)
            routines[i].lower(&call);
        return;
    }
    diagnostics_add(
        visit->diagnostics, SEVERITY_WARNING, source_position(visit->statement, name.begin),
        "Kapok does not provide CM Fortran's '%s'; the program must define it", expr->name);
}

static void lower_unit(Visit visit)
{
    visit.on_expr = lower_call;
    visit_unit(visit);
}

GString *cmf_lower_library(const Tree *tree, Diagnostics *diagnostics)
{
    return source_is_cm_fortran(tree->source) ? rewrite_units(tree, diagnostics, lower_unit) : NULL;
}
