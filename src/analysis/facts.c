/* Gives each variable of a loop its class. */
#include "analysis/facts.h"

#include "analysis/reduction.h"
#include "syntax/directive.h"

/* An ordered sum pays if each term takes this many additions to compute. */
enum { LEAST_COST_OF_TERM = 14, USUAL_TRIPS = 50 };

static const Claim *claim_for(const LoopFacts *facts, const Object *object, ClaimKind kind)
{
    return advice_claim(&facts->advice, kind, object->root);
}

static bool is_floating(const Object *object)
{
    return object->leaf->type->base == TYPE_REAL || object->leaf->type->base == TYPE_COMPLEX;
}

/* The kind of update that every access is part of, or REDUCE_NONE. */
static ReductionKind common_reduction(const Object *object)
{
    ReductionKind kind = object->accesses.items[0]->reduction;

    VEC_EACH (access, object->accesses)
        if (!kind || (*access)->reduction != kind ||
            !type_equal((*access)->expr->type, object->leaf->type))
            return REDUCE_NONE;
    return kind;
}

static double usual_runs(const LoopFacts *facts, const Loop *loop)
{
    if (loop == facts->loop)
        return 1;
    const Value *trips = loop_trips(facts->trace->values, loop);
    return usual_runs(facts, loop->parent) * loop->weight *
           (trips && !trips->count ? (double)trips->constant : USUAL_TRIPS);
}

double facts_usual_cost(const LoopFacts *facts, const Loop *loop)
{
    double cost = loop->cost * usual_runs(facts, loop);

    VEC_EACH (child, loop->children)
        cost += facts_usual_cost(facts, *child);
    return cost;
}

/* Whether all the loop's floating sums together are light beside the rest of its work. */
static bool ordering_pays(const LoopFacts *facts)
{
    double terms = 0;

    VEC_EACH (variable, facts->trace->objects) {
        bool ordered = facts->variables[(*variable)->id].category == CLASS_ORDERED_SUM;
        for (int i = 0; ordered && i < (*variable)->accesses.count; i++) {
            const Access *access = (*variable)->accesses.items[i];
            if (access->writes)
                terms += usual_runs(facts, access->context->loop) *
                         (access->context->condition ? 0.5 : 1);
        }
    }
    return facts_usual_cost(facts, facts->loop) >= LEAST_COST_OF_TERM * terms;
}

static bool terms_can_be_logged(const LoopFacts *facts, const Object *object)
{
    VEC_EACH (access, object->accesses)
        if ((*access)->call || (*access)->expr->rank ||
            trace_find_object(facts->trace, (*access)->expr) != object)
            return false;
    return !facts->options.plain_clauses && !facts->trace->error_branches.count;
}

static bool is_reduction(LoopFacts *facts, Variable *variable)
{
    const Object *object = variable->object;
    ReductionKind kind = common_reduction(object);
    const Claim *claim = claim_for(facts, object, CLAIM_REDUCTION);
    bool rounds = is_floating(object) && (kind == REDUCE_SUM || kind == REDUCE_PRODUCT);

    if (!kind)
        return false;
    variable->reduction = kind;
    variable->directive = rounds && !facts->options.regroups && claim ? claim->directive : NULL;
    if (!rounds || facts->options.regroups || claim)
        variable->category = CLASS_REDUCTION;
    else if (kind == REDUCE_SUM && terms_can_be_logged(facts, object))
        variable->category = CLASS_ORDERED_SUM;
    return variable->category != CLASS_CARRIED;
}

static bool is_induction(const LoopFacts *facts, Variable *variable)
{
    VEC_EACH (induction, facts->trace->inductions)
        if (induction->object == variable->object) {
            variable->category = CLASS_INDUCTION;
            variable->induction = induction;
            variable->last_value =
                object_is_live_after(facts->trace, variable->object) ? LAST_ITERATION : LAST_UNUSED;
        }
    return variable->induction != NULL;
}

