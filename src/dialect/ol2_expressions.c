/* Expressions. What is certainly a scalar becomes Fortran text, with the values it needs from
 * arrays fetched into temporaries. The rest is pushed on the runtime's stack. */
#include "dialect/ol2_lowering.h"

#include <inttypes.h>

static const Extents one_by_one = {1, 1};

static Extents push(Ol2Block *block, const Ol2Expr *expr, Ol2Type type);

/* The array that a name, or a block of it, stands for; or NULL. */
static const Ol2Name *array_named(const Ol2Block *block, const Ol2Expr *expr)
{
    while (expr->kind == OL2_EXPR_BLOCK)
        expr = expr->left;
    return expr->kind == OL2_EXPR_NAME ? g_hash_table_lookup(block->names, expr->name) : NULL;
}

static bool is_array(const Ol2Block *block, const Ol2Expr *expr)
{
    return expr->kind == OL2_EXPR_BLOCK || array_named(block, expr);
}

static bool is_element(const Ol2Block *block, const Ol2Expr *expr)
{
    return expr->kind == OL2_EXPR_APPLY && is_array(block, expr->left);
}

static bool is_reference(const Ol2Block *block, const Ol2Expr *expr)
{
    return is_array(block, expr) || is_element(block, expr);
}

static bool is_call_of(const Ol2Block *block, const Ol2Expr *expr, const char *function)
{
    return expr->kind == OL2_EXPR_APPLY && expr->left->kind == OL2_EXPR_NAME &&
           name_is(expr->left->name, function) && expr->args.count == 1 &&
           !is_array(block, expr->left);
}

Ol2Type ol2_array_type(const Ol2Block *block, const Ol2Expr *reference)
{
    const Ol2Name *name =
        array_named(block, reference->kind == OL2_EXPR_APPLY ? reference->left : reference);

    return name ? name->type : block->default_type;
}

/* Whether the operation can take arrays as they are. */
static bool is_array_operation(const Ol2Expr *expr)
{
    return expr->kind >= OL2_EXPR_PARENTHESES && expr->op != OP_POWER;
}

/* The widest of the arrays that are its operands; OL2_NO_TYPE if there are none. */
static Ol2Type type_of(const Ol2Block *block, const Ol2Expr *expr)
{
    if (is_reference(block, expr))
        return ol2_array_type(block, expr);
    if (is_call_of(block, expr, "conjg"))
        return type_of(block, expr->args.items[0]);
    if (!is_array_operation(expr))
        return OL2_NO_TYPE;
    return ol2_wider_type(type_of(block, expr->left),
                          expr->right ? type_of(block, expr->right) : OL2_NO_TYPE);
}

static bool is_scalar(const Ol2Block *block, const Ol2Expr *expr)
{
    if (is_array(block, expr))
        return expr->kind == OL2_EXPR_NAME &&
               extents_are_scalar(known_extents(array_named(block, expr)->known));
    if (is_call_of(block, expr, "conjg"))
        return is_scalar(block, expr->args.items[0]);
    if (!is_array_operation(expr) || expr->kind == OL2_EXPR_PAIR)
        return true;
    return is_scalar(block, expr->left) &&
           (!expr->right || expr->op == OP_DIVIDE || is_scalar(block, expr->right));
}

const char *ol2_long(Ol2Block *block, const Ol2Expr *expr)
{
    int64_t value;

    if (ol2_constant(block, expr, &value) && value > INT64_MIN)
        return arena_printf(block->arena, "%" PRId64 "_8", value);
    return ol2_temporary_holding(block, TEMPORARY_LONG, ol2_scalar(block, expr));
}

const char *ol2_subscripts(Ol2Block *block, const Ol2Expr *expr)
{
    const char *row = ol2_long(block, expr->args.items[0]);
    const char *column = expr->args.count > 1 ? ol2_long(block, expr->args.items[1]) : "0_8";

    return arena_printf(block->arena, "%d_8, %s, %s", expr->args.count, row, column);
}

Known *ol2_push_array(Ol2Block *block, const Ol2Expr *reference)
{
    if (reference->kind == OL2_EXPR_BLOCK) {
        Known *array = ol2_push_array(block, reference->left);

        ol2_call(block, CALL_BLOCK, "%s", ol2_subscripts(block, reference));
        return known_block(block, array, reference);
    }
    const Ol2Name *name = array_named(block, reference);
    if (!name) {
        ol2_report(block, SEVERITY_ERROR, reference->offset,
                   "%s has had no LET or SET in this block", ol2_upper(block, reference->name));
        return known_nothing(block);
    }
    known_check_fresh(block, name->known, reference);
    ol2_call(block, CALL_NAME, "%d_8", name->number);
    return name->known;
}

