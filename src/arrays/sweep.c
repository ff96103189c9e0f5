/* A statement that reads its own target only at one distance along the cut axis, as A = CSHIFT(A)
 * does, needs little of its temporary. Each iteration has a band of slices and sweeps it towards
 * what it reads, storing in place. Only the slices that read another band are
 * worked out in the first phase. */
#include "analysis/reduction.h"
#include "arrays/steps.h"

enum { BAND_OF_COLUMNS = 16, BAND_OF_PLANES = 8, EAGER_BAND = 3 };

typedef struct Sweep {
    Lowering *lowering;
    const Step *compute, *store;
    const Shift *shift;
    Expr *position, *first, *last;
} Sweep;

/* NULL unless there is just one. */
static const Shift *shift_along_cut(const Step *step)
{
    const Shift *found = NULL;

    VEC_EACH (shift, step->shifts) {
        if (shift->axis == step->space.cut && found)
            return NULL;
        found = shift->axis == step->space.cut ? shift : found;
    }
    return found;
}

static bool is_in_shifted_slice(const Lowering *lowering, const Step *store, const Shift *shift,
                                const Mention *mention)
{
    const Maker *maker = &lowering->maker;
    const Expr *target = store->target, *read = mention->expr;
    Substitution moved = {lowering->run->positions[shift->axis], make_name(maker, shift->position)};

    if (mention->reaches_further || read->kind != EXPR_ELEMENT ||
        !exprs_are_same(read->base, target->base))
        return false;
    for (int d = 0; d < target->args.count; d++)
        if (expr_mentions(target->args.items[d], moved.symbol))
            return exprs_are_same(
                read->args.items[d],
                make_copy(maker, target->args.items[d], &(SubstitutionList){&moved, 1, 1}));
    return false;
}

static bool has_layouts(const Symbol *array)
{
    VEC_EACH (symbol, array->unit->scope->symbols)
        if ((*symbol)->layout)
            return true;
    return false;
}

bool sweep_is_possible(const Lowering *lowering)
{
    if (lowering->steps.count != 2 || lowering->run->phases != 2 || lowering->run->strip)
        return false;
    const Step *compute = lowering->steps.items[0], *store = lowering->steps.items[1];
    const Shift *shift = shift_along_cut(compute);
    if (!shift || store->mask || !store->target || store->target->kind != EXPR_ELEMENT ||
        !exprs_are_same(store->value, compute->target) || store->shifts.count)
        return false;
    const Symbol *array = designator_root(store->target);
    VEC_EACH (mention, compute->mentions)
        if (mention->root == array && !is_in_shifted_slice(lowering, store, shift, mention))
            return false;
    return !has_layouts(array);
}

/* It changes nothing where it is used, but lets the analysis see that bands never meet. */
static Expr *within_band(const Sweep *sweep, Expr *position)
{
    const Maker *maker = &sweep->lowering->maker;

    return make_max(maker, sweep->first, make_min(maker, position, sweep->last));
}

static Expr *source_of(const Sweep *sweep)
{
    return make_sum(&sweep->lowering->maker, sweep->position, sweep->shift->amount);
}

/* As a MERGE it is one unknown to the analysis, which has no use for its cases. */
static Expr *needs_temporary(const Sweep *sweep)
{
    const Maker *maker = &sweep->lowering->maker;
    Expr *leaves_band =
        make_condition(maker, make_condition(maker, source_of(sweep), OP_LT, sweep->first), OP_OR,
                       make_condition(maker, source_of(sweep), OP_GT, sweep->last));

    return make_intrinsic(maker, "merge", leaves_band->type,
                          make_constant(maker, leaves_band->type, true),
                          make_constant(maker, leaves_band->type, false), leaves_band);
}

static void add_first_phase(const Sweep *sweep, Sequence body)
{
    body = sequence_loop(&body, sweep->position->symbol, sweep->first, sweep->last);
    body = sequence_open(&body, STMT_IF, needs_temporary(sweep));
    nest_add_shift(&body, sweep->shift, true);
    nest_add_slice(sweep->lowering, &body, sweep->compute);
}

/* The position at that distance from the one whose turn it is. */
static Expr *swept(const Sweep *sweep, Expr *turn, Expr *distance)
{
    const Maker *maker = &sweep->lowering->maker;
    Expr *backward = make_difference(maker, make_sum(maker, sweep->first, sweep->last), turn);

    return make_intrinsic(maker, "merge", turn->type, make_sum(maker, turn, distance),
                          make_sum(maker, backward, distance),
                          make_condition(maker, sweep->shift->amount, OP_GT, make_index(maker, 0)));
}

/* Slices that read themselves all pass through one slice of the temporary, which stays in the
 * cache. */
static void add_buffered(const Sweep *sweep, Sequence *body)
{
    Substitution first = {sweep->position->symbol, sweep->first};
    Step compute = *sweep->compute, store = *sweep->store;

    store.value = compute.target =
        make_copy(body->maker, compute.target, &(SubstitutionList){&first, 1, 1});
    nest_add_slice(sweep->lowering, body, &compute);
    nest_add_slice(sweep->lowering, body, &store);
}

static void add_second_phase(const Sweep *sweep, Sequence body)
{
    const Maker *maker = body.maker;
    const Shift *shift = sweep->shift;
    Expr *turn = make_name(maker, make_local(maker, "turn", make_index_type()));
    Step direct = *sweep->compute;

    direct.target = sweep->store->target;
    body = sequence_loop(&body, turn->symbol, sweep->first, sweep->last);
    sequence_assign(&body, sweep->position->symbol,
                    within_band(sweep, swept(sweep, turn, make_index(maker, 0))));
    body = sequence_open(&body, STMT_IF, needs_temporary(sweep));
    nest_add_slice(sweep->lowering, &body, sweep->store);
    body = sequence_otherwise(&body);
    sequence_assign(&body, shift->position, within_band(sweep, swept(sweep, turn, shift->amount)));
    if (shift->inside)
        sequence_assign(&body, shift->inside, make_constant(maker, make_logical_type(), true));
    if (shift->amount->kind != EXPR_INTEGER || !shift->amount->value) {
        body = sequence_open(&body, STMT_IF,
                             make_condition(maker, shift->amount, OP_EQ, make_index(maker, 0)));
        add_buffered(sweep, &body);
        body = sequence_otherwise(&body);
    }
    nest_add_slice(sweep->lowering, &body, &direct);
}

Stmt *sweep_nest(Lowering *lowering)
{
    const Maker *maker = &lowering->maker;
    const Step *compute = lowering->steps.items[0];
    int band = !lowering->request->min_work ? EAGER_BAND
               : compute->space.rank == 2   ? BAND_OF_COLUMNS
                                            : BAND_OF_PLANES;
    Expr *base = make_name(maker, lowering->strip_base);
    Sweep sweep = {
        lowering,
        compute,
        lowering->steps.items[1],
        shift_along_cut(compute),
        make_name(maker, lowering->run->positions[compute->space.cut]),
        make_offset(maker, base, 1),
        make_min(maker, make_offset(maker, base, band), extent_root(lowering->cut)->expr)};
    Stmt *loop = NULL;
    Sequence body = nest_open(lowering, band, &loop);

    g_assert(sweep.shift);
    nest_add_amounts(&body, compute);
    body = nest_open_phase(lowering, &body, 1);
    add_first_phase(&sweep, body);
    add_second_phase(&sweep, sequence_otherwise(&body));
    lowering_note(lowering, "sweep");
    return loop;
}
