#include "partition/fortran.h"

#include "partition/control.h"

#include <string.h>

static bool holds(const FortranDescriptor *elements, int dimension, int64_t count)
{
    ptrdiff_t extent = elements->dimensions[dimension].extent;

    return count <= extent || (extent == -1 && dimension == elements->rank - 1);
}

KapokPartitionStatus kapok_array_over_fortran(KapokArray *array, KapokShape shape, int64_t rows,
                                              int64_t columns, const FortranDescriptor *elements)
{
    KapokView view;

    if (elements->rank != 1 && elements->rank != 2)
        return KAPOK_PARTITION_INVALID;
    /* An array that is not allocated has no strides. */
    int64_t stride = elements->base ? elements->dimensions[0].stride : 0;
    KapokPartitionStatus status =
        kapok_view_packed(&view, shape, rows, columns, elements->element_size, stride);
    if (status)
        return status;

    int64_t count = shape_count(shape, rows, columns, view.element_size);
    bool fits = elements->rank == 1 ? holds(elements, 0, count)
                                    : holds(elements, 0, rows) && holds(elements, 1, columns);
    if (count > 0 && (!fits || !elements->base))
        return KAPOK_PARTITION_TOO_SMALL;
    view.base = elements->base;
    if (elements->rank == 2 && elements->base) {
        view.origin = view.row_growth = 0;
        view.row_step = stride;
        view.column_step = elements->dimensions[1].stride;
    }
    return kapok_control_create(array, &view, ROLE_ARRAY);
}

static KapokPartitionStatus find_element(KapokArray array, int64_t row, int64_t column,
                                         const FortranDescriptor *value, void **element)
{
    KapokPartitionStatus status = kapok_array_element(array, row, column, element);

    if (!status &&
        (value->rank || (int64_t)value->element_size != array.control->view.element_size))
        return KAPOK_PARTITION_INVALID;
    return status;
}

KapokPartitionStatus kapok_array_get(KapokArray array, int64_t row, int64_t column,
                                     const FortranDescriptor *value)
{
    void *element;
    KapokPartitionStatus status = find_element(array, row, column, value, &element);

    if (!status)
        memmove(value->base, element, value->element_size);
    return status;
}

KapokPartitionStatus kapok_array_put(KapokArray array, int64_t row, int64_t column,
                                     const FortranDescriptor *value)
{
    void *element;
    KapokPartitionStatus status = find_element(array, row, column, value, &element);

    if (!status)
        memmove(element, value->base, value->element_size);
    return status;
}
