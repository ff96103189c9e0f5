/* How long a dimension can be, going by declarations, ALLOCATE statements and all callers. A bound
 * that is too low costs a parallel loop, never a result. */
#include "arrays/steps.h"

#include <math.h>

enum { DEEPEST_CALLER = 4 };

static double longest(Analysis *analysis, const Symbol *array, int dimension, int depth);

/* NULL bounds are those of the whole dimension, which has at most `whole` elements. */
static double length_of_range(const Expr *first, const Expr *last, double whole)
{
    int64_t low, high;

    return first && last && constant_integer(first, &low) && constant_integer(last, &high)
               ? fabs((double)high - (double)low) + 1
               : whole;
}

/* An array of one element or none is often a stand-in that an assignment replaces. */
static double length_allocated(const Expr *bounds)
{
    int64_t upper;
    double length = bounds->kind == EXPR_RANGE
                        ? length_of_range(bounds->args.items[0], bounds->args.items[1], INFINITY)
                    : constant_integer(bounds, &upper) ? (double)upper
                                                       : INFINITY;

    return length > 1 ? length : INFINITY;
}

static double longest_allocated(const Unit *unit, const Symbol *array, int dimension)
{
    double most = 0;

    for (int i = 0; !unit->unreadable && i < unit->statements.count; i++) {
        const Stmt *stmt = unit->statements.items[i];
        for (int j = 0; stmt->kind == STMT_ALLOCATION && j < stmt->items.count; j++) {
            const Expr *item = stmt->items.items[j];
            if (item->kind == EXPR_ELEMENT && item->base->symbol == array &&
                dimension < item->args.count)
                most = fmax(most, length_allocated(item->args.items[dimension]));
        }
    }
    VEC_EACH (inner, unit->contained)
        most = fmax(most, longest_allocated(*inner, array, dimension));
    return most;
}

static double longest_axis(Analysis *analysis, const Expr *actual, int axis, int depth)
{
    if (!designator_root(actual) || actual->rank <= axis)
        return INFINITY;
    const Expr *part = shape_ranked_part(actual);
    const Expr *array = part->kind == EXPR_ELEMENT ? part->base : part;
    if ((array->kind != EXPR_NAME && array->kind != EXPR_COMPONENT) || !array->symbol)
        return INFINITY;
    for (int d = 0; d < array->symbol->rank; d++) {
        const Expr *subscript = part == array ? NULL : part->args.items[d];
        if (subscript && subscript->kind != EXPR_RANGE && subscript->rank)
            break;
        if ((subscript && subscript->kind != EXPR_RANGE) || axis--)
            continue;
        double whole = longest(analysis, array->symbol, d, depth);
        return subscript
                   ? length_of_range(subscript->args.items[0], subscript->args.items[1], whole)
                   : whole;
    }
    return INFINITY;
}

/* Of a dimension of an assumed-shape dummy, or of the value of a scalar one. */
static double longest_passed(Analysis *analysis, const Symbol *dummy, int dimension, int depth)
{
    const CallSiteList *callers = dummy->dummy && depth ? callers_of(analysis, dummy->unit) : NULL;
    double most = 0;

    for (int i = 0; callers && i < callers->count; i++) {
        const SymbolList *dummies = &dummy->unit->scope->dummies;
        const ExprList *args = &callers->items[i].call->args;
        for (int j = 0; j < MIN(dummies->count, args->count); j++)
            if (dummies->items[j] == dummy && args->items[j])
                most = fmax(most, dummy->rank
                                      ? longest_axis(analysis, args->items[j], dimension, depth - 1)
                                      : length_allocated(args->items[j]));
    }
    return most;
}

static double longest(Analysis *analysis, const Symbol *array, int dimension, int depth)
{
    const Expr *bound =
        array->shape == SHAPE_EXPLICIT && array->bounds ? array->bounds[dimension].upper : NULL;
    int64_t lower, upper, size = SIZE_UNKNOWN;
    double most = 0;

    if (bound && symbol_has_true_extent(array) && constant_bounds(array, dimension, &lower, &upper))
        return (double)(upper - lower + 1);
    if (array->kind != SYMBOL_VARIABLE || !array->unit)
        return INFINITY;
    if (array->shape == SHAPE_ASSUMED)
        most = longest_passed(analysis, array, dimension, depth);
    else if (bound && bound->kind == EXPR_NAME && bound->symbol && !array->bounds[dimension].lower)
        most = longest_passed(analysis, bound->symbol, 0, depth);
    else if (array->allocatable && !array->dummy)
        most = longest_allocated(array->unit, array, dimension);
    if (array->type->size > 0)
        size = origins_greatest_size(analysis, array);
    return fmin(most > 0 ? most : INFINITY,
                size == SIZE_UNKNOWN ? INFINITY : (double)size / (double)array->type->size);
}

double size_of_dimension(Analysis *analysis, const Symbol *array, int dimension)
{
    return longest(analysis, array, dimension, DEEPEST_CALLER);
}
