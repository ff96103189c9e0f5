/* The trace of a region of statements: every access to storage that running it can make, with
 * symbolic subscripts and the loops and conditions round it. Calls are followed with their actual
 * arguments, so a callee's accesses appear in the caller's terms. */
#ifndef KAPOK_ANALYSIS_TRACE_H
#define KAPOK_ANALYSIS_TRACE_H

#include "analysis/advice.h"
#include "analysis/summary.h"
#include "analysis/value.h"

typedef struct Context Context;
typedef struct Access Access;
typedef struct Call Call;
typedef struct Binding Binding; /* analysis/walk.h */
typedef struct Region Region;   /* analysis/regions.h, as is Event */
typedef struct Event Event;
typedef VEC(Access *) AccessList;
typedef VEC(Loop *) LoopList;
typedef VEC(Object *) ObjectList;

/* A variable; or a component of a scalar structure that the region never mentions as a whole.
 * Two objects may still share storage: see objects_may_overlap. */
struct Object {
    int id;
    const Symbol *root; /* the variable; one of its equal declarations if it is in COMMON */
    const Symbol *leaf; /* gives type, rank and attributes: the root or the last component */
    const Expr *path;   /* names a component; NULL for a variable */
    /* How the region's own statements name it; NULL if only callees do. */
    const Expr *designator;
    const Value **lower, **upper; /* by dimension; the last upper is NULL for an assumed size */
    bool transient;               /* it lives only inside a call or a construct in the region */
    bool read, written;
    /* Loads of fixed elements are taken to see their old values, so it must prove to be shared. */
    bool has_fixed_loads;
    bool varies;                   /* see TraceRequest.finds_rhythm */
    unsigned joined;               /* bit d: dimension d + 1 has been folded into dimension d */
    bool has_deep_parts;           /* an allocatable component of it is accessed */
    AccessList accesses;           /* in order of execution */
    const Region *owner;           /* of which it is a private copy, or NULL */
    int slot, pass, born_at_depth; /* private to the walk */
};

/* One pass through a loop and its callers: a DO, a WHILE, a backward jump or a section. */
struct Loop {
    int id;
    const Stmt *stmt; /* NULL for a section */
    const Call *call; /* that it lies in, or NULL */
    Loop *parent;
    int depth; /* from 1 */
    const Context *context;
    /* The index always rises by one from `low` to `high`. It is the DO variable for a step of 1,
     * its negative for -1, and else a count from 0. `high` is NULL if it is not known. */
    const Atom *index;
    const Value *low, *high;
    const Value *first, *step; /* of the DO variable */
    Object *variable;
    bool leaves_early;
    double cost;             /* of one iteration without its inner loops, in additions */
    double weight;           /* how often an iteration of the parent is guessed to reach it */
    bool calls_math_library; /* or is fused unasked; not counting its inner loops */
    LoopList children;
    struct Site *site; /* private to the walk */
};

/* A chain of the loops and conditions round an access, innermost first. NULL is the top. */
struct Context {
    const Context *parent;
    Loop *loop;             /* the innermost, or NULL */
    const Value *condition; /* NULL if this link is `loop` itself */
    int length;
    const Value *long_runs[2]; /* kept by proof.c */
    bool is_branch;            /* of an IF or CASE, rather than what is left after a jump */
};

typedef enum ReductionKind {
    REDUCE_NONE,
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_MAX,
    REDUCE_MIN,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_EQV,
    REDUCE_NEQV,
    REDUCE_IAND,
    REDUCE_IOR,
    REDUCE_IEOR,
    /* IF (e op x) x = e, for the operators >, >=, < and <= */
    REDUCE_IF_GT,
    REDUCE_IF_GE,
    REDUCE_IF_LT,
    REDUCE_IF_LE,
} ReductionKind;

struct Access {
    Object *object;
    /* Those of the object's dimensions, then for each component its number and its own
     * subscripts. Whatever a short list leaves out is accessed in full. */
    ValueList subscripts;
    const Context *context;
    const Stmt *stmt;
    const Expr *expr; /* the designator; NULL if the access comes from a summary */
    const Call *call; /* that `stmt` lies in, or NULL */
    int order;
    bool writes;
    bool certain; /* it happens, to exactly those elements, whenever its context holds */
    bool varies;  /* its subscripts do; see TraceRequest.finds_rhythm */
    bool covered; /* a read of a scalar that the same outermost iteration has surely set */
    /* Bit d: subscript d comes from reshaping, so even a valid program may exceed its bounds. */
    unsigned reshaped;
    ReductionKind reduction; /* the kind of update that it is part of */
    const Region *region;    /* NULL unless the trace follows OpenMP */
    int epoch;               /* how many events came before */
};

