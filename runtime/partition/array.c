/* Whole arrays: their storage, overlays and elements. */
#include "partition/control.h"

#include <stdlib.h>

KapokPartitionStatus kapok_view_packed(KapokView *view, KapokShape shape, int64_t rows,
                                       int64_t columns, size_t element_size, int64_t stride)
{
    if ((unsigned)shape > KAPOK_VECTOR || rows < 0 || columns < 0 || element_size == 0)
        return KAPOK_PARTITION_INVALID;
    if (!shape_allows(shape, rows, columns))
        return KAPOK_PARTITION_WRONG_SHAPE;
    if (element_size > SHAPE_LIMIT ||
        shape_count(shape, rows, columns, greatest((int64_t)element_size, llabs(stride))) < 0)
        return KAPOK_PARTITION_TOO_LARGE;

    const struct {
        int64_t origin, step, growth;
    } packings[] = {
        [KAPOK_RECTANGULAR] = {0, columns, 0},
        [KAPOK_LOWER] = {0, 1, 1},
        [KAPOK_UPPER] = {0, columns - 1, -1},
        [KAPOK_STRICTLY_LOWER] = {0, 0, 1},
        [KAPOK_STRICTLY_UPPER] = {-1, columns - 2, -1},
        [KAPOK_TRIDIAGONAL] = {0, 2, 0},
        [KAPOK_DIAGONAL] = {0, 0, 0},
        [KAPOK_VECTOR] = {0, columns, 0},
    };
    *view = (KapokView){.element_size = (int64_t)element_size,
                        .rows = rows,
                        .columns = columns,
                        .origin = packings[shape].origin * stride,
                        .row_step = packings[shape].step * stride,
                        .row_growth = packings[shape].growth * stride,
                        .column_step = stride,
                        .shape = shape};
    return KAPOK_PARTITION_OK;
}

static KapokPartitionStatus view_contiguous(KapokView *view, KapokShape shape, int64_t rows,
                                            int64_t columns, size_t element_size, void *elements)
{
    KapokPartitionStatus status = kapok_view_packed(view, shape, rows, columns, element_size,
                                                    (int64_t)(element_size & INT64_MAX));

    view->base = elements;
    return status;
}

static int64_t count_elements(const KapokView *view)
{
    return shape_count(view->shape, view->rows, view->columns, view->element_size);
}

KapokPartitionStatus kapok_control_create(KapokArray *array, const KapokView *view, Role role)
{
    if (!array || (!view->base && count_elements(view) > 0))
        return KAPOK_PARTITION_INVALID;
    ArrayControl *control = calloc(1, sizeof *control);
    if (!control)
        return KAPOK_PARTITION_NO_MEMORY;
    control->view = *view;
    control->role = role;
    *array = control_name(control);
    return KAPOK_PARTITION_OK;
}

KapokPartitionStatus kapok_array_create(KapokArray *array, KapokShape shape, int64_t rows,
                                        int64_t columns, size_t element_size)
{
    KapokView view;
    KapokPartitionStatus status = view_contiguous(&view, shape, rows, columns, element_size, NULL);

    if (status)
        return status;
    view.base = calloc((size_t)greatest(count_elements(&view), 1), element_size);
    if (!view.base)
        return KAPOK_PARTITION_NO_MEMORY;
    status = kapok_control_create(array, &view, ROLE_OWNER_OF_ELEMENTS);
    if (status)
        free(view.base);
    return status;
}

KapokPartitionStatus kapok_array_packed(KapokArray *array, KapokShape shape, int64_t rows,
                                        int64_t columns, size_t element_size, void *elements)
{
    KapokView view;
    KapokPartitionStatus status =
        view_contiguous(&view, shape, rows, columns, element_size, elements);

    return status ? status : kapok_control_create(array, &view, ROLE_ARRAY);
}

KapokPartitionStatus kapok_array_column_major(KapokArray *array, KapokShape shape, int64_t rows,
                                              int64_t columns, size_t element_size, void *elements,
                                              int64_t leading_dimension)
{
    KapokView view;
    KapokPartitionStatus status =
        view_contiguous(&view, shape, rows, columns, element_size, elements);

    if (status)
        return status;
    if (leading_dimension < rows)
        return KAPOK_PARTITION_TOO_SMALL;
    if (shape_count(KAPOK_RECTANGULAR, leading_dimension, columns, view.element_size) < 0)
        return KAPOK_PARTITION_TOO_LARGE;
    view.origin = view.row_growth = 0;
    view.row_step = view.element_size;
    view.column_step = leading_dimension * view.element_size;
    return kapok_control_create(array, &view, ROLE_ARRAY);
}

