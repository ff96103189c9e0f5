/* Stands in for the C library's routine, so that MOD of two reals tells which thread ran it. */
#include <math.h>
#include <omp.h>

double fmod(double dividend, double divisor)
{
    (void)dividend;
    (void)divisor;
    return omp_get_thread_num();
}
