/* The entry routine: run-time tests, the table of arguments, and the fork. */
#include "emit/entry.h"

#include "emit/schedule.h"
#include "kapok/team.h"

#include <inttypes.h>

#define LABEL_OF_DIRECT_CALL 1
#define LABEL_OF_MERGE 2

/* Stands for the end of an array that has none: more than any address space holds. */
#define FAR_END "4503599627370496_8"

const char *entry_name(const Entry *entry, const Object *object, const char *suffix)
{
    return generator_object_name(entry->generator, object, suffix);
}

static const char *load_text(Entry *entry, const Atom *load)
{
    Printer *printer = &entry->printer;
    const Outline *outline = entry->generator->outline;
    const Object *object = load->object;
    const Value *subscripts[MAX_RANK];
    const char *text = "";

    for (int d = 0; d < object->leaf->rank; d++)
        subscripts[d] = load_subscript(outline->trace->values, load, d);
    if (outline_parameter(outline, object)->reach != REACH_MODULE)
        text = print_value(printer, object_offset(outline->trace->values, object, subscripts));
    else
        for (int d = 0; d < object->leaf->rank; d++)
            text = comma_joined(printer->arena, text, print_value(printer, subscripts[d]));
    return arena_printf(printer->arena, "%s(%s)", entry_name(entry, object, ""), text);
}

static const char *entry_atom_hook(Printer *printer, const Atom *atom)
{
    Entry *entry = (Entry *)printer;

    switch (atom->kind) {
    case ATOM_START:
        return entry_name(entry, atom->object, "");
    case ATOM_COUNTER:
        return entry_name(entry, atom->object, "now");
    case ATOM_INDEX:
        return "kapok_index";
    case ATOM_LOAD:
        return load_text(entry, atom);
    default:
        return generator_input_name(entry->generator, atom);
    }
}

void entry_return_unless(Entry *entry, const Value *condition)
{
    const Atom *atom = value_lone_atom(condition);

    if (atom && atom->kind == ATOM_AND) {
        entry_return_unless(entry, atom->args[0]);
        entry_return_unless(entry, atom->args[1]);
    } else if (!value_is(condition, 1)) {
        lines_add(entry->printer.lines, "if (%s) %s",
                  print_condition(&entry->printer,
                                  value_not(entry->generator->outline->trace->values, condition)),
                  entry->give_up);
    }
}

/* Declarations */

static const char *flat_declaration(const Entry *entry, const Parameter *parameter,
                                    const char *last)
{
    Arena *arena = entry->printer.arena;
    const Symbol *leaf = parameter->object->leaf;
    const char *name = entry_name(entry, parameter->object, "");

    if (parameter_is_opaque(parameter))
        return arena_printf(arena, "integer(1) :: %s(*)", name);
    return arena_printf(arena, "%s :: %s%s", print_type(arena, leaf->type, NULL), name,
                        leaf->rank ? arena_printf(arena, "(0:%s)", last) : "");
}

static void declare_common(Entry *entry, const Parameter *parameter)
{
    const Symbol *root = parameter->object->root;
    const Parameter *first = entry->generator->outline->parameters.items;
    Lines *lines = entry->declarations;

    while (first->reach != REACH_COMMON || first->object->root->storage != root->storage)
        first++;
    const char *block = entry_name(entry, first->object, "block");
    if (first == parameter) {
        lines_add(lines, "integer(1) :: %s(0:%" PRId64 "_8)", block, root->storage->size - 1);
        lines_add(lines, "common /%s/ %s", root->storage->name, block);
    }
    lines_add(lines, "%s",
              flat_declaration(entry, parameter,
                               arena_printf(entry->printer.arena, "%" PRId64 "_8",
                                            root->size / root->type->size - 1)));
    lines_add(lines, "equivalence (%s, %s(%" PRId64 "_8))",
              entry_name(entry, parameter->object, ""), block, root->offset);
}

static void declare_parameter(Entry *entry, const Parameter *parameter)
{
    const Symbol *root = parameter->object->root;
    const char *name = entry_name(entry, parameter->object, "");

    if (parameter->reach == REACH_HOST || (parameter->reach == REACH_OWN && !root->rank))
        lines_add(entry->declarations, "%s", flat_declaration(entry, parameter, "*"));
    if (parameter->reach == REACH_COMMON)
        declare_common(entry, parameter);
    if (parameter->reach == REACH_MODULE)
        lines_add(entry->uses, "use %s, only: %s => %s", root->unit->name, name, root->name);
    if (parameter->reach == REACH_MODULE && root->allocatable)
        lines_add(entry->printer.lines, "if (.not. allocated(%s)) return", name);
}

