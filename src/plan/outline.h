/* A region of statements moved out into kernels, which the runtime calls in place of it. */
#ifndef KAPOK_PLAN_OUTLINE_H
#define KAPOK_PLAN_OUTLINE_H

#include "arrays/run.h"
#include "plan/plan.h"

/* How the entry routine comes by a variable. */
typedef enum Reach {
    REACH_NONE, /* it does not: the variable is local to each kernel */
    REACH_HOST, /* the user's routine passes it */
    REACH_COMMON,
    REACH_MODULE,
    REACH_OWN, /* Kapok made it: a scalar of the entry routine, or an array in the runtime */
} Reach;

typedef struct Parameter {
    const Variable *variable;
    const Object *object;
    Reach reach;
    ObjectList rivals; /* must not overlap it; listed for the one of a pair that is written */
    ObjectList twins;  /* rivals that may be the very same array */
    bool is_updated;   /* a nest reads and writes it in place; it has a footprint */
    bool is_rival;     /* of another, or has rivals itself */
    /* The elements touched, counted from 0 in storage order, where that is needed. An end is NULL
     * if it is not known, and may depend on the iteration of the outermost loop. */
    Interval footprint;
    bool may_be_packed; /* by the compiler, if it is not contiguous */
} Parameter;

/* A copy of a callee, inside the kernel, that takes its global variables as arguments. */
typedef struct Clone {
    const Unit *unit;
    ObjectList globals;
} Clone;

typedef struct Outline {
    const Unit *unit;
    const Stmt *first, *last; /* the user's statements that it stands in for */
    Trace *trace;
    const PlanOptions *options;
    VEC(Parameter) parameters; /* by object id */
    VEC(const Atom *) inputs;  /* bounds of arrays and loops that the user's routine works out */
    VEC(Clone) clones;
    TestList tests;
    const Value *work; /* of the whole region, in additions; computable */
    int64_t min_work;  /* below which no team forms */
    /* Below which the user's own statements run. From there on the kernel is worth its vectors. */
    int64_t least_work;

    /* The kernel also stands in when no team can run it, so the user's statements need no code. */
    bool stands_alone;

    /* Either the iterations of one loop are shared out as they are, */
    const LoopFacts *facts;
    const ArrayRun *run; /* if that loop, or the nest below, was made from array statements */
    const struct Owners *owners; /* if a layout decides its pieces */
    VEC(struct Interleaving *) interleavings;
    /* or the region is restructured. */
    const struct Schedule *schedule;
} Outline;

/* Works out parameters, clones and work. `variables` gives each object's class, by id. Returns
 * NULL, and says why, if generated code could not reach or declare something. */
Outline *outline_new(Trace *trace, const Variable *variables, const TestList *tests,
                     const PlanOptions *options, Blocker *refusal);

const Parameter *outline_parameter(const Outline *outline, const Object *object);
/* Whether the kernel, run as one piece, does in all cases what a long nest would do. */
bool outline_can_stand_alone(const Outline *outline);
/* Lowers `least_work` for a loop that has vectors only in its kernel. */
void outline_allow_vectors_alone(Outline *outline);
bool outline_has_twins(const Outline *outline);
bool outline_is_rehearsed(const Outline *outline);
/* Whether the user's routine has a name for it. */
bool outline_host_can_name(const Outline *outline, const Object *object);
/* Whether the user's routine can write a value down, and has not hidden the intrinsics in it. */
bool outline_host_can_compute(const Outline *outline, const Value *value);
/* Whether an input comes from the user's routine, rather than from a module that the entry uses. */
bool outline_host_supplies(const Outline *outline, const Atom *input);
bool outline_host_has_intrinsic(const Outline *outline, const char *name);
/* Whether a USE in generated code can bring in a module's symbol. */
bool outline_can_use(const Outline *outline, const Symbol *symbol);
bool outline_can_use_type(const Outline *outline, const DerivedType *type);
bool outline_can_declare(const Outline *outline, const Type *type);
/* Whether a structure that holds it, or if asked the object itself, may not be there. */
bool object_may_be_missing(const Object *object, bool itself);
/* Whether it is an array whose elements need not lie side by side. */
bool object_may_have_gaps(const Object *object);

/* Sees to it that the entry routine has all that the value is made of. */
bool outline_provide(Outline *outline, const Value *value);

