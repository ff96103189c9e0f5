/* Searches forward through the flow graphs, into callees and back to callers, for a read that no
 * overwriting hides. */
#include "analysis/liveness.h"

#include "analysis/coverage.h"
#include "analysis/flow.h"

/* The questions about a routine share an allowance that grows with its length, so that the time
 * for a program stays in proportion to its size. Past it only short searches are made. */
enum {
    EFFORT_FOR_ROUTINE = 20000000,
    EFFORT_FOR_STATEMENT = 1000,
    LEAST_EFFORT = 2000,
    MARKS_PER_EFFORT = 256,
    LONGEST_RUN = 2000, /* statements */
    LONG_ROUTINE = 200,
    MOST_KEPT_SCALARS = 256
};

typedef struct Search {
    Analysis *analysis;
    const Unit *unit;
    const Symbol *symbol;
    const Stmt *origin; /* where the value was made, or NULL if before the call */
    bool follows_return;
    GHashTable *returned; /* the units and symbols whose returns have been followed */
} Search;

typedef enum Effect { EFFECT_NONE, EFFECT_READS, EFFECT_OVERWRITES } Effect;

static bool search_from(const Search *search, const NodeList *starts);

static bool is_local(const Symbol *symbol)
{
    return symbol->unit && symbol->unit->kind != UNIT_MODULE &&
           symbol->unit->kind != UNIT_SUBMODULE && !(symbol->storage && symbol->storage->common);
}

/* Code that is not known can read what escapes, and call back any routine that does. */
static bool read_by_unknown_code(Analysis *analysis, const Symbol *symbol)
{
    bool local = is_local(symbol);

    if (!local && (program_symbol_escapes(analysis->program, symbol) ||
                   (symbol->storage && symbol->storage->foreign)))
        return true;
    VEC_EACH (unit, local ? symbol->unit->contained : analysis->program->units) {
        bool callable = (*unit)->kind != UNIT_PROGRAM && (*unit)->kind != UNIT_MODULE &&
                        (*unit)->kind != UNIT_BLOCK_DATA;
        if ((*unit)->unreadable ||
            (callable && !callers_of(analysis, *unit) && live_on_entry(analysis, *unit, symbol)))
            return true;
    }
    return false;
}

static bool may_be_reentered(const Unit *unit)
{
    return unit->kind != UNIT_PROGRAM &&
           (unit->scope->recursive || unit->tree->source->options->recursive);
}

static bool call_reads_global(Analysis *analysis, const Expr *call, const Symbol *symbol)
{
    const Unit *callee = call_target(call);

    if (call->kind == EXPR_INTRINSIC)
        return false;
    if (symbol->is_static && is_local(symbol) && may_be_reentered(symbol->unit) &&
        live_on_entry(analysis, symbol->unit, symbol))
        return true;
    if (!callee)
        return read_by_unknown_code(analysis, symbol);
    if (is_local(symbol) && callee->host != symbol->unit && !symbol->unit->contained.count)
        return symbol->is_static && callee == symbol->unit;
    const Summary *summary = summary_of(analysis, callee);
    return (summary->unknown || summary->in_progress || summary_use(summary, symbol) & USE_READ) &&
           live_on_entry(analysis, callee, symbol);
}

static bool call_reads(Analysis *analysis, const Expr *call, const Symbol *symbol)
{
    if (symbol->dummy && !symbol->by_value) {
        const Origins *origins = origins_of(analysis, symbol);
        VEC_EACH (root, origins->roots)
            if (call_reads_global(analysis, call, *root))
                return true;
    }
    return call_reads_global(analysis, call, symbol);
}

static bool reference_reads(const Search *search, const Reference *reference)
{
    Analysis *analysis = search->analysis;

    if (!reference->symbol)
        return call_reads(analysis, reference->expr, search->symbol);
    const Symbol *dummy = reference_dummy(reference);
    bool may_run_on = reference->call && (!dummy || dummy->rank) && reference->symbol->storage &&
                      reference->symbol->storage == search->symbol->storage &&
                      !reference->symbol->rank &&
                      reference->symbol->offset < search->symbol->offset;
    if (!(reference->use & USE_READ) ||
        (!may_run_on && origins_are_apart(analysis, reference->symbol, search->symbol)))
        return false;
    return !dummy || live_on_entry(analysis, dummy->unit, dummy);
}

static Effect effect_at(const Search *search, int node)
{
    Effect effect = EFFECT_NONE;

    if (--search->analysis->effort_left < 0)
        return EFFECT_READS;
    VEC_EACH (reference, *references_at(search->analysis, search->unit, node)) {
        if (reference_reads(search, reference))
            return EFFECT_READS;
        if (reference->replaces && symbol_place(search->analysis, reference->symbol) ==
                                       symbol_place(search->analysis, search->symbol))
            effect = EFFECT_OVERWRITES;
    }
    return effect;
}

