/* Entering and leaving a block, its stack, and its errors. */
#include "ol2/block.h"
#include "partition/control.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void kapok_ol2_fail(const Frame *frame, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fprintf(stderr, "%s:%" PRId64 ": error: ", frame->file, frame->line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void kapok_ol2_stop(const Frame *frame, const char *message, int64_t length)
{
    kapok_ol2_fail(frame, "%.*s", (int)length, message);
}

static void *checked(void *memory)
{
    if (!memory) {
        fputs("error: there is not enough memory to start an OL/2 block\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

Frame *kapok_ol2_open(const char *file, int64_t file_length, const char *names,
                      int64_t names_length, int64_t nodes)
{
    Frame *frame = checked(calloc(1, sizeof *frame));

    frame->file = checked(strndup(file, (size_t)file_length));
    frame->names = checked(strndup(names, (size_t)names_length));
    frame->bindings = checked(calloc((size_t)names_length / 2 + 1, sizeof *frame->bindings));
    frame->nodes = checked(calloc((size_t)nodes + 1, sizeof *frame->nodes));
    frame->stack = checked(calloc((size_t)nodes + 1, sizeof *frame->stack));
    frame->scratch = checked(calloc(1, sizeof *frame->scratch));
    for (char *name = frame->names, *blank; (blank = strchr(name, ' ')); name = blank + 1) {
        *blank = '\0';
        frame->bindings[frame->binding_count++].name = name;
    }
    return frame;
}

void kapok_ol2_nest(Frame *frame, int64_t type, int64_t nest, NestAddress *address)
{
    frame->nests[type][nest] = address;
}

void kapok_ol2_close(Frame *frame)
{
    for (size_t i = 0; i < frame->binding_count; i++) {
        kapok_array_free(&frame->bindings[i].declared);
        kapok_array_free(&frame->bindings[i].overlay);
    }
    free(frame->scratch->base);
    free(frame->scratch);
    free(frame->stack);
    free(frame->nodes);
    free(frame->bindings);
    free(frame->names);
    free(frame->file);
    free(frame);
}

void kapok_ol2_keep(const FortranDescriptor *array)
{
    (void)array;
}

void kapok_ol2_statement(Frame *frame, int64_t line)
{
    frame->line = line;
    frame->node_count = frame->depth = 0;
}

Node *kapok_ol2_push(Frame *frame, NodeKind kind)
{
    Node *node = &frame->nodes[frame->node_count++];

    node->kind = kind;
    node->binding = NULL;
    node->array.control = NULL;
    return frame->stack[frame->depth++] = node;
}

Node *kapok_ol2_pop(Frame *frame)
{
    Node *node = frame->stack[--frame->depth];

    if (node->array.control) {
        const KapokView *view = &node->array.control->view;

        node->tile = (Tile){.base = view->base,
                            .origin = view->origin,
                            .rows = view->rows,
                            .columns = view->columns,
                            .row_step = view->row_step,
                            .row_growth = view->row_growth,
                            .column_step = view->column_step,
                            .band = shape_band(view->shape),
                            .type = node->binding->root->type};
        node->rows_above = view->rows_above;
        node->columns_before = view->columns_before;
    }
    return node;
}

Description kapok_ol2_describe(const Node *node)
{
    Description description;
    bool named = node->kind == NODE_ARRAY;
    const char *noun = node->array.control ? shape_name(node->array.control->view.shape) : NULL;

    snprintf(description.text, sizeof description.text, "%s%s (%" PRId64 " by %" PRId64 "%s%s)",
             named && node->qualified ? "a block of " : "",
             named                      ? node->binding->name
             : node->kind == NODE_VALUE ? "a scalar"
                                        : "an expression",
             node->tile.rows, node->tile.columns, noun ? " " : "", noun ? noun : "");
    return description;
}
