#include "report/layouts.h"

#include "program/geometry.h"

#include <inttypes.h>

enum { LISTED_OWNERS = 32, PICTURE_ROWS = 24, PICTURE_COLUMNS = 32 };

typedef struct Report {
    GString *text;
    Arena *arena;
    Machine machine;
    GHashTable *operated; /* the arrays that are in some array operation */
} Report;

static void add_product(GString *text, const Geometry *geometry,
                        int64_t (*factor)(const GeometryAxis *))
{
    for (int i = 0; i < geometry->rank; i++)
        g_string_append_printf(text, "%s%" PRId64, i ? " x " : "", factor(&geometry->axes[i]));
}

static int64_t block_of(const GeometryAxis *axis)
{
    return axis->block;
}

static int64_t processors_of(const GeometryAxis *axis)
{
    return axis->processors;
}

static int64_t length_of(const GeometryAxis *axis)
{
    return axis->block * axis->processors;
}

static void add_geometry(GString *text, const Geometry *geometry)
{
    g_string_append(text, "  geometry: ");
    add_product(text, geometry, length_of);
    g_string_append(text, " on ");
    add_product(text, geometry, processors_of);
    g_string_append(text, " processors\n  subgrid: ");
    add_product(text, geometry, block_of);
    g_string_append_printf(text, "\n  padding: %" PRId64 "\n", geometry->padding);
}

/* The positions that an array takes along one axis of its geometry. */
typedef struct Stretch {
    int64_t first, last;
} Stretch;

static bool find_stretches(const Layout *layout, Stretch *stretches)
{
    for (int i = 0; i < layout->root->rank; i++) {
        Placement placement = layout->placements[i];
        int64_t extent = placement.dimension == NO_DIMENSION
                             ? 1
                             : layout_extent(layout->array, placement.dimension);

        if (placement.offset == SIZE_UNKNOWN || extent <= 0)
            return false;
        stretches[i] = (Stretch){placement.offset, placement.offset + extent - 1};
    }
    return true;
}

/* The owner of the block at `corner`, and the section of the array that lies in it. */
static void add_owner(GString *text, const Layout *layout, const Geometry *geometry,
                      const Stretch *stretches, const int64_t *corner)
{
    const char *separator = "(";

    g_string_append_printf(text, "    %" PRId64 ": %s", geometry_owner(geometry, corner),
                           layout->array->name);
    for (int i = 0; i < geometry->rank; i++) {
        int64_t block = geometry->axes[i].block, lower;
        int64_t last = MIN(corner[i] / block * block + block - 1, stretches[i].last);

        if (layout->placements[i].dimension == NO_DIMENSION)
            continue;
        layout_lower_bound(layout->array, layout->placements[i].dimension, &lower);
        lower -= stretches[i].first;
        g_string_append_printf(text, "%s%" PRId64 ":%" PRId64, separator, corner[i] + lower,
                               last + lower);
        separator = ",";
    }
    g_string_append(text, ")\n");
}

static bool next_corner(const Geometry *geometry, const Stretch *stretches, int64_t *corner)
{
    for (int i = 0; i < geometry->rank; i++) {
        corner[i] = (corner[i] / geometry->axes[i].block + 1) * geometry->axes[i].block;
        if (corner[i] <= stretches[i].last)
            return true;
        corner[i] = stretches[i].first;
    }
    return false;
}

static void add_owners(GString *text, const Layout *layout, const Geometry *geometry,
                       const Stretch *stretches)
{
    int64_t corner[MAX_RANK], count = 1, listed = 0;

    for (int i = 0; i < geometry->rank; i++) {
        corner[i] = stretches[i].first;
        count *=
            stretches[i].last / geometry->axes[i].block - corner[i] / geometry->axes[i].block + 1;
    }
    g_string_append(text, "  owners:\n");
    do
        add_owner(text, layout, geometry, stretches, corner);
    while (++listed < LISTED_OWNERS && next_corner(geometry, stretches, corner));
    if (count > listed)
        g_string_append_printf(text, "    and %" PRId64 " more\n", count - listed);
}

/* One direction of a picture. */
typedef struct Side {
    int axis; /* NO_DIMENSION if the geometry has no second one */
    int64_t marks, scale;
} Side;

static Side side_of(const Symbol *root, int axis, int most)
{
    int64_t extent = axis == NO_DIMENSION ? 1 : layout_extent(root, axis);
    int64_t scale = (MAX(extent, 1) - 1) / most + 1;

    return (Side){axis, (extent + scale - 1) / scale, scale};
}

static bool covers(const Stretch *stretches, Side side, int64_t mark)
{
    return side.axis == NO_DIMENSION || (stretches[side.axis].first / side.scale <= mark &&
                                         mark <= stretches[side.axis].last / side.scale);
}

static void add_row(GString *text, Name name, const Stretch *stretches, bool occupied, Side columns)
{
    for (int64_t column = 0; column < columns.marks; column++)
        g_string_append_c(
            text, occupied && covers(stretches, columns, column) ? g_ascii_toupper(name[0]) : '.');
}

void layouts_choose_axes(const Layout *root, int *down, int *across)
{
    int chosen[MAX_RANK], count = 0, rank = root->array->rank;

    for (int i = 0; i < rank; i++)
        if (root->axes[i].ordering != AXIS_SERIAL)
            chosen[count++] = i;
    *down = rank == 1 ? NO_DIMENSION : count >= 2 ? chosen[0] : 0;
    *across = rank == 1 ? 0 : count >= 2 ? chosen[1] : 1;
}

