/* kapok translate: writes sources with their parallel loops. */
#include "driver/commands.h"
#include "driver/progress.h"
#include "emit/emit.h"

#include <errno.h>

typedef struct Translation {
    const Argument *source;
    const Input *input;
    const char *destination; /* NULL for standard output */
    Text text;               /* none if it is refused */
} Translation;
typedef VEC(Translation) Translations;

static Text saved_text(const SourceFile *source)
{
    return (Text){source->saved, source->saved_length};
}

static bool is_lowered(const Translation *translation)
{
    return translation->input->source->needs_expansion;
}

/* A dialect's suffix gives way to one that the compiler knows. */
static const char *destination(Driver *driver, const Translation *translation)
{
    const Settings *settings = &driver->settings;
    const SourceFile *source = translation->input->source;
    const char *name = path_name(source->path);

    if (!settings->output_folder)
        return settings->in_place ? source->path : settings->output;
    if (!argument_is_native(translation->source))
        name = path_rename(driver->arena, name, source->form == FORM_FREE ? ".f90" : ".f");
    return arena_printf(driver->arena, "%s/%s", settings->output_folder, name);
}

static const char *refusal(const Settings *settings, const Translation *translation)
{
    const SourceFile *source = translation->input->source;

    if (settings->annotate_only && source->has_sentinels && !source->options->openmp)
        return "it has OpenMP lines that the new directives would wake; give -fopenmp if they are "
               "meant to be live";
    if (is_lowered(translation) && translation->input->reading.errors)
        return "it cannot be turned into plain Fortran";
    if (is_lowered(translation) && settings->in_place)
        return "--in-place would replace its dialect by plain Fortran; use -o or -d";
    return NULL;
}

static Text translate(Loader *loader, const Translation *translation)
{
    const SourceFile *source = translation->input->source;
    Arena *arena = arena_new();
    Text text =
        text_take(loader->driver->arena, emit_file(loader_plan(loader, arena, translation->input)));

    arena_free(arena);
    if (text.data)
        return text;
    return is_lowered(translation) ? (Text){source->text, source->length} : saved_text(source);
}

/* Returns how many files are refused. */
static int translate_all(Loader *loader, Translations translations)
{
    Progress progress = progress_begin("planning", translations.count);
    int refused = 0;

    VEC_EACH (translation, translations) {
        const char *reason = refusal(&loader->driver->settings, translation);
        if (reason)
            refused += driver_fail(1, "%s: %s", translation->input->path, reason);
        else
            translation->text = translate(loader, translation);
        progress_step(&progress);
    }
    progress_end(&progress);
    return refused;
}

static bool deliver(Driver *driver, const Translation *translation)
{
    bool unchanged = text_equal(translation->text, saved_text(translation->input->source));

    if (!translation->text.data ||
        (unchanged && (driver->settings.diff || driver->settings.in_place)))
        return true;
    return driver->settings.diff
               ? command_print_diff(driver->arena, translation->text, translation->input->path)
               : command_write(translation->text, translation->destination);
}

static bool have_own_destinations(Translations translations)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);

    VEC_EACH (each, translations)
        if (each->destination && !g_hash_table_add(taken, (char *)each->destination))
            return !driver_fail(STATUS_USAGE, "two files would be written to %s",
                                each->destination);
    return true;
}

static Translations list_translations(Loader *loader, const Invocation *invocation)
{
    Translations translations = {0};

    VEC_EACH (argument, invocation->arguments) {
        if (!(argument->role & ROLES_INPUT))
            continue;
        Translation added = {.source = argument, .input = loader->inputs.items[translations.count]};
        added.destination = destination(loader->driver, &added);
        VEC_PUSH(loader->driver->arena, &translations, added);
    }
    return translations;
}

static int deliver_all(Driver *driver, Translations translations)
{
    const char *folder = driver->settings.output_folder;

    if (folder && g_mkdir_with_parents(folder, 0777) != 0)
        return driver_fail(STATUS_USAGE, "%s: %s", folder, g_strerror(errno));
    VEC_EACH (translation, translations)
        if (!deliver(driver, translation))
            return STATUS_USAGE;
    return STATUS_DONE;
}

int command_translate(Driver *driver, StringList words)
{
    const Settings *settings = &driver->settings;
    const Invocation *invocation = command_parse_files(driver, words);
    g_autoptr(Loader) loader = loader_new(driver);

    if (!invocation)
        return STATUS_USAGE;
    if (!!settings->output + !!settings->output_folder + settings->diff + settings->in_place > 1)
        return driver_fail(STATUS_USAGE, "give only one of -o, -d, --diff and --in-place");
    loader->options.edits_saved_text = true;
    if (!command_load_files(loader, invocation)) {
        loader_report(loader, stderr);
        return STATUS_USAGE;
    }
    loader_warn_of_layouts(loader);
    Translations translations = list_translations(loader, invocation);
    if (!have_own_destinations(translations))
        return STATUS_USAGE;
    int errors = translate_all(loader, translations);
    errors += loader_report(loader, stderr);
    VEC_EACH (translation, translations) {
        const Unit *unit = settings->strict ? input_unreadable_unit(translation->input) : NULL;
        errors += unit && !driver_fall_back(driver, translation->input->path, unit->unreadable);
    }
    int status = errors && settings->strict ? STATUS_ERRORS : deliver_all(driver, translations);
    return status ? status : errors > 0;
}
