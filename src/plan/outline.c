/* How generated code reaches and declares the variables of a region. */
#include "plan/outline.h"

#include "kapok/team.h"

enum {
    EXTRA_ARGUMENTS = 4,
    LEAST_STATEMENTS_TO_SPARE = 16,
    FEWEST_VECTOR_TRIPS = 32,
    LEAST_VECTOR_WORK = 400
};

const Parameter *outline_parameter(const Outline *outline, const Object *object)
{
    return &outline->parameters.items[object->id];
}

bool outline_is_rehearsed(const Outline *outline)
{
    VEC_EACH (parameter, outline->parameters)
        if (parameter->variable->rehearsed)
            return true;
    return false;
}

bool outline_has_twins(const Outline *outline)
{
    VEC_EACH (parameter, outline->parameters)
        if (parameter->twins.count)
            return true;
    return false;
}

static bool runs_as_written(const Outline *outline, const Parameter *parameter)
{
    const Variable *variable = parameter->variable;
    const Object *object = parameter->object;

    if (parameter->is_rival || object_may_have_gaps(object) ||
        object_may_be_missing(object, true) || variable->rehearsed || variable->in_turn)
        return false;
    if (object == outline->facts->loop->variable)
        return !variable->last_value;
    return variable->category <= CLASS_PRIVATE ||
           (variable->category == CLASS_REDUCTION && !object->leaf->rank);
}

static bool can_run_without_runtime(const Outline *outline)
{
    VEC_EACH (parameter, outline->parameters)
        if (!runs_as_written(outline, parameter))
            return false;
    VEC_EACH (test, outline->tests)
        if (test->kind != TEST_ONCE)
            return false;
    return !outline->trace->error_branches.count && !outline->facts->advice.parallel;
}

void outline_allow_vectors_alone(Outline *outline)
{
    double work = MAX(LEAST_VECTOR_WORK, FEWEST_VECTOR_TRIPS * outline->facts->loop->cost);

    if (!outline->options->annotate_only && !outline->owners && outline->work->count &&
        !outline->trace->calls.count && !outline->first->name &&
        loop_wants_vector_hint(outline->trace, outline->facts->loop->stmt) &&
        can_run_without_runtime(outline))
        outline->least_work = MIN(outline->min_work, (int64_t)work);
}

bool outline_can_stand_alone(const Outline *outline)
{
    const Stmt *loop = outline->first;

    return !outline->options->edits_saved_text && !outline->run && !outline->interleavings.count &&
           loop->last_index - loop->index >= LEAST_STATEMENTS_TO_SPARE &&
           outline->facts->loop->children.count && !outline->trace->assumptions.count &&
           can_run_without_runtime(outline);
}

static const Scope *host_scope(const Outline *outline)
{
    return stmt_scope(outline->unit,
                      outline->first->parent ? outline->first->parent : outline->first);
}

bool outline_host_can_name(const Outline *outline, const Object *object)
{
    const Symbol *named =
        object->designator ? NULL : scope_lookup(host_scope(outline), object->root->name);

    return object->designator || (named && named->kind == SYMBOL_VARIABLE &&
                                  symbol_place(outline->trace->analysis, named) == object->root);
}

bool outline_host_has_intrinsic(const Outline *outline, const char *name)
{
    const Scope *scope = host_scope(outline);
    const Symbol *symbol = scope_lookup(scope, name_of(name));

    return symbol ? symbol->intrinsic != NULL : !scope_may_import(scope, name_of(name));
}

static bool host_can_compute_atom(const Outline *outline, const Atom *atom)
{
    switch (atom->kind) {
    case ATOM_START:
        return atom->object->id >= 0 && outline_host_can_name(outline, atom->object) &&
               (atom->object->leaf->rank || atom->object->leaf->type->base == TYPE_INTEGER ||
                outline_host_has_intrinsic(outline, "merge")) &&
               !atom->object->leaf->pointer && !atom->object->leaf->allocatable;
    case ATOM_LOWER:
    case ATOM_UPPER:
        return outline_host_can_name(outline, atom->object) &&
               outline_host_has_intrinsic(outline, atom->kind == ATOM_LOWER ? "lbound" : "ubound");
    case ATOM_GIVEN:
        return atom->expr->type->base == TYPE_INTEGER;
    case ATOM_PRODUCT:
    case ATOM_NONNEGATIVE:
    case ATOM_ZERO:
    case ATOM_AND:
        return true;
    case ATOM_QUOTIENT:
        return !atom->args[1]->count || outline_host_has_intrinsic(outline, "merge");
    case ATOM_LOAD:
        if (atom->number != LOAD_CLAMPED || atom->object->leaf->type->base != TYPE_INTEGER)
            return false;
        return outline_host_has_intrinsic(outline, "min") &&
               outline_host_has_intrinsic(outline, "max");
    case ATOM_MIN:
    case ATOM_MAX:
    case ATOM_SELECT:
        return outline_host_has_intrinsic(outline, atom->kind == ATOM_MIN   ? "min"
                                                   : atom->kind == ATOM_MAX ? "max"
                                                                            : "merge");
    default:
        return false;
    }
}

