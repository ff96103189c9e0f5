/* A syntax tree as one line of text, for comparing with what a test expects. */
#ifndef KAPOK_TESTSUITE_TREE_TEXT_H
#define KAPOK_TESTSUITE_TREE_TEXT_H

#include "syntax/declaration.h"
#include "syntax/directive.h"

#include <inttypes.h>

static inline void show_expr(GString *out, const Expr *expr);
static inline void show_type(GString *out, const TypeSpec *type);
static inline void show_unit(GString *out, const Unit *unit);

/* Shows nothing for an empty list unless `brackets` is "()". */
static inline void show_list(GString *out, const char *brackets, ExprList list)
{
    if (list.count == 0 && *brackets != '(')
        return;
    g_string_append_c(out, brackets[0]);
    for (int i = 0; i < list.count; i++) {
        g_string_append(out, i ? "," : "");
        show_expr(out, list.items[i]);
    }
    g_string_append_c(out, brackets[1]);
}

static inline void show_operation(GString *out, const Expr *expr)
{
    static const char *const signs[] = {"",  "+",  "-", "*",  "/",   "**",  "//", "==",  "/=",
                                        "<", "<=", ">", ">=", "not", "and", "or", "eqv", "neqv"};

    g_string_append(out, expr->op == OP_DEFINED ? expr->name : signs[expr->op]);
    show_list(out, "<>", expr->args);
}

static inline void show_expr(GString *out, const Expr *expr)
{
    static const char *const marks[EXPR_STRUCTURE] = {
        [EXPR_COMPLEX] = "complex", [EXPR_PARENTHESES] = "",     [EXPR_RANGE] = "range",
        [EXPR_APPLY] = "",          [EXPR_COINDEX] = "@",        [EXPR_IMPLIED_DO] = "do",
        [EXPR_CONTROL] = "=",       [EXPR_CONSTRUCTOR] = "array"};

    if (!expr)
        return;
    if (expr->keyword)
        g_string_append_printf(out, "%s:", expr->keyword);
    if (expr->kind == EXPR_CONSTRUCTOR)
        show_type(out, expr->type_spec);
    show_expr(out, expr->base);
    if (expr->base && expr->kind < EXPR_COMPLEX)
        g_string_append_c(out, '_');
    if (marks[expr->kind]) {
        g_string_append(out, marks[expr->kind]);
        show_list(out, "()", expr->args);
    } else if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY) {
        show_operation(out, expr);
    } else if (expr->kind == EXPR_STRING || expr->kind == EXPR_HOLLERITH) {
        g_string_append_printf(out, "%s'%s'", expr->kind == EXPR_STRING ? "" : "h", expr->text);
    } else if (expr->kind == EXPR_STAR) {
        g_string_append(out, expr->value ? ".." : "*");
    } else if (expr->text) {
        g_string_append(out, expr->kind == EXPR_COMPONENT      ? "%"
                             : expr->kind == EXPR_COMMON_BLOCK ? "/"
                                                               : "");
        g_string_append(out, expr->text);
    } else {
        g_string_append(out, expr->kind == EXPR_LABEL     ? "#"
                             : expr->kind == EXPR_LOGICAL ? "?"
                                                          : "");
        g_string_append_printf(out, "%" PRId64, expr->value);
    }
}

static inline void show_word(GString *out, const char *word)
{
    if (word)
        g_string_append_printf(out, " %s", word);
}

static inline void show_part(GString *out, const char *mark, const Expr *expr)
{
    g_string_append(out, expr ? mark : "");
    show_expr(out, expr);
}

static inline void show_type(GString *out, const TypeSpec *type)
{
    static const char *const words[] = {"integer",        "real",    "double",    "complex",
                                        "double-complex", "logical", "character", "byte",
                                        "type",           "class",   "procedure"};

    if (!type)
        return;
    g_string_append_printf(out, "%s%s%s", words[type->keyword], type->name ? "." : "",
                           type->name ? type->name : "");
    if (type->bytes)
        g_string_append_printf(out, "*%d", type->bytes);
    show_part(out, ".kind=", type->kind);
    show_part(out, ".len=", type->length);
    show_list(out, "[]", type->parameters);
    g_string_append(out, "::");
}

