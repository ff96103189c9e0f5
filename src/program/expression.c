/* The meaning, type and rank of expressions. */
#include "program/resolver.h"

#include <string.h>

Expr *expr_make(const Resolver *resolver, ExprKind kind, const Type *type, int offset)
{
    Expr *expr = ARENA_NEW(resolver->arena, Expr);

    *expr = (Expr){.kind = kind, .type = type, .offset = offset};
    return expr;
}

Expr *expr_make_integer(const Resolver *resolver, int64_t value)
{
    const Type *type = type_default(resolver->options, TYPE_INTEGER);

    if (value < 0 && value > INT64_MIN) {
        Expr *magnitude = expr_make_integer(resolver, -value);
        Expr *negation = expr_make(resolver, EXPR_UNARY, magnitude->type, 0);

        negation->op = OP_SUBTRACT;
        VEC_PUSH(resolver->arena, &negation->args, magnitude);
        return negation;
    }

    Expr *literal = expr_make(resolver, EXPR_INTEGER,
                              value > INT32_MAX ? type_intrinsic(TYPE_INTEGER, 8) : type, 0);

    literal->value = value;
    return literal;
}

static bool is_object(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT;
}

static void refer(Expr *name, Symbol *symbol)
{
    bool object = symbol && is_object(symbol);

    name->symbol = symbol;
    name->type = object ? symbol->type : type_unknown();
    name->rank = !symbol                                    ? RANK_UNKNOWN
                 : object || symbol->kind == SYMBOL_UNKNOWN ? symbol->rank
                                                            : 0;
}

Expr *expr_make_reference(const Resolver *resolver, Symbol *symbol, int offset)
{
    Expr *name = expr_make(resolver, EXPR_NAME, NULL, offset);

    name->name = symbol->name;
    refer(name, symbol);
    return name;
}

int expr_elemental_rank(const ExprList *operands)
{
    int rank = 0;

    VEC_EACH (operand, *operands) {
        if (*operand && (*operand)->rank > 0)
            return (*operand)->rank;
        if (*operand && (*operand)->rank == RANK_UNKNOWN)
            rank = RANK_UNKNOWN;
    }
    return rank;
}

static int real_literal_kind(const SourceOptions *options, const char *text)
{
    if (strchr(text, 'q'))
        return 16;
    return strchr(text, 'd') ? type_double_kind(options) : type_default(options, TYPE_REAL)->kind;
}

static const Type *literal_type(const Resolver *resolver, const Expr *literal, BaseType base)
{
    const SourceOptions *options = resolver->options;
    int64_t kind = base == TYPE_CHARACTER ? 1
                   : base == TYPE_REAL    ? real_literal_kind(options, literal->text)
                                          : type_default(options, base)->kind;

    expr_resolve(resolver, literal->base);
    if (literal->base && !constant_integer(literal->base, &kind))
        return type_unknown();
    if (base == TYPE_CHARACTER)
        return type_character(resolver->program, kind, literal->value);
    return type_intrinsic(base, type_promoted_kind(options, base, kind));
}

static const Type *complex_type(const Resolver *resolver, const ExprList *parts)
{
    const Type *type = type_wider(parts->items[0]->type, parts->items[1]->type);

    return type->base == TYPE_INTEGER ? type_default(resolver->options, TYPE_COMPLEX)
                                      : type_intrinsic(TYPE_COMPLEX, type->kind);
}

static Symbol *declare_variable(const Resolver *resolver, const Expr *name)
{
    Symbol *symbol = scope_declare_implicitly(resolver, SYMBOL_VARIABLE, name->name, name->offset);

    symbol_complete(symbol);
    if (!scope_implicit_type(symbol->details->scope, name->name))
        resolver_fail(resolver, name->offset, "'%s' has no type", name->name);
    return symbol;
}

static void resolve_name(const Resolver *resolver, Expr *name)
{
    Symbol *symbol = scope_find(resolver, name->name, name->offset);

    if (resolver->in_directive) {
        refer(name, symbol);
        return;
    }
    if (!symbol)
        symbol = declare_variable(resolver, name);
    if (symbol->kind == SYMBOL_GENERIC && symbol->details->homonym) {
        symbol = symbol->details->homonym;
        symbol_complete(symbol);
    }
    symbol->details->is_referenced = true;
    symbol->details->escapes |= symbol->kind == SYMBOL_PROCEDURE;
    refer(name, symbol);
}

/* %RE, %IM, %KIND and %LEN */
static void resolve_intrinsic_part(const Resolver *resolver, Expr *part)
{
    const Expr *base = part->base;

    if (name_is(part->name, "kind") || name_is(part->name, "len")) {
        part->type = type_default(resolver->options, TYPE_INTEGER);
        part->rank = 0;
    } else if (base->type->base == TYPE_COMPLEX) {
        part->type = type_intrinsic(TYPE_REAL, base->type->kind);
        part->rank = base->rank;
    } else {
        resolver_fail(resolver, part->offset, "'%s' is not a component", part->name);
    }
}

