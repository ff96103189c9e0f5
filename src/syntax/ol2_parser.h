/* What the scanner and the grammar of OL/2 share. */
#ifndef KAPOK_SYNTAX_OL2_PARSER_H
#define KAPOK_SYNTAX_OL2_PARSER_H

#include "syntax/ol2.h"

typedef struct Ol2Token {
    int kind; /* 0 at the end */
    int offset, length;
    Name name;
} Ol2Token;

typedef struct Ol2Parser {
    Arena *arena;
    const SourceStatement *source;
    const char *at;
    Ol2StmtList statements;
    VEC(int) open; /* the labels and loops that no END has closed, by index */
    int depth;
    Ol2Stmt draft; /* gathers attributes and lines */
    KapokAxis axis;
    const char *error;
    int error_offset;
} Ol2Parser;

Ol2Token ol2_scan(Ol2Parser *parser);

void *ol2_grammarAlloc(void *(*allocate)(size_t));
void ol2_grammarFree(void *engine, void (*release)(void *));
void ol2_grammar(void *engine, int kind, Ol2Token token, Ol2Parser *parser);

/* Only the first error is kept. */
void ol2_syntax_fail(Ol2Parser *parser, int offset, const char *message);
void ol2_unexpected(Ol2Parser *parser, Ol2Token token);

const Ol2Expr *ol2_expr(Ol2Parser *parser, Ol2Expr expr);
const Ol2Expr *ol2_leaf(Ol2Parser *parser, Ol2ExprKind kind, Ol2Token token);
const Ol2Expr *ol2_unary(Ol2Parser *parser, Ol2ExprKind kind, int offset, const Ol2Expr *operand);
const Ol2Expr *ol2_binary(Ol2Parser *parser, const Ol2Expr *left, Ol2Token sign,
                          const Ol2Expr *right);
const Ol2Expr *ol2_subscripted(Ol2Parser *parser, Ol2ExprKind kind, const Ol2Expr *base,
                               Ol2ExprList args);
Ol2ExprList ol2_list(Ol2Parser *parser, Ol2ExprList list, const Ol2Expr *item);

/* These fill in the draft. */
void ol2_shape(Ol2Parser *parser, Ol2Token word, KapokShape shape);
void ol2_size(Ol2Parser *parser, const Ol2Expr *rows, const Ol2Expr *columns);
void ol2_axis(Ol2Parser *parser, Ol2Token word);
void ol2_line(Ol2Parser *parser, const Ol2Expr *line);

/* These add statements, with what the draft holds, and clear it. */
void ol2_add(Ol2Parser *parser, Ol2Stmt statement);
void ol2_declare(Ol2Parser *parser, Ol2StmtKind kind, Ol2ExprList names, const Ol2Expr *value);
void ol2_end(Ol2Parser *parser, Ol2Token end, Name label);

#endif
