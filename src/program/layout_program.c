/* The rules of CM Fortran that tie the directives of one unit to its statements and to other
 * units. A breach of these is reported, but the directives stay in force. */
#include "program/layout_private.h"

typedef struct Checker {
    Arena *arena;
    LayoutFindings findings;
} Checker;

static void report(Checker *checker, const char *rule, Position position, const char *message,
                   Position other, const char *other_message)
{
    VEC_PUSH(checker->arena, &checker->findings,
             ((LayoutFinding){rule, SEVERITY_ERROR, position, message, other, other_message}));
}

static Position origin(const Symbol *array)
{
    return array->layout ? stmt_position(array->layout->directive) : array->position;
}

/* An array without a directive may live on the front end, as one with only serial axes does. */
static bool disagree(const Symbol *left, const Axis *left_axes, int left_rank, const Symbol *right)
{
    Layout layout = layout_of(right);
    bool serial = true;

    for (int i = 0; i < left_rank; i++)
        serial &= left_axes[i].ordering == AXIS_SERIAL;
    if ((!left->layout && !right->layout) || (serial && !right->layout) ||
        (!left->layout && layout_home(right) == HOME_FRONT_END))
        return false;
    if (left_rank != right->rank)
        return left->layout && right->layout && !(serial && layout_home(right) == HOME_FRONT_END);
    return layout_compare_axes(left_axes, layout.axes, left_rank) == DISAGREE;
}

static bool differ(const Symbol *left, const Symbol *right)
{
    Layout layout = layout_of(left);

    return disagree(left, layout.axes, left->rank, right);
}

static bool is_array(const Symbol *symbol)
{
    return symbol && symbol->kind == SYMBOL_VARIABLE && symbol->rank > 0;
}

static void check_common_member(Checker *checker, const Symbol *first, const Symbol *member)
{
    if (member->unit == first->unit || !(member->layout || member->details->is_referenced) ||
        !differ(first, member))
        return;
    report(checker, "cmf-common-layout", origin(member),
           arena_printf(checker->arena, "'%s' in COMMON /%s/ has another layout in '%s'",
                        member->name, member->storage->name, first->unit->name),
           origin(first), "the other layout");
}

static void check_common_layouts(Checker *checker, const Storage *common)
{
    g_autoptr(GHashTable) laid_out = g_hash_table_new(g_int64_hash, g_int64_equal);

    VEC_EACH (member, common->members)
        if ((*member)->layout && (*member)->offset != SIZE_UNKNOWN &&
            !g_hash_table_contains(laid_out, &(*member)->offset))
            g_hash_table_insert(laid_out, &(*member)->offset, *member);
    VEC_EACH (member, common->members) {
        const Symbol *first = g_hash_table_lookup(laid_out, &(*member)->offset);

        if (first && is_array(*member))
            check_common_member(checker, first, *member);
    }
}

static void check_initialization(Checker *checker, const CommonBlock *block)
{
    VEC_EACH (each, block->members) {
        const Symbol *member = *each;

        if (is_array(member) && member->initialized && (member->layout || block->home) &&
            layout_home(member) == HOME_CM) {
            report(checker, "cmf-common-initialized",
                   member->layout ? origin(member) : stmt_position(block->directive),
                   arena_printf(checker->arena,
                                "'%s' has initial values, so /%s/ needs CMF$ COMMON INITIALIZED",
                                member->name, block->name),
                   (Position){0}, NULL);
            return;
        }
    }
}

/* `homes` maps each Storage to the first block that a directive gave a home. */
static void check_common_home(Checker *checker, GHashTable *homes, CommonBlock *block)
{
    const CommonBlock *first = g_hash_table_lookup(homes, block->storage);

    if (block->home && !first)
        g_hash_table_insert(homes, block->storage, block);
    else if (block->home && (block->home == HOME_FRONT_END) != (first->home == HOME_FRONT_END))
        report(checker, "cmf-common-home", stmt_position(block->directive),
               arena_printf(checker->arena, "/%s/ has another home in another unit", block->name),
               stmt_position(first->directive), "the other home");
}

/* The axes of a whole array, or of a section that only selects along serial axes; else -1. */
static int passed_axes(const Expr *actual, Axis *axes)
{
    Layout layout = layout_of(layout_operand_array(actual));
    int count = 0;

    for (int i = 0; i < layout.array->rank; i++) {
        const Expr *subscript = actual->kind == EXPR_ELEMENT ? actual->args.items[i] : NULL;
        bool range = subscript && subscript->kind == EXPR_RANGE;
        bool whole = !subscript || (range && !subscript->args.items[0] &&
                                    !subscript->args.items[1] && !subscript->args.items[2]);

        if (layout.axes[i].ordering == AXIS_ASSUMED ||
            (!whole && layout.axes[i].ordering != AXIS_SERIAL))
            return -1;
        if (whole || range)
            axes[count++] = layout.axes[i];
    }
    return count;
}

