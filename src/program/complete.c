/* Works out the type, shape and value of a collected symbol. */
#include "program/resolver.h"

enum { DEEPEST_DEPENDENCE = 2000 };

static void complete_type(const Resolver *resolver, Symbol *symbol)
{
    const Details *details = symbol->details;

    if (details->type) {
        Expr *length = details->length ? details->length : details->type->length;

        symbol->type = type_resolve(resolver, details->type, details->length);
        if (symbol->type->base == TYPE_CHARACTER && length && length->kind != EXPR_STAR &&
            length->kind != EXPR_RANGE)
            symbol->length = length;
    } else if (symbol->type->base == TYPE_UNKNOWN) {
        const Type *type = scope_implicit_type(resolver->scope, symbol->name);

        symbol->type = type ? type : type_unknown();
    }
    /* A pointer component may refer to a type that contains this one. */
    if (symbol->type->derived && !(symbol->kind == SYMBOL_COMPONENT && symbol->pointer))
        symbol_complete((Symbol *)symbol->type->derived->symbol);
}

static Shape complete_dimension(const Resolver *resolver, const Symbol *symbol, Expr *item,
                                Bounds *bounds)
{
    bool range = item->kind == EXPR_RANGE;
    Expr *upper = range ? item->args.items[1] : item;

    bounds->lower = range ? item->args.items[0] : NULL;
    expr_resolve(resolver, bounds->lower);
    if (!upper)
        return symbol->allocatable || symbol->pointer ? SHAPE_DEFERRED : SHAPE_ASSUMED;
    if (upper->kind == EXPR_STAR)
        return SHAPE_ASSUMED_SIZE;
    expr_resolve(resolver, upper);
    bounds->upper = upper;
    return SHAPE_EXPLICIT;
}

static void complete_shape(const Resolver *resolver, Symbol *symbol)
{
    const ExprList *shape = &symbol->details->shape;

    if (!shape->count)
        return;
    if (shape->items[0]->kind == EXPR_STAR && shape->items[0]->value == 1) {
        symbol->shape = SHAPE_ASSUMED_RANK;
        symbol->rank = RANK_UNKNOWN;
        return;
    }
    if (shape->count > MAX_RANK)
        resolver_fail(resolver, shape->items[0]->offset, "'%s' has more than %d dimensions",
                      symbol->name, MAX_RANK);
    symbol->rank = MIN(shape->count, MAX_RANK);
    symbol->bounds = ARENA_ARRAY(resolver->arena, Bounds, symbol->rank);
    for (int i = 0; i < symbol->rank; i++) {
        Shape found = complete_dimension(resolver, symbol, shape->items[i], &symbol->bounds[i]);

        if (i > 0 && found != symbol->shape && symbol->kind != SYMBOL_CONSTANT &&
            (symbol->shape != SHAPE_EXPLICIT || found != SHAPE_ASSUMED_SIZE))
            resolver_fail(resolver, shape->items[i]->offset,
                          "the bounds of '%s' are of mixed forms", symbol->name);
        symbol->shape = found;
    }
}

static void imply_shape(const Resolver *resolver, Symbol *constant)
{
    for (int i = 0; i < constant->rank; i++) {
        Bounds *bounds = &constant->bounds[i];
        int64_t lower = 1, extent;

        if ((bounds->lower && !constant_integer(bounds->lower, &lower)) ||
            !constant_extent(constant->value, i, &extent) ||
            __builtin_add_overflow(lower, extent - 1, &extent))
            return;
        bounds->upper = expr_make_integer(resolver, extent);
    }
    constant->shape = SHAPE_EXPLICIT;
}

static void complete_constant(const Resolver *resolver, Symbol *constant)
{
    const Type *type = constant->type, *given = constant->value->type;
    Details *details = constant->details;

    if (constant->shape == SHAPE_ASSUMED_SIZE)
        imply_shape(resolver, constant);
    if (type->base == TYPE_CHARACTER && type->length == SIZE_UNKNOWN && !constant->length &&
        given->base == TYPE_CHARACTER && constant->value->kind != EXPR_HOLLERITH)
        constant->type = type_character(resolver->program, type->kind, given->length);
    if (constant->rank == 0 && type->base == TYPE_INTEGER && type_is_numeric(given))
        details->is_folded = constant_truncated(constant->value, &details->folded);
    if (constant->rank == 0 && type->base == TYPE_LOGICAL && given->base == TYPE_LOGICAL)
        details->is_folded = constant_integer(constant->value, &details->folded);
}

