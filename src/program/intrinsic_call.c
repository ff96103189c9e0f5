/* References to intrinsic procedures: the order of the arguments, and the result. */
#include "program/resolver.h"

#include <string.h>

static bool is_named(const Expr *call, const char *name)
{
    return strcmp(call->intrinsic->name, name) == 0;
}

static bool is_variadic(const Intrinsic *intrinsic)
{
    return g_str_has_prefix(intrinsic->keywords, "a1,");
}

static int keyword_count(const Intrinsic *intrinsic)
{
    int count = intrinsic->keywords[0] != '\0';

    for (const char *at = intrinsic->keywords; *at; at++)
        count += *at == ',';
    return count;
}

/* SUM(ARRAY, MASK) and its like leave out DIM. Returns the place from which arguments move up. */
static int omitted_dim(const Intrinsic *intrinsic, const ExprList *arguments)
{
    bool reduces = intrinsic->rank == RANK_REDUCED || intrinsic->rank == RANK_LOCATION;
    int dim = reduces ? intrinsic_argument_index(intrinsic, "dim") : -1;

    if (dim > 0 && dim < arguments->count && !arguments->items[dim]->keyword &&
        arguments->items[dim]->type->base == TYPE_LOGICAL)
        return dim;
    return arguments->count;
}

static bool put_in_order(const Resolver *resolver, Expr *call, const Intrinsic *intrinsic)
{
    const ExprList *given = &call->args;
    int count = is_variadic(intrinsic) ? MAX(given->count, 2) : keyword_count(intrinsic);
    int gap = omitted_dim(intrinsic, given);
    Expr **placed = ARENA_ARRAY(resolver->arena, Expr *, count);

    for (int i = 0; i < given->count; i++) {
        Expr *argument = given->items[i];
        int place = argument->keyword && !is_variadic(intrinsic)
                        ? intrinsic_argument_index(intrinsic, argument->keyword)
                        : i + (i >= gap);

        if (place < 0 || place >= count || placed[place] || argument->kind == EXPR_RANGE)
            return false;
        placed[place] = argument;
    }
    call->args = (ExprList){placed, count, count};
    VEC_EACH (argument, call->args)
        if (*argument)
            (*argument)->keyword = NULL;
    return true;
}

/* Whether the argument at that place in an intrinsic's keywords may be left out. */
static bool is_optional(const Intrinsic *intrinsic, const char *keyword, size_t length)
{
    static const char *const optional[] = {"kind",  "dim",      "mask",   "back",   "size", "pad",
                                           "order", "boundary", "vector", "target", "radix"};

    for (size_t i = 0; i < G_N_ELEMENTS(optional); i++)
        if (strlen(optional[i]) == length && memcmp(optional[i], keyword, length) == 0)
            return keyword != intrinsic->keywords && !g_str_has_prefix(intrinsic->name, "merge");
    return g_str_has_suffix(intrinsic->name, "cmplx") && keyword[0] == 'y';
}

static bool has_required(const Expr *call, const Intrinsic *intrinsic)
{
    const char *keyword = intrinsic->keywords;

    if (intrinsic->category == INTRINSIC_IMPURE || name_is(intrinsic->name, "null") ||
        g_str_has_prefix(intrinsic->name, "selected_real") ||
        g_str_has_prefix(intrinsic->name, "ieee_support"))
        return true;
    for (int i = 0; *keyword; i++) {
        size_t length = strcspn(keyword, ",");

        if (!call->args.items[i] && !is_optional(intrinsic, keyword, length))
            return false;
        keyword += length + (keyword[length] == ',');
    }
    return true;
}

static const Expr *argument_at(const Expr *call, int index)
{
    return index < call->args.count ? call->args.items[index] : NULL;
}

static const Type *type_at(const Expr *call, int index)
{
    return argument_at(call, index) ? argument_at(call, index)->type : type_unknown();
}

static int rank_at(const Expr *call, int index)
{
    return argument_at(call, index) ? argument_at(call, index)->rank : 0;
}

static const Type *widest_type(const Resolver *resolver, const Expr *call)
{
    int count = is_variadic(call->intrinsic) ? call->args.count : 2;
    const Type *type = NULL;

    for (int i = 0; i < count; i++)
        if (call->args.items[i]->kind != EXPR_BOZ)
            type = type ? type_wider(type, type_at(call, i)) : type_at(call, i);
    if (type && type->base == TYPE_CHARACTER)
        return type_character(resolver->program, type->kind, SIZE_UNKNOWN);
    return type ? type : type_unknown();
}

static const Type *real_part(const Type *type, const Type *otherwise)
{
    if (type->base == TYPE_UNKNOWN)
        return type;
    return type->base == TYPE_COMPLEX ? type_intrinsic(TYPE_REAL, type->kind) : otherwise;
}

static const Type *pair_type(const Resolver *resolver, const Expr *call)
{
    const Type *type = widest_type(resolver, call);

    return type->base == TYPE_INTEGER ? type_default(resolver->options, TYPE_COMPLEX)
                                      : type_intrinsic(TYPE_COMPLEX, type->kind);
}

static const Type *string_type(const Resolver *resolver, const Expr *call, int64_t length)
{
    const Type *first = type_at(call, 0);

    return type_character(resolver->program, first->base == TYPE_CHARACTER ? first->kind : 1,
                          length);
}

