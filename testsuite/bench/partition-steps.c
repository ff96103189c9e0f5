/* The cost of a PARTITION and four SETs, as in each step of Cholesky's method. */
#include "kapok/partition.h"

#include <omp.h>
#include <stdio.h>

enum { ORDER = 1500, STEPS = 1000000, ADDITIONS = 20000000, TRIALS = 7 };

/* Each of these additions waits for the one before, and takes one cycle. */
static double time_cycle(void)
{
    uint64_t sum = 0, one = 1;
    double start = omp_get_wtime();

    __asm__ volatile("" : "+r"(one));
#pragma GCC unroll 16
    for (int i = 0; i < ADDITIONS; i++) {
        sum += one;
        __asm__ volatile("" : "+r"(sum));
    }
    return (omp_get_wtime() - start) / ADDITIONS;
}

static double time_step(KapokArray triangle)
{
    double start = omp_get_wtime();

    for (int step = 0; step < STEPS; step++) {
        int64_t k = step % ORDER + 1;
        KapokArray row, pivot, below, column;

        if (kapok_array_partition(triangle, (int64_t[]){k - 1, k}, 2, NULL, 0) ||
            kapok_array_block(triangle, 2, 1, &row) || kapok_array_block(triangle, 2, 2, &pivot) ||
            kapok_array_block(triangle, 3, 1, &below) || kapok_array_block(triangle, 3, 2, &column))
            return -1;
    }
    return (omp_get_wtime() - start) / STEPS;
}

int main(void)
{
    KapokArray triangle;
    double step = 1, cycle = 1;

    if (kapok_array_create(&triangle, KAPOK_LOWER, ORDER, ORDER, sizeof(double)))
        return 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        double this_step = time_step(triangle), this_cycle = time_cycle();

        step = this_step < step ? this_step : step;
        cycle = this_cycle < cycle ? this_cycle : cycle;
    }
    printf("PARTITION and four SETs: %.1f ns, %.0f cycles a block at %.2f GHz\n", step * 1e9,
           step / cycle / 4, 1e-9 / cycle);
    return kapok_array_free(&triangle) || step < 0;
}
