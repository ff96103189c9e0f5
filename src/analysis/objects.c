/* From names to the objects that they stand for. */
#include "analysis/liveness.h"
#include "analysis/walk.h"

Binding *binding_new(Walk *walk, const Symbol *symbol, Association association)
{
    Binding *binding = ARENA_NEW(walk->arena, Binding);

    binding->association = association;
    binding->symbol = symbol;
    binding->rank = MAX(symbol->rank, 0);
    binding->lower = ARENA_ARRAY(walk->arena, const Value *, binding->rank);
    binding->upper = ARENA_ARRAY(walk->arena, const Value *, binding->rank);
    binding->contiguous = symbol->contiguous || (symbol->shape != SHAPE_ASSUMED &&
                                                 !symbol->pointer && !symbol->associate);
    return binding;
}

void binding_evaluate_bounds(Walk *walk, Binding *binding)
{
    const Symbol *symbol = binding->symbol;

    for (int d = 0; d < binding->rank; d++) {
        Bounds bounds = symbol->bounds ? symbol->bounds[d] : (Bounds){0};
        bool deferred = symbol->shape == SHAPE_DEFERRED || !symbol->bounds;
        binding->lower[d] = bounds.lower ? evaluate(walk, bounds.lower)
                            : deferred   ? value_opaque(walk->values, walk_depth(walk))
                                         : value_constant(walk->values, 1);
        if (bounds.upper)
            binding->upper[d] = evaluate(walk, bounds.upper);
        else if (symbol->shape != SHAPE_ASSUMED_SIZE)
            binding->upper[d] = value_opaque(walk->values, walk_depth(walk));
    }
}

static Object *object_new(Walk *walk, const Symbol *root, const Symbol *leaf)
{
    Object *object = ARENA_NEW(walk->arena, Object);

    *object = (Object){.id = -1, .root = root, .leaf = leaf, .slot = walk->objects.count};
    VEC_PUSH(walk->arena, &walk->objects, object);
    return object;
}

static Object *object_in(Walk *walk, GHashTable *table, const Symbol *symbol)
{
    Object *object = g_hash_table_lookup(table, symbol);

    if (!object) {
        object = object_new(walk, symbol, symbol);
        g_hash_table_insert(table, (gpointer)symbol, object);
    }
    return object;
}

Binding *binding_of_transient(Walk *walk, Frame *frame, const Symbol *symbol)
{
    Binding *binding = binding_new(walk, symbol, ASSOCIATION_OBJECT);
    Object *object = binding->object = object_in(walk, walk->transients, symbol);

    object->transient = true;
    object->born_at_depth = frame->depth;
    VEC_PUSH(walk->arena, &frame->transients, object);
    g_hash_table_insert(frame->bindings, (gpointer)symbol, binding);
    return binding;
}

const Binding *binding_of_copy(Walk *walk, Site *site, const Symbol *symbol,
                               const Binding *original)
{
    Binding *binding = binding_new(walk, symbol, ASSOCIATION_OBJECT);

    VEC_EACH (known, site->copies)
        binding->object = (*known)->root == symbol ? *known : binding->object;
    if (!binding->object) {
        binding->object = object_new(walk, symbol, symbol);
        VEC_PUSH(walk->arena, &site->copies, binding->object);
    }
    binding->object->lower = binding->lower = original->lower;
    binding->object->upper = binding->upper = original->upper;
    binding->object->pass = walk->pass;
    binding->object->born_at_depth = walk_depth(walk);
    return binding;
}

/* The private copy that a name stands for in the current frame, or NULL. */
static const Binding *copy_in_frame(const Walk *walk, const Symbol *symbol)
{
    GHashTable *bindings = walk->region ? walk->frame->bindings : NULL;
    const Binding *binding = bindings ? g_hash_table_lookup(bindings, symbol) : NULL;

    return binding && binding->object && binding->object->owner ? binding : NULL;
}

static bool may_have_changed(Walk *walk, const Symbol *array, const Expr *bound)
{
    ReferenceList references = {0};

    expr_references(walk->arena, bound, &references);
    VEC_EACH (reference, references) {
        const Summary *summary = summary_of(walk->analysis, array->unit);
        const Symbol *symbol = reference->symbol;
        if (!symbol || summary_use(summary, symbol) & USE_WRITE || symbol_may_have_alias(symbol) ||
            (summary->unknown && (!symbol->dummy || array->unit->contained.count)))
            return true;
    }
    return false;
}

