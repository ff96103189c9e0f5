/* Relations that the code before a region sets up. They only spare tests that could never pass,
 * so an overlooked alias costs speed and never a result. */
#include "analysis/facts.h"

enum { FARTHEST_LOOK = 60 };

typedef struct Survey {
    Trace *trace;
    VEC(const Symbol *) changed; /* between the statement in hand and the region */
    const Value *expected;
} Survey;

static bool is_unchanged(const Survey *survey, const Expr *expr)
{
    ReferenceList references = {0};

    expr_references(survey->trace->arena, expr, &references);
    VEC_EACH (reference, references) {
        VEC_EACH (symbol, survey->changed)
            if (reference->symbol == *symbol)
                return false;
        if (!reference->symbol || reference->symbol->rank)
            return false;
    }
    return true;
}

static void note_changes(Survey *survey, const Stmt *stmt)
{
    Trace *trace = survey->trace;

    for (int index = stmt->index; index <= stmt->last_index; index++)
        VEC_EACH (reference, *references_at(trace->analysis, trace->request.unit, index))
            if (reference->symbol && !reference->symbol->rank &&
                reference_use(trace->analysis, reference) & USE_WRITE)
                VEC_PUSH(trace->arena, &survey->changed, reference->symbol);
}

static void expect_equal(Survey *survey, const Expr *variable, const Value *value)
{
    Values *values = survey->trace->values;

    survey->expected =
        value_and(values, survey->expected,
                  value_equal(values, trace_evaluate(survey->trace, variable), value));
}

static void look_back_at(Survey *survey, const Stmt *stmt)
{
    bool counts =
        stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_NAME &&
        stmt->target->type->base == TYPE_INTEGER && stmt->value->type->base == TYPE_INTEGER &&
        trace_find_object(survey->trace, stmt->target) && is_unchanged(survey, stmt->target);

    note_changes(survey, stmt);
    if (counts && is_unchanged(survey, stmt->value))
        expect_equal(survey, stmt->target, trace_evaluate(survey->trace, stmt->value));
}

/* The constant that every caller passes, if the routine leaves it alone. */
static bool constant_from_callers(Analysis *analysis, const Symbol *dummy, int64_t *constant)
{
    const CallSiteList *callers = callers_of(analysis, dummy->unit);

    if (!callers || !callers->count ||
        summary_use(summary_of(analysis, dummy->unit), dummy) & USE_WRITE)
        return false;
    for (int i = 0; i < callers->count; i++) {
        const Expr *actual = call_site_actual(&callers->items[i], dummy);
        int64_t passed;
        if (!actual || !constant_integer(actual, &passed) || (i && passed != *constant))
            return false;
        *constant = passed;
    }
    return true;
}

const Value *expectation_before(Trace *trace)
{
    const Stmt *first = trace->request.first;
    Survey survey = {trace, .expected = value_constant(trace->values, 1)};
    int64_t constant = 0;

    for (int index = first->index - 1;
         first->source && !first->label && index >= MAX(first->index - FARTHEST_LOOK, 0); index--) {
        const Stmt *stmt = trace->request.unit->statements.items[index];
        if (stmt == first->parent || stmt->kind == STMT_ENTRY ||
            (stmt->parent == first->parent && stmt->label))
            break;
        if (stmt->parent == first->parent)
            look_back_at(&survey, stmt);
    }
    VEC_EACH (object, trace->objects)
        if ((*object)->root->dummy && (*object)->designator && !(*object)->root->rank &&
            (*object)->root->type->base == TYPE_INTEGER &&
            constant_from_callers(trace->analysis, (*object)->root, &constant))
            expect_equal(&survey, (*object)->designator, value_constant(trace->values, constant));
    return survey.expected;
}
