#include "plan/suggest.h"

#include "syntax/directive.h"

#include <string.h>

/* Shorter than a line of either form. */
enum { DIRECTIVE_WIDTH = 72 };

typedef struct Asking {
    Arena *arena;
    const LoopPlan *plan;
    Advice *supposed;
    StringList names[CURE_COUNT], calls;
    bool assumes; /* that conditions fixed before the loop switch its obstacles off */
} Asking;

static void add_once(Arena *arena, StringList *names, const char *name)
{
    VEC_EACH (known, *names)
        if (g_str_equal(*known, name))
            return;
    VEC_PUSH(arena, names, name);
}

/* The variable as a directive in the loop could name it; NULL if only callees can. */
static const Expr *name_in_loop(const Asking *asking, const Object *object)
{
    Name name = object->designator && !object->path ? object->designator->name : object->root->name;
    Symbol *symbol = name ? scope_lookup(asking->plan->unit->scope, name) : NULL;

    if (object->path || !symbol || symbol->kind != SYMBOL_VARIABLE ||
        !symbols_overlap(symbol, object->root))
        return NULL;
    Expr *expr = ARENA_NEW(asking->arena, Expr);
    *expr = (Expr){.kind = EXPR_NAME, .name = name, .symbol = symbol, .rank = symbol->rank};
    return expr;
}

static bool has_known_subscripts(const Access *access)
{
    VEC_EACH (subscript, access->subscripts)
        if (!value_is_affine(*subscript, 0))
            return false;
    return access->expr && access->subscripts.count;
}

static bool tells_unseen_code_its_index(const LoopFacts *facts)
{
    VEC_EACH (call, facts->trace->calls)
        VEC_EACH (argument, (*call)->expr->args)
            if (!(*call)->callee && *argument && (*argument)->kind == EXPR_NAME &&
                (*argument)->symbol == facts->loop->variable->root)
                return true;
    return false;
}

/* Code without source is taken to change all its arguments, so their blockers say little. If it
 * gets the same part of one in every iteration, and not the index, that is its input or scratch. */
static Cure choose_cure(const LoopFacts *facts, const Blocker *blocker)
{
    bool seen = false, unseen = false;

    if (blocker->cure == CURE_NONE || blocker->cure == CURE_REGROUP)
        return blocker->cure;
    bool fixed = object_looks_like_scratch(facts, blocker->object);
    VEC_EACH (access, blocker->object->accesses) {
        seen |= (*access)->writes && (*access)->expr;
        unseen |= (*access)->writes && !(*access)->expr;
    }
    if (unseen)
        return fixed && seen ? CURE_SCRATCH
               : object_is_scalar(blocker->object) || (fixed && !tells_unseen_code_its_index(facts))
                   ? CURE_UNSEEN
                   : CURE_INDEPENDENT;
    if (blocker->sink && blocker->object->read && blocker->object->accesses.items[0]->writes &&
        fixed)
        return CURE_SCRATCH;
    /* What a loop only writes is its result. */
    return blocker->cure == CURE_UNUSED && !blocker->object->read ? CURE_INDEPENDENT
                                                                  : blocker->cure;
}

/* Returns why no directive should answer the blocker, or NULL. Where subscripts are seen to meet
 * and only conditions are in doubt, as in a pivoting sweep, the dependence is nearly always real.
 */
static const char *answer(Asking *asking, const LoopFacts *facts, const Blocker *blocker)
{
    Cure cure = choose_cure(facts, blocker);

    if (cure == CURE_NONE)
        return blocker->reason;
    /* Under a directive such a scalar is copied wherever that matters. */
    if (cure == CURE_UNSEEN && object_is_scalar(blocker->object))
        return NULL;
    if (cure == CURE_INDEPENDENT && blocker->sink && has_known_subscripts(blocker->source) &&
        has_known_subscripts(blocker->sink))
        return arena_printf(
            asking->arena, "the subscripts of %s meet, unless conditions keep the statements apart",
            object_name(asking->arena, blocker->object));
    add_once(asking->arena, &asking->names[cure], object_name(asking->arena, blocker->object));
    if (cure == CURE_INDEPENDENT)
        return NULL;
    Claim claim = {cure == CURE_REGROUP ? CLAIM_REDUCTION : CLAIM_PRIVATE,
                   name_in_loop(asking, blocker->object), asking->supposed->parallel};
    VEC_PUSH(asking->arena, &asking->supposed->claims, claim);
    return claim.expr ? NULL
                      : arena_printf(asking->arena, "a directive in the loop cannot name %s",
                                     object_name(asking->arena, blocker->object));
}

static void note_foreign_calls(Asking *asking, const Trace *trace)
{
    VEC_EACH (call, trace->calls) {
        const Symbol *symbol = (*call)->callee ? NULL : (*call)->expr->symbol;
        g_autofree char *name = symbol ? g_ascii_strup(symbol->name, -1) : NULL;
        if (name && !(*call)->reads_banks)
            add_once(asking->arena, &asking->calls, arena_strdup(asking->arena, name));
    }
}