static inline void show_entities(GString *out, EntityList entities)
{
    VEC_EACH (entity, entities) {
        g_string_append_printf(out, " %s%s", (*entity)->common_block ? "/" : "", (*entity)->name);
        show_list(out, "[]", (*entity)->shape);
        show_list(out, "{}", (*entity)->coshape);
        show_part(out, "*", (*entity)->length);
        show_part(out, (*entity)->arrow ? "=>" : "=", (*entity)->value);
        show_list(out, "//", (*entity)->values);
    }
}

static inline void show_declaration(GString *out, const Declaration *declaration)
{
    static const char *const words[] = {"declare",     "heading", "implicit", "common",  "namelist",
                                        "equivalence", "data",    "cray",     "use",     "import",
                                        "interface",   "type",    "union",    "binding", "enum"};

    g_string_append(out, words[declaration->kind]);
    show_word(out, declaration->name);
    show_word(out, declaration->type ? "" : NULL);
    show_type(out, declaration->type);
    show_list(out, "<>", declaration->attributes);
    show_list(out, "[]", declaration->items);
    show_entities(out, declaration->entities);
    VEC_EACH (group, declaration->groups) {
        g_string_append_printf(out, " |%s", (*group)->name ? (*group)->name : "");
        show_type(out, (*group)->type);
        show_list(out, "[]", (*group)->items);
        show_entities(out, (*group)->entities);
        show_list(out, "//", (*group)->values);
    }
    VEC_EACH (member, declaration->members) {
        g_string_append(out, " {");
        show_declaration(out, *member);
        g_string_append(out, "}");
    }
    VEC_EACH (body, declaration->bodies)
        show_unit(out, *body);
}

static inline void show_directive(GString *out, const Directive *directive)
{
    g_string_append_printf(out, "%s %s", dialect_name(directive->dialect), directive->name);
    VEC_EACH (clause, directive->clauses) {
        g_string_append_printf(out, " |%s", clause->name);
        show_word(out, clause->modifier);
        show_list(out, "[]", clause->items);
    }
    if (directive->error)
        g_string_append_printf(out, " (%d: %s)", directive->error_at.column, directive->error);
}

static inline void show_block(GString *out, const Stmt *first);

static inline void show_stmt(GString *out, const Stmt *stmt)
{
    static const char *const words[STMT_DIRECTIVE + 1] = {
        "assign", "point",      "call",     "continue",   "end",    "if",     "where",     "do",
        "while",  "concurrent", "forall",   "select",     "select", "",       "associate", "",
        "goto",   "computed",   "assigned", "arithmetic", "label",  "exit",   "cycle",     "return",
        "",       "",           "",         "",           "entry",  "format", "",          ""};
    const char *word = *words[stmt->kind] || !stmt->keyword ? words[stmt->kind] : stmt->keyword;

    if (stmt->label)
        g_string_append_printf(out, "%d:", stmt->label);
    g_string_append(out, word);
    show_word(out, stmt->kind == STMT_END ? NULL : stmt->name);
    show_part(out, " ", stmt->target);
    show_part(out, " ", stmt->value);
    show_list(out, "<>", stmt->specifiers);
    show_list(out, "[]", stmt->items);
    VEC_EACH (label, stmt->jumps)
        g_string_append_printf(out, " %d", *label);
    show_word(out, stmt->declaration && *word ? "" : NULL);
    if (stmt->declaration)
        show_declaration(out, stmt->declaration);
    if (stmt->directive)
        show_directive(out, stmt->directive);
    for (int part = 0; part < 2; part++) {
        const Stmt *first = part ? stmt->otherwise : stmt->body;
        g_string_append(out, !first ? "" : part ? " else {" : " {");
        show_block(out, first);
        g_string_append(out, first ? "}" : "");
    }
}

/* Leaves out the END of a unit. */
static inline void show_block(GString *out, const Stmt *first)
{
    STMT_EACH (stmt, first) {
        if (!stmt->parent && !stmt->next)
            break;
        g_string_append(out, stmt == first ? "" : "; ");
        show_stmt(out, stmt);
    }
}

static inline void show_unit(GString *out, const Unit *unit)
{
    if (unit->unreadable) {
        g_string_append_printf(out, "(%s %d:%d %s)", unit->name, unit->unreadable_at.line,
                               unit->unreadable_at.column, unit->unreadable);
        return;
    }
    if (unit->heading) {
        g_string_append(out, "(");
        show_declaration(out, unit->heading);
        g_string_append(out, unit->body->next ? ": " : "");
    }
    show_block(out, unit->body);
    VEC_EACH (inner, unit->contained)
        show_unit(out, *inner);
    g_string_append(out, unit->heading ? ")" : "");
}

#endif
