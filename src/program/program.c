/* The whole program: the order of resolution, external names, and what escapes. */
#include "program/resolver.h"

#include <string.h>

GHashTable *program_new_table(Program *program)
{
    GHashTable *table = g_hash_table_new(NULL, NULL);

    g_ptr_array_add(program->globals->tables, table);
    return table;
}

Program *program_new(Arena *arena, Diagnostics *diagnostics)
{
    Program *program = ARENA_NEW(arena, Program);
    Globals *globals = ARENA_NEW(arena, Globals);

    *program = (Program){.arena = arena, .diagnostics = diagnostics, .globals = globals};
    globals->tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    globals->procedures = program_new_table(program);
    globals->modules = program_new_table(program);
    globals->intrinsic_modules = program_new_table(program);
    globals->commons = program_new_table(program);
    globals->limits = program_new_table(program);
    globals->suppliable = program_new_table(program);
    globals->declaring = program_new_table(program);
    return program;
}

void program_free(Program *program)
{
    g_ptr_array_unref(program->globals->tables);
}

static void number_unit(Program *program, Unit *unit)
{
    unit->id = program->units.count;
    VEC_PUSH(program->arena, &program->units, unit);
}

static void add_unit(Program *program, Unit *unit)
{
    number_unit(program, unit);
    VEC_EACH (contained, unit->contained)
        add_unit(program, *contained);
}

void program_add(Program *program, Tree *tree)
{
    VEC_PUSH(program->arena, &program->trees, tree);
    VEC_EACH (unit, tree->units)
        add_unit(program, *unit);
}

void program_add_declarations(Program *program, Tree *tree)
{
    g_hash_table_add(program->globals->declaring, tree);
    program->globals->exposed = true;
    VEC_EACH (unit, tree->units)
        if ((*unit)->kind == UNIT_MODULE || (*unit)->kind == UNIT_SUBMODULE) {
            module_register(program, *unit);
            number_unit(program, *unit);
        }
}

static void register_procedure(Program *program, Unit *unit, Scope *file)
{
    GHashTable *procedures = program->globals->procedures;
    Resolver resolver = resolver_in(file, unit->first);
    SymbolList symbols = {0};

    unit_name_procedures(&resolver, unit, &symbols);
    VEC_EACH (symbol, symbols) {
        Name name = (*symbol)->name;

        (*symbol)->unit = unit;
        g_hash_table_insert(procedures, (void *)name,
                            g_hash_table_contains(procedures, name) ? NULL : *symbol);
    }
}

static void register_tree(Program *program, const Tree *tree)
{
    Scope *file = scope_new(program, tree->source->options, NULL, NULL);

    VEC_EACH (unit, tree->units)
        if ((*unit)->kind == UNIT_MODULE || (*unit)->kind == UNIT_SUBMODULE)
            module_register(program, *unit);
        else if ((*unit)->kind == UNIT_SUBROUTINE || (*unit)->kind == UNIT_FUNCTION)
            register_procedure(program, *unit, file);
    VEC_EACH (stmt, tree->loose_directives)
        directive_resolve(file, *stmt);
}

static const char *label_of(const Symbol *procedure)
{
    const Expr *bind = procedure_binding(procedure);

    return bind ? binding_label(bind, procedure->name) : NULL;
}

void program_link_external(Program *program, Symbol *procedure)
{
    const Symbol *global = g_hash_table_lookup(program->globals->procedures, procedure->name);
    const char *label = label_of(procedure);

    if (label)
        VEC_PUSH(program->arena, &program->globals->binding_labels, label);
    if (!global || global->bind_c != procedure->bind_c ||
        (global->bind_c && (!label || g_strcmp0(label, label_of(global)) != 0)))
        return;
    procedure->definition = global->details->body;
    procedure->entry = global->entry;
    procedure->details->global = global;
    VEC_PUSH(program->arena, &program->globals->callable, procedure);
}

/* The symbol that holds what is known of all the names of one procedure. */
static const Symbol *canonical(const Symbol *symbol)
{
    const Unit *unit = symbol->definition;

    return unit && unit->scope && unit->scope->self ? unit->scope->self : symbol;
}

static void expose(const Symbol *symbol)
{
    if (symbol) {
        symbol->details->escapes = true;
        canonical(symbol)->details->escapes = true;
    }
}

void program_expose_external(Program *program, Name name)
{
    expose(g_hash_table_lookup(program->globals->procedures, name));
}

const Unit *scope_find_external(const Scope *scope, Name name)
{
    const Symbol *symbol = g_hash_table_lookup(scope->names->program->globals->procedures, name);

    return symbol ? symbol->definition : NULL;
}

static void inherit_failure(Unit *unit)
{
    if (unit->host && unit->host->unreadable && !unit->unreadable) {
        unit->unreadable = unit->host->unreadable;
        unit->unreadable_at = unit->host->unreadable_at;
    }
}

static void declare_unit(Program *program, Unit *unit)
{
    inherit_failure(unit);
    unit_collect(program, unit, unit->host ? unit->host->scope : NULL);
    if (!unit->unreadable)
        scope_complete(unit->scope);
}

