/* Expressions and symbolic values. */
#include "emit/print.h"

#include "analysis/trace.h"
#include "program/intrinsic.h"

#include <inttypes.h>
#include <string.h>

enum { PRIMARY = 10 };

static const struct {
    const char *text;
    int precedence;
} operators[] = {
    [OP_ADD] = {" + ", 6},     [OP_SUBTRACT] = {" - ", 6},  [OP_MULTIPLY] = {"*", 7},
    [OP_DIVIDE] = {"/", 7},    [OP_POWER] = {"**", 8},      [OP_CONCATENATE] = {"//", 5},
    [OP_EQ] = {" == ", 4},     [OP_NE] = {" /= ", 4},       [OP_LT] = {" < ", 4},
    [OP_LE] = {" <= ", 4},     [OP_GT] = {" > ", 4},        [OP_GE] = {" >= ", 4},
    [OP_NOT] = {".not. ", 3},  [OP_AND] = {" .and. ", 2},   [OP_OR] = {" .or. ", 1},
    [OP_EQV] = {" .eqv. ", 0}, [OP_NEQV] = {" .neqv. ", 0}, [OP_DEFINED] = {"", 0},
};

static const SourceOptions *options_of(const Printer *printer)
{
    static const SourceOptions defaults;

    return printer->unit ? printer->unit->tree->source->options : &defaults;
}

static const char *finish(Printer *printer, GString *text)
{
    const char *kept = arena_strndup(printer->arena, text->str, text->len);

    g_string_free(text, true);
    return kept;
}

const char *print_integer(Printer *printer, int64_t value, int kind)
{
    const char *suffix = kind == 4 && !options_of(printer)->default_integer
                             ? ""
                             : arena_printf(printer->arena, "_%d", kind);

    if (value >= 0)
        return arena_printf(printer->arena, "%" PRId64 "%s", value, suffix);
    /* The least integer has no literal. */
    if (kind <= 8 && value + 1 == -(int64_t)(UINT64_MAX >> (65 - 8 * kind)))
        return arena_printf(printer->arena, "(%" PRId64 "%s - 1%s)", value + 1, suffix, suffix);
    return arena_printf(printer->arena, "(%" PRId64 "%s)", value, suffix);
}

const char *print_logical(Printer *printer, bool value, int kind)
{
    const char *text = value ? ".true." : ".false.";

    return kind == 4 && !options_of(printer)->default_integer
               ? text
               : arena_printf(printer->arena, "%s_%d", text, kind);
}

const char *print_string(Printer *printer, const char *text, size_t length)
{
    GString *quoted = g_string_new("'");

    for (size_t i = 0; i < length; i++) {
        if (g_ascii_iscntrl(text[i]))
            g_string_append_printf(quoted, "'//achar(%d)//'", text[i]);
        else
            g_string_append_c(quoted, text[i]);
        if (text[i] == '\'' || (text[i] == '\\' && options_of(printer)->backslash))
            g_string_append_c(quoted, text[i]);
    }
    g_string_append_c(quoted, '\'');
    return finish(printer, quoted);
}

static const char *print_real(Printer *printer, const Expr *expr)
{
    return arena_printf(printer->arena, "%s_%d",
                        g_strdelimit(arena_strdup(printer->arena, expr->text), "dq", 'e'),
                        expr->type->kind);
}

static int precedence_of(const Expr *expr)
{
    return expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY ? operators[expr->op].precedence
                                                                 : PRIMARY;
}

static const char *print_operand(Printer *printer, const Expr *operand, int least_precedence)
{
    const char *text = print_expr(printer, operand);

    return precedence_of(operand) < least_precedence ? arena_printf(printer->arena, "(%s)", text)
                                                     : text;
}

