/* One element of an array expression whose shape has been accepted. */
#include "arrays/steps.h"
#include "program/intrinsic.h"

enum { SMALL_SHIFT = 4 };

/* Fortran works a scalar out once, before anything is stored. */
static Expr *scalar_of(Lowering *lowering, const Expr *expr)
{
    int64_t constant;

    if (!expr || lowering->substitutions.count || constant_integer(expr, &constant))
        return make_copy(&lowering->maker, expr, &lowering->substitutions);
    bool heavy = expr_is_heavy(expr);
    if ((heavy || expr_mentions(expr, lowering->target)) && lowering->may_hoist &&
        expr_is_movable(expr) && type_is_simple(expr->type))
        return lowering_given(lowering, "scalar", expr->type, expr);
    if (heavy)
        lowering_refuse(lowering, "a scalar in it cannot be worked out beforehand");
    return make_copy(&lowering->maker, expr, NULL);
}

Expr *element_of_range(Lowering *lowering, Expr *first, const Expr *step, Expr *position)
{
    const Maker *maker = &lowering->maker;

    if (!step)
        return make_sum(maker, position, make_offset(maker, first, -1));
    return make_sum(
        maker, first,
        make_product(maker, make_offset(maker, position, -1), lowering_index(lowering, step)));
}

static Expr *element_of_section(Lowering *lowering, Step *step, const Expr *part,
                                const ExprList *positions)
{
    const Maker *maker = &lowering->maker;
    const Expr *array = part->kind == EXPR_ELEMENT ? part->base : part;
    ExprList subscripts = {0};
    Expr **position = positions->items;

    for (int d = 0; d < array->symbol->rank; d++) {
        const Expr *subscript = part == array ? NULL : part->args.items[d];
        Expr *element;
        if (subscript && subscript->kind != EXPR_RANGE) {
            element = element_of(lowering, step, subscript, &(ExprList){position, 1, 1});
            position += subscript->rank;
        } else {
            Expr *const *range = subscript ? subscript->args.items : (Expr *[3]){0};
            element = element_of_range(lowering,
                                       range[0] ? lowering_index(lowering, range[0])
                                                : shape_bound(lowering, array, d, false),
                                       range[2], *position++);
        }
        VEC_PUSH(maker->arena, &subscripts, element);
    }
    if (expr_is_heavy(array->base))
        lowering_refuse(lowering, "a scalar in it cannot be worked out beforehand");
    return make_element(maker, make_copy(maker, array, &lowering->substitutions), &subscripts);
}

static Expr *element_of_designator(Lowering *lowering, Step *step, const Expr *designator,
                                   const ExprList *positions)
{
    if (designator == shape_ranked_part(designator))
        return element_of_section(lowering, step, designator, positions);
    Expr *node = make_node(&lowering->maker, designator);
    node->base = element_of_designator(lowering, step, designator->base, positions);
    node->rank = node->kind == EXPR_COMPONENT && node->symbol ? node->symbol->rank : 0;
    VEC_EACH (subscript, node->args)
        *subscript = scalar_of(lowering, *subscript);
    return node;
}

static Expr *element_of_constructor(Lowering *lowering, const Expr *loop, Expr *position)
{
    const Maker *maker = &lowering->maker;
    const Expr *control = loop->base;
    Expr *value = element_of_range(lowering, lowering_index(lowering, control->args.items[0]),
                                   control->args.items[2], position);
    Substitution substitution = {control->base->symbol,
                                 make_converted(maker, value, control->base->type)};
    Expr *item = make_copy(maker, loop->args.items[0], &(SubstitutionList){&substitution, 1, 1});

    return make_parentheses(maker, make_copy(maker, item, &lowering->substitutions));
}

static int axis_of_position(const Lowering *lowering, const Expr *position)
{
    for (int axis = 0; axis < MAX_RANK; axis++)
        if (position->symbol == lowering->run->positions[axis])
            return axis;
    return NO_AXIS;
}

/* A slice of a temporary is made just before it is read, so it cannot be read shifted. */
bool element_space(Lowering *lowering, const Step *step, const Expr *expr,
                   const ExprList *positions, Space *space)
{
    bool plain = shape_of(lowering, expr, space) && !lowering->substitutions.count;

    space->cut = NO_AXIS;
    for (int i = 0; i < positions->count; i++) {
        int axis = axis_of_position(lowering, positions->items[i]);
        plain &= axis != NO_AXIS;
        space->cut = axis == step->space.cut ? i : space->cut;
    }
    return (plain && space->cut != NO_AXIS) ||
           lowering_refuse(lowering, "a part of it would need an array of its own");
}

static Expr *element_of_copy(Lowering *lowering, const Step *step, const Expr *expr,
                             const ExprList *positions)
{
    Space space;

    if (!element_space(lowering, step, expr, positions, &space))
        return make_constant(&lowering->maker, expr->type, 0);
    Step *copy = lowering_new_step(lowering, STEP_ELEMENTS, &space);
    ExprList own = lowering_positions(lowering, space.rank);
    copy->value = element_of(lowering, copy, expr, &own);
    copy->target = lowering_temporary(lowering, "shifted", expr->type, &space);
    lowering_add(lowering, copy);
    return make_element(&lowering->maker, copy->target->base, positions);
}

