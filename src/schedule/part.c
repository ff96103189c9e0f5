#include "schedule/part.h"

#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/space.h>
#include <isl/val.h>

enum { MOST_OPERATIONS = 1500000, MOST_DEPENDENCES = 600 };

static void free_set(void *set)
{
    isl_set_free(set);
}

static void free_map(void *map)
{
    isl_map_free(map);
}

void scheduler_open(Scheduler *scheduler)
{
    int count = FIRST_GIVEN + scheduler->nest->given.count;
    isl_ctx *isl = isl_ctx_alloc();

    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
    scheduler->isl = isl;
    scheduler->space = isl_space_set_alloc(isl, count, scheduler->nest->depth);
    for (int i = 0; i < count; i++)
        scheduler->space = isl_space_set_dim_name(scheduler->space, isl_dim_param, i,
                                                  linear_parameter_name(scheduler->arena, i));
    scheduler->sets = g_ptr_array_new_with_free_func(free_set);
    scheduler->maps = g_ptr_array_new_with_free_func(free_map);
    isl_ctx_set_max_operations(isl, MOST_OPERATIONS);
}

void scheduler_close(Scheduler *scheduler)
{
    scheduler->failed |= isl_ctx_last_error(scheduler->isl) != isl_error_none;
    g_ptr_array_unref(scheduler->sets);
    g_ptr_array_unref(scheduler->maps);
    isl_space_free(scheduler->space);
    isl_ctx_free(scheduler->isl);
}

static isl_set *own_set(Scheduler *scheduler, __isl_take isl_set *set)
{
    scheduler->failed |= !set;
    g_ptr_array_add(scheduler->sets, set);
    return set;
}

static isl_map *own_map(Scheduler *scheduler, __isl_take isl_map *map)
{
    scheduler->failed |= !map;
    g_ptr_array_add(scheduler->maps, map);
    return map;
}

static bool is_surely_empty(Scheduler *scheduler, __isl_take isl_map *map)
{
    isl_bool empty = isl_map_is_empty(map);

    isl_map_free(map);
    scheduler->failed |= empty == isl_bool_error;
    return empty == isl_bool_true;
}

static __isl_give isl_constraint *set_coefficients(__isl_take isl_constraint *constraint,
                                                   enum isl_dim_type type, const int64_t *values,
                                                   int count)
{
    for (int i = 0; i < count; i++)
        if (values[i])
            constraint = isl_constraint_set_coefficient_si(constraint, type, i, (int)values[i]);
    return constraint;
}

/* Adds `in` + `out` = 0, or >= 0, where `out` has the coefficients of the range. */
static __isl_give isl_basic_map *constrain(__isl_take isl_basic_map *map, bool equality, Linear in,
                                           const int64_t *out, int out_count)
{
    isl_local_space *space = isl_basic_map_get_local_space(map);
    isl_constraint *row =
        equality ? isl_constraint_alloc_equality(space) : isl_constraint_alloc_inequality(space);

    row = isl_constraint_set_constant_si(row, (int)in.constant);
    row = set_coefficients(row, isl_dim_param, in.parameter, MAX_PARAMETERS);
    row = set_coefficients(row, isl_dim_in, in.index, MAX_DEPTH);
    row = set_coefficients(row, isl_dim_out, out, out_count);
    return isl_basic_map_add_constraint(map, row);
}

/* Adds source + gap = sink, or <= sink. */
static __isl_give isl_basic_map *relate(__isl_take isl_basic_map *pairs, bool equality,
                                        Linear source, int gap, Linear sink)
{
    Linear rest = sink;

    for (int i = 0; i < MAX_DEPTH; i++)
        rest.index[i] = 0;
    return constrain(pairs, equality, linear_at_most(source, gap, rest), sink.index, MAX_DEPTH);
}

static __isl_give isl_basic_map *all_pairs(const Scheduler *scheduler)
{
    return isl_basic_map_universe(isl_space_map_from_set(isl_space_copy(scheduler->space)));
}

