/* kapok profile: builds and runs a program both ways, and ranks its loops by time. */
#include "driver/commands.h"
#include "driver/manifest.h"
#include "driver/progress.h"
#include "driver/samples.h"
#include "driver/scratch.h"
#include "emit/emit.h"

typedef struct Profiling {
    Trial trial;
    int threads;
    Side plain, kapok;
    SampledRun plain_run, run;
    StringList built; /* the programs and libraries that ran through Kapok */
    Explanation explanation;
    GHashTable *sampled;   /* the last parts of the paths that samples name */
    GHashTable *explained; /* the names of sources; programs may share them */
    VEC(Loader *) loaders;
} Profiling;

static bool read_threads(Profiling *profiling)
{
    const char *chosen = profiling->trial.driver->settings.threads;
    gint64 threads = g_get_num_processors();

    if (chosen && !g_ascii_string_to_signed(chosen, 10, 1, TRIAL_MOST_THREADS, &threads, NULL))
        return !driver_fail(STATUS_USAGE, "--threads takes one number here");
    profiling->threads = (int)threads;
    return true;
}

/* Both sides are offered the threads, so that those of a library do not count as Kapok's gain. */
static bool sample(Profiling *profiling, const Side *side, SampledRun *run, StringList *built)
{
    Outcome outcome;

    if (!trial_run(&profiling->trial, side, profiling->threads, &outcome) ||
        !trial_succeeded(side, &outcome))
        return false;
    *run = samples_read(&profiling->trial, side, &outcome, built);
    return true;
}

static bool find_sampled_files(Profiling *profiling)
{
    VEC_EACH (sample, profiling->run.samples)
        VEC_EACH (site, sample->stack)
            VEC_EACH (spot, (*site)->spots)
                g_hash_table_add(profiling->sampled, (char *)path_name(spot->file));
    if (!profiling->run.samples.count)
        return !driver_fail(STATUS_USAGE,
                            "no time was found in what the build made: the run is too short, "
                            "is linked with -static, or runs a program outside this folder");
    return g_hash_table_size(profiling->sampled) ||
           !driver_fail(STATUS_USAGE, "the program has no line numbers; do not strip it");
}

/* Names the input's files as the user would. Returns whether any of them was sampled. */
static bool name_files(Profiling *profiling, const Input *input)
{
    StringList paths = {0};
    bool sampled = false;

    VEC_PUSH(input->arena, &paths, input->source->path);
    VEC_EACH (statement, input->source->statements)
        if (statement->origin.position.file != paths.items[paths.count - 1])
            VEC_PUSH(input->arena, &paths, statement->origin.position.file);
    VEC_EACH (path, paths) {
        const char *name =
            trial_user_path(&profiling->trial, &profiling->kapok, *path, input->record->folder);
        g_hash_table_insert(profiling->explanation.names, (char *)*path, (char *)name);
        sampled |= g_hash_table_contains(profiling->sampled, path_name(name));
    }
    return sampled;
}

/* A file that never ran is not planned, but a dependence may lead into it. */
static void explain_input(Profiling *profiling, Loader *loader, const Input *input)
{
    Explanation *explanation = &profiling->explanation;
    bool sampled = name_files(profiling, input);

    if (!g_hash_table_add(profiling->explained,
                          g_hash_table_lookup(explanation->names, input->source->path)))
        return;
    Arena *arena = arena_new();
    const FilePlan *plan =
        sampled ? loader_plan(loader, arena, input) : &(FilePlan){.tree = input->tree};
    explanation_add(explanation, plan,
                    sampled && explanation->shows_code
                        ? text_take(explanation->arena, emit_file(plan)).data
                        : NULL);
    arena_free(arena);
}

static void explain_module(Profiling *profiling, const char *path)
{
    Driver *driver = profiling->trial.driver;
    Manifest *manifest = manifest_find(driver, text_read(driver->arena, path));

    if (!manifest) {
        explanation_skip(&profiling->explanation, (Position){.file = path_name(path)},
                         "it was not linked through Kapok");
        return;
    }
    Loader *loader = loader_new(driver);
    VEC_PUSH(driver->arena, &profiling->loaders, loader);
    loader->options.wants_reasons = loader->options.wants_suggestions = true;
    manifest_load(manifest, loader);
    Progress progress = progress_begin("planning", loader->inputs.count);
    VEC_EACH (input, loader->inputs)
        if ((*input)->tree && !(*input)->declarations_only)
            name_files(profiling, *input);
    VEC_EACH (input, loader->inputs) {
        if ((*input)->tree && !(*input)->declarations_only)
            explain_input(profiling, loader, *input);
        progress_step(&progress);
    }
    progress_end(&progress);
    VEC_EACH (product, manifest->products)
        if (*product->failure)
            explanation_skip(&profiling->explanation, (Position){.file = product->path},
                             product->failure);
}

static bool report(Profiling *profiling, ExplanationFormat *format)
{
    Driver *driver = profiling->trial.driver;
    Explanation *explanation = &profiling->explanation;

    VEC_EACH (path, profiling->built)
        explain_module(profiling, *path);
    explanation->profile = profile_new(explanation, &profiling->plain_run, &profiling->run,
                                       profiling->threads, (int)driver->settings.top);
    Text text = text_take(driver->arena, format(explanation));
    VEC_EACH (loader, profiling->loaders)
        loader_free(*loader);
    trial_warn_of_crowd(&profiling->trial);
    return command_write(text, driver->settings.output);
}

static int profile(Driver *driver, StringList words)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) sampled = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) explained = g_hash_table_new(g_str_hash, g_str_equal);
    ExplanationFormat *format = explanation_format(driver->settings.format);
    Profiling profiling = {.trial = {.driver = driver, .arguments = words, .samples = true},
                           .kapok.through_kapok = true,
                           .explanation = {.arena = driver->arena,
                                           .shows_code = format == explanation_as_html,
                                           .processors = (int)driver->settings.processors,
                                           .names = names},
                           .sampled = sampled,
                           .explained = explained};

    if (!format)
        return driver_fail(STATUS_USAGE, "profile has no format %s", driver->settings.format);
    return read_threads(&profiling) && trial_begin(&profiling.trial) &&
                   trial_build(&profiling.trial, &profiling.plain, NULL) &&
                   sample(&profiling, &profiling.plain, &profiling.plain_run, &(StringList){0}) &&
                   trial_build(&profiling.trial, &profiling.kapok, NULL) &&
                   sample(&profiling, &profiling.kapok, &profiling.run, &profiling.built) &&
                   find_sampled_files(&profiling) && report(&profiling, format)
               ? STATUS_DONE
               : STATUS_USAGE;
}

int command_profile(Driver *driver, StringList words)
{
    const char *failure = NULL;
    int status = scratch_supervise(driver, profile, words, &failure);

    return failure ? driver_fail(STATUS_USAGE, "%s", failure) : status;
}
