/* Dynamic partitioning of matrices and vectors. See kapok-partition(3). */
#ifndef KAPOK_PARTITION_H
#define KAPOK_PARTITION_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A call that fails changes nothing. */
typedef enum KapokPartitionStatus {
    KAPOK_PARTITION_OK,
    KAPOK_PARTITION_INVALID,
    KAPOK_PARTITION_NO_MEMORY,
    KAPOK_PARTITION_TOO_LARGE,
    KAPOK_PARTITION_TOO_SMALL,
    KAPOK_PARTITION_STALE,
    KAPOK_PARTITION_WRONG_SHAPE,
    KAPOK_PARTITION_NOT_PARTITIONED,
    KAPOK_PARTITION_NO_BLOCK,
    KAPOK_PARTITION_NO_ELEMENT,
} KapokPartitionStatus;

/* The triangular and diagonal shapes are square. A vector has one column. */
typedef enum KapokShape {
    KAPOK_RECTANGULAR,
    KAPOK_LOWER,
    KAPOK_UPPER,
    KAPOK_STRICTLY_LOWER,
    KAPOK_STRICTLY_UPPER,
    KAPOK_TRIDIAGONAL,
    KAPOK_DIAGONAL,
    KAPOK_VECTOR,
} KapokShape;

typedef enum KapokAxis { KAPOK_ROWS, KAPOK_COLUMNS } KapokAxis;

/* A name for an array, or for a block or part of one. Copy it freely; all zeros names nothing. */
typedef struct KapokArray {
    struct KapokArrayControl *control;
    uint64_t generation;
} KapokArray;

/* Where the elements are. If the shape holds the one in row i and column j, from 0, it lies
 * origin + i row_step + i (i - 1) / 2 row_growth + j column_step bytes after `base`. */
typedef struct KapokView {
    void *base;
    int64_t element_size;
    int64_t rows, columns;
    int64_t origin, row_step, row_growth, column_step;
    int64_t rows_above, columns_before; /* in the whole array */
    KapokShape shape;
} KapokView;

/* A new array of zeros, packed by rows. */
KapokPartitionStatus kapok_array_create(KapokArray *array, KapokShape shape, int64_t rows,
                                        int64_t columns, size_t element_size);
/* A new array over the caller's elements. */
KapokPartitionStatus kapok_array_packed(KapokArray *array, KapokShape shape, int64_t rows,
                                        int64_t columns, size_t element_size, void *elements);
KapokPartitionStatus kapok_array_column_major(KapokArray *array, KapokShape shape, int64_t rows,
                                              int64_t columns, size_t element_size, void *elements,
                                              int64_t leading_dimension);
/* A new array over the elements of another, with partitions of its own. */
KapokPartitionStatus kapok_array_overlay(KapokArray array, KapokArray *overlay);
/* Lays an overlay over other elements, keeping its memory. Its older names become stale. */
KapokPartitionStatus kapok_array_move_overlay(KapokArray array, KapokArray *overlay);
/* Frees what one of the calls above made, with its blocks and parts, and clears *array.
 * Other names for them must not be used again. */
KapokPartitionStatus kapok_array_free(KapokArray *array);

/* Draws lines after the given rows and columns, in place of any earlier ones, whose blocks become
 * stale. Lines are sorted and clamped. A triangular or diagonal shape takes one list, which is
 * reflected in the diagonal. A vector given one list is cut along its length. */
KapokPartitionStatus kapok_array_partition(KapokArray array, const int64_t *after_rows,
                                           size_t row_lines, const int64_t *after_columns,
                                           size_t column_lines);
/* Partitions into strips that hold equally many elements, as parallel loops are cut. */
KapokPartitionStatus kapok_array_divide(KapokArray array, KapokAxis axis, int pieces);
KapokPartitionStatus kapok_array_count_blocks(KapokArray array, int64_t *down, int64_t *across);

/* Blocks count from 1. With column 0, `row` counts along the one direction that has lines. */
KapokPartitionStatus kapok_array_block(KapokArray array, int64_t row, int64_t column,
                                       KapokArray *block);
/* A triangular or diagonal part of the leading square. It outlasts the partitions of `array`. */
KapokPartitionStatus kapok_array_part(KapokArray array, KapokShape shape, KapokArray *part);

KapokPartitionStatus kapok_array_view(KapokArray array, KapokView *view);
/* The address of an element that the shape holds; rows and columns count from 1. */
KapokPartitionStatus kapok_array_element(KapokArray array, int64_t row, int64_t column,
                                         void **element);

const char *kapok_partition_message(KapokPartitionStatus status);

#ifdef __cplusplus
}
#endif

#endif
