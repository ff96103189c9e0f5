/* PRIVATE, FIRSTPRIVATE, LASTPRIVATE and REDUCTION: those that are wrong, and those that lack. */
#include "analysis/coverage.h"
#include "analysis/facts.h"
#include "analysis/liveness.h"
#include "analysis/reduction.h"
#include "check/openmp.h"
#include "program/intrinsic.h"

static bool is_of_clause(const Access *access)
{
    return access->stmt->kind == STMT_DIRECTIVE;
}

static bool is_listed_in(const Copy *copy, const char *clause)
{
    return copy->clause && name_is(copy->clause->name, clause);
}

static Position copy_position(const Region *region, const Copy *copy)
{
    const Stmt *directive = region->construct->directive;

    if (!copy->clause)
        return stmt_position(directive);
    return source_position(directive->source, copy->name && !is_listed_in(copy, "default")
                                                  ? copy->name->offset
                                                  : copy->clause->offset);
}

static const char *reduction_operator(ReductionKind kind)
{
    const char *symbol = reduction_symbol(kind);

    return !reduction_compares(kind) ? symbol : *symbol == '>' ? "max" : "min";
}

/* REDUCTION for the one kind of update that all accesses in the region are part of; or NULL. */
static const char *reduction_clause(Arena *arena, const Object *object, const Region *region)
{
    ReductionKind kind = REDUCE_NONE;

    VEC_EACH (access, object->accesses) {
        const Stmt *stmt = (*access)->stmt;
        if (!region_contains(region, (*access)->region))
            continue;
        bool has_companion =
            reduction_compares((*access)->reduction) && stmt->kind == STMT_IF && stmt->body->next;
        if (!(*access)->reduction || (kind && (*access)->reduction != kind) || has_companion)
            return NULL;
        kind = (*access)->reduction;
    }
    return kind ? arena_printf(arena, "reduction(%s:", reduction_operator(kind)) : NULL;
}

static const Context *inside_of(const Region *region)
{
    return region->loops.count ? region->loops.items[region->loops.count - 1]->context
                               : region->context;
}

static bool is_unconditional(const Context *context, const Context *outer)
{
    for (const Context *common = context_common(context, outer); context != common;
         context = context->parent)
        if (context->condition)
            return false;
    return true;
}

/* Whether no write in an earlier iteration can come before the object's first access. */
static bool surely_comes_first(const Access *read, const Region *region)
{
    const Object *object = read->object;

    if (!object->written && read->call == region->call)
        return true;
    VEC_EACH (write, object->accesses) {
        int depth = context_depth(context_common((*write)->context, read->context));
        if ((*write)->writes && depth < context_depth(read->context) &&
            depth > context_depth(inside_of(region)))
            return false;
    }
    return is_unconditional(read->context, inside_of(region));
}

/* Whether a variable of the routine's own has been given no value before that point. */
static bool is_unset_before(const Inspection *inspection, const Object *object, int order)
{
    const Symbol *root = object->root;

    VEC_EACH (access, object->accesses)
        if ((*access)->writes && ((*access)->order < order || context_depth((*access)->context)))
            return false;
    return !object->owner && !root->dummy && !root->storage && !root->saved &&
           root->unit == inspection->unit;
}

/* Where the original has no value either, the fault is not the directive's. */
static void check_first_value(const Inspection *inspection, const Region *region, const Copy *copy)
{
    Checker *checker = inspection->checker;
    const Object *object = copy->object;
    const Access *read = object->accesses.items[0];

    if (read->writes || !read->certain || is_of_clause(read) || !surely_comes_first(read, region))
        return;
    const Object *original = copy_original(copy);
    if (original && is_unset_before(inspection, original, read->order)) {
        check_report(checker, "omp-private-undefined", SEVERITY_NOTE, access_position(read),
                     "%s has no value here, with or without OpenMP",
                     check_upper(checker, copy->symbol->name));
        return;
    }
    Finding *finding = check_report(checker, "omp-private-undefined", SEVERITY_ERROR,
                                    access_position(read), "%s is private, so it has no value here",
                                    check_upper(checker, copy->symbol->name));
    check_note(checker, finding, copy_position(region, copy), "it is made private here");
    const char *clause =
        object->written ? reduction_clause(checker->arena, object, region) : "firstprivate(";
    bool takes_it = region->construct->leaves & (LEAF_PARALLEL | LEAF_DO | LEAF_SECTIONS) &&
                    (!object->written || !copy->last_value);
    if (clause && takes_it && copy->name)
        finding->fix =
            (Fix){inspection->unit, region->construct->directive, clause, copy->name->name};
}

