/* Indices that are used after a call that may have moved their bank. Within each unit, what its
 * subscript variables hold flows forward until nothing changes. */
#include "check/bank.h"
#include "kapok/bank.h"

typedef enum Freshness { NO_INDEX, FRESH, STALE } Freshness;

/* What a variable may hold: the worst over all paths. */
typedef struct Holding {
    Freshness freshness;
    bool in_work_bank;
    int32_t name;       /* 0 if it is not known */
    const Expr *number; /* NULL if it is not known */
    const Stmt *mover;
    const Expr *call;
    const Expr *flag; /* which is 1 if the bank really moved; may be NULL */
} Holding;

typedef struct NameIndex {
    BankPlace place;
    int32_t name;
} NameIndex;

typedef struct Finder {
    const BankUse *use;
    VEC(NameIndex) name_indices;
    VEC(BankPlace) work_indices;
    bool *compacts, *moves_work; /* by unit id */

    const Unit *unit;
    Arena *scratch; /* lasts for that unit */
    SymbolList variables;
} Finder;

static const ReferenceList *references_of(const Finder *finder, const Stmt *stmt)
{
    return references_at(finder->use->checker->analysis, finder->unit, stmt->index);
}

static int position_of(const Finder *finder, const Expr *expr)
{
    for (int i = 0; expr->kind == EXPR_NAME && i < finder->variables.count; i++)
        if (finder->variables.items[i] == expr->symbol)
            return i;
    return -1;
}

static bool is_work_index(const Finder *finder, const Expr *expr)
{
    BankPlace place = bank_place(expr);

    VEC_EACH (known, finder->work_indices)
        if (bank_places_meet(*known, place))
            return true;
    return false;
}

static bool calls_namind(const Expr *expr)
{
    return bank_routine(expr) && name_is(bank_routine(expr)->name, "namind");
}

/* The first bank of a name, if the subscript is a name-index. */
static Holding first_of_chain(const Finder *finder, const Expr *subscript)
{
    BankPlace place = bank_place(subscript);

    if (calls_namind(subscript))
        return (Holding){FRESH, .name = bank_name(bank_argument(subscript, 'N'))};
    VEC_EACH (known, finder->name_indices)
        if (bank_places_meet(known->place, place))
            return (Holding){FRESH, .name = place.exact ? known->name : 0};
    return (Holding){0};
}

static Holding result_of(const Expr *call)
{
    return (Holding){FRESH, .name = bank_name(bank_argument(call, 'N')),
                     .number = bank_argument(call, '#')};
}

/* An index with an offset points into the same bank; the distance between two does not. */
static Holding holding_of(const Finder *finder, const Holding *state, const Expr *expr)
{
    const Expr *subscript = bank_subscript(finder->use, expr);
    const Expr *previous = bank_header_of(subscript, 1);

    if (position_of(finder, expr) >= 0)
        return state[position_of(finder, expr)];
    if (expr->kind == EXPR_PARENTHESES)
        return holding_of(finder, state, expr->args.items[0]);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT)) {
        Holding left = holding_of(finder, state, expr->args.items[0]);
        Holding right = holding_of(finder, state, expr->args.items[1]);
        return !right.freshness ? left : expr->op == OP_ADD ? right : (Holding){0};
    }
    if (previous) {
        Holding before = holding_of(finder, state, previous);
        bool chained = before.freshness && !before.in_work_bank;
        return (Holding){chained ? FRESH : NO_INDEX, .name = before.name};
    }
    if (subscript)
        return first_of_chain(finder, subscript);
    if (bank_routine(expr))
        return bank_routine(expr)->effects & BANK_GIVES_INDEX ? result_of(expr) : (Holding){0};
    return (Holding){is_work_index(finder, expr) ? FRESH : NO_INDEX, .in_work_bank = true};
}

static bool is_same_number(const Expr *left, const Expr *right)
{
    int64_t a, b;

    if (constant_integer(left, &a) && constant_integer(right, &b))
        return a == b;
    return left->kind == EXPR_NAME && right->kind == EXPR_NAME && left->symbol == right->symbol;
}

