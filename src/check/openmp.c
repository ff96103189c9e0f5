/* OpenMP: the form of its directives, THREADPRIVATE, and the search of each routine for races. */
#include "check/openmp.h"

#include <string.h>

enum { CARD_COLUMNS = 80 };

static const Rule rules[] = {
    {"omp-syntax", "An OpenMP directive cannot be read"},
    {"omp-truncated", "An OpenMP directive runs past the last column"},
    {"omp-structure", "An OpenMP construct is never closed, or lacks its loop"},
    {"omp-threadprivate", "A COMMON block is THREADPRIVATE in only some units"},
    {"omp-race", "Threads use one element without order, and one of them writes it"},
    {"omp-task-race", "A task uses an element without order, and one of the uses writes it"},
    {"omp-simd-dependence", "The iterations of a SIMD loop depend on each other"},
    {"omp-saved-variable", "Threads share a saved variable of a routine that they call"},
    {"omp-missing-clause", "A race that PRIVATE, LASTPRIVATE or REDUCTION would end"},
    {"omp-private-undefined", "A private copy is read before it has a value"},
    {"omp-private-lost", "A value that was given to a private copy is needed afterwards"},
    {"omp-wrong-reduction", "A variable is not updated with the operator of its REDUCTION"},
    {0},
};

/* Form */

/* A card's number, a comment and the "&" of a line that suits both forms may stand there. */
static bool loses_text(const char *line, int limit)
{
    int length = (int)strcspn(line + 1, "!\r\n") + 1;

    while (length > limit && strchr(" \t&", line[length - 1]))
        length--;
    if (length <= limit)
        return false;
    g_autofree char *rest = g_strndup(line + limit, length - limit);
    return length > CARD_COLUMNS || !g_regex_match_simple("^[\\w .]*\\d\\d$", rest, G_REGEX_RAW, 0);
}

static bool check_columns(Checker *checker, const SourceFile *source, const Stmt *stmt)
{
    VEC_EACH (segment, stmt->source->segments) {
        Position at = segment->position;
        if (source->form != FORM_FIXED || source->line_length <= FIXED_MARGIN || !at.line_text ||
            !loses_text(at.line_text, source->line_length))
            continue;
        at.column = source->line_length + 1;
        check_report(checker, "omp-truncated", SEVERITY_ERROR, at,
                     "the compiler reads nothing of this directive beyond column %d",
                     source->line_length);
        return false;
    }
    return true;
}

/* Returns whether every directive is whole and in place. */
static bool check_form(Checker *checker, const Unit *unit, const Constructs *constructs)
{
    bool sound = !constructs->faulty;

    VEC_EACH (each, unit->statements) {
        const Stmt *stmt = *each;
        const Directive *directive = stmt->directive;
        const char *fault = constructs->by_index[stmt->index].fault;
        if (!directive || directive->dialect != DIALECT_OPENMP)
            continue;
        if (!check_columns(checker, unit->tree->source, stmt))
            sound = false;
        else if (directive->error)
            check_report(checker, "omp-syntax", SEVERITY_WARNING, directive->error_at,
                         "%s; this unit is not searched for races", directive->error);
        else if (fault)
            check_report(checker, "omp-structure", SEVERITY_ERROR, stmt_position(stmt), "%s: %s",
                         check_upper(checker, directive->name), fault);
    }
    return sound;
}

/* THREADPRIVATE */

static bool may_be_linked(const Unit *one, const Unit *other, bool several_programs)
{
    g_autofree char *here = g_path_get_dirname(one->tree->source->path);
    g_autofree char *there = g_path_get_dirname(other->tree->source->path);

    return !several_programs || g_str_equal(here, there);
}

/* The unit's THREADPRIVATE for the block, or NULL. */
static const Stmt *threadprivate_in(const Unit *unit, const Storage *block)
{
    VEC_EACH (stmt, unit->statements) {
        const Directive *directive = (*stmt)->directive;
        if (!directive || !directive_is(directive, DIALECT_OPENMP, "threadprivate"))
            continue;
        VEC_EACH (clause, directive->clauses)
            VEC_EACH (item, clause->items)
                if (*item && (*item)->kind == EXPR_COMMON_BLOCK && (*item)->name == block->name)
                    return *stmt;
    }
    return NULL;
}

static void check_block(Checker *checker, const Storage *block, bool several_programs)
{
    SymbolList with = {0}, without = {0};

    VEC_EACH (member, block->members) {
        const Unit *unit = (*member)->unit;
        if (!unit->unreadable && (member == block->members.items || member[-1]->unit != unit))
            VEC_PUSH(checker->arena, threadprivate_in(unit, block) ? &with : &without, *member);
    }
    VEC_EACH (plain, without)
        VEC_EACH (private, with) {
            const Unit *unit = (*private)->unit;
            if (!may_be_linked((*plain)->unit, unit, several_programs))
                continue;
            Finding *finding =
                check_report(checker, "omp-threadprivate", SEVERITY_ERROR, (*plain)->position,
                             "/%s/ is not THREADPRIVATE in %s", check_upper(checker, block->name),
                             check_upper(checker, (*plain)->unit->name));
            check_note(checker, finding, stmt_position(threadprivate_in(unit, block)),
                       "but it is in %s", check_upper(checker, unit->name));
            break;
        }
}

static void check_threadprivate(Checker *checker)
{
    const Program *program = checker->analysis->program;
    int programs = 0;

    VEC_EACH (unit, program->units)
        programs += (*unit)->kind == UNIT_PROGRAM;
    VEC_EACH (block, program->commons)
        if ((*block)->threadprivate)
            check_block(checker, *block, programs > 1);
}

