/* A run of assignments is a product if each element that it writes is fixed by two of its three
 * innermost loops, and all else that it reads is invariant in one of those two. A tile of elements
 * then stays in registers while the third loop runs, in its own order, over packed operands. */
#include "schedule/steps.h"

#include "program/intrinsic.h"

enum { TILE_COLUMNS = 6, MOST_PACKS = 6 };

typedef struct Matcher {
    const Nest *nest;
    Product *product;
    const Action *action;
} Matcher;

static bool is_accumulator(const Product *product, const Mention *mention)
{
    VEC_EACH (accumulator, product->accumulators)
        if (mention_same_element(action_mention(accumulator->action, accumulator->expr), mention))
            return true;
    return false;
}

static bool is_held(const Matcher *matcher, const Mention *mention)
{
    return mention && mention->datum &&
           (is_accumulator(matcher->product, mention) ||
            datum_is_fleeting(matcher->nest, mention->datum));
}

/* The levels that an expression varies with; all of them if it reads what the run writes. */
static unsigned levels_of(const Matcher *matcher, const Expr *expr)
{
    const Mention *mention = expr ? action_mention(matcher->action, expr) : NULL;
    unsigned levels = mention ? mention_levels(mention) : 0;

    if (is_held(matcher, mention))
        return ~0U;
    if (mention && mention->replacement)
        return levels_of(matcher, mention->replacement);
    for (int i = 0; expr && i < expr->args.count; i++)
        if (!mention || mention->unknown >> i & 1)
            levels |= levels_of(matcher, expr->args.items[i]);
    return levels;
}

static bool mentions_anything(const Action *action, const Expr *expr)
{
    bool found = expr && action_mention(action, expr);

    for (int i = 0; expr && !found && i < expr->args.count; i++)
        found = mentions_anything(action, expr->args.items[i]);
    return found;
}

static void add_operand(Matcher *matcher, const Expr *expr, Side side)
{
    Product *product = matcher->product;
    const Mention *mention = action_mention(matcher->action, expr);
    Operand operand = {matcher->action, expr, side, product->packs.count};

    VEC_EACH (pack, product->packs) {
        const Mention *other = action_mention(pack->action, pack->expr);
        if (mention && other && mention_same_element(mention, other))
            operand.pack = pack->pack;
    }
    if (operand.pack == product->packs.count)
        VEC_PUSH(matcher->nest->arena, &product->packs, operand);
    VEC_PUSH(matcher->nest->arena, &product->operands, operand);
}

static bool find_operands(Matcher *matcher, const Expr *expr)
{
    const int *sides = matcher->product->levels;

    if (!mentions_anything(matcher->action, expr))
        return true;
    const Mention *mention = action_mention(matcher->action, expr);
    unsigned levels = levels_of(matcher, expr);
    if (!(levels >> sides[SIDE_ROW] & 1) || !(levels >> sides[SIDE_COLUMN] & 1)) {
        add_operand(matcher, expr, levels >> sides[SIDE_ROW] & 1 ? SIDE_ROW : SIDE_COLUMN);
        return true;
    }
    /* The compiler may skip an operand of these, which packing would not. */
    if (expr->type->base == TYPE_LOGICAL ||
        (expr->kind == EXPR_INTRINSIC && name_is(expr->intrinsic->name, "merge")))
        return false;
    if (mention)
        return is_held(matcher, mention);
    VEC_EACH (arg, expr->args)
        if (!find_operands(matcher, *arg))
            return false;
    return true;
}

/* Rows are the side along which the first accumulator is contiguous. */
static bool choose_sides(Product *product, const Action *action, const Mention *target)
{
    int sides = 0, first = action->depth - SIDE_COUNT;

    for (int level = action->depth - 1; level >= first; level--)
        if (!(mention_levels(target) >> level & 1))
            product->levels[SIDE_SUM] = level;
        else if (sides++ < SIDE_SUM)
            product->levels[sides - 1] = level;
    int column = product->levels[SIDE_COLUMN];
    if (target->datum->rank && target->subscripts[0].index[column]) {
        product->levels[SIDE_COLUMN] = product->levels[SIDE_ROW];
        product->levels[SIDE_ROW] = column;
    }
    return sides == SIDE_SUM;
}

