/* The geometry of shapes. It is all inline, since the translator checks OL/2 by the same rules. */
#ifndef KAPOK_PARTITION_SHAPE_H
#define KAPOK_PARTITION_SHAPE_H

#include "kapok/partition.h"

#include <stdbool.h>

/* No extent, and no array's size in bytes, is greater; so sums of a few do not overflow. */
#define SHAPE_LIMIT (INT64_C(1) << 60)

/* The elements for which low <= column - row <= high. */
typedef struct Band {
    int64_t low, high;
} Band;

static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline Band shape_band(KapokShape shape)
{
    static const Band bands[] = {
        [KAPOK_RECTANGULAR] = {-SHAPE_LIMIT, SHAPE_LIMIT},
        [KAPOK_LOWER] = {-SHAPE_LIMIT, 0},
        [KAPOK_UPPER] = {0, SHAPE_LIMIT},
        [KAPOK_STRICTLY_LOWER] = {-SHAPE_LIMIT, -1},
        [KAPOK_STRICTLY_UPPER] = {1, SHAPE_LIMIT},
        [KAPOK_TRIDIAGONAL] = {-1, 1},
        [KAPOK_DIAGONAL] = {0, 0},
        [KAPOK_VECTOR] = {-SHAPE_LIMIT, SHAPE_LIMIT},
    };

    return bands[shape];
}

static inline const char *shape_name(KapokShape shape)
{
    static const char *const names[] = {
        "matrix",
        "lower triangle",
        "upper triangle",
        "strictly lower triangle",
        "strictly upper triangle",
        "tridiagonal matrix",
        "diagonal matrix",
        "vector",
    };

    return names[shape];
}

static inline bool shape_is_full(KapokShape shape)
{
    return shape == KAPOK_RECTANGULAR || shape == KAPOK_VECTOR;
}

static inline bool shape_allows(KapokShape shape, int64_t rows, int64_t columns)
{
    if (shape == KAPOK_VECTOR)
        return columns == 1;
    return shape == KAPOK_RECTANGULAR || rows == columns;
}

static inline bool shape_has_part(KapokShape shape, KapokShape part)
{
    return !shape_is_full(part) && shape_band(shape).low <= shape_band(part).low &&
           shape_band(part).high <= shape_band(shape).high;
}

/* Turns the subscripts of a block into a row and a column of a grid; false if there is none.
 * Off the diagonal a block exists only on a side that the shape fills. */
static inline bool shape_find_block(KapokShape shape, int64_t down, int64_t across, int64_t *row,
                                    int64_t *column)
{
    if (*column == 0 && across == 1) {
        *column = 1;
    } else if (*column == 0 && down == 1) {
        *column = *row;
        *row = 1;
    }
    if (*row < 1 || *row > down || *column < 1 || *column > across)
        return false;
    return *row == *column || (*row > *column ? shape_band(shape).low == -SHAPE_LIMIT
                                              : shape_band(shape).high == SHAPE_LIMIT);
}

static inline KapokShape shape_of_block(KapokShape shape, int64_t row, int64_t column)
{
    return row == column || shape_is_full(shape) ? shape : KAPOK_RECTANGULAR;
}

/* How many elements the shape holds, or -1 if they would take more than SHAPE_LIMIT bytes. */
static inline int64_t shape_count(KapokShape shape, int64_t rows, int64_t columns, int64_t size)
{
    int64_t width = shape == KAPOK_DIAGONAL ? 1 : shape == KAPOK_TRIDIAGONAL ? 3 : columns;
    int64_t room = SHAPE_LIMIT / size;

    if (rows > room || columns > room || (rows > 0 && width > room / rows))
        return -1;
    if (shape == KAPOK_LOWER || shape == KAPOK_UPPER)
        return rows * (rows + 1) / 2;
    if (shape == KAPOK_STRICTLY_LOWER || shape == KAPOK_STRICTLY_UPPER)
        return rows * (rows - 1) / 2;
    return shape == KAPOK_TRIDIAGONAL ? greatest(3 * rows - 2, 0) : rows * width;
}

/* The bytes passed in `count` steps that each grow by `growth`. The arithmetic is unsigned because
 * the square may wrap where there is no growth. */
static inline int64_t shape_distance(int64_t count, int64_t step, int64_t growth)
{
    uint64_t n = (uint64_t)count;

    return (int64_t)(n * (uint64_t)step + n * (n - 1) / 2 * (uint64_t)growth);
}

#endif
