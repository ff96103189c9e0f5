/* Shared by the files of the team runtime. */
#ifndef KAPOK_RUNTIME_TEAM_H
#define KAPOK_RUNTIME_TEAM_H

#include "kapok/team.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

enum { CACHE_LINE = 64, MOST_THREADS = 256 };

/* crew.c */

typedef struct Fork Fork;
typedef void Errand(Fork *fork, int thread);

/* Reserves the threads until the release. Fails if another caller has them, or if they cannot
 * start. */
bool kapok_crew_engage(int threads);
void kapok_crew_release(void);
/* Runs the errand as thread 0, and on each other thread that comes before that has ended; or on
 * all that there are. Returns how many came. `kapok profile` knows a team by this name. */
int kapok_crew_run(Errand *errand, Fork *fork, int threads, bool awaits_all);
/* One turn of a busy wait. */
void kapok_relax(int *spins);

/* arguments.c */

typedef struct Arguments {
    int count;
    const KapokArgument *table;
    /* Item 0 is the piece. */
    char *addresses[KAPOK_MOST_ARGUMENTS + 1];
} Arguments;

void kapok_arguments_gather(Arguments *arguments, const KapokArgument *table, int count,
                            va_list addresses);
bool kapok_arguments_overlap(const Arguments *arguments);
/* Gives the calling thread its own copies, from the work bank of that nesting level. A thread
 * that is `alone` keeps the originals. Fails if memory is short. */
bool kapok_arguments_make_own(const Arguments *shared, Arguments *own, int level, bool alone);
/* Finds room for shared scratch. Fails if memory is short. */
bool kapok_arguments_make_shared(Arguments *arguments, int level);
/* Asks for this thread's share of the pages of large arrays that the work will update. */
void kapok_arguments_populate(const Arguments *arguments, int64_t work, int thread, int threads);
/* Points `own` at what belongs to that piece. */
void kapok_arguments_select(const Arguments *shared, Arguments *own, int64_t piece, bool is_last);
void kapok_arguments_call(const Arguments *own, KapokKernel *kernel);

/* watch.c: makes the call, and returns whether private copies are right. */
bool kapok_rehearse(const Arguments *arguments, KapokKernel *rehearsal);

/* owners.c */

/* Returns whether the layout decides the pieces. */
bool kapok_owners_divide(const KapokJob *job, const KapokLoop *loop, KapokBlocks *blocks);
/* Confines a piece to the block of that number. Returns whether anything is left of it. */
bool kapok_owners_place(const KapokBlocks *blocks, int64_t owner, KapokPiece *piece);
/* Thread t of n has the blocks of the t-th n-th of all numbers. */
int kapok_owners_first_piece(const KapokBlocks *blocks, int thread, int threads);

/* distinct.c */
bool kapok_keys_are_distinct(const int64_t *keys, int64_t count);

/* work_bank.c: memory of the calling thread, kept until it asks again at that level; or NULL. */
char *kapok_work_bank(int level, size_t size);
/* The same from a second set of banks, which the thread lends to its team. */
char *kapok_shared_bank(int level, size_t size);

/* pace.c: whether a loop gains from a team, learnt by timing it both ways now and then. */

typedef struct Pace Pace;

int64_t kapok_nanoseconds(void);
/* NULL if there is no room to keep a record; the other functions accept that. */
Pace *kapok_pace_of(KapokKernel *kernel, int64_t work);
/* True only the first time. */
bool kapok_pace_is_new(Pace *pace);
bool kapok_pace_wants_team(const Pace *pace);
/* Whether this loop, with all that have been noted, is too little to pay for starting threads. */
bool kapok_pace_is_early(int64_t work);
void kapok_pace_note_early(int64_t elapsed);
/* Whether taking over another thread's piece would cost more in moved data than it saves. */
bool kapok_pace_is_brief(const Pace *pace);
/* Notes a call to which no worker came. Returns whether they may still be waking, so that it says
 * nothing about teams. */
bool kapok_pace_excuses(Pace *pace, int64_t elapsed);
/* Whether teams have lately lost whole time slices, so that no short loop should form one. */
bool kapok_pace_is_crowded(int64_t now, int64_t work);
void kapok_pace_note_team(int64_t now, int64_t elapsed, int64_t alone);
/* `alone` estimates the time on one thread, from the pieces that the caller's thread ran. */
void kapok_pace_record(Pace *pace, int64_t work, int64_t elapsed, int64_t alone);

/* floating.c: workers round and trap as their caller does, and hand back its exception flags. */

typedef struct Floating {
    femode_t mode;
    int flags;
} Floating;

Floating kapok_floating_state(void);
/* Returns the worker's own state. */
Floating kapok_floating_adopt(const Floating *caller);
/* Returns the flags that are raised. */
int kapok_floating_restore(const Floating *own);

/* process.c: as omp_get_max_threads, but MPI ranks on one node share its cores. */
int kapok_most_threads(void);
/* Whether KAPOK_ORDER asks for pieces to run from last to first. */
bool kapok_is_backward(void);

/* Under -fsecond-underscore and -ff2c the compiler's names end in two underscores. */
#define SECOND_NAME(name) \
    extern __typeof__(name) name##_ __attribute__((alias(#name), visibility("default")))

#pragma GCC visibility pop

#endif
