/* Recognizes the products that one call of xGEMM can do. */
#include "schedule/steps.h"

typedef struct Finder {
    Arena *arena;
    const Action *action;
    const Product *product;
    Gemm *gemm;
} Finder;

static const Expr *without_parentheses(const Expr *expr)
{
    return expr->kind == EXPR_PARENTHESES ? without_parentheses(expr->args.items[0]) : expr;
}

static unsigned side_levels(const Product *product)
{
    return 1U << product->levels[SIDE_ROW] | 1U << product->levels[SIDE_COLUMN] |
           1U << product->levels[SIDE_SUM];
}

/* Whether the first two subscripts rise by one along those sides, and nothing else moves. */
static bool is_matrix(const Finder *finder, const Mention *mention, Side down, Side across)
{
    const int *levels = finder->product->levels;
    const Datum *datum = mention->datum;

    if (!datum || datum->scope || datum->rank < 2 || mention->unknown ||
        !type_equal(datum->type, finder->action->stmt->target->type))
        return false;
    for (int d = 0; d < datum->rank; d++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (mention->subscripts[d].index[levels[side]] !=
                ((d == 0 && side == down) || (d == 1 && side == across)))
                return false;
    return true;
}

static bool take_matrix(Finder *finder, const Mention *mention, Side side, Side down, Side across)
{
    bool transposed = is_matrix(finder, mention, across, down);

    if (finder->gemm->matrices[side] || (!transposed && !is_matrix(finder, mention, down, across)))
        return false;
    finder->gemm->matrices[side] = mention;
    finder->gemm->transposed[side] = transposed;
    return true;
}

static bool take_factors(Finder *finder, const Expr *factor)
{
    const Expr *expr = without_parentheses(factor);
    const Mention *mention = action_mention(finder->action, expr);

    if (mention && mention->replacement)
        return take_factors(finder, mention->replacement);
    if (expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY)
        return take_factors(finder, expr->args.items[0]) &&
               take_factors(finder, expr->args.items[1]);
    if (mention && (mention->unknown || mention_levels(mention) & side_levels(finder->product)))
        return take_matrix(finder, mention, SIDE_ROW, SIDE_ROW, SIDE_SUM) ||
               take_matrix(finder, mention, SIDE_COLUMN, SIDE_SUM, SIDE_COLUMN);
    VEC_PUSH(finder->arena, &finder->gemm->factors, expr);
    return (mention || expr->kind <= EXPR_REAL || expr->kind == EXPR_NAME) &&
           (expr->type->base == TYPE_INTEGER ||
            (expr->type->base == TYPE_REAL &&
             expr->type->kind <= finder->action->stmt->target->type->kind));
}

static bool is_box(const Product *product)
{
    VEC_EACH (bound, product->domain)
        if (__builtin_popcount(linear_levels(bound)) > 1)
            return false;
    return true;
}

/* The operand of a sum or difference that is not the target; or NULL. */
static const Expr *added_term(const Action *action, const Expr *sum)
{
    for (int own = 0;
         sum->kind == EXPR_BINARY && own < (sum->op == OP_ADD ? 2 : sum->op == OP_SUBTRACT);
         own++) {
        const Mention *mention = action_mention(action, without_parentheses(sum->args.items[own]));
        if (mention && mention_same_element(mention, action_target(action)))
            return sum->args.items[1 - own];
    }
    return NULL;
}

const Gemm *gemm_find(const Part *part, const Product *product)
{
    const Action *action = product->accumulators.items[0].action;
    const Expr *sum = without_parentheses(action->stmt->value), *term = added_term(action, sum);
    const Type *type = action->stmt->target->type;
    Finder finder = {part->scheduler->arena, action, product,
                     ARENA_NEW(part->scheduler->arena, Gemm)};
    Gemm *gemm = finder.gemm;

    if (product->actions != BIT(action->id) || action->guards.count || type->base != TYPE_REAL ||
        (type->kind != 4 && type->kind != 8) || !is_box(product) ||
        !is_matrix(&finder, action_target(action), SIDE_ROW, SIDE_COLUMN) || !term ||
        !take_factors(&finder, term) || !gemm->matrices[SIDE_ROW] || !gemm->matrices[SIDE_COLUMN])
        return NULL;
    gemm->matrices[SIDE_SUM] = action_target(action);
    gemm->subtracts = sum->op == OP_SUBTRACT;
    for (int side = 0; side < SIDE_COUNT; side++)
        gemm->ranges[side] = part_level_range(part, action, product->levels[side]);
    return gemm;
}
