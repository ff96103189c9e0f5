/* The outlines of array statements: of a run of them, or of a nest that holds some. */
#include "plan/owners.h"
#include "schedule/schedule.h"

static const char *why_not_worthwhile(const Outline *outline)
{
    const Trace *trace = outline->trace;
    const Value *trips = loop_trips(trace->values, outline->facts->loop);
    bool fixed = !outline->work->count;
    double most = fixed              ? (double)outline->work->constant
                  : trace->even_work ? (double)outline->min_work
                                     : cost_at_most(trace, outline->facts->loop);

    return (!trips->count && trips->constant < 2) || most < (double)outline->min_work
               ? "it is too small to gain from threads"
               : NULL;
}

Outline *outline_of_run(const ArrayRun *run, const PlanOptions *options, Blocker *refusal)
{
    const LoopFacts *facts = run->facts;
    Outline *outline = outline_new(facts->trace, facts->variables, &facts->tests, options, refusal);

    if (!outline)
        return NULL;
    outline->first = run->first;
    outline->last = run->last;
    outline->facts = facts;
    outline->run = run;
    refusal->reason = site_obstacle(outline->unit, run->first, run->last, options);
    if (!refusal->reason)
        refusal->reason = why_not_worthwhile(outline);
    if (!refusal->reason)
        refusal->reason = owners_choose(outline);
    return refusal->reason ? NULL : outline;
}

Outline *outline_without_temporaries(const ArrayRequest *request, const PlanOptions *options)
{
    ArrayRun *run = options->annotate_only ? NULL : arrays_expand_nest(request, EXPAND_TEMPORARIES);
    Outline *outline = run ? outline_of_run(run, options, &(Blocker){0}) : NULL;

    if (!outline)
        arrays_discard_run(run);
    return outline;
}

/* A run interchanges and shares out loops too, and it fuses them and spares arrays besides. */
static bool outdoes_runs(const Outline *outline, const ArrayRun *run)
{
    return !arrays_fill_loop(outline->unit, run->first) ||
           outline->schedule->root->changes &
               (CHANGE_REGISTERS | CHANGE_BLOCKED | CHANGE_TILED | CHANGE_LANES);
}

static bool take_requirements(Outline *outline, const ArrayRun *run)
{
    int known = outline->tests.count;

    arrays_test_requirements(run, outline->trace, &outline->tests);
    for (int i = known; i < outline->tests.count; i++) {
        const Value *test = outline->tests.items[i].value;
        if (!test->computable || !outline_provide(outline, test))
            return false;
    }
    return true;
}

Outline *outline_of_array_nest(const ArrayRequest *request, const PlanOptions *options)
{
    ArrayRun *run = arrays_expand_nest(request, EXPAND_ALL);
    Outline *outline = run ? outline_restructured(run->facts, options) : NULL;

    if (outline && outdoes_runs(outline, run) && take_requirements(outline, run)) {
        outline->first = outline->last = run->first;
        outline->run = run;
        return outline;
    }
    if (outline)
        trace_discard(outline->trace);
    arrays_discard_run(run);
    return NULL;
}

Outline *outline_of_arrays(ArrayRequest request, const PlanOptions *options, Arena *arena,
                           Blocker *refusal)
{
    const Stmt *parent = request.first->parent;

    if (parent && parent->end == request.first) {
        *refusal = (Blocker){"it is the last statement of its DO", "end the loop with a CONTINUE",
                             .proven = false};
        return NULL;
    }
    Outline *expanded = request.first->kind == STMT_DO_CONCURRENT
                            ? outline_without_temporaries(&request, options)
                            : NULL;
    if (expanded)
        return expanded;
    ArrayRun *run = arrays_find_run(&request, arena, refusal);
    Outline *outline = run ? outline_of_run(run, options, refusal) : NULL;
    if (outline || !run)
        return outline;
    request.alone = run->first != run->last;
    refusal->reason = arena_strdup(arena, refusal->reason);
    arrays_discard_run(run);
    return request.alone ? outline_of_arrays(request, options, arena, refusal) : NULL;
}