static int64_t size_of(const Symbol *symbol)
{
    int64_t size = symbol->type->size, lower, upper, extent;

    if (size == SIZE_UNKNOWN || (symbol->shape != SHAPE_SCALAR && symbol->shape != SHAPE_EXPLICIT))
        return SIZE_UNKNOWN;
    for (int i = 0; i < symbol->rank; i++)
        if (!constant_bounds(symbol, i, &lower, &upper) ||
            __builtin_sub_overflow(upper, lower, &extent) ||
            __builtin_add_overflow(extent, 1, &extent) ||
            __builtin_mul_overflow(size, MAX(extent, 0), &size))
            return SIZE_UNKNOWN;
    return size;
}

static void complete_object(const Resolver *resolver, Symbol *symbol)
{
    complete_type(resolver, symbol);
    complete_shape(resolver, symbol);
    symbol->size = size_of(symbol);
    expr_resolve(resolver, symbol->value);
    if (symbol->kind == SYMBOL_CONSTANT && symbol->value) {
        complete_constant(resolver, symbol);
        symbol->size = size_of(symbol);
    } else if (symbol->kind == SYMBOL_CONSTANT) {
        resolver_fail(resolver, 0, "the constant '%s' has no value", symbol->name);
    }
}

static void take_result(Symbol *procedure, const Symbol *result)
{
    procedure->type = result->type;
    procedure->rank = result->rank;
    procedure->shape = result->shape;
}

static void take_body(const Resolver *resolver, Symbol *procedure)
{
    Details *details = procedure->details;
    Unit *body = details->body;

    unit_collect(resolver->program, body, body->host ? resolver->scope : NULL);
    if (body->unreadable) {
        procedure->rank = RANK_UNKNOWN;
        return;
    }
    if (!procedure->entry) {
        details->dummies = body->scope->dummies;
        details->result = body->scope->result;
    }
    details->signature = details;
    procedure->interface = body;
    procedure->pure = body->scope->pure;
    procedure->elemental = body->scope->elemental;
    if (details->result) {
        symbol_complete(details->result);
        take_result(procedure, details->result);
    }
    if (procedure->definition != body)
        scope_complete(body->scope);
}

/* PROCEDURE(name) */
static void take_interface(const Resolver *resolver, Symbol *procedure, Name name)
{
    const Symbol *model = scope_find(resolver, name, 0);

    if (model && model->kind == SYMBOL_GENERIC && (model = model->details->homonym))
        symbol_complete((Symbol *)model);
    if (!model || !model->details->signature) {
        procedure->rank = RANK_UNKNOWN;
        return;
    }
    take_result(procedure, model);
    procedure->interface = model->interface;
    procedure->pure = model->pure;
    procedure->elemental = model->elemental;
    procedure->bind_c |= model->bind_c;
    procedure->details->signature = model->details->signature;
}

static bool is_external(const Symbol *procedure)
{
    const Unit *body = procedure->details->body;

    return !procedure->dummy && !procedure->pointer && !procedure->cray_pointee &&
           !procedure->intrinsic && !procedure->details->is_abstract &&
           (!body || (body->interface_body &&
                      !(body->heading && declaration_attribute(body->heading, "module"))));
}

static void complete_procedure(const Resolver *resolver, Symbol *procedure)
{
    const Details *details = procedure->details;

    if (details->is_intrinsic) {
        procedure->intrinsic = intrinsic_find(procedure->name);
        if (!procedure->intrinsic) {
            procedure->kind = SYMBOL_UNKNOWN;
            procedure->rank = RANK_UNKNOWN;
        }
        return;
    }
    if (details->body)
        take_body(resolver, procedure);
    else if (details->type && details->type->keyword == KEYWORD_PROCEDURE && details->type->name)
        take_interface(resolver, procedure, details->type->name);
    else if (details->type && details->type->keyword == KEYWORD_PROCEDURE)
        procedure->rank = RANK_UNKNOWN;
    else
        complete_type(resolver, procedure);
    expr_resolve(resolver, procedure->value);
    if (is_external(procedure))
        program_link_external(resolver->program, procedure);
}

