/* The two CERNLIB routines that BOS programs cannot do without. They need no store. */
#include "fortran.h"

#include <string.h>

/* Overlapping ranges are copied upward word by word, so that UCOPY(A(1),A(2),N) fills A. */
FORTRAN_ENTRY void ucopy_(const int32_t *from, int32_t *to, In count)
{
    size_t words = *count > 0 ? (size_t)*count : 0;
    if ((uintptr_t)to - (uintptr_t)from >= words * sizeof *to)
        memmove(to, from, words * sizeof *to);
    else
        for (size_t i = 0; i < words; i++)
            to[i] = from[i];
}

FORTRAN_ENTRY void vzero_(int32_t *words, In count)
{
    if (*count > 0)
        memset(words, 0, (size_t)*count * sizeof *words);
}
