/* Calls: binding dummies to actual arguments and walking the callee, or applying its summary. */
#include "analysis/walk.h"

enum { DEEPEST_CALL = 12, STEP_BUDGET = 12000, CALL_COST = 5, LOOKUP_COST = 40, UNSEEN_COST = 200 };
/* Of a routine that is taken by its summary; each costs a look at every loop round the call. */
enum { MOST_GLOBALS = 500 };

/* An actual argument, evaluated in the caller. */
typedef struct Actual {
    const Expr *expr;
    Place place; /* with no base if it is not a variable */
    const Value *value;
    bool varies;
} Actual;

static Actual evaluate_actual(Walk *walk, const Expr *expr)
{
    const Symbol *root = expr ? designator_root(expr) : NULL;

    if (!expr)
        return (Actual){0};
    if (expr->keyword && expr->keyword[0] == '%')
        blind_spot(walk, "an argument is passed with %VAL or %REF", NULL);
    if (root && root->kind == SYMBOL_VARIABLE)
        return (Actual){expr, .place = place_of(walk, expr)};
    if (expr->kind == EXPR_NAME && expr->symbol && expr->symbol->kind == SYMBOL_PROCEDURE) {
        blind_spot(walk, "a procedure is passed as an argument", NULL);
        return (Actual){0};
    }
    return (Actual){expr, .value = evaluate_as(walk, expr, expr->type)};
}

static bool is_absent(const Actual *actual)
{
    return !actual->expr ||
           (actual->place.base && actual->place.base->association == ASSOCIATION_ABSENT);
}

/* All of the array that an element belongs to. */
static Place widen(Walk *walk, const Place *place)
{
    int rank = place->last_part->rank, start = place->selectors.count - rank;
    Place whole = {place->base, .last_part = place->last_part, .partial = true};

    if (start == 0) {
        whole.selectors = place_of_whole(walk, place->base).selectors;
        return whole;
    }
    for (int i = 0; i < start; i++)
        VEC_PUSH(walk->arena, &whole.selectors, place->selectors.items[i]);
    return whole;
}

static void bind_by_shape(Walk *walk, Binding *binding)
{
    int d = 0;

    binding->association = ASSOCIATION_SHAPE;
    binding->contiguous |= place_is_contiguous(&binding->actual);
    VEC_EACH (selector, binding->actual.selectors) {
        if (!selector->step || d == binding->rank)
            continue;
        const Value *extent = binding->actual.partial ? NULL : selector_extent(walk, selector);
        if (extent)
            binding->upper[d] =
                value_add(walk->values, binding->lower[d], value_offset(walk->values, extent, -1));
        d++;
    }
}

/* An element stands for the sequence that starts there: a section with open ends. */
static bool open_element(Walk *walk, Binding *binding)
{
    Place *actual = &binding->actual;
    int rank = actual->last_part->rank, start = actual->selectors.count - rank;
    Place whole = start == 0 ? place_of_whole(walk, actual->base) : (Place){0};
    Place open = {actual->base, .last_part = actual->last_part};

    if (start > 0 && rank > 1)
        return false;
    for (int i = 0; i < actual->selectors.count; i++) {
        Selector selector = actual->selectors.items[i];
        if (i >= start) {
            selector.step = value_constant(walk->values, 1);
            const Selector *all = i < whole.selectors.count ? &whole.selectors.items[i] : NULL;
            VEC_PUSH(walk->arena, &binding->extents, all ? selector_extent(walk, all) : NULL);
            binding->from_element |=
                all && i < actual->selectors.count - 1 && selector.first != all->first;
        }
        VEC_PUSH(walk->arena, &open.selectors, selector);
    }
    *actual = open;
    return true;
}

static void bind_by_sequence(Walk *walk, Binding *binding, const Expr *expr)
{
    binding->association = ASSOCIATION_SEQUENCE;
    if (expr->rank) {
        VEC_EACH (selector, binding->actual.selectors)
            if (selector->step)
                VEC_PUSH(walk->arena, &binding->extents, selector_extent(walk, selector));
    } else if (binding->actual.partial || !open_element(walk, binding)) {
        binding->association = ASSOCIATION_UNKNOWN;
        binding->actual = widen(walk, &binding->actual);
    }
}

