/* kapok explain: says what becomes of each loop, and why. */
#include "driver/binary.h"
#include "driver/commands.h"
#include "driver/manifest.h"
#include "driver/progress.h"
#include "emit/emit.h"
#include "report/explanation.h"
#include "report/layouts.h"
#include "report/projections.h"

#include <errno.h>

/* The contents of the one file named, if it is an object or a linked program. */
static Text named_binary(const Invocation *invocation, const char **path)
{
    VEC_EACH (argument, invocation->arguments) {
        if (argument->role != ROLE_BINARY || invocation_count(invocation, ROLES_INPUT) > 1)
            continue;
        *path = argument->word;
        Text text = path_is_special(*path) ? (Text){0} : text_read(invocation->arena, *path);
        if (binary_kind(text) == BINARY_OBJECT || binary_kind(text) == BINARY_LINKED)
            return text;
    }
    return (Text){0};
}

static int load_binary(Loader *loader, Explanation *explanation, const char *path, Text binary)
{
    Manifest *manifest = manifest_find(loader->driver, binary);

    if (!manifest)
        return driver_fail(STATUS_USAGE, "%s: not made through Kapok, or no longer in its cache",
                           path);
    manifest_load(manifest, loader);
    VEC_EACH (product, manifest->products)
        if (*product->failure)
            explanation_skip(explanation, (Position){.file = product->path}, product->failure);
    return STATUS_DONE;
}

static void add_plan(Explanation *explanation, const FilePlan *plan)
{
    Text generated =
        explanation->shows_code ? text_take(explanation->arena, emit_file(plan)) : (Text){0};

    explanation_add(explanation, plan, generated.data);
    if (explanation->wants_projections)
        projections_add(explanation, plan);
}

static void explain_inputs(Loader *loader, Explanation *explanation)
{
    Progress progress = progress_begin("planning", loader->inputs.count);

    VEC_EACH (each, loader->inputs) {
        const Input *input = *each;
        Arena *arena = arena_new();
        if (input->tree && !input->declarations_only)
            add_plan(explanation, loader_plan(loader, arena, input));
        else if (!input->declarations_only)
            explanation_skip(explanation, (Position){.file = input->path}, input_complaint(input));
        arena_free(arena);
        progress_step(&progress);
    }
    progress_end(&progress);
}

static GString *make_report(Loader *loader, Explanation *explanation, ExplanationFormat *format)
{
    const Settings *settings = &loader->driver->settings;

    if (settings->layouts)
        return layouts_report(loader->program, (int)settings->processors);
    explain_inputs(loader, explanation);
    return format(explanation);
}

static bool write_projections(const Explanation *explanation, const char *folder)
{
    bool written = true;

    if (folder && g_mkdir_with_parents(folder, 0777) != 0)
        return !driver_fail(STATUS_USAGE, "%s: %s", folder, g_strerror(errno));
    VEC_EACH (file, explanation->projections)
        written =
            written && command_write(text_take(explanation->arena, g_string_new(file->text)),
                                     arena_printf(explanation->arena, "%s/%s", folder, file->name));
    return written;
}

int command_explain(Driver *driver, StringList words)
{
    const Invocation *invocation = command_parse_files(driver, words);
    ExplanationFormat *format = explanation_format(driver->settings.format);
    g_autoptr(Loader) loader = loader_new(driver);
    Explanation explanation = {.arena = driver->arena,
                               .shows_code = format == explanation_as_html,
                               .processors = (int)driver->settings.processors,
                               .wants_projections = driver->settings.projections != NULL};
    const char *path = NULL;

    if (!invocation)
        return STATUS_USAGE;
    if (!format)
        return driver_fail(STATUS_USAGE, "explain has no format %s", driver->settings.format);
    if (driver->settings.layouts && (format != explanation_as_text || !driver->settings.processors))
        return driver_fail(STATUS_USAGE,
                           "--layouts prints only text, and needs at least one processor");
    loader->options.wants_reasons = true;
    loader->options.wants_suggestions = driver->settings.suggest;
    loader->options.edits_saved_text = driver->settings.annotate_only;
    Text binary = named_binary(invocation, &path);
    if (binary.data && load_binary(loader, &explanation, path, binary) != STATUS_DONE)
        return STATUS_USAGE;
    bool readable = binary.data || command_load_files(loader, invocation);
    loader_warn_of_layouts(loader);
    GString *report = make_report(loader, &explanation, format);
    bool faulty = loader_report(loader, stderr) > 0;
    if (!command_write(text_take(driver->arena, report), driver->settings.output) ||
        !write_projections(&explanation, driver->settings.projections) || !readable)
        return STATUS_USAGE;
    return faulty || (driver->settings.strict && explanation.skipped.count);
}
