#include "partition/divide.h"

#include <stdbool.h>
#include <string.h>

/* Costs are examined as bits, because the caller may trap on invalid, overflow or underflow. */
enum { FRACTION_BITS = 52, EXPONENT_OF_ONE = 1023, NOT_FINITE = 2047, NEGLIGIBLE_BINADES = 64 };

/* Iteration i costs constant + linear i + square i^2. */
typedef struct Parabola {
    double constant, linear, square;
} Parabola;

static int64_t cost_bits(const double *cost)
{
    int64_t bits;

    memcpy(&bits, cost, sizeof bits);
    return bits;
}

static int64_t exponent(int64_t bits)
{
    return (int64_t)((uint64_t)bits >> FRACTION_BITS & NOT_FINITE);
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The cost times the power of two that brings `largest` between one and two. */
static double scaled_cost(int64_t bits, int64_t largest)
{
    double cost;

    if (bits < 0 || exponent(bits) == 0 || exponent(largest) - exponent(bits) > NEGLIGIBLE_BINADES)
        return 0;
    bits += (EXPONENT_OF_ONE - exponent(largest)) * (INT64_C(1) << FRACTION_BITS);
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

/* False if all iterations are to count the same. */
static bool fit_parabola(const KapokDivision *division, Parabola *parabola)
{
    int64_t first = cost_bits(&division->first_cost);
    int64_t middle = cost_bits(&division->middle_cost);
    int64_t last = cost_bits(&division->last_cost);

    if ((first == middle && middle == last) || division->count < 3)
        return false;
    int64_t largest = larger(larger(first, middle), larger(last, 0));
    if (exponent(largest) == 0 ||
        larger(exponent(first), larger(exponent(middle), exponent(last))) == NOT_FINITE)
        return false;

    double a = scaled_cost(first, largest), b = scaled_cost(middle, largest);
    double c = scaled_cost(last, largest), span = (double)(division->count - 1);
    *parabola = (Parabola){a, (4 * b - 3 * a - c) / span, (2 * a - 4 * b + 2 * c) / (span * span)};
    return true;
}

static double work_before(const Parabola *cost, double n)
{
    return n * (cost->constant + (n - 1) * (cost->linear / 2 + cost->square / 6 * (2 * n - 1)));
}

/* Every line bisects the same interval, so a larger share never ends further left,
 * even where rounding or a dip below zero makes the work decrease. */
static int64_t weighted_line(const KapokDivision *division, const Parabola *cost, int64_t grain,
                             int line)
{
    double share = work_before(cost, (double)division->count) * line / division->pieces;
    int64_t low = 0, high = division->count / grain;

    while (low < high) {
        int64_t middle = low + (high - low) / 2;

        if (work_before(cost, ((double)middle + 0.5) * (double)grain) < share)
            low = middle + 1;
        else
            high = middle;
    }
    return low * grain;
}

static int64_t even_line(int64_t count, int64_t grain, int pieces, int line)
{
    int64_t ideal = count / pieces * line + count % pieces * line / pieces;

    if (grain == 1)
        return ideal;
    int64_t excess = ideal % grain, below = ideal - excess;
    return excess > grain - excess && grain <= count - below ? below + grain : below;
}

int64_t kapok_division_line(const KapokDivision *division, int line)
{
    int64_t grain = larger(division->grain, 1);
    Parabola cost;

    if (line <= 0 || division->count <= 0)
        return 0;
    if (line >= division->pieces)
        return division->count;
    if (fit_parabola(division, &cost))
        return weighted_line(division, &cost, grain, line);
    return even_line(division->count, grain, division->pieces, line);
}
