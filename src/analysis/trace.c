/* Runs the walk until it settles, and answers questions about the finished trace. */
#include "analysis/flow.h"
#include "analysis/regions.h"
#include "analysis/walk.h"

/* A walk copies its state at each branch, so its cost grows faster than the region's length. */
enum { MOST_PASSES = 16, LONGEST_REGION = 12000 };

static guint hash_site(gconstpointer key)
{
    const Site *site = key;

    return g_direct_hash(site->caller) * 31 + g_direct_hash(site->node);
}

static gboolean same_site(gconstpointer left_key, gconstpointer right_key)
{
    const Site *left = left_key, *right = right_key;

    return left->caller == right->caller && left->node == right->node;
}

static guint hash_access(gconstpointer key)
{
    const Access *access = key;
    guint hash =
        g_direct_hash(access->context) * 31 + (guint)access->object->slot * 2 + access->writes;

    VEC_EACH (subscript, access->subscripts)
        hash = hash * 31 + (guint)(*subscript)->id;
    return hash;
}

static gboolean same_access(gconstpointer left_key, gconstpointer right_key)
{
    const Access *left = left_key, *right = right_key;
    bool same = left->object == right->object && left->context == right->context &&
                left->region == right->region && left->epoch == right->epoch &&
                left->writes == right->writes && left->certain == right->certain &&
                left->reduction == right->reduction && left->reshaped == right->reshaped &&
                left->subscripts.count == right->subscripts.count;

    for (int i = 0; same && i < left->subscripts.count; i++)
        same = left->subscripts.items[i] == right->subscripts.items[i];
    return same;
}

static void begin_pass(Walk *walk)
{
    Trace *trace = walk->trace;

    walk->pass++;
    walk->again = walk->varying = trace->control_varies = false;
    walk->steps = walk->top.jumps.count = 0;
    walk->accesses.count = walk->contexts.count = walk->loops.count = walk->safe_loads.count = 0;
    walk->state = (State){.weight = 1, .reachable = true};
    walk->last_iteration = (State){0};
    walk->update = (Update){0};
    walk->region = trace->request.follows_openmp ? ARENA_NEW(walk->arena, Region) : NULL;
    trace->events.count = 0;
    trace->loops.count = trace->calls.count = trace->obstacles.count = 0;
    trace->assumptions.count = trace->inductions.count = trace->error_branches.count = 0;
    g_hash_table_remove_all(walk->top.bindings);
    g_hash_table_remove_all(walk->known_accesses);
    g_hash_table_remove_all(trace->reached);
}

static void finish(Walk *walk)
{
    Trace *trace = walk->trace;
    bool *always_set = ARENA_ARRAY(walk->arena, bool, walk->objects.count);

    walk->finished = true;
    trace->settled = !walk->again;
    VEC_EACH (object, walk->objects) {
        if ((*object)->pass != walk->pass || (*object)->transient)
            continue;
        (*object)->id = trace->objects.count;
        always_set[(*object)->id] = state_slot(walk, &walk->last_iteration, *object)->set;
        VEC_PUSH(walk->arena, &trace->objects, *object);
    }
    trace->always_set = always_set;
    VEC_EACH (access, walk->accesses) {
        Object *object = (*access)->object;
        VEC_PUSH(walk->arena, &object->accesses, *access);
        object->written |= (*access)->writes;
        object->read |= !(*access)->writes;
    }
}

static void check_entry(Walk *walk)
{
    const TraceRequest *request = &walk->trace->request;
    const Stmt *intruder = NULL;

    if (request->first->source && request->last && request->last->source && !request->whole_routine)
        intruder = flow_jump_into(walk->analysis, request->unit, request->first, request->last);
    walk->stmt = intruder ? intruder : request->first;
    if (intruder)
        irregular_flow(walk);
}

static bool is_too_long(const TraceRequest *request)
{
    return !request->tolerant && request->last &&
           request->last->last_index - request->first->index > LONGEST_REGION;
}

Trace *trace_region(Analysis *analysis, Arena *arena, TraceRequest request)
{
    Trace *trace = ARENA_NEW(arena, Trace);
    Walk *walk = ARENA_NEW(arena, Walk);

    *trace = (Trace){
        request,     analysis, arena, values_new(arena), .reached = g_hash_table_new(NULL, NULL),
        .walk = walk};
    *walk = (Walk){trace,
                   analysis,
                   arena,
                   trace->values,
                   .top = {.unit = request.unit, .bindings = g_hash_table_new(NULL, NULL)},
                   .frame = &walk->top,
                   .variables = g_hash_table_new(NULL, NULL),
                   .transients = g_hash_table_new(NULL, NULL),
                   .sites = g_hash_table_new(hash_site, same_site),
                   .too_hard = g_hash_table_new(NULL, NULL),
                   .known_accesses = g_hash_table_new(hash_access, same_access)};
    do {
        begin_pass(walk);
        check_entry(walk);
        if (is_too_long(&request))
            blind_spot(walk, "it has more than 12,000 statements", NULL);
        else
            walk_statements(walk, request.first, request.last);
        trace->steps += walk->steps;
    } while (walk->again && !walk->stopped && walk->pass < MOST_PASSES);
    if (walk->again && !walk->stopped)
        VEC_PUSH(arena, &trace->obstacles,
                 ((Obstacle){request.first, .what = "it is too intricate to follow",
                             .hides_accesses = true}));
    finish(walk);
    return trace;
}

