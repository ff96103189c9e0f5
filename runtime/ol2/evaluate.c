/* Computing expressions, in the target itself where that changes nothing. */
#include "ol2/arithmetic.h"
#include "ol2/block.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char zero[LARGEST_ELEMENT];

static void evaluate(const Frame *frame, const Tile *target, const Node *node);

static bool is_leaf(const Node *node)
{
    return node->kind == NODE_ARRAY || node->kind == NODE_VALUE;
}

static bool is_operation(const Node *node, Ol2Operation operation)
{
    return node->kind == NODE_OPERATION && node->operation == operation;
}

/* The elements of a node. `storage` is for the caller to free. */
typedef struct Operand {
    Tile tile;
    void *storage;
} Operand;

static Operand computed(const Frame *frame, const Node *node, Ol2Type type, Band band)
{
    Tile tile = kapok_tile_new(frame, type, node->tile.rows, node->tile.columns, band);

    evaluate(frame, &tile, node);
    return (Operand){tile, tile.base};
}

static Operand operand_of(const Frame *frame, const Node *node, Ol2Type type)
{
    if (is_leaf(node) && node->tile.type == type)
        return (Operand){node->tile, NULL};
    if (!is_operation(node, OL2_TRANSPOSE))
        return computed(frame, node, type, node->tile.band);

    Operand operand = operand_of(frame, node->left, type);
    operand.tile = tile_transposed(&operand.tile);
    return operand;
}

typedef struct Scalar {
    _Alignas(16) char bytes[LARGEST_ELEMENT];
} Scalar;

static Tile tile_over(Scalar *scalar, Ol2Type type)
{
    return (Tile){.base = scalar->bytes, .rows = 1, .columns = 1, .type = type};
}

static Scalar scalar_of(const Frame *frame, const Node *node, Ol2Type type)
{
    Scalar scalar = {{0}};
    Tile tile = tile_over(&scalar, type);

    evaluate(frame, &tile, node);
    return scalar;
}

static void accumulate_product(const Frame *frame, const Tile *target, const Node *node,
                               bool subtract)
{
    Operand a = operand_of(frame, node->left, target->type);
    Operand b = operand_of(frame, node->right, target->type);

    kapok_ol2_add_product(frame, target, &a.tile, &b.tile, subtract);
    free(a.storage);
    free(b.storage);
}

static void accumulate_scaled(const Frame *frame, const Tile *target, const Node *node,
                              bool subtract)
{
    Scalar factor = scalar_of(frame, node->right, target->type);
    Tile tile = tile_over(&factor, target->type);
    Operand a = operand_of(frame, node->left, target->type);

    if (subtract)
        kapok_ol2_update(frame, NEST_NEGATE, &tile, NULL, NULL);
    kapok_ol2_update(frame, NEST_ADD_SCALED, target, &a.tile, factor.bytes);
    free(a.storage);
}

static void accumulate(const Frame *frame, const Tile *target, const Node *node, bool subtract)
{
    if (is_operation(node, OL2_MULTIPLY)) {
        accumulate_product(frame, target, node, subtract);
    } else if (node->kind == NODE_SCALED && node->operation == OL2_MULTIPLY) {
        accumulate_scaled(frame, target, node, subtract);
    } else {
        Operand a = operand_of(frame, node, target->type);

        kapok_ol2_update(frame, subtract ? NEST_SUBTRACT : NEST_ADD, target, &a.tile, NULL);
        free(a.storage);
    }
}

static bool same_elements(const Tile *a, const Tile *b)
{
    return a->base == b->base && a->origin == b->origin && a->type == b->type &&
           a->row_step == b->row_step && a->row_growth == b->row_growth &&
           a->column_step == b->column_step && a->column_growth == b->column_growth &&
           a->band.low == b->band.low && a->band.high == b->band.high;
}

static void copy_converting(const Frame *frame, const Tile *target, const Tile *source)
{
    if (target->type == source->type) {
        if (!same_elements(target, source))
            kapok_tile_copy(target, source);
        return;
    }
    kapok_tile_fill(target, zero);
    kapok_ol2_update(frame, NEST_CONVERT + source->type, target, source, NULL);
}

/* The zeros outside the node's band take no part, so they stay +0 whatever the scalar is. */
static void evaluate_elementwise(const Frame *frame, const Tile *target, const Node *node,
                                 Ol2Nest nest)
{
    Scalar scalar = node->right ? scalar_of(frame, node->right, target->type) : (Scalar){{0}};
    Tile within = tile_within(*target, node->tile.band);

    evaluate(frame, target, node->left);
    if (nest != NEST_CONJUGATE || target->type >= OL2_COMPLEX)
        kapok_ol2_update(frame, nest, &within, NULL, node->right ? scalar.bytes : NULL);
}

