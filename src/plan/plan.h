/* Which loops run in parallel, and why the others do not. */
#ifndef KAPOK_PLAN_PLAN_H
#define KAPOK_PLAN_PLAN_H

#include "program/program.h"

enum { MIN_WORK_DEFAULT = -1 };

typedef struct PlanOptions {
    int roundoff;
    int64_t min_work; /* or MIN_WORK_DEFAULT */
    bool annotate_only;
    bool calls_blas;        /* for matrix products, if `roundoff` allows */
    bool edits_saved_text;  /* the output is the file as saved, not its expansion */
    bool wants_reasons;     /* spend time on naming the best reason for each serial loop */
    bool wants_suggestions; /* and on the directives that would lift it */
} PlanOptions;

typedef enum LoopStatus { LOOP_SERIAL, LOOP_PARALLEL, LOOP_NESTED } LoopStatus;

/* If the answer to every question is yes, the directives make a serial loop parallel. */
typedef struct Suggestion {
    StringList questions, directives;
    int line; /* they go after it, or before it */
    bool goes_before;
    const char *hindrance; /* why no directive would be enough, or NULL */
} Suggestion;

typedef struct LoopPlan {
    const Unit *unit;
    const Stmt *loop;
    LoopStatus status;
    const char *reason;         /* why it is serial, or what was done to it; never NULL */
    const char *remedy;         /* the directive or edit that would lift a serial loop, or NULL */
    const char *variable;       /* that keeps it serial, or NULL */
    Position source, sink;      /* the two statements involved; line 0 where there is none */
    StringList transformations; /* short fixed names of what was done */
    StringList schedule;        /* the steps of a restructured nest, one to a line */
    struct Outline *outline;    /* how a parallel loop is run */
    struct Outline *fusion; /* of it with the nests that follow, which is tried first; or NULL */
    Suggestion suggestion;
} LoopPlan;

typedef struct FilePlan {
    const Tree *tree;
    PlanOptions options;
    VEC(LoopPlan) loops; /* in source order */
    bool provisional;    /* knowing more callees or callers might make it faster */
} FilePlan;

/* Holds what has been learnt about the program's routines, for all of its files. */
typedef struct Planner Planner;

Planner *planner_new(Program *program, const PlanOptions *options);
void planner_free(Planner *planner);

/* The plan lives in `arena`, and its outlines until the next file is planned. Directives that
 * are provably false are reported as warnings to the program's diagnostics. */
const FilePlan *plan_file(Planner *planner, Arena *arena, const Tree *tree);

/* Sums up what bears on the speed of a file, and is empty if the plan changes nothing. Two plans
 * with the same gains may differ in tests that cost next to nothing. */
const char *plan_gains(Arena *arena, const FilePlan *plan);
/* Whether `gains` has all of `others`. */
bool plan_gains_include(const char *gains, const char *others);

#endif
