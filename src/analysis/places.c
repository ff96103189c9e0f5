/* Designators: evaluating their subscripts, mapping them through the arguments of calls onto
 * objects, and recording the access. */
#include "analysis/walk.h"

/* The subscripts of one element on their way up to its object. */
typedef struct Element {
    ValueList subscripts;
    unsigned reshaped;
    const Context *context;
    bool certain, varies;
} Element;

static const Value *unknown_subscript(Walk *walk)
{
    return value_opaque(walk->values, walk_depth(walk));
}

static const Value *known_or_not(Walk *walk, const Value *bound)
{
    return bound ? bound : unknown_subscript(walk);
}

static Selector selector_of(Walk *walk, Place *place, const Expr *subscript, const Value *lower,
                            const Value *upper)
{
    const Type *integer = type_intrinsic(TYPE_INTEGER, 8);
    Selector selector = {lower, upper, value_constant(walk->values, 1), true};

    if (subscript && subscript->kind != EXPR_RANGE && !subscript->rank)
        return (Selector){.first = evaluate_as(walk, subscript, integer)};
    if (subscript && subscript->kind != EXPR_RANGE) {
        evaluate_for_effect(walk, subscript);
        place->partial = true;
        selector.whole = false;
        return selector;
    }
    const Value **parts[] = {&selector.first, &selector.last, &selector.step};
    for (int i = 0; subscript && i < 3; i++)
        if (subscript->args.items[i]) {
            *parts[i] = evaluate_as(walk, subscript->args.items[i], integer);
            selector.whole = false;
        }
    return selector;
}

static void select_dimensions(Walk *walk, Place *place, const Binding *shape,
                              const ExprList *subscripts)
{
    bool varying = walk->varying;

    walk->varying = false;
    place->last_part = shape->symbol;
    for (int d = 0; d < shape->rank; d++) {
        bool open = shape->symbol->shape == SHAPE_ASSUMED_SIZE && d == shape->rank - 1;
        const Expr *subscript = subscripts && d < subscripts->count ? subscripts->items[d] : NULL;
        bool scalar = subscript && subscript->kind != EXPR_RANGE && !subscript->rank;
        Selector selector =
            selector_of(walk, place, subscript, scalar ? NULL : known_or_not(walk, shape->lower[d]),
                        scalar || open ? NULL : known_or_not(walk, shape->upper[d]));
        VEC_PUSH(walk->arena, &place->selectors, selector);
    }
    place->varies |= walk->varying;
    walk->varying |= varying;
}

static Place place_in(Walk *walk, const Binding *binding, const ExprList *subscripts)
{
    Place place = {.base = binding};

    select_dimensions(walk, &place, binding, subscripts);
    return place;
}

Place place_of_whole(Walk *walk, const Binding *binding)
{
    return place_in(walk, binding, NULL);
}

static Object *object_below(const Binding *binding)
{
    while (binding && !binding->object)
        binding = binding->actual.base;
    return binding ? binding->object : NULL;
}

static Place place_of_component(Walk *walk, const Expr *expr, const ExprList *subscripts)
{
    const Symbol *component = expr->symbol;
    const Binding *own = component ? binding_of_component(walk, expr) : NULL;

    if (own)
        return place_in(walk, own, subscripts);
    Place place = place_of(walk, expr->base);
    const DerivedType *type = expr->base->type->derived;
    if (!component || !type || !type->plain) {
        place.partial = true;
        if (expr->base->type->base != TYPE_COMPLEX)
            blind_spot(walk, "a structure with a UNION, type parameters or procedures is used",
                       NULL);
        return place;
    }
    if (component->pointer)
        blind_spot(walk, "a pointer component may lead anywhere", "make the component ALLOCATABLE");
    if (component->allocatable && object_below(place.base))
        object_below(place.base)->has_deep_parts = true;
    int number = 0;
    while (number < type->components.count &&
           type->components.items[number]->name != component->name)
        number++;
    if (number == type->components.count) { /* the parent as a whole */
        place.partial = true;
        blind_spot(walk, "the parent part of a structure is used", NULL);
    }
    VEC_PUSH(walk->arena, &place.selectors,
             (Selector){.first = value_constant(walk->values, number)});
    Binding *shape = binding_new(walk, component, ASSOCIATION_UNKNOWN);
    binding_evaluate_bounds(walk, shape);
    select_dimensions(walk, &place, shape, subscripts);
    return place;
}

