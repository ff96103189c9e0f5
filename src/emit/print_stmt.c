/* The executable statements that a kernel can hold. */
#include "emit/print.h"

#include "program/intrinsic.h"

#include <string.h>

static const char *closing_name(Printer *printer, const Stmt *construct)
{
    return construct && construct->name
               ? arena_printf(printer->arena, " %.56s_c%.0d", construct->name, printer->copy)
               : "";
}

static const char *opening_name(Printer *printer, const Stmt *construct)
{
    return construct->name
               ? arena_printf(printer->arena, "%s: ", closing_name(printer, construct) + 1)
               : "";
}

/* Copies count down through the labels that the unit has left free. */
static int label_in_copy(const Printer *printer, int label)
{
    const StmtList *labelled = &printer->unit->labelled;
    int place = 0, fresh = HIGHEST_LABEL + 1;

    if (!printer->copy)
        return label;
    while (labelled->items[place]->label != label)
        place++;
    for (int left = (printer->copy - 1) * labelled->count + place; left >= 0;)
        left -= !unit_find_label(printer->unit, --fresh);
    return fresh;
}

void print_opening(Printer *printer, const Stmt *construct, const char *heading)
{
    lines_open(printer->lines, "%s%s", opening_name(printer, construct), heading);
}

void print_closing(Printer *printer, const Stmt *construct, const char *keyword)
{
    lines_close(printer->lines, "end %s%s", keyword, closing_name(printer, construct));
}

static void print_construct(Printer *printer, const Stmt *stmt, const char *heading,
                            const char *keyword)
{
    print_opening(printer, stmt, heading);
    print_block(printer, stmt->body);
    if (stmt->otherwise) {
        lines_divide(printer->lines, "%s", stmt->kind == STMT_WHERE ? "elsewhere" : "else");
        print_block(printer, stmt->otherwise);
    }
    print_closing(printer, stmt, keyword);
}

void print_loop(Printer *printer, const Stmt *loop, const char *heading)
{
    print_construct(printer, loop, heading, "do");
}

static const char *print_triplet(Printer *printer, const Expr *control)
{
    Expr range = {.kind = EXPR_RANGE, .args = control->args};
    const char *index = print_expr(printer, control->base);

    return arena_printf(printer->arena, "%s = %s", index, print_expr(printer, &range));
}

static void print_forall(Printer *printer, const Stmt *stmt)
{
    const char *header = "";

    VEC_EACH (control, stmt->items)
        header = arena_printf(printer->arena, "%s%s%s", header, *header ? ", " : "",
                              print_triplet(printer, *control));
    if (stmt->value)
        header = arena_printf(printer->arena, "%s, %s", header, print_expr(printer, stmt->value));
    print_construct(printer, stmt, arena_printf(printer->arena, "forall (%s)", header), "forall");
}

/* As ordinary loops, which may call what is not known to be pure. */
static void print_concurrent(Printer *printer, const Stmt *stmt)
{
    for (int i = stmt->items.count - 1; i > 0; i--)
        lines_open(printer->lines, "do %s", print_expr(printer, stmt->items.items[i]));
    lines_open(printer->lines, "%sdo %s", opening_name(printer, stmt),
               print_expr(printer, stmt->items.items[0]));
    if (stmt->value)
        lines_add(printer->lines, "if (.not. (%s)) cycle", print_expr(printer, stmt->value));
    print_block(printer, stmt->body);
    lines_close(printer->lines, "end do%s", closing_name(printer, stmt));
    for (int i = 1; i < stmt->items.count; i++)
        lines_close(printer->lines, "end do");
}

static void print_case(Printer *printer, const Stmt *stmt)
{
    if (stmt->items.count)
        lines_divide(printer->lines, "case (%s)", print_list(printer, &stmt->items));
    else
        lines_divide(printer->lines, "case default");
    print_block(printer, stmt->body);
}

static void print_associate(Printer *printer, const Stmt *stmt)
{
    const char *pairs = "";

    VEC_EACH (selector, stmt->items) {
        Name name = (*selector)->keyword;
        Expr associate = {.kind = EXPR_NAME,
                          .name = name,
                          .symbol = scope_lookup(stmt->scope, name),
                          .type = (*selector)->type};
        const char *left = print_expr(printer, &associate);
        pairs = arena_printf(printer->arena, "%s%s%s => %s", pairs, *pairs ? ", " : "", left,
                             print_expr(printer, *selector));
    }
    print_construct(printer, stmt, arena_printf(printer->arena, "associate (%s)", pairs),
                    "associate");
}

static const char *print_labels(Printer *printer, const Stmt *stmt)
{
    const char *labels = "";

    VEC_EACH (label, stmt->jumps)
        labels = arena_printf(printer->arena, "%s%s%d", labels, *labels ? ", " : "", *label);
    return labels;
}

