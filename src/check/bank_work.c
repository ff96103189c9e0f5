/* The six rules for work banks, applied to each index variable across the program. */
#include "check/bank.h"

typedef struct Mention {
    const Unit *unit;
    const Stmt *stmt;
    const Reference *reference;
} Mention;

typedef struct WorkIndex {
    const BankUse *use;
    const BankCall *creation; /* the first */
    const char *name;
    VEC(Mention) mentions;
    bool *droppers; /* by unit id: it, or what it calls, drops the bank */
} WorkIndex;
typedef VEC(WorkIndex) WorkIndexList;

static bool is_assignment_of_zero(const Mention *mention)
{
    const Expr *call = mention->reference->call;
    int64_t value;

    if (call)
        return bank_routine(call) && bank_argument(call, 'Z') == mention->reference->expr;
    return mention->stmt->kind == STMT_ASSIGN &&
           mention->stmt->target == mention->reference->expr &&
           constant_integer(mention->stmt->value, &value) && value == 0;
}

static bool changes_index(const Mention *mention)
{
    return is_assignment_of_zero(mention) ||
           (!mention->reference->call && mention->reference->use & USE_WRITE);
}

/* Rules 1 and 2. A module variable is as good as one in COMMON. */
static void check_home(const BankUse *use, const BankCall *call)
{
    Checker *checker = use->checker;
    const Symbol *symbol = call->place.symbol;

    if (!symbol)
        check_report(checker, "bos-work-index-local", SEVERITY_ERROR, stmt_position(call->stmt),
                     "the index of a work bank must be a variable in COMMON");
    else if (symbol->dummy)
        check_report(checker, "bos-work-index-argument", SEVERITY_WARNING,
                     stmt_position(call->stmt),
                     "%s, the index of a work bank, is a dummy argument; keep it in COMMON",
                     check_upper(checker, symbol->name));
    else if (!(symbol->storage && symbol->storage->common) && symbol->unit &&
             symbol->unit->kind != UNIT_MODULE)
        check_report(checker, "bos-work-index-local", SEVERITY_WARNING, stmt_position(call->stmt),
                     "%s is rewritten whenever its work bank moves, so it must be in COMMON",
                     check_upper(checker, symbol->name));
}

/* Rule 2, in the caller. */
static void check_passing(const WorkIndex *index)
{
    VEC_EACH (mention, index->mentions) {
        const Expr *call = mention->reference->call;
        if (call && !bank_routine(call) && call->symbol &&
            bank_place(mention->reference->expr).exact)
            check_report(index->use->checker, "bos-work-index-argument", SEVERITY_WARNING,
                         stmt_position(mention->stmt),
                         "%s, the index of a work bank, is passed to %s, which may not see it "
                         "change; share it through COMMON",
                         index->name, check_upper(index->use->checker, call->symbol->name));
    }
}

static bool has_initial_value(BankPlace place)
{
    if (place.symbol->storage)
        VEC_EACH (member, place.symbol->storage->members)
            if ((*member)->initialized && symbols_overlap(*member, place.symbol))
                return true;
    return place.symbol->initialized;
}

/* Rule 4, and the part of rule 5 that needs no flow: one routine sets it, and only to zero. */
static void check_settings(const WorkIndex *index)
{
    Checker *checker = index->use->checker;
    BankPlace place = index->creation->place;
    bool zeroed = has_initial_value(place);
    const Mention *first = NULL;

    VEC_EACH (call, index->use->calls)
        zeroed |= bank_argument(call->expr, 'Z') && bank_places_meet(call->place, place);
    VEC_EACH (mention, index->mentions) {
        bool zeroes = is_assignment_of_zero(mention);
        bool exact = place.exact && bank_place(mention->reference->expr).exact;
        zeroed |= zeroes;
        first = !first && zeroes ? mention : first;
        if (exact && !zeroes && changes_index(mention))
            check_report(checker, "bos-work-index-changed", SEVERITY_WARNING,
                         stmt_position(mention->stmt),
                         "%s is the index of a work bank, which only BOS may change", index->name);
        if (exact && zeroes && mention->unit != first->unit)
            check_note(checker,
                       check_report(checker, "bos-work-index-changed", SEVERITY_WARNING,
                                    stmt_position(mention->stmt),
                                    "a second routine sets %s to zero, perhaps while its work "
                                    "bank exists",
                                    index->name),
                       stmt_position(first->stmt), "it is also set here");
    }
    if (!zeroed)
        check_report(
            checker, "bos-work-index-unset", SEVERITY_WARNING, stmt_position(index->creation->stmt),
            "nothing in these files sets %s to zero before its first work bank", index->name);
}

/* Rule 6 */
static void check_naming(const WorkIndex *index)
{
    Checker *checker = index->use->checker;
    const Mention *elsewhere = NULL;

    VEC_EACH (mention, index->mentions) {
        const Expr *target = mention->stmt->kind == STMT_ASSIGN ? mention->stmt->target : NULL;
        if (bank_header_of(bank_subscript(index->use, target), 3) == mention->reference->expr)
            return;
        if (!elsewhere && mention->unit != index->creation->unit && !is_assignment_of_zero(mention))
            elsewhere = mention;
    }
    if (elsewhere)
        check_note(checker,
                   check_report(checker, "bos-work-unnamed", SEVERITY_WARNING,
                                stmt_position(index->creation->stmt),
                                "several routines use this work bank; name it with "
                                "IW(%s-3) = INTCHA('name')",
                                index->name),
                   stmt_position(elsewhere->stmt), "it is also used here");
}

