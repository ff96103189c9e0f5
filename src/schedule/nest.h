/* A loop nest as statements with affine domains, and the storage that each mentions. Callees are
 * inlined, and every scalar that is written is split into temporaries that carry no dependence. */
#ifndef KAPOK_SCHEDULE_NEST_H
#define KAPOK_SCHEDULE_NEST_H

#include "analysis/facts.h"
#include "schedule/linear.h"

enum { MAX_ACTIONS = 64, MAX_DATA = 64, MOST_STATEMENTS = 200 };

typedef uint64_t ActionSet; /* bit n: the action with id n */
typedef uint64_t DatumSet;

#define BIT(number) ((uint64_t)1 << (number))

typedef struct Action Action;

typedef struct Datum {
    int id;
    const Object *object; /* NULL for a callee's local, or the outcome of a condition */
    const Symbol *local;
    const Type *type;
    int rank;
    /* A temporary has one copy, in principle, for each iteration of `scope` and the loops round
     * it. NULL for the user's own storage. */
    const Loop *scope;
    Linear *lower, *upper; /* of a temporary array */
    bool outlives;         /* the copy of the last iteration must be the array itself */
    /* A scalar that only takes part in this reduction, whose order does not matter. */
    ReductionKind reduction;
    ActionSet users;
} Datum;

/* What an expression stands for: a datum, another expression, or else an affine integer. */
typedef struct Mention {
    const Expr *expr; /* NULL for the outcome that a condition's own action stores */
    Datum *datum;
    const Expr *replacement;
    Linear *subscripts; /* or the integer */
    unsigned unknown;   /* bit d: subscript d is not affine */
    bool writes;
    bool in_guard;
} Mention;
typedef VEC(Mention) MentionList;

/* The condition of an IF construct that has loops inside it. */
typedef struct Guard {
    const Expr *condition;
    bool holds;
    int depth;
    unsigned levels; /* whose indices it may vary with */
} Guard;
typedef VEC(Guard) GuardList;

/* An assignment, an IF construct without loops, or the evaluation of a guard. */
struct Action {
    int id; /* in source order */
    const Stmt *stmt;
    bool is_guard;
    int depth;
    const Loop *loops[MAX_DEPTH];
    int positions[MAX_DEPTH + 1]; /* among its siblings, of each loop and then of itself */
    int run;                      /* the id of the first action with no loop between them */
    LinearList bounds;            /* its domain is where none of these is negative */
    LinearList holes;             /* and none of these is zero */
    GuardList guards;
    MentionList mentions;
    bool divides, reads_text, may_skip_operands;
    int cost;                /* in additions */
    DatumSet kills, exposes; /* scalars that it surely sets; that it may read before it does */
};

/* The tree of an unfinished nest. A node without an action is a loop or a branch. */
typedef struct Node {
    Action *action;
    const Loop *loop; /* the innermost round its children */
    VEC(struct Node *) children;
} Node;

typedef struct Nest {
    Arena *arena;
    Trace *trace;
    VEC(Action *) actions;
    VEC(Datum *) data;
    ValueList given; /* parameter FIRST_GIVEN + n stands for item n */
    int depth;
} Nest;

/* Declares `action` as each member of a set in turn. */
#define ACTION_EACH(action, nest, set)                             \
    for (const Action *(action) = nest_next(nest, set, 0); action; \
         (action) = nest_next(nest, set, (action)->id + 1))

/* rewrite.c: one loop without jumps that does what the siblings do; or NULL. It may be the user's
 * own. Several nests become the body of a loop that runs once. */
const Stmt *nest_rewrite(Arena *arena, const Unit *unit, const Stmt *first, const Stmt *last);

/* model.c */

/* Whether the statements are of kinds that a nest can hold, and nested at least two deep. */
bool nest_is_plausible(const Stmt *loop);
/* NULL if the traced loop cannot be modelled. `facts`, if any, tell which arrays are only
 * scratch, and whether sums may be regrouped. */
Nest *nest_new(Trace *trace, const LoopFacts *facts);

/* nest.c */

const Action *nest_next(const Nest *nest, ActionSet set, int from);
ActionSet nest_all(const Nest *nest);
/* The members of the set that lie inside the loop; that are in one run with the action. */
ActionSet nest_inside(const Nest *nest, ActionSet set, const Loop *loop);
ActionSet nest_run(const Nest *nest, ActionSet set, const Action *action);
/* Fails unless the value is affine in the indices of `loop` and those round it. */
bool nest_linear(Nest *nest, const Value *value, const Loop *loop, Linear *form);
Datum *nest_add_datum(Nest *nest, Datum datum);

bool action_is_inside(const Action *action, const Loop *loop);
const Mention *action_mention(const Action *action, const Expr *expr);
/* Its first write of an array, or else its first write. */
const Mention *action_target(const Action *action);

/* Whether the nest may change what it stands for. */
bool mention_may_change(const Mention *mention);
bool mention_same_element(const Mention *left, const Mention *right);
/* The levels whose indices choose the element, as far as the subscripts are affine. */
unsigned mention_levels(const Mention *mention);
/* Whether all its users are in one run, so that a plain variable can hold it. */
bool datum_is_fleeting(const Nest *nest, const Datum *datum);

/* scalars.c */

/* The kind of reduction that is all a written scalar does, if any order gives the same result. */
ReductionKind scalar_reduction(const Object *object, bool regroups);
/* Puts cheap values that the nest cannot change in place of the temporaries that take them into
 * inner loops. */
void scalars_substitute(Nest *nest, Node *root);

/* temporaries.c: drops what nothing needs, and turns scalars and scratch arrays into temporaries.
 * Fills in the nest's actions. Fails if a scalar's value enters or leaves the nest. */
bool temporaries_find(Nest *nest, Node *root, const LoopFacts *facts);

#endif
