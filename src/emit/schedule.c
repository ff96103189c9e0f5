/* Steps as Fortran: windows, temporaries, and the forks that run tasks. */
#include "emit/schedule.h"

#include "kapok/team.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_ON_STACK = 1024 };

/* What a set of tasks is handed besides the user's variables: integers, and shared temporaries. */
typedef struct Handover {
    StringList integers; /* as the director names them */
    StringList arrays;
    StringList sizes; /* of each array that the work bank is to supply; NULL for the others */
} Handover;

static void collect_buffers(Arena *arena, const Step *step, BufferList *buffers)
{
    if (step->product)
        product_add_buffers(arena, step->product, buffers);
    VEC_EACH (child, step->children)
        collect_buffers(arena, *child, buffers);
}

static int64_t buffer_size(const Buffer *buffer)
{
    return buffer->rows * buffer->columns * buffer->type->size;
}

static void write_scratch_row(Lines *lines, int row, const char *size)
{
    lines_add(lines, "kapok_table(:, %d) = [%d_8, 0_8, %s, 0_8, 0_8]", row, KAPOK_SCRATCH, size);
}

const char *write_buffer_rows(const Generator *generator, Lines *lines, int *count)
{
    BufferList buffers = {0};
    const char *actuals = "";

    collect_buffers(generator->arena, generator->outline->schedule->root, &buffers);
    VEC_EACH (buffer, buffers) {
        write_scratch_row(lines, ++*count,
                          arena_printf(generator->arena, "%" PRId64 "_8", buffer_size(buffer)));
        actuals = comma_joined(generator->arena, actuals, "kapok_table");
    }
    return actuals;
}

static const char *originals_of(const Writer *writer)
{
    const Generator *generator = writer->scribe.generator;
    const char *names = "";

    VEC_EACH (argument, generator->arguments)
        names = comma_joined(writer->arena, names,
                             scribe_original(&writer->scribe, argument->parameter->object));
    VEC_EACH (input, generator->outline->inputs)
        names = comma_joined(writer->arena, names, generator_input_name(generator, *input));
    return names;
}

/* Declares the dummies that all kernels have, and returns them. */
static const char *declare_common_dummies(Writer *writer)
{
    const char *dummies =
        comma_joined(writer->arena, writer_variable(writer, "integer(8)", "kapok_piece", "3"),
                     originals_of(writer));

    declare_originals(&writer->scribe, writer->declarations);
    VEC_EACH (buffer, writer->buffers) {
        writer_variable(writer, scribe_type(&writer->scribe, buffer->type), buffer->name,
                        arena_printf(writer->arena, "%" PRId64 ", *", buffer->rows));
        dummies = comma_joined(writer->arena, dummies, buffer->name);
    }
    return dummies;
}

/* Windows */

static const char *width_name(Writer *writer, const Strips *strips)
{
    return writer_integer(writer, arena_printf(writer->arena, "kapok_width%d", strips->window));
}

static const char *end_name(Writer *writer, const Strips *strips, bool last)
{
    return writer_integer(
        writer, arena_printf(writer->arena, "kapok_%s%d", last ? "last" : "first", strips->window));
}

static void measure_strips(Writer *writer, const Strips *strips)
{
    const char *first = end_name(writer, strips, false), *last = end_name(writer, strips, true);

    lines_add(writer->lines, "%s = %s", first, strips->range.first);
    lines_add(writer->lines, "%s = %s", last, strips->range.last);
    lines_add(writer->lines, "%s = %s", width_name(writer, strips),
              strips_width(writer->arena, strips->width,
                           arena_printf(writer->arena, "%s - %s", last, first)));
}

static void set_high_end(Writer *writer, const Strips *strips)
{
    lines_add(writer->lines, "%s = min(%s + %s - 1, %s)",
              writer_window(writer, strips->window, true),
              writer_window(writer, strips->window, false), width_name(writer, strips),
              end_name(writer, strips, true));
}

