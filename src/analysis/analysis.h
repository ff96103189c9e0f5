/* What is known about the routines of a program, worked out when first asked for. */
#ifndef KAPOK_ANALYSIS_ANALYSIS_H
#define KAPOK_ANALYSIS_ANALYSIS_H

#include "program/program.h"

typedef struct Summary Summary;
typedef struct FlowGraph FlowGraph;

typedef struct CallSite {
    const Unit *unit;
    const Stmt *stmt;
    const Expr *call;
} CallSite;
typedef VEC(CallSite) CallSiteList;

typedef struct Routine {
    Summary *summary;
    FlowGraph *flow;
    CallSiteList callers;
    struct StmtReferences *references; /* by statement index */
    struct Constructs *constructs;
    GHashTable *live_on_entry;
    GHashTable *dead_before; /* scalar -> a flag for each statement */
    int64_t effort_spent;    /* on the questions of liveness that were asked about it */
} Routine;

typedef struct Analysis {
    Program *program;
    Arena *arena;
    Routine *routines; /* by unit id */
    bool callers_known;
    GHashTable *places;  /* symbol -> the one that stands for its bytes of COMMON */
    GHashTable *origins; /* dummy -> Origins */
    struct isl_ctx *isl;
    /* What the question of liveness in hand may still cost, in statements looked at. */
    int64_t effort_left;
    int open_searches;
    int doubts; /* counts the answers that the rest of an open program might change */
} Analysis;

Analysis *analysis_new(Program *program);
void analysis_free(Analysis *analysis);

Routine *analysis_routine(const Analysis *analysis, const Unit *unit);

#endif
