/* The symbolic execution that makes a trace; private to the files that carry it out.
 *
 * A loop's first pass takes for granted that it changes nothing. Each write that it then meets is
 * noted at the loop's Site, and the region is walked again until nothing new turns up. */
#ifndef KAPOK_ANALYSIS_WALK_H
#define KAPOK_ANALYSIS_WALK_H

#include "analysis/reduction.h"

typedef struct Walk Walk;

/* A loop or a call, told apart by the calls that lead to it; it lasts through all passes. */
typedef struct Site {
    const struct Site *caller;
    const void *node;
    ObjectList written;
    ObjectList copies; /* that an OpenMP construct makes */
} Site;

/* One subscript, or with `step` a range of them. `last` is NULL for an assumed size. */
typedef struct Selector {
    const Value *first, *last, *step;
    bool whole;
} Selector;

/* A designator, evaluated. */
typedef struct Place {
    const Binding *base; /* NULL if it cannot be followed; an obstacle has been noted then */
    VEC(Selector) selectors;
    const Symbol *last_part; /* whose subscripts end the list */
    bool varies;             /* with the outermost iteration */
    bool partial;            /* it is only a part of those elements */
} Place;

typedef enum Association {
    ASSOCIATION_OBJECT,
    ASSOCIATION_ABSENT,
    ASSOCIATION_SHAPE,    /* dimension by dimension with the ranges of `actual` */
    ASSOCIATION_SEQUENCE, /* in storage order with an array of `extents` */
    ASSOCIATION_UNKNOWN,  /* with anything in `actual` */
} Association;

/* What a name stands for during one call. */
struct Binding {
    Association association;
    const Symbol *symbol;
    int rank;
    const Value **lower, **upper;
    Object *object;
    Place actual;
    ValueList extents;
    bool from_element; /* so it may run on into the next column */
    bool contiguous;
};

typedef struct Slot {
    const Value *value; /* NULL: as when the region began */
    bool set;
} Slot;

typedef struct State {
    Slot *slots;
    int count;
    const Context *context;
    double weight;
    bool reachable;
} State;

typedef enum JumpKind { JUMP_TO, JUMP_PAST, JUMP_NEXT, JUMP_RETURN } JumpKind;

typedef struct Jump {
    JumpKind kind;
    const Stmt *target;
    State state;
} Jump;

typedef struct Frame {
    struct Frame *caller;
    const Unit *unit;
    Call *call; /* NULL for the region's own unit */
    const Site *site;
    GHashTable *bindings;
    VEC(Jump) jumps; /* whose targets have not been reached yet */
    StmtList heads;  /* of the open loops that backward jumps make */
    ObjectList transients;
    int depth; /* of the loops round the call */
} Frame;

struct Walk {
    Trace *trace;
    Analysis *analysis;
    Arena *arena;
    Values *values;
    Frame top, *frame;
    State state;
    const Stmt *stmt;
    const Region *region; /* NULL unless OpenMP is followed */
    Update update;        /* of the statement being walked */

    /* Kept from pass to pass */
    ObjectList objects;
    GHashTable *variables, *transients; /* symbol -> object */
    GHashTable *sites;
    GHashTable *too_hard; /* routines that are taken by their summaries */
    ValueList assumptions;
    int pass;

    GHashTable *known_accesses;
    AccessList accesses;
    VEC(Context *) contexts;
    LoopList loops;
    ValueList safe_loads;
    State last_iteration; /* as an iteration of the first loop ends */
    int steps;
    int may_be_skipped; /* how many operations round the expression could leave it out */
    bool again, stopped, finished;
    bool in_error_branch, masked;
    bool varying; /* something read so far in this statement varies with the outermost iteration */
};

/* state.c */
State state_copy(Walk *walk, const State *state);
Slot *state_slot(Walk *walk, State *state, const Object *object);
void state_merge(Walk *walk, State *into, const State *other);
/* Narrows a state to where the condition holds; `share` is the guessed part of its runs. */
void state_restrict(Walk *walk, State *state, const Value *condition, double share, bool is_branch);
const Context *context_guard(Walk *walk, const Context *parent, const Value *condition);
int walk_depth(const Walk *walk);
const Value *unknown_of_type(Walk *walk, const Type *type, int depth);
const Value *starting_value(Walk *walk, const Object *object);
const Value *object_value(Walk *walk, Object *object);
void object_assign(Walk *walk, Object *object, const Value *value);
Site *site_of(Walk *walk, const void *node);
void add_cost(Walk *walk, double cost);
/* The condition with the assumptions applied. */
const Value *decide(Walk *walk, const Value *condition);
void require(Walk *walk, const Value *condition);
void obstacle(Walk *walk, const char *what, const char *remedy);
/* An obstacle that makes accesses which the trace cannot show. */
void blind_spot(Walk *walk, const char *what, const char *remedy);

