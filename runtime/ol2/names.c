/* LET, PARTITION and SET, and references to arrays. */
#include "ol2/block.h"
#include "partition/control.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Any earlier array of that name goes, and with it the names for its elements. */
static void declare(Frame *frame, Binding *binding, Ol2Type type, KapokArray array,
                    KapokPartitionStatus status, const KapokView *wanted)
{
    if (status)
        kapok_ol2_fail(frame, "%s cannot be a %" PRId64 " by %" PRId64 " %s: %s", binding->name,
                       wanted->rows, wanted->columns, shape_name(wanted->shape),
                       status == KAPOK_PARTITION_TOO_SMALL
                           ? "the Fortran array is too small or not allocated"
                           : kapok_partition_message(status));
    kapok_array_free(&binding->declared);
    binding->array = binding->declared = array;
    binding->root = binding;
    binding->root_let = ++binding->lets;
    binding->type = type;
}

void kapok_ol2_allocate(Frame *frame, int64_t name, int64_t type, int64_t shape, int64_t rows,
                        int64_t columns)
{
    KapokView wanted = {.rows = rows, .columns = columns, .shape = (KapokShape)shape};
    KapokArray array = {0};
    KapokPartitionStatus status =
        kapok_array_create(&array, wanted.shape, rows, columns, (size_t)type_size((Ol2Type)type));

    declare(frame, &frame->bindings[name], (Ol2Type)type, array, status, &wanted);
}

void kapok_ol2_bind(Frame *frame, int64_t name, int64_t type, int64_t shape, int64_t rows,
                    int64_t columns, const FortranDescriptor *array, int64_t open_ended)
{
    KapokView wanted = {.rows = rows, .columns = columns, .shape = (KapokShape)shape};
    KapokArray bound = {0};
    union {
        FortranDescriptor descriptor;
        char room[sizeof *array + 2 * sizeof array->dimensions[0]];
    } copy;

    memcpy(&copy, array, sizeof *array + (size_t)array->rank * sizeof array->dimensions[0]);
    if (open_ended)
        copy.descriptor.dimensions[array->rank - 1].extent = -1;
    KapokPartitionStatus status =
        (int64_t)array->element_size == type_size((Ol2Type)type)
            ? kapok_array_over_fortran(&bound, wanted.shape, rows, columns, &copy.descriptor)
            : KAPOK_PARTITION_INVALID;
    declare(frame, &frame->bindings[name], (Ol2Type)type, bound, status, &wanted);
}

void kapok_ol2_name(Frame *frame, int64_t name)
{
    const Binding *binding = &frame->bindings[name];

    if (!binding->root)
        kapok_ol2_fail(frame, "no LET or SET has given %s a meaning yet", binding->name);
    if (binding->root->lets != binding->root_let)
        kapok_ol2_fail(frame, "%s is stale: %s has had another LET since it was set", binding->name,
                       binding->root->name);
    if (control_check(binding->array))
        kapok_ol2_fail(frame,
                       "%s is stale: what it was a block of in %s (%" PRId64 " by %" PRId64
                       ") has been partitioned or set again",
                       binding->name, binding->root->name,
                       binding->root->declared.control->view.rows,
                       binding->root->declared.control->view.columns);

    Node *node = kapok_ol2_push(frame, NODE_ARRAY);
    node->binding = binding;
    node->qualified = false;
    node->array = binding->array;
}

static Node *top(const Frame *frame)
{
    return frame->stack[frame->depth - 1];
}

static _Noreturn void fail_on_top(Frame *frame, const char *complaint, const char *detail)
{
    kapok_ol2_fail(frame, "%s %s%s", kapok_ol2_describe(kapok_ol2_pop(frame)).text, complaint,
                   detail);
}

static Description subscript_text(const char *brackets, int64_t count, int64_t row, int64_t column)
{
    Description out;

    if (count == 1)
        snprintf(out.text, sizeof out.text, "%c%" PRId64 "%c", brackets[0], row, brackets[1]);
    else
        snprintf(out.text, sizeof out.text, "%c%" PRId64 ",%" PRId64 "%c", brackets[0], row, column,
                 brackets[1]);
    return out;
}

