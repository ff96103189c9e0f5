/* In the entry routine: cutting a loop into pieces, giving each its start, and merging their
 * results in order. kapok_pieces(-1) is their number, and kapok_pieces(p) where piece p begins. */
#include "analysis/reduction.h"
#include "emit/entry.h"
#include "kapok/team.h"
#include "plan/interleave.h"

enum {

    VECTOR_GRAIN = 16,
    WORK_PER_MERGED_ELEMENT = 24,
    LEAST_WORK_OF_STAGE = 6000,
    FEWEST_REHEARSED = 48
};

#define EACH_PIECE "do kapok_number = 0, kapok_pieces(-1) - 1"

static const Loop *loop_of(const Entry *entry)
{
    return entry->generator->outline->facts->loop;
}

static Values *values_of(const Entry *entry)
{
    return entry->generator->outline->trace->values;
}

static bool is_array_reduction(const Parameter *parameter)
{
    return parameter->variable->category == CLASS_REDUCTION && parameter->object->leaf->rank;
}

static int grain_of(const Outline *outline)
{
    const Loop *loop = outline->facts->loop;

    if (loop->children.count)
        return outline_interleaving(outline, loop->stmt) ? INTERLEAVED : 1;
    if (loop->calls_math_library)
        return MATH_GRAIN;
    return outline->min_work && !outline->trace->calls.count ? VECTOR_GRAIN : 1;
}

/* Each piece has its own copy of an array that is summed up, so a large one allows few pieces. */
static void limit_pieces(Entry *entry)
{
    const Outline *outline = entry->generator->outline;
    Lines *lines = entry->printer.lines;

    VEC_EACH (parameter, outline->parameters) {
        if (!is_array_reduction(parameter))
            continue;
        /* The merge stores to a whole range, parts of which other threads of a team may own. */
        lines_add(lines, "call %s(kapok_number)",
                  generator_runtime_name(entry->generator, "nested"));
        lines_add(lines, "if (kapok_number /= 0) return");
        const Value *size = value_offset(
            values_of(entry),
            value_subtract(values_of(entry), parameter->footprint.high, parameter->footprint.low),
            1);
        entry_return_unless(
            entry, value_less(values_of(entry), value_constant(values_of(entry), 0), size));
        if (!outline->min_work)
            continue;
        lines_add(lines, "kapok_loop(3) = min(kapok_loop(3), kapok_job(2)/(%d*(%s)))",
                  WORK_PER_MERGED_ELEMENT, print_value(&entry->printer, size));
        lines_add(lines, "if (kapok_loop(3) < 2) return");
    }
}

/* A pipeline hands over between threads in every iteration, and a rehearsal takes as long as
 * several. One that has failed is not tried again. */
static void test_overheads(Entry *entry)
{
    const Outline *outline = entry->generator->outline;

    if (outline->min_work && outline->facts->turn)
        lines_add(entry->printer.lines, "if (kapok_job(2) < %d*kapok_loop(1)) return",
                  LEAST_WORK_OF_STAGE);
    if (!outline->min_work || !outline_is_rehearsed(outline))
        return;
    lines_add(entry->declarations, "logical, save :: kapok_failed = .false.");
    lines_add(entry->printer.lines, "if (kapok_failed .or. kapok_loop(1) < %d) return",
              FEWEST_REHEARSED);
}

static void divide(Entry *entry)
{
    Printer *printer = &entry->printer;
    const Outline *outline = entry->generator->outline;
    const Loop *loop = loop_of(entry);
    Values *values = values_of(entry);
    const Value *places[] = {
        loop->low,
        value_quotient(values, value_add(values, loop->low, loop->high), value_constant(values, 2)),
        loop->high};
    bool even = cost_of_iteration(outline->trace, loop, loop->low) ==
                    cost_of_iteration(outline->trace, loop, loop->high) &&
                cost_of_iteration(outline->trace, loop, loop->low) ==
                    cost_of_iteration(outline->trace, loop, places[1]);
    const char *costs = "";

    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        costs = comma_joined(
            printer->arena, costs,
            even ? "1_8"
                 : print_value(printer, cost_of_iteration(outline->trace, loop, places[i])));
    lines_add(entry->declarations, "integer(8) :: kapok_loop(6), kapok_number, kapok_index");
    lines_add(printer->lines, "kapok_loop = 0");
    lines_fill(
        printer->lines, "kapok_loop", 1, "",
        arena_printf(
            printer->arena, "%s, %d_8, %d_8, %s",
            print_value(printer,
                        value_offset(values, value_subtract(values, loop->high, loop->low), 1)),
            grain_of(outline), KAPOK_MOST_PIECES, costs));
    if (loop->first->count || loop->step->count ||
        outline_parameter(outline, loop->variable)->variable->last_value) {
        lines_add(printer->lines, "kapok_job(5) = %s", print_value(printer, loop->first));
        lines_add(printer->lines, "kapok_job(6) = %s", print_value(printer, loop->step));
    }
    limit_pieces(entry);
    test_overheads(entry);
    owners_describe(entry);
    lines_add(printer->lines, "call %s(kapok_job, kapok_loop, kapok_pieces)",
              generator_runtime_name(entry->generator, "divide"));
}

