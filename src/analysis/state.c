/* What the walk knows at one point: the values of objects, and the conditions that lead there. */
#include "analysis/walk.h"

#include <string.h>

enum { LARGEST_SELECTION = 40, MOST_ASSUMPTIONS = 24 };

State state_copy(Walk *walk, const State *state)
{
    State copy = *state;

    copy.slots = ARENA_ARRAY(walk->arena, Slot, state->count);
    if (state->count)
        memcpy(copy.slots, state->slots, state->count * sizeof *copy.slots);
    return copy;
}

Slot *state_slot(Walk *walk, State *state, const Object *object)
{
    if (object->slot >= state->count) {
        Slot *slots = ARENA_ARRAY(walk->arena, Slot, walk->objects.count + 8);
        if (state->count)
            memcpy(slots, state->slots, state->count * sizeof *slots);
        state->slots = slots;
        state->count = walk->objects.count + 8;
    }
    return &state->slots[object->slot];
}

int walk_depth(const Walk *walk)
{
    return context_depth(walk->state.context);
}

static const Value *as_type(Walk *walk, const Type *type, const Value *value)
{
    bool logical = type->base == TYPE_LOGICAL;

    return logical ? value_less(walk->values, value_constant(walk->values, 0), value) : value;
}

const Value *unknown_of_type(Walk *walk, const Type *type, int depth)
{
    return as_type(walk, type, value_opaque(walk->values, depth));
}

static bool is_countable(const Object *object)
{
    BaseType base = object->leaf->type->base;

    return base == TYPE_INTEGER || base == TYPE_LOGICAL;
}

const Value *starting_value(Walk *walk, const Object *object)
{
    if (object->transient)
        return unknown_of_type(walk, object->leaf->type, walk_depth(walk));
    /* A callee's own variables are out of the reach of tests. */
    bool hidden = object->root->unit && object->root->unit->scope->self && !object->root->storage &&
                  !object->designator && object->root->saved;
    bool computable = is_countable(object) && object->leaf->type->kind <= 8 && !hidden;
    const Value *start =
        value_atom(walk->values, (Atom){ATOM_START, .object = object, .computable = computable});
    return object->leaf->rank ? start : as_type(walk, object->leaf->type, start);
}

const Value *object_value(Walk *walk, Object *object)
{
    const Value *value = state_slot(walk, &walk->state, object)->value;
    bool untracked = object->transient && object->root->storage;

    if (untracked)
        return unknown_of_type(walk, object->leaf->type, walk_depth(walk));
    return value ? value : starting_value(walk, object);
}

Site *site_of(Walk *walk, const void *node)
{
    Site key = {.caller = walk->frame->site, .node = node};
    Site *site = g_hash_table_lookup(walk->sites, &key);

    if (!site) {
        site = ARENA_NEW(walk->arena, Site);
        *site = key;
        g_hash_table_add(walk->sites, site);
    }
    return site;
}

static bool site_writes(const Site *site, const Object *object)
{
    VEC_EACH (known, site->written)
        if (*known == object)
            return true;
    return false;
}

void object_assign(Walk *walk, Object *object, const Value *value)
{
    const Context *context = walk->state.context;

    state_slot(walk, &walk->state, object)->value = value;
    if (walk->trace->request.finds_rhythm && walk->varying && !object->varies &&
        !object->leaf->rank)
        object->varies = walk->again = true;
    for (Loop *loop = context ? context->loop : NULL; loop && loop->depth > object->born_at_depth;
         loop = loop->parent)
        if (loop->site && !site_writes(loop->site, object)) {
            VEC_PUSH(walk->arena, &loop->site->written, object);
            walk->again = true;
        }
}

void add_cost(Walk *walk, double cost)
{
    if (walk->state.context && walk->state.context->loop)
        walk->state.context->loop->cost += cost * walk->state.weight;
}

const Context *context_guard(Walk *walk, const Context *parent, const Value *condition)
{
    if (value_is(condition, 1))
        return parent;
    Context *context = ARENA_NEW(walk->arena, Context);
    *context = (Context){parent, parent ? parent->loop : NULL, condition,
                         .length = parent ? parent->length + 1 : 1};
    VEC_PUSH(walk->arena, &walk->contexts, context);
    return context;
}

void state_restrict(Walk *walk, State *state, const Value *condition, double share, bool is_branch)
{
    state->reachable &= !value_is(condition, 0);
    if (!condition->count)
        return;
    walk->trace->control_varies |= walk->varying;
    state->context = context_guard(walk, state->context, condition);
    walk->contexts.items[walk->contexts.count - 1]->is_branch = is_branch;
    state->weight *= share;
}

static const Value *condition_below(Walk *walk, const Context *context, const Context *outer)
{
    const Value *condition = value_constant(walk->values, 1);

    for (; context != outer; context = context->parent)
        condition =
            value_and(walk->values, condition,
                      context->condition ? context->condition
                                         : unknown_of_type(walk, type_intrinsic(TYPE_LOGICAL, 4),
                                                           context_depth(outer)));
    return condition;
}

