#include "driver/trial.h"

#include "../../runtime/sampler/samples.h"
#include "driver/compiler.h"
#include "driver/progress.h"
#include "driver/scratch.h"
#include "driver/selection.h"
#include "driver/workspace.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_TIMED_OUT = 124, LEAST_TIMED_SECONDS = 1 };

static bool read_settings(Trial *trial)
{
    Settings *settings = &trial->driver->settings;
    Arena *arena = trial->driver->arena;
    const char *compiler = compiler_find(arena, settings->compiler);

    if (settings->build ? trial->arguments.count || !settings->run : !trial->arguments.count)
        return !driver_fail(STATUS_USAGE, "name either files, or --build and --run; try --help");
    if (!compiler)
        return !driver_fail(STATUS_USAGE, "there is no compiler %s", settings->compiler);
    settings->compiler = compiler;
    trial->input = settings->input ? text_read(arena, settings->input) : text_of("");
    return trial->input.data || !driver_fail(STATUS_USAGE, "cannot read %s", settings->input);
}

bool trial_begin(Trial *trial)
{
    static const char *const names[] = {"gfortran", "kapok-gfortran", "gfortran-kapok", "kapok"};
    Driver *driver = trial->driver;

    if (!read_settings(trial))
        return false;
    const char *objection = workspace_objection(driver);
    if (objection)
        return !driver_fail(
            STATUS_USAGE,
            "cannot work in copies of this folder: %s; start in one that holds just the program",
            objection);
    trial->here = string_take(driver->arena, realpath(".", NULL));
    trial->scratch = string_take(driver->arena, realpath(driver->scratch, NULL));
    driver->cache.folder = arena_printf(driver->arena, "%s/cache", driver->scratch);
    trial->aliases = path_folder(driver->arena, scratch_path(driver, driver->arena, "alias"));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (symlink(driver_own_path(driver->arena, "bin/kapok"),
                    arena_printf(driver->arena, "%s/%s", trial->aliases, names[i])) != 0)
            return !driver_fail(STATUS_USAGE, "%s: %s", trial->aliases, g_strerror(errno));
    return true;
}

/* addr2line 2.40 names the wrong file in GCC's DWARF 5. */
static const char *debug_flags(const Trial *trial)
{
    Driver *driver = trial->driver;

    return !trial->samples ? ""
           : compiler_ask(driver, driver->settings.compiler, (StringList){0})->is_gnu
               ? "-gdwarf-4 -g1"
               : "-g1";
}

