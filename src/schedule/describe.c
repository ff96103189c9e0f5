/* A schedule in words. */
#include "schedule/schedule.h"

StringList schedule_tags(Arena *arena, const Schedule *schedule)
{
    static const struct {
        Change change;
        const char *tag;
    } words[] = {
        {CHANGE_FUSED, "fusion"},       {CHANGE_DISTRIBUTED, "distribution"},
        {CHANGE_SPLIT, "index-split"},  {CHANGE_INTERCHANGED, "interchange"},
        {CHANGE_LANES, "vector-lanes"}, {CHANGE_PANELS, "panels"},
        {CHANGE_BLOCKED, "blocking"},   {CHANGE_REGISTERS, "register-blocks"},
        {CHANGE_TILED, "time-tiles"},   {CHANGE_SKEWED, "skewed-lanes"},
        {CHANGE_BLAS, "blas"},
    };
    StringList tags = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (schedule->root->changes & words[i].change)
            VEC_PUSH(arena, &tags, words[i].tag);
    if (schedule->nest->trace->calls.count)
        VEC_PUSH(arena, &tags, "inlining");
    return tags;
}

static bool cuts(const Step *step, const Stmt *loop)
{
    VEC_EACH (cut, step->loops)
        if ((*cut)->stmt->source == loop->source)
            return true;
    return false;
}

/* The depth of the loop, if it is round one of the step's actions; else 0. */
static int depth_in(const Nest *nest, const Step *step, const Stmt *loop)
{
    ACTION_EACH (action, nest, step->actions)
        for (int level = 0; level < action->depth; level++)
            if (action->loops[level]->stmt->source == loop->source)
                return level + 1;
    return 0;
}

static Sharing sharing_in(const Nest *nest, const Step *step, const Stmt *loop)
{
    int depth = depth_in(nest, step, loop);
    Sharing sharing = SHARING_NONE;

    if (step->kind == STEP_TASKS && depth)
        return cuts(step, loop) ? SHARING_AMONG_TASKS : SHARING_INSIDE_TASKS;
    if (step->kind == STEP_WAVES && depth > 1)
        return depth == 2 ? SHARING_AMONG_TASKS : SHARING_INSIDE_TASKS;
    if (step->kind == STEP_STRIPS && step->strips.width.most == 1 && cuts(step, loop))
        return SHARING_NONE;
    VEC_EACH (child, step->children) {
        Sharing inside = sharing_in(nest, *child, loop);
        sharing = MAX(sharing, inside);
    }
    return sharing;
}

Sharing schedule_sharing(const Schedule *schedule, const Stmt *loop)
{
    return sharing_in(schedule->nest, schedule->root, loop);
}

static const char *index_name(Arena *arena, const Loop *loop)
{
    g_autofree char *name = g_ascii_strup(loop->variable->leaf->name, -1);

    return value_is(loop->step, 1) ? arena_strdup(arena, name) : arena_printf(arena, "%s'", name);
}

/* A form in the indices of an action, without its parameters. */
static const char *form_text(Arena *arena, const Action *action, Linear form)
{
    const char *names[MAX_DEPTH] = {0};

    for (int level = 0; level < action->depth; level++)
        names[level] = index_name(arena, action->loops[level]);
    for (int i = 0; i < MAX_PARAMETERS; i++)
        form.parameter[i] = 0;
    g_autoptr(GString) text = g_string_new(linear_text(arena, &form, names));
    g_string_replace(text, "_8", "", 0);
    return arena_strdup(arena, text->str);
}

static const Action *deepest_of(const Nest *nest, ActionSet actions)
{
    const Action *deepest = nest_next(nest, actions, 0);

    ACTION_EACH (action, nest, actions)
        deepest = action->depth > deepest->depth ? action : deepest;
    return deepest;
}

static const char *source_lines(Arena *arena, const Nest *nest, ActionSet actions)
{
    g_autoptr(GString) text = g_string_new(actions & (actions - 1) ? "lines" : "line");

    ACTION_EACH (action, nest, actions)
        g_string_append_printf(text, " %d", stmt_position(action->stmt).line);
    return arena_strdup(arena, text->str);
}

static const char *scan_order(Arena *arena, const Step *step, const Action *action)
{
    const Piece *piece = step->pieces.items;
    g_autoptr(GString) text = g_string_new(NULL);

    while (piece->action != action)
        piece++;
    for (int time = 0; time < MAX_TIME; time++)
        if (linear_levels(&piece->times[time]) && !(step->changes & CHANGE_FUSED && time == 1))
            g_string_append_printf(text, " %s%s", form_text(arena, action, piece->times[time]),
                                   time == piece->independent ? " (vector)" : "");
    return arena_strdup(arena, text->str);
}

static const char *strips_text(Arena *arena, const Action *action, const Linear *coordinates,
                               const Strips *strips)
{
    const char *coordinate = form_text(arena, action, coordinates[action->id]);

    if (strips->width.most == 1)
        return arena_printf(arena, "each %s", coordinate);
    if (strips->width.most == WIDTH_UNLIMITED)
        return arena_printf(arena, "up to %d strips of %s", strips->width.pieces, coordinate);
    return arena_printf(arena, "strips of up to %d of %s", strips->width.most, coordinate);
}

static const char *product_text(Arena *arena, const Product *product, const Action *action)
{
    const char *names[SIDE_COUNT];

    if (product->gemm)
        return "a call of the BLAS";

    for (int side = 0; side < SIDE_COUNT; side++)
        names[side] = index_name(arena, action->loops[product->levels[side]]);
    return arena_printf(arena, "%d of %s by %d of %s in registers along %s",
                        product->tile[SIDE_ROW], names[SIDE_ROW], product->tile[SIDE_COLUMN],
                        names[SIDE_COLUMN], names[SIDE_SUM]);
}

const char *schedule_step_text(Arena *arena, const Nest *nest, const Step *step)
{
    const Action *action = deepest_of(nest, step->actions);
    const char *lines = source_lines(arena, nest, step->actions);

    switch (step->kind) {
    case STEP_SCAN:
        return arena_printf(arena, "%s: loops%s%s", lines, scan_order(arena, step, action),
                            step->panel
                                ? arena_printf(arena, ", on a panel of %s",
                                               object_name(arena, step->panel->datum->object))
                                : "");
    case STEP_PRODUCT:
        return arena_printf(arena, "%s: %s", lines, product_text(arena, step->product, action));
    case STEP_SEQUENCE:
        return "one after another:";
    case STEP_CHOICE:
        return "the first if the sizes suit it, else the second:";
    case STEP_WAVES:
        return arena_printf(arena, "wavefronts of threads over %s by %s:",
                            strips_text(arena, action, step->coordinates, &step->strips),
                            strips_text(arena, action, step->across_coordinates, &step->across));
    default:
        return arena_printf(arena,
                            "%s %s:", step->kind == STEP_TASKS ? "threads share" : "in order,",
                            strips_text(arena, action, step->coordinates, &step->strips));
    }
}

static void outline_step(Arena *arena, const Nest *nest, const Step *step, int depth,
                         StringList *lines)
{
    VEC_PUSH(arena, lines,
             arena_printf(arena, "%*s%s", 2 * depth, "", schedule_step_text(arena, nest, step)));
    for (int i = 0; step->kind != STEP_PRODUCT && i < step->children.count; i++)
        outline_step(arena, nest, step->children.items[i], depth + 1, lines);
}

StringList schedule_outline(Arena *arena, const Schedule *schedule)
{
    StringList lines = {0};

    outline_step(arena, schedule->nest, schedule->root, 0, &lines);
    return lines;
}