void kapok_ol2_block(Frame *frame, int64_t subscripts, int64_t row, int64_t column)
{
    Node *node = top(frame);
    KapokPartitionStatus status =
        kapok_array_block(node->array, row, subscripts == 2 && !column ? -1 : column, &node->array);
    int64_t down, across;

    if (!status) {
        node->qualified = true;
        return;
    }
    if (status == KAPOK_PARTITION_NO_MEMORY)
        kapok_ol2_fail(frame, "%s", kapok_partition_message(status));
    Description block = subscript_text("<>", subscripts, row, column);
    if (kapok_array_count_blocks(node->array, &down, &across))
        fail_on_top(frame, "is not partitioned, so it has no block ", block.text);
    kapok_ol2_fail(frame, "%s has no block %s: it is cut into %" PRId64 " by %" PRId64 " blocks",
                   kapok_ol2_describe(kapok_ol2_pop(frame)).text, block.text, down, across);
}

void kapok_ol2_part(Frame *frame, int64_t shape)
{
    Node *node = top(frame);
    KapokPartitionStatus status = kapok_array_part(node->array, (KapokShape)shape, &node->array);

    if (status == KAPOK_PARTITION_WRONG_SHAPE)
        fail_on_top(frame, "has no part that is a whole ", shape_name((KapokShape)shape));
    if (status)
        kapok_ol2_fail(frame, "%s", kapok_partition_message(status));
    node->qualified = true;
}

void kapok_ol2_element(Frame *frame, int64_t subscripts, int64_t row, int64_t column)
{
    Node *node = kapok_ol2_pop(frame);
    const Tile *tile = &node->tile;
    bool across = subscripts == 1 && tile->columns != 1;
    int64_t i = across ? 1 : row, j = across ? row : subscripts == 1 ? 1 : column;

    frame->depth++;
    if (i < 1 || i > tile->rows || j < 1 || j > tile->columns || (across && tile->rows != 1))
        fail_on_top(frame, "has no element ", subscript_text("()", subscripts, row, column).text);
    node->tile = tile_cut(tile, i - 1, j - 1, 1, 1);
    node->rows_above += i - 1;
    node->columns_before += j - 1;
    node->array.control = NULL;
    node->qualified = true;
}

static bool is_degenerate(KapokArray array, int64_t degeneracy)
{
    const KapokView *view = &array.control->view;

    return ol2_may_degenerate((Ol2Degeneracy)degeneracy, view->rows, view->columns);
}

void kapok_ol2_set(Frame *frame, int64_t name, int64_t degeneracy)
{
    Binding *binding = &frame->bindings[name];

    if (!is_degenerate(top(frame)->array, degeneracy))
        kapok_ol2_fail(frame, "%s is not the %s that is declared for %s",
                       kapok_ol2_describe(kapok_ol2_pop(frame)).text,
                       ol2_degeneracy_name((Ol2Degeneracy)degeneracy), binding->name);

    const Node *node = frame->stack[--frame->depth];
    if (!node->qualified) {
        KapokPartitionStatus status = binding->overlay.control
                                          ? kapok_array_move_overlay(node->array, &binding->overlay)
                                          : kapok_array_overlay(node->array, &binding->overlay);
        if (status)
            kapok_ol2_fail(frame, "%s", kapok_partition_message(status));
    }
    binding->array = node->qualified ? node->array : binding->overlay;
    binding->root_let = node->binding->root_let;
    binding->root = node->binding->root;
}

void kapok_ol2_set_block(Frame *frame, int64_t array, int64_t subscripts, int64_t row,
                         int64_t column, int64_t name, int64_t degeneracy)
{
    const Binding *source = &frame->bindings[array];
    Binding *binding = &frame->bindings[name];

    if (source != binding && source->root && source->root->lets == source->root_let &&
        (column || subscripts == 1) &&
        !kapok_array_block(source->array, row, column, &binding->array) &&
        is_degenerate(binding->array, degeneracy)) {
        binding->root = source->root;
        binding->root_let = source->root_let;
        return;
    }
    kapok_ol2_name(frame, array);
    kapok_ol2_block(frame, subscripts, row, column);
    kapok_ol2_set(frame, name, degeneracy);
}

void kapok_ol2_partition(Frame *frame, const int64_t *lines, int64_t row_lines,
                         int64_t column_lines)
{
    KapokPartitionStatus status = kapok_array_partition(top(frame)->array, lines, (size_t)row_lines,
                                                        lines + row_lines, (size_t)column_lines);

    if (status == KAPOK_PARTITION_WRONG_SHAPE)
        fail_on_top(frame, "can be partitioned after rows or after columns, but not both", "");
    if (status)
        kapok_ol2_fail(frame, "%s", kapok_partition_message(status));
    frame->depth--;
}
