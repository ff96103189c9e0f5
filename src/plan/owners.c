#include "plan/owners.h"

#include "program/layout.h"

static bool is_laid_out(const Object *object)
{
    const Symbol *array = object->root;

    if (!object->written || object->path || !array->rank || !array->unit)
        return false;
    VEC_EACH (symbol, array->unit->scope->symbols)
        if ((*symbol)->layout && (*symbol)->layout->root == array)
            return true;
    return array->layout;
}

bool owners_apply(const Trace *trace)
{
    VEC_EACH (object, trace->objects)
        if (is_laid_out(*object))
            return true;
    return false;
}

static const Symbol *position_of(const Outline *outline, const Loop *loop)
{
    for (int axis = 0; outline->run && loop->variable && axis < MAX_RANK; axis++)
        if (outline->run->positions[axis] == loop->variable->root)
            return loop->variable->root;
    return NULL;
}

/* Whether threads share the loop's iterations, or the strips that it runs through. */
static bool is_cut(const Outline *outline, const Loop *loop)
{
    const Loop *outermost = outline->facts->loop;

    return loop == outermost || (position_of(outline, loop) && outline->run->strip &&
                                 value_mentions(loop->high, outermost->index));
}

/* The innermost loop round the access that the subscript follows, or NULL. */
static const Loop *loop_along(const Access *access, const Value *subscript)
{
    const Loop *loop = access->context ? access->context->loop : NULL;

    while (loop && !value_mentions(subscript, loop->index))
        loop = loop->parent;
    return loop;
}

static bool splits_serial_axis(const Outline *outline, const Access *access)
{
    Layout layout = layout_of(access->object->root);

    for (int d = 0; d < access->object->root->rank; d++) {
        const Loop *loop = loop_along(access, access->subscripts.items[d]);
        if (layout.axes[d].ordering == AXIS_SERIAL && loop && is_cut(outline, loop))
            return true;
    }
    return false;
}

/* A variable in a directive is worked out by the routine that holds the directive. */
static const Value *told_value(const Outline *outline, const Symbol *root, const Expr *expr)
{
    Values *values = outline->trace->values;
    int64_t constant = 0;

    if (!expr || constant_integer(expr, &constant) || root->unit != outline->unit ||
        expr->type->base != TYPE_INTEGER)
        return value_constant(values, constant);
    return value_atom(values, (Atom){ATOM_GIVEN, .expr = expr, .computable = true});
}

/* Returns whether the outermost loop runs along the axis. */
static bool set_course(const Outline *outline, const Access *access, const Value *position,
                       OwnedAxis *axis)
{
    Values *values = outline->trace->values;
    const Loop *loop = loop_along(access, position);
    const Value *step = loop ? value_coefficient(values, position, loop->index) : NULL;
    bool outermost = loop == outline->facts->loop;
    bool splits_inside = outline->run && outline->run->is_elementwise;

    if (loop) {
        axis->position = outermost ? NULL : position_of(outline, loop);
        position = value_substitute(values, position, loop->index,
                                    outermost ? loop->low : value_constant(values, 1));
    }
    bool keeps_vectors = loop && loop->calls_math_library && !loop->children.count;
    bool can_steer = position->computable && !position->depth && (outermost || splits_inside) &&
                     (!loop || (step && !step->count && step->constant > 0 && !keeps_vectors &&
                                (outermost || axis->position)));
    axis->origin = can_steer ? position : value_constant(values, 0);
    axis->step = !can_steer ? KAPOK_COURSE_WHOLE : loop ? step->constant : KAPOK_COURSE_FIXED;
    axis->position = can_steer ? axis->position : NULL;
    return can_steer && loop && is_cut(outline, loop);
}

/* Where the root's extent is not a constant, an aligned array is taken to reach to its end. */
static bool add_axis(const Outline *outline, const Access *access, int number, Owners *owners)
{
    Values *values = outline->trace->values;
    const Object *object = access->object;
    Layout layout = layout_of(object->root);
    Axis told = layout_of(layout.root).axes[number];
    Placement placement = layout.placements[number];
    int64_t fixed_extent = layout_extent(layout.root, number);
    int d = placement.dimension;

    if (told.ordering == AXIS_SERIAL)
        return true;
    const Value *own_extent = d == NO_DIMENSION ? NULL : object_extent(values, object, d);
    if (owners->rank == KAPOK_MOST_AXES || placement.offset == SIZE_UNKNOWN ||
        (fixed_extent == SIZE_UNKNOWN && !own_extent))
        return false;
    OwnedAxis *axis = &owners->axes[owners->rank];
    *axis = (OwnedAxis){
        fixed_extent == SIZE_UNKNOWN ? value_offset(values, own_extent, placement.offset)
                                     : value_constant(values, fixed_extent),
        value_constant(values, told.weight), told_value(outline, layout.root, told.block),
        told_value(outline, layout.root, told.procs),
        .mask = told_value(outline, layout.root, told.pdesc)};
    const Value *position =
        d == NO_DIMENSION ? value_constant(values, 0)
                          : value_subtract(values, access->subscripts.items[d], object->lower[d]);
    if (set_course(outline, access, value_offset(values, position, placement.offset), axis))
        owners->cut = owners->cut == NO_DIMENSION ? owners->rank : owners->cut;
    owners->rank++;
    return true;
}

