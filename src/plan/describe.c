/* What `explain` says of a loop that is shared out as it is. */
#include "plan/interleave.h"

#include <string.h>

static void add_name(Arena *arena, LoopPlan *plan, const char *name)
{
    VEC_EACH (known, plan->transformations)
        if (strcmp(*known, name) == 0)
            return;
    VEC_PUSH(arena, &plan->transformations, name);
}

static const char *name_of_class(const Variable *variable)
{
    bool scalar = object_is_scalar(variable->object);

    switch (variable->category) {
    case CLASS_PRIVATE:
        if (variable->object->root->generated)
            return NULL;
        return scalar ? "private" : variable->rehearsed ? "rehearsed-array" : "private-array";
    case CLASS_INDUCTION:
        return variable->induction->atom ? "nested-counter" : "induction";
    case CLASS_WRAP_AROUND:
        return "wrap-around";
    case CLASS_REDUCTION:
        return scalar ? "reduction" : "array-reduction";
    case CLASS_ORDERED_SUM:
        return "ordered-sum";
    default:
        return variable->in_turn ? "pipelined" : NULL;
    }
}

static void name_transformations(Arena *arena, LoopPlan *plan)
{
    static const char *const lasts[] = {NULL, "last-value", "conditional-last-value", "location"};
    static const char *const tests[] = {"run-time-test", "range-test", "distinct-test"};
    const Outline *outline = plan->outline;

    VEC_EACH (parameter, outline->parameters) {
        const Variable *variable = parameter->variable;
        const char *names[] = {
            variable->object == outline->facts->loop->variable ? NULL : name_of_class(variable),
            lasts[variable->last_value], variable->first_value ? "first-value" : NULL,
            parameter->is_rival ? "overlap-test" : NULL, variable->directive ? "directive" : NULL};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            if (names[i])
                add_name(arena, plan, names[i]);
    }
    VEC_EACH (test, outline->tests)
        add_name(arena, plan, tests[test->kind]);
    if (outline->owners)
        add_name(arena, plan, "layout");
    if (outline->interleavings.count)
        add_name(arena, plan, "interleaving");
    if (outline->trace->calls.count)
        add_name(arena, plan, outline->clones.count ? "clone" : "call");
    if (outline->trace->error_branches.count)
        add_name(arena, plan, "error-branch");
}

void plan_describe_parallel(Arena *arena, LoopPlan *plan)
{
    const ArrayRun *run = plan->outline->run;
    bool iterates = !run || run->is_nest;
    g_autoptr(GString) text =
        g_string_new(iterates ? "threads share its iterations" : "threads share its elements");

    VEC_EACH (parameter, plan->outline->parameters) {
        const char *name = name_of_class(parameter->variable);
        if (name && parameter->object != plan->outline->facts->loop->variable)
            g_string_append_printf(text, "; %s %s", name, object_name(arena, parameter->object));
    }
    for (int i = 0; run && i < run->transformations.count; i++) {
        add_name(arena, plan, arena_strdup(arena, run->transformations.items[i]));
        g_string_append_printf(text, "%s%s", i ? ", " : "; with ", run->transformations.items[i]);
    }
    VEC_EACH (interleaving, plan->outline->interleavings)
        g_string_append_printf(text, "; %d iterations of line %d run in step", INTERLEAVED,
                               stmt_position((*interleaving)->facts->loop->stmt).line);
    name_transformations(arena, plan);
    VEC_EACH (name, plan->transformations)
        if (g_str_has_suffix(*name, "-test") || strcmp(*name, "directive") == 0 ||
            strcmp(*name, "layout") == 0)
            g_string_append_printf(text, "; by %s", *name);
    plan->status = LOOP_PARALLEL;
    plan->reason = arena_strdup(arena, text->str);
}
