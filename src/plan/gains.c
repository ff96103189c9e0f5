/* Whether one plan of a file is enough better than another to compile the file again. */
#include "plan/outline.h"

int outline_hindrances(const Outline *outline)
{
    int count = 0;

    VEC_EACH (parameter, outline->parameters) {
        const Value *end = parameter->footprint.high;
        count += (parameter->is_rival && (!end || end->depth)) +
                 parameter->twins.count * outline->parameters.count;
        count += object_may_have_gaps(parameter->object) && !parameter->may_be_packed;
    }
    return count;
}

const char *plan_gains(Arena *arena, const FilePlan *plan)
{
    g_autoptr(GString) gains = g_string_new(NULL);

    for (int i = 0; i < plan->loops.count; i++) {
        const Outline *outline = plan->loops.items[i].outline;
        if (outline)
            g_string_append_printf(gains, "%d%c%d ", i, outline->facts ? 'p' : 's',
                                   outline_hindrances(outline));
    }
    return arena_strdup(arena, gains->str);
}

bool plan_gains_include(const char *gains, const char *others)
{
    g_auto(GStrv) had = g_strsplit(gains, " ", -1);
    g_auto(GStrv) wanted = g_strsplit(others, " ", -1);
    char **next = wanted;

    for (char **gain = had; *gain && *next; gain++)
        next += g_str_equal(*gain, *next);
    return !*next;
}
