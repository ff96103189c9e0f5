/* The OpenMP constructs of a unit: where each ends, and what it combines. */
#ifndef KAPOK_ANALYSIS_CONSTRUCTS_H
#define KAPOK_ANALYSIS_CONSTRUCTS_H

#include "analysis/analysis.h"
#include "syntax/directive.h"

/* A combined construct nests its leaves in this order. */
typedef enum Leaf {
    LEAF_NONE = 0,
    LEAF_TARGET = 1 << 0,
    LEAF_TEAMS = 1 << 1,
    LEAF_DISTRIBUTE = 1 << 2,
    LEAF_PARALLEL = 1 << 3,
    LEAF_MASTER = 1 << 4, /* and MASKED */
    LEAF_TASKLOOP = 1 << 5,
    LEAF_DO = 1 << 6, /* and LOOP */
    LEAF_SIMD = 1 << 7,
    LEAF_SECTIONS = 1 << 8,
    LEAF_SECTION = 1 << 9,
    LEAF_WORKSHARE = 1 << 10,
    LEAF_SINGLE = 1 << 11,
    LEAF_SCOPE = 1 << 12,
    LEAF_TASK = 1 << 13,
    LEAF_TASKGROUP = 1 << 14,
    LEAF_CRITICAL = 1 << 15,
    LEAF_ATOMIC = 1 << 16,
    LEAF_ORDERED = 1 << 17,

    LEAVES_OF_LOOP = LEAF_DISTRIBUTE | LEAF_TASKLOOP | LEAF_DO | LEAF_SIMD,
    LEAVES_OF_TEAM = LEAF_TEAMS | LEAF_PARALLEL,
    LEAVES_OF_TASK = LEAF_TASK | LEAF_TASKLOOP,
    LEAVES_WITH_BARRIER = LEAF_DO | LEAF_SECTIONS | LEAF_WORKSHARE | LEAF_SINGLE | LEAF_SCOPE,
} Leaf;

typedef struct Construct {
    const Stmt *directive;
    const Stmt *last; /* the sibling that ends it: its END directive, if it has one */
    const Stmt *loop; /* the DO that it belongs to, or NULL */
    const struct Construct *parent;
    Leaf leaves;       /* none for a directive that stands alone */
    const char *fault; /* in where it stands or ends, or NULL */
} Construct;

typedef struct Constructs {
    Construct *by_index; /* of statements; `directive` is NULL for the others */
    bool any;
    bool faulty; /* a directive cannot be read, has a fault, or chooses among variants */
} Constructs;

const Constructs *constructs_of(Analysis *analysis, const Unit *unit);

/* The first clause of that name on the directive or its END, or NULL. */
const Clause *construct_clause(const Construct *construct, const char *name);

/* The first item of that clause, or NULL. */
const Expr *construct_argument(const Construct *construct, const char *name);

#endif
