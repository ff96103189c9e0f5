#include "ol2/frame.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Rows moved at a time when they lie far apart, so that each cache line is fetched once. */
enum { STRIP = 32 };

bool kapok_tile_is_dense(const Tile *tile)
{
    int64_t size = type_size(tile->type);

    return tile_is_full(tile) &&
           (tile->rows <= 1 || (tile->row_step == size && !tile->row_growth)) &&
           (tile->columns <= 1 || (tile->column_step >= tile->rows * size &&
                                   tile->column_step % size == 0 && !tile->column_growth));
}

bool kapok_tile_lies_by_rows(const Tile *tile)
{
    if (tile->rows == 1 || tile->columns == 1)
        return tile->columns > 1;
    return tile->row_growth ||
           (!tile->column_growth && llabs(tile->column_step) < llabs(tile->row_step));
}

typedef struct Span {
    uintptr_t begin, end;
} Span;

static Span span_of(const Tile *tile)
{
    int64_t down = shape_distance(tile->rows - 1, tile->row_step, tile->row_growth);
    int64_t across = shape_distance(tile->columns - 1, tile->column_step, tile->column_growth);
    uintptr_t corner = (uintptr_t)tile->base + (uintptr_t)tile->origin;

    return (Span){corner + (uintptr_t)(least(down, 0) + least(across, 0)),
                  corner +
                      (uintptr_t)(greatest(down, 0) + greatest(across, 0) + type_size(tile->type))};
}

bool kapok_tile_interleaves(const Tile *a, const Tile *b)
{
    if (tile_is_empty(a) || tile_is_empty(b))
        return false;
    Span first = span_of(a), second = span_of(b);
    return first.begin < second.end && second.begin < first.end;
}

/* A narrow band is stored by columns that each start where the band does. */
Tile kapok_tile_new(const Frame *frame, Ol2Type type, int64_t rows, int64_t columns, Band band)
{
    int64_t size = type_size(type);
    Tile tile = {.rows = rows, .columns = columns, .row_step = size, .band = band, .type = type};
    Band diagonals = tile_diagonals(&tile);
    int64_t height = tile_is_empty(&tile) ? 0 : least(diagonals.high - diagonals.low + 1, rows);
    int64_t count = shape_count(KAPOK_RECTANGULAR, height, columns, size);

    tile.base = count < 0 ? NULL : malloc((size_t)(greatest(count, 1) * size));
    if (!tile.base)
        kapok_ol2_fail(frame, "there is not enough memory for a result of %" PRId64 " by %" PRId64,
                       rows, columns);
    tile.column_step = (height < rows ? height - 1 : rows) * size;
    tile.origin = height < rows ? diagonals.high * size : 0;
    return tile;
}

typedef struct Cursor {
    char *base;
    int64_t offset, step, growth;
} Cursor;

static inline Cursor cursor_at(const Tile *tile, int64_t row, int64_t column)
{
    return (Cursor){tile->base, tile_offset(tile, row, column),
                    tile->row_step + row * tile->row_growth, tile->row_growth};
}

static inline void move_elements(Cursor to, Cursor from, int64_t count, size_t size)
{
    if (!to.growth && !from.growth) {
        for (int64_t i = 0; i < count; i++)
            memcpy(to.base + (to.offset + i * to.step), from.base + (from.offset + i * from.step),
                   size);
        return;
    }
    while (count-- > 0) {
        memcpy(to.base + to.offset, from.base + from.offset, size);
        to.offset += to.step;
        to.step += to.growth;
        from.offset += from.step;
        from.step += from.growth;
    }
}

/* Moves rows `top` up to `bottom` of a column. Constant sizes let the moves be inlined. */
static void move_run(const Tile *to, const Tile *from, int64_t column, int64_t top, int64_t bottom)
{
    Cursor target = cursor_at(to, top, column), source = cursor_at(from, top, column);
    int64_t size = type_size(to->type), count = bottom - top;

    if (target.step == size && source.step == size && !target.growth && !source.growth)
        memcpy(target.base + target.offset, source.base + source.offset, (size_t)(count * size));
    else if (size == 4)
        move_elements(target, source, count, 4);
    else if (size == 8)
        move_elements(target, source, count, 8);
    else if (size == 16)
        move_elements(target, source, count, 16);
    else
        move_elements(target, source, count, LARGEST_ELEMENT);
}

static void copy_by_columns(const Tile *to, const Tile *from)
{
    char zero[LARGEST_ELEMENT] = {0};
    const Tile zeros = {.base = zero};
    int64_t strip = kapok_tile_lies_by_rows(from) ? STRIP : to->rows;

    for (int64_t first = 0; first < to->rows; first += strip) {
        int64_t last = least(first + strip, to->rows);
        int64_t end = least(last + to->band.high, to->columns);

        for (int64_t j = greatest(first + to->band.low, 0); j < end; j++) {
            int64_t top = greatest(j - to->band.high, first);
            int64_t bottom = least(j - to->band.low + 1, last);
            int64_t from_top = least(greatest(j - from->band.high, top), bottom);
            int64_t from_bottom = greatest(least(j - from->band.low + 1, bottom), from_top);

            if (top < from_top)
                move_run(to, &zeros, j, top, from_top);
            if (from_top < from_bottom)
                move_run(to, from, j, from_top, from_bottom);
            if (from_bottom < bottom)
                move_run(to, &zeros, j, from_bottom, bottom);
        }
    }
}

void kapok_tile_copy(const Tile *to, const Tile *from)
{
    if (kapok_tile_lies_by_rows(to)) {
        Tile target = tile_transposed(to), source = tile_transposed(from);

        copy_by_columns(&target, &source);
    } else {
        copy_by_columns(to, from);
    }
}

void kapok_tile_fill(const Tile *to, const char *value)
{
    kapok_tile_copy(to, &(Tile){.base = (char *)value,
                                .rows = to->rows,
                                .columns = to->columns,
                                .band = to->band,
                                .type = to->type});
}

Tile kapok_tile_duplicate(const Frame *frame, const Tile *tile)
{
    Tile copy =
        kapok_tile_new(frame, tile->type, tile->rows, tile->columns, shape_band(KAPOK_RECTANGULAR));

    kapok_tile_copy(&copy, tile);
    return copy;
}

Tile kapok_tile_in_scratch(const Frame *frame, const Tile *tile)
{
    Scratch *scratch = frame->scratch;
    Band full = shape_band(KAPOK_RECTANGULAR);
    int64_t size = type_size(tile->type), column = tile->rows * size;

    if (column * tile->columns > scratch->size) {
        int64_t count = greatest(tile->rows * tile->columns, 2 * scratch->size / size);

        free(scratch->base);
        *scratch = (Scratch){kapok_tile_new(frame, tile->type, count, 1, full).base, count * size};
    }
    Tile copy = {.base = scratch->base,
                 .rows = tile->rows,
                 .columns = tile->columns,
                 .row_step = size,
                 .column_step = column,
                 .band = full,
                 .type = tile->type};
    kapok_tile_copy(&copy, tile);
    return copy;
}

Tile kapok_tile_stage(const Frame *frame, const Tile *tile)
{
    return kapok_tile_is_dense(tile) ? *tile : kapok_tile_duplicate(frame, tile);
}

void kapok_tile_discard(const Tile *tile, const Tile *staged)
{
    if (staged->base != tile->base)
        free(staged->base);
}

void kapok_tile_commit(const Tile *tile, const Tile *staged)
{
    if (staged->base != tile->base)
        kapok_tile_copy(tile, staged);
    kapok_tile_discard(tile, staged);
}
