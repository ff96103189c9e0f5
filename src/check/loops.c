/* CSRD$ and the other directives that speak of one loop, judged by the parallelizer's facts. */
#include "analysis/facts.h"
#include "analysis/liveness.h"
#include "analysis/reduction.h"
#include "check/meeting.h"
#include "syntax/directive.h"

enum { MOST_PAIRS = 2000 };

static const Rule rules[] = {
    {"loop-syntax", "A directive cannot be read"},
    {"loop-placement", "A directive has no loop to speak of"},
    {"loop-unknown-object", "A directive names what the unit does not have"},
    {"loop-conflicting-classes", "A variable is in two lists that exclude each other"},
    {"loop-dependence", "A loop that is said to be independent is not"},
    {"loop-missing-clause", "A variable is shared that each iteration needs for itself"},
    {"loop-private-carried", "A private variable brings a value into an iteration"},
    {"loop-private-live", "A private variable is needed after its loop"},
    {"loop-not-reduction", "A variable under REDUCTION is no reduction"},
    {"loop-false-assertion", "An assertion or range cannot hold"},
    {0},
};

/* The dialects in which a variable is shared unless a list says otherwise. */
typedef struct Scoping {
    Dialect dialect;
    bool scalars_are_private;
    const char *private, *last_value, *reduction; /* the clauses, or NULL */
} Scoping;

static const Scoping scopings[] = {
    {DIALECT_SGI, false, "local(", "lastlocal(", "reduction("},
    {DIALECT_CRAY, false, "private(", NULL, NULL},
    {DIALECT_SUN, true, "private(", NULL, "reduction("},
    {DIALECT_HPF, false, "new(", NULL, "reduction("},
};

typedef struct Review {
    Checker *checker;
    const Unit *unit;
    const Advice *advice;
    const LoopFacts *facts;
    Trace *trace; /* goes on past I/O and calls that are not known */
    const Loop *loop;
} Review;

static Position claim_position(const Claim *claim)
{
    const Expr *first = claim->expr;

    while (first->base || (first->kind == EXPR_BINARY))
        first = first->base ? first->base : first->args.items[0];
    return source_position(claim->directive->source, first->offset);
}

static const char *name_of_object(const Review *review, const Object *object)
{
    return object_name(review->checker->arena, object);
}

/* Lists */

static void check_names(const Review *review, const Claim *claim, const Expr *expr)
{
    Checker *checker = review->checker;

    if (!expr)
        return;
    bool is_block = expr->kind == EXPR_COMMON_BLOCK;
    if ((is_block || expr->kind == EXPR_NAME) && !expr->symbol &&
        !review->unit->scope->uses_unknown_module)
        check_report(checker, "loop-unknown-object", SEVERITY_ERROR,
                     source_position(claim->directive->source, expr->offset),
                     is_block ? "this unit has no COMMON block /%s/"
                              : "this unit has no variable %s",
                     check_upper(checker, expr->name));
    if (expr->kind != EXPR_INTRINSIC)
        check_names(review, claim, expr->base);
    VEC_EACH (arg, expr->args)
        check_names(review, claim, *arg);
}

/* LASTVALUE may go with PRIVATE, as it does in Polaris's output. */
static bool classes_conflict(ClaimKind one, ClaimKind other)
{
    bool both_are_classes = one <= CLAIM_SHARED && other <= CLAIM_SHARED;

    return both_are_classes && one != other && MAX(one, other) >= CLAIM_REDUCTION;
}

static bool claims_overlap(const Claim *one, const Claim *other)
{
    const Symbol *root = designator_root(other->expr);

    if (one->expr->kind == EXPR_ELEMENT && other->expr->kind == EXPR_ELEMENT)
        return exprs_are_same(one->expr, other->expr);
    return root && claim_covers(one, root);
}

