#include "check/study.h"

#include "analysis/coverage.h"

#include <isl/id.h>

enum { LONG_RUN = 1 << 20, SHORT_RUN = 2, MOST_VECTOR_PAIRS = 2000 };

Study study_of(const Meeting *meeting)
{
    int depth = meeting->shared_depth;

    return (Study){meeting, meeting->trace, .instances = {{1, depth}, {2, depth}}};
}

const Access *study_access(const Study *study, int side)
{
    return side ? study->meeting->second : study->meeting->first;
}

void meeting_tie(const Meeting *meeting, TieList *ties, const Loop *loop, Comparator comparator)
{
    const Value *index = value_of_atom(meeting->trace->values, loop->index);

    VEC_PUSH(meeting->trace->arena, ties, ((Tie){index, comparator, index}));
}

Meeting meeting_across(const Trace *trace, const Loop *loop, const Access *first,
                       const Access *second)
{
    Meeting meeting = {trace, first, second, loop->depth - 1, .settled = loop->context->parent};

    meeting_tie(&meeting, &meeting.all, loop, TIE_LESS);
    VEC_PUSH(trace->arena, &meeting.shown, (Loop *)loop);
    VEC_PUSH(trace->arena, &meeting.agreed, (Loop *)loop);
    return meeting;
}

/* Sorting atoms */

bool atom_is_followed_by_isl(const Atom *atom)
{
    return atom->kind > ATOM_QUOTIENT ||
           (atom->kind == ATOM_QUOTIENT && !atom->args[1]->count && atom->args[1]->constant);
}

static bool is_tied_equal(const Meeting *meeting, const Atom *index)
{
    VEC_EACH (tie, meeting->all)
        if (tie->comparator == TIE_EQUAL && tie->first == tie->second &&
            value_lone_atom(tie->first) == index)
            return true;
    return false;
}

static bool is_in_agreed_bounds(const Meeting *meeting, const Atom *atom)
{
    VEC_EACH (loop, meeting->agreed)
        if ((*loop)->high &&
            (value_mentions((*loop)->low, atom) || value_mentions((*loop)->high, atom)))
            return true;
    return false;
}

typedef bool AtomTest(Study *study, const Atom *atom);

static bool holds_of_terms(Study *study, const Value *value, AtomTest *test)
{
    for (int i = 0; i < value->count; i++)
        if (!test(study, value->terms[i].atom))
            return false;
    return true;
}

static bool holds_of_args(Study *study, const Atom *atom, AtomTest *test)
{
    for (int i = 0; i < atom->count; i++)
        if (!holds_of_terms(study, atom->args[i], test))
            return false;
    return true;
}

/* Whether it has one value in both instances. */
static bool is_common(Study *study, const Atom *atom)
{
    const Meeting *meeting = study->meeting;

    if (atom->kind == ATOM_INDEX)
        return atom->depth <= meeting->shared_depth || is_tied_equal(meeting, atom);
    if (is_in_agreed_bounds(meeting, atom))
        return true;
    if (atom->count)
        return holds_of_args(study, atom, is_common);
    if (atom->kind == ATOM_START && meeting->team && object_is_threadprivate(atom->object))
        return false;
    if (meeting->arguments_vary && (atom->kind == ATOM_START || atom->kind == ATOM_OPAQUE))
        return atom->kind == ATOM_START && atom->object->root->is_static &&
               !object_is_threadprivate(atom->object);
    return atom->depth <= meeting->shared_depth;
}

static bool is_exact(Study *study, const Atom *atom)
{
    if (atom_is_followed_by_isl(atom))
        return holds_of_args(study, atom, is_exact);
    if (atom->kind == ATOM_INDEX)
        return true;
    if (!is_common(study, atom))
        return false;
    if (atom->depth > study->meeting->shared_depth)
        VEC_PUSH(study->trace->arena, &study->agreed, atom);
    return true;
}

