/* The guard in the user's routine: it tries the entry routine, and skips the original statements
 * if that has done their work. */
#include "emit/generator.h"

#include <inttypes.h>
#include <math.h>

/* Packing costs a few additions an element, each way. */
enum { WORK_PER_PACKED_ELEMENT = 40 };
enum { LEAST_COSTLY_WORK = 10, FEWEST_BITS = 3 };

const char *host_name(HostPrinter *host, const Object *object)
{
    if (object->root->generated)
        return arena_printf(host->printer.arena, "(%s)",
                            print_expr(&host->printer, object->root->value));
    return object->designator ? print_expr(&host->printer, object->designator) : object->root->name;
}

static const char *host_atom_hook(Printer *printer, const Atom *atom)
{
    HostPrinter *host = (HostPrinter *)printer;
    const char *subscripts = "";

    if (atom->kind == ATOM_GIVEN)
        return arena_printf(printer->arena, "(%s)", print_expr(printer, atom->expr));
    const char *name = host_name(host, atom->object);
    if (atom->kind == ATOM_START)
        return name;
    if (atom->kind != ATOM_LOAD)
        return arena_printf(printer->arena, "%s(%s, %d, 8)",
                            atom->kind == ATOM_LOWER ? "lbound" : "ubound", name, atom->number + 1);
    for (int d = 0; d < atom->count - 1; d++)
        subscripts = comma_joined(
            printer->arena, subscripts,
            print_value(printer, load_subscript(host->outline->trace->values, atom, d)));
    return arena_printf(printer->arena, "%s(%s)", name, subscripts);
}

HostPrinter host_printer(Arena *arena, const Outline *outline)
{
    return (HostPrinter){{arena, lines_new(arena), outline->unit, .atom_hook = host_atom_hook},
                         outline};
}

typedef struct Guard {
    HostPrinter host;
    Generator *generator;
    Lines *declarations, *copy_back;
    int open_tests;
    bool asks_about_packing;
} Guard;

/* Fortran need not cut a condition short, so each gets an IF of its own. */
static void open_test(Guard *guard, const char *condition)
{
    lines_open(guard->host.printer.lines, "if (%s) then", condition);
    guard->open_tests++;
}

static void test_existence(Guard *guard, const Symbol *symbol, const char *name)
{
    if (symbol->allocatable || symbol->pointer)
        open_test(guard, arena_printf(guard->generator->arena, "%s(%s)",
                                      symbol->pointer ? "associated" : "allocated", name));
}

static void test_path(Guard *guard, const Expr *path)
{
    if (!path)
        return;
    test_path(guard, path->base);
    test_existence(guard, path->symbol, print_expr(&guard->host.printer, path));
}

static const char *corner_element(Arena *arena, const Object *object, const char *name,
                                  const char *bound)
{
    const char *subscripts = "";

    for (int d = 1; d <= object->leaf->rank; d++)
        subscripts =
            comma_joined(arena, subscripts, arena_printf(arena, "%s(%s, %d)", bound, name, d));
    return arena_printf(arena, "%s(%s)", name, subscripts);
}

static const char *corner(Arena *arena, const Object *object, const char *name, const char *bound)
{
    return arena_printf(arena, "transfer(kapok_address(%s), 0_8)",
                        corner_element(arena, object, name, bound));
}

/* Passed whole, a pointer that is ever aimed at a component is copied in and out, even when it is
 * contiguous. The copy would pass every test for overlap. */
static bool goes_by_first_element(const Object *object)
{
    return object->leaf->pointer && object_may_have_gaps(object);
}

/* gfortran takes a pointer to one component of an array of structures for contiguous. */
static void test_span(Guard *guard, const Object *object, const char *name)
{
    Arena *arena = guard->generator->arena;
    Lines *lines = guard->host.printer.lines;
    const char *span = arena_printf(arena, "%s_span%d", guard->generator->name, object->id);

    lines_add(guard->declarations, "integer(8) :: %s", span);
    open_test(guard, arena_printf(arena, "size(%s, kind=8) > 0", name));
    lines_open(lines, "block");
    lines_add(lines, "use, intrinsic :: iso_c_binding, only: kapok_address => c_loc");
    lines_add(lines, "%s = %s - %s", span, corner(arena, object, name, "ubound"),
              corner(arena, object, name, "lbound"));
    lines_close(lines, "end block");
    open_test(guard, arena_printf(arena, "%s == %" PRId64 "*(size(%s, kind=8) - 1)", span,
                                  object->leaf->type->size, name));
}

