/* Subscripts are compared one by one, which holds only while none runs into the next column. */
#include "analysis/facts.h"

static void add_test(const Trace *trace, const Object *object, const Value *condition,
                     TestList *tests)
{
    VEC_EACH (known, *tests)
        if (known->value == condition && known->kind == TEST_ONCE)
            return;
    if (!value_is(condition, 1))
        VEC_PUSH(trace->arena, tests, ((Test){TEST_ONCE, condition, object, .is_routine = true}));
}

/* With the dimensions that are folded into it. */
static const Value *upper_bound(Values *values, const Object *object, int d)
{
    const Value *extent = object_extent(values, object, d);

    for (int next = d + 1; extent && object->joined >> (next - 1) & 1; next++) {
        const Value *more = object_extent(values, object, next);
        extent = more ? value_multiply(values, extent, more) : NULL;
    }
    return extent ? value_add(values, object->lower[d], value_offset(values, extent, -1)) : NULL;
}

static bool is_outermost(const Object *object, int d)
{
    while (object->joined >> d & 1)
        d++;
    return d == object->leaf->rank - 1;
}

static const Value *within(Values *values, const Object *object, int d, Interval interval)
{
    const Value *always = value_constant(values, 1);

    return value_and(
        values, interval.low ? value_at_most(values, object->lower[d], interval.low) : always,
        interval.high ? value_at_most(values, interval.high, upper_bound(values, object, d))
                      : always);
}

/* Then the ends of a subscript's range are really reached. */
static bool is_rectangular(const Context *context)
{
    for (; context; context = context->parent)
        if (context->condition
                ? context->condition->depth && value_is_affine(context->condition, 1)
                : !context->loop->high || context->loop->low->depth || context->loop->high->depth)
            return false;
    return true;
}

/* NULL where nothing can be tested, and the program is taken at its word. */
static const Value *bounds_condition(const Trace *trace, const Access *access, int d)
{
    Values *values = trace->values;
    const Value *subscript = access->subscripts.items[d];
    bool reshaped = access->reshaped >> d & 1, affine = value_is_affine(subscript, 0);
    Interval range = value_range(values, subscript, 0);
    bool has_low = range.low && range.low->computable,
         has_high = range.high && range.high->computable;
    range = (Interval){has_low ? range.low : NULL, has_high ? range.high : NULL};
    const Value *by_range = (reshaped ? has_low && has_high : has_low || has_high)
                                ? within(values, access->object, d, range)
                                : NULL;

    if (by_range && !by_range->computable)
        by_range = NULL;
    if (by_range && (value_is(by_range, 1) || (!affine && !reshaped) ||
                     (affine && by_range->count && is_rectangular(access->context))))
        return value_is(by_range, 0) && !reshaped ? NULL : by_range;
    if (!reshaped && (!affine || !by_range))
        return NULL;
    relation_begin(trace);
    const Value *outside =
        value_not(values, within(values, access->object, d,
                                 (Interval){reshaped || has_low ? subscript : NULL,
                                            reshaped || has_high ? subscript : NULL}));
    isl_set *runs = relation_context(trace, access->context, NULL, PLAIN);
    const Value *condition = relation_avoidance(
        trace, isl_set_intersect(runs, relation_condition(trace, outside, PLAIN)));
    bool plausible =
        (affine && by_range && condition->count && !reshaped) ||
        condition_is_plausible(trace, condition, value_constant(values, 1), access, access);
    return plausible ? condition : by_range && !affine ? by_range : value_constant(values, 0);
}

/* A subscript whose range is not known may still show that it leaves its column: by a term that
 * steps over whole columns, or by starting past the end. */
