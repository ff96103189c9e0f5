/* The kernel of a parallel loop: the loop itself, over one piece of its iterations. */
#include "analysis/reduction.h"
#include "emit/generator.h"
#include "plan/interleave.h"

static const char *name_of_object(const Scribe *scribe, const Object *object, const char *suffix)
{
    return generator_object_name(scribe->generator, object, suffix);
}

static const char *argument_name(const Scribe *scribe, const Argument *argument)
{
    static const char *const suffixes[] = {[ARGUMENT_PART] = "part",
                                           [ARGUMENT_FLAG] = "set",
                                           [ARGUMENT_TERMS] = "terms",
                                           [ARGUMENT_SUBSCRIPTS] = "at"};
    const Object *object = argument->parameter->object;

    if (argument->kind == ARGUMENT_ORIGINAL)
        return scribe_original(scribe, object);
    return name_of_object(scribe, object,
                          argument->kind == ARGUMENT_PART && !object_is_scalar(object)
                              ? ""
                              : suffixes[argument->kind]);
}

static void declare_argument(Scribe *scribe, Lines *lines, const Argument *argument)
{
    const Object *object = argument->parameter->object;
    const char *name = argument_name(scribe, argument);

    if (argument->kind == ARGUMENT_PART)
        declare_object(scribe, lines, object, name);
    if (argument->kind == ARGUMENT_FLAG)
        lines_add(lines, "logical(4) :: %s, %s", name, name_of_object(scribe, object, "hit"));
    if (argument->kind == ARGUMENT_SUBSCRIPTS)
        lines_add(lines, "integer(8) :: %s(%d, *)", name, object->leaf->rank);
    if (argument->kind == ARGUMENT_TERMS) {
        lines_add(lines, "%s :: %s(*)", scribe_type(scribe, object->leaf->type), name);
        lines_add(lines, "integer(8) :: %s", name_of_object(scribe, object, "count"));
    }
}

static void await_turn(Scribe *scribe, const char *variables)
{
    lines_add(scribe->printer.lines, "kapok_call => %s",
              generator_runtime_name(scribe->generator, "await"));
    lines_add(scribe->printer.lines, "call kapok_call(%s)", variables);
}

static void enter_pipeline(Scribe *scribe)
{
    const char *variables = "";

    VEC_EACH (parameter, scribe->generator->outline->parameters)
        if (parameter->variable->in_turn)
            variables = comma_joined(scribe->printer.arena, variables,
                                     name_of_object(scribe, parameter->object, ""));
    await_turn(scribe, variables);
}

static void report_accesses(Scribe *scribe, const Stmt *stmt, bool writes)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);

    VEC_EACH (parameter, scribe->generator->outline->parameters)
        for (int i = 0; parameter->variable->rehearsed && i < parameter->object->accesses.count;
             i++) {
            const Access *access = parameter->object->accesses.items[i];
            if (access->stmt != stmt || access->writes != writes ||
                !g_hash_table_add(reported, (gpointer)access->expr))
                continue;
            const char *routine = writes ? "kapok_report_write" : "kapok_report_read";
            lines_add(scribe->printer.lines, "call %s(%s)", routine,
                      print_expr(&scribe->printer, access->expr));
        }
}

/* The runtime is called through pointers, whose calls need not agree in their arguments. */
static void declare_runtime(Scribe *scribe, Lines *lines)
{
    const Generator *generator = scribe->generator;
    const char *reads = generator_runtime_name(generator, "reads"),
               *writes = generator_runtime_name(generator, "writes");
    bool awaits = generator->outline->facts->turn;

    VEC_EACH (argument, generator->arguments)
        awaits |= argument->kind == ARGUMENT_TERMS;
    if (awaits) {
        lines_add(lines, "external %s", generator_runtime_name(generator, "await"));
        lines_add(lines, "procedure(), pointer :: kapok_call");
    }
    if (!scribe->rehearses)
        return;
    lines_add(lines, "external %s, %s", reads, writes);
    lines_add(lines, "procedure(), pointer :: kapok_report_read, kapok_report_write");
    lines_add(scribe->printer.lines, "kapok_report_read => %s", reads);
    lines_add(scribe->printer.lines, "kapok_report_write => %s", writes);
}

