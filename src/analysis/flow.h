/* The flow graph of a unit. Its nodes are the statements' indices, and one more for the return. */
#ifndef KAPOK_ANALYSIS_FLOW_H
#define KAPOK_ANALYSIS_FLOW_H

#include "analysis/analysis.h"

typedef VEC(int) NodeList;

/* A DO statement stands both for entering its loop and for going round again. */
struct FlowGraph {
    int exit;
    NodeList *successors, *predecessors;
    NodeList entries;
    /* For a statement that is jumped to from itself or from below, the index of the last such
     * jump; else -1. */
    int *last_jump_back;
};

const FlowGraph *flow_graph_of(Analysis *analysis, const Unit *unit);

/* The node that runs after a statement, and all inside it, has ended normally. */
int flow_following(const Unit *unit, const Stmt *stmt);

/* A statement outside the run of siblings that jumps into it other than at its top, or NULL. */
const Stmt *flow_jump_into(Analysis *analysis, const Unit *unit, const Stmt *first,
                           const Stmt *last);

bool stmt_is_loop(const Stmt *stmt);

#endif
