/* The names that the user's variables, constants, types and procedures get in a kernel. */
#include "emit/generator.h"

#include "program/intrinsic.h"

static Scribe *scribe_of(Printer *printer)
{
    return (Scribe *)printer;
}

void scribe_begin(Scribe *scribe, Generator *generator)
{
    Arena *arena = generator->arena;

    *scribe = (Scribe){{arena, lines_new(arena), generator->outline->unit, scribe_expr_hook,
                        scribe_atom_hook, .stmt_hook = scribe_stmt_hook},
                       generator,
                       lines_new(arena),
                       lines_new(arena),
                       .known = g_hash_table_new(NULL, NULL)};
}

void scribe_end(Scribe *scribe)
{
    g_hash_table_destroy(scribe->known);
}

static const char *known_name(const Scribe *scribe, const void *thing)
{
    return g_hash_table_lookup(scribe->known, thing);
}

static const char *give_name(Scribe *scribe, const void *thing, const char *name)
{
    g_hash_table_insert(scribe->known, (gpointer)thing, (gpointer)name);
    return name;
}

static const char *give_fresh_name(Scribe *scribe, const void *thing, Name wanted)
{
    return give_name(scribe, thing, generator_fresh_name(scribe->generator, wanted));
}

static const char *use_from_module(Scribe *scribe, const Symbol *symbol)
{
    const char *name = give_fresh_name(scribe, symbol, symbol->name);

    lines_add(scribe->uses, "use %s, only: %s => %s", symbol->unit->name, name, symbol->name);
    return name;
}

const char *scribe_shape(Scribe *scribe, const Symbol *symbol)
{
    Printer *printer = &scribe->printer;
    const char *shape = "";

    for (int d = 0; d < symbol->rank; d++) {
        Bounds bounds = symbol->bounds[d];
        const char *lower = bounds.lower ? print_expr(printer, bounds.lower) : "";
        const char *upper = bounds.upper                     ? print_expr(printer, bounds.upper)
                            : symbol->shape >= SHAPE_ASSUMED ? ""
                                                             : "*";
        shape = comma_joined(
            printer->arena, shape,
            arena_printf(printer->arena, "%s%s%s", lower, *lower || !*upper ? ":" : "", upper));
    }
    return symbol->rank ? arena_printf(printer->arena, "(%s)", shape) : "";
}

/* The runtime passes bare addresses, so a type with the same components serves as well. */
static const char *declare_type_again(Scribe *scribe, const DerivedType *type)
{
    Arena *arena = scribe->printer.arena;
    Lines *lines = lines_new(arena);
    const char *name = give_fresh_name(scribe, type->symbol, type->name);

    lines_open(lines, "type%s :: %s", type->bind_c ? ", bind(c)" : "", name);
    if (type->sequence)
        lines_add(lines, "sequence");
    VEC_EACH (item, type->components) {
        const Symbol *component = *item;
        const char *own_type = scribe_type(scribe, component->type),
                   *shape = scribe_shape(scribe, component);
        lines_add(lines, "%s%s :: %s%s%s%s", own_type,
                  component->allocatable ? ", allocatable" : "", component->name, shape,
                  component->value ? " = " : "",
                  component->value ? print_expr(&scribe->printer, component->value) : "");
    }
    lines_close(lines, "end type");
    lines_append(scribe->shared, lines);
    return name;
}

static const char *type_name(Scribe *scribe, const DerivedType *type)
{
    const char *name = known_name(scribe, type->symbol);

    if (name)
        return name;
    return outline_can_use_type(scribe->generator->outline, type)
               ? use_from_module(scribe, type->symbol)
               : declare_type_again(scribe, type);
}

const char *scribe_type(Scribe *scribe, const Type *type)
{
    return print_type(scribe->printer.arena, type,
                      type->derived ? type_name(scribe, type->derived) : NULL);
}

/* A module that was compiled under other flags knows best what its constant is. */
static const char *constant_name(Scribe *scribe, const Symbol *constant)
{
    const char *name = known_name(scribe, constant);
    const SourceOptions *options = constant->unit ? constant->unit->tree->source->options : NULL;
    bool is_foreign =
        options && g_strcmp0(options->meaning, scribe->generator->options->meaning) != 0;

    if (name)
        return name;
    if ((is_foreign || !constant->value) && outline_can_use(scribe->generator->outline, constant))
        return use_from_module(scribe, constant);
    if (!constant->value)
        return constant->name;
    const char *type = scribe_type(scribe, constant->type), *shape = scribe_shape(scribe, constant);
    /* Its value may ask for its own shape. */
    name = give_fresh_name(scribe, constant, constant->name);
    scribe->open_constants++;
    const char *value = print_expr(&scribe->printer, constant->value);
    scribe->open_constants--;
    lines_add(scribe->shared, "%s, parameter :: %s%s = %s", type, name, shape, value);
    return name;
}

const char *scribe_local(Scribe *scribe, const Symbol *symbol)
{
    const char *name = known_name(scribe, symbol);
    bool listed = symbol->associate;

    VEC_EACH (local, scribe->locals)
        listed |= *local == symbol;
    if (!listed)
        VEC_PUSH(scribe->printer.arena, &scribe->locals, symbol);
    return name ? name : give_fresh_name(scribe, symbol, symbol->name);
}

