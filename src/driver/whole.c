#include "driver/whole.h"

#include "driver/build.h"
#include "driver/jobs.h"
#include "driver/replan.h"
#include "driver/scratch.h"

/* What an analysis came to: for each part the key of its substitute, if any; warnings. */
#define OUTCOME_TYPE "(aayay)"

typedef struct Whole {
    Driver *driver;
    Survey *survey;
    Manifest manifest;
    VEC(Build *) builds;
    const char *warnings;
} Whole;

Manifest whole_manifest(const Survey *survey)
{
    Manifest manifest = {.foreign = survey->foreign, .closed = survey->closed};

    VEC_EACH (part, survey->parts)
        VEC_PUSH(survey->driver->arena, &manifest.products, part->product);
    return manifest;
}

static void run_build(void *data, int index)
{
    Whole *whole = data;

    build_run(whole->driver, whole->builds.items[index]);
}

/* Returns the build of each part; NULL where it has none. */
static Build **build_changes(Whole *whole, const Change *changes)
{
    Driver *driver = whole->driver;
    Build **builds = ARENA_ARRAY(driver->arena, Build *, whole->survey->parts.count);

    for (int i = 0; i < whole->survey->parts.count; i++) {
        const char *digest = whole->survey->parts.items[i].product.digest;
        const Record *record = changes[i].text.length ? record_find(driver, digest) : NULL;
        if (!record)
            continue;
        builds[i] = build_new(driver, record, changes[i].text, changes[i].modules);
        VEC_PUSH(driver->arena, &whole->builds, builds[i]);
    }
    jobs_run(run_build, whole, whole->builds.count, "compiling");
    return builds;
}

/* An outcome is remembered only if nothing failed. */
static bool substitute(Whole *whole, Build *const *builds, const char *key)
{
    Driver *driver = whole->driver;
    StringList keys = {0};
    bool complete = true, allowed = true;

    VEC_EACH (part, whole->survey->parts) {
        const Build *build = *builds++;
        VEC_PUSH(driver->arena, &keys, build ? build->key : "");
        if (build && *build->failure) {
            part->product.failure = build->failure;
            allowed &= driver_fall_back(driver, part->product.path, build->failure);
            complete = false;
        } else if (build) {
            part->substitute = build->object;
            part->may_warn = build_drew_warnings(driver, build->key);
        }
    }
    if (complete)
        cache_put_value(
            &driver->cache, "outcome", key,
            g_variant_new("(**)", words_to_variant(keys), string_to_variant(whole->warnings)));
    return allowed;
}

void whole_give_up(Survey *survey, const char *reason)
{
    VEC_EACH (part, survey->parts)
        if (!*part->product.failure)
            part->product.failure =
                arena_printf(survey->driver->arena, "no link-time analysis: %s", reason);
}

static bool analyse(Whole *whole, const char *key)
{
    Replan replan = replan_parts(whole->survey, &whole->manifest);

    if (!replan.changes) {
        whole_give_up(whole->survey, replan.failure);
        return driver_fall_back(whole->driver, "link-time analysis", replan.failure);
    }
    if (*replan.conflict) {
        const char *failure =
            arena_printf(whole->driver->arena,
                         "objects were compiled with different versions of %s", replan.conflict);
        whole_give_up(whole->survey, failure);
        driver_note(whole->driver, "%s", failure);
        return true;
    }
    whole->warnings = replan.warnings;
    return substitute(whole, build_changes(whole, replan.changes), key);
}

/* Repeats the outcome of an earlier link, if all its objects are still in the cache. */
static bool recall(Whole *whole, const char *key)
{
    Driver *driver = whole->driver;
    Arena *arena = driver->arena;
    g_autoptr(GVariant) outcome =
        cache_get_value(&driver->cache, arena, "outcome", key, OUTCOME_TYPE);
    StringList keys = outcome ? variant_words(arena, outcome, 0) : (StringList){0};
    const char **objects = ARENA_ARRAY(arena, const char *, keys.count);

    if (!outcome || keys.count != whole->survey->parts.count)
        return false;
    for (int i = 0; i < keys.count; i++) {
        if (!*keys.items[i])
            continue;
        const char *source = whole->survey->parts.items[i].product.path;
        objects[i] = scratch_path(driver, arena, path_rename(arena, source, ".o"));
        if (!build_restore(driver, arena, keys.items[i], objects[i]))
            return false;
    }
    for (int i = 0; i < keys.count; i++) {
        Part *part = &whole->survey->parts.items[i];
        part->substitute = objects[i];
        part->may_warn = objects[i] && build_drew_warnings(driver, keys.items[i]);
    }
    whole->warnings = variant_text(arena, outcome, 1).data;
    return true;
}

static const char *outcome_key(const Whole *whole)
{
    g_autoptr(GString) roles = g_string_new(NULL);

    VEC_EACH (part, whole->survey->parts)
        g_string_append_printf(roles, "%d%d%d", part->replaceable, part->unplanned,
                               replan_is_for_library(whole->survey, part));
    return variant_hash(whole->driver->arena,
                        g_variant_new("(**s)", replan_stamp(whole->driver->arena),
                                      manifest_to_variant(&whole->manifest), roles->str));
}

bool whole_improve(Survey *survey, bool warns)
{
    bool worthwhile = false;

    words_sort(&survey->foreign);
    VEC_EACH (part, survey->parts)
        worthwhile |= part->replaceable && *part->product.digest;
    if (!worthwhile)
        return true;
    Whole whole = {.driver = survey->driver, .survey = survey, .manifest = whole_manifest(survey)};
    const char *key = outcome_key(&whole);
    bool allowed = recall(&whole, key) || analyse(&whole, key);
    if (warns && whole.warnings)
        fputs(whole.warnings, stderr);
    return allowed;
}
