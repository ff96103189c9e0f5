/* Arrays over Fortran's own, for the Fortran module and for OL/2 blocks. */
#ifndef KAPOK_PARTITION_FORTRAN_H
#define KAPOK_PARTITION_FORTRAN_H

#include "kapok/partition.h"

/* The standard's CFI_cdesc_t. Each compiler has its own header for it, but gfortran and flang
 * agree on all fields except the codes of type and attribute. */
typedef struct FortranDescriptor {
    void *base;
    size_t element_size;
    int version;
    int8_t rank;
    uint8_t codes[3];
    struct {
        ptrdiff_t lower_bound, extent, stride; /* an assumed size has the extent -1 */
    } dimensions[];
} FortranDescriptor;

/* Packed by rows in an array of rank one; in place in the leading corner of one of rank two. */
KapokPartitionStatus kapok_array_over_fortran(KapokArray *array, KapokShape shape, int64_t rows,
                                              int64_t columns, const FortranDescriptor *elements);

/* Copy one element out of or into a scalar of the same size. */
KapokPartitionStatus kapok_array_get(KapokArray array, int64_t row, int64_t column,
                                     const FortranDescriptor *value);
KapokPartitionStatus kapok_array_put(KapokArray array, int64_t row, int64_t column,
                                     const FortranDescriptor *value);

#endif
