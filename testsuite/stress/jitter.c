/* Linked into the builds under test, with the linker's --wrap for each name below.
 *
 * Generated loops are so short that one thread would finish them, in order, before the others
 * woke. So pieces and threads start late by varying amounts. ThreadSanitizer, if present, is also
 * told of the synchronization inside libgomp, which it cannot see. */
#include <omp.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

enum { COUNTERS = 4093, DELAYS_FOR_EACH = 48, REGIONS_IN_FULL = 200, REGIONS_FOR_EACH_TEAM = 101 };

typedef void Code(void *);
typedef void Parallel(Code *code, void *data, unsigned threads, unsigned flags);
typedef void ParallelLoop(Code *code, void *data, unsigned threads, long start, long end, long step,
                          long chunk, unsigned flags);
typedef void Piece(const void *arguments, Code *kernel);
typedef bool Engage(int threads);
typedef void Step(void);

#define WRAP(Type, name, symbol)                                      \
    Type real_##name __asm__("__real_" symbol) __attribute__((weak)); \
    Type wrap_##name __asm__("__wrap_" symbol)

WRAP(Parallel, parallel, "GOMP_parallel");
WRAP(ParallelLoop, parallel_loop, "GOMP_parallel_loop_nonmonotonic_dynamic");
WRAP(Step, barrier, "GOMP_barrier");
WRAP(Step, atomic_start, "GOMP_atomic_start");
WRAP(Step, atomic_end, "GOMP_atomic_end");
WRAP(Step, ordered_start, "GOMP_ordered_start");
WRAP(Step, ordered_end, "GOMP_ordered_end");
WRAP(Engage, engage, "kapok_crew_engage");
WRAP(Piece, piece, "kapok_arguments_call");

void sanitizer_acquire(void *object) __asm__("__tsan_acquire") __attribute__((weak));
void sanitizer_release(void *object) __asm__("__tsan_release") __attribute__((weak));

const char *harmless_races(void) __asm__("__tsan_default_suppressions");

/* A late thread copies a private array while the last piece writes the original, but it never
 * uses the elements that any other iteration writes. */
const char *harmless_races(void)
{
    return "race:kapok_arguments_make_own";
}

typedef struct {
    Code *code;
    void *data;
} Region;

static char started, finished, met, locked;

static void acquire(char *object)
{
    if (sanitizer_acquire)
        sanitizer_acquire(object);
}

static void release(char *object)
{
    if (sanitizer_release)
        sanitizer_release(object);
}

static unsigned regions_since_new_code;

/* Only the first few times, or a loop inside another would take seconds. */
static void delay(Code *code)
{
    static unsigned counts[COUNTERS];
    if (omp_get_max_threads() == 1)
        return;
    unsigned count = __atomic_fetch_add(&counts[(uintptr_t)code % COUNTERS], 1, __ATOMIC_RELAXED);
    if (count == 0)
        __atomic_store_n(&regions_since_new_code, 0, __ATOMIC_RELAXED);
    if (count < DELAYS_FOR_EACH)
        usleep(omp_get_thread_num() == 0 ? 300 : count * 37 % 100);
}

static void run_region(void *argument)
{
    acquire(&started);
    const Region *region = argument;
    delay(region->code);
    region->code(region->data);
    release(&finished);
}

/* Each fork waits for sleeping threads, so loops that fork again and again mostly run alone. */
static bool is_spared(void)
{
    unsigned count = __atomic_add_fetch(&regions_since_new_code, 1, __ATOMIC_RELAXED);
    return count > REGIONS_IN_FULL && count % REGIONS_FOR_EACH_TEAM;
}

bool wrap_engage(int threads)
{
    return !is_spared() && real_engage(threads);
}

void wrap_parallel(Code *code, void *data, unsigned threads, unsigned flags)
{
    Region region = {code, data};
    release(&started);
    real_parallel(run_region, &region, is_spared() ? 1 : threads, flags);
    acquire(&finished);
}

void wrap_parallel_loop(Code *code, void *data, unsigned threads, long start, long end, long step,
                        long chunk, unsigned flags)
{
    Region region = {code, data};
    release(&started);
    real_parallel_loop(run_region, &region, threads, start, end, step, chunk, flags);
    acquire(&finished);
}

void wrap_barrier(void)
{
    release(&met);
    real_barrier();
    acquire(&met);
}

void wrap_atomic_start(void)
{
    real_atomic_start();
    acquire(&locked);
}

void wrap_atomic_end(void)
{
    release(&locked);
    real_atomic_end();
}

void wrap_ordered_start(void)
{
    real_ordered_start();
    acquire(&locked);
}

void wrap_ordered_end(void)
{
    release(&locked);
    real_ordered_end();
}

void wrap_piece(const void *arguments, Code *kernel)
{
    delay(kernel);
    real_piece(arguments, kernel);
}