/* A tree from the parser comes out token for token, even for a sign after an operator. */
static const char *print_operation(Printer *printer, const Expr *expr)
{
    int precedence = operators[expr->op].precedence;
    const Expr *right = expr->args.items[expr->args.count - 1];

    if (expr->kind == EXPR_UNARY)
        return arena_printf(
            printer->arena, "%s%s",
            expr->op == OP_NOT   ? ".not. "
            : expr->op == OP_ADD ? "+"
                                 : "-",
            print_operand(printer, right, right->kind == EXPR_UNARY ? 0 : precedence + 1));
    bool to_right = expr->op == OP_POWER;
    const char *left = print_operand(printer, expr->args.items[0], precedence + to_right);
    return arena_printf(
        printer->arena, "%s%s%s", left, operators[expr->op].text,
        print_operand(printer, right, right->kind == EXPR_UNARY ? 0 : precedence + !to_right));
}

static const char *print_or_nothing(Printer *printer, const Expr *expr)
{
    return expr ? print_expr(printer, expr) : "";
}

const char *print_arguments(Printer *printer, const ExprList *list, const char *const *keywords)
{
    GString *text = g_string_new(NULL);
    bool gap = false;

    for (int i = 0; i < list->count; i++) {
        const Expr *item = list->items[i];
        const char *keyword = !item             ? NULL
                              : gap && keywords ? keywords[i]
                              : keywords        ? NULL
                                                : item->keyword;
        gap |= !item;
        if (item)
            g_string_append_printf(text, "%s%s%s%s", text->len ? ", " : "", keyword ? keyword : "",
                                   keyword ? "=" : "", print_expr(printer, item));
    }
    return finish(printer, text);
}

const char *print_list(Printer *printer, const ExprList *list)
{
    return print_arguments(printer, list, NULL);
}

const char *print_intrinsic_arguments(Printer *printer, const Expr *call)
{
    g_auto(GStrv) known =
        g_strsplit(call->intrinsic->keywords ? call->intrinsic->keywords : "", ",", -1);
    const char **keywords = ARENA_ARRAY(printer->arena, const char *, call->args.count);

    for (int i = 0; i < call->args.count && known[i]; i++)
        keywords[i] = known[i];
    return print_arguments(printer, &call->args, keywords);
}

const char *print_call_arguments(Printer *printer, const Expr *call)
{
    const SymbolList *dummies = call->symbol ? procedure_dummies(call->symbol) : NULL;
    const char **keywords = ARENA_ARRAY(printer->arena, const char *, call->args.count);

    for (int i = 0; dummies && i < MIN(dummies->count, call->args.count); i++)
        keywords[i] = dummies->items[i] ? dummies->items[i]->name : NULL;
    return print_arguments(printer, &call->args, dummies ? keywords : NULL);
}

static bool is_signed_literal(const Expr *expr)
{
    const Expr *bare = expr->kind == EXPR_UNARY ? expr->args.items[0] : expr;

    return bare->kind == EXPR_INTEGER || bare->kind == EXPR_REAL;
}

static const char *print_complex(Printer *printer, const Expr *expr)
{
    const char *parts = print_list(printer, &expr->args);

    if (is_signed_literal(expr->args.items[0]) && is_signed_literal(expr->args.items[1]))
        return arena_printf(printer->arena, "(%s)", parts);
    return arena_printf(printer->arena, "cmplx(%s, %d)", parts, expr->type->kind);
}

static const char *print_range(Printer *printer, const Expr *expr)
{
    const char *lower = print_or_nothing(printer, expr->args.items[0]);
    const char *upper = print_or_nothing(printer, expr->args.items[1]);

    return arena_printf(printer->arena, "%s:%s%s%s", lower, upper, expr->args.items[2] ? ":" : "",
                        print_or_nothing(printer, expr->args.items[2]));
}

static const char *print_pair(Printer *printer, const Expr *expr, const char *between,
                              const char *after)
{
    const char *base = print_expr(printer, expr->base);

    return arena_printf(printer->arena, "%s%s%s%s", base, between, print_list(printer, &expr->args),
                        after);
}

