#include "driver/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Text text_of(const char *string)
{
    return (Text){string, string ? strlen(string) : 0};
}

Text text_copy(Arena *arena, const char *data, size_t length)
{
    return (Text){arena_strndup(arena, length ? data : "", length), length};
}

Text text_take(Arena *arena, GString *string)
{
    if (!string)
        return (Text){0};
    Text text = text_copy(arena, string->str, string->len);
    g_string_free(string, TRUE);
    return text;
}

Text text_read(Arena *arena, const char *path)
{
    g_autofree char *data = NULL;
    size_t length = 0;

    return g_file_get_contents(path, &data, &length, NULL) ? text_copy(arena, data, length)
                                                           : (Text){0};
}

static bool write_and_close(Text text, int descriptor)
{
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");

    if (!stream)
        return false;
    bool written = fwrite(text.data, 1, text.length, stream) == text.length;
    return fclose(stream) == 0 && written;
}

/* Signals wait, so that no temporary file is left behind. */
static bool replace_file(Text text, const char *path, const struct stat *old)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_build_filename(folder, ".kapok-XXXXXX", NULL);
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    bool done = write_and_close(text, descriptor) &&
                (!old || chmod(temporary, old->st_mode & 07777) == 0) &&
                rename(temporary, path) == 0;
    int cause = errno;
    if (!done && descriptor >= 0)
        unlink(temporary);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return done;
}

bool text_write(Text text, const char *path)
{
    struct stat old;

    if (stat(path, &old) != 0)
        return replace_file(text, path, NULL);
    if (!S_ISREG(old.st_mode))
        return write_and_close(text, open(path, O_WRONLY | O_CLOEXEC));
    g_autofree char *target = realpath(path, NULL);
    return target && replace_file(text, target, &old);
}

bool text_equal(Text left, Text right)
{
    return left.data && right.data && left.length == right.length &&
           memcmp(left.data, right.data, left.length) == 0;
}

const char *text_hash(Arena *arena, Text text)
{
    return string_take(arena, g_compute_checksum_for_data(G_CHECKSUM_SHA256,
                                                          (const guchar *)text.data, text.length));
}

const char *string_take(Arena *arena, char *string)
{
    const char *copy = string ? arena_strdup(arena, string) : NULL;

    g_free(string);
    return copy;
}
