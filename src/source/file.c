#include "source/file.h"

#include "source/cm_headers.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SAMPLE_BYTES = 4096, MEBIBYTE = 1 << 20 };

const char *file_too_large(Arena *arena)
{
    return arena_printf(arena, "the text is larger than the limit of %d MiB",
                        SOURCE_MAX_BYTES / MEBIBYTE);
}

static const char *check_text(const char *text, size_t length)
{
    Extent content = source_content(text, length);
    size_t sample = MIN((size_t)(content.end - text), (size_t)SAMPLE_BYTES);

    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        return "it is UTF-16 text; save it as UTF-8";
    if (memchr(text, '\0', sample))
        return "it holds NUL bytes, so it is a binary file and not Fortran source";
    const char *carriage_return = memchr(text, '\r', sample);
    if (carriage_return && carriage_return + 1 < content.end && !memchr(text, '\n', length))
        return "its lines end in a carriage return alone; save it with LF or CRLF";
    return NULL;
}

static const char *read_regular(Arena *arena, int descriptor, const char **text, size_t *length)
{
    struct stat status;

    if (fstat(descriptor, &status) != 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file";
    if (status.st_size > SOURCE_MAX_BYTES)
        return file_too_large(arena);
    size_t size = (size_t)status.st_size;
    char *bytes = arena_alloc(arena, size + 1);
    ssize_t got = 0;
    *text = bytes;
    *length = 0;
    while (*length < size && (got = read(descriptor, bytes + *length, size - *length)) > 0)
        *length += (size_t)got;
    return got < 0 ? g_strerror(errno) : check_text(bytes, *length);
}

const char *file_load(Arena *arena, const char *path, const char **text, size_t *length)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (descriptor < 0)
        return g_strerror(errno);
    const char *fault = read_regular(arena, descriptor, text, length);
    close(descriptor);
    return fault;
}

static StringList preprocessor_command(Arena *arena, const SourceOptions *options)
{
    StringList command = {0};

    VEC_EACH (word, options->preprocessor)
        VEC_PUSH(arena, &command, *word);
    if (command.count)
        return command;
    VEC_PUSH(arena, &command, "gfortran");
    VEC_PUSH(arena, &command, "-cpp");
    VEC_EACH (folder, options->include_folders)
        VEC_PUSH(arena, &command, arena_printf(arena, "-I%s", *folder));
    return command;
}

/* Sets `output` to what the command prints, if it succeeds. */
static const char *run(Arena *arena, StringList *command, const char **output)
{
    g_autofree char *printed = NULL;
    g_autofree char *messages = NULL;
    g_autoptr(GError) error = NULL;
    int status;

    VEC_PUSH(arena, command, NULL);
    if (!g_spawn_sync(NULL, (char **)command->items, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                      &printed, &messages, &status, &error))
        return arena_strdup(arena, error->message);
    if (!g_spawn_check_wait_status(status, &error))
        return arena_printf(arena, "the preprocessor failed: %s",
                            *messages ? g_strchomp(messages) : error->message);
    if (strlen(printed) > SOURCE_MAX_BYTES)
        return file_too_large(arena);
    *output = arena_strdup(arena, printed);
    return NULL;
}

static const char *preprocess_path(Arena *arena, SourceFile *source, StringList command,
                                   const char *language, const char *path)
{
    bool like_option = path[0] == '-' || path[0] == '@';

    if (language) {
        VEC_PUSH(arena, &command, "-x");
        VEC_PUSH(arena, &command, language);
    }
    VEC_PUSH(arena, &command, "-E");
    VEC_PUSH(arena, &command, arena_printf(arena, "%s%s", like_option ? "./" : "", path));
    const char *fault = run(arena, &command, &source->text);
    source->length = strlen(source->text);
    source->preprocessed = true;
    return fault;
}

/* Preprocesses `text` as if it were the file's own. */
static const char *preprocess_copy(Arena *arena, SourceFile *source, const GString *text)
{
    StringList command = preprocessor_command(arena, source->options);
    g_autofree char *folder = g_path_get_dirname(source->path), *path = NULL;
    g_autoptr(GError) error = NULL;
    int descriptor = g_file_open_tmp("kapok-XXXXXX", &path, &error);

    if (descriptor < 0)
        return arena_strdup(arena, error->message);
    bool written = write(descriptor, text->str, text->len) == (ssize_t)text->len;
    close(descriptor);
    VEC_PUSH(arena, &command, arena_printf(arena, "-iquote%s", folder));
    const char *fault =
        !written
            ? "a temporary file cannot be written"
            : preprocess_path(arena, source, command,
                              source->form == FORM_FIXED ? "f77-cpp-input" : "f95-cpp-input", path);
    unlink(path);
    /* Until the copy's own first line, the output has only markers that name the copy. */
    for (const char *at; !fault && (at = strstr(source->text, path));) {
        source->text = at + strcspn(at, "\n") + 1;
        source->length = strlen(source->text);
    }
    source->needs_expansion = true;
    return fault;
}

const char *file_preprocess(Arena *arena, SourceFile *source, const char *language)
{
    g_autoptr(GString) converted = source_is_cm_fortran(source) ? cm_headers_convert(source) : NULL;

    if (converted)
        return preprocess_copy(arena, source, converted);
    return preprocess_path(arena, source, preprocessor_command(arena, source->options), language,
                           source->path);
}

static const char *find_in(Arena *arena, const char *folder, const char *name)
{
    bool as_written = g_path_is_absolute(name) || strcmp(folder, ".") == 0;
    g_autofree char *path = as_written ? g_strdup(name) : g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS) ? arena_strdup(arena, path) : NULL;
}

/* The compiler has a folder of its own for these. */
static const char *find_with_compiler(Arena *arena, const SourceOptions *options, const char *name)
{
    static const char *const shipped[] = {"omp_lib.h", "openacc_lib.h", NULL};
    StringList command = preprocessor_command(arena, options);
    const char *folder = "";

    if (!g_strv_contains(shipped, name))
        return NULL;
    VEC_PUSH(arena, &command, "-print-file-name=finclude");
    if (run(arena, &command, &folder))
        return NULL;
    return find_in(arena, arena_strndup(arena, folder, strcspn(folder, "\n")), name);
}

/* gfortran looks beside the file that it was given, not beside the one with the INCLUDE line. */
const char *file_find_included(Arena *arena, const SourceFile *source, const char *name)
{
    g_autofree char *own_folder = g_path_get_dirname(source->path);
    const char *path = find_in(arena, own_folder, name);

    VEC_EACH (folder, source->options->include_folders)
        path = path ? path : find_in(arena, *folder, name);
    const char *header = !path && source_is_cm_fortran(source) ? cm_header_name(arena, name) : NULL;
    if (header)
        return file_find_included(arena, source, header);
    return path ? path : find_with_compiler(arena, source->options, name);
}
