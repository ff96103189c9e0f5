/* The loops of the steps. A shift along the first axis splits its loop in three, so that the long
 * middle part has plain offsets. */
#include "arrays/steps.h"

/* Multiples of 64 keep the math library's vectors where the compiler's own loop has them. */
enum { LONG_STRIP = 1024, SHORT_STRIP = 256, EAGER_STRIP = 4, EAGER_MATH_STRIP = 64 };

enum { JAM = 4 };

typedef struct Group {
    Lowering *lowering;
    const Step *const *steps;
    int count;
    bool is_placed;      /* its position on the cut axis is set already */
    int jammed;          /* an axis of which the innermost loop does several positions, or 0 */
    const Symbol *round; /* counts those passes */
} Group;

typedef struct Range {
    Expr *first, *last;
} Range;

void nest_choose_slices(Lowering *lowering)
{
    const Maker *maker = &lowering->maker;
    const Step *widest = NULL;
    bool cuts_math = false;

    VEC_EACH (step, lowering->steps) {
        if (!widest || (*step)->space.rank > widest->space.rank)
            widest = *step;
        cuts_math |= (*step)->calls_math && !(*step)->space.cut;
    }
    lowering->slice = make_variable(maker, "slice", make_index_type());
    lowering->strip_base = make_local(maker, "base", make_index_type());
    if (!widest || (widest->space.cut && !cuts_math))
        return;
    if (!lowering->request->min_work)
        lowering->run->strip = cuts_math ? EAGER_MATH_STRIP : EAGER_STRIP;
    else
        lowering->run->strip = cuts_math || widest->space.rank > 1 ? SHORT_STRIP : LONG_STRIP;
    /* At -O2 the math library gets vectors only for a constant count that fills them. */
    const Expr *extent = cuts_math ? extent_root(lowering->cut)->expr : NULL;
    if (extent && extent->kind == EXPR_INTEGER && extent->value > 0 && extent->value % 2 == 0 &&
        maker->unit->tree->source->options->optimization == 2)
        lowering->run->strip = (int)MIN(lowering->run->strip, extent->value & -extent->value);
}

static Expr *wrapped(const Maker *maker, const Shift *shift, Expr *moved)
{
    Expr *extent = extent_root(shift->extent)->expr, *one = make_index(maker, 1);
    bool constant = shift->amount->kind == EXPR_INTEGER;
    Expr *position = moved;

    if (shift->inside)
        return make_max(maker, one, make_min(maker, moved, extent));
    if (!constant || shift->amount->value > 0)
        position =
            make_intrinsic(maker, "merge", moved->type, make_difference(maker, moved, extent),
                           position, make_condition(maker, moved, OP_GT, extent));
    if (!constant || shift->amount->value < 0)
        position = make_intrinsic(maker, "merge", moved->type, make_sum(maker, moved, extent),
                                  position, make_condition(maker, moved, OP_LT, one));
    return position;
}

void nest_add_shift(Sequence *body, const Shift *shift, bool at_edge)
{
    const Maker *maker = body->maker;
    Expr *moved = make_sum(maker, shift->from, shift->amount);

    sequence_assign(body, shift->position, at_edge ? wrapped(maker, shift, moved) : moved);
    if (shift->inside)
        sequence_assign(body, shift->inside,
                        at_edge
                            ? make_condition(maker, make_name(maker, shift->position), OP_EQ, moved)
                            : make_constant(maker, make_logical_type(), true));
}

static void add_shifts(const Group *group, Sequence *body, int axis, bool at_edge)
{
    for (int i = 0; i < group->count; i++)
        VEC_EACH (shift, group->steps[i]->shifts)
            if (shift->axis == axis)
                nest_add_shift(body, shift, at_edge);
}

static void add_action(Sequence *body, const Step *step)
{
    Sequence masked, tested;

    body->origin = step->origin;
    if (step->mask) {
        masked = sequence_open(body, STMT_IF, step->mask);
        body = &masked;
    }
    if (step->test) {
        tested = sequence_open(body, STMT_IF, step->test);
        body = &tested;
    }
    sequence_add(body, step->target ? STMT_ASSIGN : STMT_CALL, step->target, step->value);
}