/* Has no `cut` if the access cannot steer the loop. */
static Owners owners_of(const Outline *outline, const Access *access)
{
    Owners none = {.cut = NO_DIMENSION, .strip = outline->run ? MAX(outline->run->strip, 1) : 1};
    Owners owners = none;
    int rank = layout_of(access->object->root).root->rank;

    for (int number = 0; number < rank; number++)
        if (!add_axis(outline, access, number, &owners))
            return none;
    /* Of two axes that one loop runs along, as it does on a diagonal, the first decides. */
    for (int i = 0; i < owners.rank; i++) {
        OwnedAxis *axis = &owners.axes[i];
        bool repeats = i != owners.cut && axis->step > 0 && !axis->position;
        for (int earlier = 0; earlier < i; earlier++)
            repeats |= axis->position && axis->position == owners.axes[earlier].position;
        if (repeats) {
            axis->step = KAPOK_COURSE_WHOLE;
            axis->position = NULL;
        }
    }
    return owners;
}

static bool owners_agree(const Owners *one, const Owners *other)
{
    bool same = one->rank == other->rank && one->cut == other->cut;

    for (int i = 0; same && i < one->rank; i++) {
        const OwnedAxis *a = &one->axes[i], *b = &other->axes[i];
        same = (a->extent == b->extent || a->extent->count || b->extent->count) &&
               a->weight == b->weight && a->block == b->block && a->processors == b->processors &&
               a->mask == b->mask && a->origin == b->origin && a->step == b->step &&
               a->position == b->position;
    }
    return same;
}

static bool provide_owners(Outline *outline, const Owners *owners)
{
    for (int i = 0; i < owners->rank; i++) {
        const OwnedAxis *axis = &owners->axes[i];
        const Value *parts[] = {axis->extent, axis->block, axis->processors, axis->mask,
                                axis->origin};
        for (size_t j = 0; j < G_N_ELEMENTS(parts); j++)
            if (!parts[j]->computable || !outline_provide(outline, parts[j]))
                return false;
    }
    return true;
}

/* Blocks are not in the order of the elements, and a block cannot wait for its turn. */
static bool needs_order(const Outline *outline)
{
    VEC_EACH (parameter, outline->parameters) {
        const Variable *variable = parameter->variable;
        if (variable->category == CLASS_ORDERED_SUM ||
            (variable->category == CLASS_REDUCTION && variable->object->leaf->rank))
            return true;
    }
    return outline->trace->error_branches.count || outline->facts->turn ||
           outline_is_rehearsed(outline);
}

const char *owners_choose(Outline *outline)
{
    Arena *arena = outline->trace->arena;
    Owners chosen = {.cut = NO_DIMENSION};
    bool is_fused = outline->first != outline->last;

    VEC_EACH (object, outline->trace->objects) {
        bool steers = is_laid_out(*object) &&
                      outline_parameter(outline, *object)->variable->category == CLASS_SHARED;
        for (int i = 0; steers && i < (*object)->accesses.count; i++) {
            const Access *access = (*object)->accesses.items[i];
            if (!access->writes || access->subscripts.count < (*object)->root->rank)
                continue;
            if (splits_serial_axis(outline, access))
                return arena_printf(arena, "it runs along a :SERIAL axis of %s",
                                    object_name(arena, *object));
            Owners owners = owners_of(outline, access);
            if (chosen.cut == NO_DIMENSION)
                chosen = owners;
            else if (is_fused && !owners_agree(&chosen, &owners))
                return "its arrays have different owners";
        }
    }
    if (chosen.cut == NO_DIMENSION || needs_order(outline) || !provide_owners(outline, &chosen))
        return NULL;
    Owners *kept = ARENA_NEW(arena, Owners);
    *kept = chosen;
    outline->owners = kept;
    return NULL;
}
