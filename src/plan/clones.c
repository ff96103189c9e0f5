/* Which callees a kernel calls as they are, and which it needs copies of. */
#include "plan/outline.h"

const Clone *outline_clone(const Outline *outline, const Unit *unit)
{
    VEC_EACH (clone, outline->clones)
        if (clone->unit == unit)
            return clone;
    return NULL;
}

static bool is_made_by_generated_code(const Outline *outline, const Call *call)
{
    return !call->caller || (outline_clone(outline, call->caller->callee) &&
                             is_made_by_generated_code(outline, call->caller));
}

/* As compiled it would share what must be private, or reach the kernel's dummies by other names. */
static bool is_unsafe_as_compiled(const Call *call)
{
    VEC_EACH (global, call->globals)
        if ((*global)->written)
            return true;
    return call->awaits_turn || (call->has_statics && !call->in_error_branch);
}

static bool needs_interface(const Symbol *procedure)
{
    const SymbolList *dummies = procedure_dummies(procedure);
    const Scope *scope = procedure->interface ? procedure->interface->scope : NULL;

    for (int i = 0; dummies && i < dummies->count; i++) {
        const Symbol *dummy = dummies->items[i];
        if (dummy && (dummy->optional || dummy->by_value || dummy->target || dummy->pointer ||
                      dummy->allocatable || dummy->is_volatile || dummy->type->polymorphic ||
                      dummy->shape >= SHAPE_ASSUMED))
            return true;
    }
    const Symbol *result = scope ? scope->result : NULL;
    return procedure->bind_c || procedure->elemental ||
           (result && (result->rank || result->pointer || result->allocatable ||
                       result->type->size == SIZE_UNKNOWN));
}

static bool has_usable_type(const Outline *outline, const Expr *expr)
{
    return !expr || !expr->type->derived || outline_can_use_type(outline, expr->type->derived);
}

static bool can_call_as_compiled(const Outline *outline, const Call *call)
{
    const Symbol *procedure = call->expr->symbol;

    VEC_EACH (arg, call->expr->args)
        if (!has_usable_type(outline, *arg))
            return false;
    if (!has_usable_type(outline, call->expr))
        return false;
    return outline_can_use(outline, procedure) ||
           (!(call->callee && call->callee->host) && !needs_interface(procedure) &&
            !(procedure->pure && call->loose));
}

static bool can_declare_local(const Outline *outline, const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_VARIABLE || (symbol->storage && symbol->storage->common))
        return true;
    bool open_length = symbol->type->base == TYPE_CHARACTER && symbol->type->size == SIZE_UNKNOWN &&
                       symbol->dummy && !symbol->length;
    return !symbol->storage && !symbol->pointer && !symbol->cray_pointee && symbol->rank >= 0 &&
           (open_length || outline_can_declare(outline, symbol->type));
}

static const char *why_not_copyable(const Outline *outline, const Call *call)
{
    const Unit *callee = call->callee;

    if (!callee)
        return "its interface cannot be reached from outside the routine";
    if (!call->followed)
        return "it is recursive, too large, or jumps irregularly";
    if (call->loose)
        return "its arguments do not match its dummies";
    if (g_strcmp0(callee->tree->source->options->meaning,
                  outline->unit->tree->source->options->meaning) != 0)
        return "its file is compiled with other flags";
    VEC_EACH (dummy, callee->scope->dummies)
        if (!*dummy || (*dummy)->kind != SYMBOL_VARIABLE)
            return "it has a label or a procedure as a dummy";
    VEC_EACH (symbol, callee->scope->symbols)
        if (!can_declare_local(outline, *symbol))
            return "it has a pointer, an EQUIVALENCE or a type that cannot be declared again";
    return callee->scope->has_entries ? "it has an ENTRY" : NULL;
}

static bool add_clone(Outline *outline, const Unit *unit)
{
    if (!unit || outline_clone(outline, unit))
        return false;
    VEC_PUSH(outline->trace->arena, &outline->clones, (Clone){.unit = unit});
    return true;
}

static bool kernel_has(const Outline *outline, const Object *object)
{
    return outline_parameter(outline, object)->reach || object->written;
}

static bool add_global(const Outline *outline, Clone *clone, Object *global)
{
    VEC_EACH (known, clone->globals)
        if (*known == global)
            return false;
    VEC_PUSH(outline->trace->arena, &clone->globals, global);
    return true;
}

/* A clone's text is one for all its calls, so it passes on whatever its callees ever take. */
static void gather_globals(Outline *outline)
{
    for (bool grew = true; grew;) {
        grew = false;
        VEC_EACH (call, outline->trace->calls) {
            Clone *clone = (Clone *)outline_clone(outline, (*call)->callee);
            Clone *caller =
                (*call)->caller ? (Clone *)outline_clone(outline, (*call)->caller->callee) : NULL;
            for (int i = 0; clone && i < (*call)->globals.count; i++)
                if (kernel_has(outline, (*call)->globals.items[i]))
                    grew |= add_global(outline, clone, (*call)->globals.items[i]);
            for (int i = 0; clone && caller && i < clone->globals.count; i++)
                grew |= add_global(outline, caller, clone->globals.items[i]);
        }
    }
}

static const char *refusal(const Outline *outline, const Call *call, const char *why)
{
    g_autofree char *name = g_ascii_strup(call->expr->symbol->name, -1);

    return arena_printf(outline->trace->arena, "threads need a copy of %s, but %s", name, why);
}

/* A clone declares its own constant tables again; any other global must be handed to it. */
static const char *why_globals_are_out_of_reach(const Outline *outline, const Call *call)
{
    VEC_EACH (global, call->globals) {
        const Symbol *root = (*global)->root;
        bool is_table = root->initialized && !(*global)->written && root->unit == call->callee;
        if (!kernel_has(outline, *global) && !is_table &&
            unit_mentions(outline->trace->analysis, call->callee, root))
            return arena_printf(outline->trace->arena, "its variable %s is out of reach",
                                object_name(outline->trace->arena, *global));
    }
    return NULL;
}

const char *outline_choose_clones(Outline *outline)
{
    VEC_EACH (call, outline->trace->calls)
        for (const Call *link = is_unsafe_as_compiled(*call) ? *call : NULL; link;
             link = link->caller)
            add_clone(outline, link->callee);
    VEC_EACH (parameter, outline->parameters)
        for (int i = 0; parameter->variable->rehearsed && i < parameter->object->accesses.count;
             i++)
            for (const Call *link = parameter->object->accesses.items[i]->call; link;
                 link = link->caller)
                add_clone(outline, link->callee);
    for (bool grew = true; grew;) {
        grew = false;
        VEC_EACH (call, outline->trace->calls)
            if (is_made_by_generated_code(outline, *call) && !can_call_as_compiled(outline, *call))
                grew |= add_clone(outline, (*call)->callee);
    }
    VEC_EACH (call, outline->trace->calls) {
        bool copied = (*call)->callee ? outline_clone(outline, (*call)->callee) != NULL
                                      : !can_call_as_compiled(outline, *call);
        if (!copied || !is_made_by_generated_code(outline, *call))
            continue;
        const char *why = why_not_copyable(outline, *call);
        why = why ? why : why_globals_are_out_of_reach(outline, *call);
        if (why)
            return refusal(outline, *call, why);
    }
    gather_globals(outline);
    return NULL;
}
