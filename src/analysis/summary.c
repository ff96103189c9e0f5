#include "analysis/summary.h"

#include "program/intrinsic.h"
#include "syntax/directive.h"

#include <string.h>

bool symbol_is_global_to(const Symbol *symbol, const Unit *unit)
{
    return symbol->unit != unit || symbol->is_static;
}

bool call_has_static_length(const Expr *call)
{
    const Unit *interface =
        call->kind == EXPR_CALL && call->symbol ? call->symbol->interface : NULL;
    const Symbol *result = interface && interface->scope ? interface->scope->result : NULL;

    return result && result->type->base == TYPE_CHARACTER &&
           (result->allocatable || result->pointer);
}

bool symbols_overlap(const Symbol *left, const Symbol *right)
{
    if (!left->storage || left->storage != right->storage)
        return left == right;
    if (left->offset == SIZE_UNKNOWN || right->offset == SIZE_UNKNOWN)
        return true;
    const Symbol *lower = left->offset <= right->offset ? left : right;
    const Symbol *higher = lower == left ? right : left;
    return !symbol_has_true_extent(lower) || lower->size == SIZE_UNKNOWN ||
           lower->offset + lower->size > higher->offset;
}

bool symbol_may_have_alias(const Symbol *symbol)
{
    if (symbol->storage)
        VEC_EACH (member, symbol->storage->members)
            if (((*member)->target || (*member)->address_taken) && symbols_overlap(*member, symbol))
                return true;
    return symbol->target || symbol->pointer || symbol->address_taken || symbol->cray_pointee ||
           symbol->associate;
}

bool stmt_is_live_openmp(const Unit *unit, const Stmt *stmt)
{
    const SourceOptions *options = unit->tree->source->options;

    if (stmt->kind != STMT_DIRECTIVE)
        return false;
    if (stmt->directive->dialect == DIALECT_OPENACC)
        return options->openacc;
    if (stmt->directive->dialect != DIALECT_OPENMP ||
        name_is(stmt->directive->name, "threadprivate"))
        return false;
    return options->openmp || (options->openmp_simd && strstr(stmt->directive->name, "simd"));
}

static SymbolUse *find_use(const Summary *summary, const Symbol *symbol)
{
    int place = GPOINTER_TO_INT(g_hash_table_lookup(summary->index, symbol));

    return place ? &summary->uses.items[place - 1] : NULL;
}

static void add_use(Analysis *analysis, Summary *summary, const Symbol *symbol, Use use)
{
    symbol = symbol_place(analysis, symbol);
    SymbolUse *known = find_use(summary, symbol);

    if (known) {
        known->use |= use;
        return;
    }
    VEC_PUSH(analysis->arena, &summary->uses, ((SymbolUse){symbol, use}));
    g_hash_table_insert(summary->index, (gpointer)symbol, GINT_TO_POINTER(summary->uses.count));
}

Use summary_use(const Summary *summary, const Symbol *symbol)
{
    const SymbolUse *known = find_use(summary, symbol);
    Use use = known ? known->use : USE_NONE;

    if (symbol->storage)
        VEC_EACH (other, summary->uses)
            if (symbols_overlap(other->symbol, symbol))
                use |= other->use;
    return use;
}

const Symbol *reference_dummy(const Reference *reference)
{
    const Unit *callee = reference->call ? call_target(reference->call) : NULL;

    if (!callee || reference->argument >= callee->scope->dummies.count)
        return NULL;
    return callee->scope->dummies.items[reference->argument];
}

static Use declared_use(const Reference *reference)
{
    const Symbol *procedure = reference->call->kind == EXPR_CALL ? reference->call->symbol : NULL;
    const Unit *interface = procedure && !procedure->entry ? procedure->interface : NULL;

    if (!interface || !interface->scope || reference->argument >= interface->scope->dummies.count)
        return USE_UPDATE;
    const Symbol *dummy = interface->scope->dummies.items[reference->argument];
    bool reads = dummy && !dummy->pointer && (dummy->intent == INTENT_IN || dummy->by_value);
    return reads ? USE_READ : USE_UPDATE;
}

Use reference_use(Analysis *analysis, const Reference *reference)
{
    const Symbol *dummy = reference_dummy(reference);

    if (!reference->call)
        return reference->use;
    if (!dummy)
        return declared_use(reference);
    const Summary *callee = summary_of(analysis, dummy->unit);
    if (dummy == reference->symbol)
        return USE_NONE; /* handed down a recursion in its own place */
    if (callee->in_progress || symbol_may_have_alias(dummy) || dummy->by_value ||
        dummy->allocatable)
        return declared_use(reference);
    return summary_use(callee, dummy) | (dummy->intent == INTENT_OUT ? USE_WRITE : USE_NONE);
}