static const Value *merged_value(Walk *walk, const Object *object, const Value *condition,
                                 const Value *yes, const Value *no, int depth)
{
    Values *values = walk->values;
    bool simple =
        is_countable(object) && !object->leaf->rank && (!object->transient || (yes && no));

    yes = yes || !simple ? yes : starting_value(walk, object);
    no = no || !simple ? no : starting_value(walk, object);
    if (!simple || condition->size + yes->size + no->size > LARGEST_SELECTION)
        return unknown_of_type(walk, object->leaf->type, depth);
    if (object->leaf->type->base == TYPE_LOGICAL)
        return value_or(values, value_and(values, condition, yes),
                        value_and(values, value_not(values, condition), no));
    if (!value_is_affine(condition, 0) && !condition->computable)
        return value_opaque(values, depth);
    const Value *difference = value_subtract(values, yes, no);
    if (difference->depth < no->depth)
        return value_add(values, no,
                         value_select(values, condition, difference, value_constant(values, 0)));
    return value_select(values, condition, yes, no);
}

void state_merge(Walk *walk, State *into, const State *other)
{
    if (!other->reachable)
        return;
    if (!into->reachable) {
        *into = *other;
        return;
    }
    const Context *common = context_common(into->context, other->context);
    const Value *own = condition_below(walk, into->context, common);
    const Value *theirs = condition_below(walk, other->context, common);

    VEC_EACH (object, walk->objects) {
        Slot *slot = state_slot(walk, into, *object);
        Slot rival = (*object)->slot < other->count ? other->slots[(*object)->slot] : (Slot){0};
        if (slot->value != rival.value)
            slot->value =
                merged_value(walk, *object, own, slot->value, rival.value, context_depth(common));
        slot->set &= rival.set;
    }
    into->context = context_guard(walk, common, value_or(walk->values, own, theirs));
    into->weight += other->weight;
}

static bool is_listed(const ValueList *list, const Value *value)
{
    VEC_EACH (item, *list)
        if (*item == value)
            return true;
    return false;
}

void require(Walk *walk, const Value *condition)
{
    if (!value_is(condition, 1) && !walk->finished &&
        !is_listed(&walk->trace->assumptions, condition))
        VEC_PUSH(walk->arena, &walk->trace->assumptions, condition);
}

const Value *decide(Walk *walk, const Value *condition)
{
    if (!walk->assumptions.count || !condition->count)
        return condition;
    for (int holds = 0; holds < 2; holds++) {
        const Value *fact = holds ? condition : value_not(walk->values, condition);
        if (is_listed(&walk->assumptions, fact)) {
            require(walk, fact);
            return value_constant(walk->values, holds);
        }
    }
    const Atom *atom = value_lone_atom(condition);
    if (!atom || atom->kind != ATOM_AND)
        return condition;
    return value_and(walk->values, decide(walk, atom->args[0]), decide(walk, atom->args[1]));
}

/* A part of a condition that can be tested before the region, and without which it is false. */
static const Value *testable_part(const Value *condition)
{
    const Atom *atom = value_lone_atom(condition);

    if (condition->computable && !condition->depth)
        return condition;
    if (!atom || atom->kind != ATOM_AND)
        return NULL;
    const Value *part = testable_part(atom->args[0]);
    return part ? part : testable_part(atom->args[1]);
}

static bool assume_unreached(Walk *walk)
{
    if (walk->trace->request.tolerant || walk->assumptions.count == MOST_ASSUMPTIONS)
        return false;
    for (const Context *link = walk->state.context; link; link = link->parent) {
        const Value *part = link->is_branch ? testable_part(link->condition) : NULL;
        if (!part)
            continue;
        if (!is_listed(&walk->assumptions, value_not(walk->values, part)))
            VEC_PUSH(walk->arena, &walk->assumptions, value_not(walk->values, part));
        walk->state.reachable = false;
        walk->again = true;
        return true;
    }
    return false;
}

static void add_obstacle(Walk *walk, const char *what, const char *remedy, bool hides_accesses)
{
    if (walk->stopped || walk->finished || !walk->state.reachable || assume_unreached(walk))
        return;
    VEC_PUSH(walk->arena, &walk->trace->obstacles,
             ((Obstacle){walk->stmt, walk->frame->call, walk->state.context, what, remedy,
                         .hides_accesses = hides_accesses}));
    walk->stopped = !walk->trace->request.tolerant;
}

void obstacle(Walk *walk, const char *what, const char *remedy)
{
    add_obstacle(walk, what, remedy, false);
}

void blind_spot(Walk *walk, const char *what, const char *remedy)
{
    add_obstacle(walk, what, remedy, true);
}