static void check_lists(const Review *review)
{
    VEC_EACH (claim, review->advice->claims) {
        check_names(review, claim, claim->expr);
        for (const Claim *earlier = review->advice->claims.items; earlier < claim; earlier++) {
            if (!classes_conflict(earlier->kind, claim->kind) ||
                !(claims_overlap(earlier, claim) || claims_overlap(claim, earlier)))
                continue;
            Finding *finding = check_report(review->checker, "loop-conflicting-classes",
                                            SEVERITY_ERROR, claim_position(claim),
                                            "this object is already in a list of another class");
            check_note(review->checker, finding, claim_position(earlier), "it is listed here");
        }
    }
}

/* Assertions */

/* With the DO variable of that iteration; true if it speaks of what the loop changes. */
static const Value *claim_at(const Review *review, const Claim *claim, const Value *index)
{
    Trace *trace = review->trace;
    const Atom *variable = value_lone_atom(trace_evaluate(trace, review->loop->stmt->value->base));
    const Value *said = trace_evaluate_claim(trace, claim);

    if (variable)
        said = value_substitute(trace->values, said, variable,
                                loop_variable_at(trace->values, review->loop, index));
    return value_mentions_written_object(said) ? value_constant(trace->values, 1) : said;
}

static bool cannot_hold(const Review *review, const Value *condition, const Value *given)
{
    Trace *trace = review->trace;

    relation_begin(trace);
    return relation_is_surely_empty(
        relation_condition(trace, value_and(trace->values, condition, given), PLAIN));
}

static bool is_empty_range(const Review *review, const Claim *claim, const Value *given)
{
    int64_t low, high;

    return claim->kind == CLAIM_RANGE &&
           ((constant_integer(claim->expr->args.items[0], &low) &&
             constant_integer(claim->expr->args.items[1], &high) && low > high) ||
            cannot_hold(review, trace_evaluate_claim(review->trace, claim), given));
}

/* ALLINRANGE of the DO variable says that the loop goes through all of the range. */
static bool misses_values(const Review *review, const Claim *claim)
{
    const Expr *range = claim->expr;
    const Value *trips = loop_trips(review->trace->values, review->loop);
    int64_t low, high;

    return name_is(claim->directive->directive->name, "allinrange") && !trips->count &&
           exprs_are_same(range->base, review->loop->stmt->value->base) &&
           constant_integer(range->args.items[0], &low) &&
           constant_integer(range->args.items[1], &high) &&
           (double)trips->constant <= (double)high - (double)low;
}

static const char *refutation(const Review *review, const Claim *claim, const Value **given)
{
    Values *values = review->trace->values;
    const Value *first = claim_at(review, claim, review->loop->low);
    const Value *last = claim_at(review, claim, review->loop->high);

    if (is_empty_range(review, claim, value_constant(values, 1)))
        return "this range is empty";
    if (cannot_hold(review, first, *given))
        return "this cannot hold in the first iteration";
    if (cannot_hold(review, value_and(values, first, last), *given))
        return "this cannot hold in the last iteration";
    *given = value_and(values, *given, value_and(values, first, last));
    return misses_values(review, claim) ? "the loop has fewer iterations than this range has values"
                                        : NULL;
}

static void check_assertions(const Review *review)
{
    Values *values = review->trace->values;
    const Value *given = value_at_most(values, review->loop->low, review->loop->high);

    VEC_EACH (claim, review->advice->claims)
        trace_evaluate_claim(review->trace, claim);
    given = value_and(values, given, expectation_before(review->trace));
    if (cannot_hold(review, given, given))
        return;
    VEC_EACH (claim, review->advice->claims) {
        const char *why = claim->kind >= CLAIM_RELATION ? refutation(review, claim, &given) : NULL;
        if (why)
            check_report(review->checker, "loop-false-assertion", SEVERITY_ERROR,
                         claim_position(claim), "%s", why);
    }
}

/* Variables */

typedef enum PairKind { PAIRS_FLOWING, PAIRS_ALL } PairKind;

static bool pair_counts(const Review *review, const Access *first, const Access *second,
                        PairKind kind)
{
    if (!access_is_in_loop(first, review->loop) || !access_is_in_loop(second, review->loop))
        return false;
    if (kind == PAIRS_ALL)
        return first->writes || second->writes;
    return first->writes && !second->writes &&
           access_is_exposed(review->trace, second, review->loop);
}