void open_strips(Writer *writer, const Strips *strips)
{
    const char *counter =
        writer_integer(writer, arena_printf(writer->arena, "kapok_at%d", strips->window));

    measure_strips(writer, strips);
    lines_open(writer->lines, "do %s = %s, %s, %s", counter, end_name(writer, strips, false),
               end_name(writer, strips, true), width_name(writer, strips));
    lines_add(writer->lines, "%s = %s", writer_window(writer, strips->window, false), counter);
    set_high_end(writer, strips);
}

static void select_window(Writer *writer, const Strips *strips, const char *number)
{
    lines_add(writer->lines, "%s = %s + (%s)*%s", writer_window(writer, strips->window, false),
              end_name(writer, strips, false), number, width_name(writer, strips));
    set_high_end(writer, strips);
}

static const char *window_count(Writer *writer, const Strips *strips)
{
    const char *width = width_name(writer, strips);

    return arena_printf(writer->arena, "(%s - %s + %s)/%s", end_name(writer, strips, true),
                        end_name(writer, strips, false), width, width);
}

/* What a task is handed */

static const char *hand_integer(Writer *task, const char *value)
{
    VEC_PUSH(task->arena, &task->handover->integers, value);
    return arena_printf(task->arena, "kapok_state(%d)", task->handover->integers.count);
}

static void hand_array(Writer *task, const char *name, const char *size)
{
    VEC_PUSH(task->arena, &task->handover->arrays, name);
    VEC_PUSH(task->arena, &task->handover->sizes, size);
}

static void hand_variable(Writer *task, const char *name)
{
    lines_add(task->lines, "%s = %s", writer_integer(task, name), hand_integer(task, name));
}

static void hand_strips(Writer *task, const Strips *strips)
{
    hand_variable(task, end_name(task, strips, false));
    hand_variable(task, end_name(task, strips, true));
    hand_variable(task, width_name(task, strips));
}

/* Temporaries */

static Range bounds_of(Writer *writer, const Placement *placement, int d)
{
    Arena *arena = writer->arena;
    int own = d - placement->expansions.count;

    if (own >= 0)
        return (Range){linear_text(arena, &placement->datum->lower[own], NULL),
                       linear_text(arena, &placement->datum->upper[own], NULL)};
    const Strips *strips = placement->expansions.items[d].strips;
    Range range = placement->expansions.items[d].range;
    if (!strips)
        return range;
    const char *span = arena_printf(arena, "%s - (%s)", range.last, range.first);
    return (Range){
        "0_8", arena_printf(arena, "%s - 1", strips_greatest_width(arena, strips->width, span))};
}

static bool fits_on_stack(const Placement *placement)
{
    int64_t count = 1;

    VEC_EACH (expansion, placement->expansions)
        if (!expansion->strips || (count *= expansion->strips->width.most) > LARGEST_ON_STACK)
            return false;
    return !placement->datum->rank;
}

/* A task's arrays lie in its thread's work bank, and their bounds come from the director. */
static const char *declared_bound(Writer *writer, const char *bound)
{
    return writer->handover && strstr(bound, "kapok") ? hand_integer(writer, bound) : bound;
}

static void decline_on_failure(Writer *writer)
{
    lines_add(writer->preparation, "if (kapok_piece(3) /= 0) return");
}

