/* The run-time test that an index array holds no value twice. */
#include "team/team.h"

#include <stdlib.h>

enum { MOST_BITS_PER_KEY = 512, SMALL_SPAN = 1 << 16 };

static bool marks_are_distinct(const int64_t *keys, int64_t count, int64_t least, uint64_t span)
{
    uint8_t *seen = calloc(span / 8 + 1, 1);
    bool distinct = seen != NULL;

    for (int64_t i = 0; distinct && i < count; i++) {
        uint64_t bit = (uint64_t)keys[i] - (uint64_t)least;
        distinct = !(seen[bit / 8] >> bit % 8 & 1);
        seen[bit / 8] |= (uint8_t)(1U << bit % 8);
    }
    free(seen);
    return distinct;
}

bool kapok_keys_are_distinct(const int64_t *keys, int64_t count)
{
    int64_t least = keys[0], greatest = keys[0];
    bool rises = true;

    for (int64_t i = 1; i < count; i++) {
        rises &= keys[i - 1] < keys[i];
        least = keys[i] < least ? keys[i] : least;
        greatest = keys[i] > greatest ? keys[i] : greatest;
    }
    uint64_t span = (uint64_t)greatest - (uint64_t)least;
    bool dense = span < SMALL_SPAN || span / MOST_BITS_PER_KEY < (uint64_t)count;
    return rises || (dense && marks_are_distinct(keys, count, least, span));
}