Place place_of(Walk *walk, const Expr *designator)
{
    const Expr *name = designator->kind == EXPR_ELEMENT ? designator->base : designator;
    const ExprList *subscripts = name == designator ? NULL : &designator->args;

    if (name->kind == EXPR_NAME)
        return place_in(walk, binding_of_name(walk, name->symbol, name), subscripts);
    if (name->kind == EXPR_COMPONENT)
        return place_of_component(walk, name, subscripts);
    Place place = place_of(walk, designator->base);
    VEC_EACH (arg, designator->args)
        evaluate_for_effect(walk, *arg);
    place.partial = true;
    return place;
}

const Value *selector_extent(Walk *walk, const Selector *selector)
{
    Values *values = walk->values;

    if (!selector->last)
        return NULL;
    const Value *span = value_subtract(values, selector->last, selector->first);
    return value_quotient(values, value_add(values, span, selector->step), selector->step);
}

bool place_is_contiguous(const Place *place)
{
    bool ended = false;

    if (!place->base->contiguous || place->partial)
        return false;
    VEC_EACH (selector, place->selectors) {
        if (selector->step && (ended || !value_is(selector->step, 1)))
            return false;
        ended |= !selector->whole;
    }
    return place->selectors.count == place->base->rank;
}

/* Mapping through arguments */

static const Value *extent_of(Walk *walk, const Binding *binding, int d)
{
    const Value *span = value_subtract(walk->values, binding->upper[d], binding->lower[d]);

    return value_offset(walk->values, span, 1);
}

/* A subscript that isl cannot follow is at least known to keep within the dummy's bounds. */
static void confine(Walk *walk, const Binding *binding, int d, const Value *offset,
                    Element *element)
{
    const Value *subscript = value_add(walk->values, binding->lower[d], offset);
    bool trusted = d < binding->rank - 1 || symbol_has_true_extent(binding->symbol);

    if (value_is_affine(subscript, 0) || !trusted || element->reshaped >> MIN(d, MAX_RANK) & 1)
        return;
    element->context = context_guard(
        walk, element->context,
        value_and(walk->values, value_at_most(walk->values, binding->lower[d], subscript),
                  value_at_most(walk->values, subscript, binding->upper[d])));
}

/* Turns offsets along the dummy's dimensions into offsets along those of `extents`. Dimensions of
 * equal extent are kept; the rest are joined and cut anew. Any cut gives the right address. */
static unsigned reshape(Walk *walk, const Binding *binding, const Value **offsets, Element *element)
{
    Values *values = walk->values;
    int rank = binding->extents.count, kept = 0;
    const Value *strides[MAX_RANK], *linear = value_constant(values, 0);

    while (kept < MIN(rank, binding->rank) - 1 &&
           extent_of(walk, binding, kept) == binding->extents.items[kept])
        kept++;
    for (int d = binding->rank - 1; d >= kept; d--) {
        if (d < binding->rank - 1)
            linear = value_multiply(values, linear, extent_of(walk, binding, d));
        linear = value_add(values, linear, offsets[d]);
        if (kept < rank - 1)
            confine(walk, binding, d, offsets[d], element);
    }
    strides[kept] = value_constant(values, 1);
    for (int d = kept + 1; d < rank; d++)
        strides[d] = value_multiply(values, strides[d - 1], binding->extents.items[d - 1]);
    for (int d = rank - 1; d > kept; d--)
        offsets[d] = value_divide(values, linear, strides[d], &linear);
    offsets[kept] = linear;
    unsigned below = (1U << kept) - 1;
    bool may_run_on = binding->from_element || kept < rank - 1;
    return (element->reshaped & below) | (binding->from_element ? below : 0) |
           (may_run_on                  ? ((1U << rank) - 1) & ~below
            : element->reshaped >> kept ? 1U << kept
                                        : 0);
}

