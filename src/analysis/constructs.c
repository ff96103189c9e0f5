#include "analysis/constructs.h"

#include <string.h>

static const struct {
    const char *word;
    Leaf leaf;
} words[] = {
    {"target", LEAF_TARGET},
    {"data", LEAF_TARGET},
    {"teams", LEAF_TEAMS},
    {"distribute", LEAF_DISTRIBUTE},
    {"parallel", LEAF_PARALLEL},
    {"master", LEAF_MASTER},
    {"masked", LEAF_MASTER},
    {"taskloop", LEAF_TASKLOOP},
    {"do", LEAF_DO},
    {"loop", LEAF_DO},
    {"simd", LEAF_SIMD},
    {"sections", LEAF_SECTIONS},
    {"workshare", LEAF_WORKSHARE},
    {"single", LEAF_SINGLE},
    {"scope", LEAF_SCOPE},
    {"task", LEAF_TASK},
    {"taskgroup", LEAF_TASKGROUP},
    {"critical", LEAF_CRITICAL},
    {"atomic", LEAF_ATOMIC},
    {"ordered", LEAF_ORDERED},
};

static bool is_openmp(const Stmt *stmt)
{
    return stmt && stmt->kind == STMT_DIRECTIVE && stmt->directive->dialect == DIALECT_OPENMP;
}

static Leaf leaves_named(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, " ", -1);
    Leaf leaves = LEAF_NONE;

    for (char **part = parts; *part; part++) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(words) && !g_str_equal(words[i].word, *part))
            i++;
        if (i == G_N_ELEMENTS(words))
            return LEAF_NONE;
        leaves |= words[i].leaf;
    }
    return leaves;
}

static Leaf leaves_of(const Directive *directive)
{
    Leaf leaves = leaves_named(directive->name);
    bool stands_alone = leaves == LEAF_ORDERED && (directive_clause(directive, "depend") ||
                                                   directive_clause(directive, "doacross"));
    return stands_alone ? LEAF_NONE : leaves;
}

static bool is_end(const Stmt *stmt)
{
    return is_openmp(stmt) && g_str_has_prefix(stmt->directive->name, "end ");
}

/* TILE, ASSUME and the like open nothing that bears on races. */
static bool needs_opening(const Stmt *end)
{
    return leaves_named(end->directive->name + strlen("end ")) != LEAF_NONE;
}

static bool closes(const Stmt *stmt, const Construct *construct)
{
    return is_end(stmt) && g_str_equal(stmt->directive->name + strlen("end "),
                                       construct->directive->directive->name);
}

static void set_fault(Constructs *all, Construct *construct, const char *fault)
{
    construct->fault = fault;
    all->faulty = true;
}

static const Stmt *match_statement(Constructs *all, const Stmt *stmt, Construct *parent, int depth);

static const Stmt *next_statement(const Stmt *stmt)
{
    do
        stmt = stmt->next;
    while (stmt && stmt->kind == STMT_DIRECTIVE && !is_end(stmt));
    return stmt;
}

/* The END directives of loops and of ATOMIC may be left out. */
static void match_short(Constructs *all, Construct *construct, int depth)
{
    const Stmt *subject = next_statement(construct->directive), *last = construct->directive;

    if (construct->leaves & LEAVES_OF_LOOP) {
        if (!subject || (subject->kind != STMT_DO && subject->kind != STMT_DO_CONCURRENT)) {
            set_fault(all, construct, "no counted DO loop follows it");
            return;
        }
        construct->loop = subject;
    } else if (subject && subject->kind == STMT_IF && subject->end) {
        subject = subject->end;
    } else if (subject && subject->next && closes(subject->next->next, construct)) {
        subject = subject->next;
    }
    while (subject && !is_end(subject) && last->index < subject->index)
        last = match_statement(all, last->next, construct, depth + 1);
    construct->last = closes(last->next, construct) ? last->next : last;
}

static bool closes_an_outer(const Stmt *stmt, const Construct *construct)
{
    for (; construct; construct = construct->parent)
        if (construct->directive->parent == stmt->parent && !construct->loop &&
            closes(stmt, construct))
            return true;
    return false;
}

