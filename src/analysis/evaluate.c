/* Expressions: their accesses, their cost and, where it is wanted, their symbolic value. */
#include "analysis/walk.h"

#include "program/intrinsic.h"

#include <stdlib.h>

enum { DIVISION_COST = 4, POWER_COST = 25, LARGEST_FACTOR = 1 << 22 };

static const Value *visit(Walk *walk, const Expr *expr, bool wanted);

static const Value *unknown(Walk *walk, const Expr *expr)
{
    return unknown_of_type(walk, expr->type, walk_depth(walk));
}

static bool is_integer(const Expr *expr)
{
    return expr->type && expr->type->base == TYPE_INTEGER;
}

static const Value *applied(Walk *walk, const Expr *expr, const char *tag, ValueList args)
{
    Values *values = walk->values;

    VEC_PUSH(walk->arena, &args, value_constant(values, expr->type->kind * 8 + expr->type->base));
    const Value *value = value_apply(values, tag, args.items, args.count);
    return expr->type->base == TYPE_LOGICAL ? value_less(values, value_constant(values, 0), value)
                                            : value;
}

static ValueList visit_arguments(Walk *walk, const Expr *expr, bool wanted)
{
    ValueList values = {0};
    bool can_skip = expr->kind == EXPR_INTRINSIC ? name_is(expr->intrinsic->name, "merge")
                                                 : expr->op == OP_AND || expr->op == OP_OR;

    walk->may_be_skipped += can_skip;
    VEC_EACH (arg, expr->args) {
        const Value *value = *arg ? visit(walk, *arg, wanted) : NULL;
        if (value)
            VEC_PUSH(walk->arena, &values, value);
    }
    walk->may_be_skipped -= can_skip;
    return values;
}

/* Large factors come from hashes and random numbers, which overflow on purpose. */
static bool may_wrap(const Type *type, const Value *value)
{
    for (int i = 0; i < value->count; i++)
        if (type->kind < 8 && llabs(value->terms[i].coefficient) > LARGEST_FACTOR)
            return true;
    return false;
}

static const Value *power(Values *values, const Value *base, const Value *exponent)
{
    const Value *result = value_constant(values, 1);

    if (exponent->count || exponent->constant < 0 || exponent->constant > 3)
        return NULL;
    for (int i = 0; i < exponent->constant; i++)
        result = value_multiply(values, result, base);
    return result;
}

static const Value *integer_operation(Values *values, Operator op, const Value *a, const Value *b)
{
    switch (op) {
    case OP_ADD:
        return value_add(values, a, b);
    case OP_SUBTRACT:
        return value_subtract(values, a, b);
    case OP_MULTIPLY:
        return value_multiply(values, a, b);
    case OP_DIVIDE:
        return value_quotient(values, a, b);
    case OP_POWER:
        return power(values, a, b);
    case OP_EQ:
        return value_equal(values, a, b);
    case OP_NE:
        return value_not(values, value_equal(values, a, b));
    case OP_LT:
        return value_less(values, a, b);
    case OP_LE:
        return value_at_most(values, a, b);
    case OP_GT:
        return value_less(values, b, a);
    case OP_GE:
        return value_at_most(values, b, a);
    default:
        return NULL;
    }
}

static const Value *logical_operation(Values *values, Operator op, const Value *a, const Value *b)
{
    switch (op) {
    case OP_NOT:
        return value_not(values, b);
    case OP_AND:
        return value_and(values, a, b);
    case OP_OR:
        return value_or(values, a, b);
    default:
        return NULL;
    }
}

static double cost_of_operation(const Expr *expr)
{
    double width = expr->type->base == TYPE_COMPLEX ? 3 : is_integer(expr) ? 0.25 : 1;

    if (expr->op == OP_POWER)
        return is_integer(expr->args.items[1]) ? 2 * width : POWER_COST;
    return expr->op == OP_DIVIDE ? DIVISION_COST * width : width;
}

bool expr_is_fused_unasked(const Trace *trace, const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->type->base == TYPE_COMPLEX && expr->op != OP_ADD &&
           expr->op != OP_SUBTRACT &&
           trace->request.unit->tree->source->options->fuses_complex_unasked;
}