static bool types_agree(const Type *actual, const Type *dummy)
{
    if (actual->base == TYPE_CHARACTER && dummy->base == TYPE_CHARACTER)
        return actual->kind == dummy->kind;
    return actual->base == dummy->base && actual->kind == dummy->kind &&
           actual->derived == dummy->derived;
}

static void bind_mismatch(Walk *walk, Binding *binding, const Actual *actual)
{
    const Symbol *dummy = binding->symbol;
    bool fits = !dummy->rank && dummy->type->size != SIZE_UNKNOWN &&
                dummy->type->size <= actual->expr->type->size;

    binding->association = ASSOCIATION_UNKNOWN;
    if (!actual->place.last_part->rank && !actual->expr->rank && !fits)
        blind_spot(walk, "a scalar is passed to a dummy that is larger", NULL);
    else if (!fits && !actual->expr->rank)
        binding->actual = widen(walk, &actual->place);
}

static void bind_variable(Walk *walk, Binding *binding, const Actual *actual)
{
    const Symbol *dummy = binding->symbol;
    const Expr *expr = actual->expr;
    bool is_element = !expr->rank && actual->place.last_part->rank;
    bool agree = types_agree(expr->type, dummy->type) &&
                 (dummy->rank ? expr->rank || is_element : !expr->rank) &&
                 (dummy->shape != SHAPE_ASSUMED || dummy->rank == expr->rank);

    int64_t room = actual->place.last_part->size;

    binding->actual = actual->place;
    walk->frame->call->loose |= !agree || (room != SIZE_UNKNOWN && dummy->size > room);
    if (!agree || (dummy->type->base == TYPE_CHARACTER && dummy->type->length != SIZE_UNKNOWN &&
                   dummy->type->length != expr->type->length))
        bind_mismatch(walk, binding, actual);
    else if (!dummy->rank || dummy->shape == SHAPE_ASSUMED)
        bind_by_shape(walk, binding);
    else
        bind_by_sequence(walk, binding, expr);
}

/* The compiler packs such an argument into a temporary, and unpacks it after the call. */
static void note_packing(Walk *walk, const Symbol *dummy, const Actual *actual)
{
    bool wants_sequence = dummy->rank && (dummy->shape != SHAPE_ASSUMED || dummy->contiguous);

    if (wants_sequence && actual->expr->rank && !place_is_contiguous(&actual->place))
        place_touch(walk, &actual->place, actual->expr, USE_UPDATE);
}

static Binding *bind_value(Walk *walk, const Symbol *dummy, const Actual *actual)
{
    Binding *binding = binding_of_transient(walk, walk->frame, dummy);
    bool agree =
        types_agree(actual->expr->type, dummy->type) && !actual->expr->rank == !dummy->rank;
    const Value *value =
        actual->place.base ? place_read(walk, &actual->place, actual->expr, true) : actual->value;

    walk->frame->call->loose |= !agree;
    object_assign(walk, binding->object,
                  agree ? value : unknown_of_type(walk, dummy->type, walk_depth(walk)));
    return binding;
}

static void bind_dummy(Walk *walk, const Symbol *dummy, const Actual *actual)
{
    if (is_absent(actual)) {
        walk->frame->call->loose |= !dummy->optional;
        g_hash_table_insert(walk->frame->bindings, (gpointer)dummy,
                            binding_new(walk, dummy, ASSOCIATION_ABSENT));
        return;
    }
    if (dummy->pointer || dummy->allocatable || dummy->shape == SHAPE_ASSUMED_RANK ||
        dummy->kind != SYMBOL_VARIABLE || dummy->is_volatile) {
        blind_spot(walk, "a dummy is a pointer, allocatable, volatile or of assumed rank", NULL);
        binding_of_transient(walk, walk->frame, dummy);
        return;
    }
    walk->varying = !actual->place.base && actual->varies;
    if (!actual->place.base || dummy->by_value) {
        binding_evaluate_bounds(walk, bind_value(walk, dummy, actual));
        return;
    }
    Binding *binding = binding_new(walk, dummy, ASSOCIATION_UNKNOWN);
    binding_evaluate_bounds(walk, binding);
    bool shape_varies = walk->varying;
    bind_variable(walk, binding, actual);
    binding->actual.varies |= shape_varies || actual->place.varies;
    note_packing(walk, dummy, actual);
    if (dummy->intent == INTENT_OUT && dummy->type->derived)
        place_touch(walk, &actual->place, actual->expr, USE_WRITE);
    g_hash_table_insert(walk->frame->bindings, (gpointer)dummy, binding);
}

