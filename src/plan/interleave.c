#include "plan/interleave.h"

#include "analysis/flow.h"

enum { MOST_STATEMENTS = 60, MOST_LABELS = 10000, LONGEST_CHAIN_BODY = 8, FEWEST_LINKS = 12 };

/* Finds what can differ between strands. The rest is computed once for all of them. */
typedef struct Study {
    const Outline *outline;
    const LoopFacts *facts;
    const Stmt *loop;
    bool *varies; /* by object id in the loop's own trace */
    bool *repeated;
    bool changed, failed;
} Study;

static const Stmt *stmt_at(const Outline *outline, int index)
{
    return outline->unit->statements.items[index];
}

static const ReferenceList *references_of(const Outline *outline, const Stmt *stmt)
{
    return references_at(outline->trace->analysis, outline->unit, stmt->index);
}

static bool is_floating(const Type *type)
{
    return type->base == TYPE_REAL || type->base == TYPE_COMPLEX;
}

/* Whether the loop reads the variable before it assigns to it. */
static bool is_read_first(const Outline *outline, const Stmt *loop, const Symbol *symbol)
{
    for (int index = loop->index + 1; index <= loop->last_index; index++)
        VEC_EACH (reference, *references_of(outline, stmt_at(outline, index)))
            if (reference->symbol == symbol)
                return reference->use == USE_READ;
    return false;
}

static bool runs_briefly(const Stmt *loop)
{
    int64_t first, last;

    return constant_integer(loop->value->args.items[0], &first) &&
           constant_integer(loop->value->args.items[1], &last) && ABS(last - first) < FEWEST_LINKS;
}

/* The floating scalar that a short innermost loop hands from each iteration to the next. */
static const Symbol *chain_of(const Outline *outline, const Stmt *loop)
{
    const Symbol *chain = NULL;

    if (loop->kind != STMT_DO || loop->last_index - loop->index > LONGEST_CHAIN_BODY ||
        runs_briefly(loop))
        return NULL;
    for (int index = loop->index + 1; index <= loop->last_index; index++) {
        const Stmt *stmt = stmt_at(outline, index);
        const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->target : NULL;
        if (stmt_is_loop(stmt))
            return NULL;
        if (target && stmt->parent == loop && target->kind == EXPR_NAME && !target->rank &&
            is_floating(target->type) && is_read_first(outline, loop, target->symbol))
            chain = target->symbol;
    }
    return chain;
}

static bool holds_chain(const Outline *outline, const Stmt *stmt)
{
    for (int index = stmt->index; index <= stmt->last_index; index++)
        if (chain_of(outline, stmt_at(outline, index)))
            return true;
    return false;
}

/* Statements */

/* The construct that a jump stays inside, or NULL if it enters or leaves the loop's constructs. */
static const Stmt *span_of_jump(const Study *study, const Stmt *jump)
{
    const Stmt *target = jump->kind == STMT_GOTO
                             ? unit_find_label(study->outline->unit, jump->jumps.items[0])
                             : NULL;

    if (jump->kind != STMT_GOTO)
        return jump->construct != study->loop && stmt_contains(study->loop, jump->construct)
                   ? jump->construct
                   : NULL;
    return target && target->parent && stmt_contains(target->parent, jump) &&
                   stmt_contains(study->loop, target->parent)
               ? target->parent
               : NULL;
}

static void mark(Study *study, bool *flag)
{
    study->changed |= !*flag;
    *flag = true;
}

static void repeat(Study *study, const Stmt *stmt)
{
    study->failed |= stmt == study->loop;
    mark(study, &study->repeated[stmt->index - study->loop->index]);
}

static bool is_repeated(const Study *study, const Stmt *stmt)
{
    return study->repeated[stmt->index - study->loop->index];
}

/* Whether the object counts a loop round the statement that all strands run in step. */
static bool counts_in_step(const Study *study, const Stmt *stmt, const Object *object)
{
    for (; stmt != study->loop; stmt = stmt->parent)
        if (stmt->kind == STMT_DO && !is_repeated(study, stmt) &&
            trace_find_object(study->facts->trace, stmt->value->base) == object)
            return true;
    return false;
}