void symbol_make_procedure(Symbol *symbol, const Intrinsic *intrinsic)
{
    symbol->kind = SYMBOL_PROCEDURE;
    symbol->intrinsic = intrinsic;
    symbol->size = SIZE_UNKNOWN;
    symbol->is_static = symbol->saved = false;
    symbol->details->escapes |= symbol->details->is_referenced;
    if (is_external(symbol))
        program_link_external(symbol->details->scope->names->program, symbol);
}

static void add_specific(const Resolver *resolver, Symbol *generic, Name name)
{
    Symbol *specific = scope_lookup(resolver->scope, name);

    if (specific && specific->kind == SYMBOL_GENERIC)
        specific = specific->details->homonym;
    if (!specific)
        specific = symbol_new(resolver, SYMBOL_UNKNOWN, name, 0);
    specific->details->exported = true;
    VEC_PUSH(resolver->arena, &generic->members, specific);
}

static void extend_imported(const Resolver *resolver, Symbol *generic, Symbol *imported)
{
    Symbol *homonym = imported->kind == SYMBOL_GENERIC ? imported->details->homonym : imported;

    if (imported->kind == SYMBOL_UNKNOWN)
        VEC_PUSH(resolver->arena, &generic->members, imported);
    if (!generic->details->homonym)
        generic->details->homonym = homonym;
    VEC_EACH (member, imported->members)
        VEC_PUSH(resolver->arena, &generic->members, *member);
}

static void complete_generic(const Resolver *resolver, Symbol *generic)
{
    Symbol *imported = module_import(resolver->scope, generic->name);
    bool transfers =
        g_str_has_prefix(generic->name, "read(") || g_str_has_prefix(generic->name, "write(");

    if (imported)
        extend_imported(resolver, generic, imported);
    VEC_EACH (block, generic->details->declarations) {
        VEC_EACH (body, (*block)->bodies)
            add_specific(resolver, generic, (*body)->name);
        VEC_EACH (entity, (*block)->entities)
            add_specific(resolver, generic, (*entity)->name);
    }
    resolver->program->globals->has_defined_io |= transfers;
    VEC_EACH (member, generic->members)
        (*member)->details->escapes |= transfers;
}

void symbol_complete(Symbol *symbol)
{
    Details *details = symbol->details;

    if (details->progress != NOT_STARTED)
        return;
    details->progress = IN_PROGRESS;

    Resolver resolver = resolver_in(details->scope, details->source);

    resolver.in_specification = true;
    if (++resolver.program->globals->open_completions > DEEPEST_DEPENDENCE)
        resolver_fail(&resolver, 0, "declarations depend on one another more than %d deep",
                      DEEPEST_DEPENDENCE);
    else if (symbol->kind == SYMBOL_PROCEDURE)
        complete_procedure(&resolver, symbol);
    else if (symbol->kind == SYMBOL_GENERIC)
        complete_generic(&resolver, symbol);
    else if (symbol->kind == SYMBOL_TYPE)
        derived_complete(&resolver, symbol);
    else if (symbol->kind != SYMBOL_UNKNOWN && symbol->kind != SYMBOL_NAMELIST)
        complete_object(&resolver, symbol);
    if (symbol->kind != SYMBOL_COMPONENT)
        symbol->is_private = module_keeps_private(details->scope, symbol->name);
    resolver.program->globals->open_completions--;
    details->progress = FINISHED;
}

static bool is_contained(const Symbol *symbol)
{
    return symbol->details->body && !symbol->details->body->interface_body;
}

void scope_complete(Scope *scope)
{
    if (scope->names->completion != NOT_STARTED)
        return;
    scope->names->completion = IN_PROGRESS;
    for (int i = 0; i < scope->symbols.count; i++)
        if (!is_contained(scope->symbols.items[i]))
            symbol_complete(scope->symbols.items[i]);
    scope->names->completion = FINISHED;
}