static void open_holder(Writer *writer, const Placement *placement)
{
    Arena *arena = writer->arena;
    const Datum *datum = placement->datum;
    Holder *holder = &writer->holders[datum->id];
    const char *type = scribe_type(&writer->scribe, datum->type), *shape = "", *colons = "";
    const char *size = arena_printf(arena, "%d_8", (int)datum->type->size);

    *holder = (Holder){placement, arena_printf(arena, "kapok_t%d", ++*writer->serial),
                       placement->expansions.count + datum->rank,
                       !fits_on_stack(placement) && !writer->handover};
    for (int d = 0; d < holder->rank; d++) {
        Range bounds = bounds_of(writer, placement, d);
        const char *lower = declared_bound(writer, bounds.first);
        shape = comma_joined(
            arena, shape, arena_printf(arena, "%s:%s", lower, declared_bound(writer, bounds.last)));
        colons = comma_joined(arena, colons, ":");
        size = arena_printf(arena, "%s*max(%s - (%s) + 1, 1_8)", size, bounds.last, bounds.first);
    }
    if (holder->is_allocated) {
        writer_variable(writer, arena_printf(arena, "%s, allocatable", type), holder->name, colons);
        lines_add(writer->preparation, "allocate (%s(%s), stat=kapok_piece(3))", holder->name,
                  shape);
        decline_on_failure(writer);
        return;
    }
    writer_variable(writer, type, holder->name, shape);
    if (!fits_on_stack(placement))
        hand_array(writer, holder->name, size);
}

static void hand_temporary(Writer *task, const Holder *holder)
{
    Arena *arena = task->arena;
    const char *shape = "";

    for (int d = 1; d <= holder->rank; d++) {
        const char *lower =
            hand_integer(task, arena_printf(arena, "lbound(%s, %d, 8)", holder->name, d));
        const char *upper =
            hand_integer(task, arena_printf(arena, "ubound(%s, %d, 8)", holder->name, d));
        shape = comma_joined(arena, shape, arena_printf(arena, "%s:%s", lower, upper));
    }
    writer_variable(task, scribe_type(&task->scribe, holder->placement->datum->type), holder->name,
                    shape);
    task->holders[holder->placement->datum->id] = *holder;
    hand_array(task, holder->name, NULL);
}

/* Panels */

static void copy_panel(Writer *writer, bool loads)
{
    Arena *arena = writer->arena;
    const Panel *panel = writer->panel;
    const char *row = writer_integer(writer, "kapok_k");
    const char *lane = arena_printf(arena, "%s + %s", linear_text(arena, &panel->origin, NULL),
                                    writer_integer(writer, "kapok_i"));
    const char *copy = arena_printf(arena, "%s(kapok_i, kapok_k)", writer->panel_name);
    const char *element = arena_printf(arena, "%s(%s, %s)", writer_datum(writer, panel->datum),
                                       panel->across ? row : lane, panel->across ? lane : row);

    lines_open(writer->lines, "do kapok_k = %s, %s", linear_text(arena, &panel->ends[0], NULL),
               linear_text(arena, &panel->ends[1], NULL));
    lines_open(writer->lines, "do kapok_i = 0, %d", panel->lanes - 1);
    lines_add(writer->lines, "%s = %s", loads ? copy : element, loads ? element : copy);
    lines_close(writer->lines, "end do");
    lines_close(writer->lines, "end do");
}

static void write_on_panel(Writer *writer, const Step *scan)
{
    Arena *arena = writer->arena;
    const Panel *panel = writer->panel = scan->panel;
    const char *type = scribe_type(&writer->scribe, panel->datum->type);
    const char *name = writer->panel_name = arena_printf(arena, "kapok_t%d", ++*writer->serial);
    const char *first = linear_text(arena, &panel->ends[0], NULL),
               *last = linear_text(arena, &panel->ends[1], NULL);
    const char *lanes = arena_printf(arena, "0:%d", panel->lanes - 1);
    const char *lower = declared_bound(writer, first);

    writer_variable(writer, type, name,
                    arena_printf(arena, "%s, %s:%s", lanes, lower, declared_bound(writer, last)));
    if (panel->held)
        writer_variable(writer, type, arena_printf(arena, "%s_held", name), lanes);
    hand_array(writer, name,
               arena_printf(arena, "%d_8*max(%s - (%s) + 1, 1_8)",
                            panel->lanes * (int)panel->datum->type->size, last, first));
    copy_panel(writer, true);
    write_code(writer, &scan->code);
    if (panel->is_written)
        copy_panel(writer, false);
    writer->panel = NULL;
}

