/* Assumed-shape dummies without interface blocks. */
#include "dialect/cmf.h"
#include "dialect/rewrite.h"

#include <string.h>

/* A name has at most 63 characters. */
enum { DIGEST_LENGTH = 8, LONGEST_NAME = 52 };

static bool has_assumed_shape(const SymbolList *dummies)
{
    VEC_EACH (dummy, *dummies)
        if (*dummy && (*dummy)->shape == SHAPE_ASSUMED)
            return true;
    return false;
}

static void describe(GString *signature, const Symbol *symbol)
{
    if (symbol)
        g_string_append_printf(signature, "%d %d %d %d %d %d", symbol->kind, symbol->type->base,
                               symbol->type->kind, symbol->rank, symbol->shape, symbol->optional);
    g_string_append_c(signature, ';');
}

static const char *new_name(Arena *arena, Name name, const Scope *scope)
{
    g_autoptr(GString) signature = g_string_new(NULL);

    describe(signature, scope->result);
    VEC_EACH (dummy, scope->dummies)
        describe(signature, *dummy);

    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, signature->str, -1);

    return arena_printf(arena, "%s_cm%.*s", name, DIGEST_LENGTH, digest);
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* The name that follows SUBROUTINE or FUNCTION, in a heading or an END statement. */
static Span name_after_keyword(const Unit *unit, const SourceStatement *statement)
{
    const char *keyword = unit->kind == UNIT_FUNCTION ? "function" : "subroutine";

    for (int at = 0; at < statement->length; at++) {
        Span found = span_of_word(statement, at, keyword),
             name = span_of_word(statement, found.end, unit->name);

        if (found.end > found.begin && name.end > name.begin &&
            !is_word_character(statement->text[name.end]))
            return name;
    }
    return (Span){0};
}

static void refuse_entries(const Visit *visit)
{
    STMT_EACH (stmt, visit->unit->body)
        if (stmt->kind == STMT_ENTRY)
            VEC_EACH (dummy, stmt->items)
                if ((*dummy)->kind == EXPR_NAME && (*dummy)->symbol->shape == SHAPE_ASSUMED)
                    diagnostics_add(visit->diagnostics, SEVERITY_ERROR, stmt_position(stmt),
                                    "an ENTRY cannot have the assumed-shape dummy '%s'",
                                    (*dummy)->name);
}

static void rename_procedure(Visit visit)
{
    const Unit *unit = visit.unit;
    const SourceStatement *heading = unit->heading ? unit->heading->source : NULL;

    if (unit->host || !heading || declaration_attribute(unit->heading, "bind"))
        return;
    refuse_entries(&visit);
    if (!has_assumed_shape(&unit->scope->dummies))
        return;
    if (strlen(unit->name) > LONGEST_NAME) {
        diagnostics_add(visit.diagnostics, SEVERITY_ERROR, heading->origin.position,
                        "with an assumed-shape dummy, a name may have at most %d characters",
                        LONGEST_NAME);
        return;
    }

    const char *name = new_name(visit.rewrite->arena, unit->name, unit->scope);
    Span closing = name_after_keyword(unit, unit->last);
    Lines *anchor = lines_new(visit.rewrite->arena);

    rewrite_patch(visit.rewrite, heading, name_after_keyword(unit, heading), "%s", name);
    if (unit->kind == UNIT_FUNCTION && !declaration_attribute(unit->heading, "result"))
        rewrite_patch(visit.rewrite, heading, (Span){heading->length, heading->length},
                      " RESULT(%s)", unit->name);
    if (closing.end)
        rewrite_patch(visit.rewrite, unit->last, closing, "%s", name);
    lines_add(anchor, "SUBROUTINE %s" CMF_ANCHOR_SUFFIX, unit->name);
    lines_add(anchor, "END");
    edits_insert_after(visit.rewrite->edits, &unit->last->origin, anchor);
}

/* Left as it is, such a unit might have an assumed-shape dummy under its old name. */
static void refuse_unreadable(const UnitList *units, Diagnostics *diagnostics)
{
    VEC_EACH (unit, *units)
        if ((*unit)->unreadable)
            diagnostics_add(diagnostics, SEVERITY_ERROR, (*unit)->unreadable_at,
                            "'%s' cannot be translated from CM Fortran%s%s", (*unit)->name,
                            (*unit)->scope ? ": " : "", (*unit)->scope ? (*unit)->unreadable : "");
}