static __isl_give isl_basic_map *all_maps(const Scheduler *scheduler, int count)
{
    isl_space *space = isl_space_from_domain(isl_space_copy(scheduler->space));

    return isl_basic_map_universe(isl_space_add_dims(space, isl_dim_out, count));
}

__isl_give isl_set *scheduler_set(const Scheduler *scheduler, const LinearList *bounds)
{
    isl_basic_map *map = all_maps(scheduler, 0);

    VEC_EACH (bound, *bounds)
        map = constrain(map, false, *bound, NULL, 0);
    return isl_set_from_basic_set(isl_basic_map_domain(map));
}

__isl_give isl_map *scheduler_map(const Scheduler *scheduler, const Linear *forms, int count)
{
    isl_basic_map *map = all_maps(scheduler, count);

    for (int i = 0; i < count; i++) {
        int64_t out[MAX_TIME] = {0};
        out[i] = -1;
        map = constrain(map, true, forms[i], out, count);
    }
    return isl_map_from_basic_map(map);
}

static int64_t take_integer(__isl_take isl_val *value)
{
    int64_t integer = value ? isl_val_get_num_si(value) : 0;

    isl_val_free(value);
    return integer;
}

static Linear constraint_form(__isl_keep isl_constraint *row)
{
    Linear form = {.constant = take_integer(isl_constraint_get_constant_val(row))};

    for (int i = 0; i < isl_constraint_dim(row, isl_dim_param); i++)
        if (isl_constraint_involves_dims(row, isl_dim_param, i, 1))
            form.parameter[i] =
                take_integer(isl_constraint_get_coefficient_val(row, isl_dim_param, i));
    for (int i = 0; i < isl_constraint_dim(row, isl_dim_set); i++)
        form.index[i] = take_integer(isl_constraint_get_coefficient_val(row, isl_dim_set, i));
    return form;
}

void scheduler_append_bounds(Scheduler *scheduler, __isl_take isl_basic_set *set,
                             LinearList *bounds)
{
    set = isl_basic_set_remove_redundancies(isl_basic_set_remove_divs(set));
    isl_constraint_list *rows = isl_basic_set_get_constraint_list(set);

    scheduler->failed |= !rows;
    for (int i = 0; i < isl_constraint_list_size(rows); i++) {
        isl_constraint *row = isl_constraint_list_get_at(rows, i);
        Linear form = constraint_form(row);
        VEC_PUSH(scheduler->arena, bounds, form);
        if (isl_constraint_is_equality(row))
            VEC_PUSH(scheduler->arena, bounds, linear_add(linear_constant(0), -1, form));
        isl_constraint_free(row);
    }
    isl_constraint_list_free(rows);
    isl_basic_set_free(set);
}

bool scheduler_constraints(Scheduler *scheduler, __isl_keep isl_set *set, unsigned dropped,
                           LinearList *bounds)
{
    if (isl_set_n_basic_set(set) != 1)
        return false;
    isl_basic_set_list *list = isl_set_get_basic_set_list(set);
    isl_basic_set *only = isl_basic_set_list_get_at(list, 0);
    bool plain = isl_basic_set_dim(only, isl_dim_div) == 0;

    isl_basic_set_list_free(list);
    for (int level = 0; level < scheduler->nest->depth; level++)
        if (dropped >> level & 1)
            only = isl_basic_set_eliminate(only, isl_dim_set, level, 1);
    plain &= isl_basic_set_dim(only, isl_dim_div) == 0;
    scheduler_append_bounds(scheduler, only, bounds);
    return plain;
}

static int common_depth(const Action *left, const Action *right)
{
    int depth = 0;

    while (depth < left->depth && depth < right->depth && left->loops[depth] == right->loops[depth])
        depth++;
    return depth;
}