static void study_references(Study *study, const Stmt *stmt)
{
    VEC_EACH (reference, *references_of(study->outline, stmt)) {
        const Object *object =
            reference->symbol ? trace_find_object(study->facts->trace, reference->expr) : NULL;
        const Stmt *within = reference->use == USE_READ ? stmt->parent : stmt;
        if (!object) {
            study->failed |= !reference->symbol || reference->symbol->kind != SYMBOL_CONSTANT;
            continue;
        }
        if (study->varies[object->id] && !counts_in_step(study, within, object))
            repeat(study, stmt);
        if (is_repeated(study, stmt) && reference->use & USE_WRITE)
            mark(study, &study->varies[object->id]);
    }
}

static void study_statement(Study *study, const Stmt *stmt)
{
    bool jumps = stmt->kind == STMT_GOTO || stmt->kind == STMT_CYCLE || stmt->kind == STMT_EXIT;
    const Stmt *span = jumps ? span_of_jump(study, stmt) : NULL;

    if (is_repeated(study, stmt->parent) ||
        (stmt->kind == STMT_DO && !holds_chain(study->outline, stmt)))
        repeat(study, stmt);
    if (!g_hash_table_contains(study->outline->trace->reached, stmt))
        return;
    if (span && is_repeated(study, stmt))
        repeat(study, span);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_IF || stmt->kind == STMT_DO)
        study_references(study, stmt);
    else
        study->failed |= !span && stmt->kind != STMT_CONTINUE && stmt->kind != STMT_END;
}

static bool runs_a_chain_in_step(const Study *study)
{
    for (int index = study->loop->index + 1; index <= study->loop->last_index; index++) {
        const Stmt *stmt = stmt_at(study->outline, index);
        const Symbol *chain = is_repeated(study, stmt) ? NULL : chain_of(study->outline, stmt);
        const Object *object = chain ? trace_find_symbol(study->facts->trace, chain) : NULL;
        if (object && study->varies[object->id] &&
            study->facts->variables[object->id].category == CLASS_PRIVATE)
            return true;
    }
    return false;
}

/* Variables */

static bool kernel_can_compute(const Outline *outline, const Value *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (atom->kind == ATOM_START ? atom->object->path || atom->object->written ||
                                           !trace_find_symbol(outline->trace, atom->object->root)
                                     : atom->kind < ATOM_PRODUCT)
            return false;
        for (int j = 0; j < atom->count; j++)
            if (!kernel_can_compute(outline, atom->args[j]))
                return false;
    }
    return true;
}

/* Strands may update one variable in any order, unless it matters which of two zeros wins. */
static bool keeps_first_extreme(const Variable *variable)
{
    return variable->category == CLASS_REDUCTION && is_floating(variable->object->leaf->type) &&
           variable->reduction != REDUCE_SUM && variable->reduction != REDUCE_PRODUCT;
}

static bool needs_copies(const Study *study, const Variable *variable)
{
    return study->varies[variable->object->id] &&
           (variable->category == CLASS_PRIVATE || variable->category == CLASS_INDUCTION ||
            keeps_first_extreme(variable));
}

static bool can_be_copied(const Outline *outline, const Parameter *parameter,
                          const Variable *variable)
{
    const Object *object = variable->object;

    if (variable->category == CLASS_INDUCTION)
        return !variable->induction->atom && kernel_can_compute(outline, variable->induction->step);
    if (variable->category == CLASS_REDUCTION)
        return object_is_scalar(object) && variable->reduction != REDUCE_IF_GE &&
               variable->reduction != REDUCE_IF_LE;
    return variable->last_value <= LAST_ITERATION &&
           (object_is_scalar(object) ||
            (object->leaf->rank && object->leaf->type->base < TYPE_CHARACTER &&
             parameter->variable->category == CLASS_PRIVATE && parameter->footprint.high));
}

static bool add_copies(const Study *study, Interleaving *interleaving)
{
    const Outline *outline = study->outline;

    VEC_EACH (item, study->facts->trace->objects) {
        const Variable *variable = &study->facts->variables[(*item)->id];
        if (!needs_copies(study, variable))
            continue;
        const Object *object =
            (*item)->path ? NULL : trace_find_symbol(outline->trace, (*item)->root);
        const Parameter *parameter = object ? outline_parameter(outline, object) : NULL;
        if (!parameter || !can_be_copied(outline, parameter, variable))
            return false;
        VEC_PUSH(outline->trace->arena, &interleaving->copies, ((Strandwise){parameter, variable}));
    }
    return true;
}

static bool classes_allow(const LoopFacts *facts)
{
    for (int id = 0; id < facts->trace->objects.count; id++) {
        const Variable *variable = &facts->variables[id];
        if (variable->first_value || variable->leader || variable->directive || variable->in_turn ||
            variable->category == CLASS_ORDERED_SUM)
            return false;
    }
    return true;
}

