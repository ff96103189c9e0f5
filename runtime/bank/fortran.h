/* The routines under their Fortran names, with GNU Fortran's conventions: the lengths of
 * character arguments trail the rest, and the result of a subroutine selects its alternate
 * return. All are weak, so that a program's own routine of the same name wins. */
#ifndef KAPOK_BANK_FORTRAN_H
#define KAPOK_BANK_FORTRAN_H

#include <stddef.h>
#include <stdint.h>

/* For definitions only: a weak reference would not pull its target from the archive. */
#define FORTRAN_ENTRY __attribute__((weak))

/* An INTEGER argument that is only read. */
typedef const int32_t *In;

void usbos_(const char *name, In number, In length, int32_t *index, int32_t *room,
            size_t name_length);
void altell_(const char *message, In code, const char *action, size_t message_length,
             size_t action_length);
void ucopy_(const int32_t *from, int32_t *to, In count);
void vzero_(int32_t *words, In count);

#endif