/* Whether the expression's value follows from the DO variable and what the loop leaves alone. */
static bool follows_from_index(const LoopFacts *facts, const Expr *expr)
{
    ReferenceList references = {0};

    expr_references(facts->trace->arena, expr, &references);
    VEC_EACH (reference, references) {
        const Object *object =
            reference->symbol ? trace_find_object(facts->trace, reference->expr) : NULL;
        if (!object || (object->written && object != facts->loop->variable))
            return false;
    }
    return true;
}

static bool is_wrap_around(const LoopFacts *facts, Variable *variable)
{
    const Access *only = NULL;

    VEC_EACH (access, variable->object->accesses) {
        if ((*access)->writes && only)
            return false;
        only = (*access)->writes ? *access : only;
    }
    if (!only || only->call || only->context != facts->loop->context || !only->certain ||
        only->stmt->kind != STMT_ASSIGN || only->stmt->target != only->expr ||
        only->stmt->parent != facts->loop->stmt || !follows_from_index(facts, only->stmt->value))
        return false;
    variable->category = CLASS_WRAP_AROUND;
    variable->assignment = only->stmt;
    variable->first_value = true;
    variable->last_value = LAST_ITERATION;
    return true;
}

static bool is_private(LoopFacts *facts, Variable *variable, Blocker *blocker)
{
    int known = facts->tests.count;

    if (privacy_is_possible(facts, variable, blocker) &&
        privacy_keeps_last_value(facts, variable, blocker)) {
        variable->category = CLASS_PRIVATE;
        return true;
    }
    facts->tests.count = known;
    variable->first_value = false;
    variable->last_value = LAST_UNUSED;
    return false;
}

/* The directive that says that no two iterations meet in the object, or NULL. Outside CSRD$, work
 * space that no list names may have been private by AUTOSCOPE, TASKCOMMON or a linker's flag. */
static const Stmt *voucher_for(const LoopFacts *facts, const Object *object)
{
    const Claim *claim = claim_for(facts, object, CLAIM_INDEPENDENT);
    const Stmt *parallel = facts->advice.parallel;

    if (parallel &&
        (parallel->directive->dialect == DIALECT_CSRD || object_is_scalar(object) ||
         claim_for(facts, object, CLAIM_PRIVATE) || !object_looks_like_scratch(facts, object)))
        return parallel;
    return claim ? claim->directive : NULL;
}

/* The directive that makes a test needless: IP(I + c) differs for each I if IP is a permutation. */
static const Stmt *voucher_for_test(const LoopFacts *facts, const Test *test)
{
    const Atom *load = test->value->count == 1 ? test->value->terms[0].atom : NULL;
    bool by_index = test->kind == TEST_DISTINCT && load && load->kind == ATOM_LOAD &&
                    load->count == 2 && !load->args[0]->depth && load->args[1]->count == 1 &&
                    load->args[1]->terms[0].atom == facts->loop->index;
    const Claim *claim = by_index ? claim_for(facts, load->object, CLAIM_PERMUTATION) : NULL;

    return claim ? claim->directive : voucher_for(facts, test->object);
}

/* Iterations are expected to meet in what a directive lists, so a survey of them would fail. */
static bool is_surveyed_in_vain(const LoopFacts *facts, const Object *object, int first_test)
{
    bool surveyed = false;

    for (int i = first_test; i < facts->tests.count; i++)
        surveyed |= facts->tests.items[i].kind != TEST_ONCE;
    return surveyed &&
           (claim_for(facts, object, CLAIM_PRIVATE) || claim_for(facts, object, CLAIM_REDUCTION) ||
            claim_for(facts, object, CLAIM_LAST_VALUE));
}

static bool is_shared(LoopFacts *facts, Variable *variable, Blocker *blocker)
{
    int kept = facts->tests.count;

    if (!dependence_is_absent(facts, variable->object, blocker) ||
        is_surveyed_in_vain(facts, variable->object, kept)) {
        facts->tests.count = kept;
        return false;
    }
    /* A directive spares the tests that would have to look at every iteration. */
    for (int i = kept; i < facts->tests.count; i++) {
        const Test *test = &facts->tests.items[i];
        const Stmt *voucher = test->kind == TEST_ONCE ? NULL : voucher_for_test(facts, test);
        if (voucher)
            variable->directive = voucher;
        else
            facts->tests.items[kept++] = *test;
    }
    facts->tests.count = kept;
    variable->category = CLASS_SHARED;
    return true;
}