/* Whether equal subscripts, or a temporary's scope, plainly leave that loop nothing to carry. */
static bool pins_level(const Mention *from, const Mention *to, int level)
{
    if (from->datum->scope && level < from->datum->scope->depth)
        return true;
    for (int d = 0; d < from->datum->rank; d++)
        if (!((from->unknown | to->unknown) >> d & 1) &&
            linear_levels(&from->subscripts[d]) >> level == 1 &&
            linear_equal(&from->subscripts[d], &to->subscripts[d]))
            return true;
    return false;
}

static __isl_give isl_map *restrict_pairs(__isl_take isl_map *pairs, const Dependence *dependence,
                                          const Part *from, const Part *to)
{
    pairs = isl_map_intersect_domain(pairs, isl_set_copy(from->domains[dependence->source->id]));
    return isl_map_intersect_range(pairs, isl_set_copy(to->domains[dependence->sink->id]));
}

/* Keeps the dependence if some of the pairs lie within the part. */
static void add_if_real(Part *part, Dependence dependence, __isl_take isl_map *pairs)
{
    Scheduler *scheduler = part->scheduler;

    dependence.pairs = own_map(scheduler, restrict_pairs(pairs, &dependence, part, part));
    if (!is_surely_empty(scheduler, isl_map_copy(dependence.pairs)))
        VEC_PUSH(scheduler->arena, &part->dependences, dependence);
    scheduler->failed |= part->dependences.count > MOST_DEPENDENCES;
}

static void add_at_level(Part *part, Dependence dependence, int equal_levels)
{
    const Mention *from = dependence.from, *to = dependence.to;
    isl_basic_map *pairs = all_pairs(part->scheduler);

    for (int level = 0; level < equal_levels; level++)
        pairs = relate(pairs, true, linear_index(level), 0, linear_index(level));
    if (dependence.level < MAX_DEPTH)
        pairs = relate(pairs, false, linear_index(equal_levels), 1, linear_index(equal_levels));
    for (int d = 0; d < from->datum->rank; d++)
        if (!((from->unknown | to->unknown) >> d & 1))
            pairs = relate(pairs, true, from->subscripts[d], 0, to->subscripts[d]);
    add_if_real(part, dependence, isl_map_from_basic_map(pairs));
}

static void add_at_all_levels(Part *part, Dependence dependence)
{
    int common = common_depth(dependence.source, dependence.sink);

    for (dependence.level = 0; dependence.level < common; dependence.level++)
        if (!pins_level(dependence.from, dependence.to, dependence.level))
            add_at_level(part, dependence, dependence.level);
    dependence.level = MAX_DEPTH;
    if (dependence.source->id < dependence.sink->id)
        add_at_level(part, dependence, common);
}

static bool repeats_earlier(const Action *action, const Mention *mention)
{
    for (const Mention *other = action->mentions.items; other < mention; other++)
        if (other->writes == mention->writes && mention_same_element(other, mention))
            return true;
    return false;
}

static void add_between(Part *part, const Action *source, const Action *sink)
{
    VEC_EACH (from, source->mentions)
        VEC_EACH (to, sink->mentions)
            if (from->datum && from->datum == to->datum && (from->writes || to->writes) &&
                !from->datum->reduction && !repeats_earlier(source, from) &&
                !repeats_earlier(sink, to) && !part->scheduler->failed)
                add_at_all_levels(part, (Dependence){source, sink, from, to, 0, NULL});
}

Part *part_whole(Scheduler *scheduler)
{
    const Nest *nest = scheduler->nest;
    Part *part = ARENA_NEW(scheduler->arena, Part);

    *part = (Part){.scheduler = scheduler, .nest = nest, .actions = nest_all(nest)};
    ACTION_EACH (action, nest, part->actions) {
        isl_set *domain = scheduler_set(scheduler, &action->bounds);
        VEC_EACH (hole, action->holes) {
            Linear sides[] = {*hole, linear_add(linear_constant(0), -1, *hole)};
            domain = isl_set_subtract(domain, scheduler_set(scheduler, &(LinearList){sides, 2, 2}));
        }
        for (int level = action->depth; level < nest->depth; level++)
            domain = isl_set_fix_si(domain, isl_dim_set, level, 0);
        part->domains[action->id] = own_set(scheduler, domain);
        scheduler->failed |= isl_set_is_empty(domain) != isl_bool_false;
    }
    ACTION_EACH (source, nest, part->actions)
        ACTION_EACH (sink, nest, part->actions)
            add_between(part, source, sink);
    return part;
}