/* Scalars go first and adjustable arrays last, since bounds are made of the others. */
static void bind_dummies(Walk *walk, const Unit *callee, const Actual *actuals, int count)
{
    const SymbolList *dummies = &callee->scope->dummies;

    for (int i = 0; i < dummies->count; i++)
        if (dummies->items[i] && dummies->items[i]->rank)
            g_hash_table_insert(walk->frame->bindings, dummies->items[i],
                                binding_new(walk, dummies->items[i], ASSOCIATION_ABSENT));
    for (int round = 0; round < 3; round++)
        for (int i = 0; i < dummies->count; i++) {
            const Symbol *dummy = dummies->items[i];
            if (!dummy)
                continue;
            bool fixed = dummy->shape == SHAPE_ASSUMED || dummy->size != SIZE_UNKNOWN;
            if ((!dummy->rank ? 0 : fixed ? 1 : 2) == round)
                bind_dummy(walk, dummy, i < count ? &actuals[i] : &(Actual){0});
        }
    walk->frame->call->loose |= count > dummies->count;
}

static void declare_automatic_arrays(Walk *walk, const Unit *callee)
{
    VEC_EACH (symbol, callee->scope->symbols)
        if ((*symbol)->kind == SYMBOL_VARIABLE && !(*symbol)->dummy && !(*symbol)->is_static &&
            (*symbol)->shape == SHAPE_EXPLICIT && (*symbol)->size == SIZE_UNKNOWN)
            binding_evaluate_bounds(walk, binding_of_transient(walk, walk->frame, *symbol));
}

static const Value *follow(Walk *walk, Call *call, const Actual *actuals)
{
    const Unit *callee = call->callee;
    const Symbol *result = callee->scope->result;
    Frame frame = {walk->frame,
                   callee,
                   call,
                   site_of(walk, call->expr),
                   g_hash_table_new(NULL, NULL),
                   .depth = walk_depth(walk)};
    Update update = walk->update;
    const Value *value = NULL;
    int may_be_skipped = walk->may_be_skipped;
    bool varying = walk->varying;

    walk->may_be_skipped = 0;
    call->followed = true;
    call->has_statics =
        callee->tree->source->options->checks_recursion && !callee->scope->recursive;
    walk->frame = &frame;
    bind_dummies(walk, callee, actuals, call->expr->args.count);
    declare_automatic_arrays(walk, callee);
    VEC_EACH (symbol, callee->scope->symbols)
        evaluate_for_effect(walk, (*symbol)->length);
    walk_statements(walk, callee->body, NULL);
    jumps_arrive(walk, JUMP_RETURN, NULL);
    if (result && walk->state.reachable && !result->rank &&
        types_agree(call->expr->type, result->type)) {
        const Binding *binding = g_hash_table_lookup(frame.bindings, result);
        value = binding ? object_value(walk, binding->object) : NULL;
        varying |= !value || binding->object->varies;
    } else {
        varying = true;
    }
    walk->varying = varying;
    VEC_EACH (object, frame.transients)
        *state_slot(walk, &walk->state, *object) = (Slot){0};
    g_hash_table_destroy(frame.bindings);
    walk->frame = frame.caller;
    walk->stmt = call->stmt;
    walk->update = update;
    walk->may_be_skipped = may_be_skipped;
    return value;
}