static const Value *column_condition(const Trace *trace, const Access *access, int d)
{
    Values *values = trace->values;
    const Value *subscript = access->subscripts.items[d], *rest;
    const Value *upper = upper_bound(values, access->object, d);
    Interval range = value_range(values, subscript, 0);
    bool has_low = range.low && range.low->computable;
    int64_t step = 1;

    if (!upper || !upper->computable || !access->object->lower[d]->computable ||
        (has_low && range.high && range.high->computable && value_is_affine(subscript, 0)))
        return value_constant(values, 1);
    const Value *extent =
        value_offset(values, value_subtract(values, upper, access->object->lower[d]), 1);
    if (extent->count && value_divide(values, subscript, extent, &rest)->depth)
        return value_constant(values, 0);
    for (int i = 0; i < subscript->count; i++)
        step = MAX(step, ABS(subscript->terms[i].coefficient));
    const Value *fits = step == 1 ? value_constant(values, 1)
                                  : value_less(values, value_constant(values, step), extent);
    return has_low ? value_and(values, fits, value_at_most(values, range.low, upper)) : fits;
}

static bool is_repeat(const Object *object, int place, int d)
{
    const Access *access = object->accesses.items[place];

    for (int i = place - 1; i >= 0; i--) {
        const Access *earlier = object->accesses.items[i];
        if (earlier->subscripts.count > d &&
            earlier->subscripts.items[d] == access->subscripts.items[d] &&
            earlier->reshaped == access->reshaped &&
            context_common(earlier->context, access->context) == earlier->context)
            return true;
    }
    return false;
}

const Access *bounds_add_tests(const Trace *trace, const Object *object, TestList *tests)
{
    for (int i = 0; i < object->accesses.count; i++) {
        const Access *access = object->accesses.items[i];
        for (int d = 0; d < MIN(object->leaf->rank - 1, access->subscripts.count); d++) {
            if (is_outermost(object, d) || is_repeat(object, i, d))
                continue;
            const Value *conditions[] = {bounds_condition(trace, access, d),
                                         column_condition(trace, access, d)};
            for (size_t j = 0; j < G_N_ELEMENTS(conditions); j++) {
                if (conditions[j] && value_is(conditions[j], 0))
                    return access;
                if (conditions[j])
                    add_test(trace, object, conditions[j], tests);
            }
        }
    }
    return NULL;
}

static int degree_of(const Value *value)
{
    int degree = value->count > 0;

    for (int i = 0; i < value->count; i++)
        if (value->terms[i].atom->kind == ATOM_PRODUCT)
            degree = MAX(degree, value->terms[i].atom->count);
    return degree;
}

static bool plainly_runs_on(const Trace *trace, const Access *access, int d)
{
    Values *values = trace->values;
    const Value *high = value_range(values, access->subscripts.items[d], 0).high;
    const Value *upper = upper_bound(values, access->object, d);

    if (!high || !(access->reshaped >> d & 1 || is_rectangular(access->context)))
        return false;
    return value_is(value_at_most(values, high, upper), 0) ||
           degree_of(high) > MAX(degree_of(upper), 1);
}

static void join(const Trace *trace, Object *object, int d, int next)
{
    Values *values = trace->values;
    const Value *stride = value_offset(
        values, value_subtract(values, upper_bound(values, object, d), object->lower[d]), 1);

    VEC_EACH (access, object->accesses) {
        const Value **subscripts = (*access)->subscripts.items;
        const Value *column = value_subtract(values, subscripts[next], object->lower[next]);
        subscripts[d] = value_add(values, subscripts[d], value_multiply(values, stride, column));
        subscripts[next] = object->lower[next];
        (*access)->reshaped |= ((*access)->reshaped >> next & 1) << d;
    }
    object->joined |= 1U << (next - 1);
}

void bounds_join_dimensions(const Trace *trace, Object *object)
{
    VEC_EACH (access, object->accesses)
        if ((*access)->subscripts.count < object->leaf->rank)
            return;
    for (int d = 0, next = 1; next < object->leaf->rank; next++) {
        bool runs_on = false;
        VEC_EACH (access, object->accesses)
            runs_on = runs_on || plainly_runs_on(trace, *access, d);
        if (runs_on)
            join(trace, object, d, next);
        else
            d = next;
    }
}
