/* Byte strings, and whole files of them. */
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
Text text_copy(Arena *arena, const char *data, size_t length);
/* Moves a string, which may be NULL, into the arena. */
Text text_take(Arena *arena, GString *string);
/* The text ends with a NUL. It is none, with errno set, if the file cannot be read. */
Text text_read(Arena *arena, const char *path);
/* Replaces the file whole or not at all, keeping its mode and links to it. Sets errno. */
bool text_write(Text text, const char *path);
bool text_equal(Text left, Text right);

/* SHA-256, in hexadecimal. */
const char *text_hash(Arena *arena, Text text);

/* Moves a string of GLib's, which may be NULL, into the arena. */
const char *string_take(Arena *arena, char *string);

#endif
