#include "../../runtime/partition/divide.h"

#include <fenv.h>
#include <float.h>
#include <glib.h>
#include <math.h>

static void check_lines(const KapokDivision *division)
{
    int64_t previous = kapok_division_line(division, 0);

    g_assert_cmpint(previous, ==, 0);
    for (int line = 1; line < division->pieces; line++) {
        int64_t at = kapok_division_line(division, line);

        g_assert_true(previous <= at && at <= division->count && at % division->grain == 0);
        previous = at;
    }
    g_assert_cmpint(kapok_division_line(division, division->pieces), ==, division->count);
}

static void test_even(void)
{
    g_assert_cmpint(kapok_division_line(&(KapokDivision){10, 1, 4, 1, 1, 1}, 3), ==, 7);
    g_assert_cmpint(kapok_division_line(&(KapokDivision){1000, 64, 2, 0, 0, 0}, 1), ==, 512);
    g_assert_cmpint(kapok_division_line(&(KapokDivision){63, 64, 8, 1, 1, 1}, 7), ==, 0);
    g_assert_cmpint(kapok_division_line(&(KapokDivision){-5, 1, 2, 1, 1, 1}, 2), ==, 0);
    g_assert_cmpint(kapok_division_line(&(KapokDivision){INT64_C(1) << 62, 0, 1024, 1, 1, 1}, 1023),
                    ==, (INT64_C(1) << 52) * 1023);
}

/* Iteration i of 1001 costs (i - vertex)^2 + slope i. */
static double cost_of(int64_t i, double vertex, double slope)
{
    return pow((double)i - vertex, 2) + slope * (double)i;
}

static void check_balance(double vertex, double slope, double scale)
{
    KapokDivision division = {1001,
                              1,
                              7,
                              scale * cost_of(0, vertex, slope),
                              scale * cost_of(500, vertex, slope),
                              scale * cost_of(1000, vertex, slope)};
    double total = 0, dearest = fmax(division.first_cost, division.last_cost) / scale;

    for (int i = 0; i < division.count; i++)
        total += cost_of(i, vertex, slope);
    for (int piece = 0; piece < division.pieces; piece++) {
        int64_t end = kapok_division_line(&division, piece + 1);
        double work = 0;

        for (int64_t i = kapok_division_line(&division, piece); i < end; i++)
            work += cost_of(i, vertex, slope);
        g_assert_cmpfloat_with_epsilon(work, total / division.pieces, dearest);
    }
}

static void test_weighted(void)
{
    g_assert_cmpint(kapok_division_line(&(KapokDivision){1000, 1, 2, 1, 500.5, 1000}, 1), ==, 707);
    check_balance(0, 0, 1);
    check_balance(1000, 0, 1e290);
    check_balance(500, 0, 1e-290);
    check_balance(300, 5000, 1);
}

static void test_any_costs(void)
{
    static const double costs[] = {0,       -0.0,    1,        3,         -2,  DBL_TRUE_MIN,
                                   DBL_MIN, DBL_MAX, INFINITY, -INFINITY, NAN, __builtin_nans("")};
    static const int64_t counts[] = {0, 1, 2, 3, 65, 1000, (INT64_C(1) << 62) - 1};
    const size_t n = G_N_ELEMENTS(costs);

    feclearexcept(FE_ALL_EXCEPT);
    for (size_t i = 0; i < n * n * n * G_N_ELEMENTS(counts); i++)
        for (int64_t grain = 1; grain <= 64; grain *= 64)
            check_lines(&(KapokDivision){counts[i / (n * n * n)], grain, 9, costs[i % n],
                                         costs[i / n % n], costs[i / (n * n) % n]});
    g_assert_false(fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/divide/even", test_even);
    g_test_add_func("/divide/weighted", test_weighted);
    g_test_add_func("/divide/any-costs", test_any_costs);
    return g_test_run();
}
