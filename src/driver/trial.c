#include "driver/trial.h"

#include "driver/scratch.h"
#include "driver/selection.h"
#include "driver/workspace.h"

#include <errno.h>
#include <unistd.h>

enum { STATUS_TIMED_OUT = 124 };

bool trial_begin(Trial *trial)
{
    static const char *const names[] = {"gfortran", "kapok-gfortran", "gfortran-kapok", "kapok"};
    Driver *driver = trial->driver;
    const char *objection = workspace_objection(driver);

    if (objection)
        return !driver_fail(STATUS_USAGE, "cannot work in copies of this folder: %s", objection);
    trial->aliases = path_folder(driver->arena, scratch_path(driver, driver->arena, "alias"));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (symlink(driver_own_path(driver->arena, "bin/kapok"),
                    arena_printf(driver->arena, "%s/%s", trial->aliases, names[i])) != 0)
            return !driver_fail(STATUS_USAGE, "%s: %s", trial->aliases, g_strerror(errno));
    return true;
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
              arena_printf(arena, "KAPOK_FLAGS=%s %s",
                           settings_spell(&trial->driver->settings, arena),
                           side->flag ? side->flag : ""),
              arena_printf(arena, "KAPOK_CACHE=%s/cache", trial->driver->scratch),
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

bool trial_build(Trial *trial, Side *side, const StringList *again)
{
    Driver *driver = trial->driver;

    if (!again) {
        side->program = scratch_path(driver, driver->arena, "program");
        side->selection = path_folder(driver->arena, side->program);
        if (!(side->folder = workspace_copy(driver, ".")))
            return false;
        workspace_detach(driver->arena, side->folder);
    }
    workspace_touch(driver->arena, side->folder, again);
    Process process = build_process(trial, side);
    if (process_run(driver->arena, &process) == 0)
        return true;
    process_replay(&process);
    return !driver_fail(STATUS_USAGE, "the build %s failed",
                        side->through_kapok ? "through Kapok" : "without Kapok");
}

/* timeout(1) also ends whatever the program has started. */
static Process run_process(const Trial *trial, const Side *side, int threads)
{
    Arena *arena = trial->driver->arena;
    const char *command = trial->driver->settings.run;
    Process process = {.input = trial->input, .captures = true};

    words_add(arena, &process.environment, arena_printf(arena, "OMP_NUM_THREADS=%d", threads),
              arena_printf(arena, "PROGRAM=%s", side->program), NULL);
    words_add(arena, &process.words, "timeout", "--kill-after=5",
              arena_printf(arena, "%.0f", trial->patience), NULL);
    words_append(arena, &process.words, shell_words(arena, command ? command : "\"$PROGRAM\""));
    return process;
}

bool trial_run(Trial *trial, const Side *side, int threads, Outcome *outcome)
{
    Arena *arena = trial->driver->arena;
    Process process = run_process(trial, side, threads);

    if (!(process.folder = workspace_copy(trial->driver, side->folder)))
        return false;
    gint64 started = g_get_monotonic_time();
    *outcome = (Outcome){.status = process_run(arena, &process)};
    outcome->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    outcome->output = process.output;
    outcome->errors = process.errors;
    VEC_EACH (name, trial->driver->settings.compare)
        VEC_PUSH(arena, &outcome->files,
                 text_read(arena, arena_printf(arena, "%s/%s", process.folder, *name)));
    scratch_remove(process.folder);
    return true;
}

const char *trial_difference(const Trial *trial, const Outcome *wanted, const Outcome *got)
{
    Arena *arena = trial->driver->arena;
    const char *difference = comparison_difference(&trial->comparison, arena, "standard output",
                                                   wanted->output, got->output);

    if (got->status == STATUS_TIMED_OUT && wanted->status != got->status)
        return arena_printf(arena, "running time: stopped after %.0f s", trial->patience);
    if (got->status != wanted->status)
        return arena_printf(arena, "exit status: %d, not %d", got->status, wanted->status);
    for (int i = 0; i < wanted->files.count && !difference; i++)
        difference = comparison_difference(&trial->comparison, arena,
                                           trial->driver->settings.compare.items[i],
                                           wanted->files.items[i], got->files.items[i]);
    return difference;
}
