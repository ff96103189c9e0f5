/* Which statements can be part of a run, and their steps. */
#include "analysis/advice.h"
#include "arrays/steps.h"

enum { SHORT_LOOP = 32, USUAL_TRIPS = 8, MOST_UNROLLED_STEPS = 36, JAMMED_TRIPS = 3 };

const Stmt *statement_action(const Stmt *stmt)
{
    return stmt->kind == STMT_IF && stmt->body && stmt->body->source == stmt->source ? stmt->body
                                                                                     : stmt;
}

static bool is_elemental_call(const Stmt *stmt)
{
    const Expr *call = stmt->value;

    if (stmt->kind != STMT_CALL || call->kind != EXPR_CALL || !call->symbol ||
        !call->symbol->elemental)
        return false;
    VEC_EACH (arg, call->args)
        if (*arg && (*arg)->rank > 0)
            return true;
    return false;
}

static bool stores_elements(const Stmt *stmt)
{
    return (stmt->kind == STMT_ASSIGN && stmt->target->rank > 0) || stmt->kind == STMT_WHERE ||
           stmt->kind == STMT_FORALL || is_elemental_call(stmt);
}

bool arrays_is_statement(const Stmt *stmt)
{
    stmt = statement_action(stmt);
    return stores_elements(stmt) || reduction_is_statement(stmt) ||
           stmt->kind == STMT_DO_CONCURRENT;
}

bool statement_is_scalar(const Stmt *stmt)
{
    if (stmt->kind == STMT_END || stmt->kind == STMT_CONTINUE)
        return true;
    return stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_NAME && !stmt->target->rank &&
           type_is_simple(stmt->target->type) && !expr_is_heavy(stmt->value);
}

/* What the statements in a DO are like. */
typedef struct Contents {
    const Symbol *variable;
    bool has_arrays, has_vectors, has_others;
    bool reuses_target; /* in every iteration */
} Contents;

static bool is_plain_construct(const Stmt *stmt)
{
    if (stmt->kind != STMT_DO)
        return stmt->kind == STMT_IF && !expr_is_heavy(stmt->value);
    return stmt->value->base->type->base == TYPE_INTEGER && !expr_is_heavy(stmt->value);
}

static void inspect(Contents *contents, const Stmt *block)
{
    STMT_EACH (stmt, block) {
        if (is_plain_construct(stmt)) {
            inspect(contents, stmt->body);
            inspect(contents, stmt->otherwise);
        } else if (stores_elements(stmt)) {
            const Expr *array = stmt->kind == STMT_WHERE ? stmt->value : stmt->target;
            contents->has_arrays = true;
            contents->has_vectors |= !array || array->rank < 2;
            contents->reuses_target |= array && !expr_mentions(array, contents->variable);
        } else {
            contents->has_others |= !statement_is_scalar(stmt);
        }
    }
}

bool loop_has_advice(const Unit *unit, const Stmt *loop)
{
    Arena *arena = arena_new();
    Advice advice = advice_for_loop(arena, unit, loop);

    arena_free(arena);
    return advice.parallel || advice.serial || advice.faulty || advice.claims.count;
}

static Contents contents_of(const Unit *unit, const Stmt *stmt)
{
    if (stmt->kind != STMT_DO || !is_plain_construct(stmt))
        return (Contents){0};
    Contents contents = {.variable = stmt->value->base->symbol};
    inspect(&contents, stmt->body);
    return !contents.has_arrays || contents.has_others || loop_has_advice(unit, stmt)
               ? (Contents){0}
               : contents;
}

bool arrays_fill_loop(const Unit *unit, const Stmt *stmt)
{
    return contents_of(unit, stmt).has_arrays;
}

static bool has_constant_trips(const Stmt *loop, int64_t *trips)
{
    int64_t parts[] = {0, 0, 1};

    for (int i = 0; i < 3; i++) {
        const Expr *part = loop->value->args.items[i];
        if (part && (!constant_integer(part, &parts[i]) || parts[i] != (int32_t)parts[i]))
            return false;
    }
    *trips = parts[2] ? MAX((parts[1] - parts[0] + parts[2]) / parts[2], 0) : 0;
    return true;
}

bool arrays_suit_loop(const Unit *unit, const Stmt *stmt)
{
    Contents contents = contents_of(unit, stmt);
    int64_t trips;

    return contents.has_arrays && ((contents.reuses_target && !contents.has_vectors) ||
                                   (has_constant_trips(stmt, &trips) && trips <= SHORT_LOOP));
}

