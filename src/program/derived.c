/* Derived types and the offsets of their components. */
#include "program/resolver.h"

/* gfortran's array descriptor: a header, and three words for each dimension. */
enum { DESCRIPTOR_BYTES = 40, DIMENSION_BYTES = 24 };

typedef struct Builder {
    Resolver resolver;
    DerivedType *derived;
    int64_t size; /* so far, or SIZE_UNKNOWN */
} Builder;

DerivedType *derived_new(const Resolver *resolver, Symbol *symbol)
{
    DerivedType *derived = ARENA_NEW(resolver->arena, DerivedType);
    Type *types = ARENA_ARRAY(resolver->arena, Type, 2);

    *derived = (DerivedType){.name = symbol->name, .symbol = symbol, .alignment = 1};
    types[0] = types[1] = (Type){.base = TYPE_DERIVED, .size = SIZE_UNKNOWN, .derived = derived};
    types[1].polymorphic = true;
    symbol->type = &types[0];
    symbol->details->polymorphic = &types[1];
    return derived;
}

static void expose_bindings(const Resolver *resolver, const Declaration *binding)
{
    VEC_EACH (entity, binding->entities) {
        const Expr *value = (*entity)->value;
        Symbol *target = scope_lookup(resolver->scope, value ? value->name : (*entity)->name);

        if (target && target->kind == SYMBOL_GENERIC)
            target = target->details->homonym;
        if (target && target->kind == SYMBOL_PROCEDURE)
            target->details->escapes = true;
    }
}

static void declare_nested(const Resolver *resolver, const Declaration *definition)
{
    VEC_EACH (member, definition->members)
        if ((*member)->kind == DECLARATION_TYPE && (*member)->name)
            derived_declare(resolver, *member);
        else
            declare_nested(resolver, *member);
}

Symbol *derived_declare(const Resolver *resolver, Declaration *definition)
{
    Symbol *symbol = definition->name ? scope_declare(resolver, definition->name, 0)
                                      : symbol_new(resolver, SYMBOL_TYPE, name_of("structure"), 0);

    symbol->kind = SYMBOL_TYPE;
    VEC_PUSH(resolver->arena, &symbol->details->declarations, definition);
    if (!definition->items.count)
        derived_new(resolver, symbol);
    VEC_EACH (attribute, definition->attributes)
        if (name_is(attribute_name(*attribute), "public") ||
            name_is(attribute_name(*attribute), "private"))
            module_set_access(resolver, symbol->name, *attribute);
    declare_nested(resolver, definition);
    return symbol;
}

const Type *derived_named(const Resolver *resolver, Name name, bool polymorphic)
{
    const Symbol *symbol = NULL;

    for (const Scope *scope = resolver->scope; name && scope && !symbol; scope = scope->parent) {
        symbol = scope_local(scope, name);
        if (symbol && symbol->kind == SYMBOL_GENERIC) {
            symbol_complete((Symbol *)symbol);
            symbol = symbol->details->homonym;
        }
        if (!symbol && scope_may_hide(scope, name))
            break;
    }
    if (!symbol || symbol->kind != SYMBOL_TYPE || !symbol->type->derived)
        return type_unknown();
    return polymorphic ? symbol->details->polymorphic : symbol->type;
}

Symbol *derived_component(const DerivedType *derived, Name name)
{
    symbol_complete((Symbol *)derived->symbol);
    for (int i = derived->components.count - 1; i >= 0; i--)
        if (derived->components.items[i]->name == name)
            return derived->components.items[i];
    for (; derived->parent; derived = derived->parent)
        if (derived->symbol->details->parent_component->name == name)
            return derived->symbol->details->parent_component;
    return NULL;
}

