/* Deciding whether what a proof lacks is worth testing at run time. */
#include "analysis/facts.h"

enum { LONG_RUN = 64, SHORT_RUN = 2 };

__isl_give isl_set *facts_narrow(const LoopFacts *facts, __isl_take isl_set *set)
{
    if (value_is(facts->asserted, 1))
        return set;
    return isl_set_intersect(set, relation_condition(facts->trace, facts->asserted, PLAIN));
}

static isl_set *runs_of(const Trace *trace, const Access *access, Instance instance, int trips)
{
    isl_set *set = relation_context(trace, access->context, NULL, instance);

    for (const Loop *loop = access->context ? access->context->loop : NULL; loop;
         loop = loop->parent) {
        const Value *is_long =
            loop->high
                ? value_at_most(trace->values, value_offset(trace->values, loop->low, trips - 1),
                                loop->high)
                : NULL;
        if (is_long && is_long->count)
            set = isl_set_intersect(set, relation_condition(trace, is_long, instance));
    }
    return set;
}

bool condition_is_plausible(const Trace *trace, const Value *condition, const Value *given,
                            const Access *one, const Access *other)
{
    static const int lengths[] = {LONG_RUN, SHORT_RUN};

    for (size_t i = 0; condition->count && i < G_N_ELEMENTS(lengths); i++) {
        relation_begin(trace);
        isl_set *runs = runs_of(trace, one, (Instance){1, 0}, lengths[i]);
        if (other != one)
            runs = isl_set_intersect(runs, runs_of(trace, other, (Instance){2, 0}, lengths[i]));
        runs = isl_set_intersect(runs, relation_condition(trace, given, PLAIN));
        bool can_run = relation_is_empty(runs) == ANSWER_NO;
        runs =
            can_run ? isl_set_intersect(runs, relation_condition(trace, condition, PLAIN)) : runs;
        bool plausible = can_run && relation_is_empty(runs) == ANSWER_NO;
        isl_set_free(runs);
        if (can_run)
            return plausible;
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