/* Assignments */

static bool has_vector_subscript(const Expr *designator)
{
    const Expr *part = shape_ranked_part(designator);

    VEC_EACH (subscript, part->args)
        if ((*subscript)->kind != EXPR_RANGE && (*subscript)->rank)
            return true;
    return false;
}

static bool shape_of_assignment(Lowering *lowering, const Stmt *stmt, Space *space)
{
    lowering->origin = stmt;
    if (stmt->kind != STMT_ASSIGN || !designator_root(stmt->target) ||
        !type_is_simple(stmt->target->type) || !type_is_simple(stmt->value->type))
        return lowering_refuse(lowering, "it is no plain assignment of numbers or logicals");
    if (stmt->target->rank && has_vector_subscript(stmt->target))
        return lowering_refuse(lowering, "it stores through a vector subscript");
    return shape_conform(lowering, stmt->value, space) &&
           shape_conform(lowering, stmt->target, space);
}

static void add_assignment(Lowering *lowering, const Stmt *stmt, const Space *space, Expr *mask)
{
    Step *step = lowering_new_step(lowering, STEP_ELEMENTS, space);
    ExprList positions = lowering_positions(lowering, stmt->target->rank);

    lowering->target = designator_root(stmt->target);
    step->calls_math =
        (stmt->value->rank || lowering->substitutions.count) && expr_calls_math(stmt->value);
    step->mask = mask;
    step->value = element_of(lowering, step, stmt->value, &positions);
    step->target = element_of(lowering, step, stmt->target, &positions);
    lowering_add_store(lowering, step);
}

/* A whole array would pass its lower bounds on. */
static void note_allocation(Lowering *lowering, const Stmt *stmt, const Space *space)
{
    const Expr *target = stmt->target, *value = stmt->value;
    Allocation allocation = {.array = target};
    bool counts_from_one = value->kind == EXPR_BINARY || value->kind == EXPR_ELEMENT ||
                           expr_is_intrinsic(value, "cshift") ||
                           expr_is_intrinsic(value, "eoshift") || reduction_is_known(value);

    if (target->kind != EXPR_NAME || !target->symbol->allocatable || !value->rank ||
        !counts_from_one || stmt->parent != lowering->run->first->parent)
        return;
    for (int axis = 0; axis < space->rank; axis++) {
        if (expr_mentions(space->extents[axis]->expr, target->symbol))
            return;
        VEC_PUSH(lowering->maker.arena, &allocation.extents, space->extents[axis]->expr);
    }
    VEC_PUSH(lowering->maker.arena, &lowering->run->allocations, allocation);
}

static void lower_assignment(Lowering *lowering, const Stmt *stmt)
{
    Space space = {0};

    if (!shape_of_assignment(lowering, stmt, &space) || !shape_choose_cut(lowering, &space, false))
        return;
    note_allocation(lowering, stmt, &space);
    add_assignment(lowering, stmt, &space, NULL);
}

static void lower_call(Lowering *lowering, const Stmt *stmt)
{
    Space space = {0};

    if (!stmt->value->symbol->pure)
        lowering_refuse(lowering, "its subroutine is not pure");
    VEC_EACH (arg, stmt->value->args)
        shape_conform(lowering, *arg, &space);
    if (lowering->refusal || !shape_choose_cut(lowering, &space, false))
        return;
    Step *step = lowering_new_step(lowering, STEP_ELEMENTS, &space);
    ExprList positions = lowering_positions(lowering, space.rank);
    step->calls_math = true;
    step->value = make_node(&lowering->maker, stmt->value);
    VEC_EACH (arg, step->value->args)
        *arg = element_of(lowering, step, *arg, &positions);
    lowering_add_store(lowering, step);
}

/* Masks */

/* Returns the element of a temporary that holds the mask where `outer` holds, and else false. */
static Expr *add_mask(Lowering *lowering, const Expr *mask, const Space *space, Expr *outer)
{
    Step *step = lowering_new_step(lowering, STEP_ELEMENTS, space);
    ExprList positions = lowering_positions(lowering, mask->rank);

    step->target = lowering_temporary(lowering, "mask", make_logical_type(), space);
    if (outer) {
        Step *clear = lowering_new_step(lowering, STEP_ELEMENTS, space);
        clear->target = step->target;
        clear->value = make_constant(&lowering->maker, make_logical_type(), false);
        lowering_add(lowering, clear);
    }
    step->calls_math = expr_calls_math(mask);
    step->mask = outer;
    step->value = element_of(lowering, step, mask, &positions);
    lowering_add(lowering, step);
    lowering_note(lowering, "mask");
    return step->target;
}

