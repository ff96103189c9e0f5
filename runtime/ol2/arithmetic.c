#include "ol2/arithmetic.h"

/* Pieces this small are filled out with zeros instead of being cut further. */
enum { SMALL_OPERAND = 32, SMALL_TARGET = 48, CUT_MULTIPLE = 24, WORTH_SEPARATING = 8 };

typedef const int64_t *Count;
typedef void UnaryNest(Count m, Count n, char *c, Count ldc);
typedef void ScalarNest(Count m, Count n, char *c, Count ldc, const char *s);
typedef void BinaryNest(Count m, Count n, char *c, Count ldc, const char *a, Count lda);
typedef void ScaledNest(Count m, Count n, char *c, Count ldc, const char *a, Count lda,
                        const char *s);
typedef void ProductNest(Count m, Count n, Count p, char *c, Count ldc, const char *a, Count lda,
                         const char *b);
typedef void BandProductNest(Count m, Count n, Count p, char *c, Count ldc, const char *a,
                             Count lda, const char *b, Count a_low, Count a_high, Count b_low,
                             Count b_high);
typedef void ByColumnsNest(Count m, Count p, char *y, const char *a, Count lda, const char *x);
typedef void ByRowsNest(Count m, Count p, char *y, const char *a, Count size, Count step,
                        Count growth, const char *x);
typedef void LargestNest(Count m, Count n, const char *a, Count lda, int64_t *row);

static void update_dense(NestAddress *nest, const Tile *c, const Tile *a, const char *scalar)
{
    int64_t ldc = tile_leading_dimension(c), lda = a ? tile_leading_dimension(a) : 0;
    char *target = tile_at(c, 0, 0);

    if (a && scalar)
        ((ScaledNest *)nest)(&c->rows, &c->columns, target, &ldc, tile_at(a, 0, 0), &lda, scalar);
    else if (a)
        ((BinaryNest *)nest)(&c->rows, &c->columns, target, &ldc, tile_at(a, 0, 0), &lda);
    else if (scalar)
        ((ScalarNest *)nest)(&c->rows, &c->columns, target, &ldc, scalar);
    else
        ((UnaryNest *)nest)(&c->rows, &c->columns, target, &ldc);
}

static void update_full(const Frame *frame, NestAddress *nest, const Tile *c, const Tile *a,
                        const char *scalar)
{
    Tile target = kapok_tile_stage(frame, c), source = a ? kapok_tile_stage(frame, a) : target;

    update_dense(nest, &target, a ? &source : NULL, scalar);
    if (a)
        kapok_tile_discard(a, &source);
    kapok_tile_commit(c, &target);
}

void kapok_ol2_update(const Frame *frame, Ol2Nest nest, const Tile *c, const Tile *a,
                      const char *scalar)
{
    NestAddress *address = frame->nests[c->type][nest];
    Tile source = a ? *a : *c, target = tile_within(*c, source.band);

    if (tile_is_empty(&target))
        return;
    if (kapok_tile_lies_by_rows(&target)) {
        target = tile_transposed(&target);
        source = tile_transposed(&source);
    }
    if (kapok_tile_is_dense(&target)) {
        update_full(frame, address, &target, a ? &source : NULL, scalar);
        return;
    }
    for (int64_t j = 0; j < target.columns; j++) {
        int64_t top = greatest(j - target.band.high, 0);
        int64_t length = least(j - target.band.low + 1, target.rows) - top;

        if (length > 0) {
            Tile to = tile_cut(&target, top, j, length, 1);
            Tile from = tile_cut(&source, top, j, length, 1);

            update_full(frame, address, &to, a ? &from : NULL, scalar);
        }
    }
}

static bool has_contiguous_rows(const Tile *a)
{
    int64_t size = type_size(a->type);

    return a->column_step == size && !a->column_growth && a->row_step >= 0 &&
           a->row_step % size == 0;
}

static void add_by_rows(const Frame *frame, const Tile *y, const Tile *a, const Tile *x)
{
    int64_t size = type_size(a->type), step = a->row_step / size, growth = a->row_growth / size;
    int64_t count = shape_distance(a->rows - 1, step, growth) + a->columns;

    ((ByRowsNest *)frame->nests[a->type][NEST_BY_ROWS])(
        &a->rows, &a->columns, tile_at(y, 0, 0), tile_at(a, 0, 0), &count, &step, &growth, x->base);
}

/* `c` and `a` are dense, and `b` is contiguous. The bands are those of the operands as given. */
static void add_dense_product(const Frame *frame, const Tile *c, const Tile *a, const Tile *b,
                              const Band *bands)
{
    NestAddress *const *nests = frame->nests[c->type];
    int64_t ldc = tile_leading_dimension(c), lda = tile_leading_dimension(a);
    char *target = tile_at(c, 0, 0), *left = tile_at(a, 0, 0);

    if (bands)
        ((BandProductNest *)nests[NEST_BAND_PRODUCT])(
            &c->rows, &c->columns, &a->columns, target, &ldc, left, &lda, b->base, &bands[0].low,
            &bands[0].high, &bands[1].low, &bands[1].high);
    else if (c->columns > 1)
        ((ProductNest *)nests[NEST_PRODUCT])(&c->rows, &c->columns, &a->columns, target, &ldc, left,
                                             &lda, b->base);
    else if (c->rows == 1 && has_contiguous_rows(a))
        add_by_rows(frame, c, a, b);
    else
        ((ByColumnsNest *)nests[NEST_BY_COLUMNS])(&c->rows, &a->columns, target, left, &lda,
                                                  b->base);
}