bool object_looks_like_scratch(const LoopFacts *facts, const Object *object)
{
    VEC_EACH (access, object->accesses) {
        bool follows = false;
        VEC_EACH (subscript, (*access)->subscripts)
            follows |= value_mentions(*subscript, facts->loop->index);
        if ((*access)->writes && !follows)
            return true;
    }
    return false;
}

static bool can_prove_class(LoopFacts *facts, Variable *variable, Blocker *blocker)
{
    const Object *object = variable->object;
    Blocker of_copy = {0};

    if (object_is_scalar(object))
        return is_reduction(facts, variable) || is_induction(facts, variable) ||
               is_private(facts, variable, blocker) || is_wrap_around(facts, variable);
    if (is_shared(facts, variable, blocker) || is_reduction(facts, variable))
        return true;
    if (!object_looks_like_scratch(facts, object) && !claim_for(facts, object, CLAIM_PRIVATE))
        return false;
    if (is_private(facts, variable, &of_copy))
        return true;
    if (of_copy.source) {
        bool proven = blocker->proven && (of_copy.proven || !of_copy.sink);
        *blocker = of_copy;
        blocker->proven = proven;
    }
    return false;
}

/* Whether every write goes to the whole or to one of the elements that PRIVATE lists. */
static bool writes_are_claimed(const LoopFacts *facts, const Object *object)
{
    VEC_EACH (access, object->accesses) {
        bool claimed = !(*access)->writes;
        VEC_EACH (claim, facts->advice.claims)
            claimed |= claim->kind == CLAIM_PRIVATE && claim_covers(claim, object->root) &&
                       (claim->expr->kind != EXPR_ELEMENT || claim->expr->rank ||
                        exprs_are_same(claim->expr, (*access)->expr));
        if (!claimed)
            return false;
    }
    return true;
}

static bool is_read_by_own_statements(const Object *object)
{
    VEC_EACH (access, object->accesses)
        if (!(*access)->writes && (*access)->expr)
            return true;
    return false;
}

static bool is_copyable(const Object *object)
{
    return !object->leaf->type->derived || !object->leaf->type->derived->has_allocatables;
}

/* What cannot be proved either way is as the directive says. */
static bool can_trust_class(LoopFacts *facts, Variable *variable, Blocker *blocker)
{
    const Object *object = variable->object;
    const Claim *private = claim_for(facts, object, CLAIM_PRIVATE);
    const Stmt *voucher = voucher_for(facts, object);
    bool carries_value = blocker->proven && blocker->sink && !blocker->sink->writes;
    bool is_update = common_reduction(object) && object_is_scalar(object);

    if (!voucher)
        return false;
    if (private ? carries_value : blocker->proven || is_update) {
        blocker->directive = private ? private->directive : voucher;
        return false;
    }
    if (private ? !writes_are_claimed(facts, object) || !is_copyable(object)
                : claim_for(facts, object, CLAIM_REDUCTION) ||
                      claim_for(facts, object, CLAIM_LAST_VALUE))
        return false;
    bool copied = private || (object_is_scalar(object) && is_read_by_own_statements(object));
    variable->directive = private ? private->directive : voucher;
    variable->category = copied ? CLASS_PRIVATE : CLASS_SHARED;
    variable->first_value = copied;
    if (copied && !privacy_keeps_last_value(facts, variable, &(Blocker){0}))
        variable->last_value = LAST_ITERATION;
    return true;
}

static const char *at_line(Arena *arena, const Access *access)
{
    Position position = stmt_position(access->stmt);

    if (!access->call)
        return arena_printf(arena, "line %d", position.line);
    return arena_printf(arena, "%s:%d (called at line %d)", position.file, position.line,
                        stmt_position(call_outermost_stmt(access->call, access->stmt)).line);
}

