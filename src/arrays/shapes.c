/* The extents of array expressions, and the axis along which a statement is cut. */
#include "arrays/steps.h"
#include "program/intrinsic.h"
#include "program/layout.h"

#include <math.h>

enum { SHORT_AXIS = 12 };

AxisExtent *extent_root(AxisExtent *extent)
{
    while (extent->parent)
        extent = extent->parent;
    return extent;
}

/* An empty statement is left to the compiler, so every extent is positive. */
static AxisExtent *extent_of(Lowering *lowering, Expr *expr, double most)
{
    const Maker *maker = &lowering->maker;
    const Value *value = trace_evaluate(lowering->probe, expr);

    if (!value->computable || lowering_depends_on_position(lowering, expr))
        lowering_refuse(lowering, "its extents cannot be worked out beforehand");
    if (!value->count && value->constant < 1)
        lowering_refuse(lowering, "it has no elements");
    VEC_EACH (known, lowering->extents)
        if ((*known)->value == value)
            return *known;
    AxisExtent *extent = ARENA_NEW(maker->arena, AxisExtent);
    *extent = value->count ? (AxisExtent){expr, value, .most = most}
                           : (AxisExtent){make_index(maker, value->constant), value,
                                          .most = (double)value->constant};
    VEC_PUSH(maker->arena, &lowering->extents, extent);
    VEC_PUSH(maker->arena, &lowering->run->requirements,
             make_condition(maker, expr, OP_GT, make_index(maker, 0)));
    return extent;
}

static void equate(Lowering *lowering, AxisExtent *one, AxisExtent *other)
{
    one = extent_root(one);
    other = extent_root(other);
    if (one == other)
        return;
    if (!one->value->count && !other->value->count)
        lowering_refuse(lowering, "its arrays differ in shape");
    VEC_PUSH(lowering->maker.arena, &lowering->run->requirements,
             make_condition(&lowering->maker, one->expr, OP_EQ, other->expr));
    one->most = other->most = fmin(one->most, other->most);
    if (other->value->size < one->value->size || !other->value->count)
        one->parent = other;
    else
        other->parent = one;
}

static Expr *count_of_range(Lowering *lowering, Expr *first, Expr *last, const Expr *step)
{
    const Maker *maker = &lowering->maker;
    Expr *stride = step ? lowering_index(lowering, step) : make_index(maker, 1);

    return make_quotient(maker, make_sum(maker, make_difference(maker, last, first), stride),
                         stride);
}

AxisExtent *shape_of_range(Lowering *lowering, const Expr *first, const Expr *last,
                           const Expr *step)
{
    return extent_of(lowering,
                     count_of_range(lowering, lowering_index(lowering, first),
                                    lowering_index(lowering, last), step),
                     INFINITY);
}

static Expr *inquiry(Lowering *lowering, const char *name, const Expr *array, int dimension)
{
    const Maker *maker = &lowering->maker;

    return make_intrinsic(maker, name, make_index_type(),
                          make_copy(maker, array, &lowering->substitutions),
                          make_index(maker, dimension + 1), make_index(maker, 8));
}

static bool has_declared_bounds(const Symbol *array)
{
    return array->bounds && array->shape != SHAPE_DEFERRED && !array->associate;
}

Expr *shape_bound(Lowering *lowering, const Expr *array, int dimension, bool upper)
{
    const Symbol *symbol = array->symbol;
    int64_t constant = 1;

    if (has_declared_bounds(symbol)) {
        const Expr *bound =
            upper ? symbol->bounds[dimension].upper : symbol->bounds[dimension].lower;
        if (bound ? constant_integer(bound, &constant) : !upper)
            return make_index(&lowering->maker, constant);
    }
    return inquiry(lowering, upper ? "ubound" : "lbound", array, dimension);
}

static AxisExtent *extent_of_dimension(Lowering *lowering, const Expr *array, int dimension,
                                       const Expr *range)
{
    Expr *const *parts = range ? range->args.items : (Expr *[3]){0};
    Expr *ends[2];

    for (int upper = 0; upper < 2; upper++)
        ends[upper] = parts[upper] ? lowering_index(lowering, parts[upper])
                                   : shape_bound(lowering, array, dimension, upper);
    bool is_size = !parts[0] && !parts[1] && !parts[2] && ends[1]->kind != EXPR_INTEGER;
    return extent_of(lowering,
                     is_size ? inquiry(lowering, "size", array, dimension)
                             : count_of_range(lowering, ends[0], ends[1], parts[2]),
                     size_of_dimension(lowering->request->analysis, array->symbol, dimension));
}