/* Races */

static bool is_saved_in_callee(const Inspection *inspection, const Object *object)
{
    const Unit *unit = object->root->unit;

    return unit && unit != inspection->unit && unit != inspection->unit->host &&
           (unit->kind == UNIT_SUBROUTINE || unit->kind == UNIT_FUNCTION) &&
           !(object->root->storage && object->root->storage->common);
}

/* Returns whether there was a race to report. */
static bool report_race(const Inspection *inspection, const Region *region, const Race *race,
                        const char *rule)
{
    Checker *checker = inspection->checker;

    if (!race->certainty)
        return false;
    const Object *object = race->meeting.first->object;
    const char *name = object_name(checker->arena, object);
    bool saved = is_saved_in_callee(inspection, object);
    Fix fix =
        g_str_equal(rule, "omp-task-race") ? (Fix){0} : clauses_mend_race(inspection, region, race);
    const char *headline = arena_printf(
        checker->arena, "%s%s %s %s%s", race->certainty == MEET_PROVEN ? "" : "likely ",
        region->leaf == LEAF_SIMD ? "dependence" : "race",
        region->leaf == LEAF_SIMD ? "through" : "on", saved ? "the saved variable " : "", name);
    Finding *finding = meeting_report(checker, &race->meeting,
                                      saved           ? "omp-saved-variable"
                                      : fix.directive ? "omp-missing-clause"
                                                      : rule,
                                      certainty_severity(race->certainty), headline);
    finding->fix = fix;
    if (region->construct && !fix.directive)
        check_note(checker, finding, stmt_position(region->construct->directive),
                   region->leaf == LEAF_TEAMS ? "the teams of this league share %s"
                                              : "this construct shares %s",
                   name);
    return true;
}

/* A routine's worksharing and tasks outside any team of its own bind to that of its caller. */
static bool is_orphan(const Inspection *inspection, const Region *region)
{
    return inspection->unit->kind != UNIT_PROGRAM && !region_team(region)->parent;
}

static bool search_region(const Inspection *inspection, const Region *region, const Object *object)
{
    const Trace *trace = inspection->trace;
    AccessList accesses = accesses_shared_in(trace, object, region);
    const Symbol *root = object->root;
    Race race = race_new();

    if (!accesses.count)
        return false;
    if (region->leaf == LEAF_SIMD) {
        race_among_lanes(trace, region, object, &race);
        return report_race(inspection, region, &race, "omp-simd-dependence");
    }
    if (region->leaf & LEAVES_OF_TEAM)
        race_among_threads(trace, region, accesses, &race);
    else if (region->leaf == LEAF_TASKLOOP ||
             (is_orphan(inspection, region) && !object->owner && (root->is_static || root->dummy)))
        race_among_iterations(trace, region, accesses, &race);
    if (region->leaf == LEAF_DO && root->dummy)
        race.certainty = MIN(race.certainty, MEET_LIKELY);
    return report_race(inspection, region, &race, "omp-race");
}

static bool search_tasks(const Inspection *inspection, const Region *team, const Object *object)
{
    Race race = race_new();

    if (!object->written || object->root->is_volatile || object_is_threadprivate(object))
        return false;
    race_among_tasks(inspection->trace, team, object, &race);
    return report_race(inspection, team, &race, "omp-task-race");
}

/* An object is reported once for each outermost construct. */
static void search_object(const Inspection *inspection, const Object *object)
{
    const Region *reported = NULL, *searched = NULL;

    VEC_EACH (event, inspection->trace->events) {
        const Region *region = event->region, *team = region_team(region);
        if (event->kind != EVENT_REGION || (reported && region_contains(reported, region)))
            continue;
        if (region->leaf & (LEAVES_OF_TEAM | LEAF_TASKLOOP | LEAF_DO | LEAF_SIMD) &&
            search_region(inspection, region, object))
            reported = region;
        if (region->leaf == LEAF_TASK && team != searched &&
            (team->leaf == LEAF_PARALLEL || is_orphan(inspection, region))) {
            searched = team;
            reported = search_tasks(inspection, team, object) ? team : reported;
        }
    }
}

static bool has_executable_construct(const Unit *unit, const Constructs *constructs)
{
    for (int index = 0; index < unit->statements.count; index++)
        if (constructs->by_index[index].leaves)
            return true;
    return false;
}

static void check_unit(Checker *checker, const Unit *unit)
{
    const Constructs *constructs = constructs_of(checker->analysis, unit);

    if (!constructs->any || !check_form(checker, unit, constructs) ||
        !has_executable_construct(unit, constructs))
        return;
    Arena *arena = arena_new();
    Trace *trace =
        trace_region(checker->analysis, arena,
                     (TraceRequest){unit, unit->body, .whole_routine = true, .tolerant = true,
                                    .keeps_statics = true, .follows_openmp = true});
    Inspection inspection = {checker, unit, trace};
    if (!trace->settled)
        check_report(checker, "source-unchecked", SEVERITY_NOTE, stmt_position(unit->body),
                     "this unit is too intricate to be searched for races");
    for (int i = 0; trace->settled && i < trace->objects.count; i++)
        search_object(&inspection, trace->objects.items[i]);
    VEC_EACH (event, trace->events)
        if (trace->settled && event->kind == EVENT_REGION && !event->region->call)
            clauses_check(&inspection, event->region);
    trace_free(trace);
    arena_free(arena);
}

const RuleFamily openmp_rules = {rules, check_threadprivate, check_unit};