static const Value *visit_operation(Walk *walk, const Expr *expr, bool wanted)
{
    ValueList args = visit_arguments(walk, expr, wanted);
    const Expr *left = expr->args.items[0], *right = expr->args.items[expr->args.count - 1];

    add_cost(walk, cost_of_operation(expr));
    if (((expr->op == OP_POWER && !is_integer(right)) ||
         expr_is_fused_unasked(walk->trace, expr)) &&
        walk_depth(walk))
        walk->state.context->loop->calls_math_library = true;
    if (!wanted)
        return NULL;
    const Value *a = args.count == 2 ? args.items[0] : value_constant(walk->values, 0);
    const Value *b = args.items[args.count - 1], *result = NULL;
    if (is_integer(left) && is_integer(right))
        result = integer_operation(walk->values, expr->op, a, b);
    else if (left->type->base == TYPE_LOGICAL && right->type->base == TYPE_LOGICAL)
        result = logical_operation(walk->values, expr->op, a, b);
    if (result && !may_wrap(expr->type, result) && !(is_integer(expr) && expr->type->kind < 4))
        return result;
    VEC_PUSH(walk->arena, &args, value_constant(walk->values, expr->op));
    return applied(walk, expr, "operator", args);
}

static bool is_one_of(Name name, const char *const *names)
{
    return g_strv_contains(names, name);
}

static const Value *size_of(Walk *walk, const Place *place, int64_t dimension)
{
    Values *values = walk->values;
    const Value *size = value_constant(values, 1);
    int number = 0;

    VEC_EACH (selector, place->selectors) {
        if (!selector->step || (++number != dimension && dimension))
            continue;
        const Value *extent = selector_extent(walk, selector);
        const Atom *last = selector->last ? value_lone_atom(selector->last) : NULL;
        if (!extent)
            return NULL;
        if (!selector->whole || !last || last->kind != ATOM_UPPER)
            extent = value_max(values, extent, value_constant(values, 0));
        size = value_multiply(values, size, extent);
    }
    return size;
}

/* The bounds of an empty dimension are 1 and 0, whatever was declared. */
static const Value *bound_of(Walk *walk, const Place *place, int64_t dimension, bool upper)
{
    Values *values = walk->values;
    const Selector *selector = &place->selectors.items[dimension - 1];
    const Value *bound = upper ? selector->last : selector->first;
    const Atom *atom = bound ? value_lone_atom(bound) : NULL;

    if (!selector->last || (atom && (atom->kind == ATOM_LOWER || atom->kind == ATOM_UPPER)))
        return bound;
    return value_select(values, value_at_most(values, selector->first, selector->last), bound,
                        value_constant(values, !upper));
}

static const Value *visit_shape_inquiry(Walk *walk, const Expr *expr)
{
    const Expr *array = expr->args.items[0];
    const Expr *which = expr->args.count > 1 ? expr->args.items[1] : NULL;
    Place place = place_of(walk, array);
    Name name = expr->intrinsic->name;
    int64_t dimension = 0;

    if (expr->rank || place.partial || (which && !constant_integer(which, &dimension)))
        return NULL;
    if (name_is(name, "size"))
        return size_of(walk, &place, dimension);
    bool whole = (array->kind == EXPR_NAME || array->kind == EXPR_COMPONENT) &&
                 place.selectors.count == array->rank && dimension > 0 && dimension <= array->rank;
    if (whole && (name_is(name, "lbound") || name_is(name, "ubound")))
        return bound_of(walk, &place, dimension, name_is(name, "ubound"));
    return NULL;
}

static bool is_variable(const Expr *expr)
{
    const Symbol *root = expr ? designator_root(expr) : NULL;

    return root && root->kind == SYMBOL_VARIABLE;
}

static const Value *visit_inquiry(Walk *walk, const Expr *expr)
{
    static const char *const of_status[] = {"allocated",    "associated",      "loc",
                                            "c_loc",        "present",         "is_contiguous",
                                            "same_type_as", "extends_type_of", NULL};
    const Expr *subject = expr->args.count ? expr->args.items[0] : NULL;

    for (int i = is_variable(subject); i < expr->args.count; i++)
        evaluate_for_effect(walk, expr->args.items[i]);
    if (!is_variable(subject))
        return NULL;
    if (!is_one_of(expr->intrinsic->name, of_status))
        return visit_shape_inquiry(walk, expr);
    const Binding *binding = place_of(walk, subject).base;
    if (name_is(expr->intrinsic->name, "present") && walk->frame->call)
        return value_constant(walk->values, binding->association != ASSOCIATION_ABSENT);
    if (!binding->object || !binding->object->transient)
        obstacle(walk, "the status or address of a variable is asked for", "ask before the loop");
    return NULL;
}

static const Value *integer_intrinsic(Values *values, const Expr *expr, ValueList args)
{
    Name name = expr->intrinsic->name;
    const Value *result = args.items[0];

    if (name_is(name, "int"))
        return expr->type->kind >= 4 && !may_wrap(expr->type, result) ? result : NULL;
    if (name_is(name, "abs"))
        return value_max(values, result, value_scale(values, result, -1));
    if (name_is(name, "mod"))
        return value_subtract(
            values, result,
            value_multiply(values, args.items[1], value_quotient(values, result, args.items[1])));
    if (!name_is(name, "min") && !name_is(name, "max"))
        return NULL;
    VEC_EACH (arg, args)
        result = name_is(name, "min") ? value_min(values, result, *arg)
                                      : value_max(values, result, *arg);
    return result;
}

