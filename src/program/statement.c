/* Resolves the statements of a unit, with the scopes of their constructs, and its directives. */
#include "program/resolver.h"
#include "syntax/directive.h"

typedef struct Walk {
    Unit *unit;
    bool executing;      /* past the place where statement functions may stand */
    StmtList directives; /* resolved last, when every name of the unit is known */
    StmtList assigned_gotos;
    LabelList assigned_labels;
    VEC(Scope *) blocks;
} Walk;

static void resolve_list(Walk *walk, const Resolver *outer, Stmt *first);

static void mark_initialized(const ExprList *objects)
{
    VEC_EACH (object, *objects) {
        const Expr *root = designator_name(*object);

        if ((*object)->kind == EXPR_IMPLIED_DO)
            mark_initialized(&(*object)->args);
        else if (root)
            root->symbol->initialized = true;
    }
}

static void resolve_data(const Resolver *resolver, DeclarationGroup *group)
{
    expr_resolve_local_loops(resolver, &group->items);
    mark_initialized(&group->items);
    VEC_EACH (each, group->values) {
        Expr *value = *each;

        if (value->kind == EXPR_BINARY && value->op == OP_MULTIPLY) {
            expr_resolve_list(resolver, &value->args);
            value->type = value->args.items[1]->type;
        }
        expr_resolve(resolver, value);
    }
    VEC_PUSH(resolver->arena, &scope_of_unit(resolver->scope)->data, group);
}

static Expr *entity_reference(const Resolver *resolver, const Entity *entity)
{
    Expr *name = expr_make(resolver, EXPR_NAME, NULL, entity->offset);

    name->name = entity->name;
    expr_resolve(resolver, name);
    return name;
}

static void resolve_entity_values(const Resolver *resolver, const Entity *entity)
{
    DeclarationGroup *group = ARENA_NEW(resolver->arena, DeclarationGroup);

    VEC_PUSH(resolver->arena, &group->items, entity_reference(resolver, entity));
    group->values = entity->values;
    resolve_data(resolver, group);
}

static void resolve_namelist(const Resolver *resolver, const DeclarationGroup *group)
{
    Symbol *namelist = scope_declare(resolver, group->name, group->offset);
    const Symbol *imported = module_import(resolver->scope, group->name);

    if (imported && !namelist->members.count)
        VEC_EACH (member, imported->members)
            VEC_PUSH(resolver->arena, &namelist->members, *member);
    VEC_EACH (entity, group->entities) {
        Symbol *member = entity_reference(resolver, *entity)->symbol;

        member->in_namelist = true;
        VEC_PUSH(resolver->arena, &namelist->members, member);
    }
}

static void resolve_declaration(const Resolver *resolver, const Declaration *declaration)
{
    if (declaration->kind == DECLARATION_ENTITIES)
        VEC_EACH (entity, declaration->entities)
            if ((*entity)->values.count)
                resolve_entity_values(resolver, *entity);
    VEC_EACH (group, declaration->groups)
        if (declaration->kind == DECLARATION_DATA)
            resolve_data(resolver, *group);
        else if (declaration->kind == DECLARATION_NAMELIST)
            resolve_namelist(resolver, *group);
}

static void resolve_assignment(const Resolver *resolver, Stmt *stmt)
{
    expr_resolve(resolver, stmt->target);
    expr_resolve(resolver, stmt->value);

    Expr *call = operator_defined_assignment(resolver, stmt->target, stmt->value);

    if (call) {
        stmt->kind = STMT_CALL;
        stmt->value = call;
        stmt->target = NULL;
    }
}

static const Type *written_type(const Resolver *resolver, const Stmt *stmt)
{
    TypeSpec *spec = stmt->declaration ? stmt->declaration->type : NULL;

    return spec ? type_resolve(resolver, spec, NULL) : NULL;
}

static void resolve_concurrent(Walk *walk, const Resolver *resolver, Stmt *stmt)
{
    Resolver inner = resolver_nested(resolver);
    const Type *type = written_type(resolver, stmt);

    stmt->scope = inner.scope;
    VEC_EACH (control, stmt->items)
        expr_resolve_list(resolver, &(*control)->args);
    VEC_EACH (control, stmt->items)
        expr_declare_index(&inner, *control, type);
    expr_resolve_list(&inner, &stmt->items);
    expr_resolve(&inner, stmt->value);
    resolve_list(walk, &inner, stmt->body);
}

