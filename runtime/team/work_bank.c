/* Each thread keeps its private copies on the heap, so that no stack limit matters. */
#include "team/team.h"

#include <stdlib.h>

enum { LEVELS = 16 };

typedef struct WorkBank {
    char *memory;
    size_t size;
} WorkBank;

static _Thread_local WorkBank own_banks[LEVELS], shared_banks[LEVELS];

static char *reserve(WorkBank *banks, int level, size_t size)
{
    if (level >= LEVELS || size > PTRDIFF_MAX)
        return NULL;
    WorkBank *bank = &banks[level];
    if (size > bank->size) {
        size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
        char *memory = aligned_alloc(CACHE_LINE, size);
        if (!memory)
            return NULL;
        free(bank->memory);
        *bank = (WorkBank){memory, size};
    }
    return bank->memory;
}

char *kapok_work_bank(int level, size_t size)
{
    return reserve(own_banks, level, size);
}

char *kapok_shared_bank(int level, size_t size)
{
    return reserve(shared_banks, level, size);
}
