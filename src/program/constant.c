/* The values of constant expressions. Whatever overflows, or is not known exactly, has none. */
#include "program/resolver.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Constants may be defined by one another, so the work on one question is bounded. */
enum { FUEL = 20000, DEEPEST_LOOPS = 8 };

typedef struct Folder {
    int fuel, depth;
    struct {
        const Symbol *index;
        int64_t value;
    } loops[DEEPEST_LOOPS]; /* the implied DOs being unrolled */
} Folder;

static bool fold(Folder *folder, const Expr *expr, int64_t *value);
static bool fold_real(Folder *folder, const Expr *expr, double *value);
static bool extent_of(Folder *folder, const Expr *array, int dimension, int64_t *extent);

static bool is_call_of(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_INTRINSIC && strcmp(expr->intrinsic->name, name) == 0;
}

static const Symbol *named_constant(const Expr *expr)
{
    const Symbol *symbol = expr->kind == EXPR_NAME ? expr->symbol : NULL;

    return symbol && symbol->kind == SYMBOL_CONSTANT && symbol->value && symbol->value->type
               ? symbol
               : NULL;
}

/* Shapes */

static bool bounds_of(Folder *folder, const Symbol *array, int dimension, int64_t *lower,
                      int64_t *upper)
{
    if (!array->bounds || dimension < 0 || dimension >= array->rank)
        return false;

    const Bounds *bounds = &array->bounds[dimension];

    *lower = 1;
    return bounds->upper && (!bounds->lower || fold(folder, bounds->lower, lower)) &&
           fold(folder, bounds->upper, upper);
}

static bool trip_count(int64_t first, int64_t last, int64_t step, int64_t *count)
{
    if (step == 0 || __builtin_sub_overflow(last, first, count) ||
        __builtin_add_overflow(*count, step, count) || *count == INT64_MIN)
        return false;
    *count = MAX(*count / step, 0);
    return true;
}

/* Any of the three parts that is absent keeps the value it has. */
static bool fold_triplet(Folder *folder, const Expr *triplet, int64_t parts[3])
{
    for (int i = 0; i < 3; i++)
        if (i < triplet->args.count && triplet->args.items[i] &&
            !fold(folder, triplet->args.items[i], &parts[i]))
            return false;
    return true;
}

static bool section_extent(Folder *folder, const Expr *section, int dimension, int64_t *extent)
{
    for (int i = 0; i < section->args.count; i++) {
        const Expr *subscript = section->args.items[i];
        int64_t parts[] = {0, 0, 1};

        if ((subscript->kind != EXPR_RANGE && subscript->rank == 0) || dimension-- > 0)
            continue;
        if (subscript->kind != EXPR_RANGE)
            return extent_of(folder, subscript, 0, extent);
        return (bounds_of(folder, section->base->symbol, i, &parts[0], &parts[1]) ||
                (subscript->args.items[0] && subscript->args.items[1])) &&
               fold_triplet(folder, subscript, parts) &&
               trip_count(parts[0], parts[1], parts[2], extent);
    }
    return false;
}

/* A search through the items of a constructor for the element that `skip` others precede. */
typedef struct Search {
    int64_t skip, value;
    bool found;
} Search;

static bool element_of(Folder *folder, const Expr *array, int64_t index, int64_t *value);
static bool search_items(Folder *folder, const ExprList *items, Search *search);

static bool search_loop(Folder *folder, const Expr *loop, Search *search)
{
    int64_t parts[] = {0, 0, 1}, count;
    int level = folder->depth;
    bool known = level < DEEPEST_LOOPS && fold_triplet(folder, loop->base, parts) &&
                 trip_count(parts[0], parts[1], parts[2], &count);

    folder->depth++;
    for (int64_t i = 0; known && i < count && !search->found; i++) {
        folder->loops[level].index = loop->base->base->symbol;
        folder->loops[level].value = parts[0] + i * parts[2];
        known = --folder->fuel > 0 && search_items(folder, &loop->args, search);
    }
    folder->depth--;
    return known;
}

