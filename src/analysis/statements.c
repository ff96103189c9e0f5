/* Statements other than loops, and the jumps between them. */
#include "analysis/flow.h"
#include "analysis/walk.h"

void jump_add(Walk *walk, JumpKind kind, const Stmt *target, State state)
{
    if (state.reachable)
        VEC_PUSH(walk->arena, &walk->frame->jumps, ((Jump){kind, target, state}));
}

/* The latest jumps go first: their conditions are the ones that cancel. */
void jumps_arrive(Walk *walk, JumpKind kind, const Stmt *target)
{
    Frame *frame = walk->frame;
    int kept = 0;

    for (int i = frame->jumps.count - 1; i >= 0; i--)
        if (frame->jumps.items[i].kind == kind && frame->jumps.items[i].target == target)
            state_merge(walk, &walk->state, &frame->jumps.items[i].state);
    VEC_EACH (jump, frame->jumps)
        if (jump->kind != kind || jump->target != target)
            frame->jumps.items[kept++] = *jump;
    frame->jumps.count = kept;
}

/* A callee with such jumps is taken by its summary in the next pass. */
void irregular_flow(Walk *walk)
{
    bool reachable = walk->state.reachable;

    if (walk->frame->call) {
        g_hash_table_add(walk->too_hard, (gpointer)walk->frame->unit);
        walk->again = true;
        return;
    }
    walk->state.reachable = true;
    blind_spot(walk, "a jump leads into the middle of a loop", "restructure the jumps as blocks");
    walk->state.reachable &= reachable;
}

static bool leaves_region(const Walk *walk, JumpKind kind, const Stmt *target)
{
    const TraceRequest *request = &walk->trace->request;

    if (walk->frame->call || request->whole_routine)
        return false;
    if (kind == JUMP_RETURN || target->index < request->first->index ||
        target->index > request->last->last_index)
        return true;
    return target == request->first &&
           (kind == JUMP_TO || (kind == JUMP_PAST && target == request->last));
}

static const Stmt *open_head(const Walk *walk, const Stmt *target)
{
    VEC_EACH (head, walk->frame->heads)
        if ((*head)->index == target->index)
            return *head;
    return NULL;
}

/* The walk's state jumps, and so ends here. */
static void jump(Walk *walk, JumpKind kind, const Stmt *target)
{
    bool known = kind == JUMP_RETURN || target;

    if (known && kind == JUMP_TO && open_head(walk, target)) {
        jump_add(walk, JUMP_NEXT, open_head(walk, target), walk->state);
    } else if (known && leaves_region(walk, kind, target)) {
        obstacle(walk, "the loop can be left early",
                 "find the last iteration in a loop of its own first");
        jump_add(walk, JUMP_RETURN, NULL, walk->state);
    } else if (!known || (kind == JUMP_TO && target->index <= walk->stmt->index)) {
        irregular_flow(walk);
    } else {
        jump_add(walk, kind, target, walk->state);
    }
    walk->state.reachable = false;
}

static void jump_if(Walk *walk, const Value *condition, int label)
{
    State rest = state_copy(walk, &walk->state);

    condition = decide(walk, condition);
    state_restrict(walk, &walk->state, condition, 0.5, true);
    if (walk->state.reachable)
        jump(walk, JUMP_TO, unit_find_label(walk->frame->unit, label));
    state_restrict(walk, &rest, value_not(walk->values, condition), 0.5, false);
    walk->state = rest;
}

static const Value *unknown_condition(Walk *walk)
{
    return unknown_of_type(walk, type_intrinsic(TYPE_LOGICAL, 4), walk_depth(walk));
}

static void walk_arithmetic_if(Walk *walk, const Stmt *stmt)
{
    const Value *value = evaluate(walk, stmt->value), *zero = value_constant(walk->values, 0);
    bool integer = stmt->value->type->base == TYPE_INTEGER;

    jump_if(walk, integer ? value_less(walk->values, value, zero) : unknown_condition(walk),
            stmt->jumps.items[0]);
    jump_if(walk, integer ? value_equal(walk->values, value, zero) : unknown_condition(walk),
            stmt->jumps.items[1]);
    jump_if(walk, value_constant(walk->values, 1), stmt->jumps.items[2]);
}

