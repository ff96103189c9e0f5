#include "report/projections.h"

#include "emit/generator.h"
#include "report/json.h"
#include "schedule/schedule.h"

#include <string.h>

/* The kinds of column, in their order. A constant follows them. */
typedef enum Dimension {
    DIMENSION_INDEX,
    DIMENSION_TIME, /* that threads are synchronized along */
    DIMENSION_VIRTUAL_TIME,
    DIMENSION_PROCESSOR,
    DIMENSION_VIRTUAL_PROCESSOR,
    DIMENSION_PARAMETER,
    DIMENSION_COUNT,
} Dimension;

static const char *const prefixes[] = {"i", "t", "u", "p", "v", "kapok_p"};
static const char *const indices[MAX_DEPTH] = {"i0", "i1", "i2", "i3", "i4", "i5"};

/* The way from the root down to a step, for one action. */
typedef struct Path {
    const Action *action;
    json_t *definitions, *point;
    const char *condition;
    int counts[DIMENSION_COUNT];
} Path;

typedef struct Mapper {
    Arena *arena;
    json_t *pieces;
    int counts[DIMENSION_COUNT];
} Mapper;

static Path path_copy(const Path *path)
{
    Path copy = *path;

    copy.definitions = json_copy(path->definitions);
    copy.point = json_copy(path->point);
    return copy;
}

static void path_free(Path *path)
{
    json_decref(path->definitions);
    json_decref(path->point);
}

static const char *column_name(Arena *arena, Dimension kind, int number)
{
    return arena_printf(arena, "%s%d", prefixes[kind], number);
}

static void add_coordinate(Mapper *mapper, Path *path, Dimension kind, const char *value)
{
    json_object_set_new(path->point, column_name(mapper->arena, kind, path->counts[kind]++),
                        json_string(value));
    mapper->counts[kind] = MAX(mapper->counts[kind], path->counts[kind]);
}

static void add_time(Mapper *mapper, Path *path, const char *value)
{
    add_coordinate(mapper, path,
                   path->counts[DIMENSION_PROCESSOR] ? DIMENSION_VIRTUAL_TIME : DIMENSION_TIME,
                   value);
}

static const char *define(Path *path, const char *name, const char *value)
{
    json_array_append_new(path->definitions, json_pack("[ss]", name, value));
    return name;
}

/* Defines the ends of the window that holds the instance, and returns its number. */
static const char *define_window(Mapper *mapper, Path *path, const Strips *strips,
                                 Linear coordinate)
{
    Arena *arena = mapper->arena;
    const char *first = strips->range.first, *last = strips->range.last;
    const char *width =
        define(path, arena_printf(arena, "kapok_width%d", strips->window),
               strips_width(arena, strips->width, arena_printf(arena, "%s-(%s)", last, first)));
    const char *number =
        define(path, arena_printf(arena, "kapok_window%d", strips->window),
               arena_printf(arena, "(%s-(%s))/%s", linear_text(arena, &coordinate, indices), first,
                            width));
    const char *low = define(path, linear_parameter_name(arena, 2 * strips->window),
                             arena_printf(arena, "%s+%s*%s", first, number, width));

    define(path, linear_parameter_name(arena, 2 * strips->window + 1),
           arena_printf(arena, "min(%s+%s-1,%s)", low, width, last));
    return number;
}

static const char *membership(Arena *arena, const Piece *piece)
{
    const char *any = ".false.";

    VEC_EACH (bounds, piece->instances) {
        any = arena_printf(arena, "%s .or. .true.", any);
        VEC_EACH (bound, *bounds)
            any = arena_printf(arena, "%s .and. %s >= 0", any, linear_text(arena, bound, indices));
    }
    return any;
}

static bool is_lane(const Piece *piece, int time, const Product *product)
{
    if (!product)
        return time && time == piece->independent;
    return piece->times[time].index[product->levels[SIDE_ROW]] ||
           piece->times[time].index[product->levels[SIDE_COLUMN]];
}

static void map_scan(Mapper *mapper, const Path *outer, const Step *scan, const Product *product)
{
    Arena *arena = mapper->arena;

    VEC_EACH (piece, scan->pieces) {
        if (piece->action != outer->action)
            continue;
        Path path = path_copy(outer);
        int count = MAX_TIME;
        while (count > 1 && linear_equal(&piece->times[count - 1], &(Linear){0}))
            count--;
        for (int time = 0; time < count; time++)
            add_coordinate(mapper, &path,
                           is_lane(piece, time, product) ? DIMENSION_VIRTUAL_PROCESSOR
                                                         : DIMENSION_VIRTUAL_TIME,
                           linear_text(arena, &piece->times[time], indices));
        json_array_append_new(
            mapper->pieces,
            json_pack("{si sO ss sO}", "line", stmt_position(path.action->stmt).line, "definitions",
                      path.definitions, "where",
                      arena_printf(arena, "%s(%s)", path.condition, membership(arena, piece)),
                      "point", path.point));
        path_free(&path);
    }
}

