#include "analysis/advice.h"

#include "analysis/flow.h"
#include "analysis/summary.h"
#include "syntax/directive.h"

typedef enum Saying {
    SAYS_PARALLEL = 1 << 0,
    SAYS_CALLS = 1 << 1,
    SAYS_VECTOR = 1 << 2,
    SAYS_SERIAL = 1 << 3,
    SAYS_NOT_SERIAL = 1 << 4,
    REACHES_OUTWARD = 1 << 5, /* to the loops round the next one */
    REACHES_INWARD = 1 << 6,

    SAYS_DOALL = SAYS_PARALLEL | SAYS_CALLS,
} Saying;

typedef struct DirectiveMeaning {
    const char *name;
    Dialect dialect;
    AdvicePlace place;
    Saying says;
    const char *word; /* that it must have in parentheses, or NULL */
} DirectiveMeaning;

static const DirectiveMeaning directives[] = {
    {"parallel", DIALECT_CSRD, ADVICE_BEFORE_LOOP, SAYS_DOALL, NULL},
    {"serial", DIALECT_CSRD, ADVICE_BEFORE_LOOP, SAYS_SERIAL, NULL},
    {"private", DIALECT_CSRD, ADVICE_INSIDE_LOOP, SAYS_DOALL, NULL},
    {"firstvalue", DIALECT_CSRD, ADVICE_INSIDE_LOOP, SAYS_DOALL, NULL},
    {"lastvalue", DIALECT_CSRD, ADVICE_INSIDE_LOOP, SAYS_DOALL, NULL},
    {"reduction", DIALECT_CSRD, ADVICE_INSIDE_LOOP, SAYS_DOALL, NULL},
    {"assert", DIALECT_CSRD, ADVICE_INSIDE_LOOP, 0, NULL},
    {"inrange", DIALECT_CSRD, ADVICE_INSIDE_LOOP, 0, NULL},
    {"allinrange", DIALECT_CSRD, ADVICE_INSIDE_LOOP, 0, NULL},
    {"doacross", DIALECT_SGI, ADVICE_BEFORE_LOOP, SAYS_DOALL, NULL},
    {"do all", DIALECT_CRAY, ADVICE_BEFORE_LOOP, SAYS_DOALL, NULL},
    {"doall", DIALECT_SUN, ADVICE_BEFORE_LOOP, SAYS_DOALL, NULL},
    {"doserial", DIALECT_SUN, ADVICE_BEFORE_LOOP, SAYS_SERIAL, NULL},
    {"doserial*", DIALECT_SUN, ADVICE_BEFORE_LOOP, SAYS_SERIAL | REACHES_INWARD, NULL},
    {"independent", DIALECT_HPF, ADVICE_BEFORE_LOOP, SAYS_DOALL, NULL},
    {"nosync", DIALECT_ALLIANT, ADVICE_BEFORE_LOOP, SAYS_PARALLEL, NULL},
    {"cncall", DIALECT_ALLIANT, ADVICE_BEFORE_LOOP, SAYS_CALLS, NULL},
    {"nodepchk", DIALECT_ALLIANT, ADVICE_BEFORE_LOOP, SAYS_VECTOR, NULL},
    {"noconcur", DIALECT_ALLIANT, ADVICE_BEFORE_LOOP, SAYS_SERIAL, NULL},
    {"concur", DIALECT_ALLIANT, ADVICE_BEFORE_LOOP, SAYS_NOT_SERIAL, NULL},
    {"ivdep", DIALECT_VECTOR, ADVICE_BEFORE_LOOP, SAYS_VECTOR, NULL},
    {"no_recurrence", DIALECT_VECTOR, ADVICE_BEFORE_LOOP, SAYS_VECTOR, NULL},
    {"ivdep", DIALECT_GCC, ADVICE_BEFORE_LOOP, SAYS_VECTOR, NULL},
    {"no concurrentize", DIALECT_KAP, ADVICE_ONWARD, SAYS_SERIAL, NULL},
    {"concurrentize", DIALECT_KAP, ADVICE_ONWARD, SAYS_NOT_SERIAL, NULL},
    {"assert do", DIALECT_KAP, ADVICE_BEFORE_LOOP, SAYS_PARALLEL, "concurrent"},
    {"assert do", DIALECT_KAP, ADVICE_BEFORE_LOOP, SAYS_SERIAL | REACHES_OUTWARD, "serial"},
    {"assert do prefer", DIALECT_KAP, ADVICE_BEFORE_LOOP, SAYS_SERIAL, "serial"},
    {"assert concurrent call", DIALECT_KAP, ADVICE_BEFORE_LOOP, SAYS_CALLS, NULL},
    {"assert no recurrence", DIALECT_KAP, ADVICE_BEFORE_LOOP, 0, NULL},
    {"assert permutation", DIALECT_KAP, ADVICE_BEFORE_LOOP, 0, NULL},
    {"assert relation", DIALECT_KAP, ADVICE_BEFORE_LOOP, 0, NULL},
};

static const struct {
    const char *name;
    ClaimKind kind;
} clauses[] = {
    {"private", CLAIM_PRIVATE},
    {"local", CLAIM_PRIVATE},
    {"new", CLAIM_PRIVATE},
    {"firstvalue", CLAIM_PRIVATE},
    {"firstvalue", CLAIM_FIRST_VALUE},
    {"lastvalue", CLAIM_LAST_VALUE},
    {"lastlocal", CLAIM_LAST_VALUE},
    {"storeback", CLAIM_LAST_VALUE},
    {"reduction", CLAIM_REDUCTION},
    {"share", CLAIM_SHARED},
    {"shared", CLAIM_SHARED},
    {"assert no recurrence", CLAIM_INDEPENDENT},
    {"assert permutation", CLAIM_PERMUTATION},
    {"assert", CLAIM_RELATION},
    {"assert relation", CLAIM_RELATION},
    {"inrange", CLAIM_RANGE},
    {"allinrange", CLAIM_RANGE},
};