static void evaluate(const Frame *frame, const Tile *target, const Node *node)
{
    if (is_leaf(node)) {
        copy_converting(frame, target, &node->tile);
    } else if (node->kind == NODE_SCALED) {
        evaluate_elementwise(frame, target, node,
                             node->operation == OL2_DIVIDE ? NEST_DIVIDE : NEST_SCALE);
    } else if (node->operation == OL2_MULTIPLY) {
        kapok_tile_fill(target, zero);
        accumulate_product(frame, target, node, false);
    } else if (node->operation == OL2_TRANSPOSE) {
        Tile transposed = tile_transposed(target);

        evaluate(frame, &transposed, node->left);
    } else if (node->right) {
        evaluate(frame, target, node->left);
        accumulate(frame, target, node->right, node->operation == OL2_SUBTRACT);
    } else {
        evaluate_elementwise(frame, target, node,
                             node->operation == OL2_NEGATE ? NEST_NEGATE : NEST_CONJUGATE);
    }
}

static bool ranges_meet(int64_t first, int64_t count, int64_t other_first, int64_t other_count)
{
    return greatest(first, other_first) < least(first + count, other_first + other_count);
}

static bool overlaps(const Node *a, const Node *b)
{
    if (a->binding->root != b->binding->root)
        return kapok_tile_interleaves(&a->tile, &b->tile);
    return ranges_meet(a->rows_above, a->tile.rows, b->rows_above, b->tile.rows) &&
           ranges_meet(a->columns_before, a->tile.columns, b->columns_before, b->tile.columns);
}

/* Whether computing in the target could overwrite an operand. The leading one, which `evaluate`
 * starts by copying there, may be the target itself. */
static bool clashes(const Node *target, const Node *node, bool leading)
{
    if (node->kind == NODE_VALUE)
        return false;
    if (node->kind == NODE_ARRAY)
        return !(leading && same_elements(&target->tile, &node->tile)) && overlaps(target, node);
    leading &= !is_operation(node, OL2_MULTIPLY) && !is_operation(node, OL2_TRANSPOSE);
    return clashes(target, node->left, leading) ||
           (node->right && clashes(target, node->right, false));
}

static const Node *pop_target(Frame *frame)
{
    const Node *target = kapok_ol2_pop(frame);

    if (!target->array.control && tile_is_empty(&target->tile))
        kapok_ol2_fail(frame, "the shape of %s has no place for that element",
                       target->binding->name);
    return target;
}

void kapok_ol2_assign(Frame *frame, int64_t type)
{
    const Node *value = kapok_ol2_pop(frame), *target = pop_target(frame);

    if (target->tile.rows != value->tile.rows || target->tile.columns != value->tile.columns)
        kapok_ol2_fail(frame, "the two sides do not conform: %s and %s",
                       kapok_ol2_describe(target).text, kapok_ol2_describe(value).text);
    if (type == target->tile.type && !clashes(target, value, true)) {
        evaluate(frame, &target->tile, value);
        return;
    }
    Operand result = computed(frame, value, (Ol2Type)type, target->tile.band);
    copy_converting(frame, &target->tile, &result.tile);
    free(result.storage);
}

void kapok_ol2_fill(Frame *frame)
{
    const Node *value = kapok_ol2_pop(frame);

    kapok_tile_fill(&pop_target(frame)->tile, value->value);
}

void kapok_ol2_fetch(Frame *frame, int64_t type, void *value)
{
    const Node *node = kapok_ol2_pop(frame);

    if (!tile_is_scalar(&node->tile))
        kapok_ol2_fail(frame, "%s stands where a scalar is needed", kapok_ol2_describe(node).text);
    memcpy(value, scalar_of(frame, node, (Ol2Type)type).bytes, (size_t)type_size((Ol2Type)type));
}

void kapok_ol2_largest(Frame *frame, int64_t type, const FortranDescriptor *row)
{
    Operand a = operand_of(frame, kapok_ol2_pop(frame), (Ol2Type)type);
    int64_t found = kapok_ol2_row_of_largest(frame, &a.tile);

    free(a.storage);
    if (row->element_size == sizeof found)
        *(int64_t *)row->base = found;
    else if (found <= INT32_MAX)
        *(int32_t *)row->base = (int32_t)found;
    else
        kapok_ol2_fail(frame, "row %" PRId64 " does not fit a default integer", found);
}

void kapok_ol2_interchange(Frame *frame, int64_t axis, int64_t first, int64_t second)
{
    const Node *node = kapok_ol2_pop(frame);
    Tile tile = axis == KAPOK_ROWS ? node->tile : tile_transposed(&node->tile);
    const char *noun = axis == KAPOK_ROWS ? "rows" : "columns";

    if (!tile_is_full(&tile))
        kapok_ol2_fail(frame, "%s is not rectangular, so its %s cannot be interchanged",
                       kapok_ol2_describe(node).text, noun);
    if (least(first, second) < 1 || greatest(first, second) > tile.rows)
        kapok_ol2_fail(frame, "%s does not have both %s %" PRId64 " and %" PRId64,
                       kapok_ol2_describe(node).text, noun, first, second);
    if (first == second)
        return;

    Tile one = tile_cut(&tile, first - 1, 0, 1, tile.columns);
    Tile other = tile_cut(&tile, second - 1, 0, 1, tile.columns);
    Tile saved = kapok_tile_duplicate(frame, &one);
    kapok_tile_copy(&one, &other);
    kapok_tile_commit(&other, &saved);
}