static void enter_step(Mapper *mapper, Path *path, const Step *step, int child)
{
    Arena *arena = mapper->arena;
    int id = path->action->id;
    const char *window = step->coordinates
                             ? define_window(mapper, path, &step->strips, step->coordinates[id])
                             : NULL;

    if (step->kind == STEP_CHOICE)
        path->condition = arena_printf(arena, "%s%s(%s) .and. ", path->condition,
                                       child ? ".not. " : "", step->condition);
    if (step->kind == STEP_SEQUENCE || step->kind == STEP_STRIPS)
        add_time(mapper, path, window ? window : arena_printf(arena, "%d", child));
    if (step->kind == STEP_WAVES)
        add_time(
            mapper, path,
            arena_printf(arena, "%s+%s", window,
                         define_window(mapper, path, &step->across, step->across_coordinates[id])));
    if (step->kind == STEP_TASKS || step->kind == STEP_WAVES)
        add_coordinate(mapper, path, DIMENSION_PROCESSOR, window);
    for (Side side = SIDE_COLUMN; step->product && side <= SIDE_SUM; side++)
        add_time(mapper, path,
                 define_window(mapper, path, &step->product->blocks[side],
                               linear_index(step->product->levels[side])));
}

static void map_step(Mapper *mapper, const Path *outer, const Step *step, const Product *product)
{
    if (!(step->actions & BIT(outer->action->id)))
        return;
    map_scan(mapper, outer, step, product);
    for (int child = 0; child < (step->product ? PRODUCT_PLAIN + 1 : step->children.count);
         child++) {
        Path path = path_copy(outer);
        enter_step(mapper, &path, step, child);
        map_step(mapper, &path, step->children.items[child], step->product);
        path_free(&path);
    }
}

static int columns_before(const Mapper *mapper, Dimension kind)
{
    int count = 0;

    for (Dimension earlier = 0; earlier < kind; earlier++)
        count += mapper->counts[earlier];
    return count;
}

/* The number of matrices; then for each its denominator, and a unit vector for each row. */
static const char *matrices(const Mapper *mapper, Dimension first, Dimension last)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int columns = columns_before(mapper, DIMENSION_COUNT) + 1;

    g_string_append_printf(text, "%d\n", (int)(last - first + 1));
    for (Dimension kind = first; kind <= last; kind++) {
        g_string_append(text, "1\n");
        for (int row = 0; row < mapper->counts[kind]; row++)
            for (int column = 0; column < columns; column++)
                g_string_append_printf(text, "%d%c", column == columns_before(mapper, kind) + row,
                                       column + 1 < columns ? ' ' : '\n');
    }
    return arena_strdup(mapper->arena, text->str);
}

static const char *side_file(const Mapper *mapper, const Outline *outline)
{
    const int *counts = mapper->counts;
    HostPrinter host = host_printer(mapper->arena, outline);
    json_t *columns = json_array(), *parameters = json_array();

    for (Dimension kind = 0; kind < DIMENSION_COUNT; kind++)
        for (int number = 0; number < counts[kind]; number++)
            json_array_append_new(columns, json_string(column_name(mapper->arena, kind, number)));
    json_array_append_new(columns, json_string("1"));
    VEC_EACH (value, outline->schedule->nest->given)
        json_array_append_new(parameters, report_json_string(print_value(&host.printer, *value)));
    json_t *root =
        json_pack("{so s{s[ii] s[ii] s[i]} so so}", "columns", columns, "rows", "timedim",
                  counts[DIMENSION_TIME], counts[DIMENSION_VIRTUAL_TIME], "procdim",
                  counts[DIMENSION_PROCESSOR], counts[DIMENSION_VIRTUAL_PROCESSOR], "pardim",
                  counts[DIMENSION_PARAMETER], "parameters", parameters, "pieces", mapper->pieces);
    g_autoptr(GString) text = report_json_text(root);
    return arena_strdup(mapper->arena, text->str);
}

/* Routines of different files or modules may have one name. */
static const char *free_stem(const Explanation *explanation, const LoopPlan *loop)
{
    const char *wanted =
        arena_printf(explanation->arena, "%s-%d", loop->unit->name, stmt_position(loop->loop).line);
    int twins = 0;

    VEC_EACH (file, explanation->projections)
        twins += g_str_has_prefix(file->name, wanted) && file->name[strlen(wanted)] == '.' &&
                 g_str_has_suffix(file->name, ".json");
    return twins ? arena_printf(explanation->arena, "%s.%d", wanted, twins + 1) : wanted;
}

static void add_nest(Explanation *explanation, const LoopPlan *loop, const Outline *outline)
{
    const Schedule *schedule = outline->schedule;
    const Nest *nest = schedule->nest;
    const char *stem = free_stem(explanation, loop);
    Mapper mapper = {explanation->arena,
                     json_array(),
                     {[DIMENSION_INDEX] = nest->depth, [DIMENSION_PARAMETER] = nest->given.count}};

    VEC_EACH (action, nest->actions) {
        Path path = {*action, json_array(), json_object(), "", {0}};
        map_step(&mapper, &path, schedule->root, NULL);
        path_free(&path);
    }
    ProjectionFile files[] = {
        {"timedim", matrices(&mapper, DIMENSION_TIME, DIMENSION_VIRTUAL_TIME)},
        {"procdim", matrices(&mapper, DIMENSION_PROCESSOR, DIMENSION_VIRTUAL_PROCESSOR)},
        {"pardim", matrices(&mapper, DIMENSION_PARAMETER, DIMENSION_PARAMETER)},
        {"json", side_file(&mapper, outline)}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        VEC_PUSH(mapper.arena, &explanation->projections,
                 ((ProjectionFile){arena_printf(mapper.arena, "%s.%s", stem, files[i].name),
                                   files[i].text}));
}

void projections_add(Explanation *explanation, const FilePlan *plan)
{
    VEC_EACH (loop, plan->loops)
        if (loop->fusion || (loop->outline && loop->outline->schedule))
            add_nest(explanation, loop, loop->fusion ? loop->fusion : loop->outline);
}