static bool reads_within(const Search *search, const Stmt *stmt)
{
    for (int node = stmt->index; node <= stmt->last_index; node++)
        if (effect_at(search, node) == EFFECT_READS)
            return true;
    return false;
}

static bool touches_within(const Search *search, const Stmt *stmt)
{
    search->analysis->effort_left -= stmt->last_index - stmt->index;
    for (int node = stmt->index; node <= stmt->last_index; node++)
        VEC_EACH (reference, *references_at(search->analysis, search->unit, node)) {
            const Unit *callee = reference->symbol ? NULL : call_target(reference->expr);
            if (callee ? summary_use(summary_of(search->analysis, callee), search->symbol)
                       : reference->symbol && symbols_overlap(reference->symbol, search->symbol))
                return true;
        }
    return false;
}

static bool holds_origin(const Search *search, const Stmt *stmt)
{
    return search->origin && stmt != search->origin && stmt_contains(stmt, search->origin);
}

/* The last of a run of statements from `first` that sets every element before reading it, as
 * the users of a work array do; or NULL. */
static const Stmt *self_sufficient_run(const Search *search, const Stmt *first)
{
    const Stmt *last = NULL;

    if (first->kind == STMT_CASE || holds_origin(search, first) || !touches_within(search, first))
        return NULL;
    for (const Stmt *stmt = first; stmt && !holds_origin(search, stmt); stmt = stmt->next) {
        if ((stmt == search->origin && stmt != first) ||
            stmt->last_index - first->index > LONGEST_RUN)
            break;
        last = reads_within(search, stmt) ? stmt : last;
    }
    if (!last || search->analysis->effort_left < 0 ||
        flow_jump_into(search->analysis, search->unit, first, last))
        return NULL;
    return coverage_region_is_closed(search->analysis, search->unit, first, last, search->symbol)
               ? last
               : NULL;
}

static bool is_read_in_caller(const Search *search, const CallSite *site, const Symbol *symbol)
{
    Search above = {search->analysis, site->unit, symbol, site->stmt, true, search->returned};

    if (symbol->is_volatile || symbol_may_have_alias(symbol))
        return true;
    if (site->stmt->kind != STMT_CALL || site->stmt->value != site->call)
        VEC_EACH (reference, *references_at(search->analysis, site->unit, site->stmt->index))
            if (reference->expr != site->call && reference->call != site->call &&
                reference_reads(&above, reference))
                return true;
    return search_from(&above,
                       &flow_graph_of(search->analysis, site->unit)->successors[site->stmt->index]);
}

static bool is_read_in_callers(const Search *search)
{
    const CallSiteList *callers = callers_of(search->analysis, search->unit);
    const SymbolList *dummies = &search->unit->scope->dummies;
    const Symbol *symbol = search->symbol;

    if (!callers)
        return true;
    VEC_EACH (site, *callers) {
        if (symbol_is_global_to(symbol, search->unit) && is_read_in_caller(search, site, symbol))
            return true;
        for (int i = 0; i < MIN(dummies->count, site->call->args.count); i++) {
            const Symbol *actual = designator_root(site->call->args.items[i]);
            if (dummies->items[i] == symbol && actual && is_read_in_caller(search, site, actual))
                return true;
        }
    }
    return false;
}

static bool is_read_after_return(const Search *search)
{
    const Symbol *symbol = search->symbol;
    gint64 key = (gint64)search->unit->id << 32 | symbol->id;

    if (search->unit->kind == UNIT_PROGRAM ||
        !g_hash_table_add(search->returned, g_memdup2(&key, sizeof key)))
        return false;
    if (symbol->unit != search->unit || !is_local(symbol))
        return is_read_in_callers(search);
    if (symbol->dummy)
        return !symbol->by_value &&
               (!origins_of(search->analysis, symbol)->known || is_read_in_callers(search));
    return symbol->result ||
           (symbol->is_static && live_on_entry(search->analysis, search->unit, symbol));
}

/* In a long routine every loop asks about the same few scalars, so what a search has cleared is
 * kept. NULL for a search that rests on another. */