static bool is_agreed(const Meeting *meeting, const Loop *loop)
{
    VEC_EACH (agreed, meeting->agreed)
        if (*agreed == loop)
            return true;
    return false;
}

static bool tells_apart(const Meeting *meeting, const Loop *loop)
{
    VEC_EACH (shown, meeting->shown)
        if (*shown == loop)
            return true;
    return is_agreed(meeting, loop) || loop == meeting->team;
}

/* Whether it runs through the same values in both instances. */
static bool is_uniform(Study *study, const Atom *atom)
{
    if (is_common(study, atom))
        return true;
    if (atom->kind != ATOM_INDEX)
        return atom->count && holds_of_args(study, atom, is_uniform);
    const Loop *loop = atom->loop;
    return !tells_apart(study->meeting, loop) && loop->high &&
           holds_of_terms(study, loop->low, is_uniform) &&
           holds_of_terms(study, loop->high, is_uniform);
}

/* A condition that may single out one thread is no ground for a finding. */
static bool is_data(Study *study, const Atom *atom)
{
    const Meeting *meeting = study->meeting;

    if (is_common(study, atom))
        return true;
    if (atom->count)
        return holds_of_args(study, atom, is_data);
    VEC_EACH (loop, meeting->agreed)
        if (atom->depth >= (*loop)->depth)
            return true;
    return false;
}

static bool holds_of_subscripts(Study *study, AtomTest *test)
{
    for (int side = 0; side < 2; side++)
        VEC_EACH (subscript, study_access(study, side)->subscripts)
            if (!holds_of_terms(study, *subscript, test))
                return false;
    return true;
}

static bool have_same_subscripts(const Access *left, const Access *right)
{
    for (int d = 0; d < MIN(left->subscripts.count, right->subscripts.count); d++)
        if (left->subscripts.items[d] != right->subscripts.items[d])
            return false;
    return true;
}

bool meeting_is_at_fixed_place(const Meeting *meeting)
{
    Study study = study_of(meeting);

    return holds_of_subscripts(&study, is_uniform);
}

static Certainty certainty_of_link(Study *study, const Context *link)
{
    const Loop *loop = link->loop;

    if (link->condition)
        return holds_of_terms(study, link->condition, is_exact)  ? MEET_PROVEN
               : holds_of_terms(study, link->condition, is_data) ? MEET_LIKELY
                                                                 : MEET_UNPROVEN;
    bool exact = loop->high && !loop->leaves_early && holds_of_terms(study, loop->low, is_exact) &&
                 holds_of_terms(study, loop->high, is_exact);
    return exact ? MEET_PROVEN : MEET_LIKELY;
}

Certainty study_best_certainty(Study *study)
{
    const Meeting *meeting = study->meeting;
    Certainty best = MEET_PROVEN;

    if (!holds_of_subscripts(study, is_exact))
        best = have_same_subscripts(meeting->first, meeting->second) ? MEET_LIKELY : MEET_UNPROVEN;
    for (int side = 0; side < 2; side++) {
        const Context *link = study_access(study, side)->context;
        const Context *settled = context_common(link, meeting->settled);
        for (; best && link != settled; link = link->parent) {
            Certainty certainty = certainty_of_link(study, link);
            best = MIN(best, certainty);
        }
    }
    return best == MEET_LIKELY && !holds_of_subscripts(study, is_uniform) ? MEET_UNPROVEN : best;
}

/* Sets */

static isl_set *tie_set(const Study *study, Tie tie)
{
    isl_pw_aff *first = relation_value(study->trace, tie.first, study->instances[0]);
    isl_pw_aff *second = relation_value(study->trace, tie.second, study->instances[1]);

    return tie.comparator == TIE_EQUAL     ? isl_pw_aff_eq_set(first, second)
           : tie.comparator == TIE_UNEQUAL ? isl_pw_aff_ne_set(first, second)
           : tie.comparator == TIE_LESS    ? isl_pw_aff_lt_set(first, second)
                                           : isl_pw_aff_gt_set(first, second);
}