/* Reductions: each piece has a result of its own, and the director takes them in order. */

static const char *results_name(Writer *writer, const Datum *datum)
{
    return writer_variable(writer, scribe_type(&writer->scribe, datum->type),
                           arena_printf(writer->arena, "kapok_results%d", datum->id),
                           arena_printf(writer->arena, "0:%d", KAPOK_MOST_PIECES - 1));
}

static bool is_reduced_in(const Datum *datum, const Step *step)
{
    return datum->reduction && datum->users & step->actions;
}

static void begin_reduction(Writer *task, const Datum *datum)
{
    const char *name = writer_variable(task, scribe_type(&task->scribe, datum->type),
                                       arena_printf(task->arena, "kapok_own%d", datum->id), "");

    lines_add(task->lines, "%s = %s", name,
              datum->reduction == REDUCE_SUM ? "0" : writer_datum(task, datum));
    hand_array(task, results_name(task, datum), NULL);
    task->holders[datum->id] = (Holder){.name = name};
}

static void merge_reduction(Writer *writer, const Datum *datum)
{
    static const char *const forms[] = {
        [REDUCE_IF_GT] = ">",  [REDUCE_IF_GE] = ">=", [REDUCE_IF_LT] = "<",
        [REDUCE_IF_LE] = "<=", [REDUCE_MAX] = "max",  [REDUCE_MIN] = "min"};
    const char *name = writer_datum(writer, datum), *form = forms[datum->reduction];
    const char *result = arena_printf(writer->arena, "%s(kapok_task)", results_name(writer, datum));

    lines_open(writer->lines, "do %s = 0, kapok_pieces(-1) - 1",
               writer_integer(writer, "kapok_task"));
    if (datum->reduction == REDUCE_SUM)
        lines_add(writer->lines, "%s = %s + %s", name, name, result);
    else if (datum->reduction >= REDUCE_IF_GT)
        lines_add(writer->lines, "if (%s %s %s) %s = %s", result, form, name, name, result);
    else
        lines_add(writer->lines, "%s = %s(%s, %s)", name, form, name, result);
    lines_close(writer->lines, "end do");
}

/* Tasks */

static void hand_over(const Writer *director, Writer *task, const Step *step)
{
    hand_array(task, writer_variable(task, "integer(8)", "kapok_state", "*"), NULL);
    for (int number = 0; number < FIRST_GIVEN + task->nest->given.count; number++)
        if (number < 2 * step->strips.window || number >= FIRST_GIVEN)
            hand_variable(task, linear_parameter_name(task->arena, number));
    hand_strips(task, &step->strips);
    if (step->kind == STEP_WAVES) {
        hand_strips(task, &step->across);
        hand_variable(task, "kapok_wave");
        hand_variable(task, "kapok_start");
    }
    VEC_EACH (datum, task->nest->data)
        if (director->holders[(*datum)->id].name && (*datum)->users & step->actions)
            hand_temporary(task, &director->holders[(*datum)->id]);
        else if (is_reduced_in(*datum, step))
            begin_reduction(task, *datum);
}

static const char *joined(Arena *arena, const StringList *items)
{
    const char *text = "";

    VEC_EACH (item, *items)
        text = comma_joined(arena, text, *item);
    return text;
}

