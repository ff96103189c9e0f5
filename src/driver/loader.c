#include "driver/loader.h"

#include "check/instrument.h"
#include "dialect/cmf.h"
#include "dialect/ol2.h"
#include "driver/flags.h"
#include "driver/jobs.h"
#include "driver/modules.h"
#include "driver/selection.h"
#include "program/layout.h"

#include <string.h>

/* Rewrites a resolved file in a dialect as plain Fortran with line markers. NULL if the file has
 * nothing of that dialect. */
typedef GString *Lowering(const Tree *tree, Diagnostics *diagnostics);

static Lowering *const lowerings[] = {
    ol2_lower, cmf_inline_includes, cmf_lower_syntax, cmf_lower_library, NULL,
};

typedef struct PlannerSlot {
    PlanOptions options;
    Planner *planner;
} PlannerSlot;

Loader *loader_new(Driver *driver)
{
    Loader *loader = ARENA_NEW(driver->arena, Loader);

    *loader = (Loader){.driver = driver,
                       .texts = arena_new(),
                       .options = settings_plan_options(&driver->settings)};
    return loader;
}

static void free_program(Loader *loader)
{
    if (!loader->program)
        return;
    program_free(loader->program);
    arena_free(loader->arena);
}

void loader_free(Loader *loader)
{
    VEC_EACH (slot, loader->planners)
        planner_free((*slot)->planner);
    free_program(loader);
    arena_free(loader->texts);
}

Input *loader_add_path(Loader *loader, const char *path, const SourceOptions *options)
{
    Arena *arena = arena_new_child(loader->texts);
    Input *input = ARENA_NEW(arena, Input);

    *input = (Input){.path = path, .options = options, .arena = arena, .reading.arena = arena};
    VEC_PUSH(loader->driver->arena, &loader->inputs, input);
    return input;
}

Input *loader_add_file(Loader *loader, const Invocation *invocation, const Argument *source)
{
    return loader_add_path(loader, source->word,
                           flags_for_source(loader->driver, invocation, source));
}

/* Returns whether the module is new to the program. */
static bool note_module(Loader *loader, const ModuleFile *module)
{
    const ModuleFile *known = modules_find(loader->modules, module->name);

    if (!known)
        VEC_PUSH(loader->driver->arena, &loader->modules, *module);
    else if (!g_str_equal(known->hash, module->hash))
        loader->conflict = module->name;
    return !known;
}

Input *loader_add_record(Loader *loader, const Record *record, ModuleFiles written)
{
    Input *input = loader_add_path(loader, record->path, record_options(loader->driver, record));

    input->record = record;
    input->modules = record->modules;
    VEC_EACH (module, written)
        note_module(loader, module);
    return input;
}

static SourceFile *read_record(Input *input)
{
    const Record *record = input->record;
    SourceFile *source =
        source_from_text(input->arena, record->path, record->text.data, record->text.length,
                         &record->includes, input->options, &input->reading);

    if (source) {
        source->preprocessed = record->preprocessed;
        source->needs_expansion = record->needs_expansion;
    }
    return source;
}

/* Resolving changes a tree, so each new program needs new ones. */
static void parse_input(void *data, int index)
{
    Input *input = ((Input **)data)[index];

    if (!input->source && !input->reading.errors)
        input->source =
            input->record ? read_record(input)
                          : source_read(input->arena, input->path, input->options, &input->reading);
    input->parsing = (Diagnostics){.arena = input->arena};
    input->tree = input->source ? tree_parse(input->arena, input->source, &input->parsing) : NULL;
}

static void parse_inputs(Loader *loader, int first)
{
    jobs_run(parse_input, loader->inputs.items + first, loader->inputs.count - first, "reading");
}

/* A module that one of the named files defines is taken from there, whatever is on disk. */
static void find_module_files(Loader *loader)
{
    Arena *arena = loader->driver->arena;
    ModuleNames *names = ARENA_ARRAY(arena, ModuleNames, loader->inputs.count);
    StringList provided = {0};

    for (int i = 0; i < loader->inputs.count; i++) {
        const Input *input = loader->inputs.items[i];
        if (input->tree && !input->record)
            names[i] = modules_named(arena, input->tree);
        words_append(arena, &provided, names[i].written);
    }
    for (int i = 0; i < loader->inputs.count; i++) {
        Input *input = loader->inputs.items[i];
        StringList wanted = {0};
        VEC_EACH (name, names[i].read)
            if (!words_contain(provided, *name))
                VEC_PUSH(arena, &wanted, *name);
        if (wanted.count)
            input->modules =
                modules_collect(loader->driver, wanted, modules_search_path(arena, input->source));
    }
    VEC_EACH (name, provided)
        note_module(loader, &(ModuleFile){*name, ""});
}

