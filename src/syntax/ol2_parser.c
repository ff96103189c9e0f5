#include "syntax/ol2_parser.h"

#include "syntax/ol2_grammar.h"

#include <glib.h>

enum { LONGEST_QUOTATION = 32 };

void ol2_syntax_fail(Ol2Parser *parser, int offset, const char *message)
{
    if (parser->error)
        return;
    parser->error = message;
    parser->error_offset = offset;
}

void ol2_unexpected(Ol2Parser *parser, Ol2Token token)
{
    const char *text = parser->source->text + token.offset;

    if (!token.kind)
        ol2_syntax_fail(parser, token.offset - 1,
                        "syntax error in OL/2: the last statement is unfinished or lacks its ';'");
    else if (!g_ascii_isprint(*text))
        ol2_syntax_fail(parser, token.offset, "syntax error in OL/2: unexpected character");
    else
        ol2_syntax_fail(parser, token.offset,
                        arena_printf(parser->arena, "syntax error in OL/2: unexpected '%.*s'",
                                     MIN(token.length, LONGEST_QUOTATION), text));
}

const Ol2Expr *ol2_expr(Ol2Parser *parser, Ol2Expr expr)
{
    Ol2Expr *node = ARENA_NEW(parser->arena, Ol2Expr);
    int below = MAX(expr.left ? expr.left->height : 0, expr.right ? expr.right->height : 0);

    VEC_EACH (argument, expr.args)
        below = MAX(below, (*argument)->height);
    *node = expr;
    node->height = below + 1;
    if (node->height > OL2_MAX_HEIGHT)
        ol2_syntax_fail(parser, expr.offset,
                        arena_printf(parser->arena, "this expression nests more than %d operations",
                                     OL2_MAX_HEIGHT));
    return node;
}

const Ol2Expr *ol2_leaf(Ol2Parser *parser, Ol2ExprKind kind, Ol2Token token)
{
    return ol2_expr(parser, (Ol2Expr){.kind = kind, .offset = token.offset, .name = token.name});
}

const Ol2Expr *ol2_unary(Ol2Parser *parser, Ol2ExprKind kind, int offset, const Ol2Expr *operand)
{
    return ol2_expr(parser, (Ol2Expr){.kind = kind, .offset = offset, .left = operand});
}

const Ol2Expr *ol2_binary(Ol2Parser *parser, const Ol2Expr *left, Ol2Token sign,
                          const Ol2Expr *right)
{
    static const Operator operators[] = {[OL2_TOKEN_PLUS] = OP_ADD,
                                         [OL2_TOKEN_MINUS] = OP_SUBTRACT,
                                         [OL2_TOKEN_STAR] = OP_MULTIPLY,
                                         [OL2_TOKEN_SLASH] = OP_DIVIDE,
                                         [OL2_TOKEN_POWER] = OP_POWER};

    return ol2_expr(parser, (Ol2Expr){.kind = OL2_EXPR_BINARY,
                                      .op = operators[sign.kind],
                                      .offset = sign.offset,
                                      .name = sign.name,
                                      .left = left,
                                      .right = right});
}

const Ol2Expr *ol2_subscripted(Ol2Parser *parser, Ol2ExprKind kind, const Ol2Expr *base,
                               Ol2ExprList args)
{
    if (kind == OL2_EXPR_BLOCK && args.count > 2)
        ol2_syntax_fail(parser, args.items[2]->offset, "a block has one or two subscripts");
    return ol2_expr(parser,
                    (Ol2Expr){.kind = kind, .offset = base->offset, .left = base, .args = args});
}

Ol2ExprList ol2_list(Ol2Parser *parser, Ol2ExprList list, const Ol2Expr *item)
{
    VEC_PUSH(parser->arena, &list, item);
    return list;
}

void ol2_shape(Ol2Parser *parser, Ol2Token word, KapokShape shape)
{
    if (parser->draft.attributes.shape != KAPOK_RECTANGULAR)
        ol2_syntax_fail(parser, word.offset, "the shape has been given already");
    parser->draft.attributes.shape = shape;
}

void ol2_size(Ol2Parser *parser, const Ol2Expr *rows, const Ol2Expr *columns)
{
    if (parser->draft.attributes.rows)
        ol2_syntax_fail(parser, rows->offset, "the size has been given already");
    parser->draft.attributes.rows = rows;
    parser->draft.attributes.columns = columns;
}

void ol2_axis(Ol2Parser *parser, Ol2Token word)
{
    parser->axis = word.kind == OL2_TOKEN_ROW ? KAPOK_ROWS : KAPOK_COLUMNS;
    if (parser->draft.lines[parser->axis].count)
        ol2_syntax_fail(parser, word.offset, "a statement has one list of rows and one of columns");
}

