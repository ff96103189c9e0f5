/* Each number is a hash of the seed and of how many numbers came before it (SplitMix64). */
#include "cmf/cmf.h"

#include <float.h>

static uint64_t state;

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static uint64_t next_bits(void)
{
    state += 0x9e3779b97f4a7c15U;
    return mix(state);
}

void cmf_randomize_(const int32_t *seed)
{
    state = mix((uint32_t)*seed);
}

/* From 0 up to `limit`, or up to `range` if there is no limit or it is greater. */
static uint64_t next_integer(int64_t limit, uint64_t range)
{
    if (limit > 0 && (uint64_t)limit < range)
        range = (uint64_t)limit;
    return (uint64_t)(__extension__((unsigned __int128)next_bits() * range) >> 64);
}

/* From 0 up to 1, with few enough digits not to be rounded to 1. */
static double next_fraction(int digits)
{
    return (double)(next_bits() >> (64 - digits)) / (double)((uint64_t)1 << digits);
}

#define FILL(code, Element, Limit, parts, value)                                             \
    CMF_RANDOM(code, Element, Limit)                                                         \
    {                                                                                        \
        for (size_t i = 0, count = (parts)*cmf_element_count(rank, extents); i < count; i++) \
            array[i] = (Element)(value);                                                     \
    }

FILL(i4, int32_t, int64_t, 1, next_integer(*limit, (uint64_t)INT32_MAX + 1))
FILL(i8, int64_t, int64_t, 1, next_integer(*limit, (uint64_t)INT64_MAX + 1))
FILL(r4, float, double, 1, next_fraction(FLT_MANT_DIG) * *limit)
FILL(r8, double, double, 1, next_fraction(DBL_MANT_DIG) * *limit)
FILL(c4, float, double, 2, next_fraction(FLT_MANT_DIG) * *limit)
FILL(c8, double, double, 2, next_fraction(DBL_MANT_DIG) * *limit)
