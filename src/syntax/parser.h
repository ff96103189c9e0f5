/* Parsing one statement or directive, and the constructors that the grammar calls. */
#ifndef KAPOK_SYNTAX_PARSER_H
#define KAPOK_SYNTAX_PARSER_H

#include "syntax/directive.h"
#include "syntax/scanner.h"

typedef struct Parser {
    Arena *arena;
    Scanner scanner;
    void *engine;   /* lemon's */
    Stmt *stmt;     /* the result */
    int loop_label; /* that ends the DO just parsed, or 0 */
    Directive *directive;
    bool refused; /* the grammar could not take the last token */
} Parser;

void parser_init(Parser *parser, Arena *arena, const SourceFile *file);
void parser_clear(Parser *parser);

/* A statement on its own, not yet nested. NULL if it is faulty; the scanner then has the error. */
Stmt *parser_statement(Parser *parser, const SourceStatement *source, Context context);
/* The token that tells the kind of the last statement, faulty or not; its kind is 0 if none does.
 */
Token parser_keyword(const Parser *parser);
/* The name in the last heading, faulty or not, or NULL. */
Name parser_unit_name(const Parser *parser);

/* Never NULL. */
Stmt *parser_directive(Parser *parser, const SourceStatement *source);

/* Gives the scanner's tokens to the grammar. */
void parser_run(Parser *parser);
void parser_fail(Parser *parser, int offset, const char *message);

/* Made by lemon. */
void *grammarAlloc(void *(*allocate)(size_t));
void grammarFree(void *engine, void (*release)(void *));
void grammar(void *engine, int kind, Token token, Parser *parser);

Expr *node_expr(Parser *parser, ExprKind kind, int offset);
Expr *node_named(Parser *parser, ExprKind kind, Token name);
Expr *node_list(Parser *parser, ExprKind kind, int offset, Expr *base, ExprList args);
Expr *node_applied(Parser *parser, Token name, ExprList args);
Expr *node_component(Parser *parser, Expr *base, Token name);
Expr *node_operation(Parser *parser, Expr *left, Token sign, Expr *right);
Expr *node_range(Parser *parser, Token colon, Expr *lower, Expr *upper, Expr *stride);
Expr *node_control(Parser *parser, Token name, Expr *first, Expr *last, Expr *step);
Expr *node_complex(Parser *parser, Token open, ExprList real, Expr *imaginary);
Expr *node_constructor(Parser *parser, Token open, TypeSpec *type, ExprList items);
Expr *node_keyed(Name keyword, Expr *value);
Expr *node_passed(Parser *parser, Token how, Expr *value);
Expr *node_label(Parser *parser, Expr *integer);
ExprList node_append(Parser *parser, ExprList list, Expr *item);
ExprList node_one(Parser *parser, Expr *item);
LabelList node_add_label(Parser *parser, LabelList list, Expr *integer);

Stmt *node_stmt(Parser *parser, StmtKind kind, Token keyword, Expr *value);
Stmt *node_items(Parser *parser, StmtKind kind, Token keyword, ExprList items);
Stmt *node_jump(Parser *parser, StmtKind kind, Token keyword, Expr *value, LabelList labels);
Stmt *node_assignment(Parser *parser, StmtKind kind, Expr *target, Expr *value);
Stmt *node_with_action(Stmt *stmt, Stmt *action);
Stmt *node_with_name(Stmt *stmt, Name name);
Stmt *node_with_type(Parser *parser, Stmt *stmt, TypeSpec *type);
Stmt *node_call(Parser *parser, Token keyword, Expr *procedure);
Stmt *node_io(Parser *parser, Token keyword, ExprList specifiers, ExprList items);
Stmt *node_formatted_io(Parser *parser, Token keyword, Expr *format, ExprList items);
Stmt *node_allocation(Parser *parser, Token keyword, TypeSpec *type, ExprList list);
Stmt *node_concurrent(Parser *parser, TypeSpec *type, ExprList list);

TypeSpec *node_type(Parser *parser, TypeKeyword keyword, Name name, ExprList selector);
TypeSpec *node_sized_type(Parser *parser, Token keyword, Expr *size);
TypeSpec *node_wrapped_type(Parser *parser, Token word, TypeSpec *inner);
Entity *node_entity(Parser *parser, Token name, ExprList shape, ExprList coshape, Expr *length);
EntityList node_add_entity(Parser *parser, EntityList list, Entity *entity);
Declaration *node_declaration(Parser *parser, DeclarationKind kind, Name name, ExprList attributes,
                              EntityList entities);
Declaration *node_empty(Parser *parser, DeclarationKind kind);
Declaration *node_typed(Parser *parser, TypeSpec *type, ExprList attributes, EntityList entities);
Declaration *node_attributed(Parser *parser, Expr *attribute, EntityList entities);
Declaration *node_heading(Parser *parser, Declaration *prefixes, Name name, ExprList dummies,
                          ExprList suffixes);
Declaration *node_binding(Parser *parser, Token word, Name name, ExprList attributes,
                          EntityList entities);
/* Adds a group to the declaration, and returns the group. */
DeclarationGroup *node_group(Parser *parser, Declaration *declaration, Name name, int offset);
void node_group_entity(Parser *parser, Declaration *declaration, Entity *entity);
Stmt *node_declaring(Parser *parser, StmtKind kind, Declaration *declaration);

void node_clause(Parser *parser, Token name, Name modifier, ExprList items);

#endif
