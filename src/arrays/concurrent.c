/* DO CONCURRENT as DO loops. The compiler takes its word that iterations are independent; here
 * that is proved as for any loop. */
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

/* The constructs that are being copied, innermost first. */
typedef struct Copied {
    const struct Copied *outer;
    const Stmt *original;
    Stmt *copy;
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
                       const Copied *outer)
{
    const Maker *maker = &lowering->maker;

    STMT_EACH (stmt, block) {
        Stmt *copy = sequence_add(sequence, stmt->kind, NULL, NULL);
        Copied copied = {outer, stmt, copy};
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
}

/* The compiler works all bounds out before the first iteration. */
static Sequence open_control(Lowering *lowering, Sequence *outer, const Expr *control)
{
    const Maker *maker = &lowering->maker;
    const Symbol *index = control->base->symbol;
    Expr *name = make_name(maker, make_variable(maker, index->name, index->type));
    Expr *own = make_node(maker, control);

    own->base = name;
    VEC_EACH (bound, control->args)
        if (*bound)
            VEC_PUSH(maker->arena, &lowering->invariants, lowering_index(lowering, *bound));
    VEC_PUSH(maker->arena, &lowering->substitutions, ((Substitution){index, name}));
    return sequence_open(outer, STMT_DO, own);
}

Stmt *concurrent_nest(Lowering *lowering, const Stmt *stmt)
{
    const Maker *maker = &lowering->maker;
    ExprList controls = concurrent_order(maker->arena, stmt);
    Stmt *loop = NULL;
    Sequence body = {maker, stmt, .tail = &loop};

    for (int i = controls.count - 1; i >= 0; i--)
        body = open_control(lowering, &body, controls.items[i]);
    Copied copied = {NULL, stmt, body.parent};
    if (body.parent)
        body.parent->name = stmt->name;
    if (stmt->value)
        body =
            sequence_open(&body, STMT_IF, make_copy(maker, stmt->value, &lowering->substitutions));
    copy_block(lowering, &body, stmt->body, &copied);
    return loop;
}
