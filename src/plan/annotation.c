/* What OpenMP's own clauses can express, for output that only adds directives. */
#include "analysis/reduction.h"
#include "plan/outline.h"

enum { LARGEST_PRIVATE = 1 << 17, MOST_RIVALS = 12 };

bool variable_is_flag(const Variable *variable, bool *constant)
{
    const Object *object = variable->object;

    if (variable->last_value != LAST_ASSIGNMENT || object->read ||
        object->leaf->type->base != TYPE_LOGICAL)
        return false;
    VEC_EACH (access, object->accesses) {
        int64_t value;
        if (!constant_integer((*access)->stmt->value, &value) ||
            (access != object->accesses.items && !!value != *constant))
            return false;
        *constant = value;
    }
    return true;
}

static bool is_used_by_callee(const Trace *trace, const Object *object)
{
    VEC_EACH (call, trace->calls)
        VEC_EACH (global, (*call)->globals)
            if (*global == object)
                return true;
    return false;
}

static bool has_clause(const Outline *outline, const Variable *variable)
{
    const Object *object = variable->object;
    const Symbol *leaf = object->leaf;
    bool constant;

    if (variable->category <= CLASS_SHARED)
        return true;
    if (object->path || !object->designator || leaf->pointer || leaf->allocatable ||
        leaf->associate || leaf->in_namelist || leaf->intent == INTENT_IN ||
        leaf->size == SIZE_UNKNOWN || leaf->size > LARGEST_PRIVATE ||
        !symbol_has_true_extent(leaf) || is_used_by_callee(outline->trace, object) ||
        outline_parameter(outline, object)->is_rival)
        return false;
    if (variable->category == CLASS_REDUCTION)
        return leaf->type->base == TYPE_INTEGER || !reduction_compares(variable->reduction) ||
               ((variable->reduction == REDUCE_IF_GT || variable->reduction == REDUCE_IF_LT) &&
                outline_host_has_intrinsic(outline, "omp_get_num_threads") &&
                !scope_lookup(outline->unit->scope, name_of("omp_get_num_threads")));
    return variable->category == CLASS_PRIVATE &&
           (variable->last_value <= LAST_ITERATION || variable_is_flag(variable, &constant));
}

static bool names_intrinsic_that_is_hidden(const Outline *outline, const Variable *variable)
{
    static const char *const names[] = {
        [REDUCE_MAX] = "max",   [REDUCE_MIN] = "min",   [REDUCE_IAND] = "iand",
        [REDUCE_IOR] = "ior",   [REDUCE_IEOR] = "ieor", [REDUCE_IF_GT] = "max",
        [REDUCE_IF_GE] = "max", [REDUCE_IF_LT] = "min", [REDUCE_IF_LE] = "min"};
    const char *name = variable->category == CLASS_REDUCTION ? names[variable->reduction] : NULL;

    return name && !outline_host_has_intrinsic(outline, name);
}

static bool can_test_overlap(const Outline *outline, const Parameter *parameter)
{
    const Interval *footprint = &parameter->footprint;
    const Symbol *leaf = parameter->object->leaf;

    return !parameter->is_rival ||
           (footprint->low && footprint->high &&
            outline_host_can_compute(outline, footprint->low) &&
            outline_host_can_compute(outline, footprint->high) &&
            outline_host_can_name(outline, parameter->object) && leaf->type->size != SIZE_UNKNOWN &&
            !leaf->pointer && !object_may_be_missing(parameter->object, !leaf->rank) &&
            outline_host_has_intrinsic(outline, "loc") &&
            !outline->unit->tree->source->options->strict_standard &&
            (!object_may_have_gaps(parameter->object) ||
             outline_host_has_intrinsic(outline, "is_contiguous")));
}

static bool uses_ieee_modules(const Program *program)
{
    VEC_EACH (unit, program->units)
        for (const Stmt *stmt = (*unit)->unreadable ? NULL : (*unit)->body;
             stmt && (stmt->kind == STMT_DECLARATION || stmt->kind == STMT_DIRECTIVE);
             stmt = stmt->next)
            if (stmt->kind == STMT_DECLARATION && stmt->declaration->kind == DECLARATION_USE &&
                g_str_has_prefix(stmt->declaration->name, "ieee_"))
                return true;
    return false;
}

