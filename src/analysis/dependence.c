/* Whether two iterations of the outermost loop can meet at an element that one of them writes. */
#include "analysis/coverage.h"
#include "analysis/facts.h"

enum { MOST_STRIDES = 3, MOST_ENDS = 4, MOST_HARD_PAIRS = 600 };

/* The factor of the index in a subscript that nothing else varies, or NULL. */
static const Value *stride_of(const LoopFacts *facts, const Value *subscript)
{
    Values *values = facts->trace->values;
    const Value *rest;

    if (subscript->depth != 1)
        return NULL;
    const Value *stride =
        value_divide(values, subscript, value_of_atom(values, facts->loop->index), &rest);
    return stride->depth || rest->depth || value_is(stride, 0) ? NULL : stride;
}

/* The usual case, which needs no look at each pair. */
static bool one_subscript_separates(const LoopFacts *facts, const AccessList *accesses)
{
    for (int d = 0; accesses->count && d < accesses->items[0]->subscripts.count; d++) {
        const Value *subscript = accesses->items[0]->subscripts.items[d];
        const Value *stride = stride_of(facts, subscript);
        bool shared = stride && !stride->count;
        VEC_EACH (access, *accesses)
            shared = shared && d < (*access)->subscripts.count &&
                     (*access)->subscripts.items[d] == subscript;
        if (shared)
            return true;
    }
    return false;
}

/* The factor of the index in a subscript that both accesses share, and that nothing else varies;
 * a constant one if there is a choice. Unless it is zero, it keeps the iterations apart. */
static const Value *separating_stride(const LoopFacts *facts, const Access *one,
                                      const Access *other)
{
    const Value *found = NULL;

    for (int d = 0; d < MIN(one->subscripts.count, other->subscripts.count); d++) {
        const Value *subscript = one->subscripts.items[d];
        const Value *stride =
            subscript == other->subscripts.items[d] ? stride_of(facts, subscript) : NULL;
        if (!stride)
            continue;
        if (!stride->count)
            return stride;
        found = stride;
    }
    return found;
}

static const Value *avoids_conflict(const LoopFacts *facts, const Access *write,
                                    const Access *other)
{
    const Trace *trace = facts->trace;
    Instance first = {1, 0}, second = {2, 0};

    relation_begin(trace);
    isl_set *meet = relation_same_element(trace, write, first, other, second);
    meet = isl_set_intersect(meet, relation_context(trace, write->context, NULL, first));
    meet = isl_set_intersect(meet, relation_context(trace, other->context, NULL, second));
    meet = isl_set_intersect(meet, write == other
                                       ? relation_precedes(trace, facts->loop, first, second)
                                       : relation_differs(trace, facts->loop, first, second));
    return relation_avoidance(trace, facts_narrow(facts, meet));
}

/* Whether a condition that is fixed in the region lets only one of the two be made. */
static bool exclude_each_other(Values *values, const Access *one, const Access *other)
{
    for (const Context *a = one->context; a; a = a->parent) {
        const Value *opposite =
            a->condition && !a->condition->depth ? value_not(values, a->condition) : NULL;
        for (const Context *b = other->context; opposite && b; b = b->parent)
            if (b->condition == opposite)
                return true;
    }
    return false;
}

static bool pair_is_independent(LoopFacts *facts, const Access *write, const Access *other,
                                int *budget)
{
    Values *values = facts->trace->values;
    Test test = {TEST_ONCE, .object = write->object};

    if (accesses_are_apart(write, other) || exclude_each_other(values, write, other))
        return true;
    const Value *stride = separating_stride(facts, write, other);
    if (stride && !stride->count)
        return true;
    if (stride) {
        test.value = value_not(values, value_equal(values, stride, value_constant(values, 0)));
        test.is_routine = true;
    } else if (facts_can_compare(facts, write, other) && --*budget >= 0) {
        test.value = avoids_conflict(facts, write, other);
    }
    return test.value && facts_require(facts, test, write, other);
}

