#include "base/arena.h"

#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { FIRST_BLOCK = 4096, USUAL_BLOCK = 1 << 14, ALIGNMENT = 8 };

/* Faults on small pages would take a third of the time that reading a large program does. */
enum { HUGE_PAGE = 1 << 21, LARGE_ARENA = 2 * HUGE_PAGE, HUGE_BLOCK = 8 * HUGE_PAGE };

struct Arena {
    Arena *parent;
    GMutex lock; /* which its children take */
    GSList *blocks;
    char *next;
    size_t room, block_size, total;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);

    g_mutex_init(&arena->lock);
    arena->block_size = FIRST_BLOCK;
    return arena;
}

Arena *arena_new_child(Arena *parent)
{
    Arena *arena = ARENA_NEW(parent, Arena);

    *arena = (Arena){parent, .block_size = FIRST_BLOCK};
    return arena;
}

void arena_free(Arena *arena)
{
    g_assert(!arena->parent);
    g_slist_free_full(arena->blocks, g_free);
    g_mutex_clear(&arena->lock);
    g_free(arena);
}

static char *take_from(Arena *parent, size_t size)
{
    g_mutex_lock(&parent->lock);
    char *block = arena_alloc(parent, size);
    g_mutex_unlock(&parent->lock);
    return block;
}

static char *add_block(Arena *arena, size_t size)
{
    if (arena->parent)
        return take_from(arena->parent, size);
    char *block = g_malloc0(size);
    if (size == HUGE_BLOCK)
        madvise(block + -(uintptr_t)block % HUGE_PAGE, HUGE_BLOCK - HUGE_PAGE, MADV_HUGEPAGE);
    arena->blocks = g_slist_prepend(arena->blocks, block);
    arena->total += size;
    return block;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room) {
        if (arena->total >= LARGE_ARENA)
            arena->block_size = HUGE_BLOCK;
        if (size > arena->block_size / 2)
            return add_block(arena, size);
        arena->next = add_block(arena, arena->block_size);
        arena->room = arena->block_size;
        arena->block_size = MIN(2 * arena->block_size, (size_t)USUAL_BLOCK);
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
