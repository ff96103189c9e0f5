#include "kapok/partition.h"

#include <glib.h>

#define SUCCEEDS(call) g_assert_cmpint((call), ==, KAPOK_PARTITION_OK)
#define FAILS(call, why) g_assert_cmpint((call), ==, KAPOK_PARTITION_##why)

static long allocations, failing_allocation;

/* The linker's --wrap chooses the names. */
void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_realloc(void *old, size_t size) __asm__("__wrap_realloc");

void *counted_malloc(size_t size)
{
    return ++allocations == failing_allocation ? NULL : real_malloc(size);
}

void *counted_calloc(size_t count, size_t size)
{
    return ++allocations == failing_allocation ? NULL : real_calloc(count, size);
}

void *counted_realloc(void *old, size_t size)
{
    return ++allocations == failing_allocation ? NULL : real_realloc(old, size);
}

static KapokArray created(KapokShape shape, int64_t rows, int64_t columns)
{
    KapokArray array = {0};

    SUCCEEDS(kapok_array_create(&array, shape, rows, columns, sizeof(double)));
    return array;
}

static KapokArray block_of(KapokArray array, int64_t row, int64_t column)
{
    KapokArray block = {0};

    SUCCEEDS(kapok_array_block(array, row, column, &block));
    return block;
}

static KapokView view_of(KapokArray array)
{
    KapokView view = {0};

    SUCCEEDS(kapok_array_view(array, &view));
    return view;
}

static void check_node(KapokArray array, KapokShape shape, int64_t origin, int64_t rows,
                       int64_t columns)
{
    KapokView view = view_of(array);

    g_assert_cmpint(view.shape, ==, shape);
    g_assert_cmpint(view.origin / view.element_size + 1, ==, origin);
    g_assert_cmpint(view.rows, ==, rows);
    g_assert_cmpint(view.columns, ==, columns);
}

/* Figure 9 of the OL/2 report. */
static void test_figure_9(void)
{
    KapokArray a = created(KAPOK_LOWER, 15, 15), e;

    SUCCEEDS(kapok_array_partition(a, (int64_t[]){7, 8}, 2, NULL, 0));
    KapokArray corner = block_of(a, 3, 1);
    SUCCEEDS(kapok_array_partition(corner, (int64_t[]){2}, 1, (int64_t[]){2}, 1));
    SUCCEEDS(kapok_array_part(block_of(corner, 2, 2), KAPOK_DIAGONAL, &e));
    SUCCEEDS(kapok_array_partition(e, (int64_t[]){3}, 1, NULL, 0));

    check_node(a, KAPOK_LOWER, 1, 15, 15);
    check_node(block_of(a, 2, 1), KAPOK_RECTANGULAR, 29, 1, 7);
    check_node(block_of(a, 2, 2), KAPOK_LOWER, 36, 1, 1);
    check_node(corner, KAPOK_RECTANGULAR, 37, 7, 7);
    check_node(block_of(a, 3, 2), KAPOK_RECTANGULAR, 44, 7, 1);
    check_node(block_of(corner, 2, 2), KAPOK_RECTANGULAR, 58, 5, 5);
    check_node(e, KAPOK_DIAGONAL, 58, 5, 5);
    check_node(block_of(e, 1, 1), KAPOK_DIAGONAL, 58, 3, 3);
    FAILS(kapok_array_block(e, 1, 2, &corner), NO_BLOCK);
    SUCCEEDS(kapok_array_free(&a));
}

static void test_steady_state(void)
{
    KapokArray a = created(KAPOK_LOWER, 50, 50), overlay, part;

    SUCCEEDS(kapok_array_overlay(a, &overlay));
    for (int64_t k = 1; k <= 50; k++) {
        long before = allocations;

        SUCCEEDS(kapok_array_partition(a, (int64_t[]){k, k - 1}, 2, NULL, 0));
        for (int i = 0; i < 4; i++)
            block_of(a, 2 + i / 2, 1 + i % 2);
        SUCCEEDS(kapok_array_partition(block_of(a, 3, 1), &k, 1, &k, 1));
        SUCCEEDS(kapok_array_part(block_of(block_of(a, 3, 1), 1, 1), KAPOK_UPPER, &part));
        SUCCEEDS(kapok_array_move_overlay(part, &overlay));
        g_assert_cmpint(allocations > before, ==, k == 1);
    }
    SUCCEEDS(kapok_array_free(&overlay));
    SUCCEEDS(kapok_array_free(&a));
}