static void walk_computed_goto(Walk *walk, const Stmt *stmt)
{
    const Value *value = evaluate_as(walk, stmt->value, type_intrinsic(TYPE_INTEGER, 4));

    for (int i = 0; i < stmt->jumps.count; i++)
        jump_if(walk, value_equal(walk->values, value, value_constant(walk->values, i + 1)),
                stmt->jumps.items[i]);
}

/* Whether control leaves the statement only at its end, or by stopping. */
static bool is_straight(const Stmt *stmt)
{
    static const StmtKind kinds[] = {STMT_ASSIGN, STMT_CALL, STMT_IO,  STMT_STOP,    STMT_FORMAT,
                                     STMT_IF,     STMT_DO,   STMT_END, STMT_CONTINUE};
    bool straight = false;

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        straight |= stmt->kind == kinds[i];
    STMT_EACH (inner, stmt->body)
        straight = straight && is_straight(inner);
    STMT_EACH (inner, stmt->otherwise)
        straight = straight && is_straight(inner);
    return straight && !stmt->jumps.count;
}

/* Whether the block surely reaches a statement that ends the program. */
static bool ends_in_stop(Walk *walk, const Stmt *block)
{
    STMT_EACH (stmt, block) {
        if (!is_straight(stmt) || (stmt->label && stmt->kind != STMT_FORMAT))
            return false;
        if (stmt_always_stops(walk->analysis, stmt))
            return true;
    }
    return false;
}

static void walk_branch(Walk *walk, const Stmt *block, const Value *condition)
{
    bool testable = condition->computable && !condition->depth;
    bool is_error = walk->state.reachable && !walk->in_error_branch && !testable &&
                    !walk->trace->request.tolerant && ends_in_stop(walk, block);

    if (is_error) {
        VEC_PUSH(walk->arena, &walk->trace->error_branches, (Stmt *)block);
        if (walk->frame->call)
            walk->frame->call->awaits_turn = true;
        walk->in_error_branch = true;
        walk->state.weight = 0;
    }
    walk_statements(walk, block, NULL);
    if (is_error)
        walk->in_error_branch = walk->state.reachable = false;
}

/* Two numbers are seldom equal. */
static double guess_share(const Expr *condition)
{
    Operator op = condition->kind == EXPR_BINARY ? condition->op : OP_NONE;

    return op == OP_EQ ? 0.2 : op == OP_NE ? 0.8 : 0.5;
}

static void walk_if(Walk *walk, const Stmt *stmt)
{
    const Value *condition = value_constant(walk->values, 0);

    if (walk->state.reachable) {
        walk->update = walk->frame->call ? (Update){0} : update_of(walk->arena, stmt);
        condition = decide(walk, evaluate_as(walk, stmt->value, type_intrinsic(TYPE_LOGICAL, 4)));
        add_cost(walk, 1);
    }
    State other = state_copy(walk, &walk->state);
    double weight = other.weight;
    double share = guess_share(stmt->value);
    state_restrict(walk, &walk->state, condition, share, true);
    walk_branch(walk, stmt->body, condition);
    State taken = walk->state;
    walk->state = other;
    state_restrict(walk, &walk->state, value_not(walk->values, condition), 1 - share, true);
    walk_branch(walk, stmt->otherwise, condition);
    if (!stmt->otherwise && condition->count && walk->state.reachable)
        ((Context *)walk->state.context)->is_branch = false;
    if (!taken.reachable && !taken.weight)
        walk->state.weight = weight;
    state_merge(walk, &taken, &walk->state);
    walk->state = taken;
}

static const Value *case_condition(Walk *walk, const Stmt *branch, const Value *selector)
{
    Values *values = walk->values;
    const Value *any = value_constant(values, 0);

    VEC_EACH (item, branch->items) {
        bool is_range = (*item)->kind == EXPR_RANGE;
        const Expr *low = is_range ? (*item)->args.items[0] : *item;
        const Expr *high = is_range ? (*item)->args.items[1] : *item;
        const Value *within = value_constant(values, 1);
        if (!selector)
            return unknown_condition(walk);
        if (low)
            within = value_at_most(values, evaluate(walk, low), selector);
        if (high)
            within =
                value_and(values, within, value_at_most(values, selector, evaluate(walk, high)));
        any = value_or(values, any, within);
    }
    return decide(walk, any);
}