static void describe(const LoopFacts *facts, Blocker *blocker)
{
    Arena *arena = facts->trace->arena;
    const Object *object = blocker->object;
    const char *name = object_name(arena, object);
    const char *how = blocker->proven ? "is" : "may be";

    if (!blocker->source) {
        blocker->reason = arena_printf(arena, "%s cannot be copied for each thread", name);
    } else if (facts->variables[object->id].reduction) {
        blocker->reason = arena_printf(
            arena, "%s is a floating-point %s (%s): another order would round differently", name,
            facts->variables[object->id].reduction == REDUCE_SUM ? "sum" : "product",
            at_line(arena, blocker->source));
        blocker->remedy = arena_printf(
            arena, "allow that with --roundoff=1, or CSRD$REDUCTION %s in the loop", name);
        blocker->cure = CURE_REGROUP;
    } else if (!blocker->sink) {
        blocker->reason = arena_printf(
            arena,
            "%s may be needed after the loop, and the last iteration may not set all that %s does",
            name, at_line(arena, blocker->source));
        blocker->remedy =
            arena_printf(arena, "if it is not needed, put CSRD$PRIVATE %s in the loop", name);
        blocker->cure = CURE_UNUSED;
    } else {
        blocker->reason = arena_printf(arena, "%s, written at %s, %s %s at %s by another iteration",
                                       name, at_line(arena, blocker->source), how,
                                       blocker->sink->writes ? "written again" : "read",
                                       at_line(arena, blocker->sink));
        bool scratch = object_looks_like_scratch(facts, object) &&
                       (object_is_scalar(object) || blocker->sink->order > blocker->source->order);
        blocker->cure = blocker->proven ? CURE_NONE : scratch ? CURE_SCRATCH : CURE_INDEPENDENT;
        blocker->remedy =
            blocker->proven
                ? arena_printf(arena,
                               "rewrite the loop so that no iteration uses the %s of another", name)
            : scratch
                ? arena_printf(
                      arena,
                      "if each iteration sets what it reads, put CSRD$PRIVATE %s in the loop", name)
                : "if no two iterations meet there, put CSRD$PARALLEL before the loop";
    }
}

static void add_blocker(LoopFacts *facts, Blocker blocker)
{
    if (!blocker.reason)
        describe(facts, &blocker);
    VEC_PUSH(facts->trace->arena, &facts->blockers, blocker);
}

static void check_bounds(LoopFacts *facts, const Object *object)
{
    Arena *arena = facts->trace->arena;
    const Access *overrun = bounds_add_tests(facts->trace, object, &facts->tests);

    if (overrun && !facts->advice.parallel)
        add_blocker(facts,
                    (Blocker){arena_printf(arena, "%s at %s may run past the end of a column",
                                           object_name(arena, object), at_line(arena, overrun)),
                              "declare the array with the shape that it is used in, or put "
                              "CSRD$PARALLEL before the loop",
                              object, overrun, .cure = CURE_INDEPENDENT});
}

static void give_up_on(LoopFacts *facts, Variable *variable, Blocker blocker)
{
    if (facts->options.goes_further && further_classify(facts, variable, &blocker))
        return;
    facts->might_go_further |= !facts->blockers.count && further_may_help(facts, &blocker);
    add_blocker(facts, blocker);
}

static void classify(LoopFacts *facts, Variable *variable)
{
    const Object *object = variable->object;
    Blocker blocker = {0};

    if (object == facts->loop->variable) {
        variable->category = CLASS_PRIVATE;
        variable->last_value =
            object_is_live_after(facts->trace, object) ? LAST_ITERATION : LAST_UNUSED;
        return;
    }
    variable->category = CLASS_CARRIED;
    if (object->has_fixed_loads && is_shared(facts, variable, &blocker))
        return;
    if (object->has_fixed_loads) {
        blocker.object = object;
        add_blocker(facts, blocker);
        return;
    }
    bool classified = can_prove_class(facts, variable, &blocker);
    blocker.object = object;
    if (!classified && !can_trust_class(facts, variable, &blocker))
        give_up_on(facts, variable, blocker);
    else if (variable->category != CLASS_REDUCTION && variable->category != CLASS_ORDERED_SUM)
        variable->reduction = REDUCE_NONE;
}

