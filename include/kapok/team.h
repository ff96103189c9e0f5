/* What generated code calls. Every argument is passed by reference, as Fortran does. These
 * routines serve the Kapok that comes with them, and may change from one release to the next. */
#ifndef KAPOK_TEAM_H
#define KAPOK_TEAM_H

#include <stdint.h>

enum { KAPOK_MOST_PIECES = 1024, KAPOK_MOST_ARGUMENTS = 255 };

/* Piece p has the iterations from lines[p] up to lines[p + 1], counted from 0. None is empty. */
typedef struct KapokPieces {
    int64_t count;
    int64_t lines[KAPOK_MOST_PIECES + 1];
} KapokPieces;

enum { KAPOK_MOST_AXES = 7, KAPOK_MOST_HALVINGS = 8 };

/* An axis with a `block` is cut as told: into `processors` blocks, or as the bits of `mask` say if
 * that is not 0. Any other is cut less the greater its weight is. */
typedef struct KapokAxis {
    int64_t extent, weight;
    int64_t block, processors, mask;
} KapokAxis;

typedef struct KapokGrid {
    int64_t halvings;
    int64_t halved[KAPOK_MOST_HALVINGS]; /* the axis of each */
    int64_t lengths[KAPOK_MOST_AXES];    /* of a block */
} KapokGrid;

/* Positions from `begin` up to `end`. The first and last block of an axis reach on for ever. */
typedef struct KapokSpan {
    int64_t begin, end;
} KapokSpan;

/* How a region runs along an axis: from the position `origin`, counted from 0, by a positive step.
 */
typedef struct KapokCourse {
    int64_t origin, step;
} KapokCourse;

/* Other steps: it stays at the origin; or it cannot be cut along this axis. */
enum { KAPOK_COURSE_FIXED = 0, KAPOK_COURSE_WHOLE = -1 };

/* The pieces of a job that is KAPOK_OWNED. The caller of kapok_divide_ describes the parallel axes
 * of an array; the loop runs along the axis `cut`, `strip` points of its course at a time. */
typedef struct KapokBlocks {
    KapokPieces pieces;
    int64_t rank, cut, strip;
    KapokAxis axes[KAPOK_MOST_AXES];
    KapokCourse courses[KAPOK_MOST_AXES];
    int64_t trips;
    KapokGrid grid; /* without halvings, the pieces are cut as for any loop */
    int64_t owners[1 << KAPOK_MOST_HALVINGS]; /* the number of each piece's block */
} KapokBlocks;

/* A kernel's first argument. */
typedef struct KapokPiece {
    int64_t begin, end, number;
    int64_t first, step;                /* those of the job */
    KapokSpan windows[KAPOK_MOST_AXES]; /* of a block: its points of each course */
} KapokPiece;

typedef enum KapokRole {
    KAPOK_PRIVATE = 1,    /* each thread has a copy */
    KAPOK_COPY_IN = 2,    /* which starts as the original */
    KAPOK_LAST = 4,       /* but the last piece has the original */
    KAPOK_SCRATCH = 8,    /* each thread has room; there is no original */
    KAPOK_PER_PIECE = 16, /* the address is that of one copy for each piece, side by side */
    /* All threads share room, with no original. What it holds lasts into the next fork if that has
     * the same table; such a fork cannot fail. */
    KAPOK_SHARED_SCRATCH = 32,
    KAPOK_WATCHED = 64,  /* in the rehearsal */
    KAPOK_UPDATED = 128, /* most of it is likely to be read and then written */
} KapokRole;

/* One for each further argument of a kernel, which touches the bytes from `low` up to `high`.
 * Bit i % KAPOK_RIVAL_BITS of `rivals` says that they must not overlap those of argument i;
 * that of `twins` excuses it if both arguments have the same address. */
typedef struct KapokArgument {
    int64_t roles, low, high, rivals, twins;
} KapokArgument;

enum { KAPOK_RIVAL_BITS = 62 };

typedef enum KapokManner {
    KAPOK_EAGER = 1,    /* always form a team, and cut finely */
    KAPOK_IN_ORDER = 2, /* pieces start in order, so that they can await their turn */
    /* The kernel runs once, on this thread, and forks by itself. Before it has changed anything it
     * may decline, by making its piece's number other than 0. */
    KAPOK_DIRECTS = 4,
    KAPOK_OWNED = 8, /* the pieces are a KapokBlocks, and each runs on its block's thread */
    /* Each iteration is a call of its own, though all count as piece 0. They start in order. */
    KAPOK_STEPWISE = 16,
    /* The last argument is a second kernel, which runs the first iteration and reports its reads
     * and writes. Unless those show that private copies are right, one thread runs the rest. */
    KAPOK_REHEARSED = 32,
    KAPOK_MUST_RUN = 256, /* its room has been reserved, and nothing else could take over */
} KapokManner;

typedef struct KapokJob {
    int64_t manner, work, arguments;
    int64_t done; /* set by the runtime: 0 if nothing was run, 2 if the rehearsal failed, else 1 */
    int64_t first,
        step; /* of the DO variable, fixed before any iteration can change their sources */
} KapokJob;

typedef struct KapokLoop {
    int64_t trips, grain, most_pieces;
    int64_t first_cost, middle_cost, last_cost;
} KapokLoop;

typedef void KapokKernel(void);

/* COMMON /KAPOK_LINKED/ is not zero exactly if this library is in the program. */
extern int32_t kapok_linked_;

/* Cuts a loop into pieces of equal work. The cut depends on its arguments alone. */
void kapok_divide_(const KapokJob *job, const KapokLoop *loop, KapokPieces *pieces);

/* Makes a piece of each of `count` tasks; or one of them all, if they are not worth a team. */
void kapok_tasks_(const KapokJob *job, const int64_t *count, KapokPieces *pieces);

/* Calls kernel(piece, ...) once for each piece, on as many threads as pay. It runs nothing if
 * rivals overlap or memory is short. */
void kapok_fork_(KapokKernel *kernel, KapokJob *job, const KapokPieces *pieces,
                 const KapokArgument *table, ...);

/* In a kernel that directs: finds room, for as long as it runs, for the scratch of any one fork
 * with at most so many bytes in so many arrays. Sets `failed` to 1 if memory is short, and else to
 * 0. */
void kapok_reserve_(const int64_t *bytes, const int64_t *arrays, int64_t *failed);

/* In a rehearsal. */
void kapok_reads_(const char *element);
void kapok_writes_(const char *element);

/* In a kernel: waits until all earlier pieces are finished. The variables that they may change are
 * passed too, and ignored, so that the compiler does not load them early. */
void kapok_await_(void);

/* Sets `answer` to 1 inside a kernel or an OpenMP region, and else to 0. */
void kapok_nested_(int64_t *answer);

/* Sets `answer` to 1 if it can tell at little cost that no two keys are equal, and else to 0. */
void kapok_distinct_(const int64_t *keys, const int64_t *count, int64_t *answer);

#endif