/* A FORMAT statement becomes a string, which reads the same in any source form. */
static const char *print_specifier(Printer *printer, const Expr *specifier)
{
    const Stmt *format = specifier->kind == EXPR_LABEL
                             ? unit_find_label(printer->unit, (int)specifier->value)
                             : NULL;
    const char *text = format ? strchr(format->source->text, '(') : NULL;

    return arena_printf(printer->arena, "%s=%s", specifier->keyword,
                        text ? print_string(printer, text, strlen(text))
                             : print_expr(printer, specifier));
}

static void print_io(Printer *printer, const Stmt *stmt)
{
    const char *specifiers = "";

    VEC_EACH (specifier, stmt->specifiers)
        specifiers = arena_printf(printer->arena, "%s%s%s", specifiers, *specifiers ? ", " : "",
                                  print_specifier(printer, *specifier));
    lines_add(printer->lines, "%s (%s) %s", stmt->keyword, specifiers,
              print_list(printer, &stmt->items));
}

static void print_allocation(Printer *printer, const Stmt *stmt)
{
    const char *items = print_list(printer, &stmt->items);

    lines_add(printer->lines, "%s (%s%s%s)", stmt->keyword, items,
              stmt->specifiers.count ? ", " : "", print_list(printer, &stmt->specifiers));
}

static void print_action(Printer *printer, const Stmt *stmt, const char *value)
{
    Lines *lines = printer->lines;

    switch (stmt->kind) {
    case STMT_ASSIGN:
        lines_add(lines, "%s = %s", print_expr(printer, stmt->target), value);
        break;
    case STMT_CALL:
        lines_add(lines, "call %s", value);
        break;
    case STMT_GOTO:
        lines_add(lines, "goto %d", label_in_copy(printer, stmt->jumps.items[0]));
        break;
    case STMT_COMPUTED_GOTO:
        lines_add(lines, "goto (%s), %s", print_labels(printer, stmt), value);
        break;
    case STMT_ARITHMETIC_IF:
        lines_add(lines, "if (%s) %s", value, print_labels(printer, stmt));
        break;
    case STMT_EXIT:
    case STMT_CYCLE:
        lines_add(lines, "%s%s", stmt->kind == STMT_EXIT ? "exit" : "cycle",
                  closing_name(printer, stmt->construct));
        break;
    case STMT_RETURN:
        lines_add(lines, "return");
        break;
    case STMT_STOP:
        lines_add(lines, "%s %s", stmt->keyword ? stmt->keyword : "stop", value);
        break;
    case STMT_IO:
        print_io(printer, stmt);
        break;
    case STMT_ALLOCATION:
        print_allocation(printer, stmt);
        break;
    default:
        break;
    }
}

void print_plain_stmt(Printer *printer, const Stmt *stmt)
{
    Arena *arena = printer->arena;
    bool has_value = stmt->value && stmt->kind != STMT_DECLARATION && stmt->kind != STMT_FORALL &&
                     stmt->kind != STMT_DO_CONCURRENT;
    const char *value = has_value ? print_expr(printer, stmt->value) : "";

    if (stmt->source)
        lines_locate(printer->lines, stmt_position(stmt));
    switch (stmt->kind) {
    case STMT_IF:
        print_construct(printer, stmt, arena_printf(arena, "if (%s) then", value), "if");
        break;
    case STMT_WHERE:
        print_construct(printer, stmt, arena_printf(arena, "where (%s)", value), "where");
        break;
    case STMT_DO:
        print_loop(printer, stmt, arena_printf(arena, "do %s", value));
        break;
    case STMT_DO_WHILE:
        print_loop(printer, stmt, has_value ? arena_printf(arena, "do while (%s)", value) : "do");
        break;
    case STMT_DO_CONCURRENT:
        print_concurrent(printer, stmt);
        break;
    case STMT_FORALL:
        print_forall(printer, stmt);
        break;
    case STMT_SELECT_CASE:
        print_construct(printer, stmt, arena_printf(arena, "select case (%s)", value), "select");
        break;
    case STMT_CASE:
        print_case(printer, stmt);
        break;
    case STMT_ASSOCIATE:
        print_associate(printer, stmt);
        break;
    case STMT_BLOCK:
        print_construct(printer, stmt, "block", "block");
        break;
    default:
        print_action(printer, stmt, value);
    }
}

void print_stmt(Printer *printer, const Stmt *stmt)
{
    bool in_mask =
        stmt->parent && (stmt->parent->kind == STMT_WHERE || stmt->parent->kind == STMT_FORALL);

    if (stmt->label && stmt->kind != STMT_CASE && !in_mask) {
        lines_label(printer->lines, label_in_copy(printer, stmt->label));
        lines_add(printer->lines, "continue");
    }
    if (!printer->stmt_hook || !printer->stmt_hook(printer, stmt))
        print_plain_stmt(printer, stmt);
}

void print_block(Printer *printer, const Stmt *first)
{
    STMT_EACH (stmt, first)
        print_stmt(printer, stmt);
}