static Handover write_task_kernel(const Writer *director, const Step *step, const char *name)
{
    Handover handover = {0};
    Writer task;

    writer_begin(&task, director->scribe.generator, director);
    task.handover = &handover;
    const char *dummies = declare_common_dummies(&task);
    hand_over(director, &task, step);
    lines_open(task.lines, "do %s = kapok_piece(1), kapok_piece(2) - 1",
               writer_integer(&task, "kapok_task"));
    select_window(&task, &step->strips,
                  step->kind == STEP_WAVES ? "kapok_start + kapok_task" : "kapok_task");
    if (step->kind == STEP_WAVES)
        select_window(&task, &step->across, "kapok_wave - kapok_start - kapok_task");
    write_step(&task, step->children.items[0]);
    lines_close(task.lines, "end do");
    VEC_EACH (datum, task.nest->data)
        if (is_reduced_in(*datum, step))
            lines_add(task.lines, "%s(kapok_piece(3)) = %s", results_name(&task, *datum),
                      writer_datum(&task, *datum));
    writer_end(&task, name,
               comma_joined(task.arena, dummies, joined(task.arena, &handover.arrays)));
    return handover;
}

/* Fills in the runtime's table, and returns the kernel's actual arguments. */
static const char *write_table(Writer *writer, const Handover *handover, int *count)
{
    const Generator *generator = writer->scribe.generator;

    *count = generator->arguments.count + generator->outline->inputs.count;
    lines_add(writer->lines, "kapok_table(:, :%d) = 0",
              *count + writer->buffers.count + handover->arrays.count);
    const char *actuals = comma_joined(writer->arena, originals_of(writer),
                                       write_buffer_rows(generator, writer->lines, count));
    for (int i = 0; i < handover->arrays.count; i++) {
        const char *size = handover->sizes.items[i];
        ++*count;
        if (size)
            write_scratch_row(writer->lines, *count, size);
        actuals =
            comma_joined(writer->arena, actuals, size ? "kapok_table" : handover->arrays.items[i]);
    }
    return actuals;
}

static void reserve_room(Writer *writer, const Handover *handover)
{
    Arena *arena = writer->arena;
    const char *sizes = "";
    int64_t fixed = 0;

    VEC_EACH (buffer, writer->buffers)
        fixed += buffer_size(buffer);
    VEC_EACH (size, handover->sizes)
        if (*size)
            sizes = arena_printf(arena, "%s + %s", sizes, *size);
    const char *call = arena_printf(arena, "call %s(%" PRId64 "_8%s, %d_8, kapok_piece(3))",
                                    generator_runtime_name(writer->scribe.generator, "reserve"),
                                    fixed, sizes, writer->buffers.count + handover->sizes.count);
    if ((fixed || *sizes) && g_hash_table_add(writer->declared, (gpointer)call)) {
        lines_add(writer->preparation, "%s", call);
        decline_on_failure(writer);
    }
}

static void write_fork(Writer *writer, const Step *step, const char *count, const char *work)
{
    const Generator *generator = writer->scribe.generator;
    const char *kernel =
        arena_printf(writer->arena, "%s_tasks%d", generator->name, ++*writer->serial);
    Handover handover = write_task_kernel(writer, step, kernel);
    int arguments;
    const char *actuals = write_table(writer, &handover, &arguments);

    reserve_room(writer, &handover);
    writer->most_arguments = MAX(writer->most_arguments, arguments);
    writer->most_integers = MAX(writer->most_integers, handover.integers.count);
    lines_add(writer->declarations, "external %s", kernel);
    lines_add(writer->lines, "kapok_state(:%d) = [%s]", handover.integers.count,
              joined(writer->arena, &handover.integers));
    lines_add(writer->lines, "kapok_job = [%d_8, %s, %d_8, 0_8]",
              KAPOK_MUST_RUN | (generator->outline->min_work ? 0 : KAPOK_EAGER), work, arguments);
    lines_add(writer->lines, "call %s(kapok_job, %s, kapok_pieces)",
              generator_runtime_name(generator, "tasks"), count);
    lines_add(writer->lines, "kapok_run => %s", generator_runtime_name(generator, "fork"));
    lines_add(writer->lines, "call kapok_run(%s, kapok_job, kapok_pieces, kapok_table, %s)", kernel,
              actuals);
    VEC_EACH (datum, writer->nest->data)
        if (is_reduced_in(*datum, step))
            merge_reduction(writer, *datum);
}