/* Returns the dummies. */
static const char *declare_all(Entry *entry)
{
    const Generator *generator = entry->generator;
    const char *dummies = "";

    VEC_EACH (parameter, generator->outline->parameters) {
        declare_parameter(entry, parameter);
        if (parameter->reach == REACH_HOST)
            dummies =
                comma_joined(generator->arena, dummies, entry_name(entry, parameter->object, ""));
    }
    VEC_EACH (input, generator->outline->inputs) {
        const char *name = generator_input_name(generator, *input);
        lines_add(entry->declarations, "integer(8) :: %s", name);
        if (outline_host_supplies(generator->outline, *input))
            dummies = comma_joined(generator->arena, dummies, name);
        else
            lines_add(entry->printer.lines, "%s = %s(%s, %d, 8)", name,
                      (*input)->kind == ATOM_LOWER ? "lbound" : "ubound",
                      entry_name(entry, (*input)->object, ""), (*input)->number + 1);
    }
    return dummies;
}

/* The table of arguments */

const char *entry_footprint(Entry *entry, const Parameter *parameter, bool upper)
{
    const Value *end = upper ? parameter->footprint.high : parameter->footprint.low;

    if (end && end->depth)
        return entry_name(entry, parameter->object, upper ? "high" : "low");
    return end ? print_value(&entry->printer, end) : upper ? NULL : "0_8";
}

static const char *footprint_in_bytes(Entry *entry, const Parameter *parameter)
{
    Arena *arena = entry->printer.arena;
    int64_t size = parameter->object->leaf->type->size;
    const char *low = entry_footprint(entry, parameter, false),
               *high = entry_footprint(entry, parameter, true);

    if (!parameter->object->leaf->rank)
        return arena_printf(arena, "0_8, %" PRId64 "_8", size);
    return arena_printf(
        arena, "%s, %s",
        g_str_equal(low, "0_8") ? low : arena_printf(arena, "%" PRId64 "*(%s)", size, low),
        high ? arena_printf(arena, "%" PRId64 "*(%s + 1)", size, high) : FAR_END);
}

static int64_t mask_of(const Generator *generator, const ObjectList *objects)
{
    int64_t mask = 0;

    for (int i = 0; i < generator->arguments.count; i++) {
        const Argument *argument = &generator->arguments.items[i];
        VEC_EACH (object, *objects)
            if (argument->kind == ARGUMENT_ORIGINAL && argument->parameter->object == *object)
                mask |= INT64_C(1) << i % KAPOK_RIVAL_BITS;
    }
    return mask;
}

static int roles_of_original(const Variable *variable)
{
    if (variable->category != CLASS_PRIVATE || variable_is_local(variable))
        return 0;
    return KAPOK_PRIVATE | (variable->rehearsed ? KAPOK_WATCHED : 0) |
           (variable->first_value ? KAPOK_COPY_IN : 0) | (variable->last_value ? KAPOK_LAST : 0);
}

static bool is_temporary(const Parameter *parameter)
{
    return parameter->reach == REACH_OWN && parameter->object->leaf->rank;
}

static const char *temporary_row(Entry *entry, const Object *object)
{
    const Value *last =
        object_offset(entry->generator->outline->trace->values, object, object->upper);

    return arena_printf(entry->printer.arena, "%d_8, 0_8, %" PRId64 "*(%s + 1), 0_8, 0_8",
                        KAPOK_SHARED_SCRATCH, object->leaf->type->size,
                        print_value(&entry->printer, last));
}

