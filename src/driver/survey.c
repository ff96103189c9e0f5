#include "driver/survey.h"

#include "driver/scratch.h"

#include <string.h>

typedef struct MappedFile {
    GMappedFile *mapping;
    Text text; /* none if it cannot be read */
    bool added;
} MappedFile;

static void unmap(void *data)
{
    const MappedFile *file = data;

    if (file->mapping)
        g_mapped_file_unref(file->mapping);
}

Survey *survey_new(Driver *driver)
{
    Survey *survey = ARENA_NEW(driver->arena, Survey);

    *survey = (Survey){.driver = driver,
                       .closed = true,
                       .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, unmap)};
    return survey;
}

void survey_free(Survey *survey)
{
    g_hash_table_unref(survey->files);
}

static MappedFile *map(Survey *survey, const char *path)
{
    MappedFile *file = g_hash_table_lookup(survey->files, path);

    if (file)
        return file;
    file = ARENA_NEW(survey->driver->arena, MappedFile);
    file->mapping = path_is_special(path) ? NULL : g_mapped_file_new(path, FALSE, NULL);
    if (file->mapping)
        file->text = (Text){g_mapped_file_get_contents(file->mapping),
                            g_mapped_file_get_length(file->mapping)};
    g_hash_table_insert(survey->files, arena_strdup(survey->driver->arena, path), file);
    return file;
}

bool survey_is_object(Survey *survey, const char *path)
{
    return binary_kind(map(survey, path)->text) == BINARY_OBJECT;
}

static void add_unknown(Survey *survey)
{
    survey->closed = false;
    survey->wants_team = true;
}

static bool calls_runtime(Arena *arena, Text file)
{
    StringList symbols = {0};

    binary_symbols(arena, file, true, &symbols);
    VEC_EACH (symbol, symbols)
        if (g_str_has_prefix(*symbol, "kapok_"))
            return true;
    return false;
}

/* The symbols of an object made for link-time optimization are not in its symbol table. */
static void add_foreign(Survey *survey, Text file)
{
    StringList symbols = {0};

    binary_symbols(survey->driver->arena, file, false, &symbols);
    words_append(survey->driver->arena, &survey->foreign, symbols);
    survey->closed &= !words_contain(symbols, "__gnu_lto_slim");
}

/* `is_certain` is false if the linker may have taken another member of the same name. */
static void add_binary(Survey *survey, Text file, Part part, bool is_certain)
{
    Driver *driver = survey->driver;
    BinaryKind kind = binary_kind(file);
    const Product *product = kind == BINARY_OBJECT ? product_of_object(driver, file) : NULL;

    if (kind != BINARY_OBJECT && kind != BINARY_LINKED)
        add_unknown(survey);
    survey->wants_team |= calls_runtime(driver->arena, file);
    if (product)
        part.product = *product;
    if (product && *product->digest && !(is_certain && record_find(driver, product->digest))) {
        part.product.digest = "";
        part.product.failure =
            is_certain ? RECORD_MISSING : "its archive has two members of that name";
    }
    if (product)
        VEC_PUSH(driver->arena, &survey->parts, part);
    if (!product || !*part.product.digest)
        add_foreign(survey, file);
}

/* A linker script or an archive, of which the linker goes on to list what it takes. */
static bool is_list(Text file)
{
    static const char thin[] = "!<thin>\n";

    return file.data &&
           (binary_kind(file) == BINARY_ARCHIVE || !memchr(file.data, 0, file.length) ||
            strncmp(file.data, thin, MIN(file.length, strlen(thin))) == 0);
}

void survey_add_file(Survey *survey, const char *path)
{
    MappedFile *file = map(survey, path);

    if (!file->added && !is_list(file->text))
        add_binary(survey, file->text, (Part){.path = arena_strdup(survey->driver->arena, path)},
                   true);
    file->added = true;
}

/* NULL if there is no such archive. */
static Archive *open_archive(Survey *survey, const char *path)
{
    Arena *arena = survey->driver->arena;
    Text text = map(survey, path)->text;

    VEC_EACH (archive, survey->archives)
        if (g_str_equal((*archive)->path, path))
            return *archive;
    if (binary_kind(text) != BINARY_ARCHIVE)
        return NULL;
    Archive *archive = ARENA_NEW(arena, Archive);
    *archive = (Archive){.path = path, .members = binary_members(arena, text)};
    archive->pulled = ARENA_ARRAY(arena, bool, archive->members.count);
    VEC_PUSH(arena, &survey->archives, archive);
    return archive;
}

static bool add_member(Survey *survey, const char *path, const char *name)
{
    Archive *archive = open_archive(survey, path);
    int namesakes = 0;

    if (!archive)
        return false;
    VEC_EACH (member, archive->members)
        namesakes += g_str_equal(member->name, name);
    for (int i = 0; i < archive->members.count; i++) {
        if (archive->pulled[i] || !g_str_equal(archive->members.items[i].name, name))
            continue;
        archive->pulled[i] = true;
        add_binary(survey, archive->members.items[i].contents,
                   (Part){.archive = archive, .member = i}, namesakes == 1);
    }
    return namesakes > 0;
}

/* GNU ld writes "(ARCHIVE)MEMBER", other linkers "ARCHIVE(MEMBER)"; either may hold parentheses. */
static bool add_traced_member(Survey *survey, const char *line)
{
    Arena *arena = survey->driver->arena;
    const char *end = line + strlen(line);

    for (const char *c = line + 1; c < end; c++) {
        if (*c == ')' && *line == '(' &&
            add_member(survey, arena_strndup(arena, line + 1, c - line - 1), c + 1))
            return true;
        if (*c == '(' && end[-1] == ')' &&
            add_member(survey, arena_strndup(arena, line, c - line),
                       arena_strndup(arena, c + 1, end - c - 2)))
            return true;
    }
    return false;
}

void survey_add_trace(Survey *survey, const char *trace)
{
    g_auto(GStrv) lines = g_strsplit(trace, "\n", -1);

    for (char **line = lines; *line; line++)
        if (**line && !add_traced_member(survey, *line))
            survey_add_file(survey, *line);
}

const char *survey_rebuild_archive(Survey *survey, const Archive *archive)
{
    Driver *driver = survey->driver;
    const char *path = scratch_path(driver, driver->arena, path_name(archive->path));
    const char **objects = ARENA_ARRAY(driver->arena, const char *, archive->members.count);
    Process process = {.captures = true};

    VEC_EACH (part, survey->parts)
        if (part->archive == archive)
            objects[part->member] = part->substitute;
    words_add(driver->arena, &process.words, "ar", "qcs", path, NULL);
    for (int i = 0; i < archive->members.count; i++) {
        if (archive->pulled[i] && !objects[i]) {
            objects[i] = arena_printf(driver->arena, "%s-%d.o", path, i);
            if (!text_write(archive->members.items[i].contents, objects[i]))
                return NULL;
        }
        words_add(driver->arena, &process.words, objects[i], NULL);
    }
    return scratch_run_compiler(driver, &process) == 0 ? path : NULL;
}
