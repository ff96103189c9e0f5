/* Cuts work on tiles into the dense pieces that the generated nests take. */
#ifndef KAPOK_OL2_ARITHMETIC_H
#define KAPOK_OL2_ARITHMETIC_H

#include "ol2/frame.h"

/* Runs an elementwise nest where the bands of `c` and `a` meet. `a` and `scalar` are NULL for a
 * nest that has none. Only a conversion may mix types. */
void kapok_ol2_update(const Frame *frame, Ol2Nest nest, const Tile *c, const Tile *a,
                      const char *scalar);

/* Adds a b to c, or subtracts it, within the band of c. Each element takes its terms in order. */
void kapok_ol2_add_product(const Frame *frame, const Tile *c, const Tile *a, const Tile *b,
                           bool subtract);

/* From 1; 0 if it is null. */
int64_t kapok_ol2_row_of_largest(const Frame *frame, const Tile *a);

#endif
