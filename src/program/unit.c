/* The scope of a program unit: its heading, its ENTRYs and the procedures it contains. */
#include "program/resolver.h"

static bool has_prefix(const Unit *unit, const char *prefix)
{
    return unit->heading && declaration_attribute(unit->heading, prefix);
}

static bool is_separate(const Unit *unit)
{
    return unit->kind == UNIT_MODULE_PROCEDURE || has_prefix(unit, "module");
}

const char *binding_label(const Expr *bind, Name name)
{
    if (bind->args.count < 2)
        return name;
    return bind->args.items[1]->kind == EXPR_STRING ? bind->args.items[1]->text : NULL;
}

const Expr *procedure_binding(const Symbol *procedure)
{
    const Unit *body = procedure->details->body;
    const Declaration *heading = body ? body->heading : NULL;

    if (body && procedure->entry && !body->interface_body)
        heading = procedure->entry->declaration;
    return heading ? declaration_attribute(heading, "bind") : NULL;
}

static bool only_declares(const Resolver *resolver, const Unit *unit)
{
    return g_hash_table_contains(resolver->program->globals->declaring, unit->tree);
}

static Symbol *name_procedure(const Resolver *resolver, Unit *unit, Stmt *entry)
{
    Resolver here = *resolver;
    Name name = entry ? entry->name : unit->name;

    here.source = entry ? entry->source : unit->first;

    Symbol *symbol =
        unit->host ? scope_declare(&here, name, 0) : symbol_new(&here, SYMBOL_PROCEDURE, name, 0);

    symbol->kind = SYMBOL_PROCEDURE;
    symbol->entry = entry;
    symbol->details->body = unit;
    symbol->bind_c = !unit->unreadable && procedure_binding(symbol);
    if (!unit->interface_body && !only_declares(resolver, unit)) {
        symbol->definition = unit;
        VEC_PUSH(resolver->arena, &resolver->program->globals->callable, symbol);
    }
    return symbol;
}

void unit_name_procedures(const Resolver *resolver, Unit *unit, SymbolList *symbols)
{
    VEC_PUSH(resolver->arena, symbols, name_procedure(resolver, unit, NULL));
    if (unit->unreadable)
        return;
    for (Stmt *stmt = unit->body; stmt; stmt = stmt->next)
        if (stmt->kind == STMT_ENTRY)
            VEC_PUSH(resolver->arena, symbols, name_procedure(resolver, unit, stmt));
}

static Symbol *specific_named(const Scope *scope, Name name)
{
    Symbol *symbol = scope_lookup(scope, name);

    return symbol && symbol->kind == SYMBOL_GENERIC ? symbol->details->homonym : symbol;
}

/* The interface that a separate module procedure implements, or NULL. */
static Symbol *separate_interface(const Scope *scope, const Unit *unit)
{
    Symbol *symbol = !unit->unreadable && !unit->interface_body && is_separate(unit)
                         ? specific_named(scope, unit->name)
                         : NULL;

    return symbol && symbol->details->body && symbol->details->body->interface_body ? symbol : NULL;
}

static void name_contained(const Resolver *resolver, Unit *unit)
{
    Symbol *interface = separate_interface(resolver->scope, unit);
    SymbolList symbols = {0};

    if (!interface) {
        unit_name_procedures(resolver, unit, &symbols);
        return;
    }
    if (only_declares(resolver, unit))
        return;
    interface->definition = interface->details->is_defined ? NULL : unit;
    interface->details->is_defined = true;
    VEC_PUSH(resolver->arena, &resolver->program->globals->callable, interface);
}

/* The symbol that callers see for the unit or one of its ENTRYs. */
static Symbol *own_symbol(const Resolver *resolver, Name name, Stmt *entry)
{
    Unit *unit = resolver->scope->unit;
    Symbol *symbol = NULL;

    if (!unit->host)
        symbol = g_hash_table_lookup(resolver->program->globals->procedures, name);
    else if (!unit->interface_body)
        symbol = specific_named(resolver->scope->parent, name);
    if (symbol && symbol->details->body == unit)
        return symbol;
    symbol = symbol_new(resolver, SYMBOL_PROCEDURE, name, 0);
    symbol->details->body = unit;
    symbol->entry = entry;
    symbol->details->escapes = true;
    return symbol;
}