static void test_layout(Guard *guard, const Parameter *parameter)
{
    const Outline *outline = guard->generator->outline;
    Arena *arena = guard->generator->arena;
    const char *name = host_name(&guard->host, parameter->object);
    const char *condition = arena_printf(arena, "is_contiguous(%s)", name);

    if (parameter->object->path)
        test_path(guard, parameter->object->path);
    else
        test_existence(guard, parameter->object->leaf, name);
    if (!object_may_have_gaps(parameter->object))
        return;
    if (parameter->may_be_packed && outline_host_can_compute(outline, outline->work)) {
        guard->asks_about_packing = true;
        condition = arena_printf(arena, "%s .or. %s_packs(%s, size(%s, kind=8))", condition,
                                 guard->generator->name,
                                 print_value(&guard->host.printer, outline->work), name);
    }
    open_test(guard, condition);
    if (parameter->object->leaf->pointer)
        test_span(guard, parameter->object, name);
}

/* Unpacking writes the whole section, which is safe only outside any team. */
static void write_packing_test(const Generator *generator, Lines *lines)
{
    lines_open(lines, "recursive logical function %s_packs(work, elements) result(packs)",
               generator->name);
    lines_add(lines, "implicit none");
    lines_add(lines, "integer(8) :: work, elements, nested");
    lines_add(lines, "integer(4) :: live");
    lines_add(lines, "common /%s/ live", generator_runtime_name(generator, "linked"));
    lines_add(lines, "nested = 1");
    lines_add(lines, "if (live /= 0) call %s(nested)", generator_runtime_name(generator, "nested"));
    lines_add(lines, "packs = nested == 0%s",
              arena_printf(generator->arena, " .and. work > %d*elements",
                           generator->outline->min_work ? WORK_PER_PACKED_ELEMENT : 1));
    lines_close(lines, "end function");
}

/* The most that a value can be if no integer in it exceeds `size`. Lists those integers. */
static double greatest(Guard *guard, const Value *value, double size, ValueList *integers)
{
    double sum = fabs((double)value->constant);

    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        const Value *own = value_of_atom(guard->generator->outline->trace->values, atom);
        double most = atom->kind < ATOM_PRODUCT ? size : 1;
        bool is_new = atom->kind < ATOM_PRODUCT;
        VEC_EACH (known, *integers)
            is_new &= *known != own;
        if (is_new)
            VEC_PUSH(guard->generator->arena, integers, own);
        for (int j = 0; atom->kind >= ATOM_PRODUCT && j < atom->count; j++) {
            double part = greatest(guard, atom->args[j], size, integers);
            most = atom->kind == ATOM_PRODUCT ? most * part : fmax(most, part);
        }
        sum += fabs((double)value->terms[i].coefficient) * most;
    }
    return sum;
}

/* A polynomial would double the time of a solver for 4 by 4 blocks, so the sizes are looked at
 * first: all of them at once, by their bits. */
static void test_sizes(Guard *guard)
{
    const Outline *outline = guard->generator->outline;
    Printer *printer = &guard->host.printer;
    ValueList integers = {0};
    const char *all = NULL;
    int bits = 0;

    if (outline->work->size < LEAST_COSTLY_WORK || !value_has_product(outline->work) ||
        !outline_host_has_intrinsic(outline, "ior") ||
        !outline_host_has_intrinsic(outline, "ishft"))
        return;
    while (greatest(guard, outline->work, ldexp(2, bits) - 1, &integers) <
           (double)outline->least_work)
        bits++;
    VEC_EACH (integer, integers) {
        const char *text = print_value(printer, *integer);
        all = all ? arena_printf(printer->arena, "ior(%s, %s)", all, text) : text;
    }
    if (bits >= FEWEST_BITS)
        open_test(guard, arena_printf(printer->arena, "ishft(%s, -%d) /= 0", all, bits));
}

static void test_work(Guard *guard)
{
    const Outline *outline = guard->generator->outline;
    Values *values = outline->trace->values;
    const Value *enough =
        value_at_most(values, value_constant(values, outline->least_work), outline->work);

    if (!outline->min_work || !enough->count || !outline_host_can_compute(outline, enough))
        return;
    test_sizes(guard);
    open_test(guard, print_condition(&guard->host.printer, enough));
}

static const char *copy_name(const Guard *guard, const Object *object)
{
    return arena_printf(guard->generator->arena, "%s_%d", guard->generator->name, object->id);
}

/* The results of reductions stay in their copies. */
static const char *sequel_hook(Printer *printer, const Expr *expr)
{
    const Guard *guard = (Guard *)printer;

    if (expr->kind != EXPR_NAME || !expr->symbol || !expr->symbol->generated)
        return NULL;
    return copy_name(guard, trace_find_symbol(guard->generator->outline->trace, expr->symbol));
}

/* A scalar goes as a copy where it can, so that the compiler may keep it in a register. */
static const char *actual_for(Guard *guard, const Parameter *parameter)
{
    const Object *object = parameter->object;
    Arena *arena = guard->generator->arena;
    const char *name = host_name(&guard->host, object);

    if (goes_by_first_element(object))
        return corner_element(arena, object, name, "lbound");
    if (!object_is_scalar(object) || parameter->is_rival)
        return name;
    if (!object->written)
        return arena_printf(arena, "(%s)", name);
    if (object->path || object->root->is_static || object->root->dummy ||
        object->root->unit != guard->generator->outline->unit)
        return name;
    const char *copy = copy_name(guard, object);
    lines_add(guard->declarations, "%s :: %s", print_type(arena, object->leaf->type, NULL), copy);
    lines_add(guard->host.printer.lines, "%s = %s", copy, name);
    if (!object->root->generated)
        lines_add(guard->copy_back, "%s = %s", name, copy);
    return copy;
}

