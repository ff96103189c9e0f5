/* Walks OpenMP's constructs and the calls of its library. */
#include "analysis/regions.h"

#include "analysis/walk.h"

const Region *region_find(const Region *region, Leaf leaves, const Region *limit)
{
    for (; region && region != limit; region = region->parent)
        if (region->leaf & leaves)
            return region;
    return NULL;
}

bool region_contains(const Region *outer, const Region *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static void add_event(Walk *walk, EventKind kind, const Object *lock)
{
    if (walk->state.reachable && !walk->finished)
        VEC_PUSH(walk->arena, &walk->trace->events,
                 ((Event){kind, walk->region, walk->state.context, lock}));
}

static void forget(Walk *walk, Object *object)
{
    object_assign(walk, object, unknown_of_type(walk, object->leaf->type, walk_depth(walk)));
}

/* Other threads may have changed whatever a team shares and writes. */
static void forget_shared(Walk *walk)
{
    for (const Region *region = walk->region; region; region = region->parent) {
        const Site *site = region->leaf & LEAVES_OF_TEAM ? region->loops.items[0]->site : NULL;
        for (int i = 0; site && i < site->written.count; i++)
            forget(walk, site->written.items[i]);
    }
}

static void note_barrier(Walk *walk)
{
    add_event(walk, EVENT_BARRIER, NULL);
    forget_shared(walk);
}

static void note_polling(Walk *walk)
{
    const Loop *loop = walk->state.context ? walk->state.context->loop : NULL;

    if (loop && (!loop->high || !loop->variable) && loop->stmt)
        add_event(walk, EVENT_POLL, NULL);
    forget_shared(walk);
}

/* The walk takes one path through a region, but another thread may take none. */
static void return_to(Walk *walk, const State *before)
{
    State after = walk->state;

    walk->state = *before;
    VEC_EACH (object, walk->objects) {
        Slot *slot = state_slot(walk, &walk->state, *object);
        if (slot->value != state_slot(walk, &after, *object)->value)
            slot->value = unknown_of_type(walk, (*object)->leaf->type, walk_depth(walk));
    }
}

static const Value *value_of_clause(Walk *walk, const Expr *expr, BaseType base)
{
    bool reachable = walk->state.reachable;

    if (!expr)
        return NULL;
    if (!expr_is_resolved(expr) || expr->type->base != base)
        return unknown_of_type(walk, type_intrinsic(base, 4), walk_depth(walk));
    walk->state.reachable = false;
    const Value *value = evaluate(walk, expr);
    walk->state.reachable = reachable;
    return value;
}

static const Value *condition_of(Walk *walk, const Construct *construct, Leaf leaf)
{
    const char *name = leaf == LEAF_PARALLEL ? "parallel"
                       : leaf == LEAF_SIMD   ? "simd"
                       : leaf == LEAF_TASK   ? "task"
                                             : "taskloop";

    VEC_EACH (clause, construct->directive->directive->clauses)
        if (name_is(clause->name, "if") && clause->items.count &&
            leaf & (LEAF_PARALLEL | LEAF_SIMD | LEAVES_OF_TASK) &&
            (!clause->modifier || name_is(clause->modifier, name)))
            return value_of_clause(walk, clause->items.items[0], TYPE_LOGICAL);
    return NULL;
}

static const Value *number_of(Walk *walk, const Construct *construct, Leaf leaf)
{
    const Clause *schedule =
        construct_clause(construct, leaf == LEAF_DO ? "schedule" : "dist_schedule");
    const Expr *number =
        leaf == LEAF_SIMD     ? construct_argument(construct, "safelen")
        : leaf == LEAF_MASTER ? construct_argument(construct, "filter")
        : leaf & (LEAF_DO | LEAF_DISTRIBUTE) && schedule && schedule->items.count > 1
            ? schedule->items.items[1]
            : NULL;

    return leaf == LEAF_MASTER && !number ? value_constant(walk->values, 0)
                                          : value_of_clause(walk, number, TYPE_INTEGER);
}

static void add_dependences(Walk *walk, Region *region, const Clause *clause)
{
    bool plain = name_is(clause->modifier, "in") || name_is(clause->modifier, "out") ||
                 name_is(clause->modifier, "inout") || name_is(clause->modifier, "mutexinoutset");

    VEC_EACH (item, clause->items) {
        Dependence dependence = {.writes = !name_is(clause->modifier, "in")};
        const Symbol *root = designator_root(*item);
        if (plain && root && root->kind == SYMBOL_VARIABLE && !root->pointer &&
            expr_is_resolved(*item)) {
            walk->state.reachable = false;
            Place place = place_of(walk, *item);
            dependence.object = place_first_element(walk, &place, &dependence.subscripts);
            walk->state.reachable = true;
        }
        VEC_PUSH(walk->arena, &region->dependences, dependence);
    }
}

static Region *open_region(Walk *walk, const Construct *construct, Leaf leaf)
{
    Region *region = ARENA_NEW(walk->arena, Region);

    *region = (Region){leaf,
                       construct,
                       walk->region,
                       walk->frame->call,
                       walk->state.context,
                       .begin = walk->accesses.count,
                       .condition = condition_of(walk, construct, leaf),
                       .number = number_of(walk, construct, leaf)};
    VEC_EACH (clause, construct->directive->directive->clauses)
        if (leaf == LEAF_TASK && name_is(clause->name, "depend"))
            add_dependences(walk, region, clause);
    walk->region = region;
    add_event(walk, EVENT_REGION, NULL);
    return region;
}

static void close_region(Walk *walk, Region *region)
{
    add_event(walk, EVENT_REGION_END, NULL);
    region->end = walk->accesses.count;
    walk->region = region->parent;
}

static void start_team(Walk *walk, Region *region)
{
    Values *values = walk->values;
    const Expr *asked = construct_argument(
        region->construct, region->leaf == LEAF_TEAMS ? "num_teams" : "num_threads");
    const Value *size = value_of_clause(walk, asked, TYPE_INTEGER);

    size = size && !size->count ? size : value_opaque(values, 0);
    Selector numbers = {value_constant(values, 0), value_offset(values, size, -1),
                        value_constant(values, 1), false};
    Loop *loop = loop_new(walk, NULL, walk->state.context, &numbers);
    loop->site = site_of(walk, region->leaf == LEAF_TEAMS ? (const void *)&region->construct->last
                                                          : &region->construct->loop);
    VEC_PUSH(walk->arena, &region->loops, loop);
    walk->state.context = loop->context;
    forget_shared(walk);
    VEC_EACH (object, walk->objects)
        if (object_is_threadprivate(*object))
            forget(walk, *object);
}

/* The loops that it shares out are the first that the walk met inside it. */
static void find_loops(Walk *walk, Region *region, int first)
{
    const Expr *collapse = construct_argument(region->construct, "collapse");
    int64_t count = 1;

    if (collapse && !constant_integer(collapse, &count))
        count = MAX_RANK;
    for (int i = first; i < walk->loops.count && region->loops.count < count; i++) {
        Loop *loop = walk->loops.items[i];
        bool is_next = region->loops.count
                           ? loop->parent == region->loops.items[region->loops.count - 1]
                           : loop->stmt == region->construct->loop;
        if (is_next && loop->variable && loop->high && loop->call == region->call)
            VEC_PUSH(walk->arena, &region->loops, loop);
    }
}

static const Construct *construct_at(Walk *walk, const Stmt *stmt)
{
    const Constructs *constructs = constructs_of(walk->analysis, walk->frame->unit);

    return constructs->any && constructs->by_index[stmt->index].directive
               ? &constructs->by_index[stmt->index]
               : NULL;
}

static bool begins_section(Walk *walk, const Stmt *stmt, const Construct *sections)
{
    const Construct *construct = construct_at(walk, stmt);

    return construct && construct->parent == sections && name_is(stmt->directive->name, "section");
}

static void walk_sections(Walk *walk, const Construct *construct)
{
    for (const Stmt *first = construct->directive->next; first != construct->last;) {
        const Stmt *last = first;
        while (last->next != construct->last && !begins_section(walk, last->next, construct))
            last = last->next;
        State before = state_copy(walk, &walk->state);
        Region *section = open_region(walk, construct, LEAF_SECTION);
        walk_statements(walk, first, last);
        close_region(walk, section);
        return_to(walk, &before);
        first = last->next;
    }
}

static void walk_leaves(Walk *walk, const Construct *construct, Leaf leaves, Region **innermost)
{
    Leaf leaf = leaves & -leaves;
    State before = state_copy(walk, &walk->state);
    int first_loop = walk->loops.count;
    Region *region = open_region(walk, construct, leaf);

    if (leaf & LEAVES_OF_TEAM)
        start_team(walk, region);
    if (leaf & (LEAF_CRITICAL | LEAF_ATOMIC | LEAF_ORDERED))
        note_polling(walk);
    if (leaves != leaf) {
        walk_leaves(walk, construct, leaves & ~leaf, innermost);
    } else {
        *innermost = region;
        sharing_begin(walk, region, &before);
        if (leaf == LEAF_SECTIONS)
            walk_sections(walk, construct);
        else if (construct->last != construct->directive)
            walk_statements(walk, construct->directive->next, construct->last);
        sharing_end(walk, region);
    }
    if (leaf & LEAVES_OF_LOOP)
        find_loops(walk, region, first_loop);
    close_region(walk, region);
    return_to(walk, &before);
}

static void walk_construct(Walk *walk, const Construct *construct)
{
    Region *innermost = NULL;

    if (!walk->region->parent)
        walk->steps = 0;
    walk_leaves(walk, construct, construct->leaves, &innermost);
    walk->stmt = construct->directive;
    sharing_hand_back(walk, innermost);
    if (construct->leaves & LEAVES_WITH_BARRIER &&
        !(construct->leaves & (LEAVES_OF_TEAM | LEAF_DISTRIBUTE)) &&
        !construct_clause(construct, "nowait"))
        note_barrier(walk);
}

static void walk_standalone(Walk *walk, const Construct *construct)
{
    Name name = construct->directive->directive->name;

    if (name_is(name, "barrier")) {
        note_barrier(walk);
    } else if (name_is(name, "flush")) {
        note_polling(walk);
    } else if (name_is(name, "ordered") || name_is(name, "scan")) {
        add_event(walk, EVENT_DOACROSS, NULL);
    } else if (name_is(name, "taskwait") && construct_clause(construct, "depend")) {
        Region *wait = open_region(walk, construct, LEAF_TASK);
        wait->condition = value_constant(walk->values, 0);
        close_region(walk, wait);
    } else if (name_is(name, "taskwait")) {
        add_event(walk, EVENT_TASKWAIT, NULL);
    }
}

const Stmt *walk_openmp(Walk *walk, const Stmt *stmt)
{
    const Construct *construct = construct_at(walk, stmt);

    if (!construct)
        return stmt;
    if (construct->leaves)
        walk_construct(walk, construct);
    else
        walk_standalone(walk, construct);
    return construct->last;
}

bool openmp_follows(const Walk *walk, const Unit *callee)
{
    return walk->region->parent && !constructs_of(walk->analysis, callee)->faulty;
}

/* There a call has nothing to wait for. */
static bool is_in_childless_task(const Walk *walk)
{
    const Trace *trace = walk->trace;
    const Event *last = trace->events.count ? &trace->events.items[trace->events.count - 1] : NULL;

    return last && last->kind == EVENT_REGION && last->region == walk->region &&
           walk->region->leaf == LEAF_TASK;
}

void openmp_note_unseen(Walk *walk, const Call *call)
{
    const Summary *summary = call->callee ? summary_of(walk->analysis, call->callee) : NULL;
    bool unknown = !summary || summary->unknown || summary->in_progress;

    if ((unknown || summary->ordered) && !is_in_childless_task(walk))
        add_event(walk, EVENT_UNSEEN, NULL);
    for (int i = 0; unknown && i < walk->objects.count; i++) {
        Object *object = walk->objects.items[i];
        bool is_global = object->root->is_static && !object->owner &&
                         (object->root->storage || object->root->unit != walk->top.unit);
        if (is_global && state_slot(walk, &walk->state, object)->value)
            forget(walk, object);
    }
}

void openmp_note_output(Walk *walk, const Stmt *stmt)
{
    if (!name_is(stmt->keyword, "write"))
        return;
    VEC_EACH (item, stmt->items)
        if (designator_root(*item))
            evaluate_for_effect(walk, *item);
    VEC_EACH (specifier, stmt->specifiers)
        if (name_is((*specifier)->keyword, "unit") && designator_root(*specifier) &&
            (*specifier)->type->base == TYPE_CHARACTER) {
            Place place = place_of(walk, *specifier);
            place_write(walk, &place, *specifier, NULL);
        }
}

static Name routine_name(const Expr *expr)
{
    Name name = expr->kind == EXPR_APPLY && expr->base->kind == EXPR_NAME ? expr->base->name
                : expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC ? expr->name
                                                                          : NULL;

    return name && g_str_has_prefix(name, "omp_") && !call_target(expr) ? name : NULL;
}

bool openmp_is_library_call(const Expr *expr)
{
    return routine_name(expr) != NULL;
}

/* A task may run on any thread. */
static const Value *ask_about_team(Walk *walk, Leaf leaf, bool wants_size)
{
    const Region *team = region_find(walk->region, leaf | (wants_size ? 0 : LEAVES_OF_TASK), NULL);

    if (!team || team->leaf != leaf)
        return NULL;
    const Loop *threads = team->loops.items[0];
    return wants_size ? value_offset(walk->values, threads->high, 1)
                      : value_of_atom(walk->values, threads->index);
}

const Value *walk_library_call(Walk *walk, const Expr *call)
{
    Name name = routine_name(call);
    const Object *first = NULL;

    VEC_EACH (arg, call->args) {
        const Symbol *root = designator_root(*arg);
        Place place = root && root->kind == SYMBOL_VARIABLE ? place_of(walk, *arg) : (Place){0};
        if (place.base && g_str_has_suffix(name, "_lock"))
            first = place_first_element(walk, &place, &(ValueList){0});
        else if (place.base && g_str_has_prefix(name, "omp_get"))
            place_touch(walk, &place, *arg, USE_WRITE);
    }
    if (g_str_has_suffix(name, "_lock") && g_str_has_prefix(name, "omp_unset"))
        add_event(walk, EVENT_UNLOCK, first);
    if (g_str_has_suffix(name, "_lock") &&
        (g_str_has_prefix(name, "omp_set") || g_str_has_prefix(name, "omp_test"))) {
        add_event(walk, EVENT_LOCK, first);
        forget_shared(walk);
    }
    if (name_is(name, "omp_get_thread_num") || name_is(name, "omp_get_num_threads"))
        return ask_about_team(walk, LEAF_PARALLEL, g_str_has_suffix(name, "s"));
    if (name_is(name, "omp_get_team_num") || name_is(name, "omp_get_num_teams"))
        return ask_about_team(walk, LEAF_TEAMS, g_str_has_suffix(name, "s"));
    return NULL;
}
