/* Questions about a nest that need no isl. */
#include "schedule/nest.h"

#include <inttypes.h>

enum { LARGEST_COEFFICIENT = 1 << 10, LARGEST_CONSTANT = 1 << 27 };

const Action *nest_next(const Nest *nest, ActionSet set, int from)
{
    for (int id = from; id < nest->actions.count; id++)
        if (set & BIT(id))
            return nest->actions.items[id];
    return NULL;
}

ActionSet nest_all(const Nest *nest)
{
    return nest->actions.count == MAX_ACTIONS ? UINT64_MAX : BIT(nest->actions.count) - 1;
}

ActionSet nest_inside(const Nest *nest, ActionSet set, const Loop *loop)
{
    ActionSet inside = 0;

    ACTION_EACH (action, nest, set)
        if (action_is_inside(action, loop))
            inside |= BIT(action->id);
    return inside;
}

ActionSet nest_run(const Nest *nest, ActionSet set, const Action *action)
{
    ActionSet run = 0;

    ACTION_EACH (other, nest, set)
        if (other->run == action->run)
            run |= BIT(other->id);
    return run;
}

static int64_t *coefficient_of(Nest *nest, const Atom *atom, const Loop *loop, Linear *form)
{
    for (; loop; loop = loop->parent)
        if (loop->index == atom)
            return &form->index[loop->depth - 1];
    if (atom->depth || !atom->computable)
        return NULL;
    const Value *given = value_of_atom(nest->trace->values, atom);
    for (int i = 0; i < nest->given.count; i++)
        if (nest->given.items[i] == given)
            return &form->parameter[FIRST_GIVEN + i];
    if (FIRST_GIVEN + nest->given.count == MAX_PARAMETERS)
        return NULL;
    VEC_PUSH(nest->arena, &nest->given, given);
    return &form->parameter[FIRST_GIVEN + nest->given.count - 1];
}

bool nest_linear(Nest *nest, const Value *value, const Loop *loop, Linear *form)
{
    if (!value || imaxabs(value->constant) > LARGEST_CONSTANT)
        return false;
    Linear sum = linear_constant(value->constant);
    for (int i = 0; i < value->count; i++) {
        int64_t *coefficient = coefficient_of(nest, value->terms[i].atom, loop, &sum);
        if (!coefficient || imaxabs(value->terms[i].coefficient) > LARGEST_COEFFICIENT)
            return false;
        *coefficient = value->terms[i].coefficient;
    }
    *form = sum;
    return true;
}

Datum *nest_add_datum(Nest *nest, Datum datum)
{
    Datum *kept = ARENA_NEW(nest->arena, Datum);

    *kept = datum;
    kept->id = nest->data.count;
    VEC_PUSH(nest->arena, &nest->data, kept);
    return kept;
}

bool action_is_inside(const Action *action, const Loop *loop)
{
    return action->depth >= loop->depth && action->loops[loop->depth - 1] == loop;
}

const Mention *action_mention(const Action *action, const Expr *expr)
{
    VEC_EACH (mention, action->mentions)
        if (mention->expr == expr)
            return mention;
    return NULL;
}

const Mention *action_target(const Action *action)
{
    const Mention *target = NULL;

    VEC_EACH (mention, action->mentions)
        if (mention->writes && (!target || (mention->datum->rank && !target->datum->rank)))
            target = mention;
    return target;
}

bool mention_may_change(const Mention *mention)
{
    return mention->datum && (!mention->datum->object || mention->datum->object->written);
}

bool mention_same_element(const Mention *left, const Mention *right)
{
    bool same = left->datum && left->datum == right->datum && !left->unknown && !right->unknown;

    for (int d = 0; same && d < left->datum->rank; d++)
        same = linear_equal(&left->subscripts[d], &right->subscripts[d]);
    return same;
}

unsigned mention_levels(const Mention *mention)
{
    const Datum *datum = mention->datum;

    if (!datum)
        return mention->subscripts ? linear_levels(mention->subscripts) : 0;
    unsigned levels = datum->scope ? (1U << datum->scope->depth) - 1 : 0;
    for (int d = 0; d < datum->rank; d++)
        levels |= linear_levels(&mention->subscripts[d]);
    return levels;
}

bool datum_is_fleeting(const Nest *nest, const Datum *datum)
{
    if (!datum->scope || datum->rank)
        return false;
    /* One that has been substituted away has no user. */
    const Action *first = nest_next(nest, datum->users, 0);
    return !first || (nest_run(nest, datum->users, first) == datum->users &&
                      first->depth == datum->scope->depth);
}
