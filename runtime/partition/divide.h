/* Cuts a run of iterations, rows or columns into pieces of equal work. */
#ifndef KAPOK_PARTITION_DIVIDE_H
#define KAPOK_PARTITION_DIVIDE_H

#include <stdint.h>

/* An iteration's cost is the parabola through the costs of the first, middle and last one.
 * A negative cost counts as zero. If one is not finite, or all are zero, iterations cost the same.
 * A grain below one counts as one. */
typedef struct KapokDivision {
    int64_t count, grain;
    int pieces;
    double first_cost, middle_cost, last_cost;
} KapokDivision;

/* The first iteration, from 0, of piece `line`: 0 for line 0 and `count` for line `pieces`.
 * Lines never decrease, those between are multiples of `grain`, and pieces may be empty.
 * Pure; exact up to 2^62 iterations; raises no floating-point exception but inexact. */
int64_t kapok_division_line(const KapokDivision *division, int line);

#endif
