/* Types, and the kinds that the compiler's flags give them. */
#include "program/resolver.h"

enum { GREATEST_KIND = 16, EXTENDED_KIND = 10 };

#define TYPE(family, number, bytes) [number] = {.base = (family), .kind = (number), .size = (bytes)}
#define WHOLE(family)                                                                           \
    [family] = {TYPE(family, 1, 1), TYPE(family, 2, 2), TYPE(family, 4, 4), TYPE(family, 8, 8), \
                TYPE(family, 16, 16)}

static const Type intrinsic_types[TYPE_CHARACTER][GREATEST_KIND + 1] = {
    WHOLE(TYPE_INTEGER),
    WHOLE(TYPE_LOGICAL),
    [TYPE_REAL] = {TYPE(TYPE_REAL, 4, 4), TYPE(TYPE_REAL, 8, 8), TYPE(TYPE_REAL, 10, 16),
                   TYPE(TYPE_REAL, 16, 16)},
    [TYPE_COMPLEX] = {TYPE(TYPE_COMPLEX, 4, 8), TYPE(TYPE_COMPLEX, 8, 16),
                      TYPE(TYPE_COMPLEX, 10, 32), TYPE(TYPE_COMPLEX, 16, 32)},
};

const Type *type_unknown(void)
{
    static const Type unknown = {.length = SIZE_UNKNOWN, .size = SIZE_UNKNOWN};

    return &unknown;
}

const Type *type_intrinsic(BaseType base, int kind)
{
    if (base >= TYPE_CHARACTER || kind < 1 || kind > GREATEST_KIND ||
        !intrinsic_types[base][kind].kind)
        return type_unknown();
    return &intrinsic_types[base][kind];
}

bool type_equal(const Type *left, const Type *right)
{
    return left->base == right->base && left->kind == right->kind &&
           left->length == right->length && left->derived == right->derived;
}

int type_promoted_kind(const SourceOptions *options, BaseType base, int64_t kind)
{
    bool floating = base == TYPE_REAL || base == TYPE_COMPLEX;

    if (base == TYPE_INTEGER && kind == 4 && options->integer_4)
        return options->integer_4;
    if (floating && kind == 4 && options->real_4)
        return options->real_4;
    if (floating && kind == 8 && options->real_8)
        return options->real_8;
    return kind > 0 && kind <= GREATEST_KIND ? (int)kind : 0;
}

const Type *type_default(const SourceOptions *options, BaseType base)
{
    bool floating = base == TYPE_REAL || base == TYPE_COMPLEX;
    int kind = floating ? options->default_real : options->default_integer;

    if (!kind)
        kind = type_promoted_kind(options, floating ? TYPE_REAL : TYPE_INTEGER, 4);
    return type_intrinsic(base, kind);
}

int type_double_kind(const SourceOptions *options)
{
    if (options->default_double)
        return options->default_double;
    return options->default_real ? GREATEST_KIND : type_promoted_kind(options, TYPE_REAL, 8);
}

const Type *type_character(Program *program, int64_t kind, int64_t length)
{
    bool cached = kind == 1 && length + 1 < CACHED_LENGTHS;

    if (kind != 1 && kind != 4)
        return type_unknown();
    if (cached && program->globals->characters[length + 1])
        return program->globals->characters[length + 1];

    Type *type = ARENA_NEW(program->arena, Type);

    *type = (Type){.base = TYPE_CHARACTER, .kind = (int)kind, .length = length};
    if (length == SIZE_UNKNOWN || __builtin_mul_overflow(length, kind, &type->size))
        type->size = SIZE_UNKNOWN;
    if (cached)
        program->globals->characters[length + 1] = type;
    return type;
}

/* `otherwise` stands in for an absent expression; SIZE_UNKNOWN for one that is not constant. */
static int64_t type_parameter(const Resolver *resolver, Expr *expr, int64_t otherwise)
{
    int64_t value;

    if (!expr)
        return otherwise;
    expr_resolve(resolver, expr);
    return constant_integer(expr, &value) ? MAX(value, 0) : SIZE_UNKNOWN;
}

static const Type *resolve_sized(const Resolver *resolver, BaseType base, const TypeSpec *spec,
                                 Expr *length)
{
    int64_t bytes = type_parameter(resolver, length, spec->bytes);

    if (!bytes && !spec->kind)
        return type_default(resolver->options, base);
    if (base == TYPE_COMPLEX)
        bytes /= 2;
    int64_t kind = bytes ? bytes : type_parameter(resolver, spec->kind, 0);

    return type_intrinsic(base, type_promoted_kind(resolver->options, base, kind));
}

const Type *type_resolve(const Resolver *resolver, TypeSpec *spec, Expr *length)
{
    switch (spec->keyword) {
    case KEYWORD_INTEGER:
        return resolve_sized(resolver, TYPE_INTEGER, spec, length);
    case KEYWORD_REAL:
        return resolve_sized(resolver, TYPE_REAL, spec, length);
    case KEYWORD_COMPLEX:
        return resolve_sized(resolver, TYPE_COMPLEX, spec, length);
    case KEYWORD_LOGICAL:
        return resolve_sized(resolver, TYPE_LOGICAL, spec, length);
    case KEYWORD_DOUBLE_PRECISION:
        return type_intrinsic(TYPE_REAL, type_double_kind(resolver->options));
    case KEYWORD_DOUBLE_COMPLEX:
        return type_intrinsic(TYPE_COMPLEX, type_double_kind(resolver->options));
    case KEYWORD_BYTE:
        return type_intrinsic(TYPE_INTEGER, 1);
    case KEYWORD_CHARACTER:
        return type_character(resolver->program, type_parameter(resolver, spec->kind, 1),
                              type_parameter(resolver, length ? length : spec->length, 1));
    case KEYWORD_TYPE:
    case KEYWORD_CLASS:
        expr_resolve_list(resolver, &spec->parameters);
        return derived_named(resolver, spec->name, spec->keyword == KEYWORD_CLASS);
    default:
        return type_unknown();
    }
}

bool type_is_numeric(const Type *type)
{
    return type->base == TYPE_INTEGER || type->base == TYPE_REAL || type->base == TYPE_COMPLEX;
}

const Type *type_wider(const Type *left, const Type *right)
{
    if (left->base == right->base)
        return left->kind >= right->kind ? left : right;
    if (!type_is_numeric(left) || !type_is_numeric(right))
        return type_unknown();
    if (left->base == TYPE_INTEGER || right->base == TYPE_INTEGER)
        return left->base == TYPE_INTEGER ? right : left;
    return type_intrinsic(TYPE_COMPLEX, MAX(left->kind, right->kind));
}

int type_alignment(const Type *type)
{
    if (type->derived)
        return type->derived->alignment;
    return type->kind == EXTENDED_KIND ? GREATEST_KIND : MAX(type->kind, 1);
}
