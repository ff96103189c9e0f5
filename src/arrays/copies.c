/* Copies of the user's nests, with DO loops for DO CONCURRENT. The compiler takes its word that
 * iterations are independent; here that is proved as for any loop. */
#include "arrays/steps.h"

#include <limits.h>

static const Expr *first_element_stored(const Stmt *block)
{
    STMT_EACH (stmt, block) {
        const Expr *target =
            stmt->kind == STMT_ASSIGN ? stmt->target : first_element_stored(stmt->body);
        while (target && target->kind != EXPR_ELEMENT)
            target = target->base;
        if (target)
            return target;
    }
    return NULL;
}

static int place_in(const Expr *element, const Expr *control)
{
    for (int d = 0; element && d < element->args.count; d++)
        if (expr_mentions(element->args.items[d], control->base->symbol))
            return d;
    return INT_MAX;
}

ExprList concurrent_order(Arena *arena, const Stmt *stmt)
{
    const Expr *element = first_element_stored(stmt->body);
    ExprList controls = {0};

    VEC_EACH (control, stmt->items) {
        int place = controls.count;
        VEC_PUSH(arena, &controls, *control);
        for (; place && place_in(element, controls.items[place - 1]) > place_in(element, *control);
             place--)
            controls.items[place] = controls.items[place - 1];
        controls.items[place] = *control;
    }
    return controls;
}

bool concurrent_suits_forall(const Stmt *stmt)
{
    const Stmt *only = stmt->kind == STMT_FORALL ? stmt->body : NULL;
    const Symbol *target =
        only && reduction_is_statement(only) ? designator_root(only->target) : NULL;

    if (!target || only->next || only->target->kind != EXPR_ELEMENT ||
        only->target->base->kind != EXPR_NAME || expr_mentions(only->value, target) ||
        expr_calls_procedure(only->value) || stmt->value)
        return false;
    VEC_EACH (subscript, only->target->args)
        if ((*subscript)->kind != EXPR_NAME)
            return false;
    return true;
}

/* The constructs that are being copied, innermost first. */
typedef struct Copied {
    const struct Copied *outer;
    const Stmt *original;
    Stmt *copy;
    bool deep;
} Copied;

static ExprList copy_list(Lowering *lowering, const ExprList *list)
{
    ExprList copy = {0};

    VEC_EACH (item, *list)
        VEC_PUSH(lowering->maker.arena, &copy,
                 make_copy(&lowering->maker, *item, &lowering->substitutions));
    return copy;
}

static void copy_block(Lowering *lowering, Sequence *sequence, const Stmt *block,
                       const Copied *outer);

static void copy_statement(Lowering *lowering, Sequence *sequence, const Stmt *stmt,
                           const Copied *outer)
{
    const Maker *maker = &lowering->maker;
    Stmt *copy = sequence_add(sequence, stmt->kind, NULL, NULL);
    Copied copied = {outer, stmt, copy, outer->deep};

    *copy = *stmt;
    copy->parent = sequence->parent;
    copy->next = copy->body = copy->otherwise = NULL;
    copy->target = make_copy(maker, stmt->target, &lowering->substitutions);
    copy->value = make_copy(maker, stmt->value, &lowering->substitutions);
    copy->items = copy_list(lowering, &stmt->items);
    copy->specifiers = copy_list(lowering, &stmt->specifiers);
    for (const Copied *link = outer; link; link = link->outer)
        copy->construct = link->original == stmt->construct ? link->copy : copy->construct;
    if (stmt->jumps.count)
        lowering_refuse(lowering, "it jumps to a label");
    copy->label = 0;
    copy_block(lowering, &(Sequence){maker, stmt, copy, &copy->body}, stmt->body, &copied);
    copy_block(lowering, &(Sequence){maker, stmt, copy, &copy->otherwise}, stmt->otherwise,
               &copied);
}

static Sequence open_control(Lowering *lowering, Sequence *outer, const Expr *control)
{
    const Maker *maker = &lowering->maker;
    const Symbol *index = control->base->symbol;
    Expr *name = make_name(maker, make_variable(maker, index->name, index->type));
    Expr *own = make_copy(maker, control, &lowering->substitutions);

    own->base = name;
    VEC_PUSH(maker->arena, &lowering->substitutions, ((Substitution){index, name}));
    return sequence_open(outer, STMT_DO, own);
}

