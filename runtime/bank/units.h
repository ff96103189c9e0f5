/* Transfers on Fortran units, which units.f90 implements. A unit that is open keeps its own
 * form; `text` chooses the form of one that is not. */
#ifndef KAPOK_BANK_UNITS_H
#define KAPOK_BANK_UNITS_H

#include <stdbool.h>
#include <stdint.h>

void kapok_unit_print(int32_t unit, const char *line, int32_t length);

/* Each returns an IOSTAT: 0, negative at the end of the file, positive after an error. */
int32_t kapok_unit_write(int32_t unit, bool text, const int32_t *words, int32_t count);
int32_t kapok_unit_read(int32_t unit, bool text, int32_t *words, int32_t count);
int32_t kapok_unit_flush(int32_t unit);
int32_t kapok_unit_rewind(int32_t unit);

#endif
