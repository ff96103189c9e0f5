/* Prints the loops and the statement instances of a scan. */
#include "emit/schedule.h"

#include <string.h>

static const char *linear_of(const Writer *writer, const Linear *form)
{
    return linear_text(writer->arena, form, writer->indices);
}

const char *writer_datum(const Writer *writer, const Datum *datum)
{
    const char *name = writer->holders[datum->id].name;

    return name ? name : scribe_original(&writer->scribe, datum->object);
}

static const char *panel_text(const Writer *writer, const Mention *mention, bool is_held)
{
    const Panel *panel = writer->panel;
    Linear lane = linear_add(mention->subscripts[panel->across], -1, panel->origin);

    if (is_held)
        return arena_printf(writer->arena, "%s_held(%s)", writer->panel_name,
                            linear_of(writer, &lane));
    return arena_printf(writer->arena, "%s(%s, %s)", writer->panel_name, linear_of(writer, &lane),
                        linear_of(writer, &mention->subscripts[!panel->across]));
}

static const char *datum_text(Writer *writer, const Mention *mention)
{
    Arena *arena = writer->arena;
    const Datum *datum = mention->datum;
    const Holder *holder = writer->holders[datum->id].name ? &writer->holders[datum->id] : NULL;
    const char *name = writer_datum(writer, datum);
    const char *subscripts = "";

    if (writer->panel && writer->panel->datum == datum)
        return panel_text(writer, mention,
                          writer->holds && mention_same_element(mention, writer->panel->held));
    for (int i = 0; holder && holder->placement && i < holder->placement->expansions.count; i++) {
        const Expansion *expansion = &holder->placement->expansions.items[i];
        const char *index = writer->indices[expansion->level];
        subscripts = comma_joined(
            arena, subscripts,
            expansion->strips
                ? arena_printf(arena, "%s-%s", index,
                               linear_parameter_name(arena, 2 * expansion->strips->window))
                : index);
    }
    for (int d = 0; d < datum->rank; d++)
        subscripts =
            comma_joined(arena, subscripts,
                         mention->unknown >> d & 1
                             ? print_expr(&writer->scribe.printer, mention->expr->args.items[d])
                             : linear_of(writer, &mention->subscripts[d]));
    return *subscripts ? arena_printf(arena, "%s(%s)", name, subscripts) : name;
}

static const char *expr_hook(Printer *printer, const Expr *expr)
{
    Writer *writer = (Writer *)printer;
    const char *text = writer->substitute ? writer->substitute(writer, expr) : NULL;
    const Mention *mention = writer->action ? action_mention(writer->action, expr) : NULL;

    if (text || !mention)
        return text ? text : scribe_expr_hook(printer, expr);
    if (mention->replacement)
        return arena_printf(writer->arena, "(%s)", print_expr(printer, mention->replacement));
    if (mention->datum)
        return datum_text(writer, mention);
    return arena_printf(writer->arena, "int(%s, %d)", linear_of(writer, mention->subscripts),
                        expr->type->kind);
}

void writer_begin(Writer *writer, Generator *generator, const Writer *parent)
{
    Arena *arena = generator->arena;
    const Nest *nest = generator->outline->schedule->nest;

    *writer = (Writer){.arena = arena,
                       .nest = nest,
                       .declarations = lines_new(arena),
                       .preparation = lines_new(arena),
                       .routines = parent ? parent->routines : lines_new(arena),
                       .serial = parent ? parent->serial : ARENA_NEW(arena, int),
                       .declared = g_hash_table_new(g_str_hash, g_str_equal),
                       .holders = ARENA_ARRAY(arena, Holder, nest->data.count)};
    scribe_begin(&writer->scribe, generator);
    writer->scribe.printer.expr_hook = expr_hook;
    writer->lines = writer->scribe.printer.lines;
    if (parent)
        writer->buffers = parent->buffers;
}

void writer_end(Writer *writer, const char *name, const char *dummies)
{
    Lines *lines = writer->routines;

    lines_locate(lines, stmt_position(writer->scribe.generator->outline->first));
    lines_open(lines, "recursive subroutine %s(%s)", name, dummies);
    lines_append(lines, writer->scribe.uses);
    lines_add(lines, "implicit none");
    lines_append(lines, writer->scribe.shared);
    lines_append(lines, writer->declarations);
    lines_append(lines, writer->preparation);
    lines_append(lines, writer->lines);
    lines_close(lines, "end subroutine");
    scribe_end(&writer->scribe);
    g_hash_table_destroy(writer->declared);
}

