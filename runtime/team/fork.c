/* Cutting a loop into pieces, and running them on a team. Generated code refers to the runtime
 * weakly, which pulls nothing from an archive, so whatever it calls must be reached from here. */
#include "partition/divide.h"
#include "team/team.h"

#include <omp.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WORK_OF_PIECE = 12000,
    USUAL_MOST_PIECES = 256,
    WORK_OF_ORDERED_PIECE = 600000,
    FEW_PIECES = 16,

};

int32_t kapok_linked_ __attribute__((aligned(CACHE_LINE))) = 1;
SECOND_NAME(kapok_linked_);

/* The pieces that a thread has yet to start: the next in the low half, the end in the high. It
 * takes them from the front, so that it meets the same data in every loop; others help from the
 * back. */
typedef struct Queue {
    _Alignas(2 * CACHE_LINE) _Atomic uint32_t range; /* lines are fetched in pairs */
} Queue;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what threads write has its own lines
struct Fork {
    KapokKernel *kernel;
    const KapokJob *job;
    const KapokPieces *pieces;
    const Arguments *arguments;
    const KapokBlocks *blocks; /* NULL unless the job is KAPOK_OWNED */
    bool in_order;
    bool is_first;     /* of its kernel and size */
    bool keeps_to_own; /* a layout says which thread runs a piece */
    bool steals;       /* a thread that is done takes pieces of others */
    int level, queue_count;
    Floating floating;
    bool rehearses;                 /* its first piece */
    int64_t first_piece, end_piece; /* of those that have yet to run */
    _Alignas(CACHE_LINE) _Atomic int64_t next_in_order;
    _Atomic int raised;
    atomic_bool lacks_memory;                  /* a worker does */
    _Alignas(CACHE_LINE) _Atomic int64_t turn; /* in order: all pieces before it are finished */
    _Alignas(CACHE_LINE) Arguments *own;       /* the caller's */
    int64_t start,
        alone; /* when it began; its time on one thread, guessed from the caller's pieces */
    Queue queues[MOST_THREADS];
};

/* What the calling thread is running. */
typedef struct Running {
    Fork *fork;
    int64_t piece;
    int level; /* of the first work bank that is not in use */
} Running;

static _Thread_local Running running;
static _Thread_local int64_t waited; /* nanoseconds spent awaiting turns */