/* Subtracting a b is adding a (-b), exactly. An `a` that is interleaved with `c` is moved away,
 * since the test that lets threads share the nest compares only ranges of addresses. */
static void add_staged_product(const Frame *frame, const Tile *c, const Tile *a, const Tile *b,
                               bool subtract)
{
    bool full = tile_is_full(a) && tile_is_full(b);
    Tile target = kapok_tile_stage(frame, c), right = kapok_tile_in_scratch(frame, b);

    if (subtract)
        kapok_ol2_update(frame, NEST_NEGATE, &right, NULL, NULL);
    if (full && c->columns == 1 && has_contiguous_rows(a)) {
        add_by_rows(frame, &target, a, &right);
    } else {
        bool separate =
            c->rows == 1 || (c->columns >= WORTH_SEPARATING && kapok_tile_interleaves(&target, a));
        Tile left = separate ? kapok_tile_duplicate(frame, a) : kapok_tile_stage(frame, a);
        const Band bands[] = {tile_diagonals(a), tile_diagonals(b)};

        add_dense_product(frame, &target, &left, &right, full ? NULL : bands);
        kapok_tile_discard(a, &left);
    }

    kapok_tile_commit(c, &target);
}

static void add_uncut_product(const Frame *frame, const Tile *c, const Tile *a, const Tile *b,
                              bool subtract)
{
    if (kapok_tile_lies_by_rows(c)) {
        Tile target = tile_transposed(c), left = tile_transposed(b), right = tile_transposed(a);

        add_staged_product(frame, &target, &left, &right, subtract);
    } else {
        add_staged_product(frame, c, a, b, subtract);
    }
}

typedef struct Range {
    int64_t first, count;
} Range;

typedef enum Dimension { DOWN, ACROSS, ALONG_SUM, DIMENSIONS } Dimension;

static void add_halves(const Frame *frame, const Tile *c, const Tile *a, const Tile *b,
                       bool subtract, Dimension cut)
{
    Range r[DIMENSIONS] = {{0, c->rows}, {0, c->columns}, {0, a->columns}};
    int64_t whole = r[cut].count,
            half = (whole / 2 + CUT_MULTIPLE - 1) / CUT_MULTIPLE * CUT_MULTIPLE;

    for (int side = 0; side < 2; side++) {
        r[cut] = side ? (Range){half, whole - half} : (Range){0, half};
        Range i = r[DOWN], j = r[ACROSS], k = r[ALONG_SUM];
        Tile target = tile_cut(c, i.first, j.first, i.count, j.count);
        Tile left = tile_cut(a, i.first, k.first, i.count, k.count);
        Tile right = tile_cut(b, k.first, j.first, k.count, j.count);

        kapok_ol2_add_product(frame, &target, &left, &right, subtract);
    }
}

/* Halves whatever crosses the edge of a band, until the pieces are full, empty or small. */
void kapok_ol2_add_product(const Frame *frame, const Tile *c, const Tile *a, const Tile *b,
                           bool subtract)
{
    Tile reached = tile_within(*c, band_of_product(tile_diagonals(a), tile_diagonals(b)));

    if (tile_is_empty(a) || tile_is_empty(b) || tile_is_empty(&reached))
        return;

    bool full_c = tile_is_full(c), full_a = tile_is_full(a), full_b = tile_is_full(b);
    const int64_t lengths[DIMENSIONS] = {full_c && full_a ? 0 : c->rows,
                                         full_c && full_b ? 0 : c->columns,
                                         full_a && full_b ? 0 : a->columns};
    Dimension longest = lengths[ACROSS] > lengths[DOWN] ? ACROSS : DOWN;
    if (lengths[ALONG_SUM] > lengths[longest])
        longest = ALONG_SUM;
    if (lengths[longest] > (full_a && full_b ? SMALL_TARGET : SMALL_OPERAND))
        add_halves(frame, c, a, b, subtract, longest);
    else
        add_uncut_product(frame, c, a, b, subtract);
}

int64_t kapok_ol2_row_of_largest(const Frame *frame, const Tile *a)
{
    if (!a->rows || !a->columns)
        return 0;

    Tile dense = kapok_tile_stage(frame, a);
    int64_t lda = tile_leading_dimension(&dense), row;
    ((LargestNest *)frame->nests[a->type][NEST_LARGEST])(&a->rows, &a->columns,
                                                         tile_at(&dense, 0, 0), &lda, &row);
    kapok_tile_discard(a, &dense);
    return row;
}
