/* Deciding whether what a proof lacks is worth testing at run time. */
#include "analysis/facts.h"

enum { LONG_RUN = 64, SHORT_RUN = 2 };

__isl_give isl_set *facts_narrow(const LoopFacts *facts, __isl_take isl_set *set)
{
    if (value_is(facts->asserted, 1))
        return set;
    return isl_set_intersect(set, relation_condition(facts->trace, facts->asserted, PLAIN));
}

/* Links that isl cannot follow are left out: they are slow, and say little. */
static const Value *long_run_condition(const Trace *trace, const Context *context, int trips)
{
    Values *values = trace->values;

    relation_begin(trace);
    isl_set *runs = relation_context(trace, NULL, NULL, PLAIN);
    for (; context; context = context->parent) {
        const Loop *loop = context->loop;
        const Value *is_long =
            context->condition || !loop->high
                ? NULL
                : value_at_most(values, value_offset(values, loop->low, trips - 1), loop->high);
        if (context->condition
                ? !context->condition->computable && !value_is_affine(context->condition, 0)
                : is_long && !value_is_affine(is_long, 0) && !is_long->computable)
            continue;
        runs = isl_set_intersect(runs, relation_context(trace, context, context->parent, PLAIN));
        if (is_long && is_long->count)
            runs = isl_set_intersect(runs, relation_condition(trace, is_long, PLAIN));
    }
    const Value *never = relation_avoidance(trace, runs);
    bool gave_up = isl_ctx_last_error(trace->analysis->isl) != isl_error_none;
    return gave_up ? value_constant(values, 0) : value_not(values, never);
}

static const Value *runs_long(const Trace *trace, const Access *access, int length)
{
    static const int trips[] = {LONG_RUN, SHORT_RUN};
    Context *context = (Context *)access->context;

    if (context && !context->long_runs[length])
        context->long_runs[length] = long_run_condition(trace, context, trips[length]);
    return context ? context->long_runs[length] : value_constant(trace->values, 1);
}

static bool can_hold(const Trace *trace, const Value *condition)
{
    if (!condition->count)
        return condition->constant;
    relation_begin(trace);
    isl_set *set = relation_condition(trace, condition, PLAIN);
    Answer empty = relation_is_empty(set);
    isl_set_free(set);
    return empty == ANSWER_NO;
}

bool condition_is_plausible(const Trace *trace, const Value *condition, const Value *given,
                            const Access *one, const Access *other)
{
    Values *values = trace->values;

    for (int length = 0; condition->count && length < 2; length++) {
        const Value *runs = value_and(
            values, given,
            value_and(values, runs_long(trace, one, length), runs_long(trace, other, length)));
        if (can_hold(trace, value_and(values, runs, condition)))
            return true;
        if (can_hold(trace, runs))
            return false;
    }
    return value_is(condition, 1);
}

static bool is_asserted(const LoopFacts *facts, const Value *condition)
{
    const Trace *trace = facts->trace;

    if (value_is(facts->asserted, 1))
        return false;
    relation_begin(trace);
    return relation_is_surely_empty(
        facts_narrow(facts, relation_condition(trace, value_not(trace->values, condition), PLAIN)));
}

static bool is_guarded_by_index(const LoopFacts *facts, const Access *access)
{
    for (const Context *link = access->context; link; link = link->parent)
        if (link->condition && value_is_affine(link->condition, 0) &&
            value_mentions(link->condition, facts->loop->index))
            return true;
    return false;
}

bool facts_can_compare(const LoopFacts *facts, const Access *one, const Access *other)
{
    bool all_affine = true;

    /* Loops made from array statements keep unknown subscripts within known bounds. */
    if (trace_is_generated(facts->trace))
        return true;
    for (int d = 0; d < MIN(one->subscripts.count, other->subscripts.count); d++) {
        const Value *a = one->subscripts.items[d], *b = other->subscripts.items[d];
        bool affine = value_is_affine(a, 0) && value_is_affine(b, 0);
        if (affine && (a != b || value_mentions(a, facts->loop->index)))
            return true;
        all_affine &= affine;
    }
    return all_affine || facts->advice.claims.count || is_guarded_by_index(facts, one) ||
           is_guarded_by_index(facts, other);
}

bool facts_require(LoopFacts *facts, Test test, const Access *one, const Access *other)
{
    Trace *trace = facts->trace;

    VEC_EACH (known, facts->tests)
        if (known->value == test.value && known->kind == test.kind &&
            known->for_private >= test.for_private)
            return true;
    if (test.kind != TEST_DISTINCT && (!test.value->count || is_asserted(facts, test.value)))
        return !value_is(test.value, 0);
    if (!test.value->computable)
        return false;
    if (!facts->expected)
        facts->expected = value_and(trace->values, facts->asserted, expectation_before(trace));
    if (test.kind == TEST_ONCE &&
        !condition_is_plausible(trace, test.value, facts->expected, one, other))
        return false;
    VEC_PUSH(trace->arena, &facts->tests, test);
    return true;
}