static const char *print_literal(Printer *printer, const Expr *expr)
{
    Arena *arena = printer->arena;

    switch (expr->kind) {
    case EXPR_INTEGER:
        return expr->text ? arena_printf(arena, "%s_%d", expr->text, expr->type->kind)
                          : print_integer(printer, expr->value, expr->type->kind);
    case EXPR_REAL:
        return print_real(printer, expr);
    case EXPR_LOGICAL:
        return print_logical(printer, expr->value, expr->type->kind);
    case EXPR_STRING:
        return arena_printf(arena, "%s%s", expr->type->kind == 4 ? "4_" : "",
                            print_string(printer, expr->text, (size_t)expr->value));
    case EXPR_HOLLERITH:
        return arena_printf(arena, "%dH%.*s", (int)expr->value, (int)expr->value, expr->text);
    case EXPR_COMPLEX:
        return print_complex(printer, expr);
    default:
        return expr->text;
    }
}

const char *print_expr(Printer *printer, const Expr *expr)
{
    const char *text = printer->expr_hook ? printer->expr_hook(printer, expr) : NULL;
    Arena *arena = printer->arena;

    if (text)
        return text;
    switch (expr->kind) {
    case EXPR_NAME:
        return expr->name;
    case EXPR_COMPONENT:
        return arena_printf(arena, "%s%%%s", print_expr(printer, expr->base), expr->name);
    case EXPR_APPLY:
    case EXPR_ELEMENT:
    case EXPR_SUBSTRING:
        return print_pair(printer, expr, "(", ")");
    case EXPR_COINDEX:
        return print_pair(printer, expr, "[", "]");
    case EXPR_CONTROL:
        return print_pair(printer, expr, " = ", "");
    case EXPR_UNARY:
    case EXPR_BINARY:
        return print_operation(printer, expr);
    case EXPR_PARENTHESES:
        return arena_printf(arena, "(%s)", print_expr(printer, expr->args.items[0]));
    case EXPR_RANGE:
        return print_range(printer, expr);
    case EXPR_CONSTRUCTOR:
        text = expr->type_spec && !expr->type->derived
                   ? arena_printf(arena, "%s :: ", print_type(arena, expr->type, NULL))
                   : "";
        return arena_printf(arena, "[%s%s]", text, print_list(printer, &expr->args));
    case EXPR_IMPLIED_DO:
        text = print_list(printer, &expr->args);
        return arena_printf(arena, "(%s, %s)", text, print_expr(printer, expr->base));
    case EXPR_STAR:
        return "*";
    case EXPR_LABEL:
        return arena_printf(arena, "*%d", (int)expr->value);
    case EXPR_COMMON_BLOCK:
        return arena_printf(arena, "/%s/", expr->name);
    case EXPR_CALL:
        return arena_printf(arena, "%s(%s)", expr->name, print_call_arguments(printer, expr));
    case EXPR_INTRINSIC:
        return arena_printf(arena, "%s(%s)", expr->name, print_intrinsic_arguments(printer, expr));
    case EXPR_STRUCTURE:
        return arena_printf(arena, "%s(%s)", expr->type->derived->name,
                            print_list(printer, &expr->args));
    default:
        return print_literal(printer, expr);
    }
}

const char *print_deferred_shape(Arena *arena, int rank)
{
    return rank ? arena_printf(arena, "(%.*s)", 2 * rank - 1, ":,:,:,:,:,:,:,:,:,:,:,:,:,:,:") : "";
}

const char *print_type(Arena *arena, const Type *type, const char *derived_name)
{
    static const char *const names[] = {[TYPE_INTEGER] = "integer",
                                        [TYPE_REAL] = "real",
                                        [TYPE_COMPLEX] = "complex",
                                        [TYPE_LOGICAL] = "logical"};

    if (type->base == TYPE_DERIVED)
        return arena_printf(arena, "type(%s)", derived_name);
    if (type->base != TYPE_CHARACTER)
        return arena_printf(arena, "%s(%d)", names[type->base], type->kind);
    if (type->length == SIZE_UNKNOWN)
        return arena_printf(arena, "character(*, %d)", type->kind);
    return arena_printf(arena, "character(%" PRId64 ", %d)", type->length, type->kind);
}