static bool clone_takes(const Clone *clone, const Object *object)
{
    VEC_EACH (global, clone->globals)
        if (*global == object)
            return true;
    return false;
}

/* The variable of an implied DO in a constant must be declared before that constant. */
static const char *index_in_constant(Scribe *scribe, const Symbol *index)
{
    if (!known_name(scribe, index))
        lines_add(scribe->shared, "%s :: %s", scribe_type(scribe, index->type),
                  give_fresh_name(scribe, index, index->name));
    return known_name(scribe, index);
}

static const char *variable_name(Scribe *scribe, const Symbol *symbol)
{
    const Object *object = trace_find_symbol(scribe->generator->outline->trace, symbol);

    if (scribe->open_constants && symbol->in_construct && !symbol->rank)
        return index_in_constant(scribe, symbol);
    if (!object || (scribe->clone && !clone_takes(scribe->clone, object)))
        return scribe_local(scribe, symbol);
    return strands_name(scribe, object);
}

static int path_length(const Expr *path)
{
    return path ? 1 + path_length(path->base) : 0;
}

static const char *component_name(Scribe *scribe, const Expr *expr)
{
    const Object *object =
        scribe->clone ? NULL : trace_find_object(scribe->generator->outline->trace, expr);

    if (!object || !object->path || path_length(object->path) != path_length(expr))
        return NULL;
    return generator_object_name(scribe->generator, object, "");
}

const char *scribe_clone_name(Scribe *scribe, const Unit *unit)
{
    const char *name = known_name(scribe, unit);

    return name ? name : give_fresh_name(scribe, unit, unit->name);
}

static const char *call_of_clone(Scribe *scribe, const Expr *call, const Clone *clone)
{
    Arena *arena = scribe->printer.arena;
    const SymbolList *dummies = &clone->unit->scope->dummies;
    const char **keywords = ARENA_ARRAY(arena, const char *, call->args.count);
    const char *arguments = "";

    VEC_EACH (global, clone->globals)
        arguments =
            comma_joined(arena, arguments, generator_object_name(scribe->generator, *global, ""));
    for (int i = 0; i < MIN(dummies->count, call->args.count); i++) {
        keywords[i] = known_name(scribe, dummies->items[i]);
        keywords[i] = keywords[i]
                          ? keywords[i]
                          : give_fresh_name(scribe, dummies->items[i], dummies->items[i]->name);
    }
    arguments =
        comma_joined(arena, arguments, print_arguments(&scribe->printer, &call->args, keywords));
    return arena_printf(arena, "%s(%s)", scribe_clone_name(scribe, clone->unit), arguments);
}

static const char *procedure_name(Scribe *scribe, const Expr *call)
{
    const Symbol *procedure = call->symbol;
    bool in_module = outline_can_use(scribe->generator->outline, procedure);
    const void *key = in_module ? (const void *)procedure : procedure->name;
    const char *name = known_name(scribe, key);

    if (name)
        return name;
    if (in_module)
        return use_from_module(scribe, procedure);
    if (call->type->base == TYPE_UNKNOWN)
        lines_add(scribe->shared, "external %s", procedure->name);
    else
        lines_add(scribe->shared, "%s, external :: %s", scribe_type(scribe, call->type),
                  procedure->name);
    return give_name(scribe, key, procedure->name);
}

static const char *call_text(Scribe *scribe, const Expr *call)
{
    const Clone *clone = outline_clone(scribe->generator->outline, call_target(call));

    if (clone)
        return call_of_clone(scribe, call, clone);
    const char *name = procedure_name(scribe, call);
    return arena_printf(scribe->printer.arena, "%s(%s)", name,
                        print_call_arguments(&scribe->printer, call));
}

static bool is_cheap_to_repeat(const Expr *expr)
{
    VEC_EACH (arg, expr->args)
        if (*arg && !is_cheap_to_repeat(*arg))
            return false;
    return expr->kind != EXPR_CALL && (!expr->base || is_cheap_to_repeat(expr->base)) &&
           (expr->kind != EXPR_INTRINSIC ||
            (expr->intrinsic->category == INTRINSIC_ELEMENTAL && expr->intrinsic->cost < 8));
}

/* ANINT and NINT are library calls. In these forms every operation is exact, so they give the same
 * result in any rounding mode; reals from 2**digits upward are whole already. */