static void lower_where(Lowering *lowering, const Stmt *stmt, Space *space, Expr *outer);

static void lower_masked(Lowering *lowering, const Stmt *block, Space *space, Expr *mask)
{
    STMT_EACH (stmt, block) {
        if (stmt->kind == STMT_WHERE)
            lower_where(lowering, stmt, space, mask);
        else if (stmt->kind != STMT_END && shape_of_assignment(lowering, stmt, space))
            add_assignment(lowering, stmt, space, mask);
    }
}

static void lower_where(Lowering *lowering, const Stmt *stmt, Space *space, Expr *outer)
{
    const Maker *maker = &lowering->maker;

    lowering->origin = stmt;
    if (stmt->value->rank < 1)
        lowering_refuse(lowering, "its shape is not known");
    if (!shape_conform(lowering, stmt->value, space) ||
        (!outer && !shape_choose_cut(lowering, space, false)))
        return;
    Expr *mask = add_mask(lowering, stmt->value, space, outer);
    lower_masked(lowering, stmt->body, space, mask);
    lower_masked(lowering, stmt->otherwise, space,
                 make_and(maker, outer, make_condition(maker, NULL, OP_NOT, mask)));
}

/* FORALL */

/* The controls become the axes from `first` on. */
static void bind_controls(Lowering *lowering, const ExprList *controls, Space *space, int first)
{
    const Maker *maker = &lowering->maker;

    lowering->substitutions.count = 0;
    space->rank = first;
    VEC_EACH (control, *controls) {
        Expr *const *parts = (*control)->args.items;
        Expr *value = element_of_range(lowering, lowering_index(lowering, parts[0]), parts[2],
                                       make_name(maker, lowering->run->positions[space->rank]));
        space->extents[space->rank++] = shape_of_range(lowering, parts[0], parts[1], parts[2]);
        VEC_PUSH(maker->arena, &lowering->substitutions,
                 ((Substitution){(*control)->base->symbol,
                                 make_converted(maker, value, (*control)->base->type)}));
    }
}

static void lower_in_forall(Lowering *lowering, const Stmt *stmt, const ExprList *controls,
                            Expr *mask)
{
    Space space = {0}, own = {0};
    int rank = stmt->kind == STMT_ASSIGN ? stmt->target->rank : 0;

    if (rank < 0 || rank + controls->count > MAX_RANK || (rank && mask)) {
        lowering_refuse(lowering, "it assigns arrays under a mask, or of too many axes");
        return;
    }
    bind_controls(lowering, controls, &space, rank);
    if (!shape_of_assignment(lowering, stmt, &own))
        return;
    for (int axis = 0; axis < rank; axis++)
        space.extents[axis] = own.extents[axis];
    space.serial = own.serial | shape_serial_controls(stmt->target, controls) << rank;
    VEC_EACH (control, *controls)
        if (!expr_mentions(stmt->target, (*control)->base->symbol))
            lowering_refuse(lowering, "it assigns to one element many times");
    if (!lowering->refusal && shape_choose_cut(lowering, &space, false))
        add_assignment(lowering, stmt, &space, mask);
}

static void lower_forall(Lowering *lowering, const Stmt *forall)
{
    ExprList controls = concurrent_order(lowering->maker.arena, forall);
    Space space = {0};
    Expr *mask = NULL;

    if (controls.count > MAX_RANK) {
        lowering_refuse(lowering, "it has too many indices");
        return;
    }
    bind_controls(lowering, &controls, &space, 0);
    if (forall->body && forall->body->kind == STMT_ASSIGN)
        space.serial = shape_serial_controls(forall->body->target, &controls);
    if (forall->value && !lowering->refusal && shape_choose_cut(lowering, &space, false))
        mask = add_mask(lowering, forall->value, &space, NULL);
    STMT_EACH (stmt, forall->body)
        if (!lowering->refusal)
            lower_in_forall(lowering, stmt, &controls, mask);
    lowering->substitutions.count = 0;
}

/* What every slice repeats */

static void add_repeated(Lowering *lowering, StepKind kind, const Stmt *stmt)
{
    lowering->origin = stmt;
    lowering->may_hoist = false;
    Step *step = lowering_new_step(lowering, kind, NULL);
    if (kind == STEP_SCALAR || kind == STEP_OPEN) {
        step->target = stmt->target;
        step->value = stmt->value;
    }
    lowering_add(lowering, step);
}

