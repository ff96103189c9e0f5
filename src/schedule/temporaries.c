/* Finds, for each value that a scalar holds, the statements between which it lives. */
#include "analysis/liveness.h"
#include "schedule/nest.h"

static DatumSet data_of(const Action *action, bool writes)
{
    DatumSet data = 0;

    VEC_EACH (mention, action->mentions)
        if (mention->datum && mention->writes == writes && !mention->datum->scope)
            data |= BIT(mention->datum->id);
    return data;
}

static DatumSet mentioned(const Node *node, bool writes)
{
    DatumSet data = node->action ? data_of(node->action, writes) : 0;

    VEC_EACH (child, node->children)
        data |= mentioned(*child, writes);
    return data;
}

static DatumSet feeding(const Node *node, DatumSet needed)
{
    if (node->action && data_of(node->action, true) & needed)
        needed |= data_of(node->action, false);
    VEC_EACH (child, node->children)
        needed = feeding(*child, needed);
    return needed;
}

static void prune(Node *node, DatumSet needed)
{
    int kept = 0;

    VEC_EACH (child, node->children) {
        prune(*child, needed);
        if (mentioned(*child, true) & needed)
            node->children.items[kept++] = *child;
    }
    node->children.count = kept;
}

/* Counters and offsets that only went into subscripts are no longer read. */
static void drop_unneeded(const Nest *nest, Node *root)
{
    DatumSet needed = 0, before;

    VEC_EACH (datum, nest->data)
        if ((*datum)->rank || (*datum)->reduction)
            needed |= BIT((*datum)->id);
    do {
        before = needed;
        needed = feeding(root, needed);
    } while (needed != before);
    prune(root, needed);
}

static bool kills(const Node *node, DatumSet scalar)
{
    return node->action && node->action->kills & scalar;
}

static bool exposes(const Node *node, DatumSet scalar)
{
    VEC_EACH (child, node->children) {
        if (exposes(*child, scalar))
            return true;
        if (kills(*child, scalar))
            return false;
    }
    return node->action && node->action->exposes & scalar;
}

static void rename_datum(Node *node, const Datum *scalar, Datum *temporary)
{
    if (node->action)
        VEC_EACH (mention, node->action->mentions)
            if (mention->datum == scalar)
                mention->datum = temporary;
    VEC_EACH (child, node->children)
        rename_datum(*child, scalar, temporary);
}

/* The scalar is dead before and after the node. Going backward through its children, a temporary
 * lasts from a read of an earlier value up to the assignment that surely made that value. */
static void split_scalar(Nest *nest, Node *node, const Datum *scalar)
{
    DatumSet bit = BIT(scalar->id);
    Datum *live = NULL;

    for (int i = node->children.count - 1; i >= 0; i--) {
        Node *child = node->children.items[i];
        bool exposed = exposes(child, bit), was_live = live;
        if (!((mentioned(child, true) | mentioned(child, false)) & bit))
            continue;
        if (!live && !exposed && !child->action) {
            split_scalar(nest, child, scalar);
            continue;
        }
        if (!live)
            live = nest_add_datum(nest, (Datum){.type = scalar->type, .scope = node->loop});
        rename_datum(child, scalar, live);
        if (!exposed && (!was_live || kills(child, bit)))
            live = NULL;
    }
}

static bool is_reduced(const Nest *nest, const Object *object)
{
    VEC_EACH (datum, nest->data)
        if ((*datum)->object == object)
            return (*datum)->reduction != REDUCE_NONE;
    return false;
}

static bool scalars_die_within(const Nest *nest)
{
    const Trace *trace = nest->trace;
    const TraceRequest *request = &trace->request;

    VEC_EACH (object, trace->objects)
        if ((*object)->written && !(*object)->leaf->rank && !(*object)->root->generated &&
            !is_reduced(nest, *object) &&
            live_after(trace->analysis, request->unit, request->first, (*object)->root))
            return false;
    return true;
}

