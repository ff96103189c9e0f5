#include "driver/gather.h"

#include "driver/jobs.h"
#include "source/file.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

typedef struct Gathered {
    const char *path;
    StringList flags;
} Gathered;

typedef struct Gathering {
    Arena *arena;
    const char *compiler, *here;
    StringList flags; /* of the command line */
    VEC(Gathered) files;
    GHashTable *known;
    gint has_openmp;
} Gathering;

static void add_file(Gathering *gathering, const char *path, StringList flags)
{
    if (g_hash_table_add(gathering->known, g_canonicalize_filename(path, gathering->here)))
        VEC_PUSH(gathering->arena, &gathering->files, ((Gathered){path, flags}));
}

/* Hidden entries and links to folders are passed over. */
static bool add_folder(Gathering *gathering, const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    StringList paths = {0};
    bool readable = true;

    if (!listing)
        return !driver_fail(STATUS_USAGE, "%s: %s", folder, g_strerror(errno));
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
        if (*name != '.')
            VEC_PUSH(gathering->arena, &paths,
                     string_take(gathering->arena,
                                 g_str_equal(folder, ".") && *name != '-' && *name != '@'
                                     ? g_strdup(name)
                                     : g_build_filename(folder, name, NULL)));
    words_sort(&paths);
    VEC_EACH (path, paths) {
        if (source_has_fortran_suffix(*path) && g_file_test(*path, G_FILE_TEST_IS_REGULAR))
            add_file(gathering, *path, (StringList){0});
        else if (g_file_test(*path, G_FILE_TEST_IS_DIR) &&
                 !g_file_test(*path, G_FILE_TEST_IS_SYMLINK))
            readable &= add_folder(gathering, *path);
    }
    return readable;
}

/* A path of a database's entry; relative if it lies below the current folder. */
static const char *locate(const Gathering *gathering, const char *path, const char *folder)
{
    const char *full = string_take(gathering->arena, g_canonicalize_filename(path, folder));
    size_t length = strlen(gathering->here);
    bool below = g_str_has_prefix(full, gathering->here) && full[length] == '/' &&
                 !strchr("-@", full[length + 1]);

    return below ? full + length + 1 : full;
}

/* A database is data: neither its compiler nor a plug-in that it names is ever run. */
static bool shapes_reading(const char *word)
{
    return g_regex_match_simple("^-(D|U|cpp$|nocpp$|std=|f(?!plugin|pre-include))", word, 0, 0);
}

static StringList flags_of_entry(const Gathering *gathering, StringList words, const char *folder)
{
    Arena *arena = gathering->arena;
    const Invocation *invocation = invocation_parse(arena, gathering->compiler, words);
    StringList flags = {0};

    VEC_EACH (argument, invocation->arguments) {
        bool searches =
            argument->role == ROLE_MODULE_FOLDER || g_str_has_prefix(argument->word, "-I");
        if (searches && argument->value)
            words_add(arena, &flags, "-I", locate(gathering, argument->value, folder), NULL);
        else if (shapes_reading(argument->word))
            argument_spell(arena, argument, &flags);
    }
    return flags;
}

static StringList words_of_entry(Arena *arena, const json_t *entry)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *command = json_string_value(json_object_get(entry, "command"));
    g_auto(GStrv) parts = NULL;
    StringList words = {0};

    for (size_t i = 1; i < json_array_size(arguments); i++)
        if (json_is_string(json_array_get(arguments, i)))
            VEC_PUSH(arena, &words,
                     arena_strdup(arena, json_string_value(json_array_get(arguments, i))));
    if (!arguments && command && g_shell_parse_argv(command, NULL, &parts, NULL))
        for (char **part = parts + 1; *part; part++)
            VEC_PUSH(arena, &words, arena_strdup(arena, *part));
    return words;
}