/* objects.c */
Binding *binding_new(Walk *walk, const Symbol *symbol, Association association);
const Binding *binding_of_name(Walk *walk, const Symbol *symbol, const Expr *designator);
/* NULL unless this component is an object of its own. */
const Binding *binding_of_component(Walk *walk, const Expr *component);
Binding *binding_of_transient(Walk *walk, Frame *frame, const Symbol *symbol);
/* A private copy, which is one object in all passes. */
const Binding *binding_of_copy(Walk *walk, Site *site, const Symbol *symbol,
                               const Binding *original);
void binding_evaluate_bounds(Walk *walk, Binding *binding);
bool path_begins_with(const Expr *designator, const Expr *path);

/* places.c */
Place place_of(Walk *walk, const Expr *designator);
Place place_of_whole(Walk *walk, const Binding *binding);
const Value *selector_extent(Walk *walk, const Selector *selector);
bool place_is_contiguous(const Place *place);
/* Returns the value if it is wanted, and else NULL. */
const Value *place_read(Walk *walk, const Place *place, const Expr *expr, bool wanted);
void place_write(Walk *walk, const Place *place, const Expr *expr, const Value *value);
/* Notes that any of it may be used in that way. */
void place_touch(Walk *walk, const Place *place, const Expr *expr, Use use);
/* Records nothing. Returns the object, or NULL. */
const Object *place_first_element(Walk *walk, const Place *place, ValueList *subscripts);

/* evaluate.c */
const Value *evaluate(Walk *walk, const Expr *expr);
/* Notes the accesses alone. */
void evaluate_for_effect(Walk *walk, const Expr *expr);
const Value *evaluate_as(Walk *walk, const Expr *expr, const Type *type);
/* The condition that a relation or a range states; true if it names what is not known. */
const Value *evaluate_claim(Walk *walk, const Claim *claim);
/* Whether evaluating an expression twice, or not at all, does no harm. */
bool expr_is_repeatable(Walk *walk, const Expr *expr);
/* The extents of an array expression, if they are those of one of its operands. */
bool evaluate_extents(Walk *walk, const Expr *expr, ValueList *extents);

/* calls.c */
const Value *walk_call(Walk *walk, const Expr *expr);
void bind_selector(Walk *walk, const Symbol *name, const Expr *selector);

/* loops.c */
Loop *loop_new(Walk *walk, const Stmt *stmt, const Context *context, const Selector *range);
void walk_do(Walk *walk, const Stmt *stmt);
void walk_do_while(Walk *walk, const Stmt *stmt);
void walk_concurrent(Walk *walk, const Stmt *stmt);
/* Walks the siblings that backward jumps to `head` repeat, and returns the last of them. */
const Stmt *walk_jump_loop(Walk *walk, const Stmt *head, const Stmt *limit);

/* regions.c */
/* Walks a directive with its construct, and returns the last sibling of those. */
const Stmt *walk_openmp(Walk *walk, const Stmt *stmt);
bool openmp_is_library_call(const Expr *expr);
const Value *walk_library_call(Walk *walk, const Expr *call);
bool openmp_follows(const Walk *walk, const Unit *callee);
/* Of a call that is not followed. */
void openmp_note_unseen(Walk *walk, const Call *call);
/* Records exactly what a WRITE reads, and the internal file that it writes. */
void openmp_note_output(Walk *walk, const Stmt *stmt);

/* sharing.c: `before` is the state just outside the region. */
void sharing_begin(Walk *walk, Region *region, State *before);
void sharing_end(Walk *walk, const Region *region);
/* Stores last values and reductions in the originals. */
void sharing_hand_back(Walk *walk, const Region *region);

/* statements.c */
void walk_statements(Walk *walk, const Stmt *first, const Stmt *last);
void jump_add(Walk *walk, JumpKind kind, const Stmt *target, State state);
/* Merges the states of the jumps to that target into the walk's own. */
void jumps_arrive(Walk *walk, JumpKind kind, const Stmt *target);
void irregular_flow(Walk *walk);

#endif
