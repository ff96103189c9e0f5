/* Scopes, their names, and implicit typing. */
#include "program/resolver.h"

Scope *scope_new(Program *program, const SourceOptions *options, Scope *parent, Unit *unit)
{
    Scope *scope = ARENA_NEW(program->arena, Scope);

    scope->parent = parent;
    scope->unit = unit;
    scope->uses_unknown_module = parent && parent->uses_unknown_module;
    scope->names = ARENA_NEW(program->arena, Names);
    scope->names->program = program;
    scope->names->options = options;
    return scope;
}

Resolver resolver_in(Scope *scope, const SourceStatement *source)
{
    Program *program = scope->names->program;

    return (Resolver){.program = program,
                      .arena = program->arena,
                      .options = scope->names->options,
                      .scope = scope,
                      .source = source};
}

Resolver resolver_nested(const Resolver *outer)
{
    Resolver inner = *outer;

    inner.scope = scope_new(outer->program, outer->options, outer->scope, outer->scope->unit);
    inner.scope->recursive = outer->scope->recursive;
    inner.scope->pure = outer->scope->pure;
    return inner;
}

static Position position_at(const Resolver *resolver, int offset)
{
    return resolver->source ? source_position(resolver->source, offset) : (Position){0};
}

void resolver_fail(const Resolver *resolver, int offset, const char *format, ...)
{
    Unit *unit = resolver->scope->unit;
    va_list arguments;

    if (resolver->in_directive || !unit || unit->unreadable)
        return;
    va_start(arguments, format);
    unit->unreadable = arena_vprintf(resolver->arena, format, arguments);
    va_end(arguments);
    unit->unreadable_at = position_at(resolver, offset);
}

Symbol *symbol_new(const Resolver *resolver, SymbolKind kind, Name name, int offset)
{
    Symbol *symbol = ARENA_NEW(resolver->arena, Symbol);
    const Scope *scope = resolver->scope;

    symbol->kind = kind;
    symbol->name = name;
    symbol->id = resolver->program->id_count++;
    symbol->unit = scope->unit;
    symbol->position = position_at(resolver, offset);
    symbol->type = type_unknown();
    symbol->rank = kind == SYMBOL_UNKNOWN ? RANK_UNKNOWN : 0;
    symbol->size = SIZE_UNKNOWN;
    symbol->in_construct = scope->unit && scope != scope->unit->scope;
    symbol->details = ARENA_NEW(resolver->arena, Details);
    symbol->details->scope = resolver->scope;
    symbol->details->source = resolver->source;
    return symbol;
}

void scope_bind(Scope *scope, Name name, Symbol *symbol)
{
    if (!scope->names->own)
        scope->names->own = program_new_table(scope->names->program);
    g_hash_table_insert(scope->names->own, (void *)name, symbol);
    if (!scope->unit || scope->unit->kind == UNIT_MODULE)
        g_hash_table_add(scope->names->program->globals->suppliable, (void *)name);
}

void scope_add(Scope *scope, Symbol *symbol)
{
    scope_bind(scope, symbol->name, symbol);
    VEC_PUSH(scope->names->program->arena, &scope->symbols, symbol);
}

Symbol *scope_own(const Scope *scope, Name name)
{
    return scope->names->own ? g_hash_table_lookup(scope->names->own, name) : NULL;
}

Symbol *scope_local(const Scope *scope, Name name)
{
    Symbol *symbol = scope_own(scope, name);

    return symbol ? symbol : module_import(scope, name);
}

Symbol *scope_lookup(const Scope *scope, Name name)
{
    for (; scope; scope = scope->parent) {
        Symbol *symbol = scope_local(scope, name);

        if (symbol)
            return symbol;
    }
    return NULL;
}

Scope *scope_of_unit(Scope *scope)
{
    return scope->unit ? scope->unit->scope : scope;
}

Scope *stmt_scope(const Unit *unit, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->parent)
        if (stmt->scope)
            return stmt->scope;
    return unit->scope;
}

Symbol *scope_declare(const Resolver *resolver, Name name, int offset)
{
    Symbol *found = scope_own(resolver->scope, name);

    if (found && found->kind != SYMBOL_GENERIC)
        return found;
    if (found && found->details->homonym)
        return found->details->homonym;

    Symbol *symbol = symbol_new(resolver, SYMBOL_VARIABLE, name, offset);

    scope_add(resolver->scope, symbol);
    if (found) {
        found->details->homonym = symbol;
        scope_bind(resolver->scope, name, found);
    }
    return symbol;
}

static void expose(Symbol *symbol)
{
    symbol->details->escapes = true;
    VEC_EACH (member, symbol->members)
        (*member)->details->escapes = true;
}

/* The name may be the module's, or else whatever it would be without the module. */
static Symbol *declare_hidden(const Resolver *resolver, Scope *hiding, Name name, int offset)
{
    Symbol *outer = scope_lookup(hiding, name);
    Resolver home = *resolver;

    if (outer) {
        symbol_complete(outer);
        expose(outer);
    }
    program_expose_external(resolver->program, name);
    home.scope = hiding->unit == resolver->scope->unit ? hiding : scope_of_unit(resolver->scope);

    Symbol *symbol = symbol_new(&home, SYMBOL_UNKNOWN, name, offset);

    scope_add(home.scope, symbol);
    return symbol;
}

Symbol *scope_find(const Resolver *resolver, Name name, int offset)
{
    for (Scope *scope = resolver->scope; scope; scope = scope->parent) {
        Symbol *symbol = scope_local(scope, name);

        if (symbol) {
            symbol_complete(symbol);
            return symbol;
        }
        if (scope_may_hide(scope, name))
            return resolver->in_directive ? NULL : declare_hidden(resolver, scope, name, offset);
    }
    return NULL;
}

static bool is_internal(const Unit *unit)
{
    return unit && unit->host && !unit->interface_body && unit->host->kind != UNIT_MODULE &&
           unit->host->kind != UNIT_SUBMODULE;
}

Symbol *scope_declare_implicitly(const Resolver *resolver, SymbolKind kind, Name name, int offset)
{
    Resolver home = *resolver;

    home.scope = scope_of_unit(resolver->scope);
    /* An undeclared variable in a specification can only be the host's, whose statements have not
     * been resolved yet. */
    if (resolver->in_specification && kind == SYMBOL_VARIABLE && is_internal(home.scope->unit) &&
        home.scope->names->completion != FINISHED)
        home.scope = home.scope->parent;

    Symbol *symbol = symbol_new(&home, kind, name, offset);

    scope_add(home.scope, symbol);
    return symbol;
}

const Type *scope_implicit_type(Scope *scope, Name name)
{
    const SourceOptions *options = scope->names->options;
    int letter = name[0] - 'a';

    for (; scope; scope = scope->parent) {
        TypeSpec *spec = letter >= 0 && letter < LETTERS ? scope->names->implicit[letter] : NULL;

        if (spec) {
            Resolver resolver = resolver_in(scope, scope->unit->first);

            resolver.in_specification = true;
            return type_resolve(&resolver, spec, NULL);
        }
        if (scope->names->implicit_none)
            return NULL;
        if (scope->unit && (scope->unit->interface_body || scope->unit->kind == UNIT_SUBMODULE))
            break;
    }
    if (options->implicit_none)
        return NULL;
    return type_default(options, name[0] >= 'i' && name[0] <= 'n' ? TYPE_INTEGER : TYPE_REAL);
}
