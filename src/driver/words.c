#include "driver/words.h"

#include <stdlib.h>
#include <string.h>

void words_add(Arena *arena, StringList *words, ...)
{
    va_list more;

    va_start(more, words);
    for (const char *word; (word = va_arg(more, const char *));)
        VEC_PUSH(arena, words, word);
    va_end(more);
}

void words_append(Arena *arena, StringList *words, StringList more)
{
    VEC_EACH (word, more)
        VEC_PUSH(arena, words, *word);
}

bool words_contain(StringList words, const char *word)
{
    VEC_EACH (each, words)
        if (g_str_equal(*each, word))
            return true;
    return false;
}

static int compare_words(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void words_sort(StringList *words)
{
    int kept = 0;

    if (words->count)
        qsort(words->items, words->count, sizeof *words->items, compare_words);
    for (int i = 0; i < words->count; i++)
        if (!kept || !g_str_equal(words->items[kept - 1], words->items[i]))
            words->items[kept++] = words->items[i];
    words->count = kept;
}