static void test_many_lines(void)
{
    enum { LINES = 20000 };
    KapokArray a = created(KAPOK_DIAGONAL, LINES, LINES);
    int64_t *lines = g_new(int64_t, LINES);

    for (int i = 0; i < LINES; i++)
        lines[i] = (int64_t)i * 7919 % LINES + 1;
    SUCCEEDS(kapok_array_partition(a, NULL, 0, lines, LINES));
    for (int i = 1; i <= LINES; i++)
        check_node(block_of(a, i, i), KAPOK_DIAGONAL, i, 1, 1);
    g_free(lines);
    SUCCEEDS(kapok_array_free(&a));
}

static void test_depth(void)
{
    enum { DEPTH = 50000 };
    KapokArray a = created(KAPOK_VECTOR, DEPTH + 1, 1), tail = a;
    const int64_t one = 1;

    for (int i = 0; i < DEPTH; i++) {
        SUCCEEDS(kapok_array_partition(tail, &one, 1, NULL, 0));
        tail = block_of(tail, 2, 0);
    }
    check_node(tail, KAPOK_VECTOR, DEPTH + 1, 1, 1);
    SUCCEEDS(kapok_array_partition(a, &one, 1, NULL, 0));
    FAILS(kapok_array_partition(tail, &one, 1, NULL, 0), STALE);
    SUCCEEDS(kapok_array_free(&a));
}

/* No element is touched, so one stands for them all. */
static void test_large_sizes(void)
{
    const int64_t n = INT64_C(1) << 28, long_side = INT64_C(1) << 50;
    KapokArray a;
    double element;

    SUCCEEDS(kapok_array_packed(&a, KAPOK_LOWER, n, n, sizeof element, &element));
    SUCCEEDS(kapok_array_partition(a, (int64_t[]){n - 1}, 1, NULL, 0));
    check_node(block_of(a, 2, 2), KAPOK_LOWER, n * (n + 1) / 2, 1, 1);
    SUCCEEDS(kapok_array_free(&a));

    SUCCEEDS(kapok_array_packed(&a, KAPOK_TRIDIAGONAL, long_side, long_side, 8, &element));
    SUCCEEDS(
        kapok_array_partition(a, (int64_t[]){INT64_MAX, long_side - 1, INT64_MIN}, 3, NULL, 0));
    check_node(block_of(a, 3, 3), KAPOK_TRIDIAGONAL, 3 * long_side - 2, 1, 1);
    SUCCEEDS(kapok_array_free(&a));

    FAILS(kapok_array_create(&a, KAPOK_UPPER, long_side, long_side, 8), TOO_LARGE);
    FAILS(kapok_array_create(&a, KAPOK_VECTOR, INT64_MAX, 1, 1), TOO_LARGE);
    FAILS(kapok_array_create(&a, KAPOK_VECTOR, 1, 1, SIZE_MAX), TOO_LARGE);
    FAILS(kapok_array_column_major(&a, KAPOK_DIAGONAL, 9, 9, 8, &element, INT64_MAX), TOO_LARGE);
}

static void test_divide(void)
{
    KapokArray lower = created(KAPOK_LOWER, 100, 100), full = created(KAPOK_RECTANGULAR, 4, 10);
    int64_t down, across;

    SUCCEEDS(kapok_array_divide(lower, KAPOK_ROWS, 2));
    g_assert_cmpint(view_of(block_of(lower, 1, 1)).rows, ==, 71);
    SUCCEEDS(kapok_array_divide(lower, KAPOK_COLUMNS, 2));
    g_assert_cmpint(view_of(block_of(lower, 1, 1)).columns, ==, 29);
    SUCCEEDS(kapok_array_divide(full, KAPOK_COLUMNS, 5));
    SUCCEEDS(kapok_array_count_blocks(full, &down, &across));
    g_assert_true(down == 1 && across == 5);
    check_node(block_of(full, 4, 0), KAPOK_RECTANGULAR, 7, 4, 2);
    FAILS(kapok_array_divide(full, KAPOK_ROWS, 0), INVALID);
    SUCCEEDS(kapok_array_free(&lower));
    SUCCEEDS(kapok_array_free(&full));
}

