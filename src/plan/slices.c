/* A loop along one row or column, beside a nest over the whole matrix, gains nothing from threads:
 * by the time it is long enough the nest dwarfs it. But its guard slows small solvers by half. */
#include "analysis/flow.h"
#include "plan/outline.h"

static bool works_on_matrix(const Outline *nest, const Object *slice)
{
    const Object *object = slice->path ? NULL : trace_find_symbol(nest->trace, slice->root);

    return object && object->leaf->rank > 1;
}

/* The nest must run whenever the line does. */
static bool dwarfs(const LoopPlan *nest, const LoopPlan *line)
{
    const Stmt *round = line->loop->parent;

    while (round && !stmt_is_loop(round))
        round = round->parent;
    if (!nest->outline || !value_has_product(nest->outline->work) || nest->loop->parent != round)
        return false;
    VEC_EACH (object, line->outline->trace->objects)
        if ((*object)->written && (*object)->leaf->rank && !works_on_matrix(nest->outline, *object))
            return false;
    return true;
}

static bool is_line(const LoopPlan *plan)
{
    const Outline *outline = plan->status == LOOP_PARALLEL ? plan->outline : NULL;
    bool stores = false;

    if (!outline || !outline->min_work || !outline->facts || outline->run ||
        outline->facts->loop->children.count || outline->facts->advice.parallel ||
        outline->trace->calls.count || outline->facts->loop->calls_math_library)
        return false;
    VEC_EACH (object, outline->trace->objects)
        stores |= (*object)->written && (*object)->leaf->rank;
    return stores;
}

void plan_spare_slices(Arena *arena, FilePlan *plan)
{
    enum { REACH = 32 }; /* loops on either side */

    for (int i = 0; i < plan->loops.count; i++) {
        LoopPlan *line = &plan->loops.items[i];
        for (int j = MAX(i - REACH, 0); j < MIN(i + REACH, plan->loops.count) && is_line(line);
             j++) {
            const LoopPlan *nest = &plan->loops.items[j];
            if (nest->unit == line->unit && dwarfs(nest, line))
                *line = (LoopPlan){
                    line->unit, line->loop, LOOP_SERIAL,
                    .reason = arena_printf(arena, "it is too small beside the nest at line %d",
                                           stmt_position(nest->loop).line)};
        }
    }
}