static int64_t aligned(int64_t offset, int alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static int64_t indirect_size(const Symbol *component)
{
    const Type *type = component->type;
    int64_t size = component->rank > 0
                       ? DESCRIPTOR_BYTES + (int64_t)DIMENSION_BYTES * component->rank
                       : ADDRESS_BYTES;

    if (type->base == TYPE_UNKNOWN || component->coarray)
        return SIZE_UNKNOWN;
    return type->polymorphic ? size + ADDRESS_BYTES : size;
}

static void place(Builder *builder, Symbol *component, int64_t size, int alignment)
{
    if (builder->resolver.options->pack_derived)
        alignment = 1;
    builder->derived->alignment = MAX(builder->derived->alignment, alignment);
    if (builder->size == SIZE_UNKNOWN || size == SIZE_UNKNOWN || size > INT64_MAX / 4 ||
        builder->size > INT64_MAX / 4) {
        component->offset = builder->size = SIZE_UNKNOWN;
        return;
    }
    component->offset = aligned(builder->size, alignment);
    builder->size = component->offset + size;
}

static void inherit_traits(DerivedType *derived, const Type *type)
{
    const DerivedType *inner = type->derived;

    if (type->base == TYPE_UNKNOWN || type->polymorphic ||
        (inner && inner != derived && inner->symbol->details->progress != FINISHED)) {
        derived->has_hooks = derived->has_pointers = derived->has_allocatables = true;
        derived->has_defaults = true;
    } else if (inner) {
        derived->plain &= inner->plain;
        derived->has_hooks |= inner->has_hooks;
        derived->has_pointers |= inner->has_pointers;
        derived->has_allocatables |= inner->has_allocatables;
        derived->has_defaults |= inner->has_defaults;
    }
}

static void add_component(Builder *builder, Symbol *component)
{
    DerivedType *derived = builder->derived;

    symbol_complete(component);
    derived->has_pointers |= component->pointer;
    derived->has_allocatables |= component->allocatable;
    derived->has_defaults |= component->initialized;
    if (!component->pointer)
        inherit_traits(derived, component->type);
    if (component->pointer || component->allocatable)
        place(builder, component, indirect_size(component), ADDRESS_BYTES);
    else
        place(builder, component, component->size, type_alignment(component->type));
    VEC_PUSH(builder->resolver.arena, &derived->components, component);
}

static void add_procedure_pointer(Builder *builder, Symbol *component)
{
    component->details->progress = FINISHED;
    expr_resolve(&builder->resolver, component->value);
    builder->derived->plain = false;
    builder->derived->has_pointers = true;
    builder->derived->has_defaults |= component->initialized;
    place(builder, component, ADDRESS_BYTES, ADDRESS_BYTES);
    VEC_PUSH(builder->resolver.arena, &builder->derived->components, component);
}

/* `type` is that of a nested STRUCTURE, or NULL. */
static void add_components(Builder *builder, const Declaration *member, const Type *type)
{
    bool procedures = (member->type && member->type->keyword == KEYWORD_PROCEDURE) ||
                      declaration_attribute(member, "external");

    builder->derived->sequence |= declaration_attribute(member, "sequence") != NULL;
    VEC_EACH (entity, member->entities) {
        Symbol *component =
            symbol_new(&builder->resolver, SYMBOL_COMPONENT, (*entity)->name, (*entity)->offset);

        declare_entity(&builder->resolver, member, *entity, component);
        if (type)
            component->type = type;
        if (procedures)
            add_procedure_pointer(builder, component);
        else
            add_component(builder, component);
    }
}

static void add_binding(Builder *builder, const Declaration *binding)
{
    Name name = binding->name ? binding->name : "";

    builder->derived->has_hooks |=
        declaration_attribute(binding, "final") || name_is(name, "assignment(=)");
    builder->resolver.program->globals->has_defined_io |=
        g_str_has_prefix(name, "read(") || g_str_has_prefix(name, "write(");
}

static void add_members(Builder *builder, const Declaration *definition)
{
    const Resolver *resolver = &builder->resolver;

    VEC_EACH (each, definition->members) {
        Declaration *member = *each;

        builder->resolver.source = member->source;
        if (member->kind == DECLARATION_BINDING) {
            add_binding(builder, member);
        } else if (member->kind == DECLARATION_UNION) {
            builder->derived->plain = false;
            builder->size = SIZE_UNKNOWN;
            VEC_EACH (map, member->members)
                add_members(builder, *map);
        } else if (member->kind == DECLARATION_TYPE) {
            add_components(builder, member,
                           member->name ? derived_named(resolver, member->name, false)
                                        : derived_declare(resolver, member)->type);
        } else {
            add_components(builder, member, NULL);
        }
    }
}

static void extend(Builder *builder, Symbol *symbol, Name parent_name)
{
    DerivedType *derived = builder->derived;
    Symbol *parent = symbol_new(&builder->resolver, SYMBOL_COMPONENT, parent_name, 0);

    parent->type = derived_named(&builder->resolver, parent_name, false);
    parent->details->progress = FINISHED;
    symbol->details->parent_component = parent;
    if (parent->type->derived)
        symbol_complete((Symbol *)parent->type->derived->symbol);
    if (parent->type->derived && parent->type->derived->symbol->details->progress == FINISHED) {
        derived->parent = parent->type->derived;
        VEC_EACH (component, derived->parent->components)
            VEC_PUSH(builder->resolver.arena, &derived->components, *component);
    }
    parent->size = parent->type->size;
    inherit_traits(derived, parent->type);
    derived->has_hooks |= !derived->parent;
    place(builder, parent, parent->size, type_alignment(parent->type));
}

/* The length of such a component is kept in a hidden one, after all the others. */
static bool has_deferred_length(const DerivedType *derived)
{
    VEC_EACH (component, derived->components)
        if ((*component)->type->base == TYPE_CHARACTER &&
            (*component)->type->length == SIZE_UNKNOWN)
            return true;
    return false;
}

void derived_complete(const Resolver *resolver, Symbol *symbol)
{
    const Declaration *definition = symbol->details->declarations.items[0];
    const Expr *extends = declaration_attribute(definition, "extends");
    DerivedType *derived = (DerivedType *)symbol->type->derived;
    Builder builder = {.resolver = *resolver, .derived = derived};

    VEC_EACH (member, definition->members)
        if ((*member)->kind == DECLARATION_BINDING)
            expose_bindings(resolver, *member);
    if (!derived)
        return;
    derived->plain = true;
    derived->bind_c = declaration_attribute(definition, "bind") != NULL;
    derived->sequence = declaration_attribute(definition, "structure") != NULL;
    if (extends && extends->args.count)
        extend(&builder, symbol, extends->args.items[0]->name);
    add_members(&builder, definition);
    derived->plain &= !derived->has_hooks;
    if (builder.size != SIZE_UNKNOWN && !has_deferred_length(derived))
        ((Type *)symbol->type)->size = aligned(builder.size, derived->alignment);
}