static bool pairs_are_independent(LoopFacts *facts, const AccessList *accesses, Blocker *blocker)
{
    int budget = MOST_HARD_PAIRS;

    if (one_subscript_separates(facts, accesses))
        return true;
    /* Pairs with a read go first, since they make the better reason. */
    for (int writes = 0; writes < 2; writes++)
        VEC_EACH (write, *accesses)
            for (int i = 0; (*write)->writes && i < accesses->count; i++) {
                const Access *other = accesses->items[i];
                if (other->writes != writes || (writes && other->order < (*write)->order) ||
                    pair_is_independent(facts, *write, other, &budget))
                    continue;
                blocker->source = *write;
                blocker->sink = other;
                blocker->proven = budget >= 0 && access_is_exact(*write) &&
                                  access_is_exact(other) &&
                                  isl_ctx_last_error(facts->trace->analysis->isl) == isl_error_none;
                return false;
            }
    return true;
}

/* Linearized subscripts */

static const Value *least_symbolic_stride(Values *values, const AccessList *accesses, int d)
{
    const Value *least = NULL;

    VEC_EACH (access, *accesses) {
        if ((*access)->subscripts.count <= d)
            return NULL;
        const Value *subscript = (*access)->subscripts.items[d];
        for (int i = 0; i < subscript->count; i++) {
            const Atom *product = subscript->terms[i].atom;
            for (int j = 0; product->kind == ATOM_PRODUCT && j < product->count; j++) {
                const Value *stride =
                    product->args[j]->depth
                        ? value_coefficient(values, subscript, value_lone_atom(product->args[j]))
                        : NULL;
                if (stride && !stride->depth && stride->computable &&
                    (!least || stride->size < least->size))
                    least = stride;
            }
        }
    }
    return least;
}

static Access *with_split_subscript(Arena *arena, const Access *access, int d, const Value *inner,
                                    const Value *outer)
{
    Access *split = ARENA_NEW(arena, Access);

    *split = *access;
    split->subscripts = (ValueList){0};
    for (int i = 0; i < access->subscripts.count; i++) {
        if (i == d)
            VEC_PUSH(arena, &split->subscripts, inner);
        VEC_PUSH(arena, &split->subscripts, i == d ? outer : access->subscripts.items[i]);
    }
    return split;
}

/* stride * q + r names one element for one (q, r), as long as r spans less than the stride. */
static bool split_dimension(LoopFacts *facts, AccessList *accesses, int d)
{
    Values *values = facts->trace->values;
    const Value *stride = least_symbolic_stride(values, accesses, d);
    AccessList split = {0};
    Interval span = {0};

    if (!stride)
        return false;
    VEC_EACH (access, *accesses) {
        const Value *rest,
            *quotient = value_divide(values, (*access)->subscripts.items[d], stride, &rest);
        Interval range = value_range(values, rest, 0);
        if (!range.low || !range.high)
            return false;
        span = span.low ? (Interval){value_min(values, span.low, range.low),
                                     value_max(values, span.high, range.high)}
                        : range;
        VEC_PUSH(facts->trace->arena, &split,
                 with_split_subscript(facts->trace->arena, *access, d, rest, quotient));
    }
    const Value *width = value_subtract(values, span.high, span.low);
    const Value *fits =
        value_less(values, width, value_max(values, stride, value_scale(values, stride, -1)));
    const Access *first = accesses->items[0];
    if (!facts_require(facts, (Test){TEST_ONCE, fits, first->object, .is_routine = true}, first,
                       first))
        return false;
    *accesses = split;
    return true;
}

static bool is_independent_when_split(LoopFacts *facts, const Object *object)
{
    AccessList accesses = object->accesses;
    int splits = 0;

    for (int d = 0; d < object->leaf->rank + splits; d++)
        splits += splits < MOST_STRIDES && split_dimension(facts, &accesses, d);
    return splits && pairs_are_independent(facts, &accesses, &(Blocker){0});
}

/* Ranges that rise from one iteration to the next */