/* Marks the statements of the unit that drop the bank, and returns whether there are any. */
static bool find_drops(const WorkIndex *index, const Unit *unit, bool *drops)
{
    bool any = false;

    VEC_EACH (call, index->use->calls)
        if (call->unit == unit && call->routine->effects & BANK_DROPS_WORK &&
            bank_places_meet(call->place, index->creation->place))
            any = drops[call->stmt->index] = true;
    VEC_EACH (stmt, unit->statements)
        VEC_EACH (reference, *references_at(index->use->checker->analysis, unit, (*stmt)->index))
            if (call_target(reference->expr) && index->droppers[call_target(reference->expr)->id])
                any = drops[(*stmt)->index] = true;
    return any;
}

/* Marks the nodes that can be reached while the bank that the call made exists. */
static void find_lifetime(const BankCall *call, const FlowGraph *graph, const bool *drops,
                          bool *reached)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(int));
    BankPlace failure = bank_place(bank_argument(call->expr, 'G'));
    int start = flow_following(call->unit, call->stmt);

    reached[start] = true;
    g_array_append_val(pending, start);
    for (guint i = 0; i < pending->len; i++) {
        int node = g_array_index(pending, int, i);
        if (node == graph->exit || drops[node])
            continue;
        const Stmt *stmt = call->unit->statements.items[node];
        VEC_EACH (next, graph->successors[node])
            if (!reached[*next] && bank_can_follow(stmt, *next, call->place, 1) &&
                bank_can_follow(stmt, *next, failure, 0)) {
                reached[*next] = true;
                g_array_append_val(pending, *next);
            }
    }
}

static void note_creation(Checker *checker, Finding *finding, const BankCall *call)
{
    check_note(checker, finding, stmt_position(call->stmt), "the bank is created here");
}

/* Rules 3 and 5. A bank that this routine never drops may belong to a module of several. */
static void check_lifetime(const WorkIndex *index, const BankCall *call)
{
    Checker *checker = index->use->checker;
    const FlowGraph *graph = flow_graph_of(checker->analysis, call->unit);
    bool *drops = ARENA_ARRAY(checker->arena, bool, graph->exit + 1);
    bool *reached = ARENA_ARRAY(checker->arena, bool, graph->exit + 1);
    bool should_drop = find_drops(index, call->unit, drops) && call->unit->kind != UNIT_PROGRAM;

    find_lifetime(call, graph, drops, reached);
    VEC_EACH (last, graph->predecessors[graph->exit])
        if (should_drop && reached[*last] && !drops[*last])
            note_creation(checker,
                          check_report(checker, "bos-work-not-dropped", SEVERITY_WARNING,
                                       stmt_position(call->unit->statements.items[*last]),
                                       "this exit skips the WDROP of %s", index->name),
                          call);
    VEC_EACH (mention, index->mentions)
        if (mention->unit == call->unit && reached[mention->stmt->index] &&
            is_assignment_of_zero(mention) && bank_place(mention->reference->expr).exact)
            note_creation(checker,
                          check_report(checker, "bos-work-index-changed", SEVERITY_WARNING,
                                       stmt_position(mention->stmt),
                                       "%s is set to zero while its work bank may exist, which "
                                       "leaves a dead bank; call WDROP instead",
                                       index->name),
                          call);
}

static void check_index(WorkIndex *index)
{
    const BankUse *use = index->use;
    Checker *checker = use->checker;
    BankPlace place = index->creation->place;
    bool *droppers = ARENA_ARRAY(checker->arena, bool, checker->analysis->program->units.count);
    bool dropped = false;

    VEC_EACH (call, use->calls)
        if (call->routine->effects & BANK_DROPS_WORK && bank_places_meet(call->place, place))
            dropped = droppers[call->unit->id] = true;
    bank_add_callers(use, droppers);
    index->droppers = droppers;
    if (!dropped && index->creation->unit->kind != UNIT_PROGRAM)
        check_report(checker, "bos-work-not-dropped", SEVERITY_WARNING,
                     stmt_position(index->creation->stmt),
                     "nothing in these files drops the work bank of %s", index->name);
    VEC_EACH (call, use->calls)
        if (call->routine->effects & BANK_CREATES_WORK && call->place.exact &&
            bank_places_meet(call->place, place))
            check_lifetime(index, call);
    check_passing(index);
    check_settings(index);
    check_naming(index);
}

static void add_mentions(const BankUse *use, const Unit *unit, WorkIndexList indices)
{
    VEC_EACH (stmt, unit->statements)
        VEC_EACH (reference, *references_at(use->checker->analysis, unit, (*stmt)->index)) {
            BankPlace place = bank_place(reference->expr);
            VEC_EACH (index, indices)
                if (bank_places_meet(place, index->creation->place))
                    VEC_PUSH(use->checker->arena, &index->mentions,
                             ((Mention){unit, *stmt, reference}));
        }
}

void bank_check_work_banks(const BankUse *use)
{
    Checker *checker = use->checker;
    WorkIndexList indices = {0};

    VEC_EACH (call, use->calls) {
        if (!(call->routine->effects & BANK_CREATES_WORK))
            continue;
        check_home(use, call);
        bool is_new = call->place.symbol && !call->place.symbol->dummy;
        VEC_EACH (known, indices)
            is_new &= !bank_places_meet(known->creation->place, call->place);
        if (is_new)
            VEC_PUSH(
                checker->arena, &indices,
                ((WorkIndex){use, call, .name = check_upper(checker, call->place.symbol->name)}));
    }
    VEC_EACH (unit, checker->analysis->program->units)
        if (indices.count && !(*unit)->unreadable)
            add_mentions(use, *unit, indices);
    VEC_EACH (index, indices)
        check_index(index);
}
