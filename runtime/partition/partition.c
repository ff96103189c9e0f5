/* Partition lines, and the blocks and parts below an array. */
#include "partition/control.h"
#include "partition/divide.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 8 };

static ArrayControl **bucket_of(const PartitionControl *partition, int64_t row, int64_t column)
{
    uint64_t hash = ((uint64_t)row * 1000003 + (uint64_t)column) * UINT64_C(0x9e3779b97f4a7c15);

    return &partition->buckets[hash >> 32 & (partition->capacity - 1)];
}

static void add_to_bucket(PartitionControl *partition, ArrayControl *block)
{
    ArrayControl **bucket = bucket_of(partition, block->row, block->column);

    block->next_in_bucket = *bucket;
    *bucket = block;
}

/* Drops the lines, and returns `pending` with the blocks that were in use put in front. */
static ArrayControl *erase_lines(PartitionControl *partition, ArrayControl *pending)
{
    for (size_t i = 0; i < partition->live; i++) {
        ArrayControl *block = partition->blocks[i];

        *bucket_of(partition, block->row, block->column) = NULL;
        block->next_pending = pending;
        pending = block;
    }
    partition->live = partition->down.count = partition->across.count = 0;
    return pending;
}

static void retire_pending(ArrayControl *pending)
{
    while (pending) {
        ArrayControl *control = pending;

        control->generation++;

        pending = erase_lines(&control->partition, control->next_pending);
        for (unsigned *live = &control->partition.live_parts; *live; *live &= *live - 1) {
            ArrayControl *part = control->partition.parts[__builtin_ctz(*live)];

            part->next_pending = pending;
            pending = part;
        }
    }
}

void kapok_control_retire(ArrayControl *control)
{
    control->next_pending = NULL;
    retire_pending(control);
}

static bool reserve_lines(Strips *strips, size_t lines)
{
    if (lines > SHAPE_LIMIT / sizeof *strips->at)
        return false;
    if (lines + 2 <= strips->capacity)
        return true;
    int64_t *at = realloc(strips->at, (lines + 2) * sizeof *at);
    if (!at)
        return false;
    strips->at = at;
    strips->capacity = lines + 2;
    return true;
}

static void sift_down(int64_t *heap, size_t count, size_t parent)
{
    int64_t line = heap[parent];

    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= line)
            break;
        heap[parent] = heap[child];
    }
    heap[parent] = line;
}

/* A heap sort, because qsort allocates. */
static void sort_lines(int64_t *lines, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sift_down(lines, count, i);
    while (count-- > 1) {
        int64_t last = lines[0];

        lines[0] = lines[count];
        lines[count] = last;
        sift_down(lines, count, 0);
    }
}

static void draw_lines(Strips *strips, const int64_t *lines, size_t count, int64_t extent)
{
    bool sorted = true;

    strips->at[0] = 0;
    for (size_t i = 0; i < count; i++) {
        strips->at[i + 1] = least(greatest(lines[i], 0), extent);
        sorted &= strips->at[i] <= strips->at[i + 1];
    }
    strips->at[count + 1] = extent;
    strips->count = count + 1;
    if (!sorted)
        sort_lines(strips->at + 1, count);
}

KapokPartitionStatus kapok_array_partition(KapokArray array, const int64_t *after_rows,
                                           size_t row_lines, const int64_t *after_columns,
                                           size_t column_lines)
{
    KapokPartitionStatus status = control_check(array);

    if (status)
        return status;
    if ((row_lines && !after_rows) || (column_lines && !after_columns))
        return KAPOK_PARTITION_INVALID;

    const KapokView *view = &array.control->view;
    if (row_lines && column_lines) {
        if (!shape_is_full(view->shape))
            return KAPOK_PARTITION_WRONG_SHAPE;
    } else if (view->shape != KAPOK_RECTANGULAR) {
        size_t lines = row_lines + column_lines;

        after_rows = after_columns = row_lines ? after_rows : after_columns;
        row_lines = lines;
        column_lines = view->shape == KAPOK_VECTOR ? 0 : lines;
    }

    PartitionControl *partition = &array.control->partition;
    if (!reserve_lines(&partition->down, row_lines) ||
        !reserve_lines(&partition->across, column_lines))
        return KAPOK_PARTITION_NO_MEMORY;
    retire_pending(erase_lines(partition, NULL));
    draw_lines(&partition->down, after_rows, row_lines, view->rows);
    draw_lines(&partition->across, after_columns, column_lines, view->columns);
    return KAPOK_PARTITION_OK;
}

/* The rows or columns of an array, each costing as much as the elements it holds. */
static KapokDivision division_of(const KapokView *view, KapokAxis axis, int pieces)
{
    int64_t count = axis == KAPOK_ROWS || view->shape == KAPOK_VECTOR ? view->rows : view->columns;
    Band band = shape_band(view->shape);
    bool lower = band.low == -SHAPE_LIMIT, upper = band.high == SHAPE_LIMIT;

    if (lower == upper)
        return (KapokDivision){count, 1, pieces, 1, 1, 1};

    double shortest = band.low == 0 || band.high == 0, longest = shortest + (double)(count - 1);
    bool growing = lower == (axis == KAPOK_ROWS);
    return (KapokDivision){.count = count,
                           .grain = 1,
                           .pieces = pieces,
                           .first_cost = growing ? shortest : longest,
                           .middle_cost = (shortest + longest) / 2,
                           .last_cost = growing ? longest : shortest};
}

