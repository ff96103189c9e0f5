/* Compares what two runs of a program wrote. */
#ifndef KAPOK_DRIVER_COMPARISON_H
#define KAPOK_DRIVER_COMPARISON_H

#include "driver/text.h"

typedef struct Comparison {
    VEC(GRegex *) ignored; /* lines that match one of these are left out */
    double tolerance;      /* relative, between numbers; 0 asks for the same bytes */
} Comparison;

/* NULL if the texts agree; otherwise the first place where they do not, and both lines. */
const char *comparison_difference(const Comparison *comparison, Arena *arena, const char *name,
                                  Text wanted, Text got);

#endif
