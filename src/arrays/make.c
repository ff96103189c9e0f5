#include "arrays/make.h"

#include "program/intrinsic.h"

/* Sums and products of smaller constants cannot overflow. */
#define LARGEST_FOLDED INT64_C(0x7fffffff)

const Type *make_index_type(void)
{
    return type_intrinsic(TYPE_INTEGER, 8);
}

const Type *make_logical_type(void)
{
    return type_intrinsic(TYPE_LOGICAL, 4);
}

Symbol *make_variable(const Maker *maker, const char *name, const Type *type)
{
    Symbol *symbol = ARENA_NEW(maker->arena, Symbol);

    *symbol = (Symbol){SYMBOL_VARIABLE, name_of(name),      .unit = (Unit *)maker->unit,
                       .type = type,    .size = type->size, .generated = true};
    return symbol;
}

Symbol *make_local(const Maker *maker, const char *name, const Type *type)
{
    Symbol *symbol = make_variable(maker, name, type);

    symbol->in_construct = true;
    return symbol;
}

void make_dimensions(const Maker *maker, Symbol *symbol, const ExprList *extents)
{
    symbol->rank = extents->count;
    symbol->bounds = ARENA_ARRAY(maker->arena, Bounds, extents->count);
    for (int d = 0; d < extents->count; d++) {
        symbol->shape = SHAPE_EXPLICIT;
        symbol->size = SIZE_UNKNOWN;
        symbol->bounds[d].upper = extents->items[d];
    }
}

static Expr *make_expr(const Maker *maker, ExprKind kind, const Type *type)
{
    Expr *expr = ARENA_NEW(maker->arena, Expr);

    *expr = (Expr){kind, .type = type};
    return expr;
}

Expr *make_name(const Maker *maker, const Symbol *symbol)
{
    Expr *expr = make_expr(maker, EXPR_NAME, symbol->type);

    expr->name = symbol->name;
    expr->symbol = (Symbol *)symbol;
    expr->rank = symbol->rank;
    return expr;
}

static Expr *make_literal(const Maker *maker, const Type *type, int64_t value)
{
    Expr *expr = make_expr(maker, type->base == TYPE_LOGICAL ? EXPR_LOGICAL : EXPR_INTEGER, type);

    expr->value = value;
    return expr;
}

Expr *make_index(const Maker *maker, int64_t value)
{
    return make_literal(maker, make_index_type(), value);
}

Expr *make_real(const Maker *maker, const Type *type, const char *text)
{
    Expr *expr = make_expr(maker, EXPR_REAL, type);

    expr->text = text;
    return expr;
}

Expr *make_constant(const Maker *maker, const Type *type, int value)
{
    if (type->base == TYPE_REAL)
        return make_real(maker, type, arena_printf(maker->arena, "%d.0", value));
    if (type->base != TYPE_COMPLEX)
        return make_literal(maker, type, value);
    Expr *pair = make_expr(maker, EXPR_COMPLEX, type);
    const Type *part = type_intrinsic(TYPE_REAL, type->kind);
    VEC_PUSH(maker->arena, &pair->args, make_constant(maker, part, value));
    VEC_PUSH(maker->arena, &pair->args, make_constant(maker, part, 0));
    return pair;
}

Expr *make_element(const Maker *maker, Expr *base, const ExprList *subscripts)
{
    Expr element = {EXPR_ELEMENT, .base = base, .args = *subscripts, .type = base->type};

    return subscripts->count ? make_node(maker, &element) : base;
}

Expr *make_operation(const Maker *maker, const Type *type, Expr *left, Operator op, Expr *right)
{
    Expr *expr = make_expr(maker, left ? EXPR_BINARY : EXPR_UNARY, type);

    expr->op = op;
    if (left)
        VEC_PUSH(maker->arena, &expr->args, left);
    VEC_PUSH(maker->arena, &expr->args,
             right->kind == EXPR_UNARY ? make_parentheses(maker, right) : right);
    return expr;
}

Expr *make_condition(const Maker *maker, Expr *left, Operator op, Expr *right)
{
    return make_operation(maker, make_logical_type(), left, op, right);
}

Expr *make_and(const Maker *maker, Expr *left, Expr *right)
{
    return left ? make_condition(maker, left, OP_AND, right) : right;
}

Expr *make_parentheses(const Maker *maker, Expr *expr)
{
    if (expr->kind != EXPR_UNARY && expr->kind != EXPR_BINARY)
        return expr;
    Expr *enclosed = make_expr(maker, EXPR_PARENTHESES, expr->type);
    VEC_PUSH(maker->arena, &enclosed->args, expr);
    return enclosed;
}

Expr *make_intrinsic(const Maker *maker, const char *name, const Type *type, Expr *first,
                     Expr *second, Expr *third)
{
    Expr *call = make_expr(maker, EXPR_INTRINSIC, type), *args[] = {first, second, third};

    call->name = name_of(name);
    call->intrinsic = intrinsic_find(call->name);
    for (size_t i = 0; i < G_N_ELEMENTS(args) && args[i]; i++)
        VEC_PUSH(maker->arena, &call->args, args[i]);
    return call;
}

Expr *make_converted(const Maker *maker, Expr *integer, const Type *type)
{
    int64_t constant;

    if (constant_integer(integer, &constant))
        return make_literal(maker, type, constant);
    if (type_equal(integer->type, type))
        return integer;
    return make_intrinsic(maker, "int", type, integer, make_index(maker, type->kind), NULL);
}

