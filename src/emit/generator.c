#include "emit/generator.h"

#include "analysis/reduction.h"

bool variable_has_flag(const Variable *variable)
{
    return variable->last_value == LAST_ASSIGNMENT ||
           (variable->category == CLASS_REDUCTION && reduction_compares(variable->reduction));
}

bool variable_is_local(const Variable *variable)
{
    return object_is_scalar(variable->object) && variable->category > CLASS_SHARED &&
           variable->category != CLASS_ORDERED_SUM;
}

bool parameter_is_opaque(const Parameter *parameter)
{
    BaseType base = parameter->object->leaf->type->base;

    return base == TYPE_DERIVED || base == TYPE_CHARACTER;
}

static bool has_part(const Outline *outline, const Variable *variable)
{
    if (outline->facts && variable->object == outline->facts->loop->variable)
        return false;
    return variable->category == CLASS_REDUCTION || variable->category == CLASS_INDUCTION ||
           (variable_is_local(variable) && variable->last_value);
}

static void add_arguments(Generator *generator, const Parameter *parameter)
{
    const Variable *variable = parameter->variable;
    bool ordered = variable->category == CLASS_ORDERED_SUM;
    bool wanted[] = {[ARGUMENT_ORIGINAL] = parameter->reach != REACH_NONE,
                     [ARGUMENT_PART] = has_part(generator->outline, variable),
                     [ARGUMENT_FLAG] = variable_has_flag(variable),
                     [ARGUMENT_TERMS] = ordered,
                     [ARGUMENT_SUBSCRIPTS] = ordered && parameter->object->leaf->rank};

    for (ArgumentKind kind = ARGUMENT_ORIGINAL; kind <= ARGUMENT_SUBSCRIPTS; kind++)
        if (wanted[kind])
            VEC_PUSH(generator->arena, &generator->arguments, ((Argument){kind, parameter}));
}

Generator generator_new(Arena *arena, const Outline *outline, const char *name)
{
    Generator generator = {arena,
                           outline,
                           outline->unit->tree->source->options,
                           name,
                           ARENA_ARRAY(arena, const char *, outline->parameters.count),
                           .taken = g_hash_table_new(g_str_hash, g_str_equal)};

    VEC_EACH (parameter, outline->parameters) {
        generator.names[parameter->object->id] =
            generator_fresh_name(&generator, parameter->object->leaf->name);
        add_arguments(&generator, parameter);
    }
    return generator;
}

void generator_free(Generator *generator)
{
    g_hash_table_destroy(generator->taken);
}

const char *generator_fresh_name(Generator *generator, Name wanted)
{
    const char *name = arena_printf(generator->arena, "%.48s_", wanted);

    for (int number = 2; g_hash_table_contains(generator->taken, name); number++)
        name = arena_printf(generator->arena, "%.48s_%d_", wanted, number);
    g_hash_table_add(generator->taken, (gpointer)name);
    return name;
}

const char *generator_object_name(const Generator *generator, const Object *object,
                                  const char *suffix)
{
    return arena_printf(generator->arena, "%s%s", generator->names[object->id], suffix);
}

const char *generator_input_name(const Generator *generator, const Atom *atom)
{
    int place = 0;

    while (generator->outline->inputs.items[place] != atom)
        place++;
    return arena_printf(generator->arena, "kapok_bound%d", place + 1);
}

const char *generator_runtime_name(const Generator *generator, const char *name)
{
    return arena_printf(generator->arena, "kapok_%s%s", name,
                        generator->options->no_underscoring ? "_" : "");
}

const char *comma_joined(Arena *arena, const char *list, const char *item)
{
    return *list && *item ? arena_printf(arena, "%s, %s", list, item) : *list ? list : item;
}

/* Adding a negative zero changes nothing, not even a negative zero. */
const char *reduction_identity(Printer *printer, const Variable *variable)
{
    const Type *type = variable->object->leaf->type;

    switch (variable->reduction) {
    case REDUCE_SUM:
        if (type->base == TYPE_INTEGER)
            return "0";
        return type->base == TYPE_REAL ? "-0.0" : "(-0.0, -0.0)";
    case REDUCE_PRODUCT:
        return "1";
    case REDUCE_IEOR:
        return "0";
    case REDUCE_EQV:
    case REDUCE_NEQV:
        return print_logical(printer, variable->reduction == REDUCE_EQV, type->kind);
    default:
        return NULL;
    }
}

const Value *load_subscript(Values *values, const Atom *load, int dimension)
{
    const Value *subscript = load->args[dimension + 1];

    if (load->number != LOAD_CLAMPED)
        return subscript;
    return value_min(values, value_max(values, subscript, load->object->lower[dimension]),
                     load->object->upper[dimension]);
}
