/* Which variables must be tested for overlap at run time, and which bytes each one touches. */
#include "plan/outline.h"

enum { LARGEST_TIGHT_FOOTPRINT = 12 };

static const Value *usable(const Value *end)
{
    return end && end->computable ? end : NULL;
}

static const Value *outer_end(Values *values, const Value *one, const Value *other, bool upper)
{
    if (!one || !other)
        return NULL;
    return usable(upper ? value_max(values, one, other) : value_min(values, one, other));
}

/* A bound for one subscript over all accesses, in terms of the loops down to `depth`. */
static const Value *subscript_end(const Trace *trace, const Object *object, int d, int depth,
                                  bool upper)
{
    ValueList ends = {0};

    VEC_EACH (access, object->accesses) {
        if ((*access)->subscripts.count <= d)
            return NULL;
        Interval range = value_range(trace->values, (*access)->subscripts.items[d], depth);
        const Value *end = usable(upper ? range.high : range.low);
        if (!end)
            return NULL;
        bool merged = false;
        for (int i = 0; !merged && i < ends.count; i++)
            if ((merged = !value_subtract(trace->values, end, ends.items[i])->count))
                ends.items[i] = outer_end(trace->values, end, ends.items[i], upper);
        if (!merged)
            VEC_PUSH(trace->arena, &ends, end);
    }
    const Value *end = ends.count ? ends.items[0] : NULL;
    VEC_EACH (other, ends)
        end = outer_end(trace->values, end, *other, upper);
    return end;
}

/* From the subscripts where they tell; else from the declaration; else iteration by iteration. */
static const Value *footprint_end(const Trace *trace, const Object *object, bool upper)
{
    const Value *corner[MAX_RANK];
    int rank = object->leaf->rank;
    bool is_loop = trace->request.first == trace->request.last;

    for (int d = 0; d < rank; d++) {
        bool declared = !upper || d < rank - 1 || symbol_has_true_extent(object->leaf);
        corner[d] = subscript_end(trace, object, d, 0, upper);
        if (!corner[d] && is_loop && d == rank - 1 && !symbol_has_true_extent(object->leaf))
            corner[d] = subscript_end(trace, object, d, 1, upper);
        if (!corner[d] && object->joined >> d & 1)
            return symbol_has_true_extent(object->leaf)
                       ? object_offset(trace->values, object, upper ? object->upper : object->lower)
                       : NULL;
        if (!corner[d] && declared)
            corner[d] = upper ? object->upper[d] : object->lower[d];
        if (!corner[d])
            return NULL;
    }
    return usable(object_offset(trace->values, object, corner));
}

static Interval declared_footprint(const Trace *trace, const Object *object)
{
    const Value *zero = value_constant(trace->values, 0);

    if (!symbol_has_true_extent(object->leaf))
        return (Interval){zero, NULL};
    return (Interval){zero, usable(object_offset(trace->values, object, object->upper))};
}

static bool is_copied(const Parameter *parameter)
{
    VariableClass category = parameter->variable->category;

    return !object_is_scalar(parameter->object) &&
           (category == CLASS_PRIVATE || category == CLASS_REDUCTION);
}

static bool has_linear_subscripts(const Object *object)
{
    VEC_EACH (access, object->accesses)
        VEC_EACH (subscript, (*access)->subscripts)
            for (int i = 0; i < (*subscript)->count; i++)
                if ((*subscript)->terms[i].atom->depth &&
                    (*subscript)->terms[i].atom->kind != ATOM_INDEX)
                    return false;
    return true;
}

/* Then both ends of its footprint are really touched, provided that all its loops run. */
static bool is_touched_exactly(const Object *object)
{
    VEC_EACH (access, object->accesses)
        for (const Context *link = (*access)->context; link; link = link->parent)
            if (link->condition || !access_is_exact(*access) || link->loop->low->depth ||
                link->loop->high->depth)
                return false;
    return has_linear_subscripts(object);
}