static void expose_hosts(Program *program, const Unit *unreadable)
{
    program->globals->exposed = true;
    for (const Unit *host = unreadable->host; host; host = host->host)
        if (host->scope)
            VEC_EACH (symbol, host->scope->symbols)
                expose(*symbol);
}

static void settle_callable(Symbol *procedure)
{
    if (procedure->definition && procedure->definition->unreadable) {
        if (procedure->interface == procedure->definition)
            procedure->interface = NULL;
        procedure->definition = NULL;
        procedure->entry = NULL;
        procedure->details->global = NULL;
    }
    if (procedure->details->escapes || procedure->bind_c)
        expose(procedure);
    if (!procedure->interface)
        procedure->interface = procedure->definition;
}

static void settle(Program *program)
{
    VEC_EACH (unit, program->units) {
        inherit_failure(*unit);
        if ((*unit)->unreadable)
            expose_hosts(program, *unit);
    }
    VEC_EACH (procedure, program->globals->callable)
        settle_callable(*procedure);
    VEC_EACH (label, program->globals->binding_labels)
        program_note_foreign_symbol(program, *label);
    VEC_EACH (common, program->commons) {
        (*common)->foreign |= program->globals->exposed;
        VEC_EACH (member, (*common)->members)
            (*member)->threadprivate |= (*common)->threadprivate;
    }
}

void program_resolve(Program *program)
{
    SymbolList *callable = &program->globals->callable;

    VEC_EACH (tree, program->trees)
        register_tree(program, *tree);
    VEC_EACH (unit, program->units)
        declare_unit(program, *unit);
    for (int i = 0; i < callable->count; i++)
        symbol_complete(callable->items[i]);
    VEC_EACH (unit, program->units) {
        inherit_failure(*unit);
        if (!(*unit)->unreadable)
            unit_resolve_statements(*unit);
    }
    settle(program);
    layouts_read(program);
}

static void note_global(Program *program, Name name)
{
    Storage *common = g_hash_table_lookup(program->globals->commons, name);

    if (common)
        common->foreign = true;
    program_expose_external(program, name);
}

/* `member` is NULL for the module's equivalenced variables. */
static void note_module_member(Program *program, Name module, Name member)
{
    const UnitList *units = g_hash_table_lookup(program->globals->modules, module);

    for (int i = 0; units && i < units->count; i++) {
        const Scope *scope = units->items[i]->scope;
        const Symbol *symbol = scope && member ? scope_own(scope, member) : NULL;

        if (symbol)
            expose(symbol->kind == SYMBOL_GENERIC ? symbol->details->homonym : symbol);
        if (scope && !member)
            VEC_EACH (each, scope->symbols)
                if ((*each)->storage)
                    (*each)->storage->foreign = true;
    }
}

void program_note_foreign_symbol(Program *program, const char *linker_name)
{
    const char *member = strstr(linker_name, "_MOD_"), *equivalence = strstr(linker_name, ".eq.");
    size_t length = strlen(linker_name);

    VEC_PUSH(program->arena, &program->foreign_symbols, arena_strdup(program->arena, linker_name));
    if (member && member > linker_name + 1 && g_str_has_prefix(linker_name, "__")) {
        note_module_member(program,
                           name_intern(linker_name + 2, (size_t)(member - linker_name - 2)),
                           name_of(member + strlen("_MOD_")));
    } else if (equivalence) {
        note_module_member(program, name_intern(linker_name, (size_t)(equivalence - linker_name)),
                           NULL);
    } else if (strcmp(linker_name, "__BLNK__") == 0) {
        note_global(program, name_of(""));
    } else {
        /* The flags decide whether no, one or two underscores follow a name. */
        note_global(program, name_intern(linker_name, length));
        for (int i = 0; i < 2 && length > 1 && linker_name[length - 1] == '_'; i++)
            note_global(program, name_intern(linker_name, --length));
    }
}

/* Whether code in other files could name it. */
static bool is_global(const Symbol *symbol)
{
    const Unit *unit = symbol->unit;

    if (symbol->storage && symbol->storage->common)
        return true;
    if (!unit || unit->kind == UNIT_SUBMODULE)
        return true;
    if (unit->kind == UNIT_MODULE)
        return !symbol->is_private || symbol->details->exported || symbol->storage ||
               symbol->in_namelist || unit->scope->names->has_separate_procedures;
    return symbol->kind == SYMBOL_PROCEDURE && !(symbol->definition && symbol->definition->host);
}

bool program_symbol_escapes(const Program *program, const Symbol *symbol)
{
    bool open = !program->closed || program->globals->exposed;

    if (symbol->kind == SYMBOL_UNKNOWN || symbol->details->escapes || symbol->bind_c ||
        symbol->target || symbol->address_taken || (symbol->storage && symbol->storage->foreign))
        return true;
    if (canonical(symbol) != symbol && program_symbol_escapes(program, canonical(symbol)))
        return true;
    return open && is_global(symbol);
}