static void declare_associate(const Resolver *inner, Expr *selector, const Type *type, int rank)
{
    Name name = selector->keyword             ? selector->keyword
                : selector->kind == EXPR_NAME ? selector->name
                                              : NULL;

    if (!name)
        return;

    Symbol *symbol = scope_declare(inner, name, selector->offset);

    symbol->associate = true;
    symbol->value = selector;
    symbol->type = type;
    symbol->rank = rank;
    symbol->shape = rank == 0 ? SHAPE_SCALAR : rank > 0 ? SHAPE_ASSUMED : SHAPE_ASSUMED_RANK;
    symbol->size = rank == 0 ? type->size : SIZE_UNKNOWN;
    symbol->bounds = rank > 0 ? ARENA_ARRAY(inner->arena, Bounds, rank) : NULL;
    symbol->details->progress = FINISHED;
    /* A whole array keeps its own lower bounds, which these do not show. */
    if (rank > 0 && (selector->kind == EXPR_NAME || selector->kind == EXPR_COMPONENT))
        symbol->shape = SHAPE_DEFERRED;
}

static void resolve_associate(Walk *walk, const Resolver *resolver, Stmt *stmt)
{
    Resolver inner = resolver_nested(resolver);

    stmt->scope = inner.scope;
    expr_resolve_list(resolver, &stmt->items);
    VEC_EACH (selector, stmt->items)
        declare_associate(&inner, *selector, (*selector)->type, (*selector)->rank);
    resolve_list(walk, &inner, stmt->body);
}

static int guarded_rank(const Stmt *guard, const Expr *selector)
{
    int64_t rank;

    if (!name_is(guard->keyword, "rank") || !guard->items.count)
        return selector->rank;
    if (guard->items.items[0]->kind == EXPR_STAR)
        return 1;
    return constant_integer(guard->items.items[0], &rank) && rank >= 0 && rank <= MAX_RANK
               ? (int)rank
               : RANK_UNKNOWN;
}

static void resolve_guard(Walk *walk, const Resolver *resolver, Stmt *guard)
{
    Resolver inner = resolver_nested(resolver);
    const Type *type = written_type(resolver, guard);

    if (type && type->derived && name_is(guard->keyword, "class is"))
        type = type->derived->symbol->details->polymorphic;
    guard->scope = inner.scope;
    expr_resolve_list(resolver, &guard->items);
    VEC_EACH (selector, guard->parent->items)
        declare_associate(&inner, *selector, type ? type : (*selector)->type,
                          guarded_rank(guard, *selector));
    resolve_list(walk, &inner, guard->body);
}

static void resolve_block(Walk *walk, const Resolver *resolver, Stmt *stmt)
{
    Resolver inner = resolver_nested(resolver);

    stmt->scope = inner.scope;
    VEC_PUSH(resolver->arena, &walk->blocks, inner.scope);
    expr_resolve_list(resolver, &stmt->items);
    expr_resolve_list(resolver, &stmt->specifiers);
    declare_statements(&inner, stmt->body);
    scope_complete(inner.scope);
    resolve_list(walk, &inner, stmt->body);
}

/* An item whose transfer may run the user's procedure becomes the argument of an opaque call. */
static void note_defined_io(const Resolver *resolver, const ExprList *items)
{
    VEC_EACH (item, *items) {
        const Type *type = (*item)->type;

        if ((*item)->kind == EXPR_IMPLIED_DO) {
            note_defined_io(resolver, &(*item)->args);
        } else if (type->derived && (type->polymorphic || resolver->scope->uses_unknown_module ||
                                     resolver->program->globals->has_defined_io)) {
            Expr *call = expr_make(resolver, EXPR_CALL, NULL, (*item)->offset);

            VEC_PUSH(resolver->arena, &call->args, *item);
            call_make_opaque(call, name_of("defined input/output"));
            *item = call;
        }
    }
}

static void resolve_parts(Walk *walk, const Resolver *resolver, Stmt *stmt)
{
    expr_resolve(resolver, stmt->target);
    expr_resolve(resolver, stmt->value);
    expr_resolve_list(resolver, &stmt->specifiers);
    expr_resolve_list(resolver, &stmt->items);
    if (stmt->kind == STMT_IO)
        note_defined_io(resolver, &stmt->items);
    if (stmt->kind == STMT_ALLOCATION)
        written_type(resolver, stmt);
    if (stmt->kind == STMT_ASSIGNED_GOTO)
        VEC_PUSH(resolver->arena, &walk->assigned_gotos, stmt);
    if (stmt->kind == STMT_ASSIGN_LABEL)
        VEC_PUSH(resolver->arena, &walk->assigned_labels, stmt->jumps.items[0]);
    resolve_list(walk, resolver, stmt->body);
    resolve_list(walk, resolver, stmt->otherwise);
}