static void map_to_actual(Walk *walk, const Binding *binding, Element *element)
{
    const Value *offsets[MAX_RANK] = {0};
    bool known =
        binding->association != ASSOCIATION_UNKNOWN && element->subscripts.count >= binding->rank;
    unsigned reshaped = element->reshaped;
    Element mapped = {.certain = element->certain && known && !binding->actual.partial,
                      .varies = element->varies || binding->actual.varies};
    int range = 0;

    for (int d = 0; known && d < binding->rank; d++)
        offsets[d] = value_subtract(walk->values, element->subscripts.items[d], binding->lower[d]);
    if (known && binding->association == ASSOCIATION_SEQUENCE)
        reshaped = reshape(walk, binding, offsets, element);
    VEC_EACH (selector, binding->actual.selectors) {
        const Value *subscript = selector->first;
        if (selector->step && known && !binding->actual.partial) {
            subscript = value_add(walk->values, subscript,
                                  value_multiply(walk->values, selector->step, offsets[range]));
            mapped.reshaped |= (reshaped >> range++ & 1) << MIN(mapped.subscripts.count, 31);
        } else if (selector->step) {
            subscript = unknown_subscript(walk);
        }
        VEC_PUSH(walk->arena, &mapped.subscripts, subscript);
    }
    VEC_EACH (subscript, element->subscripts)
        if (known && subscript - element->subscripts.items >= binding->rank)
            VEC_PUSH(walk->arena, &mapped.subscripts, *subscript);
    mapped.context = element->context;
    *element = mapped;
}

/* Each range becomes a loop of its own. Returns the object, or NULL. */
static Object *resolve(Walk *walk, const Place *place, Element *element)
{
    const Binding *binding = place->base;

    *element = (Element){
        .context = walk->state.context, .certain = !place->partial, .varies = place->varies};
    VEC_EACH (selector, place->selectors) {
        const Value *subscript = selector->first;
        if (selector->step) {
            Loop *loop = loop_new(walk, NULL, element->context, selector);
            element->context = loop->context;
            element->certain &= loop->high != NULL;
            subscript =
                loop_variable_at(walk->values, loop, value_of_atom(walk->values, loop->index));
        }
        VEC_PUSH(walk->arena, &element->subscripts, subscript);
    }
    if (element->context != walk->state.context)
        element->context->loop->cost += 2;
    else
        add_cost(walk, place->selectors.count > 0);
    for (; binding && binding->association >= ASSOCIATION_SHAPE; binding = binding->actual.base)
        map_to_actual(walk, binding, element);
    if (binding && !binding->object)
        obstacle(walk, "an argument that is absent may be used", NULL);
    return binding ? binding->object : NULL;
}

const Object *place_first_element(Walk *walk, const Place *place, ValueList *subscripts)
{
    Place first = {.base = place->base};
    Element element;

    VEC_EACH (selector, place->selectors)
        VEC_PUSH(walk->arena, &first.selectors, (Selector){.first = selector->first});
    const Object *object = resolve(walk, &first, &element);
    *subscripts = element.subscripts;
    return object;
}

/* Recording */

static void record(Walk *walk, Object *object, const Element *element, const Expr *expr,
                   bool writes)
{
    bool updates = expr && (writes ? walk->update.written : walk->update.read) == expr;
    Access access = {object,
                     element->subscripts,
                     element->context,
                     walk->stmt,
                     expr,
                     walk->frame->call,
                     walk->accesses.count,
                     writes,
                     element->certain,
                     element->varies,
                     !writes && state_slot(walk, &walk->state, object)->set,
                     element->reshaped,
                     updates ? walk->update.kind : REDUCE_NONE,
                     .region = walk->region,
                     .epoch = walk->trace->events.count};

    if (object->transient || walk->finished || !walk->state.reachable)
        return;
    if (!walk->trace->request.keeps_repeats && !access.reduction &&
        !(writes && !object->leaf->rank) && g_hash_table_contains(walk->known_accesses, &access))
        return;
    Access *kept = ARENA_NEW(walk->arena, Access);
    *kept = access;
    g_hash_table_add(walk->known_accesses, kept);
    VEC_PUSH(walk->arena, &walk->accesses, kept);
}

static bool is_fixed_element(Walk *walk, const Object *object, const Element *element)
{
    for (int d = 0; d < element->subscripts.count; d++)
        if (!value_is(value_at_most(walk->values, object->lower[d], element->subscripts.items[d]),
                      1) ||
            !value_is(value_at_most(walk->values, element->subscripts.items[d], object->upper[d]),
                      1))
            return false;
    return true;
}

static LoadSafety safety_of_load(Walk *walk, const Object *object, const Element *element)
{
    const TraceRequest *request = &walk->trace->request;
    const Symbol *leaf = object->leaf;
    const Context *context = element->context;

    if (element->subscripts.count != leaf->rank)
        return LOAD_UNSAFE;
    if (leaf->shape == SHAPE_EXPLICIT && leaf->size > 0 && !leaf->dummy &&
        (symbol_has_true_extent(leaf) || is_fixed_element(walk, object, element)))
        return LOAD_CLAMPED;
    bool always = request->first == request->last && context && !context->parent &&
                  !context->condition && !walk->masked;
    return always ? LOAD_ALWAYS_MADE : LOAD_UNSAFE;
}