static bool is_only_arithmetic(const Expr *expr, const Unit *unit)
{
    if (!expr)
        return true;
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_ELEMENT || expr->kind == EXPR_COMPONENT)
        return false;
    if (expr->kind == EXPR_NAME)
        return expr->symbol && !expr->symbol->optional &&
               scope_lookup(unit->scope, expr->name) == expr->symbol;
    VEC_EACH (arg, expr->args)
        if (!is_only_arithmetic(*arg, unit))
            return false;
    return true;
}

/* A declared bound is taken as its expression, tested if a variable in it may have changed. */
static const Value *bound_of_object(Walk *walk, const Object *object, AtomKind kind, int dimension,
                                    const Expr *declared)
{
    int64_t constant;

    if (declared && constant_integer(declared, &constant))
        return value_constant(walk->values, constant);
    const Value *actual = value_atom(
        walk->values, (Atom){kind, .number = dimension, .object = object, .computable = true});
    if (declared && object->leaf->generated)
        return trace_evaluate(walk->trace, declared);
    if (!declared || object->leaf->shape == SHAPE_ASSUMED || object->path ||
        !is_only_arithmetic(declared, walk->top.unit))
        return actual;
    const Value *value = trace_evaluate(walk->trace, declared);
    if (!value->computable)
        return actual;
    if (may_have_changed(walk, object->leaf, declared))
        require(walk, value_equal(walk->values, actual, value));
    return value;
}

static void set_bounds(Walk *walk, Object *object, Binding *binding)
{
    const Symbol *leaf = object->leaf;
    bool deferred = leaf->shape == SHAPE_DEFERRED || leaf->associate || !leaf->bounds;

    object->lower = binding->lower;
    object->upper = binding->upper;
    for (int d = 0; d < binding->rank; d++) {
        Bounds bounds = deferred ? (Bounds){0} : leaf->bounds[d];
        bool assumed = leaf->shape == SHAPE_ASSUMED;
        object->lower[d] =
            !bounds.lower && !deferred
                ? value_constant(walk->values, 1)
                : bound_of_object(walk, object, ATOM_LOWER, d, assumed ? NULL : bounds.lower);
        if (bounds.upper || leaf->shape != SHAPE_ASSUMED_SIZE)
            object->upper[d] = bound_of_object(walk, object, ATOM_UPPER, d, bounds.upper);
    }
}

static const char *why_untraceable(const Walk *walk, const Symbol *symbol)
{
    if (symbol->is_volatile || symbol->coarray)
        return "is VOLATILE, ASYNCHRONOUS or a coarray";
    if (symbol->cray_pointee)
        return "is the target of a Cray pointer";
    if (symbol->optional)
        return "is OPTIONAL";
    if (symbol->shape == SHAPE_ASSUMED_RANK || symbol->rank < 0 ||
        symbol->type->base == TYPE_UNKNOWN)
        return "has a type or rank that is not known";
    if (walk->frame->call && !walk->trace->request.tolerant &&
        (symbol->threadprivate || (symbol->storage && symbol->storage->threadprivate)))
        return "is THREADPRIVATE";
    return NULL;
}

static void check_traceable(Walk *walk, const Symbol *symbol)
{
    const char *why = why_untraceable(walk, symbol);

    if (why) {
        g_autofree char *name = g_ascii_strup(symbol->name, -1);
        obstacle(walk, arena_printf(walk->arena, "%s %s", name, why),
                 "copy it to an ordinary variable before the loop");
    }
}

/* The binding of an object that outlasts the region. The first use in a pass makes it. */
static const Binding *binding_of_object(Walk *walk, Object *object, const Expr *designator)
{
    Binding *binding = g_hash_table_lookup(walk->top.bindings, object);

    if (!binding) {
        binding = binding_new(walk, object->leaf, ASSOCIATION_OBJECT);
        binding->object = object;
        g_hash_table_insert(walk->top.bindings, object, binding);
        set_bounds(walk, object, binding);
    }
    if (!walk->finished)
        object->pass = walk->pass;
    if (!walk->frame->call && !object->designator)
        object->designator = designator;
    return binding;
}

static void note_global(Walk *walk, Object *object)
{
    for (Call *call = walk->frame->call; call; call = call->caller) {
        VEC_EACH (known, call->globals)
            if (*known == object)
                return;
        VEC_PUSH(walk->arena, &call->globals, object);
    }
}

static bool same_path(const Expr *left, const Expr *right)
{
    if (left->kind != right->kind || left->symbol != right->symbol)
        return false;
    return left->kind == EXPR_NAME || same_path(left->base, right->base);
}

bool path_begins_with(const Expr *designator, const Expr *path)
{
    for (const Expr *part = designator; part; part = part->base)
        if (same_path(path, part))
            return true;
    return false;
}