struct Call {
    const Expr *expr;
    const Stmt *stmt;
    Call *caller;
    const Unit *callee; /* NULL if it is foreign */
    const Context *context;
    bool followed;    /* statement by statement, rather than by its summary */
    bool loose;       /* an argument does not match its dummy, or the call must be pure */
    bool reads_banks; /* a routine of the bank runtime that only looks at the store */
    bool awaits_turn; /* it holds an error branch */
    bool has_statics; /* static locals that carry nothing from call to call */
    bool in_error_branch;
    ObjectList globals; /* that it and its callees reach other than as arguments */
};

/* Something that keeps iterations from running at the same time, whatever they access. */
typedef struct Obstacle {
    const Stmt *stmt;
    const Call *call;
    const Context *context;
    const char *what, *remedy;
    bool is_foreign_call;
    bool hides_accesses; /* the trace is incomplete because of it */
} Obstacle;

/* An integer that a loop raises by `step`, which may depend on the index, in each iteration. */
typedef struct Induction {
    Object *object;
    const Atom *atom; /* its ATOM_COUNTER; NULL if the step is fixed */
    const Value *step;
} Induction;

typedef struct TraceRequest {
    const Unit *unit;
    const Stmt *first, *last; /* siblings; they may be generated statements without jumps */
    const Advice *advice;     /* whose ranges hold after each assignment; may be NULL */
    bool whole_routine;       /* the region is the unit's body: RETURN is no obstacle */
    bool trusts_calls;        /* a directive vouches for what is called */
    bool tolerant;            /* go on past obstacles, and assume nothing away */
    bool keeps_statics;       /* callees are taken as compiled: their static locals are shared */
    bool keeps_repeats;       /* record an access even if an equal one came before */
    bool follows_openmp;      /* see analysis/regions.h; calls outside constructs are summarized */
    /* Work out which scalars, subscripts and branches can differ between iterations of the loop. */
    bool finds_rhythm;
    bool fixes_loads; /* see Object.has_fixed_loads */
} TraceRequest;

typedef struct Trace {
    TraceRequest request;
    Analysis *analysis;
    Arena *arena;
    Values *values;
    ObjectList objects;
    LoopList loops; /* the outermost ones */
    VEC(Call *) calls;
    VEC(Obstacle) obstacles; /* unless `tolerant`, the trace ends at the first */
    /* Conditions fixed before the region that the trace takes for granted; they must be tested.
     * They switch off branches with obstacles, or rule out reallocation. */
    ValueList assumptions;
    VEC(Induction) inductions; /* of the region's first loop */
    GHashTable *reached;       /* statements that can run under the assumptions */
    StmtList error_branches;   /* the first statements of blocks that end in a STOP */
    /* By object id, for the region's first loop: each iteration surely sets this scalar. */
    const bool *always_set;
    /* Set by one who knows better than the loops tell: the work of a region that is one loop with
     * equal iterations. */
    const Value *even_work;
    bool settled; /* the last pass learnt nothing new, so its values can be believed */
    VEC(Event) events;
    bool control_varies; /* see TraceRequest.finds_rhythm */
    int64_t steps;       /* statements walked, in all passes */
    struct Walk *walk;
} Trace;

Trace *trace_region(Analysis *analysis, Arena *arena, TraceRequest request);
void trace_free(Trace *trace);
/* Whether the region holds loops that were made from array statements. */
bool trace_is_generated(const Trace *trace);
/* Frees its arena too: each trace may have one of its own, so that it can go at once. */
void trace_discard(Trace *trace);

/* The value that an expression of the region's unit has just before the region. */
const Value *trace_evaluate(Trace *trace, const Expr *expr);
const Value *trace_evaluate_claim(Trace *trace, const Claim *claim);

/* The object for a designator of the region's unit, or for a global variable of a callee; NULL
 * if the region has none. Subscripts and further components are ignored. */
Object *trace_find_object(const Trace *trace, const Expr *designator);
Object *trace_find_symbol(const Trace *trace, const Symbol *symbol);

/* Whether two objects of a trace may share storage. */
bool objects_may_overlap(const Trace *trace, const Object *left, const Object *right);

bool object_is_threadprivate(const Object *object);

/* The name, in upper case, for messages. */
const char *object_name(Arena *arena, const Object *object);

/* The statement of the region's own unit through which an access or call is reached. */
const Stmt *call_outermost_stmt(const Call *call, const Stmt *stmt);

/* How often a loop runs; NULL if that is not known. */
const Value *loop_trips(Values *values, const Loop *loop);
/* The DO variable in the iteration with that index. */
const Value *loop_variable_at(Values *values, const Loop *loop, const Value *index);
const Value *object_extent(Values *values, const Object *object, int dimension);

/* The place of an element in storage order, from 0. */
const Value *object_offset(Values *values, const Object *object, const Value *const *subscripts);

/* Whether it is a complex operation that rounds otherwise in vectors, as the math library does. */
bool expr_is_fused_unasked(const Trace *trace, const Expr *expr);

int context_depth(const Context *context);
/* The longest chain that both begin with. */
const Context *context_common(const Context *left, const Context *right);
/* Whether the access is made exactly where its affine subscripts and conditions say. */
bool access_is_exact(const Access *access);

#endif