void trace_free(Trace *trace)
{
    Walk *walk = trace->walk;

    g_hash_table_destroy(walk->top.bindings);
    g_hash_table_destroy(walk->variables);
    g_hash_table_destroy(walk->transients);
    g_hash_table_destroy(walk->sites);
    g_hash_table_destroy(walk->too_hard);
    g_hash_table_destroy(walk->known_accesses);
    g_hash_table_destroy(trace->reached);
    values_free(trace->values);
}

bool trace_is_generated(const Trace *trace)
{
    VEC_EACH (object, trace->objects)
        if ((*object)->root->generated)
            return true;
    return false;
}

static const Value *evaluate_at_start(Walk *walk, const Expr *expr, const Claim *claim)
{
    State state = walk->state;
    Frame *frame = walk->frame;

    /* In a state that cannot be reached nothing is recorded. */
    walk->state = (State){0};
    walk->frame = &walk->top;
    const Value *value = claim ? evaluate_claim(walk, claim) : evaluate(walk, expr);
    walk->state = state;
    walk->frame = frame;
    return value;
}

void trace_discard(Trace *trace)
{
    Arena *arena = trace->arena;

    trace_free(trace);
    arena_free(arena);
}

const Value *trace_evaluate(Trace *trace, const Expr *expr)
{
    return evaluate_at_start(trace->walk, expr, NULL);
}

const Value *trace_evaluate_claim(Trace *trace, const Claim *claim)
{
    return evaluate_at_start(trace->walk, NULL, claim);
}

Object *trace_find_symbol(const Trace *trace, const Symbol *symbol)
{
    Object *object =
        g_hash_table_lookup(trace->walk->variables, symbol_place(trace->analysis, symbol));

    return object && object->id >= 0 ? object : NULL;
}

Object *trace_find_object(const Trace *trace, const Expr *designator)
{
    const Symbol *root = designator_root(designator);
    Object *whole = root ? trace_find_symbol(trace, root) : NULL;

    for (int i = 0; root && !whole && root->type->derived && i < trace->objects.count; i++) {
        Object *object = trace->objects.items[i];
        if (object->path && path_begins_with(designator, object->path))
            return object;
    }
    return whole;
}

static bool passes_pointer(const Object *object)
{
    for (const Expr *part = object->path; part && part->kind == EXPR_COMPONENT; part = part->base)
        if (part->symbol->pointer)
            return true;
    return false;
}

bool objects_may_overlap(const Trace *trace, const Object *left, const Object *right)
{
    if (passes_pointer(left) || passes_pointer(right)) {
        const Object *other = passes_pointer(left) ? right : left;
        return passes_pointer(other) || other->root->dummy || symbol_may_have_alias(other->root);
    }
    return left->root != right->root &&
           !origins_are_apart(trace->analysis, left->root, right->root);
}

bool object_is_threadprivate(const Object *object)
{
    const Symbol *root = object->root;

    return root->threadprivate || (root->storage && root->storage->threadprivate);
}

const char *object_name(Arena *arena, const Object *object)
{
    const char *name =
        object->designator && !object->path ? object->designator->name : object->leaf->name;

    for (const Expr *part = object->path ? object->path->base : NULL; part; part = part->base)
        name = arena_printf(arena, "%s%%%s", part->name, name);
    g_autofree char *upper = g_ascii_strup(name, -1);
    return arena_strdup(arena, upper);
}

const Stmt *call_outermost_stmt(const Call *call, const Stmt *stmt)
{
    for (; call; call = call->caller)
        stmt = call->stmt;
    return stmt;
}

const Value *loop_trips(Values *values, const Loop *loop)
{
    if (!loop->high)
        return NULL;
    const Value *span = value_subtract(values, loop->high, loop->low);
    const Value *least = span->depth ? value_range(values, span, 0).low : NULL;
    if (least && !least->count && least->constant >= -1)
        return value_offset(values, span, 1);
    return value_max(values, value_offset(values, span, 1), value_constant(values, 0));
}

const Value *loop_variable_at(Values *values, const Loop *loop, const Value *index)
{
    const Value *done = value_subtract(values, index, loop->low);

    return value_add(values, loop->first, value_multiply(values, loop->step, done));
}

const Value *object_extent(Values *values, const Object *object, int dimension)
{
    if (!object->upper[dimension])
        return NULL;
    return value_offset(
        values, value_subtract(values, object->upper[dimension], object->lower[dimension]), 1);
}

int context_depth(const Context *context)
{
    return context && context->loop ? context->loop->depth : 0;
}

const Context *context_common(const Context *left, const Context *right)
{
    while (left != right) {
        if (!left || !right)
            return NULL;
        if (left->length >= right->length)
            left = left->parent;
        else
            right = right->parent;
    }
    return left;
}

bool access_is_exact(const Access *access)
{
    VEC_EACH (subscript, access->subscripts)
        if (!value_is_affine(*subscript, 0))
            return false;
    for (const Context *link = access->context; link; link = link->parent) {
        const Loop *loop = link->loop;
        if (link->condition ? !value_is_affine(link->condition, 0)
                            : !loop->high || loop->leaves_early || !value_is_affine(loop->low, 0) ||
                                  !value_is_affine(loop->high, 0))
            return false;
    }
    return access->certain;
}

const Value *object_offset(Values *values, const Object *object, const Value *const *subscripts)
{
    const Value *offset = value_constant(values, 0);

    for (int d = object->leaf->rank - 1; d >= 0; d--) {
        if (d < object->leaf->rank - 1)
            offset = value_multiply(values, offset, object_extent(values, object, d));
        offset = value_add(values, offset, value_subtract(values, subscripts[d], object->lower[d]));
    }
    return offset;
}
