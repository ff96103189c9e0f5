/* The arguments of a kernel: overlap tests, private copies, and the call itself. */
#include "team/team.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FEWEST_PASSED = 8, LEAST_POPULATED = 4 << 20 };

/* How many addresses a call passes: a power of two, since the count must be fixed in C. */
static int passed_count(int count)
{
    int passed = FEWEST_PASSED;

    while (passed <= count)
        passed *= 2;
    return passed;
}

void kapok_arguments_gather(Arguments *arguments, const KapokArgument *table, int count,
                            va_list addresses)
{
    arguments->count = count;
    arguments->table = table;
    for (int i = 0; i < passed_count(count); i++)
        arguments->addresses[i] = i >= 1 && i <= count ? va_arg(addresses, char *) : NULL;
}

static bool ranges_overlap(const Arguments *arguments, int one, int other)
{
    const KapokArgument *a = &arguments->table[one], *b = &arguments->table[other];
    int64_t distance = (int64_t)((uintptr_t)arguments->addresses[other + 1] -
                                 (uintptr_t)arguments->addresses[one + 1]);

    if (a->low >= a->high || b->low >= b->high ||
        (!distance && a->twins >> other % KAPOK_RIVAL_BITS & 1))
        return false;
    return a->low < distance + b->high && distance + b->low < a->high;
}

bool kapok_arguments_overlap(const Arguments *arguments)
{
    for (int one = 0; one < arguments->count; one++)
        for (int other = 0; arguments->table[one].rivals && other < arguments->count; other++)
            if (other != one && arguments->table[one].rivals >> other % KAPOK_RIVAL_BITS & 1 &&
                !(arguments->table[other].roles &
                  (KAPOK_SCRATCH | KAPOK_SHARED_SCRATCH | KAPOK_PER_PIECE)) &&
                ranges_overlap(arguments, one, other))
                return true;
    return false;
}

static size_t room_for(const KapokArgument *argument, bool alone)
{
    bool copied = argument->roles & KAPOK_SCRATCH || (argument->roles & KAPOK_PRIVATE && !alone);

    if (!copied || argument->high <= argument->low)
        return 0;
    return ((size_t)(argument->high - argument->low) / CACHE_LINE + 3) * CACHE_LINE;
}

/* The address whose byte `low` is `start`. It may lie outside any object, so it is a number. */
static char *rebased(const char *start, int64_t low)
{
    return (char *)((uintptr_t)start - (uintptr_t)low); // NOLINT(performance-no-int-to-ptr)
}

bool kapok_arguments_make_own(const Arguments *shared, Arguments *own, int level, bool alone)
{
    size_t size = 0;

    own->count = shared->count;
    own->table = shared->table;
    memcpy(own->addresses, shared->addresses, passed_count(shared->count) * sizeof(char *));
    for (int i = 0; i < shared->count; i++)
        if (__builtin_add_overflow(size, room_for(&shared->table[i], alone), &size))
            return false;
    char *room = size ? kapok_work_bank(level, size) : NULL;
    for (int i = 0; room && i < shared->count; i++) {
        const KapokArgument *argument = &shared->table[i];
        if (!room_for(argument, alone))
            continue;
        /* A copy is aligned as its original is, so that vector loops peel alike on both. */
        const char *original = rebased(shared->addresses[i + 1], -argument->low);
        char *copy =
            room + (argument->roles & KAPOK_SCRATCH ? 0 : (uintptr_t)original % CACHE_LINE);
        if (argument->roles & KAPOK_COPY_IN)
            memcpy(copy, original, (size_t)(argument->high - argument->low));
        own->addresses[i + 1] = rebased(copy, argument->low);
        room += room_for(argument, alone);
    }
    return room || !size;
}

static size_t shared_room_for(const KapokArgument *argument)
{
    return argument->roles & KAPOK_SHARED_SCRATCH
               ? ((size_t)argument->high / CACHE_LINE + 3) * CACHE_LINE
               : 0;
}

bool kapok_arguments_make_shared(Arguments *arguments, int level)
{
    size_t size = 0;

    for (int i = 0; i < arguments->count; i++)
        if (__builtin_add_overflow(size, shared_room_for(&arguments->table[i]), &size))
            return false;
    char *room = size ? kapok_shared_bank(level, size) : NULL;
    for (int i = 0; room && i < arguments->count; i++) {
        if (shared_room_for(&arguments->table[i]))
            arguments->addresses[i + 1] = room;
        room += shared_room_for(&arguments->table[i]);
    }
    return room || !size;
}

/* A fresh page that is read and then written faults twice, and the second fault interrupts every
 * other thread of the team. The request changes no byte, and may fail. */
void kapok_arguments_populate(const Arguments *arguments, int64_t work, int thread, int threads)
{
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);

    for (int i = 0; i < arguments->count; i++) {
        const KapokArgument *argument = &arguments->table[i];
        int64_t size = argument->high - argument->low;
        if (!(argument->roles & KAPOK_UPDATED) || size < LEAST_POPULATED || size > work)
            continue;
        char *start =
            rebased(arguments->addresses[i + 1], -argument->low - size / threads * thread);
        madvise(rebased(start, (int64_t)((uintptr_t)start % page)), (size_t)(size / threads),
                MADV_POPULATE_WRITE);
    }
}

void kapok_arguments_select(const Arguments *shared, Arguments *own, int64_t piece, bool is_last)
{
    for (int i = 0; i < shared->count; i++) {
        const KapokArgument *argument = &shared->table[i];
        if (argument->roles & KAPOK_PER_PIECE)
            own->addresses[i + 1] = rebased(
                shared->addresses[i + 1], argument->low - piece * (argument->high - argument->low));
        else if (argument->roles & KAPOK_LAST && is_last)
            own->addresses[i + 1] = shared->addresses[i + 1];
    }
}

#define ADDRESSES_4(i) a[i], a[(i) + 1], a[(i) + 2], a[(i) + 3]
#define ADDRESSES_8(i) ADDRESSES_4(i), ADDRESSES_4((i) + 4)
#define ADDRESSES_16(i) ADDRESSES_8(i), ADDRESSES_8((i) + 8)
#define ADDRESSES_32(i) ADDRESSES_16(i), ADDRESSES_16((i) + 16)
#define ADDRESSES_64(i) ADDRESSES_32(i), ADDRESSES_32((i) + 32)
#define ADDRESSES_128(i) ADDRESSES_64(i), ADDRESSES_64((i) + 64)

/* Under the System V and AArch64 conventions pointers travel alike to variadic and to fixed
 * parameters, and a callee ignores those that it has no parameter for. */
void kapok_arguments_call(const Arguments *own, KapokKernel *kernel)
{
    void (*call)(char *, ...) = (void (*)(char *, ...))kernel;
    char *const *a = own->addresses;

    switch (passed_count(own->count)) {
    case 8:
        call(ADDRESSES_8(0));
        break;
    case 16:
        call(ADDRESSES_16(0));
        break;
    case 32:
        call(ADDRESSES_32(0));
        break;
    case 64:
        call(ADDRESSES_64(0));
        break;
    case 128:
        call(ADDRESSES_128(0));
        break;
    default:
        call(ADDRESSES_128(0), ADDRESSES_128(128));
    }
}
