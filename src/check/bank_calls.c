/* Finding the calls of BOS, and reading their arguments. */
#include "check/bank.h"
#include "kapok/bank.h"

#include <stdlib.h>

enum { WORD_BYTES = 4, MOST_LABELS = 2 };

#define ALLOCATES (BANK_CREATES | BANK_MOVES_WORK)
#define MAKES_WORK (BANK_CREATES_WORK | BANK_MOVES_WORK)

static const BankRoutine routines[] = {
    {"namind", "N", 0},
    {"nlink", "N#", BANK_GIVES_INDEX},
    {"nprnt", "N#", BANK_GIVES_INDEX},
    {"mlink", ".N#", BANK_GIVES_INDEX},
    {"nbank", "N#.", BANK_GIVES_INDEX | ALLOCATES},
    {"mbank", ".N#.", BANK_GIVES_INDEX | ALLOCATES},
    {"aubos", "N#.KG", ALLOCATES | BANK_COMPACTS},
    {"albos", "N#.KG", ALLOCATES | BANK_COMPACTS},
    {"ndrop", "N#", BANK_DROPS},
    {"mdrop", ".N#", BANK_DROPS},
    {"bdrop", ".L", BANK_DROPS},
    {"bgarb", ".", BANK_COMPACTS},
    {"blist", ".OL", 0},
    {"nlist", "..L", 0},
    {"bprnt", ".L", 0},
    {"bwrite", "..L", 0},
    {"bread", "..L", BANK_COMPACTS | BANK_MOVES_WORK},
    {"bevrd", "...", BANK_COMPACTS | BANK_MOVES_WORK},
    {"bkfmt", "NF", 0},
    {"wbank", ".W.", MAKES_WORK},
    {"bktow", ".N#.W", MAKES_WORK},
    {"bkfrw", ".N#.W", ALLOCATES},
    {"bwind", ".N.W", MAKES_WORK},
    {"uindxs", "..WG", MAKES_WORK},
    {"wdrop", ".W", BANK_DROPS_WORK},
    {"wgarb", ".", BANK_MOVES_WORK},
    {"vzero", "Z.", 0},
};

const BankRoutine *bank_routine(const Expr *expr)
{
    const Symbol *symbol = expr->kind == EXPR_CALL ? expr->symbol : NULL;

    if (!symbol || symbol->dummy || (symbol->definition && symbol->definition->host))
        return NULL;
    for (const BankRoutine *routine = routines; routine < routines + G_N_ELEMENTS(routines);
         routine++) {
        int extra = expr->args.count - (int)strlen(routine->arguments);
        if (name_is(symbol->name, routine->name) && extra >= 0 && extra <= MOST_LABELS)
            return routine;
    }
    return NULL;
}

const Expr *bank_argument(const Expr *call, char letter)
{
    const char *letters = bank_routine(call)->arguments, *found = strchr(letters, letter);

    return found ? call->args.items[found - letters] : NULL;
}

const Expr *bank_literal(const Expr *expr)
{
    while (expr && expr->kind == EXPR_NAME && expr->symbol && expr->symbol->kind == SYMBOL_CONSTANT)
        expr = expr->symbol->value;
    return expr && expr->kind == EXPR_STRING ? expr : NULL;
}

int32_t bank_name(const Expr *expr)
{
    const Expr *literal = bank_literal(expr);

    return literal ? kapok_text_name((KapokText){literal->text, (size_t)literal->value}) : 0;
}

BankPlace bank_place(const Expr *expr)
{
    const Symbol *symbol = designator_root(expr);
    int64_t position, lower, upper;

    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        return (BankPlace){0};
    BankPlace place = {symbol, symbol->storage ? MAX(symbol->offset, 0) : 0,
                       symbol->size == SIZE_UNKNOWN ? INT32_MAX : symbol->size,
                       expr->kind == EXPR_NAME};
    if (expr->kind == EXPR_ELEMENT && expr->base->kind == EXPR_NAME && symbol->rank == 1 &&
        constant_integer(expr->args.items[0], &position) && llabs(position) < INT32_MAX &&
        constant_bounds(symbol, 0, &lower, &upper) && llabs(lower) < INT32_MAX)
        return (BankPlace){symbol, place.offset + (position - lower) * WORD_BYTES, WORD_BYTES,
                           true};
    return place;
}

bool bank_places_meet(BankPlace left, BankPlace right)
{
    if (!left.symbol || !right.symbol)
        return false;
    bool same_area = left.symbol->storage ? left.symbol->storage == right.symbol->storage
                                          : left.symbol == right.symbol;
    return same_area && left.offset < right.offset + right.size &&
           right.offset < left.offset + left.size;
}

const Expr *bank_subscript(const BankUse *use, const Expr *expr)
{
    const Symbol *array = expr && expr->kind == EXPR_ELEMENT ? designator_root(expr) : NULL;

    return array && array->storage == use->store && array->rank == 1 ? expr->args.items[0] : NULL;
}

