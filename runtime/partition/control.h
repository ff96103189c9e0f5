/* Array and partition control blocks. */
#ifndef KAPOK_PARTITION_CONTROL_H
#define KAPOK_PARTITION_CONTROL_H

#include "partition/shape.h"

typedef struct KapokArrayControl ArrayControl;

/* The lines in one direction. Strip i, from 0, lies between at[i] and at[i + 1]. */
typedef struct Strips {
    int64_t *at;
    size_t count, capacity;
} Strips;

/* Only blocks that are asked for get a control block, so a grid may be of any size. */
typedef struct PartitionControl {
    Strips down, across;    /* no strips while there is no partition */
    ArrayControl **blocks;  /* the first `live` are in use, and the rest of `made` wait for reuse */
    ArrayControl **buckets; /* a hash table of those in use */
    size_t live, made, capacity;
    ArrayControl *parts[KAPOK_VECTOR];
    unsigned live_parts; /* a bit for each shape */
} PartitionControl;

typedef enum Role { ROLE_ARRAY, ROLE_OWNER_OF_ELEMENTS, ROLE_OVERLAY, ROLE_PIECE } Role;

struct KapokArrayControl {
    KapokView view;
    uint64_t generation; /* moves on when the names given out so far become stale */
    Role role;

    int64_t row, column; /* of a block, in its grid */
    ArrayControl *next_in_bucket;
    ArrayControl *next_pending; /* walks keep their list here, so that depth needs no stack */
    PartitionControl partition;
};

static inline KapokPartitionStatus control_check(KapokArray array)
{
    if (!array.control)
        return KAPOK_PARTITION_INVALID;
    return array.control->generation == array.generation ? KAPOK_PARTITION_OK
                                                         : KAPOK_PARTITION_STALE;
}

static inline KapokArray control_name(ArrayControl *control)
{
    return (KapokArray){control, control->generation};
}

/* Describes a new array, packed by rows, whose elements are `stride` bytes apart. */
KapokPartitionStatus kapok_view_packed(KapokView *view, KapokShape shape, int64_t rows,
                                       int64_t columns, size_t element_size, int64_t stride);
KapokPartitionStatus kapok_control_create(KapokArray *array, const KapokView *view, Role role);

/* Makes every name for the array, and for anything below it, stale. */
void kapok_control_retire(ArrayControl *control);

#endif
