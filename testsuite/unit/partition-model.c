/* Random nested partitions, against a dense table that holds the address of every element. */
#include "kapok/partition.h"

#include <glib.h>
#include <stdbool.h>

enum { SIDE = 12, LEADING = SIDE + 2, LINES = 4, NODES = 48, STEPS = 150, SEEDS = 400 };

typedef enum Kin { KIN_ROOT, KIN_BLOCK, KIN_PART } Kin;

typedef struct Node {
    KapokArray array;
    KapokShape shape;
    int top, left, rows, columns;
    Kin kin;
    int parent, row, column;
    bool stale;
    int strips[2], edges[2][LINES + 2];
} Node;

typedef struct Model {
    GRand *random;
    int *addresses[SIDE][SIDE];
    Node nodes[NODES];
    int count;
} Model;

static int pick(const Model *model, int low, int high)
{
    return g_rand_int_range(model->random, low, high + 1);
}

static bool is_full(KapokShape shape)
{
    return shape == KAPOK_RECTANGULAR || shape == KAPOK_VECTOR;
}

static bool holds(KapokShape shape, int i, int j)
{
    const bool by_shape[] = {true, j <= i, i <= j, j < i, i < j, ABS(i - j) <= 1, i == j, true};

    return by_shape[shape];
}

static void check_node(const Model *model, const Node *node)
{
    KapokView view;

    g_assert_cmpint(kapok_array_view(node->array, &view), ==,
                    node->stale ? KAPOK_PARTITION_STALE : KAPOK_PARTITION_OK);
    if (node->stale)
        return;
    g_assert_true(view.shape == node->shape && view.rows == node->rows &&
                  view.columns == node->columns && view.rows_above == node->top &&
                  view.columns_before == node->left);
    for (int i = -1; i <= node->rows; i++)
        for (int j = -1; j <= node->columns; j++) {
            bool exists =
                i >= 0 && j >= 0 && i < node->rows && j < node->columns && holds(node->shape, i, j);
            void *element = NULL;

            g_assert_cmpint(kapok_array_element(node->array, i + 1, j + 1, &element), ==,
                            exists ? KAPOK_PARTITION_OK : KAPOK_PARTITION_NO_ELEMENT);
            g_assert_true(!exists || element == model->addresses[node->top + i][node->left + j]);
            if (exists)
                ++*(int *)element;
        }
}

static void draw(Node *node, int axis, const int64_t *lines, int count)
{
    int extent = axis ? node->columns : node->rows, *edges = node->edges[axis], strips = 1;

    edges[0] = 0;
    for (int at = 0; at <= extent; at++)
        for (int i = 0; i < count; i++)
            if (CLAMP(lines[i], 0, extent) == at)
                edges[strips++] = at;
    edges[strips] = extent;
    node->strips[axis] = strips;
}

static void partition(Model *model, int index)
{
    Node *node = &model->nodes[index];
    int64_t lines[2][LINES];
    int counts[2];

    for (int axis = 0; axis < 2; axis++) {
        counts[axis] = pick(model, 0, 1) * pick(model, 1, LINES);
        for (int i = 0; i < LINES; i++)
            lines[axis][i] = pick(model, -1, MAX(node->rows, node->columns) + 1);
    }
    bool both = counts[0] && counts[1], refused = both && !is_full(node->shape);
    g_assert_cmpint(kapok_array_partition(node->array, lines[0], counts[0], lines[1], counts[1]),
                    ==, refused ? KAPOK_PARTITION_WRONG_SHAPE : KAPOK_PARTITION_OK);
    if (refused)
        return;
    for (int axis = 0; axis < 2; axis++) {
        int list = both || node->shape == KAPOK_RECTANGULAR ? axis : !counts[0];

        draw(node, axis, lines[list],
             node->shape == KAPOK_VECTOR && axis && !both ? 0 : counts[list]);
    }
    for (Node *other = node + 1; other < model->nodes + model->count; other++)
        if (other->kin != KIN_ROOT && (model->nodes[other->parent].stale ||
                                       (other->parent == index && other->kin == KIN_BLOCK)))
            other->stale = true;
}

/* Asking twice for a block or part must give the same one. */
static void add(Model *model, Node node)
{
    for (const Node *old = model->nodes; old < model->nodes + model->count; old++)
        if (node.kin != KIN_ROOT && !old->stale && old->kin == node.kin &&
            old->parent == node.parent && old->row == node.row && old->column == node.column) {
            g_assert_cmpmem(&old->array, sizeof old->array, &node.array, sizeof node.array);
            return;
        }
    model->nodes[model->count++] = node;
}