static bool add_test(Outline *outline, const Object *object, const Value *condition)
{
    if (!value_is(condition, 1))
        VEC_PUSH(outline->trace->arena, &outline->tests,
                 ((Test){TEST_ONCE, condition, object, .is_routine = true}));
    return condition->computable && !value_is(condition, 0);
}

static bool require_all_loops_to_run(Outline *outline, const Object *object)
{
    VEC_EACH (access, object->accesses)
        for (const Loop *loop = (*access)->context->loop; loop->parent; loop = loop->parent)
            if (!add_test(outline, object,
                          value_at_most(outline->trace->values, loop->low, loop->high)))
                return false;
    return true;
}

/* The elements that an array surely has. */
static Interval sure_footprint(const Trace *trace, const Object *object)
{
    Interval sure = declared_footprint(trace, object);

    if (!sure.high && object->leaf->shape == SHAPE_EXPLICIT && !object->leaf->dummy)
        sure.high = usable(object_offset(trace->values, object, object->upper));
    return sure;
}

/* What is copied in or merged back must lie inside the array. */
static bool confine_footprint(Outline *outline, Parameter *parameter)
{
    Values *values = outline->trace->values;
    const Object *object = parameter->object;
    Interval sure = sure_footprint(outline->trace, object), *footprint = &parameter->footprint;

    /* An intricate footprint is a loose one, which would fail the test below. */
    if (!footprint->low || !footprint->high || footprint->low->depth || footprint->high->depth ||
        ((footprint->high->size > LARGEST_TIGHT_FOOTPRINT || !has_linear_subscripts(object)) &&
         symbol_has_true_extent(object->leaf))) {
        *footprint = declared_footprint(outline->trace, object);
        return true;
    }
    if (is_touched_exactly(object))
        return require_all_loops_to_run(outline, object);
    return sure.high && add_test(outline, object,
                                 value_and(values, value_at_most(values, sure.low, footprint->low),
                                           value_at_most(values, footprint->high, sure.high)));
}

/* No further than the largest array that any caller passes. */
static const Value *end_from_callers(const Trace *trace, const Object *object)
{
    int64_t size =
        object->path ? SIZE_UNKNOWN : origins_greatest_size(trace->analysis, object->root);

    return size == SIZE_UNKNOWN || object->leaf->type->size <= 0
               ? NULL
               : value_constant(trace->values, (size - 1) / object->leaf->type->size);
}

static bool set_footprint(Outline *outline, Parameter *parameter)
{
    const Trace *trace = outline->trace;
    const Object *object = parameter->object;
    const Variable *variable = parameter->variable;
    Interval *footprint = &parameter->footprint;

    *footprint =
        (Interval){footprint_end(trace, object, false), footprint_end(trace, object, true)};
    if (!is_copied(parameter))
        return true;
    if ((variable->first_value || variable->category == CLASS_REDUCTION) &&
        !confine_footprint(outline, parameter))
        return false;
    return footprint->low && footprint->high && !footprint->low->depth && !footprint->high->depth;
}

/* Whether the subscripts tell the iteration of every loop round the access. */
static bool names_its_iteration(const Trace *trace, const Access *access)
{
    for (const Loop *loop = access->context ? access->context->loop : NULL; loop;
         loop = loop->parent) {
        bool named = false;
        VEC_EACH (subscript, access->subscripts)
            named |= !value_subtract(trace->values, *subscript,
                                     value_of_atom(trace->values, loop->index))
                          ->depth;
        if (!named)
            return false;
    }
    return true;
}

