/* A nest that sweeps over the same arrays again and again is cut into tiles that take several
 * sweeps while their data is in the cache. Each coordinate is skewed until no dependence goes back
 * along it; tiles may then run in any order that never goes back, and so in wavefronts. */
#include "schedule/steps.h"

enum { GREATEST_SKEW = 4, SWEEPS_PER_PASS = 256, ROWS_PER_PASS = 1024 };

/* The outermost index, and up to two subscripts of what the actions write, the last one first. */
typedef struct Space {
    int count;
    int untiled; /* subscripts inside those */
    Linear *coordinates[3];
    int64_t *distances[3]; /* the least of each dependence */
} Space;

static bool measure(const Part *part, Space *space, Linear *coordinates)
{
    int64_t *distances = ARENA_ARRAY(part->scheduler->arena, int64_t, part->dependences.count);

    for (int i = 0; i < part->dependences.count; i++) {
        const Dependence *dependence = &part->dependences.items[i];
        if (!space->count)
            distances[i] = dependence->level == 0;
        else if (!dependence_distance(part->scheduler, dependence,
                                      coordinates[dependence->source->id],
                                      coordinates[dependence->sink->id], &distances[i]))
            return false;
    }
    space->coordinates[space->count] = coordinates;
    space->distances[space->count++] = distances;
    return true;
}

/* Adds subscript d, or the outermost index for -1, in the direction of `sign`. */
static bool add_coordinate(const Part *part, Space *space, int d, int sign)
{
    Linear *coordinates = ARENA_ARRAY(part->scheduler->arena, Linear, part->nest->actions.count);

    ACTION_EACH (action, part->nest, part->actions) {
        const Mention *written = part_result(part, action);
        if (written->unknown || written->datum->rank <= MAX(d, 0))
            return false;
        coordinates[action->id] =
            linear_add(linear_constant(0), sign, d < 0 ? linear_index(0) : written->subscripts[d]);
    }
    return measure(part, space, coordinates);
}

static bool find_space(const Part *part, Space *space)
{
    const Action *deepest = part_deepest(part);
    const Mention *written = part_result(part, deepest);

    if (!add_coordinate(part, space, -1, 1))
        return false;
    for (int d = written->datum->rank - 1; d >= 0; d--) {
        unsigned levels = linear_levels(&written->subscripts[d]);
        if (levels <= 1)
            continue;
        int sign = written->subscripts[d].index[g_bit_storage(levels) - 1] > 0 ? 1 : -1;
        if (space->untiled || space->count == 3 || !add_coordinate(part, space, d, sign))
            space->untiled++;
    }
    return space->count > 1;
}

/* Finds by how much each run must lag; fails if some cycle of dependences still goes back. */
static bool find_lags(const Part *part, const Space *space, const int *factors, int64_t *lags)
{
    for (int round = 0; round <= part->nest->actions.count; round++) {
        bool changed = false;
        for (int i = 0; i < part->dependences.count; i++) {
            const Dependence *dependence = &part->dependences.items[i];
            int64_t needed = lags[dependence->source->run];
            for (int k = 0; k < space->count; k++)
                needed -= factors[k] * space->distances[k][i];
            changed |= needed > lags[dependence->sink->run];
            lags[dependence->sink->run] = MAX(lags[dependence->sink->run], needed);
        }
        if (!changed)
            return true;
    }
    return false;
}

static const Linear *skew_by(const Part *part, const Space *space, const int *factors)
{
    int64_t lags[MAX_ACTIONS] = {0};

    if (!find_lags(part, space, factors, lags))
        return NULL;
    Linear *skewed = ARENA_ARRAY(part->scheduler->arena, Linear, part->nest->actions.count);
    ACTION_EACH (action, part->nest, part->actions) {
        skewed[action->id] = linear_constant(lags[action->run]);
        for (int k = 0; k < space->count; k++)
            skewed[action->id] =
                linear_add(skewed[action->id], factors[k], space->coordinates[k][action->id]);
    }
    return skewed;
}

/* Coordinate 1 or 2 plus the least multiples of those before it that will do. */
static const Linear *skew(const Part *part, const Space *space, int which)
{
    for (int sideways = 0; sideways <= (which == 2 ? 2 : 0); sideways++)
        for (int forward = 0; forward <= GREATEST_SKEW; forward++) {
            int factors[] = {forward, which == 2 ? sideways : 1, which == 2};
            const Linear *skewed = skew_by(part, space, factors);
            if (skewed)
                return skewed;
        }
    return NULL;
}

static bool is_wavefront(const Part *part, int inner, Linear front)
{
    int64_t distance;

    VEC_EACH (dependence, part->dependences)
        if (dependence->level == inner - 1 &&
            (!dependence_distance(part->scheduler, dependence, front, front, &distance) ||
             distance < 1))
            return false;
    return true;
}

static bool has_recurrence(const Part *part)
{
    ACTION_EACH (action, part->nest, part->actions)
        if (lanes_is_recurrent(part, action))
            return true;
    return false;
}

/* With a recurrence in the innermost loop, the points on a diagonal of the last two loops are
 * independent of each other, and their latencies overlap. */
