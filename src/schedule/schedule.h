/* A loop nest restructured for caches, registers, vector lanes and threads. Every value is still
 * made by the same operations in the same order. Texts are Fortran expressions whose integers are
 * of kind 8, over the parameters and the variables of the loops round them. */
#ifndef KAPOK_SCHEDULE_SCHEDULE_H
#define KAPOK_SCHEDULE_SCHEDULE_H

#include "schedule/nest.h"

enum { MAX_TIME = 2 * MAX_DEPTH + 3, WIDTH_UNLIMITED = 1 << 30 };

typedef enum Change {
    CHANGE_THREADS = 1 << 0,
    CHANGE_DISTRIBUTED = 1 << 1,
    CHANGE_SPLIT = 1 << 2,
    CHANGE_INTERCHANGED = 1 << 3,
    CHANGE_LANES = 1 << 4,
    CHANGE_BLOCKED = 1 << 5,
    CHANGE_REGISTERS = 1 << 6,
    CHANGE_TILED = 1 << 7,
    CHANGE_SKEWED = 1 << 8,
    CHANGE_BLAS = 1 << 9,
    CHANGE_PANELS = 1 << 10,
    CHANGE_FUSED = 1 << 11,
} Change;

typedef enum CodeKind { CODE_LOOP, CODE_IF, CODE_ACTION } CodeKind;
typedef enum LoopHint { HINT_NONE, HINT_VECTOR, HINT_UNROLL, HINT_SCALAR } LoopHint;

typedef struct Code Code;
typedef VEC(Code *) CodeList;

struct Code {
    CodeKind kind;
    int time; /* how deep a loop lies in its scan, from 1 */
    const char *first, *last, *stride;
    LoopHint hint;
    int jammed; /* so many iterations at a time may go inside the vector loop that is its body */
    const char *condition;
    CodeList body, otherwise;
    const Action *action;
    const char *indices[MAX_DEPTH];
    unsigned times[MAX_DEPTH]; /* bit t: that index varies with the loop of time t */
};

typedef struct Range {
    const char *first, *last;
} Range;

/* A range is cut into about `pieces` windows, each a multiple of `least` and at most `most` wide.
 * Down to two, there are fewer if they would be narrower than `fair`. So the cuts depend on the
 * data alone. */
typedef struct Width {
    int least, most, pieces, fair;
} Width;

typedef struct Strips {
    int window;
    Range range;
    Width width;
} Strips;

/* One dimension that a temporary gains. */
typedef struct Expansion {
    int level;
    const Strips *strips; /* if it spans one window of these, counted from 0 */
    Range range;          /* of the loop in the whole nest */
} Expansion;

/* Where a temporary is kept during a step. */
typedef struct Placement {
    const Datum *datum;
    VEC(Expansion) expansions; /* the fastest first */
} Placement;

typedef enum Side { SIDE_ROW, SIDE_COLUMN, SIDE_SUM, SIDE_COUNT } Side;

/* A subexpression that is the same along one side of a product, and so is packed. */
typedef struct Operand {
    const Action *action;
    const Expr *expr;
    Side side; /* that it varies along */
    int pack;  /* equal operands share one */
} Operand;

/* A product that is C = C + factors * A * B, or minus that, over a box. */
typedef struct Gemm {
    const Mention *matrices[SIDE_COUNT]; /* A, B and C */
    bool transposed[SIDE_SUM], subtracts;
    VEC(const Expr *) factors;
    Range ranges[SIDE_COUNT];
} Gemm;

/* Actions that accumulate along one loop, from operands that are each invariant in another. */
typedef struct Product {
    ActionSet actions;
    int levels[SIDE_COUNT];
    Strips blocks[SIDE_COUNT]; /* for the caches */
    int tile[SIDE_SUM];        /* rows and columns that are held in registers */
    const char *outer[MAX_DEPTH];
    VEC(Operand) operands;
    VEC(Operand) packs;
    VEC(Operand) accumulators;
    LinearList domain;
    LinearList used[SIDE_SUM]; /* where an operand of that side is needed */
    const Gemm *gemm;          /* if the BLAS are to do it */
    const char *pays;          /* a condition */
} Product;

