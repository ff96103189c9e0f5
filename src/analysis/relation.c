#include "analysis/relation.h"

#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/space.h>
#include <isl/val.h>

enum { OPERATION_BUDGET = 40000, GENERATED_BUDGET = 400000, MOST_ALTERNATIVES = 10 };

isl_ctx *relation_begin(const Trace *trace)
{
    isl_ctx *ctx = trace->analysis->isl;

    isl_ctx_reset_error(ctx);
    /* Peeled edges and bands make many cases, all of them simple. */
    isl_ctx_set_max_operations(ctx,
                               trace_is_generated(trace) ? GENERATED_BUDGET : OPERATION_BUDGET);
    isl_ctx_reset_operations(ctx);
    return ctx;
}

__isl_give isl_id *relation_id(const Trace *trace, const Atom *atom, Instance instance)
{
    char name[16] = {(char)('a' + (atom->depth > instance.shared_depth ? instance.copy : 0))};

    for (int rest = atom->id, place = 1; rest; rest /= 10)
        name[place++] = (char)('0' + rest % 10);
    return isl_id_alloc(trace->analysis->isl, name, (void *)atom);
}

static isl_set *everything(const Trace *trace)
{
    return isl_set_universe(isl_space_params_alloc(trace->analysis->isl, 0));
}

static bool is_parameter(const Atom *atom)
{
    return atom->kind < ATOM_QUOTIENT ||
           (atom->kind == ATOM_QUOTIENT && (atom->args[1]->count || !atom->args[1]->constant));
}

static isl_pw_aff *compound(const Trace *trace, const Atom *atom, Instance instance)
{
    if (atom->kind >= ATOM_NONNEGATIVE)
        return isl_set_indicator_function(
            relation_condition(trace, value_of_atom(trace->values, atom), instance));
    isl_pw_aff *one = relation_value(trace, atom->args[atom->count - 2], instance);
    isl_pw_aff *other = relation_value(trace, atom->args[atom->count - 1], instance);
    if (atom->kind == ATOM_QUOTIENT)
        return isl_pw_aff_tdiv_q(one, other);
    if (atom->kind != ATOM_SELECT)
        return atom->kind == ATOM_MIN ? isl_pw_aff_min(one, other) : isl_pw_aff_max(one, other);
    isl_set *holds = relation_condition(trace, atom->args[0], instance);
    isl_set *fails = isl_set_complement(isl_set_copy(holds));
    return isl_pw_aff_union_add(isl_pw_aff_intersect_params(one, holds),
                                isl_pw_aff_intersect_params(other, fails));
}

/* The constant and the terms that are parameters. */
static isl_aff *linear_part(const Trace *trace, const Value *value, Instance instance)
{
    isl_ctx *ctx = trace->analysis->isl;
    int count = 0;

    for (int i = 0; i < value->count; i++)
        count += is_parameter(value->terms[i].atom);
    isl_space *space = isl_space_params_alloc(ctx, count);
    for (int i = 0, place = 0; i < value->count; i++)
        if (is_parameter(value->terms[i].atom))
            space = isl_space_set_dim_id(space, isl_dim_param, place++,
                                         relation_id(trace, value->terms[i].atom, instance));
    isl_aff *aff = isl_aff_zero_on_domain_space(space);
    for (int i = 0, place = 0; i < value->count; i++)
        if (is_parameter(value->terms[i].atom))
            aff = isl_aff_set_coefficient_val(
                aff, isl_dim_param, place++, isl_val_int_from_si(ctx, value->terms[i].coefficient));
    return isl_aff_set_constant_val(aff, isl_val_int_from_si(ctx, value->constant));
}

__isl_give isl_pw_aff *relation_value(const Trace *trace, const Value *value, Instance instance)
{
    isl_pw_aff *sum = isl_pw_aff_from_aff(linear_part(trace, value, instance));

    for (int i = 0; i < value->count; i++) {
        Term term = value->terms[i];
        if (!is_parameter(term.atom))
            sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(compound(trace, term.atom, instance),
                                                           isl_val_int_from_si(trace->analysis->isl,
                                                                               term.coefficient)));
    }
    return sum;
}

