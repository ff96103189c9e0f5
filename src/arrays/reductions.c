/* SUM and its kin. The compiler starts a sum from zero and takes the elements in array order, and
 * of equal extremes, such as the two zeros, it keeps the first; so do these steps. */
#include "arrays/steps.h"
#include "program/intrinsic.h"

/* An extreme beyond this may be that of no element at all, or of NaNs. */
#define FAR_OUT "1.0e38"

typedef struct Reducer {
    const char *name;
    Operator op;         /* that adds an element to the result, or that a new extreme satisfies */
    int start;           /* unless it is an extreme */
    const char *extreme; /* the intrinsic that chooses between two integers */
} Reducer;

static const Reducer reducers[] = {
    {"sum", OP_ADD, 0, NULL},         {"count", OP_ADD, 0, NULL},
    {"dot_product", OP_ADD, 0, NULL}, {"product", OP_MULTIPLY, 1, NULL},
    {"any", OP_OR, false, NULL},      {"all", OP_AND, true, NULL},
    {"maxval", OP_GT, 0, "max"},      {"minval", OP_LT, 0, "min"},
};

static const Reducer *reducer_of(const Expr *expr)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reducers); i++)
        if (expr_is_intrinsic(expr, reducers[i].name))
            return &reducers[i];
    return NULL;
}

bool reduction_is_known(const Expr *expr)
{
    return reducer_of(expr) != NULL;
}

static const Expr *mask_of(const Expr *call)
{
    const Expr *mask = intrinsic_argument(call, "mask");

    return mask == call->args.items[0] ? NULL : mask;
}

static bool is_real_extreme(const Expr *call)
{
    return reducer_of(call)->extreme && call->type->base == TYPE_REAL;
}

bool reduction_shape(Lowering *lowering, const Expr *call, Space *space)
{
    return shape_of(lowering, call->args.items[0], space) &&
           shape_conform(lowering, mask_of(call), space) &&
           shape_conform(lowering, intrinsic_argument(call, "vector_b"), space);
}

static Expr *term_of(Lowering *lowering, Step *step, const Expr *call)
{
    const Maker *maker = &lowering->maker;
    ExprList positions = lowering_positions(lowering, step->space.rank);
    const Expr *factor = intrinsic_argument(call, "vector_b");

    step->calls_math = expr_calls_math(call->args.items[0]) || (factor && expr_calls_math(factor));
    Expr *term =
        make_parentheses(maker, element_of(lowering, step, call->args.items[0], &positions));
    if (expr_is_intrinsic(call, "count"))
        return make_intrinsic(maker, "merge", call->type, make_constant(maker, call->type, 1),
                              make_constant(maker, call->type, 0), term);
    if (!factor)
        return term;
    if (term->type->base == TYPE_COMPLEX)
        term = make_intrinsic(maker, "conjg", term->type, term, NULL, NULL);
    return make_operation(maker, call->type, term, OP_MULTIPLY,
                          make_parentheses(maker, element_of(lowering, step, factor, &positions)));
}

/* Returns a new step that can name the value of `step` twice. */
static Step *set_aside(Lowering *lowering, Step *step, Expr **value)
{
    Step *next = lowering_new_step(lowering, STEP_ELEMENTS, &step->space);

    step->value = *value;
    step->target = *value = lowering_temporary(lowering, "term", (*value)->type, &step->space);
    next->mask = step->mask;
    lowering_add(lowering, step);
    return next;
}

static Step *new_accumulation(Lowering *lowering, const Expr *call, const Space *space,
                              Expr *result)
{
    const Maker *maker = &lowering->maker;
    const Reducer *reducer = reducer_of(call);
    Step *step = lowering_new_step(lowering, STEP_ELEMENTS, space);
    ExprList positions = lowering_positions(lowering, space->rank);

    if (mask_of(call)) {
        Expr *mask = element_of(lowering, step, mask_of(call), &positions);
        step = set_aside(lowering, step, &mask);
        step->mask = mask;
    }
    Expr *term = term_of(lowering, step, call);
    if (is_real_extreme(call)) {
        step = set_aside(lowering, step, &term);
        step->test = make_condition(maker, term, reducer->op, result);
        step->value = term;
    } else if (reducer->extreme) {
        step->value = make_intrinsic(maker, reducer->extreme, call->type, result, term, NULL);
    } else {
        step->value = make_operation(maker, call->type, result, reducer->op, term);
    }
    step->target = result;
    step->alone = result->kind != EXPR_NAME || call->type->base != TYPE_INTEGER;
    return step;
}

static Expr *start_of(Lowering *lowering, const Expr *call)
{
    const Maker *maker = &lowering->maker;
    const Reducer *reducer = reducer_of(call);
    Expr *start = make_constant(maker, call->type, reducer->start);

    if (!reducer->extreme)
        return start;
    if (call->type->kind > 8)
        lowering_refuse(lowering, "it seeks an extreme of an unusual kind");
    if (call->type->base == TYPE_REAL) {
        start = make_real(maker, call->type, FAR_OUT);
        return reducer->op == OP_LT ? start
                                    : make_operation(maker, call->type, NULL, OP_SUBTRACT, start);
    }
    start->value = INT64_MAX >> (64 - 8 * MIN(call->type->kind, 8));
    start->value = reducer->op == OP_LT ? start->value : -start->value - 1;
    return start;
}

