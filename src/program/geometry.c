#include "program/geometry.h"

/* The best way found to share some processors and a factor of the vector length among the axes
 * from one on. */
typedef struct Cut {
    int64_t volume;           /* the product of their blocks; 0 if there is no way */
    double surface;           /* per element */
    int processors, multiple; /* that the first of those axes takes */
} Cut;

typedef struct Search {
    const Axis *axes;
    Geometry *geometry;
    GHashTable *cuts;
} Search;

static int64_t block_length(int64_t extent, int processors, int multiple)
{
    int64_t block = (MAX(extent, 1) - 1) / MAX(processors, 1) + 1;

    return ((block - 1) / MAX(multiple, 1) + 1) * multiple;
}

static Cut best_cut(const Search *search, int axis, int processors, int multiple);

static Cut try_cut(const Search *search, int axis, Cut whole, Cut share)
{
    Cut rest = best_cut(search, axis + 1, whole.processors / share.processors,
                        whole.multiple / share.multiple);
    int64_t block =
        block_length(search->geometry->axes[axis].extent, share.processors, share.multiple);

    if (__builtin_mul_overflow(block, rest.volume, &share.volume))
        share.volume = 0;
    share.surface = rest.surface;
    if (share.processors > 1)
        share.surface += (double)search->axes[axis].weight / (double)block;
    return share;
}

static bool is_better(Cut cut, Cut best)
{
    if (!cut.volume || !best.volume || cut.volume != best.volume)
        return cut.volume && (!best.volume || cut.volume < best.volume);
    return cut.surface < best.surface * (1 - 1e-12);
}

/* The least divisor of `number` above `divisor`, or 0. */
static int next_divisor(int number, int divisor)
{
    int next = 0;

    for (int small = 1; small <= number / small; small++) {
        if (number % small == 0 && small > divisor)
            return small;
        if (number % small == 0 && number / small > divisor)
            next = number / small;
    }
    return next;
}

static Cut search_cuts(const Search *search, int axis, Cut whole)
{
    Cut best = {0};

    if (search->axes[axis].ordering == AXIS_SERIAL) {
        best = best_cut(search, axis + 1, whole.processors, whole.multiple);
        best.processors = best.multiple = 1;
        return best;
    }
    for (int processors = 1; processors; processors = next_divisor(whole.processors, processors))
        for (int multiple = 1; multiple; multiple = next_divisor(whole.multiple, multiple)) {
            Cut cut =
                try_cut(search, axis, whole, (Cut){.processors = processors, .multiple = multiple});

            if (is_better(cut, best))
                best = cut;
        }
    return best;
}

static Cut best_cut(const Search *search, int axis, int processors, int multiple)
{
    if (axis == search->geometry->rank)
        return (Cut){.volume = processors == 1 && multiple == 1};

    gint64 key = (((gint64)multiple * (MAX_PROCESSORS + 1)) + processors) * MAX_RANK + axis;
    Cut *known = g_hash_table_lookup(search->cuts, &key);

    if (known)
        return *known;

    Cut best = search_cuts(search, axis, (Cut){.processors = processors, .multiple = multiple});

    g_hash_table_insert(search->cuts, g_memdup2(&key, sizeof key), g_memdup2(&best, sizeof best));
    return best;
}

static bool cut_canonically(const Layout *root, Machine machine, Geometry *geometry)
{
    g_autoptr(GHashTable) cuts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    Search search = {root->axes, geometry, cuts};
    int processors = machine.processors, multiple = MAX(machine.vector_length, 1);

    for (int i = 0; i < geometry->rank; i++) {
        GeometryAxis *axis = &geometry->axes[i];
        Cut cut = best_cut(&search, i, processors, multiple);

        if (!cut.volume)
            return false;
        axis->processors = cut.processors;
        axis->block = block_length(axis->extent, cut.processors, cut.multiple);
        processors /= cut.processors;
        multiple /= cut.multiple;
    }
    return true;
}

static bool cut_as_told(const Axis *told, GeometryAxis *axis)
{
    int64_t mask;

    axis->processors = 1;
    axis->block = MAX(axis->extent, 1);
    if (!told->block)
        return true;
    if (!constant_integer(told->block, &axis->block))
        return false;
    if (told->procs)
        return constant_integer(told->procs, &axis->processors);
    if (!constant_integer(told->pdesc, &mask))
        return false;
    axis->stride = mask & -mask;
    axis->processors = mask ? mask / axis->stride + 1 : 1;
    return true;
}

static bool cut(const Layout *root, Machine machine, Geometry *geometry)
{
    bool told = true;

    for (int i = 0; i < geometry->rank; i++)
        told &= root->axes[i].block || root->axes[i].ordering == AXIS_SERIAL;
    if (!told)
        return cut_canonically(root, machine, geometry);
    for (int i = 0; i < geometry->rank; i++)
        if (!cut_as_told(&root->axes[i], &geometry->axes[i]))
            return false;
    return true;
}

static bool add_up(Geometry *geometry)
{
    int64_t elements = 1, positions;

    geometry->processors = geometry->subgrid = 1;
    for (int i = 0; i < geometry->rank; i++) {
        GeometryAxis *axis = &geometry->axes[i];

        if (!axis->stride)
            axis->stride = geometry->processors;
        if (__builtin_mul_overflow(elements, axis->extent, &elements) ||
            __builtin_mul_overflow(geometry->processors, axis->processors, &geometry->processors) ||
            __builtin_mul_overflow(geometry->subgrid, axis->block, &geometry->subgrid))
            return false;
    }
    if (__builtin_mul_overflow(geometry->processors, geometry->subgrid, &positions))
        return false;
    geometry->padding = positions - elements;
    return true;
}

bool geometry_of(const Layout *layout, Machine machine, Geometry *geometry)
{
    Layout root = layout_of(layout->root);

    *geometry = (Geometry){.rank = layout->root->rank};
    for (int i = 0; i < geometry->rank; i++)
        if ((geometry->axes[i].extent = layout_extent(layout->root, i)) == SIZE_UNKNOWN)
            return false;
    return !layout_is_assumed(&root) && cut(&root, machine, geometry) && add_up(geometry);
}

int64_t geometry_owner(const Geometry *geometry, const int64_t *positions)
{
    int64_t owner = 0;

    for (int i = 0; i < geometry->rank; i++)
        owner += positions[i] / geometry->axes[i].block * geometry->axes[i].stride;
    return owner;
}