static bool goes_on(const LoopFacts *facts)
{
    return !facts->blockers.count || facts->options.exhaustive;
}

/* Whatever else an IF that keeps a maximum assigns must go with the winner. */
static bool adopt_companions(LoopFacts *facts, const Variable *leader)
{
    VEC_EACH (access, leader->object->accesses)
        for (const Stmt *stmt = (*access)->writes ? (*access)->stmt->parent->body : NULL; stmt;
             stmt = stmt->next) {
            Object *object = trace_find_object(facts->trace, stmt->target);
            if (object == leader->object)
                continue;
            if (!object || object->read || leader->object->accesses.count != 2 ||
                object->accesses.count != 1)
                return false;
            facts->variables[object->id] =
                (Variable){object, CLASS_PRIVATE, .last_value = LAST_WITH_WINNER, .leader = leader};
        }
    return true;
}

static void check_reductions(LoopFacts *facts)
{
    bool pays = ordering_pays(facts);

    for (int id = 0; id < facts->trace->objects.count; id++) {
        Variable *variable = &facts->variables[id];
        const AccessList *accesses = &variable->object->accesses;
        bool compares =
            variable->category == CLASS_REDUCTION && reduction_compares(variable->reduction);
        if (!(compares ? !adopt_companions(facts, variable)
                       : variable->category == CLASS_ORDERED_SUM && !pays))
            continue;
        variable->category = CLASS_CARRIED;
        variable->reduction = compares ? REDUCE_NONE : variable->reduction;
        give_up_on(facts, variable,
                   (Blocker){.object = variable->object,
                             .source = accesses->items[1],
                             .sink = accesses->items[0]});
    }
}

static void classify_all(LoopFacts *facts)
{
    const ObjectList *objects = &facts->trace->objects;

    /* Scalars are the quicker to judge. */
    for (int scalars = 1; scalars >= 0; scalars--) {
        VEC_EACH (object, *objects)
            if ((*object)->written && object_is_scalar(*object) == scalars && goes_on(facts))
                classify(facts, &facts->variables[(*object)->id]);
        if (goes_on(facts) && (!scalars || !facts->options.exhaustive))
            check_reductions(facts);
    }
    VEC_EACH (object, *objects)
        if ((*object)->written && goes_on(facts) && !facts->variables[(*object)->id].in_turn)
            check_bounds(facts, *object);
    if (facts->turn && goes_on(facts) && !further_settle(facts))
        add_blocker(facts, (Blocker){"its iterations cannot overlap", .stmt = facts->turn});
}

bool value_mentions_written_object(const Value *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (atom->kind == ATOM_START && atom->object->written)
            return true;
        for (int j = 0; j < atom->count; j++)
            if (value_mentions_written_object(atom->args[j]))
                return true;
    }
    return false;
}

/* What is said of the DO variable is said of its first and last value. */
static void add_assertion(LoopFacts *facts, const Claim *claim)
{
    Trace *trace = facts->trace;
    Values *values = trace->values;
    const Loop *loop = facts->loop;
    const Value *said = trace_evaluate_claim(trace, claim);
    const Atom *variable = value_lone_atom(trace_evaluate(trace, loop->stmt->value->base));

    for (int end = 0; end < 2 && variable; end++) {
        const Value *holds = value_substitute(
            values, said, variable, loop_variable_at(values, loop, end ? loop->high : loop->low));
        if (!value_mentions_written_object(holds))
            facts->asserted = value_and(values, facts->asserted, holds);
    }
    relation_begin(trace);
    if (!relation_is_surely_empty(relation_condition(
            trace, value_and(values, facts->asserted, expectation_before(trace)), PLAIN)))
        return;
    add_blocker(facts,
                (Blocker){"an assertion about it cannot hold", "correct the directive",
                          .stmt = claim->directive, .directive = claim->directive, .proven = true});
    facts->asserted = value_constant(values, 1);
}

