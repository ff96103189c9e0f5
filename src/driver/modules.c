#include "driver/modules.h"

#include "driver/process.h"

#include <string.h>

/* The statement in lower case without blanks, if it then begins with `keyword`: the rest. */
static const char *after_keyword(Arena *arena, const SourceStatement *statement,
                                 const char *keyword)
{
    const char *text = statement->text + strspn(statement->text, " \t");

    if (statement->sentinel || g_ascii_tolower(*text) != *keyword)
        return NULL;
    char *packed = arena_alloc(arena, statement->length + 1), *end = packed;
    for (; text < statement->text + statement->length; text++)
        if (!g_ascii_isspace(*text))
            *end++ = g_ascii_tolower(*text);
    return g_str_has_prefix(packed, keyword) ? packed + strlen(keyword) : NULL;
}

/* Reads a name, and moves past it. */
static const char *take_name(Arena *arena, const char **text)
{
    size_t length = strspn(*text, G_CSET_a_2_z G_CSET_DIGITS "_$");

    *text += length;
    return arena_strndup(arena, *text - length, length);
}

static bool take(const char **text, const char *prefix)
{
    bool present = g_str_has_prefix(*text, prefix);

    *text += present ? strlen(prefix) : 0;
    return present;
}

static void scan_use(Arena *arena, const char *text, ModuleNames *names)
{
    take(&text, ",non_intrinsic");
    take(&text, "::");
    const char *name = take_name(arena, &text);
    if (*name && (!*text || *text == ','))
        VEC_PUSH(arena, &names->read, arena_printf(arena, "%s.mod", name));
}

static void scan_submodule(Arena *arena, const char *text, ModuleNames *names)
{
    const char *ancestor = take_name(arena, &text);
    const char *parent = take(&text, ":")
                             ? arena_printf(arena, "%s@%s", ancestor, take_name(arena, &text))
                             : ancestor;

    take(&text, ")");
    const char *name = take_name(arena, &text);
    if (!*name || *text)
        return;
    VEC_PUSH(arena, &names->read, arena_printf(arena, "%s.smod", parent));
    VEC_PUSH(arena, &names->written, arena_printf(arena, "%s@%s.smod", ancestor, name));
}

ModuleNames modules_named(Arena *arena, const Tree *tree)
{
    ModuleNames all = {0};
    StringList read = {0};
    const char *rest = NULL;

    VEC_EACH (unit, tree->units)
        if ((*unit)->kind == UNIT_MODULE && (*unit)->name)
            words_add(arena, &all.written, arena_printf(arena, "%s.mod", (*unit)->name),
                      arena_printf(arena, "%s.smod", (*unit)->name), NULL);
    VEC_EACH (statement, tree->source->statements) {
        if ((rest = after_keyword(arena, statement, "use")))
            scan_use(arena, rest, &all);
        else if ((rest = after_keyword(arena, statement, "submodule(")))
            scan_submodule(arena, rest, &all);
    }
    words_sort(&all.read);
    VEC_EACH (name, all.read)
        if (!words_contain(all.written, *name))
            VEC_PUSH(arena, &read, *name);
    return (ModuleNames){read, all.written};
}

ModuleFiles modules_collect(Driver *driver, StringList names, StringList folders)
{
    Arena *arena = driver->arena;
    ModuleFiles modules = {0};

    VEC_EACH (name, names) {
        Text text = {0};
        for (int i = 0; i < folders.count && !text.data; i++)
            text = text_read(arena, arena_printf(arena, "%s/%s", folders.items[i], *name));
        if (!text.data)
            continue;
        ModuleFile module = {*name, text_hash(arena, text)};
        cache_put(&driver->cache, "module", module.hash, text);
        VEC_PUSH(arena, &modules, module);
    }
    return modules;
}

/* The file is a series of lists. The third has the generic names, the last all others. */
static bool scan_names(Arena *arena, const char *text, StringList *names)
{
    enum { GENERICS = 3, SECTIONS = 8 };
    int depth = 0, section = 0;

    for (const char *at = text; *at; at++) {
        section += *at == '(' && depth == 0;
        depth += (*at == '(') - (*at == ')');
        if (*at != '\'')
            continue;
        const char *end = strchr(at + 1, '\'');
        if (!end)
            return false;
        if (section == GENERICS || section == SECTIONS)
            VEC_PUSH(arena, names, arena_strndup(arena, at + 1, (size_t)(end - at - 1)));
        at = end;
    }
    return section == SECTIONS && depth == 0;
}

bool modules_public_names(Driver *driver, const ModuleFile *module, StringList *names)
{
    Arena *arena = driver->arena;
    Process process = {.input = cache_get(&driver->cache, arena, "module", module->hash),
                       .captures = true};

    words_add(arena, &process.words, "gzip", "-dc", NULL);
    if (!process.input.data || process_run(arena, &process) != 0 ||
        !g_str_has_prefix(process.output.data, "GFORTRAN module version '15' "))
        return false;
    return scan_names(arena, process.output.data + strcspn(process.output.data, "\n"), names);
}

StringList modules_search_path(Arena *arena, const SourceFile *source)
{
    StringList folders = {0};

    words_add(arena, &folders, ".", path_folder(arena, source->path), NULL);
    words_append(arena, &folders, source->options->include_folders);
    return folders;
}
