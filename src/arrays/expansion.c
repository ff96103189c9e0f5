/* Loops in place of the array statements inside one of the user's loops. Nothing is shared out
 * here: the copy goes to the analysis and the scheduler as if it had been written so. */
#include "arrays/steps.h"

/* The compiler writes such a statement out, and keeps its temporaries on the stack. */
enum { FEW_ELEMENTS = 12 };

typedef struct Expansion {
    Lowering *nest;
    ExpansionGoal goal;
} Expansion;

static bool compiler_needs_temporary(const Stmt *stmt)
{
    const Symbol *target = stmt->kind == STMT_ASSIGN ? designator_root(stmt->target) : NULL;

    if (stmt->kind == STMT_FORALL)
        return stmt->value || compiler_needs_temporary(stmt->body);
    return stmt->kind == STMT_WHERE || expr_needs_temporary(stmt->value) ||
           (target && stmt->target->rank && stmt->value->rank && symbol_may_have_alias(target));
}

static bool is_wanted(ExpansionGoal goal, const Stmt *stmt)
{
    return stmt->kind != STMT_IF && stmt->kind != STMT_DO_CONCURRENT && arrays_is_statement(stmt) &&
           (goal == EXPAND_ALL || compiler_needs_temporary(stmt));
}

static bool has_few_elements(const Space *space)
{
    double most = 1;

    for (int axis = 0; axis < space->rank; axis++)
        most *= extent_root(space->extents[axis])->most;
    return most <= FEW_ELEMENTS;
}

static bool changes_extents(const Lowering *lowering, const Step *step)
{
    ReferenceList references = {0};

    VEC_EACH (extent, lowering->extents)
        expr_references(lowering->maker.arena, (*extent)->expr, &references);
    VEC_EACH (reference, references)
        VEC_EACH (mention, step->mentions)
            if (mention->writes && reference->use && reference->symbol == mention->root)
                return true;
    return false;
}

static bool suits_goal(const Lowering *lowering, ExpansionGoal goal)
{
    const Stmt *sequel = lowering->run->sequel;

    VEC_EACH (step, lowering->steps)
        if ((*step)->calls_math || ((*step)->shifts.count && goal == EXPAND_ALL) ||
            (lowering->request->min_work && has_few_elements(&(*step)->space)) ||
            changes_extents(lowering, *step))
            return false;
    return lowering->steps.count && (!sequel || sequel->kind == STMT_ASSIGN);
}

static bool needs_arrays(Lowering *lowering)
{
    fusion_choose_groups(lowering);
    temporaries_allot(lowering);
    VEC_EACH (temporary, lowering->temporaries)
        if (temporary->symbol->rank)
            return true;
    return false;
}

/* The scheduler sees that an element accumulates only if loops count as its subscripts do. */
static void count_by_subscripts(Lowering *lowering, const Stmt *stmt)
{
    const Expr *section =
        stmt->kind == STMT_ASSIGN && stmt->target->rank ? shape_ranked_part(stmt->target) : NULL;
    int axis = 0;

    for (int d = 0; section && d < section->args.count; d++) {
        const Expr *subscript = section->args.items[d];
        if (subscript->kind == EXPR_RANGE && subscript->args.items[0] && !subscript->args.items[2])
            lowering->offsets[axis] = make_offset(
                &lowering->maker, lowering_index(lowering, subscript->args.items[0]), -1);
        axis += subscript->kind == EXPR_RANGE;
    }
}

static void add_loops(Lowering *lowering, Sequence *sequence)
{
    const Stmt *sequel = lowering->run->sequel;

    VEC_EACH (given, lowering->givens) {
        sequence_assign(sequence, *given, (*given)->value);
        (*given)->value = NULL;
    }
    nest_add_steps(lowering, sequence);
    if (sequel)
        sequence_add(sequence, STMT_ASSIGN, sequel->target, sequel->value);
}

static bool has_shifts(const Lowering *lowering)
{
    VEC_EACH (step, lowering->steps)
        if ((*step)->shifts.count)
            return true;
    return false;
}

