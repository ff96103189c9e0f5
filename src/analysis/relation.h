/* Values and contexts as isl sets. Every atom that isl cannot look into is a parameter. */
#ifndef KAPOK_ANALYSIS_RELATION_H
#define KAPOK_ANALYSIS_RELATION_H

#include "analysis/trace.h"

#include <isl/aff.h>
#include <isl/set.h>

typedef enum Answer { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

/* One of two instances that are compared. Atoms deeper than `shared_depth` get parameters of
 * their own for each `copy` other than 0. */
typedef struct Instance {
    int copy, shared_depth;
} Instance;

#define PLAIN ((Instance){0, 0})

/* The context for a new question, with a fresh budget. When that runs out results are NULL. */
isl_ctx *relation_begin(const Trace *trace);

/* An id's user pointer is its atom. */
__isl_give isl_id *relation_id(const Trace *trace, const Atom *atom, Instance instance);
__isl_give isl_pw_aff *relation_value(const Trace *trace, const Value *value, Instance instance);
__isl_give isl_set *relation_condition(const Trace *trace, const Value *condition,
                                       Instance instance);
/* Where the links of `context` below `outer` hold. */
__isl_give isl_set *relation_context(const Trace *trace, const Context *context,
                                     const Context *outer, Instance instance);
/* Where two accesses touch the same element. */
__isl_give isl_set *relation_same_element(const Trace *trace, const Access *left, Instance of_left,
                                          const Access *right, Instance of_right);

/* Where one instance lies in an earlier iteration of the loop than the other, or in another. */
__isl_give isl_set *relation_precedes(const Trace *trace, const Loop *loop, Instance earlier,
                                      Instance later);
__isl_give isl_set *relation_differs(const Trace *trace, const Loop *loop, Instance one,
                                     Instance other);

/* Projects out the parameters of that copy. */
__isl_give isl_set *relation_forget_copy(__isl_take isl_set *set, int copy);

/* The atom of a parameter. */
const Atom *relation_atom_at(__isl_keep isl_set *set, int place);

Answer relation_is_empty(__isl_keep isl_set *set);
bool relation_is_surely_empty(__isl_take isl_set *set);

/* A condition on what is computable before the region which ensures that the set is empty. */
const Value *relation_avoidance(const Trace *trace, __isl_take isl_set *set);

#endif