static int64_t least(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

/* Pieces that start in order go to the threads in turn. Small ones would have two threads writing
 * to the same cache lines all the time. */
static int64_t pieces_wanted(const KapokJob *job)
{
    int64_t fine = job->work / WORK_OF_PIECE, coarse = job->work / WORK_OF_ORDERED_PIECE;

    if (job->manner & KAPOK_EAGER)
        return FEW_PIECES;
    return !(job->manner & KAPOK_IN_ORDER) ? fine
           : coarse > FEW_PIECES           ? coarse
                                           : least(fine, FEW_PIECES);
}

void kapok_divide_(const KapokJob *job, const KapokLoop *loop, KapokPieces *pieces)
{
    int64_t most = job->manner & KAPOK_IN_ORDER ? KAPOK_MOST_PIECES : USUAL_MOST_PIECES;
    int64_t wanted = pieces_wanted(job);
    int64_t apart = job->manner & KAPOK_REHEARSED ? 1 : 0, trips = loop->trips - apart, count = 2;
    fexcept_t inexact;

    if (job->manner & KAPOK_OWNED && kapok_owners_divide(job, loop, (KapokBlocks *)pieces))
        return;
    while (2 * count <= least(wanted, least(most - apart, loop->most_pieces)))
        count *= 2;
    count =
        job->manner & KAPOK_STEPWISE ? 1 : least(count, (trips + loop->grain - 1) / loop->grain);
    bool is_even = loop->first_cost == loop->middle_cost && loop->middle_cost == loop->last_cost;
    bool was_exact =
        !is_even && !fetestexcept(FE_INEXACT) && !fegetexceptflag(&inexact, FE_INEXACT);
    KapokDivision division = {trips,
                              loop->grain,
                              (int)count,
                              (double)loop->first_cost,
                              (double)loop->middle_cost,
                              (double)loop->last_cost};
    pieces->lines[0] = 0;
    pieces->count = pieces->lines[apart] = apart;
    for (int line = 1; line <= count; line++) {
        /* With a piece for each iteration there is nothing to balance. */
        int64_t next = apart + (count == trips ? line : kapok_division_line(&division, line));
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
static int64_t take_piece(Fork *fork, int thread, int *tried)
{
    if (fork->in_order) {
        int64_t piece = atomic_fetch_add(&fork->next_in_order, 1);
        return piece < fork->end_piece ? piece : -1;
    }
    for (; *tried < (fork->steals ? fork->queue_count : 1); ++*tried) {
        int piece = take_from(&fork->queues[(thread + *tried) % fork->queue_count], !*tried);
        if (piece >= 0)
            return piece;
    }
    return -1;
}

void kapok_await_(void)
{
    _Atomic int64_t *turn = &running.fork->turn;

    if (atomic_load_explicit(turn, memory_order_acquire) >= running.piece)
        return;
    waited -= kapok_nanoseconds();
    for (int spins = 0; atomic_load_explicit(turn, memory_order_acquire) < running.piece;)
        kapok_relax(&spins);
    waited += kapok_nanoseconds();
}
SECOND_NAME(kapok_await_);

/* Returns false only if this was a rehearsal, and it failed. */
static bool run_piece(Fork *fork, Arguments *own, int64_t number)
{
    const KapokJob *job = fork->job;
    const int64_t *lines = fork->pieces->lines;
    KapokPiece piece =
        job->manner & KAPOK_STEPWISE
            ? (KapokPiece){number, number + 1, 0, job->first, .step = job->step}
            : (KapokPiece){lines[number], lines[number + 1], number, job->first, .step = job->step};
    Running outer = running;
    bool passed = true;

    if (fork->blocks)
        kapok_owners_place(fork->blocks, fork->keeps_to_own ? fork->blocks->owners[number] : 0,
                           &piece);
    kapok_arguments_select(fork->arguments, own, piece.number, number == fork->end_piece - 1);
    own->addresses[0] = (char *)&piece;
    running = (Running){fork, number, fork->level + 1};
    if (fork->rehearses && !number)
        passed = kapok_rehearse(own, (KapokKernel *)own->addresses[own->count]);
    else
        kapok_arguments_call(own, fork->kernel);
    if (fork->in_order) {
        kapok_await_();
        atomic_store_explicit(&fork->turn, number + 1, memory_order_release);
    }
    running = outer;
    return passed;
}

/* Returns how many pieces the thread ran. Once it has had the last piece, and with it the
 * originals of private arrays, it must go back to its copies. */
static int64_t run_share(Fork *fork, Arguments *own, int thread)
{
    int64_t count = 0;
    int tried = 0;

    for (int64_t piece; (piece = take_piece(fork, thread, &tried)) >= 0; count++) {
        if (piece < fork->end_piece - 1) {
            run_piece(fork, own, piece);
        } else {
            Arguments last = *own;
            run_piece(fork, &last, piece);
        }
    }
    return count;
}

/* All of this comes from the caller's cache, and would else arrive one line after the other. */
static void fetch_ahead(const Fork *fork, int thread)
{
    const Arguments *arguments = fork->arguments;

    __builtin_prefetch(&fork->queues[thread], 1);
    __builtin_prefetch(fork->job);
    __builtin_prefetch(fork->pieces);
    __builtin_prefetch(&fork->floating);
    __builtin_prefetch((const char *)arguments + CACHE_LINE);
    for (int i = 0; i < arguments->count; i++) {
        __builtin_prefetch(&arguments->table[i]);
        __builtin_prefetch(arguments->addresses[i + 1]);
    }
}

/* A worker that finds no memory leaves its pieces to the others. */
static void help(Fork *fork, int thread)
{
    Arguments own;

    fetch_ahead(fork, thread);
    Floating floating = kapok_floating_adopt(&fork->floating);

    if (kapok_arguments_make_own(fork->arguments, &own, fork->level, false))
        run_share(fork, &own, thread);
    else
        fork->lacks_memory = true;
    int flags = kapok_floating_restore(&floating) & ~fork->floating.flags;
    if (flags)
        atomic_fetch_or(&fork->raised, flags);
}

static void lead(Fork *fork)
{
    int64_t before = waited, ran = run_share(fork, fork->own, 0);
    int64_t spent = kapok_nanoseconds() - fork->start - (waited - before);

    fork->alone = ran ? spent / ran * (fork->end_piece - fork->first_piece) : 0;
}

static void take_part(Fork *fork, int thread)
{
    if (fork->is_first)
        kapok_arguments_populate(fork->arguments, fork->job->work, thread, fork->queue_count);
    if (thread)
        help(fork, thread);
    else
        lead(fork);
}

static uint32_t start_of_queue(const Fork *fork, int thread)
{
    if (fork->keeps_to_own)
        return (uint32_t)kapok_owners_first_piece(fork->blocks, thread, fork->queue_count);
    return (uint32_t)(fork->first_piece +
                      thread * (fork->end_piece - fork->first_piece) / fork->queue_count);
}

/* Returns whether any worker came. */
static bool run_on_team(Fork *fork, Arguments *own, int threads)
{
    fork->queue_count =
        fork->keeps_to_own ? threads : (int)least(threads, fork->end_piece - fork->first_piece);
    for (int i = 0; !fork->in_order && i < fork->queue_count; i++)
        atomic_init(&fork->queues[i].range, start_of_queue(fork, i) | start_of_queue(fork, i + 1)
                                                                          << 16);
    fork->floating = kapok_floating_state();
    fork->own = own;
    atomic_init(&fork->next_in_order, fork->first_piece);
    atomic_init(&fork->raised, 0);
    atomic_init(&fork->lacks_memory, false);
    int came = kapok_crew_run(take_part, fork, fork->queue_count,
                              fork->keeps_to_own || fork->job->manner & KAPOK_EAGER);
    for (int thread = 1;
         (came < fork->queue_count - 1 || fork->lacks_memory) && thread < fork->queue_count;
         thread++)
        run_share(fork, own, thread);
    if (fork->raised)
        fesetexcept(fork->raised);
    return came;
}

static bool is_nested(void)
{
    return running.fork || omp_get_level() > 0;
}

static void run_alone(Fork *fork, Arguments *own)
{
    for (int64_t piece = fork->first_piece; piece < fork->end_piece; piece++)
        run_piece(fork, own, piece);
}

/* The guess of the work may be far too low, so the clock is read after each piece. */
static void run_until_team_is_due(Fork *fork, Arguments *originals)
{
    bool may_wait = !fork->keeps_to_own && !(fork->job->manner & KAPOK_EAGER);

    while (may_wait && fork->first_piece < fork->end_piece &&
           kapok_pace_is_early(fork->job->work)) {
        int64_t start = kapok_nanoseconds();
        run_piece(fork, originals, fork->first_piece++);
        kapok_pace_note_early(kapok_nanoseconds() - start);
    }
}

/* `originals` stay valid if there is no room for copies, since the work bank is then unchanged. */
static void run_paced(Fork *fork, Arguments *originals, int threads)
{
    const KapokJob *job = fork->job;
    Pace *pace = job->manner & KAPOK_EAGER ? NULL : kapok_pace_of(fork->kernel, job->work);
    int64_t start = fork->start = kapok_nanoseconds();

    bool crowded = pace && kapok_pace_is_crowded(start, job->work), helped = false;
    Arguments copies;
    bool engaged = !crowded && kapok_pace_wants_team(pace) && kapok_crew_engage(threads);
    bool teams = engaged && kapok_arguments_make_own(fork->arguments, &copies, fork->level, false);

    fork->is_first = teams && kapok_pace_is_new(pace);
    fork->steals = !fork->keeps_to_own && !kapok_pace_is_brief(pace);
    fork->alone = 0;
    if (teams)
        helped = run_on_team(fork, &copies, threads);
    else
        run_alone(fork, originals);
    if (engaged)
        kapok_crew_release();
    if (!pace || crowded)
        return;
    int64_t now = kapok_nanoseconds();
    if (teams)
        kapok_pace_note_team(now, now - start, fork->alone);
    if (!teams || helped || !kapok_pace_excuses(pace, now - start))
        kapok_pace_record(pace, job->work, now - start, fork->alone);
}

/* Threads could take the pieces in this order too, and a false directive seldom survives it. */
static bool run_backward(Fork *fork)
{
    Arguments copies;

    if (!kapok_is_backward() || fork->in_order || is_nested() ||
        !kapok_arguments_make_own(fork->arguments, &copies, fork->level, false))
        return false;
    for (int64_t piece = fork->end_piece - 1; piece >= fork->first_piece; piece--) {
        Arguments own = copies;
        run_piece(fork, &own, piece);
    }
    return true;
}

/* Returns what KapokJob.done is to be. */
static int run(Fork *fork)
{
    int threads = is_nested() || (fork->end_piece - fork->first_piece < 2 && !fork->keeps_to_own)
                      ? 1
                      : (int)least(kapok_most_threads(), MOST_THREADS);
    Arguments originals;

    if (!kapok_arguments_make_own(fork->arguments, &originals, fork->level, true))
        return 0;
    bool may_copy = !fork->rehearses || run_piece(fork, &originals, 0);
    if (may_copy && run_backward(fork))
        return 1;
    if (threads > 1 && may_copy)
        run_until_team_is_due(fork, &originals);
    if (threads > 1 && may_copy && fork->first_piece < fork->end_piece)
        run_paced(fork, &originals, threads);
    else
        run_alone(fork, &originals);
    return may_copy ? 1 : 2;
}

/* Its own forks are not nested, but leave its work bank alone. */
static bool direct(const Fork *fork)
{
    KapokPiece piece = {.end = 1};
    Arguments own;

    if (!kapok_arguments_make_own(fork->arguments, &own, fork->level, true))
        return false;
    own.addresses[0] = (char *)&piece;
    int outer = running.level;
    running.level = fork->level + 1;
    kapok_arguments_call(&own, fork->kernel);
    running.level = outer;
    return piece.number == 0;
}

void kapok_reserve_(const int64_t *bytes, const int64_t *arrays, int64_t *failed)
{
    *failed = !kapok_work_bank(running.level, (size_t)*bytes + (size_t)*arrays * 3 * CACHE_LINE);
}
SECOND_NAME(kapok_reserve_);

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
    fork.blocks = job->manner & KAPOK_OWNED ? (const KapokBlocks *)pieces : NULL;
    fork.keeps_to_own = job->manner & KAPOK_OWNED && fork.blocks->grid.halvings;
    fork.in_order = job->manner & (KAPOK_IN_ORDER | KAPOK_STEPWISE);
    fork.level = running.level;
    fork.rehearses = job->manner & KAPOK_REHEARSED;
    fork.first_piece = fork.rehearses;
    fork.end_piece = job->manner & KAPOK_DIRECTS    ? 1
                     : job->manner & KAPOK_STEPWISE ? pieces->lines[1]
                                                    : pieces->count;

    atomic_init(&fork.turn, 0);
    if (kapok_arguments_overlap(&arguments) || !kapok_arguments_make_shared(&arguments, fork.level))
        job->done = 0;
    else
        job->done = job->manner & KAPOK_DIRECTS ? direct(&fork) : run(&fork);
    if (!job->done && job->manner & KAPOK_MUST_RUN) {
        fputs("kapok: internal error: a loop nest needs more memory than it reserved\n", stderr);
        exit(EXIT_FAILURE);
    }
}
SECOND_NAME(kapok_fork_);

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