static void write_waves(Writer *writer, const Step *step)
{
    Arena *arena = writer->arena;
    const char *down = window_count(writer, &step->strips),
               *across = window_count(writer, &step->across);

    measure_strips(writer, &step->strips);
    measure_strips(writer, &step->across);
    lines_open(writer->lines, "do %s = 0, %s + %s - 2", writer_integer(writer, "kapok_wave"), down,
               across);
    lines_add(writer->lines, "%s = max(0_8, kapok_wave - %s + 1)",
              writer_integer(writer, "kapok_start"), across);
    write_fork(writer, step, arena_printf(arena, "min(%s, kapok_wave + 1) - kapok_start", down),
               arena_printf(arena, "%s/(%s + %s)", step->work, down, across));
    lines_close(writer->lines, "end do");
}

static void write_inside(Writer *writer, const Step *step)
{
    switch (step->kind) {
    case STEP_SCAN:
        if (step->panel)
            write_on_panel(writer, step);
        else
            write_code(writer, &step->code);
        break;
    case STEP_PRODUCT:
        if (step->product->gemm)
            write_gemm(writer, step->product);
        else
            write_product(writer, step);
        break;
    case STEP_SEQUENCE:
        VEC_EACH (child, step->children)
            write_step(writer, *child);
        break;
    case STEP_CHOICE:
        if (step->test)
            write_test(writer, step->condition, step->test);
        lines_open(writer->lines, "if (%s) then", step->test ? "kapok_packs" : step->condition);
        write_step(writer, step->children.items[0]);
        lines_divide(writer->lines, "else");
        write_step(writer, step->children.items[1]);
        lines_close(writer->lines, "end if");
        break;
    case STEP_STRIPS:
        open_strips(writer, &step->strips);
        write_step(writer, step->children.items[0]);
        lines_close(writer->lines, "end do");
        break;
    case STEP_TASKS:
        measure_strips(writer, &step->strips);
        write_fork(writer, step, window_count(writer, &step->strips), step->work);
        break;
    case STEP_WAVES:
        write_waves(writer, step);
        break;
    }
}

void write_step(Writer *writer, const Step *step)
{
    VEC_EACH (placement, step->placements)
        open_holder(writer, placement);
    write_inside(writer, step);
    VEC_EACH (placement, step->placements)
        writer->holders[placement->datum->id] = (Holder){0};
}

static void declare_for_forks(const Writer *writer)
{
    Lines *lines = writer->declarations;

    lines_add(
        lines,
        "integer(8) :: kapok_job(4), kapok_pieces(-1:%d), kapok_table(5, %d), kapok_state(%d)",
        KAPOK_MOST_PIECES, writer->most_arguments, writer->most_integers);
    lines_add(lines, "external %s", generator_runtime_name(writer->scribe.generator, "fork"));
    lines_add(lines, "procedure(), pointer :: kapok_run");
}

void write_schedule(Generator *generator, Lines *lines)
{
    const Schedule *schedule = generator->outline->schedule;
    const ValueList *given = &schedule->nest->given;
    Writer writer;

    writer_begin(&writer, generator, NULL);

    collect_buffers(writer.arena, schedule->root, &writer.buffers);
    const char *dummies = declare_common_dummies(&writer);
    for (int i = 0; i < given->count; i++)
        lines_add(writer.preparation, "%s = %s",
                  writer_integer(&writer, linear_parameter_name(writer.arena, FIRST_GIVEN + i)),
                  print_value(&writer.scribe.printer, given->items[i]));
    write_step(&writer, schedule->root);
    declare_for_forks(&writer);
    writer_end(&writer, arena_printf(writer.arena, "%s_kernel", generator->name), dummies);
    lines_append(lines, writer.routines);
}
