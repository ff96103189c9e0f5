/* Collects what specification statements say about each name. */
#include "program/resolver.h"

static Intent intent_of(const Expr *attribute)
{
    Name word = attribute->args.count ? attribute->args.items[0]->name : NULL;

    return name_is(word, "in") ? INTENT_IN : name_is(word, "out") ? INTENT_OUT : INTENT_INOUT;
}

static void apply_flag(Symbol *symbol, Name name)
{
    symbol->saved |= name_is(name, "save") || name_is(name, "static");
    symbol->allocatable |= name_is(name, "allocatable");
    symbol->pointer |= name_is(name, "pointer");
    symbol->target |= name_is(name, "target");
    symbol->optional |= name_is(name, "optional");
    symbol->by_value |= name_is(name, "value");
    symbol->contiguous |= name_is(name, "contiguous");
    symbol->is_volatile |= name_is(name, "volatile") || name_is(name, "asynchronous");
    symbol->is_protected |= name_is(name, "protected");
    symbol->bind_c |= name_is(name, "bind");
    symbol->coarray |= name_is(name, "codimension");
    symbol->details->automatic |= name_is(name, "automatic");
}

static bool is_access(Name name)
{
    return name_is(name, "public") || name_is(name, "private");
}

static void apply_attribute(const Resolver *resolver, Symbol *symbol, const Expr *attribute)
{
    Name name = attribute_name(attribute);
    bool component = symbol->kind == SYMBOL_COMPONENT;

    if (name_is(name, "dimension") || name_is(name, "array")) {
        if (attribute->args.count)
            symbol->details->shape = attribute->args;
    } else if (name_is(name, "parameter")) {
        symbol->kind = SYMBOL_CONSTANT;
    } else if (name_is(name, "external") || name_is(name, "intrinsic")) {
        symbol->kind = component ? SYMBOL_COMPONENT : SYMBOL_PROCEDURE;
        symbol->external = name_is(name, "external");
        symbol->details->is_intrinsic = !symbol->external;
    } else if (name_is(name, "intent")) {
        symbol->intent = intent_of(attribute);
    } else if (!is_access(name)) {
        apply_flag(symbol, name);
    } else if (component) {
        symbol->is_private = name_is(name, "private");
    } else {
        module_set_access(resolver, symbol->name, attribute);
    }
}

static void apply_shape(Symbol *symbol, const Entity *entity)
{
    if (entity->shape.count)
        symbol->details->shape = entity->shape;
    symbol->coarray |= entity->coshape.count > 0;
}

void declare_entity(const Resolver *resolver, const Declaration *declaration, const Entity *entity,
                    Symbol *symbol)
{
    if (declaration->type) {
        symbol->details->type = declaration->type;
        symbol->details->length = entity->length;
        if (declaration->type->keyword == KEYWORD_PROCEDURE && symbol->kind != SYMBOL_COMPONENT)
            symbol->kind = SYMBOL_PROCEDURE;
    }
    VEC_EACH (attribute, declaration->attributes)
        apply_attribute(resolver, symbol, *attribute);
    apply_shape(symbol, entity);
    if (entity->value) {
        symbol->value = entity->value;
        symbol->details->source = resolver->source;
    }
    if ((entity->value || entity->values.count) && symbol->kind != SYMBOL_CONSTANT)
        symbol->initialized = true;
}

static void declare_default(Names *names, const Declaration *declaration)
{
    names->saves_all |= declaration_attribute(declaration, "save") != NULL;
    names->private_by_default |= declaration_attribute(declaration, "private") != NULL;
}

/* VOLATILE and ASYNCHRONOUS statements may name a variable of a module or of the host. */
static bool may_name_outer(const Declaration *declaration)
{
    return !declaration->type && (declaration_attribute(declaration, "volatile") ||
                                  declaration_attribute(declaration, "asynchronous"));
}

static Symbol *entity_symbol(const Resolver *resolver, const Declaration *declaration,
                             const Entity *entity)
{
    Symbol *outer =
        may_name_outer(declaration) ? scope_lookup(resolver->scope, entity->name) : NULL;

    if (outer && outer->kind == SYMBOL_VARIABLE)
        return outer;
    return scope_declare(resolver, entity->name, entity->offset);
}