static const char *inline_rounding(Scribe *scribe, const Expr *call)
{
    Arena *arena = scribe->printer.arena;
    bool to_real = name_is(call->intrinsic->name, "anint");
    const Expr *argument =
        to_real || name_is(call->intrinsic->name, "nint") ? call->args.items[0] : NULL;
    int kind = argument ? argument->type->kind : 0;
    const SourceOptions *options = scribe->generator->options;

    if (!argument || argument->rank || (kind != 4 && kind != 8) ||
        (to_real && call->type->kind != kind) || call->type->kind > 8 || options->real_4 ||
        options->real_8 || options->traps_floating_point || options->associative_math ||
        !is_cheap_to_repeat(argument))
        return NULL;
    const char *x = arena_printf(arena, "(%s)", print_expr(&scribe->printer, argument));
    if (!to_real)
        return arena_printf(arena, "int(int(%s, 8) + int(2*(%s - int(%s, 8)), 8), %d)", x, x, x,
                            call->type->kind);
    const char *size =
        arena_printf(arena, "min(abs(%s), 2.0_%d**%d)", x, kind, kind == 4 ? 24 : 53);
    return arena_printf(arena, "sign(aint(abs(%s)) + (int(2*%s, 8) - 2*int(%s, 8)), %s)", x, size,
                        size, x);
}

static const char *intrinsic_text(Scribe *scribe, const Expr *call)
{
    const Intrinsic *intrinsic = call->intrinsic;
    const char *name =
        intrinsic->module || !intrinsic_find(call->name) ? intrinsic->name : call->name;
    const char *inlined = inline_rounding(scribe, call);

    if (inlined)
        return inlined;
    if (intrinsic->module && !known_name(scribe, intrinsic))
        lines_add(scribe->uses, "use, intrinsic :: %s, only: %s", intrinsic->module,
                  give_name(scribe, intrinsic, name));
    return arena_printf(scribe->printer.arena, "%s(%s)", name,
                        print_intrinsic_arguments(&scribe->printer, call));
}

const char *scribe_expr_hook(Printer *printer, const Expr *expr)
{
    Scribe *scribe = scribe_of(printer);
    bool foldable = (expr->kind == EXPR_NAME || expr->kind == EXPR_COMPONENT ||
                     expr->kind >= EXPR_ELEMENT || expr->kind == EXPR_PARENTHESES ||
                     (expr->kind == EXPR_UNARY && expr->args.items[0]->kind != EXPR_INTEGER));
    int64_t constant;

    if (!expr->type)
        return NULL;
    if (foldable && expr->type->base == TYPE_INTEGER && constant_integer(expr, &constant))
        return print_integer(printer, constant, expr->type->kind);
    if (foldable && expr->type->base == TYPE_LOGICAL && constant_integer(expr, &constant))
        return print_logical(printer, constant, expr->type->kind);
    switch (expr->kind) {
    case EXPR_NAME:
        return expr->symbol->kind == SYMBOL_CONSTANT ? constant_name(scribe, expr->symbol)
                                                     : variable_name(scribe, expr->symbol);
    case EXPR_COMPONENT:
        return component_name(scribe, expr);
    case EXPR_CALL:
        return call_text(scribe, expr);
    case EXPR_INTRINSIC:
        return intrinsic_text(scribe, expr);
    case EXPR_STRUCTURE:
        return arena_printf(printer->arena, "%s(%s)", type_name(scribe, expr->type->derived),
                            print_list(printer, &expr->args));
    default:
        return NULL;
    }
}

const char *scribe_original(const Scribe *scribe, const Object *object)
{
    const Variable *variable = outline_parameter(scribe->generator->outline, object)->variable;
    bool stands_in = variable_is_local(variable) || variable->category == CLASS_REDUCTION;

    return generator_object_name(scribe->generator, object, stands_in ? "in" : "");
}

const char *scribe_atom_hook(Printer *printer, const Atom *atom)
{
    Scribe *scribe = scribe_of(printer);
    const char *subscripts = "";

    if (atom->kind == ATOM_START)
        return scribe_original(scribe, atom->object);
    if (atom->kind != ATOM_LOAD)
        return generator_input_name(scribe->generator, atom);
    for (int d = 0; d < atom->count - 1; d++)
        subscripts = comma_joined(
            printer->arena, subscripts,
            print_value(printer,
                        load_subscript(scribe->generator->outline->trace->values, atom, d)));
    return arena_printf(printer->arena, "%s(%s)", scribe_original(scribe, atom->object),
                        subscripts);
}

bool scribe_stmt_hook(Printer *printer, const Stmt *stmt)
{
    Scribe *scribe = scribe_of(printer);
    const Trace *trace = scribe->generator->outline->trace;

    if (stmt->label)
        VEC_PUSH(printer->arena, &scribe->labelled, (Stmt *)stmt);
    if (!g_hash_table_contains(trace->reached, stmt) || stmt->kind == STMT_DECLARATION ||
        stmt->kind == STMT_DIRECTIVE)
        return true;
    if (stmt->jumps.count)
        VEC_PUSH(printer->arena, &scribe->jumps, (Stmt *)stmt);
    VEC_EACH (branch, trace->error_branches)
        if (*branch == stmt) {
            lines_add(printer->lines, "call %s()",
                      generator_runtime_name(scribe->generator, "await"));
            break;
        }
    /* Vectors would reorder what the compiler does with two names for one array. */
    if (stmt->kind == STMT_DO && !stmt->name && loop_wants_vector_hint(trace, stmt) &&
        !outline_has_twins(scribe->generator->outline))
        lines_directive(printer->lines, "gcc$", "vector");
    return false;
}