Part *part_copy(const Part *part)
{
    return part_select(part, part->actions);
}

Part *part_select(const Part *part, ActionSet actions)
{
    Arena *arena = part->scheduler->arena;
    Part *copy = ARENA_NEW(arena, Part);

    *copy = *part;
    copy->actions = actions;
    copy->context = (LinearList){0};
    copy->dependences = (__typeof__(copy->dependences)){0};
    VEC_EACH (known, part->context)
        VEC_PUSH(arena, &copy->context, *known);
    VEC_EACH (dependence, part->dependences)
        if (actions & BIT(dependence->source->id) && actions & BIT(dependence->sink->id) &&
            dependence->level >= part->fixed)
            VEC_PUSH(arena, &copy->dependences, *dependence);
    return copy;
}

void part_keep(Part *part, const Action *action, const LinearList *bounds)
{
    isl_set **domain = &part->domains[action->id];
    isl_set *kept = scheduler_set(part->scheduler, bounds);

    *domain = own_set(part->scheduler, isl_set_intersect(isl_set_copy(*domain), kept));
}

void part_remove(Part *part, const Action *action, const LinearList *bounds)
{
    isl_set **domain = &part->domains[action->id];
    isl_set *removed = scheduler_set(part->scheduler, bounds);

    *domain = own_set(part->scheduler, isl_set_subtract(isl_set_copy(*domain), removed));
}

void part_flatten(Part *part, const Action *action, int depth)
{
    isl_set *domain = isl_set_copy(part->domains[action->id]);

    for (int level = depth; level < action->depth; level++)
        domain =
            isl_set_fix_si(isl_set_eliminate(domain, isl_dim_set, level, 1), isl_dim_set, level, 0);
    part->domains[action->id] = own_set(part->scheduler, domain);
}

void part_tighten(Part *part)
{
    __typeof__(part->dependences) before = part->dependences;

    part->dependences = (__typeof__(before)){0};
    ACTION_EACH (action, part->nest, part->actions)
        if (isl_set_is_empty(part->domains[action->id]) == isl_bool_true)
            part->actions &= ~BIT(action->id);
    VEC_EACH (dependence, before)
        add_if_real(part, *dependence, isl_map_copy(dependence->pairs));
}

const Action *part_deepest(const Part *part)
{
    const Action *deepest = nest_next(part->nest, part->actions, 0);

    ACTION_EACH (action, part->nest, part->actions)
        if (action->depth > deepest->depth)
            deepest = action;
    return deepest;
}

ActionSet part_heavy(const Part *part)
{
    int depth = part_deepest(part)->depth;
    ActionSet heavy = 0;

    ACTION_EACH (action, part->nest, part->actions)
        if (action->depth == depth)
            heavy |= BIT(action->id);
    return heavy;
}

const Mention *part_result(const Part *part, const Action *action)
{
    ACTION_EACH (member, part->nest, nest_run(part->nest, part->actions, action))
        if (!datum_is_fleeting(part->nest, action_target(member)->datum) &&
            !action_target(member)->datum->reduction)
            return action_target(member);
    return action_target(action);
}

bool part_has_scratch_arrays(const Part *part)
{
    VEC_EACH (datum, part->nest->data)
        if ((*datum)->scope && (*datum)->rank && (*datum)->users & part->actions)
            return true;
    return false;
}

const Loop *part_outer_loop(const Part *part)
{
    const Action *deepest = part_deepest(part);

    if (deepest->depth <= part->fixed)
        return NULL;
    const Loop *loop = deepest->loops[part->fixed];
    return nest_inside(part->nest, part->actions, loop) == part->actions ? loop : NULL;
}

