/* Loops: forgetting what they change, finding their inductions, and leaving them. */
#include "analysis/flow.h"
#include "analysis/walk.h"

/* isl's work on a nest grows steeply with its depth. */
#define DEEPEST_NEST 24

/* A loop while its body is being walked. */
typedef struct Visit {
    Loop *loop;
    State before;
    ValueList carried; /* what each object that the loop writes holds as an iteration begins */
    int first_access, first_context, first_loop;
} Visit;

static void set_range(Walk *walk, Loop *loop, const Selector *range)
{
    Values *values = walk->values;
    bool unit_step = value_is(range->step, 1) || value_is(range->step, -1);

    loop->first = range->first;
    loop->step = range->step;
    if (unit_step)
        loop->low = value_scale(values, range->first, range->step->constant);
    if (range->last)
        loop->high = unit_step ? value_scale(values, range->last, range->step->constant)
                               : value_offset(values, selector_extent(walk, range), -1);
}

Loop *loop_new(Walk *walk, const Stmt *stmt, const Context *context, const Selector *range)
{
    Loop *loop = ARENA_NEW(walk->arena, Loop);
    Context *link = ARENA_NEW(walk->arena, Context);
    Loop *parent = context ? context->loop : NULL;

    *link = (Context){context, loop, .length = context ? context->length + 1 : 1};
    *loop = (Loop){walk->loops.count,
                   stmt,
                   walk->frame->call,
                   parent,
                   context_depth(context) + 1,
                   link,
                   .low = value_constant(walk->values, 0),
                   .weight = context == walk->state.context ? walk->state.weight : 1};
    loop->index = value_lone_atom(value_atom(
        walk->values, (Atom){ATOM_INDEX, .loop = loop, .depth = loop->depth, .computable = true}));
    if (range)
        set_range(walk, loop, range);
    VEC_PUSH(walk->arena, &walk->loops, loop);
    if (!walk->finished)
        VEC_PUSH(walk->arena, parent ? &parent->children : &walk->trace->loops, loop);
    return loop;
}

static bool lies_within(const Stmt *stmt, const Stmt *first, const Stmt *last)
{
    return stmt && stmt->source && first->source && stmt->index >= first->index &&
           stmt->index <= last->last_index;
}

static Visit enter(Walk *walk, Loop *loop, const void *node, const Stmt *last)
{
    Visit visit = {loop, state_copy(walk, &walk->state), .first_access = walk->accesses.count,
                   .first_context = walk->contexts.count, .first_loop = walk->loops.count};

    VEC_EACH (jump, walk->frame->jumps)
        if (jump->kind == JUMP_TO && lies_within(jump->target, loop->stmt, last))
            irregular_flow(walk);
    loop->site = site_of(walk, node);
    walk->state.context = loop->context;
    walk->state.weight = 1;
    VEC_EACH (object, loop->site->written) {
        const Value *carried = unknown_of_type(walk, (*object)->leaf->type, loop->depth);
        state_slot(walk, &walk->state, *object)->value = carried;
        VEC_PUSH(walk->arena, &visit.carried, carried);
    }
    return visit;
}

static void replace_recorded(Walk *walk, const Visit *visit, const Replacement *list, int count)
{
    Values *values = walk->values;

    for (int i = visit->first_access; i < walk->accesses.count; i++)
        VEC_EACH (subscript, walk->accesses.items[i]->subscripts)
            *subscript = value_replace(values, *subscript, list, count);
    for (int i = visit->first_context; i < walk->contexts.count; i++) {
        Context *context = walk->contexts.items[i];
        context->condition = value_replace(values, context->condition, list, count);
    }
    for (int i = visit->first_loop; i < walk->loops.count; i++) {
        Loop *loop = walk->loops.items[i];
        const Value **fields[] = {&loop->low, &loop->high, &loop->first, &loop->step};
        for (size_t j = 0; j < G_N_ELEMENTS(fields); j++)
            if (*fields[j])
                *fields[j] = value_replace(values, *fields[j], list, count);
    }
}

/* By how much an iteration raises an integer scalar; NULL for any other object. */
static const Value *step_of(Walk *walk, const Visit *visit, int which)
{
    Object *object = visit->loop->site->written.items[which];
    const Value *end = state_slot(walk, &walk->state, object)->value;

    if (!walk->state.reachable || !end || object->leaf->rank ||
        object->leaf->type->base != TYPE_INTEGER)
        return NULL;
    return value_subtract(walk->values, end, visit->carried.items[which]);
}

static const Value *value_before(Walk *walk, Visit *visit, Object *object)
{
    State inside = walk->state;

    walk->state = visit->before;
    const Value *value = object_value(walk, object);
    visit->before = walk->state;
    walk->state = inside;
    return value;
}

