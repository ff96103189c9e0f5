#include "driver/samples.h"

#include "../../runtime/sampler/samples.h"

#include <inttypes.h>
#include <string.h>

typedef struct Address {
    guint64 offset; /* in its module */
    Site site;
} Address;

typedef struct Module {
    const char *path;
    bool is_own;
    GHashTable *by_offset;
    VEC(Address *) addresses;
    const Sample *last_caller; /* of this library, in the process being read */
} Module;

typedef struct Mapping {
    guint64 start;
    Module *module;
} Mapping;

typedef struct Reading {
    Arena *arena;
    const Trial *trial;
    const Side *side;
    VEC(Module *) modules;
    VEC(Mapping) mappings; /* of the process being read */
    SampledRun run;
} Reading;

static Module *module_at(Reading *reading, const char *path)
{
    const char *real = string_take(reading->arena, realpath(path, NULL));

    VEC_EACH (known, reading->modules)
        if (g_str_equal((*known)->path, real ? real : path))
            return *known;
    Module *module = ARENA_NEW(reading->arena, Module);
    *module = (Module){real ? real : path, real && trial_holds(reading->trial, real),
                       .by_offset = g_hash_table_new(g_int64_hash, g_int64_equal)};
    VEC_PUSH(reading->arena, &reading->modules, module);
    return module;
}

static const Mapping *mapping_of(const Reading *reading, guint64 address)
{
    const Mapping *best = NULL;

    VEC_EACH (mapping, reading->mappings)
        if (mapping->start <= address && (!best || mapping->start > best->start))
            best = mapping;
    return best;
}

static const Site *site_in(Arena *arena, Module *module, guint64 offset)
{
    Address *address = g_hash_table_lookup(module->by_offset, &offset);

    if (!address) {
        address = ARENA_NEW(arena, Address);
        *address = (Address){offset, {.module = module->path, .is_own = module->is_own}};
        g_hash_table_insert(module->by_offset, &address->offset, address);
        VEC_PUSH(arena, &module->addresses, address);
    }
    return &address->site;
}

/* A stack cannot be unwound through assembly code that has no tables, as in OpenBLAS. Such a
 * sample is taken to have the callers of the last one in that library. */
static void add_stack(Reading *reading, double seconds, Text frames)
{
    Sample *sample = ARENA_NEW(reading->arena, Sample);
    Module *innermost = NULL;
    bool is_own = false;

    for (size_t at = 0; at + sizeof(uintptr_t) <= frames.length; at += sizeof(uintptr_t)) {
        uintptr_t address;
        memcpy(&address, frames.data + at, sizeof address);
        const Mapping *mapping = mapping_of(reading, address - 1);
        if (!mapping)
            continue;
        innermost = innermost ? innermost : mapping->module;
        is_own |= mapping->module->is_own;
        VEC_PUSH(reading->arena, &sample->stack,
                 site_in(reading->arena, mapping->module, address - 1 - mapping->start));
    }
    if (is_own)
        innermost->last_caller = sample;
    if (innermost && innermost->last_caller)
        VEC_PUSH(reading->arena, &reading->run.samples,
                 ((Sample){seconds, innermost->last_caller->stack}));
}

/* A process that was killed may have left part of a record. */
static void read_process(Reading *reading, Text file)
{
    SampleHeader header;

    VEC_EACH (module, reading->modules)
        (*module)->last_caller = NULL;
    for (size_t at = 0; file.length - at >= sizeof header; at += header.length) {
        memcpy(&header, file.data + at, sizeof header);
        at += sizeof header;
        if (header.length > file.length - at)
            break;
        if (header.kind == SAMPLE_STACK) {
            add_stack(reading, (double)header.value / 1e9, (Text){file.data + at, header.length});
            continue;
        }
        Module *module =
            module_at(reading, arena_strndup(reading->arena, file.data + at, header.length));
        reading->mappings.count *= header.kind != SAMPLE_PROGRAM;
        VEC_PUSH(reading->arena, &reading->mappings, ((Mapping){header.value, module}));
    }
}

/* The line is "file:line", perhaps with " (discriminator n)" after it. */
static void add_spot(const Reading *reading, Site *site, const char *line)
{
    const char *colon = strrchr(line, ':');
    int number = colon ? (int)g_ascii_strtoll(colon + 1, NULL, 10) : 0;

    if (number <= 0)
        return;
    const char *path = arena_strndup(reading->arena, line, colon - line);
    VEC_PUSH(reading->arena, &site->spots,
             ((Spot){trial_user_path(reading->trial, reading->side, path, NULL), number}));
}

/* addr2line repeats each address, and then gives a function and a line for each level of inlining.
 */
static void find_lines(const Reading *reading, const Module *module)
{
    GString *question = g_string_new(NULL);
    Process process = {.captures = true};
    int index = -1;

    VEC_EACH (address, module->addresses)
        g_string_append_printf(question, "%#" PRIx64 "\n", (uint64_t)(*address)->offset);
    process.input = text_take(reading->arena, question);
    words_add(reading->arena, &process.words, "addr2line", "--addresses", "--inlines",
              "--functions", "-e", module->path, NULL);
    if (process_run(reading->arena, &process) != 0)
        process_replay(&process);
    g_auto(GStrv) lines = g_strsplit(process.output.data, "\n", -1);
    for (char **line = lines; *line && line[1]; line++) {
        if (g_str_has_prefix(*line, "0x")) {
            index++;
        } else if (index >= 0 && index < module->addresses.count) {
            Site *site = &module->addresses.items[index]->site;
            site->forks |= g_str_has_prefix(*line, "kapok_fork_");
            site->runs_team |= strcmp(*line, "kapok_crew_run") == 0;
            add_spot(reading, site, *++line);
        }
    }
}

SampledRun samples_read(const Trial *trial, const Side *side, const Outcome *outcome,
                        StringList *built)
{
    Arena *arena = trial->driver->arena;
    Reading reading = {arena, trial, side, .run.seconds = outcome->seconds};
    g_autoptr(GDir) listing = g_dir_open(outcome->samples, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));)
        read_process(&reading,
                     text_read(arena, arena_printf(arena, "%s/%s", outcome->samples, name)));
    VEC_EACH (each, reading.modules) {
        const Module *module = *each;
        if (module->is_own && module->addresses.count) {
            find_lines(&reading, module);
            VEC_PUSH(arena, built, module->path);
        }
        g_hash_table_unref(module->by_offset);
    }
    words_sort(built);
    return reading.run;
}
