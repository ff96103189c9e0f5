#include "report/profile.h"

#include <string.h>

enum { FEW_SAMPLES = 100, LEAST_SAMPLES_FOR_GAIN = 5, LEAST_PERCENT = 1, NOTABLE_PERCENT = 5 };

typedef VEC(LoopTime *) TimeList;

typedef struct Tally {
    Arena *arena;
    const Explanation *explanation;
    Profile *profile;
    GHashTable *by_name;  /* the last part of a file's path: its loops, in source order */
    GHashTable *by_site;  /* the loops round it, the outermost first */
    const Sample **marks; /* for each loop, the last sample that it was charged with */
} Tally;

static const char *last_part(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static const char *file_of(const Tally *tally, const LoopTime *time)
{
    return explanation_place(tally->explanation, stmt_position(time->loop->loop)).file;
}

static void index_loops(Tally *tally)
{
    for (int i = 0; i < tally->explanation->loops.count; i++) {
        LoopTime *time = &tally->profile->times[i];
        time->loop = &tally->explanation->loops.items[i];
        const char *name = last_part(file_of(tally, time));
        TimeList *list = g_hash_table_lookup(tally->by_name, name);
        if (!list)
            g_hash_table_insert(tally->by_name, (char *)name,
                                list = ARENA_NEW(tally->arena, TimeList));
        VEC_PUSH(tally->arena, list, time);
    }
}

/* Debug information may name another folder, as flang's does for generated code. So folders count
 * only where they tell files of one name apart. */
static void add_loops_round(Tally *tally, Spot spot, TimeList *loops)
{
    const TimeList *named = g_hash_table_lookup(tally->by_name, last_part(spot.file));
    bool ambiguous = false;

    for (int i = 1; named && i < named->count && !ambiguous; i++)
        ambiguous = !g_str_equal(file_of(tally, named->items[i]), file_of(tally, named->items[0]));
    for (int i = 0; named && i < named->count; i++) {
        const LoopPlan *loop = named->items[i]->loop;
        if (stmt_position(loop->loop).line <= spot.line &&
            spot.line <= explanation_last_line(loop) &&
            (!ambiguous || g_str_equal(file_of(tally, named->items[i]), spot.file)))
            VEC_PUSH(tally->arena, loops, named->items[i]);
    }
}

static const TimeList *loops_round(Tally *tally, const Site *site)
{
    TimeList *loops = g_hash_table_lookup(tally->by_site, site);

    if (loops)
        return loops;
    g_hash_table_insert(tally->by_site, (Site *)site, loops = ARENA_NEW(tally->arena, TimeList));
    for (int i = site->spots.count - 1; i >= 0; i--)
        add_loops_round(tally, site->spots.items[i], loops);
    return loops;
}

static bool is_openmp(const Site *site)
{
    const char *name = last_part(site->module);

    return site->runs_team || g_str_has_prefix(name, "libgomp") || g_str_has_prefix(name, "libomp");
}

/* The place on the stack where the team was formed, or -1. */
static int team_depth(const Sample *sample)
{
    int depth = sample->stack.count - 1;

    while (depth >= 0 && !is_openmp(sample->stack.items[depth]))
        depth--;
    return depth;
}

static bool forks_inside(const Sample *sample, int depth)
{
    while (depth-- > 0)
        if (sample->stack.items[depth]->forks)
            return true;
    return false;
}

/* A loop may be on the stack many times, but is charged once. */
static bool is_first_charge(Tally *tally, const LoopTime *time, const Sample *sample)
{
    const Sample **mark = &tally->marks[time - tally->profile->times];
    bool first = *mark != sample;

    *mark = sample;
    return first;
}

static void charge_plain(Tally *tally, const Sample *sample)
{
    VEC_EACH (site, sample->stack) {
        const TimeList *loops = loops_round(tally, *site);
        VEC_EACH (time, *loops)
            if (is_first_charge(tally, *time, sample))
                (*time)->plain_seconds += sample->seconds;
    }
}

static void charge_loops(Tally *tally, const Sample *sample)
{
    Profile *profile = tally->profile;
    int team = team_depth(sample);
    double alone = team < 0 ? sample->seconds : 0;
    LoopTime *innermost = NULL;
    bool suggested = false, in_parallel = false;

    for (int depth = sample->stack.count - 1; depth >= 0; depth--) {
        const TimeList *loops = loops_round(tally, sample->stack.items[depth]);
        VEC_EACH (each, *loops) {
            LoopTime *time = *each;
            if (!is_first_charge(tally, time, sample))
                continue;
            time->seconds += sample->seconds;
            time->alone += alone;
            time->declined += forks_inside(sample, depth) ? alone : 0;
            bool is_detail = suggested && time->loop->status == LOOP_SERIAL &&
                             !time->loop->suggestion.directives.count;
            time->enclosed += in_parallel || is_detail || depth < team ? sample->seconds : 0;
            in_parallel |= time->loop->status == LOOP_PARALLEL;
            suggested |= time->loop->suggestion.directives.count > 0;
            innermost = time;
        }
    }
    if (innermost)
        innermost->own += sample->seconds;
    profile->alone += alone;
    profile->alone_loops += innermost ? alone : 0;
    profile->suggested += suggested ? alone : 0;
    profile->total += sample->seconds;
}

/* The time goes to the library that the user's code called. */
static void charge_library(Tally *tally, const Sample *sample)
{
    const Site *called = NULL;

    for (int i = 0; i < sample->stack.count && !sample->stack.items[i]->is_own; i++)
        called = sample->stack.items[i];
    if (!called)
        return;
    const char *file = last_part(called->module), *suffix = strstr(file, ".so");
    const char *name = is_openmp(called) ? "the OpenMP runtime, where threads wait"
                       : suffix          ? arena_strndup(tally->arena, file, suffix - file)
                                         : file;
    VEC_EACH (library, tally->profile->libraries) {
        if (g_str_equal(library->name, name)) {
            library->seconds += sample->seconds;
            return;
        }
    }
    VEC_PUSH(tally->arena, &tally->profile->libraries, ((LibraryTime){name, sample->seconds}));
}

static int slowest_library_first(const void *left, const void *right)
{
    const LibraryTime *one = left, *other = right;

    return one->seconds == other->seconds  ? strcmp(one->name, other->name)
           : one->seconds < other->seconds ? 1
                                           : -1;
}

static int slowest_loop_first(const void *left, const void *right)
{
    const LoopTime *one = *(const LoopTime *const *)left, *other = *(const LoopTime *const *)right;

    return one->seconds == other->seconds  ? (int)(one - other)
           : one->seconds < other->seconds ? 1
                                           : -1;
}

/* A loop that Kapok has made very fast is still of interest. */
static bool is_notable(const Profile *profile, const LoopTime *time)
{
    return time->loop->status != LOOP_NESTED && time->seconds > 2 * time->enclosed &&
           (profile_percent(profile, time->seconds) >= LEAST_PERCENT ||
            100 * time->plain_seconds >= NOTABLE_PERCENT * profile->plain_seconds);
}

/* The best loop is listed even if it is not among the slowest. */
static void rank(Tally *tally, int top)
{
    Profile *profile = tally->profile;

    for (int i = 0; i < tally->explanation->loops.count; i++) {
        const LoopTime *time = &profile->times[i];
        if (!is_notable(profile, time))
            continue;
        VEC_PUSH(tally->arena, &profile->ranking, time);
        if (time->loop->suggestion.directives.count &&
            profile_percent(profile, time->alone) >= LEAST_PERCENT &&
            (!profile->best || time->alone > profile->best->alone))
            profile->best = time;
    }
    if (!profile->ranking.count)
        return;
    qsort(profile->ranking.items, profile->ranking.count, sizeof(const LoopTime *),
          slowest_loop_first);
    for (int i = top; top && i < profile->ranking.count; i++)
        if (profile->ranking.items[i] == profile->best)
            profile->ranking.items[top - 1] = profile->best;
    profile->ranking.count = top ? MIN(top, profile->ranking.count) : profile->ranking.count;
}

Profile *profile_new(const Explanation *explanation, const SampledRun *plain, const SampledRun *run,
                     int threads, int top)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_site = g_hash_table_new(NULL, NULL);
    Arena *arena = explanation->arena;
    Profile *profile = ARENA_NEW(arena, Profile);
    Tally tally = {arena,   explanation,
                   profile, by_name,
                   by_site, ARENA_ARRAY(arena, const Sample *, explanation->loops.count)};

    *profile = (Profile){threads, run->samples.count, run->seconds, plain->seconds,
                         .times = ARENA_ARRAY(arena, LoopTime, explanation->loops.count)};
    index_loops(&tally);
    VEC_EACH (sample, plain->samples)
        charge_plain(&tally, sample);
    VEC_EACH (sample, run->samples) {
        charge_loops(&tally, sample);
        charge_library(&tally, sample);
    }
    profile->unsampled = MAX(0, run->seconds - profile->total);
    profile->total += profile->unsampled;
    if (profile->libraries.count)
        qsort(profile->libraries.items, profile->libraries.count, sizeof(LibraryTime),
              slowest_library_first);
    rank(&tally, top);
    return profile;
}

