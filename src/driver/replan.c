/* The parts of a library are first planned without regard to their callers. Such a plan is right
 * in any program, so it is cached. Only where callers could matter is the whole program asked. */
#include "driver/replan.h"

#include "driver/modules.h"
#include "driver/progress.h"
#include "driver/reach.h"
#include "driver/selection.h"
#include "emit/emit.h"

/* A change, and whether the plan behind it was provisional. */
#define CHANGE_TYPE "(ay" MODULES_TYPE "b)"
/* The change of each part; warnings; a module in conflict; how many plans were made. */
#define REPLAN_TYPE "(a" CHANGE_TYPE "ayayi)"

typedef struct Replanning {
    const Survey *survey;
    const Manifest *manifest;
    Progress progress;
    bool is_selective;  /* loops are being chosen one by one, so no shortcut is taken */
    GVariant **changes; /* NULL while a part is undecided */
    int undecided, planned;
    GString *warnings;
    const char *conflict;
} Replanning;

bool replan_is_for_library(const Survey *survey, const Part *part)
{
    return !part->unplanned && (part->archive || !survey->closed);
}

GVariant *replan_stamp(Arena *arena)
{
    return g_variant_new("(**)", compiler_file_stamp("/proc/self/exe"),
                         text_to_variant(selection_state(arena)));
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

static GVariant *change_new(Text text, ModuleFiles modules, bool provisional)
{
    return g_variant_ref_sink(
        g_variant_new("(**b)", text_to_variant(text), modules_to_variant(modules), provisional));
}

static void decide(Replanning *replanning, int index, GVariant *change)
{
    replanning->changes[index] = change ? change : change_new((Text){0}, (ModuleFiles){0}, false);
    replanning->undecided--;
    progress_step(&replanning->progress);
}

/* A guard that the new plan would only leave out is not worth a compile, unless the plan has
 * found a directive to be false. */
static GVariant *plan_part(Replanning *replanning, Loader *loader, const Part *part,
                           const Input *input)
{
    Arena *arena = arena_new();
    int known = loader->diagnostics.list.count;
    const FilePlan *plan = loader_plan(loader, arena, input);
    const char *gains = plan_gains(arena, plan), *had = part->product.gains;
    bool is_exact = replanning->is_selective || loader->diagnostics.list.count > known;
    bool changes =
        input->relowered || !(is_exact ? g_str_equal(had, gains) : plan_gains_include(had, gains));
    Text text = changes ? text_take(arena, emit_file(plan)) : (Text){0};

    if (changes && !text.data)
        text = marked_text(arena, input->source);
    if (part->unplanned)
        g_string_append(replanning->warnings, loader_warnings_since(loader, known));
    GVariant *change =
        change_new(text, text.data ? modules_read(loader, arena, input, text) : (ModuleFiles){0},
                   plan->provisional);
    arena_free(arena);
    return change;
}

static GVariant *recall_or_plan(Replanning *replanning, Loader *loader, const Part *part,
                                const Input *input, const char *reach)
{
    Driver *driver = loader->driver;
    const char *key =
        variant_hash(driver->arena, g_variant_new("(**s)", replan_stamp(driver->arena),
                                                  product_to_variant(&part->product), reach));
    GVariant *change = cache_get_value(&driver->cache, driver->arena, "plan", key, CHANGE_TYPE);

    if (!change) {
        change = plan_part(replanning, loader, part, input);
        cache_put_value(&driver->cache, "plan", key, change);
        replanning->planned++;
    }
    return change;
}

static bool has_relowered_input(const Loader *loader)
{
    VEC_EACH (input, loader->inputs)
        if ((*input)->relowered)
            return true;
    return false;
}

static void plan_as_library(Replanning *replanning)
{
    const Survey *survey = replanning->survey;
    g_autoptr(Loader) loader = loader_new(survey->driver);
    Manifest open = *replanning->manifest;

    open.closed = false;
    Input **inputs = manifest_load(&open, loader);
    if (loader->conflict || has_relowered_input(loader))
        return;
    g_autoptr(GHashTable) reaches = reach_hashes(loader->arena, loader);
    for (int i = 0; i < survey->parts.count; i++) {
        const Part *part = &survey->parts.items[i];
        if (replanning->changes[i] || !replan_is_for_library(survey, part) || !inputs[i] ||
            !inputs[i]->tree)
            continue;
        gboolean provisional = FALSE;
        g_autoptr(GVariant) change =
            part->product.settled && !replanning->is_selective
                ? NULL
                : recall_or_plan(replanning, loader, part, inputs[i],
                                 g_hash_table_lookup(reaches, inputs[i]->tree));
        if (change)
            g_variant_get_child(change, 2, "b", &provisional);
        if (!provisional || !survey->closed)
            decide(replanning, i, g_steal_pointer(&change));
    }
}

static void plan_as_program(Replanning *replanning)
{
    const Survey *survey = replanning->survey;
    g_autoptr(Loader) loader = loader_new(survey->driver);
    Manifest manifest = *replanning->manifest;
    Input **inputs = manifest_load(&manifest, loader);

    replanning->conflict = loader->conflict;
    for (int i = 0; i < survey->parts.count; i++) {
        if (replanning->changes[i])
            continue;
        bool plans = inputs[i] && inputs[i]->tree && !loader->conflict;
        decide(replanning, i,
               plans ? plan_part(replanning, loader, &survey->parts.items[i], inputs[i]) : NULL);
        replanning->planned += plans;
    }
}

static GVariant *replan_in_child(void *data)
{
    Replanning *replanning = data;
    const Survey *survey = replanning->survey;
    g_autoptr(GString) warnings = replanning->warnings = g_string_new(NULL);
    bool has_library = false;

    for (int i = 0; i < survey->parts.count; i++) {
        const Part *part = &survey->parts.items[i];
        if (part->replaceable && *part->product.digest)
            has_library |= replan_is_for_library(survey, part);
        else
            decide(replanning, i, NULL);
    }
    if (has_library)
        plan_as_library(replanning);
    if (replanning->undecided)
        plan_as_program(replanning);
    return g_variant_new(
        "(***i)",
        g_variant_new_array(G_VARIANT_TYPE(CHANGE_TYPE), replanning->changes, survey->parts.count),
        string_to_variant(warnings->str), string_to_variant(replanning->conflict),
        replanning->planned);
}

static Change *read_changes(Arena *arena, GVariant *answer, int count)
{
    g_autoptr(GVariant) list = g_variant_get_child_value(answer, 0);
    Change *changes = ARENA_ARRAY(arena, Change, count);

    for (int i = 0; i < count; i++) {
        g_autoptr(GVariant) change = g_variant_get_child_value(list, i);
        changes[i] = (Change){variant_text(arena, change, 0), variant_modules(arena, change, 1)};
    }
    return changes;
}

Replan replan_parts(const Survey *survey, const Manifest *manifest)
{
    Arena *arena = survey->driver->arena;
    int count = survey->parts.count, planned = 0;
    Replanning replanning = {.survey = survey,
                             .manifest = manifest,
                             .progress = progress_begin("planning", count),
                             .is_selective = selection_state(arena).length > 0,
                             .changes = ARENA_ARRAY(arena, GVariant *, count),
                             .undecided = count};
    Replan replan = {0};
    g_autoptr(GVariant) answer =
        process_isolate(arena, replan_in_child, &replanning, REPLAN_TYPE, &replan.failure);

    progress_end(&replanning.progress);
    if (!answer)
        return replan;
    g_variant_get_child(answer, 3, "i", &planned);
    driver_note(survey->driver, "made %d plans for the %d files of the link", planned, count);
    return (Replan){.changes = read_changes(arena, answer, count),
                    .warnings = variant_text(arena, answer, 1).data,
                    .conflict = variant_text(arena, answer, 2).data};
}