static bool search_items(Folder *folder, const ExprList *items, Search *search)
{
    for (int i = 0; i < items->count && !search->found; i++) {
        const Expr *item = items->items[i];
        int64_t count = 1;

        if (item && item->kind == EXPR_IMPLIED_DO) {
            if (!search_loop(folder, item, search))
                return false;
            continue;
        }
        if (!item || (item->rank != 0 && !extent_of(folder, item, -1, &count)))
            return false;
        search->found = search->skip < count;
        if (search->found)
            return element_of(folder, item, search->skip, &search->value);
        search->skip -= count;
    }
    return true;
}

static bool total_extent(Folder *folder, const Expr *array, int64_t *extent)
{
    int64_t one;

    *extent = 1;
    for (int i = 0; i < array->rank; i++)
        if (!extent_of(folder, array, i, &one) || __builtin_mul_overflow(*extent, one, extent))
            return false;
    return true;
}

static bool is_elemental(const Expr *expr)
{
    return expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY ||
           expr->kind == EXPR_PARENTHESES ||
           (expr->kind == EXPR_INTRINSIC && expr->intrinsic->category == INTRINSIC_ELEMENTAL);
}

static bool extent_of(Folder *folder, const Expr *array, int dimension, int64_t *extent)
{
    Search search = {.skip = INT64_MAX};
    int64_t lower, upper;

    if (array->rank <= 0 || dimension >= array->rank || --folder->fuel < 0)
        return false;
    if (dimension < 0)
        return total_extent(folder, array, extent);
    if (array->kind == EXPR_COMPONENT && array->base->rank > 0)
        return extent_of(folder, array->base, dimension, extent);
    if (array->kind == EXPR_NAME || array->kind == EXPR_COMPONENT)
        return array->symbol && bounds_of(folder, array->symbol, dimension, &lower, &upper) &&
               trip_count(lower, upper, 1, extent);
    if (array->kind == EXPR_ELEMENT)
        return section_extent(folder, array, dimension, extent);
    if (array->kind == EXPR_CONSTRUCTOR && search_items(folder, &array->args, &search)) {
        *extent = INT64_MAX - search.skip;
        return true;
    }
    if (is_call_of(array, "reshape"))
        return element_of(folder, array->args.items[1], dimension, extent) && *extent >= 0;
    if (is_call_of(array, "shape") || is_call_of(array, "lbound") || is_call_of(array, "ubound"))
        return (*extent = array->args.items[0]->rank) >= 0;
    if (is_elemental(array))
        VEC_EACH (operand, array->args)
            if (*operand && extent_of(folder, *operand, dimension, extent))
                return true;
    return false;
}

/* Elements of arrays, counted from 0 */

static bool element_of(Folder *folder, const Expr *array, int64_t index, int64_t *value)
{
    const Symbol *constant = named_constant(array);
    Search search = {.skip = index};

    if (array->rank == 0)
        return fold(folder, array, value);
    if (--folder->fuel < 0)
        return false;
    if (constant)
        return constant->value->type->base == constant->type->base &&
               element_of(folder, constant->value, index, value);
    if (is_call_of(array, "reshape") && !array->args.items[3])
        return element_of(folder, array->args.items[0], index, value);
    if (array->kind != EXPR_CONSTRUCTOR || !search_items(folder, &array->args, &search))
        return false;
    *value = search.value;
    return search.found;
}

static bool fold_element(Folder *folder, const Expr *element, int64_t *value)
{
    const Symbol *array = named_constant(element->base);
    int64_t index = 0, lower, upper, subscript, extent;

    for (int i = element->args.count - 1; i >= 0; i--)
        if (!array || !bounds_of(folder, array, i, &lower, &upper) ||
            !fold(folder, element->args.items[i], &subscript) || subscript < lower ||
            subscript > upper || !trip_count(lower, upper, 1, &extent) ||
            __builtin_mul_overflow(index, extent, &index) ||
            __builtin_add_overflow(index, subscript - lower, &index))
            return false;
    return element_of(folder, element->base, index, value);
}

/* Reals of kinds 4 and 8, in the operations that IEEE arithmetic rounds exactly */

