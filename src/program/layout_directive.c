/* CMF$ LAYOUT */
#include "program/layout_private.h"

#include <inttypes.h>

static bool read_weight(const Reading *reading, const Expr *weight, Axis *axis)
{
    if (axis->ordering > AXIS_SEND || axis->block)
        return layout_refuse(reading, "cmf-layout-axis", weight->offset,
                             "only a NEWS or SEND axis has a weight");
    if (weight->kind == EXPR_NAME && !weight->symbol && reading->scope->uses_unknown_module)
        return false;
    if (weight->type->base != TYPE_INTEGER || !constant_integer(weight, &axis->weight) ||
        axis->weight < 1 || axis->weight > INT32_MAX)
        return layout_refuse(reading, "cmf-layout-weight", weight->offset,
                             "a weight must be a positive integer constant");
    return true;
}

static bool check_detail(const Reading *reading, const Expr *value)
{
    const Symbol *symbol = value->kind == EXPR_NAME ? value->symbol : NULL;
    bool dummy = symbol && symbol->dummy;

    if (value->kind == EXPR_NAME &&
        (symbol ? symbol->kind == SYMBOL_UNKNOWN : reading->scope->uses_unknown_module))
        return false;
    if (dummy && reading->scope->unit->interface_body)
        return layout_refuse(reading, "cmf-layout-value", value->offset,
                             "in an interface block this value cannot be a dummy argument");
    if (value->type->base == TYPE_INTEGER && value->rank == 0 &&
        (value->kind == EXPR_INTEGER || dummy ||
         (symbol &&
          (symbol->kind == SYMBOL_CONSTANT || (symbol->storage && symbol->storage->common)))))
        return true;
    return layout_refuse(
        reading, "cmf-layout-value", value->offset,
        "this value must be an integer constant, dummy argument or COMMON variable");
}

static bool read_details(const Reading *reading, const Expr *descriptor, Axis *axis)
{
    const ExprList *parts = &descriptor->args;
    const Expr *second = parts->count == 2 ? parts->items[1] : NULL;

    if (!name_is(parts->items[0]->keyword, "block") || !second ||
        !(name_is(second->keyword, "procs") || name_is(second->keyword, "pdesc")))
        return layout_refuse(reading, "cmf-layout-axis", descriptor->offset,
                             "a detailed axis is :BLOCK= followed by :PROCS= or :PDESC=");
    axis->block = parts->items[0];
    *(name_is(second->keyword, "procs") ? &axis->procs : &axis->pdesc) = second;
    return check_detail(reading, axis->block) && check_detail(reading, second);
}

static bool read_ordering(const Reading *reading, const Expr *descriptor, Axis *axis)
{
    const Expr *first = descriptor->args.items[0];
    Name word = first && first->kind == EXPR_NAME ? first->name : NULL;

    if (first && first->keyword)
        return read_details(reading, descriptor, axis);
    axis->ordering = !first                    ? AXIS_ASSUMED
                     : name_is(word, "serial") ? AXIS_SERIAL
                     : name_is(word, "send")   ? AXIS_SEND
                                               : AXIS_NEWS;
    if (descriptor->args.count == 1 && (axis->ordering != AXIS_NEWS || name_is(word, "news")))
        return true;
    return layout_refuse(reading, "cmf-layout-axis", descriptor->offset,
                         "an axis has one of :NEWS, :SEND and :SERIAL");
}

static bool read_axis(const Reading *reading, const Expr *descriptor, Axis *axis)
{
    return (!descriptor->args.count || read_ordering(reading, descriptor, axis)) &&
           (!descriptor->base || read_weight(reading, descriptor->base, axis));
}

static bool can_assume_layout(const Symbol *array)
{
    bool adjustable = false;

    for (int i = 0; array->shape == SHAPE_EXPLICIT && i < array->rank; i++)
        adjustable |= layout_extent(array, i) == SIZE_UNKNOWN;
    return array->dummy && (adjustable || array->shape == SHAPE_ASSUMED);
}

static bool check_uniform(const Reading *reading, const Layout *layout, int offset)
{
    int plain = 0, counted = 0, masked = 0;

    for (int i = 0; i < layout->array->rank; i++) {
        const Axis *axis = &layout->axes[i];

        plain |= !axis->block && axis->ordering != AXIS_SERIAL;
        counted |= axis->procs != NULL;
        masked |= axis->pdesc != NULL;
    }
    return plain + counted + masked <= 1 ||
           layout_refuse(reading, "cmf-layout-mixed", offset,
                         "if one axis has :%s=, every other must have it too, or be :SERIAL",
                         counted ? "PROCS" : "PDESC");
}

