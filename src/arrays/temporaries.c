/* A temporary is a scalar if one group of steps uses it, a buffer for one slice if one phase does,
 * and a whole array otherwise. */
#include "analysis/liveness.h"
#include "arrays/steps.h"

static bool is_assigned(const Lowering *lowering, const Symbol *symbol)
{
    VEC_EACH (step, lowering->steps) {
        if ((*step)->kind == STEP_OPEN && (*step)->origin->kind == STMT_DO &&
            (*step)->value->base->symbol == symbol)
            return true;
        VEC_EACH (mention, (*step)->mentions)
            if (mention->writes && mention->root == symbol)
                return true;
    }
    return false;
}

static bool moves_in_run(const Lowering *lowering, const Expr *element)
{
    ReferenceList references = {0};

    VEC_EACH (subscript, element->args)
        expr_references(lowering->maker.arena, *subscript, &references);
    VEC_EACH (reference, references)
        if (reference->use && is_assigned(lowering, reference->symbol))
            return true;
    return false;
}

static bool calls_procedure(const Lowering *lowering, const Step *step)
{
    const Expr *parts[] = {step->mask, step->test, step->target, step->value};
    ReferenceList references = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        expr_references(lowering->maker.arena, parts[i], &references);
    VEC_EACH (reference, references)
        if (!reference->symbol)
            return true;
    return false;
}

/* Whether the step at `place` sets all of its target that the run reads, before the run does. */
static bool holds_only_own_values(Lowering *lowering, int place, const Mention *store)
{
    const Step *definition = lowering->steps.items[place];
    int depth = 0;
    bool left = false;

    for (int i = 0; i < lowering->steps.count; i++) {
        const Step *step = lowering->steps.items[i];
        if (i > place) {
            left |= !depth && (step->kind == STEP_CLOSE || step->kind == STEP_OTHERWISE);
            depth += (step->kind == STEP_OPEN) - (step->kind == STEP_CLOSE);
        }
        VEC_EACH (mention, step->mentions) {
            bool fine =
                mention->root == store->root
                    ? mention == store ||
                          (i > place && !left &&
                           fusion_names_one_element(lowering, definition, store, step, mention))
                    : mention->root->generated || origins_are_apart(lowering->request->analysis,
                                                                    mention->root, store->root);
            if (!fine)
                return false;
        }
    }
    return true;
}

static void replace_mentions(Lowering *lowering, const Symbol *array, const Expr *element)
{
    VEC_EACH (step, lowering->steps)
        VEC_EACH (mention, (*step)->mentions)
            if (mention->root == array) {
                *mention->expr = *make_copy(&lowering->maker, element, NULL);
                mention->root = designator_root(element);
            }
}

static bool is_read_from(const Lowering *lowering, const Stmt *next, const Symbol *array)
{
    /* It stands where `next` does, so that the run before it can be seen to set what it reads. */
    Stmt before = next ? *next : *lowering->run->last;

    before.next = (Stmt *)next;
    return live_after(lowering->request->analysis, lowering->request->unit, &before, array);
}

void temporaries_contract(Lowering *lowering, const Stmt *next)
{
    VEC_EACH (step, lowering->steps)
        if (calls_procedure(lowering, *step))
            return;
    for (int i = 0; i < lowering->steps.count; i++) {
        const Step *step = lowering->steps.items[i];
        const Expr *target = step->target;
        if (step->kind != STEP_ELEMENTS || step->mask || target->kind != EXPR_ELEMENT ||
            target->base->kind != EXPR_NAME || target->base->symbol->generated ||
            moves_in_run(lowering, target))
            continue;
        const Mention *store = &step->mentions.items[step->mentions.count - 1];
        if (!holds_only_own_values(lowering, i, store) || is_read_from(lowering, next, store->root))
            continue;
        replace_mentions(
            lowering, store->root,
            lowering_temporary(lowering, store->root->name, target->type, &step->space));
        lowering_note(lowering, "contraction");
    }
}

typedef enum Span { SPAN_GROUP, SPAN_PHASE, SPAN_RUN } Span;

/* A group that begins by setting every element needs nothing from those before it. */
static Span span_of(const Lowering *lowering, const Symbol *symbol)
{
    const Step *first = NULL, *previous = NULL;
    Span span = SPAN_GROUP;

    VEC_EACH (item, lowering->steps)
        VEC_EACH (mention, (*item)->mentions) {
            const Step *step = *item;
            if (mention->root != symbol)
                continue;
            first = first ? first : step;
            bool continues = previous && previous->group != step->group &&
                             (!mention->writes || step->mask || step->test);
            span = step->phase != first->phase ? SPAN_RUN : continues ? SPAN_PHASE : span;
            previous = step;
        }
    return span;
}

/* Drops the items of the axes that storage with that span does without. */
static ExprList kept_axes(const Lowering *lowering, const Space *space, Span span,
                          const ExprList *items, Expr *in_strip)
{
    ExprList kept = {0};

    for (int axis = 0; span != SPAN_GROUP && axis < space->rank; axis++) {
        bool sliced = span == SPAN_PHASE && axis == space->cut;
        if (!sliced || lowering->run->strip)
            VEC_PUSH(lowering->maker.arena, &kept, sliced ? in_strip : items->items[axis]);
    }
    return kept;
}

static void assign(Lowering *lowering, const Temporary *temporary)
{
    const Maker *maker = &lowering->maker;
    const Space *space = &temporary->space;
    Symbol *symbol = temporary->symbol;
    Span span = span_of(lowering, symbol);
    ExprList extents = {0};

    for (int axis = 0; axis < space->rank; axis++)
        VEC_PUSH(maker->arena, &extents, extent_root(space->extents[axis])->expr);
    extents = kept_axes(lowering, space, span, &extents, make_index(maker, lowering->run->strip));
    make_dimensions(maker, symbol, &extents);
    symbol->in_construct = span != SPAN_RUN;
    if (symbol->rank)
        lowering_note(lowering, span == SPAN_RUN ? "temporary" : "slice-buffer");
    VEC_EACH (step, lowering->steps)
        VEC_EACH (mention, (*step)->mentions) {
            if (mention->root != symbol)
                continue;
            Expr *in_strip = lowering->run->strip
                                 ? make_difference(maker, mention->expr->args.items[space->cut],
                                                   make_name(maker, lowering->strip_base))
                                 : NULL;
            ExprList subscripts = kept_axes(lowering, space, span, &mention->expr->args, in_strip);
            *mention->expr = *make_element(maker, make_name(maker, symbol), &subscripts);
        }
}

void temporaries_allot(Lowering *lowering)
{
    VEC_EACH (temporary, lowering->temporaries)
        assign(lowering, temporary);
}