static void add_picture(GString *text, const Layout *layout, const Stretch *stretches)
{
    Layout target = layout_of(layout->target), root = layout_of(layout->root);
    Stretch others[MAX_RANK] = {0};
    int down, across;

    if (!find_stretches(&root, others) || !find_stretches(&target, others))
        return;
    layouts_choose_axes(&root, &down, &across);

    Side rows = side_of(root.array, down, PICTURE_ROWS),
         columns = side_of(root.array, across, PICTURE_COLUMNS);

    g_string_append_printf(text, "  %s beside %s", layout->array->name, target.array->name);
    if (root.array->rank > 2)
        g_string_append_printf(text, ", axis %d down and axis %d across", down + 1, across + 1);
    if (rows.scale * columns.scale > 1)
        g_string_append_printf(text, ", each mark for %" PRId64 " x %" PRId64 " positions",
                               rows.scale, columns.scale);
    g_string_append(text, ":\n");
    for (int64_t row = 0; row < rows.marks; row++) {
        g_string_append(text, "    ");
        add_row(text, layout->array->name, stretches, covers(stretches, rows, row), columns);
        g_string_append(text, "  ");
        add_row(text, target.array->name, others, covers(others, rows, row), columns);
        g_string_append_c(text, '\n');
    }
}

static void add_layout(const Report *report, const Layout *layout, bool distributed)
{
    GString *text = report->text;
    Stretch stretches[MAX_RANK] = {0};
    Geometry geometry;
    bool placed = find_stretches(layout, stretches);

    g_string_append_printf(text, "  layout: %s", layout_describe(report->arena, layout));
    if (layout->target)
        g_string_append_printf(text, ", aligned with %s", layout->target->name);
    g_string_append(text, layout->directive ? "\n" : ", canonical\n");
    if (distributed && geometry_of(layout, report->machine, &geometry)) {
        add_geometry(text, &geometry);
        if (placed)
            add_owners(text, layout, &geometry, stretches);
    } else if (distributed) {
        g_string_append(text, "  geometry: known only at run time\n");
    }
    if (placed && layout->target)
        add_picture(text, layout, stretches);
}

static void add_array(const Report *report, const Symbol *array)
{
    static const char *const homes[] = {[HOME_FRONT_END] = "front end",
                                        [HOME_CM] = "CM",
                                        [HOME_INITIALIZED] =
                                            "CM, with initial values on the front end"};
    Layout layout = layout_of(array);
    Home home = layout_home(array);

    if (home == HOME_BY_USE)
        home = g_hash_table_contains(report->operated, array) ? HOME_CM : HOME_FRONT_END;
    g_string_append_printf(report->text, "%s:%d: %s in %s\n  home: %s\n", array->position.file,
                           array->position.line, array->name, array->unit->name, homes[home]);
    if (home != HOME_FRONT_END || array->layout)
        add_layout(report, &layout, home != HOME_FRONT_END);
}

static void add_statement(const Report *report, const Stmt *stmt)
{
    ExprList operands = {0};

    layout_operands(report->arena, stmt, false, &operands);
    for (int i = 1; i < operands.count; i++) {
        const Expr *first = operands.items[0], *other = operands.items[i];

        if (layout_compare_operands(first, other) != DISAGREE)
            continue;

        Position position = stmt_position(stmt);
        const Symbol *left = layout_operand_array(first), *right = layout_operand_array(other);

        g_string_append_printf(report->text, "%s:%d: not aligned: %s and %s%s\n", position.file,
                               position.line, left->name, left == right ? "another part of " : "",
                               right->name);
        return;
    }
}

static void add_units(const Report *report, const UnitList *units)
{
    VEC_EACH (each, *units) {
        const Unit *unit = *each;

        if (unit->unreadable)
            continue;
        VEC_EACH (symbol, unit->scope->symbols)
            if ((*symbol)->kind == SYMBOL_VARIABLE && (*symbol)->rank > 0)
                add_array(report, *symbol);
        VEC_EACH (stmt, unit->statements)
            add_statement(report, *stmt);
        add_units(report, &unit->contained);
    }
}

/* An array that is a target has a geometry even if no statement needs it. */
static void find_operated(const Report *report, const Unit *unit)
{
    ExprList operands = {0};

    VEC_EACH (stmt, unit->statements)
        layout_operands(report->arena, *stmt, true, &operands);
    VEC_EACH (operand, operands)
        g_hash_table_add(report->operated, (void *)layout_operand_array(*operand));
    VEC_EACH (symbol, unit->scope->symbols)
        if ((*symbol)->layout)
            g_hash_table_add(report->operated, (void *)(*symbol)->layout->root);
}

GString *layouts_report(const Program *program, int processors)
{
    g_autoptr(GHashTable) operated = g_hash_table_new(NULL, NULL);
    Report report = {g_string_new(NULL), arena_new(), {processors, 0}, operated};

    VEC_EACH (unit, program->units)
        if (!(*unit)->unreadable)
            find_operated(&report, *unit);
    VEC_EACH (tree, program->trees) {
        report.machine.vector_length = (*tree)->source->options->cm_vector_length;
        add_units(&report, &(*tree)->units);
    }
    arena_free(report.arena);
    return report.text;
}
