/* Getting text from the disk and from the preprocessor. Functions that can fail return what went
 * wrong, or NULL; a text lives in the arena and is followed by a NUL. */
#ifndef KAPOK_SOURCE_FILE_H
#define KAPOK_SOURCE_FILE_H

#include "source/source.h"

const char *file_load(Arena *arena, const char *path, const char **text, size_t *length);

/* Sets source->text. `language` is for the compiler's -x, or NULL to let it go by the suffix. */
const char *file_preprocess(Arena *arena, SourceFile *source, const char *language);

/* The path of the file that an INCLUDE line names, or NULL. */
const char *file_find_included(Arena *arena, const SourceFile *source, const char *name);

const char *file_too_large(Arena *arena);

#endif