Axis part_outer_axis(const Part *part)
{
    Axis axis = {0};

    ACTION_EACH (action, part->nest, part->actions)
        axis.levels[action->id] = part->fixed;
    return axis;
}

/* The level of `other` whose index stands where that of `level` does in a subscript of `action`. */
static int matching_level(const Action *action, int level, const Action *other)
{
    VEC_EACH (mine, action->mentions)
        VEC_EACH (theirs, other->mentions) {
            if (!mine->datum || mine->datum != theirs->datum || !(mine->writes || theirs->writes))
                continue;
            for (int d = 0; d < mine->datum->rank; d++) {
                unsigned levels = linear_levels(&theirs->subscripts[d]);
                if (linear_levels(&mine->subscripts[d]) == 1U << level && levels)
                    return (int)g_bit_storage(levels) - 1;
            }
        }
    return -1;
}

/* Chooses the loop for all inside it, unless some have chosen already. */
static bool choose_loop(const Part *part, const Loop *loop, Axis *axis, ActionSet *chosen)
{
    ActionSet inside = nest_inside(part->nest, part->actions, loop);

    if (inside & *chosen)
        return false;
    ACTION_EACH (action, part->nest, inside)
        axis->levels[action->id] = loop->depth - 1;
    *chosen |= inside;
    return true;
}

static bool extend_axis(const Part *part, Axis *axis, ActionSet *chosen)
{
    ACTION_EACH (action, part->nest, *chosen)
        ACTION_EACH (other, part->nest, part->actions & ~*chosen) {
            int level = matching_level(action, axis->levels[action->id], other);
            if (level >= part->fixed && choose_loop(part, other->loops[level], axis, chosen))
                return true;
        }
    return false;
}

bool part_find_axis(const Part *part, const Action *action, int level, Axis *axis)
{
    ActionSet chosen = 0;

    choose_loop(part, action->loops[level], axis, &chosen);
    while (chosen != part->actions)
        if (!extend_axis(part, axis, &chosen))
            return false;
    return true;
}

const Linear *axis_coordinates(const Part *part, const Axis *axis)
{
    Linear *coordinates = ARENA_ARRAY(part->scheduler->arena, Linear, part->nest->actions.count);

    ACTION_EACH (action, part->nest, part->actions)
        coordinates[action->id] = linear_index(axis->levels[action->id]);
    return coordinates;
}

/* Whether a dependence may move along the axis in that direction, which is 1 or -1. */
static bool moves(const Part *part, const Dependence *dependence, const Axis *axis, int direction)
{
    int from = axis->levels[dependence->source->id], to = axis->levels[dependence->sink->id];

    if (dependence->source->loops[from] == dependence->sink->loops[to]) {
        if (dependence->level >= from)
            return dependence->level == from && direction > 0;
        if (mention_same_element(dependence->from, dependence->to))
            for (int d = 0; d < dependence->from->datum->rank; d++)
                if (linear_levels(&dependence->from->subscripts[d]) == 1U << from)
                    return false;
    }
    Linear zero = linear_constant(0);
    isl_basic_map *moving =
        relate(all_pairs(part->scheduler), false, linear_add(zero, direction, linear_index(from)),
               1, linear_add(zero, direction, linear_index(to)));
    return !is_surely_empty(part->scheduler, isl_map_intersect(isl_map_copy(dependence->pairs),
                                                               isl_map_from_basic_map(moving)));
}

static bool any_moves(const Part *part, const Axis *axis, int direction)
{
    VEC_EACH (dependence, part->dependences)
        if (moves(part, dependence, axis, direction))
            return true;
    return false;
}

bool part_is_forward(const Part *part, const Axis *axis)
{
    return !any_moves(part, axis, -1);
}

bool part_is_parallel(const Part *part, const Axis *axis)
{
    return !any_moves(part, axis, 1) && !any_moves(part, axis, -1);
}

