/* The outline of a run of array statements. */
#include "plan/owners.h"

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

static Outline *outline_of_run(const ArrayRun *run, const PlanOptions *options, Blocker *refusal)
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

Outline *outline_of_arrays(ArrayRequest request, const PlanOptions *options, Arena *arena,
                           Blocker *refusal)
{
    const Stmt *parent = request.first->parent;

    if (parent && parent->end == request.first) {
        *refusal = (Blocker){"it is the last statement of its DO", "end the loop with a CONTINUE",
                             .proven = false};
        return NULL;
    }
    ArrayRun *run = arrays_find_run(&request, arena, refusal);
    Outline *outline = run ? outline_of_run(run, options, refusal) : NULL;
    if (outline || !run)
        return outline;
    request.alone = run->first != run->last;
    refusal->reason = arena_strdup(arena, refusal->reason);
    arrays_discard_run(run);
    return request.alone ? outline_of_arrays(request, options, arena, refusal) : NULL;
}
