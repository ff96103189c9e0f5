/* The list of steps, and what they have in common. */
#include "arrays/steps.h"

#include <string.h>

void lowering_begin(Lowering *lowering, const ArrayRequest *request, Arena *arena)
{
    Stmt *nothing = ARENA_NEW(arena, Stmt);

    *nothing = (Stmt){STMT_CONTINUE, .parent = request->first->parent};
    *lowering = (Lowering){{arena, request->unit},
                           request,
                           trace_region(request->analysis, arena,
                                        (TraceRequest){request->unit, nothing, .last = nothing}),
                           .run = ARENA_NEW(arena, ArrayRun),
                           .may_hoist = true};
    lowering->run->first = lowering->run->last = request->first;
    lowering->repeats = make_index(&lowering->maker, 1);
    for (int axis = 0; axis < MAX_RANK; axis++)
        lowering->run->positions[axis] = make_variable(
            &lowering->maker, arena_printf(arena, "at%d", axis + 1), make_index_type());
}

void arrays_discard_run(ArrayRun *run)
{
    Arena *arena = run ? run->facts->trace->arena : NULL;

    if (run) {
        facts_free(run->facts);
        arena_free(arena);
    }
}

ArrayRun *lowering_end(Lowering *lowering, bool keeps_run)
{
    trace_free(lowering->probe);
    if (keeps_run)
        return lowering->run;
    if (lowering->run->facts)
        arrays_discard_run(lowering->run);
    else
        arena_free(lowering->maker.arena);
    return NULL;
}

bool lowering_refuse(Lowering *lowering, const char *reason)
{
    if (!lowering->refusal)
        lowering->refusal = reason;
    return false;
}

void lowering_note(Lowering *lowering, const char *transformation)
{
    VEC_EACH (known, lowering->run->transformations)
        if (strcmp(*known, transformation) == 0)
            return;
    VEC_PUSH(lowering->maker.arena, &lowering->run->transformations, transformation);
}

ExprList lowering_positions(const Lowering *lowering, int rank)
{
    ExprList positions = {0};

    for (int axis = 0; axis < rank; axis++)
        VEC_PUSH(lowering->maker.arena, &positions,
                 make_name(&lowering->maker, lowering->run->positions[axis]));
    return positions;
}

bool lowering_depends_on_position(const Lowering *lowering, const Expr *expr)
{
    for (int axis = 0; axis < MAX_RANK; axis++)
        if (expr_mentions(expr, lowering->run->positions[axis]))
            return true;
    return false;
}

Step *lowering_new_step(const Lowering *lowering, StepKind kind, const Space *space)
{
    Step *step = ARENA_NEW(lowering->maker.arena, Step);

    *step =
        (Step){kind, lowering->origin, space ? *space : (Space){0}, .repeats = lowering->repeats};
    return step;
}

/* Mentions are changed in place later, so each step gets expressions of its own. */
static void note_mentions(Lowering *lowering, Step *step, Expr **part)
{
    ReferenceList references = {0};

    *part = make_copy(&lowering->maker, *part, NULL);
    expr_references(lowering->maker.arena, *part, &references);
    VEC_EACH (reference, references) {
        bool by_elements =
            !reference->call || (reference->call->symbol && reference->call->symbol->elemental);
        bool writes = reference->expr == step->target ||
                      (!step->target && reference->call == step->value && reference->symbol &&
                       reference_use(lowering->request->analysis, reference) & USE_WRITE);
        if (reference->symbol && reference->use &&
            reference->symbol == designator_root(reference->expr))
            VEC_PUSH(lowering->maker.arena, &step->mentions,
                     ((Mention){reference->symbol, (Expr *)reference->expr, writes, !by_elements}));
    }
}

static void survey(Lowering *lowering, Step *step)
{
    Expr **parts[] = {&step->mask, &step->test, &step->value, &step->target};

    step->mentions.count = 0;
    VEC_EACH (shift, step->shifts)
        note_mentions(lowering, step, &shift->definition);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        note_mentions(lowering, step, parts[i]);
    step->alone |= step->calls_math;
}

void lowering_add(Lowering *lowering, Step *step)
{
    survey(lowering, step);
    VEC_PUSH(lowering->maker.arena, &lowering->steps, step);
}

void lowering_add_store(Lowering *lowering, Step *step)
{
    survey(lowering, step);
    lowering->may_hoist = false;
    if (fusion_conflicts(lowering, step, step) && step->target) {
        Step *store = lowering_new_step(lowering, STEP_ELEMENTS, &step->space);
        store->mask = step->mask;
        store->target = step->target;
        store->value = step->target =
            lowering_temporary(lowering, "new", store->target->type, &step->space);
        lowering_add(lowering, step);
        step = store;
    }
    lowering_add(lowering, step);
    if (fusion_conflicts(lowering, step, step))
        lowering_refuse(lowering, "what it stores overlaps its own subscripts or arguments");
}

Expr *lowering_temporary(Lowering *lowering, const char *name, const Type *type, const Space *space)
{
    const Maker *maker = &lowering->maker;
    Temporary temporary = {make_local(maker, name, type), *space};
    ExprList positions = lowering_positions(lowering, space->rank);

    VEC_PUSH(maker->arena, &lowering->temporaries, temporary);
    return make_element(maker, make_name(maker, temporary.symbol), &positions);
}

Expr *lowering_given(Lowering *lowering, const char *name, const Type *type, const Expr *value)
{
    Symbol *symbol = make_variable(&lowering->maker, name, type);

    symbol->value = (Expr *)value;
    VEC_PUSH(lowering->maker.arena, &lowering->givens, symbol);
    return make_name(&lowering->maker, symbol);
}

Expr *lowering_index(Lowering *lowering, const Expr *expr)
{
    const Maker *maker = &lowering->maker;
    int64_t constant;

    if (!constant_integer(expr, &constant) &&
        (expr->type->base != TYPE_INTEGER || expr_is_heavy(expr)))
        lowering_refuse(lowering, "a bound or a shift is not a simple integer");
    return make_converted(maker, make_copy(maker, expr, &lowering->substitutions),
                          make_index_type());
}
