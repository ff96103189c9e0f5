/* Neighbouring innermost loops over one range need no wait between them, and only one pass over
 * their arrays, if each iteration uses only what the same iteration of the others left. */
#include "plan/outline.h"

#include "analysis/reduction.h"

enum { MOST_LOOPS = 8, MOST_ARRAYS = 12 };

static bool may_be_chained(const LoopPlan *plan)
{
    const Outline *outline = plan->status == LOOP_PARALLEL ? plan->outline : NULL;
    const LoopFacts *facts = outline ? outline->facts : NULL;

    if (!facts || outline->run || outline->owners || outline->options->annotate_only ||
        facts->advice.parallel || facts->advice.claims.count || plan->loop->name ||
        facts->trace->calls.count || !loop_suits_vectors(facts->trace, facts->loop))
        return false;
    STMT_EACH (stmt, plan->loop->body)
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_CONTINUE && stmt->kind != STMT_END)
            return false;
    VEC_EACH (test, outline->tests)
        if (!test->is_routine)
            return false;
    return true;
}

static bool follows(const LoopPlan *plan, const LoopPlan *next)
{
    if (next->loop != plan->loop->next || !may_be_chained(next))
        return false;
    const Expr *one = plan->loop->value, *other = next->loop->value;
    for (int i = 0; i < one->args.count; i++)
        if (!exprs_are_same(one->args.items[i], other->args.items[i]))
            return false;
    return exprs_are_same(one->base, other->base);
}

/* A variable that several loops use is an array that they share, or scratch in each of them. */
static bool keeps_meaning(const Variable *joint, const LoopPlan *first, const LoopPlan *last)
{
    int users = 0, own_copies = 0;

    if (joint->category <= CLASS_SHARED || joint->object->root->generated)
        return true;
    for (const LoopPlan *plan = first; plan <= last; plan++) {
        const LoopFacts *facts = plan->outline->facts;
        const Object *object = trace_find_symbol(facts->trace, joint->object->root);
        const Variable *own = object ? &facts->variables[object->id] : NULL;
        users += own != NULL;
        own_copies += own && own->category == CLASS_PRIVATE && !own->first_value;
    }
    return !joint->object->path &&
           (users == 1 || (users == own_copies && joint->category == CLASS_PRIVATE &&
                           object_is_scalar(joint->object)));
}

static bool suits_chain(const LoopFacts *facts, const LoopPlan *first, const LoopPlan *last)
{
    int arrays = 0;

    VEC_EACH (object, facts->trace->objects) {
        arrays += (*object)->leaf->rank > 0;
        if (!keeps_meaning(&facts->variables[(*object)->id], first, last))
            return false;
    }
    VEC_EACH (test, facts->tests)
        if (!test->is_routine)
            return false;
    return arrays <= MOST_ARRAYS && loop_suits_vectors(facts->trace, facts->loop);
}

static Outline *outline_of_chain(const LoopPlan *first, const LoopPlan *last)
{
    const Outline *own = first->outline;
    ArrayRun *run =
        arrays_chain_loops(&(ArrayRequest){own->trace->analysis, own->unit, first->loop, true,
                                           own->facts->options.regroups, .min_work = own->min_work},
                           last->loop);
    Outline *outline = run && suits_chain(run->facts, first, last)
                           ? outline_of_run(run, own->options, &(Blocker){0})
                           : NULL;

    if (!outline)
        arrays_discard_run(run);
    return outline;
}

/* Returns the last loop that it has taken in. */
static LoopPlan *chain_from(Arena *arena, const FilePlan *file, LoopPlan *first)
{
    const LoopPlan *end = file->loops.items + file->loops.count;
    LoopPlan *last = first;
    Outline *chain = NULL;

    for (Outline *longer; last + 1 < end && last + 1 - first < MOST_LOOPS &&
                          follows(last, last + 1) && (longer = outline_of_chain(first, last + 1));
         last++) {
        arrays_discard_run(chain ? (ArrayRun *)chain->run : NULL);
        chain = longer;
    }
    if (!chain)
        return first;
    outline_allow_vectors_alone(chain);
    first->outline = chain;
    VEC_PUSH(arena, &first->transformations, "chain");
    first->reason = arena_printf(arena, "%s; in one pass with the loops up to line %d",
                                 first->reason, stmt_position(last->loop).line);
    for (LoopPlan *plan = first + 1; plan <= last; plan++) {
        plan->outline = NULL;
        plan->reason = arena_printf(arena, "%s; in one pass with the loop at line %d", plan->reason,
                                    stmt_position(first->loop).line);
    }
    return last;
}

TraceList outline_chain_neighbours(Arena *arena, FilePlan *plan)
{
    TraceList traces = {0};

    VEC_EACH (loop, plan->loops) {
        LoopPlan *first = loop;
        if (may_be_chained(first) && (loop = chain_from(arena, plan, first)) != first)
            VEC_PUSH(arena, &traces, first->outline->trace);
    }
    return traces;
}