/* NULL if the runtime has nothing to do for it. */
static const char *table_row(Entry *entry, const Argument *argument)
{
    Arena *arena = entry->printer.arena;
    const Parameter *parameter = argument->parameter;
    const Symbol *leaf = parameter->object->leaf;
    int roles =
        roles_of_original(parameter->variable) | (parameter->is_updated ? KAPOK_UPDATED : 0);

    switch (argument->kind) {
    case ARGUMENT_ORIGINAL:
        if (is_temporary(parameter))
            return temporary_row(entry, parameter->object);
        if (!roles && !parameter->is_rival)
            return NULL;
        return arena_printf(arena, "%d_8, %s, %" PRId64 "_8, %" PRId64 "_8", roles,
                            footprint_in_bytes(entry, parameter),
                            mask_of(entry->generator, &parameter->rivals),
                            mask_of(entry->generator, &parameter->twins));
    case ARGUMENT_PART:
        return arena_printf(arena, "%d_8, %s, 0_8, 0_8", KAPOK_PER_PIECE,
                            footprint_in_bytes(entry, parameter));
    case ARGUMENT_FLAG:
        return arena_printf(arena, "%d_8, 0_8, 4_8, 0_8, 0_8", KAPOK_PER_PIECE);
    default:
        return arena_printf(arena, "%d_8, 0_8, %" PRId64 "_8, 0_8, 0_8", KAPOK_SCRATCH,
                            LOG_CAPACITY * (argument->kind == ARGUMENT_TERMS
                                                ? leaf->type->size
                                                : 8 * (int64_t)leaf->rank));
    }
}

static const char *actual_for(const Entry *entry, const Argument *argument)
{
    if (argument->kind >= ARGUMENT_TERMS || is_temporary(argument->parameter))
        return "kapok_table";
    return entry_name(entry, argument->parameter->object,
                      argument->kind == ARGUMENT_PART   ? "part"
                      : argument->kind == ARGUMENT_FLAG ? "set"
                                                        : "");
}

/* Where the fork is not reached, or fails, the kernel runs here as one piece. */
static void write_direct_call(Entry *entry, const char *actuals)
{
    Printer *printer = &entry->printer;
    const Outline *outline = entry->generator->outline;
    const Loop *loop = outline->facts->loop;
    const char *trips = print_value(printer, loop_trips(outline->trace->values, loop));
    const char *first = print_value(printer, loop->first);

    lines_add(printer->lines, "if (kapok_job(4) /= 0) goto %d", LABEL_OF_MERGE);
    lines_label(printer->lines, LABEL_OF_DIRECT_CALL);
    lines_add(printer->lines, "kapok_pieces(-1) = 1");
    lines_add(printer->lines, "kapok_job(:5) = [0_8, %s, 0_8, %s, %s]", trips, first,
              print_value(printer, loop->step));
    lines_add(printer->lines, "kapok_run => %s_kernel", entry->generator->name);
    lines_add(printer->lines, "call kapok_run(%s)",
              comma_joined(printer->arena, "kapok_job", actuals));
    lines_label(printer->lines, LABEL_OF_MERGE);
    lines_add(printer->lines, "continue");
}

/* The runtime is called through a pointer, since the compiler would hold all direct calls in the
 * file to one list of arguments. */
static void write_fork(Entry *entry)
{
    const Generator *generator = entry->generator;
    Lines *lines = entry->printer.lines;
    const char *actuals = "", *fork = generator_runtime_name(generator, "fork");
    int count = generator->arguments.count + generator->outline->inputs.count;

    lines_add(entry->declarations, "external %s, %s_kernel", fork, generator->name);
    lines_add(entry->declarations, "procedure(), pointer :: kapok_run");
    lines_add(lines, "kapok_table = 0");
    for (int i = 0; i < generator->arguments.count; i++) {
        const char *row = table_row(entry, &generator->arguments.items[i]);
        if (row)
            lines_fill(lines, "kapok_table", 1, arena_printf(generator->arena, ", %d", i + 1), row);
        actuals = comma_joined(generator->arena, actuals,
                               actual_for(entry, &generator->arguments.items[i]));
    }
    VEC_EACH (input, generator->outline->inputs)
        actuals = comma_joined(generator->arena, actuals, generator_input_name(generator, *input));
    if (generator->outline->schedule) {
        actuals =
            comma_joined(generator->arena, actuals, write_buffer_rows(generator, lines, &count));
        lines_add(lines, "kapok_job(3) = %d", count);
        lines_add(lines, "kapok_pieces(-1) = 1");
    }
    lines_add(entry->declarations, "integer(8) :: kapok_table(5, %d)", count + 1);
    if (outline_is_rehearsed(generator->outline)) {
        lines_add(entry->declarations, "external %s_rehearsal", generator->name);
        actuals = comma_joined(generator->arena, actuals,
                               arena_printf(generator->arena, "%s_rehearsal", generator->name));
    }
    lines_add(lines, "kapok_run => %s", fork);
    const ArrayRun *run = generator->outline->run;
    if (run && run->phase)
        lines_open(lines, "do %s = 1, %d",
                   entry_name(entry, trace_find_symbol(generator->outline->trace, run->phase), ""),
                   run->phases);
    lines_add(lines, "call kapok_run(%s_kernel, %s)", generator->name,
              comma_joined(generator->arena, "kapok_job, kapok_pieces, kapok_table", actuals));
    if (generator->outline->stands_alone ||
        generator->outline->least_work < generator->outline->min_work)
        write_direct_call(entry, actuals);
    else
        lines_add(lines, "if (kapok_job(4) == 0) return");
    if (run && run->phase)
        lines_close(lines, "end do");
}

