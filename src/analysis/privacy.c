/* Whether each thread can work on a copy of its own, and what must be copied in and out. */
#include "analysis/coverage.h"
#include "analysis/facts.h"
#include "analysis/liveness.h"

bool object_is_scalar(const Object *object)
{
    return !object->leaf->rank && object->leaf->type->base != TYPE_DERIVED &&
           object->leaf->type->base != TYPE_CHARACTER;
}

bool object_is_live_after(const Trace *trace, const Object *object)
{
    const Stmt *last = trace->request.last;

    if (object->root->generated)
        return false;
    return !last->source || object->path ||
           live_after(trace->analysis, trace->request.unit, last, object->root);
}

static bool writes_are_exact(const Object *object)
{
    VEC_EACH (access, object->accesses)
        if ((*access)->writes && !access_is_exact(*access))
            return false;
    return true;
}

/* The exposed instances of a read must see the value from before the loop. */
static bool no_iteration_feeds(LoopFacts *facts, const Access *read, isl_set *exposed,
                               Blocker *blocker)
{
    const Trace *trace = facts->trace;
    Instance other = {2, 0};

    VEC_EACH (access, read->object->accesses) {
        const Access *write = *access;
        if (!write->writes || accesses_are_apart(write, read))
            continue;
        relation_begin(trace);
        isl_set *meet = relation_same_element(trace, write, other, read, PLAIN);
        meet = isl_set_intersect(meet, relation_context(trace, write->context, NULL, other));
        meet = isl_set_intersect(meet, isl_set_copy(exposed));
        meet = isl_set_intersect(meet, relation_differs(trace, facts->loop, other, PLAIN));
        Test test = {TEST_ONCE, relation_avoidance(trace, meet), read->object, .for_private = true};
        if (facts_require(facts, test, write, read))
            continue;
        *blocker = (Blocker){.object = read->object, .source = write, .sink = read};
        blocker->proven = exposed && access_is_exact(read) && writes_are_exact(read->object) &&
                          isl_ctx_last_error(trace->analysis->isl) == isl_error_none;
        return false;
    }
    return true;
}

static bool read_is_harmless(LoopFacts *facts, Variable *variable, const Access *read,
                             Blocker *blocker)
{
    const Trace *trace = facts->trace;

    relation_begin(trace);
    isl_set *exposed = facts_narrow(facts, coverage_exposed(trace, read, 1));
    Test never = {TEST_ONCE, relation_avoidance(trace, isl_set_copy(exposed)), read->object,
                  .for_private = true};
    bool harmless = value_is(never.value, 1) ||
                    (!facts->options.plain_clauses && facts_require(facts, never, read, read));
    if (!harmless) {
        variable->first_value = true;
        harmless = no_iteration_feeds(facts, read, exposed, blocker);
    }
    isl_set_free(exposed);
    return harmless;
}

bool privacy_is_possible(LoopFacts *facts, Variable *variable, Blocker *blocker)
{
    const Object *object = variable->object;
    const DerivedType *type = object->leaf->type->derived;

    if (type && (type->has_allocatables || !type->plain))
        return false;
    VEC_EACH (access, object->accesses)
        if (!(*access)->writes && !coverage_is_plain(*access) &&
            !read_is_harmless(facts, variable, *access, blocker))
            return false;
    return true;
}

/* A write that the last iteration may not repeat, or NULL. */
static const Access *unrepeated_write(LoopFacts *facts, const Object *object, bool may_test)
{
    const Trace *trace = facts->trace;

    VEC_EACH (access, object->accesses) {
        const Access *write = *access;
        if (!write->writes || coverage_is_steady(write))
            continue;
        if (!may_test)
            return write;
        relation_begin(trace);
        Test test = {TEST_ONCE, relation_avoidance(trace, coverage_beyond_steady(trace, write)),
                     object, .for_private = true};
        if (!facts_require(facts, test, write, write))
            return write;
    }
    return NULL;
}

static bool is_set_by_own_statements(const Object *object)
{
    VEC_EACH (access, object->accesses) {
        const Access *write = *access;
        if (write->writes && (write->call || !write->certain ||
                              (write->stmt->kind != STMT_DO && write->stmt->target != write->expr)))
            return false;
    }
    return true;
}

bool privacy_keeps_last_value(LoopFacts *facts, Variable *variable, Blocker *blocker)
{
    const Object *object = variable->object;
    bool scalar = object_is_scalar(object);
    bool repeated = facts->trace->always_set[object->id] || !unrepeated_write(facts, object, false);

    /* For an array the last piece simply works on the original, which costs nothing. */
    variable->last_value = LAST_ITERATION;
    if (repeated && !scalar && !facts->options.plain_clauses)
        return true;
    if (!object_is_live_after(facts->trace, object)) {
        variable->last_value = LAST_UNUSED;
        return true;
    }
    if (repeated)
        return true;
    if (scalar && is_set_by_own_statements(object)) {
        variable->last_value = LAST_ASSIGNMENT;
        return true;
    }
    const Access *write = unrepeated_write(facts, object, true);
    if (write)
        *blocker = (Blocker){.object = object, .source = write};
    return !write;
}