isl_set *study_both_run(const Study *study)
{
    const Meeting *meeting = study->meeting;
    const Trace *trace = study->trace;
    isl_set *set =
        relation_condition(trace, value_constant(trace->values, !meeting->any.count), PLAIN);

    VEC_EACH (tie, meeting->any)
        set = isl_set_union(set, tie_set(study, *tie));
    VEC_EACH (tie, meeting->all)
        set = isl_set_intersect(set, tie_set(study, *tie));
    VEC_EACH (atom, study->agreed) {
        const Value *value = value_of_atom(trace->values, *atom);
        set = isl_set_intersect(set, tie_set(study, (Tie){value, TIE_EQUAL, value}));
    }
    for (int side = 0; side < 2; side++)
        set = isl_set_intersect(set, relation_context(trace, study_access(study, side)->context,
                                                      NULL, study->instances[side]));
    return set;
}

isl_set *study_where_they_meet(const Study *study, __isl_take isl_set *running)
{
    return isl_set_intersect(
        running, relation_same_element(study->trace, study->meeting->first, study->instances[0],
                                       study->meeting->second, study->instances[1]));
}

bool study_prefer(const Study *study, isl_set **set, const Value *condition, int side)
{
    isl_set *narrowed = isl_set_intersect(
        isl_set_copy(*set), relation_condition(study->trace, condition, study->instances[side]));
    bool possible = relation_is_empty(narrowed) == ANSWER_NO;

    isl_set_free(possible ? *set : narrowed);
    *set = possible ? narrowed : *set;
    return possible;
}

/* Only the loop that is shared out may be taken for long: A(32*I + J) counts on a short one. */
static isl_set *with_long_runs(const Study *study, __isl_take isl_set *set)
{
    const Meeting *meeting = study->meeting;
    Values *values = study->trace->values;

    for (int side = 0; side < 2; side++) {
        const Context *context = study_access(study, side)->context;
        for (const Loop *loop = context ? context->loop : NULL;
             loop && loop->depth > meeting->shared_depth; loop = loop->parent) {
            const Value *span = loop->high ? value_subtract(values, loop->high, loop->low) : NULL;
            bool is_long = loop == meeting->team ||
                           (is_agreed(meeting, loop) && !is_agreed(meeting, loop->parent));
            if (!span || !span->count)
                continue;
            if (!is_long ||
                !study_prefer(study, &set,
                              value_at_most(values, value_constant(values, LONG_RUN), span), side))
                study_prefer(study, &set,
                             value_at_most(values, value_constant(values, SHORT_RUN), span), side);
        }
    }
    return set;
}

/* Leaves the parameters that are inputs. */
static isl_set *inputs_of(Study *study, __isl_take isl_set *set)
{
    for (int place = isl_set_dim(set, isl_dim_param) - 1; set && place >= 0; place--) {
        const Atom *atom = relation_atom_at(set, place);
        if (atom->kind == ATOM_INDEX || !is_common(study, atom))
            set = isl_set_project_out(set, isl_dim_param, place, 1);
    }
    return set;
}

static bool meet_for_all_inputs(Study *study)
{
    relation_begin(study->trace);
    isl_set *running = study_both_run(study),
            *meeting = study_where_they_meet(study, isl_set_copy(running));
    bool always = relation_is_empty(meeting) == ANSWER_NO;

    if (always) {
        relation_begin(study->trace);
        running = inputs_of(study, with_long_runs(study, running));
        meeting = inputs_of(study, meeting);
        always = isl_set_is_subset(running, meeting) == isl_bool_true;
    }
    isl_set_free(running);
    isl_set_free(meeting);
    return always;
}