/* A bound such as MAX(a, b) <= i is a conjunction, and needs no case for each piece. */
static isl_set *nonnegative_set(const Trace *trace, const Value *value, Instance instance)
{
    Values *values = trace->values;

    for (int i = 0; i < value->count; i++) {
        Term term = value->terms[i];
        if (term.atom->kind != (term.coefficient > 0 ? ATOM_MIN : ATOM_MAX))
            continue;
        const Value *rest = value_subtract(
            values, value, value_scale(values, value_of_atom(values, term.atom), term.coefficient));
        isl_set *sides[2];
        for (int side = 0; side < 2; side++)
            sides[side] = nonnegative_set(
                trace,
                value_add(values, rest,
                          value_scale(values, term.atom->args[side], term.coefficient)),
                instance);
        return isl_set_intersect(sides[0], sides[1]);
    }
    return isl_pw_aff_nonneg_set(relation_value(trace, value, instance));
}

__isl_give isl_set *relation_condition(const Trace *trace, const Value *condition,
                                       Instance instance)
{
    const Atom *atom = condition->count ? condition->terms[0].atom : NULL;

    if (!atom)
        return condition->constant ? everything(trace)
                                   : isl_set_empty(isl_space_params_alloc(trace->analysis->isl, 0));
    if (condition->constant)
        return isl_set_complement(
            relation_condition(trace, value_of_atom(trace->values, atom), instance));
    if (atom->kind == ATOM_NONNEGATIVE)
        return nonnegative_set(trace, atom->args[0], instance);
    if (atom->kind == ATOM_ZERO)
        return isl_pw_aff_zero_set(relation_value(trace, atom->args[0], instance));
    if (atom->kind != ATOM_AND)
        return isl_pw_aff_non_zero_set(relation_value(trace, condition, instance));
    isl_set *first = relation_condition(trace, atom->args[0], instance);
    return isl_set_intersect(first, relation_condition(trace, atom->args[1], instance));
}

static isl_set *link_set(const Trace *trace, const Context *link, Instance instance)
{
    Values *values = trace->values;
    const Loop *loop = link->loop;

    if (link->condition)
        return relation_condition(trace, link->condition, instance);
    const Value *index = value_of_atom(values, loop->index);
    isl_set *set = nonnegative_set(trace, value_subtract(values, index, loop->low), instance);
    if (!loop->high)
        return set;
    return isl_set_intersect(
        set, nonnegative_set(trace, value_subtract(values, loop->high, index), instance));
}

__isl_give isl_set *relation_context(const Trace *trace, const Context *context,
                                     const Context *outer, Instance instance)
{
    isl_set *set = everything(trace);

    for (; context != outer; context = context->parent)
        set = isl_set_intersect(set, link_set(trace, context, instance));
    return set;
}

__isl_give isl_set *relation_same_element(const Trace *trace, const Access *left, Instance of_left,
                                          const Access *right, Instance of_right)
{
    isl_set *set = everything(trace);

    for (int d = 0; d < MIN(left->subscripts.count, right->subscripts.count); d++) {
        const Value *a = left->subscripts.items[d], *b = right->subscripts.items[d];
        if (a == b && !a->depth)
            continue;
        isl_pw_aff *first = relation_value(trace, a, of_left);
        set = isl_set_intersect(set, isl_pw_aff_eq_set(first, relation_value(trace, b, of_right)));
    }
    return set;
}

__isl_give isl_set *relation_precedes(const Trace *trace, const Loop *loop, Instance earlier,
                                      Instance later)
{
    const Value *index = value_of_atom(trace->values, loop->index);
    isl_pw_aff *first = relation_value(trace, index, earlier);

    return isl_pw_aff_lt_set(first, relation_value(trace, index, later));
}

__isl_give isl_set *relation_differs(const Trace *trace, const Loop *loop, Instance one,
                                     Instance other)
{
    isl_set *before = relation_precedes(trace, loop, one, other);

    return isl_set_union(before, relation_precedes(trace, loop, other, one));
}