/* Values */

static const char *print_atom(Printer *printer, const Atom *atom)
{
    Arena *arena = printer->arena;

    if (!atom->count || atom->kind == ATOM_LOAD) {
        const char *name = printer->atom_hook(printer, atom);
        bool holds_data = atom->kind == ATOM_START || atom->kind == ATOM_LOAD;
        return holds_data && atom->object->leaf->type->base == TYPE_LOGICAL
                   ? arena_printf(arena, "merge(1, 0, %s)", name)
                   : name;
    }
    if (atom->kind >= ATOM_NONNEGATIVE)
        return arena_printf(
            arena, "merge(1, 0, %s)",
            print_condition(printer, &(Value){.count = 1, .terms = &(Term){1, atom}}));
    const char *last = print_value(printer, atom->args[atom->count - 1]);
    const char *before = print_value(printer, atom->args[atom->count - 2]);
    switch (atom->kind) {
    case ATOM_PRODUCT:
        for (int i = atom->count - 3; i >= 0; i--)
            before = arena_printf(arena, "%s)*(%s", print_value(printer, atom->args[i]), before);
        return arena_printf(arena, "(%s)*(%s)", before, last);
    case ATOM_QUOTIENT: /* the program may never have divided */
        if (atom->args[1]->count || !atom->args[1]->constant)
            last = arena_printf(arena, "merge(%s, 1_8, %s /= 0)", last, last);
        return arena_printf(arena, "((%s)/%s)", before, last);
    case ATOM_SELECT:
        return arena_printf(arena, "merge(%s, %s, %s)", before, last,
                            print_condition(printer, atom->args[0]));
    default:
        return arena_printf(arena, "%s(%s, %s)", atom->kind == ATOM_MIN ? "min" : "max", before,
                            last);
    }
}

static bool is_wide(const Atom *atom)
{
    return atom->kind >= ATOM_PRODUCT && atom->kind <= ATOM_SELECT;
}

/* The terms whose coefficients have that sign, or all for 0. Sums go from left to right, so only
 * the first term has to be wide. */
static const char *print_terms(Printer *printer, const Value *value, int sign)
{
    GString *text = g_string_new(NULL);

    for (int i = 0; i <= value->count; i++) {
        const Atom *atom = i < value->count ? value->terms[i].atom : NULL;
        int64_t factor = (atom ? value->terms[i].coefficient : value->constant) * (sign ? sign : 1);
        if (!factor || (sign && factor < 0))
            continue;
        bool first = !text->len;
        g_string_append(text, factor < 0 ? first ? "-" : " - " : first ? "" : " + ");
        if (!atom || ABS(factor) != 1 || (first && !is_wide(atom)))
            g_string_append_printf(text, "%" PRId64 "_8%s", ABS(factor), atom ? "*" : "");
        if (atom)
            g_string_append(text, print_atom(printer, atom));
    }
    return finish(printer, text->len ? text : g_string_append(text, "0_8"));
}

const char *print_value(Printer *printer, const Value *value)
{
    return print_terms(printer, value, 0);
}

const char *print_condition(Printer *printer, const Value *condition)
{
    Arena *arena = printer->arena;

    if (!condition->count)
        return condition->constant ? ".true." : ".false.";
    const Atom *atom = condition->terms[0].atom;
    bool negated = condition->constant;
    if (atom->kind == ATOM_AND) {
        const char *left = print_condition(printer, atom->args[0]);
        return arena_printf(arena, "%s(%s .and. %s)", negated ? ".not. " : "", left,
                            print_condition(printer, atom->args[1]));
    }
    const char *left = print_terms(printer, atom->args[0], 1);
    const char *relation = atom->kind == ATOM_ZERO ? negated ? "/=" : "==" : negated ? "<" : ">=";
    return arena_printf(arena, "%s %s %s", left, relation, print_terms(printer, atom->args[0], -1));
}
