#include "check/check.h"

#include "check/silence.h"

#include <stdlib.h>
#include <string.h>

static void note_unread_units(Checker *checker)
{
    VEC_EACH (unit, checker->analysis->program->units)
        if ((*unit)->unreadable)
            check_report(checker, "source-unchecked", SEVERITY_NOTE, (*unit)->unreadable_at,
                         "this unit is not checked: %s", (*unit)->unreadable);
}

static const RuleFamily source_rules = {
    (const Rule[]){{"source-error", "The source cannot be read as Fortran"},
                   {"source-unchecked", "A unit is left unchecked"},
                   {0}},
    note_unread_units, NULL};

static const RuleFamily *const families[] = {&source_rules, &bank_rules,   &cmf_rules,
                                             &loop_rules,   &openmp_rules, NULL};

static const Rule *find_rule(const char *name)
{
    for (const RuleFamily *const *family = families; *family; family++)
        for (const Rule *rule = (*family)->rules; rule->name; rule++)
            if (g_str_equal(rule->name, name))
                return rule;
    g_assert_not_reached();
}

Finding *check_report(Checker *checker, const char *rule, Severity severity, Position position,
                      const char *format, ...)
{
    Finding *finding = ARENA_NEW(checker->arena, Finding);
    va_list arguments;

    va_start(arguments, format);
    *finding = (Finding){find_rule(rule), severity, position,
                         .message = arena_vprintf(checker->arena, format, arguments)};
    va_end(arguments);
    VEC_PUSH(checker->arena, &checker->findings, finding);
    return finding;
}

void check_note(Checker *checker, Finding *finding, Position position, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Note note = {position, arena_vprintf(checker->arena, format, arguments)};
    va_end(arguments);
    VEC_PUSH(checker->arena, &finding->notes, note);
}

const char *check_upper(Checker *checker, const char *name)
{
    g_autofree char *upper = g_ascii_strup(name, -1);

    return arena_strdup(checker->arena, upper);
}

static bool is_listed(const Rule *rule, StringList patterns)
{
    VEC_EACH (pattern, patterns)
        if (rule_matches(rule, *pattern))
            return true;
    return false;
}

static bool is_chosen(const Rule *rule, const RuleChoice *choice)
{
    return (!choice->selected.count || is_listed(rule, choice->selected)) &&
           !is_listed(rule, choice->ignored);
}

static bool family_is_chosen(const RuleFamily *family, const RuleChoice *choice)
{
    for (const Rule *rule = family->rules; rule->name; rule++)
        if (is_chosen(rule, choice))
            return true;
    return false;
}

bool rule_pattern_is_known(const char *pattern)
{
    for (const RuleFamily *const *family = families; *family; family++)
        if (family_is_chosen(*family, &(RuleChoice){.selected = {&pattern, 1, 1}}))
            return true;
    return false;
}

static void run_family(Checker *checker, const RuleFamily *family)
{
    if (family->check_program)
        family->check_program(checker);
    VEC_EACH (unit, checker->analysis->program->units)
        if (family->check_unit && !(*unit)->unreadable)
            family->check_unit(checker, *unit);
}

void check_program(Checker *checker, const RuleChoice *choice)
{
    for (const RuleFamily *const *family = families; *family; family++)
        if (family_is_chosen(*family, choice))
            run_family(checker, *family);
}

static int compare_places(Position left, Position right)
{
    int order = g_strcmp0(left.file, right.file);

    return order                     ? order
           : left.line != right.line ? left.line - right.line
                                     : left.column - right.column;
}

/* Of findings of one rule at one place, the gravest comes first. */
static gint compare_findings(gconstpointer left_item, gconstpointer right_item, gpointer unused)
{
    const Finding *left = *(Finding *const *)left_item, *right = *(Finding *const *)right_item;
    int order = compare_places(left->position, right->position);

    (void)unused;
    order = order ? order : strcmp(left->rule->name, right->rule->name);
    return order ? order : (int)right->severity - (int)left->severity;
}

static bool repeats(const Finding *finding, const Finding *earlier)
{
    return finding->rule == earlier->rule && !compare_places(finding->position, earlier->position);
}

FindingList check_results(const Checker *checker, const RuleChoice *choice)
{
    g_autoptr(GHashTable) files = silence_new_cache();
    FindingList all = checker->findings, results = {0};

    if (all.count)
        g_qsort_with_data(all.items, all.count, sizeof(Finding *), compare_findings, NULL);
    VEC_EACH (each, all) {
        Finding *finding = *each;
        if (!is_chosen(finding->rule, choice) || (each > all.items && repeats(finding, each[-1])) ||
            silence_covers(files, finding))
            continue;
        if (choice->warnings_are_errors && finding->severity == SEVERITY_WARNING)
            finding->severity = SEVERITY_ERROR;
        VEC_PUSH(checker->arena, &results, finding);
    }
    return results;
}