/* The children of a STEP_PRODUCT, which are scans. */
enum {
    PRODUCT_PLAIN, /* a block of columns and terms, in the user's order */
    PRODUCT_EDGE,  /* the instances inside all three windows */
};

/* During a scan, a copy stands in for part of a matrix. Its first subscript is the lane. */
typedef struct Panel {
    const Datum *datum;
    int across, lanes; /* the dimension that the lanes run along; how many they are */
    Linear origin;     /* the subscript of the first lane */
    Linear ends[2];    /* of the other subscript */
    bool is_written;
    const Mention *held; /* an element that stays in registers during the sum; or NULL */
} Panel;

typedef enum StepKind {
    STEP_SCAN,
    STEP_PRODUCT,
    STEP_SEQUENCE,
    STEP_CHOICE, /* the first child if `condition` holds, else the second */
    STEP_STRIPS, /* the child for each window in turn */
    STEP_TASKS,  /* the same, in any order and on any thread */
    STEP_WAVES,  /* tiles of `strips` by `across`; those of one anti-diagonal are tasks */
} StepKind;

typedef struct Step Step;
typedef VEC(Step *) StepList;

struct Step {
    StepKind kind;
    ActionSet actions;
    unsigned changes; /* in it and its children */
    StepList children;
    const char *condition;
    Step *test; /* a scan of guards, which must all hold besides; or NULL */
    Strips strips, across;
    const char *work; /* of all tasks, in additions */
    CodeList code;
    Product *product;
    const Panel *panel;
    bool has_free_lanes; /* no dependence at all moves along a scan's independent time */
    VEC(Placement) placements;
    bool is_last_iteration; /* it works on the arrays that outlive the nest, not on copies */

    /* By action: what `strips` and `across` cut. */
    const Linear *coordinates, *across_coordinates;
    /* The loops that are cut, or split among the children, or whose index is the lane. */
    VEC(const Loop *) loops;
    VEC(struct Piece) pieces;
    const struct Part *part; /* only while the schedule is being made */
};

/* Instances of an action, which a scan visits in the lexical order of their times. */
typedef struct Piece {
    const Action *action;
    LinearList bounds;         /* besides those of the step */
    VEC(LinearList) instances; /* a union; set when the schedule is complete */
    Linear times[MAX_TIME];
    int independent; /* a time along which no instance depends on another; or 0 */
} Piece;

typedef struct Schedule {
    const Nest *nest;
    const Step *root;
    int reluctance; /* how many times the work that pays for threads it needs to gain */
} Schedule;

typedef struct ScheduleOptions {
    bool exhaustive; /* tiles are tiny, and no size is thought too small */
    bool calls_blas;
} ScheduleOptions;

/* Returns NULL unless restructuring the loop is legal and promises more than sharing it out as it
 * is. The caller frees the
 * nest's trace, and its arena. */
const Schedule *schedule_loop(const LoopFacts *facts, ScheduleOptions options);
/* The same for neighbouring parallel nests, which are to be fused. */
const Schedule *schedule_neighbours(Analysis *analysis, const Unit *unit, const Stmt *first,
                                    const Stmt *last, ScheduleOptions options);

/* A Fortran expression for the width of the windows, given one for the last value less the first.
 */
const char *strips_width(Arena *arena, Width width, const char *span);
/* A width that they do not exceed, for that span or any shorter one. */
const char *strips_greatest_width(Arena *arena, Width width, const char *span);
/* The variable of a scan's loops at that depth. */
const char *code_time_name(Arena *arena, int time);

/* describe.c */

typedef enum Sharing { SHARING_NONE, SHARING_INSIDE_TASKS, SHARING_AMONG_TASKS } Sharing;

/* Short fixed words for what was done. */
StringList schedule_tags(Arena *arena, const Schedule *schedule);
/* How the iterations of one of the user's loops are run. */
Sharing schedule_sharing(const Schedule *schedule, const Stmt *loop);
/* What one step does, apart from its children. */
const char *schedule_step_text(Arena *arena, const Nest *nest, const Step *step);
/* The steps, one to a line. */
StringList schedule_outline(Arena *arena, const Schedule *schedule);

#endif