static Expr *quiet_nan(const Maker *maker, const Type *type)
{
    Expr *bits = make_constant(maker, type_intrinsic(TYPE_INTEGER, type->kind), 0);

    bits->value = type->kind == 4 ? 0x7fc00000 : INT64_C(0x7ff8000000000000);
    return make_intrinsic(maker, "transfer", type, bits, make_constant(maker, type, 0), NULL);
}

/* The first element that is a number replaces the NaN that the result starts as. */
static void begin_with_nan(Lowering *lowering, const Expr *call, Step *start, Step *step)
{
    const Maker *maker = &lowering->maker;
    Expr *result = step->target;
    Expr *no_better =
        make_condition(maker, step->value, reducer_of(call)->op == OP_GT ? OP_LE : OP_GE, result);

    if (mask_of(call))
        lowering_refuse(lowering, "it seeks masked extremes along an axis");
    start->value = quiet_nan(maker, call->type);
    step->test = make_and(maker, make_condition(maker, step->value, OP_EQ, step->value),
                          make_condition(maker, NULL, OP_NOT, no_better));
}

Expr *reduction_along_axis(Lowering *lowering, const Step *step, const Expr *call,
                           const ExprList *positions)
{
    const Maker *maker = &lowering->maker;
    int axis = expr_axis(call, 0);
    ExprList kept = {0};
    Space space, whole;

    if (!element_space(lowering, step, call, positions, &space) ||
        !reduction_shape(lowering, call, &whole))
        return make_constant(maker, call->type, 0);
    whole.cut = space.cut + (space.cut >= axis);
    for (int i = 0; i < whole.rank; i++)
        if (i != axis)
            VEC_PUSH(maker->arena, &kept, make_name(maker, lowering->run->positions[i]));
    Step *start = lowering_new_step(lowering, STEP_ELEMENTS, &space);
    start->target = lowering_temporary(lowering, reducer_of(call)->name, call->type, &space);
    start->value = start_of(lowering, call);
    lowering_add(lowering, start);
    Expr *name = start->target->base;
    Step *accumulation = new_accumulation(lowering, call, &whole, make_element(maker, name, &kept));
    if (is_real_extreme(call))
        begin_with_nan(lowering, call, start, accumulation);
    accumulation->summed_axis = axis;
    lowering_add(lowering, accumulation);
    lowering_note(lowering, "axis-reduction");
    return make_element(maker, name, positions);
}

/* The compiler ends ANY and ALL at the first element that decides them, and threads would not. */
static bool is_whole_reduction(const Expr *expr)
{
    return reduction_is_known(expr) && !expr->rank && type_is_simple(expr->type) &&
           expr->type->base != TYPE_LOGICAL;
}

static bool is_scalar_operation(const Expr *expr)
{
    return expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY ||
           expr->kind == EXPR_PARENTHESES ||
           (expr->kind == EXPR_INTRINSIC && expr->intrinsic->category == INTRINSIC_ELEMENTAL);
}

static bool holds_reduction(const Expr *expr)
{
    for (int i = 0; expr && is_scalar_operation(expr) && i < expr->args.count; i++)
        if (holds_reduction(expr->args.items[i]))
            return true;
    return expr && is_whole_reduction(expr);
}

bool reduction_is_statement(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && !stmt->target->rank && holds_reduction(stmt->value);
}

/* Adds to `found` what must hold for the result to be right. */
static Expr *lower_whole(Lowering *lowering, const Expr *call, Expr **found)
{
    const Maker *maker = &lowering->maker;
    bool keeps_order =
        is_real_extreme(call) || (call->type->base != TYPE_INTEGER && !lowering->request->regroups);
    Expr *start = start_of(lowering, call);
    Expr *result = lowering_given(lowering, reducer_of(call)->name, call->type, start);
    Space space;

    if (expr_is_folded_inexactly(call))
        lowering_refuse(lowering, "the compiler may work a part of it out exactly");
    if (!reduction_shape(lowering, call, &space) ||
        !shape_choose_cut(lowering, &space, keeps_order))
        return result;
    lowering_add(lowering, new_accumulation(lowering, call, &space, result));
    if (is_real_extreme(call))
        *found =
            make_and(maker, *found, make_condition(maker, result, reducer_of(call)->op, start));
    return result;
}

static Expr *lower_within(Lowering *lowering, const Expr *expr, Expr **found)
{
    if (!holds_reduction(expr))
        return (Expr *)expr;
    if (is_whole_reduction(expr))
        return lower_whole(lowering, expr, found);
    Expr *node = make_node(&lowering->maker, expr);
    VEC_EACH (arg, node->args)
        *arg = lower_within(lowering, *arg, found);
    return node;
}

void reduction_lower(Lowering *lowering, const Stmt *stmt)
{
    Expr *found = NULL, *value = lower_within(lowering, stmt->value, &found);
    Stmt *sequel = NULL;
    Sequence sequence = {&lowering->maker, .tail = &sequel};

    if (!expr_is_movable(stmt->value) || !expr_is_movable(stmt->target))
        lowering_refuse(lowering, "a function in it is not pure");
    if (found) {
        sequence = sequence_open(&sequence, STMT_IF, found);
        Sequence otherwise = sequence_otherwise(&sequence);
        sequence_add(&otherwise, STMT_ASSIGN, stmt->target, stmt->value);
    }
    sequence_add(&sequence, STMT_ASSIGN, stmt->target, value);
    lowering->run->sequel = sequel;
}
