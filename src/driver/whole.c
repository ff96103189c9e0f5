#include "driver/whole.h"

#include "driver/build.h"
#include "driver/jobs.h"
#include "driver/modules.h"
#include "driver/progress.h"
#include "driver/scratch.h"
#include "driver/selection.h"
#include "emit/emit.h"

/* For each part its new text, if any, and the modules for that; warnings; a module in conflict. */
#define CHANGE_TYPE "(ay" MODULES_TYPE ")"
#define ANALYSIS_TYPE "(a" CHANGE_TYPE "ayay)"
/* What an analysis came to: for each part the key of its substitute, if any; warnings. */
#define OUTCOME_TYPE "(aayay)"

typedef struct Whole {
    Driver *driver;
    Survey *survey;
    Manifest manifest;
    Progress progress;
    VEC(Build *) builds;
    const char *warnings;
} Whole;

Manifest whole_manifest(const Survey *survey)
{
    Manifest manifest = {.foreign = survey->foreign, .closed = survey->closed};

    VEC_EACH (part, survey->parts)
        VEC_PUSH(survey->driver->arena, &manifest.products, part->product);
    return manifest;
}

/* A copied routine may use modules that the file itself does not. Only those that are read go
 * into the build, so that a change to any other leaves the cached object valid; but the
 * module files of flang need each other. */
static ModuleFiles modules_read(const Loader *loader, Arena *arena, const Input *input, Text text)
{
    if (!record_compiler(loader->driver, input->record)->is_gnu)
        return loader->modules;
    Diagnostics ignored = {.arena = arena};
    const SourceFile *source =
        loader->modules.count ? source_from_text(arena, input->path, text.data, text.length,
                                                 &input->record->includes, input->options, &ignored)
                              : NULL;
    ModuleFiles modules = {0};

    if (!source)
        return modules;
    StringList names = modules_named(arena, tree_parse(arena, source, &ignored)).read;
    VEC_EACH (name, names) {
        const ModuleFile *module = modules_find(loader->modules, *name);
        if (module)
            VEC_PUSH(arena, &modules, *module);
    }
    return modules;
}

/* The text as it is, but for the name that the compiler's messages must give it. */
static Text marked_text(Arena *arena, const SourceFile *source)
{
    GString *text = g_string_new(NULL);

    source_append_marker(text, source->path, 1);
    return text_take(arena, g_string_append_len(text, source->text, (gssize)source->length));
}

static GVariant *plan_part(Loader *loader, const Part *part, const Input *input)
{
    Arena *arena = arena_new();
    bool plans = input && input->tree && part->replaceable && !loader->conflict;
    const FilePlan *plan = plans ? loader_plan(loader, arena, input) : NULL;
    bool changes =
        plan && (input->relowered || !g_str_equal(plan_gains(arena, plan), part->product.gains));
    Text text = changes ? text_take(arena, emit_file(plan)) : (Text){0};

    if (changes && !text.data)
        text = marked_text(arena, input->source);
    ModuleFiles modules = text.data ? modules_read(loader, arena, input, text) : (ModuleFiles){0};
    GVariant *change = g_variant_new("(**)", text_to_variant(text), modules_to_variant(modules));
    arena_free(arena);
    return change;
}

static GVariant *analyse_in_child(void *data)
{
    Whole *whole = data;
    g_autoptr(Loader) loader = loader_new(whole->driver);
    Input **inputs = manifest_load(&whole->manifest, loader);
    g_autoptr(GString) warnings = g_string_new(NULL);
    GVariantBuilder changes;

    g_variant_builder_init(&changes, G_VARIANT_TYPE("a" CHANGE_TYPE));
    for (int i = 0; i < whole->survey->parts.count; i++) {
        const Part *part = &whole->survey->parts.items[i];
        int known = loader->diagnostics.list.count;
        g_variant_builder_add_value(&changes, plan_part(loader, part, inputs[i]));
        if (part->unplanned)
            g_string_append(warnings, loader_warnings_since(loader, known));
        progress_step(&whole->progress);
    }
    return g_variant_new("(***)", g_variant_builder_end(&changes), string_to_variant(warnings->str),
                         string_to_variant(loader->conflict));
}

static void run_build(void *data, int index)
{
    Whole *whole = data;

    build_run(whole->driver, whole->builds.items[index]);
}

