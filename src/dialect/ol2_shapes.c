/* Follows the structure of arrays through the text, to report at once what is certain to fail.
 * The runtime checks everything again.
 *
 * An array's extents hold for as long as its name does. What is known of partitions holds for one
 * epoch, which ends wherever paths join, and where an array is partitioned that may be the same as
 * another. */
#include "dialect/ol2_lowering.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct KnownStrips {
    int count;
    int64_t *at; /* count + 1 edges, or NULL unless all are constant */
} KnownStrips;

struct Known {
    KapokShape shape;
    bool shape_known;
    Extents extents;
    const Symbol *storage;
    bool unique; /* no other Known that is in use can be the same array */

    const Known *parent;
    int birth;       /* the epoch in which it was taken from the parent */
    int parent_cuts; /* how often that had been partitioned; -1 for a part, which outlasts them */
    int64_t row, column;

    int cuts, cut_epoch; /* the strips hold in that epoch; there are none before a PARTITION */
    KnownStrips down, across;
    VEC(Known *) blocks;
};

enum { NEVER = -1, DECIMAL = 10 };

static bool fold(Operator op, int64_t left, int64_t right, int64_t *value)
{
    switch (op) {
    case OP_ADD:
        return !__builtin_add_overflow(left, right, value);
    case OP_SUBTRACT:
        return !__builtin_sub_overflow(left, right, value);
    case OP_MULTIPLY:
        return !__builtin_mul_overflow(left, right, value);
    case OP_DIVIDE:
        *value = right > 0 ? left / right : 0;
        return right > 0;
    default:
        return false;
    }
}

static bool named_constant(const Ol2Block *block, Name name, int64_t *value)
{
    const Symbol *symbol = scope_lookup(block->scope, name);

    return !g_hash_table_contains(block->names, name) && symbol &&
           symbol->kind == SYMBOL_CONSTANT && symbol->type->base == TYPE_INTEGER &&
           symbol->rank == 0 && symbol->value && constant_integer(symbol->value, value);
}

bool ol2_constant(const Ol2Block *block, const Ol2Expr *expr, int64_t *value)
{
    int64_t left, right;

    switch (expr->kind) {
    case OL2_EXPR_NUMBER:
        return g_ascii_string_to_signed(expr->name, DECIMAL, 0, INT64_MAX, value, NULL);
    case OL2_EXPR_NAME:
        return named_constant(block, expr->name, value);
    case OL2_EXPR_PARENTHESES:
        return ol2_constant(block, expr->left, value);
    case OL2_EXPR_NEGATE:
        return ol2_constant(block, expr->left, &right) && fold(OP_SUBTRACT, 0, right, value);
    case OL2_EXPR_BINARY:
        return ol2_constant(block, expr->left, &left) && ol2_constant(block, expr->right, &right) &&
               fold(expr->op, left, right, value);
    default:
        return false;
    }
}

static const char *extent_text(const Ol2Block *block, int64_t extent)
{
    return extent < 0 ? "?" : arena_printf(block->arena, "%" PRId64, extent);
}

const char *ol2_extents_text(const Ol2Block *block, Extents extents)
{
    return arena_printf(block->arena, "%s by %s", extent_text(block, extents.rows),
                        extent_text(block, extents.columns));
}

bool extents_are_scalar(Extents extents)
{
    return extents.rows == 1 && extents.columns == 1;
}

bool extents_differ(int64_t a, int64_t b)
{
    return a >= 0 && b >= 0 && a != b;
}

bool extents_may_be_scalar(Extents extents)
{
    return !extents_differ(extents.rows, 1) && !extents_differ(extents.columns, 1);
}

Extents known_extents(const Known *array)
{
    return array->extents;
}

static const char *describe(const Ol2Block *block, const Known *array, const Ol2Expr *reference)
{
    bool qualified = reference->left;

    while (reference->left)
        reference = reference->left;
    return arena_printf(block->arena, "%s%s (%s%s%s)", qualified ? "a block of " : "",
                        ol2_upper(block, reference->name), ol2_extents_text(block, array->extents),
                        array->shape_known ? " " : "",
                        array->shape_known ? shape_name(array->shape) : "");
}

Known *known_nothing(const Ol2Block *block)
{
    Known *known = ARENA_NEW(block->arena, Known);

    known->extents = (Extents){EXTENT_UNKNOWN, EXTENT_UNKNOWN};
    known->cut_epoch = NEVER;
    return known;
}