static void test_errors(void)
{
    KapokArray a = created(KAPOK_LOWER, 4, 4), none = {0}, block;
    const int64_t two = 2;
    double elements[4];

    FAILS(kapok_array_create(NULL, KAPOK_LOWER, 2, 2, 8), INVALID);
    FAILS(kapok_array_create(&block, (KapokShape)99, 2, 2, 8), INVALID);
    FAILS(kapok_array_create(&block, KAPOK_RECTANGULAR, -1, 2, 8), INVALID);
    FAILS(kapok_array_create(&block, KAPOK_RECTANGULAR, 2, 2, 0), INVALID);
    FAILS(kapok_array_create(&block, KAPOK_UPPER, 2, 3, 8), WRONG_SHAPE);
    FAILS(kapok_array_create(&block, KAPOK_VECTOR, 2, 3, 8), WRONG_SHAPE);
    FAILS(kapok_array_packed(&block, KAPOK_UPPER, 2, 2, 8, NULL), INVALID);
    FAILS(kapok_array_column_major(&block, KAPOK_UPPER, 2, 2, 8, elements, 1), TOO_SMALL);
    FAILS(kapok_array_partition(none, &two, 1, NULL, 0), INVALID);
    FAILS(kapok_array_partition(a, NULL, 1, NULL, 0), INVALID);
    FAILS(kapok_array_partition(a, &two, SIZE_MAX, NULL, 0), NO_MEMORY);
    FAILS(kapok_array_block(a, 1, 1, &block), NOT_PARTITIONED);
    FAILS(kapok_array_move_overlay(a, &a), INVALID);

    SUCCEEDS(kapok_array_partition(a, &two, 1, NULL, 0));
    block = block_of(a, 2, 1);
    FAILS(kapok_array_partition(a, &two, 1, &two, 1), WRONG_SHAPE);
    FAILS(kapok_array_block(a, 1, 1, NULL), INVALID);
    FAILS(kapok_array_free(&block), INVALID);
    check_node(block, KAPOK_RECTANGULAR, 4, 2, 2);
    g_assert_cmpstr(kapok_partition_message(KAPOK_PARTITION_STALE), ==, "the name is stale");
    SUCCEEDS(kapok_array_free(&a));
    SUCCEEDS(kapok_array_free(&a));
}

static KapokPartitionStatus build_structure(KapokArray *a, KapokArray *overlay)
{
    KapokArray piece;
    KapokPartitionStatus status = kapok_array_create(a, KAPOK_RECTANGULAR, 20, 20, 8);

    if (!status)
        status = kapok_array_divide(*a, KAPOK_ROWS, 12);
    for (int i = 1; i <= 12 && !status; i++)
        status = kapok_array_block(*a, i, 0, &piece);
    if (!status)
        status = kapok_array_part(piece, KAPOK_LOWER, &piece);
    return status ? status : kapok_array_overlay(piece, overlay);
}

static void test_failed_allocations(void)
{
    KapokPartitionStatus status;
    long nth = 0;

    do {
        KapokArray a = {0}, overlay = {0};

        failing_allocation = allocations + ++nth;
        status = build_structure(&a, &overlay);
        g_assert_cmpint(status, ==,
                        allocations >= failing_allocation ? KAPOK_PARTITION_NO_MEMORY : 0);
        failing_allocation = 0;
        SUCCEEDS(kapok_array_free(&overlay));
        SUCCEEDS(kapok_array_free(&a));
    } while (status);
    g_assert_cmpint(nth, >, 15);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/partition/figure-9", test_figure_9);
    g_test_add_func("/partition/steady-state", test_steady_state);
    g_test_add_func("/partition/many-lines", test_many_lines);
    g_test_add_func("/partition/depth", test_depth);
    g_test_add_func("/partition/large-sizes", test_large_sizes);
    g_test_add_func("/partition/divide", test_divide);
    g_test_add_func("/partition/errors", test_errors);
    g_test_add_func("/partition/failed-allocations", test_failed_allocations);
    return g_test_run();
}
