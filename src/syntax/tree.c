#include "syntax/tree.h"

#include <stdlib.h>

static int compare_with_label(const void *label, const void *stmt)
{
    return *(const int *)label - (*(Stmt *const *)stmt)->label;
}

Stmt *unit_find_label(const Unit *unit, int label)
{
    if (unit->labelled.count == 0)
        return NULL;
    Stmt **found = bsearch(&label, unit->labelled.items, (size_t)unit->labelled.count,
                           sizeof(Stmt *), compare_with_label);
    return found ? *found : NULL;
}

bool stmt_contains(const Stmt *outer, const Stmt *inner)
{
    return outer->index <= inner->index && inner->index <= outer->last_index;
}

Position stmt_position(const Stmt *stmt)
{
    return stmt->source ? stmt->source->origin.position : (Position){0};
}
