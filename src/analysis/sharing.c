/* Which variables an OpenMP construct has copies of, by its clauses and by the implicit rules. */
#include "analysis/regions.h"
#include "analysis/walk.h"

typedef enum Sharing { SHARING_UNSAID, SHARING_SHARED, SHARING_PRIVATE } Sharing;

static const char *const copying_clauses[] = {"private",   "firstprivate", "lastprivate", "linear",
                                              "reduction", "in_reduction", "induction",   NULL};

/* LINEAR(I:2) has a range. */
static const Expr *name_in(const Expr *item)
{
    if (item && item->kind == EXPR_RANGE)
        item = item->args.items[0];
    while (item && item->base)
        item = item->base;
    return item && (item->kind == EXPR_NAME || item->kind == EXPR_COMMON_BLOCK) && item->symbol
               ? item
               : NULL;
}

static bool clause_lists(const Clause *clause, const Symbol *symbol)
{
    VEC_EACH (item, clause->items) {
        const Expr *name = name_in(*item);
        if (name && (name->kind == EXPR_NAME ? name->symbol == symbol
                                             : name->symbol->storage == symbol->storage))
            return true;
    }
    return false;
}

static Sharing listed_sharing(const Construct *construct, const Symbol *symbol)
{
    VEC_EACH (clause, construct->directive->directive->clauses) {
        bool shares = name_is(clause->name, "shared");
        if ((shares || g_strv_contains(copying_clauses, clause->name)) &&
            clause_lists(clause, symbol))
            return shares ? SHARING_SHARED : SHARING_PRIVATE;
    }
    return SHARING_UNSAID;
}

static Copy *find_copy(const Region *region, const Symbol *symbol)
{
    VEC_EACH (copy, region->copies)
        if (copy->symbol == symbol)
            return copy;
    return NULL;
}

static Copy *add_copy(Walk *walk, Region *region, const Symbol *symbol, const Expr *name)
{
    if (!find_copy(region, symbol))
        VEC_PUSH(walk->arena, &region->copies, ((Copy){.symbol = symbol, .name = name}));
    return find_copy(region, symbol);
}

static void add_listed(Walk *walk, Region *region, const Clause *clause, const Symbol *symbol,
                       const Expr *name)
{
    Copy *copy = symbol->kind == SYMBOL_VARIABLE ? add_copy(walk, region, symbol, name) : NULL;

    if (!copy)
        return;
    copy->clause = clause;
    copy->first_value |= name_is(clause->name, "firstprivate") || name_is(clause->name, "linear") ||
                         name_is(clause->name, "induction");
    copy->last_value |= !name_is(clause->name, "firstprivate") && !name_is(clause->name, "private");
}

static void add_clause(Walk *walk, Region *region, const Clause *clause)
{
    VEC_EACH (item, clause->items) {
        const Expr *name = name_in(*item);
        if (name && name->kind == EXPR_NAME)
            add_listed(walk, region, clause, name->symbol, name);
        else if (name && name->symbol->storage)
            VEC_EACH (member, name->symbol->storage->members)
                if ((*member)->unit == name->symbol->unit)
                    add_listed(walk, region, clause, *member, NULL);
    }
}

/* The variable of any DO inside a team or task is private, as is that of a shared-out loop. */
static void add_indices(Walk *walk, Region *region)
{
    const Construct *construct = region->construct;
    const Expr *collapse = construct_argument(construct, "collapse");
    bool takes_all = construct->leaves & (LEAVES_OF_TEAM | LEAVES_OF_TASK | LEAF_SIMD);
    int64_t left = construct->loop != NULL;

    if (collapse && !constant_integer(collapse, &left))
        left = MAX_RANK;
    for (int index = construct->directive->index; index <= construct->last->last_index; index++) {
        const Stmt *stmt = walk->frame->unit->statements.items[index];
        const Expr *variable = stmt->kind == STMT_DO ? stmt->value->base : NULL;
        if (variable && variable->kind == EXPR_NAME && designator_root(variable) &&
            (left-- > 0 || (takes_all && !listed_sharing(construct, variable->symbol))))
            add_copy(walk, region, variable->symbol, variable)->is_index = true;
    }
}

/* A task shares what all the threads of its team do, and copies the rest. */
static bool task_shares(const Region *task, const Symbol *symbol)
{
    for (const Region *outer = task->parent; outer->construct && outer->call == task->call;
         outer = outer->parent) {
        if (find_copy(outer, symbol))
            return false;
        if (outer->leaf & LEAVES_OF_TEAM)
            return true;
    }
    return symbol->is_static && (symbol->saved || symbol->storage || !symbol->unit ||
                                 symbol->unit->kind != UNIT_PROGRAM);
}