static void copy_as_loops(Lowering *lowering, Sequence *outer, const Stmt *stmt, const Copied *link)
{
    const Maker *maker = &lowering->maker;
    ExprList controls = concurrent_order(maker->arena, stmt);
    int known = lowering->substitutions.count;

    g_assert(controls.items);
    outer->origin = stmt;
    Sequence body = open_control(lowering, outer, controls.items[controls.count - 1]);
    for (int i = controls.count - 2; i >= 0; i--)
        body = open_control(lowering, &body, controls.items[i]);
    Copied copied = {link, stmt, body.parent, link->deep};
    body.parent->name = stmt->name;
    if (stmt->value)
        body =
            sequence_open(&body, STMT_IF, make_copy(maker, stmt->value, &lowering->substitutions));
    copy_block(lowering, &body, stmt->body, &copied);
    lowering->substitutions.count = known;
}

static bool may_assign_to(const Stmt *block, const Expr *expr)
{
    STMT_EACH (stmt, block) {
        const Expr *target = stmt->kind == STMT_DO ? stmt->value->base : stmt->target;
        if (stmt->kind == STMT_CALL || (target && expr_mentions(expr, designator_root(target))) ||
            may_assign_to(stmt->body, expr) || may_assign_to(stmt->otherwise, expr))
            return true;
    }
    return false;
}

/* The compiler works all bounds out before the first iteration. */
static bool has_steady_bounds(const Stmt *stmt)
{
    VEC_EACH (control, stmt->items)
        VEC_EACH (bound, (*control)->args)
            if (*bound && (expr_is_heavy(*bound) || may_assign_to(stmt->body, *bound)))
                return false;
    return true;
}

static void copy_block(Lowering *lowering, Sequence *sequence, const Stmt *block,
                       const Copied *outer)
{
    STMT_EACH (stmt, block) {
        bool within_forall = sequence->parent->kind == STMT_FORALL;
        bool is_concurrent =
            stmt->kind == STMT_DO_CONCURRENT || (!within_forall && concurrent_suits_forall(stmt));
        if (outer->deep && is_concurrent && has_steady_bounds(stmt))
            copy_as_loops(lowering, sequence, stmt, outer);
        else
            copy_statement(lowering, sequence, stmt, outer);
    }
}

Stmt *copy_of_nest(Lowering *lowering, const Stmt *stmt, bool deep)
{
    Stmt *loop = NULL;
    Sequence top = {&lowering->maker, stmt, stmt->parent, &loop};

    lowering->run->is_nest = true;
    VEC_EACH (control, stmt->items)
        VEC_EACH (bound, (*control)->args)
            if (*bound)
                VEC_PUSH(lowering->maker.arena, &lowering->invariants,
                         lowering_index(lowering, *bound));
    (stmt->kind == STMT_DO ? copy_statement : copy_as_loops)(lowering, &top, stmt,
                                                             &(Copied){.deep = deep});
    return loop;
}

ArrayRun *arrays_chain_loops(const ArrayRequest *request, const Stmt *last)
{
    const Stmt *first = request->first;
    Lowering lowering;

    lowering_begin(&lowering, request, arena_new());
    lowering.run->last = last;
    Stmt *loop = copy_of_nest(&lowering, first, false), **tail = &loop->body;
    VEC_EACH (bound, first->value->args)
        if (*bound)
            VEC_PUSH(lowering.maker.arena, &lowering.invariants, *bound);
    for (const Stmt *other = first->next; other != last->next; other = other->next) {
        while (*tail)
            tail = &(*tail)->next;
        copy_block(&lowering, &(Sequence){&lowering.maker, other, loop, tail}, other->body,
                   &(Copied){.deep = false});
    }
    bool blocked = lowering.refusal || proof_of_nest(&lowering, loop)->blockers.count;
    return lowering_end(&lowering, !blocked && !lowering.refusal);
}