static void allocate(Entry *entry, const char *array, const char *bounds)
{
    lines_add(entry->printer.lines, "allocate (%s(%s), stat=kapok_number)", array, bounds);
    lines_add(entry->printer.lines, "if (kapok_number /= 0) return");
}

static const char *footprint_range(Entry *entry, const Parameter *parameter)
{
    const char *low = entry_footprint(entry, parameter, false);

    return arena_printf(entry->printer.arena, "%s:%s", low,
                        entry_footprint(entry, parameter, true));
}

static void make_array_parts(Entry *entry, const Parameter *parameter)
{
    Arena *arena = entry->printer.arena;
    const char *parts = entry_name(entry, parameter->object, "part"),
               *range = footprint_range(entry, parameter);
    const char *identity = reduction_identity(&entry->printer, parameter->variable);

    lines_add(entry->declarations, "%s, allocatable :: %s(:, :)",
              print_type(arena, parameter->object->leaf->type, NULL), parts);
    allocate(entry, parts, arena_printf(arena, "%s, 0:kapok_pieces(-1) - 1", range));
    lines_open(entry->printer.lines, EACH_PIECE);
    lines_add(entry->printer.lines, "%s(:, kapok_number) = %s", parts,
              identity
                  ? identity
                  : arena_printf(arena, "%s(%s)", entry_name(entry, parameter->object, ""), range));
    lines_close(entry->printer.lines, "end do");
}

static void make_parts(Entry *entry, const Argument *argument)
{
    const Object *object = argument->parameter->object;
    const Induction *induction = argument->parameter->variable->induction;
    const char *parts = entry_name(entry, object, "part");

    if (argument->kind == ARGUMENT_FLAG)
        lines_add(entry->declarations, "logical(4) :: %s(0:%d)", entry_name(entry, object, "set"),
                  KAPOK_MOST_PIECES - 1);
    if (argument->kind != ARGUMENT_PART)
        return;
    if (object->leaf->rank) {
        make_array_parts(entry, argument->parameter);
        return;
    }
    lines_add(entry->declarations, "%s :: %s(0:%d)",
              print_type(entry->printer.arena, object->leaf->type, NULL), parts,
              KAPOK_MOST_PIECES - 1);
    if (induction && !induction->atom)
        lines_add(entry->printer.lines,
                  "%s(:kapok_pieces(-1) - 1) = %s + (%s)*kapok_pieces(0:kapok_pieces(-1) - 1)",
                  parts, entry_name(entry, object, ""),
                  print_value(&entry->printer, induction->step));
}

/* The survey: one pass over the index for all that depends on the iteration. */

typedef struct Survey {
    Lines *before, *piece, *iteration, *step, *after;
    bool needed;
} Survey;

static void survey_test(Entry *entry, Survey *survey, const Test *test, int number)
{
    Printer *printer = &entry->printer;
    const Loop *loop = loop_of(entry);
    const char *keys = arena_printf(printer->arena, "kapok_keys%d", number);

    survey->needed = true;
    printer->lines = test->kind == TEST_EACH ? survey->iteration : survey->before;
    if (test->kind == TEST_EACH) {
        lines_open(printer->lines, "if (kapok_index < %s) then", print_value(printer, loop->high));
        entry_return_unless(entry, test->value);
        lines_close(printer->lines, "end if");
        return;
    }
    lines_add(entry->declarations, "integer(8), allocatable :: %s(:)", keys);
    const char *low = print_value(printer, loop->low);
    allocate(entry, keys,
             arena_printf(printer->arena, "%s:%s", low, print_value(printer, loop->high)));
    lines_add(survey->iteration, "%s(kapok_index) = %s", keys, print_value(printer, test->value));
    lines_add(survey->after, "call %s(%s, kapok_loop(1), kapok_number)",
              generator_runtime_name(entry->generator, "distinct"), keys);
    lines_add(survey->after, "if (kapok_number == 0) return");
}

static void survey_parameter(Entry *entry, Survey *survey, const Parameter *parameter)
{
    const Induction *induction = parameter->variable->induction;
    const Object *object = parameter->object;

    for (int upper = 0; upper < 2; upper++) {
        const Value *end = upper ? parameter->footprint.high : parameter->footprint.low;
        const char *name = entry_name(entry, object, upper ? "high" : "low");
        if (!end || !end->depth)
            continue;
        survey->needed = true;
        lines_add(entry->declarations, "integer(8) :: %s", name);
        lines_add(survey->before, "%s = %s4503599627370496_8", name, upper ? "-" : "");
        lines_add(survey->iteration, "%s = %s(%s, %s)", name, upper ? "max" : "min", name,
                  print_value(&entry->printer, end));
    }
    if (!induction || !induction->atom)
        return;
    const char *now = entry_name(entry, object, "now");
    survey->needed = true;
    lines_add(entry->declarations, "integer(8) :: %s", now);
    lines_add(survey->before, "%s = %s", now, entry_name(entry, object, ""));
    lines_add(survey->piece, "%s(kapok_number) = %s", entry_name(entry, object, "part"), now);
    lines_add(survey->step, "%s = %s + (%s)", now, now,
              print_value(&entry->printer, induction->step));
}