bool dependence_crosses(const Dependence *dependence, const Part *from, const Part *to)
{
    return from->actions & BIT(dependence->source->id) && to->actions & BIT(dependence->sink->id) &&
           !is_surely_empty(from->scheduler,
                            restrict_pairs(isl_map_copy(dependence->pairs), dependence, from, to));
}

bool dependence_distance(Scheduler *scheduler, const Dependence *dependence, Linear source,
                         Linear sink, int64_t *distance)
{
    isl_map *pairs = isl_map_copy(dependence->pairs);

    pairs = isl_map_apply_domain(pairs, scheduler_map(scheduler, &source, 1));
    pairs = isl_map_apply_range(pairs, scheduler_map(scheduler, &sink, 1));
    isl_val *least = isl_set_dim_min_val(isl_set_project_out_all_params(isl_map_deltas(pairs)), 0);
    bool bounded = isl_val_is_int(least) == isl_bool_true;

    if (bounded)
        *distance = isl_val_get_num_si(least);
    isl_val_free(least);
    return bounded;
}

/* The tightest of the bounds on index 0 in which it has that sign. */
static const char *bound_text(Scheduler *scheduler, const LinearList *bounds, int sign)
{
    StringList texts = {0};

    VEC_EACH (bound, *bounds)
        if (bound->index[0] == sign) {
            Linear form = linear_add(linear_index(0), -sign, *bound);
            VEC_PUSH(scheduler->arena, &texts, linear_text(scheduler->arena, &form, NULL));
        }
    scheduler->failed |= !texts.count;
    return texts.count ? linear_extreme(scheduler->arena, sign > 0 ? "max" : "min", &texts) : "0";
}

static void keep_common(LinearList *common, const LinearList *other)
{
    int count = 0;

    VEC_EACH (bound, *common)
        VEC_EACH (candidate, *other)
            if (linear_equal(bound, candidate)) {
                common->items[count++] = *bound;
                break;
            }
    common->count = count;
}

Range part_range(const Part *part, const Linear *coordinates, int window, LinearList *known)
{
    Scheduler *scheduler = part->scheduler;
    Arena *arena = scheduler->arena;
    StringList firsts = {0}, lasts = {0};
    LinearList common = {0};

    ACTION_EACH (action, part->nest, part->actions) {
        isl_set *values = isl_set_apply(isl_set_copy(part->domains[action->id]),
                                        scheduler_map(scheduler, &coordinates[action->id], 1));
        isl_basic_set_list *list = isl_set_get_basic_set_list(values);
        for (int i = 0; i < isl_basic_set_list_size(list); i++) {
            LinearList bounds = {0};
            scheduler_append_bounds(scheduler, isl_basic_set_list_get_at(list, i), &bounds);
            VEC_PUSH(arena, &firsts, bound_text(scheduler, &bounds, 1));
            VEC_PUSH(arena, &lasts, bound_text(scheduler, &bounds, -1));
            if (firsts.count == 1)
                common = bounds;
            else
                keep_common(&common, &bounds);
        }
        isl_basic_set_list_free(list);
        isl_set_free(values);
    }
    VEC_EACH (bound, common)
        if (known && (bound->index[0] == 1 || bound->index[0] == -1))
            VEC_PUSH(arena, known,
                     linear_substitute(*bound, 0,
                                       bound->index[0] > 0 ? linear_window_low(window)
                                                           : linear_window_high(window)));
    if (!firsts.count)
        return (Range){"1_8", "0_8"};
    return (Range){linear_extreme(arena, "min", &firsts), linear_extreme(arena, "max", &lasts)};
}

Range part_level_range(const Part *part, const Action *action, int level)
{
    Part alone = *part;
    Axis axis = {0};

    alone.actions = BIT(action->id);
    axis.levels[action->id] = level;
    return part_range(&alone, axis_coordinates(&alone, &axis), 0, NULL);
}