typedef VEC(Replacement) ReplacementList;

/* A counter whose step varies, but can be worked out, is named by an atom of its own. */
static void note_inductions(Walk *walk, const Visit *visit, const ReplacementList *solved)
{
    for (int i = 0; i < visit->carried.count; i++) {
        Object *object = visit->loop->site->written.items[i];
        const Value *step = step_of(walk, visit, i);
        if (step)
            step = value_replace(walk->values, step, solved->items, solved->count);
        if (!step || !step->computable)
            continue;
        Induction induction = {object, NULL, step};
        if (step->depth) {
            const Value *counter = value_atom(walk->values, (Atom){ATOM_COUNTER, .object = object,
                                                                   .depth = 1, .computable = true});
            replace_recorded(walk, visit,
                             &(Replacement){value_lone_atom(visit->carried.items[i]), counter}, 1);
            induction.atom = value_lone_atom(counter);
        }
        VEC_PUSH(walk->arena, &walk->trace->inductions, induction);
    }
}

/* 0 + 1 + ... + (count - 1), written so that counts which differ by a constant share an atom. */
static const Value *triangle(Values *values, const Value *count)
{
    int64_t more = count->constant;
    const Value *rest = value_offset(values, count, -more), *two = value_constant(values, 2);
    const Value *product = value_multiply(values, rest, value_offset(values, rest, -1));
    const Value *corner =
        value_multiply(values, value_constant(values, more), value_constant(values, more - 1));

    return value_add(values,
                     value_add(values, value_quotient(values, product, two),
                               value_quotient(values, corner, two)),
                     value_scale(values, rest, more));
}

/* The sum of a step over the iterations before `index`; NULL unless the step is fixed or, in an
 * inner loop, linear in the index. */
static const Value *sum_of_steps(Values *values, const Loop *loop, const Value *step,
                                 const Value *index)
{
    const Value *fixed;
    const Value *slope = value_divide(values, step, value_of_atom(values, loop->index), &fixed);
    if (fixed->depth >= loop->depth || slope->count || (slope->constant && !loop->parent))
        return NULL;
    const Value *sum = value_multiply(values, fixed, value_subtract(values, index, loop->low));
    if (!slope->constant)
        return sum;
    return value_add(values, sum,
                     value_multiply(values, slope,
                                    value_subtract(values, triangle(values, index),
                                                   triangle(values, loop->low))));
}

/* Gives closed forms to counters where it can. Returns their final values, by position. */
static const Value **solve_inductions(Walk *walk, Visit *visit)
{
    Values *values = walk->values;
    const Loop *loop = visit->loop;
    const Value **finals = ARENA_ARRAY(walk->arena, const Value *, visit->carried.count);

    const Value *trips = loop->leaves_early ? NULL : loop_trips(values, loop);
    ReplacementList solved = {0};

    for (int i = 0; i < visit->carried.count; i++) {
        const Value *step = step_of(walk, visit, i);
        const Value *risen =
            step ? sum_of_steps(values, loop, step, value_of_atom(values, loop->index)) : NULL;
        if (!risen)
            continue;
        const Value *start = value_before(walk, visit, loop->site->written.items[i]);
        VEC_PUSH(walk->arena, &solved,
                 ((Replacement){value_lone_atom(visit->carried.items[i]),
                                value_add(values, start, risen)}));
        finals[i] =
            trips ? value_add(values, start,
                              sum_of_steps(values, loop, step, value_add(values, loop->low, trips)))
                  : NULL;
    }
    if (solved.count)
        replace_recorded(walk, visit, solved.items, solved.count);
    if (loop == walk->trace->loops.items[0])
        note_inductions(walk, visit, &solved);
    return finals;
}

static void forget_changes(Walk *walk, const Visit *visit, State *state)
{
    const Loop *loop = visit->loop;

    VEC_EACH (object, loop->site->written)
        state_slot(walk, state, *object)->value =
            unknown_of_type(walk, (*object)->leaf->type, loop->depth - 1);
    /* What is left belongs to calls that have returned, or to the loop's own variable. */
    for (int i = 0; i < state->count; i++)
        if (state->slots[i].value && state->slots[i].value->depth >= loop->depth)
            state->slots[i].value =
                unknown_of_type(walk, walk->objects.items[i]->leaf->type, loop->depth - 1);
}

static bool starts_inside(const Jump *jump, const Loop *loop)
{
    return context_depth(jump->state.context) >= loop->depth;
}

