/* What becomes of each loop of a program, and the forms in which that is reported. */
#ifndef KAPOK_REPORT_EXPLANATION_H
#define KAPOK_REPORT_EXPLANATION_H

#include "plan/plan.h"

/* A unit or file that is left as it is. */
typedef struct Skipped {
    Position position;
    const char *reason;
} Skipped;

/* It outlives the plans, but not their trees. */
typedef struct Explanation {
    Arena *arena;
    VEC(const Tree *) trees;
    VEC(LoopPlan) loops;
    VEC(Skipped) skipped;
} Explanation;

/* Adds the file's loops and its unreadable units. */
void explanation_add(Explanation *explanation, const FilePlan *plan);
void explanation_skip(Explanation *explanation, Position position, const char *reason);

const char *explanation_status_name(LoopStatus status);
/* One sentence that counts the loops. */
const char *explanation_summary(const Explanation *explanation);

typedef GString *ExplanationFormat(const Explanation *explanation);
ExplanationFormat explanation_as_text, explanation_as_json;

/* NULL if no format has that name. */
ExplanationFormat *explanation_format(const char *name);

#endif