const Expr *shape_ranked_part(const Expr *designator)
{
    const Expr *named = designator->kind == EXPR_ELEMENT ? designator->base : designator;

    return named->base && named->base->rank ? shape_ranked_part(named->base) : designator;
}

static bool is_serial(const Symbol *array, int dimension)
{
    return array->layout && array->layout->axes[dimension].ordering == AXIS_SERIAL;
}

static bool shape_of_designator(Lowering *lowering, const Expr *designator, Space *space)
{
    const Expr *part = shape_ranked_part(designator);
    const Expr *array = part->kind == EXPR_ELEMENT ? part->base : part;

    if ((array->kind != EXPR_NAME && array->kind != EXPR_COMPONENT) || !array->symbol)
        return lowering_refuse(lowering, "an array in it is of a kind that loops cannot stand for");
    for (int d = 0; d < array->symbol->rank; d++) {
        const Expr *subscript = part == array ? NULL : part->args.items[d];
        int axis = space->rank;
        Space vector;
        if (!subscript || subscript->kind == EXPR_RANGE)
            space->extents[space->rank++] = extent_of_dimension(lowering, array, d, subscript);
        else if (subscript->rank && shape_of(lowering, subscript, &vector))
            space->extents[space->rank++] = vector.extents[0];
        if (space->rank > axis && is_serial(array->symbol, d))
            space->serial |= 1U << axis;
    }
    return true;
}

static bool shape_of_operands(Lowering *lowering, const Expr *expr, Space *space)
{
    VEC_EACH (arg, expr->args)
        if (!shape_conform(lowering, *arg, space))
            return false;
    return true;
}

static bool shape_of_constructor(Lowering *lowering, const Expr *expr, Space *space)
{
    const Expr *loop = expr->args.count == 1 ? expr->args.items[0] : NULL;
    const Expr *item =
        loop && loop->kind == EXPR_IMPLIED_DO && loop->args.count == 1 ? loop->args.items[0] : NULL;

    if (!item || item->kind == EXPR_IMPLIED_DO || expr_is_heavy(item) ||
        !type_equal(item->type, expr->type))
        return lowering_refuse(lowering, "its array constructor is left to the compiler");
    Expr *const *parts = loop->base->args.items;
    space->extents[space->rank++] = shape_of_range(lowering, parts[0], parts[1], parts[2]);
    return true;
}

static bool shape_of_shift(Lowering *lowering, const Expr *call, Space *space)
{
    int axis = expr_axis(call, 0);

    for (int i = 1; i < call->args.count; i++)
        if (call->args.items[i] && call->args.items[i]->rank)
            return lowering_refuse(lowering, "a shift or its boundary is an array");
    if (axis == NO_AXIS || axis >= call->rank)
        return lowering_refuse(lowering, "a DIM argument is not a constant");
    return shape_of(lowering, call->args.items[0], space);
}

static bool shape_of_spread(Lowering *lowering, const Expr *call, Space *space)
{
    int axis = expr_axis(call, NO_AXIS);

    if (axis == NO_AXIS || axis >= call->rank)
        return lowering_refuse(lowering, "a DIM argument is not a constant");
    if (!shape_conform(lowering, call->args.items[0], space))
        return false;
    space->serial = 0;
    for (int later = space->rank++; later > axis; later--)
        space->extents[later] = space->extents[later - 1];
    space->extents[axis] =
        extent_of(lowering, lowering_index(lowering, call->args.items[2]), INFINITY);
    return true;
}

static bool shape_of_transpose(Lowering *lowering, const Expr *call, Space *space)
{
    if (!shape_of(lowering, call->args.items[0], space))
        return false;
    *space = (Space){2, .extents = {space->extents[1], space->extents[0]}};
    return true;
}

static bool shape_of_reduction(Lowering *lowering, const Expr *call, Space *space)
{
    int axis = expr_axis(call, NO_AXIS);

    if (axis == NO_AXIS || axis > call->rank)
        return lowering_refuse(lowering, "a DIM argument is not a constant");
    if (!reduction_shape(lowering, call, space))
        return false;
    space->serial = 0;
    for (space->rank--; axis < space->rank; axis++)
        space->extents[axis] = space->extents[axis + 1];
    return true;
}