/* A default in the middle may be reached whatever the later cases say. */
static void walk_cases(Walk *walk, const Stmt *branch, const Value *selector)
{
    if (!branch)
        return;
    const Value *condition = !walk->state.reachable ? value_constant(walk->values, 0)
                             : branch->items.count  ? case_condition(walk, branch, selector)
                             : branch->next         ? unknown_condition(walk)
                                                    : value_constant(walk->values, 1);
    State other = state_copy(walk, &walk->state);
    state_restrict(walk, &walk->state, condition, 0.5, true);
    if (walk->state.reachable)
        g_hash_table_add(walk->trace->reached, (gpointer)branch);
    walk_branch(walk, branch->body, condition);
    State taken = walk->state;
    walk->state = other;
    state_restrict(walk, &walk->state, value_not(walk->values, condition), 0.5, false);
    walk_cases(walk, branch->next, selector);
    state_merge(walk, &taken, &walk->state);
    walk->state = taken;
}

static void walk_select(Walk *walk, const Stmt *stmt)
{
    const Value *selector = walk->state.reachable ? evaluate(walk, stmt->value) : NULL;

    walk_cases(walk, stmt->body, stmt->value->type->base == TYPE_INTEGER ? selector : NULL);
}

/* Assigning to a whole allocatable array reallocates it unless the shapes agree. */
static void forbid_reallocation(Walk *walk, const Stmt *stmt, const Place *place)
{
    const Object *object = place->base->object;
    ValueList extents = {0};

    if (!object || object->transient || !object->leaf->allocatable || !stmt->value->rank ||
        stmt->target->kind == EXPR_ELEMENT || place->last_part != place->base->symbol)
        return;
    const Value *same = value_constant(walk->values, evaluate_extents(walk, stmt->value, &extents));
    for (int d = 0; d < extents.count; d++)
        same = value_and(
            walk->values, same,
            value_equal(walk->values, extents.items[d], object_extent(walk->values, object, d)));
    if (same->computable && !same->depth && !value_is(same, 0))
        require(walk, same);
    else
        obstacle(
            walk,
            arena_printf(walk->arena, "%s may be reallocated", object_name(walk->arena, object)),
            "assign to a section, such as A(:)");
}

static void apply_ranges(Walk *walk, const Expr *target)
{
    const Advice *advice = walk->frame->call ? NULL : walk->trace->request.advice;

    for (int i = 0; advice && i < advice->claims.count; i++) {
        const Claim *claim = &advice->claims.items[i];
        if (claim->kind == CLAIM_RANGE && target->kind == EXPR_NAME &&
            exprs_are_same(claim->expr->base, target))
            state_restrict(walk, &walk->state, evaluate_claim(walk, claim), 1, false);
    }
}

static void walk_assignment(Walk *walk, const Stmt *stmt)
{
    const Symbol *root = designator_root(stmt->target);

    if (!root || root->kind != SYMBOL_VARIABLE) {
        blind_spot(walk, "what is assigned to is not a variable that is known",
                   "name the file of its module too, or compile that with Kapok");
        return;
    }
    if (!reduction_compares(walk->update.kind) || walk->update.written != stmt->target)
        walk->update = walk->masked ? (Update){0} : update_of(walk->arena, stmt);
    const Value *value = evaluate_as(walk, stmt->value, stmt->target->type);
    Place place = place_of(walk, stmt->target);
    const DerivedType *type = stmt->target->type->derived;

    if (type && type->has_allocatables && place.base->object)
        place.base->object->has_deep_parts = true;
    if (!walk->masked)
        forbid_reallocation(walk, stmt, &place);
    place_write(walk, &place, stmt->target, value);
    apply_ranges(walk, stmt->target);
}

static void walk_where(Walk *walk, const Stmt *stmt)
{
    bool masked = walk->masked;

    evaluate_for_effect(walk, stmt->value);
    walk->masked = true;
    walk_statements(walk, stmt->body, NULL);
    walk_statements(walk, stmt->otherwise, NULL);
    walk->masked = masked;
}

