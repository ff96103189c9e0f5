/* A temporary is kept by the innermost step within which each of its copies lives and dies. There
 * it gains a dimension for each loop of its scope whose iterations are under way together. */
#include "schedule/steps.h"

/* The strips round a step, innermost first. */
typedef struct Surroundings {
    const struct Surroundings *outer;
    const Step *step;
} Surroundings;

static bool is_in_scope(const Datum *datum, const Loop *loop)
{
    const Loop *scope = datum->scope;

    while (scope && scope != loop)
        scope = scope->parent;
    return scope != NULL;
}

/* The loop of the datum's scope that the step cuts, splits or takes its lanes from; or NULL. */
static const Loop *cut_loop(const Step *step, const Datum *datum)
{
    VEC_EACH (loop, step->loops)
        if (is_in_scope(datum, *loop))
            return *loop;
    return NULL;
}

static bool lives_within_children(const Step *step, const Datum *datum)
{
    int users = 0;

    if (step->kind == STEP_SCAN || step->kind == STEP_PRODUCT)
        return false;
    VEC_EACH (child, step->children)
        users += ((*child)->actions & datum->users) != 0;
    return step->kind == STEP_CHOICE || cut_loop(step, datum) ||
           datum_is_fleeting(step->part->nest, datum) ||
           (step->kind == STEP_SEQUENCE && users == 1);
}

static const Strips *narrowest_strips(const Surroundings *around, const Loop *loop)
{
    for (; around; around = around->outer)
        VEC_EACH (cut, around->step->loops)
            if (*cut == loop && around->step->kind != STEP_SEQUENCE)
                return &around->step->strips;
    return NULL;
}

/* Returns false if the dimension is as long as the user's loop. */
static bool expand(Placement *placement, const Step *step, const Surroundings *around,
                   const Loop *loop)
{
    const Part *whole = step->part->scheduler->whole;
    Expansion expansion = {.level = loop->depth - 1, .strips = narrowest_strips(around, loop)};
    Part *users = part_select(whole, placement->datum->users);
    Axis axis = {0};

    /* Strips may cut other loops too, and their width follows all that they cut. */
    for (; expansion.strips && around; around = around->outer)
        if (&around->step->strips == expansion.strips) {
            expansion.range = part_range(part_select(whole, around->step->actions),
                                         around->step->coordinates, 0, NULL);
            break;
        }
    if (!expansion.strips) {
        ACTION_EACH (action, whole->nest, users->actions)
            axis.levels[action->id] = expansion.level;
        expansion.range = part_range(users, axis_coordinates(users, &axis), 0, NULL);
    }
    VEC_PUSH(whole->scheduler->arena, &placement->expansions, expansion);
    return expansion.strips != NULL;
}

static bool place_here(Step *step, const Surroundings *around, const Datum *datum)
{
    const Part *part = step->part;
    Placement placement = {.datum = datum};
    const Loop *lane = step->kind == STEP_SCAN ? cut_loop(step, datum) : NULL;
    int long_dimensions = datum->rank > 0;

    if (!datum_is_fleeting(part->nest, datum))
        for (const Loop *loop = datum->scope; loop && loop->depth > part->fixed;
             loop = loop->parent)
            if (step->kind != STEP_SCAN || loop == lane)
                long_dimensions += !expand(&placement, step, around, loop);
    VEC_PUSH(part->scheduler->arena, &step->placements, placement);
    return long_dimensions <= 1;
}

static bool place(Step *step, const Surroundings *around, const Datum *datum)
{
    if (!(step->actions & datum->users) || (step->is_last_iteration && datum->outlives))
        return true;
    if (datum->users & ~step->actions && datum_is_fleeting(step->part->nest, datum))
        return false;
    if (!lives_within_children(step, datum))
        return place_here(step, around, datum);
    VEC_EACH (child, step->children)
        if (!place(*child, &(Surroundings){around, step}, datum))
            return false;
    return true;
}

bool storage_place(Step *root)
{
    VEC_EACH (datum, root->part->nest->data)
        if ((*datum)->scope && !place(root, NULL, *datum))
            return false;
    return true;
}