static void write_call(Guard *guard, const char *skip)
{
    const Outline *outline = guard->generator->outline;
    Arena *arena = guard->generator->arena;
    Lines *lines = guard->host.printer.lines;
    const char *actuals = "", *entry = guard->generator->name;
    bool has_bytes = false;

    VEC_EACH (parameter, outline->parameters)
        if (parameter->reach == REACH_HOST) {
            actuals = comma_joined(arena, actuals, actual_for(guard, parameter));
            has_bytes |= parameter_is_opaque(parameter) || goes_by_first_element(parameter->object);
        }
    VEC_EACH (input, outline->inputs)
        if (outline_host_supplies(outline, *input))
            actuals = comma_joined(
                arena, actuals,
                print_value(&guard->host.printer, value_of_atom(outline->trace->values, *input)));
    lines_add(guard->declarations, "logical, external :: %s%s", entry,
              guard->asks_about_packing ? arena_printf(arena, ", %s_packs", entry) : "");
    /* Through a pointer the compiler does not compare the actuals with the dummies. */
    if (has_bytes) {
        lines_add(guard->declarations, "procedure(logical), pointer :: %s_pointer", entry);
        lines_add(lines, "%s_pointer => %s", entry, entry);
        entry = arena_printf(arena, "%s_pointer", entry);
    }
    if (outline->stands_alone) {
        lines_add(guard->declarations, "logical :: %s_done", guard->generator->name);
        lines_add(lines, "%s_done = %s(%s)", guard->generator->name, entry, actuals);
    } else {
        open_test(guard, arena_printf(arena, "%s(%s)", entry, actuals));
    }
    lines_append(lines, guard->copy_back);
    guard->host.printer.expr_hook = sequel_hook;
    print_block(&guard->host.printer, outline->run ? outline->run->sequel : NULL);
    lines_add(lines, "%s", skip);
}

/* An earlier statement of the run may be the one that allocates them. */
static void test_operands(Guard *guard, const Expr *extent)
{
    ReferenceList references = {0};

    expr_references(guard->generator->arena, extent, &references);
    VEC_EACH (reference, references) {
        const Object *object = trace_find_object(guard->generator->outline->trace, reference->expr);
        if (object && !reference->use)
            test_path(guard, object->designator);
    }
}

/* The original statement finds the array as it would have made it. */
static void allocate_target(Guard *guard, const Allocation *allocation)
{
    const Outline *outline = guard->generator->outline;
    Printer *printer = &guard->host.printer;
    const char *name = print_expr(printer, allocation->array), *extents = "";

    VEC_EACH (extent, allocation->extents) {
        const Value *value = trace_evaluate(outline->trace, *extent);
        if (!outline_host_can_compute(outline, value))
            return;
        test_operands(guard, *extent);
        extents = comma_joined(printer->arena, extents, print_value(printer, value));
    }
    lines_add(printer->lines, "if (.not. allocated(%s)) allocate (%s(%s))", name, name, extents);
}

void write_guard(Generator *generator, Edits *edits, int label, Lines *declarations, Lines *lines)
{
    const Outline *outline = generator->outline;
    Arena *arena = generator->arena;
    Guard guard = {host_printer(arena, outline), generator, declarations,
                   .copy_back = lines_new(arena)};
    Lines *before = guard.host.printer.lines, *after = lines_new(arena);
    const Stmt *end = site_last_text(outline->last), *parent = outline->last->parent;
    bool ends_parent = parent && parent->end == end;

    if (outline->first->label) {
        lines_label(before, outline->first->label);
        lines_add(before, "continue");
        edits_remove_label(edits, outline->first->source);
    }
    if (outline->run && outline->run->condition)
        open_test(&guard, print_expr(&guard.host.printer, outline->run->condition));
    if (!outline->stands_alone)
        test_work(&guard);
    for (int i = 0; outline->run && i < outline->run->allocations.count; i++)
        allocate_target(&guard, &outline->run->allocations.items[i]);
    VEC_EACH (parameter, outline->parameters)
        if (parameter->reach == REACH_HOST)
            test_layout(&guard, parameter);
    write_call(&guard, ends_parent ? "cycle" : arena_printf(arena, "goto %d", label));
    while (guard.open_tests--)
        lines_close(before, "end if");
    edits_insert_before(edits, &site_guard_place(outline->unit, outline->first)->source->origin,
                        before);
    if (!ends_parent) {
        lines_label(after, label);
        lines_add(after, "continue");
        edits_insert_after(edits, &site_resumption_place(outline->last)->source->origin, after);
    }
    if (guard.asks_about_packing)
        write_packing_test(generator, lines);
}