static void declare_dummies(const Resolver *resolver, const ExprList *names, SymbolList *dummies)
{
    VEC_EACH (item, *names) {
        Symbol *dummy = NULL;

        if ((*item)->kind == EXPR_NAME) {
            dummy = scope_declare(resolver, (*item)->name, (*item)->offset);
            dummy->dummy = true;
        }
        VEC_PUSH(resolver->arena, dummies, dummy);
    }
}

static Symbol *declare_result(const Resolver *resolver, const Declaration *heading, Name name)
{
    const Expr *clause = heading ? declaration_attribute(heading, "result") : NULL;
    Symbol *result = scope_declare(
        resolver, clause && clause->args.count ? clause->args.items[0]->name : name, 0);

    result->result = true;
    if (heading && heading->type)
        result->details->type = heading->type;
    VEC_PUSH(resolver->arena, &resolver->scope->names->results, result);
    return result;
}

static void declare_heading(const Resolver *resolver, Symbol *procedure, const Declaration *heading,
                            const ExprList *dummies)
{
    Details *details = procedure->details;

    declare_dummies(resolver, dummies, &details->dummies);
    if (resolver->scope->unit->kind == UNIT_FUNCTION)
        details->result = declare_result(resolver, heading, procedure->name);
}

static Symbol *clone_argument(const Resolver *resolver, Symbol *original)
{
    Symbol *copy = scope_declare(resolver, original->name, 0);
    Symbol identity = *copy;

    *copy = *original;
    copy->id = identity.id;
    copy->unit = identity.unit;
    copy->details = identity.details;
    copy->details->progress = FINISHED;
    copy->details->signature = original->details->signature;
    return copy;
}

static void rebind(const Resolver *resolver, Symbol *copy, const SymbolList *from, Expr *const *to)
{
    const Bounds *original = copy->bounds;

    copy->length = expr_substitute(resolver, copy->length, from, to);
    if (!original)
        return;
    copy->bounds = ARENA_ARRAY(resolver->arena, Bounds, copy->rank);
    for (int i = 0; i < copy->rank; i++)
        copy->bounds[i] = (Bounds){expr_substitute(resolver, original[i].lower, from, to),
                                   expr_substitute(resolver, original[i].upper, from, to)};
}

/* MODULE PROCEDURE takes its dummies and result from the interface. */
static void inherit_heading(const Resolver *resolver, Symbol *interface)
{
    Scope *scope = resolver->scope;

    symbol_complete(interface);
    if (!interface->interface) {
        resolver_fail(resolver, 0, "the interface of '%s' cannot be read", interface->name);
        return;
    }

    Scope *declared = interface->interface->scope;
    Expr **references = ARENA_ARRAY(resolver->arena, Expr *, declared->dummies.count);

    scope_complete(declared);
    scope->recursive = declared->recursive;
    scope->pure = declared->pure;
    scope->elemental = declared->elemental;
    VEC_EACH (dummy, declared->dummies) {
        Symbol *copy = *dummy ? clone_argument(resolver, *dummy) : NULL;

        references[scope->dummies.count] = copy ? expr_make_reference(resolver, copy, 0) : NULL;
        VEC_PUSH(resolver->arena, &scope->dummies, copy);
    }
    if (declared->result)
        scope->result = clone_argument(resolver, declared->result);
    VEC_EACH (copy, scope->symbols)
        rebind(resolver, *copy, &declared->dummies, references);
}

static void declare_entries(Scope *scope)
{
    for (Stmt *stmt = scope->unit->body; stmt; stmt = stmt->next) {
        if (stmt->kind != STMT_ENTRY)
            continue;

        Resolver resolver = resolver_in(scope, stmt->source);
        Symbol *entry = own_symbol(&resolver, stmt->name, stmt);

        scope->has_entries = true;
        declare_heading(&resolver, entry, stmt->declaration, &stmt->items);
        if (!scope_own(scope, stmt->name))
            scope_bind(scope, stmt->name, entry);
    }
}

