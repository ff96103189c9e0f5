#include "report/explanation.h"

static const char *keep(Arena *arena, const char *text)
{
    return text ? arena_strdup(arena, text) : NULL;
}

void explanation_skip(Explanation *explanation, Position position, const char *reason)
{
    VEC_PUSH(explanation->arena, &explanation->skipped, ((Skipped){position, reason}));
}

/* A fault in an included file is listed under the unit that includes it. */
static void skip_unit(Explanation *explanation, const Unit *unit)
{
    const char *path = unit->tree->source->path;
    Position at = unit->unreadable_at;

    if (g_strcmp0(at.file, path) == 0)
        explanation_skip(explanation, at, unit->unreadable);
    else
        explanation_skip(
            explanation,
            (Position){.file = path, .line = unit->first ? unit->first->origin.position.line : 0},
            at.file
                ? arena_printf(explanation->arena, "%s:%d: %s", at.file, at.line, unit->unreadable)
                : unit->unreadable);
}

static void skip_unreadable(Explanation *explanation, UnitList units)
{
    VEC_EACH (unit, units) {
        if ((*unit)->unreadable)
            skip_unit(explanation, *unit);
        else
            skip_unreadable(explanation, (*unit)->contained);
    }
}

void explanation_add(Explanation *explanation, const FilePlan *plan, const char *generated)
{
    Arena *arena = explanation->arena;
    ExplainedFile file = {plan->tree->source, generated, explanation->loops.count,
                          plan->loops.count};

    VEC_PUSH(arena, &explanation->files, file);
    VEC_EACH (loop, plan->loops) {
        LoopPlan kept = {.unit = loop->unit,
                         .loop = loop->loop,
                         .status = loop->status,
                         .reason = keep(arena, loop->reason),
                         .remedy = keep(arena, loop->remedy),
                         .variable = keep(arena, loop->variable),
                         .source = loop->source,
                         .sink = loop->sink};
        VEC_EACH (name, loop->transformations)
            VEC_PUSH(arena, &kept.transformations, keep(arena, *name));
        VEC_EACH (line, loop->schedule)
            VEC_PUSH(arena, &kept.schedule, keep(arena, *line));
        VEC_PUSH(arena, &explanation->loops, kept);
    }
    skip_unreadable(explanation, plan->tree->units);
}

const char *explanation_status_name(LoopStatus status)
{
    static const char *const names[] = {
        [LOOP_SERIAL] = "serial", [LOOP_PARALLEL] = "parallel", [LOOP_NESTED] = "nested"};

    return names[status];
}

const char *explanation_summary(const Explanation *explanation)
{
    int counts[LOOP_NESTED + 1] = {0};

    VEC_EACH (loop, explanation->loops)
        counts[loop->status]++;
    return arena_printf(
        explanation->arena, "%d loop%s: %d parallel, %d nested, %d serial; %d skipped",
        explanation->loops.count, explanation->loops.count == 1 ? "" : "s", counts[LOOP_PARALLEL],
        counts[LOOP_NESTED], counts[LOOP_SERIAL], explanation->skipped.count);
}

ExplanationFormat *explanation_format(const char *name)
{
    static const struct {
        const char *name;
        ExplanationFormat *format;
    } formats[] = {{"text", explanation_as_text},
                   {"json", explanation_as_json},
                   {"html", explanation_as_html}};

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_equal(formats[i].name, name))
            return formats[i].format;
    return NULL;
}
