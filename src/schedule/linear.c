#include "schedule/linear.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

Linear linear_constant(int64_t constant)
{
    return (Linear){.constant = constant};
}

Linear linear_index(int level)
{
    Linear form = {0};

    form.index[level] = 1;
    return form;
}

Linear linear_parameter(int number)
{
    Linear form = {0};

    form.parameter[number] = 1;
    return form;
}

Linear linear_window_low(int window)
{
    return linear_parameter(2 * window);
}

Linear linear_window_high(int window)
{
    return linear_parameter(2 * window + 1);
}

Linear linear_add(Linear left, int64_t factor, Linear right)
{
    left.constant += factor * right.constant;
    for (int i = 0; i < MAX_DEPTH; i++)
        left.index[i] += factor * right.index[i];
    for (int i = 0; i < MAX_PARAMETERS; i++)
        left.parameter[i] += factor * right.parameter[i];
    return left;
}

Linear linear_at_most(Linear left, int64_t gap, Linear right)
{
    right.constant -= gap;
    return linear_add(right, -1, left);
}

Linear linear_substitute(Linear form, int level, Linear replacement)
{
    int64_t factor = form.index[level];

    form.index[level] = 0;
    return linear_add(form, factor, replacement);
}

bool linear_equal(const Linear *left, const Linear *right)
{
    return !memcmp(left, right, sizeof *left);
}

bool linear_is_constant(const Linear *form)
{
    return linear_equal(form, &(Linear){.constant = form->constant});
}

unsigned linear_levels(const Linear *form)
{
    unsigned levels = 0;

    for (int i = 0; i < MAX_DEPTH; i++)
        if (form->index[i])
            levels |= 1U << i;
    return levels;
}

const char *linear_parameter_name(Arena *arena, int number)
{
    if (number >= FIRST_GIVEN)
        return arena_printf(arena, "kapok_p%d", number - FIRST_GIVEN);
    return arena_printf(arena, "kapok_%s%d", number % 2 ? "hi" : "lo", number / 2);
}

static void append_term(GString *text, int64_t coefficient, const char *name)
{
    if (coefficient < 0 || text->len)
        g_string_append_c(text, coefficient < 0 ? '-' : '+');
    if (!name || imaxabs(coefficient) != 1)
        g_string_append_printf(text, "%jd_8%s", imaxabs(coefficient), name ? "*" : "");
    if (name)
        g_string_append(text, name);
}

const char *linear_text(Arena *arena, const Linear *form, const char *const *indices)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (int i = 0; indices && i < MAX_DEPTH; i++)
        if (form->index[i])
            append_term(text, form->index[i], indices[i]);
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (form->parameter[i])
            append_term(text, form->parameter[i], linear_parameter_name(arena, i));
    if (form->constant || !text->len)
        append_term(text, form->constant, NULL);
    return arena_strdup(arena, text->str);
}

const char *linear_extreme(Arena *arena, const char *function, const StringList *texts)
{
    const char *joined = texts->items[0];

    for (int i = 1; i < texts->count; i++) {
        bool repeated = false;
        for (int j = 0; j < i; j++)
            repeated |= !strcmp(texts->items[i], texts->items[j]);
        if (!repeated)
            joined = arena_printf(arena, "%s,%s", joined, texts->items[i]);
    }
    return joined == texts->items[0] ? joined : arena_printf(arena, "%s(%s)", function, joined);
}