/* Ordered sums */

static void add_waiting_terms(Scribe *scribe, const Object *object)
{
    Arena *arena = scribe->printer.arena;
    Lines *lines = scribe->printer.lines;
    const char *count = name_of_object(scribe, object, "count"),
               *target = name_of_object(scribe, object, "");
    const char *subscripts = "";

    for (int d = 1; d <= object->leaf->rank; d++)
        subscripts = comma_joined(
            arena, subscripts,
            arena_printf(arena, "%s(%d, kapok_term)", name_of_object(scribe, object, "at"), d));
    if (object->leaf->rank)
        target = arena_printf(arena, "%s(%s)", target, subscripts);
    await_turn(scribe, name_of_object(scribe, object, ""));
    lines_open(lines, "do kapok_term = 1, %s", count);
    lines_add(lines, "%s = %s + %s(kapok_term)", target, target,
              name_of_object(scribe, object, "terms"));
    lines_close(lines, "end do");
    lines_add(lines, "%s = 0", count);
}

static void set_terms_aside(Scribe *scribe, const Stmt *stmt, const Object *object)
{
    Printer *printer = &scribe->printer;
    const char *count = name_of_object(scribe, object, "count");
    const char *term =
        arena_printf(printer->arena, "%s(%s)", name_of_object(scribe, object, "terms"), count);
    Update update = update_of(printer->arena, stmt);

    lines_locate(printer->lines, stmt_position(stmt));
    VEC_EACH (addend, update.addends) {
        lines_add(printer->lines, "%s = %s + 1", count, count);
        lines_add(printer->lines, "%s = %s", term, print_expr(printer, addend->expr));
        if (addend->negated)
            lines_add(printer->lines, "%s = -%s", term, term);
        for (int d = 0; d < object->leaf->rank; d++)
            lines_add(printer->lines, "%s(%d, %s) = %s", name_of_object(scribe, object, "at"),
                      d + 1, count, print_expr(printer, stmt->target->args.items[d]));
    }
    lines_open(printer->lines, "if (%s > %d) then", count, LOG_CAPACITY - MOST_ADDENDS);
    add_waiting_terms(scribe, object);
    lines_close(printer->lines, "end if");
}

static bool kernel_stmt_hook(Printer *printer, const Stmt *stmt)
{
    Scribe *scribe = (Scribe *)printer;
    const Outline *outline = scribe->generator->outline;
    const Expr *target = stmt->kind == STMT_DO       ? stmt->value->base
                         : stmt->kind == STMT_ASSIGN ? stmt->target
                                                     : NULL;
    bool reached = g_hash_table_contains(outline->trace->reached, stmt);
    const Object *object =
        target && reached && !scribe->clone ? trace_find_object(outline->trace, target) : NULL;
    const Variable *variable = object ? outline_parameter(outline, object)->variable : NULL;

    if (stmt == outline->facts->turn)
        enter_pipeline(scribe);
    for (int writes = 0; scribe->rehearses && writes < 2; writes++)
        report_accesses(scribe, stmt, writes);
    if (variable && variable_has_flag(variable))
        lines_add(printer->lines, "%s = .true.", name_of_object(scribe, object, "hit"));
    if (strands_print_stmt(scribe, stmt) || scribe_stmt_hook(printer, stmt) ||
        owners_print_loop(scribe, stmt))
        return true;
    if (!variable || variable->category != CLASS_ORDERED_SUM)
        return false;
    set_terms_aside(scribe, stmt, object);
    return true;
}

/* The piece */

static const char *step_of(Scribe *scribe)
{
    const Value *step = scribe->generator->outline->facts->loop->step;

    return step->count ? "kapok_piece(5)" : print_value(&scribe->printer, step);
}