__isl_give isl_set *relation_forget_copy(__isl_take isl_set *set, int copy)
{
    for (int place = isl_set_dim(set, isl_dim_param) - 1; set && place >= 0; place--)
        if (isl_set_get_dim_name(set, isl_dim_param, place)[0] == 'a' + copy)
            set = isl_set_project_out(set, isl_dim_param, place, 1);
    return set;
}

Answer relation_is_empty(__isl_keep isl_set *set)
{
    isl_bool empty = isl_set_is_empty(set);

    if (empty == isl_bool_error)
        return ANSWER_UNKNOWN;
    return empty == isl_bool_true ? ANSWER_YES : ANSWER_NO;
}

bool relation_is_surely_empty(__isl_take isl_set *set)
{
    Answer empty = relation_is_empty(set);

    isl_set_free(set);
    return empty == ANSWER_YES;
}

const Atom *relation_atom_at(__isl_keep isl_set *set, int place)
{
    isl_id *id = isl_set_get_dim_id(set, isl_dim_param, place);
    const Atom *atom = isl_id_get_user(id);

    isl_id_free(id);
    return atom;
}

typedef struct Translation {
    Values *values;
    isl_set *set;
    const Value *avoids, *inside;
} Translation;

static const Value *number(Values *values, __isl_take isl_val *val)
{
    bool fits = val && isl_val_n_abs_num_chunks(val, sizeof(uint32_t)) <= 1;
    const Value *value =
        fits ? value_constant(values, isl_val_get_num_si(val)) : value_opaque(values, 0);

    isl_val_free(val);
    return value;
}

static isl_stat add_constraint(__isl_take isl_constraint *constraint, void *user)
{
    Translation *translation = user;
    Values *values = translation->values;
    const Value *sum = number(values, isl_constraint_get_constant_val(constraint));
    const Value *zero = value_constant(values, 0);

    for (int place = 0; place < isl_constraint_dim(constraint, isl_dim_param); place++) {
        const Value *coefficient =
            number(values, isl_constraint_get_coefficient_val(constraint, isl_dim_param, place));
        sum = value_add(
            values, sum,
            value_multiply(values, coefficient,
                           value_of_atom(values, relation_atom_at(translation->set, place))));
    }
    translation->inside = value_and(values, translation->inside,
                                    isl_constraint_is_equality(constraint) == isl_bool_true
                                        ? value_equal(values, sum, zero)
                                        : value_at_most(values, zero, sum));
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

static isl_stat add_alternative(__isl_take isl_basic_set *part, void *user)
{
    Translation *translation = user;

    translation->inside = value_constant(translation->values, 1);
    isl_stat status = isl_basic_set_foreach_constraint(part, add_constraint, user);
    translation->avoids = value_and(translation->values, translation->avoids,
                                    value_not(translation->values, translation->inside));
    isl_basic_set_free(part);
    return status;
}

/* Each step can only enlarge the set, which makes the condition stricter. */
const Value *relation_avoidance(const Trace *trace, __isl_take isl_set *set)
{
    Translation translation = {trace->values, .avoids = value_constant(trace->values, 1)};

    if (relation_is_empty(set) == ANSWER_YES) {
        isl_set_free(set);
        return translation.avoids;
    }
    for (int place = isl_set_dim(set, isl_dim_param) - 1; set && place >= 0; place--)
        if (relation_atom_at(set, place)->depth || !relation_atom_at(set, place)->computable)
            set = isl_set_project_out(set, isl_dim_param, place, 1);
    set = isl_set_coalesce(isl_set_remove_divs(set));
    if (isl_set_n_basic_set(set) > MOST_ALTERNATIVES)
        set = isl_set_from_basic_set(isl_set_simple_hull(set));
    translation.set = set;
    bool done = isl_set_foreach_basic_set(set, add_alternative, &translation) == isl_stat_ok;
    isl_set_free(set);
    return done && translation.avoids->computable ? translation.avoids
                                                  : value_constant(trace->values, 0);
}