/* X(I) = f(Y(I)) is as right for one array as for two. */
static bool may_be_twins(const Trace *trace, const Parameter *written, const Parameter *read)
{
    const Object *a = written->object, *b = read->object;

    if (b->written || written->variable->category != CLASS_SHARED || !a->leaf->rank ||
        a->leaf->rank != b->leaf->rank || !type_equal(a->leaf->type, b->leaf->type) ||
        !a->root->dummy || !b->root->dummy || !names_its_iteration(trace, a->accesses.items[0]))
        return false;
    for (int d = 0; d < a->leaf->rank; d++)
        if (a->lower[d] != b->lower[d] || (d < a->leaf->rank - 1 && a->upper[d] != b->upper[d]))
            return false;
    const Access *first = a->accesses.items[0];
    for (int side = 0; side < 2; side++)
        VEC_EACH (access, (side ? b : a)->accesses) {
            bool same = (*access)->stmt == first->stmt && (*access)->context == first->context &&
                        !first->call && (*access)->subscripts.count == a->leaf->rank;
            for (int d = 0; same && d < a->leaf->rank; d++)
                same = (*access)->subscripts.items[d] == first->subscripts.items[d];
            if (!same)
                return false;
        }
    return true;
}

/* A routine that is really called with one array as its input and its output. Within an iteration
 * the kernel treats the two as the routine itself does. */
static bool work_in_place(Outline *outline, const Parameter *written, const Parameter *read)
{
    const Trace *trace = outline->trace;
    const Object *a = written->object, *b = read->object;

    /* A loop made from array statements has another order within an iteration. */
    if (trace_is_generated(trace))
        return false;
    return trace->request.advice && !b->written && written->variable->category == CLASS_SHARED &&
           !written->variable->in_turn && a->leaf->rank && b->leaf->rank &&
           type_equal(a->leaf->type, b->leaf->type) && a->leaf->type->base != TYPE_INTEGER &&
           origins_coincide(trace->analysis, a->root, b->root) &&
           dependence_is_absent_if_same(trace, a, b, &outline->tests);
}

/* Only then is a write to one of them, in whatever iteration, a dependence. */
static bool headers_are_always_read(const Object *object)
{
    VEC_EACH (access, object->accesses)
        for (const Context *link =
                 (*access)->subscripts.count && !(*access)->subscripts.items[0]->depth
                     ? (*access)->context
                     : NULL;
             link; link = link->parent)
            if (link->condition && link->condition->computable && link->condition->depth)
                return false;
    return true;
}

/* Two names for the words of one vector, such as an INTEGER and a REAL one for a store of banks.
 * The kernel takes them for different arrays, so no element may be reached by both. */
static bool interleave(Outline *outline, const Parameter *written, const Parameter *other)
{
    const Trace *trace = outline->trace;
    const Object *a = written->object, *b = other->object;
    const Symbol *x = a->root, *y = b->root;

    return trace->request.advice && x->storage && x->storage == y->storage &&
           x->offset == y->offset && x->offset != SIZE_UNKNOWN && x->rank == 1 && y->rank == 1 &&
           x->type->size == y->type->size && written->variable->category == CLASS_SHARED &&
           other->variable->category <= CLASS_SHARED && !written->variable->in_turn &&
           !other->variable->in_turn && headers_are_always_read(a) && headers_are_always_read(b) &&
           accesses_never_meet_in_iteration(trace, a, b) &&
           dependence_is_absent_if_same(trace, a, b, &outline->tests);
}

/* No program keeps a scalar of one type inside an array of another that it is overwriting. */
static bool differ_in_type(const Object *one, const Object *other)
{
    const Type *a = one->leaf->type, *b = other->leaf->type;

    return !one->leaf->rank && !one->written && one->root->dummy && a->base != b->base &&
           !b->derived && a->base != TYPE_DERIVED && b->base != TYPE_COMPLEX &&
           a->base != TYPE_COMPLEX;
}

static bool are_rivals(const Trace *trace, const Object *written, const Object *other)
{
    return other != written && other->accesses.count && !differ_in_type(other, written) &&
           objects_may_overlap(trace, written, other);
}