static bool add_interleaving(Outline *outline, const LoopFacts *facts)
{
    Arena *arena = outline->trace->arena;
    const Stmt *loop = facts->loop->stmt;
    Study study = {outline,
                   facts,
                   loop,
                   ARENA_ARRAY(arena, bool, facts->trace->objects.count),
                   ARENA_ARRAY(arena, bool, loop->last_index - loop->index + 1),
                   .changed = true,
                   .failed = !classes_allow(facts)};
    Interleaving interleaving = {facts, .repeated = study.repeated};

    VEC_EACH (object, facts->trace->objects)
        study.varies[(*object)->id] =
            *object == facts->loop->variable ||
            ((*object)->written && (!object_is_scalar(*object) ||
                                    facts->variables[(*object)->id].category != CLASS_PRIVATE));
    while (study.changed && !study.failed) {
        study.changed = false;
        for (int index = loop->index + 1; index <= loop->last_index; index++)
            study_statement(&study, stmt_at(outline, index));
    }
    if (study.failed || !runs_a_chain_in_step(&study) || !add_copies(&study, &interleaving))
        return false;
    VEC_PUSH(arena, &outline->interleavings, ARENA_NEW(arena, Interleaving));
    *outline->interleavings.items[outline->interleavings.count - 1] = interleaving;
    return true;
}

/* Loops */

/* A kernel makes no tests of its own; but bounds that are affine have been seen to already. */
static bool tests_are_made(const Outline *outline, const LoopFacts *facts)
{
    VEC_EACH (test, facts->tests) {
        const Object *object = test->is_routine && test->object && !test->object->path
                                   ? trace_find_symbol(outline->trace, test->object->root)
                                   : NULL;
        if (!object || object->leaf->rank < 2)
            return false;
        VEC_EACH (access, object->accesses)
            if (!access_is_exact(*access))
                return false;
    }
    return true;
}

static bool is_candidate(const Outline *outline, const Stmt *stmt)
{
    return stmt->kind == STMT_DO && stmt->last_index - stmt->index <= MOST_STATEMENTS &&
           g_hash_table_contains(outline->trace->reached, stmt) && !chain_of(outline, stmt) &&
           holds_chain(outline, stmt);
}

static bool interleave_inner(Outline *outline, const Stmt *loop)
{
    LoopFacts *facts = facts_of_loop(outline->trace->analysis, arena_new(), outline->unit, loop,
                                     (FactOptions){.ignores_advice = true});

    if (!facts->blockers.count && tests_are_made(outline, facts) &&
        add_interleaving(outline, facts))
        return true;
    trace_discard(facts->trace);
    return false;
}

static bool calls_math_library(const Loop *loop)
{
    VEC_EACH (child, loop->children)
        if (calls_math_library(*child))
            return true;
    return loop->calls_math_library && !loop->children.count;
}

static bool outline_allows(const Outline *outline)
{
    const SourceOptions *options = outline->unit->tree->source->options;

    return !outline_has_twins(outline) && !outline->options->annotate_only &&
           !options->associative_math && !outline->owners && !outline->trace->calls.count &&
           !outline->trace->error_branches.count && !outline->facts->advice.parallel &&
           outline->unit->labelled.count < MOST_LABELS && classes_allow(outline->facts) &&
           !calls_math_library(outline->facts->loop);
}

void outline_interleave(Outline *outline)
{
    const Stmt *top = outline->first;

    if (!outline_allows(outline) ||
        (is_candidate(outline, top) && add_interleaving(outline, outline->facts)))
        return;
    for (int index = top->index + 1; index <= top->last_index; index++) {
        const Stmt *stmt = stmt_at(outline, index);
        if (is_candidate(outline, stmt) && interleave_inner(outline, stmt))
            index = stmt->last_index;
    }
}

const Interleaving *outline_interleaving(const Outline *outline, const Stmt *loop)
{
    VEC_EACH (interleaving, outline->interleavings)
        if ((*interleaving)->facts->loop->stmt == loop)
            return *interleaving;
    return NULL;
}

bool interleaving_repeats(const Interleaving *interleaving, const Stmt *stmt)
{
    return interleaving->repeated[stmt->index - interleaving->facts->loop->stmt->index];
}

const Strandwise *interleaving_copy(const Interleaving *interleaving, const Object *object)
{
    VEC_EACH (copy, interleaving->copies)
        if (copy->parameter->object == object)
            return copy;
    return NULL;
}
