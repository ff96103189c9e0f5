/* Pieces that are the blocks of an array with a layout. */
#include "partition/grid.h"
#include "team/team.h"

enum { BLOCK_ELEMENTS = 4096, EAGER_BLOCK_ELEMENTS = 16 };

/* The number of the first point of the course that is not before that position. */
static int64_t first_from(const KapokCourse *course, int64_t position)
{
    return position <= course->origin ? 0 : (position - course->origin - 1) / course->step + 1;
}

bool kapok_owners_place(const KapokBlocks *blocks, int64_t owner, KapokPiece *piece)
{
    bool has_points = true;

    for (int axis = 0; axis < blocks->rank; axis++) {
        const KapokCourse *course = &blocks->courses[axis];
        KapokSpan span = kapok_grid_span(&blocks->grid, owner, axis),
                  *window = &piece->windows[axis];
        *window = (KapokSpan){0, KAPOK_ENDLESS};
        if (course->step > 0)
            *window = (KapokSpan){first_from(course, span.begin), first_from(course, span.end)};
        else if (course->step == KAPOK_COURSE_FIXED)
            has_points &= course->origin >= span.begin && course->origin < span.end;
        has_points &= window->begin < window->end;
    }
    if (!blocks->grid.halvings)
        return true;
    const KapokSpan *window = &piece->windows[blocks->cut];
    int64_t end = (window->end + blocks->strip - 1) / blocks->strip;
    piece->begin = window->begin / blocks->strip;
    piece->end = end < blocks->trips ? end : blocks->trips;
    return has_points && piece->begin < piece->end;
}

bool kapok_owners_divide(const KapokJob *job, const KapokLoop *loop, KapokBlocks *blocks)
{
    KapokPieces *pieces = &blocks->pieces;
    KapokPiece piece;

    blocks->trips = loop->trips;
    blocks->grid =
        kapok_grid_new(blocks->axes, (int)blocks->rank,
                       job->manner & KAPOK_EAGER ? EAGER_BLOCK_ELEMENTS : BLOCK_ELEMENTS);
    for (int axis = 0; axis < blocks->rank; axis++)
        if (blocks->courses[axis].step == KAPOK_COURSE_WHOLE)
            kapok_grid_join(&blocks->grid, axis);
    pieces->count = 0;
    for (int64_t owner = 0; blocks->grid.halvings && owner < 1 << blocks->grid.halvings; owner++)
        if (kapok_owners_place(blocks, owner, &piece)) {
            blocks->owners[pieces->count] = owner;
            pieces->lines[pieces->count++] = piece.begin;
            pieces->lines[pieces->count] = piece.end;
        }
    return blocks->grid.halvings;
}

int kapok_owners_first_piece(const KapokBlocks *blocks, int thread, int threads)
{
    int piece = 0;

    while (piece < blocks->pieces.count &&
           blocks->owners[piece] * threads >> blocks->grid.halvings < thread)
        piece++;
    return piece;
}