static Step *scan_diagonals(const Part *part)
{
    const Action *first = nest_next(part->nest, part->actions, 0);
    int inner = first->depth - 1;

    if (!has_recurrence(part) || nest_run(part->nest, part->actions, first) != part->actions)
        return NULL;
    for (int slope = 1; slope < GREATEST_SKEW; slope++) {
        Piece piece = piece_in_order(first);
        piece.times[2 * inner - 1] =
            linear_add(linear_index(inner), slope, linear_index(inner - 1));
        piece.times[2 * inner + 1] = linear_index(inner - 1);
        piece.independent = 2 * inner + 1;
        if (is_wavefront(part, inner, piece.times[2 * inner - 1])) {
            Step *step = scan_of_piece(part, piece);
            step->changes |= CHANGE_SKEWED;
            return step;
        }
    }
    return NULL;
}

static Step *scan_tile(const Part *tile)
{
    Step *step = scan_diagonals(tile);

    return step ? step : scan_in_order(tile);
}

static Width tile_width(const Part *part, int usual, int tiny)
{
    int width = scheduler_size(part->scheduler, usual, tiny);

    return (Width){width, width, 1, 0};
}

static bool is_single_sweep(const Part *part)
{
    return mention_levels(part_result(part, part_deepest(part))) & 1;
}

static Step *make_waves(const Part *pass, const Space *space, const Linear *across,
                        const Linear *along)
{
    Step *waves = step_new(pass, STEP_WAVES);
    bool is_line = space->count == 2 && !space->untiled;
    Width sweeps = {1,
                    scheduler_size(pass->scheduler,
                                   is_line          ? 32
                                   : space->untiled ? 8
                                                    : 16,
                                   3),
                    2, 0};

    waves->coordinates = space->coordinates[0];
    waves->across_coordinates = across;
    VEC_PUSH(pass->scheduler->arena, &waves->loops, part_outer_loop(pass));
    Part *tile = strips_cut(pass, waves->coordinates, sweeps, &waves->strips);
    /* Tiles line up only if all are counted from the same start. */
    Width width = is_line ? tile_width(pass, pass->scheduler->first_cache / 32, 7)
                          : tile_width(pass, space->untiled ? 4 : 16, 5);
    if (is_single_sweep(pass)) {
        width.least = scheduler_size(pass->scheduler, 32, 7);
        width.pieces = 4;
    }
    tile = strips_cut(tile, across, width, &waves->across);
    waves->across.range = part_range(pass, across, 0, NULL);
    tile->context = pass->context;
    tile->in_task = true;
    if (!along) {
        step_add(waves, scan_tile(tile));
        return waves;
    }
    Step *strips = step_new(tile, STEP_STRIPS);
    strips->coordinates = along;
    tile = strips_cut(tile, along,
                      tile_width(pass,
                                 space->untiled ? pass->scheduler->second_cache / 32768
                                                : pass->scheduler->second_cache / 1024,
                                 6),
                      &strips->strips);
    tile->context = pass->context;
    step_add(strips, scan_tile(tile));
    step_add(waves, strips);
    return waves;
}

static bool has_only_fleeting_temporaries(const Part *part)
{
    VEC_EACH (datum, part->nest->data)
        if ((*datum)->scope && !datum_is_fleeting(part->nest, *datum))
            return false;
    return true;
}

/* A single sweep gains only if it has a recurrence that keeps both of its loops serial. */
static bool is_worthwhile(const Part *part)
{
    const Action *deepest = part_deepest(part);
    bool recurrent = false;

    VEC_EACH (dependence, part->dependences)
        recurrent |= dependence->level == deepest->depth - 1;
    return !is_single_sweep(part) || (recurrent && deepest->depth == 2);
}

static const char *paying_sizes(const Part *part, const Space *space)
{
    Arena *arena = part->scheduler->arena;
    int least = space->count == 2 && !space->untiled ? 4096 : space->untiled ? 32 : 128;

    /* Diagonals hide a long latency at almost any size. */
    if (is_single_sweep(part))
        least = has_recurrence(part) ? 64 : 768;
    return arena_printf(
        arena, "%s.and.%s",
        range_reaches(arena, part_range(part, space->coordinates[0], 0, NULL), 4),
        range_reaches(arena, part_range(part, space->coordinates[1], 0, NULL), least));
}

Step *tiles_improve(const Part *part)
{
    Space space = {0};
    Axis outermost = {0};
    Part *pass;

    if (!has_only_fleeting_temporaries(part) || !is_worthwhile(part) || !find_space(part, &space))
        return NULL;
    const Linear *across = skew(part, &space, 1);
    const Linear *along = space.count == 3 ? skew(part, &space, 2) : NULL;
    if (!across)
        return NULL;
    if (space.count == 3 && !along) {
        space.count--;
        space.untiled++;
    }
    /* Passes of a limited length keep the skew, and so the number of empty tiles, small. */
    Width length = tile_width(part, is_single_sweep(part) ? ROWS_PER_PASS : SWEEPS_PER_PASS, 8);
    Step *step = step_along(part, STEP_STRIPS, &outermost, length, &pass);
    step_add(step, make_waves(pass, &space, across, along));
    step->changes |= CHANGE_TILED;
    if (part->scheduler->exhaustive)
        return step;
    return step_choice(part, paying_sizes(part, &space), step, strategy_plain(part));
}
