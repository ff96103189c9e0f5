/* USE association. Names are fetched from a module when they are looked up, so a USE costs the
 * same whatever the size of the module. */
#include "program/resolver.h"

#include <string.h>

/* All the USE statements of one scope that name one module. */
typedef struct Use {
    const Scope *module;
    bool whole;
    VEC(Name) renamed;
} Use;

static Name submodule_key(Name ancestor, Name name)
{
    g_autofree char *key = g_strconcat(ancestor, ":", name, NULL);

    return name_of(key);
}

void module_register(Program *program, Unit *unit)
{
    Name key = unit->name;

    if (unit->kind == UNIT_SUBMODULE) {
        if (!unit->heading || !unit->heading->items.count)
            return;
        key = submodule_key(unit->heading->items.items[0]->name, unit->name);
    }

    UnitList *units = g_hash_table_lookup(program->globals->modules, key);

    if (units) {
        program->globals->exposed = true;
    } else {
        units = ARENA_NEW(program->arena, UnitList);
        g_hash_table_insert(program->globals->modules, (void *)key, units);
    }
    VEC_PUSH(program->arena, units, unit);
}

static bool same_text(const Unit *left, const Unit *right)
{
    if (left->unreadable || right->unreadable ||
        left->last - left->first != right->last - right->first ||
        g_strcmp0(left->tree->source->options->meaning, right->tree->source->options->meaning) != 0)
        return false;
    for (ptrdiff_t i = 0; i <= left->last - left->first; i++)
        if (strcmp(left->first[i].text, right->first[i].text) != 0)
            return false;
    return true;
}

/* A module earlier in the user's own file is the one that the compiler has just written. */
static Unit *choose_module(const UnitList *units, const Unit *user)
{
    for (int i = units->count - 1; i >= 0; i--)
        if (units->items[i]->tree == user->tree && units->items[i]->first < user->first)
            return units->items[i];
    for (int i = 1; i < units->count; i++)
        if (!same_text(units->items[0], units->items[i]))
            return NULL;
    return units->items[0];
}

static Scope *find_module(Program *program, Name key, const Unit *user)
{
    const UnitList *units = g_hash_table_lookup(program->globals->modules, key);
    Unit *module = units ? choose_module(units, user) : NULL;

    if (!module || module->unreadable)
        return NULL;
    unit_collect(program, module, NULL);
    if (!module->scope->names->collected)
        return NULL; /* it uses itself */
    scope_complete(module->scope);
    return module->unreadable ? NULL : module->scope;
}

Scope *module_parent(Program *program, const Unit *submodule)
{
    const ExprList *names = &submodule->heading->items;
    Name key = names->items[0]->name;

    if (names->count > 1)
        key = submodule_key(key, names->items[1]->name);
    return find_module(program, key, submodule);
}

void scope_hide(Scope *scope, unsigned hides)
{
    scope->names->hides |= hides;
    if (hides & HIDES_ALL)
        scope->uses_unknown_module = true;
}

void program_limit_module(Program *program, Name module, StringList names)
{
    GHashTable *limit = program_new_table(program);

    VEC_EACH (name, names)
        g_hash_table_add(limit, (void *)name_of(*name));
    g_hash_table_insert(program->globals->limits, (void *)module, limit);
}

static void hide_limited(Scope *scope, GHashTable *limit)
{
    VEC_EACH (known, scope->names->limits)
        if (*known == limit)
            return;
    VEC_PUSH(scope->names->program->arena, &scope->names->limits, limit);
    scope->uses_unknown_module = true;
}

static void hide_unknown(const Resolver *resolver, Name module)
{
    const Globals *globals = resolver->program->globals;
    GHashTable *limit = g_hash_table_lookup(globals->limits, module);

    if (limit && !g_hash_table_contains(globals->modules, module))
        hide_limited(resolver->scope, limit);
    else
        scope_hide(resolver->scope, HIDES_ALL);
}

bool scope_may_hide(const Scope *scope, Name name)
{
    unsigned hides = scope->names->hides;

    VEC_EACH (limit, scope->names->limits)
        if (g_hash_table_contains(*limit, name) || g_str_has_suffix(name, ")"))
            return true;

    return (hides & HIDES_ALL) || ((hides & HIDES_IEEE) && g_str_has_prefix(name, "ieee_")) ||
           ((hides & HIDES_OMP) &&
            (g_str_has_prefix(name, "omp_") || name_is(name, "openmp_version"))) ||
           ((hides & HIDES_ACC) &&
            (g_str_has_prefix(name, "acc_") || name_is(name, "openacc_version")));
}

bool scope_may_import(const Scope *scope, Name name)
{
    return scope && (scope_may_hide(scope, name) || scope_may_import(scope->parent, name));
}

void module_set_access(const Resolver *resolver, Name name, const Expr *attribute)
{
    Names *names = resolver->scope->names;

    if (!names->access)
        names->access = program_new_table(resolver->program);
    g_hash_table_insert(names->access, (void *)name, (void *)attribute_name(attribute));
}