static void declare_entities(const Resolver *resolver, Declaration *declaration)
{
    const Expr *lone = !declaration->type && declaration->attributes.count
                           ? declaration->attributes.items[0]
                           : NULL;

    if (!declaration->entities.count)
        declare_default(resolver->scope->names, declaration);
    if (lone && name_is(attribute_name(lone), "bind"))
        VEC_PUSH(resolver->arena, &resolver->scope->names->bindings, declaration);
    VEC_EACH (entity, declaration->entities) {
        if (lone && is_access(attribute_name(lone)))
            module_set_access(resolver, (*entity)->name, lone);
        else if (!(*entity)->common_block)
            declare_entity(resolver, declaration, *entity,
                           entity_symbol(resolver, declaration, *entity));
    }
}

static void declare_letters(Names *names, const Expr *item, TypeSpec *type)
{
    const Expr *first = item->kind == EXPR_RANGE ? item->args.items[0] : item;
    const Expr *last = item->kind == EXPR_RANGE ? item->args.items[1] : item;

    for (int letter = MAX(first->name[0], 'a'); letter <= MIN(last->name[0], 'z'); letter++)
        names->implicit[letter - 'a'] = type;
}

static void declare_implicit(Names *names, const Declaration *declaration)
{
    if (!declaration->groups.count)
        names->implicit_none |= !declaration_attribute(declaration, "external") ||
                                declaration_attribute(declaration, "type");
    VEC_EACH (group, declaration->groups)
        VEC_EACH (item, (*group)->items)
            declare_letters(names, *item, (*group)->type);
}

CommonBlock *scope_common(const Scope *scope, Name name)
{
    VEC_EACH (block, scope->names->commons)
        if ((*block)->name == name)
            return *block;
    return NULL;
}

static Symbol *declare_shaped(const Resolver *resolver, const Entity *entity)
{
    Symbol *symbol = scope_declare(resolver, entity->name, entity->offset);

    apply_shape(symbol, entity);
    return symbol;
}

static void declare_common(const Resolver *resolver, const DeclarationGroup *group)
{
    Name name = name_of(group->name);
    CommonBlock *block = scope_common(resolver->scope, name);

    if (!block) {
        block = ARENA_NEW(resolver->arena, CommonBlock);
        block->name = name;
        VEC_PUSH(resolver->arena, &resolver->scope->names->commons, block);
    }
    VEC_EACH (entity, group->entities)
        VEC_PUSH(resolver->arena, &block->members, declare_shaped(resolver, *entity));
}

static void declare_cray_pointer(const Resolver *resolver, const DeclarationGroup *group)
{
    Symbol *pointer = scope_declare(resolver, group->name, group->offset);

    if (!pointer->details->type)
        pointer->type = type_intrinsic(TYPE_INTEGER, ADDRESS_BYTES);
    VEC_EACH (entity, group->entities) {
        Symbol *pointee = declare_shaped(resolver, *entity);

        pointee->cray_pointee = true;
        /* Every use of the pointee reads the pointer. */
        pointer->address_taken = true;
    }
}

Expr *designator_name(Expr *expr)
{
    while (expr && expr->kind != EXPR_NAME && expr->kind != EXPR_IMPLIED_DO &&
           expr->kind != EXPR_CALL)
        expr = expr->base;
    return expr && expr->kind == EXPR_NAME ? expr : NULL;
}

/* The objects of DATA and EQUIVALENCE are local even if the host has their names. */
static void declare_objects(const Resolver *resolver, const ExprList *objects)
{
    VEC_EACH (object, *objects) {
        bool loops = (*object)->kind == EXPR_IMPLIED_DO;
        const Expr *root = designator_name(*object);

        if (loops)
            declare_objects(resolver, &(*object)->args);
        else if (root && !scope_local(resolver->scope, root->name))
            scope_declare(resolver, root->name, root->offset);
    }
}