static Range range_of(const Group *group, int axis)
{
    const Lowering *lowering = group->lowering;
    const Maker *maker = &lowering->maker;
    const Space *space = &group->steps[0]->space;
    Expr *extent = extent_root(space->extents[axis])->expr;

    if (axis != space->cut)
        return (Range){make_index(maker, 1), extent};
    Expr *base = make_name(maker, lowering->strip_base);
    Expr *last = make_offset(maker, base, lowering->run->strip);
    bool is_whole = extent->kind == EXPR_INTEGER && lowering->run->strip &&
                    extent->value % lowering->run->strip == 0;
    return (Range){make_offset(maker, base, 1), is_whole ? last : make_min(maker, last, extent)};
}

/* The positions of the first axis that no shift moves past an end; NULLs where all qualify. */
static Range middle_of(const Group *group)
{
    const Maker *maker = &group->lowering->maker;
    Expr *back = make_index(maker, 0), *ahead = back;
    Range middle = {0};

    for (int i = 0; i < group->count; i++)
        VEC_EACH (shift, group->steps[i]->shifts)
            if (!shift->axis) {
                back = make_min(maker, back, shift->total);
                ahead = make_max(maker, ahead, shift->total);
            }
    if (back->kind != EXPR_INTEGER || back->value)
        middle.first = make_difference(maker, make_index(maker, 1), back);
    if (ahead->kind != EXPR_INTEGER || ahead->value)
        middle.last =
            make_difference(maker, extent_root(group->steps[0]->space.extents[0])->expr, ahead);
    return middle;
}

static void add_axes(const Group *group, Sequence *body, int axis);

static Sequence open_axis(const Lowering *lowering, Sequence *outer, int axis, Range range)
{
    const Maker *maker = &lowering->maker;
    const Symbol *position = lowering->run->positions[axis];
    Expr *offset = lowering->offsets[axis];

    if (!offset)
        return sequence_loop(outer, position, range.first, range.last);
    Symbol *index =
        make_variable(maker, arena_printf(maker->arena, "axis%d", axis + 1), make_index_type());
    Sequence body = sequence_loop(outer, index, make_sum(maker, range.first, offset),
                                  make_sum(maker, range.last, offset));
    sequence_assign(&body, position, make_difference(maker, make_name(maker, index), offset));
    return body;
}

static void add_loop(const Group *group, Sequence *outer, int axis, Range range, bool at_edge)
{
    outer->origin = group->steps[0]->origin;
    Sequence body = open_axis(group->lowering, outer, axis, range);

    add_shifts(group, &body, axis, at_edge);
    add_axes(group, &body, axis - 1);
}

static void add_innermost(const Group *group, Sequence *body, Range range)
{
    const Maker *maker = body->maker;
    Range middle = middle_of(group);

    if (middle.first) {
        add_loop(
            group, body, 0,
            (Range){range.first, make_min(maker, range.last, make_offset(maker, middle.first, -1))},
            true);
        range.first = make_max(maker, range.first, middle.first);
    }
    add_loop(
        group, body, 0,
        (Range){range.first, middle.last ? make_min(maker, range.last, middle.last) : range.last},
        false);
    if (middle.last)
        add_loop(
            group, body, 0,
            (Range){make_max(maker, range.first, make_offset(maker, middle.last, 1)), range.last},
            true);
}

static void add_actions(const Group *group, Sequence *body)
{
    const Maker *maker = body->maker;

    for (int copy = 0; copy < (group->jammed ? JAM : 1); copy++) {
        if (group->jammed)
            sequence_assign(body, group->lowering->run->positions[group->jammed],
                            make_offset(maker,
                                        make_product(maker, make_name(maker, group->round),
                                                     make_index(maker, JAM)),
                                        copy + 1 - JAM));
        for (int i = 0; i < group->count; i++)
            add_action(body, group->steps[i]);
    }
}

static bool can_jam(const Step *step)
{
    return !step->shifts.count && !step->calls_math && !step->mask && !step->test;
}

/* Each partial result stays in a register for several terms, which still come in their order. */
static void add_jammed(const Group *group, Sequence *outer, int axis)
{
    const Maker *maker = outer->maker;
    Range range = range_of(group, axis);
    Expr *rounds = make_quotient(maker, range.last, make_index(maker, JAM));
    Group jammed = *group;

    jammed.jammed = axis;
    jammed.round = make_local(maker, "round", make_index_type());
    Sequence body = sequence_loop(outer, jammed.round, range.first, rounds);
    add_axes(&jammed, &body, axis - 1);
    range.first = make_offset(maker, make_product(maker, rounds, make_index(maker, JAM)), 1);
    add_loop(group, outer, axis, range, true);
}