Known *known_array(const Ol2Block *block, KapokShape shape, Extents extents, const Symbol *storage)
{
    Known *known = ARENA_NEW(block->arena, Known);

    *known = (Known){.shape = shape,
                     .shape_known = true,
                     .extents = extents,
                     .storage = storage,
                     .unique = true,
                     .cut_epoch = block->epoch};
    return known;
}

static Known *known_below(const Ol2Block *block, const Known *array, int parent_cuts)
{
    Known *known = known_nothing(block);

    known->storage = array->storage;
    known->parent = array;
    known->birth = block->epoch;
    known->parent_cuts = parent_cuts;
    return known;
}

static int64_t strip_extent(const KnownStrips *strips, int64_t whole, int64_t index)
{
    if (strips->count == 1)
        return whole;
    return strips->at ? strips->at[index] - strips->at[index - 1] : EXTENT_UNKNOWN;
}

static Known *existing_block(const Ol2Block *block, Known *array, int64_t row, int64_t column)
{
    VEC_EACH (old, array->blocks)
        if ((*old)->row == row && (*old)->column == column)
            return *old;

    Known *known = known_below(block, array, array->cuts);
    known->row = row;
    known->column = column;
    known->shape = shape_of_block(array->shape, row, column);
    known->shape_known = array->shape != KAPOK_VECTOR || array->across.count == 1;
    known->extents = (Extents){strip_extent(&array->down, array->extents.rows, row),
                               strip_extent(&array->across, array->extents.columns, column)};
    known->unique = true;
    known->cut_epoch = block->epoch;
    VEC_PUSH(block->arena, &array->blocks, known);
    return known;
}

/* Where the lines move, the error is left to the run, which can say how large the array was. */
static void report_missing(const Ol2Block *block, const Known *array, const Ol2Expr *reference,
                           int64_t row, int64_t column)
{
    const char *subscripts =
        reference->args.count == 1
            ? arena_printf(block->arena, "<%" PRId64 ">", row)
            : arena_printf(block->arena, "<%" PRId64 ",%" PRId64 ">", row, column);

    ol2_report(block, array->down.at && array->across.at ? SEVERITY_ERROR : SEVERITY_WARNING,
               reference->offset, "%s has no block %s: it is cut into %d by %d blocks",
               describe(block, array, reference->left), subscripts, array->down.count,
               array->across.count);
}

Known *known_block(const Ol2Block *block, Known *array, const Ol2Expr *reference)
{
    const Ol2ExprList *args = &reference->args;
    bool current = array->cut_epoch == block->epoch;
    int64_t row, column = 0;

    if (current && !array->down.count) {
        ol2_report(block, SEVERITY_ERROR, reference->offset,
                   "%s is not partitioned, so it has no blocks",
                   describe(block, array, reference->left));
    } else if (current && ol2_constant(block, args->items[0], &row) &&
               (args->count == 1 || ol2_constant(block, args->items[1], &column))) {
        int64_t i = row, j = args->count == 2 && !column ? -1 : column;

        if (shape_find_block(array->shape, array->down.count, array->across.count, &i, &j))
            return existing_block(block, array, i, j);
        report_missing(block, array, reference, row, column);
    }
    return known_below(block, array, array->cuts);
}

static Known *known_part(const Ol2Block *block, const Known *array, KapokShape shape)
{
    const Ol2Expr *reference = block->statement->value;
    Known *part = known_below(block, array, NEVER);
    int64_t order = MAX(MIN(array->extents.rows, array->extents.columns), EXTENT_UNKNOWN);

    if (array->shape_known && !shape_has_part(array->shape, shape))
        ol2_report(block, SEVERITY_ERROR, reference->offset, "%s has no part that is a whole %s",
                   describe(block, array, reference), shape_name(shape));
    part->shape = shape;
    part->shape_known = true;
    part->extents = (Extents){order, order};
    return part;
}

static void narrow(int64_t *extent, int64_t to)
{
    if (*extent < 0 && (to == 1 || *extent == EXTENT_UNKNOWN))
        *extent = to;
}

static void apply_degeneracy(const Ol2Block *block, Known *array)
{

    const Ol2Stmt *set = block->statement;
    Ol2Degeneracy degeneracy = set->attributes.degeneracy;
    Extents *extents = &array->extents;

    if (!ol2_may_degenerate(degeneracy, extents->rows, extents->columns))
        ol2_report(block, SEVERITY_ERROR, set->offset, "%s is not the %s that is declared for %s",
                   describe(block, array, set->value), ol2_degeneracy_name(degeneracy),
                   ol2_upper(block, set->name));
    if (degeneracy == OL2_SCALAR || degeneracy == OL2_ROW)
        narrow(&extents->rows, degeneracy == OL2_SCALAR ? 1 : EXTENT_AT_MOST_ONE);
    if (degeneracy == OL2_SCALAR || degeneracy == OL2_COLUMN)
        narrow(&extents->columns, degeneracy == OL2_SCALAR ? 1 : EXTENT_AT_MOST_ONE);
}