/* The compiler counts the iterations in the DO variable's own kind. */
static bool count_can_overflow(const Loop *loop)
{
    const Value *step = loop->step;

    if (value_is(step, 1) || value_is(step, -1))
        return false;
    return step->count || step->constant < 0 || loop->first->count || loop->first->constant < 0;
}

static bool may_change(const Trace *trace, const Expr *expr)
{
    ReferenceList references = {0};

    expr_references(trace->arena, expr, &references);
    VEC_EACH (reference, references) {
        const Object *object = reference->symbol ? trace_find_object(trace, reference->expr) : NULL;
        if (!reference->symbol || (reference->use && object && object->written))
            return true;
    }
    return false;
}

static const char *why_loop_takes_no_directive(const Outline *outline)
{
    const Stmt *loop = outline->first;

    for (const Stmt *outer = loop->parent; outer; outer = outer->parent)
        if (outer->kind == STMT_ASSOCIATE || outer->kind == STMT_SELECT_TYPE ||
            outer->end == loop->end)
            return "it shares its last statement with another loop, or lies in ASSOCIATE";
    if (loop->label || site_follows_compiler_directive(outline->unit, loop) ||
        !loop->source->origin.starts_line || !loop->end->source->origin.ends_line)
        return "its DO statement has a label or a directive, or shares a line";
    for (int index = loop->index; index < loop->last_index; index++) {
        const Stmt *stmt = outline->unit->statements.items[index];
        if (!g_hash_table_contains(outline->trace->reached, stmt) &&
            (stmt->jumps.count || stmt->kind == STMT_EXIT || stmt->kind == STMT_CYCLE ||
             stmt->kind == STMT_RETURN))
            return "it holds a jump that is never taken, which OpenMP may forbid";
    }
    VEC_EACH (bound, loop->value->args)
        if (*bound && ((*bound)->type->base != TYPE_INTEGER || may_change(outline->trace, *bound)))
            return "its bounds are not integers that every thread would find the same";
    if (count_can_overflow(outline->facts->loop))
        return "OpenMP might overflow in counting its iterations";
    if (uses_ieee_modules(outline->trace->analysis->program))
        return "OpenMP threads do not share rounding modes and exception flags";
    VEC_EACH (call, outline->trace->calls)
        if ((*call)->has_statics)
            return "a callee has static variables";
    return outline->trace->error_branches.count ? "its error messages must come in order" : NULL;
}

/* gfortran can lose what a clause hands back to a variable that has an EQUIVALENCE. */
static bool returns_to_equivalence(const Variable *variable)
{
    const Symbol *root = variable->object->root;

    if (!root->storage || (!variable->last_value && variable->category != CLASS_REDUCTION))
        return false;
    VEC_EACH (member, root->storage->members)
        if (*member != root && (*member)->unit == root->unit && symbols_overlap(*member, root))
            return true;
    return false;
}

const char *annotation_obstacle(const Outline *outline)
{
    Arena *arena = outline->trace->arena;
    const char *why = why_loop_takes_no_directive(outline);
    int rivals = 0;

    VEC_EACH (parameter, outline->parameters) {
        rivals += parameter->rivals.count;
        if (!why && (!has_clause(outline, parameter->variable) ||
                     returns_to_equivalence(parameter->variable) ||
                     names_intrinsic_that_is_hidden(outline, parameter->variable)))
            why = arena_printf(arena, "no OpenMP clause does what %s needs",
                               object_name(arena, parameter->object));
        if (!why && (rivals > MOST_RIVALS || !can_test_overlap(outline, parameter)))
            why = arena_printf(arena, "%s may overlap another variable",
                               object_name(arena, parameter->object));
    }
    VEC_EACH (test, outline->tests)
        if (!why && (test->kind != TEST_ONCE || test->for_private || !test->object ||
                     outline_parameter(outline, test->object)->variable->category > CLASS_SHARED ||
                     !outline_host_can_compute(outline, test->value)))
            why = "it needs a run-time test that an IF clause cannot make";
    return why;
}