/* The read of the original that comes next after the region, on every path or on a part. */
static const Access *next_read(const Object *original, const Region *region, const Context *outside)
{
    VEC_EACH (access, original->accesses) {
        const Context *context = (*access)->context;
        if ((*access)->order < region->end)
            continue;
        bool follows = context_is_within(context, outside) || context_is_within(outside, context);
        return !(*access)->writes && (*access)->certain && !is_of_clause(*access) && follows
                   ? *access
                   : NULL;
    }
    return NULL;
}

static const Context *outside_of(const Region *region)
{
    while (region->parent->construct == region->construct)
        region = region->parent;
    return region->context;
}

static bool is_set_in_each_iteration(const Object *object, const Region *region)
{
    VEC_EACH (access, object->accesses)
        if ((*access)->writes && (*access)->certain && !(*access)->subscripts.count &&
            region->loops.count && (*access)->context == inside_of(region))
            return true;
    return false;
}

static void check_last_value(const Inspection *inspection, const Region *region, const Copy *copy)
{
    Checker *checker = inspection->checker;
    const Object *original = copy_original(copy);
    const Access *read = original ? next_read(original, region, outside_of(region)) : NULL;

    if (!read || ((original->owner || original->leaf->rank) && original->written))
        return;
    Finding *finding = check_report(
        checker, "omp-private-lost",
        is_unset_before(inspection, original, read->order) ? SEVERITY_ERROR : SEVERITY_WARNING,
        access_position(read), "%s is read here, but the construct set only private copies of it",
        check_upper(checker, copy->symbol->name));
    check_note(checker, finding,
               access_position(copy->object->accesses.items[copy->object->accesses.count - 1]),
               "this uses a copy");
    check_note(checker, finding, copy_position(region, copy), "it is made private here");
    if (copy->name && !copy->first_value && is_set_in_each_iteration(copy->object, region))
        finding->fix =
            (Fix){inspection->unit, region->construct->directive, "lastprivate(", copy->name->name};
}

static bool is_same_operator(const char *listed, ReductionKind kind)
{
    return g_str_equal(g_str_equal(listed, "-") ? "+" : listed, reduction_operator(kind));
}

static bool is_standard_operator(const char *listed)
{
    for (ReductionKind kind = REDUCE_SUM; listed && kind <= REDUCE_IEOR; kind++)
        if (is_same_operator(listed, kind))
            return true;
    return false;
}

/* A USE may have renamed the intrinsic. */
static const char *listed_operator(const Region *region, const Copy *copy, const Unit *unit)
{
    Name listed = copy->clause->modifier;
    const Symbol *symbol =
        listed ? scope_lookup(stmt_scope(unit, region->construct->directive), listed) : NULL;

    return symbol && symbol->intrinsic ? symbol->intrinsic->name : listed;
}

/* Each iteration of a sum or product that is simply overwritten loses those before it. */
static void check_reduction(const Inspection *inspection, const Region *region, const Copy *copy)
{
    Checker *checker = inspection->checker;
    const char *listed =
        listed_operator(region, copy, region->call ? region->call->callee : inspection->unit);
    const Access *wrong = NULL;

    if (!is_standard_operator(listed))
        return;
    VEC_EACH (access, copy->object->accesses) {
        ReductionKind kind = (*access)->reduction;
        if (kind && is_same_operator(listed, kind))
            return;
        if (!wrong && (*access)->writes &&
            (kind ||
             (!copy->object->read && !g_ascii_isalpha(*listed) && *listed != '.' &&
              region->leaf & LEAVES_OF_LOOP && is_set_in_each_iteration(copy->object, region))))
            wrong = *access;
    }
    if (!wrong)
        return;
    Finding *finding =
        check_report(checker, "omp-wrong-reduction", SEVERITY_WARNING, access_position(wrong),
                     "this does not update %s with %s", check_upper(checker, copy->symbol->name),
                     check_upper(checker, listed));
    check_note(checker, finding, copy_position(region, copy), "its copies are combined with %s",
               check_upper(checker, listed));
}

