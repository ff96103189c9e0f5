#include "emit/emit.h"

#include "emit/schedule.h"

enum { DIGEST_LENGTH = 10 };

typedef struct Emission {
    Arena *arena;
    const FilePlan *plan;
    Edits *edits;
    Lines *routines; /* to be added at the end of the file */
    const char *prefix;
    int next_loop, outlines;
    bool changed;
} Emission;

/* Generated routines are external, so their names come from all that the file says. */
static const char *prefix_for(Arena *arena, const SourceFile *source)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);

    VEC_EACH (statement, source->statements)
        g_checksum_update(digest, (const guchar *)statement->text, statement->length);
    return arena_printf(arena, "kapok_%.*s", DIGEST_LENGTH, g_checksum_get_string(digest));
}

static void write_outline(Emission *emission, const Outline *outline, const char *name, int label,
                          Lines *declarations)
{
    Generator generator = generator_new(emission->arena, outline, name);
    Position position = stmt_position(outline->first);

    lines_comment(emission->routines, arena_printf(emission->arena, EMIT_HEADING "%d, in %s.",
                                                   position.line, outline->unit->name));
    lines_locate(emission->routines, position);
    write_guard(&generator, emission->edits, label, declarations, emission->routines);
    write_entry(&generator, emission->routines);
    (outline->schedule ? write_schedule : write_kernel)(&generator, emission->routines);
    generator_free(&generator);
}

static const char *next_name(Emission *emission)
{
    if (!emission->prefix)
        emission->prefix = prefix_for(emission->arena, emission->plan->tree->source);
    return arena_printf(emission->arena, "%s_%d", emission->prefix, ++emission->outlines);
}

/* Returns whether anything was added. */
static bool write_loops(Emission *emission, const Unit *unit, Lines *declarations)
{
    const FilePlan *plan = emission->plan;
    int label = HIGHEST_LABEL + 1, known = emission->outlines;
    bool counts_threads = false;

    for (; emission->next_loop < plan->loops.count &&
           plan->loops.items[emission->next_loop].unit == unit;
         emission->next_loop++) {
        const LoopPlan *loop = &plan->loops.items[emission->next_loop];
        const Outline *outlines[] = {loop->fusion, loop->outline};
        for (size_t i = loop->fusion ? 0 : 1; i < G_N_ELEMENTS(outlines) && outlines[i]; i++) {
            const char *name = next_name(emission);
            while (unit_find_label(unit, --label))
                continue;
            if (plan->options.annotate_only)
                counts_threads |= write_annotation(emission->arena, outlines[i], emission->edits,
                                                   name, declarations);
            else
                write_outline(emission, outlines[i], name, label, declarations);
        }
    }
    if (counts_threads)
        lines_directive(declarations, "$", "integer(4), external :: omp_get_num_threads");
    return emission->outlines > known;
}

static void write_units(Emission *emission, const UnitList *units)
{
    VEC_EACH (item, *units) {
        const Unit *unit = *item;
        if (unit->unreadable)
            continue;
        Lines *declarations = lines_new(emission->arena);
        emission->changed |= write_loops(emission, unit, declarations);
        if (site_can_declare(unit, &emission->plan->options)) {
            emission->changed |= emission->plan->options.annotate_only &&
                                 write_saves(emission->arena, unit, declarations);
            edits_declare_before(emission->edits, &site_declaration_place(unit)->source->origin,
                                 declarations);
        }
        write_units(emission, &unit->contained);
    }
}

GString *emit_file(const FilePlan *plan)
{
    Arena *arena = arena_new();
    Emission emission = {
        arena, plan,
        edits_new(arena, plan->tree->source,
                  plan->options.edits_saved_text ? EDIT_SAVED_TEXT : EDIT_EXPANDED_TEXT),
        .routines = lines_new(arena)};

    write_units(&emission, &plan->tree->units);
    if (emission.outlines && !plan->options.annotate_only)
        edits_append(emission.edits, emission.routines);
    GString *text = emission.changed ? edits_apply(emission.edits) : NULL;
    arena_free(arena);
    return text;
}

const char *const *emit_runtime_symbols(const SourceOptions *options)
{
#define RUNTIME_SYMBOLS(suffix)                                                                 \
    {                                                                                           \
        "kapok_fork" suffix, "kapok_divide" suffix, "kapok_await" suffix, "kapok_reads" suffix, \
            "kapok_writes" suffix, "kapok_nested" suffix, "kapok_distinct" suffix,              \
            "kapok_tasks" suffix, "kapok_reserve" suffix, NULL                                  \
    }
    static const char *const usual[] = RUNTIME_SYMBOLS("_");
    static const char *const doubled[] = RUNTIME_SYMBOLS("__");

    return options->second_underscore && !options->no_underscoring ? doubled : usual;
}
