/* An interleaved loop: groups of iterations in step, and then the iterations that are left. */
#include "emit/generator.h"
#include "plan/interleave.h"

enum { LAST_STRAND = INTERLEAVED - 1, LARGEST_COPY = 1 << 13 };

static const char *strand_name(const Scribe *scribe, const Object *object, int strand)
{
    return generator_object_name(
        scribe->generator, object,
        strand == LAST_STRAND ? "" : arena_printf(scribe->printer.arena, "s%d", strand + 1));
}

const char *strands_name(const Scribe *scribe, const Object *object)
{
    return strand_name(scribe, object,
                       scribe->interleaving && interleaving_copy(scribe->interleaving, object)
                           ? scribe->strand
                           : LAST_STRAND);
}

static bool is_declared_before(const Outline *outline, int place, const Object *object)
{
    for (int i = 0; i < place; i++)
        if (interleaving_copy(outline->interleavings.items[i], object))
            return true;
    return false;
}

void strands_declare(Scribe *scribe, Lines *lines)
{
    const Outline *outline = scribe->generator->outline;

    if (outline->interleavings.count)
        lines_add(lines, "integer(8) :: kapok_next, kapok_last, kapok_step, kapok_groups");
    for (int i = 0; i < outline->interleavings.count; i++)
        VEC_EACH (copy, outline->interleavings.items[i]->copies) {
            const Object *object = copy->parameter->object;
            int rank = object->leaf->rank;
            for (int strand = 0; strand < LAST_STRAND && !is_declared_before(outline, i, object);
                 strand++)
                lines_add(lines, "%s%s :: %s%s", scribe_type(scribe, object->leaf->type),
                          rank ? ", allocatable" : "", strand_name(scribe, object, strand),
                          print_deferred_shape(scribe->printer.arena, rank));
        }
}

/* A copy reaches as far as the loop does, which a declaration need not tell. Without room for it
 * there are no groups. */
static void allocate_copies(Scribe *scribe, const Parameter *parameter)
{
    Printer *printer = &scribe->printer;
    Values *values = scribe->generator->outline->trace->values;
    const Object *object = parameter->object;
    const Value *high = parameter->footprint.high, *slice = value_constant(values, 1);
    const char *shape = "";

    for (int d = 0; d < object->leaf->rank; d++) {
        const Value *upper = object->upper[d];
        if (d < object->leaf->rank - 1)
            slice = value_multiply(values, slice, object_extent(values, object, d));
        else
            upper = value_add(values, object->lower[d], value_quotient(values, high, slice));
        const char *lower = print_value(printer, object->lower[d]);
        shape =
            comma_joined(printer->arena, shape,
                         arena_printf(printer->arena, "%s:%s", lower, print_value(printer, upper)));
    }
    const char *low = print_value(printer, parameter->footprint.low);
    const char *size = print_value(printer, slice);
    lines_add(printer->lines, "if (%s < 0 .or. %s < 1 .or. %s > %d) kapok_groups = 0", low, size,
              print_value(printer, high), LARGEST_COPY);
    for (int strand = 0; strand < LAST_STRAND; strand++) {
        const char *name = strand_name(scribe, object, strand);
        lines_add(printer->lines,
                  "if (kapok_groups > 0 .and. .not. allocated(%s)) allocate (%s(%s), "
                  "stat=kapok_term)",
                  name, name, shape);
        lines_add(printer->lines, "if (.not. allocated(%s)) kapok_groups = 0", name);
    }
}

/* The step is in terms of the interleaved loop's own trace. */
static const char *step_atom_hook(Printer *printer, const Atom *atom)
{
    const Generator *generator = ((Scribe *)printer)->generator;

    return generator_object_name(
        generator, trace_find_symbol(generator->outline->trace, atom->object->root), "");
}

static void start_copies(Scribe *scribe, const Strandwise *copy)
{
    Printer *printer = &scribe->printer;
    const Variable *variable = copy->variable;
    const Object *object = copy->parameter->object;
    const char *start = strand_name(scribe, object, LAST_STRAND), *step = NULL;

    if (variable->object == scribe->interleaving->facts->loop->variable) {
        start = "kapok_next";
        step = "kapok_step";
    } else if (variable->category == CLASS_INDUCTION) {
        printer->atom_hook = step_atom_hook;
        step = print_value(printer, variable->induction->step);
        printer->atom_hook = scribe_atom_hook;
    }
    for (int strand = 0; strand < INTERLEAVED; strand++)
        if (step)
            lines_add(printer->lines, "%s = int(%s + %d*(%s), %d)",
                      strand_name(scribe, object, strand), start, strand, step,
                      object->leaf->type->kind);
        else if (variable->category == CLASS_REDUCTION && strand < LAST_STRAND)
            lines_add(printer->lines, "%s = %s", strand_name(scribe, object, strand), start);
}