static void visit_impure(Walk *walk, const Expr *expr)
{
    static const char *const ending[] = {"exit", "abort", "flush", NULL};
    g_autofree char *name = g_ascii_strup(expr->intrinsic->name, -1);

    if (!walk->in_error_branch || !is_one_of(expr->intrinsic->name, ending))
        obstacle(walk, arena_printf(walk->arena, "%s must be called in the serial order", name),
                 "call it in a loop of its own and keep the results in an array");
    VEC_EACH (arg, expr->args) {
        Place place = is_variable(*arg) ? place_of(walk, *arg) : (Place){0};
        if (place.base)
            place_touch(walk, &place, *arg, walk->in_error_branch ? USE_READ : USE_UPDATE);
        else
            evaluate_for_effect(walk, *arg);
    }
}

static const Value *visit_intrinsic(Walk *walk, const Expr *expr, bool wanted)
{
    const Intrinsic *intrinsic = expr->intrinsic;

    if (intrinsic->category == INTRINSIC_INQUIRY)
        return visit_inquiry(walk, expr);
    if (intrinsic->category == INTRINSIC_IMPURE) {
        visit_impure(walk, expr);
        return NULL;
    }
    ValueList args = visit_arguments(walk, expr, wanted);
    bool integers = is_integer(expr) && args.count, complete = true;
    add_cost(walk, intrinsic->cost);
    if (intrinsic->math_library && walk_depth(walk))
        walk->state.context->loop->calls_math_library = true;
    for (int i = 0; i < expr->args.count; i++) {
        integers &= !expr->args.items[i] || is_integer(expr->args.items[i]);
        complete &= (i < args.count) == (expr->args.items[i] != NULL);
    }
    if (!wanted || !complete)
        return NULL;
    const Value *result = integers ? integer_intrinsic(walk->values, expr, args) : NULL;
    return result ? result : applied(walk, expr, intrinsic->name, args);
}

static void visit_implied_do(Walk *walk, const Expr *expr)
{
    const Expr *control = expr->base;
    Place variable = place_of(walk, control->base);

    visit_arguments(walk, control, false);
    place_write(walk, &variable, control->base, NULL);
    visit_arguments(walk, expr, false);
}

static const Value *visit_designator(Walk *walk, const Expr *expr, bool wanted)
{
    const Symbol *root = designator_root(expr);

    if (root && root->kind == SYMBOL_VARIABLE) {
        Place place = place_of(walk, expr);
        return place_read(walk, &place, expr, wanted);
    }
    if (root && expr->kind == EXPR_NAME)
        return wanted ? applied(walk, expr, "constant",
                                (ValueList){
                                    &(const Value *){value_constant(walk->values, root->id)}, 1, 1})
                      : NULL;
    if (expr->kind == EXPR_NAME) {
        g_autofree char *name = g_ascii_strup(expr->name, -1);
        blind_spot(walk, arena_printf(walk->arena, "%s is not a variable that is known", name),
                   "name the file of its module too, or compile that with Kapok");
        return NULL;
    }
    evaluate_for_effect(walk, expr->base);
    visit_arguments(walk, expr, false);
    return NULL;
}

static const Value *visit_node(Walk *walk, const Expr *expr, bool wanted)
{
    if (walk->region && openmp_is_library_call(expr))
        return walk_library_call(walk, expr);
    switch (expr->kind) {
    case EXPR_REAL:
        return wanted ? applied(walk, expr, g_intern_string(expr->text), (ValueList){0}) : NULL;
    case EXPR_NAME:
    case EXPR_COMPONENT:
    case EXPR_ELEMENT:
    case EXPR_SUBSTRING:
        return visit_designator(walk, expr, wanted);
    case EXPR_UNARY:
    case EXPR_BINARY:
        return visit_operation(walk, expr, wanted);
    case EXPR_PARENTHESES:
        return visit(walk, expr->args.items[0], wanted);
    case EXPR_INTRINSIC:
        return visit_intrinsic(walk, expr, wanted);
    case EXPR_CALL:
        return walk_call(walk, expr);
    case EXPR_IMPLIED_DO:
        visit_implied_do(walk, expr);
        return NULL;
    case EXPR_APPLY:
    case EXPR_COINDEX:
        blind_spot(walk, "a name with arguments is neither a known array nor a known function",
                   "name the file of its module too, or compile that with Kapok");
        return NULL;
    default:
        visit_arguments(walk, expr, false);
        return NULL;
    }
}

