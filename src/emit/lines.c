#include "emit/layout.h"

#include <string.h>

Lines *lines_new(Arena *arena)
{
    Lines *lines = ARENA_NEW(arena, Lines);

    lines->arena = arena;
    return lines;
}

static void add(Lines *lines, LineItem item)
{
    VEC_PUSH(lines->arena, &lines->items, item);
}

__attribute__((format(printf, 4, 0))) static void
add_statement(Lines *lines, bool closes, bool opens, const char *format, va_list arguments)
{
    const char *text = arena_vprintf(lines->arena, format, arguments);

    add(lines, (LineItem){.kind = ITEM_STATEMENT, .text = text, .closes = closes, .opens = opens});
}

#define STATEMENT_ADDER(name, closes, opens)                    \
    void name(Lines *lines, const char *format, ...)            \
    {                                                           \
        va_list arguments;                                      \
                                                                \
        va_start(arguments, format);                            \
        add_statement(lines, closes, opens, format, arguments); \
        va_end(arguments);                                      \
    }

STATEMENT_ADDER(lines_add, false, false)
STATEMENT_ADDER(lines_open, false, true)
STATEMENT_ADDER(lines_close, true, false)
STATEMENT_ADDER(lines_divide, true, true)

static const char *end_of_item(const char *at)
{
    for (int depth = 0; *at && (depth || *at != ','); at++)
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    return at;
}

void lines_fill(Lines *lines, const char *array, int first, const char *rest, const char *list)
{
    for (const char *end; *list; list = end + strspn(end, ", "), first++) {
        end = end_of_item(list);
        const char *item = arena_strndup(lines->arena, list, (size_t)(end - list));
        if (strcmp(item, "0_8") != 0)
            lines_add(lines, "%s(%d%s) = %s", array, first, rest, item);
    }
}

void lines_comment(Lines *lines, const char *text)
{
    add(lines, (LineItem){.kind = ITEM_COMMENT, .text = arena_strdup(lines->arena, text)});
}

void lines_directive(Lines *lines, const char *sentinel, const char *text)
{
    add(lines, (LineItem){.kind = ITEM_STATEMENT,
                          .text = arena_strdup(lines->arena, text),
                          .sentinel = arena_strdup(lines->arena, sentinel)});
}

void lines_label(Lines *lines, int label)
{
    add(lines, (LineItem){.kind = ITEM_LABEL, .label = label});
}

void lines_locate(Lines *lines, Position position)
{
    add(lines, (LineItem){.kind = ITEM_LOCATION, .position = position});
}

void lines_append(Lines *lines, const Lines *more)
{
    for (int i = 0, count = more->items.count; i < count; i++)
        add(lines, more->items.items[i]);
}