KapokPartitionStatus kapok_array_divide(KapokArray array, KapokAxis axis, int pieces)
{
    KapokPartitionStatus status = control_check(array);

    if (status)
        return status;
    if (pieces < 1 || (unsigned)axis > KAPOK_COLUMNS)
        return KAPOK_PARTITION_INVALID;

    KapokDivision division = division_of(&array.control->view, axis, pieces);
    size_t count = (size_t)pieces - 1;
    int64_t *lines = calloc(count + 1, sizeof *lines);
    if (!lines)
        return KAPOK_PARTITION_NO_MEMORY;
    for (int line = 1; line < pieces; line++)
        lines[line - 1] = kapok_division_line(&division, line);
    status = kapok_array_partition(array, lines, axis == KAPOK_ROWS ? count : 0, lines,
                                   axis == KAPOK_ROWS ? 0 : count);
    free(lines);
    return status;
}

static KapokPartitionStatus check_partitioned(KapokArray array)
{
    KapokPartitionStatus status = control_check(array);

    if (!status && array.control->partition.down.count == 0)
        return KAPOK_PARTITION_NOT_PARTITIONED;
    return status;
}

KapokPartitionStatus kapok_array_count_blocks(KapokArray array, int64_t *down, int64_t *across)
{
    KapokPartitionStatus status =
        down && across ? check_partitioned(array) : KAPOK_PARTITION_INVALID;

    if (!status) {
        *down = (int64_t)array.control->partition.down.count;
        *across = (int64_t)array.control->partition.across.count;
    }
    return status;
}

static ArrayControl *new_piece(void)
{
    ArrayControl *piece = calloc(1, sizeof *piece);

    if (piece)
        piece->role = ROLE_PIECE;
    return piece;
}

/* The list of blocks and the buckets share one allocation. */
static bool grow_blocks(PartitionControl *partition)
{
    size_t capacity = partition->capacity ? 2 * partition->capacity : FIRST_CAPACITY;
    ArrayControl **blocks = realloc(partition->blocks, 2 * capacity * sizeof *blocks);

    if (!blocks)
        return false;
    partition->blocks = blocks;
    partition->buckets = memset(blocks + capacity, 0, capacity * sizeof *blocks);
    partition->capacity = capacity;
    for (size_t i = 0; i < partition->live; i++)
        add_to_bucket(partition, blocks[i]);
    return true;
}

static ArrayControl *find_block(const PartitionControl *partition, int64_t row, int64_t column)
{
    ArrayControl *block = partition->live ? *bucket_of(partition, row, column) : NULL;

    while (block && (block->row != row || block->column != column))
        block = block->next_in_bucket;
    return block;
}

static ArrayControl *add_block(ArrayControl *parent, int64_t row, int64_t column)
{
    PartitionControl *partition = &parent->partition;

    if (partition->live == partition->made) {
        if (partition->made == partition->capacity && !grow_blocks(partition))
            return NULL;
        partition->blocks[partition->made] = new_piece();
        if (!partition->blocks[partition->made])
            return NULL;
        partition->made++;
    }
    ArrayControl *block = partition->blocks[partition->live++];
    block->row = row;
    block->column = column;
    add_to_bucket(partition, block);

    const KapokView *whole = &parent->view;
    int64_t top = partition->down.at[row - 1], left = partition->across.at[column - 1];
    block->view = (KapokView){
        .base = whole->base,
        .element_size = whole->element_size,
        .rows = partition->down.at[row] - top,
        .columns = partition->across.at[column] - left,
        .origin = whole->origin + shape_distance(top, whole->row_step, whole->row_growth) +
                  left * whole->column_step,
        .row_step = whole->row_step + top * whole->row_growth,
        .row_growth = whole->row_growth,
        .column_step = whole->column_step,
        .rows_above = whole->rows_above + top,
        .columns_before = whole->columns_before + left,
        .shape = shape_of_block(whole->shape, row, column),
    };
    if (!shape_allows(block->view.shape, block->view.rows, block->view.columns))
        block->view.shape = KAPOK_RECTANGULAR;
    return block;
}

KapokPartitionStatus kapok_array_block(KapokArray array, int64_t row, int64_t column,
                                       KapokArray *block)
{
    KapokPartitionStatus status = block ? check_partitioned(array) : KAPOK_PARTITION_INVALID;

    if (status)
        return status;
    const PartitionControl *partition = &array.control->partition;
    if (!shape_find_block(array.control->view.shape, (int64_t)partition->down.count,
                          (int64_t)partition->across.count, &row, &column))
        return KAPOK_PARTITION_NO_BLOCK;

    ArrayControl *found = find_block(partition, row, column);
    if (!found)
        found = add_block(array.control, row, column);
    if (!found)
        return KAPOK_PARTITION_NO_MEMORY;
    *block = control_name(found);
    return KAPOK_PARTITION_OK;
}

KapokPartitionStatus kapok_array_part(KapokArray array, KapokShape shape, KapokArray *part)
{
    KapokPartitionStatus status =
        part && (unsigned)shape <= KAPOK_VECTOR ? control_check(array) : KAPOK_PARTITION_INVALID;

    if (status)
        return status;
    const KapokView *whole = &array.control->view;
    if (!shape_has_part(whole->shape, shape))
        return KAPOK_PARTITION_WRONG_SHAPE;

    ArrayControl **slot = &array.control->partition.parts[shape];
    if (!*slot)
        *slot = new_piece();
    if (!*slot)
        return KAPOK_PARTITION_NO_MEMORY;
    array.control->partition.live_parts |= 1U << shape;
    (*slot)->view = *whole;
    (*slot)->view.shape = shape;
    (*slot)->view.rows = (*slot)->view.columns = least(whole->rows, whole->columns);
    *part = control_name(*slot);
    return KAPOK_PARTITION_OK;
}
