/* kapok verify: builds and runs a program both ways, and finds the cause of a difference. */
#include "driver/commands.h"
#include "driver/scratch.h"
#include "driver/selection.h"
#include "driver/trial.h"

#include <math.h>
#include <string.h>

/* A race need not show in every run. */
enum { TIMED_RUNS = 2, HUNTING_RUNS = 4, MOST_NAMED = 6 };
enum { PATIENCE_FACTOR = 20, PATIENCE_SECONDS = 30 };

typedef struct Verification {
    Trial trial;
    VEC(int) threads;
    Side plain, kapok;
    Outcome wanted;
    bool broken; /* a build or a run could not be made, and that has been said */
} Verification;

static bool read_threads(Verification *verification, const char *list)
{
    Arena *arena = verification->trial.driver->arena;
    int cores = MAX(2, (int)g_get_num_processors());
    g_auto(GStrv) parts = g_strsplit(list ? list : "", ",", -1);
    gint64 count = 0;

    for (int threads = 1; !list && threads < 2 * cores; threads *= 2)
        VEC_PUSH(arena, &verification->threads, MIN(threads, cores));
    for (char **part = parts; *part; part++) {
        if (!g_ascii_string_to_signed(*part, 10, 1, TRIAL_MOST_THREADS, &count, NULL))
            return !driver_fail(STATUS_USAGE, "--threads takes numbers such as 1,2,4");
        VEC_PUSH(arena, &verification->threads, (int)count);
    }
    return true;
}

static bool read_comparison(Driver *driver, Comparison *comparison)
{
    const Settings *settings = &driver->settings;
    char *end = "";

    if (settings->tolerance)
        comparison->tolerance = g_ascii_strtod(settings->tolerance, &end);
    if (*end || !isfinite(comparison->tolerance) || comparison->tolerance < 0)
        return !driver_fail(STATUS_USAGE, "--tolerance takes a number such as 1e-12");
    VEC_EACH (pattern, settings->ignore) {
        g_autoptr(GError) error = NULL;
        GRegex *compiled = g_regex_new(*pattern, G_REGEX_RAW, 0, &error);
        if (!compiled)
            return !driver_fail(STATUS_USAGE, "--ignore: %s", error->message);
        VEC_PUSH(driver->arena, &comparison->ignored, compiled);
    }
    return true;
}

/* Runs until a run differs from `wanted`, and returns how. `seconds` is lowered to the best. */
static const char *hunt(Verification *verification, const Side *side, const Outcome *wanted,
                        int threads, int runs, double *seconds)
{
    const char *difference = NULL;
    Outcome got;

    while (runs-- && !difference && !verification->broken) {
        verification->broken = !trial_run(&verification->trial, side, threads, &got);
        if (verification->broken)
            break;
        difference = trial_difference(&verification->trial, wanted, &got);
        *seconds = fmin(*seconds, got.seconds);
    }
    return difference;
}

/* Nothing can be learnt from a program that fails, or does not repeat itself. */
static bool run_plain(Verification *verification)
{
    Trial *trial = &verification->trial;
    Outcome *wanted = &verification->wanted;

    if (!trial_build(trial, &verification->plain, NULL) ||
        !trial_run(trial, &verification->plain, 1, wanted) ||
        !trial_succeeded(&verification->plain, wanted))
        return false;
    for (int i = 0; i < wanted->files.count; i++)
        if (!wanted->files.items[i].data)
            return !driver_fail(STATUS_USAGE, "without Kapok the run writes no %s",
                                trial->driver->settings.compare.items[i]);
    trial->patience = PATIENCE_SECONDS + PATIENCE_FACTOR * wanted->seconds;
    const char *difference =
        hunt(verification, &verification->plain, wanted, 1, TIMED_RUNS - 1, &wanted->seconds);
    if (difference) {
        printf("Two runs without Kapok differ in %s\n", difference);
        driver_fail(STATUS_USAGE, "leave out lines such as timings with --ignore");
    }
    return !difference && !verification->broken;
}

static bool agrees_under(Verification *verification, const char *flag)
{
    Side plain = {.flag = flag}, kapok = {.flag = flag, .through_kapok = true};
    Outcome wanted;
    double seconds = 0;

    return trial_build(&verification->trial, &plain, NULL) &&
           trial_run(&verification->trial, &plain, 1, &wanted) &&
           trial_build(&verification->trial, &kapok, NULL) &&
           !hunt(verification, &kapok, &wanted, 1, 1, &seconds) && !verification->broken;
}

