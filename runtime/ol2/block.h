/* What a lowered OL/2 block calls. Operands go on a stack, and a statement's last call takes them
 * off. An error in the user's program ends it with a message; see kapok-ol2(7). */
#ifndef KAPOK_OL2_BLOCK_H
#define KAPOK_OL2_BLOCK_H

#include "ol2/frame.h"
#include "partition/fortran.h"

/* `names` has a blank after each; their places in it number them. No statement has more than
 * `nodes` operands and operations. */
Frame *kapok_ol2_open(const char *file, int64_t file_length, const char *names,
                      int64_t names_length, int64_t nodes);
void kapok_ol2_nest(Frame *frame, int64_t type, int64_t nest, NestAddress *address);
void kapok_ol2_close(Frame *frame);
/* Does nothing, but shows the compiler that the array was in use until now. */
void kapok_ol2_keep(const FortranDescriptor *array);
void kapok_ol2_statement(Frame *frame, int64_t line);
void kapok_ol2_stop(const Frame *frame, const char *message, int64_t length);

void kapok_ol2_allocate(Frame *frame, int64_t name, int64_t type, int64_t shape, int64_t rows,
                        int64_t columns);
/* With `open_ended`, the array's last extent means nothing, as in a dummy A(1). */
void kapok_ol2_bind(Frame *frame, int64_t name, int64_t type, int64_t shape, int64_t rows,
                    int64_t columns, const FortranDescriptor *array, int64_t open_ended);

/* Push a name, and qualify the one on top. */
void kapok_ol2_name(Frame *frame, int64_t name);
void kapok_ol2_block(Frame *frame, int64_t subscripts, int64_t row, int64_t column);
void kapok_ol2_part(Frame *frame, int64_t shape);
void kapok_ol2_element(Frame *frame, int64_t subscripts, int64_t row, int64_t column);

void kapok_ol2_set(Frame *frame, int64_t name, int64_t degeneracy);
/* The commonest SET in one call: as kapok_ol2_name(array), kapok_ol2_block and kapok_ol2_set. */
void kapok_ol2_set_block(Frame *frame, int64_t array, int64_t subscripts, int64_t row,
                         int64_t column, int64_t name, int64_t degeneracy);
/* `lines` has those after rows, then those after columns. */
void kapok_ol2_partition(Frame *frame, const int64_t *lines, int64_t row_lines,
                         int64_t column_lines);

void kapok_ol2_value(Frame *frame, int64_t type, const void *value);
void kapok_ol2_apply(Frame *frame, int64_t code);

/* The target of an assignment or a fill lies below the value. `type` is the one to compute in. */
void kapok_ol2_assign(Frame *frame, int64_t type);
void kapok_ol2_fill(Frame *frame);
void kapok_ol2_fetch(Frame *frame, int64_t type, void *value);
void kapok_ol2_largest(Frame *frame, int64_t type, const FortranDescriptor *row);
void kapok_ol2_interchange(Frame *frame, int64_t axis, int64_t first, int64_t second);

#endif