GString *cmf_rename_procedures(const Tree *tree, Diagnostics *diagnostics)
{
    if (!source_is_cm_fortran(tree->source))
        return NULL;
    refuse_unreadable(&tree->units, diagnostics);
    return rewrite_units(tree, diagnostics, rename_procedure);
}

/* The same declarations must mean the same in both files. */
static bool have_same_kinds(const SourceOptions *a, const SourceOptions *b)
{
    return a->default_integer == b->default_integer && a->default_real == b->default_real &&
           a->default_double == b->default_double && a->integer_4 == b->integer_4 &&
           a->real_4 == b->real_4 && a->real_8 == b->real_8 && a->f2c == b->f2c;
}

/* The renamed procedure is the unit before its anchor. */
static const Unit *find_renamed(const Visit *visit, Name name)
{
    Arena *arena = visit->rewrite->arena;
    const Unit *anchor = scope_find_external(
        visit->unit->scope, name_of(arena_printf(arena, "%s" CMF_ANCHOR_SUFFIX, name)));
    const UnitList *units = anchor ? &anchor->tree->units : NULL;

    for (int i = 1; units && i < units->count; i++) {
        const Unit *unit = units->items[i - 1];

        if (units->items[i] == anchor && !unit->unreadable &&
            name_is(unit->name, new_name(arena, name, unit->scope)) &&
            have_same_kinds(unit->tree->source->options, visit->rewrite->source->options))
            return unit;
    }
    return NULL;
}

static bool declares_dummy(const Unit *unit, const Declaration *block)
{
    VEC_EACH (body, block->bodies) {
        const Symbol *symbol = scope_lookup(unit->scope, (*body)->name);

        if (symbol && symbol->dummy)
            return true;
    }
    return false;
}

static bool belongs_in_interface(const Unit *unit, const Declaration *declaration)
{
    switch (declaration->kind) {
    case DECLARATION_DATA:
    case DECLARATION_NAMELIST:
    case DECLARATION_EQUIVALENCE:
        return false;
    case DECLARATION_INTERFACE:
        return declares_dummy(unit, declaration);
    case DECLARATION_ENTITIES:
        return declaration->entities.count > 0;
    default:
        return true;
    }
}

static void copy_statements(Lines *lines, const SourceStatement *first, const SourceStatement *last)
{
    for (const SourceStatement *statement = first; statement <= last; statement++)
        if (!statement->sentinel) {
            lines_locate(lines, statement->origin.position);
            lines_add(lines, "%s", statement->text);
        }
}

static void add_interface(Lines *lines, const Unit *unit)
{
    copy_statements(lines, unit->heading->source, unit->heading->source);
    STMT_EACH (stmt, unit->body)
        if (stmt->kind == STMT_DECLARATION && belongs_in_interface(unit, stmt->declaration))
            copy_statements(lines, stmt->source,
                            stmt->declaration->last ? stmt->declaration->last : stmt->source);
    lines_add(lines, unit->kind == UNIT_FUNCTION ? "END FUNCTION" : "END SUBROUTINE");
}

static void redirect_call(Visit *visit, const Expr *call)
{
    Span name = visit_undefined_call(visit, call);
    const Unit *callee = name.end > name.begin ? find_renamed(visit, call->symbol->name) : NULL;
    UnitList *callees = visit->data;
    const Unit *outermost = visit->unit;

    if (!callee)
        return;
    rewrite_patch(visit->rewrite, visit->statement, name, "%s", callee->name);
    while (outermost->host)
        outermost = outermost->host;
    VEC_EACH (known, *callees)
        if (*known == callee)
            return;
    if (callee != outermost)
        VEC_PUSH(visit->rewrite->arena, callees, (Unit *)callee);
}

static void supply_to_unit(Visit visit)
{
    UnitList callees = {0};

    visit.data = &callees;
    visit.on_expr = redirect_call;
    visit_unit(visit);
    if (!callees.count)
        return;

    Lines *lines = lines_new(visit.rewrite->arena);

    lines_open(lines, "INTERFACE");
    VEC_EACH (callee, callees)
        add_interface(lines, *callee);
    lines_close(lines, "END INTERFACE");
    rewrite_declare(visit.rewrite, visit.unit, lines);
}

GString *cmf_supply_interfaces(const Tree *tree, Diagnostics *diagnostics)
{
    return rewrite_units(tree, diagnostics, supply_to_unit);
}

bool cmf_has_renamed(const Program *program)
{
    VEC_EACH (unit, program->units)
        if (g_str_has_suffix((*unit)->name, CMF_ANCHOR_SUFFIX))
            return true;
    return false;
}