static void touch_actuals(Walk *walk, const Call *call, const Actual *actuals)
{
    for (int i = 0; i < call->expr->args.count; i++) {
        const Actual *actual = &actuals[i];
        if (!actual->place.base || is_absent(actual))
            continue;
        Reference reference = {.use = USE_UPDATE, .call = call->expr, .argument = i};
        const Symbol *dummy = reference_dummy(&reference);
        bool may_run_on = !actual->expr->rank && actual->place.last_part->rank &&
                          (!dummy || dummy->rank || !types_agree(actual->expr->type, dummy->type));
        Place place = may_run_on ? widen(walk, &actual->place) : actual->place;
        if (dummy && (dummy->pointer || dummy->allocatable ||
                      (dummy->rank && !actual->expr->rank && !may_run_on)))
            blind_spot(walk, "a dummy is a pointer, allocatable or larger than its argument", NULL);
        if (dummy)
            note_packing(walk, dummy, actual);
        place_touch(walk, &place, NULL, reference_use(walk->analysis, &reference));
    }
}

static const char *called_name(Walk *walk, const Expr *call)
{
    g_autofree char *name = call->symbol ? g_ascii_strup(call->symbol->name, -1) : NULL;

    return arena_strdup(walk->arena, name ? name : "a procedure chosen at run time");
}

static int count_globals(const Summary *summary, const Unit *unit)
{
    int count = 0;

    VEC_EACH (use, summary->uses)
        count += symbol_is_global_to(use->symbol, unit);
    return count;
}

static void apply_summary(Walk *walk, Call *call, const Actual *actuals)
{
    const Summary *summary = summary_of(walk->analysis, call->callee);
    Frame frame = {walk->frame, NULL, call, .site = walk->frame->site};
    const char *name = called_name(walk, call->expr);
    bool is_vast = count_globals(summary, call->callee) > MOST_GLOBALS;

    if (summary->unknown || summary->in_progress || summary->has_pointers)
        blind_spot(walk, arena_printf(walk->arena, "what %s touches is not fully known", name),
                   NULL);
    else if (summary->ordered && !walk->in_error_branch)
        obstacle(walk, arena_printf(walk->arena, "%s does I/O or stops", name), NULL);
    if (is_vast)
        blind_spot(walk,
                   arena_printf(walk->arena, "%s reaches more than %d global variables", name,
                                MOST_GLOBALS),
                   NULL);
    call->has_statics = call->callee->tree->source->options->checks_recursion;
    touch_actuals(walk, call, actuals);
    walk->frame = &frame;
    VEC_EACH (use, summary->uses)
        if (!is_vast && symbol_is_global_to(use->symbol, call->callee)) {
            Place place = place_of_whole(walk, binding_of_name(walk, use->symbol, NULL));
            place_touch(walk, &place, NULL, use->use);
        }
    walk->frame = frame.caller;
    add_cost(walk, UNSEEN_COST);
}

/* What nothing else in a closed program defines comes from Kapok's runtime. */
static bool only_reads_banks(const Walk *walk, const Symbol *symbol)
{
    static const char *const readers[] = {"nlink", "intcha", NULL};

    const Program *program = walk->analysis->program;

    if (!symbol || symbol->kind != SYMBOL_PROCEDURE || symbol->dummy || symbol->pointer ||
        symbol->interface || !program->closed || !g_strv_contains(readers, symbol->name))
        return false;
    VEC_EACH (foreign, program->foreign_symbols)
        if (g_str_has_prefix(*foreign, symbol->name))
            return false;
    return true;
}

static void call_bank_reader(Walk *walk, Call *call, const Actual *actuals)
{
    call->reads_banks = true;
    for (int i = 0; i < call->expr->args.count; i++)
        if (actuals[i].place.base)
            place_touch(walk, &actuals[i].place, NULL, USE_READ);
    add_cost(walk, LOOKUP_COST);
}

