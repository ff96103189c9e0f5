/* An array is drawn inside the one whose geometry it has. */
#include "program/geometry.h"
#include "report/figure.h"
#include "report/layouts.h"
#include "report/pictures.h"

#include <inttypes.h>

enum { MOST_BLOCKS = 16 };

/* One direction of a picture: the positions that the array takes along an axis of its geometry. */
typedef struct Span {
    int axis; /* NO_DIMENSION if there is no second one */
    int64_t first, end, extent, block;
} Span;

static Span span_of(const Layout *layout, const Geometry *geometry, int axis)
{
    if (axis == NO_DIMENSION)
        return (Span){axis, 0, 1, 1, 1};
    Placement placement = layout->placements[axis];
    int64_t extent =
        placement.dimension == NO_DIMENSION ? 1 : layout_extent(layout->array, placement.dimension);
    return (Span){axis, placement.offset, placement.offset + extent, geometry->axes[axis].extent,
                  geometry->axes[axis].block};
}

/* Where the box that starts at `position` ends. Many small blocks are drawn as one. */
static int64_t end_of_box(Span span, int64_t position)
{
    int64_t step = span.block * ((span.extent - 1) / span.block / MOST_BLOCKS + 1);

    return MIN(span.end, (position / step + 1) * step);
}

static double scaled(Span span, int64_t positions)
{
    return MAX((double)positions * FIGURE_SIZE / (double)span.extent, positions ? 3 : 0);
}

static void draw_owners(GString *html, const Layout *layout, const Geometry *geometry, Span down,
                        Span across)
{
    int64_t at[MAX_RANK] = {0};

    for (int axis = 0; axis < geometry->rank; axis++)
        at[axis] = layout->placements[axis].offset;
    figure_box(html, (Box){0, 0, FIGURE_SIZE, FIGURE_SIZE}, UNCOLOURED, NULL);
    for (int64_t row = down.first; row < down.end; row = end_of_box(down, row)) {
        for (int64_t column = across.first; column < across.end;
             column = end_of_box(across, column)) {
            if (down.axis != NO_DIMENSION)
                at[down.axis] = row;
            at[across.axis] = column;
            figure_numbered_box(html,
                                (Box){scaled(across, column), scaled(down, row),
                                      scaled(across, end_of_box(across, column) - column),
                                      scaled(down, end_of_box(down, row) - row)},
                                geometry_owner(geometry, at));
        }
    }
}

static bool is_placed(const Layout *layout, const Geometry *geometry)
{
    for (int axis = 0; axis < geometry->rank; axis++) {
        Span span = span_of(layout, geometry, axis);
        if (span.first < 0 || span.end <= span.first || span.extent <= 0 || span.block <= 0)
            return false;
    }
    return true;
}

static void draw_layout(Arena *arena, GString *html, const Layout *layout, Machine machine)
{
    Layout root = layout_of(layout->root);
    Geometry geometry;
    int down, across;

    if (!geometry_of(layout, machine, &geometry) || !is_placed(layout, &geometry))
        return;
    layouts_choose_axes(&root, &down, &across);
    figure_open(html, "The owners of an array");
    draw_owners(html, layout, &geometry, span_of(layout, &geometry, down),
                span_of(layout, &geometry, across));
    figure_close(
        html,
        arena_printf(arena, "%s%s in %s%s%s:", layout->array->name, layout_describe(arena, layout),
                     layout->array->unit->name, layout->target ? ", within " : "",
                     layout->target ? layout->root->name : ""),
        arena_printf(arena, "its owners among %" PRId64 " processors.", geometry.processors));
}

static void draw_units(Arena *arena, GString *html, const UnitList *units, Machine machine)
{
    VEC_EACH (unit, *units) {
        if ((*unit)->unreadable)
            continue;
        VEC_EACH (symbol, (*unit)->scope->symbols)
            if ((*symbol)->layout && (*symbol)->layout->directive)
                draw_layout(arena, html, (*symbol)->layout, machine);
        draw_units(arena, html, &(*unit)->contained, machine);
    }
}

const char *pictures_of_layouts(Arena *arena, const Tree *tree, int processors)
{
    g_autoptr(GString) html = g_string_new(NULL);

    draw_units(arena, html, &tree->units,
               (Machine){MAX(processors, 1), tree->source->options->cm_vector_length});
    return arena_strdup(arena, html->str);
}