static bool real_operation(Folder *folder, const Expr *expr, double *value)
{
    bool single = expr->type->kind == 4;
    double left = 0, right;

    if ((expr->args.count > 1 && !fold_real(folder, expr->args.items[0], &left)) ||
        !fold_real(folder, expr->args.items[expr->args.count - 1], &right))
        return false;
    if (single) {
        left = (float)left;
        right = (float)right;
    }
    *value = expr->op == OP_SUBTRACT   ? left - right
             : expr->op == OP_MULTIPLY ? left * right
             : expr->op == OP_DIVIDE   ? left / right
                                       : left + right;
    return expr->op <= OP_DIVIDE;
}

static bool unrounded_real(Folder *folder, const Expr *expr, double *value)
{
    if (expr->kind == EXPR_REAL) {
        g_autofree char *text = g_strdelimit(g_strdup(expr->text), "dq", 'e');

        *value = g_ascii_strtod(text, NULL);
        /* Rounding twice is harmless unless the first lands halfway between two floats. */
        return expr->type->kind == 8 ||
               (float)nextafter(*value, 0) == (float)nextafter(*value, INFINITY);
    }
    if (named_constant(expr))
        return fold_real(folder, expr->symbol->value, value);
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_PARENTHESES)
        return real_operation(folder, expr, value);
    if (!(is_call_of(expr, "real") || is_call_of(expr, "dble") || is_call_of(expr, "sqrt")) ||
        !fold_real(folder, expr->args.items[0], value))
        return false;
    if (is_call_of(expr, "sqrt"))
        *value = sqrt(*value);
    return true;
}

static bool fold_real(Folder *folder, const Expr *expr, double *value)
{
    const Type *type = expr->type;
    int64_t whole;

    if (type->base == TYPE_INTEGER && expr->kind != EXPR_BOZ && fold(folder, expr, &whole)) {
        *value = (double)whole;
        return fabs(*value) < ldexp(1, DBL_MANT_DIG);
    }
    if (type->base != TYPE_REAL || type->kind > 8 || expr->rank != 0 || --folder->fuel < 0 ||
        !unrounded_real(folder, expr, value) || !(fabs(*value) <= FLT_MAX))
        return false;
    if (type->kind == 4)
        *value = (float)*value;
    return true;
}

static bool fold_rounded(Folder *folder, const Expr *expr, double (*rounding)(double),
                         int64_t *value)
{
    double real;

    if (expr->type->base == TYPE_INTEGER)
        return fold(folder, expr, value);
    if (!fold_real(folder, expr, &real) || fabs(real) >= ldexp(1, 62))
        return false;
    *value = (int64_t)rounding(real);
    return true;
}

/* Integer and logical operations */

static bool power(int64_t base, int64_t exponent, int64_t *value)
{
    if (base >= -1 && base <= 1) {
        *value = exponent == 0 || (base == -1 && exponent % 2 == 0) ? 1 : base;
        return base != 0 || exponent >= 0;
    }
    for (*value = exponent >= 0; exponent > 0; exponent--)
        if (__builtin_mul_overflow(*value, base, value))
            return false;
    return true;
}

static bool can_divide(int64_t left, int64_t right)
{
    return right != 0 && left != INT64_MIN;
}

static bool compare(Operator op, int64_t left, int64_t right)
{
    switch (op) {
    case OP_EQ:
    case OP_EQV:
    case OP_NOT:
        return left == right;
    case OP_LT:
        return left < right;
    case OP_LE:
        return left <= right;
    case OP_GT:
        return left > right;
    case OP_GE:
        return left >= right;
    case OP_AND:
        return left && right;
    case OP_OR:
        return left || right;
    default:
        return left != right;
    }
}

/* A unary operation is taken as a binary one whose left operand is 0. */
static bool fold_operation(Folder *folder, const Expr *expr, int64_t *value)
{
    int64_t left = 0, right;

    if ((expr->args.count > 1 && !fold(folder, expr->args.items[0], &left)) ||
        !fold(folder, expr->args.items[expr->args.count - 1], &right))
        return false;
    switch (expr->op) {
    case OP_ADD:
        return !__builtin_add_overflow(left, right, value);
    case OP_SUBTRACT:
        return !__builtin_sub_overflow(left, right, value);
    case OP_MULTIPLY:
        return !__builtin_mul_overflow(left, right, value);
    case OP_DIVIDE:
        *value = can_divide(left, right) ? left / right : 0;
        return can_divide(left, right);
    case OP_POWER:
        return power(left, right, value);
    default:
        *value = compare(expr->op, left, right);
        return expr->type->base == TYPE_LOGICAL && expr->op != OP_DEFINED;
    }
}

