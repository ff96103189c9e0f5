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

static Text text_copy(Arena *arena, const char *data, size_t length)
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

const char *variant_hash(Arena *arena, GVariant *value)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);

    return text_hash(arena, (Text){g_variant_get_data(held), g_variant_get_size(held)});
}

GVariant *text_to_variant(Text text)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, text.data, text.length, 1);
}

GVariant *string_to_variant(const char *string)
{
    return text_to_variant(text_of(string));
}

GVariant *words_to_variant(StringList words)
{
    GVariantBuilder list;

    g_variant_builder_init(&list, G_VARIANT_TYPE_BYTESTRING_ARRAY);
    VEC_EACH (word, words)
        g_variant_builder_add_value(&list, string_to_variant(*word));
    return g_variant_builder_end(&list);
}

Text variant_text(Arena *arena, GVariant *tuple, int index)
{
    g_autoptr(GVariant) member = g_variant_get_child_value(tuple, index);

    return text_copy(arena, g_variant_get_data(member), g_variant_get_size(member));
}

StringList variant_words(Arena *arena, GVariant *tuple, int index)
{
    g_autoptr(GVariant) member = g_variant_get_child_value(tuple, index);
    StringList words = {0};

    for (int i = 0; i < (int)g_variant_n_children(member); i++)
        VEC_PUSH(arena, &words, variant_text(arena, member, i).data);
    return words;
}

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

const char *string_take(Arena *arena, char *string)
{
    const char *copy = string ? arena_strdup(arena, string) : NULL;

    g_free(string);
    return copy;
}