static void check_argument(Checker *checker, const Stmt *stmt, const Expr *actual,
                           const Symbol *dummy)
{
    const Symbol *array = actual && actual->rank > 0 ? layout_operand_array(actual) : NULL;
    Axis axes[MAX_RANK];

    if (!array || !is_array(dummy) || (dummy->layout && layout_is_assumed(dummy->layout)))
        return;

    int rank = passed_axes(actual, axes);

    if (rank > 0 && disagree(array, axes, rank, dummy))
        report(checker, "cmf-argument-layout", source_position(stmt->source, actual->offset),
               arena_printf(checker->arena, "'%s' has another layout than the dummy '%s' of '%s'",
                            array->name, dummy->name, dummy->unit->name),
               origin(dummy), "the dummy's layout");
}

static void check_calls(Checker *checker, const Stmt *stmt, const Expr *expr)
{
    if (!expr)
        return;

    const SymbolList *dummies = expr->kind == EXPR_CALL && expr->symbol && !expr->symbol->elemental
                                    ? procedure_dummies(expr->symbol)
                                    : NULL;

    for (int i = 0; i < expr->args.count; i++) {
        if (dummies && i < dummies->count)
            check_argument(checker, stmt, expr->args.items[i], dummies->items[i]);
        check_calls(checker, stmt, expr->args.items[i]);
    }
    check_calls(checker, stmt, expr->base);
}

static void check_operation(Checker *checker, const Stmt *stmt)
{
    ExprList operands = {0};

    layout_operands(checker->arena, stmt, true, &operands);
    VEC_EACH (operand, operands) {
        const Symbol *array = layout_operand_array(*operand);

        if ((*operand)->rank > 0 && layout_home(array) == HOME_FRONT_END) {
            report(
                checker, "cmf-front-end-operation",
                source_position(stmt->source, (*operand)->offset),
                arena_printf(checker->arena,
                             "'%s' lives on the front end, so it cannot be in an array operation",
                             array->name),
                origin(array), "its layout or declaration");
            return;
        }
    }
}

/* An interface that Kapok has supplied stands at the place of the definition. */
static bool is_copy(const Unit *interface, const Unit *definition)
{
    Position left = interface->heading->source->origin.position;
    Position right = definition->heading->source->origin.position;

    return left.line == right.line && g_str_equal(left.file, right.file);
}

static void check_interface(Checker *checker, const Symbol *procedure)
{
    if (!procedure->definition || !procedure->interface || !procedure->interface->interface_body ||
        is_copy(procedure->interface, procedure->definition))
        return;

    const SymbolList *declared = &procedure->interface->scope->dummies;
    const SymbolList *defined = procedure_dummies(procedure);

    for (int i = 0; i < MIN(declared->count, defined->count); i++) {
        const Symbol *left = declared->items[i], *right = defined->items[i];

        if (is_array(left) && is_array(right) && differ(left, right))
            report(checker, "cmf-interface-layout", origin(left),
                   arena_printf(checker->arena, "'%s' has another layout where '%s' is defined",
                                left->name, procedure->name),
                   origin(right), "the layout in the definition");
    }
}

static void check_unit(Checker *checker, GHashTable *homes, const Unit *unit)
{
    VEC_EACH (block, unit->scope->names->commons) {
        check_common_home(checker, homes, *block);
        check_initialization(checker, *block);
    }
    VEC_EACH (symbol, unit->scope->symbols)
        check_interface(checker, *symbol);
    VEC_EACH (each, unit->statements) {
        const Stmt *stmt = *each;

        check_operation(checker, stmt);
        check_calls(checker, stmt, stmt->target);
        check_calls(checker, stmt, stmt->value);
        VEC_EACH (item, stmt->items)
            check_calls(checker, stmt, *item);
    }
}

LayoutFindings layout_findings(const Program *program)
{
    const Layouts *layouts = program->globals->layouts;
    Checker checker = {.arena = program->arena};

    if (!layouts)
        return checker.findings;

    g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL);

    VEC_EACH (finding, layouts->findings)
        VEC_PUSH(checker.arena, &checker.findings, *finding);
    VEC_EACH (unit, program->units)
        if (!(*unit)->unreadable)
            check_unit(&checker, homes, *unit);
    VEC_EACH (common, program->commons)
        check_common_layouts(&checker, *common);
    return checker.findings;
}