const char *writer_variable(Writer *writer, const char *type, const char *name, const char *shape)
{
    if (g_hash_table_add(writer->declared, (gpointer)name))
        lines_add(writer->declarations, *shape ? "%s :: %s(%s)" : "%s :: %s%s", type, name, shape);
    return name;
}

const char *writer_integer(Writer *writer, const char *name)
{
    return writer_variable(writer, "integer(8)", name, "");
}

const char *writer_window(Writer *writer, int window, bool high)
{
    return writer_integer(writer, linear_parameter_name(writer->arena, 2 * window + high));
}

const char *writer_expr(Writer *writer, const Action *action, const char *const *indices,
                        const Expr *expr)
{
    writer->action = action;
    writer->indices = indices;
    return print_expr(&writer->scribe.printer, expr);
}

static const char *instance_expr(Writer *writer, const Code *code, const Expr *expr)
{
    return writer_expr(writer, code->action, code->indices, expr);
}

static void write_statement(Writer *writer, const Code *code, const Stmt *stmt)
{
    if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF)
        return;
    const char *value = instance_expr(writer, code, stmt->value);
    lines_locate(writer->lines, stmt_position(stmt));
    if (stmt->kind == STMT_ASSIGN) {
        lines_add(writer->lines, "%s = %s", instance_expr(writer, code, stmt->target), value);
    } else if (code->action->is_guard) {
        lines_add(writer->lines, "%s = %s", datum_text(writer, action_target(code->action)), value);
    } else {
        lines_open(writer->lines, "if (%s) then", value);
        STMT_EACH (inner, stmt->body)
            write_statement(writer, code, inner);
        if (stmt->otherwise)
            lines_divide(writer->lines, "else");
        STMT_EACH (inner, stmt->otherwise)
            write_statement(writer, code, inner);
        lines_close(writer->lines, "end if");
    }
}

static const char *guard_text(Writer *writer, const Code *code, int number)
{
    const Guard *guard = &code->action->guards.items[number];
    const char *text = instance_expr(writer, code, guard->condition);

    return guard->holds ? text : arena_printf(writer->arena, ".not. (%s)", text);
}

static void open_guards(Writer *writer, const Code *code, int from, int to)
{
    for (int number = from; number < to; number++)
        lines_open(writer->lines, "if (%s) then", guard_text(writer, code, number));
}

static void close_ifs(Writer *writer, int count)
{
    while (count-- > 0)
        lines_close(writer->lines, "end if");
}

/* Its first `settled` guards have been tested already. */
static void write_instance(Writer *writer, const Code *code, int settled)
{
    int count = code->action->guards.count;

    for (int number = 0; writer->checks_guards && number < count; number++)
        lines_add(writer->lines, "if (kapok_packs) kapok_packs = %s",
                  guard_text(writer, code, number));
    if (writer->checks_guards)
        return;
    open_guards(writer, code, settled, count);
    write_statement(writer, code, code->action->stmt);
    close_ifs(writer, count - settled);
}

static bool is_same_throughout(Writer *writer, const Code *loop, int number)
{
    const Code *first = loop->body.items[0];

    VEC_EACH (item, loop->body) {
        const Code *code = *item;
        if (code->kind != CODE_ACTION || code->action->guards.count <= number)
            return false;
        for (int level = 0; level < code->action->depth; level++)
            if (code->action->guards.items[number].levels >> level & 1 &&
                code->times[level] >> loop->time & 1)
                return false;
        if (strcmp(guard_text(writer, code, number), guard_text(writer, first, number)) != 0)
            return false;
    }
    return true;
}

/* The lanes of a panel are too many for the compiler to find vectors in once it has unrolled them.
 * It is allowed to unroll only as many iterations as there are vectors. */
static void write_hint(Writer *writer, LoopHint hint)
{
    bool of_vectors = hint == HINT_UNROLL && writer->panel;

    if (writer->scribe.generator->options->optimization < 2)
        return;
    if (hint == HINT_VECTOR || of_vectors) {
        lines_directive(writer->lines, "gcc$", "ivdep");
        lines_directive(writer->lines, "gcc$", "vector");
    }
    if (hint == HINT_UNROLL)
        lines_directive(writer->lines, "gcc$", of_vectors ? "unroll 8" : "unroll 16");
    if (hint == HINT_SCALAR)
        lines_directive(writer->lines, "gcc$", "novector");
}

static void open_loop(Writer *writer, const Code *loop)
{
    write_hint(writer, loop->hint);
    lines_open(writer->lines, "do %s = %s",
               writer_integer(writer, code_time_name(writer->arena, loop->time)),
               comma_joined(writer->arena, comma_joined(writer->arena, loop->first, loop->last),
                            strcmp(loop->stride, "1_8") != 0 ? loop->stride : ""));
}