static bool shape_of_intrinsic(Lowering *lowering, const Expr *call, Space *space)
{
    if (call->intrinsic->category == INTRINSIC_ELEMENTAL)
        return shape_of_operands(lowering, call, space);
    if (reduction_is_known(call))
        return shape_of_reduction(lowering, call, space);
    if (expr_is_intrinsic(call, "transpose"))
        return shape_of_transpose(lowering, call, space);
    bool spreads = expr_is_intrinsic(call, "spread");
    if (!spreads && !expr_is_intrinsic(call, "cshift") && !expr_is_intrinsic(call, "eoshift")) {
        g_autofree char *name = g_ascii_strup(call->intrinsic->name, -1);
        return lowering_refuse(
            lowering, arena_printf(lowering->maker.arena, "%s is left to the compiler", name));
    }
    if (expr_calls_math(call))
        return lowering_refuse(lowering, "it shifts or spreads the results of a function");
    return spreads ? shape_of_spread(lowering, call, space) : shape_of_shift(lowering, call, space);
}

static bool shape_of_node(Lowering *lowering, const Expr *expr, Space *space)
{
    if (designator_root(expr))
        return shape_of_designator(lowering, expr, space);
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_PARENTHESES:
        return shape_of_operands(lowering, expr, space);
    case EXPR_CONSTRUCTOR:
        return shape_of_constructor(lowering, expr, space);
    case EXPR_INTRINSIC:
        return shape_of_intrinsic(lowering, expr, space);
    default:
        if (expr->kind == EXPR_CALL && expr->symbol && expr->symbol->elemental &&
            expr->symbol->pure)
            return shape_of_operands(lowering, expr, space);
        return lowering_refuse(lowering, "a function in it is not pure and elemental");
    }
}

bool shape_of(Lowering *lowering, const Expr *expr, Space *space)
{
    *space = (Space){0};
    if (expr->rank < 0 || !type_is_simple(expr->type))
        return lowering_refuse(lowering, "its elements are not known to be numbers or logicals");
    if (expr_is_folded_inexactly(expr))
        return lowering_refuse(lowering, "the compiler may work a part of it out exactly");
    if (shape_of_node(lowering, expr, space) && space->rank != expr->rank)
        lowering_refuse(lowering, "its shape is not known");
    return !lowering->refusal;
}

bool shape_conform(Lowering *lowering, const Expr *operand, Space *space)
{
    Space own;

    if (!operand || !operand->rank || !shape_of(lowering, operand, &own))
        return !lowering->refusal;
    if (!space->rank)
        *space = own;
    if (own.rank != space->rank)
        return lowering_refuse(lowering, "its arrays differ in rank");
    space->serial |= own.serial;
    for (int axis = 0; axis < own.rank; axis++)
        equate(lowering, space->extents[axis], own.extents[axis]);
    return !lowering->refusal;
}

unsigned shape_serial_controls(const Expr *target, const ExprList *controls)
{
    unsigned serial = 0;

    for (int d = 0; target->kind == EXPR_ELEMENT && d < target->args.count; d++)
        for (int i = 0;
             target->base->symbol && is_serial(target->base->symbol, d) && i < controls->count; i++)
            serial |=
                (unsigned)expr_mentions(target->args.items[d], controls->items[i]->base->symbol)
                << i;
    return serial;
}

static bool is_short(const Space *space, int axis)
{
    return extent_root(space->extents[axis])->most <= SHORT_AXIS;
}

/* The last axis keeps each slice in one piece of memory, but it must be long enough to share. */
static int best_cut(const Space *space)
{
    for (int wants_long = 1; wants_long >= 0; wants_long--)
        for (int axis = space->rank - 1; axis >= 0; axis--)
            if (!(space->serial >> axis & 1) && !(wants_long && is_short(space, axis)))
                return axis;
    return space->rank - 1;
}

bool shape_choose_cut(Lowering *lowering, Space *space, bool keeps_order)
{
    int best = keeps_order ? space->rank - 1 : best_cut(space);

    space->cut = NO_AXIS;
    if (lowering->in_place)
        return true;
    if (!lowering->cut)
        lowering->cut = space->extents[best];
    for (space->cut = best; space->cut >= (keeps_order ? best : MIN(best, 1)); space->cut--)
        if (extent_root(space->extents[space->cut]) == extent_root(lowering->cut))
            return true;
    return lowering_refuse(lowering, "its parts may differ in shape");
}