static bool blame_compiler(Verification *verification)
{
    static const struct {
        const char *flag, *cause;
    } causes[] = {
        {"-ffp-contract=off", "FMA contraction"},
        {"-fno-tree-vectorize", "vector math"},
        {"-ffp-contract=off -fno-tree-vectorize", "FMA contraction and vector math"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        if (agrees_under(verification, causes[i].flag)) {
            printf("The cause is the compiler's %s: with %s both builds agree.\n", causes[i].cause,
                   causes[i].flag);
            return true;
        }
    }
    return false;
}

/* Whether the results differ with only the first `count` loops parallel, where `*built` were. */
static bool differs_with(Verification *verification, SelectedLoops loops, int *built, int count,
                         int threads)
{
    Arena *arena = verification->trial.driver->arena;
    StringList sources = {0};
    double seconds = 0;

    for (int i = MIN(*built, count); i < MAX(*built, count); i++)
        words_add(arena, &sources, path_name(loops.items[i].source), NULL);
    *built = count;
    verification->broken |=
        !selection_restrict(arena, verification->kapok.selection, loops, count) ||
        !trial_build(&verification->trial, &verification->kapok, &sources);
    return hunt(verification, &verification->kapok, &verification->wanted, threads,
                threads > 1 ? HUNTING_RUNS : 1, &seconds);
}

static void name_culprit(const SelectedLoop *loop)
{
    printf("%s:%d: this loop changes the results: %s\n", loop->file, loop->line, loop->reason);
    if (loop->directive_line)
        printf("%s:%d: check that this directive is true\n", loop->file, loop->directive_line);
}

static void bisect(Verification *verification, SelectedLoops loops, int threads)
{
    int built = loops.count, good = 0, bad = loops.count;

    printf("Looking for the cause among %d parallel loops.\n", loops.count);
    if (!loops.count || differs_with(verification, loops, &built, 0, threads)) {
        puts("The results differ even with every loop serial.");
        return;
    }
    while (bad - good > 1 && !verification->broken) {
        int middle = (good + bad) / 2;
        *(differs_with(verification, loops, &built, middle, threads) ? &bad : &good) = middle;
    }
    if (!verification->broken)
        name_culprit(&loops.items[bad - 1]);
}

/* Rounding that the compiler chose shows on one thread too; a false directive does not. */
static void diagnose(Verification *verification, SelectedLoops loops, int threads)
{
    double seconds = 0;
    bool always = hunt(verification, &verification->kapok, &verification->wanted, 1, 1, &seconds);

    bisect(verification, loops, threads);
    if (!always || verification->broken || blame_compiler(verification))
        return;
    if (verification->trial.driver->settings.roundoff)
        puts("--roundoff=1 regroups sums, which changes their last digits; try --tolerance.");
}

/* Prints a row of the table, and returns how the results differ. */
static const char *try_threads(Verification *verification, int threads)
{
    double seconds = INFINITY;
    const char *difference = hunt(verification, &verification->kapok, &verification->wanted,
                                  threads, threads == TRIAL_BACKWARD ? 1 : TIMED_RUNS, &seconds);
    const char *verdict = difference ? "DIFFERENT" : "the same";

    if (verification->broken)
        return NULL;
    if (threads == TRIAL_BACKWARD)
        printf("%8s %19s  %s\n", "backward", "", verdict);
    else
        printf("%8d %9.3f %9.2f  %s\n", threads, seconds, verification->wanted.seconds / seconds,
               verdict);
    return difference;
}

/* A race between updates that commute is right in any order, and only seldom wrong on threads. */
static void mention_trust(const Verification *verification, SelectedLoops loops)
{
    bool trusts = false;

    VEC_EACH (loop, loops)
        trusts |= loop->directive_line || strstr(loop->reason, "by directive");
    if (trusts && !verification->trial.driver->settings.check_assertions)
        puts("Some loops rest on directives; --check-assertions tests those access by access.");
}

/* Threads may happen to keep the order, so the backward run, which is last, is the one to bisect.
 */
static int compare_runs(Verification *verification, SelectedLoops loops)
{
    const char *first_difference = NULL;
    int telling = 0;

    printf("%8s %9s %9s  results\n%8s %9.3f\n", "threads", "seconds", "speed-up", "plain",
           verification->wanted.seconds);
    VEC_PUSH(verification->trial.driver->arena, &verification->threads, TRIAL_BACKWARD);
    VEC_EACH (threads, verification->threads) {
        const char *difference = try_threads(verification, *threads);
        if (verification->broken)
            return STATUS_USAGE;
        telling = difference ? *threads : telling;
        first_difference = first_difference ? first_difference : difference;
    }
    trial_warn_of_crowd(&verification->trial);
    if (!first_difference) {
        mention_trust(verification, loops);
        return STATUS_DONE;
    }
    printf("The first difference is in %s\n", first_difference);
    /* A failed assertion has named its own directive. */
    if (!verification->trial.driver->settings.check_assertions ||
        !strstr(first_difference, "directive"))
        diagnose(verification, loops, telling);
    return STATUS_ERRORS;
}

/* Many programs put their results in files, and print next to nothing. */
static void name_uncompared(const Verification *verification)
{
    Driver *driver = verification->trial.driver;
    StringList compared = {0};
    int count = 0;

    VEC_EACH (name, driver->settings.compare)
        words_add(driver->arena, &compared,
                  string_take(driver->arena, g_canonicalize_filename(*name, "/")) + 1, NULL);
    VEC_EACH (name, verification->wanted.written) {
        if (words_contain(compared, *name) || ++count > MOST_NAMED)
            continue;
        g_autofree char *shown = g_strescape(*name, NULL);
        printf("%s %s", count == 1 ? "Written too, and not named with --compare:" : ",", shown);
    }
    if (count > MOST_NAMED)
        printf(" and %d more", count - MOST_NAMED);
    if (count)
        putchar('\n');
    if (!verification->wanted.output.length && !compared.count)
        puts("The run prints nothing, so only its exit status is compared.");
}

static int verify(Driver *driver, StringList words)
{
    Verification verification = {.trial = {.driver = driver, .arguments = words},
                                 .kapok.through_kapok = true};

    if (!read_threads(&verification, driver->settings.threads) ||
        !read_comparison(driver, &verification.trial.comparison) ||
        !trial_begin(&verification.trial) || !run_plain(&verification) ||
        !trial_build(&verification.trial, &verification.kapok, NULL))
        return STATUS_USAGE;
    SelectedLoops loops = selection_noted(driver->arena, verification.kapok.selection);
    printf("Built both ways; %d loop%s in parallel.\n", loops.count,
           loops.count == 1 ? " runs" : "s run");
    name_uncompared(&verification);
    return compare_runs(&verification, loops);
}

int command_verify(Driver *driver, StringList words)
{
    const char *failure = NULL;
    int status = scratch_supervise(driver, verify, words, &failure);

    return failure ? driver_fail(STATUS_USAGE, "%s", failure) : status;
}
