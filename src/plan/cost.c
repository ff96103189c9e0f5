/* How much work a loop does. The unit is one addition, or about a quarter of a nanosecond. */
#include "plan/outline.h"

#include <math.h>

enum {
    DEFAULT_MIN_WORK = 48000,
    UNKNOWN_TRIPS = 12,
    LARGEST_GUESS = 10,
    SHORTEST_VECTOR_LOOP = 16
};

int64_t cost_threshold(const PlanOptions *options)
{
    return options->min_work == MIN_WORK_DEFAULT ? DEFAULT_MIN_WORK : options->min_work;
}

/* What an index array or a counter holds in one iteration says little about the others. */
static bool is_smooth(const Value *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (atom->depth && (atom->kind == ATOM_LOAD || atom->kind == ATOM_COUNTER))
            return false;
        for (int j = 0; j < atom->count; j++)
            if (!is_smooth(atom->args[j]))
                return false;
    }
    return value->computable && value->size <= LARGEST_GUESS;
}

static const Value *trips_guess(Values *values, const Loop *loop)
{
    const Value *span = loop->high ? value_subtract(values, loop->high, loop->low) : NULL;

    if (span && !span->count)
        return value_constant(values,
                              MAX(0, loop->leaves_early ? MIN(span->constant + 1, UNKNOWN_TRIPS)
                                                        : span->constant + 1));
    return span && is_smooth(span) && !loop->leaves_early ? value_offset(values, span, 1)
                                                          : value_constant(values, UNKNOWN_TRIPS);
}

static const Value *whole_cost(Values *values, const Loop *loop, double weight);

/* In terms of the loop's index and those round it. */
static const Value *iteration_cost(Values *values, const Loop *loop, double weight)
{
    const Value *cost = value_constant(values, (int64_t)ceil(weight * loop->cost));

    VEC_EACH (child, loop->children) {
        const Value *sum =
            value_add(values, cost, whole_cost(values, *child, weight * (*child)->weight));
        cost = sum->computable ? sum : cost;
    }
    return cost;
}

static const Value *whole_cost(Values *values, const Loop *loop, double weight)
{
    const Value *cost = iteration_cost(values, loop, weight);

    if (value_mentions(cost, loop->index)) {
        const Value *middle = loop->high
                                  ? value_quotient(values, value_add(values, loop->low, loop->high),
                                                   value_constant(values, 2))
                                  : NULL;
        cost = value_substitute(
            values, cost, loop->index,
            middle && is_smooth(middle) ? middle : value_constant(values, UNKNOWN_TRIPS));
    }
    return value_multiply(values, cost, trips_guess(values, loop));
}

static const Value *or_guess(Values *values, const Value *cost)
{
    return cost->computable && !cost->depth ? cost : value_constant(values, DEFAULT_MIN_WORK);
}

const Value *cost_of_loop(const Trace *trace, const Loop *loop)
{
    if (trace->even_work)
        return trace->even_work;
    return or_guess(trace->values, whole_cost(trace->values, loop, 1));
}

const Value *cost_of_iteration(const Trace *trace, const Loop *loop, const Value *index)
{
    Values *values = trace->values;

    if (trace->even_work)
        return value_constant(values, 1);
    return or_guess(values,
                    value_substitute(values, iteration_cost(values, loop, 1), loop->index, index));
}

/* A loop that steps through an array in every iteration cannot outrun that array. */
static double trips_within(const Trace *trace, const Loop *loop, const Access *access)
{
    const Object *object = access->object;
    double most = INFINITY;

    if (access->context != loop->context || object->path || object->leaf->type->size <= 0)
        return most;
    for (int d = 0; d < MIN(access->subscripts.count, object->leaf->rank); d++) {
        const Value *stride =
            value_coefficient(trace->values, access->subscripts.items[d], loop->index);
        if (!stride || stride->count || !stride->constant)
            continue;
        int64_t size = origins_greatest_size(trace->analysis, object->root), lower, upper;
        if (size != SIZE_UNKNOWN)
            most = fmin(most, (double)size / (double)object->leaf->type->size);
        if (symbol_has_true_extent(object->leaf) && !access->reshaped &&
            object->leaf->shape == SHAPE_EXPLICIT &&
            constant_bounds(object->leaf, d, &lower, &upper) && upper > lower &&
            (d == object->leaf->rank - 1 ||
             access->subscripts.items[object->leaf->rank - 1]->count))
            most = fmin(most, (double)(upper - lower + 1));
    }
    return most;
}

double cost_at_most(const Trace *trace, const Loop *loop)
{
    const Value *guess = trips_guess(trace->values, loop);
    double trips = guess->count ? INFINITY : (double)guess->constant, cost = ceil(loop->cost);

    for (int id = 0; guess->count && id < trace->objects.count; id++)
        VEC_EACH (access, trace->objects.items[id]->accesses)
            trips = fmin(trips, trips_within(trace, loop, *access));
    VEC_EACH (child, loop->children)
        cost += (*child)->weight > 0 ? (*child)->weight * cost_at_most(trace, *child) : 0;
    return trips > 0 && cost > 0 ? trips * cost : 0;
}

/* A floating update of one fixed place must keep its order. */
static bool runs_along_memory(const Trace *trace, const Loop *loop, const Access *access)
{
    bool moves = false;

    if (access->context != loop->context || access->call != loop->call)
        return false;
    for (int d = 0; d < access->subscripts.count; d++) {
        const Value *subscript = access->subscripts.items[d];
        const Value *stride = value_coefficient(trace->values, subscript, loop->index);
        if (!stride || !value_is_affine(subscript, loop->depth - 1) ||
            !(value_is(stride, 0) || (!d && value_is(stride, 1))))
            return false;
        moves |= value_is(stride, 1);
    }
    return access->subscripts.count <= access->object->leaf->rank &&
           (moves || !access->reduction || access->object->leaf->type->base == TYPE_INTEGER);
}

static const Loop *find_loop(const LoopList *loops, const Stmt *stmt)
{
    const Loop *found = NULL;

    for (int i = 0; !found && i < loops->count; i++)
        found = loops->items[i]->stmt == stmt ? loops->items[i]
                                              : find_loop(&loops->items[i]->children, stmt);
    return found;
}

bool loop_suits_vectors(const Trace *trace, const Loop *loop)
{
    if (loop->children.count || loop->calls_math_library || loop->leaves_early || !loop->high)
        return false;
    const Value *trips = loop_trips(trace->values, loop);
    VEC_EACH (object, trace->objects)
        VEC_EACH (access, (*object)->accesses)
            if ((*access)->context && (*access)->context->loop == loop &&
                !runs_along_memory(trace, loop, *access))
                return false;
    return trips->count || trips->constant >= SHORTEST_VECTOR_LOOP;
}

bool loop_wants_vector_hint(const Trace *trace, const Stmt *stmt)
{
    const Loop *loop = trace->request.unit->tree->source->options->optimization == 2
                           ? find_loop(&trace->loops, stmt)
                           : NULL;

    return loop && loop_suits_vectors(trace, loop);
}