static Certainty find_dependence(const Review *review, const Object *object, PairKind kind,
                                 Meeting *found)
{
    Certainty best = MEET_UNPROVEN;
    int budget = MOST_PAIRS;

    VEC_EACH (first, object->accesses)
        VEC_EACH (second, object->accesses) {
            if (best == MEET_PROVEN || --budget < 0)
                return best;
            if (!pair_counts(review, *first, *second, kind))
                continue;
            Meeting meeting = meeting_across(review->trace, review->loop, *first, *second);
            Certainty certainty = meeting_certainty(&meeting);
            *found = certainty > best ? meeting : *found;
            best = MAX(best, certainty);
        }
    return best;
}

static Finding *report_dependence(const Review *review, const Object *object, PairKind kind,
                                  const char *rule, const Stmt *directive)
{
    Checker *checker = review->checker;
    Meeting meeting = {0};
    Certainty certainty = find_dependence(review, object, kind, &meeting);

    if (!certainty)
        return NULL;
    Finding *finding = meeting_report(
        checker, &meeting, rule, certainty_severity(certainty),
        arena_printf(checker->arena, "iterations %s through %s",
                     certainty == MEET_PROVEN ? "depend on each other" : "may depend on each other",
                     name_of_object(review, object)));
    check_note(checker, finding, stmt_position(directive), "this directive says that they do not");
    return finding;
}

static void check_private(const Review *review, const Object *object, const Claim *claim)
{
    const Advice *advice = review->advice;
    const Access *first = object->accesses.items[0];
    const char *name = name_of_object(review, object);

    if (object->written &&
        report_dependence(review, object, PAIRS_FLOWING, "loop-private-carried", claim->directive))
        return;
    if (!first->writes && first->certain && claim->expr->kind == EXPR_NAME &&
        (!object->written || first->context == review->loop->context) &&
        !advice_claim(advice, CLAIM_FIRST_VALUE, object->root)) {
        Finding *finding =
            check_report(review->checker, "loop-private-carried", SEVERITY_ERROR,
                         access_position(first), "%s is private, so it has no value here", name);
        check_note(review->checker, finding, claim_position(claim), "it is made private here");
    } else if (object->written && object_is_scalar(object) &&
               (!object->root->is_static || review->unit->kind == UNIT_PROGRAM) &&
               !object->root->storage && claim->expr->kind == EXPR_NAME &&
               !advice_claim(advice, CLAIM_LAST_VALUE, object->root) &&
               !directive_clause(claim->directive->directive, "savelast") &&
               !symbol_may_have_alias(object->root) && !object->root->dummy &&
               object_is_live_after(review->trace, object)) {
        check_report(review->checker, "loop-private-live", SEVERITY_WARNING, claim_position(claim),
                     "%s is private, but its last value may be read after the loop", name);
    }
}

static void check_reduction(const Review *review, const Object *object, const Claim *claim)
{
    VEC_EACH (access, object->accesses) {
        if (!(*access)->certain || !object->written ||
            ((*access)->reduction && (*access)->reduction == object->accesses.items[0]->reduction))
            continue;
        Finding *finding = check_report(review->checker, "loop-not-reduction", SEVERITY_WARNING,
                                        claim_position(claim), "%s is no reduction",
                                        name_of_object(review, object));
        check_note(review->checker, finding, access_position(*access),
                   "this is not part of an update of one kind");
        return;
    }
}

static const Scoping *scoping_of(const Stmt *directive, const Object *object, const Advice *advice)
{
    if (directive_clause(directive->directive, "autoscope"))
        return NULL;
    for (const Scoping *each = scopings; each < scopings + G_N_ELEMENTS(scopings); each++)
        if (each->dialect == directive->directive->dialect &&
            (!each->scalars_are_private || object->leaf->rank ||
             advice_claim(advice, CLAIM_SHARED, object->root) ||
             object->accesses.items[0]->reduction))
            return each;
    return NULL;
}

