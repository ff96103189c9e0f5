/* Banded pieces of arrays in any storage, and the moving of their elements. */
#ifndef KAPOK_OL2_TILE_H
#define KAPOK_OL2_TILE_H

#include "ol2/codes.h"
#include "partition/shape.h"

enum { LARGEST_ELEMENT = 32 };

struct Frame;

/* As a KapokView, but it can be transposed and cut anywhere. Outside the band it is zero. */
typedef struct Tile {
    char *base;
    int64_t origin, rows, columns;
    int64_t row_step, row_growth, column_step, column_growth;
    Band band;
    Ol2Type type;
} Tile;

static inline int64_t type_size(Ol2Type type)
{
    static const int64_t sizes[OL2_TYPES] = {4, 8, 16, 16, 8, 16, 32, 32};

    return sizes[type];
}

static inline Band band_common(Band a, Band b)
{
    return (Band){greatest(a.low, b.low), least(a.high, b.high)};
}

static inline Band band_of_product(Band a, Band b)
{
    return band_common((Band){a.low + b.low, a.high + b.high}, shape_band(KAPOK_RECTANGULAR));
}

static inline int64_t tile_offset(const Tile *tile, int64_t row, int64_t column)
{
    return tile->origin + shape_distance(row, tile->row_step, tile->row_growth) +
           shape_distance(column, tile->column_step, tile->column_growth);
}

static inline char *tile_at(const Tile *tile, int64_t row, int64_t column)
{
    return tile->base + tile_offset(tile, row, column);
}

/* The diagonals on which it has elements. */
static inline Band tile_diagonals(const Tile *tile)
{
    return band_common(tile->band, (Band){1 - tile->rows, tile->columns - 1});
}

static inline bool tile_is_empty(const Tile *tile)
{
    return !tile->rows || !tile->columns || tile_diagonals(tile).low > tile_diagonals(tile).high;
}

static inline bool tile_is_full(const Tile *tile)
{
    return tile->band.low <= 1 - tile->rows && tile->band.high >= tile->columns - 1;
}

static inline bool tile_is_scalar(const Tile *tile)
{
    return tile->rows == 1 && tile->columns == 1;
}

static inline Tile tile_transposed(const Tile *tile)
{
    return (Tile){.base = tile->base,
                  .origin = tile->origin,
                  .rows = tile->columns,
                  .columns = tile->rows,
                  .row_step = tile->column_step,
                  .row_growth = tile->column_growth,
                  .column_step = tile->row_step,
                  .column_growth = tile->row_growth,
                  .band = {-tile->band.high, -tile->band.low},
                  .type = tile->type};
}

static inline Tile tile_within(Tile tile, Band band)
{
    tile.band = band_common(tile.band, band);
    return tile;
}

static inline Tile tile_cut(const Tile *tile, int64_t top, int64_t left, int64_t rows,
                            int64_t columns)
{
    Tile cut = *tile;

    cut.origin = tile_offset(tile, top, left);
    cut.rows = rows;
    cut.columns = columns;
    cut.row_step += top * tile->row_growth;
    cut.column_step += left * tile->column_growth;
    cut.band = (Band){tile->band.low + top - left, tile->band.high + top - left};
    return cut;
}

/* Of a dense tile, in elements. */
static inline int64_t tile_leading_dimension(const Tile *tile)
{
    return tile->columns > 1 ? tile->column_step / type_size(tile->type) : tile->rows;
}

/* Whether it is a whole column-major array, as the nests want. */
bool kapok_tile_is_dense(const Tile *tile);

/* Whether it is better walked along its rows. */
bool kapok_tile_lies_by_rows(const Tile *tile);

/* Whether the addresses between the first and last elements of each have any in common. */
bool kapok_tile_interleaves(const Tile *a, const Tile *b);

/* New storage, whose `base` the caller frees. It is dense if the band leaves nothing out. */
Tile kapok_tile_new(const struct Frame *frame, Ol2Type type, int64_t rows, int64_t columns,
                    Band band);

/* Sets every element in the band of `to`. The types are equal, and so are the extents. */
void kapok_tile_copy(const Tile *to, const Tile *from);
void kapok_tile_fill(const Tile *to, const char *value);

/* A dense copy in new storage. */
Tile kapok_tile_duplicate(const struct Frame *frame, const Tile *tile);

/* The same in the frame's scratch storage, until the next such call. */
Tile kapok_tile_in_scratch(const struct Frame *frame, const Tile *tile);

/* The tile itself if it is dense, or else a duplicate. */
Tile kapok_tile_stage(const struct Frame *frame, const Tile *tile);
/* Frees what staging made; the second copies it back first. */
void kapok_tile_discard(const Tile *tile, const Tile *staged);
void kapok_tile_commit(const Tile *tile, const Tile *staged);

#endif
