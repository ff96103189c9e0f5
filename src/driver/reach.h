/* What the plan of a file can depend on when its callers are not known. */
#ifndef KAPOK_DRIVER_REACH_H
#define KAPOK_DRIVER_REACH_H

#include "driver/loader.h"

/* Maps the tree of each input to a hash of its record, the COMMON blocks that it declares, and
 * the same for every file that its calls reach. All inputs must be records, and loaded. The
 * hashes live in `arena`. */
GHashTable *reach_hashes(Arena *arena, const Loader *loader);

#endif