/* Returns the array, even for one of its elements. */
static const Known *push_reference(Ol2Block *block, const Ol2Expr *expr, Extents *extents)
{
    bool element = expr->kind == OL2_EXPR_APPLY;
    const Known *array = ol2_push_array(block, element ? expr->left : expr);

    *extents = element ? one_by_one : known_extents(array);
    if (element && (expr->args.count == 1 || expr->args.count == 2))
        ol2_call(block, CALL_ELEMENT, "%s", ol2_subscripts(block, expr));
    else if (element)
        ol2_report(block, SEVERITY_ERROR, expr->offset, "an element has one or two subscripts");
    return array;
}

static void need_conversion(Ol2Block *block, Ol2Type to, Ol2Type from)
{
    if (to != from)
        ol2_need_nest(block, to, NEST_CONVERT + from);
}

static void apply(Ol2Block *block, Ol2Operation operation)
{
    ol2_call(block, CALL_APPLY, "%d_8", operation);
}

static void require(const Ol2Block *block, bool conform, const Ol2Expr *expr, const char *what,
                    Extents left, Extents right)
{
    if (!conform)
        ol2_report(block, SEVERITY_ERROR, expr->offset, "%s do not conform: %s and %s", what,
                   ol2_extents_text(block, left), ol2_extents_text(block, right));
}

static bool may_be_equal(Extents a, Extents b)
{
    return !extents_differ(a.rows, b.rows) && !extents_differ(a.columns, b.columns);
}

static bool is_thin(int64_t extent)
{
    return extent != EXTENT_UNKNOWN && extent <= 1;
}

static int64_t surer(int64_t a, int64_t b)
{
    return a >= 0 || b == EXTENT_UNKNOWN ? a : b;
}

static Extents push_sum(Ol2Block *block, const Ol2Expr *expr, Ol2Type type)
{
    Extents left = push(block, expr->left, type), right = push(block, expr->right, type);
    bool adds = expr->op == OP_ADD;

    require(block, may_be_equal(left, right), expr,
            adds ? "the operands of +" : "the operands of -", left, right);
    ol2_need_nest(block, type, adds ? NEST_ADD : NEST_SUBTRACT);
    apply(block, adds ? OL2_ADD : OL2_SUBTRACT);
    return (Extents){surer(left.rows, right.rows), surer(left.columns, right.columns)};
}

/* Either factor may turn out to be 1 by 1, and the product may be subtracted from something. */
static void need_product(Ol2Block *block, Ol2Type type, Extents left, Extents right)
{
    ol2_need_nest(block, type, NEST_NEGATE);
    ol2_need_nest(block, type, NEST_SCALE);
    ol2_need_nest(block, type, NEST_ADD_SCALED);
    if (extents_are_scalar(left) || extents_are_scalar(right))
        return;
    ol2_need_nest(block, type, NEST_BY_ROWS);
    ol2_need_nest(block, type, NEST_BY_COLUMNS);
    ol2_need_nest(block, type, NEST_BAND_PRODUCT);
    if (!is_thin(left.rows) && !is_thin(right.columns))
        ol2_need_nest(block, type, NEST_PRODUCT);
}

static Extents push_product(Ol2Block *block, const Ol2Expr *expr, Ol2Type type)
{
    Extents left = push(block, expr->left, type), right = push(block, expr->right, type);

    need_product(block, type, left, right);
    apply(block, OL2_MULTIPLY);
    if (extents_are_scalar(left) || extents_are_scalar(right))
        return extents_are_scalar(left) ? right : left;
    if (extents_may_be_scalar(left) || extents_may_be_scalar(right))
        return (Extents){EXTENT_UNKNOWN, EXTENT_UNKNOWN};
    require(block, !extents_differ(left.columns, right.rows), expr, "the operands of *", left,
            right);
    return (Extents){left.rows, right.columns};
}

static int64_t length_of(Extents vector)
{
    return vector.rows == 1 ? vector.columns : vector.columns == 1 ? vector.rows : EXTENT_UNKNOWN;
}