bool object_may_be_missing(const Object *object, bool itself)
{
    for (const Expr *part = object->path ? object->path->base : NULL; part; part = part->base)
        if (part->symbol->pointer || part->symbol->allocatable)
            return true;
    return itself && (object->leaf->pointer || object->leaf->allocatable);
}

bool outline_host_can_compute(const Outline *outline, const Value *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (!host_can_compute_atom(outline, atom) ||
            (atom->kind <= ATOM_UPPER && object_may_be_missing(atom->object, false)))
            return false;
        for (int j = 0; j < atom->count; j++)
            if (!outline_host_can_compute(outline, atom->args[j]))
                return false;
    }
    return true;
}

static bool unit_uses_module(const Unit *unit, Name module)
{
    for (const Stmt *stmt = unit->unreadable ? NULL : unit->body; stmt; stmt = stmt->next)
        if (stmt->kind == STMT_DECLARATION && stmt->declaration->kind == DECLARATION_USE &&
            stmt->declaration->name == module)
            return true;
    VEC_EACH (inner, unit->contained)
        if (unit_uses_module(*inner, module))
            return true;
    return false;
}

/* A translated file may be compiled before any module that it did not use itself. */
bool outline_can_use(const Outline *outline, const Symbol *symbol)
{
    const Unit *module = symbol->unit;
    const Tree *tree = outline->unit->tree;

    if (!module || module->kind != UNIT_MODULE || symbol->is_private)
        return false;
    VEC_EACH (unit, tree->units)
        if (*unit == module || unit_uses_module(*unit, module->name))
            return true;
    return !outline->options->edits_saved_text && outline->trace->analysis->program->closed;
}

bool outline_can_use_type(const Outline *outline, const DerivedType *type)
{
    VEC_EACH (component, type->components) {
        const DerivedType *inner = (*component)->type->derived;
        bool embedded = inner && !(*component)->pointer && inner != type;
        if ((*component)->is_private || (embedded && !outline_can_use_type(outline, inner)))
            return false;
    }
    return type->symbol && outline_can_use(outline, type->symbol);
}

bool outline_can_declare(const Outline *outline, const Type *type)
{
    const DerivedType *derived = type->derived;

    if (!derived)
        return type->base != TYPE_UNKNOWN && type->base != TYPE_DERIVED &&
               type->size != SIZE_UNKNOWN;
    if (!derived->plain || outline_can_use_type(outline, derived))
        return derived->plain;
    VEC_EACH (component, derived->components)
        if ((*component)->pointer || (*component)->type->polymorphic ||
            (*component)->type->derived == derived ||
            !outline_can_declare(outline, (*component)->type))
            return false;
    return !derived->parent && derived->components.count;
}

static bool selector_is_contiguous(const Expr *selector);

static bool symbol_may_have_gaps(const Symbol *symbol)
{
    if (symbol->associate)
        return symbol->rank && !selector_is_contiguous(symbol->value);
    return symbol->rank && !symbol->contiguous &&
           (symbol->pointer || symbol->shape == SHAPE_ASSUMED ||
            symbol->shape == SHAPE_ASSUMED_RANK);
}

/* A whole array, or whole columns of one. */
static bool selector_is_contiguous(const Expr *selector)
{
    const Expr *array = selector && selector->kind == EXPR_ELEMENT ? selector->base : selector;
    bool whole = true;

    for (int d = 0; array != selector && d < selector->args.count; d++) {
        const Expr *subscript = selector->args.items[d];
        bool is_range = subscript->kind == EXPR_RANGE;
        if (is_range ? !whole || subscript->args.items[2] : subscript->rank != 0)
            return false;
        whole = is_range && !subscript->args.items[0] && !subscript->args.items[1];
    }
    return array &&
           (array->kind == EXPR_NAME || (array->kind == EXPR_COMPONENT && !array->base->rank)) &&
           array->symbol && array->symbol->rank > 0 && !array->type->polymorphic &&
           !symbol_may_have_gaps(array->symbol);
}

bool object_may_have_gaps(const Object *object)
{
    return symbol_may_have_gaps(object->leaf);
}

static bool host_has_all(const Outline *outline, const char *const *names)
{
    while (*names && outline_host_has_intrinsic(outline, *names))
        names++;
    return !*names;
}

