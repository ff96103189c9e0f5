/* Array statements as steps, each of which does one scalar thing at every position of a space.
 * Private to this folder. */
#ifndef KAPOK_ARRAYS_STEPS_H
#define KAPOK_ARRAYS_STEPS_H

#include "arrays/make.h"
#include "arrays/run.h"

/* Extents that must be equal, as those of a statement's operands must, form one tree. */
typedef struct AxisExtent {
    Expr *expr;
    const Value *value;
    double most; /* that declarations allow; may be infinite */
    struct AxisExtent *parent;
} AxisExtent;

/* Positions count from 1 along each axis. The outermost loop runs along the axis `cut`. */
typedef struct Space {
    int rank, cut;
    AxisExtent *extents[MAX_RANK];
    unsigned serial; /* bit a: a LAYOUT keeps axis a of an operand in one piece */
} Space;

/* Sets `position` to `from` + `amount`, wrapped round or, with `inside`, kept within the extent. */
typedef struct Shift {
    const Symbol *position, *inside;
    Expr *from, *amount;
    Expr *definition; /* of `amount`, unless that is a constant */
    Expr *total;      /* of this shift and those that `from` comes from */
    AxisExtent *extent;
    int axis;
} Shift;

typedef struct Mention {
    const Symbol *root;
    Expr *expr;
    bool writes;
    bool reaches_further; /* a procedure may take the element for the start of an array */
} Mention;

typedef enum StepKind {
    STEP_ELEMENTS,
    STEP_SCALAR, /* an assignment that every slice repeats */
    STEP_OPEN,   /* the user's DO or IF, likewise */
    STEP_OTHERWISE,
    STEP_CLOSE,
} StepKind;

typedef struct Step {
    StepKind kind;
    const Stmt *origin;
    Space space;
    Expr *mask, *test;    /* both must hold, where they are given */
    Expr *target, *value; /* without a target, the value is a call */
    VEC(Shift) shifts;
    VEC(Mention) mentions;
    Expr *repeats; /* a guess */
    /* It keeps a loop to itself: it cannot use vectors, or it calls the math library and must meet
     * the elements in the groups that the compiler's own loop would. */
    bool alone, calls_math;
    bool opens_group;
    int summed_axis;  /* along which it reduces, if that is not the first */
    int group, phase; /* the steps of a group share their loops */
} Step;

/* Until it is given storage it has a subscript for each axis of its space. */
typedef struct Temporary {
    Symbol *symbol;
    Space space;
} Temporary;

typedef struct Lowering {
    Maker maker;
    const ArrayRequest *request;
    Trace *probe; /* compares subscripts and extents */
    VEC(AxisExtent *) extents;
    AxisExtent *cut;
    SymbolList givens;
    ExprList invariants; /* that the run must not change */
    VEC(Step *) steps;
    VEC(Temporary) temporaries;
    ArrayRun *run;
    const char *refusal;
    bool in_place; /* one statement inside a loop of the user's: no axis is cut */

    /* Of the statement in hand */
    const Stmt *origin;
    const Symbol *target;
    SubstitutionList substitutions; /* for the variables of a FORALL */
    Expr *repeats;
    bool may_hoist; /* nothing has been stored yet, so the user's routine can work scalars out */

    /* Of the loop */
    Symbol *slice, *strip_base;
    Expr *offsets[MAX_RANK]; /* where given, a loop counts through its positions plus this */
} Lowering;

/* traits.c: what expressions are like. */
bool type_is_simple(const Type *type);
bool expr_is_intrinsic(const Expr *expr, const char *name);
bool expr_mentions(const Expr *expr, const Symbol *symbol);
/* Whether it calls a procedure or works on arrays. */
bool expr_is_heavy(const Expr *expr);
/* Whether it may be evaluated in another place, and twice. */
bool expr_is_movable(const Expr *expr);
bool expr_calls_procedure(const Expr *expr);
bool expr_calls_math(const Expr *expr);
/* Whether it might round otherwise if the variable were a constant. */
bool expr_rounds_by(const Expr *expr, const Symbol *variable);
/* Whether the compiler may work it out itself, and round otherwise than the program would. */
bool expr_is_folded_inexactly(const Expr *expr);
/* Whether the compiler stores a part of it in an array of its own. */
bool expr_needs_temporary(const Expr *expr);
double expr_cost(const Expr *expr);
/* The DIM argument from 0, or `absent` if there is none; NO_AXIS unless it is constant. */
enum { NO_AXIS = -1 };
int expr_axis(const Expr *call, int absent);

/* lowering.c */
void lowering_begin(Lowering *lowering, const ArrayRequest *request, Arena *arena);
/* Returns the run if it is to be kept; else frees the arena. */
ArrayRun *lowering_end(Lowering *lowering, bool keeps_run);
/* Keeps the first reason; returns false. */
bool lowering_refuse(Lowering *lowering, const char *reason);
void lowering_note(Lowering *lowering, const char *transformation);
/* The positions along the first `rank` axes. */
ExprList lowering_positions(const Lowering *lowering, int rank);
bool lowering_depends_on_position(const Lowering *lowering, const Expr *expr);
Step *lowering_new_step(const Lowering *lowering, StepKind kind, const Space *space);
/* Notes what the step mentions, and appends it. */
void lowering_add(Lowering *lowering, Step *step);
/* The same for a store, whose value goes through a temporary if the target overlaps it. */
void lowering_add_store(Lowering *lowering, Step *step);
/* Returns its element at the positions of the space. */
Expr *lowering_temporary(Lowering *lowering, const char *name, const Type *type,
                         const Space *space);
