#include "check/instrument.h"

#include "analysis/constructs.h"
#include "analysis/facts.h"
#include "analysis/flow.h"
#include "analysis/reduction.h"
#include "emit/print.h"

#include <string.h>

/* As runtime/watch numbers the uses: a read, and the write after it. */
typedef enum Watching { WATCH_NOTHING = -1, WATCH_SHARED = 0, WATCH_PRIVATE = 2 } Watching;

typedef struct Instrumenter {
    Analysis *analysis;
    Diagnostics *diagnostics;
    Edits *edits;
    Printer printer;
    Lines **before, **after; /* by statement of the unit */
    bool changed;
} Instrumenter;

static const Stmt *statement_at(const Instrumenter *work, int index)
{
    return work->printer.unit->statements.items[index];
}

static Lines *lines_at(Instrumenter *work, Lines **table, const Stmt *stmt)
{
    if (!table[stmt->index]) {
        table[stmt->index] = lines_new(work->printer.arena);
        lines_locate(table[stmt->index], stmt_position(stmt));
    }
    return table[stmt->index];
}

static const char *quoted(Instrumenter *work, const char *text)
{
    return print_string(&work->printer, text, strlen(text));
}

static const char *in_capitals(Instrumenter *work, const Expr *expr)
{
    g_autofree char *text = g_ascii_strup(print_expr(&work->printer, expr), -1);

    return arena_strdup(work->printer.arena, text);
}

static const char *place_of(Instrumenter *work, const Stmt *directive)
{
    Position at = stmt_position(directive);

    return arena_printf(work->printer.arena, "%s:%d", at.file, at.line);
}

static bool can_edit(const Instrumenter *work, const Stmt *stmt)
{
    return edits_can_reach(work->printer.unit->tree->source, EDIT_EXPANDED_TEXT,
                           &stmt->source->origin);
}

static bool can_hold_calls(const Stmt *stmt)
{
    for (const Stmt *outer = stmt->parent; outer; outer = outer->parent)
        if (outer->kind == STMT_WHERE || outer->kind == STMT_FORALL ||
            outer->kind == STMT_DO_CONCURRENT)
            return false;
    return true;
}

static bool is_action_of_if(const Stmt *stmt)
{
    return stmt->parent && stmt->parent->source == stmt->source;
}

static bool ends_loop(const Stmt *stmt)
{
    return stmt->parent && stmt_is_loop(stmt->parent) && stmt->parent->end == stmt;
}

static bool calls_nothing(Instrumenter *work, const Expr *expr)
{
    ReferenceList references = {0};

    expr_references(work->printer.arena, expr, &references);
    VEC_EACH (reference, references)
        if (!reference->symbol)
            return false;
    return true;
}

/* The last statement inside the loop that may change the variable, or NULL. */
static const Stmt *last_change(const Instrumenter *work, const Stmt *loop, const Symbol *symbol)
{
    for (int index = loop->last_index; symbol && index > loop->index; index--)
        VEC_EACH (reference, *references_at(work->analysis, work->printer.unit, index))
            if (reference->symbol == symbol && reference_use(work->analysis, reference) & USE_WRITE)
                return statement_at(work, index);
    return NULL;
}

static bool can_test_after(const Instrumenter *work, const Stmt *stmt)
{
    return can_edit(work, stmt) && can_hold_calls(stmt) && !is_action_of_if(stmt) &&
           !ends_loop(stmt);
}

/* Relations and ranges */

static void add_test(Instrumenter *work, Lines *lines, const Claim *claim, const char *condition,
                     const ReferenceList *operands)
{
    Arena *arena = work->printer.arena;
    g_autofree char *said = g_ascii_strup(condition, -1);
    const char *items = quoted(work, arena_printf(arena, "%s: the directive is false: %s",
                                                  place_of(work, claim->directive), said));
    bool first = true;

    VEC_EACH (operand, *operands) {
        bool repeats = !operand->symbol || operand->expr->rank;
        for (const Reference *earlier = operands->items; earlier < operand; earlier++)
            repeats |= exprs_are_same(earlier->expr, operand->expr);
        if (repeats)
            continue;
        const char *label = arena_printf(arena, "%s %s = ", first ? " fails with" : ",",
                                         in_capitals(work, operand->expr));
        items = arena_printf(arena, "%s, %s, %s", items, quoted(work, label),
                             print_expr(&work->printer, operand->expr));
        first = false;
    }
    lines_open(lines, "if (.not. (%s)) then", condition);
    lines_add(lines, "write (0, '(999g0)') %s", items);
    lines_add(lines, "stop 1");
    lines_close(lines, "end if");
}

