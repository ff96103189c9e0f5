#include "analysis/reduction.h"

#include "program/intrinsic.h"

#include <string.h>

static bool nodes_are_same(const Expr *left, const Expr *right)
{
    switch (left->kind) {
    case EXPR_INTEGER:
    case EXPR_LOGICAL:
        return left->value == right->value;
    case EXPR_REAL:
        return strcmp(left->text, right->text) == 0;
    case EXPR_NAME:
    case EXPR_COMPONENT:
        return left->symbol == right->symbol && left->name == right->name;
    case EXPR_INTRINSIC:
        return left->intrinsic == right->intrinsic && left->intrinsic->category != INTRINSIC_IMPURE;
    case EXPR_UNARY:
    case EXPR_BINARY:
        return left->op == right->op;
    default:
        return left->kind == EXPR_ELEMENT || left->kind == EXPR_PARENTHESES ||
               left->kind == EXPR_RANGE || left->kind == EXPR_COMPLEX;
    }
}

bool exprs_are_same(const Expr *left, const Expr *right)
{
    if (!left || !right)
        return left == right;
    if (left->kind != right->kind || left->args.count != right->args.count ||
        !nodes_are_same(left, right) ||
        (left->type && right->type && left->type->kind != right->type->kind))
        return false;
    for (int i = 0; i < left->args.count; i++)
        if (!exprs_are_same(left->args.items[i], right->args.items[i]))
            return false;
    return left->kind == EXPR_INTRINSIC || exprs_are_same(left->base, right->base);
}

bool reduction_compares(ReductionKind kind)
{
    return kind >= REDUCE_IF_GT;
}

const char *reduction_symbol(ReductionKind kind)
{
    static const char *const symbols[] = {"",     "+",     "*",      "max",  "min", ".and.",
                                          ".or.", ".eqv.", ".neqv.", "iand", "ior", "ieor",
                                          ">",    ">=",    "<",      "<="};

    return symbols[kind];
}

static const Expr *without_parentheses(const Expr *expr)
{
    while (expr->kind == EXPR_PARENTHESES)
        expr = expr->args.items[0];
    return expr;
}

static ReductionKind kind_of_operation(const Expr *expr)
{
    static const struct {
        const char *name;
        ReductionKind kind;
    } intrinsics[] = {{"max", REDUCE_MAX},
                      {"min", REDUCE_MIN},
                      {"iand", REDUCE_IAND},
                      {"ior", REDUCE_IOR},
                      {"ieor", REDUCE_IEOR}};
    static const ReductionKind operators[OP_DEFINED + 1] = {
        [OP_ADD] = REDUCE_SUM,  [OP_SUBTRACT] = REDUCE_SUM, [OP_MULTIPLY] = REDUCE_PRODUCT,
        [OP_AND] = REDUCE_AND,  [OP_OR] = REDUCE_OR,        [OP_EQV] = REDUCE_EQV,
        [OP_NEQV] = REDUCE_NEQV};

    for (size_t i = 0; expr->kind == EXPR_INTRINSIC && i < G_N_ELEMENTS(intrinsics); i++)
        if (name_is(expr->intrinsic->name, intrinsics[i].name))
            return intrinsics[i].kind;
    return expr->kind == EXPR_BINARY ? operators[expr->op] : REDUCE_NONE;
}

/* Follows operations of one kind and type down to the target. */
static bool find_accumulator(Arena *arena, const Expr *expr, Update *update)
{
    expr = without_parentheses(expr);
    if (exprs_are_same(expr, update->written)) {
        update->read = expr;
        return true;
    }
    if (kind_of_operation(expr) != update->kind || !type_equal(expr->type, update->written->type))
        return false;
    bool subtracts = expr->kind == EXPR_BINARY && expr->op == OP_SUBTRACT;
    for (int i = 0; i < (subtracts ? 1 : expr->args.count); i++) {
        if (!expr->args.items[i] || !find_accumulator(arena, expr->args.items[i], update))
            continue;
        if (update->kind == REDUCE_SUM)
            VEC_PUSH(arena, &update->addends, ((Addend){expr->args.items[1 - i], subtracts}));
        return true;
    }
    return false;
}

static Update assignment_update(Arena *arena, const Stmt *stmt)
{
    Update update = {kind_of_operation(without_parentheses(stmt->value)), .written = stmt->target};
    BaseType base = stmt->target->type->base;

    if (!update.kind || base == TYPE_CHARACTER || base == TYPE_DERIVED ||
        !find_accumulator(arena, stmt->value, &update) || update.addends.count > MOST_ADDENDS)
        return (Update){0};
    return update;
}

static ReductionKind kind_of_comparison(Operator op, bool swapped)
{
    switch (op) {
    case OP_GT:
        return swapped ? REDUCE_IF_LT : REDUCE_IF_GT;
    case OP_GE:
        return swapped ? REDUCE_IF_LE : REDUCE_IF_GE;
    case OP_LT:
        return swapped ? REDUCE_IF_GT : REDUCE_IF_LT;
    case OP_LE:
        return swapped ? REDUCE_IF_GE : REDUCE_IF_LE;
    default:
        return REDUCE_NONE;
    }
}

static bool only_assigns_scalars(const Stmt *block)
{
    STMT_EACH (stmt, block) {
        if (stmt->kind != STMT_ASSIGN || stmt->label || stmt->target->kind != EXPR_NAME ||
            stmt->target->rank || !exprs_are_same(stmt->value, stmt->value))
            return false;
    }
    return true;
}

/* A piece assigns these for winners of its own that the serial loop never sees. */
static bool cannot_trap(const Expr *expr)
{
    bool sums = (expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY) &&
                expr->type->base == TYPE_INTEGER && expr->op != OP_DIVIDE && expr->op != OP_POWER;

    VEC_EACH (arg, expr->args)
        if (*arg && !cannot_trap(*arg))
            return false;
    return sums || expr->kind <= EXPR_COMPONENT || expr->kind == EXPR_ELEMENT ||
           expr->kind == EXPR_PARENTHESES;
}

static bool companions_cannot_trap(const Stmt *block, const Stmt *leader)
{
    STMT_EACH (stmt, block)
        if (stmt != leader &&
            (!cannot_trap(stmt->value) ||
             (stmt->target->type->base == TYPE_INTEGER && stmt->value->type->base != TYPE_INTEGER)))
            return false;
    return true;
}

static Update comparison_update(const Stmt *stmt)
{
    const Expr *test = without_parentheses(stmt->value);

    if (stmt->otherwise || test->kind != EXPR_BINARY || !kind_of_comparison(test->op, false) ||
        !only_assigns_scalars(stmt->body))
        return (Update){0};
    STMT_EACH (assignment, stmt->body)
        for (int side = 0; side < 2; side++) {
            const Expr *kept = without_parentheses(test->args.items[1 - side]);
            const Expr *value = without_parentheses(assignment->value);
            if (exprs_are_same(kept, assignment->target) && type_equal(kept->type, value->type) &&
                kept->type->base != TYPE_CHARACTER &&
                companions_cannot_trap(stmt->body, assignment) &&
                exprs_are_same(without_parentheses(test->args.items[side]), value))
                return (Update){kind_of_comparison(test->op, side), kept, assignment->target, {0}};
        }
    return (Update){0};
}

Update update_of(Arena *arena, const Stmt *stmt)
{
    if (stmt->kind == STMT_IF)
        return comparison_update(stmt);
    return stmt->kind == STMT_ASSIGN ? assignment_update(arena, stmt) : (Update){0};
}