static bool is_parent_component(const Expr *expr)
{
    if (expr->kind != EXPR_COMPONENT || !expr->symbol)
        return false;
    for (const DerivedType *type = expr->base->type->derived; type; type = type->parent)
        if (type->symbol->details->parent_component == expr->symbol)
            return true;
    return false;
}

static void resolve_component(const Resolver *resolver, Expr *part)
{
    expr_resolve(resolver, part->base);

    const Type *owner = part->base->type;
    Symbol *component = owner->derived ? derived_component(owner->derived, part->name) : NULL;

    part->symbol = component;
    part->type = type_unknown();
    part->rank = RANK_UNKNOWN;
    if (component) {
        if (is_parent_component(part->base) &&
            derived_component(part->base->base->type->derived, part->name) == component)
            part->base = part->base->base;
        part->type = component->type;
        part->rank = component->rank ? component->rank : part->base->rank;
    } else if (owner->base != TYPE_UNKNOWN && owner->base != TYPE_DERIVED) {
        resolve_intrinsic_part(resolver, part);
    }
}

static int section_rank(const Expr *element)
{
    int rank = element->base->kind == EXPR_COMPONENT ? element->base->base->rank : 0;

    VEC_EACH (subscript, element->args) {
        if (rank == RANK_UNKNOWN || (*subscript)->rank == RANK_UNKNOWN)
            return RANK_UNKNOWN;
        rank += (*subscript)->kind == EXPR_RANGE || (*subscript)->rank > 0;
    }
    return MIN(rank, MAX_RANK);
}

static void resolve_element(const Resolver *resolver, Expr *element)
{
    const Symbol *array = element->base->symbol;

    element->kind = EXPR_ELEMENT;
    element->type = element->base->type;
    element->rank = section_rank(element);
    if (element->args.count == array->rank)
        return;
    resolver_fail(resolver, element->offset, "'%s' has rank %d, not %d", element->base->name,
                  array->rank, element->args.count);
    if (resolver->in_directive)
        element->kind = EXPR_APPLY;
    else
        call_make_opaque(element, element->base->name);
}

static bool has_one_range(const Expr *expr)
{
    return expr->args.count == 1 && expr->args.items[0]->kind == EXPR_RANGE;
}

static void resolve_substring(const Resolver *resolver, Expr *substring)
{
    const Type *whole = substring->base->type;
    Expr *const *range = substring->args.items[0]->args.items;
    int64_t first = 1, last = whole->length, length;
    bool known = (!range[0] || constant_integer(range[0], &first)) &&
                 (range[1] ? constant_integer(range[1], &last) : last != SIZE_UNKNOWN) &&
                 !__builtin_sub_overflow(last, first, &length) && length < INT32_MAX;

    substring->kind = EXPR_SUBSTRING;
    substring->rank = substring->base->rank;
    substring->type =
        type_character(resolver->program, whole->kind, known ? MAX(length + 1, 0) : SIZE_UNKNOWN);
}

/* False if `expr`, whose base is resolved, selects no part of a variable or constant. */
static bool resolve_selection(const Resolver *resolver, Expr *expr)
{
    const Expr *base = expr->base;
    const Symbol *symbol =
        base->kind == EXPR_NAME || base->kind == EXPR_COMPONENT ? base->symbol : NULL;

    if (symbol && symbol->rank > 0)
        resolve_element(resolver, expr);
    else if (base->type->base == TYPE_CHARACTER && has_one_range(expr) &&
             !(symbol && symbol->rank == RANK_UNKNOWN))
        resolve_substring(resolver, expr);
    else
        return false;
    return true;
}

static void leave_unresolved(Expr *expr)
{
    expr->type = type_unknown();
    expr->rank = RANK_UNKNOWN;
}

static void resolve_named_apply(const Resolver *resolver, Expr *expr, bool subroutine)
{
    Expr *base = expr->base;
    Symbol *symbol = scope_find(resolver, base->name, base->offset);

    refer(base, symbol);
    if (!subroutine && symbol && is_object(symbol) && resolve_selection(resolver, expr)) {
        symbol->details->is_referenced |= !resolver->in_directive;
        return;
    }
    expr->name = base->name;
    if (!resolver->in_directive) {
        call_resolve_named(resolver, expr, symbol, subroutine);
        return;
    }

    const Intrinsic *intrinsic = symbol ? symbol->intrinsic
                                 : resolver->scope->uses_unknown_module
                                     ? NULL
                                     : intrinsic_select(base->name, false, resolver->options);

    if (intrinsic)
        intrinsic_resolve(resolver, expr, intrinsic);
    else
        leave_unresolved(expr);
}