static bool find_accumulators(Matcher *matcher)
{
    Product *product = matcher->product;
    unsigned moving = 0;

    ACTION_EACH (action, matcher->nest, product->actions) {
        const Mention *target = action_target(action);
        matcher->action = action;
        if (action->stmt->kind != STMT_ASSIGN || target->unknown || action->reads_text ||
            target->datum->type->base == TYPE_LOGICAL)
            return false;
        if (is_held(matcher, target))
            continue;
        if (product->accumulators.count
                ? mention_levels(target) != moving ||
                      !type_equal(target->expr->type, product->accumulators.items[0].expr->type)
                : !choose_sides(product, action, target))
            return false;
        moving = mention_levels(target);
        VEC_PUSH(matcher->nest->arena, &product->accumulators,
                 ((Operand){action, target->expr, SIDE_SUM, product->accumulators.count}));
    }
    return product->accumulators.count > 0 && product->accumulators.count <= TILE_COLUMNS / 2;
}

static bool has_side(const Product *product, Side side)
{
    VEC_EACH (pack, product->packs)
        if (pack->side == side)
            return true;
    return false;
}

static bool has_same_guards(const Action *left, const Action *right)
{
    bool same = left->guards.count == right->guards.count;

    for (int i = 0; same && i < left->guards.count; i++)
        same = left->guards.items[i].condition == right->guards.items[i].condition &&
               left->guards.items[i].holds == right->guards.items[i].holds &&
               left->guards.items[i].depth < left->depth;
    return same;
}

static bool match(const Nest *nest, ActionSet run, Product *product)
{
    const Action *first = nest_next(nest, run, 0);
    Matcher matcher = {nest, product, first};

    *product = (Product){.actions = run};
    if (first->depth < SIDE_COUNT || !find_accumulators(&matcher))
        return false;
    ACTION_EACH (action, nest, run) {
        matcher.action = action;
        if (!has_same_guards(first, action) || !find_operands(&matcher, action->stmt->value))
            return false;
    }
    return has_side(product, SIDE_ROW) && has_side(product, SIDE_COLUMN) &&
           product->packs.count <= MOST_PACKS;
}

const Action *product_find(const Nest *nest, ActionSet actions)
{
    Product product;

    for (ActionSet run; actions; actions &= ~run) {
        const Action *first = nest_next(nest, actions, 0);
        run = nest_run(nest, actions, first);
        if (match(nest, run, &product))
            return first;
    }
    return NULL;
}

static int element_size(const Product *product)
{
    return (int)product->accumulators.items[0].expr->type->size;
}

/* Twelve of sixteen vector registers accumulate; fewer when there are more operands to load. */
static void choose_tile(const SourceOptions *target, Product *product)
{
    bool wide = target->vector_bytes > 16;
    int lanes = MAX((wide ? 32 : 16) / MAX(element_size(product), 4), 1);
    int columns = wide ? (product->packs.count > 2 ? 4 : TILE_COLUMNS) : TILE_COLUMNS / 2;

    product->tile[SIDE_ROW] = lanes * (wide ? 2 : 3);
    if (product->accumulators.items[0].expr->type->base == TYPE_COMPLEX) {
        product->tile[SIDE_ROW] = lanes * 2;
        columns = 4;
    }
    product->tile[SIDE_COLUMN] = MAX(columns / product->accumulators.count, 1);
}

static Axis side_axis(const Part *part, const Product *product, Side side)
{
    Axis axis = {0};

    ACTION_EACH (action, part->nest, part->actions)
        axis.levels[action->id] = product->levels[side];
    return axis;
}

/* The only dependences left must be those of an element on its own earlier value. */
static bool is_independent(const Part *part, const Product *product)
{
    Axis rows = side_axis(part, product, SIDE_ROW), columns = side_axis(part, product, SIDE_COLUMN);

    VEC_EACH (dependence, part->dependences)
        if (!mention_same_element(dependence->from, dependence->to))
            return false;
    return part_is_parallel(part, &rows) && part_is_parallel(part, &columns);
}

/* With unit coefficients the projections of the domain have no holes, so nothing is packed that
 * the user's loops would not read. */
static bool has_unit_coefficients(const LinearList *bounds)
{
    VEC_EACH (bound, *bounds)
        for (int level = 0; level < MAX_DEPTH; level++)
            if (bound->index[level] < -1 || bound->index[level] > 1)
                return false;
    return true;
}

static bool find_constraints(const Part *part, const Product *product, unsigned dropped,
                             LinearList *bounds)
{
    const Action *first = nest_next(part->nest, product->actions, 0);
    unsigned sides = ((1U << SIDE_COUNT) - 1) << part->fixed;

    return scheduler_constraints(part->scheduler, part->domains[first->id], dropped | ~sides,
                                 bounds) &&
           has_unit_coefficients(bounds);
}