/* Of equal extremes the earliest wins. */
static void merge_extremes(Scribe *scribe, const Strandwise *copy)
{
    ReductionKind kind = copy->variable->reduction;
    const char *best = strand_name(scribe, copy->parameter->object, LAST_STRAND);

    for (int strand = LAST_STRAND - 1; strand >= 0; strand--) {
        const char *name = strand_name(scribe, copy->parameter->object, strand);
        lines_add(scribe->printer.lines, "if (%s %s %s) %s = %s", name,
                  kind == REDUCE_MAX || kind == REDUCE_IF_GT ? ">=" : "<=", best, best, name);
    }
}

/* A loop that runs in step counts in the last strand's variable. */
static void share_counter(Scribe *scribe, const Stmt *loop)
{
    const Object *object = trace_find_object(scribe->generator->outline->trace, loop->value->base);

    for (int strand = 0; interleaving_copy(scribe->interleaving, object) && strand < LAST_STRAND;
         strand++)
        lines_add(scribe->printer.lines, "%s = %s", strand_name(scribe, object, strand),
                  strand_name(scribe, object, LAST_STRAND));
}

static void print_for_each_strand(Scribe *scribe, const Stmt *stmt)
{
    Printer *printer = &scribe->printer;

    scribe->repeating = true;
    for (scribe->strand = 0; scribe->strand < INTERLEAVED; scribe->strand++) {
        printer->copy = 2 + scribe->strand;
        if (!printer->stmt_hook(printer, stmt))
            print_plain_stmt(printer, stmt);
    }
    scribe->repeating = false;
    scribe->strand = LAST_STRAND;
    printer->copy = 1;
}

static bool print_in_group(Scribe *scribe, const Stmt *stmt)
{
    Printer *printer = &scribe->printer;

    if (interleaving_repeats(scribe->interleaving, stmt)) {
        print_for_each_strand(scribe, stmt);
        return true;
    }
    if (stmt->kind != STMT_DO ||
        !g_hash_table_contains(scribe->generator->outline->trace->reached, stmt))
        return false;
    lines_locate(printer->lines, stmt_position(stmt));
    print_opening(printer, stmt,
                  arena_printf(printer->arena, "do %s", print_expr(printer, stmt->value)));
    share_counter(scribe, stmt);
    print_block(printer, stmt->body);
    print_closing(printer, stmt, "do");
    share_counter(scribe, stmt);
    return true;
}

static void print_groups(Scribe *scribe, const Interleaving *interleaving)
{
    Printer *printer = &scribe->printer;

    lines_add(printer->lines, "kapok_groups = (kapok_last - kapok_next + kapok_step)/kapok_step/%d",
              INTERLEAVED);
    VEC_EACH (copy, interleaving->copies)
        if (copy->parameter->object->leaf->rank)
            allocate_copies(scribe, copy->parameter);
    scribe->interleaving = interleaving;
    scribe->strand = LAST_STRAND;
    printer->copy = 1;
    lines_open(printer->lines, "do kapok_term = 1, kapok_groups");
    VEC_EACH (copy, interleaving->copies)
        start_copies(scribe, copy);
    print_block(printer, interleaving->facts->loop->stmt->body);
    VEC_EACH (copy, interleaving->copies)
        if (copy->variable->category == CLASS_REDUCTION)
            merge_extremes(scribe, copy);
    lines_add(printer->lines, "kapok_next = kapok_next + %d*kapok_step", INTERLEAVED);
    lines_close(printer->lines, "end do");
    scribe->interleaving = NULL;
    printer->copy = 0;
}

void strands_print_loop(Scribe *scribe, const Stmt *loop, const char *first, const char *last,
                        const char *step)
{
    Printer *printer = &scribe->printer;
    const Interleaving *interleaving = outline_interleaving(scribe->generator->outline, loop);
    int kind = loop->value->base->type->kind;

    lines_locate(printer->lines, stmt_position(loop));
    lines_add(printer->lines, "kapok_next = int(%s, %d)", first, kind);
    lines_add(printer->lines, "kapok_last = int(%s, %d)", last, kind);
    lines_add(printer->lines, "kapok_step = int(%s, %d)", step, kind);
    print_groups(scribe, interleaving);
    lines_locate(printer->lines, stmt_position(loop));
    print_loop(printer, loop,
               arena_printf(printer->arena,
                            "do %s = int(kapok_next, %d), int(kapok_last, %d), int(kapok_step, %d)",
                            print_expr(printer, loop->value->base), kind, kind, kind));
}

bool strands_print_stmt(Scribe *scribe, const Stmt *stmt)
{
    Printer *printer = &scribe->printer;

    if (scribe->interleaving)
        return !scribe->repeating && print_in_group(scribe, stmt);
    if (!outline_interleaving(scribe->generator->outline, stmt))
        return false;
    Expr *const *range = stmt->value->args.items;
    const char *first = print_expr(printer, range[0]), *last = print_expr(printer, range[1]);
    strands_print_loop(scribe, stmt, first, last, range[2] ? print_expr(printer, range[2]) : "1");
    return true;
}
