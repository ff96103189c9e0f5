/* Lowers OL/2 blocks to plain Fortran. */
#ifndef KAPOK_DIALECT_OL2_H
#define KAPOK_DIALECT_OL2_H

#include "syntax/tree.h"

#include <glib.h>

/* The text of a resolved file, in which each block is a BLOCK construct of calls to runtime/ol2,
 * followed by the loop nests that those call back. NULL if there is no block, or after an error. */
GString *ol2_lower(const Tree *tree, Diagnostics *diagnostics);

#endif
