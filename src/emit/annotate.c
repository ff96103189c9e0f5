/* Output that only adds lines: OpenMP directives, and what they need under the "!$" sentinel. */
#include "analysis/reduction.h"
#include "emit/generator.h"

#include <inttypes.h>

typedef struct Annotation {
    HostPrinter host;
    const char *name;
    const char *of_team, *of_loop; /* clauses */
    Lines *declarations, *before, *merge, *after;
    bool merges_in_order;
} Annotation;

static void add_line(Lines *lines, Arena *arena, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static void add_line(Lines *lines, Arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    lines_directive(lines, "$", arena_vprintf(arena, format, arguments));
    va_end(arguments);
}

static void add_clause(Annotation *annotation, const char **clauses, const char *opening,
                       const char *item)
{
    *clauses = arena_printf(annotation->host.printer.arena, "%s %s%s)", *clauses, opening, item);
}

/* MAX and MIN clauses lose a NaN that the variable starts with, and the sign of the first zero.
 * So each thread keeps its own, and they are compared in the order of the iterations. */
static void merge_in_order(Annotation *annotation, const Variable *variable, const char *name)
{
    Arena *arena = annotation->host.printer.arena;
    const char *kept = arena_printf(arena, "%s_%d", annotation->name, variable->object->id);

    annotation->merges_in_order = true;
    add_line(annotation->declarations, arena, "%s :: %s",
             print_type(arena, variable->object->leaf->type, NULL), kept);
    add_line(annotation->before, arena, "%s = %s", kept, name);
    add_clause(annotation, &annotation->of_team, "firstprivate(", name);
    add_line(annotation->merge, arena, "if (%s %s %s) %s = %s", name,
             reduction_symbol(variable->reduction), kept, kept, name);
    add_line(annotation->after, arena, "%s = %s", name, kept);
}

static void add_reduction(Annotation *annotation, const Variable *variable, const char *name)
{
    const char *symbol = reduction_symbol(variable->reduction);

    if (reduction_compares(variable->reduction) &&
        variable->object->leaf->type->base != TYPE_INTEGER) {
        merge_in_order(annotation, variable, name);
        return;
    }
    if (reduction_compares(variable->reduction))
        symbol = *symbol == '>' ? "max" : "min";
    add_clause(annotation, &annotation->of_loop,
               arena_printf(annotation->host.printer.arena, "reduction(%s:", symbol), name);
}

static void add_variable(Annotation *annotation, const Variable *variable)
{
    const Loop *loop = annotation->host.outline->facts->loop;
    Printer *printer = &annotation->host.printer;
    bool constant;

    if (variable->category <= CLASS_SHARED)
        return;
    const char *name = host_name(&annotation->host, variable->object);
    if (variable->category == CLASS_REDUCTION) {
        add_reduction(annotation, variable, name);
    } else if (variable_is_flag(variable, &constant)) {
        add_clause(annotation, &annotation->of_loop,
                   constant ? "reduction(.or.:" : "reduction(.and.:", name);
    } else if (variable->object != loop->variable) {
        bool starts = variable->first_value || variable->last_value;
        add_clause(annotation, &annotation->of_loop, starts ? "firstprivate(" : "private(", name);
        if (variable->last_value)
            add_clause(annotation, &annotation->of_loop, "lastprivate(", name);
    } else if (variable->last_value) {
        /* LASTPRIVATE says nothing of a loop without iterations. */
        const char *first = arena_printf(printer->arena, "%s_first", annotation->name);
        add_line(annotation->declarations, printer->arena, "integer(8) :: %s", first);
        add_line(
            annotation->before, printer->arena, "%s = %s", first,
            print_value(printer,
                        loop_variable_at(
                            annotation->host.outline->trace->values, loop,
                            value_add(annotation->host.outline->trace->values, loop->low,
                                      loop_trips(annotation->host.outline->trace->values, loop)))));
        add_line(annotation->after, printer->arena, "%s = %s", name, first);
    }
}

static const char *both(Arena *arena, const char *conditions, const char *more)
{
    return *conditions ? arena_printf(arena, "%s .and. %s", conditions, more) : more;
}

static const char *address_of_end(Annotation *annotation, const Parameter *parameter, bool upper)
{
    Values *values = annotation->host.outline->trace->values;
    const Value *element =
        upper ? value_offset(values, parameter->footprint.high, 1) : parameter->footprint.low;

    return arena_printf(
        annotation->host.printer.arena, "loc(%s) + (%s)",
        host_name(&annotation->host, parameter->object),
        print_value(&annotation->host.printer,
                    value_scale(values, element, parameter->object->leaf->type->size)));
}

static const char *overlap_tests(Annotation *annotation, const Parameter *parameter,
                                 const char *conditions)
{
    Arena *arena = annotation->host.printer.arena;

    if (parameter->is_rival && object_may_have_gaps(parameter->object))
        conditions = both(arena, conditions,
                          arena_printf(arena, "is_contiguous(%s)",
                                       host_name(&annotation->host, parameter->object)));
    VEC_EACH (object, parameter->rivals) {
        const Parameter *rival = outline_parameter(annotation->host.outline, *object);
        conditions = both(arena, conditions,
                          arena_printf(arena, "(%s <= %s .or. %s <= %s)",
                                       address_of_end(annotation, parameter, true),
                                       address_of_end(annotation, rival, false),
                                       address_of_end(annotation, rival, true),
                                       address_of_end(annotation, parameter, false)));
    }
    return conditions;
}

static void add_condition(Annotation *annotation)
{
    const Outline *outline = annotation->host.outline;
    Printer *printer = &annotation->host.printer;
    Values *values = outline->trace->values;
    const Value *enough =
        value_at_most(values, value_constant(values, outline->min_work), outline->work);
    const char *conditions =
        outline->min_work && enough->count && outline_host_can_compute(outline, enough)
            ? print_condition(printer, enough)
            : "";

    VEC_EACH (test, outline->tests)
        conditions = both(printer->arena, conditions, print_condition(printer, test->value));
    VEC_EACH (parameter, outline->parameters)
        conditions = overlap_tests(annotation, parameter, conditions);
    if (*conditions)
        add_clause(annotation, &annotation->of_team, "if(", conditions);
}

static const char *schedule_of(const Annotation *annotation)
{
    const Outline *outline = annotation->host.outline;
    const Loop *loop = outline->facts->loop;

    if (annotation->merges_in_order)
        return "static";
    if (loop->calls_math_library && !loop->children.count)
        return "static, 64";
    return cost_of_iteration(outline->trace, loop, loop->low) ==
                   cost_of_iteration(outline->trace, loop, loop->high)
               ? "static"
               : "dynamic";
}

static void write_ordered_merge(Annotation *annotation, Lines *lines)
{
    Arena *arena = annotation->host.printer.arena;

    add_line(annotation->declarations, arena, "integer :: %s_thread", annotation->name);
    lines_directive(lines, "$omp", "do ordered schedule(static, 1)");
    add_line(lines, arena, "do %s_thread = 1, omp_get_num_threads()", annotation->name);
    lines_directive(lines, "$omp", "ordered");
    lines_append(lines, annotation->merge);
    lines_directive(lines, "$omp", "end ordered");
    add_line(lines, arena, "end do");
    lines_directive(lines, "$omp", "end parallel");
}

bool write_annotation(Arena *arena, const Outline *outline, Edits *edits, const char *name,
                      Lines *declarations)
{
    Annotation annotation = {host_printer(arena, outline),
                             name,
                             "",
                             "",
                             declarations,
                             lines_new(arena),
                             lines_new(arena),
                             .after = lines_new(arena)};
    Lines *after = lines_new(arena);

    VEC_EACH (parameter, outline->parameters)
        add_variable(&annotation, parameter->variable);
    add_condition(&annotation);
    add_clause(&annotation, &annotation.of_loop, "schedule(", schedule_of(&annotation));
    if (annotation.merges_in_order) {
        lines_directive(annotation.before, "$omp",
                        arena_printf(arena, "parallel%s", annotation.of_team));
        lines_directive(annotation.before, "$omp", arena_printf(arena, "do%s", annotation.of_loop));
        write_ordered_merge(&annotation, after);
    } else {
        lines_directive(
            annotation.before, "$omp",
            arena_printf(arena, "parallel do%s%s", annotation.of_team, annotation.of_loop));
    }
    lines_append(after, annotation.after);
    edits_insert_before(edits, &outline->first->source->origin, annotation.before);
    edits_insert_after(edits, &outline->first->end->source->origin, after);
    return annotation.merges_in_order;
}

bool write_saves(Arena *arena, const Unit *unit, Lines *declarations)
{
    const SourceOptions *options = unit->tree->source->options;
    const char *names = "";

    if (options->openmp || options->no_automatic || unit->kind == UNIT_MODULE ||
        unit->kind == UNIT_SUBMODULE)
        return false;
    VEC_EACH (item, unit->scope->symbols) {
        const Symbol *symbol = *item;
        if (symbol->kind == SYMBOL_VARIABLE && symbol->is_static && !symbol->saved &&
            !symbol->allocatable && !symbol->pointer && !symbol->result && !symbol->cray_pointee &&
            !(symbol->storage && symbol->storage->common) &&
            (symbol->rank || symbol->type->base >= TYPE_CHARACTER))
            names = comma_joined(arena, names, symbol->name);
    }
    if (*names)
        add_line(declarations, arena, "save %s", names);
    return *names;
}