/* Most scalars that a loop sets before it uses them need never leave the kernel. */
static bool needs_original(const Parameter *parameter)
{
    const Variable *variable = parameter->variable;

    return variable->category != CLASS_PRIVATE || !object_is_scalar(parameter->object) ||
           variable->first_value || variable->last_value || parameter->is_rival;
}

static Reach reach_of(const Outline *outline, const Object *object)
{
    const Symbol *root = object->root;
    const Storage *storage = root->storage;

    if (object->leaf->type->polymorphic || !outline_can_declare(outline, object->leaf->type))
        return REACH_NONE;
    if (root->generated && !root->value)
        return REACH_OWN;
    if (outline_host_can_name(outline, object))
        return REACH_HOST;
    if (storage && storage->common && !storage->binding_label && storage->size != SIZE_UNKNOWN &&
        root->offset != SIZE_UNKNOWN && !root->pointer && !root->type->derived &&
        root->type->base != TYPE_CHARACTER && root->offset % MIN(root->type->kind, 16) == 0)
        return REACH_COMMON;
    return outline_can_use(outline, root) && !root->pointer ? REACH_MODULE : REACH_NONE;
}

bool outline_host_supplies(const Outline *outline, const Atom *input)
{
    return input->kind == ATOM_GIVEN ||
           outline_parameter(outline, input->object)->reach != REACH_MODULE;
}

static bool add_input(Outline *outline, const Atom *atom)
{
    VEC_EACH (known, outline->inputs)
        if (*known == atom)
            return true;
    VEC_PUSH(outline->trace->arena, &outline->inputs, atom);
    return !outline_host_supplies(outline, atom) || host_can_compute_atom(outline, atom);
}

bool outline_provide(Outline *outline, const Value *value)
{
    for (int i = 0; value && i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        bool of_object =
            atom->kind == ATOM_START || atom->kind == ATOM_LOWER || atom->kind == ATOM_UPPER;
        if (of_object) {
            Parameter *parameter =
                atom->object->id < 0 ? NULL : &outline->parameters.items[atom->object->id];
            if (!parameter || (parameter->variable->in_turn && !atom->object->leaf->rank) ||
                !(parameter->reach = reach_of(outline, atom->object)))
                return false;
        }
        if (atom->kind >= ATOM_LOWER && atom->kind <= ATOM_GIVEN && !add_input(outline, atom))
            return false;
        for (int j = 0; j < atom->count; j++)
            if (!outline_provide(outline, atom->args[j]))
                return false;
    }
    return true;
}

static bool provide_loop(Outline *outline, const Loop *loop)
{
    const Value *parts[] = {loop->first, loop->step, loop->low, loop->high};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i] && parts[i]->computable && !outline_provide(outline, parts[i]))
            return false;
    return true;
}

static bool provide_all(Outline *outline)
{
    const Trace *trace = outline->trace;
    bool provided = true;

    if (!outline_provide(outline, outline->work))
        return false;
    VEC_EACH (loop, trace->loops)
        provided &= provide_loop(outline, *loop) &&
                    outline_provide(outline, cost_of_iteration(trace, *loop, (*loop)->low));
    VEC_EACH (test, outline->tests)
        provided &= outline_provide(outline, test->value);
    VEC_EACH (parameter, outline->parameters) {
        const Induction *induction = parameter->variable->induction;
        provided &= outline_provide(outline, parameter->footprint.low) &&
                    outline_provide(outline, parameter->footprint.high) &&
                    outline_provide(outline, induction ? induction->step : NULL);
        for (int d = 0; parameter->reach && d < parameter->object->leaf->rank; d++)
            provided &= outline_provide(outline, parameter->object->lower[d]) &&
                        outline_provide(outline, parameter->object->upper[d]);
    }
    return provided;
}

/* Only that module's own routines could hand a private variable to the region under another name.
 */
static bool is_sealed_off(const Outline *outline, const Object *object)
{
    const Unit *outermost = outline->unit;

    while (outermost->host)
        outermost = outermost->host;
    return object->root->is_private && !symbol_may_have_alias(object->root) &&
           object->root->unit != outermost;
}

