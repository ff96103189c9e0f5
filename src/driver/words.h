/* Lists of words, such as commands and symbols. */
#ifndef KAPOK_DRIVER_WORDS_H
#define KAPOK_DRIVER_WORDS_H

#include "base/arena.h"

#include <glib.h>
#include <stdbool.h>

void words_add(Arena *arena, StringList *words, ...) G_GNUC_NULL_TERMINATED;
void words_append(Arena *arena, StringList *words, StringList more);
bool words_contain(StringList words, const char *word);
/* Sorts the words and drops repeats. */
void words_sort(StringList *words);

#endif