/* It is tested once the iteration has set all that it speaks of. */
static void test_relation(Instrumenter *work, const Stmt *loop, const Claim *claim)
{
    ReferenceList operands = {0};
    const Stmt *place = loop;

    if (!expr_is_resolved(claim->expr) || claim->expr->rank)
        return;
    expr_references(work->printer.arena, claim->expr, &operands);
    VEC_EACH (operand, operands) {
        const Stmt *change = last_change(work, loop, operand->symbol);
        place = change && change->index > place->index ? change : place;
    }
    place = is_action_of_if(place) ? place->parent : place;
    if (can_test_after(work, place))
        add_test(work, lines_at(work, work->after, place), claim,
                 print_expr(&work->printer, claim->expr), &operands);
}

/* A variable that the loop assigns is tested after each assignment, and after its last change. */
static void test_range(Instrumenter *work, const Stmt *loop, const Claim *claim)
{
    Printer *printer = &work->printer;
    const Expr *parts[] = {claim->expr->base, claim->expr->args.items[0],
                           claim->expr->args.items[1]};
    ReferenceList operands = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (!expr_is_resolved(parts[i]) || parts[i]->rank)
            return;
        expr_references(printer->arena, parts[i], &operands);
    }
    const char *subject = print_expr(printer, parts[0]);
    const char *condition =
        arena_printf(printer->arena, "%s >= %s .and. %s <= %s", subject,
                     print_expr(printer, parts[1]), subject, print_expr(printer, parts[2]));
    const Stmt *last = last_change(work, loop, designator_root(parts[0]));
    for (int index = last ? loop->index + 1 : loop->index; index <= (last ? last : loop)->index;
         index++) {
        const Stmt *stmt = statement_at(work, index);
        const Expr *set = stmt->kind == STMT_DO ? stmt->value->base : stmt->target;
        if ((!last || stmt == last || (set && exprs_are_same(set, parts[0]))) &&
            can_test_after(work, stmt))
            add_test(work, lines_at(work, work->after, stmt), claim, condition, &operands);
    }
}

/* Independence */

/* Whether a call in front of its line can report the reference. */
static bool is_visible(Instrumenter *work, const Stmt *stmt, const Reference *reference)
{
    const Stmt *line = is_action_of_if(stmt) ? stmt->parent : stmt;
    const Expr *expr = reference->expr;

    return (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO ||
            (stmt->kind == STMT_IF && !name_is(stmt->keyword, "else if"))) &&
           !reference->call && reference->use && !expr->rank &&
           (expr->kind == EXPR_NAME ||
            (expr->kind == EXPR_ELEMENT && expr->base->kind == EXPR_NAME)) &&
           !reference->symbol->in_construct && !reference->symbol->optional &&
           can_hold_calls(stmt) && can_edit(work, line) && calls_nothing(work, expr) &&
           (line == stmt || calls_nothing(work, line->value));
}

static bool writes_are_visible(Instrumenter *work, const Stmt *loop, const Symbol *symbol)
{
    for (int index = loop->index + 1; index <= loop->last_index; index++)
        VEC_EACH (reference, *references_at(work->analysis, work->printer.unit, index)) {
            if (!reference->symbol ? symbol_is_global_to(symbol, work->printer.unit) ||
                                         work->printer.unit->contained.count
                                   : symbols_overlap(reference->symbol, symbol) &&
                                         reference_use(work->analysis, reference) & USE_WRITE &&
                                         (reference->symbol != symbol ||
                                          !is_visible(work, statement_at(work, index), reference)))
                return false;
        }
    return true;
}

