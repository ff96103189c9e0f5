#include "analysis/summary.h"

#include <isl/ctx.h>
#include <isl/options.h>

static guint hash_place(gconstpointer key)
{
    const Symbol *symbol = key;

    return (guint)symbol->storage->id * 7919U + (guint)symbol->offset;
}

static bool same_bound(const Expr *left, const Expr *right)
{
    int64_t a = 1, b = 1;

    return (!left || constant_integer(left, &a)) && (!right || constant_integer(right, &b)) &&
           a == b;
}

static gboolean same_place(gconstpointer left_key, gconstpointer right_key)
{
    const Symbol *left = left_key, *right = right_key;

    if (left->storage != right->storage || left->offset != right->offset ||
        left->size != right->size || left->rank != right->rank ||
        left->is_volatile != right->is_volatile || left->target != right->target ||
        left->address_taken != right->address_taken || !type_equal(left->type, right->type))
        return false;
    for (int d = 0; d < left->rank; d++)
        if (!same_bound(left->bounds[d].lower, right->bounds[d].lower) ||
            !same_bound(left->bounds[d].upper, right->bounds[d].upper))
            return false;
    return true;
}

const Symbol *symbol_place(Analysis *analysis, const Symbol *symbol)
{
    if (!symbol->storage || symbol->offset == SIZE_UNKNOWN || symbol->pointer)
        return symbol;
    const Symbol *place = g_hash_table_lookup(analysis->places, symbol);
    if (!place)
        g_hash_table_add(analysis->places, (gpointer)symbol);
    return place ? place : symbol;
}

/* Code that is not known may keep the address of what it is handed, and look again later. */
static void expose_arguments(Analysis *analysis)
{
    VEC_EACH (unit, analysis->program->units)
        for (int index = 0; !(*unit)->unreadable && index < (*unit)->statements.count; index++)
            VEC_EACH (reference, *references_at(analysis, *unit, index))
                if (reference->call && !call_target(reference->call) &&
                    reference->symbol->storage && reference->symbol->storage->common)
                    reference->symbol->storage->foreign = true;
}

Analysis *analysis_new(Program *program)
{
    Arena *arena = arena_new();
    Analysis *analysis = ARENA_NEW(arena, Analysis);

    VEC_EACH (common, program->commons)
        (*common)->foreign |= !program->closed;
    analysis->program = program;
    analysis->arena = arena;
    analysis->routines = ARENA_ARRAY(arena, Routine, program->units.count);
    analysis->places = g_hash_table_new(hash_place, same_place);
    analysis->origins = g_hash_table_new(NULL, NULL);
    analysis->isl = isl_ctx_alloc();
    isl_options_set_on_error(analysis->isl, ISL_ON_ERROR_CONTINUE);
    if (program->closed)
        expose_arguments(analysis);
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    for (int i = 0; i < analysis->program->units.count; i++) {
        Routine *routine = &analysis->routines[i];
        g_clear_pointer(&routine->live_on_entry, g_hash_table_destroy);
        g_clear_pointer(&routine->dead_before, g_hash_table_destroy);
        if (routine->summary)
            g_hash_table_destroy(routine->summary->index);
    }
    g_hash_table_destroy(analysis->places);
    g_hash_table_destroy(analysis->origins);
    isl_ctx_free(analysis->isl);
    arena_free(analysis->arena);
}

Routine *analysis_routine(const Analysis *analysis, const Unit *unit)
{
    return &analysis->routines[unit->id];
}
