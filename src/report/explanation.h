/* What becomes of each loop of a program, and the forms in which that is reported. */
#ifndef KAPOK_REPORT_EXPLANATION_H
#define KAPOK_REPORT_EXPLANATION_H

#include "plan/plan.h"

/* A unit or file that is left as it is. */
typedef struct Skipped {
    Position position;
    const char *reason;
} Skipped;

typedef struct ExplainedFile {
    const SourceFile *source;
    const char *generated; /* NULL if it is unchanged, or its code is not to be shown */
    int first_loop, loop_count;
    const char *pictures; /* of its layouts, in HTML; set with `shows_code` */
} ExplainedFile;

typedef struct ProjectionFile {
    const char *name, *text;
} ProjectionFile;

/* It outlives the plans, but not their trees. */
typedef struct Explanation {
    Arena *arena;
    bool shows_code, wants_projections;
    int processors;                /* that pictures of layouts assume */
    GHashTable *names;             /* by path, what to call a file in its place; or NULL */
    const struct Profile *profile; /* or NULL */
    VEC(ProjectionFile) projections;
    VEC(ExplainedFile) files;
    VEC(LoopPlan) loops;
    StringList pictures; /* for each loop, of its tiles; set with `shows_code` */
    VEC(Skipped) skipped;
} Explanation;

/* Adds the file's loops and its unreadable units. */
void explanation_add(Explanation *explanation, const FilePlan *plan, const char *generated);
void explanation_skip(Explanation *explanation, Position position, const char *reason);

/* The position, with its file as the report names it. */
Position explanation_place(const Explanation *explanation, Position position);
int explanation_last_line(const LoopPlan *loop);
/* Whether its dependence runs between different lines. */
bool explanation_has_two_ends(const LoopPlan *loop);
/* Says where the loop's suggested directives go. */
const char *explanation_instruction(const Explanation *explanation, const LoopPlan *loop);

const char *explanation_status_name(LoopStatus status);
/* One sentence that counts the loops. */
const char *explanation_summary(const Explanation *explanation);

typedef GString *ExplanationFormat(const Explanation *explanation);
ExplanationFormat explanation_as_text, explanation_as_json, explanation_as_html;

/* NULL if no format has that name. */
ExplanationFormat *explanation_format(const char *name);

#endif