/* Of what may be work space, only values that pass between iterations are faults. */
static Watching watching_of(Instrumenter *work, const LoopFacts *facts, const Stmt *loop,
                            const Symbol *symbol)
{
    const Advice *advice = &facts->advice;
    const Object *object = facts->loop ? trace_find_symbol(facts->trace, symbol) : NULL;
    const Variable *variable = object ? &facts->variables[object->id] : NULL;
    bool is_private = advice_claim(advice, CLAIM_PRIVATE, symbol) ||
                      advice_claim(advice, CLAIM_LAST_VALUE, symbol);
    bool is_trusted = variable && variable->directive;

    if (!is_trusted &&
        (!(advice->parallel || advice_claim(advice, CLAIM_INDEPENDENT, symbol)) ||
         (variable ? variable->category != CLASS_CARRIED : !symbol->rank && !is_private)))
        return WATCH_NOTHING;
    if (advice_claim(advice, CLAIM_REDUCTION, symbol) || !last_change(work, loop, symbol))
        return WATCH_NOTHING;
    if (variable && symbol->rank && !is_private)
        return WATCH_SHARED;
    return writes_are_visible(work, loop, symbol) ? WATCH_PRIVATE : WATCH_NOTHING;
}

static void watch_reference(Instrumenter *work, const char *site, const Stmt *stmt,
                            const Reference *reference, Watching watching)
{
    Printer *printer = &work->printer;
    const Expr *expr = reference->expr;
    const Stmt *line = is_action_of_if(stmt) ? stmt->parent : stmt;
    const char *guard =
        line == stmt ? ""
                     : arena_printf(printer->arena, "if (%s) ", print_expr(printer, line->value));
    bool is_element = expr->kind == EXPR_ELEMENT;

    lines_add(lines_at(work, work->before, line),
              "%scall kapok_watchuse%s, %d, %d, loc(%s), %d%s%s], %s)", guard, site,
              watching + (reference->use == USE_WRITE), stmt_position(stmt).line,
              print_expr(printer, expr), is_element ? expr->args.count : 0, is_element ? ", " : "",
              is_element ? print_list(printer, &expr->args) : "",
              quoted(work, in_capitals(work, is_element ? expr->base : expr)));
}

/* What follows the name of a routine, up to the number that tells this loop from all others. */
static const char *site_of(Instrumenter *work, const Stmt *loop)
{
    const SourceOptions *options = work->printer.unit->tree->source->options;
    Position at = stmt_position(loop);

    return arena_printf(work->printer.arena, "%s([integer(8) :: %u%09d_8",
                        options->no_underscoring ? "_" : "", g_str_hash(at.file) % 1000000000U + 1,
                        at.line);
}

/* The first of the directives that stand directly before the loop, or the loop. */
static const Stmt *head_of(const Instrumenter *work, const Stmt *loop)
{
    while (loop->index && statement_at(work, loop->index - 1)->kind == STMT_DIRECTIVE &&
           statement_at(work, loop->index - 1)->next == loop)
        loop = statement_at(work, loop->index - 1);
    return loop;
}

/* Returns whether anything is watched. */
static bool watch_loop(Instrumenter *work, const LoopFacts *facts, const Stmt *loop)
{
    const Advice *advice = &facts->advice;
    const Stmt *directive = advice->parallel ? advice->parallel : advice->claims.items[0].directive;
    const char *site = site_of(work, loop);
    bool watches = false;

    for (int index = loop->index + 1; index <= loop->last_index; index++)
        VEC_EACH (reference, *references_at(work->analysis, work->printer.unit, index)) {
            const Stmt *stmt = statement_at(work, index);
            Watching watching = reference->symbol && is_visible(work, stmt, reference)
                                    ? watching_of(work, facts, loop, reference->symbol)
                                    : WATCH_NOTHING;
            if (watching != WATCH_NOTHING)
                watch_reference(work, site, stmt, reference, watching);
            watches |= watching != WATCH_NOTHING;
        }
    if (!watches)
        return false;
    lines_add(lines_at(work, work->before, loop), "call kapok_watchloop%s], %s)", site,
              quoted(work, place_of(work, directive)));
    lines_add(lines_at(work, work->after, loop), "call kapok_watchstep%s, %s])", site,
              print_expr(&work->printer, loop->value->base));
    return true;
}