static bool has_word(const Directive *directive, const char *word)
{
    const Clause *list = directive_clause(directive, directive->name);
    const Expr *item = list && list->items.count == 1 ? list->items.items[0] : NULL;

    return item && item->kind == EXPR_NAME && name_is(item->name, word);
}

static const DirectiveMeaning *meaning_of(const Directive *directive)
{
    for (const DirectiveMeaning *each = directives; each < directives + G_N_ELEMENTS(directives);
         each++)
        if (each->dialect == directive->dialect && name_is(directive->name, each->name) &&
            (!each->word || has_word(directive, each->word)))
            return each;
    return NULL;
}

AdvicePlace advice_place(const Directive *directive)
{
    const DirectiveMeaning *meaning = meaning_of(directive);
    const Clause *scope = directive_clause(directive, "scope");

    if (meaning && scope && !name_is(scope->modifier, "l"))
        return meaning->says & (SAYS_SERIAL | SAYS_NOT_SERIAL) ? ADVICE_ONWARD : ADVICE_NONE;
    return meaning ? meaning->place : ADVICE_NONE;
}

static const Stmt *enclosing_loop(const Stmt *stmt)
{
    do
        stmt = stmt->parent;
    while (stmt && !stmt_is_loop(stmt));
    return stmt;
}

/* CSRD$ speaks of the next DO statement; the other dialects stand directly before theirs. */
const Stmt *advice_subject(const Unit *unit, const Stmt *directive)
{
    AdvicePlace place = advice_place(directive->directive);

    if (place != ADVICE_BEFORE_LOOP)
        return place == ADVICE_INSIDE_LOOP ? enclosing_loop(directive) : NULL;
    for (int index = directive->index + 1; index < unit->statements.count; index++) {
        const Stmt *stmt = unit->statements.items[index];
        if (stmt_is_loop(stmt))
            return enclosing_loop(stmt) == enclosing_loop(directive) ? stmt : NULL;
        if (directive->directive->dialect != DIALECT_CSRD && stmt->kind != STMT_DIRECTIVE &&
            stmt->kind != STMT_CONTINUE && stmt->kind != STMT_FORMAT)
            break;
    }
    return NULL;
}

static bool speaks_of(const Unit *unit, const Stmt *directive, Saying says, const Stmt *loop)
{
    if (advice_place(directive->directive) == ADVICE_ONWARD)
        return directive->index < loop->index;
    const Stmt *subject = advice_subject(unit, directive);
    return subject &&
           (subject == loop || (says & REACHES_OUTWARD && stmt_contains(loop, subject)) ||
            (says & REACHES_INWARD && stmt_contains(subject, loop)));
}

static void add_claims(Arena *arena, Advice *advice, const Stmt *stmt)
{
    VEC_EACH (clause, stmt->directive->clauses)
        for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++)
            for (int j = 0; name_is(clause->name, clauses[i].name) && j < clause->items.count; j++)
                if (clause->items.items[j])
                    VEC_PUSH(arena, &advice->claims,
                             ((Claim){clauses[i].kind, clause->items.items[j], stmt}));
}

static void consider(Arena *arena, Advice *advice, const Stmt *stmt, Saying says)
{
    if (stmt->directive->error) {
        advice->faulty = stmt;
        return;
    }
    /* The promise of a directive with an IF holds only under its condition. */
    if (directive_clause(stmt->directive, "if"))
        says &= ~SAYS_DOALL;
    if (says & SAYS_SERIAL)
        advice->serial = stmt;
    if (says & SAYS_NOT_SERIAL && advice->serial &&
        advice_place(advice->serial->directive) == ADVICE_ONWARD)
        advice->serial = NULL;
    if (says & SAYS_PARALLEL && !advice->parallel)
        advice->parallel = stmt;
    if (says & SAYS_CALLS)
        advice->calls = stmt;
    if (says & SAYS_VECTOR)
        advice->vector = stmt;
    add_claims(arena, advice, stmt);
}

Advice advice_for_loop(Arena *arena, const Unit *unit, const Stmt *loop)
{
    Advice advice = {0};
    bool has_unknown = false;

    for (int index = 0; loop->source && index <= loop->last_index; index++) {
        const Stmt *stmt = unit->statements.items[index];
        const DirectiveMeaning *meaning =
            stmt->kind == STMT_DIRECTIVE ? meaning_of(stmt->directive) : NULL;
        if (meaning && speaks_of(unit, stmt, meaning->says, loop))
            consider(arena, &advice, stmt, meaning->says);
        /* Such as a misspelt list, or Cray's GUARD. */
        if (index > loop->index && advice.parallel && stmt->kind == STMT_DIRECTIVE &&
            stmt->directive->unknown &&
            stmt->directive->dialect == advice.parallel->directive->dialect)
            has_unknown = true;
    }
    /* A list that cannot be read may have named what makes the promise true. */
    if (advice.faulty || has_unknown)
        advice.parallel = advice.calls = NULL;
    return advice;
}

bool claim_covers(const Claim *claim, const Symbol *symbol)
{
    const Expr *expr = claim->expr;

    if (expr->kind == EXPR_COMMON_BLOCK)
        return symbol->storage && symbol->storage->common && symbol->storage->name == expr->name;
    const Symbol *root = designator_root(expr);
    return root && symbols_overlap(root, symbol);
}

const Claim *advice_claim(const Advice *advice, ClaimKind kind, const Symbol *symbol)
{
    VEC_EACH (claim, advice->claims)
        if (claim->kind == kind && claim_covers(claim, symbol))
            return claim;
    return NULL;
}
