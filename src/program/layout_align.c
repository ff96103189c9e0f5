/* CMF$ ALIGN. Until its chain is followed, an aligned array has no root, and its placements are
 * along the axes of its own target. */
#include "program/layout_private.h"

typedef struct Alignment {
    const Reading *reading;
    const Expr *source, *target; /* as written */
    Layout *layout;
} Alignment;

static int index_named(const Alignment *alignment, const Expr *name)
{
    const ExprList *indices = &alignment->source->args;

    for (int i = 0; name->kind == EXPR_NAME && i < indices->count; i++)
        if (indices->items[i]->kind == EXPR_NAME && indices->items[i]->name == name->name)
            return i;
    return NO_DIMENSION;
}

static bool check_indices(const Alignment *alignment)
{
    const ExprList *indices = &alignment->source->args;

    for (int i = 0; i < indices->count; i++)
        if (index_named(alignment, indices->items[i]) != i)
            return layout_refuse(alignment->reading, "cmf-align-index", indices->items[i]->offset,
                                 "each dimension of '%s' needs an index name of its own",
                                 alignment->layout->array->name);
    return true;
}

static bool read_constant(const Alignment *alignment, const Expr *expr, int64_t *value)
{
    if (expr->kind == EXPR_NAME && !expr->symbol && alignment->reading->scope->uses_unknown_module)
        return false;
    if ((expr->kind == EXPR_INTEGER || expr->kind == EXPR_NAME) &&
        expr->type->base == TYPE_INTEGER && index_named(alignment, expr) == NO_DIMENSION &&
        constant_integer(expr, value) && *value >= INT32_MIN && *value <= INT32_MAX)
        return true;
    return layout_refuse(alignment->reading, "cmf-align-subscript", expr->offset,
                         "a target subscript is I, I+c, c, -c or +c, with an index name I and an "
                         "integer constant c");
}

/* I or I+c */
static bool place_dimension(const Alignment *alignment, const Expr *subscript, int axis)
{
    const Layout *layout = alignment->layout;
    Placement *placement = &alignment->layout->placements[axis];
    int64_t room = layout_extent(layout->target, axis);
    int64_t extent = layout_extent(layout->array, placement->dimension);

    if (subscript->kind == EXPR_BINARY &&
        !read_constant(alignment, subscript->args.items[1], &placement->offset))
        return false;
    if (subscript->op == OP_SUBTRACT)
        placement->offset = -placement->offset;
    if (placement->offset >= 0 &&
        (room == SIZE_UNKNOWN || placement->offset + MAX(extent, 0) <= room))
        return true;
    return layout_refuse(alignment->reading, "cmf-align-range", subscript->offset,
                         "dimension %d of '%s' would reach beyond dimension %d of '%s'",
                         placement->dimension + 1, layout->array->name, axis + 1,
                         layout->target->name);
}

/* c, -c or +c */
static bool place_plane(const Alignment *alignment, const Expr *subscript, int axis)
{
    const Symbol *target = alignment->layout->target;
    int64_t *offset = &alignment->layout->placements[axis].offset;
    int64_t room = layout_extent(target, axis), lower = 0;
    bool signed_value = subscript->kind == EXPR_UNARY && subscript->op <= OP_SUBTRACT;

    if (!read_constant(alignment, signed_value ? subscript->args.items[0] : subscript, offset))
        return false;
    if (subscript->op != OP_ADD && !layout_lower_bound(target, axis, &lower)) {
        *offset = SIZE_UNKNOWN;
        return true;
    }
    *offset = (subscript->op == OP_SUBTRACT ? -*offset : *offset) - lower;
    return (*offset >= 0 && (room == SIZE_UNKNOWN || *offset < room)) ||
           layout_refuse(alignment->reading, "cmf-align-range", subscript->offset,
                         "this lies outside dimension %d of '%s'", axis + 1, target->name);
}