static void declare_group(const Resolver *resolver, DeclarationKind kind,
                          const DeclarationGroup *group)
{
    if (kind == DECLARATION_COMMON)
        declare_common(resolver, group);
    else if (kind == DECLARATION_CRAY_POINTER)
        declare_cray_pointer(resolver, group);
    else if (kind == DECLARATION_NAMELIST)
        scope_declare(resolver, group->name, group->offset)->kind = SYMBOL_NAMELIST;
    else if (kind == DECLARATION_EQUIVALENCE || resolver->scope == resolver->scope->unit->scope)
        declare_objects(resolver, &group->items);
}

static void declare_generic(const Resolver *resolver, Declaration *block)
{
    Symbol *found = scope_own(resolver->scope, block->name), *generic = found;

    if (!found || found->kind != SYMBOL_GENERIC) {
        generic = symbol_new(resolver, SYMBOL_GENERIC, block->name, 0);
        generic->details->homonym = found;
        scope_add(resolver->scope, generic);
    }
    VEC_PUSH(resolver->arena, &generic->details->declarations, block);
    VEC_EACH (attribute, block->attributes)
        if (is_access(attribute_name(*attribute)))
            module_set_access(resolver, block->name, *attribute);
}

static void declare_interface(const Resolver *resolver, Declaration *block)
{
    VEC_EACH (body, block->bodies) {
        SymbolList symbols = {0};

        unit_name_procedures(resolver, *body, &symbols);
        symbols.items[0]->details->is_abstract = declaration_attribute(block, "abstract") != NULL;
        if ((*body)->heading && declaration_attribute((*body)->heading, "module"))
            resolver->scope->names->has_separate_procedures = true;
    }
    if (block->name)
        declare_generic(resolver, block);
}

static Expr *successor(const Resolver *resolver, const Symbol *previous)
{
    if (!previous)
        return expr_make_integer(resolver, 0);

    Expr *name = expr_make(resolver, EXPR_NAME, NULL, 0);
    Expr *sum = expr_make(resolver, EXPR_BINARY, NULL, 0);

    name->name = previous->name;
    sum->op = OP_ADD;
    VEC_PUSH(resolver->arena, &sum->args, name);
    VEC_PUSH(resolver->arena, &sum->args, expr_make_integer(resolver, 1));
    return sum;
}

static void declare_enumerators(const Resolver *resolver, const Declaration *block)
{
    const Symbol *previous = NULL;

    VEC_EACH (entity, block->entities) {
        Symbol *symbol = scope_declare(resolver, (*entity)->name, 0);

        symbol->kind = SYMBOL_CONSTANT;
        symbol->type = type_intrinsic(TYPE_INTEGER, 4);
        symbol->value = (*entity)->value ? (*entity)->value : successor(resolver, previous);
        previous = symbol;
    }
}

static void declare(const Resolver *resolver, Declaration *declaration)
{
    Names *names = resolver->scope->names;

    switch (declaration->kind) {
    case DECLARATION_ENTITIES:
        declare_entities(resolver, declaration);
        break;
    case DECLARATION_IMPLICIT:
        declare_implicit(names, declaration);
        break;
    case DECLARATION_USE:
        module_use(resolver, declaration);
        break;
    case DECLARATION_INTERFACE:
        declare_interface(resolver, declaration);
        break;
    case DECLARATION_TYPE:
        derived_declare(resolver, declaration);
        break;
    case DECLARATION_ENUM:
        declare_enumerators(resolver, declaration);
        break;
    default:
        if (declaration->kind == DECLARATION_EQUIVALENCE)
            VEC_PUSH(resolver->arena, &names->equivalences, declaration);
        VEC_EACH (group, declaration->groups)
            declare_group(resolver, declaration->kind, *group);
    }
}

void declare_statements(const Resolver *resolver, const Stmt *first)
{
    Resolver here = *resolver;

    for (int late = 0; late < 2; late++)
        STMT_EACH (stmt, first)
            if (stmt->kind == STMT_DECLARATION && may_name_outer(stmt->declaration) == late) {
                here.source = stmt->source;
                declare(&here, stmt->declaration);
            }
}
