#include "driver/build.h"

#include "driver/binary.h"
#include "driver/scratch.h"
#include "emit/emit.h"

#include <errno.h>
#include <string.h>

enum { NOTE_TYPE = 0x4b };

/* An ELF note: the lengths of its owner's name and its contents, its type, and those two. */
static Text note_of(Arena *arena, const char *digest)
{
    static const char owner[8] = "Kapok";
    const guint32 header[] = {strlen(owner) + 1, strlen(digest), NOTE_TYPE};
    GString *note = g_string_new_len((const char *)header, sizeof header);

    g_string_append_len(note, owner, sizeof owner);
    return text_take(arena, g_string_append(note, digest));
}

/* Returns what went wrong, or NULL. */
static const char *add_note(Driver *driver, Arena *arena, const Record *record, const char *object,
                            const char *const *weakened)
{
    const char *note = scratch_path(driver, arena, "note");
    Process process = {.captures = true};

    if (!text_write(note_of(arena, record->digest), note))
        return g_strerror(errno);
    words_add(arena, &process.words, "objcopy", "--add-section",
              arena_printf(arena, BINARY_NOTE_SECTION "=%s", note), NULL);
    for (; weakened && *weakened; weakened++)
        words_add(arena, &process.words, "--weaken-symbol", *weakened, NULL);
    words_add(arena, &process.words, object, NULL);
    return process_run(arena, &process) == 0 ? NULL : process_complaint(arena, &process);
}

/* The note is added to a copy, so that the user's object is never half written. */
const char *build_note_object(Driver *driver, const Record *record, const char *object)
{
    Arena *arena = driver->arena;
    const char *copy = scratch_path(driver, arena, "noted.o");
    Text text = text_read(arena, object);

    if (!text.data || !text_write(text, copy))
        return g_strerror(errno);
    const char *failure = add_note(driver, arena, record, copy, NULL);
    if (failure)
        return failure;
    text = text_read(arena, copy);
    return text.data && text_write(text, object) ? NULL : g_strerror(errno);
}

Build *build_new(Driver *driver, const Record *record, Text text, ModuleFiles modules)
{
    Arena *arena = driver->arena;
    Build *build = ARENA_NEW(arena, Build);

    *build = (Build){.record = record,
                     .compiler = record_compiler(driver, record),
                     .text = text,
                     .modules = modules,
                     .runtime_symbols = emit_runtime_symbols(record_options(driver, record)),
                     .object = scratch_path(driver, arena, path_rename(arena, record->path, ".o"))};
    build->key =
        variant_hash(arena, g_variant_new("(***)", string_to_variant(record->digest),
                                          text_to_variant(text), modules_to_variant(modules)));
    return build;
}

static bool fail(Build *build, const char *what, const char *why)
{
    g_snprintf(build->failure, sizeof build->failure, "%s: %s", what, why);
    return false;
}

/* A folder so deep that no INCLUDE line can climb out of the build's own. */
static const char *work_folder(Arena *arena, const Build *build)
{
    GString *folder = g_string_new(path_folder(arena, build->object));
    guint deepest = 1;

    VEC_EACH (file, build->record->includes) {
        g_auto(GStrv) parts = g_strsplit(file->name, "..", -1);
        deepest = MAX(deepest, g_strv_length(parts));
    }
    while (deepest--)
        g_string_append(folder, "/.in");
    return text_take(arena, folder).data;
}

static bool place(Arena *arena, Build *build, const char *folder, const char *name, Text text)
{
    const char *path = arena_printf(arena, "%s/%s", folder, name);

    if (!text.data)
        return fail(build, name, "no longer in the cache");
    if (g_path_is_absolute(name))
        return text_equal(text, text_read(arena, name)) || fail(build, name, "changed since");
    return (g_mkdir_with_parents(path_folder(arena, path), 0700) == 0 && text_write(text, path)) ||
           fail(build, name, g_strerror(errno));
}

static bool lay_out(const Driver *driver, Arena *arena, Build *build, const char *folder)
{
    VEC_EACH (file, build->record->includes)
        if (!place(arena, build, folder, file->name, (Text){file->text, file->length}))
            return false;
    VEC_EACH (module, build->modules)
        if (!place(arena, build, folder, module->name,
                   cache_get(&driver->cache, arena, "module", module->hash)))
            return false;
    return place(arena, build, folder, path_name(build->record->path), build->text);
}

/* Link-time optimization would lose the note, and make weak names strong again. */
static StringList command(Arena *arena, const Build *build, const char *folder)
{
    const Record *record = build->record;
    const char *name = path_name(record->path);
    StringList words = {0};

    words_add(arena, &words, record->compiler, NULL);
    /* Added code moves the loops, and a short one that falls across two cache lines can lose a
     * tenth of its speed. The user's own choice comes later, and wins. */
    if (build->compiler->is_gnu)
        words_add(arena, &words, "-falign-loops=64:48:16", NULL);
    words_append(arena, &words, record->flags);
    if (*record->folder && build->compiler->is_gnu)
        words_add(arena, &words,
                  arena_printf(arena, "-fdebug-prefix-map=%s=%s", folder, record->folder), NULL);
    words_add(arena, &words, build->compiler->is_gnu ? "-fno-diagnostics-show-caret" : "-w",
              "-fno-lto", "-nocpp", "-c", "-x", "f95",
              strchr("-@", *name) ? arena_printf(arena, "./%s", name) : name, "-o", build->object,
              NULL);
    return words;
}

/* Those that GCC gives without being asked, and not under -fsyntax-only. */
static bool has_optimizer_warning(const Process *process)
{
    return g_regex_match_simple("\\[-W(aggressive-loop|stringop-|free-nonheap|alloc-size|"
                                "return-local-addr)",
                                process->errors.data, G_REGEX_RAW, 0);
}

bool build_drew_warnings(const Driver *driver, const char *key)
{
    return cache_get(&driver->cache, driver->arena, "warned", key).data;
}

/* With the runtime's names weak, the object links without it, and then runs serially. */
static bool compile(Driver *driver, Arena *arena, Build *build)
{
    const char *folder = work_folder(arena, build);
    Process process = {.words = command(arena, build, folder), .folder = folder, .captures = true};

    words_add(arena, &process.environment, "LC_ALL=C",
              arena_printf(arena, "TMPDIR=%s", driver->scratch), NULL);
    if (!lay_out(driver, arena, build, folder))
        return false;
    if (process_run(arena, &process) != 0)
        return fail(build, "the compiler rejected generated code",
                    process_complaint(arena, &process));
    const char *failure =
        add_note(driver, arena, build->record, build->object, build->runtime_symbols);
    if (failure)
        return fail(build, "cannot mark the object", failure);
    Text object = text_read(arena, build->object);
    if (binary_kind(object) != BINARY_OBJECT)
        return fail(build, "the compiler made no usable object", "64-bit ELF is needed");
    if (has_optimizer_warning(&process))
        cache_put(&driver->cache, "warned", build->key, text_of(""));
    cache_put(&driver->cache, "object", build->key, object);
    driver_note(driver, "%s: compiled with parallel loops", build->record->path);
    return true;
}

bool build_restore(const Driver *driver, Arena *arena, const char *key, const char *path)
{
    Text object = cache_get(&driver->cache, arena, "object", key);

    return object.data && text_write(object, path);
}

bool build_run(Driver *driver, Build *build)
{
    Arena *arena = arena_new();
    bool built =
        build_restore(driver, arena, build->key, build->object) || compile(driver, arena, build);

    arena_free(arena);
    return built;
}