static Extents push_inner_product(Ol2Block *block, const Ol2Expr *expr, Ol2Type type)
{
    Extents left = push(block, expr->left, type), right = push(block, expr->right, type);

    require(block,
            MIN(left.rows, left.columns) <= 1 && MIN(right.rows, right.columns) <= 1 &&
                !extents_differ(length_of(left), length_of(right)),
            expr, "the operands of an inner product", left, right);
    ol2_need_nest(block, type, NEST_BY_ROWS);
    ol2_need_nest(block, type, NEST_BAND_PRODUCT);
    block->nodes += 2; /* the runtime may transpose both */
    apply(block, OL2_INNER_PRODUCT);
    return one_by_one;
}

static const char *push_value(Ol2Block *block, const Ol2Expr *expr, Ol2Type type)
{
    const char *temporary = ol2_temporary_holding(block, type, ol2_scalar(block, expr));

    ol2_call(block, CALL_VALUE, "%d_8, %s", type, temporary);
    return temporary;
}

static Extents push_quotient(Ol2Block *block, const Ol2Expr *expr, Ol2Type type)
{
    Extents extents = push(block, expr->left, type);

    ol2_check_divisor(block, push_value(block, expr->right, type));
    ol2_need_nest(block, type, NEST_DIVIDE);
    apply(block, OL2_DIVIDE);
    return extents;
}

static Extents push_unary(Ol2Block *block, const Ol2Expr *operand, Ol2Type type,
                          Ol2Operation operation)
{
    Extents extents = push(block, operand, type);

    if (operation == OL2_NEGATE)
        ol2_need_nest(block, type, NEST_NEGATE);
    if (operation == OL2_CONJUGATE && type >= OL2_COMPLEX)
        ol2_need_nest(block, type, NEST_CONJUGATE);
    apply(block, operation);
    return operation == OL2_TRANSPOSE ? (Extents){extents.columns, extents.rows} : extents;
}

/* Leaves the outermost operation to the runtime, even if its value is a scalar. */
static Extents push_operation(Ol2Block *block, const Ol2Expr *expr, Ol2Type type)
{
    Extents extents;

    if (is_reference(block, expr)) {
        need_conversion(block, type, ol2_array_type(block, expr));
        push_reference(block, expr, &extents);
        return extents;
    }
    switch (expr->kind) {
    case OL2_EXPR_APPLY:
        return push_unary(block, expr->args.items[0], type, OL2_CONJUGATE);
    case OL2_EXPR_NEGATE:
        return push_unary(block, expr->left, type, OL2_NEGATE);
    case OL2_EXPR_TRANSPOSE:
        return push_unary(block, expr->left, type, OL2_TRANSPOSE);
    case OL2_EXPR_PAIR:
        return push_inner_product(block, expr, type);
    case OL2_EXPR_PARENTHESES:
        return push(block, expr->left, type);
    default:
        return expr->op == OP_MULTIPLY ? push_product(block, expr, type)
               : expr->op == OP_DIVIDE ? push_quotient(block, expr, type)
                                       : push_sum(block, expr, type);
    }
}

static Extents push(Ol2Block *block, const Ol2Expr *expr, Ol2Type type)
{
    if (!is_scalar(block, expr))
        return push_operation(block, expr, type);
    push_value(block, expr, type);
    return one_by_one;
}

static const char *fetched(Ol2Block *block, const Ol2Expr *expr)
{
    Ol2Type type = type_of(block, expr);
    Extents extents = push_operation(block, expr, type);
    const char *temporary = ol2_temporary(block, type);

    if (!extents_may_be_scalar(extents))
        ol2_report(block, SEVERITY_ERROR, expr->offset,
                   "an array (%s) stands where a scalar is needed",
                   ol2_extents_text(block, extents));
    ol2_call(block, CALL_FETCH, "%d_8, %s", type, temporary);
    return temporary;
}

static const char *row_of_largest(Ol2Block *block, const Ol2Expr *array)
{
    Ol2Type type = type_of(block, array);
    const char *row = ol2_temporary(block, TEMPORARY_INTEGER);

    if (type == OL2_NO_TYPE) {
        ol2_report(block, SEVERITY_ERROR, array->offset, "MAXRSUB needs an OL/2 array");
        return row;
    }
    push(block, array, type);
    ol2_need_nest(block, type, NEST_LARGEST);
    ol2_call(block, CALL_LARGEST, "%d_8, %s", type, row);
    return row;
}