/* A variable that starts with that value, which the user's routine works out. */
Expr *lowering_given(Lowering *lowering, const char *name, const Type *type, const Expr *value);
/* A cheap scalar integer, as an index. */
Expr *lowering_index(Lowering *lowering, const Expr *expr);

/* shapes.c */
AxisExtent *extent_root(AxisExtent *extent);
/* Of the range, whose step may be NULL. */
AxisExtent *shape_of_range(Lowering *lowering, const Expr *first, const Expr *last,
                           const Expr *step);
/* Sets the rank and extents. Fails, with a refusal, unless the expression can be lowered. */
bool shape_of(Lowering *lowering, const Expr *expr, Space *space);
/* Requires an operand to have the shape of `space`, which it sets if that has no rank yet. */
bool shape_conform(Lowering *lowering, const Expr *operand, Space *space);
/* Bit i: the variable of control i runs along a serial axis of the target. */
unsigned shape_serial_controls(const Expr *target, const ExprList *controls);
/* Sets `cut` so that it suits the statements before; fails if none does. */
bool shape_choose_cut(Lowering *lowering, Space *space, bool keeps_order);
/* The part of a designator that has its rank: a whole array, or a section. */
const Expr *shape_ranked_part(const Expr *designator);
Expr *shape_bound(Lowering *lowering, const Expr *array, int dimension, bool upper);

/* sizes.c: the most elements that a dimension is expected to have; may be infinite. */
double size_of_dimension(Analysis *analysis, const Symbol *array, int dimension);

/* elements.c */
/* The element of an expression at those positions; what it needs first is added before `step`. */
Expr *element_of(Lowering *lowering, Step *step, const Expr *expr, const ExprList *positions);
/* The value at a position of a range, whose step may be NULL. */
Expr *element_of_range(Lowering *lowering, Expr *first, const Expr *step, Expr *position);
/* The space of a temporary that holds `expr` and that `step` reads at those positions. */
bool element_space(Lowering *lowering, const Step *step, const Expr *expr,
                   const ExprList *positions, Space *space);

/* reductions.c */
bool reduction_is_known(const Expr *expr);
/* Of the arrays that it reduces. */
bool reduction_shape(Lowering *lowering, const Expr *call, Space *space);
Expr *reduction_along_axis(Lowering *lowering, const Step *step, const Expr *call,
                           const ExprList *positions);
/* Whether it is a scalar assignment from whole reductions; and its steps and sequel. */
bool reduction_is_statement(const Stmt *stmt);
void reduction_lower(Lowering *lowering, const Stmt *stmt);

/* statements.c */
/* The action of a one-line IF, or else the statement. */
const Stmt *statement_action(const Stmt *stmt);
bool statement_is_scalar(const Stmt *stmt);
/* Whether directives speak of it, so that it must be planned as it is written. */
bool loop_has_advice(const Unit *unit, const Stmt *loop);
void statement_lower(Lowering *lowering, const Stmt *stmt);

/* fusion.c */
/* Whether one position of a step may touch what another position of the other writes. */
bool fusion_conflicts(Lowering *lowering, const Step *one, const Step *other);
/* Whether two mentions name the same element at every position. */
bool fusion_names_one_element(Lowering *lowering, const Step *one, const Mention *its,
                              const Step *other, const Mention *others);
void fusion_choose_phases(Lowering *lowering);
bool fusion_is_elementwise(Lowering *lowering);
void fusion_choose_groups(Lowering *lowering);

/* temporaries.c */
/* Makes temporaries of the user's arrays that nothing reads from `next` on. */
void temporaries_contract(Lowering *lowering, const Stmt *next);
void temporaries_allot(Lowering *lowering);

/* nests.c */
void nest_choose_slices(Lowering *lowering);
/* The loop over all slices. */
Stmt *nest_of_steps(Lowering *lowering);
/* The loops of steps that are lowered in place. */
void nest_add_steps(Lowering *lowering, Sequence *body);
/* The parts of a nest: the loop, with `width` positions in an iteration if that is not 0; the IF
 * for a phase; the amounts of shifts; one shift; and a step's loops for a slice whose position is
 * set. */
Sequence nest_open(Lowering *lowering, int width, Stmt **loop);
Sequence nest_open_phase(const Lowering *lowering, Sequence *body, int phase);
void nest_add_amounts(Sequence *body, const Step *step);
void nest_add_shift(Sequence *body, const Shift *shift, bool at_edge);
void nest_add_slice(Lowering *lowering, Sequence *body, const Step *step);

/* sweep.c: another loop for steps that are in two phases. */
bool sweep_is_possible(const Lowering *lowering);
Stmt *sweep_nest(Lowering *lowering);

/* proof.c */
/* The statement that follows the loop. */
const Stmt *run_successor(const ArrayRun *run);
/* Sets the facts of the run. */
LoopFacts *proof_of_nest(Lowering *lowering, Stmt *loop);
/* Refuses iterations that pass values on to each other. */
/* Steps are ordered by the names in them, so an EQUIVALENCE among those is refused. */
void proof_check_names(Lowering *lowering);
void proof_check_variables(Lowering *lowering);
void proof_add_requirements(Lowering *lowering);

/* copies.c */
/* Puts the controls of a FORALL or DO CONCURRENT in the order of the first target's subscripts. */
ExprList concurrent_order(Arena *arena, const Stmt *stmt);
/* Whether it is a FORALL of one reduction, which reads nothing of its target. */
bool concurrent_suits_forall(const Stmt *stmt);
/* A copy of a DO; or DO loops that do what a DO CONCURRENT or such a FORALL does, and if `deep`
 * what those inside it do. It may come with a refusal. */
Stmt *copy_of_nest(Lowering *lowering, const Stmt *stmt, bool deep);

#endif