const LoopTime *profile_time_of(const Explanation *explanation, const LoopPlan *loop)
{
    return explanation->profile ? &explanation->profile->times[loop - explanation->loops.items]
                                : NULL;
}

double profile_percent(const Profile *profile, double seconds)
{
    return 100 * seconds / profile->total;
}

double profile_speed_up(const Profile *profile, double seconds)
{
    return profile->total / (profile->total - seconds + seconds / profile->threads);
}

double profile_gain(const Profile *profile, const LoopTime *time)
{
    double least =
        LEAST_SAMPLES_FOR_GAIN * (profile->total - profile->unsampled) / MAX(profile->samples, 1);
    bool changed = time->loop->status == LOOP_PARALLEL || time->loop->transformations.count ||
                   time->alone < time->seconds;

    return changed && MIN(time->seconds, time->plain_seconds) >= least
               ? time->plain_seconds / time->seconds
               : 0;
}

const char *profile_caveat(const Explanation *explanation, const LoopTime *time)
{
    if (time->loop->status != LOOP_PARALLEL || explanation->profile->threads < 2 ||
        2 * time->alone <= time->seconds)
        return NULL;
    return arena_printf(explanation->arena, "%.0f%% of its time was on one thread, since %s",
                        100 * time->alone / time->seconds,
                        2 * time->declined > time->alone
                            ? "threads proved no faster; were the cores busy?"
                            : "it has too little work, or a run-time test fails");
}

