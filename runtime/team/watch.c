/* Watches the first iteration of a loop whose iterations all use their work arrays alike. Private
 * copies are right exactly if no element is written that was read before it had been written. */
#include "team/team.h"

#include <stdlib.h>

enum { GRAIN = 4, MOST_WATCHED = 8 };

typedef enum Mark { MARK_NONE, MARK_READ_FIRST, MARK_WRITTEN_FIRST } Mark;

typedef struct Watched {
    uintptr_t begin, size;
    uint8_t *marks;
} Watched;

typedef struct Watch {
    Watched arrays[MOST_WATCHED];
    int count;
    bool failed;
} Watch;

static _Thread_local Watch *current;

static void watch_arguments(Watch *watch, const Arguments *arguments)
{
    for (int i = 0; i < arguments->count && !watch->failed; i++) {
        const KapokArgument *argument = &arguments->table[i];
        uintptr_t size = (uintptr_t)(argument->high - argument->low);
        if (!(argument->roles & KAPOK_WATCHED) || argument->high <= argument->low)
            continue;
        uint8_t *marks = watch->count < MOST_WATCHED ? calloc(size / GRAIN + 1, 1) : NULL;
        if (marks)
            watch->arrays[watch->count++] = (Watched){
                (uintptr_t)arguments->addresses[i + 1] + (uintptr_t)argument->low, size, marks};
        watch->failed = !marks;
    }
}

bool kapok_rehearse(const Arguments *arguments, KapokKernel *rehearsal)
{
    Watch watch = {0}, *outer = current;

    watch_arguments(&watch, arguments);
    current = &watch;
    kapok_arguments_call(arguments, rehearsal);
    current = outer;
    for (int i = 0; i < watch.count; i++)
        free(watch.arrays[i].marks);
    return !watch.failed;
}

static uint8_t *mark_of(const Watch *watch, const char *element)
{
    for (int i = 0; i < watch->count; i++) {
        uintptr_t offset = (uintptr_t)element - watch->arrays[i].begin;
        if (offset < watch->arrays[i].size)
            return &watch->arrays[i].marks[offset / GRAIN];
    }
    return NULL;
}

void kapok_reads_(const char *element)
{
    uint8_t *mark = mark_of(current, element);

    if (mark && *mark == MARK_NONE)
        *mark = MARK_READ_FIRST;
}
SECOND_NAME(kapok_reads_);

void kapok_writes_(const char *element)
{
    Watch *watch = current;
    uint8_t *mark = mark_of(watch, element);

    if (mark && *mark == MARK_READ_FIRST)
        watch->failed = true;
    else if (mark)
        *mark = MARK_WRITTEN_FIRST;
}
SECOND_NAME(kapok_writes_);
