/* Which variables a dummy can stand for, carried down from all its callers. */
#include "analysis/reduction.h"

enum { MOST_ROOTS = 32 };

static void add_root(Analysis *analysis, Origins *origins, const Symbol *root)
{
    VEC_EACH (known, origins->roots)
        if (*known == root)
            return;
    VEC_PUSH(analysis->arena, &origins->roots, root);
    origins->known &= origins->roots.count <= MOST_ROOTS;
}

static bool passes_pointer(const Expr *designator)
{
    for (const Expr *part = designator; part; part = part->base)
        if (part->kind == EXPR_COMPONENT && part->symbol && part->symbol->pointer)
            return true;
    return false;
}

static void add_actual(Analysis *analysis, Origins *origins, const Symbol *dummy,
                       const Expr *actual)
{
    const Symbol *root = designator_root(actual);

    if (!actual || root == dummy)
        return;
    if (!root || root->kind == SYMBOL_CONSTANT) {
        /* A function may return a pointer, and an unknown name may be anything. */
        origins->known &= actual->type->base != TYPE_UNKNOWN && !actual->keyword &&
                          (actual->kind != EXPR_CALL || (call_target(actual) && !actual->rank));
        origins->has_temporary = true;
        return;
    }
    const Origins *above = origins_of(analysis, root);
    origins->known &= above->known && !passes_pointer(actual) && !actual->keyword;
    origins->has_temporary |= above->has_temporary;
    for (int i = 0; origins->known && i < above->roots.count; i++)
        add_root(analysis, origins, above->roots.items[i]);
}

static Origins find_origins(Analysis *analysis, const Symbol *symbol)
{
    Origins origins = {.known = !symbol->pointer && !symbol->cray_pointee && !symbol->associate};

    if (!symbol->dummy || symbol->by_value) {
        add_root(analysis, &origins, symbol_place(analysis, symbol));
        return origins;
    }
    const CallSiteList *callers = callers_of(analysis, symbol->unit);
    if (!callers)
        return (Origins){0};
    for (int i = 0; origins.known && i < callers->count; i++)
        add_actual(analysis, &origins, symbol, call_site_actual(&callers->items[i], symbol));
    return origins;
}

const Origins *origins_of(Analysis *analysis, const Symbol *symbol)
{
    Origins *origins = g_hash_table_lookup(analysis->origins, symbol);

    if (!origins) {
        /* A cycle of calls meets this entry while it still says "unknown". */
        origins = ARENA_NEW(analysis->arena, Origins);
        g_hash_table_insert(analysis->origins, (gpointer)symbol, origins);
        *origins = find_origins(analysis, symbol);
    }
    return origins;
}

static bool is_name_for_other_storage(const Symbol *symbol)
{
    return (symbol->dummy && !symbol->by_value) || symbol->pointer || symbol->cray_pointee ||
           symbol->associate;
}

/* Whether `alias`, whose origins are not known, can be a name for the variable. */
static bool can_stand_for(const Symbol *alias, const Symbol *variable)
{
    if (alias->associate && designator_root(alias->value))
        return true;
    if (symbol_may_have_alias(variable) || (variable->storage && variable->storage->common))
        return true;
    if (!alias->dummy)
        return alias->cray_pointee && variable->is_static;
    /* No caller can see a routine's own variables, or those of the routines that it calls. */
    bool in_module = variable->unit && (variable->unit->kind == UNIT_MODULE ||
                                        variable->unit->kind == UNIT_SUBMODULE);
    return in_module || variable->unit == alias->unit->host;
}

bool origins_are_apart(Analysis *analysis, const Symbol *left, const Symbol *right)
{
    bool left_aliases = is_name_for_other_storage(left);
    bool right_aliases = is_name_for_other_storage(right);

    if (!left_aliases && !right_aliases)
        return !symbols_overlap(left, right);
    if (left_aliases != right_aliases &&
        !can_stand_for(left_aliases ? left : right, left_aliases ? right : left))
        return true;
    const Origins *a = origins_of(analysis, left), *b = origins_of(analysis, right);
    if (left == right || !a->known || !b->known)
        return false;
    VEC_EACH (one, a->roots)
        VEC_EACH (other, b->roots)
            if (*one == *other || ((*one)->storage && (*one)->storage == (*other)->storage))
                return false;
    return true;
}

const Expr *call_site_actual(const CallSite *site, const Symbol *dummy)
{
    const SymbolList *dummies = &dummy->unit->scope->dummies;

    for (int i = 0; i < MIN(dummies->count, site->call->args.count); i++)
        if (dummies->items[i] == dummy)
            return site->call->args.items[i];
    return NULL;
}

bool origins_coincide(Analysis *analysis, const Symbol *left, const Symbol *right)
{
    bool siblings = left->dummy && right->dummy && left->unit == right->unit;
    const CallSiteList *callers = siblings ? callers_of(analysis, left->unit) : NULL;

    for (int i = 0; callers && i < callers->count; i++) {
        const Expr *actual = call_site_actual(&callers->items[i], left);
        if (designator_root(actual) &&
            exprs_are_same(actual, call_site_actual(&callers->items[i], right)))
            return true;
    }
    return false;
}

int64_t origins_greatest_size(Analysis *analysis, const Symbol *symbol)
{
    const Origins *origins = origins_of(analysis, symbol);
    int64_t greatest = 0;

    if (!origins->known || origins->has_temporary || !origins->roots.count)
        return SIZE_UNKNOWN;
    VEC_EACH (root, origins->roots) {
        const Type *type = (*root)->type;
        if ((*root)->size == SIZE_UNKNOWN || type->derived || !symbol_has_true_extent(*root))
            return SIZE_UNKNOWN;
        greatest = MAX(greatest, (*root)->size);
    }
    return greatest;
}

static bool is_literal(const Expr *expr)
{
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT || expr->kind == EXPR_INTRINSIC)
        return false;
    VEC_EACH (arg, expr->args)
        if (!is_literal(*arg))
            return false;
    return true;
}

/* A number as the last bound of a dummy is often a mere token, and so is the last array of a
 * COMMON block that others may declare longer. */
bool symbol_has_true_extent(const Symbol *symbol)
{
    const Storage *storage = symbol->storage;
    int64_t lower, upper;

    if (symbol->shape != SHAPE_EXPLICIT)
        return symbol->shape != SHAPE_ASSUMED_SIZE;
    if (symbol->dummy || symbol->cray_pointee)
        return !is_literal(symbol->bounds[symbol->rank - 1].upper);
    if (!storage)
        return true;
    if (symbol->ends_common && (storage->foreign || symbol->offset + symbol->size != storage->size))
        return false;
    return !constant_bounds(symbol, symbol->rank - 1, &lower, &upper) || upper > lower;
}
