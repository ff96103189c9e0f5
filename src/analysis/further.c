/* Two last resorts for a variable that blocks its loop.
 *
 * Rehearsal: if every iteration takes the same branches and touches the same elements of an array,
 * watching the first one tells whether the array is a work array.
 *
 * Pipeline: if only the last statements of the body touch the variable, iterations can run the
 * statements before them at the same time, and those in turn. */
#include "analysis/facts.h"

static const double LEAST_SHARE_BEFORE_TURN = 0.35;

static bool calls_nothing(Arena *arena, const Stmt *stmt)
{
    ReferenceList references = {0};

    stmt_references(arena, stmt, &references);
    VEC_EACH (reference, references)
        if (!reference->symbol)
            return false;
    return true;
}

static bool can_be_watched(const LoopFacts *facts, const Access *access)
{
    return access->expr && !access->expr->rank && access->certain &&
           access->stmt->kind == STMT_ASSIGN && !access->varies &&
           calls_nothing(facts->trace->arena, access->stmt);
}

static bool mentions_index(const LoopFacts *facts, const Access *access)
{
    VEC_EACH (subscript, access->subscripts)
        if (value_mentions(*subscript, facts->loop->index))
            return true;
    return false;
}

static bool suits_rehearsal(const LoopFacts *facts, const Blocker *blocker)
{
    const Object *object = blocker->object;
    const Type *type = object->leaf->type;

    if (blocker->proven || !object->leaf->rank || type->base >= TYPE_CHARACTER || type->size < 4 ||
        !facts->loop->children.count || !object->accesses.items[0]->writes ||
        object->accesses.items[0]->reduction)
        return false;
    VEC_EACH (access, object->accesses)
        if (!can_be_watched(facts, *access) || mentions_index(facts, *access))
            return false;
    return !facts->trace->control_varies && !facts->trace->error_branches.count;
}

/* The statement of the loop's own body that holds another. */
static const Stmt *in_body(const LoopFacts *facts, const Call *call, const Stmt *stmt)
{
    stmt = call_outermost_stmt(call, stmt);
    while (stmt && stmt->parent != facts->loop->stmt)
        stmt = stmt->parent;
    return stmt;
}

static const Stmt *first_use(const LoopFacts *facts, const Object *object)
{
    const Stmt *first = facts->turn;

    VEC_EACH (access, object->accesses) {
        const Stmt *stmt = in_body(facts, (*access)->call, (*access)->stmt);
        if (!stmt || !stmt->source)
            return NULL;
        first = !first || stmt->index < first->index ? stmt : first;
    }
    return first;
}

/* Every iteration must come to the turn, and none pass it by. */
static bool is_always_reached(const LoopFacts *facts, const Stmt *turn)
{
    const Unit *unit = facts->trace->request.unit;

    for (int index = facts->loop->stmt->index + 1; index < turn->index; index++) {
        const Stmt *stmt = unit->statements.items[index];
        if ((stmt->kind == STMT_CYCLE || stmt->kind == STMT_EXIT) &&
            stmt->construct == facts->loop->stmt)
            return false;
        VEC_EACH (label, stmt->jumps) {
            const Stmt *target = unit_find_label(unit, *label);
            if (!target || target->index > turn->index)
                return false;
        }
    }
    return true;
}

static bool suits_pipeline(const LoopFacts *facts, const Stmt *turn)
{
    double before = 0;

    if (!turn)
        return false;

    VEC_EACH (child, facts->loop->children) {
        const Stmt *stmt = (*child)->stmt ? in_body(facts, (*child)->call, (*child)->stmt) : NULL;
        before += stmt && stmt->index < turn->index ? facts_usual_cost(facts, *child) : 0;
    }
    return before > 0 && before >= LEAST_SHARE_BEFORE_TURN * facts_usual_cost(facts, facts->loop) &&
           is_always_reached(facts, turn);
}

static bool loads_fixed_element(const Value *value, const Object *object)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (atom->kind == ATOM_LOAD && atom->object == object && atom->count == 2 &&
            !atom->args[1]->depth)
            return true;
        for (int j = 0; j < atom->count; j++)
            if (loads_fixed_element(atom->args[j], object))
                return true;
    }
    return false;
}

/* As a table does whose header says how long its rows are. */
static bool addresses_itself(const Blocker *blocker)
{
    VEC_EACH (access, blocker->object->accesses)
        if ((*access)->subscripts.count == 1 &&
            loads_fixed_element((*access)->subscripts.items[0], blocker->object))
            return true;
    return false;
}

bool further_may_help(const LoopFacts *facts, const Blocker *blocker)
{
    return !facts->options.plain_clauses && !blocker->directive &&
           (addresses_itself(blocker) || suits_rehearsal(facts, blocker) ||
            suits_pipeline(facts, first_use(facts, blocker->object)));
}

static bool take_in_turn(LoopFacts *facts, Variable *variable)
{
    const Stmt *turn = first_use(facts, variable->object);

    if (!suits_pipeline(facts, turn))
        return false;
    facts->turn = turn;
    *variable = (Variable){variable->object, CLASS_SHARED, .in_turn = true};
    return true;
}

bool further_classify(LoopFacts *facts, Variable *variable, const Blocker *blocker)
{
    if (!suits_rehearsal(facts, blocker))
        return take_in_turn(facts, variable);
    *variable = (Variable){variable->object, CLASS_PRIVATE, .rehearsed = true, .first_value = true,
                           .last_value = LAST_ITERATION};
    return true;
}

/* The iterations of a pipeline have no pieces that could each keep a result. */
bool further_settle(LoopFacts *facts)
{
    for (int id = 0; id < facts->trace->objects.count; id++) {
        Variable *variable = &facts->variables[id];
        bool needs_pieces =
            variable->category == CLASS_INDUCTION || variable->category == CLASS_REDUCTION ||
            variable->category == CLASS_ORDERED_SUM || variable->last_value > LAST_ITERATION;
        if (variable->rehearsed || (needs_pieces && !take_in_turn(facts, variable)))
            return false;
    }
    return true;
}
