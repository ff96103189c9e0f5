/* Operators and assignment: intrinsic, or calls of the user's procedures. */
#include "program/resolver.h"

static const char *const spellings[] = {
    [OP_ADD] = "+",       [OP_SUBTRACT] = "-",     [OP_MULTIPLY] = "*", [OP_DIVIDE] = "/",
    [OP_POWER] = "**",    [OP_CONCATENATE] = "//", [OP_EQ] = "==",      [OP_NE] = "/=",
    [OP_LT] = "<",        [OP_LE] = "<=",          [OP_GT] = ">",       [OP_GE] = ">=",
    [OP_NOT] = ".not.",   [OP_AND] = ".and.",      [OP_OR] = ".or.",    [OP_EQV] = ".eqv.",
    [OP_NEQV] = ".neqv.",
};

static Name generic_name(const Expr *expr)
{
    g_autofree char *text = expr->op == OP_DEFINED
                                ? g_strconcat("operator(.", expr->name, ".)", NULL)
                                : g_strconcat("operator(", spellings[expr->op], ")", NULL);

    return name_of(text);
}

static bool is_relation(Operator op)
{
    return op >= OP_EQ && op <= OP_GE;
}

static bool are_strings(const Type *left, const Type *right)
{
    return left->base == TYPE_CHARACTER && right->base == TYPE_CHARACTER &&
           left->kind == right->kind;
}

static const Type *concatenation(const Resolver *resolver, const Type *left, const Type *right)
{
    bool known = left->length != SIZE_UNKNOWN && right->length != SIZE_UNKNOWN &&
                 left->length < INT32_MAX && right->length < INT32_MAX;

    return type_character(resolver->program, left->kind,
                          known ? left->length + right->length : SIZE_UNKNOWN);
}

/* The type that the standard gives an operation on those operands; NULL if it has none. */
static const Type *standard_type(const Resolver *resolver, Operator op, const Type *left,
                                 const Type *right)
{
    bool numeric = type_is_numeric(left) && type_is_numeric(right);

    if (op <= OP_POWER)
        return numeric ? type_wider(left, right) : NULL;
    if (op == OP_CONCATENATE)
        return are_strings(left, right) ? concatenation(resolver, left, right) : NULL;
    if (is_relation(op)) {
        if (op > OP_NE && (left->base == TYPE_COMPLEX || right->base == TYPE_COMPLEX))
            return NULL;
        return numeric || are_strings(left, right) ? type_default(resolver->options, TYPE_LOGICAL)
                                                   : NULL;
    }
    if (op != OP_DEFINED && left->base == TYPE_LOGICAL && right->base == TYPE_LOGICAL)
        return type_wider(left, right);
    return NULL;
}

static bool is_intrinsic_type(const Type *type)
{
    return type->base != TYPE_UNKNOWN && type->base != TYPE_DERIVED;
}

static bool conform(const Expr *left, const Expr *right)
{
    return left->rank <= 0 || right->rank <= 0 || left->rank == right->rank;
}

/* Operations that only compilers allow: on Hollerith constants, or .AND. on integers. */
static const Type *extension_type(const Resolver *resolver, Operator op, const Type *left,
                                  const Type *right)
{
    if (is_relation(op))
        return type_default(resolver->options, TYPE_LOGICAL);
    return type_is_numeric(left) ? left : type_is_numeric(right) ? right : type_unknown();
}

void operator_resolve(const Resolver *resolver, Expr *expr)
{
    const Expr *left = expr->args.items[0], *right = expr->args.items[expr->args.count - 1];
    const Type *type = standard_type(resolver, expr->op, left->type, right->type);

    expr->rank = expr_elemental_rank(&expr->args);
    expr->type = type ? type : extension_type(resolver, expr->op, left->type, right->type);
    if ((type && conform(left, right)) || resolver->in_directive)
        return;

    Name name = generic_name(expr);

    if (call_resolve_generic(resolver, expr, name) != MATCH_NO)
        return;
    if (type || expr->op == OP_DEFINED || expr->type->base == TYPE_UNKNOWN ||
        !is_intrinsic_type(left->type) || !is_intrinsic_type(right->type))
        call_make_opaque(expr, name);
}

static bool is_standard_assignment(const Expr *target, const Expr *value)
{
    const Type *left = target->type, *right = value->type;

    if (target->rank == RANK_UNKNOWN || value->rank == RANK_UNKNOWN ||
        (value->rank != 0 && value->rank != target->rank))
        return false;
    return (type_is_numeric(left) && type_is_numeric(right)) || are_strings(left, right) ||
           (left->base == TYPE_LOGICAL && right->base == TYPE_LOGICAL);
}

static bool copies_plainly(const Expr *target, const Expr *value)
{
    const Type *left = target->type, *right = value->type;

    if (target->rank == RANK_UNKNOWN || value->rank == RANK_UNKNOWN)
        return false;
    if (!left->derived || !right->derived)
        return is_intrinsic_type(left) && is_intrinsic_type(right);
    symbol_complete((Symbol *)left->derived->symbol);
    return !left->polymorphic && !right->polymorphic && !left->derived->has_hooks;
}

Expr *operator_defined_assignment(const Resolver *resolver, Expr *target, Expr *value)
{
    if (is_standard_assignment(target, value) && target->kind != EXPR_CALL)
        return NULL;

    Name name = name_of("assignment(=)");
    Expr *call = expr_make(resolver, EXPR_CALL, NULL, target->offset);

    VEC_PUSH(resolver->arena, &call->args, target);
    VEC_PUSH(resolver->arena, &call->args, value);
    if (call_resolve_generic(resolver, call, name) != MATCH_NO)
        return call;
    if (copies_plainly(target, value) && target->kind != EXPR_CALL)
        return NULL;
    call_make_opaque(call, name);
    return call;
}
