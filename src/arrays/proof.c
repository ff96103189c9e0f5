/* Hands a generated loop to the analysis, and adds what the statements that it stands for need. */
#include "arrays/steps.h"

/* A sequel reads what the run's last statement does. */
const Stmt *run_successor(const ArrayRun *run)
{
    return run->sequel ? run->last : run->last->next;
}

static bool has_second_name(const Lowering *lowering, const Symbol *array)
{
    VEC_EACH (step, lowering->steps)
        VEC_EACH (mention, (*step)->mentions)
            if (mention->root && mention->root != array && symbols_overlap(mention->root, array))
                return true;
    return false;
}

void proof_check_names(Lowering *lowering)
{
    VEC_EACH (step, lowering->steps)
        VEC_EACH (mention, (*step)->mentions)
            if (mention->writes && mention->root && mention->root->storage &&
                has_second_name(lowering, mention->root))
                lowering_refuse(lowering, "it uses one array under two names");
}

static void check_invariants(Lowering *lowering, const Trace *trace)
{
    ReferenceList references = {0};

    VEC_EACH (invariant, lowering->invariants)
        expr_references(lowering->maker.arena, *invariant, &references);
    VEC_EACH (reference, references) {
        const Object *object = reference->use ? trace_find_object(trace, reference->expr) : NULL;
        if (object && object->written)
            lowering_refuse(lowering, "it changes its own bounds");
    }
}

/* The loop takes the place of the statements. While it is traced it also evaluates what must not
 * change, so that the trace knows every variable that a test needs. */
LoopFacts *proof_of_nest(Lowering *lowering, Stmt *loop)
{
    const ArrayRequest *request = lowering->request;
    ArrayRun *run = lowering->run;
    Stmt *body = loop->body;
    Sequence preface = {&lowering->maker, run->first, loop, &loop->body};

    loop->parent = run->first->parent;
    loop->next = (Stmt *)run_successor(run);
    loop->last_index = run->last->last_index;
    VEC_EACH (requirement, run->requirements)
        VEC_PUSH(lowering->maker.arena, &lowering->invariants, *requirement);
    VEC_EACH (invariant, lowering->invariants)
        sequence_assign(&preface, make_local(&lowering->maker, "fixed", (*invariant)->type),
                        *invariant);
    *preface.tail = body;
    run->facts = facts_of_loop(request->analysis, lowering->maker.arena, request->unit, loop,
                               (FactOptions){request->regroups, .ignores_advice = true});
    loop->body = body;
    check_invariants(lowering, run->facts->trace);
    return run->facts;
}

/* Any other class would mean that the slices, which stand in no order in the source, pass values
 * on to each other. */
static bool has_fitting_class(const Lowering *lowering, const Variable *variable)
{
    const Object *object = variable->object;

    if (variable->category == CLASS_READ_ONLY || variable->category == CLASS_SHARED)
        return true;
    if (variable->category != CLASS_PRIVATE)
        return object->root->generated && object->root->value;
    if (!lowering->steps.count)
        return variable->last_value <= LAST_ITERATION;
    return object_is_scalar(object) && !variable->first_value;
}

void proof_check_variables(Lowering *lowering)
{
    const LoopFacts *facts = lowering->run->facts;
    Arena *arena = lowering->maker.arena;

    VEC_EACH (object, facts->trace->objects)
        if (!has_fitting_class(lowering, &facts->variables[(*object)->id]))
            lowering_refuse(lowering, arena_printf(arena, "its iterations meet in %s",
                                                   object_name(arena, *object)));
    VEC_EACH (call, facts->trace->calls)
        VEC_EACH (global, (*call)->globals)
            if ((*global)->written && lowering->steps.count)
                lowering_refuse(lowering,
                                arena_printf(arena, "a function reads %s while that is stored to",
                                             object_name(arena, *global)));
    VEC_EACH (given, lowering->givens)
        if (lowering->run->sequel && !trace_find_symbol(facts->trace, *given))
            lowering_refuse(lowering, "a mask in it never holds");
    if (facts->trace->error_branches.count && lowering->steps.count)
        lowering_refuse(lowering, "a function in it can stop the program");
}

/* Tests are made once, so they must hold in every phase. */
static const Value *in_every_phase(const ArrayRun *run, Trace *trace, const Maker *maker,
                                   const Value *condition)
{
    Values *values = trace->values;
    const Value *always = value_constant(values, 1);

    if (!run->phase)
        return condition;
    const Atom *phase = value_lone_atom(trace_evaluate(trace, make_name(maker, run->phase)));
    for (int number = 1; number <= run->phases; number++)
        always =
            value_and(values, always,
                      value_substitute(values, condition, phase, value_constant(values, number)));
    return always;
}

void arrays_test_requirements(const ArrayRun *run, Trace *trace, TestList *tests)
{
    VEC_EACH (requirement, run->requirements)
        VEC_PUSH(trace->arena, tests,
                 ((Test){TEST_ONCE, trace_evaluate(trace, *requirement),
                         .is_routine = !run->may_reallocate}));
}

void proof_add_requirements(Lowering *lowering)
{
    LoopFacts *facts = lowering->run->facts;
    TestList proved = facts->tests;

    facts->tests = (TestList){0};
    arrays_test_requirements(lowering->run, facts->trace, &facts->tests);
    VEC_EACH (test, proved) {
        if (test->kind == TEST_ONCE)
            test->value =
                in_every_phase(lowering->run, facts->trace, &lowering->maker, test->value);
        else if (lowering->steps.count)
            lowering_refuse(lowering, "where it stores depends on the data");
        VEC_PUSH(lowering->maker.arena, &facts->tests, *test);
    }
    VEC_EACH (test, facts->tests)
        if (!test->value->computable || value_is(test->value, 0))
            lowering_refuse(lowering, "its extents cannot be worked out beforehand");
}