static void write_survey(Entry *entry)
{
    Arena *arena = entry->printer.arena;
    const Outline *outline = entry->generator->outline;
    Lines *lines = entry->printer.lines;
    Survey survey = {lines, lines_new(arena), lines_new(arena), lines_new(arena), lines_new(arena),
                     false};

    for (int i = 0; i < outline->tests.count; i++)
        if (outline->tests.items[i].kind != TEST_ONCE)
            survey_test(entry, &survey, &outline->tests.items[i], i + 1);
    entry->printer.lines = lines;
    VEC_EACH (parameter, outline->parameters)
        survey_parameter(entry, &survey, parameter);
    if (!survey.needed)
        return;
    const char *low = print_value(&entry->printer, loop_of(entry)->low);
    lines_open(lines, EACH_PIECE);
    lines_append(lines, survey.piece);
    lines_open(
        lines,
        "do kapok_index = %s + kapok_pieces(kapok_number), %s + kapok_pieces(kapok_number + 1) - 1",
        low, low);
    lines_append(lines, survey.iteration);
    lines_append(lines, survey.step);
    lines_close(lines, "end do");
    lines_close(lines, "end do");
    lines_append(lines, survey.after);
}

void pieces_prepare(Entry *entry)
{
    divide(entry);
    VEC_EACH (argument, entry->generator->arguments)
        make_parts(entry, argument);
    write_survey(entry);
}

/* Merging */

static const char *combination(Arena *arena, ReductionKind kind, const char *total,
                               const char *part)
{
    const char *symbol = reduction_symbol(kind);

    return g_ascii_isalpha(*symbol) ? arena_printf(arena, "%s(%s, %s)", symbol, total, part)
                                    : arena_printf(arena, "%s %s %s", total, symbol, part);
}

static void take_part(Entry *entry, const Object *object)
{
    lines_add(entry->printer.lines, "%s = %s(kapok_number)", entry_name(entry, object, ""),
              entry_name(entry, object, "part"));
}

/* A piece that assigned to the variable wins, if it also beats those before it. */
static void merge_flagged(Entry *entry, const Variable *variable)
{
    const Object *object = variable->object;
    Lines *lines = entry->printer.lines;
    const char *beats =
        !variable->reduction
            ? ""
            : arena_printf(entry->printer.arena, " .and. %s(kapok_number) %s %s",
                           entry_name(entry, object, "part"), reduction_symbol(variable->reduction),
                           entry_name(entry, object, ""));

    lines_open(lines, "if (%s(kapok_number)%s) then", entry_name(entry, object, "set"), beats);
    VEC_EACH (parameter, entry->generator->outline->parameters)
        if (parameter->variable == variable || parameter->variable->leader == variable)
            take_part(entry, parameter->object);
    lines_close(lines, "end if");
}

static void merge_parameter(Entry *entry, const Parameter *parameter)
{
    Arena *arena = entry->printer.arena;
    const Variable *variable = parameter->variable;
    const char *total = entry_name(entry, parameter->object, ""),
               *parts = entry_name(entry, parameter->object, "part");
    bool array = is_array_reduction(parameter);

    if (variable->category != CLASS_REDUCTION && !variable_has_flag(variable)) {
        if (variable_is_local(variable) && variable->last_value == LAST_ITERATION)
            lines_add(entry->printer.lines, "%s = %s(kapok_pieces(-1) - 1)", total, parts);
        return;
    }
    if (array)
        total = arena_printf(arena, "%s(lbound(%s, 1, 8):ubound(%s, 1, 8))", total, parts, parts);
    lines_open(entry->printer.lines, EACH_PIECE);
    if (variable_has_flag(variable))
        merge_flagged(entry, variable);
    else
        lines_add(
            entry->printer.lines, "%s = %s", total,
            combination(arena, variable->reduction, total,
                        arena_printf(arena, "%s(%skapok_number)", parts, array ? ":, " : "")));
    lines_close(entry->printer.lines, "end do");
}

void pieces_merge(Entry *entry)
{
    const Outline *outline = entry->generator->outline;
    const Object *index = loop_of(entry)->variable;

    if (outline->min_work && outline_is_rehearsed(outline))
        lines_add(entry->printer.lines, "if (kapok_job(4) == 2) kapok_failed = .true.");
    VEC_EACH (parameter, outline->parameters)
        if (parameter->object != index)
            merge_parameter(entry, parameter);
    if (outline_parameter(outline, index)->variable->last_value)
        lines_add(entry->printer.lines, "%s = kapok_job(5) + kapok_job(6)*kapok_loop(1)",
                  entry_name(entry, index, ""));
}