/* Whether the value that a copy ends with seems meant for the code after the construct. */
static bool loses_value(const Region *region, const Copy *copy)
{
    const Object *object = copy->object;

    if (copy->last_value || !object->written)
        return false;
    if (region->leaf == LEAF_TASK)
        return !copy->clause && !copy->is_index && !object->leaf->rank &&
               object->accesses.items[object->accesses.count - 1]->writes &&
               object->accesses.items[object->accesses.count - 1]->certain;
    return region->leaf & (LEAVES_OF_LOOP | LEAF_SECTIONS) && !copy->first_value &&
           (copy->clause || (region->loops.count && region->loops.items[0]->variable == object));
}

void clauses_check(const Inspection *inspection, const Region *region)
{
    VEC_EACH (copy, region->copies) {
        if (!copy->object->accesses.count || symbol_may_have_alias(copy->symbol) ||
            copy->symbol->type->derived || copy->symbol->storage)
            continue;
        if (is_listed_in(copy, "reduction"))
            check_reduction(inspection, region, copy);
        else if (copy->clause && !copy->first_value && !is_listed_in(copy, "in_reduction"))
            check_first_value(inspection, region, copy);
        if (loses_value(region, copy))
            check_last_value(inspection, region, copy);
    }
}

/* Missing clauses */

static bool is_reached_by_callees(const Object *object, const Region *region)
{
    VEC_EACH (access, object->accesses)
        for (const Call *call = region_contains(region, (*access)->region) ? (*access)->call : NULL;
             call; call = call->caller)
            VEC_EACH (global, call->globals)
                if (*global == object)
                    return true;
    return false;
}

static bool stays_within(const Object *object, const Region *inner, const Region *outer)
{
    VEC_EACH (access, object->accesses)
        if (region_contains(outer, (*access)->region) && !region_contains(inner, (*access)->region))
            return false;
    return true;
}

static bool is_set_before_use(const Trace *trace, const Object *object, const Region *region)
{
    VEC_EACH (access, object->accesses) {
        if ((*access)->writes || !region_contains(region, (*access)->region))
            continue;
        relation_begin(trace);
        if (!relation_is_surely_empty(
                coverage_exposed(trace, *access, context_depth(inside_of(region)))))
            return false;
    }
    return true;
}

static const char *copying_clause(const Inspection *inspection, const Object *object,
                                  const Region *region)
{
    const Symbol *root = object->designator->symbol;

    if (!is_set_before_use(inspection->trace, object, region))
        return NULL;
    if (!live_after(inspection->checker->analysis, inspection->unit, region->construct->last, root))
        return "private(";
    return region->leaf & LEAVES_OF_LOOP && is_set_in_each_iteration(object, region)
               ? "lastprivate("
               : NULL;
}

Fix clauses_mend_race(const Inspection *inspection, const Region *region, const Race *race)
{
    const Object *object = race->meeting.first->object;
    const Region *work = region_find(race->meeting.first->region, LEAF_DO, region);
    const Symbol *root = object->root;

    if (region->call || !object->designator || object->path || root->type->derived ||
        root->shape == SHAPE_ASSUMED_SIZE || symbol_may_have_alias(root) || root->in_namelist ||
        !(region->leaf & (LEAF_PARALLEL | LEAF_DO | LEAF_SIMD)) ||
        is_reached_by_callees(object, region))
        return (Fix){0};
    const char *clause = reduction_clause(inspection->checker->arena, object, region);
    if (work && !work->call && stays_within(object, work, region) &&
        !(clause && construct_clause(work->construct, "nowait")))
        region = work;
    else if (!clause && region->construct->leaves & (LEAF_SECTIONS | LEAF_WORKSHARE | LEAF_MASTER))
        return (Fix){0};
    VEC_EACH (access, object->accesses)
        if (!clause && region_contains(region, (*access)->region) &&
            region_find((*access)->region, ~(LEAF_DO | LEAF_SIMD | LEAF_CRITICAL), region))
            return (Fix){0};
    clause = clause ? clause : copying_clause(inspection, object, region);
    return clause ? (Fix){inspection->unit, region->construct->directive, clause,
                          object->designator->name}
                  : (Fix){0};
}