/* Notes every variable of the statement as a whole, and follows its jumps. */
static void touch_everything(Walk *walk, const Stmt *stmt)
{
    ReferenceList references = {0};

    stmt_references(walk->arena, stmt, &references);
    VEC_EACH (reference, references) {
        if (!reference->symbol) {
            evaluate_for_effect(walk, reference->expr);
            continue;
        }
        const Expr *name = reference->expr;
        while (name->base)
            name = name->base;
        Place place =
            place_of_whole(walk, binding_of_name(walk, reference->symbol,
                                                 name->symbol == reference->symbol ? name : NULL));
        place_touch(walk, &place, reference->expr, reference->use);
    }
    VEC_EACH (label, stmt->jumps)
        jump_if(walk, unknown_condition(walk), *label);
}

static bool is_plain_message(const Stmt *stmt)
{
    VEC_EACH (specifier, stmt->specifiers) {
        bool format = name_is((*specifier)->keyword, "fmt");
        if ((!format && !name_is((*specifier)->keyword, "unit")) ||
            ((*specifier)->kind == EXPR_NAME &&
             (*specifier)->type->base != (format ? TYPE_CHARACTER : TYPE_INTEGER)) ||
            (!format && (*specifier)->type->base == TYPE_CHARACTER))
            return false;
    }
    return name_is(stmt->keyword, "write") || name_is(stmt->keyword, "flush");
}

static void walk_io(Walk *walk, const Stmt *stmt)
{
    if (walk->in_error_branch && is_plain_message(stmt)) {
        VEC_EACH (specifier, stmt->specifiers)
            evaluate_for_effect(walk, *specifier);
        VEC_EACH (item, stmt->items)
            evaluate_for_effect(walk, *item);
        return;
    }
    if (walk->region)
        openmp_note_output(walk, stmt);
    obstacle(walk, "I/O must keep its order", "do the I/O in a loop of its own");
    if (!walk->stopped)
        touch_everything(walk, stmt);
}

static void walk_allocation(Walk *walk, const Stmt *stmt)
{
    VEC_EACH (item, stmt->items) {
        const Symbol *root = designator_root(*item);
        const Object *object = root ? binding_of_name(walk, root, NULL)->object : NULL;
        if (!object || !object->transient || !walk->frame->call || stmt->declaration)
            obstacle(walk, "storage that outlasts an iteration is allocated or freed",
                     "allocate it before the loop");
    }
    if (!walk->stopped)
        touch_everything(walk, stmt);
}

static void walk_associate(Walk *walk, const Stmt *stmt)
{
    VEC_EACH (selector, stmt->items)
        if (walk->state.reachable)
            bind_selector(walk, scope_lookup(stmt->scope, (*selector)->keyword), *selector);
    walk_statements(walk, stmt->body, NULL);
}

static void walk_block(Walk *walk, const Stmt *stmt)
{
    if (stmt->keyword && !name_is(stmt->keyword, "block"))
        obstacle(walk, "images are synchronized", NULL);
    for (int i = 0; stmt->scope && i < stmt->scope->symbols.count; i++) {
        const Symbol *symbol = stmt->scope->symbols.items[i];
        if (symbol->kind == SYMBOL_VARIABLE &&
            (symbol->size == SIZE_UNKNOWN || symbol->is_static || symbol->type->derived))
            blind_spot(walk,
                       "a BLOCK has a variable that is saved, a structure or not of fixed size",
                       "declare it outside the loop");
    }
    walk_statements(walk, stmt->body, NULL);
}

static void walk_stop(Walk *walk, const Stmt *stmt)
{
    if (!walk->in_error_branch)
        obstacle(walk, "the program can stop", NULL);
    evaluate_for_effect(walk, stmt->value);
    walk->state.reachable = false;
}

static void walk_call_statement(Walk *walk, const Stmt *stmt)
{
    if (stmt->jumps.count)
        obstacle(walk, "a call has alternate returns", "return a status instead");
    evaluate_for_effect(walk, stmt->value);
    VEC_EACH (label, stmt->jumps)
        jump_if(walk, unknown_condition(walk), *label);
}

static void walk_unsupported(Walk *walk, const Stmt *stmt)
{
    blind_spot(walk,
               stmt->kind == STMT_POINTER_ASSIGN ? "a pointer is moved"
               : stmt->kind == STMT_SELECT_TYPE  ? "a type or rank is chosen at run time"
                                                : "a statement has effects that cannot be followed",
               NULL);
    if (!walk->stopped && stmt->kind != STMT_ASSIGN_LABEL)
        touch_everything(walk, stmt);
}