static bool *cleared_nodes(const Search *search)
{
    Routine *routine = analysis_routine(search->analysis, search->unit);
    int count = search->unit->statements.count;

    if (count < LONG_ROUTINE || search->symbol->rank || !search->follows_return ||
        g_hash_table_size(search->returned))
        return NULL;
    if (!routine->dead_before)
        routine->dead_before = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    bool *cleared = g_hash_table_lookup(routine->dead_before, search->symbol);
    if (!cleared && g_hash_table_size(routine->dead_before) < MOST_KEPT_SCALARS) {
        cleared = g_new0(bool, count + 1);
        g_hash_table_insert(routine->dead_before, (gpointer)search->symbol, cleared);
    }
    return cleared;
}

static bool search_from(const Search *search, const NodeList *starts)
{
    const FlowGraph *graph = flow_graph_of(search->analysis, search->unit);
    g_autoptr(GArray) marks =
        g_array_set_size(g_array_new(false, true, sizeof(bool)), 2 * (graph->exit + 1));
    bool *seen = &g_array_index(marks, bool, 0), *harmless = seen + graph->exit + 1;
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(int));
    bool *cleared = cleared_nodes(search);

    search->analysis->effort_left -= graph->exit / MARKS_PER_EFFORT;
    if (summary_of(search->analysis, search->unit)->acts_unseen &&
        read_by_unknown_code(search->analysis, search->symbol))
        return true;
    g_array_append_vals(pending, starts->items, starts->count);
    for (guint next = 0; next < pending->len; next++) {
        int node = g_array_index(pending, int, next);
        if (cleared && cleared[node])
            continue;
        if (seen[node] || node == graph->exit) {
            seen[node] = true;
            continue;
        }
        seen[node] = true;
        const Stmt *last = search->symbol->rank && !harmless[node]
                               ? self_sufficient_run(search, search->unit->statements.items[node])
                               : NULL;
        for (int inner = node; last && inner <= last->last_index; inner++)
            harmless[inner] = true;
        Effect effect = harmless[node] ? EFFECT_NONE : effect_at(search, node);
        if (effect == EFFECT_READS)
            return true;
        if (effect == EFFECT_NONE)
            g_array_append_vals(pending, graph->successors[node].items,
                                graph->successors[node].count);
    }
    if (seen[graph->exit] && search->follows_return && is_read_after_return(search))
        return true;
    for (guint next = 0; cleared && next < pending->len; next++)
        cleared[g_array_index(pending, int, next)] = true;
    return false;
}

static bool run_search(Search search, const NodeList *starts)
{
    g_autoptr(GHashTable) returned =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Analysis *analysis = search.analysis;
    Routine *routine = analysis_routine(analysis, search.unit);
    int64_t allowance =
        EFFORT_FOR_ROUTINE + (int64_t)EFFORT_FOR_STATEMENT * search.unit->statements.count;
    int64_t effort = MAX(allowance - routine->effort_spent, LEAST_EFFORT);

    if (!analysis->open_searches++)
        analysis->effort_left = effort;
    search.returned = returned;
    bool live = search.symbol->is_volatile || symbol_may_have_alias(search.symbol) ||
                search_from(&search, starts);
    if (!--analysis->open_searches)
        routine->effort_spent += effort - analysis->effort_left;
    return live;
}

bool live_after(Analysis *analysis, const Unit *unit, const Stmt *stmt, const Symbol *symbol)
{
    int start = flow_following(unit, stmt);
    bool outlives = symbol->dummy || symbol->unit != unit || !is_local(symbol);
    /* An array is rarely overwritten whole, so there is no use in searching. */
    bool live =
        (symbol->rank && outlives && unit->kind != UNIT_PROGRAM && !callers_of(analysis, unit)) ||
        run_search((Search){analysis, unit, symbol, stmt, .follows_return = true},
                   &(NodeList){&start, 1, 1});

    analysis->doubts += live && (symbol->rank || !is_local(symbol));
    return live;
}

bool live_on_entry(Analysis *analysis, const Unit *unit, const Symbol *symbol)
{
    Routine *routine = analysis_routine(analysis, unit);
    gpointer known;

    if (!routine->live_on_entry)
        routine->live_on_entry = g_hash_table_new(NULL, NULL);
    if (g_hash_table_lookup_extended(routine->live_on_entry, symbol, NULL, &known))
        return known != NULL;
    /* A cycle of calls finds it live. */
    g_hash_table_insert(routine->live_on_entry, (gpointer)symbol, routine);
    bool live = run_search((Search){analysis, unit, symbol, .follows_return = false},
                           &flow_graph_of(analysis, unit)->entries);
    /* A search that starved on behalf of another question may do better for the next. */
    if (live && analysis->open_searches && analysis->effort_left < 0)
        g_hash_table_remove(routine->live_on_entry, symbol);
    else
        g_hash_table_insert(routine->live_on_entry, (gpointer)symbol, live ? routine : NULL);
    return live;
}
