/* Declarations in kernels, and the clones of callees. */
#include "emit/generator.h"

enum { LARGEST_ON_STACK = 1 << 15 };

void declare_object(Scribe *scribe, Lines *lines, const Object *object, const char *name)
{
    Printer *printer = &scribe->printer;
    const char *shape = "";

    for (int d = 0; d < object->leaf->rank; d++) {
        const char *upper = object->upper[d] ? print_value(printer, object->upper[d]) : "*";
        shape = comma_joined(printer->arena, shape,
                             value_is(object->lower[d], 1)
                                 ? upper
                                 : arena_printf(printer->arena, "%s:%s",
                                                print_value(printer, object->lower[d]), upper));
    }
    lines_add(lines, "%s :: %s%s%s%s", scribe_type(scribe, object->leaf->type), name,
              *shape ? "(" : "", shape, *shape ? ")" : "");
}

void declare_originals(Scribe *scribe, Lines *lines)
{
    const Outline *outline = scribe->generator->outline;

    VEC_EACH (input, outline->inputs)
        lines_add(lines, "integer(8) :: %s", generator_input_name(scribe->generator, *input));
    for (int arrays = 0; arrays < 2; arrays++)
        VEC_EACH (parameter, outline->parameters)
            if (parameter->reach && (parameter->object->leaf->rank > 0) == arrays)
                declare_object(scribe, lines, parameter->object,
                               scribe_original(scribe, parameter->object));
}

/* A large array that was static goes to the heap, not to a thread's stack. */
static bool moves_to_heap(const Symbol *symbol)
{
    if (symbol->generated)
        return symbol->rank;
    return symbol->is_static && !symbol->initialized && symbol->shape == SHAPE_EXPLICIT &&
           symbol->size > LARGEST_ON_STACK;
}

static const char *attributes_of(Arena *arena, const Symbol *symbol)
{
    static const char *const intents[] = {"", ", intent(in)", ", intent(out)", ", intent(inout)"};

    return arena_printf(arena, "%s%s%s%s%s", intents[symbol->intent],
                        symbol->optional ? ", optional" : "", symbol->by_value ? ", value" : "",
                        symbol->contiguous ? ", contiguous" : "",
                        symbol->allocatable || moves_to_heap(symbol) ? ", allocatable" : "");
}

static void declare_local(Scribe *scribe, Lines *lines, Lines *start, const Symbol *symbol)
{
    Arena *arena = scribe->printer.arena;
    const char *name = scribe_local(scribe, symbol), *type = scribe_type(scribe, symbol->type);
    const char *shape = scribe_shape(scribe, symbol);

    if (moves_to_heap(symbol)) {
        lines_add(start, "allocate (%s%s)", name, shape);
        shape = print_deferred_shape(arena, symbol->rank);
    }
    lines_add(lines, "%s%s :: %s%s%s%s", type, attributes_of(arena, symbol), name, shape,
              symbol->value ? " = " : "",
              symbol->value ? print_expr(&scribe->printer, symbol->value) : "");
}

static bool is_local(const Scribe *scribe, const Expr *item)
{
    while (item->kind == EXPR_IMPLIED_DO)
        item = item->args.items[0];
    VEC_EACH (local, scribe->locals)
        if (*local == designator_root(item))
            return true;
    return false;
}

static void repeat_data(Scribe *scribe, Lines *lines)
{
    VEC_EACH (group, scribe->clone->unit->scope->data) {
        bool needed = false;
        VEC_EACH (item, (*group)->items)
            needed |= is_local(scribe, *item);
        const char *items = needed ? print_list(&scribe->printer, &(*group)->items) : NULL;
        if (items)
            lines_add(lines, "data %s /%s/", items,
                      print_list(&scribe->printer, &(*group)->values));
    }
}

/* A jump that cannot be taken may name a label that was not printed. */
static void define_missing_labels(Scribe *scribe, Lines *body)
{
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);

    VEC_EACH (stmt, scribe->labelled)
        g_hash_table_add(defined, GINT_TO_POINTER((*stmt)->label));
    VEC_EACH (jump, scribe->jumps)
        VEC_EACH (label, (*jump)->jumps)
            if (g_hash_table_add(defined, GINT_TO_POINTER(*label))) {
                lines_label(body, *label);
                lines_add(body, "continue");
            }
}

static int declaration_round(const Symbol *symbol)
{
    return !symbol->rank                                                    ? 0
           : symbol->shape == SHAPE_ASSUMED || symbol->size != SIZE_UNKNOWN ? 1
                                                                            : 2;
}

void declare_locals(Scribe *scribe, Lines *lines, Lines *body)
{
    Arena *arena = scribe->printer.arena;
    Lines *rounds[] = {lines_new(arena), lines_new(arena), lines_new(arena)};
    Lines *data = lines_new(arena), *start = lines_new(arena);

    if (scribe->clone)
        repeat_data(scribe, data);
    /* Declaring one can add others. */
    for (int i = 0; i < scribe->locals.count; i++)
        declare_local(scribe, rounds[declaration_round(scribe->locals.items[i])], start,
                      scribe->locals.items[i]);
    define_missing_labels(scribe, body);
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++)
        lines_append(lines, rounds[i]);
    lines_append(lines, data);
    lines_append(lines, start);
    lines_append(lines, body);
    scribe->locals.count = scribe->jumps.count = scribe->labelled.count = 0;
}

static void write_clone(Scribe *scribe, Lines *lines, const Clone *clone)
{
    Arena *arena = scribe->printer.arena;
    const Scope *scope = clone->unit->scope;
    const char *dummies = "", *keyword = scope->result ? "function" : "subroutine";
    Lines *body = lines_new(arena);

    scribe->clone = clone;
    scribe->printer.unit = clone->unit;
    scribe->printer.lines = body;
    VEC_EACH (global, clone->globals)
        dummies =
            comma_joined(arena, dummies, generator_object_name(scribe->generator, *global, ""));
    VEC_EACH (dummy, scope->dummies)
        dummies = comma_joined(arena, dummies, scribe_local(scribe, *dummy));
    lines_locate(lines, clone->unit->first->origin.position);
    lines_open(
        lines, "recursive %s %s(%s)%s", keyword, scribe_clone_name(scribe, clone->unit), dummies,
        scope->result ? arena_printf(arena, " result(%s)", scribe_local(scribe, scope->result))
                      : "");
    VEC_EACH (global, clone->globals)
        declare_object(scribe, lines, *global,
                       generator_object_name(scribe->generator, *global, ""));
    print_block(&scribe->printer, clone->unit->body);
    declare_locals(scribe, lines, body);
    lines_close(lines, "end %s", keyword);
}

void write_clones(Scribe *scribe, Lines *lines)
{
    VEC_EACH (clone, scribe->generator->outline->clones)
        write_clone(scribe, lines, clone);
    scribe->clone = NULL;
}