Known *known_set(const Ol2Block *block, Known *array)
{
    const Ol2Stmt *set = block->statement;
    Known *result = array;

    if (set->attributes.shape != KAPOK_RECTANGULAR) {
        result = known_part(block, array, set->attributes.shape);
    } else if (set->value->kind == OL2_EXPR_NAME) {
        result = known_array(block, array->shape, array->extents, array->storage);
        result->shape_known = array->shape_known;
    }
    apply_degeneracy(block, result);
    return result;
}

static int compare_edges(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

static KnownStrips strips_of(const Ol2Block *block, Ol2ExprList lines, int64_t extent)
{
    KnownStrips strips = {lines.count + 1, ARENA_ARRAY(block->arena, int64_t, lines.count + 2)};

    for (int i = 0; i < lines.count; i++) {
        if (!ol2_constant(block, lines.items[i], &strips.at[i + 1]))
            extent = EXTENT_UNKNOWN;
        strips.at[i + 1] = least(greatest(strips.at[i + 1], 0), extent);
    }
    if (extent < 0)
        return (KnownStrips){strips.count, NULL};
    strips.at[strips.count] = extent;
    qsort(strips.at + 1, (size_t)lines.count, sizeof *strips.at, compare_edges);
    return strips;
}

void known_partition(Ol2Block *block, Known *array, const Ol2Expr *reference)
{
    Ol2ExprList rows = block->statement->lines[KAPOK_ROWS];
    Ol2ExprList columns = block->statement->lines[KAPOK_COLUMNS];
    bool both = rows.count && columns.count;

    if (both && array->shape_known && !shape_is_full(array->shape))
        ol2_report(block, SEVERITY_ERROR, reference->offset,
                   "%s can be partitioned after rows or after columns, but not both",
                   describe(block, array, reference));
    if (!array->unique || !array->shape_known) {
        block->epoch++;
        return;
    }
    if (!both && array->shape != KAPOK_RECTANGULAR) {
        rows = rows.count ? rows : columns;
        columns = array->shape == KAPOK_VECTOR ? (Ol2ExprList){0} : rows;
    }
    array->cuts++;
    array->cut_epoch = block->epoch;
    array->down = strips_of(block, rows, array->extents.rows);
    array->across = strips_of(block, columns, array->extents.columns);
    array->blocks.count = 0;
}

void known_check_fresh(const Ol2Block *block, const Known *array, const Ol2Expr *name)
{
    for (const Known *at = array; at->parent && at->birth == block->epoch; at = at->parent)
        if (at->parent_cuts != NEVER && at->parent_cuts != at->parent->cuts) {
            ol2_report(
                block, SEVERITY_ERROR, name->offset,
                "%s is stale: the array (%s) that it was a block of has been partitioned again",
                describe(block, array, name), ol2_extents_text(block, at->parent->extents));
            return;
        }
}

void known_check_writable(const Ol2Block *block, const Known *array, const Ol2Expr *reference)
{
    if (array->storage && array->storage->intent == INTENT_IN && !array->storage->pointer)
        ol2_report(block, SEVERITY_ERROR, reference->offset,
                   "this would change %s, which is INTENT(IN)",
                   ol2_upper(block, array->storage->name));
}

void known_check_interchange(const Ol2Block *block, const Known *array, KapokAxis axis)
{
    const Ol2Stmt *statement = block->statement;
    const char *noun = axis == KAPOK_ROWS ? "row" : "column";
    int64_t extent = axis == KAPOK_ROWS ? array->extents.rows : array->extents.columns, index;

    if (array->shape_known && !shape_is_full(array->shape) && extent > 2)
        ol2_report(block, SEVERITY_ERROR, statement->target->offset,
                   "%s is not rectangular, so its %ss cannot be interchanged",
                   describe(block, array, statement->target), noun);
    VEC_EACH (line, statement->lines[axis])
        if (ol2_constant(block, *line, &index) && (index < 1 || (extent >= 0 && index > extent)))
            ol2_report(block, SEVERITY_ERROR, (*line)->offset, "%s has no %s %" PRId64,
                       describe(block, array, statement->target), noun, index);
}
