/* The operands of array statements, and whether their elements lie together. */
#include "program/intrinsic.h"
#include "program/layout.h"

const Symbol *layout_operand_array(const Expr *operand)
{
    const Expr *name = operand->kind == EXPR_ELEMENT ? operand->base : operand;
    const Symbol *symbol = name->kind == EXPR_NAME ? name->symbol : NULL;

    return symbol && symbol->kind == SYMBOL_VARIABLE && symbol->rank > 0 && !symbol->associate
               ? symbol
               : NULL;
}

static bool uses_index(const Expr *expr)
{
    if (!expr)
        return false;
    if (expr->kind == EXPR_NAME)
        return expr->symbol && expr->symbol->in_construct;
    VEC_EACH (child, expr->args)
        if (uses_index(*child))
            return true;
    return false;
}

typedef struct Collector {
    Arena *arena;
    bool all, indexed;
    ExprList *operands;
} Collector;

static void collect(const Collector *collector, Expr *expr)
{
    if (!expr)
        return;
    if (layout_operand_array(expr)) {
        if (expr->rank > 0 || (collector->indexed && uses_index(expr)))
            VEC_PUSH(collector->arena, collector->operands, expr);
        return;
    }

    IntrinsicClass category =
        expr->kind == EXPR_INTRINSIC ? expr->intrinsic->category : INTRINSIC_IMPURE;

    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_PARENTHESES ||
        category == INTRINSIC_ELEMENTAL ||
        (collector->all && category == INTRINSIC_TRANSFORMATIONAL))
        VEC_EACH (child, expr->args)
            collect(collector, *child);
}

void layout_operands(Arena *arena, const Stmt *stmt, bool all, ExprList *operands)
{
    Collector collector = {arena, all, false, operands};

    if (stmt->kind != STMT_ASSIGN)
        return;
    for (const Stmt *outer = stmt->parent; outer; outer = outer->parent)
        collector.indexed |= outer->kind == STMT_FORALL;
    collect(&collector, stmt->target);
    collect(&collector, stmt->value);
    for (const Stmt *outer = stmt->parent; outer && outer->kind == STMT_WHERE;
         outer = outer->parent)
        collect(&collector, outer->value);
}

/* Where an operand lies along one parallel axis: from `variable` + `start`, in steps of `step`
 * along its own dimension `dimension`. */
typedef struct Track {
    bool known;
    const Symbol *variable;
    int64_t start, step, extent;
    int dimension;
} Track;

static bool add_subscript(Track *track, const Expr *expr)
{
    int64_t value;

    if (constant_integer(expr, &value))
        return !__builtin_add_overflow(track->start, value, &track->start);
    if (expr->kind == EXPR_NAME && expr->rank == 0 && !track->variable) {
        track->variable = expr->symbol;
        return true;
    }
    if (expr->kind == EXPR_BINARY && expr->op == OP_ADD)
        return add_subscript(track, expr->args.items[0]) &&
               add_subscript(track, expr->args.items[1]);
    return expr->kind == EXPR_BINARY && expr->op == OP_SUBTRACT &&
           constant_integer(expr->args.items[1], &value) &&
           !__builtin_sub_overflow(track->start, value, &track->start) &&
           add_subscript(track, expr->args.items[0]);
}

static bool follow_subscript(Track *track, const Expr *element, int dimension)
{
    const Expr *subscript = element->args.items[dimension];
    int64_t lower;

    if (subscript->kind == EXPR_RANGE) {
        track->dimension = 0;
        for (int i = 0; i < dimension; i++)
            track->dimension += element->args.items[i]->kind == EXPR_RANGE;
        if (subscript->args.items[2] && !constant_integer(subscript->args.items[2], &track->step))
            return false;
        subscript = subscript->args.items[0];
    } else {
        track->dimension = NO_DIMENSION;
    }
    if (!subscript)
        return true;
    if (!layout_lower_bound(element->base->symbol, dimension, &lower))
        return false;
    track->start -= lower;
    return add_subscript(track, subscript);
}

typedef struct Footprint {
    int count; /* of parallel axes */
    Axis axes[MAX_RANK];
    Track tracks[MAX_RANK];
} Footprint;

static Footprint footprint_of(const Expr *operand)
{
    Layout layout = layout_of(layout_operand_array(operand)), root = layout_of(layout.root);
    Footprint footprint = {0};

    for (int i = 0; i < root.array->rank; i++) {
        Placement placement = layout.placements[i];
        Track track = {placement.offset != SIZE_UNKNOWN,
                       NULL,
                       placement.offset,
                       1,
                       layout_extent(root.array, i),
                       placement.dimension};

        if (root.axes[i].ordering == AXIS_SERIAL)
            continue;
        if (operand->kind == EXPR_ELEMENT && placement.dimension != NO_DIMENSION)
            track.known &= follow_subscript(&track, operand, placement.dimension);
        footprint.axes[footprint.count] = root.axes[i];
        footprint.tracks[footprint.count++] = track;
    }
    return footprint;
}

static Agreement compare_tracks(const Track *left, const Track *right)
{
    if (!left->known || !right->known)
        return MAY_AGREE;
    if (left->dimension != right->dimension || left->step != right->step)
        return DISAGREE;
    if (left->variable != right->variable)
        return left->variable && right->variable && left->variable->in_construct &&
                       right->variable->in_construct
                   ? DISAGREE
                   : MAY_AGREE;
    if (left->start != right->start)
        return DISAGREE;
    if (left->extent == SIZE_UNKNOWN || right->extent == SIZE_UNKNOWN)
        return MAY_AGREE;
    return left->extent == right->extent ? AGREE : DISAGREE;
}

Agreement layout_compare_operands(const Expr *left, const Expr *right)
{
    Footprint a = footprint_of(left), b = footprint_of(right);
    bool assumed = false;

    for (int i = 0; i < MAX_RANK; i++)
        assumed |= a.axes[i].ordering == AXIS_ASSUMED || b.axes[i].ordering == AXIS_ASSUMED;
    if (a.count != b.count)
        return assumed ? MAY_AGREE : DISAGREE;

    Agreement agreement = layout_compare_axes(a.axes, b.axes, a.count);

    for (int i = 0; i < a.count; i++) {
        Agreement one = compare_tracks(&a.tracks[i], &b.tracks[i]);

        agreement = MAX(agreement, one);
    }
    return agreement;
}