void ol2_line(Ol2Parser *parser, const Ol2Expr *line)
{
    VEC_PUSH(parser->arena, &parser->draft.lines[parser->axis], line);
}

static void check_values(Ol2Parser *parser, Ol2ExprList values)
{
    for (int i = 0; i < values.count; i++)
        if (values.items[i]->kind == OL2_EXPR_ELLIPSIS && (i > 2 || i != values.count - 2))
            ol2_syntax_fail(parser, values.items[i]->offset,
                            "a progression is written FIRST, SECOND, ..., LAST");
}

static void check_statement(Ol2Parser *parser, const Ol2Stmt *statement)
{
    int rows = statement->lines[KAPOK_ROWS].count, columns = statement->lines[KAPOK_COLUMNS].count;

    if (statement->kind == OL2_INTERCHANGE && (rows + columns != 2 || rows == 1))
        ol2_syntax_fail(parser, statement->offset, "INTERCHANGE takes two rows or two columns");
    if (statement->kind != OL2_FOR)
        return;
    check_values(parser, statement->items);
    if (statement->depth == OL2_MAX_LOOP_DEPTH)
        ol2_syntax_fail(
            parser, statement->offset,
            arena_printf(parser->arena, "loops nest more than %d deep", OL2_MAX_LOOP_DEPTH));
}

void ol2_add(Ol2Parser *parser, Ol2Stmt statement)
{
    statement.depth = parser->depth;
    statement.lines[KAPOK_ROWS] = parser->draft.lines[KAPOK_ROWS];
    statement.lines[KAPOK_COLUMNS] = parser->draft.lines[KAPOK_COLUMNS];
    parser->draft = (Ol2Stmt){0};
    check_statement(parser, &statement);
    if (statement.kind == OL2_FOR || statement.kind == OL2_LABEL)
        VEC_PUSH(parser->arena, &parser->open, parser->statements.count);
    parser->depth += statement.kind == OL2_FOR;
    VEC_PUSH(parser->arena, &parser->statements, statement);
}

void ol2_declare(Ol2Parser *parser, Ol2StmtKind kind, Ol2ExprList names, const Ol2Expr *value)
{
    Ol2Stmt statement = {.kind = kind, .value = value, .attributes = parser->draft.attributes};

    VEC_EACH (name, names) {
        statement.name = (*name)->name;
        statement.offset = (*name)->offset;
        ol2_add(parser, statement);
    }
}

/* The place among the open statements of the innermost that fits, or -1. */
static int find_open(const Ol2Parser *parser, Name label)
{
    Ol2StmtKind wanted = label || !parser->depth ? OL2_LABEL : OL2_FOR;

    for (int i = parser->open.count - 1; i >= 0; i--) {
        const Ol2Stmt *open = &parser->statements.items[parser->open.items[i]];

        if (open->kind == wanted && (!label || open->name == label))
            return i;
    }
    return -1;
}

/* END with a label closes everything since that label; without one, the innermost loop. */
void ol2_end(Ol2Parser *parser, Ol2Token end, Name label)
{
    int place = find_open(parser, label);

    if (place < 0) {
        ol2_syntax_fail(parser, end.offset,
                        label ? "no open statement has the label of this END"
                              : "there is nothing for this END to close");
        return;
    }
    while (parser->open.count > place) {
        int index = parser->open.items[--parser->open.count];

        if (parser->statements.items[index].kind != OL2_FOR)
            continue;
        parser->statements.items[index].other = parser->statements.count;
        parser->depth--;
        ol2_add(parser, (Ol2Stmt){.kind = OL2_END_FOR, .offset = end.offset, .other = index});
    }
}

static void read_statements(Ol2Parser *parser)
{
    void *engine = ol2_grammarAlloc(g_malloc);
    Ol2Token token;

    do {
        token = ol2_scan(parser);
        if (!parser->error)
            ol2_grammar(engine, token.kind, token, parser);
    } while (token.kind && !parser->error);
    ol2_grammarFree(engine, g_free);
    if (parser->depth)
        ol2_syntax_fail(
            parser, parser->statements.items[parser->open.items[find_open(parser, NULL)]].offset,
            "this FOR has no END");
}

bool ol2_parse(Arena *arena, const SourceStatement *block, Ol2StmtList *statements,
               Diagnostics *diagnostics)
{
    Ol2Parser parser = {.arena = arena,
                        .source = block,
                        .at = block->text,
                        .error = block->error,
                        .error_offset = block->error_offset};

    if (!parser.error)
        read_statements(&parser);
    if (parser.error)
        diagnostics_add(diagnostics, SEVERITY_ERROR, source_position(block, parser.error_offset),
                        "%s", parser.error);
    *statements = parser.statements;
    return !parser.error;
}
