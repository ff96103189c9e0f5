/* Byte strings, lists of words, hashes, and their stored forms. */
#ifndef KAPOK_DRIVER_TEXT_H
#define KAPOK_DRIVER_TEXT_H

#include "base/arena.h"

#include <glib.h>
#include <stdbool.h>

/* `data` is NULL for no text at all. */
typedef struct Text {
    const char *data;
    size_t length;
} Text;

Text text_of(const char *string);
/* Moves a string, which may be NULL, into the arena. */
Text text_take(Arena *arena, GString *string);
/* The text ends with a NUL. It is none, with errno set, if the file cannot be read. */
Text text_read(Arena *arena, const char *path);
/* Replaces the file whole or not at all, keeping its mode and links to it. Sets errno. */
bool text_write(Text text, const char *path);
bool text_equal(Text left, Text right);

/* SHA-256, in hexadecimal. */
const char *text_hash(Arena *arena, Text text);
/* Consumes a floating value. */
const char *variant_hash(Arena *arena, GVariant *value);

/* These make floating values of types "ay" and "aay". */
GVariant *text_to_variant(Text text);
GVariant *string_to_variant(const char *string);
GVariant *words_to_variant(StringList words);
/* These copy a member of a tuple into the arena. */
Text variant_text(Arena *arena, GVariant *tuple, int index);
StringList variant_words(Arena *arena, GVariant *tuple, int index);

void words_add(Arena *arena, StringList *words, ...) G_GNUC_NULL_TERMINATED;
void words_append(Arena *arena, StringList *words, StringList more);
bool words_contain(StringList words, const char *word);
/* Sorts the words and drops repeats. */
void words_sort(StringList *words);

const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);
/* The name with its suffix replaced. */
const char *path_rename(Arena *arena, const char *path, const char *suffix);
/* Whether the path names a device, pipe or folder, which cannot be replaced like a file. */
bool path_is_special(const char *path);

/* Moves a string of GLib's, which may be NULL, into the arena. */
const char *string_take(Arena *arena, char *string);

#endif
