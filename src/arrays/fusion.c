/* Which steps share their loops within a slice, and which must wait for all slices of others.
 * Variables that differ in name are taken to be apart: the entry routine tests that. */
#include "analysis/reduction.h"
#include "arrays/steps.h"

enum { MOST_STEPS_IN_GROUP = 16 };

typedef enum Meeting {
    MEET_IN_PLACE,         /* at equal positions, and only there */
    MEET_AT_MOST_IN_PLACE, /* likewise, or not at all */
    MEET_ANYWHERE,
    MEET_NEVER,
} Meeting;

static bool varies(const Lowering *lowering, const Expr *expr)
{
    ReferenceList references = {0};

    expr_references(lowering->maker.arena, expr, &references);
    VEC_EACH (reference, references)
        if (!reference->symbol || (reference->symbol->generated && !reference->symbol->value))
            return true;
    return false;
}

static bool reads_arrays(const Lowering *lowering, const Expr *expr)
{
    ReferenceList references = {0};

    expr_references(lowering->maker.arena, expr, &references);
    VEC_EACH (reference, references)
        if (!reference->symbol || (reference->use && reference->expr->kind != EXPR_NAME))
            return true;
    return false;
}

static Meeting subscripts_meet(Lowering *lowering, const Expr *one, const Expr *other)
{
    if (one->kind == EXPR_RANGE || other->kind == EXPR_RANGE || one->rank || other->rank)
        return MEET_ANYWHERE;
    bool fixed = !varies(lowering, one) && !varies(lowering, other);
    if (!fixed && (reads_arrays(lowering, one) || reads_arrays(lowering, other)))
        return MEET_ANYWHERE;
    if (exprs_are_same(one, other))
        return MEET_IN_PLACE;
    const Value *first = trace_evaluate(lowering->probe, one);
    const Value *distance =
        value_subtract(lowering->probe->values, first, trace_evaluate(lowering->probe, other));
    if (value_is(distance, 0))
        return MEET_IN_PLACE;
    return !fixed ? MEET_ANYWHERE : distance->count ? MEET_AT_MOST_IN_PLACE : MEET_NEVER;
}

/* One of the two is stored to, so it names another element at each position. */
static Meeting designators_meet(Lowering *lowering, const Expr *one, const Expr *other)
{
    if (one->kind != other->kind || one->args.count != other->args.count)
        return MEET_ANYWHERE;
    if (one->kind == EXPR_NAME)
        return one->symbol == other->symbol ? MEET_IN_PLACE : MEET_ANYWHERE;
    Meeting meeting = designators_meet(lowering, one->base, other->base);
    if (one->kind == EXPR_COMPONENT && one->symbol != other->symbol) {
        bool siblings = one->symbol && other->symbol && one->base->type->derived &&
                        one->base->type->derived == other->base->type->derived &&
                        !one->base->type->derived->parent && !one->symbol->pointer &&
                        !other->symbol->pointer;
        return siblings ? MEET_NEVER : MEET_ANYWHERE;
    }
    for (int i = 0; i < one->args.count; i++) {
        Meeting own = subscripts_meet(lowering, one->args.items[i], other->args.items[i]);
        meeting = MAX(meeting, own);
    }
    return meeting;
}

static bool have_one_space(const Step *one, const Step *other)
{
    bool same = one->space.rank == other->space.rank && one->space.cut == other->space.cut;

    for (int axis = 0; same && axis < one->space.rank; axis++)
        same = extent_root(one->space.extents[axis]) == extent_root(other->space.extents[axis]);
    return same;
}

static bool steps_meet(Lowering *lowering, const Step *one, const Step *other, bool in_temporaries)
{
    VEC_EACH (a, one->mentions)
        VEC_EACH (b, other->mentions) {
            if (a == b || a->root != b->root || (!a->writes && !b->writes) ||
                (a->root->generated && !in_temporaries))
                continue;
            Meeting meeting = a->reaches_further || b->reaches_further
                                  ? MEET_ANYWHERE
                                  : designators_meet(lowering, a->expr, b->expr);
            if (meeting == MEET_ANYWHERE || (meeting != MEET_NEVER && !have_one_space(one, other)))
                return true;
        }
    return false;
}

bool fusion_conflicts(Lowering *lowering, const Step *one, const Step *other)
{
    return steps_meet(lowering, one, other, true);
}

bool fusion_names_one_element(Lowering *lowering, const Step *one, const Mention *its,
                              const Step *other, const Mention *others)
{
    return have_one_space(one, other) && !its->reaches_further && !others->reaches_further &&
           designators_meet(lowering, its->expr, others->expr) == MEET_IN_PLACE;
}

/* No slice reads another slice of a temporary, so those need not wait. */
void fusion_choose_phases(Lowering *lowering)
{
    Step **steps = lowering->steps.items;

    lowering->run->phases = 1;
    for (int i = 0, start = 0; i < lowering->steps.count; i++) {
        bool waits = false;
        for (int earlier = start; !waits && earlier < i; earlier++)
            waits = steps_meet(lowering, steps[earlier], steps[i], false);
        start = waits ? i : start;
        steps[i]->phase = lowering->run->phases += waits;
    }
}

static bool can_join(Lowering *lowering, const Step *member, const Step *step)
{
    return member->kind == STEP_ELEMENTS && step->kind == STEP_ELEMENTS && !member->alone &&
           !step->alone && member->phase == step->phase && have_one_space(member, step) &&
           !fusion_conflicts(lowering, member, step);
}

void fusion_choose_groups(Lowering *lowering)
{
    Step **steps = lowering->steps.items;

    for (int i = 0, start = 0; i < lowering->steps.count; i++) {
        bool joins = i - start < MOST_STEPS_IN_GROUP && !steps[i]->opens_group;
        for (int member = start; joins && member < i; member++)
            joins = can_join(lowering, steps[member], steps[i]);
        start = joins ? start : i;
        steps[i]->group = start;
    }
}

bool fusion_is_elementwise(Lowering *lowering)
{
    VEC_EACH (one, lowering->steps)
        for (Step **other = one; other < lowering->steps.items + lowering->steps.count; other++) {
            if ((*one)->kind != STEP_ELEMENTS || (*other)->kind != STEP_ELEMENTS)
                continue;
            if ((*one)->calls_math || !have_one_space(*one, *other) ||
                ((*one)->phase == (*other)->phase && fusion_conflicts(lowering, *one, *other)))
                return false;
        }
    return !lowering->run->sequel;
}
