/* Statement functions, which are expanded wherever they are referenced. */
#include "program/resolver.h"

/* Nested references can double the size of an expansion at each level. */
enum { LARGEST_EXPANSION = 4000 };

typedef struct Substitution {
    Arena *arena;
    const SymbolList *from;
    Expr *const *values;
    int offset; /* of every node that is copied from the body; -1 keeps their own */
    int budget;
} Substitution;

static Expr *copy(Substitution *substitution, const Expr *expr);

static Expr *copy_value(Substitution *substitution, const Expr *name, const Expr *value)
{
    Substitution verbatim = {substitution->arena, &(SymbolList){0}, NULL, -1, substitution->budget};
    Expr *result = copy(&verbatim, value);

    substitution->budget = verbatim.budget;
    if (result)
        result->keyword = name->keyword;
    return result;
}

static Expr *copy(Substitution *substitution, const Expr *expr)
{
    if (!expr || --substitution->budget < 0)
        return NULL;
    for (int i = 0; expr->kind == EXPR_NAME && i < substitution->from->count; i++)
        if (expr->symbol == substitution->from->items[i])
            return copy_value(substitution, expr, substitution->values[i]);

    Expr *result = ARENA_NEW(substitution->arena, Expr);
    int count = expr->args.count;

    *result = *expr;
    if (substitution->offset >= 0)
        result->offset = substitution->offset;
    result->base = copy(substitution, expr->base);
    result->args =
        (ExprList){count ? ARENA_ARRAY(substitution->arena, Expr *, count) : NULL, count, count};
    for (int i = 0; i < count; i++)
        result->args.items[i] = copy(substitution, expr->args.items[i]);
    return result;
}

Expr *expr_substitute(const Resolver *resolver, const Expr *expr, const SymbolList *from,
                      Expr *const *values)
{
    Substitution substitution = {resolver->arena, from, values, -1, INT32_MAX};

    return copy(&substitution, expr);
}

static bool has_form_of_definition(const Expr *target)
{
    if (target->kind != EXPR_APPLY || target->base->kind != EXPR_NAME)
        return false;
    VEC_EACH (argument, target->args)
        if ((*argument)->kind != EXPR_NAME)
            return false;
    return true;
}

/* A dummy has the type that its name has in the unit, and nothing else in common with it. */
static Symbol *declare_dummy(const Resolver *inner, const Expr *name)
{
    const Scope *unit = inner->scope->parent;
    Symbol *outer = scope_local(unit, name->name);

    if (!outer && !unit->uses_unknown_module)
        outer = scope_lookup(unit, name->name);
    if (outer)
        symbol_complete(outer);

    const Type *type = outer ? outer->type : scope_implicit_type(inner->scope, name->name);
    Symbol *dummy = scope_declare(inner, name->name, name->offset);

    dummy->type = type && (outer || !unit->uses_unknown_module) ? type : type_unknown();
    dummy->details->progress = FINISHED;
    return dummy;
}

static StatementFunction *define(const Resolver *resolver, const Expr *target, Expr *body)
{
    StatementFunction *function = ARENA_NEW(resolver->arena, StatementFunction);
    Resolver inner = resolver_nested(resolver);

    VEC_EACH (argument, target->args)
        VEC_PUSH(resolver->arena, &function->dummies, declare_dummy(&inner, *argument));
    expr_resolve(&inner, body);
    function->body = body;
    return function;
}

/* The name may be an array of an unknown module, so the statement stays an assignment as well. */
static void define_doubtfully(const Resolver *resolver, const Stmt *stmt, Symbol *symbol)
{
    Expr *body = expr_substitute(resolver, stmt->value, &(SymbolList){0}, NULL);

    symbol->details->statement_function = define(resolver, stmt->target, body);
}

static bool returns_pointer(const Symbol *symbol)
{
    const Details *signature = symbol->details->signature;

    return signature && signature->result && signature->result->pointer;
}

bool statement_function_define(const Resolver *resolver, Stmt *stmt)
{
    if (!has_form_of_definition(stmt->target))
        return false;

    const Expr *name = stmt->target->base;
    Symbol *symbol = scope_find(resolver, name->name, name->offset);

    if (symbol && symbol->kind == SYMBOL_UNKNOWN) {
        if (!symbol->details->statement_function)
            define_doubtfully(resolver, stmt, symbol);
        return true;
    }
    if (symbol && (symbol->rank != 0 || symbol->kind == SYMBOL_GENERIC || returns_pointer(symbol)))
        return false;
    symbol = scope_declare(resolver, name->name, name->offset);
    symbol_complete(symbol);
    if (symbol->kind != SYMBOL_VARIABLE || symbol->dummy || symbol->result) {
        resolver_fail(resolver, name->offset, "'%s' is not an array", name->name);
        return false;
    }

    StatementFunction *function = define(resolver, stmt->target, stmt->value);

    symbol->kind = SYMBOL_STATEMENT_FUNCTION;
    symbol->details->statement_function = function;
    stmt->kind = STMT_DECLARATION;
    stmt->declaration = ARENA_NEW(resolver->arena, Declaration);
    stmt->declaration->source = stmt->declaration->last = stmt->source;
    VEC_PUSH(resolver->arena, &stmt->declaration->items, stmt->value);
    stmt->target = stmt->value = NULL;
    return true;
}