/* Intrinsic functions */

typedef struct Model {
    int kind, digits, precision, range, max_exponent, min_exponent;
} Model;

static const Model integer_models[] = {{1, 7, 0, 2, 0, 0},     {2, 15, 0, 4, 0, 0},
                                       {4, 31, 0, 9, 0, 0},    {8, 63, 0, 18, 0, 0},
                                       {16, 127, 0, 38, 0, 0}, {0}};
static const Model real_models[] = {{4, 24, 6, 37, 128, -125},
                                    {8, 53, 15, 307, 1024, -1021},
#if LDBL_MANT_DIG == 64
                                    {10, 64, 18, 4931, 16384, -16381},
#endif
                                    {16, 113, 33, 4931, 16384, -16381},
                                    {0}};

static const Model *model_of(const Type *type)
{
    const Model *model = type->base == TYPE_INTEGER ? integer_models : real_models;

    while (model->kind && model->kind != type->kind)
        model++;
    return model->kind && type_is_numeric(type) ? model : NULL;
}

static bool fold_model(const Expr *call, const Model *model, int64_t *value)
{
    const struct {
        const char *name;
        int64_t value;
    } facts[] = {
        {"digits", model->digits},
        {"precision", model->precision},
        {"range", model->range},
        {"radix", 2},
        {"maxexponent", model->max_exponent},
        {"minexponent", model->min_exponent},
        {"bit_size", model->digits + 1},
        {"huge", model->digits < 64 ? INT64_MAX >> (63 - model->digits) : 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (is_call_of(call, facts[i].name)) {
            *value = facts[i].value;
            return *value != 0;
        }
    return false;
}

static bool fold_bound(Folder *folder, const Expr *call, int64_t *value)
{
    const Expr *array = call->args.items[0], *dim = call->args.items[1];
    bool whole = (array->kind == EXPR_NAME || array->kind == EXPR_COMPONENT) && array->symbol;
    int64_t dimension = 0, lower, upper;

    if (dim && (!fold(folder, dim, &dimension) || dimension < 1 || dimension > array->rank))
        return false;
    if (is_call_of(call, "size"))
        return extent_of(folder, array, (int)dimension - 1, value);
    if (!whole || !bounds_of(folder, array->symbol, (int)dimension - 1, &lower, &upper))
        return false;
    *value = is_call_of(call, "lbound") ? lower : upper;
    return lower <= upper;
}

static bool fold_inquiry(Folder *folder, const Expr *call, int64_t *value)
{
    const Expr *object = call->args.count ? call->args.items[0] : NULL;

    if (!object)
        return false;
    if (is_call_of(call, "size") || is_call_of(call, "lbound") || is_call_of(call, "ubound"))
        return fold_bound(folder, call, value);
    if (is_call_of(call, "kind"))
        return (*value = object->type->kind) > 0;
    if (is_call_of(call, "len"))
        return object->type->base == TYPE_CHARACTER && (*value = object->type->length) >= 0;
    if (is_call_of(call, "rank"))
        return (*value = object->rank) >= 0;
    if (is_call_of(call, "storage_size"))
        return !__builtin_mul_overflow(object->type->size, 8, value) && *value >= 0;
    if (is_call_of(call, "sizeof") || is_call_of(call, "c_sizeof"))
        return object->rank == 0 && (*value = object->type->size) >= 0;
    return model_of(object->type) && fold_model(call, model_of(object->type), value);
}

static bool select_kind(Folder *folder, const Expr *call, const Model *model, int64_t *value)
{
    const Expr *p = intrinsic_argument(call, "p"), *r = intrinsic_argument(call, "r");
    int64_t precision = 0, range = 0;

    if ((p && !fold(folder, p, &precision)) || (r && !fold(folder, r, &range)) ||
        intrinsic_argument(call, "radix"))
        return false;
    while (model->kind && (model->precision < precision || model->range < range))
        model++;
    return (*value = model->kind) > 0;
}

/* The literal that an expression is, or names without change of length; or NULL. */
static const Expr *string_of(const Expr *expr)
{
    if (named_constant(expr) && type_equal(expr->type, expr->symbol->value->type))
        expr = expr->symbol->value;
    return expr->kind == EXPR_STRING && expr->type->kind == 1 ? expr : NULL;
}

static bool fold_string_function(const Expr *call, const Expr *string, int64_t *value)
{
    if (is_call_of(call, "selected_char_kind")) {
        *value = g_ascii_strcasecmp(string->text, "iso_10646") == 0 ? 4 : 1;
        return *value == 4 || g_ascii_strcasecmp(string->text, "ascii") == 0 ||
               g_ascii_strcasecmp(string->text, "default") == 0;
    }
    if (is_call_of(call, "len_trim")) {
        *value = string->value;
        while (*value > 0 && string->text[*value - 1] == ' ')
            --*value;
        return true;
    }
    *value = (unsigned char)string->text[0];
    return string->value == 1 && (is_call_of(call, "ichar") || is_call_of(call, "iachar"));
}

static bool fold_extreme(Folder *folder, const Expr *call, int64_t *value)
{
    int64_t one;

    for (int i = 0; i < call->args.count; i++) {
        if (!fold(folder, call->args.items[i], &one))
            return false;
        if (i == 0 || (is_call_of(call, "max") ? one > *value : one < *value))
            *value = one;
    }
    return true;
}

static bool fold_shift(int64_t bits, int64_t left, int64_t *value)
{
    if (bits < 0 || left < -62 || left > 62)
        return false;
    *value = left < 0 ? bits >> -left : 0;
    return left < 0 || !__builtin_mul_overflow(bits, (int64_t)1 << left, value);
}

static bool fold_pair(const Expr *call, int64_t a, int64_t b, int64_t *value)
{
    if (a == INT64_MIN || b == INT64_MIN)
        return false;
    if (is_call_of(call, "ishft") || is_call_of(call, "shiftl") || is_call_of(call, "lshift"))
        return fold_shift(a, b, value);
    if (is_call_of(call, "shiftr") || is_call_of(call, "shifta") || is_call_of(call, "rshift"))
        return fold_shift(a, -b, value);
    if (is_call_of(call, "dim") && !__builtin_sub_overflow(a, b, value))
        *value = MAX(*value, 0);
    else if (is_call_of(call, "mod") && b != 0)
        *value = a % b;
    else if (is_call_of(call, "modulo") && b != 0)
        *value = a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0);
    else if (is_call_of(call, "sign"))
        *value = b < 0 ? -llabs(a) : llabs(a);
    else if (is_call_of(call, "iand"))
        *value = a & b;
    else if (is_call_of(call, "ior"))
        *value = a | b;
    else if (is_call_of(call, "ieor"))
        *value = a ^ b;
    else
        return false;
    return true;
}

static bool fold_elemental(Folder *folder, const Expr *call, int64_t *value)
{
    static const struct {
        const char *name;
        double (*rounding)(double);
    } conversions[] = {{"int", trunc}, {"nint", round}, {"floor", floor}, {"ceiling", ceil}};
    Expr *const *args = call->args.items;
    int64_t first, second;

    for (size_t i = 0; i < G_N_ELEMENTS(conversions); i++)
        if (is_call_of(call, conversions[i].name))
            return fold_rounded(folder, args[0], conversions[i].rounding, value);
    if (is_call_of(call, "max") || is_call_of(call, "min"))
        return fold_extreme(folder, call, value);
    if (is_call_of(call, "merge"))
        return fold(folder, args[2], &second) && fold(folder, args[0], &first) &&
               fold(folder, args[1], value) && (!second || fold(folder, args[0], value));
    if (!fold(folder, args[0], &first))
        return false;
    if (is_call_of(call, "abs"))
        return first != INT64_MIN && (*value = llabs(first)) >= 0;
    return call->args.count == 2 && args[1] && fold(folder, args[1], &second) &&
           fold_pair(call, first, second, value);
}

static bool fold_intrinsic(Folder *folder, const Expr *call, int64_t *value)
{
    if (call->intrinsic->category == INTRINSIC_INQUIRY)
        return fold_inquiry(folder, call, value);
    if (is_call_of(call, "selected_int_kind"))
        return select_kind(folder, call, integer_models, value);
    if (is_call_of(call, "selected_real_kind") || is_call_of(call, "ieee_selected_real_kind"))
        return select_kind(folder, call, real_models, value);
    if (call->intrinsic->category == INTRINSIC_IMPURE || !call->args.items[0])
        return false;
    if (string_of(call->args.items[0]))
        return fold_string_function(call, string_of(call->args.items[0]), value);
    return call->intrinsic->category == INTRINSIC_ELEMENTAL && fold_elemental(folder, call, value);
}

static bool fold_name(const Folder *folder, const Symbol *symbol, int64_t *value)
{
    for (int i = MIN(folder->depth, DEEPEST_LOOPS) - 1; i >= 0; i--)
        if (folder->loops[i].index == symbol) {
            *value = folder->loops[i].value;
            return true;
        }
    if (symbol->generated)
        return false;
    *value = symbol->details->folded;
    return symbol->details->is_folded;
}

static bool fold_unchecked(Folder *folder, const Expr *expr, int64_t *value)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_LOGICAL:
    case EXPR_BOZ:
        *value = expr->value;
        return expr->kind == EXPR_BOZ ? *value >= 0 && strlen(expr->text) < 19
                                      : expr->kind == EXPR_LOGICAL || !expr->text;
    case EXPR_NAME:
        return expr->symbol && fold_name(folder, expr->symbol, value);
    case EXPR_PARENTHESES:
        return fold(folder, expr->args.items[0], value);
    case EXPR_UNARY:
    case EXPR_BINARY:
        return fold_operation(folder, expr, value);
    case EXPR_ELEMENT:
        return fold_element(folder, expr, value);
    case EXPR_INTRINSIC:
        return fold_intrinsic(folder, expr, value);
    case EXPR_COMPONENT:
        *value = name_is(expr->name, "kind") ? expr->base->type->kind : expr->base->type->length;
        return !expr->symbol && *value > 0;
    default:
        return false;
    }
}