static void add_by_default(Walk *walk, Region *region, const Reference *reference)
{
    const Construct *construct = region->construct;
    const Symbol *symbol = reference->symbol;
    const Expr *kind = construct_argument(construct, "default"), *name = name_in(reference->expr);
    bool is_private = kind && kind->kind == EXPR_NAME && name_is(kind->name, "private");
    bool is_copied = kind ? kind->kind == EXPR_NAME && name_is(kind->name, "firstprivate")
                          : !(construct->leaves & LEAF_PARALLEL) && !task_shares(region, symbol);

    if ((!is_private && !is_copied) || !name || name->symbol != symbol || symbol->in_construct ||
        symbol->threadprivate || symbol->shape == SHAPE_ASSUMED_SIZE || find_copy(region, symbol) ||
        listed_sharing(construct, symbol))
        return;
    Copy *copy = add_copy(walk, region, symbol, name);
    copy->first_value = is_copied;
    copy->clause = construct_clause(construct, "default");
}

static void add_defaults(Walk *walk, Region *region)
{
    const Construct *construct = region->construct;

    if (!(construct->leaves & LEAVES_OF_TASK) && !construct_clause(construct, "default"))
        return;
    for (int index = construct->directive->index + 1; index <= construct->last->last_index; index++)
        VEC_EACH (reference, *references_at(walk->analysis, walk->frame->unit, index))
            if (reference->symbol)
                add_by_default(walk, region, reference);
}

/* The original is read as the construct begins, before any of its threads start. */
static const Value *first_value_of(Walk *walk, const Region *region, const Copy *copy,
                                   State *before)
{
    const Region *outside = region;
    State inside = walk->state;
    Place whole = place_of_whole(walk, copy->original);
    const Value *value = NULL;

    while (outside->construct == region->construct)
        outside = outside->parent;
    walk->state = *before;
    walk->region = outside;
    if (copy->name && !copy->symbol->rank)
        value = place_read(walk, &whole, copy->name, true);
    value = value ? value : unknown_of_type(walk, copy->symbol->type, walk_depth(walk));
    *before = walk->state;
    walk->state = inside;
    walk->region = region;
    return value;
}

static void bind_copy(Walk *walk, Region *region, Copy *copy, State *before)
{
    const Symbol *symbol = copy->symbol;

    copy->original = binding_of_name(walk, symbol, NULL);
    const Value *value = copy->first_value ? first_value_of(walk, region, copy, before)
                                           : unknown_of_type(walk, symbol->type, walk_depth(walk));
    const Binding *binding =
        binding_of_copy(walk, site_of(walk, region->construct), symbol, copy->original);
    g_hash_table_insert(walk->frame->bindings, (gpointer)symbol, (gpointer)binding);
    copy->object = binding->object;
    copy->object->owner = region;
    *state_slot(walk, &walk->state, copy->object) = (Slot){value, false};
}

void sharing_begin(Walk *walk, Region *region, State *before)
{
    walk->stmt = region->construct->directive;
    VEC_EACH (clause, walk->stmt->directive->clauses)
        if (g_strv_contains(copying_clauses, clause->name))
            add_clause(walk, region, clause);
    add_indices(walk, region);
    add_defaults(walk, region);
    VEC_EACH (copy, region->copies)
        bind_copy(walk, region, copy, before);
}

void sharing_end(Walk *walk, const Region *region)
{
    VEC_EACH (copy, region->copies) {
        const Object *object = copy->original->object;
        /* Only the top frame keeps what outlasts it, and by object rather than by name. */
        if (object && !object->transient && !object->owner)
            g_hash_table_remove(walk->frame->bindings, copy->symbol);
        else
            g_hash_table_insert(walk->frame->bindings, (gpointer)copy->symbol,
                                (gpointer)copy->original);
    }
}

void sharing_hand_back(Walk *walk, const Region *region)
{
    VEC_EACH (copy, region->copies) {
        Place whole = place_of_whole(walk, copy->original);
        if (copy->last_value)
            place_write(walk, &whole, copy->name, NULL);
        else if (copy->is_index && region->leaf == LEAF_SIMD)
            place_touch(walk, &whole, copy->name, USE_WRITE);
    }
}

const Object *copy_original(const Copy *copy)
{
    const Object *object = copy->original->object;

    return object && !object->transient ? object : NULL;
}
