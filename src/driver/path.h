/* The names of files. */
#ifndef KAPOK_DRIVER_PATH_H
#define KAPOK_DRIVER_PATH_H

#include "driver/text.h"

const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);
/* The name with its suffix replaced. */
const char *path_rename(Arena *arena, const char *path, const char *suffix);
/* Whether the path names a device, pipe or folder, which cannot be replaced like a file. */
bool path_is_special(const char *path);

#endif
