/* The variables and calls that a statement mentions. */
#include "analysis/summary.h"

#include "program/intrinsic.h"

typedef struct Collector {
    Arena *arena;
    ReferenceList *list;
} Collector;

static bool selects_part(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT || expr->kind == EXPR_COMPONENT ||
           expr->kind == EXPR_SUBSTRING || expr->kind == EXPR_COINDEX;
}

const Symbol *designator_root(const Expr *expr)
{
    while (expr && selects_part(expr))
        expr = expr->base;
    if (!expr || expr->kind != EXPR_NAME || !expr->symbol)
        return NULL;
    SymbolKind kind = expr->symbol->kind;
    return kind == SYMBOL_VARIABLE || kind == SYMBOL_CONSTANT ? expr->symbol : NULL;
}

const Unit *call_target(const Expr *call)
{
    const Symbol *symbol = call->kind == EXPR_CALL ? call->symbol : NULL;

    if (!symbol || !symbol->definition || symbol->entry || symbol->definition->unreadable)
        return NULL;
    return symbol->definition;
}

static void collect(const Collector *collector, const Expr *expr, Reference how);

static void collect_list(const Collector *collector, const ExprList *list, Use use)
{
    VEC_EACH (item, *list)
        collect(collector, *item, (Reference){.use = use});
}

static void add_symbol(const Collector *collector, const Symbol *symbol, Reference how)
{
    if (symbol->kind != SYMBOL_VARIABLE)
        return;
    how.symbol = symbol;
    VEC_PUSH(collector->arena, collector->list, how);
    const Symbol *selected = symbol->associate ? designator_root(symbol->value) : NULL;
    if (selected)
        add_symbol(collector, selected, (Reference){.expr = how.expr, .use = how.use});
}

static void collect_designator(const Collector *collector, const Expr *expr, Reference how)
{
    for (const Expr *part = expr; selects_part(part); part = part->base)
        collect_list(collector, &part->args, USE_READ);
    how.expr = expr;
    how.replaces &= expr->kind == EXPR_NAME && !expr->symbol->pointer;
    add_symbol(collector, designator_root(expr), how);
}

static void collect_call(const Collector *collector, const Expr *call)
{
    collect(collector, call->base, (Reference){.use = USE_UPDATE});
    for (int i = 0; i < call->args.count; i++)
        collect(collector, call->args.items[i],
                (Reference){.use = USE_UPDATE, .call = call, .argument = i});
    VEC_PUSH(collector->arena, collector->list, ((Reference){.expr = call}));
}

static void collect_intrinsic(const Collector *collector, const Expr *call)
{
    IntrinsicClass category = call->intrinsic->category;

    for (int i = 0; i < call->args.count; i++) {
        Use use = category == INTRINSIC_IMPURE ? USE_UPDATE : USE_READ;
        collect(collector, call->args.items[i],
                (Reference){.use = category == INTRINSIC_INQUIRY && i == 0 ? USE_NONE : use});
    }
    if (category == INTRINSIC_IMPURE)
        VEC_PUSH(collector->arena, collector->list, ((Reference){.expr = call}));
}

/* `how` applies if the expression is a designator. */
static void collect(const Collector *collector, const Expr *expr, Reference how)
{
    if (!expr)
        return;
    if (designator_root(expr)) {
        collect_designator(collector, expr, how);
    } else if (expr->kind == EXPR_CALL || expr->kind == EXPR_APPLY) {
        collect_call(collector, expr);
    } else if (expr->kind == EXPR_INTRINSIC) {
        collect_intrinsic(collector, expr);
    } else if (expr->kind == EXPR_NAME) {
        if (expr->symbol && expr->symbol->kind == SYMBOL_NAMELIST)
            VEC_EACH (member, expr->symbol->members)
                add_symbol(collector, *member, (Reference){.expr = expr, .use = USE_UPDATE});
    } else {
        bool control = expr->kind == EXPR_CONTROL;
        collect(collector, expr->base, (Reference){.use = control ? USE_WRITE : USE_READ});
        collect_list(collector, &expr->args, expr->kind == EXPR_IMPLIED_DO ? how.use : USE_READ);
    }
}

