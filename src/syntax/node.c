/* Constructors of expressions and executable statements. */
#include "syntax/parser.h"

#include "syntax/grammar.h"

enum { LAST_LABEL = 99999 };

Expr *node_expr(Parser *parser, ExprKind kind, int offset)
{
    Expr *expr = ARENA_NEW(parser->arena, Expr);

    expr->kind = kind;
    expr->offset = offset;
    return expr;
}

Expr *node_named(Parser *parser, ExprKind kind, Token name)
{
    Expr *expr = node_expr(parser, kind, name.offset);

    expr->name = name.name;
    return expr;
}

Expr *node_list(Parser *parser, ExprKind kind, int offset, Expr *base, ExprList args)
{
    Expr *expr = node_expr(parser, kind, offset);

    expr->base = base;
    expr->args = args;
    return expr;
}

ExprList node_append(Parser *parser, ExprList list, Expr *item)
{
    VEC_PUSH(parser->arena, &list, item);
    return list;
}

ExprList node_one(Parser *parser, Expr *item)
{
    return node_append(parser, (ExprList){0}, item);
}

static ExprList three(Parser *parser, Expr *first, Expr *second, Expr *third)
{
    ExprList list = {ARENA_ARRAY(parser->arena, Expr *, 3), 3, 3};

    list.items[0] = first;
    list.items[1] = second;
    list.items[2] = third;
    return list;
}

Expr *node_applied(Parser *parser, Token name, ExprList args)
{
    return node_list(parser, EXPR_APPLY, name.offset, node_named(parser, EXPR_NAME, name), args);
}

Expr *node_component(Parser *parser, Expr *base, Token name)
{
    Expr *expr = node_list(parser, EXPR_COMPONENT, base->offset, base, (ExprList){0});

    expr->name = name.name;
    return expr;
}

Expr *node_operation(Parser *parser, Expr *left, Token sign, Expr *right)
{
    Expr *expr =
        node_expr(parser, left ? EXPR_BINARY : EXPR_UNARY, left ? left->offset : sign.offset);

    if (left)
        VEC_PUSH(parser->arena, &expr->args, left);
    VEC_PUSH(parser->arena, &expr->args, right);
    expr->op = sign.kind == TOKEN_DEFINED ? OP_DEFINED : (Operator)sign.number;
    expr->name = sign.kind == TOKEN_DEFINED ? sign.name : NULL;
    return expr;
}

Expr *node_range(Parser *parser, Token colon, Expr *lower, Expr *upper, Expr *stride)
{
    return node_list(parser, EXPR_RANGE, lower ? lower->offset : colon.offset, NULL,
                     three(parser, lower, upper, stride));
}

Expr *node_control(Parser *parser, Token name, Expr *first, Expr *last, Expr *step)
{
    return node_list(parser, EXPR_CONTROL, name.offset, node_named(parser, EXPR_NAME, name),
                     three(parser, first, last, step));
}

Expr *node_complex(Parser *parser, Token open, ExprList real, Expr *imaginary)
{
    if (real.count != 1)
        parser_fail(parser, open.offset,
                    "syntax error: this list lacks the control of an implied DO");
    return node_list(parser, EXPR_COMPLEX, open.offset, NULL, node_append(parser, real, imaginary));
}

Expr *node_constructor(Parser *parser, Token open, TypeSpec *type, ExprList items)
{
    Expr *expr = node_list(parser, EXPR_CONSTRUCTOR, open.offset, NULL, items);

    expr->type_spec = type;
    return expr;
}

Expr *node_keyed(Name keyword, Expr *value)
{
    value->keyword = keyword;
    return value;
}

Expr *node_passed(Parser *parser, Token how, Expr *value)
{
    return node_keyed(name_of(arena_printf(parser->arena, "%%%s", how.name)), value);
}

Expr *node_label(Parser *parser, Expr *integer)
{
    if (integer->kind != EXPR_INTEGER || integer->value < 1 || integer->value > LAST_LABEL) {
        parser_fail(parser, integer->offset, "a label is a number from 1 to 99999");
        return node_expr(parser, EXPR_LABEL, integer->offset);
    }
    integer->kind = EXPR_LABEL;
    return integer;
}

LabelList node_add_label(Parser *parser, LabelList list, Expr *integer)
{
    VEC_PUSH(parser->arena, &list, (int)node_label(parser, integer)->value);
    return list;
}

Stmt *node_stmt(Parser *parser, StmtKind kind, Token keyword, Expr *value)
{
    Stmt *stmt = ARENA_NEW(parser->arena, Stmt);

    stmt->kind = kind;
    stmt->source = parser->scanner.source;
    stmt->keyword = keyword.name;
    stmt->value = value;
    return stmt;
}

Stmt *node_items(Parser *parser, StmtKind kind, Token keyword, ExprList items)
{
    Stmt *stmt = node_stmt(parser, kind, keyword, NULL);

    stmt->items = items;
    return stmt;
}