/* Names for one block of storage can be apart only at offsets that the program computes. */
static bool always_overlap(const Trace *trace, const Parameter *one, const Parameter *other)
{
    const Symbol *a = one->object->root, *b = other->object->root;
    const Interval *x = &one->footprint, *y = &other->footprint;

    if (!a->storage || a->storage != b->storage)
        return false;
    if (!x->low || !x->high || !y->low || !y->high)
        return true;
    Values *values = trace->values;
    const Value *ends[2][2];
    for (int side = 0; side < 2; side++) {
        const Symbol *symbol = side ? b : a;
        const Interval *range = side ? y : x;
        ends[side][0] = value_offset(values, value_scale(values, range->low, symbol->type->size),
                                     symbol->offset);
        ends[side][1] = value_offset(
            values, value_scale(values, value_offset(values, range->high, 1), symbol->type->size),
            symbol->offset);
    }
    const Value *apart = value_or(values, value_at_most(values, ends[0][1], ends[1][0]),
                                  value_at_most(values, ends[1][1], ends[0][0]));
    return !condition_is_plausible(trace, apart, value_constant(values, 1),
                                   one->object->accesses.items[0],
                                   other->object->accesses.items[0]);
}

static const char *check_rivals(Outline *outline, Parameter *parameter, bool trusted)
{
    Arena *arena = outline->trace->arena;
    int kept = 0;

    VEC_EACH (rival, parameter->rivals) {
        const Parameter *other = outline_parameter(outline, *rival);
        bool hidden = parameter->object->has_deep_parts || (*rival)->has_deep_parts;
        bool aliases =
            symbol_may_have_alias(parameter->object->root) || symbol_may_have_alias((*rival)->root);
        bool interleaved = interleave(outline, parameter, other);
        if ((!interleaved && always_overlap(outline->trace, parameter, other)) ||
            (hidden && aliases && !trusted))
            return arena_printf(arena, "%s and %s share storage",
                                object_name(arena, parameter->object), object_name(arena, *rival));
        if (interleaved || may_be_twins(outline->trace, parameter, other) ||
            work_in_place(outline, parameter, other))
            VEC_PUSH(arena, &parameter->twins, *rival);
        if (!trusted || (parameter->footprint.high && other->footprint.high))
            parameter->rivals.items[kept++] = *rival;
    }
    parameter->rivals.count = kept;
    return NULL;
}

static void note_update(const Outline *outline, Parameter *parameter)
{
    const Object *object = parameter->object;
    const Interval *footprint = &parameter->footprint;

    if (parameter->variable->category != CLASS_SHARED || !object->read || object->leaf->rank < 2 ||
        object->root->generated || !object->designator || !outline->trace->request.advice ||
        outline->options->annotate_only)
        return;
    if (!parameter->is_rival)
        parameter->footprint = declared_footprint(outline->trace, object);
    parameter->is_updated = footprint->high && !object->accesses.items[0]->writes &&
                            context_depth(object->accesses.items[0]->context) >= object->leaf->rank;
}

const char *outline_find_overlaps(Outline *outline, bool trusted)
{
    const Trace *trace = outline->trace;

    VEC_EACH (parameter, outline->parameters)
        for (int id = 0; parameter->object->written && id < outline->parameters.count; id++) {
            Parameter *other = &outline->parameters.items[id];
            if ((other->object->written && other < parameter) ||
                !are_rivals(trace, parameter->object, other->object))
                continue;
            VEC_PUSH(trace->arena, &parameter->rivals, trace->objects.items[id]);
            parameter->is_rival = other->is_rival = true;
        }
    VEC_EACH (parameter, outline->parameters)
        if ((parameter->is_rival || is_copied(parameter)) && !set_footprint(outline, parameter))
            return arena_printf(trace->arena, "the size of a thread's copy of %s is not known",
                                object_name(trace->arena, parameter->object));
    VEC_EACH (parameter, outline->parameters) {
        note_update(outline, parameter);
        const char *refusal = check_rivals(outline, parameter, trusted);
        if (refusal)
            return refusal;
    }
    VEC_EACH (parameter, outline->parameters)
        if (parameter->is_rival && parameter->object->leaf->rank && !parameter->footprint.high)
            parameter->footprint.high = end_from_callers(trace, parameter->object);
    return NULL;
}