/* NULL if an obstacle kept the parallelizer from judging it. */
static const Variable *variable_of(const Review *review, const Object *object)
{
    const LoopFacts *facts = review->facts;
    const Object *twin = !facts->loop   ? NULL
                         : object->path ? trace_find_object(facts->trace, object->path)
                                        : trace_find_symbol(facts->trace, object->root);

    return twin && twin->id >= 0 ? &facts->variables[twin->id] : NULL;
}

static const char *mending_clause(const Review *review, const Scoping *scoping,
                                  const Variable *variable)
{
    if (variable->category == CLASS_REDUCTION)
        return scoping->reduction;
    if (variable->category != CLASS_PRIVATE || variable->first_value)
        return NULL;
    if (!object_is_live_after(review->facts->trace, variable->object))
        return scoping->private;
    return variable->last_value == LAST_ITERATION ? scoping->last_value : NULL;
}

static void check_shared(const Review *review, const Object *object, const Stmt *directive)
{
    const Variable *variable = variable_of(review, object);
    const Scoping *scoping = scoping_of(directive, object, review->advice);
    bool is_own = variable && variable->category > CLASS_SHARED &&
                  variable->category != CLASS_CARRIED && !variable->directive;

    if (scoping && is_own) {
        Finding *finding =
            report_dependence(review, object, PAIRS_ALL, "loop-missing-clause", directive);
        const char *clause = mending_clause(review, scoping, variable);
        if (finding && clause && object->designator && !object->path)
            finding->fix = (Fix){review->unit, directive, clause, object->designator->name};
    } else if (!is_own) {
        /* Where the parallelizer could not judge, a variable may yet be work space. */
        PairKind kind = scoping || (variable && object->leaf->rank) ? PAIRS_ALL : PAIRS_FLOWING;
        report_dependence(review, object, kind, "loop-dependence", directive);
    }
}

static void check_vector_order(const Review *review, const Object *object)
{
    Meeting pattern = meeting_across(review->trace, review->loop, NULL, NULL), found = {0};

    /* Vector compilers deal with scalars and reductions themselves. */
    if (!object->leaf->rank || object->accesses.items[0]->reduction ||
        meeting_against_vector_order(review->trace, object, &pattern, &found) != MEET_PROVEN)
        return;
    Finding *finding = meeting_report(review->checker, &found, "loop-dependence", SEVERITY_ERROR,
                                      "the loop cannot run in vector order");
    check_note(review->checker, finding, stmt_position(review->advice->vector),
               "this directive says that it can");
}

static bool is_in_task_common(const Symbol *symbol)
{
    for (int i = 0; symbol->storage && i < symbol->unit->statements.count; i++) {
        const Directive *directive = symbol->unit->statements.items[i]->directive;
        if (!directive || !directive_is(directive, DIALECT_SUN, "taskcommon"))
            continue;
        VEC_EACH (item, directive->clauses.items[0].items)
            if ((*item)->name == symbol->storage->name)
                return true;
    }
    return false;
}

static void check_object(const Review *review, const Object *object)
{
    const Advice *advice = review->advice;
    const Claim *private = advice_claim(advice, CLAIM_PRIVATE, object->root);
    const Claim *reduction = advice_claim(advice, CLAIM_REDUCTION, object->root);
    const Claim *last = advice_claim(advice, CLAIM_LAST_VALUE, object->root);
    const Claim *independent = advice_claim(advice, CLAIM_INDEPENDENT, object->root);

    if (reduction)
        check_reduction(review, object, reduction);
    else if (private)
        check_private(review, object, private);
    else if (!object->written || is_in_task_common(object->root))
        return;
    else if (last && last->directive->directive->dialect != DIALECT_CSRD)
        report_dependence(review, object, PAIRS_FLOWING, "loop-private-carried", last->directive);
    else if (!last && (advice->parallel || independent))
        check_shared(review, object, advice->parallel ? advice->parallel : independent->directive);
    else if (advice->vector)
        check_vector_order(review, object);
}