Stmt *node_jump(Parser *parser, StmtKind kind, Token keyword, Expr *value, LabelList labels)
{
    Stmt *stmt = node_stmt(parser, kind, keyword, value);

    stmt->jumps = labels;
    return stmt;
}

Stmt *node_assignment(Parser *parser, StmtKind kind, Expr *target, Expr *value)
{
    Stmt *stmt = node_stmt(parser, kind, (Token){0}, value);

    stmt->target = target;
    return stmt;
}

Stmt *node_with_action(Stmt *stmt, Stmt *action)
{
    stmt->body = action;
    action->parent = stmt;
    return stmt;
}

Stmt *node_with_name(Stmt *stmt, Name name)
{
    stmt->name = name;
    return stmt;
}

Stmt *node_with_type(Parser *parser, Stmt *stmt, TypeSpec *type)
{
    if (type)
        stmt->declaration = node_typed(parser, type, (ExprList){0}, (EntityList){0});
    return stmt;
}

Stmt *node_call(Parser *parser, Token keyword, Expr *procedure)
{
    if (procedure->kind != EXPR_APPLY)
        procedure = node_list(parser, EXPR_APPLY, procedure->offset, procedure, (ExprList){0});
    Stmt *stmt = node_stmt(parser, STMT_CALL, keyword, procedure);
    VEC_EACH (argument, procedure->args)
        if ((*argument)->kind == EXPR_LABEL)
            VEC_PUSH(parser->arena, &stmt->jumps, (int)(*argument)->value);
    return stmt;
}

/* DEC's OPEN has specifiers without a value. */
static void settle_switch(Expr *specifier)
{
    static const char *const switches[] = {"readonly", "shared", "noshared", NULL};

    if (specifier->kind == EXPR_NAME && !specifier->keyword &&
        g_strv_contains(switches, specifier->name))
        *specifier = (Expr){.kind = EXPR_LOGICAL,
                            .offset = specifier->offset,
                            .keyword = specifier->name,
                            .value = 1};
}

Stmt *node_io(Parser *parser, Token keyword, ExprList specifiers, ExprList items)
{
    Stmt *stmt = node_items(parser, STMT_IO, keyword, items);

    stmt->specifiers = specifiers;
    for (int i = 0; i < specifiers.count; i++) {
        Expr *specifier = specifiers.items[i];

        if (i > 0 && name_is(keyword.name, "open"))
            settle_switch(specifier);
        if (!specifier->keyword && i > 1)
            parser_fail(parser, specifier->offset, "syntax error: this specifier needs a keyword");
        if (!specifier->keyword)
            specifier->keyword = name_of(i == 0 ? "unit" : "fmt");
        Name name = specifier->keyword;
        if (name_is(name, "err") || name_is(name, "end") || name_is(name, "eor"))
            stmt->jumps = node_add_label(parser, stmt->jumps, specifier);
        else if (name_is(name, "fmt") && specifier->kind == EXPR_INTEGER)
            node_label(parser, specifier);
    }
    return stmt;
}

Stmt *node_formatted_io(Parser *parser, Token keyword, Expr *format, ExprList items)
{
    ExprList unit = node_one(parser, node_expr(parser, EXPR_STAR, keyword.offset));

    return node_io(parser, keyword, node_append(parser, unit, format), items);
}

Stmt *node_allocation(Parser *parser, Token keyword, TypeSpec *type, ExprList list)
{
    Stmt *stmt = node_stmt(parser, STMT_ALLOCATION, keyword, NULL);

    VEC_EACH (item, list) {
        ExprList *part = (*item)->keyword ? &stmt->specifiers : &stmt->items;
        VEC_PUSH(parser->arena, part, *item);
    }
    return node_with_type(parser, stmt, type);
}

/* The grammar reads "I = 1:N" as a range with a keyword. */
Stmt *node_concurrent(Parser *parser, TypeSpec *type, ExprList list)
{
    Stmt *stmt = node_stmt(parser, STMT_FORALL, (Token){.name = name_of("forall")}, NULL);

    for (int i = 0; i < list.count; i++) {
        Expr *item = list.items[i], **bounds = item->args.items;
        Token name = {.offset = item->offset, .name = item->keyword};

        if (name.name && item->kind == EXPR_RANGE && bounds[0] && bounds[1])
            VEC_PUSH(parser->arena, &stmt->items,
                     node_control(parser, name, bounds[0], bounds[1], bounds[2]));
        else if (!name.name && item->kind != EXPR_RANGE && i > 0 && i == list.count - 1)
            stmt->value = item;
        else
            parser_fail(parser, item->offset, "syntax error: expected an index and its bounds");
    }
    return node_with_type(parser, stmt, type);
}

void node_clause(Parser *parser, Token name, Name modifier, ExprList items)
{
    Clause clause = {name.name, modifier, name.offset, items};

    VEC_PUSH(parser->arena, &parser->directive->clauses, clause);
}
