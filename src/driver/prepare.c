#include "driver/prepare.h"

#include "driver/flags.h"
#include "driver/loader.h"
#include "driver/modules.h"
#include "emit/emit.h"

#define PREPARED_TYPE "(m" RECORD_TYPE "ayayaayayayayaybayb)"

typedef struct Request {
    Driver *driver;
    const Invocation *invocation;
    const Argument *source;
    bool plans;
} Request;

/* The text will be compiled under another name, so the flags must say all about its form. */
static StringList recorded_flags(const Request *request, const SourceFile *source)
{
    Arena *arena = request->driver->arena;
    StringList flags = flags_for_code(request->invocation, request->source);
    const char *form = source->form == FORM_FREE ? "free" : "fixed";

    words_add(arena, &flags, arena_printf(arena, "-f%s-form", form), NULL);
    if (!source->needs_expansion ||
        (source->form == FORM_FREE && source->options->free_line_length))
        return flags;
    if (source->line_length == UNLIMITED)
        words_add(arena, &flags, arena_printf(arena, "-f%s-line-length-none", form), NULL);
    else
        words_add(arena, &flags,
                  arena_printf(arena, "-f%s-line-length-%d", form, source->line_length), NULL);
    return flags;
}

/* flang's module files need those that they were made with. */
static ModuleFiles modules_on_disk(const Loader *loader)
{
    ModuleFiles modules = {0};

    VEC_EACH (module, loader->modules)
        if (*module->hash)
            VEC_PUSH(loader->driver->arena, &modules, *module);
    return modules;
}

static bool has_macro_line(const char *text)
{
    return g_regex_match_simple("^[ \t]*#[ \t]*[a-z]", text,
                                G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* gfortran ignores such lines in a file that it does not preprocess; flang obeys them. */
static bool is_misread(Driver *driver, const Record *record)
{
    if (record->preprocessed || record_compiler(driver, record)->is_gnu)
        return false;
    VEC_EACH (file, record->includes)
        if (has_macro_line(file->text))
            return true;
    return has_macro_line(record->text.data);
}

static Record *make_record(const Request *request, const Loader *loader, const Input *input)
{
    Driver *driver = request->driver;
    const SourceFile *source = input->source;
    StringList flags = recorded_flags(request, source);
    const Compiler *compiler = compiler_ask(driver, request->invocation->compiler, flags);
    bool debugs = invocation_has(request->invocation, "-g*");
    Record *record = ARENA_NEW(driver->arena, Record);

    *record = (Record){.path = input->path,
                       .folder = debugs ? string_take(driver->arena, g_get_current_dir()) : "",
                       .compiler = compiler->path,
                       .compiler_description = compiler->description,
                       .flags = flags,
                       .text = {source->text, source->length},
                       .includes = source->includes,
                       .modules = compiler->is_gnu ? input->modules : modules_on_disk(loader),
                       .roundoff = driver->settings.roundoff,
                       .min_work = driver->settings.min_work,
                       .blas = driver->settings.blas,
                       .preprocessed = source->preprocessed,
                       .needs_expansion = source->needs_expansion};
    record_store(driver, record);
    return record;
}

static const char *describe(Arena *arena, const Unit *unit)
{
    return unit ? arena_printf(arena, "%s:%d: %s", unit->unreadable_at.file,
                               unit->unreadable_at.line, unit->unreadable)
                : "";
}

static void generate(Prepared *prepared, Arena *arena, const FilePlan *plan)
{
    prepared->generated = text_take(arena, emit_file(plan));
    prepared->gains = plan_gains(arena, plan);
    prepared->settled = !plan->provisional;
}

static Prepared prepare(const Request *request, Loader *loader)
{
    Arena *arena = request->driver->arena;
    const Input *input = loader_add_file(loader, request->invocation, request->source);
    Prepared prepared = {0};

    loader_load(loader);
    loader_warn_of_layouts(loader);
    prepared.errors = loader_messages(loader, SEVERITY_ERROR);
    if (!input->source) {
        prepared.failure = input_complaint(input);
        prepared.refused = !argument_is_native(request->source) || input->options->decks;
        return prepared;
    }
    prepared.refused = (input->source->needs_expansion || source_is_cm_fortran(input->source)) &&
                       input->reading.errors;
    prepared.record = make_record(request, loader, input);
    prepared.written = modules_named(arena, input->tree).written;
    prepared.unreadable = describe(arena, input_unreadable_unit(input));
    if (is_misread(request->driver, prepared.record))
        prepared.failure = "it has lines for the preprocessor; give -cpp";
    else if (request->plans && !prepared.refused)
        generate(&prepared, arena, loader_plan(loader, arena, input));
    prepared.warnings = loader_messages(loader, SEVERITY_WARNING);
    return prepared;
}

static GVariant *prepare_in_child(void *data)
{
    const Request *request = data;
    g_autoptr(Loader) loader = loader_new(request->driver);
    Prepared prepared = prepare(request, loader);
    const Record *record = prepared.record;

    return g_variant_new(
        "(********b*b)",
        g_variant_new_maybe(G_VARIANT_TYPE(RECORD_TYPE), record ? record_to_variant(record) : NULL),
        string_to_variant(record ? record->digest : NULL), text_to_variant(prepared.generated),
        words_to_variant(prepared.written), string_to_variant(prepared.failure),
        string_to_variant(prepared.unreadable), string_to_variant(prepared.warnings),
        string_to_variant(prepared.errors), prepared.refused, string_to_variant(prepared.gains),
        prepared.settled);
}

static Prepared read_answer(Arena *arena, GVariant *answer)
{
    g_autoptr(GVariant) maybe = g_variant_get_child_value(answer, 0);
    g_autoptr(GVariant) stored = g_variant_get_maybe(maybe);
    Record *record = stored ? record_from_variant(arena, stored) : NULL;
    Text generated = variant_text(arena, answer, 2);
    gboolean refused = FALSE, settled = FALSE;

    if (record)
        record->digest = variant_text(arena, answer, 1).data;
    g_variant_get_child(answer, 8, "b", &refused);
    g_variant_get_child(answer, 10, "b", &settled);
    return (Prepared){.record = record,
                      .generated = generated.length ? generated : (Text){0},
                      .written = variant_words(arena, answer, 3),
                      .failure = variant_text(arena, answer, 4).data,
                      .unreadable = variant_text(arena, answer, 5).data,
                      .warnings = variant_text(arena, answer, 6).data,
                      .errors = variant_text(arena, answer, 7).data,
                      .gains = variant_text(arena, answer, 9).data,
                      .refused = refused,
                      .settled = settled};
}

Prepared prepare_source(Driver *driver, const Invocation *invocation, const Argument *source,
                        bool plans)
{
    Request request = {driver, invocation, source, plans};
    const char *failure = NULL;
    g_autoptr(GVariant) answer =
        process_isolate(driver->arena, prepare_in_child, &request, PREPARED_TYPE, &failure);

    if (answer)
        return read_answer(driver->arena, answer);
    /* A dialect must still be lowered when planning is what failed. */
    Prepared prepared = plans ? prepare_source(driver, invocation, source, false)
                              : (Prepared){.unreadable = "",
                                           .warnings = "",
                                           .errors = arena_printf(driver->arena, "%s\n", failure),
                                           .refused = !argument_is_native(source)};
    prepared.failure = failure;
    return prepared;
}