static void add_foreign_module(Loader *loader, const ModuleFile *module)
{
    ForeignModule foreign = {name_intern(module->name, strcspn(module->name, ".")), {0}};

    if (g_str_has_suffix(module->name, ".mod") &&
        modules_public_names(loader->driver, module, &foreign.names))
        VEC_PUSH(loader->driver->arena, &loader->foreign, foreign);
}

static void add_module_source(Loader *loader, const ModuleFile *module)
{
    const ModuleFile *known = modules_find(loader->modules, module->name);

    if ((known && !*known->hash) || !note_module(loader, module))
        return;
    const Product *product = product_of_module(loader->driver, module);
    const Record *record = product ? record_find(loader->driver, product->digest) : NULL;
    if (record)
        loader_add_record(loader, record, product->modules)->declarations_only = true;
    else
        add_foreign_module(loader, module);
}

static void add_module_sources(Loader *loader)
{
    int named = loader->inputs.count;

    find_module_files(loader);
    for (int i = 0; i < loader->inputs.count; i++) {
        ModuleFiles modules = loader->inputs.items[i]->modules;
        VEC_EACH (module, modules)
            add_module_source(loader, module);
    }
    if (loader->conflict)
        loader->inputs.count = named;
    parse_inputs(loader, named);
}

static void resolve(Loader *loader)
{
    free_program(loader);
    loader->arena = arena_new();
    loader->diagnostics = (Diagnostics){.arena = loader->arena};
    loader->program = program_new(loader->arena, &loader->diagnostics);
    VEC_EACH (input, loader->inputs) {
        if ((*input)->tree && (*input)->declarations_only)
            program_add_declarations(loader->program, (*input)->tree);
        else if ((*input)->tree)
            program_add(loader->program, (*input)->tree);
    }
    for (int i = 0; i < loader->foreign.count && !loader->conflict; i++)
        program_limit_module(loader->program, loader->foreign.items[i].name,
                             loader->foreign.items[i].names);
    program_resolve(loader->program);
}

/* Returns whether the input has a new source. */
static bool replace_source(Input *input, GString *lowered)
{
    const SourceFile *old = input->source;
    Text text = text_take(input->arena, lowered);

    if (!text.data)
        return false;
    input->source = source_from_text(input->arena, old->path, text.data, text.length,
                                     &old->includes, old->options, &input->reading);
    if (input->source) {
        input->source->saved = old->saved;
        input->source->saved_length = old->saved_length;
        input->source->preprocessed = old->preprocessed;
        input->source->needs_expansion = true;
        input->relowered = input->record != NULL;
    }
    return true;
}

/* A record is lowered already, except in what depends on the other files. */
static void lower_all(Loader *loader, Lowering *lowering, bool records_too)
{
    bool lowered = false;

    VEC_EACH (input, loader->inputs)
        if ((*input)->source &&
            (!(*input)->record || (records_too && !(*input)->declarations_only)))
            lowered |= replace_source(*input, lowering((*input)->tree, &(*input)->reading));
    if (lowered) {
        parse_inputs(loader, 0);
        resolve(loader);
    }
}

static void instrument_all(Loader *loader)
{
    Analysis *analysis = analysis_new(loader->program);
    bool changed = false;

    VEC_EACH (input, loader->inputs)
        if ((*input)->source && !(*input)->record && !(*input)->parsing.errors)
            changed |= replace_source(
                *input, instrument_file(analysis, (*input)->tree, &(*input)->reading));
    analysis_free(analysis);
    if (changed) {
        parse_inputs(loader, 0);
        resolve(loader);
    }
}