static bool follows_only(Study *study, const Value *subscript, const Atom *index)
{
    bool follows = false;

    for (int i = 0; i < subscript->count; i++) {
        const Atom *atom = subscript->terms[i].atom;
        if (atom != index && !is_common(study, atom))
            return false;
        follows |= atom == index;
    }
    return follows;
}

/* The usual case, which needs no sets: both have A(I), and I differs. */
static bool subscript_separates(Study *study, const Tie *tie)
{
    const ValueList *left = &study->meeting->first->subscripts;
    const ValueList *right = &study->meeting->second->subscripts;

    for (int d = 0; d < MIN(left->count, right->count); d++)
        if (tie->comparator != TIE_EQUAL && tie->first == tie->second &&
            left->items[d] == right->items[d] &&
            follows_only(study, left->items[d], value_lone_atom(tie->first)))
            return true;
    return false;
}

static bool are_plainly_apart(Study *study)
{
    const Meeting *meeting = study->meeting;
    bool apart = meeting->any.count > 0;

    VEC_EACH (tie, meeting->any)
        apart &= subscript_separates(study, tie);
    VEC_EACH (tie, meeting->all)
        apart |= subscript_separates(study, tie);
    return apart || accesses_are_apart(meeting->first, meeting->second);
}

bool meeting_is_conceivable(const Meeting *meeting)
{
    Study study = study_of(meeting);

    return study_best_certainty(&study) != MEET_UNPROVEN;
}

Certainty meeting_certainty(const Meeting *meeting)
{
    Study study = study_of(meeting);

    if (!meeting->first->certain || !meeting->second->certain || are_plainly_apart(&study))
        return MEET_UNPROVEN;
    Certainty best = study_best_certainty(&study);
    return best && meet_for_all_inputs(&study) ? best : MEET_UNPROVEN;
}

Severity certainty_severity(Certainty certainty)
{
    return certainty == MEET_PROVEN ? SEVERITY_ERROR : SEVERITY_WARNING;
}

bool context_is_within(const Context *inner, const Context *outer)
{
    return context_common(inner, outer) == outer;
}

bool access_is_in_loop(const Access *access, const Loop *loop)
{
    return context_is_within(access->context, loop->context);
}

bool access_is_exposed(const Trace *trace, const Access *read, const Loop *loop)
{
    bool may_be_hidden = false;

    VEC_EACH (write, read->object->accesses) {
        if (!(*write)->writes || (*write)->order > read->order || !access_is_in_loop(*write, loop))
            continue;
        if (!read->subscripts.count || !access_is_exact(*write))
            return false;
        may_be_hidden = true;
    }
    relation_begin(trace);
    isl_set *exposed = may_be_hidden ? coverage_exposed(trace, read, loop->depth) : NULL;
    bool is_exposed = !may_be_hidden || relation_is_empty(exposed) == ANSWER_NO;
    isl_set_free(exposed);
    return is_exposed;
}

/* Vector order keeps the dependences that lead forward in the text. Work space is no matter. */
Certainty meeting_against_vector_order(const Trace *trace, const Object *object,
                                       const Meeting *pattern, Meeting *found)
{
    const Loop *loop = pattern->shown.items[0];
    Certainty best = MEET_UNPROVEN;
    int budget = MOST_VECTOR_PAIRS;

    VEC_EACH (first, object->accesses)
        for (Access **second = object->accesses.items; second < first; second++) {
            Meeting meeting = *pattern;
            meeting.first = *first;
            meeting.second = *second;
            if ((!(*first)->writes && !(*second)->writes) || !access_is_in_loop(*first, loop) ||
                !access_is_in_loop(*second, loop) || best == MEET_PROVEN || --budget < 0 ||
                ((*second)->writes ? meeting_is_at_fixed_place(&meeting)
                                   : !access_is_exposed(trace, *second, loop)))
                continue;
            Certainty certainty = meeting_certainty(&meeting);
            *found = certainty > best ? meeting : *found;
            best = MAX(best, certainty);
        }
    return best;
}