static void call_foreign(Walk *walk, const Call *call, const Actual *actuals)
{
    const Symbol *symbol = call->expr->symbol;
    bool closed = walk->analysis->program->closed;
    bool external = symbol && symbol->kind == SYMBOL_PROCEDURE && !symbol->dummy &&
                    !symbol->pointer && !symbol->definition;
    int known = walk->trace->obstacles.count;

    if (external && g_str_has_prefix(symbol->name, "kapok_ol2_"))
        blind_spot(walk, "OL/2 statements run in order, each sharing its own arithmetic", NULL);
    else if (!external || !closed || !walk->trace->request.trusts_calls)
        blind_spot(walk,
                   arena_printf(walk->arena, "the source of %s is not known",
                                called_name(walk, call->expr)),
                   !external ? NULL
                   : closed
                       ? "if its calls may run at the same time, put CSRD$PARALLEL before the loop"
                       : "name all the program's files, or link it with Kapok");
    if (walk->trace->obstacles.count > known)
        walk->trace->obstacles.items[known].is_foreign_call = true;
    if (designator_root(call->expr->base)) {
        Place passed =
            place_of_whole(walk, binding_of_name(walk, designator_root(call->expr->base), NULL));
        place_touch(walk, &passed, NULL, USE_UPDATE);
    }
    touch_actuals(walk, call, actuals);
    add_cost(walk, UNSEEN_COST);
}

static bool can_follow(const Walk *walk, const Call *call)
{
    int depth = 0;

    for (const Frame *frame = walk->frame; frame; frame = frame->caller, depth++)
        if (frame->unit == call->callee)
            return false;
    VEC_EACH (arg, call->expr->args)
        if (*arg && (*arg)->rank && call->callee->scope->elemental)
            return false;
    return depth < DEEPEST_CALL && walk->steps < STEP_BUDGET &&
           !g_hash_table_contains(walk->too_hard, call->callee) &&
           !summary_of(walk->analysis, call->callee)->acts_unseen;
}

const Value *walk_call(Walk *walk, const Expr *expr)
{
    Actual *actuals = ARENA_ARRAY(walk->arena, Actual, expr->args.count);
    Call *call = ARENA_NEW(walk->arena, Call);

    if (walk->finished)
        return NULL;
    for (int i = 0; i < expr->args.count; i++) {
        bool varying = walk->varying;
        walk->varying = false;
        actuals[i] = evaluate_actual(walk, expr->args.items[i]);
        actuals[i].varies = walk->varying;
        walk->varying |= varying;
    }
    if (walk->stopped || !walk->state.reachable)
        return NULL;
    *call = (Call){expr,
                   walk->stmt,
                   walk->frame->call,
                   call_target(expr),
                   walk->state.context,
                   .loose = walk->masked,
                   .in_error_branch = walk->in_error_branch};
    VEC_PUSH(walk->arena, &walk->trace->calls, call);
    add_cost(walk, CALL_COST);
    if (call->callee && call->callee->scope->result && call->callee->scope->result->pointer)
        blind_spot(walk, "a function returns a pointer", NULL);
    if (call_has_static_length(expr))
        obstacle(walk, "the compiler keeps the length of a function's result in static storage",
                 "return the string through an argument");
    if (walk->may_be_skipped && !expr_is_repeatable(walk, expr))
        obstacle(walk, "a function with side effects need not be called in .AND., .OR. or MERGE",
                 "call it in a statement of its own");
    if (call->callee && can_follow(walk, call) &&
        (!walk->region || openmp_follows(walk, call->callee)))
        return follow(walk, call, actuals);
    if (walk->region)
        openmp_note_unseen(walk, call);
    if (call->callee)
        apply_summary(walk, call, actuals);
    else if (only_reads_banks(walk, expr->symbol))
        call_bank_reader(walk, call, actuals);
    else
        call_foreign(walk, call, actuals);
    walk->varying = true;
    return NULL;
}

void bind_selector(Walk *walk, const Symbol *name, const Expr *selector)
{
    Actual actual = evaluate_actual(walk, selector);

    if (!actual.place.base) {
        Binding *binding = binding_of_transient(walk, walk->frame, name);
        object_assign(walk, binding->object, actual.value);
        return;
    }
    Binding *binding = binding_new(walk, name, ASSOCIATION_SHAPE);
    bool keeps_bounds = selector->kind != EXPR_ELEMENT && actual.place.last_part->rank;
    int d = 0;
    binding->actual = actual.place;
    VEC_EACH (range, actual.place.selectors)
        if (range->step && d < binding->rank)
            binding->lower[d++] = keeps_bounds ? range->first : value_constant(walk->values, 1);
    bind_by_shape(walk, binding);
    g_hash_table_insert(walk->frame->bindings, (gpointer)name, binding);
}
