#include "partition/grid.h"

#include <stdbool.h>

enum { MASK_BITS = 40 };

__extension__ typedef __int128 Wide;

static int64_t within(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static int affordable_halvings(const KapokAxis *axes, int rank, int64_t least)
{
    int64_t elements = 1;
    int halvings = 1;

    for (int axis = 0; axis < rank; axis++)
        if (__builtin_mul_overflow(elements, axes[axis].extent, &elements))
            return KAPOK_MOST_HALVINGS;
    while (halvings < KAPOK_MOST_HALVINGS && elements >> (halvings + 1) >= least)
        halvings++;
    return halvings;
}

/* The surface between blocks that halving an axis adds, times the extent of the other. */
static Wide surface(const KapokAxis *axis, int64_t blocks, const KapokAxis *other)
{
    return (Wide)within(axis->weight, 1, INT32_MAX) * within(blocks, 2, INT32_MAX) * other->extent;
}

static void cut_by_weight(KapokGrid *grid, const KapokAxis *axes, int rank, int most)
{
    int64_t blocks[KAPOK_MOST_AXES];

    for (int axis = 0; axis < rank; axis++)
        blocks[axis] = 1;
    while (grid->halvings < most) {
        int best = -1;
        for (int axis = 0; axis < rank; axis++)
            if (2 * blocks[axis] <= axes[axis].extent &&
                (best < 0 || surface(&axes[axis], blocks[axis], &axes[best]) <=
                                 surface(&axes[best], blocks[best], &axes[axis])))
                best = axis;
        if (best < 0)
            break;
        blocks[best] *= 2;
        grid->halved[grid->halvings++] = best;
    }
    for (int axis = 0; axis < rank; axis++)
        grid->lengths[axis] = (axes[axis].extent - 1) / blocks[axis] + 1;
}

/* Without masks, the first axis has the lowest bits. */
static void cut_as_told(KapokGrid *grid, const KapokAxis *axes, int rank, int most)
{
    int64_t masks[KAPOK_MOST_AXES];
    int used = 0;

    for (int axis = 0; axis < rank; axis++) {
        masks[axis] = axes[axis].mask;
        for (int64_t count = 1; count < axes[axis].processors && used < MASK_BITS; count *= 2)
            masks[axis] |= INT64_C(1) << used++;
        grid->lengths[axis] = within(axes[axis].block, 1, INT32_MAX);
    }
    for (int bit = MASK_BITS - 1; bit >= 0; bit--)
        for (int axis = 0; axis < rank; axis++) {
            if (!(masks[axis] >> bit & 1))
                continue;
            if (grid->halvings < most)
                grid->halved[grid->halvings++] = axis;
            else if (grid->lengths[axis] < axes[axis].extent)
                grid->lengths[axis] *= 2;
        }
}

KapokGrid kapok_grid_new(const KapokAxis *axes, int rank, int64_t least)
{
    KapokGrid grid = {0};
    bool told = true;

    for (int axis = 0; axis < rank; axis++)
        told &= axes[axis].block != 0;
    (told ? cut_as_told : cut_by_weight)(&grid, axes, rank, affordable_halvings(axes, rank, least));
    return grid;
}

void kapok_grid_join(KapokGrid *grid, int axis)
{
    int kept = 0;

    for (int i = 0; i < grid->halvings; i++)
        if (grid->halved[i] != axis)
            grid->halved[kept++] = grid->halved[i];
    grid->halvings = kept;
}

KapokSpan kapok_grid_span(const KapokGrid *grid, int64_t number, int axis)
{
    int64_t place = 0, blocks = 1;

    for (int i = 0; i < grid->halvings; i++)
        if (grid->halved[i] == axis) {
            place = 2 * place + (number >> (grid->halvings - 1 - i) & 1);
            blocks *= 2;
        }
    return (KapokSpan){place ? place * grid->lengths[axis] : -KAPOK_ENDLESS,
                       place < blocks - 1 ? (place + 1) * grid->lengths[axis] : KAPOK_ENDLESS};
}