bool module_keeps_private(const Scope *scope, Name name)
{
    Name access = scope->names->access ? g_hash_table_lookup(scope->names->access, name) : NULL;

    return access ? name_is(access, "private") : scope->names->private_by_default;
}

static Symbol *exported(const Scope *module, Name name)
{
    return module_keeps_private(module, name) ? NULL : scope_local(module, name);
}

static void absorb(Arena *arena, Symbol *generic, Symbol *part)
{
    if (part->kind != SYMBOL_GENERIC) {
        generic->details->homonym = part;
        return;
    }
    if (part->details->homonym)
        generic->details->homonym = part->details->homonym;

    int known = generic->members.count;

    VEC_EACH (member, part->members) {
        int at = 0;

        while (at < known && generic->members.items[at] != *member)
            at++;
        if (at == known)
            VEC_PUSH(arena, &generic->members, *member);
    }
}

/* What one name means when two modules supply it. Unless one is generic, they are the same
 * entity or the name is never referenced. */
static Symbol *merge(const Scope *scope, Symbol *left, Symbol *right)
{
    if (!left || !right || left == right)
        return left ? left : right;
    if (left->kind != SYMBOL_GENERIC && right->kind != SYMBOL_GENERIC)
        return left->kind == SYMBOL_UNKNOWN ? right : left;

    Resolver resolver = resolver_in((Scope *)scope, NULL);
    Symbol *generic = symbol_new(&resolver, SYMBOL_GENERIC, left->name, 0);

    generic->position = left->position;
    generic->details->progress = FINISHED;
    absorb(resolver.arena, generic, left);
    absorb(resolver.arena, generic, right);
    if (left->kind == SYMBOL_UNKNOWN || right->kind == SYMBOL_UNKNOWN)
        VEC_PUSH(resolver.arena, &generic->members, left->kind == SYMBOL_UNKNOWN ? left : right);
    return generic;
}

static bool supplies(const Use *use, Name name)
{
    VEC_EACH (renamed, use->renamed)
        if (*renamed == name)
            return false;
    return use->whole;
}

Symbol *module_import(const Scope *scope, Name name)
{
    Names *names = scope->names;
    void *found;

    if (!names->imported || !g_hash_table_contains(names->program->globals->suppliable, name))
        return NULL;
    if (g_hash_table_lookup_extended(names->imported, name, NULL, &found))
        return found;

    Symbol *symbol = g_hash_table_lookup(names->listed, name);

    VEC_EACH (use, names->uses)
        if (supplies(*use, name))
            symbol = merge(scope, symbol, exported((*use)->module, name));
    g_hash_table_insert(names->imported, (void *)name, symbol);
    return symbol;
}

static Use *use_of(const Resolver *resolver, const Scope *module)
{
    Names *names = resolver->scope->names;

    VEC_EACH (use, names->uses)
        if ((*use)->module == module)
            return *use;

    Use *use = ARENA_NEW(resolver->arena, Use);

    use->module = module;
    VEC_PUSH(resolver->arena, &names->uses, use);
    return use;
}

static Scope *module_named(const Resolver *resolver, const Declaration *use)
{
    if (declaration_attribute(use, "intrinsic"))
        return intrinsic_module(resolver, use->name);
    if (g_hash_table_contains(resolver->program->globals->modules, use->name) ||
        declaration_attribute(use, "non_intrinsic"))
        return find_module(resolver->program, use->name, resolver->scope->unit);
    return intrinsic_module(resolver, use->name);
}

static void import_listed(const Resolver *resolver, Use *use, const Entity *entity)
{
    GHashTable *listed = resolver->scope->names->listed;
    Name remote = entity->value ? entity->value->name : entity->name;
    Symbol *symbol = use ? exported(use->module, remote) : NULL;

    if (use && entity->value)
        VEC_PUSH(resolver->arena, &use->renamed, remote);
    if (!symbol)
        symbol = symbol_new(resolver, SYMBOL_UNKNOWN, entity->name, entity->offset);
    symbol = merge(resolver->scope, g_hash_table_lookup(listed, entity->name), symbol);
    g_hash_table_insert(listed, (void *)entity->name, symbol);
    g_hash_table_add(resolver->program->globals->suppliable, (void *)entity->name);
}

void module_use(const Resolver *resolver, const Declaration *statement)
{
    Names *names = resolver->scope->names;
    const Scope *module = module_named(resolver, statement);
    Use *use = module ? use_of(resolver, module) : NULL;

    if (!names->imported) {
        names->imported = program_new_table(resolver->program);
        names->listed = program_new_table(resolver->program);
    }
    if (!module)
        resolver->program->globals->exposed = true;
    VEC_EACH (entity, statement->entities)
        import_listed(resolver, use, *entity);
    if (declaration_attribute(statement, "only"))
        return;
    if (!use) {
        hide_unknown(resolver, statement->name);
        return;
    }
    use->whole = true;
    if (module->names->private_by_default)
        return;
    scope_hide(resolver->scope, module->names->hides);
    VEC_EACH (limit, module->names->limits)
        hide_limited(resolver->scope, *limit);
}
