#include "report/explanation.h"

#include "report/pictures.h"

#include <string.h>

Position explanation_place(const Explanation *explanation, Position position)
{
    const char *name = explanation->names && position.file
                           ? g_hash_table_lookup(explanation->names, position.file)
                           : NULL;

    position.file = name ? name : position.file;
    return position;
}

static gboolean rename_file(const GMatchInfo *match, GString *result, gpointer explanation)
{
    g_autofree char *path = g_match_info_fetch(match, 0);

    g_string_append(result, explanation_place(explanation, (Position){.file = path}).file);
    return FALSE;
}

/* Copies a text, with its files as the report names them. */
static const char *keep(Explanation *explanation, const char *text)
{
    if (!text || !explanation->names || !strchr(text, ':'))
        return text ? arena_strdup(explanation->arena, text) : NULL;
    g_autoptr(GRegex) files = g_regex_new("[^ (]+(?=:[0-9])", G_REGEX_RAW, 0, NULL);
    g_autofree char *renamed =
        g_regex_replace_eval(files, text, -1, 0, 0, rename_file, explanation, NULL);
    return arena_strdup(explanation->arena, renamed);
}

static StringList keep_all(Explanation *explanation, StringList texts)
{
    StringList kept = {0};

    VEC_EACH (text, texts)
        VEC_PUSH(explanation->arena, &kept, keep(explanation, *text));
    return kept;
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

/* A remedy is dropped if it names a directive that has been tried in vain. */
static LoopPlan keep_loop(Explanation *explanation, const LoopPlan *loop)
{
    const Suggestion *suggestion = &loop->suggestion;
    bool would_fail = suggestion->hindrance && loop->remedy && strstr(loop->remedy, "CSRD$");
    bool adds_to_reason = would_fail && !g_str_equal(suggestion->hindrance, loop->reason);

    return (LoopPlan){
        .unit = loop->unit,
        .loop = loop->loop,
        .status = loop->status,
        .reason = keep(explanation, loop->reason),
        .remedy = would_fail ? NULL : keep(explanation, loop->remedy),
        .variable = keep(explanation, loop->variable),
        .source = loop->source,
        .sink = loop->sink,
        .transformations = keep_all(explanation, loop->transformations),
        .schedule = keep_all(explanation, loop->schedule),
        .suggestion = {keep_all(explanation, suggestion->questions),
                       keep_all(explanation, suggestion->directives), suggestion->line,
                       suggestion->goes_before,
                       adds_to_reason ? keep(explanation, suggestion->hindrance) : NULL}};
}

void explanation_add(Explanation *explanation, const FilePlan *plan, const char *generated)
{
    Arena *arena = explanation->arena;
    ExplainedFile file = {
        plan->tree->source, generated, explanation->loops.count, plan->loops.count,
        explanation->shows_code ? pictures_of_layouts(arena, plan->tree, explanation->processors)
                                : NULL};

    VEC_PUSH(arena, &explanation->files, file);
    VEC_EACH (loop, plan->loops) {
        VEC_PUSH(arena, &explanation->loops, keep_loop(explanation, loop));
        if (explanation->shows_code)
            VEC_PUSH(arena, &explanation->pictures, pictures_of_tiles(arena, loop));
    }
    skip_unreadable(explanation, plan->tree->units);
}

int explanation_last_line(const LoopPlan *loop)
{
    const SourceStatement *last = loop->unit->statements.items[loop->loop->last_index]->source;

    return last ? last->origin.last_line : stmt_position(loop->loop).line;
}

bool explanation_has_two_ends(const LoopPlan *loop)
{
    return loop->sink.line && (loop->sink.line != loop->source.line ||
                               g_strcmp0(loop->sink.file, loop->source.file) != 0);
}

const char *explanation_instruction(const Explanation *explanation, const LoopPlan *loop)
{
    const Suggestion *suggestion = &loop->suggestion;

    return arena_printf(explanation->arena, "If so, put %s %s line %d:",
                        suggestion->directives.count == 1 ? "this" : "these",
                        suggestion->goes_before ? "before" : "after", suggestion->line);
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