static const char *why_unreachable(const Outline *outline, const Parameter *parameter)
{
    const Object *object = parameter->object;
    const Symbol *leaf = object->leaf;
    bool only_callees_read = !object->written && !object->designator;

    if (!parameter->reach && !needs_original(parameter))
        return outline_can_declare(outline, leaf->type) ? NULL
                                                        : "has a length or type that is not fixed";
    if (!parameter->reach && only_callees_read &&
        (!parameter->is_rival || is_sealed_off(outline, object)))
        return NULL;
    if (!parameter->reach)
        return object->designator ? "has a length or type that cannot be declared in a kernel"
                                  : "is kept by a callee, out of reach of the loop";
    if (parameter->reach == REACH_MODULE && parameter->variable->category == CLASS_REDUCTION &&
        leaf->rank)
        return "is summed up in a module that the loop's routine does not use";
    if (leaf->type->base == TYPE_CHARACTER &&
        outline->unit->tree->source->options->checks_at_run_time)
        return "is a string, whose length the compiler's checks would ask for";
    if (leaf->associate && object_may_have_gaps(object))
        return "is an associate name that may have gaps, which the compiler cannot be asked about";
    bool can_ask =
        (!leaf->pointer || !object_may_have_gaps(object) ||
         host_has_all(outline, (const char *[]){"size", "transfer", "lbound", "ubound", NULL})) &&
        (!object_may_have_gaps(object) || outline_host_has_intrinsic(outline, "is_contiguous")) &&
        (!leaf->allocatable || outline_host_has_intrinsic(outline, "allocated")) &&
        (!leaf->pointer || outline_host_has_intrinsic(outline, "associated"));
    for (const Expr *part = object->path ? object->path->base : NULL; part; part = part->base)
        can_ask &=
            (!part->symbol->allocatable || outline_host_has_intrinsic(outline, "allocated")) &&
            (!part->symbol->pointer || outline_host_has_intrinsic(outline, "associated"));
    return can_ask || parameter->reach != REACH_HOST
               ? NULL
               : "needs an inquiry function whose name is taken";
}

static bool foreign_code_shares(const Outline *outline, const Parameter *parameter)
{
    const Symbol *root = parameter->object->root;
    VariableClass category = parameter->variable->category;

    VEC_EACH (call, outline->trace->calls)
        if (!(*call)->callee && category != CLASS_READ_ONLY && category != CLASS_SHARED &&
            root->storage && root->storage->foreign)
            return true;
    return false;
}

static const char *set_reach(Outline *outline, Parameter *parameter)
{
    const Trace *trace = outline->trace;
    const Object *object = parameter->object;

    parameter->reach = needs_original(parameter) ? reach_of(outline, object) : REACH_NONE;
    parameter->may_be_packed = object_may_have_gaps(object) && !parameter->is_rival &&
                               object->root->dummy && !object->path && !object->leaf->pointer &&
                               !origins_of(trace->analysis, object->root)->has_temporary &&
                               origins_of(trace->analysis, object->root)->known &&
                               outline_host_has_intrinsic(outline, "size");
    const char *why = foreign_code_shares(outline, parameter)
                          ? "is in a COMMON block that foreign code shares"
                          : why_unreachable(outline, parameter);
    return why ? arena_printf(trace->arena, "%s %s", object_name(trace->arena, object), why) : NULL;
}

static const char *prepare(Outline *outline)
{
    const Advice *advice = outline->trace->request.advice;
    const char *refusal = outline_find_overlaps(outline, advice && advice->parallel);
    int arguments = 0;

    if (outline->options->annotate_only)
        return refusal;
    for (int id = 0; !refusal && id < outline->parameters.count; id++)
        refusal = set_reach(outline, &outline->parameters.items[id]);
    if (!refusal && !provide_all(outline))
        refusal = "a bound or a test needs a value that is out of reach";
    VEC_EACH (parameter, outline->parameters) {
        VariableClass category = parameter->variable->category;
        arguments += !parameter->reach ? 0 : category > CLASS_SHARED ? 3 : 1;
    }
    if (!refusal && arguments + outline->inputs.count + EXTRA_ARGUMENTS > KAPOK_MOST_ARGUMENTS)
        refusal = "it uses more variables than a kernel can be given";
    return refusal ? refusal : outline_choose_clones(outline);
}

Outline *outline_new(Trace *trace, const Variable *variables, const TestList *tests,
                     const PlanOptions *options, Blocker *refusal)
{
    Outline *outline = ARENA_NEW(trace->arena, Outline);

    *outline = (Outline){trace->request.unit,
                         trace->request.first,
                         trace->request.last,
                         trace,
                         options,
                         .work = value_constant(trace->values, 0),
                         .min_work = cost_threshold(options),
                         .least_work = cost_threshold(options)};
    VEC_EACH (test, *tests)
        VEC_PUSH(trace->arena, &outline->tests, *test);
    VEC_EACH (object, trace->objects)
        VEC_PUSH(trace->arena, &outline->parameters,
                 ((Parameter){&variables[(*object)->id], .object = *object}));
    VEC_EACH (loop, trace->loops)
        outline->work = value_add(trace->values, outline->work, cost_of_loop(trace, *loop));
    *refusal = (Blocker){.reason = prepare(outline)};
    return refusal->reason ? NULL : outline;
}