static void add_call(Analysis *analysis, const Unit *unit, Summary *summary, const Expr *call,
                     GHashTable *merged)
{
    const Unit *target = call_target(call);

    summary->has_pointers |= call_has_static_length(call);
    if (!target) {
        summary->unknown |= call->kind != EXPR_INTRINSIC;
        summary->ordered = true;
        return;
    }
    if (target == unit || !g_hash_table_add(merged, (gpointer)target))
        return;
    const Summary *callee = summary_of(analysis, target);
    summary->unknown |= callee->unknown || callee->in_progress;
    summary->has_pointers |= callee->has_pointers;
    summary->ordered |= callee->ordered || callee->in_progress;
    VEC_EACH (use, callee->uses)
        if (symbol_is_global_to(use->symbol, target) &&
            (!summary->unknown || use->symbol->unit == unit))
            add_use(analysis, summary, use->symbol, use->use);
}

/* Whether having it can run code that no statement shows. */
static bool acts_unseen(const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_VARIABLE)
        return symbol->kind == SYMBOL_UNKNOWN;
    return symbol->type->derived && symbol->type->derived->has_hooks;
}

static bool reaches_beyond(const SymbolUse *use)
{
    const Symbol *symbol = use->symbol;
    const DerivedType *type = symbol->type->derived;

    return symbol->pointer || symbol->cray_pointee || (type && type->has_pointers) ||
           (symbol->allocatable && (symbol->dummy || symbol->is_static) && use->use & USE_WRITE);
}

static bool may_return(Analysis *analysis, const Unit *unit)
{
    for (const Stmt *stmt = unit->body; stmt; stmt = stmt->next) {
        if (stmt_always_stops(analysis, stmt))
            return false;
        for (int i = stmt->index; i <= stmt->last_index; i++) {
            const Stmt *inner = unit->statements.items[i];
            if (inner->kind == STMT_RETURN || inner->jumps.count)
                return true;
        }
    }
    return true;
}

static void summarize(Analysis *analysis, const Unit *unit, Summary *summary)
{
    g_autoptr(GHashTable) merged = g_hash_table_new(NULL, NULL);

    VEC_EACH (symbol, unit->scope->symbols)
        summary->acts_unseen |= acts_unseen(*symbol);
    summary->unknown = summary->acts_unseen || unit->scope->uses_unknown_module;
    for (int i = 0; i < unit->statements.count; i++) {
        const Stmt *stmt = unit->statements.items[i];
        summary->ordered |= stmt->kind == STMT_IO || stmt->kind == STMT_STOP ||
                            stmt->kind == STMT_OTHER || stmt_is_live_openmp(unit, stmt);
        VEC_EACH (reference, *references_at(analysis, unit, i)) {
            if (reference->symbol)
                add_use(analysis, summary, reference->symbol, reference_use(analysis, reference));
            else
                add_call(analysis, unit, summary, reference->expr, merged);
        }
    }
    VEC_EACH (use, summary->uses)
        summary->has_pointers |= reaches_beyond(use);
    summary->never_returns = !may_return(analysis, unit);
}

const Summary *summary_of(Analysis *analysis, const Unit *unit)
{
    Routine *routine = analysis_routine(analysis, unit);

    if (!routine->summary) {
        Summary *summary = routine->summary = ARENA_NEW(analysis->arena, Summary);
        summary->index = g_hash_table_new(NULL, NULL);
        summary->in_progress = true;
        summarize(analysis, unit, summary);
        summary->in_progress = false;
    }
    return routine->summary;
}

bool stmt_always_stops(Analysis *analysis, const Stmt *stmt)
{
    if (stmt->kind != STMT_CALL)
        return stmt->kind == STMT_STOP;
    if (stmt->value->kind == EXPR_INTRINSIC)
        return name_is(stmt->value->intrinsic->name, "exit") ||
               name_is(stmt->value->intrinsic->name, "abort");
    const Unit *callee = call_target(stmt->value);
    return callee && summary_of(analysis, callee)->never_returns;
}

static void find_callers(Analysis *analysis)
{
    analysis->callers_known = true;
    VEC_EACH (unit, analysis->program->units)
        for (int i = 0; !(*unit)->unreadable && i < (*unit)->statements.count; i++)
            VEC_EACH (reference, *references_at(analysis, *unit, i)) {
                const Unit *callee = reference->symbol ? NULL : call_target(reference->expr);
                if (callee)
                    VEC_PUSH(analysis->arena, &analysis_routine(analysis, callee)->callers,
                             ((CallSite){*unit, (*unit)->statements.items[i], reference->expr}));
            }
}

const CallSiteList *callers_of(Analysis *analysis, const Unit *unit)
{
    const Symbol *self = unit->unreadable ? NULL : unit->scope->self;

    if (!self || self->definition != unit || unit->scope->has_entries ||
        program_symbol_escapes(analysis->program, self))
        return NULL;
    if (!analysis->callers_known)
        find_callers(analysis);
    return &analysis_routine(analysis, unit)->callers;
}