static bool names_bank(const Expr *call, const Holding *holding)
{
    const Expr *list = bank_literal(bank_argument(call, 'L')), *number = bank_argument(call, '#');

    for (int64_t at = 0; list && at + (int64_t)sizeof(KapokName) <= list->value;
         at += sizeof(KapokName))
        if (kapok_text_name((KapokText){list->text + at, sizeof(KapokName)}) == holding->name)
            return true;
    return number && holding->name && holding->name == bank_name(bank_argument(call, 'N')) &&
           (!holding->number || is_same_number(holding->number, number));
}

static void apply_call(const Finder *finder, const Stmt *stmt, const Expr *call, Holding *holding)
{
    const BankRoutine *routine = bank_routine(call);
    const Unit *callee = routine ? NULL : call_target(call);
    unsigned effects = routine ? routine->effects : 0;

    if (callee)
        effects = (finder->compacts[callee->id] ? BANK_COMPACTS : 0) |
                  (finder->moves_work[callee->id] ? BANK_MOVES_WORK : 0);
    bool is_subject = effects & (BANK_CREATES | BANK_DROPS) && names_bank(call, holding);
    if (!is_subject && !(effects & (holding->in_work_bank ? BANK_MOVES_WORK : BANK_COMPACTS)))
        return;
    holding->flag = NULL;
    if (holding->freshness != FRESH)
        return;
    holding->freshness = STALE;
    holding->mover = stmt;
    holding->call = call;
    if (routine && !is_subject && !holding->in_work_bank)
        holding->flag = bank_argument(call, 'G');
}

/* A routine that is handed a variable, or can reach it, may have brought it up to date. */
static void forget_what_call_sets(const Finder *finder, const Expr *call, Holding *state)
{
    const Unit *callee = call_target(call);
    const Summary *summary = callee ? summary_of(finder->use->checker->analysis, callee) : NULL;

    for (int i = 0; summary && i < finder->variables.count; i++)
        if (summary_use(summary, finder->variables.items[i]) & USE_WRITE)
            state[i] = (Holding){0};
    VEC_EACH (arg, call->args)
        if (*arg && position_of(finder, *arg) >= 0)
            state[position_of(finder, *arg)] = (Holding){0};
}

static void execute(const Finder *finder, const Stmt *stmt, Holding *state)
{
    VEC_EACH (reference, *references_of(finder, stmt)) {
        const Expr *expr = reference->expr;
        int position = position_of(finder, expr);
        if (position >= 0 && !reference->call && reference->use & USE_WRITE)
            state[position] = stmt->kind == STMT_ASSIGN && stmt->target == expr
                                  ? holding_of(finder, state, stmt->value)
                                  : (Holding){0};
        if (expr->kind != EXPR_CALL)
            continue;
        for (int i = 0; i < finder->variables.count; i++)
            apply_call(finder, stmt, expr, &state[i]);
        if (!bank_routine(expr))
            forget_what_call_sets(finder, expr, state);
        else if (bank_argument(expr, 'K') &&
                 (position = position_of(finder, bank_argument(expr, 'K'))) >= 0)
            state[position] = result_of(expr);
    }
}

/* Returns whether `into` got worse. */
static bool flow_to(const Finder *finder, const Stmt *stmt, int next, const Holding *state,
                    Holding *into)
{
    bool worse = false;

    for (int i = 0; i < finder->variables.count; i++) {
        Holding holding = state[i];
        if (holding.flag && !bank_can_follow(stmt, next, bank_place(holding.flag), 1))
            holding = (Holding){FRESH, .name = holding.name, .number = holding.number};
        if (holding.freshness > into[i].freshness) {
            into[i] = holding;
            worse = true;
        }
    }
    return worse;
}

/* `states` has a row for each node, which ends as what holds before it. */
static void propagate(const Finder *finder, const FlowGraph *graph, Holding *states)
{
    size_t width = (size_t)finder->variables.count;
    Holding *state = ARENA_ARRAY(finder->scratch, Holding, width);

    for (bool again = true; again;) {
        again = false;
        VEC_EACH (stmt, finder->unit->statements) {
            int node = (*stmt)->index;
            memcpy(state, states + node * width, width * sizeof *state);
            execute(finder, *stmt, state);
            VEC_EACH (next, graph->successors[node])
                again |=
                    flow_to(finder, *stmt, *next, state, states + *next * width) && *next <= node;
        }
    }
}