static void resolve_executable(Walk *walk, const Resolver *resolver, Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        resolve_assignment(resolver, stmt);
    else if (stmt->kind == STMT_CALL)
        expr_resolve_apply(resolver, stmt->value, true);
    else if (stmt->kind == STMT_DO_CONCURRENT || stmt->kind == STMT_FORALL)
        resolve_concurrent(walk, resolver, stmt);
    else if (stmt->kind == STMT_ASSOCIATE)
        resolve_associate(walk, resolver, stmt);
    else if (stmt->kind == STMT_CASE && stmt->parent->kind == STMT_SELECT_TYPE)
        resolve_guard(walk, resolver, stmt);
    else if (stmt->kind == STMT_BLOCK)
        resolve_block(walk, resolver, stmt);
    else
        resolve_parts(walk, resolver, stmt);
}

static bool ends_specification(const Resolver *resolver, Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        return !statement_function_define(resolver, stmt);
    return stmt->kind < STMT_ENTRY;
}

static void resolve_list(Walk *walk, const Resolver *outer, Stmt *first)
{
    Resolver resolver = *outer;

    for (Stmt *stmt = first; stmt; stmt = stmt->next) {
        resolver.source = stmt->source;
        if (!walk->executing)
            walk->executing = ends_specification(&resolver, stmt);
        if (stmt->kind == STMT_DECLARATION)
            resolve_declaration(&resolver, stmt->declaration);
        else if (stmt->kind == STMT_DIRECTIVE)
            VEC_PUSH(resolver.arena, &walk->directives, stmt);
        else
            resolve_executable(walk, &resolver, stmt);
    }
}

static void mark_threadprivate(const Scope *scope, const Expr *item)
{
    if ((item->kind != EXPR_NAME && item->kind != EXPR_COMMON_BLOCK) || !item->symbol)
        return;
    item->symbol->threadprivate = true;

    const CommonBlock *block =
        item->kind == EXPR_COMMON_BLOCK ? scope_common(scope, name_of(item->name)) : NULL;

    for (int i = 0; block && i < block->members.count; i++)
        block->members.items[i]->threadprivate = true;
}

static void resolve_operand(const Resolver *resolver, const Directive *directive, Expr *item)
{
    if (item && item->kind == EXPR_APPLY && directive_is(directive, DIALECT_CSRD, "inrange")) {
        expr_resolve(resolver, item->base);
        expr_resolve_list(resolver, &item->args);
        item->type = item->base->type;
    }
    expr_resolve(resolver, item);
    if (item && resolver->options->openmp &&
        directive_is(directive, DIALECT_OPENMP, "threadprivate"))
        mark_threadprivate(resolver->scope, item);
}

void directive_resolve(Scope *scope, const Stmt *stmt)
{
    Resolver resolver = resolver_in(scope, stmt->source);

    resolver.in_directive = true;
    VEC_EACH (clause, stmt->directive->clauses)
        VEC_EACH (item, clause->items)
            resolve_operand(&resolver, stmt->directive, *item);
}

static bool has_label(const LabelList *labels, int label)
{
    VEC_EACH (each, *labels)
        if (*each == label)
            return true;
    return false;
}

static void resolve_assigned_gotos(const Walk *walk, Arena *arena)
{
    LabelList targets = {0};

    VEC_EACH (label, walk->assigned_labels) {
        const Stmt *target = unit_find_label(walk->unit, *label);

        if (target && target->kind != STMT_FORMAT && !has_label(&targets, *label))
            VEC_PUSH(arena, &targets, *label);
    }
    VEC_EACH (stmt, walk->assigned_gotos)
        (*stmt)->jumps = targets;
}

void unit_resolve_statements(Unit *unit)
{
    Resolver resolver = resolver_in(unit->scope, unit->first);
    Walk walk = {.unit = unit};

    resolve_list(&walk, &resolver, unit->body);
    resolve_assigned_gotos(&walk, resolver.arena);
    VEC_EACH (stmt, walk.directives)
        directive_resolve(stmt_scope(unit, *stmt), *stmt);
    storage_assign(unit->scope);
    VEC_EACH (block, walk.blocks)
        storage_assign(*block);
}