static const Value *visit(Walk *walk, const Expr *expr, bool wanted)
{
    int64_t constant;
    bool foldable = expr->kind != EXPR_BINARY && expr->kind != EXPR_RANGE && expr->type &&
                    (is_integer(expr) || expr->type->base == TYPE_LOGICAL);

    if (foldable && constant_integer(expr, &constant))
        return wanted ? value_constant(walk->values, constant) : NULL;
    const Value *value = visit_node(walk, expr, wanted && !expr->rank);
    if (!wanted)
        return NULL;
    return value && !expr->rank ? value : unknown(walk, expr);
}

const Value *evaluate(Walk *walk, const Expr *expr)
{
    return visit(walk, expr, true);
}

void evaluate_for_effect(Walk *walk, const Expr *expr)
{
    if (expr)
        visit(walk, expr, false);
}

const Value *evaluate_as(Walk *walk, const Expr *expr, const Type *type)
{
    bool tracked = type->base == TYPE_LOGICAL || (type->base == TYPE_INTEGER && type->kind >= 4);

    if (!tracked || expr->type->base != type->base) {
        visit(walk, expr, false);
        return unknown_of_type(walk, type, walk_depth(walk));
    }
    const Value *value = visit(walk, expr, true);
    return may_wrap(type, value) ? unknown_of_type(walk, type, walk_depth(walk)) : value;
}

bool evaluate_extents(Walk *walk, const Expr *expr, ValueList *extents)
{
    if (!expr || expr->rank <= 0)
        return false;
    if (is_variable(expr)) {
        Place place = place_of(walk, expr);
        VEC_EACH (selector, place.selectors)
            if (selector->step && selector->last && !place.partial)
                VEC_PUSH(walk->arena, extents, selector_extent(walk, selector));
        return extents->count == expr->rank;
    }
    bool elemental =
        expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_PARENTHESES ||
        (expr->kind == EXPR_INTRINSIC && expr->intrinsic->category == INTRINSIC_ELEMENTAL);
    for (int i = 0; elemental && i < expr->args.count; i++) {
        extents->count = 0;
        if (evaluate_extents(walk, expr->args.items[i], extents))
            return true;
    }
    return false;
}

bool expr_is_resolved(const Expr *expr)
{
    if (!expr)
        return true;
    if (expr->kind == EXPR_APPLY || expr->kind == EXPR_CALL || !expr->type ||
        (expr->kind == EXPR_NAME && !designator_root(expr)))
        return false;
    VEC_EACH (arg, expr->args)
        if (!expr_is_resolved(*arg))
            return false;
    return expr->kind == EXPR_INTRINSIC || expr_is_resolved(expr->base);
}

const Value *evaluate_claim(Walk *walk, const Claim *claim)
{
    const Expr *expr = claim->expr;
    const Value *holds = value_constant(walk->values, 1);
    bool reachable = walk->state.reachable;

    /* Nothing is recorded while the state cannot be reached. */
    walk->state.reachable = false;
    if (claim->kind == CLAIM_RELATION && expr_is_resolved(expr) && expr->type->base == TYPE_LOGICAL)
        holds = evaluate(walk, expr);
    for (int side = 0; claim->kind == CLAIM_RANGE && side < MIN(expr->args.count, 2); side++) {
        const Expr *low = side ? expr->base : expr->args.items[0];
        const Expr *high = side ? expr->args.items[1] : expr->base;
        if (expr_is_resolved(low) && expr_is_resolved(high) && is_integer(low) && is_integer(high))
            holds =
                value_and(walk->values, holds,
                          value_at_most(walk->values, evaluate(walk, low), evaluate(walk, high)));
    }
    walk->state.reachable = reachable;
    return holds;
}

bool expr_is_repeatable(Walk *walk, const Expr *expr)
{
    ReferenceList references = {0};

    expr_references(walk->arena, expr, &references);
    VEC_EACH (reference, references) {
        const Unit *callee = reference->symbol ? NULL : call_target(reference->expr);
        const Summary *summary = callee ? summary_of(walk->analysis, callee) : NULL;
        if (reference->symbol ? reference_use(walk->analysis, reference) & USE_WRITE
            : !summary ? !(reference->expr->kind == EXPR_CALL && walk->trace->request.trusts_calls)
                       : summary->ordered || summary->unknown)
            return false;
        for (int i = 0; summary && i < summary->uses.count; i++)
            if (summary->uses.items[i].use & USE_WRITE &&
                symbol_is_global_to(summary->uses.items[i].symbol, callee))
                return false;
    }
    return true;
}