static bool has_effects(const Expr *expr)
{
    if (!expr)
        return false;
    if (expr->kind == EXPR_CALL ||
        (expr->kind == EXPR_INTRINSIC && expr->intrinsic->category == INTRINSIC_IMPURE))
        return true;
    VEC_EACH (child, expr->args)
        if (has_effects(*child))
            return true;
    return has_effects(expr->base);
}

static bool converts(const Type *from, const Type *to)
{
    return (type_is_numeric(from) && type_is_numeric(to)) ||
           (from->base == TYPE_LOGICAL && to->base == TYPE_LOGICAL);
}

static Expr *convert(const Resolver *resolver, Expr *value, const Type *type)
{
    static const char *const names[] = {[TYPE_INTEGER] = "int",
                                        [TYPE_REAL] = "real",
                                        [TYPE_COMPLEX] = "cmplx",
                                        [TYPE_LOGICAL] = "logical"};

    if (type_equal(value->type, type))
        return value;

    Expr *call = expr_make(resolver, EXPR_APPLY, NULL, value->offset);
    Expr *kind = expr_make_integer(resolver, type->kind);

    call->name = name_of(names[type->base]);
    kind->keyword = name_of("kind");
    kind->offset = value->offset;
    VEC_PUSH(resolver->arena, &call->args, value);
    VEC_PUSH(resolver->arena, &call->args, kind);
    intrinsic_resolve(resolver, call, intrinsic_find(call->name));
    return call;
}

static Expr *parenthesize(const Resolver *resolver, Expr *inner)
{
    Expr *outer = expr_make(resolver, EXPR_PARENTHESES, inner->type, inner->offset);

    VEC_PUSH(resolver->arena, &outer->args, inner);
    return outer;
}

static Expr *expansion(const Resolver *resolver, const Expr *call, const Symbol *symbol)
{
    const StatementFunction *function = symbol->details->statement_function;
    Expr **values = ARENA_ARRAY(resolver->arena, Expr *, call->args.count);

    if (symbol->kind != SYMBOL_STATEMENT_FUNCTION || call->args.count != function->dummies.count ||
        !converts(function->body->type, symbol->type))
        return NULL;
    for (int i = 0; i < call->args.count; i++) {
        Expr *argument = call->args.items[i];
        const Type *type = function->dummies.items[i]->type;

        if (!converts(argument->type, type) || argument->rank != 0 || argument->keyword ||
            has_effects(argument))
            return NULL;
        values[i] = parenthesize(resolver, convert(resolver, argument, type));
    }

    Substitution substitution = {resolver->arena, &function->dummies, values, call->offset,
                                 LARGEST_EXPANSION};
    Expr *body = copy(&substitution, function->body);

    return substitution.budget < 0 ? NULL : convert(resolver, body, symbol->type);
}

/* Adds to the arguments of an opaque call, once each, the variables that `expr` names. */
static void add_references(const Resolver *resolver, Expr *call, const Expr *expr, GHashTable *seen)
{
    if (!expr)
        return;
    if (expr->kind == EXPR_CALL && expr->symbol)
        expr->symbol->details->escapes = true;
    if (expr->kind == EXPR_NAME && expr->symbol && !expr->symbol->in_construct &&
        g_hash_table_add(seen, expr->symbol))
        VEC_PUSH(resolver->arena, &call->args,
                 expr_make_reference(resolver, expr->symbol, call->offset));
    add_references(resolver, call, expr->base, seen);
    VEC_EACH (child, expr->args)
        add_references(resolver, call, *child, seen);
}

void statement_function_expand(const Resolver *resolver, Expr *call, const Symbol *function)
{
    Expr *body = expansion(resolver, call, function);

    if (body) {
        Name keyword = call->keyword;

        *call = *parenthesize(resolver, body);
        call->keyword = keyword;
        return;
    }

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    add_references(resolver, call, function->details->statement_function->body, seen);
    call_make_opaque(call, call->name);
    if (function->kind == SYMBOL_STATEMENT_FUNCTION) {
        call->base = NULL;
        call->type = function->type;
        call->rank = 0;
    }
}
