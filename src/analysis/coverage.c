#include "analysis/coverage.h"

/* In the units of Analysis.effort_left. */
enum { EFFORT_OF_TRACED_STATEMENT = 50, EFFORT_OF_QUERY = 2000 };

bool accesses_are_apart(const Access *left, const Access *right)
{
    for (int d = 0; d < MIN(left->subscripts.count, right->subscripts.count); d++) {
        const Value *a = left->subscripts.items[d], *b = right->subscripts.items[d];
        bool same_terms = !a->depth && a->count == b->count;
        for (int i = 0; same_terms && i < a->count; i++)
            same_terms = a->terms[i].atom == b->terms[i].atom &&
                         a->terms[i].coefficient == b->terms[i].coefficient;
        if (same_terms && a->constant != b->constant)
            return true;
    }
    return false;
}

static bool could_cover(const Access *write, const Access *read)
{
    return write->writes && write->certain && write->subscripts.count <= read->subscripts.count &&
           !accesses_are_apart(write, read);
}

static bool has_same_subscripts(const Access *write, const Access *read)
{
    for (int d = 0; d < write->subscripts.count; d++)
        if (write->subscripts.items[d] != read->subscripts.items[d])
            return false;
    return true;
}

bool coverage_is_plain(const Access *read)
{
    VEC_EACH (write, read->object->accesses) {
        if (read->covered || (*write)->order > read->order)
            break;
        if (could_cover(*write, read) && has_same_subscripts(*write, read) &&
            context_common((*write)->context, read->context) == (*write)->context)
            return true;
    }
    return read->covered;
}

/* Whether isl's set for the links below `outer` holds only instances that really run. An iteration
 * of `running` before a known one is complete, however that loop ends. */
static bool is_assured(const Access *write, const Context *outer, const Loop *running)
{
    int depth = context_depth(outer);

    VEC_EACH (subscript, write->subscripts)
        if (!value_is_affine(*subscript, depth))
            return false;
    for (const Context *link = write->context; link != outer; link = link->parent) {
        const Loop *loop = link->loop;
        if (link->condition ? !value_is_affine(link->condition, depth)
                            : loop != running && (!loop->high || loop->leaves_early ||
                                                  !value_is_affine(loop->low, depth) ||
                                                  !value_is_affine(loop->high, depth)))
            return false;
    }
    return true;
}

/* Takes away what the write covers: in the same pass through `outer`, and if `carrier` is given
 * in an earlier iteration of that loop. */
static isl_set *remove_covered(const Trace *trace, __isl_take isl_set *exposed, const Access *read,
                               const Access *write, const Context *outer, const Loop *carrier)
{
    Instance earlier = {1, context_depth(outer)};

    if (!is_assured(write, outer, carrier))
        return exposed;
    isl_set *covered = relation_context(trace, write->context, outer, earlier);
    covered = isl_set_intersect(covered, relation_same_element(trace, write, earlier, read, PLAIN));
    if (carrier)
        covered = isl_set_intersect(covered, relation_precedes(trace, carrier, earlier, PLAIN));
    return isl_set_subtract(exposed, relation_forget_copy(covered, earlier.copy));
}

static bool is_settled(isl_set *exposed)
{
    return !exposed || isl_set_plain_is_empty(exposed) == isl_bool_true;
}

__isl_give isl_set *coverage_exposed(const Trace *trace, const Access *read, int depth)
{
    const AccessList *accesses = &read->object->accesses;
    isl_set *exposed = relation_context(trace, read->context, NULL, PLAIN);

    for (int i = 0; i < accesses->count && !is_settled(exposed); i++) {
        const Access *write = accesses->items[i];
        const Context *common = context_common(write->context, read->context);
        if (write->order < read->order && could_cover(write, read) &&
            context_depth(common) >= depth)
            exposed = remove_covered(trace, exposed, read, write, common, NULL);
    }
    for (int i = 0; i < accesses->count && !is_settled(exposed); i++) {
        const Access *write = accesses->items[i];
        const Context *common = context_common(write->context, read->context);
        for (const Loop *loop = common && could_cover(write, read) ? common->loop : NULL;
             loop && loop->depth > depth && !is_settled(exposed); loop = loop->parent)
            exposed = remove_covered(trace, exposed, read, write, loop->context->parent, loop);
    }
    return exposed;
}

static bool repeats_in_each_iteration(const Value *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (!atom->count && atom->depth && (atom->kind != ATOM_INDEX || atom->depth == 1))
            return false;
        for (int j = 0; atom->depth && j < atom->count; j++)
            if (!repeats_in_each_iteration(atom->args[j]))
                return false;
    }
    return true;
}

bool coverage_is_steady(const Access *write)
{
    VEC_EACH (subscript, write->subscripts)
        if (!repeats_in_each_iteration(*subscript))
            return false;
    for (const Context *link = write->context; link && link->parent; link = link->parent) {
        const Loop *loop = link->loop;
        if (link->condition
                ? !repeats_in_each_iteration(link->condition)
                : !loop->high || loop->leaves_early || !repeats_in_each_iteration(loop->low) ||
                      !repeats_in_each_iteration(loop->high))
            return false;
    }
    return write->writes && write->certain;
}

__isl_give isl_set *coverage_beyond_steady(const Trace *trace, const Access *write)
{
    isl_set *beyond = relation_context(trace, write->context, NULL, PLAIN);

    VEC_EACH (steady, write->object->accesses)
        if (!is_settled(beyond) && could_cover(*steady, write) && coverage_is_steady(*steady))
            beyond =
                remove_covered(trace, beyond, write, *steady, trace->loops.items[0]->context, NULL);
    return beyond;
}

static bool is_closed(const Trace *trace, const Object *object)
{
    VEC_EACH (access, object->accesses) {
        if ((*access)->writes || coverage_is_plain(*access))
            continue;
        int64_t depth = 1 + context_depth((*access)->context);
        trace->analysis->effort_left -= EFFORT_OF_QUERY * depth * depth;
        relation_begin(trace);
        if (trace->analysis->effort_left < 0 ||
            !relation_is_surely_empty(coverage_exposed(trace, *access, 0)))
            return false;
    }
    return true;
}

bool coverage_region_is_closed(Analysis *analysis, const Unit *unit, const Stmt *first,
                               const Stmt *last, const Symbol *symbol)
{
    Arena *arena = arena_new();
    Trace *trace =
        trace_region(analysis, arena,
                     (TraceRequest){unit, first, last, .tolerant = true, .keeps_statics = true});
    bool is_own = symbol->unit == unit && !symbol->dummy && !unit->contained.count &&
                  !(symbol->storage && symbol->storage->common);
    bool closed = true;

    analysis->effort_left -= EFFORT_OF_TRACED_STATEMENT * trace->steps;
    /* A foreign routine reaches a unit's own variables only as arguments, which are recorded. */
    VEC_EACH (obstacle, trace->obstacles)
        closed &= !obstacle->hides_accesses || (is_own && obstacle->is_foreign_call);
    for (int i = 0; closed && i < trace->objects.count; i++) {
        const Object *object = trace->objects.items[i];
        closed = origins_are_apart(analysis, object->root, symbol) || is_closed(trace, object);
    }
    trace_free(trace);
    arena_free(arena);
    return closed;
}