/* Each jump out of the loop is taken under an unknown condition of its own. */
static void lift_jumps(Walk *walk, const Visit *visit, State *after)
{
    const Type *logical = type_intrinsic(TYPE_LOGICAL, 4);
    Jump *last = NULL;

    VEC_EACH (jump, walk->frame->jumps)
        last = starts_inside(jump, visit->loop) ? jump : last;
    VEC_EACH (jump, walk->frame->jumps) {
        if (!starts_inside(jump, visit->loop))
            continue;
        bool only_way_left = jump == last && !after->reachable;
        const Value *taken = only_way_left ? value_constant(walk->values, 1)
                                           : unknown_of_type(walk, logical, visit->loop->depth - 1);
        forget_changes(walk, visit, &jump->state);
        jump->state.context = context_guard(walk, after->context, taken);
        jump->state.weight = only_way_left ? after->weight : 0;
        if (!only_way_left)
            after->context = context_guard(walk, after->context, value_not(walk->values, taken));
    }
}

static void leave(Walk *walk, Visit *visit, bool can_run_out)
{
    Loop *loop = visit->loop;

    jumps_arrive(walk, JUMP_NEXT, loop->stmt);
    VEC_EACH (jump, walk->frame->jumps)
        loop->leaves_early |= starts_inside(jump, loop);
    const Value **finals = solve_inductions(walk, visit);
    const Value *trips = loop_trips(walk->values, loop);
    State after = visit->before;

    if (loop == walk->trace->loops.items[0])
        walk->last_iteration = state_copy(walk, &walk->state);
    forget_changes(walk, visit, &after);
    for (int i = 0; i < visit->carried.count; i++) {
        Object *object = loop->site->written.items[i];
        Slot *slot = state_slot(walk, &after, object);
        slot->value = finals[i] ? finals[i] : slot->value;
        if (trips && !trips->count && trips->constant && walk->state.reachable)
            slot->set = state_slot(walk, &walk->state, object)->set;
    }
    after.reachable = can_run_out;
    lift_jumps(walk, visit, &after);
    walk->state = after;
    walk->stmt = loop->stmt;
}

/* A bound of the loop that is the region is worked out before the region begins. */
static const Value *outermost_bound(Walk *walk, const Expr *bound, const Type *type)
{
    ReferenceList references = {0};
    bool plain = bound->type->base == TYPE_INTEGER && type->kind >= 4;

    if (!expr_is_repeatable(walk, bound))
        obstacle(walk, "a bound of the loop has side effects", "assign it to a variable first");
    expr_references(walk->arena, bound, &references);
    VEC_EACH (reference, references)
        plain &= reference->symbol && !reference->symbol->optional &&
                 !reference->symbol->is_volatile &&
                 (reference->use == USE_NONE ||
                  (!reference->expr->rank && reference->expr->type->base == TYPE_INTEGER));
    const Value *value = plain ? trace_evaluate(walk->trace, bound) : NULL;
    if (value && value->computable)
        return value;
    return value_atom(walk->values, (Atom){ATOM_GIVEN, .expr = bound, .computable = true});
}

static Selector evaluate_control(Walk *walk, const Expr *control, bool outermost)
{
    const Value *parts[3] = {0, 0, value_constant(walk->values, 1)};

    for (int i = 0; i < 3; i++) {
        const Expr *part = control->args.items[i];
        if (part)
            parts[i] = outermost ? outermost_bound(walk, part, control->base->type)
                                 : evaluate_as(walk, part, control->base->type);
    }
    return (Selector){parts[0], parts[1], parts[2], false};
}

static void walk_controls(Walk *walk, const Stmt *stmt, int remaining);

/* With a step that is not constant the variable is a product, whose range isl cannot see. */
static void confine_variable(Walk *walk, const Loop *loop, const Selector *range)
{
    Values *values = walk->values;
    const Value *variable = loop_variable_at(values, loop, value_of_atom(values, loop->index));
    const Value *rises = value_less(values, value_constant(values, 0), range->step);
    const Value *up = value_and(values, value_at_most(values, range->first, variable),
                                value_at_most(values, variable, range->last));
    const Value *down = value_and(values, value_at_most(values, range->last, variable),
                                  value_at_most(values, variable, range->first));

    walk->state.context =
        context_guard(walk, walk->state.context,
                      value_or(values, value_and(values, rises, up),
                               value_and(values, value_not(values, rises), down)));
}