/* The DO variable after that many iterations. */
static const char *variable_after(Scribe *scribe, const char *iterations)
{
    Printer *printer = &scribe->printer;
    const Loop *loop = scribe->generator->outline->facts->loop;
    const char *first = loop->first->count ? "kapok_piece(4)" : print_value(printer, loop->first);

    if (!value_is(loop->step, 1))
        iterations = arena_printf(printer->arena, "(%s)*(%s)", step_of(scribe), iterations);
    return arena_printf(printer->arena, "int(%s + %s, %d)", first, iterations,
                        loop->variable->leaf->type->kind);
}

static void start_variable(Scribe *scribe, const Parameter *parameter)
{
    const Variable *variable = parameter->variable;
    const Object *object = parameter->object;
    Lines *lines = scribe->printer.lines;
    const char *name = name_of_object(scribe, object, "");
    const char *identity = variable->category == CLASS_REDUCTION
                               ? reduction_identity(&scribe->printer, variable)
                               : NULL;

    if (variable_has_flag(variable))
        lines_add(lines, "%s = .false.", name_of_object(scribe, object, "hit"));
    if (variable->category == CLASS_ORDERED_SUM)
        lines_add(lines, "%s = 0", name_of_object(scribe, object, "count"));
    if (!variable_is_local(variable))
        return;
    if (variable->category == CLASS_INDUCTION)
        lines_add(lines, "%s = %s", name, name_of_object(scribe, object, "part"));
    else if (identity || parameter->reach)
        lines_add(lines, "%s = %s", name, identity ? identity : scribe_original(scribe, object));
}

/* A wrap-around variable gets what the iteration before the piece would have left in it. */
static void catch_up(Scribe *scribe)
{
    const Outline *outline = scribe->generator->outline;
    Lines *lines = scribe->printer.lines;

    VEC_EACH (parameter, outline->parameters) {
        if (parameter->variable->category != CLASS_WRAP_AROUND)
            continue;
        lines_open(lines, "if (kapok_piece(1) > 0) then");
        lines_add(lines, "%s = %s", name_of_object(scribe, outline->facts->loop->variable, ""),
                  variable_after(scribe, "kapok_piece(1) - 1"));
        print_plain_stmt(&scribe->printer, parameter->variable->assignment);
        lines_close(lines, "end if");
    }
}

static void hand_back(Scribe *scribe, const Argument *argument)
{
    const Object *object = argument->parameter->object;
    const char *name = argument_name(scribe, argument);

    if (argument->kind == ARGUMENT_PART && object_is_scalar(object))
        lines_add(scribe->printer.lines, "%s = %s", name, name_of_object(scribe, object, ""));
    if (argument->kind == ARGUMENT_FLAG)
        lines_add(scribe->printer.lines, "%s = %s", name, name_of_object(scribe, object, "hit"));
    if (argument->kind == ARGUMENT_TERMS)
        add_waiting_terms(scribe, object);
}

/* At -O2 the compiler takes the vector math library only for a constant count that fills whole
 * vectors. Strips of the length returned leave it that same choice; 1 if none are needed. */
static int64_t math_strip(const Generator *generator)
{
    const Trace *trace = generator->outline->trace;
    const Loop *loop = generator->outline->facts->loop;
    const Value *trips = loop_trips(trace->values, loop);

    VEC_EACH (object, trace->objects)
        if ((*object)->leaf->pointer)
            return 1;
    return generator->options->optimization == 2 && loop->calls_math_library &&
                   !loop->children.count && !generator->outline->owners &&
                   !outline_is_rehearsed(generator->outline) && !generator->outline->facts->turn &&
                   value_is(loop->step, 1) && !trips->count
               ? MIN(trips->constant & -trips->constant, MATH_GRAIN)
               : 1;
}

static void print_strips(Scribe *scribe, const char *first, const char *last, int64_t length)
{
    Printer *printer = &scribe->printer;
    const Loop *loop = scribe->generator->outline->facts->loop;
    int kind = loop->variable->leaf->type->kind;

    lines_open(printer->lines, "do kapok_strip = %s, %s, %d", first, last, (int)length);
    print_loop(printer, loop->stmt,
               arena_printf(printer->arena, "do %s = kapok_strip, kapok_strip + %d_%d",
                            name_of_object(scribe, loop->variable, ""), (int)length - 1, kind));
    lines_close(printer->lines, "end do");
}