void expr_references(Arena *arena, const Expr *expr, ReferenceList *references)
{
    collect(&(Collector){arena, references}, expr, (Reference){.use = USE_READ});
}

static void collect_bounds(const Collector *collector, const Scope *scope)
{
    VEC_EACH (symbol, scope->symbols)
        collect(collector, (*symbol)->length, (Reference){.use = USE_READ});
    VEC_EACH (symbol, scope->symbols)
        for (int d = 0; (*symbol)->bounds && d < (*symbol)->rank; d++) {
            collect(collector, (*symbol)->bounds[d].lower, (Reference){.use = USE_READ});
            collect(collector, (*symbol)->bounds[d].upper, (Reference){.use = USE_READ});
        }
}

static bool only_reads(const Stmt *stmt, const Expr *specifier)
{
    bool external_unit =
        name_is(specifier->keyword, "unit") && specifier->type->base != TYPE_CHARACTER;

    return stmt->kind == STMT_IO && (external_unit || name_is(specifier->keyword, "fmt") ||
                                     name_is(specifier->keyword, "rec"));
}

static Use use_of_items(const Stmt *stmt)
{
    bool reads =
        stmt->kind == STMT_CASE || (stmt->kind == STMT_IO && name_is(stmt->keyword, "write"));

    return reads ? USE_READ : USE_UPDATE;
}

static bool is_masked(const Stmt *stmt)
{
    return stmt->parent && (stmt->parent->kind == STMT_WHERE || stmt->parent->kind == STMT_FORALL);
}

void stmt_references(Arena *arena, const Stmt *stmt, ReferenceList *references)
{
    Collector collector = {arena, references};

    if (stmt->kind == STMT_DECLARATION || stmt->kind == STMT_DIRECTIVE || stmt->kind == STMT_ENTRY)
        return;
    if (stmt->kind == STMT_DO) {
        collect_list(&collector, &stmt->value->args, USE_READ);
        collect(&collector, stmt->value->base, (Reference){.use = USE_WRITE, .replaces = true});
        return;
    }
    if (stmt->scope)
        collect_bounds(&collector, stmt->scope);
    collect(&collector, stmt->value,
            (Reference){.use = stmt->kind == STMT_POINTER_ASSIGN ? USE_UPDATE : USE_READ});
    collect_list(&collector, &stmt->items, use_of_items(stmt));
    VEC_EACH (specifier, stmt->specifiers)
        collect(&collector, *specifier,
                (Reference){.use = only_reads(stmt, *specifier) ? USE_READ : USE_UPDATE});
    collect(
        &collector, stmt->target,
        (Reference){.use = USE_WRITE, .replaces = stmt->kind == STMT_ASSIGN && !is_masked(stmt)});
}

const ReferenceList *references_at(Analysis *analysis, const Unit *unit, int index)
{
    Routine *routine = analysis_routine(analysis, unit);

    if (!routine->references) {
        ReferenceList scratch = {0};
        routine->references = ARENA_ARRAY(analysis->arena, StmtReferences, unit->statements.count);
        collect_bounds(&(Collector){analysis->arena, &scratch}, unit->scope);
        for (int i = 0; i < unit->statements.count; i++) {
            stmt_references(analysis->arena, unit->statements.items[i], &scratch);
            ReferenceList *list = &routine->references[i].list;
            list->items = ARENA_ARRAY(analysis->arena, Reference, scratch.count);
            VEC_EACH (reference, scratch)
                list->items[list->count++] = *reference;
            scratch.count = 0;
        }
    }
    return &routine->references[index].list;
}

bool unit_mentions(Analysis *analysis, const Unit *unit, const Symbol *symbol)
{
    for (int index = 0; index < unit->statements.count; index++)
        VEC_EACH (reference, *references_at(analysis, unit, index))
            if (reference->symbol && symbols_overlap(reference->symbol, symbol))
                return true;
    return false;
}