static bool is_folded(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && expr->value >= -LARGEST_FOLDED &&
           expr->value <= LARGEST_FOLDED;
}

static Expr *make_arithmetic(const Maker *maker, Expr *left, Operator op, Expr *right)
{
    return make_operation(maker, make_index_type(), left, op, right);
}

Expr *make_offset(const Maker *maker, Expr *expr, int64_t addend)
{
    if (is_folded(expr))
        return make_index(maker, expr->value + addend);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT) &&
        is_folded(expr->args.items[1]))
        return make_offset(maker, expr->args.items[0],
                           addend + expr->args.items[1]->value * (expr->op == OP_ADD ? 1 : -1));
    return addend ? make_arithmetic(maker, expr, addend > 0 ? OP_ADD : OP_SUBTRACT,
                                    make_index(maker, ABS(addend)))
                  : expr;
}

Expr *make_sum(const Maker *maker, Expr *left, Expr *right)
{
    if (is_folded(right))
        return make_offset(maker, left, right->value);
    return is_folded(left) ? make_offset(maker, right, left->value)
                           : make_arithmetic(maker, left, OP_ADD, right);
}

Expr *make_difference(const Maker *maker, Expr *left, Expr *right)
{
    return is_folded(right) ? make_offset(maker, left, -right->value)
                            : make_arithmetic(maker, left, OP_SUBTRACT, right);
}

Expr *make_product(const Maker *maker, Expr *left, Expr *right)
{
    if (is_folded(left) && is_folded(right))
        return make_index(maker, left->value * right->value);
    if (is_folded(left) && left->value == 1)
        return right;
    return is_folded(right) && right->value == 1 ? left
                                                 : make_arithmetic(maker, left, OP_MULTIPLY, right);
}

Expr *make_quotient(const Maker *maker, Expr *left, Expr *right)
{
    if (is_folded(left) && is_folded(right) && right->value)
        return make_index(maker, left->value / right->value);
    return is_folded(right) && right->value == 1 ? left
                                                 : make_arithmetic(maker, left, OP_DIVIDE, right);
}

Expr *make_min(const Maker *maker, Expr *left, Expr *right)
{
    if (is_folded(left) && is_folded(right))
        return left->value < right->value ? left : right;
    return make_intrinsic(maker, "min", make_index_type(), left, right, NULL);
}

Expr *make_max(const Maker *maker, Expr *left, Expr *right)
{
    if (is_folded(left) && is_folded(right))
        return left->value > right->value ? left : right;
    return make_intrinsic(maker, "max", make_index_type(), left, right, NULL);
}

Expr *make_node(const Maker *maker, const Expr *expr)
{
    Expr *node = ARENA_NEW(maker->arena, Expr);

    *node = *expr;
    node->args = (ExprList){0};
    VEC_EACH (arg, expr->args)
        VEC_PUSH(maker->arena, &node->args, *arg);
    return node;
}

Expr *make_copy(const Maker *maker, const Expr *expr, const SubstitutionList *substitutions)
{
    if (!expr)
        return NULL;
    for (int i = 0; substitutions && expr->kind == EXPR_NAME && i < substitutions->count; i++)
        if (substitutions->items[i].symbol == expr->symbol) {
            Expr *stand_in =
                make_parentheses(maker, make_copy(maker, substitutions->items[i].expr, NULL));
            stand_in->keyword = expr->keyword;
            return stand_in;
        }
    Expr *copy = make_node(maker, expr);
    copy->base = make_copy(maker, expr->base, substitutions);
    VEC_EACH (arg, copy->args)
        *arg = make_copy(maker, *arg, substitutions);
    return copy;
}

Stmt *sequence_add(Sequence *sequence, StmtKind kind, const Expr *target, const Expr *value)
{
    Stmt *stmt = ARENA_NEW(sequence->maker->arena, Stmt);
    const Stmt *origin = sequence->origin;

    *stmt =
        (Stmt){kind, .parent = sequence->parent, .target = make_copy(sequence->maker, target, NULL),
               .value = make_copy(sequence->maker, value, NULL)};
    if (origin) {
        stmt->index = stmt->last_index = origin->index;
        stmt->source = origin->source;
    }
    *sequence->tail = stmt;
    sequence->tail = &stmt->next;
    return stmt;
}

void sequence_assign(Sequence *sequence, const Symbol *variable, const Expr *value)
{
    sequence_add(sequence, STMT_ASSIGN, make_name(sequence->maker, variable), value);
}

Sequence sequence_open(Sequence *sequence, StmtKind kind, const Expr *value)
{
    Stmt *stmt = sequence_add(sequence, kind, NULL, value);

    return (Sequence){sequence->maker, sequence->origin, stmt, &stmt->body};
}

Sequence sequence_loop(Sequence *sequence, const Symbol *variable, Expr *first, Expr *last)
{
    Expr *parts[] = {first, last, NULL};
    Expr control = {EXPR_CONTROL, .base = make_name(sequence->maker, variable),
                    .args = {parts, 3, 3}, .type = variable->type};

    return sequence_open(sequence, STMT_DO, &control);
}

Sequence sequence_otherwise(const Sequence *body)
{
    return (Sequence){body->maker, body->origin, body->parent, &body->parent->otherwise};
}