static const char *why_untestable(const Instrumenter *work, const Stmt *loop)
{
    const Unit *unit = work->printer.unit;
    const SourceOptions *options = unit->tree->source->options;
    const Symbol *loc = scope_lookup(stmt_scope(unit, loop), name_of("loc"));

    if (unit->scope->pure || unit->scope->elemental || !can_hold_calls(loop))
        return "it can hold no call";
    if (constructs_of(work->analysis, unit)->any)
        return "its routine has OpenMP";
    if (!can_edit(work, loop) || !can_edit(work, head_of(work, loop)))
        return "it comes from an included file";
    if ((options->strict_standard && !options->all_intrinsics) || options->second_underscore ||
        (loc && !loc->intrinsic))
        return "the flags or a name of the routine hide what the tests call";
    return NULL;
}

static void instrument_loop(Instrumenter *work, const Stmt *loop)
{
    const Unit *unit = work->printer.unit;
    Advice advice = advice_for_loop(work->printer.arena, unit, loop);
    const char *obstacle =
        advice.parallel || advice.claims.count ? why_untestable(work, loop) : NULL;
    bool tested = false;

    if (obstacle)
        diagnostics_add(work->diagnostics, SEVERITY_WARNING, stmt_position(loop),
                        "the directives of this loop are not tested: %s", obstacle);
    if (obstacle || (!advice.parallel && !advice.claims.count))
        return;
    VEC_EACH (claim, advice.claims) {
        if (claim->kind == CLAIM_RELATION)
            test_relation(work, loop, claim);
        else if (claim->kind == CLAIM_RANGE)
            test_range(work, loop, claim);
        tested |= claim->kind >= CLAIM_RELATION;
    }
    LoopFacts *facts = facts_of_loop(work->analysis, work->printer.arena, unit, loop,
                                     (FactOptions){.exhaustive = true});
    if (watch_loop(work, facts, loop) || tested)
        lines_directive(lines_at(work, work->before, loop), "csrd$", "serial");
    facts_free(facts);
}

/* A label moves to the front of what is put before its statement, unless it ends a loop. */
static void insert_lines(Instrumenter *work, const Stmt *stmt)
{
    const Lines *before = work->before[stmt->index], *after = work->after[stmt->index];

    if (before) {
        Lines *lines = lines_new(work->printer.arena);
        if (stmt->label && !ends_loop(stmt)) {
            edits_remove_label(work->edits, stmt->source);
            lines_label(lines, stmt->label);
            lines_add(lines, "continue");
        }
        lines_append(lines, before);
        edits_insert_before(
            work->edits, &(stmt_is_loop(stmt) ? head_of(work, stmt) : stmt)->source->origin, lines);
    }
    if (after)
        edits_insert_after(work->edits, &stmt->source->origin, after);
    work->changed |= before || after;
}

static void instrument_units(Instrumenter *work, const UnitList *units)
{
    VEC_EACH (each, *units) {
        const Unit *unit = work->printer.unit = *each;
        if (unit->unreadable)
            continue;
        work->before = ARENA_ARRAY(work->printer.arena, Lines *, unit->statements.count);
        work->after = ARENA_ARRAY(work->printer.arena, Lines *, unit->statements.count);
        VEC_EACH (stmt, unit->statements)
            if ((*stmt)->kind == STMT_DO)
                instrument_loop(work, *stmt);
        VEC_EACH (stmt, unit->statements)
            insert_lines(work, *stmt);
        instrument_units(work, &unit->contained);
    }
}

GString *instrument_file(Analysis *analysis, const Tree *tree, Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    Instrumenter work = {analysis, diagnostics, edits_new(arena, tree->source, EDIT_EXPANDED_TEXT),
                         .printer.arena = arena};

    instrument_units(&work, &tree->units);
    GString *text = work.changed ? edits_apply(work.edits) : NULL;
    arena_free(arena);
    return text;
}