/* Both sides call the wrapper; on the plain one it only passes the command on. */
static StringList build_environment(const Trial *trial, const Side *side)
{
    Arena *arena = trial->driver->arena;
    StringList changes = {0};

    words_add(arena, &changes,
              arena_printf(arena, "PATH=%s:%s", trial->aliases,
                           g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin:/bin"),
              "FC=gfortran", "F77=gfortran", "F90=gfortran", "OMPI_FC=gfortran",
              arena_printf(arena, "KAPOK_FLAGS=%s %s %s",
                           settings_spell(&trial->driver->settings, arena),
                           side->flag ? side->flag : "", debug_flags(trial)),
              arena_printf(arena, "KAPOK_CACHE=%s", trial->driver->cache.folder),
              side->through_kapok ? arena_printf(arena, SELECTION_VARIABLE "=%s", side->selection)
                                  : DRIVER_ACTIVE "=1",
              NULL);
    return changes;
}

static StringList shell_words(Arena *arena, const char *command)
{
    StringList words = {0};

    words_add(arena, &words, "sh", "-c", command, NULL);
    return words;
}

/* Named files are compiled where they are; only their products go elsewhere. */
static Process build_process(const Trial *trial, const Side *side)
{
    Arena *arena = trial->driver->arena;
    const char *command = trial->driver->settings.build;
    Process process = {
        .environment = build_environment(trial, side), .input = text_of(""), .captures = true};

    if (command) {
        process.words = shell_words(arena, command);
        process.folder = side->folder;
        return process;
    }
    words_add(arena, &process.words, arena_printf(arena, "%s/gfortran", trial->aliases), NULL);
    words_append(arena, &process.words, trial->arguments);
    words_add(arena, &process.words, "-J", side->selection, "-o", side->program, NULL);
    return process;
}

static const char *way_of(const Side *side)
{
    return side->through_kapok ? "through Kapok" : "without Kapok";
}

/* Output is captured, so a terminal is told what goes on. */
static int run_showing(Arena *arena, Process *process, const char *activity, const Side *side)
{
    Progress progress = progress_announce(arena_printf(arena, "%s %s", activity, way_of(side)));
    int status = process_run(arena, process);

    progress_end(&progress);
    return status;
}

bool trial_build(Trial *trial, Side *side, const StringList *again)
{
    Driver *driver = trial->driver;

    if (!again) {
        side->program = scratch_path(driver, driver->arena, "program");
        side->selection = path_folder(driver->arena, side->program);
        if (!(side->folder = workspace_copy(driver, ".")))
            return false;
        side->folder = string_take(driver->arena, realpath(side->folder, NULL));
        workspace_detach(driver->arena, side->folder);
    }
    workspace_touch(driver->arena, side->folder, again);
    Process process = build_process(trial, side);
    if (run_showing(driver->arena, &process, "building", side) != 0) {
        process_replay(&process);
        return !driver_fail(STATUS_USAGE, "the build %s failed", way_of(side));
    }
    return !side->through_kapok || selection_was_used(driver->arena, side->selection) ||
           !driver_fail(STATUS_USAGE, "the build compiled nothing through Kapok; it must call "
                                      "$FC, or gfortran by that name");
}

/* timeout(1) also ends whatever the program has started. */
static Process run_process(const Trial *trial, const Side *side, int threads)
{
    Arena *arena = trial->driver->arena;
    const char *command = trial->driver->settings.run;
    Process process = {.input = trial->input, .captures = true};

    words_add(arena, &process.environment,
              arena_printf(arena, "OMP_NUM_THREADS=%d", MAX(threads, 1)),
              arena_printf(arena, "PROGRAM=%s", side->program),
              threads == TRIAL_BACKWARD ? "KAPOK_ORDER=backward" : NULL, NULL);
    words_add(arena, &process.words, "timeout", "--kill-after=5",
              arena_printf(arena, "%.0f", trial->patience), NULL);
    words_append(arena, &process.words, shell_words(arena, command ? command : "\"$PROGRAM\""));
    return process;
}

/* The loader cannot be told of a path with a blank or a colon, so it gets a link. */
static const char *add_sampler(const Trial *trial, Process *process)
{
    Arena *arena = trial->driver->arena;
    const char *sampler = driver_own_path(arena, "lib/kapok/sampler.so");
    const char *link = scratch_path(trial->driver, arena, "sampler.so");
    const char *samples = path_folder(arena, scratch_path(trial->driver, arena, "samples"));
    const char *others = g_getenv("LD_PRELOAD");

    words_add(arena, &process->environment, arena_printf(arena, SAMPLES_VARIABLE "=%s", samples),
              arena_printf(arena, "LD_PRELOAD=%s %s", others ? others : "",
                           strpbrk(sampler, " :") && symlink(sampler, link) == 0 ? link : sampler),
              NULL);
    return samples;
}

/* The fourth field of /proc/loadavg counts the threads that want to run now, this one too. */
static bool is_crowded(Arena *arena)
{
    Text load = text_read(arena, "/proc/loadavg");
    g_auto(GStrv) fields = g_strsplit(load.data ? load.data : "", " ", -1);

    return g_strv_length(fields) > 3 &&
           2 * (g_ascii_strtoll(fields[3], NULL, 10) - 1) >= sysconf(_SC_NPROCESSORS_ONLN);
}

void trial_warn_of_crowd(const Trial *trial)
{
    fflush(stdout);
    if (trial->was_crowded)
        fputs("kapok: note: other programs kept the cores busy, so the times say little\n", stderr);
}

bool trial_run(Trial *trial, const Side *side, int threads, Outcome *outcome)
{
    Arena *arena = trial->driver->arena;
    Process process = run_process(trial, side, threads);

    if (!(process.folder = workspace_copy(trial->driver, side->folder)))
        return false;
    *outcome = (Outcome){.samples = trial->samples ? add_sampler(trial, &process) : NULL};
    bool crowded = is_crowded(arena);
    gint64 started = g_get_monotonic_time();
    outcome->status = run_showing(arena, &process, "running the build made", side);
    outcome->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    trial->was_crowded |= crowded && outcome->seconds >= LEAST_TIMED_SECONDS && is_crowded(arena);
    outcome->output = process.output;
    outcome->errors = process.errors;
    VEC_EACH (name, trial->driver->settings.compare)
        VEC_PUSH(arena, &outcome->files,
                 text_read(arena, arena_printf(arena, "%s/%s", process.folder, *name)));
    outcome->written = workspace_written(arena, side->folder, process.folder);
    /* Samples name the programs in it. */
    if (!trial->samples)
        scratch_remove(process.folder);
    return true;
}

bool trial_succeeded(const Side *side, const Outcome *outcome)
{
    if (!outcome->status)
        return true;
    fwrite(outcome->errors.data, 1, outcome->errors.length, stderr);
    return !driver_fail(STATUS_USAGE, "%s the run ends with status %d", way_of(side),
                        outcome->status);
}

/* The rest of the path, or NULL if it does not lie in the folder. */
static const char *below(const char *folder, const char *path)
{
    return g_str_has_prefix(path, folder) && path[strlen(folder)] == '/' ? path + strlen(folder) + 1
                                                                         : NULL;
}

bool trial_holds(const Trial *trial, const char *path)
{
    return below(trial->scratch, path);
}

const char *trial_user_path(const Trial *trial, const Side *side, const char *path,
                            const char *folder)
{
    Arena *arena = trial->driver->arena;
    const char *full =
        string_take(arena, g_canonicalize_filename(path, folder && *folder ? folder : trial->here));
    const char *rest = below(side->folder, full);

    rest = rest ? rest : below(trial->here, full);
    return rest ? rest : full;
}

const char *trial_difference(const Trial *trial, const Outcome *wanted, const Outcome *got)
{
    Arena *arena = trial->driver->arena;
    const char *difference = comparison_difference(&trial->comparison, arena, "standard output",
                                                   wanted->output, got->output);

    if (got->status == STATUS_TIMED_OUT && wanted->status != got->status)
        return arena_printf(arena, "running time: stopped after %.0f s", trial->patience);
    if (got->status != wanted->status)
        return arena_printf(arena, "exit status: %d, not %d\n    %s", got->status, wanted->status,
                            process_complaint(arena, &(Process){.errors = got->errors}));
    for (int i = 0; i < wanted->files.count && !difference; i++)
        difference = comparison_difference(&trial->comparison, arena,
                                           trial->driver->settings.compare.items[i],
                                           wanted->files.items[i], got->files.items[i]);
    return difference;
}