/* The same shift within one extent either way; a circular one goes the shorter way round. */
static void reduce_amount(Lowering *lowering, Shift *shift)
{
    const Maker *maker = &lowering->maker;
    Expr *amount = shift->amount, *extent = shift->extent->expr;
    Expr *half = make_quotient(maker, extent, make_index(maker, 2));

    if (amount->kind == EXPR_INTEGER && amount->value >= -SMALL_SHIFT &&
        amount->value <= SMALL_SHIFT) {
        if (!shift->inside)
            VEC_PUSH(maker->arena, &lowering->run->requirements,
                     make_condition(maker, make_index(maker, ABS(amount->value)), OP_LE, extent));
        return;
    }
    shift->amount = make_name(maker, make_local(maker, "shift", make_index_type()));
    if (shift->inside)
        shift->definition = make_intrinsic(
            maker, "sign", amount->type,
            make_min(maker, make_intrinsic(maker, "abs", amount->type, amount, NULL, NULL), extent),
            amount, NULL);
    else
        shift->definition =
            make_difference(maker,
                            make_intrinsic(maker, "modulo", make_index_type(),
                                           make_sum(maker, amount, half), extent, NULL),
                            half);
}

static Shift add_shift(Lowering *lowering, Step *step, const Expr *call, Expr *from,
                       AxisExtent *extent)
{
    const Maker *maker = &lowering->maker;
    bool circular = expr_is_intrinsic(call, "cshift");
    Shift shift = {make_local(maker, "from", make_index_type()),
                   circular ? NULL : make_local(maker, "inside", make_logical_type()),
                   from,
                   lowering_index(lowering, scalar_of(lowering, call->args.items[1])),
                   .extent = extent,
                   .axis = axis_of_position(lowering, from)};

    if (lowering_depends_on_position(lowering, shift.amount))
        lowering_refuse(lowering, "a shift differs from element to element");
    reduce_amount(lowering, &shift);
    shift.total = shift.amount;
    VEC_EACH (outer, step->shifts)
        if (outer->position == from->symbol) {
            shift.axis = outer->axis;
            shift.total = make_sum(maker, outer->total, shift.amount);
        }
    VEC_PUSH(maker->arena, &step->shifts, shift);
    lowering_note(lowering, "shift");
    return shift;
}

static ExprList positions_but(Lowering *lowering, const ExprList *positions, int axis,
                              Expr *instead)
{
    ExprList others = {0};

    for (int i = 0; i < positions->count; i++)
        if (i != axis || instead)
            VEC_PUSH(lowering->maker.arena, &others, i == axis ? instead : positions->items[i]);
    return others;
}

static Expr *element_of_shift(Lowering *lowering, Step *step, const Expr *call,
                              const ExprList *positions)
{
    const Maker *maker = &lowering->maker;
    int axis = expr_axis(call, 0);
    Space space;

    if (step->calls_math || !shape_of(lowering, call, &space))
        return element_of_copy(lowering, step, call, positions);
    Shift shift = add_shift(lowering, step, call, positions->items[axis], space.extents[axis]);
    ExprList shifted = positions_but(lowering, positions, axis, make_name(maker, shift.position));
    Expr *element = element_of(lowering, step, call->args.items[0], &shifted);
    if (!shift.inside)
        return element;
    const Expr *boundary = intrinsic_argument(call, "boundary");
    if (boundary && !type_equal(boundary->type, call->type))
        lowering_refuse(lowering, "a boundary is not of its array's type");
    return make_intrinsic(maker, "merge", call->type, element,
                          boundary ? scalar_of(lowering, boundary)
                                   : make_constant(maker, call->type, 0),
                          make_name(maker, shift.inside));
}

static Expr *element_of_transformation(Lowering *lowering, Step *step, const Expr *call,
                                       const ExprList *positions)
{
    if (reduction_is_known(call))
        return reduction_along_axis(lowering, step, call, positions);
    if (expr_is_intrinsic(call, "transpose")) {
        Expr *swapped[] = {positions->items[1], positions->items[0]};
        return element_of(lowering, step, call->args.items[0], &(ExprList){swapped, 2, 2});
    }
    if (!expr_is_intrinsic(call, "spread"))
        return element_of_shift(lowering, step, call, positions);
    ExprList others = positions_but(lowering, positions, expr_axis(call, 0), NULL);
    return element_of(lowering, step, call->args.items[0], &others);
}

Expr *element_of(Lowering *lowering, Step *step, const Expr *expr, const ExprList *positions)
{
    if (!expr || !expr->rank)
        return scalar_of(lowering, expr);
    if (designator_root(expr))
        return element_of_designator(lowering, step, expr, positions);
    if (expr->kind == EXPR_CONSTRUCTOR)
        return element_of_constructor(lowering, expr->args.items[0], positions->items[0]);
    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic->category != INTRINSIC_ELEMENTAL)
        return make_parentheses(&lowering->maker,
                                element_of_transformation(lowering, step, expr, positions));
    Expr *node = make_node(&lowering->maker, expr);
    node->rank = 0;
    VEC_EACH (arg, node->args)
        *arg = element_of(lowering, step, *arg, positions);
    return node;
}