static void write_piece(Scribe *scribe)
{
    Printer *printer = &scribe->printer;
    const Outline *outline = scribe->generator->outline;
    const Loop *loop = outline->facts->loop;
    const char *step = value_is(loop->step, 1)
                           ? ""
                           : arena_printf(printer->arena, ", int(%s, %d)", step_of(scribe),
                                          loop->variable->leaf->type->kind);

    VEC_EACH (parameter, outline->parameters)
        start_variable(scribe, parameter);
    catch_up(scribe);
    lines_locate(printer->lines, stmt_position(loop->stmt));
    if (!loop->stmt->name && loop_wants_vector_hint(outline->trace, loop->stmt))
        lines_directive(printer->lines, "gcc$", "vector");
    const char *first = variable_after(scribe, "kapok_piece(1)");
    const char *last = variable_after(scribe, "kapok_piece(2) - 1");
    if (outline_interleaving(outline, loop->stmt))
        strands_print_loop(scribe, loop->stmt, first, last, step_of(scribe));
    else if (math_strip(scribe->generator) > 1)
        print_strips(scribe, first, last, math_strip(scribe->generator));
    else
        print_loop(printer, loop->stmt,
                   arena_printf(printer->arena, "do %s = %s, %s%s",
                                name_of_object(scribe, loop->variable, ""), first, last, step));
    VEC_EACH (argument, scribe->generator->arguments)
        hand_back(scribe, argument);
}

static const char *dummies_of_kernel(const Scribe *scribe)
{
    const Generator *generator = scribe->generator;
    const char *dummies = "kapok_piece";

    VEC_EACH (argument, generator->arguments)
        dummies = comma_joined(generator->arena, dummies, argument_name(scribe, argument));
    VEC_EACH (input, generator->outline->inputs)
        dummies = comma_joined(generator->arena, dummies, generator_input_name(generator, *input));
    return dummies;
}

static void write_version(Generator *generator, Lines *lines, bool rehearses)
{
    Lines *own = lines_new(generator->arena), *clones = lines_new(generator->arena);
    Scribe scribe;

    scribe_begin(&scribe, generator);
    scribe.printer.stmt_hook = kernel_stmt_hook;
    lines_add(own, "integer(8) :: kapok_piece(*), kapok_term");
    scribe.rehearses = rehearses;
    declare_runtime(&scribe, own);
    declare_originals(&scribe, own);
    VEC_EACH (argument, generator->arguments)
        declare_argument(&scribe, own, argument);
    VEC_EACH (parameter, generator->outline->parameters)
        if (variable_is_local(parameter->variable))
            declare_object(&scribe, own, parameter->object,
                           name_of_object(&scribe, parameter->object, ""));
    if (math_strip(generator) > 1)
        lines_add(own, "integer(%d) :: kapok_strip",
                  generator->outline->facts->loop->variable->leaf->type->kind);
    strands_declare(&scribe, own);
    write_piece(&scribe);
    declare_locals(&scribe, own, scribe.printer.lines);
    write_clones(&scribe, clones);

    lines_open(lines, "recursive subroutine %s_%s(%s)", generator->name,
               rehearses ? "rehearsal" : "kernel", dummies_of_kernel(&scribe));
    lines_append(lines, scribe.uses);
    lines_add(lines, "implicit none");
    lines_append(lines, scribe.shared);
    lines_append(lines, own);
    if (generator->outline->clones.count)
        lines_divide(lines, "contains");
    lines_append(lines, clones);
    lines_close(lines, "end subroutine");
    scribe_end(&scribe);
}

void write_kernel(Generator *generator, Lines *lines)
{
    if (outline_is_rehearsed(generator->outline))
        write_version(generator, lines, true);
    write_version(generator, lines, false);
}