KapokPartitionStatus kapok_array_overlay(KapokArray array, KapokArray *overlay)
{
    KapokPartitionStatus status = control_check(array);

    return status ? status : kapok_control_create(overlay, &array.control->view, ROLE_OVERLAY);
}

KapokPartitionStatus kapok_array_move_overlay(KapokArray array, KapokArray *overlay)
{
    KapokPartitionStatus status = control_check(array);

    if (!status)
        status = overlay ? control_check(*overlay) : KAPOK_PARTITION_INVALID;
    if (status)
        return status;
    if (overlay->control->role != ROLE_OVERLAY)
        return KAPOK_PARTITION_INVALID;
    overlay->control->view = array.control->view;
    kapok_control_retire(overlay->control);
    *overlay = control_name(overlay->control);
    return KAPOK_PARTITION_OK;
}

static void add_pending(ArrayControl **pending, ArrayControl *const *controls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (controls[i]) {
            controls[i]->next_pending = *pending;
            *pending = controls[i];
        }
}

KapokPartitionStatus kapok_array_free(KapokArray *array)
{
    if (array && !array->control)
        return KAPOK_PARTITION_OK;
    KapokPartitionStatus status = array ? control_check(*array) : KAPOK_PARTITION_INVALID;
    if (status)
        return status;
    if (array->control->role == ROLE_PIECE)
        return KAPOK_PARTITION_INVALID;
    if (array->control->role == ROLE_OWNER_OF_ELEMENTS)
        free(array->control->view.base);

    ArrayControl *pending = NULL;
    add_pending(&pending, &array->control, 1);
    while (pending) {
        ArrayControl *control = pending;

        pending = control->next_pending;
        add_pending(&pending, control->partition.blocks, control->partition.made);
        add_pending(&pending, control->partition.parts, KAPOK_VECTOR);
        free(control->partition.blocks);
        free(control->partition.down.at);
        free(control->partition.across.at);
        free(control);
    }
    *array = (KapokArray){0};
    return KAPOK_PARTITION_OK;
}

KapokPartitionStatus kapok_array_view(KapokArray array, KapokView *view)
{
    KapokPartitionStatus status = view ? control_check(array) : KAPOK_PARTITION_INVALID;

    if (!status)
        *view = array.control->view;
    return status;
}

KapokPartitionStatus kapok_array_element(KapokArray array, int64_t row, int64_t column,
                                         void **element)
{
    KapokPartitionStatus status = element ? control_check(array) : KAPOK_PARTITION_INVALID;

    if (status)
        return status;
    const KapokView *view = &array.control->view;
    Band band = shape_band(view->shape);
    if (row < 1 || row > view->rows || column < 1 || column > view->columns ||
        column - row < band.low || column - row > band.high)
        return KAPOK_PARTITION_NO_ELEMENT;
    *element = (char *)view->base + (view->origin + (column - 1) * view->column_step +
                                     shape_distance(row - 1, view->row_step, view->row_growth));
    return KAPOK_PARTITION_OK;
}

const char *kapok_partition_message(KapokPartitionStatus status)
{
    static const char *const messages[] = {
        [KAPOK_PARTITION_OK] = "no error",
        [KAPOK_PARTITION_INVALID] = "an argument is invalid",
        [KAPOK_PARTITION_NO_MEMORY] = "there is not enough memory",
        [KAPOK_PARTITION_TOO_LARGE] = "the array is too large to address",
        [KAPOK_PARTITION_TOO_SMALL] = "the storage is too small for the array",
        [KAPOK_PARTITION_STALE] = "the name is stale",
        [KAPOK_PARTITION_WRONG_SHAPE] = "the shape does not allow that",
        [KAPOK_PARTITION_NOT_PARTITIONED] = "the array is not partitioned",
        [KAPOK_PARTITION_NO_BLOCK] = "the block does not exist",
        [KAPOK_PARTITION_NO_ELEMENT] = "the element does not exist",
    };

    return (unsigned)status <= KAPOK_PARTITION_NO_ELEMENT ? messages[status] : "unknown status";
}
