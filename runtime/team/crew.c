/* One OpenMP region serves all loops of a program, so that neighbouring loops, and those of a time
 * step, pay only for handing work over. A host thread opens it and then sleeps; the caller works in
 * its stead as thread 0, and stays outside OpenMP for the sake of the program's own regions. */
#include "team/team.h"

#include <limits.h>
#include <linux/futex.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SPINS_BETWEEN_YIELDS = 256, PATIENCE = 1000000 /* nanoseconds before a wait sleeps */ };

/* The state of a seat. SLEEPER is a flag: someone must be woken when the state changes. */
enum { SEAT_IDLE, SEAT_OFFERED, SEAT_TAKEN, SEAT_DISMISSED, SEAT_SLEEPER = 4 };

typedef struct Seat {
    _Alignas(2 * CACHE_LINE) _Atomic uint32_t state;
    Errand *errand;
    Fork *fork;
} Seat;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what the caller writes has its own line
static struct {
    Seat seats[MOST_THREADS]; /* the first is the host's */

    int asked;             /* for so many threads; 0 if there is no host */
    _Atomic uint32_t size; /* as OpenMP granted it; 0 until the region is open */
    pthread_t host;
    bool is_passive;
    _Atomic int caller_processor;
    _Alignas(2 * CACHE_LINE) atomic_bool is_busy;
} crew;

static void wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static void sleep_while(_Atomic uint32_t *word, uint32_t value)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
}

static void set_state(Seat *seat, uint32_t state)
{
    if (atomic_exchange(&seat->state, state) & SEAT_SLEEPER)
        wake(&seat->state);
}

/* Keeps the flag. */
static bool change_state(Seat *seat, uint32_t from, uint32_t to)
{
    uint32_t seen = atomic_load_explicit(&seat->state, memory_order_relaxed);

    while (seen % SEAT_SLEEPER == from)
        if (atomic_compare_exchange_weak(&seat->state, &seen, seen - from + to))
            return true;
    return false;
}

void kapok_relax(int *spins)
{
    *spins = (*spins + 1) % SPINS_BETWEEN_YIELDS;
    if (!*spins)
        sched_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Linux may leave a new or woken worker on the caller's processor for a tenth of a second. */
static void leave_caller(void)
{
    int here = sched_getcpu();
    cpu_set_t allowed, others;

    if (here != atomic_load_explicit(&crew.caller_processor, memory_order_relaxed) ||
        sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        (uint32_t)CPU_COUNT(&allowed) < atomic_load(&crew.size))
        return;
    others = allowed;
    CPU_CLR(here, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

/* Returns the state once it is idle, or once it no longer is. */
static uint32_t await_seat(Seat *seat, bool idle, bool sleeps)
{
    int64_t deadline = 0;

    for (int spins = 0;; kapok_relax(&spins)) {
        uint32_t seen = atomic_load_explicit(&seat->state, memory_order_acquire);
        if ((seen % SEAT_SLEEPER == SEAT_IDLE) == idle)
            return seen % SEAT_SLEEPER;
        if (spins == SPINS_BETWEEN_YIELDS - 1) {
            int64_t now = kapok_nanoseconds();
            deadline = deadline ? deadline : now + PATIENCE;
            sleeps |= now > deadline;
        }
        if (sleeps && atomic_compare_exchange_strong(&seat->state, &seen, seen | SEAT_SLEEPER))
            sleep_while(&seat->state, seen | SEAT_SLEEPER);
    }
}

static void serve(int thread)
{
    Seat *seat = &crew.seats[thread];

    while (await_seat(seat, false, crew.is_passive || !thread) != SEAT_DISMISSED) {
        if (!crew.is_passive)
            leave_caller();
        if (change_state(seat, SEAT_OFFERED, SEAT_TAKEN)) {
            seat->errand(seat->fork, thread);
            set_state(seat, SEAT_IDLE);
        }
    }
}

static void *host(void *unused)
{
#pragma omp parallel num_threads(crew.asked)
    {
        if (omp_get_thread_num() == 0) {
            atomic_store(&crew.size, (uint32_t)omp_get_num_threads());
            wake(&crew.size);
        }
        serve(omp_get_thread_num());
    }
    return unused;
}

/* The child of a fork has none of the threads. */
static void forget_crew(void)
{
    for (int thread = 0; thread < crew.asked; thread++)
        atomic_store(&crew.seats[thread].state, SEAT_IDLE);
    atomic_store(&crew.size, 0);
    crew.asked = 0;
}

__attribute__((constructor)) static void prepare_crew(void)
{
    const char *policy = getenv("OMP_WAIT_POLICY");

    crew.is_passive = policy && strcasecmp(policy, "passive") == 0;
    pthread_atfork(NULL, NULL, forget_crew);
}

static void dismiss(void)
{
    for (int thread = 0; thread < crew.asked; thread++)
        set_state(&crew.seats[thread], SEAT_DISMISSED);
    if (crew.asked)
        pthread_join(crew.host, NULL);
    forget_crew();
}

bool kapok_crew_engage(int threads)
{
    if (atomic_exchange_explicit(&crew.is_busy, true, memory_order_acquire))
        return false;
    if (threads <= crew.asked)
        return true;
    dismiss();
    crew.asked = threads;
    if (pthread_create(&crew.host, NULL, host, NULL) == 0)
        return true;
    crew.asked = 0;
    kapok_crew_release();
    return false;
}

int kapok_crew_run(Errand *errand, Fork *fork, int threads, bool awaits_all)
{
    int here = sched_getcpu(), came = 0;

    if (here != atomic_load_explicit(&crew.caller_processor, memory_order_relaxed))
        atomic_store_explicit(&crew.caller_processor, here, memory_order_relaxed);

    for (int thread = 1; thread < threads; thread++) {
        crew.seats[thread].errand = errand;
        crew.seats[thread].fork = fork;
        set_state(&crew.seats[thread], SEAT_OFFERED);
    }
    while (awaits_all && !atomic_load(&crew.size))
        sleep_while(&crew.size, 0);
    errand(fork, 0);
    for (int thread = 1; thread < threads; thread++) {
        Seat *seat = &crew.seats[thread];
        bool must_come = awaits_all && (uint32_t)thread < atomic_load(&crew.size);
        if (must_come || !change_state(seat, SEAT_OFFERED, SEAT_IDLE)) {
            await_seat(seat, true, crew.is_passive);
            came++;
        }
    }
    return came;
}

void kapok_crew_release(void)
{
    atomic_store_explicit(&crew.is_busy, false, memory_order_release);
}