G_GNUC_PRINTF(3, 4)
static void say(const Explanation *explanation, StringList *sentences, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    VEC_PUSH(explanation->arena, sentences, arena_vprintf(explanation->arena, format, arguments));
    va_end(arguments);
}

StringList profile_opening(const Explanation *explanation)
{
    const Profile *profile = explanation->profile;
    StringList sentences = {0};

    say(explanation, &sentences,
        "The run took %.2f s on %d thread%s, and %.2f s without Kapok: a speed-up of %.2f.",
        profile->seconds, profile->threads, profile->threads == 1 ? "" : "s",
        profile->plain_seconds, profile->plain_seconds / profile->seconds);
    if (profile->samples < FEW_SAMPLES)
        say(explanation, &sentences, "It gave only %d samples; a longer one would say more.",
            profile->samples);
    if (profile->total > 1.5 * profile->seconds)
        say(explanation, &sentences, "Times add up processes that ran side by side.");
    return sentences;
}

static void say_what_is_left(const Explanation *explanation, StringList *sentences)
{
    const Profile *profile = explanation->profile;

    say(explanation, sentences,
        "Loops on one thread take %.0f%% of the time. Sharing them all among %d threads would "
        "give a further speed-up of at most %.2f.",
        profile_percent(profile, profile->alone_loops), profile->threads,
        profile_speed_up(profile, profile->alone_loops));
    if (!profile->best) {
        say(explanation, sentences, "No directive would lift a loop that takes %d%% of the time.",
            LEAST_PERCENT);
        return;
    }
    Position at = explanation_place(explanation, stmt_position(profile->best->loop->loop));
    say(explanation, sentences,
        "Directives can give up to %.2f. Start with %s:%d, which can give %.2f, and then run "
        "kapok verify.",
        profile_speed_up(profile, profile->suggested), at.file, at.line,
        profile_speed_up(profile, profile->best->alone));
}

StringList profile_closing(const Explanation *explanation)
{
    const Profile *profile = explanation->profile;
    StringList sentences = {0};

    VEC_EACH (library, profile->libraries)
        if (profile_percent(profile, library->seconds) >= NOTABLE_PERCENT)
            say(explanation, &sentences, "%.0f%% of the time is in %s.",
                profile_percent(profile, library->seconds), library->name);
    if (profile_percent(profile, profile->unsampled) >= NOTABLE_PERCENT)
        say(explanation, &sentences, "%.0f%% of the time goes on waiting, or on other programs.",
            profile_percent(profile, profile->unsampled));
    if (profile->threads > 1)
        say_what_is_left(explanation, &sentences);
    else
        say(explanation, &sentences, "To see what threads have left to give, use --threads.");
    return sentences;
}