static void check_loop(Checker *checker, const Unit *unit, const Stmt *loop)
{
    Arena *arena = arena_new();
    Advice advice = advice_for_loop(arena, unit, loop);
    Review review = {checker, unit, .advice = &advice};

    check_lists(&review);
    if (loop->kind == STMT_DO && !advice.faulty) {
        LoopFacts *facts = facts_of_loop(checker->analysis, arena, unit, loop,
                                         (FactOptions){.regroups = true, .exhaustive = true});
        Trace *trace = trace_region(checker->analysis, arena,
                                    (TraceRequest){unit, loop, loop, .tolerant = true});
        review.facts = facts;
        review.trace = trace;
        VEC_EACH (outer, trace->loops)
            review.loop = (*outer)->stmt == loop && (*outer)->high ? *outer : review.loop;
        VEC_EACH (object, trace->objects)
            if (review.loop && *object != review.loop->variable && (*object)->accesses.count)
                check_object(&review, *object);
        if (review.loop)
            check_assertions(&review);
        trace_free(trace);
        facts_free(facts);
    }
    arena_free(arena);
}

/* The other dialects have more directives than Kapok knows. */
static void check_syntax(Checker *checker, const Directive *directive)
{
    Dialect dialect = directive->dialect;

    if (!directive->error || dialect == DIALECT_CMF || dialect == DIALECT_OPENMP ||
        dialect == DIALECT_OPENACC || dialect == DIALECT_GCC || dialect == DIALECT_OL2 ||
        (dialect != DIALECT_CSRD && !advice_place(directive)))
        return;
    check_report(checker, "loop-syntax",
                 dialect == DIALECT_CSRD ? SEVERITY_ERROR : SEVERITY_WARNING, directive->error_at,
                 "%s", directive->error);
}

/* Vector directives may also stand before an array assignment, and HPF's before a FORALL. */
static void check_placement(Checker *checker, const Stmt *stmt)
{
    const Directive *directive = stmt->directive;
    AdvicePlace place = advice_place(directive);
    const Stmt *next = stmt->next;

    while (next && next->kind == STMT_DIRECTIVE)
        next = next->next;
    if (directive->error || (place != ADVICE_BEFORE_LOOP && place != ADVICE_INSIDE_LOOP) ||
        (directive->dialect != DIALECT_CSRD && next &&
         (next->kind == STMT_FORALL || next->kind == STMT_WHERE ||
          (next->kind == STMT_ASSIGN && next->target->rank))))
        return;
    bool is_hint = directive->dialect == DIALECT_KAP || directive->dialect >= DIALECT_ALLIANT;
    check_report(checker, "loop-placement", is_hint ? SEVERITY_WARNING : SEVERITY_ERROR,
                 stmt_position(stmt), "%s belongs %s a DO loop",
                 check_upper(checker, directive->name),
                 place == ADVICE_BEFORE_LOOP ? "before" : "inside");
}

static void check_unit(Checker *checker, const Unit *unit)
{
    g_autoptr(GHashTable) checked = NULL;

    VEC_EACH (each, unit->statements) {
        if ((*each)->kind != STMT_DIRECTIVE)
            continue;
        const Stmt *loop = advice_subject(unit, *each);
        checked = checked ? checked : g_hash_table_new(NULL, NULL);
        check_syntax(checker, (*each)->directive);
        if (!loop)
            check_placement(checker, *each);
        else if (g_hash_table_add(checked, (gpointer)loop))
            check_loop(checker, unit, loop);
    }
}

static void check_loose_directives(Checker *checker)
{
    VEC_EACH (tree, checker->analysis->program->trees)
        VEC_EACH (stmt, (*tree)->loose_directives) {
            check_syntax(checker, (*stmt)->directive);
            if ((*stmt)->directive->dialect == DIALECT_CSRD)
                check_placement(checker, *stmt);
        }
}

const RuleFamily loop_rules = {rules, check_loose_directives, check_unit};