static bool read_subscripts(const Alignment *alignment)
{
    const ExprList *subscripts = &alignment->target->args;
    int next = 0;

    for (int axis = 0; axis < subscripts->count; axis++) {
        const Expr *subscript = subscripts->items[axis];
        bool shifted = subscript->kind == EXPR_BINARY && subscript->op <= OP_SUBTRACT;
        int dimension = index_named(alignment, shifted ? subscript->args.items[0] : subscript);

        alignment->layout->placements[axis] = (Placement){dimension, 0};
        if (dimension != NO_DIMENSION && dimension != next++)
            return layout_refuse(alignment->reading, "cmf-align-index", subscript->offset,
                                 "the index names must each appear once, in their own order");
        if (!(dimension == NO_DIMENSION ? place_plane : place_dimension)(alignment, subscript,
                                                                         axis))
            return false;
    }
    return next == alignment->source->args.count ||
           layout_refuse(alignment->reading, "cmf-align-index",
                         alignment->source->args.items[next]->offset,
                         "the index '%s' does not appear in the target",
                         alignment->source->args.items[next]->name);
}

typedef enum Lifetime { LIVES_IN_CALL, LIVES_SAVED, LIVES_IN_COMMON } Lifetime;

static Lifetime lifetime(const Symbol *array)
{
    if ((array->storage && array->storage->common) ||
        (array->unit && array->unit->kind == UNIT_MODULE))
        return LIVES_IN_COMMON;
    return array->saved ? LIVES_SAVED : LIVES_IN_CALL;
}

static bool check_target(const Alignment *alignment)
{
    const Symbol *array = alignment->layout->array, *target = alignment->layout->target;

    for (const Symbol *link = target; link; link = link->layout ? link->layout->target : NULL)
        if (link == array)
            return layout_refuse(alignment->reading, "cmf-align-circular",
                                 alignment->target->offset, "'%s' would be aligned with itself",
                                 array->name);
    return lifetime(array) <= lifetime(target) ||
           layout_refuse(alignment->reading, "cmf-align-lifetime", alignment->target->offset,
                         "'%s' outlives its target '%s'", array->name, target->name);
}

static Symbol *written_array(const Reading *reading, const Expr *written)
{
    if (!written->base || written->base->kind != EXPR_NAME) {
        layout_refuse(reading, "cmf-not-an-array", written->offset,
                      "an array name with subscripts must stand here");
        return NULL;
    }

    Symbol *array = layout_find_array(reading, written->base->name, written->offset);

    if (!array || array->rank == written->args.count)
        return array;
    layout_refuse(reading, "cmf-rank", written->offset, "'%s' has rank %d, not %d", array->name,
                  array->rank, written->args.count);
    return NULL;
}

void layout_read_alignment(const Reading *reading)
{
    const Directive *directive = reading->stmt->directive;
    Alignment alignment = {reading, directive_clause(directive, "align")->items.items[0],
                           directive_clause(directive, "with")->items.items[0],
                           ARENA_NEW(reading->arena, Layout)};
    Symbol *array = written_array(reading, alignment.source);
    const Symbol *target = array ? written_array(reading, alignment.target) : NULL;

    if (!target || !layout_is_free(reading, array, alignment.source->offset, true))
        return;
    *alignment.layout = (Layout){.array = array, .directive = reading->stmt, .target = target};
    if (check_indices(&alignment) && read_subscripts(&alignment) && check_target(&alignment))
        array->layout = alignment.layout;
}

void layout_follow_chain(Layout *layout)
{
    if (!layout || layout->root)
        return;
    layout_follow_chain((Layout *)layout->target->layout);

    Layout own = *layout, target = layout_of(layout->target);

    layout->root = target.root;
    for (int axis = 0; axis < target.root->rank; axis++) {
        Placement outer = target.placements[axis];

        layout->placements[axis] = outer;
        if (outer.dimension == NO_DIMENSION)
            continue;

        Placement inner = own.placements[outer.dimension];
        bool known = inner.offset != SIZE_UNKNOWN && outer.offset != SIZE_UNKNOWN;

        layout->placements[axis] =
            (Placement){inner.dimension, known ? inner.offset + outer.offset : SIZE_UNKNOWN};
        if (inner.dimension != NO_DIMENSION)
            layout->axes[inner.dimension] = target.axes[outer.dimension];
    }
}
