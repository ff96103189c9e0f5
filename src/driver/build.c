#include "driver/build.h"

#include "driver/binary.h"
#include "driver/scratch.h"
#include "emit/emit.h"

#include <errno.h>
#include <string.h>

/* With the runtime's names weak, the object links without it, and then runs serially. */
static Text note_text(Driver *driver, const Record *record)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text,
                    ".pushsection " BINARY_NOTE_SECTION ",\"\",%%note\n"
                    ".balign 4\n.long 6, %zu, 3\n.asciz \"Kapok\"\n.balign 4\n.ascii \"%s\"\n"
                    ".popsection\n",
                    strlen(record->digest), record->digest);
    for (const char *const *name = emit_runtime_symbols(record_options(driver, record)); *name;
         name++)
        g_string_append_printf(text, ".weak %s\n", *name);
    return text_take(driver->arena, text);
}

static StringList note_flags(Arena *arena, const Compiler *compiler, Text note, const char *path)
{
    StringList flags = {0};

    if (compiler->is_gnu && text_write(note, path))
        words_add(arena, &flags, "-Xassembler", path, NULL);
    return flags;
}

StringList build_note_flags(Driver *driver, const Record *record)
{
    return note_flags(driver->arena, record_compiler(driver, record), note_text(driver, record),
                      scratch_path(driver, driver->arena, "note.s"));
}

Build *build_new(Driver *driver, const Record *record, Text text, ModuleFiles modules)
{
    Arena *arena = driver->arena;
    Build *build = ARENA_NEW(arena, Build);

    *build = (Build){.record = record,
                     .compiler = record_compiler(driver, record),
                     .text = text,
                     .modules = modules,
                     .note = note_text(driver, record),
                     .object = scratch_path(driver, arena, path_rename(arena, record->path, ".o"))};
    build->key =
        variant_hash(arena, g_variant_new("(***)", text_to_variant(build->note),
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

/* Link-time optimization would postpone the assembler, and with it the note. */
static StringList command(Arena *arena, const Build *build, const char *folder)
{
    const Record *record = build->record;
    const char *name = path_name(record->path);
    StringList words = {0};

    words_add(arena, &words, record->compiler, NULL);
    words_append(arena, &words, record->flags);
    if (*record->folder)
        words_add(arena, &words,
                  arena_printf(arena, "-fdebug-prefix-map=%s=%s", folder, record->folder), NULL);
    words_append(arena, &words,
                 note_flags(arena, build->compiler, build->note,
                            arena_printf(arena, "%s.s", build->object)));
    words_add(arena, &words, "-w", "-fno-lto", "-nocpp", "-c", "-x", "f95",
              strchr("-@", *name) ? arena_printf(arena, "./%s", name) : name, "-o", build->object,
              NULL);
    return words;
}

static bool compile(const Driver *driver, Arena *arena, Build *build)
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
    Text object = text_read(arena, build->object);
    if (binary_kind(object) != BINARY_OBJECT)
        return fail(build, "the compiler made no usable object", "64-bit ELF is needed");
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