/* Loops without shifts may be empty. */
static void pass_on(const Lowering *lowering, const Stmt *stmt, Lowering *nest)
{
    const Expr *target = stmt->target;

    VEC_EACH (requirement, lowering->run->requirements)
        if ((*requirement)->op != OP_GT || has_shifts(lowering))
            VEC_PUSH(nest->maker.arena, &nest->run->requirements, *requirement);
    VEC_EACH (name, lowering->run->transformations)
        lowering_note(nest, *name);
    lowering_note(nest, "array-loops");
    nest->run->may_reallocate |=
        target && target->kind != EXPR_ELEMENT && target->symbol && target->symbol->allocatable;
}

static bool expand_statement(const Expansion *expansion, const Stmt *stmt, Sequence *sequence)
{
    ArrayRequest request = *expansion->nest->request;
    Lowering lowering;

    request.first = stmt;
    lowering_begin(&lowering, &request, expansion->nest->maker.arena);
    lowering.in_place = true;
    statement_lower(&lowering, stmt);
    proof_check_names(&lowering);
    bool expands =
        !lowering.refusal && suits_goal(&lowering, expansion->goal) && !needs_arrays(&lowering);
    if (expands && expansion->goal == EXPAND_ALL)
        count_by_subscripts(&lowering, stmt);
    if (expands) {
        add_loops(&lowering, sequence);
        pass_on(&lowering, stmt, expansion->nest);
    }
    lowering_end(&lowering, true);
    return expands;
}

static void expand_inside(const Expansion *expansion, Stmt *construct);

static void expand_block(const Expansion *expansion, Stmt *parent, Stmt **link)
{
    while (*link && !expansion->nest->refusal) {
        Stmt *stmt = *link;
        Sequence sequence = {&expansion->nest->maker, stmt, parent, link};
        bool wanted = is_wanted(expansion->goal, stmt);
        if (wanted && expand_statement(expansion, stmt, &sequence)) {
            link = sequence.tail;
            *link = stmt->next;
            continue;
        }
        if (wanted && expansion->goal == EXPAND_ALL)
            lowering_refuse(expansion->nest, "a statement in it is left to the compiler");
        expand_inside(expansion, stmt);
        link = &stmt->next;
    }
}

/* Names that a construct makes may stand for the same array, and no test would find that. */
static void expand_inside(const Expansion *expansion, Stmt *construct)
{
    if (construct->kind != STMT_DO && construct->kind != STMT_IF)
        return;
    expand_block(expansion, construct, &construct->body);
    expand_block(expansion, construct, &construct->otherwise);
}

/* What the scheduler can hold, once the array statements are loops. */
static bool is_plain(const Stmt *stmt)
{
    return stmt->kind == STMT_DO || stmt->kind == STMT_IF || stmt->kind == STMT_ASSIGN ||
           stmt->kind == STMT_CALL || statement_is_scalar(stmt) || arrays_is_statement(stmt);
}

static bool is_worth_copying(const Unit *unit, const Stmt *loop, ExpansionGoal goal)
{
    bool gains = goal == EXPAND_ALL && loop->kind != STMT_DO;

    for (int index = loop->index + 1; index <= loop->last_index; index++) {
        const Stmt *stmt = unit->statements.items[index];
        if (goal == EXPAND_ALL && !is_plain(stmt))
            return false;
        gains |= is_wanted(goal, stmt) || (goal == EXPAND_ALL && stmt->kind == STMT_DO_CONCURRENT);
    }
    return gains && !unit->tree->source->options->checks_at_run_time &&
           !loop_has_advice(unit, loop);
}

ArrayRun *arrays_expand_nest(const ArrayRequest *request, ExpansionGoal goal)
{
    const Stmt *loop = request->first;
    Lowering nest;

    if ((loop->kind != STMT_DO && loop->kind != STMT_DO_CONCURRENT &&
         !concurrent_suits_forall(loop)) ||
        !is_worth_copying(request->unit, loop, goal))
        return NULL;
    lowering_begin(&nest, request, arena_new());
    Stmt *copy = copy_of_nest(&nest, loop, true);
    expand_inside(&(Expansion){&nest, goal}, copy);
    if (nest.refusal || (goal == EXPAND_TEMPORARIES && !nest.run->transformations.count))
        return lowering_end(&nest, false);
    bool blocked = proof_of_nest(&nest, copy)->blockers.count;
    if (!blocked && loop->kind != STMT_DO)
        proof_check_variables(&nest);
    if (!blocked)
        proof_add_requirements(&nest);
    return lowering_end(&nest, !nest.refusal &&
                                   (!blocked || (goal == EXPAND_ALL && loop->kind == STMT_DO)));
}