/* Returns the build of each part; NULL where it has none. */
static Build **build_changes(Whole *whole, GVariant *analysis)
{
    Driver *driver = whole->driver;
    g_autoptr(GVariant) changes = g_variant_get_child_value(analysis, 0);
    Build **builds = ARENA_ARRAY(driver->arena, Build *, whole->survey->parts.count);

    for (int i = 0; i < whole->survey->parts.count; i++) {
        g_autoptr(GVariant) change = g_variant_get_child_value(changes, i);
        Text text = variant_text(driver->arena, change, 0);
        const char *digest = whole->survey->parts.items[i].product.digest;
        const Record *record = text.length ? record_find(driver, digest) : NULL;
        if (!record)
            continue;
        builds[i] = build_new(driver, record, text, variant_modules(driver->arena, change, 1));
        VEC_PUSH(driver->arena, &whole->builds, builds[i]);
    }
    jobs_run(run_build, whole, whole->builds.count, "compiling");
    return builds;
}

/* An outcome is remembered only if nothing failed. */
static bool substitute(Whole *whole, Build *const *builds, const char *key)
{
    Driver *driver = whole->driver;
    StringList keys = {0};
    bool complete = true, allowed = true;

    VEC_EACH (part, whole->survey->parts) {
        const Build *build = *builds++;
        VEC_PUSH(driver->arena, &keys, build ? build->key : "");
        if (build && *build->failure) {
            part->product.failure = build->failure;
            allowed &= driver_fall_back(driver, part->product.path, build->failure);
            complete = false;
        } else if (build) {
            part->substitute = build->object;
        }
    }
    if (complete)
        cache_put_value(
            &driver->cache, "outcome", key,
            g_variant_new("(**)", words_to_variant(keys), string_to_variant(whole->warnings)));
    return allowed;
}

void whole_give_up(Survey *survey, const char *reason)
{
    VEC_EACH (part, survey->parts)
        if (!*part->product.failure)
            part->product.failure =
                arena_printf(survey->driver->arena, "no link-time analysis: %s", reason);
}

static bool analyse(Whole *whole, const char *key)
{
    Arena *arena = whole->driver->arena;
    const char *failure = NULL;

    driver_note(whole->driver, "analysing the whole program");
    whole->progress = progress_begin("planning", whole->survey->parts.count);
    g_autoptr(GVariant) analysis =
        process_isolate(arena, analyse_in_child, whole, ANALYSIS_TYPE, &failure);
    progress_end(&whole->progress);
    if (!analysis) {
        whole_give_up(whole->survey, failure);
        return driver_fall_back(whole->driver, "link-time analysis", failure);
    }
    Text conflict = variant_text(arena, analysis, 2);
    if (conflict.length) {
        failure = arena_printf(arena, "objects were compiled with different versions of %s",
                               conflict.data);
        whole_give_up(whole->survey, failure);
        driver_note(whole->driver, "%s", failure);
        return true;
    }
    whole->warnings = variant_text(arena, analysis, 1).data;
    return substitute(whole, build_changes(whole, analysis), key);
}

/* Repeats the outcome of an earlier link, if all its objects are still in the cache. */
static bool recall(Whole *whole, const char *key)
{
    Driver *driver = whole->driver;
    Arena *arena = driver->arena;
    g_autoptr(GVariant) outcome =
        cache_get_value(&driver->cache, arena, "outcome", key, OUTCOME_TYPE);
    StringList keys = outcome ? variant_words(arena, outcome, 0) : (StringList){0};
    const char **objects = ARENA_ARRAY(arena, const char *, keys.count);

    if (!outcome || keys.count != whole->survey->parts.count)
        return false;
    for (int i = 0; i < keys.count; i++) {
        if (!*keys.items[i])
            continue;
        const char *source = whole->survey->parts.items[i].product.path;
        objects[i] = scratch_path(driver, arena, path_rename(arena, source, ".o"));
        if (!build_restore(driver, arena, keys.items[i], objects[i]))
            return false;
    }
    VEC_EACH (part, whole->survey->parts)
        part->substitute = *objects++;
    whole->warnings = variant_text(arena, outcome, 1).data;
    return true;
}

static const char *outcome_key(const Whole *whole)
{
    g_autoptr(GString) roles = g_string_new(NULL);

    VEC_EACH (part, whole->survey->parts)
        g_string_append_printf(roles, "%d%d", part->replaceable, part->unplanned);
    return variant_hash(whole->driver->arena,
                        g_variant_new("(***s)", compiler_file_stamp("/proc/self/exe"),
                                      text_to_variant(selection_state(whole->driver->arena)),
                                      manifest_to_variant(&whole->manifest), roles->str));
}

bool whole_improve(Survey *survey, bool warns)
{
    bool worthwhile = false;

    words_sort(&survey->foreign);
    VEC_EACH (part, survey->parts)
        worthwhile |= part->replaceable && *part->product.digest;
    if (!worthwhile)
        return true;
    Whole whole = {.driver = survey->driver, .survey = survey, .manifest = whole_manifest(survey)};
    const char *key = outcome_key(&whole);
    bool allowed = recall(&whole, key) || analyse(&whole, key);
    if (warns && whole.warnings)
        fputs(whole.warnings, stderr);
    return allowed;
}
