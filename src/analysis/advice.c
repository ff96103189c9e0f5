#include "analysis/advice.h"

#include "analysis/flow.h"
#include "analysis/summary.h"
#include "syntax/directive.h"

typedef enum Placement { BEFORE_LOOP, INSIDE_LOOP } Placement;
typedef enum Verdict { SAYS_NOTHING, SAYS_PARALLEL, SAYS_SERIAL } Verdict;

typedef struct DirectiveMeaning {
    Dialect dialect;
    const char *name;
    Placement placement;
    Verdict verdict;
} DirectiveMeaning;

static const DirectiveMeaning directives[] = {
    {DIALECT_CSRD, "parallel", BEFORE_LOOP, SAYS_PARALLEL},
    {DIALECT_CSRD, "serial", BEFORE_LOOP, SAYS_SERIAL},
    {DIALECT_CSRD, "private", INSIDE_LOOP, SAYS_PARALLEL},
    {DIALECT_CSRD, "firstvalue", INSIDE_LOOP, SAYS_PARALLEL},
    {DIALECT_CSRD, "lastvalue", INSIDE_LOOP, SAYS_PARALLEL},
    {DIALECT_CSRD, "reduction", INSIDE_LOOP, SAYS_PARALLEL},
    {DIALECT_CSRD, "assert", INSIDE_LOOP, SAYS_NOTHING},
    {DIALECT_CSRD, "inrange", INSIDE_LOOP, SAYS_NOTHING},
    {DIALECT_CSRD, "allinrange", INSIDE_LOOP, SAYS_NOTHING},
};

static const struct {
    const char *name;
    ClaimKind kind;
} clauses[] = {
    {"private", CLAIM_PRIVATE},     {"firstvalue", CLAIM_PRIVATE}, {"lastvalue", CLAIM_LAST_VALUE},
    {"reduction", CLAIM_REDUCTION}, {"assert", CLAIM_RELATION},    {"inrange", CLAIM_RANGE},
    {"allinrange", CLAIM_RANGE},
};

static void add_claims(Arena *arena, Advice *advice, const Stmt *stmt)
{
    VEC_EACH (clause, stmt->directive->clauses)
        for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++)
            for (int j = 0; name_is(clause->name, clauses[i].name) && j < clause->items.count; j++)
                VEC_PUSH(arena, &advice->claims,
                         ((Claim){clauses[i].kind, clause->items.items[j], stmt}));
}

static void consider(Arena *arena, Advice *advice, const Stmt *stmt, Placement placement)
{
    const Directive *directive = stmt->directive;

    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
        const DirectiveMeaning *meaning = &directives[i];
        if (meaning->placement != placement || meaning->dialect != directive->dialect ||
            !name_is(directive->name, meaning->name))
            continue;
        if (directive->error)
            advice->faulty = stmt;
        else if (meaning->verdict == SAYS_SERIAL)
            advice->serial = stmt;
        else if (meaning->verdict == SAYS_PARALLEL && !advice->parallel)
            advice->parallel = stmt;
        add_claims(arena, advice, stmt);
    }
}

static const Stmt *enclosing_loop(const Stmt *stmt)
{
    do
        stmt = stmt->parent;
    while (stmt && !stmt_is_loop(stmt));
    return stmt;
}

/* Those before a loop speak of the next DO statement. */
static bool ends_search_upward(const Stmt *stmt)
{
    return stmt_is_loop(stmt) ||
           (stmt->kind == STMT_END && stmt->parent && stmt_is_loop(stmt->parent));
}

Advice advice_for_loop(Arena *arena, const Unit *unit, const Stmt *loop)
{
    Advice advice = {0};

    if (!loop->source)
        return advice;
    for (int index = loop->index - 1; index >= 0; index--) {
        const Stmt *stmt = unit->statements.items[index];
        if (ends_search_upward(stmt))
            break;
        if (stmt->kind == STMT_DIRECTIVE && enclosing_loop(stmt) == enclosing_loop(loop))
            consider(arena, &advice, stmt, BEFORE_LOOP);
    }
    for (int index = loop->index + 1; index <= loop->last_index; index++) {
        const Stmt *stmt = unit->statements.items[index];
        if (stmt->kind == STMT_DIRECTIVE && enclosing_loop(stmt) == loop)
            consider(arena, &advice, stmt, INSIDE_LOOP);
    }
    /* A list that cannot be read may have named what makes the promise true. */
    if (advice.faulty)
        advice.parallel = NULL;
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
