/* The finding for a meeting: two iterations, and the element that they share. */
#include "check/study.h"

#include <inttypes.h>
#include <isl/ilp.h>
#include <isl/val.h>

typedef struct Example {
    Study study;
    isl_set *set;
    GString *inputs; /* the values that it takes for variables */
    GHashTable *pinned;
} Example;

/* Fixes a value at the least that it can be; "?" if that cannot be told. */
static const char *pin(Example *example, const Value *value, int side)
{
    const Trace *trace = example->study.trace;
    Values *values = trace->values;
    isl_pw_aff *function = relation_value(trace, value, example->study.instances[side]);
    isl_val *least =
        isl_pw_aff_min_val(isl_pw_aff_intersect_params(function, isl_set_copy(example->set)));
    bool found = isl_val_is_int(least) == isl_bool_true;
    int64_t number = found ? isl_val_get_num_si(least) : 0;

    isl_val_free(least);
    if (!found)
        return "?";
    study_prefer(&example->study, &example->set,
                 value_equal(values, value, value_constant(values, number)), side);
    return arena_printf(trace->arena, "%" PRId64, number);
}

static void pin_inputs(Example *example, const Value *value, int side)
{
    const Trace *trace = example->study.trace;

    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        const Value *input = value_of_atom(trace->values, atom);
        for (int j = 0; atom_is_followed_by_isl(atom) && j < atom->count; j++)
            pin_inputs(example, atom->args[j], side);
        if (atom_is_followed_by_isl(atom) || !g_hash_table_add(example->pinned, (gpointer)atom))
            continue;
        if (atom->kind == ATOM_INDEX) {
            pin_inputs(example, atom->loop->low, side);
            continue;
        }
        study_prefer(&example->study, &example->set,
                     value_less(trace->values, value_constant(trace->values, 0), input), side);
        const char *number = pin(example, input, side);
        if (atom->kind == ATOM_START && *number != '?')
            g_string_append_printf(example->inputs, "%s %s = %s",
                                   example->inputs->len ? "," : ", with",
                                   object_name(trace->arena, atom->object), number);
    }
}

static const char *describe_iteration(Example *example, const Loop *loop, int side)
{
    const Trace *trace = example->study.trace;
    const Value *index = value_of_atom(trace->values, loop->index);

    pin_inputs(example, index, side);
    const char *count = pin(example, index, side);
    if (!loop->variable || !loop->first)
        return arena_printf(trace->arena, "%s %s",
                            loop == example->study.meeting->team ? "thread" : "pass", count);
    const Value *variable = loop_variable_at(trace->values, loop, index);
    pin_inputs(example, variable, side);
    return arena_printf(trace->arena, "%s = %s", object_name(trace->arena, loop->variable),
                        pin(example, variable, side));
}

/* "iteration I = 1, J = 2", "thread 0", or `otherwise`. */
static const char *describe_instance(Example *example, int side, const char *otherwise)
{
    const Meeting *meeting = example->study.meeting;
    const char *text = NULL;

    VEC_EACH (loop, meeting->shown) {
        if (!access_is_in_loop(study_access(&example->study, side), *loop) ||
            (text && *loop == meeting->team))
            continue;
        const char *part = describe_iteration(example, *loop, side);
        text = text ? arena_printf(meeting->trace->arena, "%s, %s", text, part)
                    : arena_printf(meeting->trace->arena, "%s%s",
                                   (*loop)->variable ? "iteration " : "", part);
    }
    return text ? text : otherwise;
}

static const char *describe_element(Example *example)
{
    const Access *access = example->study.meeting->first;
    Arena *arena = example->study.trace->arena;
    const char *text = object_name(arena, access->object);
    int rank = MIN(access->object->leaf->rank, access->subscripts.count);

    for (int d = 0; d < rank; d++) {
        pin_inputs(example, access->subscripts.items[d], 0);
        text = arena_printf(arena, "%s%s%s%s", text, d ? "," : "(",
                            pin(example, access->subscripts.items[d], 0), d == rank - 1 ? ")" : "");
    }
    return text;
}

static const char *verb_of(const Access *access)
{
    return access->writes ? "writes" : "reads";
}

static const char *describe_example(const Meeting *meeting)
{
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_autoptr(GHashTable) pinned = g_hash_table_new(NULL, NULL);
    Example example = {study_of(meeting), NULL, inputs, pinned};

    study_best_certainty(&example.study);
    relation_begin(meeting->trace);
    example.set = study_where_they_meet(&example.study, study_both_run(&example.study));
    const char *first = describe_instance(&example, 0, "one task");
    const char *second = describe_instance(&example, 1, "another task");
    const char *element = describe_element(&example);
    isl_set_free(example.set);
    return arena_printf(meeting->trace->arena, "%s %s %s and %s %s it%s", first,
                        verb_of(meeting->first), element, second, verb_of(meeting->second),
                        inputs->str);
}

Position access_position(const Access *access)
{
    const SourceStatement *source = access->stmt->source;
    const Expr *name = access->expr;

    while (name && name->base)
        name = name->base;
    /* The body of a statement function has the offsets of another statement. */
    bool is_here = name && name->kind == EXPR_NAME && name->offset < source->length &&
                   name_fold(source->text[name->offset]) == name->name[0];
    return is_here ? source_position(source, name->offset) : stmt_position(access->stmt);
}

static void note_calls(Checker *checker, Finding *finding, const Call *call)
{
    for (; call; call = call->caller)
        check_note(checker, finding, stmt_position(call->stmt), "%s is called here",
                   check_upper(checker, call->callee->name));
}

Finding *meeting_report(Checker *checker, const Meeting *meeting, const char *rule,
                        Severity severity, const char *headline)
{
    const Access *write = meeting->first->writes ? meeting->first : meeting->second;
    const Access *other = write == meeting->first ? meeting->second : meeting->first;
    Finding *finding = check_report(checker, rule, severity, access_position(write), "%s: %s",
                                    headline, describe_example(meeting));

    note_calls(checker, finding, write->call);
    if (other != write)
        check_note(checker, finding, access_position(other), "the %s is here",
                   other->writes ? "other write" : "read");
    if (other->call != write->call)
        note_calls(checker, finding, other->call);
    return finding;
}