/* Gives the processors along a detailed axis, or SIZE_UNKNOWN. `taken` holds the masks so far. */
static bool check_processors(const Reading *reading, const Axis *axis, int64_t *taken,
                             int64_t *count)
{
    int64_t mask;

    *count = SIZE_UNKNOWN;
    if (constant_integer(axis->procs, count) && (*count < 1 || (*count & (*count - 1))))
        return layout_refuse(reading, "cmf-layout-procs", axis->procs->offset,
                             "%" PRId64 " processors is not a power of two", *count);
    if (!constant_integer(axis->pdesc, &mask))
        return true;
    *count = mask > 0 && mask <= INT32_MAX ? mask / (mask & -mask) + 1 : 1;
    if (mask < 0 || mask > INT32_MAX || (*count & (*count - 1)))
        return layout_refuse(reading, "cmf-layout-pdesc", axis->pdesc->offset,
                             "the bits of the mask %" PRId64 " are not contiguous", mask);
    if (mask & *taken)
        return layout_refuse(reading, "cmf-layout-pdesc", axis->pdesc->offset,
                             "the mask %" PRId64 " shares bits with that of another axis", mask);
    *taken |= mask;
    return true;
}

static bool check_blocks(const Reading *reading, const Layout *layout, int offset)
{
    int vector = MAX(reading->scope->names->options->cm_vector_length, 1);
    int64_t taken = 0, remainder = 1, count, block, room;
    bool detailed = false;

    for (int i = 0; i < layout->array->rank; i++) {
        const Axis *axis = &layout->axes[i];
        int64_t extent = layout_extent(layout->array, i);

        if (!axis->block)
            continue;
        detailed = true;
        if (!check_processors(reading, axis, &taken, &count))
            return false;
        if (!constant_integer(axis->block, &block)) {
            remainder = 0;
            continue;
        }
        if (block < 1 || (count != SIZE_UNKNOWN && !__builtin_mul_overflow(block, count, &room) &&
                          room < extent))
            return layout_refuse(reading, "cmf-layout-block", axis->block->offset,
                                 "blocks of %" PRId64 " cannot hold dimension %d of '%s'", block,
                                 i + 1, layout->array->name);
        remainder *= block % vector;
        remainder %= vector;
    }
    return !detailed || remainder == 0 ||
           layout_refuse(reading, "cmf-layout-padding", offset,
                         "the product of the blocks is not a multiple of the vector length, %d",
                         vector);
}

static bool check_not_yet_a_target(const Reading *reading, const Symbol *array, int offset)
{
    VEC_EACH (symbol, reading->scope->symbols)
        if ((*symbol)->layout && (*symbol)->layout->target == array) {
            layout_refuse(reading, "cmf-layout-after-align", offset,
                          "the LAYOUT of '%s' must come before anything is aligned with it",
                          array->name);
            layout_cite(reading->findings, stmt_position((*symbol)->layout->directive),
                        "it is a target here");
            return false;
        }
    return true;
}

static bool read_axes(const Reading *reading, const Clause *clause, Layout *layout)
{
    const Symbol *array = layout->array;

    if (clause->items.count != array->rank)
        return layout_refuse(reading, "cmf-rank", clause->offset, "'%s' has rank %d, not %d",
                             array->name, array->rank, clause->items.count);
    for (int i = 0; i < array->rank; i++)
        if (!read_axis(reading, clause->items.items[i], &layout->axes[i]))
            return false;
    if (layout_is_assumed(layout) && !can_assume_layout(array))
        return layout_refuse(reading, "cmf-layout-assumed", clause->offset,
                             "'%s' cannot assume a layout: it is not an assumed-shape or "
                             "adjustable dummy argument",
                             array->name);
    return check_uniform(reading, layout, clause->offset) &&
           check_blocks(reading, layout, clause->offset);
}

void layout_read_array(const Reading *reading, const Clause *clause)
{
    Symbol *array = layout_find_array(reading, clause->name, clause->offset);

    if (!array || !layout_is_free(reading, array, clause->offset, false))
        return;

    Layout *layout = ARENA_NEW(reading->arena, Layout);

    *layout = layout_of(array);
    layout->directive = reading->stmt;
    if (read_axes(reading, clause, layout) &&
        check_not_yet_a_target(reading, array, clause->offset))
        array->layout = layout;
}
