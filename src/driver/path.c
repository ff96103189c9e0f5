#include "driver/path.h"

#include <string.h>
#include <sys/stat.h>

const char *path_folder(Arena *arena, const char *path)
{
    return string_take(arena, g_path_get_dirname(path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

const char *path_rename(Arena *arena, const char *path, const char *suffix)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');

    return arena_printf(arena, "%.*s%s", (int)(dot ? dot - name : (int)strlen(name)), name, suffix);
}

bool path_is_special(const char *path)
{
    struct stat status;

    return g_str_equal(path, "-") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}