static bool add_entry(Gathering *gathering, const json_t *entry, const char *database)
{
    const char *file = json_string_value(json_object_get(entry, "file"));
    const char *directory = json_string_value(json_object_get(entry, "directory"));

    if (!file || !directory)
        return !driver_fail(STATUS_USAGE, "%s: an entry lacks its file or directory", database);
    g_autofree char *base = g_canonicalize_filename(path_folder(gathering->arena, database), NULL);
    g_autofree char *folder = g_canonicalize_filename(directory, base);
    if (source_has_fortran_suffix(file))
        add_file(gathering, locate(gathering, file, folder),
                 flags_of_entry(gathering, words_of_entry(gathering->arena, entry), folder));
    return true;
}

static bool add_database(Gathering *gathering, const char *path)
{
    json_error_t error;
    json_t *entries = json_load_file(path, 0, &error);
    bool sound = json_is_array(entries);

    if (!sound)
        driver_fail(STATUS_USAGE, "%s:%d: %s", path, entries ? 1 : MAX(error.line, 1),
                    entries ? "expected a list of compile commands" : error.text);
    for (size_t i = 0; sound && i < json_array_size(entries); i++)
        sound = add_entry(gathering, json_array_get(entries, i), path);
    json_decref(entries);
    return sound;
}

static bool has_sentinel(const char *text, size_t length)
{
    for (const char *at = text; (at = memchr(at, '$', length - (size_t)(at - text))); at++)
        if (at > text && strchr("!cC*", at[-1]) && g_ascii_strncasecmp(at, "$omp", 4) == 0)
            return true;
    return false;
}

/* The text as saved is searched, because #ifdef _OPENMP may hide the directives. */
static void look_for_openmp(void *data, int index)
{
    Gathering *gathering = data;
    const char *path = gathering->files.items[index].path;
    Arena *arena = arena_new();
    Text text = {0};

    if (!g_atomic_int_get(&gathering->has_openmp) &&
        !file_load(arena, path, &text.data, &text.length) && has_sentinel(text.data, text.length))
        g_atomic_int_set(&gathering->has_openmp, true);
    arena_free(arena);
}

static const Input *load_file(Loader *loader, const Gathering *gathering, const Gathered *file)
{
    Arena *arena = gathering->arena;
    StringList words = {0};

    if (gathering->has_openmp)
        words_add(arena, &words, "-fopenmp", NULL);
    words_append(arena, &words, file->flags);
    words_append(arena, &words, gathering->flags);
    words_add(arena, &words, file->path, NULL);
    const Invocation *invocation = invocation_parse(arena, gathering->compiler, words);
    return loader_add_file(loader, invocation,
                           &invocation->arguments.items[invocation->arguments.count - 1]);
}

/* Files without flags of their own share their options, which are costly to work out. */
static void load_files(Loader *loader, const Gathering *gathering)
{
    const SourceOptions *usual = NULL;

    VEC_EACH (file, gathering->files) {
        if (file->flags.count)
            load_file(loader, gathering, file);
        else if (usual)
            loader_add_path(loader, file->path, usual);
        else
            usual = load_file(loader, gathering, file)->options;
    }
}

static bool add_operand(Gathering *gathering, const char *word)
{
    if (g_file_test(word, G_FILE_TEST_IS_DIR))
        return add_folder(gathering, word);
    if (g_str_has_suffix(word, ".json"))
        return add_database(gathering, word);
    add_file(gathering, word, (StringList){0});
    return true;
}

bool gather_sources(Loader *loader, const Invocation *invocation)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *here = g_get_current_dir();
    Gathering gathering = {invocation->arena, invocation->compiler, here,
                           invocation_select(invocation, ROLES_ALL & ~ROLES_INPUT), .known = known};

    VEC_EACH (argument, invocation->arguments)
        if (argument->role & ROLES_INPUT && !add_operand(&gathering, argument->word))
            return false;
    if (!gathering.files.count)
        return !driver_fail(STATUS_USAGE, "no Fortran files found");
    jobs_run(look_for_openmp, &gathering, gathering.files.count, "searching");
    load_files(loader, &gathering);
    return true;
}