const Expr *bank_header_of(const Expr *subscript, int64_t distance)
{
    int64_t constant;

    if (!subscript || subscript->kind != EXPR_BINARY || subscript->op != OP_SUBTRACT ||
        !constant_integer(subscript->args.items[1], &constant) || constant != distance)
        return NULL;
    return subscript->args.items[0];
}

typedef enum Truth { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES } Truth;

static bool operand_value(const Expr *expr, BankPlace variable, int64_t value, int64_t *result)
{
    *result = value;
    return bank_places_meet(bank_place(expr), variable) || constant_integer(expr, result);
}

static Truth truth_of(const Expr *test, BankPlace variable, int64_t value)
{
    int64_t a, b;

    if (test->kind == EXPR_PARENTHESES)
        return truth_of(test->args.items[0], variable, value);
    if (test->kind == EXPR_UNARY && test->op == OP_NOT)
        return TRUTH_YES - truth_of(test->args.items[0], variable, value);
    if (test->kind != EXPR_BINARY)
        return TRUTH_UNKNOWN;
    if (test->op == OP_AND || test->op == OP_OR) {
        Truth left = truth_of(test->args.items[0], variable, value);
        Truth right = truth_of(test->args.items[1], variable, value);
        return test->op == OP_AND ? MIN(left, right) : MAX(left, right);
    }
    if (test->op < OP_EQ || test->op > OP_GE ||
        !operand_value(test->args.items[0], variable, value, &a) ||
        !operand_value(test->args.items[1], variable, value, &b))
        return TRUTH_UNKNOWN;
    const bool holds[] = {[OP_EQ] = a == b, [OP_NE] = a != b,  [OP_LT] = (a < b),
                          [OP_LE] = a <= b, [OP_GT] = (a > b), [OP_GE] = a >= b};
    return holds[test->op] ? TRUTH_YES : TRUTH_NO;
}

bool bank_can_follow(const Stmt *stmt, int next, BankPlace variable, int64_t value)
{
    if (stmt->kind != STMT_IF || !stmt->body)
        return true;
    return truth_of(stmt->value, variable, value) !=
           (next == stmt->body->index ? TRUTH_NO : TRUTH_YES);
}

void bank_add_callers(const BankUse *use, bool *units)
{
    for (bool grew = true; grew;) {
        grew = false;
        VEC_EACH (edge, use->edges)
            if (units[edge->callee->id] && !units[edge->caller->id])
                grew = units[edge->caller->id] = true;
    }
}

/* What the statement before sets the option word to, or NULL. */
static const Expr *option_before(const BankUse *use, const Unit *unit, const Stmt *stmt)
{
    const Stmt *before = stmt->index ? unit->statements.items[stmt->index - 1] : NULL;
    const Expr *subscript =
        before && before->kind == STMT_ASSIGN ? bank_subscript(use, before->target) : NULL;
    int64_t word;

    return subscript && constant_integer(subscript, &word) && word == KAPOK_WORD_OPTION
               ? before->value
               : NULL;
}

/* VZERO, and WDROP with an option, run on from the word that they are given. */
static BankPlace covered_place(const BankUse *use, const BankCall *call)
{
    const Expr *cleared = bank_argument(call->expr, 'Z');
    BankPlace place = bank_place(cleared ? cleared : bank_argument(call->expr, 'W'));
    const Expr *count = cleared ? call->expr->args.items[1] : NULL;
    int64_t words;

    if (call->routine->effects & BANK_DROPS_WORK)
        count = option_before(use, call->unit, call->stmt);
    if (count && place.exact)
        place.size =
            constant_integer(count, &words) ? CLAMP(words, 1, INT32_MAX) * WORD_BYTES : INT32_MAX;
    return place;
}

static void add_calls(BankUse *use, const Unit *unit, const Stmt *stmt)
{
    Checker *checker = use->checker;

    VEC_EACH (reference, *references_at(checker->analysis, unit, stmt->index)) {
        BankCall call = {bank_routine(reference->expr), unit, stmt, reference->expr, {0}};
        if (call.routine) {
            call.place = covered_place(use, &call);
            VEC_PUSH(checker->arena, &use->calls, call);
        } else if (call_target(reference->expr)) {
            VEC_PUSH(checker->arena, &use->edges, ((BankEdge){unit, call_target(reference->expr)}));
        }
    }
}

BankUse bank_use_of(Checker *checker)
{
    const Program *program = checker->analysis->program;
    BankUse use = {.checker = checker};

    VEC_EACH (block, program->commons)
        if (name_is((*block)->name, "bcs"))
            use.store = *block;
    VEC_EACH (unit, program->units)
        for (int i = 0; use.store && !(*unit)->unreadable && i < (*unit)->statements.count; i++)
            add_calls(&use, *unit, (*unit)->statements.items[i]);
    return use;
}