static int manner_of(const Outline *outline)
{
    bool awaits = outline->trace->error_branches.count;

    VEC_EACH (parameter, outline->parameters)
        awaits |= parameter->variable->category == CLASS_ORDERED_SUM;
    return (outline->min_work ? 0 : KAPOK_EAGER) |
           (outline_is_rehearsed(outline) ? KAPOK_REHEARSED : 0) |
           (outline->facts && outline->facts->turn ? KAPOK_STEPWISE : 0) |
           (awaits ? KAPOK_IN_ORDER : 0) | (outline->schedule ? KAPOK_DIRECTS : 0) |
           (outline->owners ? KAPOK_OWNED : 0);
}

/* A load that every iteration makes is safe only once there are iterations. */
static void write_tests(Entry *entry)
{
    const Generator *generator = entry->generator;
    const Outline *outline = generator->outline;
    Values *values = outline->trace->values;
    const Loop *loop =
        outline->facts || outline->first == outline->last ? outline->trace->loops.items[0] : NULL;
    Lines *lines = entry->printer.lines;

    if (loop)
        entry_return_unless(
            entry, value_at_most(values, value_offset(values, loop->low, outline->facts != NULL),
                                 loop->high));
    lines_add(lines, "kapok_job = 0");
    lines_fill(lines, "kapok_job", 1, "",
               arena_printf(generator->arena, "%d_8, %s, %d_8", manner_of(outline),
                            print_value(&entry->printer, outline->work),
                            generator->arguments.count + outline->inputs.count +
                                outline_is_rehearsed(outline)));
    if (outline->min_work && outline->work->count)
        lines_add(lines, "if (kapok_job(2) < %" PRId64 "_8) %s", outline->least_work,
                  entry->give_up);
    VEC_EACH (test, outline->tests)
        if (test->kind == TEST_ONCE)
            entry_return_unless(entry, test->value);
    if (outline->least_work < outline->min_work)
        lines_add(lines, "if (kapok_job(2) < %" PRId64 "_8) goto %d", outline->min_work,
                  LABEL_OF_DIRECT_CALL);
}

void write_entry(Generator *generator, Lines *lines)
{
    Arena *arena = generator->arena;
    Entry entry = {
        {arena, lines_new(arena), generator->outline->unit, .atom_hook = entry_atom_hook},
        generator,
        lines_new(arena),
        lines_new(arena),
        generator->outline->stands_alone ? "goto " G_STRINGIFY(LABEL_OF_DIRECT_CALL) : "return"};

    lines_add(entry.printer.lines, "kapok_done = .false.");
    lines_add(entry.printer.lines, "if (kapok_live == 0) %s", entry.give_up);
    const char *dummies = declare_all(&entry);
    write_tests(&entry);
    if (generator->outline->facts)
        pieces_prepare(&entry);
    write_fork(&entry);
    if (generator->outline->facts)
        pieces_merge(&entry);

    lines_open(lines, "recursive logical function %s(%s) result(kapok_done)", generator->name,
               dummies);
    lines_append(lines, entry.uses);
    lines_add(lines, "implicit none");
    lines_add(lines, "integer(4) :: kapok_live");
    lines_add(lines, "common /%s/ kapok_live", generator_runtime_name(generator, "linked"));
    lines_add(lines, "integer(8) :: kapok_job(6), kapok_pieces(-1:%d)",
              owners_last_word(generator->outline));
    lines_append(lines, entry.declarations);
    lines_append(lines, entry.printer.lines);
    lines_add(lines, "kapok_done = .true.");
    lines_close(lines, "end function");
}