static bool fits(const Type *type, int64_t value)
{
    return type->kind >= 8 || (value >> (8 * type->kind - 1)) == (value < 0 ? -1 : 0);
}

static bool fold(Folder *folder, const Expr *expr, int64_t *value)
{
    const Type *type = expr->type;
    int64_t result = 0;

    if (!type || (type->base != TYPE_INTEGER && type->base != TYPE_LOGICAL) || expr->rank != 0 ||
        --folder->fuel < 0 || !fold_unchecked(folder, expr, &result) || !fits(type, result))
        return false;
    *value = result;
    return true;
}

bool constant_integer(const Expr *expr, int64_t *value)
{
    return expr && fold(&(Folder){.fuel = FUEL}, expr, value);
}

bool constant_truncated(const Expr *expr, int64_t *value)
{
    return fold_rounded(&(Folder){.fuel = FUEL}, expr, trunc, value);
}

bool constant_bounds(const Symbol *array, int dimension, int64_t *lower, int64_t *upper)
{
    return bounds_of(&(Folder){.fuel = FUEL}, array, dimension, lower, upper);
}

bool constant_extent(const Expr *array, int dimension, int64_t *extent)
{
    return extent_of(&(Folder){.fuel = FUEL}, array, dimension, extent);
}

static bool has_fixed_properties(const Expr *call)
{
    const Expr *root = call->args.count ? designator_name(call->args.items[0]) : NULL;
    bool asks_size = call->intrinsic->rank != RANK_SCALAR || is_call_of(call, "size") ||
                     is_call_of(call, "len") || is_call_of(call, "sizeof");

    return !asks_size || !root || !root->symbol || root->symbol->kind != SYMBOL_VARIABLE ||
           root->symbol->size != SIZE_UNKNOWN || root->symbol->is_static;
}

bool expr_may_be_constant(const Expr *expr)
{
    if (!expr)
        return true;
    if (expr->kind == EXPR_NAME)
        return !expr->symbol || expr->symbol->kind != SYMBOL_VARIABLE || expr->symbol->in_construct;
    if (expr->kind == EXPR_CALL && expr->symbol)
        return false;
    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic->category == INTRINSIC_INQUIRY)
        return has_fixed_properties(expr);
    VEC_EACH (child, expr->args)
        if (!expr_may_be_constant(*child))
            return false;
    return expr_may_be_constant(expr->base);
}