/* What the facts say of an array, if they prove that no iteration reads what another left in it. */
static const Variable *proved_scratch(const LoopFacts *facts, const Object *object)
{
    const Object *twin =
        object->path || !facts ? NULL : trace_find_symbol(facts->trace, object->root);

    if (!twin || facts->blockers.count || facts->trace->assumptions.count)
        return NULL;
    VEC_EACH (test, facts->tests)
        if (test->for_private)
            return NULL;
    const Variable *variable = &facts->variables[twin->id];
    bool is_scratch = variable->category == CLASS_PRIVATE && !variable->first_value &&
                      variable->last_value <= LAST_ITERATION;
    return is_scratch ? variable : NULL;
}

/* Copies are as large as the subscripts need, whatever is declared. */
static bool find_extent(Nest *nest, Datum *array, int d)
{
    Values *values = nest->trace->values;
    Interval all = {0};

    VEC_EACH (access, array->object->accesses) {
        Interval range = value_range(values, (*access)->subscripts.items[d], 0);
        if (!range.low || !range.high)
            return false;
        all.low = all.low ? value_min(values, all.low, range.low) : range.low;
        all.high = all.high ? value_max(values, all.high, range.high) : range.high;
    }
    return nest_linear(nest, all.low, NULL, &array->lower[d]) &&
           nest_linear(nest, all.high, NULL, &array->upper[d]);
}

static void make_scratch(Nest *nest, Datum *array, const Loop *scope, const Variable *variable)
{
    array->lower = ARENA_ARRAY(nest->arena, Linear, array->rank);
    array->upper = ARENA_ARRAY(nest->arena, Linear, array->rank);
    for (int d = 0; d < array->rank; d++)
        if (!find_extent(nest, array, d))
            return;
    array->scope = scope;
    array->outlives = variable->last_value == LAST_ITERATION;
}

/* Numbers the actions below a node. `positions` counts the children of the loops round it. */
static void number_actions(Nest *nest, const Node *node, int *positions)
{
    int depth = node->loop->depth;

    VEC_EACH (child, node->children) {
        Action *action = (*child)->action;
        if (action) {
            const Action *previous =
                nest->actions.count ? nest->actions.items[nest->actions.count - 1] : NULL;
            bool follows =
                previous && previous->depth == depth && action_is_inside(previous, node->loop);
            action->id = nest->actions.count;
            action->run = follows ? previous->run : action->id;
            for (int level = 0; level <= depth; level++)
                action->positions[level] = positions[level];
            nest->depth = MAX(nest->depth, depth);
            VEC_PUSH(nest->arena, &nest->actions, action);
        } else if ((*child)->loop != node->loop) {
            positions[depth + 1] = 0;
            number_actions(nest, *child, positions);
        } else {
            number_actions(nest, *child, positions);
        }
        positions[depth]++;
    }
}

bool temporaries_find(Nest *nest, Node *root, const LoopFacts *facts)
{
    int count = nest->data.count;
    /* The plain parallelizer makes vectors of a regrouped sum. */
    bool regroups = facts && facts->options.regroups && facts->blockers.count;

    VEC_EACH (datum, nest->data)
        if (!(*datum)->rank && (*datum)->object && (*datum)->object->written)
            (*datum)->reduction = scalar_reduction((*datum)->object, regroups);
    if (!scalars_die_within(nest))
        return false;
    drop_unneeded(nest, root);
    DatumSet written = mentioned(root, true);
    for (int id = 0; id < count; id++) {
        Datum *datum = nest->data.items[id];
        if (datum->reduction)
            continue;
        if (!datum->rank && (written & BIT(id) || !datum->object)) {
            if (exposes(root, BIT(id)))
                return false;
            split_scalar(nest, root, datum);
        } else if (written & BIT(id) && proved_scratch(facts, datum->object)) {
            make_scratch(nest, datum, root->loop, proved_scratch(facts, datum->object));
        }
    }
    scalars_substitute(nest, root);
    number_actions(nest, root, (int[MAX_DEPTH + 1]){0});
    if (nest->actions.count > MAX_ACTIONS)
        return false;
    VEC_EACH (action, nest->actions)
        VEC_EACH (mention, (*action)->mentions)
            if (mention->datum)
                mention->datum->users |= BIT((*action)->id);
    return nest->depth >= 2;
}