void loader_load(Loader *loader)
{
    parse_inputs(loader, 0);
    add_module_sources(loader);
    resolve(loader);
    for (Lowering *const *lowering = lowerings; *lowering; lowering++)
        lower_all(loader, *lowering, false);
    if (!loader->keeps_names)
        lower_all(loader, cmf_rename_procedures, false);
    if (cmf_has_renamed(loader->program))
        lower_all(loader, cmf_supply_interfaces, true);
    if (loader->driver->settings.check_assertions)
        instrument_all(loader);
}

void loader_warn_of_layouts(Loader *loader)
{
    LayoutFindings findings = layout_findings(loader->program);

    VEC_EACH (finding, findings)
        diagnostics_add(&loader->diagnostics, SEVERITY_WARNING, finding->position, "%s [%s]",
                        finding->message, finding->rule);
}

/* Inputs differ in these options only. */
static Planner *planner_for(Loader *loader, const Input *input)
{
    PlanOptions options = loader->options;

    options.edits_saved_text &= !input->source->needs_expansion;
    if (input->record) {
        options.roundoff = (int)input->record->roundoff;
        options.min_work = input->record->min_work;
        options.calls_blas = input->record->blas;
    }
    VEC_EACH (slot, loader->planners)
        if ((*slot)->options.edits_saved_text == options.edits_saved_text &&
            (*slot)->options.roundoff == options.roundoff &&
            (*slot)->options.calls_blas == options.calls_blas &&
            (*slot)->options.min_work == options.min_work)
            return (*slot)->planner;
    PlannerSlot *added = ARENA_NEW(loader->arena, PlannerSlot);
    added->options = options;
    added->planner = planner_new(loader->program, &added->options);
    VEC_PUSH(loader->arena, &loader->planners, added);
    return added->planner;
}

const FilePlan *loader_plan(Loader *loader, Arena *arena, const Input *input)
{
    return selection_apply(arena, plan_file(planner_for(loader, input), arena, input->tree));
}

static const Unit *first_unreadable(UnitList units)
{
    VEC_EACH (unit, units) {
        const Unit *found = (*unit)->unreadable ? *unit : first_unreadable((*unit)->contained);
        if (found)
            return found;
    }
    return NULL;
}

const Unit *input_unreadable_unit(const Input *input)
{
    return first_unreadable(input->tree->units);
}

const char *input_complaint(const Input *input)
{
    VEC_EACH (diagnostic, input->reading.list)
        if (diagnostic->severity == SEVERITY_ERROR)
            return diagnostic->message;
    return "it cannot be read";
}

/* Prints those from `first` on whose severity is within the bounds; returns how many are errors. */
static int report(const Diagnostics *diagnostics, int first, Severity least, Severity most,
                  FILE *stream)
{
    int errors = 0;

    for (int i = first; i < diagnostics->list.count; i++) {
        const Diagnostic *diagnostic = &diagnostics->list.items[i];
        if (diagnostic->severity >= least && diagnostic->severity <= most)
            diagnostic_print(diagnostic, stream);
        errors += diagnostic->severity == SEVERITY_ERROR;
    }
    return errors;
}

static int report_inputs(const Loader *loader, Severity least, Severity most, FILE *stream)
{
    int errors = 0;

    VEC_EACH (input, loader->inputs) {
        if ((*input)->declarations_only)
            continue;
        errors += report(&(*input)->reading, 0, least, most, stream);
        errors += report(&(*input)->parsing, 0, least, most, stream);
    }
    return errors;
}

int loader_report(const Loader *loader, FILE *stream)
{
    int errors = report_inputs(loader, SEVERITY_NOTE, SEVERITY_ERROR, stream);

    return errors + report(&loader->diagnostics, 0, SEVERITY_NOTE, SEVERITY_ERROR, stream);
}

/* With `first` below zero, those of the inputs come too. */
static const char *printed(const Loader *loader, int first, Severity severity)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);

    if (!stream)
        return "";
    if (first < 0)
        report_inputs(loader, severity, severity, stream);
    report(&loader->diagnostics, MAX(first, 0), severity, severity, stream);
    fclose(stream);
    return string_take(loader->driver->arena, text);
}

const char *loader_messages(const Loader *loader, Severity severity)
{
    return printed(loader, -1, severity);
}

const char *loader_warnings_since(const Loader *loader, int first)
{
    return printed(loader, first, SEVERITY_WARNING);
}
