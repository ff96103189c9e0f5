/* Cutting a loop into pieces, and running them on a team. Generated code refers to the runtime
 * weakly, which pulls nothing from an archive, so whatever it calls must be reached from here. */
#include "partition/divide.h"
#include "team/team.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    WORK_OF_PIECE = 12000,
    USUAL_MOST_PIECES = 256,
    EAGER_PIECES = 16,
    MOST_THREADS = 256,
    SPINS_BEFORE_YIELD = 2000,
};

int32_t kapok_linked_ __attribute__((aligned(CACHE_LINE))) = 1;
SECOND_NAME(kapok_linked_);

/* The pieces that a thread has yet to start: the next in the low half, the end in the high. It
 * takes them from the front, so that it meets the same data in every loop; others help from the
 * back. */
typedef struct Queue {
    _Alignas(CACHE_LINE) _Atomic uint32_t range;
} Queue;

typedef struct Fork {
    KapokKernel *kernel;
    const KapokJob *job;
    const KapokPieces *pieces;
    const Arguments *arguments;
    bool in_order;
    int level, queue_count;
    Floating floating;
    _Alignas(CACHE_LINE) _Atomic int next_in_order;
    _Atomic int raised;
    _Atomic bool finished[KAPOK_MOST_PIECES];
    Queue queues[MOST_THREADS];
} Fork;

/* What the calling thread is running. */
typedef struct Running {
    Fork *fork;
    int piece;
} Running;

static _Thread_local Running running;