void expr_resolve_apply(const Resolver *resolver, Expr *expr, bool subroutine)
{
    expr_resolve_list(resolver, &expr->args);
    if (expr->base->kind == EXPR_NAME) {
        resolve_named_apply(resolver, expr, subroutine);
        return;
    }
    expr_resolve(resolver, expr->base);
    if (!subroutine && resolve_selection(resolver, expr))
        return;
    if (resolver->in_directive) {
        leave_unresolved(expr);
        return;
    }

    const Expr *named = expr->base;

    while (named->kind != EXPR_COMPONENT && named->kind != EXPR_CALL && named->kind != EXPR_NAME &&
           named->base)
        named = named->base;
    call_make_opaque(expr, named->kind >= EXPR_NAME && named->name ? named->name : name_of(""));
}

void expr_declare_index(const Resolver *resolver, const Expr *control, const Type *type)
{
    Expr *name = control->base;

    if (!type) {
        const Symbol *outer = scope_find(resolver, name->name, name->offset);

        if (!outer && !resolver->in_directive)
            outer = declare_variable(resolver, name);
        type = outer ? outer->type : type_unknown();
    }

    Symbol *index = scope_declare(resolver, name->name, name->offset);

    index->type = type;
    index->size = type->size;
    index->details->progress = FINISHED;
}

void expr_resolve_local_loops(const Resolver *resolver, const ExprList *items)
{
    VEC_EACH (item, *items) {
        Expr *loop = *item;

        if (!loop || loop->kind != EXPR_IMPLIED_DO || loop->type) {
            expr_resolve(resolver, loop);
            continue;
        }

        Resolver inner = resolver_nested(resolver);

        expr_resolve_list(resolver, &loop->base->args);
        expr_declare_index(&inner, loop->base, NULL);
        expr_resolve_local_loops(&inner, &loop->args);
        expr_resolve(&inner, loop);
    }
}

static void resolve_constructor(const Resolver *resolver, Expr *constructor)
{
    const ExprList *items = &constructor->args;

    expr_resolve(resolver, constructor->base);
    expr_resolve_local_loops(resolver, items);
    constructor->rank = 1;
    if (constructor->type_spec)
        constructor->type = type_resolve(resolver, constructor->type_spec, NULL);
    else
        constructor->type =
            items->count && items->items[0] ? items->items[0]->type : type_unknown();
}

static void resolve_common_block(const Resolver *resolver, Expr *expr)
{
    const CommonBlock *block = NULL;
    Name name = name_of(expr->name);

    for (const Scope *scope = resolver->scope; scope && !block; scope = scope->parent)
        block = scope_common(scope, name);
    expr->symbol = block && block->members.count ? block->members.items[0] : NULL;
    expr->type = type_unknown();
}

/* Nodes that have the type and rank of one child, or none. */
static void resolve_group(const Resolver *resolver, Expr *expr)
{
    expr_resolve(resolver, expr->base);
    expr_resolve_list(resolver, &expr->args);
    expr->type = type_unknown();
    if (expr->kind == EXPR_COINDEX || expr->kind == EXPR_CONTROL) {
        expr->type = expr->base->type;
        expr->rank = expr->base->rank;
    } else if (expr->kind == EXPR_PARENTHESES) {
        expr->type = expr->args.items[0]->type;
        expr->rank = expr->args.items[0]->rank;
    } else if (expr->kind == EXPR_IMPLIED_DO && expr->args.count) {
        expr->type = expr->args.items[0]->type;
        expr->rank = 1;
    } else if (expr->kind == EXPR_COMPLEX) {
        expr->type = complex_type(resolver, &expr->args);
    }
}

void expr_resolve(const Resolver *resolver, Expr *expr)
{
    if (!expr || expr->type)
        return;
    switch (expr->kind) {
    case EXPR_INTEGER:
        expr->type = literal_type(resolver, expr, TYPE_INTEGER);
        break;
    case EXPR_REAL:
        expr->type = literal_type(resolver, expr, TYPE_REAL);
        break;
    case EXPR_LOGICAL:
        expr->type = literal_type(resolver, expr, TYPE_LOGICAL);
        break;
    case EXPR_STRING:
    case EXPR_HOLLERITH:
        expr->type = literal_type(resolver, expr, TYPE_CHARACTER);
        break;
    case EXPR_BOZ:
        expr->type = type_intrinsic(TYPE_INTEGER, 8);
        break;
    case EXPR_NAME:
        resolve_name(resolver, expr);
        break;
    case EXPR_COMPONENT:
        resolve_component(resolver, expr);
        break;
    case EXPR_APPLY:
        expr_resolve_apply(resolver, expr, false);
        break;
    case EXPR_UNARY:
    case EXPR_BINARY:
        expr_resolve_list(resolver, &expr->args);
        operator_resolve(resolver, expr);
        break;
    case EXPR_CONSTRUCTOR:
        resolve_constructor(resolver, expr);
        break;
    case EXPR_COMMON_BLOCK:
        resolve_common_block(resolver, expr);
        break;
    default:
        resolve_group(resolver, expr);
    }
}

void expr_resolve_list(const Resolver *resolver, const ExprList *list)
{
    VEC_EACH (item, *list)
        expr_resolve(resolver, *item);
}