/* If every iteration loads an element and the iterations are independent, none writes it. */
static bool is_fixed_load(Walk *walk, const Object *object, const Element *element)
{
    const Context *context = element->context;

    VEC_EACH (subscript, element->subscripts)
        if ((*subscript)->depth)
            return false;
    return walk->trace->request.fixes_loads && !object->transient &&
           object->leaf->type->base == TYPE_INTEGER && context && !context->parent &&
           !context->condition && !walk->masked;
}

static const Value *load(Walk *walk, Object *object, const Element *element)
{
    ValueList args = {0};

    bool fixed = is_fixed_load(walk, object, element);

    object->has_fixed_loads |= fixed;
    VEC_PUSH(walk->arena, &args, fixed ? starting_value(walk, object) : object_value(walk, object));
    VEC_EACH (subscript, element->subscripts)
        VEC_PUSH(walk->arena, &args, *subscript);
    Atom atom = {ATOM_LOAD, safety_of_load(walk, object, element), .object = object,
                 .count = args.count, .args = args.items};
    VEC_EACH (known, walk->safe_loads) {
        const Atom *twin = value_lone_atom(*known);
        bool same = twin->object == object && twin->count == atom.count;
        for (int i = 0; same && i < atom.count; i++)
            same = twin->args[i] == atom.args[i];
        if (same)
            return *known;
    }
    atom.computable = atom.number != LOAD_UNSAFE;
    const Value *value = value_atom(walk->values, atom);
    if (atom.number == LOAD_ALWAYS_MADE && value->computable)
        VEC_PUSH(walk->arena, &walk->safe_loads, value);
    return value;
}

/* What the loop has changed may differ, unless it is a scalar that this iteration has set. */
static bool holds_varying_data(Walk *walk, const Object *object)
{
    const Slot *slot = state_slot(walk, &walk->state, object);
    const Context *context = walk->state.context;
    const Loop *outermost = context ? context->loop : NULL;

    while (outermost && outermost->parent)
        outermost = outermost->parent;
    if (object->varies || (outermost && object == outermost->variable))
        return true;
    return (slot->value || object->transient) &&
           (object->leaf->rank || object->leaf->type->derived ||
            (object->transient && object->root->storage) || !(slot->set || object->transient));
}

const Value *place_read(Walk *walk, const Place *place, const Expr *expr, bool wanted)
{
    Element element;
    Object *object = resolve(walk, place, &element);

    if (object)
        record(walk, object, &element, expr, false);
    walk->varying |= !object || element.varies || holds_varying_data(walk, object);
    if (!wanted)
        return NULL;
    if (!object || !element.certain || expr->rank)
        return unknown_of_type(walk, expr->type, walk_depth(walk));
    if (!element.subscripts.count)
        return object_value(walk, object);
    const Value *value = load(walk, object, &element);
    bool logical = expr->type->base == TYPE_LOGICAL;
    return logical ? value_less(walk->values, value_constant(walk->values, 0), value) : value;
}

static void store(Walk *walk, Object *object, const Element *element, const Expr *expr,
                  const Value *value)
{
    bool whole = element->certain && !element->subscripts.count;

    walk->varying |= !whole;

    record(walk, object, element, expr, true);
    object_assign(walk, object,
                  whole && value ? value
                                 : unknown_of_type(walk, object->leaf->type, walk_depth(walk)));
    state_slot(walk, &walk->state, object)->set |= whole;
}

void place_write(Walk *walk, const Place *place, const Expr *expr, const Value *value)
{
    Element element;
    Object *object = resolve(walk, place, &element);

    element.certain &= !walk->masked;
    if (object)
        store(walk, object, &element, expr, value);
}

void place_touch(Walk *walk, const Place *place, const Expr *expr, Use use)
{
    Element element;
    Object *object = use ? resolve(walk, place, &element) : NULL;

    element.certain = false;
    walk->varying = true;
    if (object && use & USE_READ)
        record(walk, object, &element, expr, false);
    if (object && use & USE_WRITE)
        store(walk, object, &element, expr, NULL);
}