/* The integer variables in the statement's subscripts of /BCS/. */
static ExprList subscript_variables(const Finder *finder, const Stmt *stmt)
{
    Arena *arena = finder->scratch;
    ReferenceList inside = {0};
    ExprList names = {0};

    VEC_EACH (reference, *references_of(finder, stmt))
        expr_references(arena, bank_subscript(finder->use, reference->expr), &inside);
    VEC_EACH (reference, inside)
        if (reference->expr->kind == EXPR_NAME && !reference->expr->rank &&
            !is_work_index(finder, reference->expr))
            VEC_PUSH(arena, &names, (Expr *)reference->expr);
    return names;
}

static void report_uses(const Finder *finder, const Stmt *stmt, const Holding *state)
{
    Checker *checker = finder->use->checker;
    ExprList names = subscript_variables(finder, stmt);

    VEC_EACH (name, names) {
        const Holding *holding = &state[position_of(finder, *name)];
        if (holding->freshness != STALE)
            continue;
        const char *routine = check_upper(checker, holding->call->symbol->name);
        Finding *finding =
            check_report(checker, "bos-stale-index", SEVERITY_WARNING, stmt_position(stmt),
                         "%s may no longer point to its bank; look it up again after %s",
                         check_upper(checker, (*name)->name), routine);
        check_note(checker, finding, stmt_position(holding->mover), "%s may move or drop the bank",
                   routine);
    }
}

static void check_unit(Finder *finder)
{
    const Unit *unit = finder->unit;

    finder->variables = (SymbolList){0};
    VEC_EACH (stmt, unit->statements) {
        ExprList names = subscript_variables(finder, *stmt);
        VEC_EACH (name, names)
            if (position_of(finder, *name) < 0)
                VEC_PUSH(finder->scratch, &finder->variables, (*name)->symbol);
    }
    size_t width = (size_t)finder->variables.count;
    if (!width)
        return;
    const FlowGraph *graph = flow_graph_of(finder->use->checker->analysis, unit);
    Holding *states = ARENA_ARRAY(finder->scratch, Holding, (graph->exit + 1) * width);
    propagate(finder, graph, states);
    VEC_EACH (stmt, unit->statements)
        report_uses(finder, *stmt, states + (*stmt)->index * width);
}

static void note_call(Finder *finder, const BankCall *call)
{
    Arena *arena = finder->use->checker->arena;
    unsigned effects = call->routine->effects;

    finder->compacts[call->unit->id] |= (effects & BANK_COMPACTS) != 0;
    finder->moves_work[call->unit->id] |= (effects & BANK_MOVES_WORK) != 0;
    if (effects & BANK_CREATES_WORK)
        VEC_PUSH(arena, &finder->work_indices, call->place);
    if (calls_namind(call->expr) && call->stmt->kind == STMT_ASSIGN &&
        call->stmt->value == call->expr)
        VEC_PUSH(arena, &finder->name_indices,
                 ((NameIndex){bank_place(call->stmt->target),
                              bank_name(bank_argument(call->expr, 'N'))}));
}

void bank_check_stale_indices(const BankUse *use)
{
    Arena *arena = use->checker->arena;
    const UnitList *units = &use->checker->analysis->program->units;
    Finder finder = {use, .compacts = ARENA_ARRAY(arena, bool, units->count),
                     .moves_work = ARENA_ARRAY(arena, bool, units->count)};

    VEC_EACH (call, use->calls)
        note_call(&finder, call);
    bank_add_callers(use, finder.compacts);
    bank_add_callers(use, finder.moves_work);
    VEC_EACH (unit, *units) {
        finder.unit = *unit;
        finder.scratch = arena_new();
        if (!(*unit)->unreadable)
            check_unit(&finder);
        arena_free(finder.scratch);
    }
}
