#include "base/arena.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_BLOCK = 4096, LARGEST_BLOCK = 1 << 14, ALIGNMENT = 8 };

struct Arena {
    GSList *blocks;
    char *next;
    size_t room, block_size;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);

    arena->block_size = FIRST_BLOCK;
    return arena;
}

void arena_free(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    g_free(arena);
}

static char *add_block(Arena *arena, size_t size)
{
    arena->blocks = g_slist_prepend(arena->blocks, g_malloc0(size));
    return arena->blocks->data;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room) {
        if (size > arena->block_size / 2)
            return add_block(arena, size);
        arena->next = add_block(arena, arena->block_size);
        arena->room = arena->block_size;
        arena->block_size = MIN(2 * arena->block_size, (size_t)LARGEST_BLOCK);
    }
    arena->next += size;
    arena->room -= size;
    return arena->next - size;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(Arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);

    return arena_strdup(arena, text);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *vec_reserve(Arena *arena, void *items, int count, int *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = MAX(2, 2 * count);
    void *grown = arena_alloc(arena, (size_t)*capacity * item_size);
    return count ? memcpy(grown, items, (size_t)count * item_size) : grown;
}
