/* Building expressions: whether operands conform, and the extents and band of each result. */
#include "ol2/block.h"

#include <string.h>

void kapok_ol2_value(Frame *frame, int64_t type, const void *value)
{
    Node *node = kapok_ol2_push(frame, NODE_VALUE);

    memcpy(node->value, value, (size_t)type_size((Ol2Type)type));
    node->tile = (Tile){.base = node->value, .rows = 1, .columns = 1, .type = (Ol2Type)type};
}

static void push_result(Frame *frame, NodeKind kind, Ol2Operation operation, const Node *left,
                        const Node *right, Tile outline)
{
    Node *node = kapok_ol2_push(frame, kind);

    node->operation = operation;
    node->left = left;
    node->right = right;
    node->tile = (Tile){.rows = outline.rows, .columns = outline.columns, .band = outline.band};
}

static void require(const Frame *frame, bool conform, const char *operation, const Node *left,
                    const Node *right)
{
    if (!conform)
        kapok_ol2_fail(frame, "the operands of %s do not conform: %s and %s", operation,
                       kapok_ol2_describe(left).text, kapok_ol2_describe(right).text);
}

static void push_sum(Frame *frame, Ol2Operation operation, const Node *left, const Node *right)
{
    Tile sum = left->tile;

    require(frame, sum.rows == right->tile.rows && sum.columns == right->tile.columns,
            operation == OL2_ADD ? "+" : "-", left, right);
    sum.band = (Band){least(sum.band.low, right->tile.band.low),
                      greatest(sum.band.high, right->tile.band.high)};
    push_result(frame, NODE_OPERATION, operation, left, right, sum);
}

static void push_matrix_product(Frame *frame, const Node *left, const Node *right)
{
    push_result(frame, NODE_OPERATION, OL2_MULTIPLY, left, right,
                (Tile){.rows = left->tile.rows,
                       .columns = right->tile.columns,
                       .band = band_of_product(left->tile.band, right->tile.band)});
}

static void push_product(Frame *frame, const Node *left, const Node *right)
{
    if (tile_is_scalar(&right->tile)) {
        push_result(frame, NODE_SCALED, OL2_MULTIPLY, left, right, left->tile);
    } else if (tile_is_scalar(&left->tile)) {
        push_result(frame, NODE_SCALED, OL2_MULTIPLY, right, left, right->tile);
    } else {
        require(frame, left->tile.columns == right->tile.rows, "*", left, right);
        push_matrix_product(frame, left, right);
    }
}

static void push_unary(Frame *frame, Ol2Operation operation, const Node *operand)
{
    push_result(frame, NODE_OPERATION, operation, operand, NULL,
                operation == OL2_TRANSPOSE ? tile_transposed(&operand->tile) : operand->tile);
}

static const Node *transposed_if(Frame *frame, bool transpose, const Node *node)
{
    if (!transpose)
        return node;
    push_unary(frame, OL2_TRANSPOSE, node);
    return kapok_ol2_pop(frame);
}

static bool is_vector(const Tile *tile)
{
    return tile->rows <= 1 || tile->columns <= 1;
}

/* Either vector may be a row or a column. */
static void push_inner_product(Frame *frame, const Node *left, const Node *right)
{
    const Tile *x = &left->tile, *y = &right->tile;

    require(frame, is_vector(x) && is_vector(y) && x->rows * x->columns == y->rows * y->columns,
            "an inner product", left, right);
    if (x->rows * x->columns == 0) {
        /* One element, outside the band: a zero of any type. */
        kapok_ol2_push(frame, NODE_VALUE)->tile = (Tile){.rows = 1, .columns = 1, .band = {1, 1}};
        return;
    }
    left = transposed_if(frame, x->rows != 1, left);
    push_matrix_product(frame, left, transposed_if(frame, y->columns != 1, right));
}

void kapok_ol2_apply(Frame *frame, int64_t code)
{
    Ol2Operation operation = (Ol2Operation)code;
    const Node *right = kapok_ol2_pop(frame);

    if (operation >= OL2_NEGATE) {
        push_unary(frame, operation, right);
        return;
    }
    const Node *left = kapok_ol2_pop(frame);
    if (operation == OL2_MULTIPLY) {
        push_product(frame, left, right);
    } else if (operation == OL2_INNER_PRODUCT) {
        push_inner_product(frame, left, right);
    } else if (operation == OL2_DIVIDE) {
        require(frame, tile_is_scalar(&right->tile), "/", left, right);
        push_result(frame, NODE_SCALED, OL2_DIVIDE, left, right, left->tile);
    } else {
        push_sum(frame, operation, left, right);
    }
}
