/* Constructors of declarations, and questions about them. */
#include "syntax/declaration.h"

#include "syntax/parser.h"

Name attribute_name(const Expr *attribute)
{
    return attribute->kind == EXPR_APPLY ? attribute->base->name : attribute->name;
}

const Expr *declaration_attribute(const Declaration *declaration, const char *name)
{
    VEC_EACH (attribute, declaration->attributes)
        if (name_is(attribute_name(*attribute), name))
            return *attribute;
    return NULL;
}

TypeSpec *node_type(Parser *parser, TypeKeyword keyword, Name name, ExprList selector)
{
    TypeSpec *type = ARENA_NEW(parser->arena, TypeSpec);

    type->keyword = keyword;
    type->name = name;
    if (keyword >= KEYWORD_TYPE) {
        type->parameters = selector;
        return type;
    }
    for (int i = 0; i < selector.count; i++) {
        Expr *item = selector.items[i];
        bool length = keyword == KEYWORD_CHARACTER &&
                      (item->keyword ? name_is(item->keyword, "len") : i == 0);
        Expr **field = length ? &type->length : &type->kind;

        if (*field || (!length && item->keyword && !name_is(item->keyword, "kind")))
            parser_fail(parser, item->offset, "syntax error: this type has no such parameter");
        *field = node_keyed(NULL, item);
    }
    return type;
}

TypeSpec *node_sized_type(Parser *parser, Token keyword, Expr *size)
{
    TypeSpec *type = node_type(parser, (TypeKeyword)keyword.number, NULL, (ExprList){0});

    if (type->keyword == KEYWORD_CHARACTER)
        type->length = size;
    else if (size->kind == EXPR_INTEGER && size->value > 0 && size->value <= UCHAR_MAX)
        type->bytes = (int)size->value;
    else
        parser_fail(parser, size->offset, "syntax error: expected a number of bytes");
    return type;
}

TypeSpec *node_wrapped_type(Parser *parser, Token word, TypeSpec *inner)
{
    if (!inner)
        return node_type(parser, (TypeKeyword)word.number, NULL, (ExprList){0});
    if (inner->keyword == KEYWORD_TYPE)
        inner->keyword = (TypeKeyword)word.number;
    return inner;
}

Entity *node_entity(Parser *parser, Token name, ExprList shape, ExprList coshape, Expr *length)
{
    Entity *entity = ARENA_NEW(parser->arena, Entity);

    entity->name = name.name;
    entity->offset = name.offset;
    entity->shape = shape;
    entity->coshape = coshape;
    entity->length = length;
    return entity;
}

EntityList node_add_entity(Parser *parser, EntityList list, Entity *entity)
{
    VEC_PUSH(parser->arena, &list, entity);
    return list;
}

Declaration *node_declaration(Parser *parser, DeclarationKind kind, Name name, ExprList attributes,
                              EntityList entities)
{
    Declaration *declaration = ARENA_NEW(parser->arena, Declaration);

    declaration->kind = kind;
    declaration->source = declaration->last = parser->scanner.source;
    declaration->name = name;
    declaration->attributes = attributes;
    declaration->entities = entities;
    return declaration;
}

Declaration *node_empty(Parser *parser, DeclarationKind kind)
{
    return node_declaration(parser, kind, NULL, (ExprList){0}, (EntityList){0});
}

Declaration *node_typed(Parser *parser, TypeSpec *type, ExprList attributes, EntityList entities)
{
    bool procedure = g_str_has_prefix(parser->scanner.code, "procedure") && entities.count;
    Token external = {.name = procedure ? name_of("external") : NULL};

    if (procedure && type->keyword != KEYWORD_PROCEDURE)
        attributes = node_append(parser, attributes, node_named(parser, EXPR_NAME, external));
    Declaration *declaration =
        node_declaration(parser, DECLARATION_ENTITIES, NULL, attributes, entities);
    declaration->type = type;
    return declaration;
}

Declaration *node_attributed(Parser *parser, Expr *attribute, EntityList entities)
{
    return node_declaration(parser, DECLARATION_ENTITIES, NULL, node_one(parser, attribute),
                            entities);
}

Declaration *node_heading(Parser *parser, Declaration *prefixes, Name name, ExprList dummies,
                          ExprList suffixes)
{
    prefixes->name = name;
    prefixes->items = dummies;
    VEC_EACH (suffix, suffixes)
        VEC_PUSH(parser->arena, &prefixes->attributes, *suffix);
    return prefixes;
}

Declaration *node_binding(Parser *parser, Token word, Name name, ExprList attributes,
                          EntityList entities)
{
    ExprList all = node_one(parser, node_named(parser, EXPR_NAME, word));

    VEC_EACH (attribute, attributes)
        VEC_PUSH(parser->arena, &all, *attribute);
    return node_declaration(parser, DECLARATION_BINDING, name, all, entities);
}

DeclarationGroup *node_group(Parser *parser, Declaration *declaration, Name name, int offset)
{
    DeclarationGroup *group = ARENA_NEW(parser->arena, DeclarationGroup);

    group->name = name;
    group->offset = offset;
    VEC_PUSH(parser->arena, &declaration->groups, group);
    return group;
}

void node_group_entity(Parser *parser, Declaration *declaration, Entity *entity)
{
    DeclarationGroup *last = declaration->groups.items[declaration->groups.count - 1];

    VEC_PUSH(parser->arena, &last->entities, entity);
}

Stmt *node_declaring(Parser *parser, StmtKind kind, Declaration *declaration)
{
    Stmt *stmt = node_stmt(parser, kind, (Token){0}, NULL);

    stmt->declaration = declaration;
    if (kind == STMT_ENTRY) {
        stmt->name = declaration->name;
        stmt->items = declaration->items;
    }
    return stmt;
}