/* A Fortran variable or function reference, which may be an array. */
static const char *designator_text(Ol2Block *block, const Ol2Expr *expr)
{
    if (is_reference(block, expr) || (expr->kind != OL2_EXPR_NAME && expr->kind != OL2_EXPR_APPLY &&
                                      expr->kind != OL2_EXPR_COMPONENT))
        return ol2_scalar(block, expr);
    if (expr->kind == OL2_EXPR_NAME) {
        if (g_hash_table_contains(block->coming, expr->name) &&
            !scope_lookup(block->scope, expr->name))
            ol2_report(block, SEVERITY_ERROR, expr->offset, "%s is used before its LET or SET",
                       ol2_upper(block, expr->name));
        return expr->name;
    }
    if (is_call_of(block, expr, "maxrsub"))
        return row_of_largest(block, expr->args.items[0]);
    if (is_call_of(block, expr, "conjg") && type_of(block, expr) != OL2_NO_TYPE)
        return fetched(block, expr);

    g_autoptr(GString) text = g_string_new(designator_text(block, expr->left));
    if (expr->kind == OL2_EXPR_COMPONENT)
        return arena_printf(block->arena, "%s%%%s", text->str, expr->name);
    g_string_append_c(text, '(');
    for (int i = 0; i < expr->args.count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               designator_text(block, expr->args.items[i]));
    return arena_printf(block->arena, "%s)", text->str);
}

static const char *name_text(Ol2Block *block, const Ol2Expr *expr)
{
    const Symbol *symbol = scope_lookup(block->scope, expr->name);

    if (symbol && symbol->rank > 0)
        ol2_report(block, SEVERITY_ERROR, expr->offset, "the Fortran array %s needs a LET",
                   ol2_upper(block, expr->name));
    return designator_text(block, expr);
}

/* Fortran allows no sign straight after an operator. */
static const char *operand_text(Ol2Block *block, const Ol2Expr *expr)
{
    const char *text = ol2_scalar(block, expr);

    return *text == '-' ? arena_printf(block->arena, "(%s)", text) : text;
}

static const char *binary_text(Ol2Block *block, const Ol2Expr *expr)
{
    if (expr->op == OP_MULTIPLY && !is_scalar(block, expr->left) && !is_scalar(block, expr->right))
        return fetched(block, expr);

    const char *left = operand_text(block, expr->left), *right = operand_text(block, expr->right);
    if (expr->op == OP_DIVIDE && block->handler && type_of(block, expr) != OL2_NO_TYPE) {
        right = ol2_temporary_holding(block, type_of(block, expr), right);
        ol2_check_divisor(block, right);
    }
    return arena_printf(block->arena, "%s %s %s", left, expr->name, right);
}

const char *ol2_scalar(Ol2Block *block, const Ol2Expr *expr)
{
    if (is_reference(block, expr))
        return fetched(block, expr);
    switch (expr->kind) {
    case OL2_EXPR_NUMBER:
        return expr->name;
    case OL2_EXPR_NAME:
        return name_text(block, expr);
    case OL2_EXPR_PARENTHESES:
        return arena_printf(block->arena, "(%s)", ol2_scalar(block, expr->left));
    case OL2_EXPR_PAIR:
        if (type_of(block, expr) != OL2_NO_TYPE)
            return fetched(block, expr);
        const char *real_part = ol2_scalar(block, expr->left);
        return arena_printf(block->arena, "(%s, %s)", real_part, ol2_scalar(block, expr->right));
    case OL2_EXPR_TRANSPOSE:
        return ol2_scalar(block, expr->left);
    case OL2_EXPR_NEGATE:
        return arena_printf(block->arena, "-%s", operand_text(block, expr->left));
    case OL2_EXPR_BINARY:
        return binary_text(block, expr);
    default:
        return designator_text(block, expr);
    }
}

void ol2_lower_assignment(Ol2Block *block, const Ol2Expr *target, const Ol2Expr *value)
{
    if (!is_reference(block, target)) {
        const char *variable = ol2_scalar(block, target);

        lines_add(block->lines, "%s = %s", variable, ol2_scalar(block, value));
        return;
    }
    Extents extents;
    Ol2Type type = ol2_array_type(block, target), operands = type_of(block, value);
    known_check_writable(block, push_reference(block, target, &extents), target);
    if (operands == OL2_NO_TYPE) {
        push_value(block, value, type);
        ol2_call_plain(block, CALL_FILL);
        return;
    }
    Ol2Type working = ol2_wider_type(type, operands);
    Extents result = push(block, value, working);
    require(block, may_be_equal(extents, result), target, "the two sides", extents, result);
    need_conversion(block, type, working);
    ol2_call(block, CALL_ASSIGN, "%d_8", working);
}