/* One level of a counted loop; `remaining` more controls of the statement lie inside it. */
static void walk_counted(Walk *walk, const Stmt *stmt, const Expr *control, int remaining)
{
    Values *values = walk->values;
    const TraceRequest *request = &walk->trace->request;
    bool integer = control->base->type->base == TYPE_INTEGER;
    Selector range = evaluate_control(walk, control,
                                      stmt == request->first && stmt == request->last &&
                                          !walk_depth(walk) && !request->tolerant);
    Place variable = place_of(walk, control->base);

    walk->trace->control_varies |= walk->varying && walk_depth(walk);

    place_write(walk, &variable, control->base, range.first);
    if (walk_depth(walk) >= DEEPEST_NEST)
        obstacle(walk, "its loops nest more than " G_STRINGIFY(DEEPEST_NEST) " deep", NULL);
    if (!walk->state.reachable || walk->stopped)
        return;
    if (stmt->kind == STMT_DO && integer && !range.first->count && !range.last->count &&
        !range.step->count && selector_extent(walk, &range)->constant <= 0 && walk_depth(walk))
        return;
    Loop *loop = loop_new(walk, stmt, walk->state.context, integer ? &range : NULL);
    Visit visit = enter(walk, loop, control, stmt);
    loop->variable = variable.base->object;
    if (integer && loop->variable)
        state_slot(walk, &walk->state, loop->variable)->value =
            loop_variable_at(values, loop, value_of_atom(values, loop->index));
    else
        place_write(walk, &variable, control->base, NULL);
    if (integer && loop->parent && range.step->count && stmt->kind == STMT_DO)
        confine_variable(walk, loop, &range);
    add_cost(walk, 0.5);
    walk_controls(walk, stmt, remaining);
    leave(walk, &visit, true);
    if (!integer || !loop->variable)
        return;
    const Value *end = value_add(values, loop->low, loop_trips(values, loop));
    state_slot(walk, &walk->state, loop->variable)->value = loop_variable_at(values, loop, end);
}

static void walk_controls(Walk *walk, const Stmt *stmt, int remaining)
{
    if (remaining) {
        walk_counted(walk, stmt, stmt->items.items[remaining - 1], remaining - 1);
        return;
    }
    if (stmt->kind != STMT_DO && stmt->value)
        state_restrict(walk, &walk->state, evaluate(walk, stmt->value), 1, false);
    walk_statements(walk, stmt->body, NULL);
}

void walk_do(Walk *walk, const Stmt *stmt)
{
    walk_counted(walk, stmt, stmt->value, 0);
}

/* Its stores come after all its loads, or in any order, so none of them is certain to precede. */
void walk_concurrent(Walk *walk, const Stmt *stmt)
{
    bool masked = walk->masked;

    walk->masked |= stmt->kind == STMT_FORALL;
    walk_controls(walk, stmt, stmt->items.count);
    walk->masked = masked;
}

void walk_do_while(Walk *walk, const Stmt *stmt)
{
    Visit visit = enter(walk, loop_new(walk, stmt, walk->state.context, NULL), stmt, stmt);

    if (stmt->value) {
        const Value *goes_on = evaluate_as(walk, stmt->value, type_intrinsic(TYPE_LOGICAL, 4));
        State done = state_copy(walk, &walk->state);
        state_restrict(walk, &done, value_not(walk->values, goes_on), 0, false);
        jump_add(walk, JUMP_PAST, stmt, done);
        state_restrict(walk, &walk->state, goes_on, 1, false);
    }
    walk_statements(walk, stmt->body, NULL);
    leave(walk, &visit, false);
}

/* The sibling that holds the last jump back into the run from `head`, or NULL. */
static const Stmt *end_of_jump_loop(const FlowGraph *graph, const Stmt *head, const Stmt *limit)
{
    int reach = head->index;

    for (const Stmt *stmt = head; stmt; stmt = stmt == limit ? NULL : stmt->next) {
        reach = MAX(reach, graph->last_jump_back[stmt->index]);
        if (stmt->last_index >= reach)
            return stmt;
    }
    return NULL;
}

const Stmt *walk_jump_loop(Walk *walk, const Stmt *head, const Stmt *limit)
{
    Frame *frame = walk->frame;
    const Stmt *last = end_of_jump_loop(flow_graph_of(walk->analysis, frame->unit), head, limit);
    Stmt *marker = ARENA_NEW(walk->arena, Stmt);

    if (!last) {
        irregular_flow(walk);
        return head;
    }
    /* The head may be a loop itself, so jumps name this loop by a copy. */
    *marker = *head;
    Visit visit =
        enter(walk, loop_new(walk, marker, walk->state.context, NULL), &head->label, last);
    VEC_PUSH(walk->arena, &frame->heads, marker);
    walk_statements(walk, head, last);
    frame->heads.count--;
    jump_add(walk, JUMP_PAST, marker, walk->state);
    walk->state.reachable = false;
    leave(walk, &visit, false);
    jumps_arrive(walk, JUMP_PAST, marker);
    return last;
}