/* Objects for parts of this one are stale now. */
static void retire_parts(Walk *walk, const Symbol *root, const Expr *path)
{
    VEC_EACH (object, walk->objects)
        if ((*object)->path && (*object)->root == root && (*object)->pass == walk->pass &&
            (!path || path_begins_with((*object)->path->base, path)))
            walk->again = true;
}

static bool is_declared_in_region(const Walk *walk, const Symbol *symbol)
{
    if (!symbol->in_construct || symbol->is_static)
        return false;
    for (const Stmt *outer = walk->trace->request.first->parent; outer; outer = outer->parent)
        if (outer->scope && scope_lookup(outer->scope, symbol->name) == symbol)
            return false;
    return true;
}

/* Without optimization an automatic scalar keeps its value by luck; old programs rely on it. */
static bool may_keep_value(const Walk *walk, const Symbol *symbol)
{
    const SourceOptions *options = symbol->unit->tree->source->options;

    return symbol->is_static ||
           (!options->optimization && !options->initializes_locals && !symbol->rank &&
            !symbol->result && !walk->trace->request.tolerant);
}

/* A static variable that carries nothing into a call may as well be automatic. */
static bool is_transient_in(Walk *walk, const Frame *frame, const Symbol *symbol)
{
    const TraceRequest *request = &walk->trace->request;

    if (!frame->call)
        return is_declared_in_region(walk, symbol);
    if (!may_keep_value(walk, symbol))
        return true;
    if (request->keeps_statics || (symbol->storage && symbol->storage->common))
        return false;
    bool vouched = request->trusts_calls && !symbol->saved;
    if (!vouched && (symbol->initialized || live_on_entry(walk->analysis, frame->unit, symbol)))
        return false;
    frame->call->has_statics |= symbol->is_static;
    return true;
}

static const Binding *binding_of_local(Walk *walk, Frame *frame, const Symbol *symbol)
{
    const Binding *known = g_hash_table_lookup(frame->bindings, symbol);

    if (known || !is_transient_in(walk, frame, symbol))
        return known;
    Binding *binding = binding_of_transient(walk, frame, symbol);
    if (symbol->pointer || symbol->cray_pointee)
        blind_spot(walk, "a local pointer is used", "pass the target as an argument instead");
    /* The variables in its bounds may have changed since the call began. */
    for (int d = 0; d < binding->rank; d++) {
        int64_t lower = 1, upper;
        bool fixed =
            symbol->shape == SHAPE_EXPLICIT &&
            (!symbol->bounds[d].lower || constant_integer(symbol->bounds[d].lower, &lower)) &&
            constant_integer(symbol->bounds[d].upper, &upper);
        binding->lower[d] = fixed ? value_constant(walk->values, lower) : NULL;
        binding->upper[d] = fixed ? value_constant(walk->values, upper) : NULL;
    }
    return binding;
}

const Binding *binding_of_name(Walk *walk, const Symbol *symbol, const Expr *designator)
{
    Frame *owner = walk->frame;

    if (copy_in_frame(walk, symbol))
        return copy_in_frame(walk, symbol);
    while (owner->caller && owner->unit != symbol->unit)
        owner = owner->caller;
    const Binding *binding =
        owner->unit == symbol->unit ? binding_of_local(walk, owner, symbol) : NULL;
    if (binding) {
        if (owner != walk->frame)
            walk->frame->call->loose = true;
        return binding;
    }
    check_traceable(walk, symbol);
    Object *object = object_in(walk, walk->variables, symbol_place(walk->analysis, symbol));
    if (symbol->type->derived)
        retire_parts(walk, object->root, NULL);
    note_global(walk, object);
    return binding_of_object(walk, object, designator);
}

static bool is_scalar_path(const Expr *expr)
{
    if (expr->kind == EXPR_NAME)
        return !expr->rank;
    return expr->kind == EXPR_COMPONENT && expr->symbol && !expr->rank &&
           is_scalar_path(expr->base);
}

const Binding *binding_of_component(Walk *walk, const Expr *component)
{
    const Symbol *name = designator_root(component);

    if (walk->frame->call || !is_scalar_path(component->base) || name->storage ||
        copy_in_frame(walk, name) ||
        (name->unit == walk->top.unit && binding_of_local(walk, &walk->top, name)) ||
        g_hash_table_contains(walk->variables, name))
        return NULL;
    Object *found = NULL;
    VEC_EACH (object, walk->objects) {
        if (!(*object)->path || !path_begins_with(component, (*object)->path))
            continue;
        if (!same_path((*object)->path, component))
            return NULL;
        found = *object;
    }
    check_traceable(walk, name);
    if (!found) {
        found = object_new(walk, name, component->symbol);
        found->path = component;
        retire_parts(walk, name, component);
    }
    return binding_of_object(walk, found, component);
}