static void take_block(Model *model, int index)
{
    const Node *node = &model->nodes[index];
    int down = node->strips[0], across = node->strips[1];
    int row = pick(model, 0, MAX(down, across) + 1), column = pick(model, 0, across + 1);
    KapokArray block;
    KapokPartitionStatus status = kapok_array_block(node->array, row, column, &block);

    if (column == 0 && (down == 1 || across == 1)) {
        column = across == 1 ? 1 : row;
        row = across == 1 ? row : 1;
    }
    bool exists = row >= 1 && row <= down && column >= 1 && column <= across &&
                  (row == column || holds(node->shape, 9 * row, 9 * column));
    g_assert_cmpint(status, ==,
                    exists ? KAPOK_PARTITION_OK
                    : down ? KAPOK_PARTITION_NO_BLOCK
                           : KAPOK_PARTITION_NOT_PARTITIONED);
    if (!exists)
        return;

    const int *top = &node->edges[0][row - 1], *left = &node->edges[1][column - 1];
    bool same = node->shape == KAPOK_VECTOR ? left[1] - left[0] == 1 : row == column;
    add(model, (Node){block, same ? node->shape : KAPOK_RECTANGULAR, node->top + top[0],
                      node->left + left[0], top[1] - top[0], left[1] - left[0], KIN_BLOCK, index,
                      row, column, .stale = false});
}

static void take_part(Model *model, int index)
{
    const Node *node = &model->nodes[index];
    KapokShape shape = (KapokShape)pick(model, KAPOK_RECTANGULAR, KAPOK_VECTOR);
    bool allowed = !is_full(shape);
    int order = MIN(node->rows, node->columns);
    KapokArray part;

    for (int j = 0; j < 5; j++)
        allowed &= !holds(shape, 2, j) || holds(node->shape, 2, j);
    g_assert_cmpint(kapok_array_part(node->array, shape, &part), ==,
                    allowed ? KAPOK_PARTITION_OK : KAPOK_PARTITION_WRONG_SHAPE);
    if (allowed)
        add(model, (Node){part, shape, node->top, node->left, order, order, KIN_PART, index,
                          .row = (int)shape});
}

static void take_overlay(Model *model, int index)
{
    Node overlay = model->nodes[index];

    g_assert_cmpint(kapok_array_overlay(overlay.array, &overlay.array), ==, KAPOK_PARTITION_OK);
    overlay.kin = KIN_ROOT;
    overlay.strips[0] = overlay.strips[1] = 0;
    add(model, overlay);
}

/* Returns storage of exactly the size needed, so that a sanitizer sees any stray access. */
static int *make_root(Model *model, KapokShape shape, bool packed)
{
    Node root = {.shape = shape, .rows = pick(model, 0, SIDE)};
    int count = 0;

    root.columns = shape == KAPOK_RECTANGULAR ? pick(model, 0, SIDE)
                   : shape == KAPOK_VECTOR    ? 1
                                              : root.rows;
    for (int i = 0; i < root.rows * root.columns; i++)
        count += holds(shape, i / root.columns, i % root.columns);
    int *storage = g_new0(int, packed ? count : LEADING *root.columns), *next = storage;
    for (ptrdiff_t i = 0; i < root.rows; i++)
        for (ptrdiff_t j = 0; j < root.columns; j++)
            if (holds(shape, (int)i, (int)j))
                model->addresses[i][j] = packed ? next++ : storage + i + j * LEADING;
    g_assert_cmpint(packed ? kapok_array_packed(&root.array, shape, root.rows, root.columns,
                                                sizeof(int), storage)
                           : kapok_array_column_major(&root.array, shape, root.rows, root.columns,
                                                      sizeof(int), storage, LEADING),
                    ==, KAPOK_PARTITION_OK);
    add(model, root);
    return storage;
}

static void run_seed(guint32 seed)
{
    static void (*const actions[])(Model *, int) = {partition,  partition,   take_block, take_block,
                                                    take_block, take_block,  take_block, take_block,
                                                    take_part,  take_overlay};
    Model model = {.random = g_rand_new_with_seed(seed)};
    int *storage = make_root(&model, (KapokShape)(seed % 8), seed / 8 % 2);

    for (int step = 0; step < STEPS && model.count < NODES; step++) {
        int index = pick(&model, step % 4 ? MAX(model.count - 3, 0) : 0, model.count - 1);

        while (model.nodes[index].stale)
            index--;
        actions[pick(&model, 0, G_N_ELEMENTS(actions) - 1)](&model, index);
        for (int i = step % 8 ? model.count - 1 : 0; i < model.count; i++)
            check_node(&model, &model.nodes[i]);
    }
    for (int i = 0; i < model.count; i++)
        if (model.nodes[i].kin == KIN_ROOT)
            g_assert_cmpint(kapok_array_free(&model.nodes[i].array), ==, KAPOK_PARTITION_OK);
    g_free(storage);
    g_rand_free(model.random);
}

static void test_model(void)
{
    for (guint32 seed = 0; seed < SEEDS; seed++)
        run_seed(seed);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/partition/model", test_model);
    return g_test_run();
}