/* restructure.c */

/* NULL unless the scheduler has something better for the loop than its facts alone give. */
Outline *outline_restructured(const LoopFacts *facts, const PlanOptions *options);
/* Gives the first of each series of neighbouring parallel nests that can be fused its `fusion`. */
void outline_fuse_neighbours(Arena *arena, FilePlan *plan);
/* Says how a loop of a restructured nest is run. The nest's own loop comes with the status that it
 * would have had otherwise. */
void outline_describe_loop(const Outline *outline, Arena *arena, LoopPlan *plan);

/* array_outline.c */

/* Of a parallel loop whose array statements are better off as loops; or NULL. */
Outline *outline_without_temporaries(const ArrayRequest *request, const PlanOptions *options);
/* NULL unless the scheduler has something for the nest once its array statements are loops. The
 * trace of the outline's run must be discarded too. */
Outline *outline_of_array_nest(const ArrayRequest *request, const PlanOptions *options);
/* Of the longest run of array statements. A refusal's text goes to `arena`. */
Outline *outline_of_arrays(ArrayRequest request, const PlanOptions *options, Arena *arena,
                           Blocker *refusal);

/* The outline of a generated loop, or NULL. */
Outline *outline_of_run(const ArrayRun *run, const PlanOptions *options, Blocker *refusal);

/* chains.c: gives neighbouring innermost loops one outline. Returns the traces that it has made. */
typedef VEC(Trace *) TraceList;
TraceList outline_chain_neighbours(Arena *arena, FilePlan *plan);

/* slices.c: makes serial the loops that a neighbouring nest dwarfs. */
void plan_spare_slices(Arena *arena, FilePlan *plan);

/* describe.c: sets the status, reason and transformations from the plan's outline. */
void plan_describe_parallel(Arena *arena, LoopPlan *plan);

/* gains.c: counts the tests that may well fail, or be slow, for want of facts about callers. */
int outline_hindrances(const Outline *outline);

/* clones.c. Returns why some callee can be neither called nor copied, or NULL. */
const char *outline_choose_clones(Outline *outline);
const Clone *outline_clone(const Outline *outline, const Unit *unit);

/* overlap.c: sets rivals, twins and footprints. Returns why that fails, or NULL. */
const char *outline_find_overlaps(Outline *outline, bool trusted);

/* cost.c: guesses, in additions, that are computable. Empty loops may make them negative. */
const Value *cost_of_loop(const Trace *trace, const Loop *loop);
/* Of the iteration with that index, which is a value fixed before the region. */
const Value *cost_of_iteration(const Trace *trace, const Loop *loop, const Value *index);
/* The most that the sizes of its arrays allow; may be infinite. */
double cost_at_most(const Trace *trace, const Loop *loop);
int64_t cost_threshold(const PlanOptions *options);
/* Whether it is an innermost loop that runs along memory, with nothing that hinders vectors. */
bool loop_suits_vectors(const Trace *trace, const Loop *loop);
/* Whether a DO statement suits vectors, although the user's level of optimization would give it
 * none unless its bounds were constant. */
bool loop_wants_vector_hint(const Trace *trace, const Stmt *stmt);

/* site.c: whether a guard can be put round these siblings. Returns why not, or NULL. */
const char *site_obstacle(const Unit *unit, const Stmt *first, const Stmt *last,
                          const PlanOptions *options);
/* Before which the guard goes: directives that belong to a loop stay with it. */
const Stmt *site_guard_place(const Unit *unit, const Stmt *first);
bool site_follows_compiler_directive(const Unit *unit, const Stmt *loop);
/* After which the guard's jump lands. */
const Stmt *site_resumption_place(const Stmt *last);
/* Before which declarations can go. */
const Stmt *site_declaration_place(const Unit *unit);
bool site_can_declare(const Unit *unit, const PlanOptions *options);
/* The statement whose text ends a statement or construct. */
const Stmt *site_last_text(const Stmt *stmt);

/* annotation.c: returns why plain OpenMP clauses cannot express the outline, or NULL. */
const char *annotation_obstacle(const Outline *outline);
/* Whether a flag that some iterations set is always set to this constant. */
bool variable_is_flag(const Variable *variable, bool *constant);

#endif
