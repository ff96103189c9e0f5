/* The place in the user's routine where a guard would go. */
#include "analysis/flow.h"
#include "plan/outline.h"
#include "syntax/directive.h"

#include <string.h>

static bool binds_loop(Name directive)
{
    if (g_str_has_prefix(directive, "declare"))
        return false;
    return g_str_has_suffix(directive, "do") || g_str_has_suffix(directive, "simd") ||
           g_str_has_suffix(directive, "loop") || g_str_has_suffix(directive, "distribute");
}

static bool is_for_compiler(const Stmt *stmt)
{
    return stmt->directive->dialect == DIALECT_GCC && !name_is(stmt->directive->name, "attributes");
}

/* To this compile it is a comment, but it should stay with its loop for `check` and for readers. */
static bool is_loop_comment(const Stmt *stmt, bool closing)
{
    const Origin *origin = &stmt->source->origin;
    const Directive *directive = stmt->directive;

    if (stmt->kind != STMT_DIRECTIVE || directive->error || origin->entangled || origin->included ||
        !origin->in_saved)
        return false;
    if (directive->dialect == DIALECT_OPENMP)
        return binds_loop(directive->name) && g_str_has_prefix(directive->name, "end") == closing;
    return !closing && advice_place(directive) == ADVICE_BEFORE_LOOP;
}

static const Stmt *directive_before(const Unit *unit, const Stmt *stmt)
{
    const Stmt *before = stmt->index ? unit->statements.items[stmt->index - 1] : NULL;

    return before && before->kind == STMT_DIRECTIVE && before->next == stmt ? before : NULL;
}

bool site_follows_compiler_directive(const Unit *unit, const Stmt *loop)
{
    const Stmt *before = directive_before(unit, loop);

    return before && is_for_compiler(before);
}

const Stmt *site_guard_place(const Unit *unit, const Stmt *first)
{
    for (const Stmt *before; (before = directive_before(unit, first)) &&
                             (is_for_compiler(before) || is_loop_comment(before, false));)
        first = before;
    return first;
}

const Stmt *site_resumption_place(const Stmt *last)
{
    return last->kind == STMT_DO && last->next && is_loop_comment(last->next, true)
               ? last->next
               : site_last_text(last);
}

const Stmt *site_declaration_place(const Unit *unit)
{
    const Stmt *place = NULL;

    STMT_EACH (stmt, unit->body) {
        bool declares =
            stmt->kind == STMT_DECLARATION || stmt->kind == STMT_ENTRY || stmt->kind == STMT_FORMAT;
        place = declares ? NULL : place ? place : stmt;
        if (!declares && stmt->kind != STMT_DIRECTIVE)
            break;
    }
    return place;
}

const Stmt *site_last_text(const Stmt *stmt)
{
    return stmt->end ? stmt->end : stmt;
}

static bool can_edit(const Unit *unit, const Stmt *stmt, const PlanOptions *options, bool whole)
{
    const Origin *origin = &stmt->source->origin;
    bool saved = options->edits_saved_text && !unit->tree->source->needs_expansion;

    return !origin->entangled && (!saved || origin->in_saved) && (!whole || !origin->included);
}

/* Declarations before an INCLUDE line would come before the USE or IMPLICIT that it holds. */
bool site_can_declare(const Unit *unit, const PlanOptions *options)
{
    const Stmt *place = site_declaration_place(unit);

    for (const Stmt *stmt = unit->body; stmt != place; stmt = stmt->next)
        if (place->source->origin.included &&
            stmt->source->origin.begin == place->source->origin.begin)
            return false;
    return can_edit(unit, place, options, false);
}

static int count_directives(const Unit *unit, int from, int to, const char *prefix, Name name)
{
    int count = 0;

    for (int index = from; index < to; index++) {
        const Stmt *stmt = unit->statements.items[index];
        count += stmt_is_live_openmp(unit, stmt) &&
                 g_str_has_prefix(stmt->directive->name, prefix) &&
                 strcmp(stmt->directive->name + strlen(prefix), name) == 0;
    }
    return count;
}

static bool directive_governs(const Unit *unit, const Stmt *directive, const Stmt *stmt)
{
    Name name = directive->directive->name;
    const Stmt *next = directive;

    while (next && next->kind == STMT_DIRECTIVE)
        next = next->next;
    if (g_str_has_prefix(name, "end"))
        return false;
    if (g_str_has_prefix(name, "declare") || name_is(name, "routine") ||
        directive->directive->error)
        return !name_is(name, "declare reduction");
    if (binds_loop(name))
        return next && stmt_contains(next, stmt);
    return count_directives(unit, directive->index, stmt->index, "", name) >
               count_directives(unit, directive->index, stmt->index, "end ", name) &&
           count_directives(unit, stmt->index, unit->statements.count, "end ", name);
}

static bool is_in_openmp(const Unit *unit, const Stmt *stmt)
{
    const SourceOptions *options = unit->tree->source->options;

    for (int index = 0;
         (options->openmp || options->openmp_simd || options->openacc) && index < stmt->index;
         index++) {
        const Stmt *directive = unit->statements.items[index];
        if (stmt_is_live_openmp(unit, directive) && directive_governs(unit, directive, stmt))
            return true;
    }
    return false;
}

const char *site_obstacle(const Unit *unit, const Stmt *first, const Stmt *last,
                          const PlanOptions *options)
{
    for (const Stmt *outer = first->parent; outer; outer = outer->parent)
        if (outer->kind == STMT_DO_CONCURRENT || outer->kind == STMT_FORALL ||
            outer->kind == STMT_WHERE || (outer->kind == STMT_IF && outer->source == first->source))
            return "it lies in a construct that can hold no call";
    if (unit->scope->pure || unit->scope->elemental)
        return "a PURE procedure can start no threads";
    if (is_in_openmp(unit, first))
        return "it lies in OpenMP of the program's own";
    if (!can_edit(unit, site_guard_place(unit, first), options, true) ||
        !can_edit(unit, first, options, true) ||
        !can_edit(unit, site_last_text(last), options, true) || !site_can_declare(unit, options))
        return "it, or the start of its routine, comes from an included file or a macro";
    return NULL;
}