static bool is_closed_later(const Stmt *stmt, const Construct *construct)
{
    for (; stmt; stmt = stmt->next)
        if (is_openmp(stmt) && (closes(stmt, construct) ||
                                stmt->directive->name == construct->directive->directive->name))
            return closes(stmt, construct);
    return false;
}

/* After a BLOCK the END directive may be left out. */
static void match_block(Constructs *all, Construct *construct, int depth)
{
    const Stmt *last = construct->directive, *first = last->next;

    if (first && first->kind == STMT_BLOCK && first->end && !(construct->leaves & LEAF_SECTIONS) &&
        !is_closed_later(first->end, construct)) {
        match_statement(all, first, construct, depth + 1);
        construct->last = first->end;
        return;
    }
    while (last->next && !closes_an_outer(last->next, construct))
        last = match_statement(all, last->next, construct, depth + 1);
    construct->last = closes(last->next, construct) ? last->next : last;
    if (construct->last == last)
        set_fault(all, construct, "it is never closed in its block");
}

/* Where loops share their last statement, an END DO follows the outermost. */
static bool closes_inner_loop(Constructs *all, const Stmt *end)
{
    for (int index = end->index - 1; index >= 0; index--) {
        const Construct *construct = &all->by_index[index];
        if (construct->loop && construct->loop->last_index == end->index - 1 &&
            closes(end, construct))
            return true;
    }
    return false;
}

static void match_siblings(Constructs *all, const Stmt *first, Construct *parent, int depth)
{
    for (const Stmt *stmt = first; stmt; stmt = stmt->next)
        stmt = match_statement(all, stmt, parent, depth);
}

/* Returns the last sibling that belongs to it. */
static const Stmt *match_statement(Constructs *all, const Stmt *stmt, Construct *parent, int depth)
{
    Construct *construct = &all->by_index[stmt->index];

    match_siblings(all, stmt->body, parent, depth);
    match_siblings(all, stmt->otherwise, parent, depth);
    if (!is_openmp(stmt))
        return stmt;
    *construct = (Construct){stmt, stmt, .parent = parent, .leaves = leaves_of(stmt->directive)};
    bool has_variants = g_str_has_suffix(stmt->directive->name, "metadirective") ||
                        name_is(stmt->directive->name, "declare variant");
    all->faulty |= stmt->directive->error || has_variants;
    if (has_variants)
        return stmt;
    if (depth > SYNTAX_MAX_NESTING)
        set_fault(all, construct, "it lies in too many open constructs");
    else if (is_end(stmt) && needs_opening(stmt) && !closes_inner_loop(all, stmt))
        set_fault(all, construct, "it closes nothing");
    else if (construct->leaves & (LEAVES_OF_LOOP | LEAF_ATOMIC))
        match_short(all, construct, depth);
    else if (construct->leaves)
        match_block(all, construct, depth);
    return construct->last;
}

const Constructs *constructs_of(Analysis *analysis, const Unit *unit)
{
    Routine *routine = analysis_routine(analysis, unit);

    if (routine->constructs)
        return routine->constructs;
    Constructs *constructs = routine->constructs = ARENA_NEW(analysis->arena, Constructs);
    VEC_EACH (stmt, unit->statements)
        constructs->any |= is_openmp(*stmt) && unit->tree->source->options->openmp;
    if (constructs->any) {
        constructs->by_index = ARENA_ARRAY(analysis->arena, Construct, unit->statements.count);
        match_siblings(constructs, unit->body, NULL, 0);
    }
    return constructs;
}

const Clause *construct_clause(const Construct *construct, const char *name)
{
    const Clause *clause = directive_clause(construct->directive->directive, name);

    return !clause && closes(construct->last, construct)
               ? directive_clause(construct->last->directive, name)
               : clause;
}

const Expr *construct_argument(const Construct *construct, const char *name)
{
    const Clause *clause = construct_clause(construct, name);

    return clause && clause->items.count ? clause->items.items[0] : NULL;
}