/* Keeps the outermost of the ends that differ by a constant. */
static bool add_end(const Trace *trace, ValueList *ends, const Value *end, bool upper)
{
    if (!end || !end->computable)
        return false;
    VEC_EACH (known, *ends) {
        const Value *difference = value_subtract(trace->values, end, *known);
        if (!difference->count) {
            *known = (difference->constant > 0) == upper ? end : *known;
            return true;
        }
    }
    VEC_PUSH(trace->arena, ends, end);
    return ends->count <= MOST_ENDS;
}

static const Value *in_next_iteration(const LoopFacts *facts, const Value *value)
{
    const Trace *trace = facts->trace;
    VEC(Replacement) next = {0};
    const Atom *index = facts->loop->index;

    VEC_PUSH(trace->arena, &next,
             ((Replacement){index,
                            value_offset(trace->values, value_of_atom(trace->values, index), 1)}));
    VEC_EACH (induction, trace->inductions)
        if (induction->atom)
            VEC_PUSH(trace->arena, &next,
                     ((Replacement){induction->atom,
                                    value_add(trace->values,
                                              value_of_atom(trace->values, induction->atom),
                                              induction->step)}));
    return value_replace(trace->values, value, next.items, next.count);
}

static bool require_of_each(LoopFacts *facts, const Value *condition, const Access *access)
{
    const Trace *trace = facts->trace;
    Values *values = trace->values;
    Test test = {TEST_EACH, condition, access->object, .is_routine = true};

    if (value_is_affine(condition, 0)) {
        const Value *not_last =
            value_less(values, value_of_atom(values, facts->loop->index), facts->loop->high);
        relation_begin(trace);
        isl_set *fails = relation_context(trace, facts->loop->context, NULL, PLAIN);
        fails = isl_set_intersect(
            fails, relation_condition(
                       trace, value_and(values, not_last, value_not(values, condition)), PLAIN));
        test = (Test){TEST_ONCE, relation_avoidance(trace, fails), .object = access->object};
    }
    return facts_require(facts, test, access, access);
}

static bool ranges_rise(LoopFacts *facts, const Object *object, int d)
{
    Values *values = facts->trace->values;
    ValueList lows = {0}, highs = {0};
    const Access *deepest = object->accesses.items[0];
    bool affine = true;

    VEC_EACH (access, object->accesses) {
        if ((*access)->subscripts.count <= d)
            return false;
        Interval range = value_range(values, (*access)->subscripts.items[d], 1);
        if (!add_end(facts->trace, &lows, range.low, false) ||
            !add_end(facts->trace, &highs, range.high, true) || !range.low->depth)
            return false;
        affine &= value_is_affine(range.low, 0) && value_is_affine(range.high, 0);
        deepest =
            context_depth((*access)->context) > context_depth(deepest->context) ? *access : deepest;
    }
    for (int i = 0; !affine && i < lows.count; i++) {
        const Value *next = in_next_iteration(facts, lows.items[i]);
        if (!require_of_each(facts, value_at_most(values, lows.items[i], next), deepest))
            return false;
        VEC_EACH (high, highs)
            if (!require_of_each(facts, value_less(values, *high, next), deepest))
                return false;
    }
    return !affine;
}

static bool has_load(const Value *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (atom->depth && (atom->kind == ATOM_LOAD || atom->kind == ATOM_QUOTIENT))
            return true;
    }
    return false;
}

/* The one subscript, taken from an index array, that all accesses have in that dimension. */
static const Value *common_indirection(const Object *object, int d)
{
    const Value *common = NULL;

    VEC_EACH (access, object->accesses) {
        if ((*access)->subscripts.count <= d ||
            (common && (*access)->subscripts.items[d] != common))
            return NULL;
        common = (*access)->subscripts.items[d];
    }
    return common && common->depth == 1 && common->computable && has_load(common) &&
                   !value_is_affine(common, 0)
               ? common
               : NULL;
}

/* Headers: fixed elements of a vector that is written at places which isl cannot follow */

static bool is_header(const Access *access)
{
    return !access->writes && access->subscripts.count == 1 && !access->subscripts.items[0]->depth;
}