/* Guards that an innermost loop cannot change are tested before it, if it runs at all. */
static void write_loop(Writer *writer, const Code *loop)
{
    int settled = 0;

    while (!writer->checks_guards && loop->body.count && is_same_throughout(writer, loop, settled))
        settled++;
    if (settled) {
        lines_open(writer->lines, "if (%s <= %s) then", loop->first, loop->last);
        open_guards(writer, loop->body.items[0], 0, settled);
    }
    open_loop(writer, loop);
    for (int i = 0; settled && i < loop->body.count; i++)
        write_instance(writer, loop->body.items[i], settled);
    if (!settled)
        write_code(writer, &loop->body);
    lines_close(writer->lines, "end do");
    close_ifs(writer, settled + (settled > 0));
}

/* If the loop is the sum of a panel's held element, round one loop over all its lanes: an instance
 * that writes the element. Else NULL. */
static const Code *holding_instance(const Writer *writer, const Code *loop)
{
    const Mention *held = writer->panel ? writer->panel->held : NULL;
    const Code *lanes = held && loop->body.count == 1 ? loop->body.items[0] : NULL;
    const Code *found = NULL;

    if (!lanes || lanes->kind != CODE_LOOP || lanes->hint != HINT_UNROLL)
        return NULL;
    VEC_EACH (code, lanes->body) {
        if ((*code)->kind != CODE_ACTION)
            return NULL;
        found = action_target((*code)->action) == held ? *code : found;
    }
    for (int level = 0; found && level < found->action->depth; level++)
        if (mention_levels(held) >> level & 1 && found->times[level] >> loop->time & 1)
            return NULL;
    return found;
}

static void move_held(Writer *writer, const Code *lanes, const Code *instance, bool loads)
{
    writer->indices = instance->indices;
    open_loop(writer, lanes);
    lines_add(writer->lines, "%s = %s", panel_text(writer, writer->panel->held, loads),
              panel_text(writer, writer->panel->held, !loads));
    lines_close(writer->lines, "end do");
}

static void write_holding_loop(Writer *writer, const Code *loop, const Code *instance)
{
    lines_open(writer->lines, "if (%s <= %s) then", loop->first, loop->last);
    move_held(writer, loop->body.items[0], instance, true);
    writer->holds = true;
    write_loop(writer, loop);
    writer->holds = false;
    move_held(writer, loop->body.items[0], instance, false);
    close_ifs(writer, 1);
}

static void write_jammed_loop(Writer *writer, const Code *loop)
{
    Arena *arena = writer->arena;
    const Code *lanes = loop->body.items[0];
    const char *base = writer_integer(writer, "kapok_base");
    Code few = *loop, rest = *loop;

    lines_open(writer->lines, "do %s = %s, %s - %d, %d", base, loop->first, loop->last,
               loop->jammed - 1, loop->jammed);
    open_loop(writer, lanes);
    few.first = base;
    few.last = arena_printf(arena, "%s + %d", base, loop->jammed - 1);
    few.hint = HINT_UNROLL;
    few.body = lanes->body;
    write_loop(writer, &few);
    lines_close(writer->lines, "end do");
    lines_close(writer->lines, "end do");
    rest.first = base;
    write_loop(writer, &rest);
}

void write_code(Writer *writer, const CodeList *list)
{
    VEC_EACH (item, *list) {
        const Code *code = *item;
        if (code->kind == CODE_ACTION) {
            write_instance(writer, code, 0);
        } else if (code->kind == CODE_LOOP && holding_instance(writer, code)) {
            write_holding_loop(writer, code, holding_instance(writer, code));
        } else if (code->jammed > 1) {
            write_jammed_loop(writer, code);
        } else if (code->kind == CODE_LOOP) {
            write_loop(writer, code);
        } else {
            lines_open(writer->lines, "if (%s) then", code->condition);
            write_code(writer, &code->body);
            if (code->otherwise.count)
                lines_divide(writer->lines, "else");
            write_code(writer, &code->otherwise);
            close_ifs(writer, 1);
        }
    }
}

void write_test(Writer *writer, const char *condition, const Step *scan)
{
    lines_add(writer->lines, "%s = %s", writer_variable(writer, "logical", "kapok_packs", ""),
              condition);
    writer->checks_guards = true;
    if (scan)
        write_code(writer, &scan->code);
    writer->checks_guards = false;
}