static Expr *trips_of(Lowering *lowering, const Stmt *loop)
{
    const Maker *maker = &lowering->maker;
    Expr *const *parts = loop->value->args.items;
    int64_t trips = USUAL_TRIPS;

    if (has_constant_trips(loop, &trips) || parts[2] ||
        loop->parent != lowering->run->first->parent)
        return make_index(maker, trips);
    return make_offset(maker,
                       make_difference(maker, lowering_index(lowering, parts[1]),
                                       lowering_index(lowering, parts[0])),
                       1);
}

static bool can_unroll(const Lowering *lowering, const Stmt *loop, int64_t *trips)
{
    int count = 0;

    if (loop->kind != STMT_DO || !has_constant_trips(loop, trips) || loop->value->args.items[2] ||
        loop->parent != lowering->run->first->parent)
        return false;
    STMT_EACH (stmt, loop->body) {
        if (stmt->kind == STMT_END || stmt->kind == STMT_CONTINUE)
            continue;
        if (stmt->kind != STMT_ASSIGN || !stmt->target->rank || expr_calls_math(stmt->value) ||
            expr_rounds_by(stmt->value, loop->value->base->symbol))
            return false;
        count++;
    }
    return *trips > 1 && *trips * count <= MOST_UNROLLED_STEPS && count > 1;
}

/* A few iterations at a time then share their loops, and with them what they load. */
static void unroll(Lowering *lowering, const Stmt *loop, int64_t trips)
{
    const Maker *maker = &lowering->maker;
    Expr *variable = loop->value->base,
         *first = lowering_index(lowering, loop->value->args.items[0]);

    for (int64_t trip = 0; trip < trips && !lowering->refusal; trip++) {
        Substitution value = {
            variable->symbol,
            make_converted(maker, make_offset(maker, first, trip), variable->type)};
        SubstitutionList values = {&value, 1, 1};
        int place = lowering->steps.count;
        for (const Stmt *stmt = loop->body; stmt; stmt = stmt->next) {
            Stmt *copy = ARENA_NEW(maker->arena, Stmt);
            *copy = *stmt;
            copy->target = make_copy(maker, stmt->target, &values);
            copy->value = make_copy(maker, stmt->value, &values);
            statement_lower(lowering, copy);
        }
        if (place < lowering->steps.count)
            lowering->steps.items[place]->opens_group = trip % JAMMED_TRIPS == 0;
    }
    Step *end = lowering_new_step(lowering, STEP_SCALAR, NULL);
    end->target = variable;
    end->value = make_converted(maker, make_offset(maker, first, trips), variable->type);
    lowering_add(lowering, end);
    lowering_note(lowering, "unrolling");
}

static void lower_construct(Lowering *lowering, const Stmt *construct)
{
    Expr *repeats = lowering->repeats;
    int64_t trips;

    if (can_unroll(lowering, construct, &trips)) {
        unroll(lowering, construct, trips);
        return;
    }
    add_repeated(lowering, STEP_OPEN, construct);
    if (construct->kind == STMT_DO) {
        lowering->repeats = make_product(&lowering->maker, repeats, trips_of(lowering, construct));
        lowering_note(lowering, "interchange");
    }
    STMT_EACH (stmt, construct->body)
        statement_lower(lowering, stmt);
    if (construct->otherwise)
        add_repeated(lowering, STEP_OTHERWISE, construct);
    STMT_EACH (stmt, construct->otherwise)
        statement_lower(lowering, stmt);
    add_repeated(lowering, STEP_CLOSE, construct);
    lowering->repeats = repeats;
}

void statement_lower(Lowering *lowering, const Stmt *stmt)
{
    lowering->origin = stmt;
    lowering->target = NULL;
    if (lowering->refusal || stmt->kind == STMT_END || stmt->kind == STMT_CONTINUE)
        return;
    if (stmt->kind == STMT_DO || stmt->kind == STMT_IF)
        lower_construct(lowering, stmt);
    else if (stmt->kind == STMT_WHERE)
        lower_where(lowering, stmt, &(Space){0}, NULL);
    else if (stmt->kind == STMT_FORALL)
        lower_forall(lowering, stmt);
    else if (stmt->kind == STMT_CALL)
        lower_call(lowering, stmt);
    else if (stmt->target->rank)
        lower_assignment(lowering, stmt);
    else if (statement_is_scalar(stmt))
        add_repeated(lowering, STEP_SCALAR, stmt);
    else
        reduction_lower(lowering, stmt);
}