/* `question` has one %s, for "A, B and C". */
static void ask(const Asking *asking, Suggestion *suggestion, const char *question,
                StringList names)
{
    g_autoptr(GString) list = g_string_new(NULL), text = g_string_new(question);

    for (int i = 0; i < names.count; i++)
        g_string_append_printf(list, "%s%s",
                               !i                    ? ""
                               : i + 1 < names.count ? ", "
                                                     : " and ",
                               names.items[i]);
    g_string_replace(text, "%s", list->str, 1);
    if (names.count)
        VEC_PUSH(asking->arena, &suggestion->questions, arena_strdup(asking->arena, text->str));
}

/* A long list takes several directives, since lists add up. */
static void list(const Asking *asking, Suggestion *suggestion, const char *keyword,
                 StringList names)
{
    const char *line = NULL;

    VEC_EACH (name, names) {
        bool fits = line && strlen(line) + strlen(", ") + strlen(*name) <= DIRECTIVE_WIDTH;
        line = fits ? arena_printf(asking->arena, "%s, %s", line, *name)
                    : arena_printf(asking->arena, "%s %s", keyword, *name);
        suggestion->directives.count -= fits;
        VEC_PUSH(asking->arena, &suggestion->directives, line);
    }
}

static Suggestion put_questions(Asking *asking)
{
    Arena *arena = asking->arena;
    const Stmt *loop = asking->plan->loop;
    const char *sentinel =
        asking->plan->unit->tree->source->form == FORM_FREE ? "!CSRD$ " : "CSRD$";
    Suggestion suggestion = {0};
    StringList private = {0};

    ask(asking, &suggestion, "May %s be called from several threads at once?", asking->calls);
    ask(asking, &suggestion,
        "Does each iteration keep to elements of %s that no other iteration changes?",
        asking->names[CURE_INDEPENDENT]);
    ask(asking, &suggestion,
        "Does each iteration set all that it reads of %s, and is none of that needed afterwards?",
        asking->names[CURE_SCRATCH]);
    ask(asking, &suggestion, "Is nothing that the loop leaves in %s needed afterwards?",
        asking->names[CURE_UNUSED]);
    ask(asking, &suggestion, "Do the calls only read %s, or else use as scratch what they change?",
        asking->names[CURE_UNSEEN]);
    ask(asking, &suggestion, "May the last digits of %s change, as terms are regrouped?",
        asking->names[CURE_REGROUP]);
    for (Cure cure = CURE_SCRATCH; cure <= CURE_UNUSED; cure++)
        VEC_EACH (name, asking->names[cure])
            add_once(arena, &private, *name);
    list(asking, &suggestion, arena_printf(arena, "%sPRIVATE", sentinel), private);
    list(asking, &suggestion, arena_printf(arena, "%sFIRSTVALUE", sentinel),
         asking->names[CURE_UNSEEN]);
    list(asking, &suggestion, arena_printf(arena, "%sREDUCTION", sentinel),
         asking->names[CURE_REGROUP]);
    suggestion.goes_before = !suggestion.directives.count;
    if (suggestion.goes_before && suggestion.questions.count)
        VEC_PUSH(arena, &suggestion.directives, arena_printf(arena, "%sPARALLEL", sentinel));
    if (asking->assumes && suggestion.directives.count)
        VEC_PUSH(arena, &suggestion.questions,
                 "Are the flags off that make it print or stop? If not, it stays serial.");
    suggestion.line =
        suggestion.goes_before ? stmt_position(loop).line : loop->source->origin.last_line;
    return suggestion;
}

/* A loop of time steps seldom does. */
static bool uses_index(const LoopFacts *facts)
{
    VEC_EACH (access, facts->loop->variable->accesses)
        if (!(*access)->writes)
            return true;
    return facts->trace->inductions.count > 0;
}

/* CSRD$PARALLEL, at the place of the loop. */
static const Stmt *supposed_directive(Arena *arena, const Stmt *loop)
{
    Directive *directive = ARENA_NEW(arena, Directive);
    Stmt *stmt = ARENA_NEW(arena, Stmt);

    *directive = (Directive){.dialect = DIALECT_CSRD, .name = "parallel"};
    *stmt = (Stmt){.kind = STMT_DIRECTIVE, .source = loop->source, .directive = directive};
    return stmt;
}

Suggestion suggest_directives(Analysis *analysis, Arena *arena, const LoopPlan *plan,
                              FactOptions options, Advice *supposed)
{
    Asking asking = {arena, plan, .supposed = supposed};
    Advice known = advice_for_loop(arena, plan->unit, plan->loop);
    const char *hindrance = NULL;

    if (known.serial || known.parallel || known.faulty || !plan->loop->source)
        return (Suggestion){0};
    *supposed = known;
    supposed->parallel = supposed->calls = known.calls = supposed_directive(arena, plan->loop);
    options.supposed = &known;
    options.exhaustive = true;
    LoopFacts *facts = facts_of_loop(analysis, arena_new(), plan->unit, plan->loop, options);
    VEC_EACH (blocker, facts->blockers)
        hindrance = hindrance ? hindrance : answer(&asking, facts, blocker);
    if (!hindrance && facts->loop && !uses_index(facts))
        hindrance = "its iterations are all alike, so each must build on the last";
    hindrance = hindrance ? arena_strdup(arena, hindrance) : NULL;
    note_foreign_calls(&asking, facts->trace);
    asking.assumes = facts->trace->assumptions.count > 0;
    trace_discard(facts->trace);
    return hindrance ? (Suggestion){.hindrance = hindrance} : put_questions(&asking);
}