static Part *cut_side(const Part *part, Product *product, Side side, int most)
{
    Axis axis = side_axis(part, product, side);
    int least = side == SIDE_SUM ? 1 : product->tile[side];

    return strips_cut(part, axis_coordinates(part, &axis),
                      (Width){least, MAX(most / least, 1) * least, 1, 0}, &product->blocks[side]);
}

static const char *paying_sizes(const Part *part, const Product *product)
{
    Arena *arena = part->scheduler->arena;
    const char *condition = ".true.";

    for (int side = 0; side < SIDE_COUNT && !part->scheduler->exhaustive; side++) {
        Range range =
            part_level_range(part, nest_next(part->nest, part->actions, 0), product->levels[side]);
        condition = arena_printf(arena, "%s.and.%s", condition, range_reaches(arena, range, 5));
    }
    return condition;
}

static Step *scan_edge(const Part *tile, const Product *product)
{
    Piece piece = {.independent = 3};

    piece.times[1] = linear_index(product->levels[SIDE_COLUMN]);
    piece.times[2] = linear_index(product->levels[SIDE_SUM]);
    piece.times[3] = linear_index(product->levels[SIDE_ROW]);
    return scan_of_piece(tile, piece);
}

static bool cut_blocks(Step *step, const Part *part, Product *product)
{
    Scheduler *scheduler = part->scheduler;
    const Action *first = nest_next(part->nest, part->actions, 0);
    /* The terms of one tile's operands stay in the first cache, and all rows in the second. */
    int terms = scheduler->first_cache / 128;
    int rows = scheduler->second_cache / 8 * 3 / terms / element_size(product) /
               ((product->packs.count + 1) / 2);
    const Part *columns = cut_side(part, product, SIDE_COLUMN, scheduler_size(scheduler, 512, 13));
    const Part *block = cut_side(columns, product, SIDE_SUM, scheduler_size(scheduler, terms, 11));
    Part *tile = cut_side(block, product, SIDE_ROW, scheduler_size(scheduler, rows, 17));

    /* The edge is also given parts of the windows, and empty ones. */
    tile->context = part->context;
    step_add(step, scan_in_order(block));
    step_add(step, scan_edge(tile, product));
    if (first->guards.count)
        step->test = scan_guards(block, first);
    return find_constraints(part, product, 0, &product->domain) &&
           find_constraints(columns, product, 1U << product->levels[SIDE_COLUMN],
                            &product->used[SIDE_ROW]) &&
           find_constraints(part, product, 1U << product->levels[SIDE_ROW],
                            &product->used[SIDE_COLUMN]);
}

Step *product_improve(const Part *part)
{
    Arena *arena = part->scheduler->arena;
    const Action *first = nest_next(part->nest, part->actions, 0);
    Product *product = ARENA_NEW(arena, Product);
    Step *step = step_new(part, STEP_PRODUCT);

    if (nest_run(part->nest, part->actions, first) != part->actions ||
        first->depth != part->fixed + SIDE_COUNT || part->windows + SIDE_COUNT > MAX_WINDOWS ||
        !match(part->nest, part->actions, product) || !is_independent(part, product))
        return NULL;
    ACTION_EACH (action, part->nest, part->actions)
        if (isl_set_is_equal(part->domains[action->id], part->domains[first->id]) != isl_bool_true)
            return NULL;
    for (int level = 0; level < part->fixed; level++)
        product->outer[level] = linear_parameter_name(arena, 2 * part->fixed_windows[level]);
    choose_tile(part->scheduler->target, product);
    product->pays = paying_sizes(part, product);
    step->product = product;
    if (!cut_blocks(step, part, product))
        return NULL;
    product->gemm = part->scheduler->calls_blas ? gemm_find(part, product) : NULL;
    step->changes = product->gemm ? CHANGE_BLAS : CHANGE_REGISTERS;
    return step;
}

Step *product_share(const Part *part, const Action *first, Part **inner)
{
    Product product;
    Axis axis;

    if (!match(part->nest, nest_run(part->nest, part->actions, first), &product))
        return NULL;
    choose_tile(part->scheduler->target, &product);
    for (int side = SIDE_COLUMN; side >= SIDE_ROW; side--) {
        int level = product.levels[side], tile = product.tile[side];
        if (first->loops[level] == part->blocked || !part_find_axis(part, first, level, &axis) ||
            !part_is_parallel(part, &axis))
            continue;
        Width width = {tile, WIDTH_UNLIMITED, MOST_TASKS, scheduler_size(part->scheduler, 160, 6)};
        return step_along(part, STEP_TASKS, &axis, width, inner);
    }
    return NULL;
}