static bool misses_header(LoopFacts *facts, const Access *write, const Access *header)
{
    Values *values = facts->trace->values;
    Interval range = write->subscripts.count == 1
                         ? value_range(values, write->subscripts.items[0], 0)
                         : (Interval){0};
    const Value *place = header->subscripts.items[0];

    return range.low && range.high &&
           facts_require(facts,
                         (Test){TEST_ONCE,
                                value_or(values, value_less(values, place, range.low),
                                         value_less(values, range.high, place)),
                                write->object, .is_routine = true},
                         write, header);
}

static bool is_independent_past_headers(LoopFacts *facts, const Object *object)
{
    Object rows = *object;

    rows.accesses = (AccessList){0};
    VEC_EACH (access, object->accesses) {
        if (!is_header(*access))
            VEC_PUSH(facts->trace->arena, &rows.accesses, *access);
        for (int i = 0; is_header(*access) && i < object->accesses.count; i++)
            if (object->accesses.items[i]->writes &&
                !misses_header(facts, object->accesses.items[i], *access))
                return false;
    }
    return rows.accesses.count < object->accesses.count &&
           dependence_is_absent(facts, &rows, &(Blocker){0});
}

bool dependence_is_absent(LoopFacts *facts, const Object *object, Blocker *blocker)
{
    if (!object->accesses.count)
        return true;
    const Access *first = object->accesses.items[0];
    int known = facts->tests.count;

    if (pairs_are_independent(facts, &object->accesses, blocker))
        return true;
    facts->tests.count = known;
    if (!blocker->proven && is_independent_past_headers(facts, object))
        return true;
    facts->tests.count = known;
    if (!blocker->proven && is_independent_when_split(facts, object))
        return true;
    for (int d = object->leaf->rank - 1; d >= 0 && !blocker->proven; d--) {
        const Value *key = common_indirection(object, d);
        facts->tests.count = known;
        if (key ? facts_require(facts, (Test){TEST_DISTINCT, key, .object = object}, first, first)
                : ranges_rise(facts, object, d))
            return true;
    }
    facts->tests.count = known;
    return false;
}

static bool add_flat_accesses(const Trace *trace, const Object *object, Object *flat)
{
    VEC_EACH (access, object->accesses) {
        Access *copy = ARENA_NEW(trace->arena, Access);
        if ((*access)->subscripts.count != object->leaf->rank)
            return false;
        *copy = **access;
        copy->subscripts = (ValueList){0};
        VEC_PUSH(trace->arena, &copy->subscripts,
                 object_offset(trace->values, object, (*access)->subscripts.items));
        VEC_PUSH(trace->arena, &flat->accesses, copy);
    }
    return true;
}

bool dependence_is_absent_if_same(const Trace *trace, const Object *one, const Object *other,
                                  TestList *tests)
{
    const Value *nothing = value_constant(trace->values, 1);
    LoopFacts facts = {(Trace *)trace, trace->loops.items[0], .asserted = nothing,
                       .expected = nothing};
    Object flat = {.leaf = &(Symbol){.rank = 1}};

    if (!add_flat_accesses(trace, one, &flat) || !add_flat_accesses(trace, other, &flat) ||
        !dependence_is_absent(&facts, &flat, &(Blocker){0}))
        return false;
    VEC_EACH (test, facts.tests)
        if (test->kind != TEST_ONCE || !test->is_routine)
            return false;
    VEC_EACH (test, facts.tests)
        VEC_PUSH(trace->arena, tests, *test);
    return true;
}

bool accesses_never_meet_in_iteration(const Trace *trace, const Object *one, const Object *other)
{
    VEC_EACH (a, one->accesses)
        VEC_EACH (b, other->accesses) {
            if ((!(*a)->writes && !(*b)->writes) || is_header(*a) || is_header(*b))
                continue;
            if ((*a)->subscripts.count != 1 || (*b)->subscripts.count != 1 ||
                (*a)->subscripts.items[0]->depth != 1)
                return false;
            const Value *distance = value_subtract(
                trace->values, object_offset(trace->values, one, (*a)->subscripts.items),
                object_offset(trace->values, other, (*b)->subscripts.items));
            if (distance->count || !distance->constant)
                return false;
        }
    return true;
}