static void add_obstacles(LoopFacts *facts)
{
    Arena *arena = facts->trace->arena;

    VEC_EACH (obstacle, facts->trace->obstacles) {
        Access where = {.stmt = obstacle->stmt, .call = obstacle->call};
        add_blocker(facts, (Blocker){arena_printf(arena, "%s, at %s", obstacle->what,
                                                  at_line(arena, &where)),
                                     obstacle->remedy, .stmt = obstacle->stmt});
    }
}

static bool may_be_bank_store(const Object *object)
{
    const Storage *storage = object->root->storage;

    return object->root->dummy || (storage && storage->common && name_is(storage->name, "bcs"));
}

static void check_bank_readers(LoopFacts *facts)
{
    VEC_EACH (call, facts->trace->calls)
        VEC_EACH (object, facts->trace->objects)
            if ((*call)->reads_banks && (*object)->written && (*object)->leaf->rank &&
                may_be_bank_store(*object) && !facts->advice.parallel)
                add_blocker(facts, (Blocker){"it looks banks up while it may be changing the store",
                                             "look them up before the loop", *object,
                                             .stmt = (*call)->stmt});
}

/* Whether the access only stands for what code without source might do. */
static bool is_unseen(const LoopFacts *facts, const Access *access)
{
    bool unseen = false;

    VEC_EACH (call, facts->trace->calls) {
        if ((*call)->stmt == access->stmt && (*call)->callee)
            return false;
        unseen |= (*call)->stmt == access->stmt;
    }
    return unseen && !access->expr;
}

static void judge(LoopFacts *facts)
{
    Trace *trace = facts->trace;

    facts->loop = trace->loops.items[0];
    if (!facts->loop->high || !facts->loop->variable) {
        add_blocker(facts, (Blocker){"its DO variable is not an integer", "count with an integer",
                                     .stmt = facts->loop->stmt});
        return;
    }
    /* A directive that vouches for calls also vouches that they leave the DO variable alone. */
    VEC_EACH (access, facts->loop->variable->accesses)
        if ((*access)->writes && (*access)->context &&
            !(facts->advice.calls && is_unseen(facts, *access)))
            add_blocker(facts, (Blocker){"its DO variable may be changed inside it", NULL,
                                         facts->loop->variable, *access, .proven = false});
    VEC_EACH (object, trace->objects)
        if ((*object)->written)
            bounds_join_dimensions(trace, *object);
    VEC_EACH (claim, facts->advice.claims)
        if (claim->kind == CLAIM_RELATION || claim->kind == CLAIM_RANGE)
            add_assertion(facts, claim);
    check_bank_readers(facts);
    VEC_EACH (assumption, trace->assumptions)
        VEC_PUSH(trace->arena, &facts->tests, ((Test){TEST_ONCE, *assumption, .is_routine = true}));
    classify_all(facts);
}

LoopFacts *facts_of_loop(Analysis *analysis, Arena *arena, const Unit *unit, const Stmt *loop,
                         FactOptions options)
{
    LoopFacts *facts = ARENA_NEW(arena, LoopFacts);

    facts->options = options;
    if (options.supposed)
        facts->advice = *options.supposed;
    else if (!options.ignores_advice)
        facts->advice = advice_for_loop(arena, unit, loop);
    Trace *trace = facts->trace = trace_region(
        analysis, arena,
        (TraceRequest){unit, loop, loop, &facts->advice,
                       .trusts_calls = facts->advice.calls != NULL,
                       .finds_rhythm = options.goes_further, .fixes_loads = options.goes_further,
                       .keeps_repeats = options.goes_further});
    facts->asserted = value_constant(trace->values, 1);
    facts->variables = ARENA_ARRAY(arena, Variable, trace->objects.count);
    VEC_EACH (object, trace->objects)
        facts->variables[(*object)->id].object = *object;
    add_obstacles(facts);
    if (!facts->blockers.count)
        judge(facts);
    return facts;
}

void facts_free(LoopFacts *facts)
{
    trace_free(facts->trace);
}
