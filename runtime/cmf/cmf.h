/* CM Fortran's library, as Fortran calls it. kapok-directives(7) has the contracts. The routines
 * named kapok_ are called by translated code, which tells them each array's rank and extents. */
#ifndef KAPOK_CMF_CMF_H
#define KAPOK_CMF_CMF_H

#include <stddef.h>
#include <stdint.h>

void cm_timer_clear_(const int32_t *timer);
void cm_timer_start_(const int32_t *timer);
void cm_timer_stop_(const int32_t *timer);
void cm_timer_print_(const int32_t *timer);
double cm_timer_read_elapsed_(const int32_t *timer);
double cm_timer_read_cm_busy_(const int32_t *timer);
double cm_timer_read_cm_idle_(const int32_t *timer);

int32_t cmf_number_of_processors_(void);
void kapok_cmf_describe_(const char *name, const char *layout, const int64_t *rank,
                         const int64_t *extents, size_t name_length, size_t layout_length);

void cmf_randomize_(const int32_t *seed);

#define CMF_RANDOM(code, Element, Limit)                                                          \
    void kapok_cmf_random_##code##_(Element array[], const int64_t *rank, const int64_t *extents, \
                                    const Limit limit[])
CMF_RANDOM(i4, int32_t, int64_t);
CMF_RANDOM(i8, int64_t, int64_t);
CMF_RANDOM(r4, float, double);
CMF_RANDOM(r8, double, double);
CMF_RANDOM(c4, float, double);
CMF_RANDOM(c8, double, double);

/* The compiler refuses to pass different types to one routine, so each type has its own. */
#define CMF_COPY(code)                                                                        \
    void kapok_cmf_copy_##code##_(void *destination, const void *source, const int64_t *rank, \
                                  const int64_t *extents)
#define CMF_EACH_COPY(apply)                                                                   \
    apply(i1, 1) apply(i2, 2) apply(i4, 4) apply(i8, 8) apply(l1, 1) apply(l2, 2) apply(l4, 4) \
        apply(l8, 8) apply(r4, 4) apply(r8, 8) apply(c4, 8) apply(c8, 16)
#define CMF_DECLARE_COPY(code, bytes) CMF_COPY(code);
CMF_EACH_COPY(CMF_DECLARE_COPY)

static inline size_t cmf_element_count(const int64_t *rank, const int64_t *extents)
{
    size_t count = 1;

    for (int64_t i = 0; i < *rank; i++)
        count *= extents[i] > 0 ? (size_t)extents[i] : 0;
    return count;
}

#endif