static void declare_procedure(const Resolver *resolver, Unit *unit)
{
    Scope *scope = resolver->scope;
    Symbol *interface = separate_interface(scope->parent, unit);
    Symbol *own = own_symbol(resolver, unit->name, NULL);

    scope->self = interface ? interface : own;
    scope->recursive = has_prefix(unit, "recursive");
    scope->elemental = has_prefix(unit, "elemental");
    scope->pure = has_prefix(unit, "pure") || (scope->elemental && !has_prefix(unit, "impure"));
    if (unit->kind != UNIT_MODULE_PROCEDURE) {
        declare_heading(resolver, own, unit->heading, &unit->heading->items);
        scope->dummies = own->details->dummies;
        scope->result = own->details->result;
    } else if (interface) {
        inherit_heading(resolver, interface);
    } else {
        resolver_fail(resolver, 0, "the interface of '%s' is not known", unit->name);
    }
    declare_entries(scope);
    if (!unit->host && !scope_own(scope, unit->name))
        scope_bind(scope, unit->name, own);
}

static bool sees_host(const Unit *unit)
{
    if (!unit->interface_body || is_separate(unit))
        return true;
    STMT_EACH (stmt, unit->body)
        if (stmt->kind == STMT_DECLARATION && stmt->declaration->kind == DECLARATION_IMPORT)
            return true;
    return false;
}

static void extend_module(Scope *scope)
{
    Program *program = scope->names->program;

    scope->parent = module_parent(program, scope->unit);
    if (scope->parent) {
        scope->uses_unknown_module = scope->parent->uses_unknown_module;
    } else {
        scope_hide(scope, HIDES_ALL);
        program->globals->exposed = true;
    }
}

/* A name in an access statement may be all that a module says of it. */
static void declare_accessible(Scope *scope, const Declaration *declaration)
{
    Resolver resolver = resolver_in(scope, declaration->source);

    if (declaration->kind != DECLARATION_ENTITIES || declaration->type ||
        !(declaration_attribute(declaration, "public") ||
          declaration_attribute(declaration, "private")))
        return;
    VEC_EACH (entity, declaration->entities) {
        Name name = (*entity)->name;

        if (!scope_local(scope, name) && !scope_find(&resolver, name, (*entity)->offset) &&
            !g_str_has_suffix(name, ")"))
            scope_declare(&resolver, name, (*entity)->offset);
    }
}

void unit_collect(Program *program, Unit *unit, Scope *parent)
{
    if (unit->scope || unit->unreadable)
        return;
    unit->scope =
        scope_new(program, unit->tree->source->options, sees_host(unit) ? parent : NULL, unit);

    Resolver resolver = resolver_in(unit->scope, unit->first);

    if (unit->kind == UNIT_SUBMODULE)
        extend_module(unit->scope);
    if (unit->kind == UNIT_SUBROUTINE || unit->kind == UNIT_FUNCTION ||
        unit->kind == UNIT_MODULE_PROCEDURE)
        declare_procedure(&resolver, unit);
    declare_statements(&resolver, unit->body);
    VEC_EACH (contained, unit->contained)
        name_contained(&resolver, *contained);
    if (unit->kind == UNIT_MODULE)
        STMT_EACH (stmt, unit->body)
            if (stmt->kind == STMT_DECLARATION)
                declare_accessible(unit->scope, stmt->declaration);
    unit->scope->names->collected = true;
}

const SymbolList *procedure_dummies(const Symbol *procedure)
{
    const Unit *definition = procedure->definition;

    if (definition && !procedure->entry)
        return &definition->scope->dummies;
    if (procedure->details->global)
        return &procedure->details->global->details->dummies;
    return procedure->details->signature ? &procedure->details->signature->dummies : NULL;
}