static void walk_reachable(Walk *walk, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        walk_assignment(walk, stmt);
        break;
    case STMT_CALL:
        walk_call_statement(walk, stmt);
        break;
    case STMT_WHERE:
        walk_where(walk, stmt);
        break;
    case STMT_DO:
        walk_do(walk, stmt);
        break;
    case STMT_DO_WHILE:
        walk_do_while(walk, stmt);
        break;
    case STMT_DO_CONCURRENT:
    case STMT_FORALL:
        walk_concurrent(walk, stmt);
        break;
    case STMT_GOTO:
        jump(walk, JUMP_TO, unit_find_label(walk->frame->unit, stmt->jumps.items[0]));
        break;
    case STMT_COMPUTED_GOTO:
        walk_computed_goto(walk, stmt);
        break;
    case STMT_ARITHMETIC_IF:
        walk_arithmetic_if(walk, stmt);
        break;
    case STMT_EXIT:
    case STMT_CYCLE:
        jump(walk, stmt->kind == STMT_EXIT ? JUMP_PAST : JUMP_NEXT, stmt->construct);
        break;
    case STMT_RETURN:
        evaluate_for_effect(walk, stmt->value);
        jump(walk, JUMP_RETURN, NULL);
        break;
    case STMT_STOP:
        walk_stop(walk, stmt);
        break;
    case STMT_IO:
        walk_io(walk, stmt);
        break;
    case STMT_ALLOCATION:
        walk_allocation(walk, stmt);
        break;
    case STMT_DIRECTIVE:
        if (stmt_is_live_openmp(walk->frame->unit, stmt))
            obstacle(walk, "it holds OpenMP of its own", NULL);
        break;
    case STMT_CONTINUE:
    case STMT_END:
    case STMT_ENTRY:
    case STMT_FORMAT:
    case STMT_DECLARATION:
        break;
    default:
        walk_unsupported(walk, stmt);
    }
}

static bool is_jumped_into(const Walk *walk, const Stmt *stmt)
{
    VEC_EACH (pending, walk->frame->jumps)
        if (pending->kind == JUMP_TO && stmt->source && stmt_contains(stmt, pending->target))
            return true;
    return false;
}

static void walk_statement(Walk *walk, const Stmt *stmt)
{
    if (!walk->state.reachable && !is_jumped_into(walk, stmt))
        return;
    walk->stmt = stmt;
    walk->steps++;
    walk->varying = false;
    g_hash_table_add(walk->trace->reached, (gpointer)stmt);
    if (stmt->kind == STMT_IF)
        walk_if(walk, stmt);
    else if (stmt->kind == STMT_SELECT_CASE)
        walk_select(walk, stmt);
    else if (!walk->state.reachable)
        irregular_flow(walk);
    else if (stmt->kind == STMT_ASSOCIATE)
        walk_associate(walk, stmt);
    else if (stmt->kind == STMT_BLOCK)
        walk_block(walk, stmt);
    else
        walk_reachable(walk, stmt);
    walk->varying = false;
    if (stmt->body)
        jumps_arrive(walk, JUMP_PAST, stmt);
}

static bool heads_jump_loop(Walk *walk, const Stmt *stmt)
{
    const TraceRequest *request = &walk->trace->request;

    if (!stmt->label || !stmt->source || open_head(walk, stmt) ||
        (stmt == request->first && !request->whole_routine))
        return false;
    return flow_graph_of(walk->analysis, walk->frame->unit)->last_jump_back[stmt->index] >= 0;
}

void walk_statements(Walk *walk, const Stmt *first, const Stmt *last)
{
    for (const Stmt *stmt = first; stmt && !walk->stopped;
         stmt = stmt == last ? NULL : stmt->next) {
        if (stmt->label)
            jumps_arrive(walk, JUMP_TO, stmt);
        if (walk->region && stmt->kind == STMT_ENTRY && !walk->frame->call)
            walk->state = (State){.weight = 1, .reachable = true};
        walk->stmt = stmt;
        if (walk->state.reachable && heads_jump_loop(walk, stmt))
            stmt = walk_jump_loop(walk, stmt, last);
        else if (walk->state.reachable && walk->region && stmt->kind == STMT_DIRECTIVE)
            stmt = walk_openmp(walk, stmt);
        else
            walk_statement(walk, stmt);
    }
}
