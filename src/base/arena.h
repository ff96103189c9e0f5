/* Memory that is released all at once, and growable arrays inside it. */
#ifndef KAPOK_BASE_ARENA_H
#define KAPOK_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

/* An arena belongs to one thread at a time. */
typedef struct Arena Arena;

Arena *arena_new(void);
/* It is freed only with its parent. Threads may use different children at once, but not the parent.
 */
Arena *arena_new_child(Arena *parent);
void arena_free(Arena *arena);

/* Zeroed memory, aligned for pointers, 64-bit integers and doubles. Never NULL. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)

/* A growable array; all zeros is the empty one. */
#define VEC(Type)            \
    struct {                 \
        Type *items;         \
        int count, capacity; \
    }

/* Returns storage with room for count + 1 items. */
void *vec_reserve(Arena *arena, void *items, int count, int *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#define VEC_PUSH(arena, vec, item)                                                            \
    do {                                                                                      \
        __typeof__(*(vec)->items) pushed_ = (item);                                           \
        (vec)->items =                                                                        \
            vec_reserve(arena, (vec)->items, (vec)->count, &(vec)->capacity, sizeof pushed_); \
        (vec)->items[(vec)->count++] = pushed_;                                               \
    } while (0)

/* Declares `item` as a pointer to each item in turn. The vector must not grow meanwhile. */
#define VEC_EACH(item, vec)                              \
    for (__typeof__(*(vec).items) *(item) = (vec).items; \
         (item) && (item) < (vec).items + (vec).count; (item)++)

typedef VEC(const char *) StringList;

#endif