static int64_t least(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

void kapok_divide_(const KapokJob *job, const KapokLoop *loop, KapokPieces *pieces)
{
    int64_t most = job->manner & KAPOK_IN_ORDER ? KAPOK_MOST_PIECES : USUAL_MOST_PIECES;
    int64_t wanted = job->manner & KAPOK_EAGER ? EAGER_PIECES : job->work / WORK_OF_PIECE;
    int64_t count = 2;
    fexcept_t inexact;

    while (2 * count <= least(wanted, least(most, loop->most_pieces)))
        count *= 2;
    count = least(count, (loop->trips + loop->grain - 1) / loop->grain);
    bool was_exact = !fetestexcept(FE_INEXACT) && !fegetexceptflag(&inexact, FE_INEXACT);
    KapokDivision division = {loop->trips,
                              loop->grain,
                              (int)count,
                              (double)loop->first_cost,
                              (double)loop->middle_cost,
                              (double)loop->last_cost};
    pieces->count = pieces->lines[0] = 0;
    for (int line = 1; line <= count; line++) {
        /* With a piece for each iteration there is nothing to balance. */
        int64_t next = count == loop->trips ? line : kapok_division_line(&division, line);
        if (next > pieces->lines[pieces->count])
            pieces->lines[++pieces->count] = next;
    }
    if (was_exact)
        fesetexceptflag(&inexact, FE_INEXACT);
}
SECOND_NAME(kapok_divide_);

void kapok_tasks_(const KapokJob *job, const int64_t *count, KapokPieces *pieces)
{
    bool pays = job->manner & KAPOK_EAGER || job->work >= 2 * (int64_t)WORK_OF_PIECE;

    pieces->count = *count < 0 ? 0 : least(*count, pays ? KAPOK_MOST_PIECES : 1);
    for (int64_t line = 0; line < pieces->count; line++)
        pieces->lines[line] = line * *count / pieces->count;
    pieces->lines[pieces->count] = *count;
}
SECOND_NAME(kapok_tasks_);

static int take_from(Queue *queue, bool front)
{
    uint32_t range = atomic_load_explicit(&queue->range, memory_order_relaxed);

    while ((range & 0xffff) < range >> 16)
        if (atomic_compare_exchange_weak_explicit(&queue->range, &range,
                                                  front ? range + 1 : range - 0x10000,
                                                  memory_order_relaxed, memory_order_relaxed))
            return front ? (int)(range & 0xffff) : (int)(range >> 16) - 1;
    return -1;
}

/* `tried` counts the queues that this thread has found empty. */
static int take_piece(Fork *fork, int thread, int *tried)
{
    if (fork->in_order) {
        int piece = atomic_fetch_add(&fork->next_in_order, 1);
        return piece < fork->pieces->count ? piece : -1;
    }
    for (; *tried < fork->queue_count; ++*tried) {
        int piece = take_from(&fork->queues[(thread + *tried) % fork->queue_count], !*tried);
        if (piece >= 0)
            return piece;
    }
    return -1;
}

static void run_piece(Fork *fork, Arguments *own, int number)
{
    const KapokPieces *pieces = fork->pieces;
    KapokPiece piece = {pieces->lines[number], pieces->lines[number + 1], number, fork->job->first,
                        fork->job->step};
    Running outer = running;

    kapok_arguments_select(fork->arguments, own, number, number == pieces->count - 1);
    own->addresses[0] = (char *)&piece;
    running = (Running){fork, number};
    kapok_arguments_call(own, fork->kernel);
    running = outer;
    if (fork->in_order)
        atomic_store_explicit(&fork->finished[number], true, memory_order_release);
}

/* Returns how many pieces the thread ran. Once it has had the last piece, and with it the
 * originals of private arrays, it must go back to its copies. */
static int run_share(Fork *fork, Arguments *own, int thread)
{
    int tried = 0, count = 0;

    for (int piece; (piece = take_piece(fork, thread, &tried)) >= 0; count++) {
        if (piece < fork->pieces->count - 1) {
            run_piece(fork, own, piece);
        } else {
            Arguments last = *own;
            run_piece(fork, &last, piece);
        }
    }
    return count;
}

/* A worker that finds no memory leaves its pieces to the others. */
static void work(Fork *fork, int thread)
{
    Floating floating = kapok_floating_adopt(&fork->floating);
    Arguments own;

    if (kapok_arguments_make_own(fork->arguments, &own, fork->level, false))
        run_share(fork, &own, thread);
    int flags = kapok_floating_restore(&floating) & ~fork->floating.flags;
    if (flags)
        atomic_fetch_or(&fork->raised, flags);
}

/* Returns an estimate of the time that one thread would have taken. */
static int64_t run_on_team(Fork *fork, Arguments *own, int threads)
{
    uint32_t count = (uint32_t)fork->pieces->count;
    int64_t alone = 0;

    fork->queue_count = (int)least(threads, count);
    for (uint32_t i = 0, queues = (uint32_t)fork->queue_count; i < queues; i++)
        atomic_init(&fork->queues[i].range, i * count / queues | (i + 1) * count / queues << 16);
    fork->floating = kapok_floating_state();
    atomic_init(&fork->raised, 0);
#pragma omp parallel num_threads(threads)
    {
        int thread = omp_get_thread_num();
        if (thread == 0) {
            int64_t start = kapok_nanoseconds();
            int ran = run_share(fork, own, 0);
            alone = ran ? (kapok_nanoseconds() - start) / ran * count : 0;
        } else if (thread < fork->queue_count) {
            work(fork, thread);
        }
    }
    if (fork->raised)
        fesetexcept(fork->raised);
    return alone;
}

static bool is_nested(void)
{
    return running.fork || omp_get_level() > 0;
}

static bool run(Fork *fork, const KapokJob *job)
{
    int threads =
        is_nested() || fork->pieces->count < 2 ? 1 : (int)least(kapok_most_threads(), MOST_THREADS);
    Pace *pace =
        threads > 1 && !(job->manner & KAPOK_EAGER) ? kapok_pace_of(fork->kernel, job->work) : NULL;
    int64_t start = pace ? kapok_nanoseconds() : 0, alone = 0;
    Arguments own;

    if (pace && kapok_pace_is_crowded(start, job->work)) {
        threads = 1;
        pace = NULL;
    }
    bool teams = threads > 1 && kapok_pace_wants_team(pace);
    if (teams && kapok_arguments_make_own(fork->arguments, &own, fork->level, false)) {
        alone = run_on_team(fork, &own, threads);
    } else if (kapok_arguments_make_own(fork->arguments, &own, fork->level, true)) {
        for (int piece = 0; piece < fork->pieces->count; piece++)
            run_piece(fork, &own, piece);
    } else {
        return false;
    }
    int64_t now = pace ? kapok_nanoseconds() : 0;
    if (pace && teams)
        kapok_pace_note_team(now, now - start, alone);
    kapok_pace_record(pace, job->work, now - start, alone);
    return true;
}

/* Its own forks are not nested, and find their room in the work bank already. */
static bool direct(const Fork *fork)
{
    KapokPiece piece = {.end = 1};
    Arguments own;

    if (!kapok_arguments_make_own(fork->arguments, &own, fork->level, true))
        return false;
    own.addresses[0] = (char *)&piece;
    kapok_arguments_call(&own, fork->kernel);
    return true;
}

void kapok_fork_(KapokKernel *kernel, KapokJob *job, const KapokPieces *pieces,
                 const KapokArgument *table, ...)
{
    Arguments arguments;
    Fork fork;
    va_list addresses;

    va_start(addresses, table);
    kapok_arguments_gather(&arguments, table, (int)job->arguments, addresses);
    va_end(addresses);
    fork.kernel = kernel;
    fork.job = job;
    fork.pieces = pieces;
    fork.arguments = &arguments;
    fork.in_order = job->manner & KAPOK_IN_ORDER;
    fork.level = running.fork ? running.fork->level + 1 : 0;
    atomic_init(&fork.next_in_order, 0);
    for (int piece = 0; fork.in_order && piece < pieces->count; piece++)
        atomic_init(&fork.finished[piece], false);
    job->done = !kapok_arguments_overlap(&arguments) &&
                kapok_arguments_make_shared(&arguments, fork.level) &&
                (job->manner & KAPOK_DIRECTS ? direct(&fork) : run(&fork, job));
}
SECOND_NAME(kapok_fork_);

void kapok_await_(void)
{
    for (int piece = running.piece - 1, spins = 0; piece >= 0; piece--)
        while (!atomic_load_explicit(&running.fork->finished[piece], memory_order_acquire))
            if (++spins > SPINS_BEFORE_YIELD)
                sched_yield();
}
SECOND_NAME(kapok_await_);

void kapok_nested_(int64_t *answer)
{
    *answer = is_nested();
}
SECOND_NAME(kapok_nested_);

void kapok_distinct_(const int64_t *keys, const int64_t *count, int64_t *answer)
{
    *answer = kapok_keys_are_distinct(keys, *count);
}
SECOND_NAME(kapok_distinct_);