static const Type *fixed_type(ResultType result)
{
    static const struct {
        BaseType base;
        int kind;
    } types[] = {
        [RESULT_INTEGER_2] = {TYPE_INTEGER, 2}, [RESULT_INTEGER_4] = {TYPE_INTEGER, 4},
        [RESULT_INTEGER_8] = {TYPE_INTEGER, 8}, [RESULT_REAL_4] = {TYPE_REAL, 4},
        [RESULT_REAL_8] = {TYPE_REAL, 8},       [RESULT_LOGICAL_4] = {TYPE_LOGICAL, 4},
    };

    return type_intrinsic(types[result].base, types[result].kind);
}

static const Type *natural_type(const Resolver *resolver, const Expr *call)
{
    const SourceOptions *options = resolver->options;

    switch (call->intrinsic->result) {
    case RESULT_FIRST:
        return type_at(call, 0);
    case RESULT_SECOND:
        return type_at(call, 1);
    case RESULT_WIDEST:
        return widest_type(resolver, call);
    case RESULT_MAGNITUDE:
        return real_part(type_at(call, 0), type_at(call, 0));
    case RESULT_REAL_PART:
        if (argument_at(call, 1))
            return type_default(options, TYPE_REAL);
        return real_part(type_at(call, 0), type_default(options, TYPE_REAL));
    case RESULT_PAIR:
        return pair_type(resolver, call);
    case RESULT_INTEGER:
        return type_default(options, TYPE_INTEGER);
    case RESULT_REAL:
        return type_default(options, TYPE_REAL);
    case RESULT_DOUBLE:
        return type_intrinsic(TYPE_REAL, type_double_kind(options));
    case RESULT_COMPLEX:
        return type_default(options, TYPE_COMPLEX);
    case RESULT_DOUBLE_COMPLEX:
        return type_intrinsic(TYPE_COMPLEX, type_double_kind(options));
    case RESULT_LOGICAL:
        return type_default(options, TYPE_LOGICAL);
    case RESULT_LETTER:
        return string_type(resolver, call, 1);
    case RESULT_STRING:
        return string_type(resolver, call, SIZE_UNKNOWN);
    default:
        return fixed_type(call->intrinsic->result);
    }
}

static const Type *result_type(const Resolver *resolver, const Expr *call)
{
    const Type *type = natural_type(resolver, call);
    const Expr *argument = intrinsic_argument(call, "kind");
    int64_t kind;

    if (!argument)
        return type;
    if (!constant_integer(argument, &kind) || kind != (int)kind)
        return type_unknown();
    return type->base == TYPE_CHARACTER ? type_character(resolver->program, kind, type->length)
                                        : type_intrinsic(type->base, (int)kind);
}

static int changed_rank(int rank, int change)
{
    return rank == RANK_UNKNOWN || rank + change < 0 || rank + change > MAX_RANK ? RANK_UNKNOWN
                                                                                 : rank + change;
}

static int special_rank(const Expr *call)
{
    int64_t extent;

    if (is_named(call, "matmul"))
        return rank_at(call, 1) == RANK_UNKNOWN
                   ? RANK_UNKNOWN
                   : changed_rank(rank_at(call, 0), rank_at(call, 1) - 2);
    if (is_named(call, "reshape"))
        return constant_extent(argument_at(call, 1), -1, &extent) && extent <= MAX_RANK
                   ? (int)extent
                   : RANK_UNKNOWN;
    if (is_named(call, "spread"))
        return changed_rank(rank_at(call, 0), 1);
    if (is_named(call, "transfer"))
        return argument_at(call, 2) || rank_at(call, 1) > 0 ? 1 : rank_at(call, 1);
    if (is_named(call, "unpack"))
        return rank_at(call, 1);
    return argument_at(call, 0) ? rank_at(call, 0) : RANK_UNKNOWN;
}

static int result_rank(const Expr *call)
{
    switch (call->intrinsic->rank) {
    case RANK_OF_WIDEST:
        return expr_elemental_rank(&call->args);
    case RANK_OF_FIRST:
        return rank_at(call, 0);
    case RANK_ONE:
        return 1;
    case RANK_REDUCED:
        return intrinsic_argument(call, "dim") ? changed_rank(rank_at(call, 0), -1) : 0;
    case RANK_LOCATION:
        return intrinsic_argument(call, "dim") ? changed_rank(rank_at(call, 0), -1) : 1;
    case RANK_BOUND:
        return intrinsic_argument(call, "dim") ? 0 : 1;
    case RANK_SPECIAL:
        return special_rank(call);
    default:
        return call->intrinsic->result == RESULT_UNKNOWN ? RANK_UNKNOWN : 0;
    }
}

void intrinsic_resolve(const Resolver *resolver, Expr *call, const Intrinsic *intrinsic)
{
    if (call->args.count == 2 && name_is(intrinsic->name, "atan"))
        intrinsic = intrinsic_find(name_of("atan2"));

    ExprList given = call->args;

    /* A form that the table lacks, such as BESSEL_JN of a range of orders, is no error. */
    if (!put_in_order(resolver, call, intrinsic) || !has_required(call, intrinsic)) {
        call->args = given;
        call_make_opaque(call, call->name);
        if (resolver->in_directive) {
            call->kind = EXPR_APPLY;
            return;
        }
        program_expose_external(resolver->program, call->name);
        call->base = NULL;
        return;
    }
    call->kind = EXPR_INTRINSIC;
    call->intrinsic = intrinsic;
    call->base = NULL;
    call->type = result_type(resolver, call);
    call->rank = result_rank(call);
}
