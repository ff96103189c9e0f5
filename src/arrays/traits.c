/* What expressions are like. */
#include "arrays/steps.h"
#include "program/intrinsic.h"

enum { DIVISION_COST = 4, POWER_COST = 25, CALL_COST = 20, USUAL_EXTENT = 50 };

typedef bool Trait(const Expr *expr);

bool type_is_simple(const Type *type)
{
    return type->base >= TYPE_INTEGER && type->base <= TYPE_LOGICAL;
}

bool expr_is_intrinsic(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_INTRINSIC && name_is(expr->intrinsic->name, name);
}

static bool is_inquiry(const Expr *expr)
{
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic->category == INTRINSIC_INQUIRY;
}

/* The array that is subscripted or asked about is not evaluated as a whole. */
static bool any_part(const Expr *expr, Trait *trait)
{
    if (!expr)
        return false;
    for (int i = 0; i < expr->args.count; i++) {
        const Expr *arg = expr->args.items[i];
        bool only_named = !i && is_inquiry(expr) && arg &&
                          (arg->kind == EXPR_NAME || arg->kind == EXPR_COMPONENT);
        if (any_part(only_named ? arg->base : arg, trait))
            return true;
    }
    return trait(expr) ||
           any_part(expr->kind == EXPR_ELEMENT ? expr->base->base : expr->base, trait);
}

bool expr_mentions(const Expr *expr, const Symbol *symbol)
{
    if (!expr)
        return false;
    VEC_EACH (arg, expr->args)
        if (expr_mentions(*arg, symbol))
            return true;
    return expr->kind == EXPR_NAME ? expr->symbol == symbol : expr_mentions(expr->base, symbol);
}

static bool is_fixed_in_place(const Expr *expr)
{
    if (expr->kind == EXPR_CALL)
        return !expr->symbol || !expr->symbol->pure || expr->op || expr->base;
    return expr->kind == EXPR_APPLY || expr->kind == EXPR_COINDEX ||
           (expr->kind == EXPR_NAME && expr->symbol && expr->symbol->is_volatile) ||
           (expr->kind == EXPR_INTRINSIC && expr->intrinsic->category == INTRINSIC_IMPURE);
}

bool expr_is_movable(const Expr *expr)
{
    return !any_part(expr, is_fixed_in_place);
}

static bool is_heavy(const Expr *expr)
{
    return expr->rank || expr->kind == EXPR_CALL || is_fixed_in_place(expr);
}

bool expr_is_heavy(const Expr *expr)
{
    return any_part(expr, is_heavy);
}

static bool is_call(const Expr *expr)
{
    return expr->kind == EXPR_CALL || expr->kind == EXPR_APPLY;
}

bool expr_calls_procedure(const Expr *expr)
{
    return any_part(expr, is_call);
}

static bool is_power(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op == OP_POWER;
}

static bool calls_math(const Expr *expr)
{
    return expr->kind == EXPR_CALL ||
           (expr->kind == EXPR_INTRINSIC && expr->intrinsic->math_library) ||
           (is_power(expr) && expr->args.items[1]->type->base != TYPE_INTEGER);
}

static bool calls_math_on_arrays(const Expr *expr)
{
    return expr->rank && calls_math(expr);
}

bool expr_calls_math(const Expr *expr)
{
    return any_part(expr, expr->rank ? calls_math_on_arrays : calls_math);
}

static bool is_array_variable(const Expr *expr)
{
    const Symbol *root = designator_root(expr);

    return expr->rank && root && root->kind == SYMBOL_VARIABLE;
}

static bool rounds_repeatedly(const Expr *expr)
{
    if (!expr->type || (expr->type->base != TYPE_REAL && expr->type->base != TYPE_COMPLEX))
        return false;
    return calls_math(expr) || is_power(expr) || expr->type->base == TYPE_COMPLEX ||
           reduction_is_known(expr);
}

bool expr_is_folded_inexactly(const Expr *expr)
{
    if (expr->kind == EXPR_CONSTRUCTOR)
        return any_part(expr, rounds_repeatedly);
    return !designator_root(expr) && rounds_repeatedly(expr) && !any_part(expr, is_array_variable);
}

bool expr_rounds_by(const Expr *expr, const Symbol *variable)
{
    if (!expr_mentions(expr, variable))
        return false;
    VEC_EACH (arg, expr->args)
        if (expr_rounds_by(*arg, variable))
            return true;
    return rounds_repeatedly(expr) || expr->kind == EXPR_CALL;
}

static bool needs_temporary(const Expr *expr)
{
    return expr->kind == EXPR_CONSTRUCTOR || expr_is_intrinsic(expr, "cshift") ||
           expr_is_intrinsic(expr, "eoshift") || expr_is_intrinsic(expr, "spread");
}

bool expr_needs_temporary(const Expr *expr)
{
    return any_part(expr, needs_temporary);
}

static double cost_of_node(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_ELEMENT:
        return 1;
    case EXPR_CALL:
        return CALL_COST;
    case EXPR_INTRINSIC:
        return is_inquiry(expr) ? 0 : expr->intrinsic->cost;
    case EXPR_UNARY:
    case EXPR_BINARY:
        return (expr->type->base == TYPE_COMPLEX ? 3 : 1) * (calls_math(expr)        ? POWER_COST
                                                             : expr->op == OP_DIVIDE ? DIVISION_COST
                                                                                     : 1);
    default:
        return 0;
    }
}

double expr_cost(const Expr *expr)
{
    double cost = expr ? cost_of_node(expr) * (expr->rank ? USUAL_EXTENT : 1) : 0;

    for (int i = 0; expr && !designator_root(expr) && i < expr->args.count; i++)
        cost += expr_cost(expr->args.items[i]);
    return cost;
}

int expr_axis(const Expr *call, int absent)
{
    const Expr *dim = intrinsic_argument(call, "dim");
    int64_t number;

    if (!dim)
        return absent;
    bool known = dim->type->base == TYPE_INTEGER && constant_integer(dim, &number);
    return known && number >= 1 && number <= MAX_RANK ? (int)number - 1 : NO_AXIS;
}