/* From `axis` down to the first. */
static void add_axes(const Group *group, Sequence *body, int axis)
{
    const Lowering *lowering = group->lowering;

    if (axis < 0) {
        add_actions(group, body);
    } else if (axis == group->steps[0]->space.cut && group->is_placed) {
        add_axes(group, body, axis - 1);
    } else if (axis && axis == group->steps[0]->summed_axis && can_jam(group->steps[0])) {
        add_jammed(group, body, axis);
    } else if (axis == group->steps[0]->space.cut && !lowering->run->strip) {
        sequence_assign(body, lowering->run->positions[axis],
                        make_name(body->maker, lowering->slice));
        add_shifts(group, body, axis, true);
        add_axes(group, body, axis - 1);
    } else if (axis) {
        add_loop(group, body, axis, range_of(group, axis), true);
    } else {
        add_innermost(group, body, range_of(group, axis));
    }
}

void nest_add_amounts(Sequence *body, const Step *step)
{
    VEC_EACH (shift, step->shifts)
        if (shift->definition)
            sequence_assign(body, shift->amount->symbol, shift->definition);
}

void nest_add_slice(Lowering *lowering, Sequence *body, const Step *step)
{
    add_axes(&(Group){lowering, &step, 1, .is_placed = true}, body, step->space.rank - 1);
}

static int add_group(Lowering *lowering, Sequence *body, int start)
{
    Group group = {lowering, (const Step *const *)lowering->steps.items + start, .count = 0};

    while (start + group.count < lowering->steps.count && group.steps[group.count]->group == start)
        group.count++;
    for (int i = 0; i < group.count; i++)
        nest_add_amounts(body, group.steps[i]);
    add_axes(&group, body, group.steps[0]->space.rank - 1);
    return start + group.count;
}

static int add_block(Lowering *lowering, Sequence *body, int place);

static int add_construct(Lowering *lowering, Sequence *outer, int place)
{
    const Step *step = lowering->steps.items[place];
    Sequence body = sequence_open(outer, step->origin->kind, step->value);

    place = add_block(lowering, &body, place + 1);
    if (lowering->steps.items[place]->kind == STEP_OTHERWISE) {
        body = sequence_otherwise(&body);
        place = add_block(lowering, &body, place + 1);
    }
    return place + 1;
}

/* Adds steps up to the end of their block or phase, and returns the place of the next. */
static int add_block(Lowering *lowering, Sequence *body, int place)
{
    int phase = lowering->steps.items[place]->phase;

    while (place < lowering->steps.count) {
        const Step *step = lowering->steps.items[place];
        body->origin = step->origin;
        if (step->kind >= STEP_OTHERWISE || step->phase != phase)
            break;
        if (step->kind == STEP_SCALAR)
            add_action(body, step);
        place = step->kind == STEP_OPEN       ? add_construct(lowering, body, place)
                : step->kind == STEP_ELEMENTS ? add_group(lowering, body, place)
                                              : place + 1;
    }
    return place;
}

void nest_add_steps(Lowering *lowering, Sequence *body)
{
    add_block(lowering, body, 0);
}

Sequence nest_open_phase(const Lowering *lowering, Sequence *body, int phase)
{
    const Maker *maker = &lowering->maker;

    return sequence_open(body, STMT_IF,
                         make_condition(maker, make_name(maker, lowering->run->phase), OP_LE,
                                        make_index(maker, phase)));
}

Sequence nest_open(Lowering *lowering, int width, Stmt **loop)
{
    const Maker *maker = &lowering->maker;
    Expr *count = extent_root(lowering->cut)->expr, *slice = make_name(maker, lowering->slice);

    if (width)
        count =
            make_quotient(maker, make_offset(maker, count, width - 1), make_index(maker, width));
    Sequence body = sequence_loop(&(Sequence){maker, lowering->run->first, .tail = loop},
                                  lowering->slice, make_index(maker, 1), count);
    if (width)
        sequence_assign(
            &body, lowering->strip_base,
            make_product(maker, make_offset(maker, slice, -1), make_index(maker, width)));
    if (lowering->run->phases > 1)
        lowering->run->phase = make_variable(maker, "phase", make_index_type());
    return body;
}

Stmt *nest_of_steps(Lowering *lowering)
{
    Stmt *loop = NULL;
    Sequence body = nest_open(lowering, lowering->run->strip, &loop);
    int place = 0;

    for (int phase = 1; phase < lowering->run->phases; phase++) {
        body = nest_open_phase(lowering, &body, phase);
        place = add_block(lowering, &body, place);
        body = sequence_otherwise(&body);
    }
    add_block(lowering, &body, place);
    return loop;
}
