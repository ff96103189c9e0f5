/* Steps as Fortran: windows, temporaries, and the forks that run tasks. */
#include "emit/schedule.h"

#include "kapok/team.h"

#include <inttypes.h>

enum { LARGEST_ON_STACK = 1024 };

/* What a set of tasks is handed besides the user's variables: integers, and shared temporaries. */
typedef struct Handover {
    StringList integers; /* as the director names them */
    const char *temporaries;
    int temporary_count;
} Handover;

static void collect_buffers(Arena *arena, const Step *step, BufferList *buffers)
{
    if (step->product)
        product_add_buffers(arena, step->product, buffers);
    VEC_EACH (child, step->children)
        collect_buffers(arena, *child, buffers);
}

const char *write_buffer_rows(const Generator *generator, Lines *lines, int *count)
{
    BufferList buffers = {0};
    const char *actuals = "";

    collect_buffers(generator->arena, generator->outline->schedule->root, &buffers);
    VEC_EACH (buffer, buffers) {
        lines_add(lines, "kapok_table(:, %d) = [%d_8, 0_8, %" PRId64 "_8, 0_8, 0_8]", ++*count,
                  KAPOK_SCRATCH, buffer->rows * buffer->columns * buffer->type->size);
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

/* Temporaries */

static const char *shape_of(const Writer *writer, const Placement *placement, bool from_zero)
{
    Arena *arena = writer->arena;
    const Datum *datum = placement->datum;
    const char *shape = "";

    VEC_EACH (expansion, placement->expansions)
        shape = comma_joined(arena, shape,
                             from_zero ? arena_printf(arena, "0:%d", expansion->most - 1)
                                       : arena_printf(arena, "%s:%s", expansion->range.first,
                                                      expansion->range.last));
    for (int d = 0; d < datum->rank; d++)
        shape =
            comma_joined(arena, shape,
                         arena_printf(arena, "%s:%s", linear_text(arena, &datum->lower[d], NULL),
                                      linear_text(arena, &datum->upper[d], NULL)));
    return shape;
}

static bool has_small_expansions(const Placement *placement)
{
    double count = 1;

    VEC_EACH (expansion, placement->expansions)
        count *= expansion->most;
    return count <= LARGEST_ON_STACK;
}

static bool is_on_heap(const Holder *holder)
{
    return !holder->from_zero || holder->placement->datum->rank;
}

static void open_holder(Writer *writer, const Placement *placement)
{
    Arena *arena = writer->arena;
    const Datum *datum = placement->datum;
    Holder *holder = &writer->holders[datum->id];
    const char *type = scribe_type(&writer->scribe, datum->type);

    *holder = (Holder){placement, arena_printf(arena, "kapok_t%d", ++*writer->serial),
                       placement->expansions.count + datum->rank, has_small_expansions(placement)};
    const char *shape = shape_of(writer, placement, holder->from_zero);
    if (!is_on_heap(holder)) {
        writer_variable(writer, type, holder->name, shape);
        return;
    }
    const char *colons = "";
    for (int d = 0; d < holder->rank; d++)
        colons = comma_joined(arena, colons, ":");
    writer_variable(writer, arena_printf(arena, "%s, allocatable", type), holder->name, colons);
    lines_add(writer->lines, "allocate (%s(%s))", holder->name, shape);
}

static void close_holder(Writer *writer, const Placement *placement)
{
    Holder *holder = &writer->holders[placement->datum->id];

    if (is_on_heap(holder))
        lines_add(writer->lines, "deallocate (%s)", holder->name);
    *holder = (Holder){0};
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

/* Tasks */

static const char *hand_integer(Writer *task, Handover *handover, const char *value)
{
    VEC_PUSH(task->arena, &handover->integers, value);
    return arena_printf(task->arena, "kapok_state(%d)", handover->integers.count);
}

static void hand_variable(Writer *task, Handover *handover, const char *name)
{
    lines_add(task->lines, "%s = %s", writer_integer(task, name),
              hand_integer(task, handover, name));
}

static void hand_strips(Writer *task, Handover *handover, const Strips *strips)
{
    hand_variable(task, handover, end_name(task, strips, false));
    hand_variable(task, handover, end_name(task, strips, true));
    hand_variable(task, handover, width_name(task, strips));
}

static void hand_temporary(Writer *task, Handover *handover, const Holder *holder)
{
    Arena *arena = task->arena;
    const char *shape = "";

    for (int d = 1; d <= holder->rank; d++) {
        const char *lower =
            hand_integer(task, handover, arena_printf(arena, "lbound(%s, %d, 8)", holder->name, d));
        const char *upper =
            hand_integer(task, handover, arena_printf(arena, "ubound(%s, %d, 8)", holder->name, d));
        shape = comma_joined(arena, shape, arena_printf(arena, "%s:%s", lower, upper));
    }
    writer_variable(task, scribe_type(&task->scribe, holder->placement->datum->type), holder->name,
                    shape);
    task->holders[holder->placement->datum->id] = *holder;
    handover->temporaries = comma_joined(arena, handover->temporaries, holder->name);
    handover->temporary_count++;
}

static Handover hand_over(const Writer *director, Writer *task, const Step *step)
{
    Handover handover = {.temporaries = writer_variable(task, "integer(8)", "kapok_state", "*")};

    for (int number = 0; number < FIRST_GIVEN + task->nest->given.count; number++)
        if (number < 2 * step->strips.window || number >= FIRST_GIVEN)
            hand_variable(task, &handover, linear_parameter_name(task->arena, number));
    hand_strips(task, &handover, &step->strips);
    if (step->kind == STEP_WAVES) {
        hand_strips(task, &handover, &step->across);
        hand_variable(task, &handover, "kapok_wave");
        hand_variable(task, &handover, "kapok_start");
    }
    VEC_EACH (datum, task->nest->data)
        if (director->holders[(*datum)->id].name && (*datum)->users & step->actions)
            hand_temporary(task, &handover, &director->holders[(*datum)->id]);
    return handover;
}

static Handover write_task_kernel(const Writer *director, const Step *step, const char *name)
{
    Writer task;

    writer_begin(&task, director->scribe.generator, director);
    const char *dummies = declare_common_dummies(&task);
    Handover handover = hand_over(director, &task, step);
    lines_open(task.lines, "do %s = kapok_piece(1), kapok_piece(2) - 1",
               writer_integer(&task, "kapok_task"));
    select_window(&task, &step->strips,
                  step->kind == STEP_WAVES ? "kapok_start + kapok_task" : "kapok_task");
    if (step->kind == STEP_WAVES)
        select_window(&task, &step->across, "kapok_wave - kapok_start - kapok_task");
    write_step(&task, step->children.items[0]);
    lines_close(task.lines, "end do");
    writer_end(&task, name, comma_joined(task.arena, dummies, handover.temporaries));
    return handover;
}

static const char *joined(Arena *arena, const StringList *items)
{
    const char *text = "";

    VEC_EACH (item, *items)
        text = comma_joined(arena, text, *item);
    return text;
}

/* The entry's fork has given this thread its buffers, so no later one can fail for want of them. */
static void write_fork(Writer *writer, const Step *step, const char *count, const char *work)
{
    Arena *arena = writer->arena;
    const Generator *generator = writer->scribe.generator;
    int number = ++*writer->serial,
        arguments = generator->arguments.count + generator->outline->inputs.count;
    const char *kernel = arena_printf(arena, "%s_tasks%d", generator->name, number);
    Handover handover = write_task_kernel(writer, step, kernel);
    const char *rows = arena_printf(
        arena, "5, %d", arguments + writer->buffers.count + writer->nest->data.count + 1);

    lines_add(writer->declarations, "external %s", kernel);
    writer_variable(writer, "integer(8)", "kapok_job", "6");
    writer_variable(writer, "procedure(), pointer", "kapok_run", "");
    lines_add(writer->lines, "%s = 0", writer_variable(writer, "integer(8)", "kapok_table", rows));
    const char *actuals = comma_joined(arena, originals_of(writer),
                                       write_buffer_rows(generator, writer->lines, &arguments));
    lines_add(writer->lines, "%s(:%d) = [%s]",
              writer_variable(writer, "integer(8)", "kapok_state",
                              arena_printf(arena, "%d", writer->state_size)),
              handover.integers.count, joined(arena, &handover.integers));
    lines_add(writer->lines, "kapok_job = [%d_8, %s, %d_8, 0_8, 0_8, 0_8]",
              generator->outline->min_work ? 0 : KAPOK_EAGER, work,
              arguments + 1 + handover.temporary_count);
    lines_add(writer->lines, "call %s(kapok_job, %s, %s)",
              generator_runtime_name(generator, "tasks"), count,
              writer_variable(writer, "integer(8)", "kapok_pieces",
                              arena_printf(arena, "-1:%d", KAPOK_MOST_PIECES)));
    lines_add(writer->lines, "kapok_run => %s",
              writer_variable(writer, "external", generator_runtime_name(generator, "fork"), ""));
    lines_add(writer->lines, "call kapok_run(%s, kapok_job, kapok_pieces, kapok_table, %s)", kernel,
              comma_joined(arena, actuals, handover.temporaries));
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
        lines_open(writer->lines, "if (%s) then", step->condition);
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
        close_holder(writer, placement);
}

/* Enough for the parameters, two sets of strips, a wave, and the bounds of every temporary. */
static int state_size(const Nest *nest)
{
    int size = MAX_PARAMETERS + 8;

    VEC_EACH (datum, nest->data)
        size += (*datum)->scope ? 2 * ((*datum)->scope->depth + (*datum)->rank) : 0;
    return size;
}

void write_schedule(Generator *generator, Lines *lines)
{
    const Schedule *schedule = generator->outline->schedule;
    const ValueList *given = &schedule->nest->given;
    Writer writer;

    writer_begin(&writer, generator, NULL);
    writer.state_size = state_size(schedule->nest);
    collect_buffers(writer.arena, schedule->root, &writer.buffers);
    const char *dummies = declare_common_dummies(&writer);
    for (int i = 0; i < given->count; i++)
        lines_add(writer.lines, "%s = %s",
                  writer_integer(&writer, linear_parameter_name(writer.arena, FIRST_GIVEN + i)),
                  print_value(&writer.scribe.printer, given->items[i]));
    write_step(&writer, schedule->root);
    writer_end(&writer, arena_printf(writer.arena, "%s_kernel", generator->name), dummies);
    lines_append(lines, writer.routines);
}
