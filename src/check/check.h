/* Findings about a program, and the families of rules that make them. */
#ifndef KAPOK_CHECK_CHECK_H
#define KAPOK_CHECK_CHECK_H

#include "analysis/analysis.h"

typedef struct Rule {
    const char *name; /* stable; it begins with the prefix of its family */
    const char *summary;
} Rule;

typedef struct Note {
    Position position;
    const char *message;
} Note;

/* Lists a variable in a clause, and takes it out of the directive's other lists. */
typedef struct Fix {
    const Unit *unit;
    const Stmt *directive; /* NULL if there is no fix */
    const char *clause;    /* up to the variable: "private(" or "reduction(+:" */
    Name variable;
} Fix;

typedef struct Finding {
    const Rule *rule;
    Severity severity; /* an error is proven, a warning is likely */
    Position position;
    const char *message;
    VEC(Note) notes;
    Fix fix;
} Finding;
typedef VEC(Finding *) FindingList;

typedef struct Checker {
    Arena *arena;
    Analysis *analysis;
    FindingList findings;
} Checker;

/* A family is a row in the table of check.c. Either function may be NULL. */
typedef struct RuleFamily {
    const Rule *rules; /* the last has no name */
    void (*check_program)(Checker *checker);
    void (*check_unit)(Checker *checker, const Unit *unit); /* each readable one */
} RuleFamily;

extern const RuleFamily bank_rules, cmf_rules, loop_rules, openmp_rules;

Finding *check_report(Checker *checker, const char *rule, Severity severity, Position position,
                      const char *format, ...) G_GNUC_PRINTF(5, 6);
void check_note(Checker *checker, Finding *finding, Position position, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A name in upper case, for messages. */
const char *check_upper(Checker *checker, const char *name);

/* Which findings are wanted. A pattern is the name of a rule, or its first words. */
typedef struct RuleChoice {
    StringList selected, ignored; /* none selected means all */
    bool warnings_are_errors;
} RuleChoice;

bool rule_pattern_is_known(const char *pattern);

/* Runs every family that has a chosen rule, and adds to the findings. */
void check_program(Checker *checker, const RuleChoice *choice);

/* The findings that are chosen and not silenced, each once, in order of file and line. */
FindingList check_results(const Checker *checker, const RuleChoice *choice);

#endif
