/* Builds a nest from the statements of a loop and the accesses in its trace. */
#include "schedule/nest.h"

#include "arrays/make.h"
#include "program/intrinsic.h"

enum { DIVISION_COST = 4, DEEPEST_CALL = 3 };

/* Where the statements being read stand. */
typedef struct Setting {
    const Call *call;
    const Loop *loop;
    LinearList bounds, holes;
    GuardList guards;
    MentionList guard_mentions;
} Setting;

typedef struct Builder {
    Nest *nest;
    Arena *arena;
    Trace *trace;
} Builder;

static int loop_levels(const Stmt *first, int calls, int *budget);

static int statement_levels(const Stmt *stmt, int calls, int *budget)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        *budget = stmt->target->rank ? -1 : *budget;
        return 0;
    case STMT_DO:
        return 1 + loop_levels(stmt->body, calls, budget);
    case STMT_IF: {
        int taken = loop_levels(stmt->body, calls, budget);
        int other = loop_levels(stmt->otherwise, calls, budget);
        return MAX(taken, other);
    }
    case STMT_CALL:
        if (calls < DEEPEST_CALL && stmt->value->kind == EXPR_CALL && call_target(stmt->value))
            return loop_levels(call_target(stmt->value)->body, calls + 1, budget);
        break;
    case STMT_RETURN:
        if (calls && !stmt->parent && !stmt->value && stmt->next->kind == STMT_END)
            return 0;
        break;
    case STMT_CONTINUE:
    case STMT_END:
    case STMT_DECLARATION:
    case STMT_FORMAT:
        return 0;
    default:
        break;
    }
    *budget = -1;
    return 0;
}

/* How deep the loops of a block go. The budget turns negative if a nest cannot hold it. */
static int loop_levels(const Stmt *first, int calls, int *budget)
{
    int deepest = 0;

    for (const Stmt *stmt = first; stmt && --*budget >= 0; stmt = stmt->next) {
        int levels = statement_levels(stmt, calls, budget);
        deepest = MAX(deepest, levels);
    }
    return deepest;
}

bool nest_is_plausible(const Stmt *loop)
{
    int budget = MOST_STATEMENTS;
    int levels = loop->kind == STMT_DO ? statement_levels(loop, 0, &budget) : 0;

    return budget >= 0 && levels >= 2 && levels <= MAX_DEPTH;
}

static bool is_plain_type(const Type *type)
{
    return type->base == TYPE_INTEGER || type->base == TYPE_REAL || type->base == TYPE_COMPLEX ||
           type->base == TYPE_LOGICAL;
}

static const Access *find_access(const Trace *trace, const Expr *expr, const Call *call)
{
    VEC_EACH (object, trace->objects)
        VEC_EACH (access, (*object)->accesses)
            if ((*access)->expr == expr && (*access)->call == call)
                return *access;
    return NULL;
}

static Datum *datum_for(Builder *builder, const Object *object, const Symbol *local)
{
    const Symbol *symbol = object ? object->leaf : local;

    VEC_EACH (datum, builder->nest->data)
        if ((*datum)->object == object && (*datum)->local == local)
            return *datum;
    if (builder->nest->data.count == MAX_DATA)
        return NULL;
    return nest_add_datum(
        builder->nest,
        (Datum){.object = object, .local = local, .type = symbol->type, .rank = symbol->rank});
}

static bool add_mention(Builder *builder, Action *action, Mention mention)
{
    const Datum *datum = mention.datum;

    if (!datum)
        return false;
    if (!datum->rank && !mention.writes && !(action->kills & BIT(datum->id)))
        action->exposes |= BIT(datum->id);
    if (!datum->rank && mention.writes)
        action->kills |= BIT(datum->id);
    VEC_PUSH(builder->arena, &action->mentions, mention);
    return true;
}

/* The loop round the action that counts with this object, or else with this local of the call. */
static const Loop *counting_loop(const Action *action, const Object *object, const Symbol *local,
                                 const Call *call)
{
    for (int level = 0; level < action->depth; level++) {
        const Loop *loop = action->loops[level];
        if (object ? loop->variable == object
                   : loop->call == call && loop->stmt->value->base->symbol == local)
            return loop;
    }
    return NULL;
}

static bool counts_any_loop(const LoopList *loops, const Object *object, const Symbol *local)
{
    VEC_EACH (loop, *loops)
        if ((object ? (*loop)->variable == object
                    : (*loop)->stmt && (*loop)->stmt->value->base->symbol == local) ||
            counts_any_loop(&(*loop)->children, object, local))
            return true;
    return false;
}

static bool mention_scalar(Builder *builder, Action *action, Mention mention, const Object *object,
                           const Symbol *local, const Call *call)
{
    Values *values = builder->trace->values;
    const Loop *loop = counting_loop(action, object, local, call);

    if (!loop) {
        mention.datum = datum_for(builder, object, local);
        return !counts_any_loop(&builder->trace->loops, object, local) &&
               add_mention(builder, action, mention);
    }
    mention.subscripts = ARENA_NEW(builder->arena, Linear);
    VEC_PUSH(builder->arena, &action->mentions, mention);
    return !mention.writes &&
           nest_linear(builder->nest,
                       loop_variable_at(values, loop, value_of_atom(values, loop->index)), loop,
                       mention.subscripts);
}

static bool read_expr(Builder *builder, Action *action, const Expr *expr, const Call *call);

static bool mention_element(Builder *builder, Action *action, Mention mention, const Access *access)
{
    int rank = access->object->leaf->rank;

    mention.datum = datum_for(builder, access->object, NULL);
    mention.subscripts = ARENA_ARRAY(builder->arena, Linear, rank);
    for (int d = 0; d < rank; d++) {
        if (nest_linear(builder->nest, access->subscripts.items[d],
                        action->loops[action->depth - 1], &mention.subscripts[d]))
            continue;
        mention.unknown |= 1U << d;
        if (access->call || !read_expr(builder, action, mention.expr->args.items[d], NULL))
            return false;
    }
    return add_mention(builder, action, mention);
}

static const Expr *actual_of(const Call *call, const Symbol *dummy)
{
    const SymbolList *dummies = &call->callee->scope->dummies;

    for (int i = 0; i < dummies->count && i < call->expr->args.count; i++)
        if (dummies->items[i] == dummy)
            return call->expr->args.items[i];
    return NULL;
}

/* A dummy stands for its actual expression, if that has the same value throughout the call. */
static bool mention_actual(Builder *builder, Action *action, Mention mention, const Call *call)
{
    int first = action->mentions.count;

    mention.replacement = actual_of(call, mention.expr->symbol);
    if (mention.writes || !mention.replacement ||
        !read_expr(builder, action, mention.replacement, call->caller))
        return false;
    for (int i = first; i < action->mentions.count; i++)
        if (mention_may_change(&action->mentions.items[i]))
            return false;
    VEC_PUSH(builder->arena, &action->mentions, mention);
    return true;
}

static bool mention_designator(Builder *builder, Action *action, const Expr *expr, const Call *call,
                               bool writes)
{
    const Access *access = find_access(builder->trace, expr, call);
    Mention mention = {.expr = expr, .writes = writes};

    if (expr->rank || !is_plain_type(expr->type))
        return false;
    if (access) {
        const Symbol *leaf = access->object->leaf;
        if (!access->certain || access->subscripts.count != leaf->rank ||
            !is_plain_type(leaf->type))
            return false;
        return leaf->rank ? mention_element(builder, action, mention, access)
                          : mention_scalar(builder, action, mention, access->object, NULL, call);
    }
    const Symbol *symbol = expr->kind == EXPR_NAME ? expr->symbol : NULL;
    if (!call || !symbol || symbol->unit != call->callee || symbol->storage || symbol->initialized)
        return false;
    return symbol->dummy ? mention_actual(builder, action, mention, call)
                         : mention_scalar(builder, action, mention, NULL, symbol, call);
}

/* The math library's vector and scalar routines round differently, so its loops keep their shape.
 */
static bool note_operation(Action *action, const Expr *expr)
{
    action->may_skip_operands |=
        expr->type->base == TYPE_LOGICAL ||
        (expr->kind == EXPR_INTRINSIC && name_is(expr->intrinsic->name, "merge"));
    if (expr->kind == EXPR_BINARY && expr->type->base == TYPE_COMPLEX)
        action->cost += expr->op == OP_ADD || expr->op == OP_SUBTRACT ? 1 : 5;
    if (expr->kind == EXPR_INTRINSIC) {
        const Intrinsic *intrinsic = expr->intrinsic;
        action->cost += intrinsic->cost;
        action->divides |= intrinsic->cost >= DIVISION_COST;
        return !intrinsic->math_library && intrinsic->category == INTRINSIC_ELEMENTAL;
    }
    action->divides |= expr->op == OP_DIVIDE;
    action->cost += expr->op == OP_DIVIDE ? DIVISION_COST : expr->kind == EXPR_BINARY;
    return expr->op != OP_DEFINED &&
           (expr->op != OP_POWER || expr->args.items[1]->type->base == TYPE_INTEGER);
}

/* One about a number needs only its type. One about an array is a parameter. */
static bool read_inquiry(Builder *builder, Action *action, const Expr *expr, const Call *call)
{
    const Expr *subject = expr->args.count ? expr->args.items[0] : NULL;
    Mention mention = {.expr = expr};
    ReferenceList references = {0};
    int64_t constant;

    if (expr->type->base == TYPE_INTEGER && constant_integer(expr, &constant))
        return true;
    if (subject && expr->type->base == TYPE_REAL && subject->type->base == TYPE_REAL) {
        Maker maker = {builder->arena, builder->trace->request.unit};
        mention = (Mention){subject, .replacement = make_constant(&maker, subject->type, 0)};
        VEC_PUSH(builder->arena, &action->mentions, mention);
        return true;
    }
    expr_references(builder->arena, expr, &references);
    VEC_EACH (reference, references)
        if (reference->use)
            return false;
    mention.subscripts = ARENA_NEW(builder->arena, Linear);
    VEC_PUSH(builder->arena, &action->mentions, mention);
    return !call && expr->type->base == TYPE_INTEGER &&
           nest_linear(builder->nest, trace_evaluate(builder->trace, expr), NULL,
                       mention.subscripts);
}

/* No statement of a nest assigns to a string, so only what selects from one matters. */
static bool read_text(Builder *builder, Action *action, const Expr *expr, const Call *call)
{
    action->reads_text = true;
    if (expr->kind == EXPR_STRING)
        return true;
    if (expr->kind == EXPR_NAME)
        return !call && expr->symbol;
    if (expr->kind != EXPR_SUBSTRING && expr->kind != EXPR_ELEMENT)
        return false;
    const ExprList *indices = expr->kind == EXPR_ELEMENT ? &expr->args : &expr->args.items[0]->args;
    VEC_EACH (index, *indices)
        if (*index && !read_expr(builder, action, *index, call))
            return false;
    return read_text(builder, action, expr->base, call);
}

static bool read_expr(Builder *builder, Action *action, const Expr *expr, const Call *call)
{
    if (!expr->rank && expr->type->base == TYPE_CHARACTER)
        return read_text(builder, action, expr, call);
    if (expr->rank || !is_plain_type(expr->type))
        return false;
    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic->category == INTRINSIC_INQUIRY)
        return read_inquiry(builder, action, expr, call);
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_LOGICAL:
    case EXPR_COMPLEX:
        return true;
    case EXPR_NAME:
    case EXPR_COMPONENT:
    case EXPR_ELEMENT:
        return (expr->kind == EXPR_NAME && expr->symbol && expr->symbol->kind == SYMBOL_CONSTANT) ||
               mention_designator(builder, action, expr, call, false);
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_PARENTHESES:
    case EXPR_INTRINSIC:
        VEC_EACH (arg, expr->args)
            if (*arg && !read_expr(builder, action, *arg, call))
                return false;
        return !expr_is_fused_unasked(builder->trace, expr) && note_operation(action, expr);
    default:
        return false;
    }
}

static bool read_statement(Builder *builder, Action *action, const Stmt *stmt, const Call *call);

static bool read_block(Builder *builder, Action *action, const Stmt *first, const Call *call)
{
    STMT_EACH (stmt, first)
        if (!read_statement(builder, action, stmt, call))
            return false;
    return true;
}

static bool read_statement(Builder *builder, Action *action, const Stmt *stmt, const Call *call)
{
    if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF)
        return true;
    if (!g_hash_table_contains(builder->trace->reached, stmt) ||
        !read_expr(builder, action, stmt->value, call))
        return false;
    if (stmt->kind == STMT_ASSIGN)
        return mention_designator(builder, action, stmt->target, call, true);
    DatumSet before = action->kills;
    bool readable = read_block(builder, action, stmt->body, call);
    DatumSet taken = action->kills;
    action->kills = before;
    readable = readable && read_block(builder, action, stmt->otherwise, call);
    action->kills &= taken;
    return readable;
}

static Action *action_new(Builder *builder, const Setting *setting, const Stmt *stmt)
{
    Action *action = ARENA_NEW(builder->arena, Action);

    *action = (Action){.stmt = stmt,
                       .depth = setting->loop->depth,
                       .bounds = setting->bounds,
                       .holes = setting->holes,
                       .guards = setting->guards};
    for (const Loop *loop = setting->loop; loop; loop = loop->parent)
        action->loops[loop->depth - 1] = loop;
    VEC_EACH (mention, setting->guard_mentions) {
        VEC_PUSH(builder->arena, &action->mentions, *mention);
        if (mention->datum && !mention->datum->rank)
            action->exposes |= BIT(mention->datum->id);
    }
    return action;
}

static Node *add_node(Builder *builder, Node *parent, Action *action, const Loop *loop)
{
    Node *node = ARENA_NEW(builder->arena, Node);

    *node = (Node){.action = action, .loop = loop};
    VEC_PUSH(builder->arena, &parent->children, node);
    return node;
}

static bool has_loops_or_calls(const Stmt *first)
{
    STMT_EACH (stmt, first)
        if (stmt->kind == STMT_DO || stmt->kind == STMT_CALL || has_loops_or_calls(stmt->body) ||
            has_loops_or_calls(stmt->otherwise))
            return true;
    return false;
}

static bool build_block(Builder *builder, Node *parent, Setting setting, const Stmt *first);

/* A full vector is copied before it grows, so the settings round this one keep their own. */
static Setting setting_inside(Setting setting)
{
    setting.bounds.capacity = setting.bounds.count;
    setting.holes.capacity = setting.holes.count;
    setting.guards.capacity = setting.guards.count;
    setting.guard_mentions.capacity = setting.guard_mentions.count;
    return setting;
}

static bool build_branch(Builder *builder, Node *parent, Setting setting, Guard guard,
                         const Stmt *first)
{
    setting = setting_inside(setting);
    VEC_PUSH(builder->arena, &setting.guards, guard);
    return build_block(builder, add_node(builder, parent, NULL, setting.loop), setting, first);
}

/* A condition that the nest cannot change is tested anew wherever it is needed. The outcome of any
 * other is kept in a temporary. */
static bool build_guarded(Builder *builder, Node *parent, Setting setting, const Stmt *stmt)
{
    Action *test = action_new(builder, &setting, stmt);
    int first = test->mentions.count;
    Guard guard = {stmt->value, true, test->depth, 0};
    bool changes = false;

    if (!read_expr(builder, test, stmt->value, setting.call))
        return false;
    for (int i = first; i < test->mentions.count; i++)
        changes |= mention_may_change(&test->mentions.items[i]);
    setting = setting_inside(setting);
    if (changes) {
        if (builder->nest->data.count == MAX_DATA)
            return false;
        Datum *outcome = nest_add_datum(builder->nest, (Datum){.type = stmt->value->type});
        test->is_guard = true;
        add_mention(builder, test, (Mention){.datum = outcome, .writes = true});
        add_node(builder, parent, test, setting.loop);
        VEC_PUSH(builder->arena, &setting.guard_mentions,
                 ((Mention){.expr = stmt->value, .datum = outcome, .in_guard = true}));
        guard.levels = (1U << test->depth) - 1;
    }
    for (int i = first; !changes && i < test->mentions.count; i++) {
        Mention mention = test->mentions.items[i];
        mention.in_guard = true;
        guard.levels |= mention_levels(&mention);
        VEC_PUSH(builder->arena, &setting.guard_mentions, mention);
    }
    bool taken = build_branch(builder, parent, setting, guard, stmt->body);
    guard.holds = false;
    return taken && build_branch(builder, parent, setting, guard, stmt->otherwise);
}

/* `reader` has read the expression. Fails unless it adds up indices and fixed integers. */
static bool affine_form(Builder *builder, const Action *reader, const Expr *expr, Linear *form)
{
    const Mention *mention = action_mention(reader, expr);
    Values *values = builder->trace->values;
    int64_t constant;
    Linear right;

    if (expr->type->base != TYPE_INTEGER)
        return false;
    if (constant_integer(expr, &constant))
        return nest_linear(builder->nest, value_constant(values, constant), NULL, form);
    if (mention && mention->datum)
        return !mention->datum->rank && !mention_may_change(mention) &&
               nest_linear(builder->nest, trace_evaluate(builder->trace, expr), NULL, form);
    if (mention && mention->subscripts) {
        *form = *mention->subscripts;
        return true;
    }
    if (expr->kind == EXPR_PARENTHESES)
        return affine_form(builder, reader, expr->args.items[0], form);
    if (expr->kind != EXPR_BINARY || (expr->op != OP_ADD && expr->op != OP_SUBTRACT) ||
        !affine_form(builder, reader, expr->args.items[0], form) ||
        !affine_form(builder, reader, expr->args.items[1], &right))
        return false;
    *form = linear_add(*form, expr->op == OP_ADD ? 1 : -1, right);
    return true;
}

/* Sets the left side less the right, if the condition compares affine forms with an index. */
static bool compares_indices(Builder *builder, const Setting *setting, const Stmt *stmt,
                             Linear *difference)
{
    const Expr *test = stmt->value;
    Action *reader = action_new(builder, setting, stmt);
    int given = builder->nest->given.count;
    Linear right;

    if (setting->call || test->kind != EXPR_BINARY || test->op < OP_EQ || test->op > OP_GE ||
        test->args.items[0]->type->base != TYPE_INTEGER || !read_expr(builder, reader, test, NULL))
        return false;
    if (affine_form(builder, reader, test->args.items[0], difference) &&
        affine_form(builder, reader, test->args.items[1], &right)) {
        *difference = linear_add(*difference, -1, right);
        if (linear_levels(difference))
            return true;
    }
    builder->nest->given.count = given;
    return false;
}

/* The branch on which `difference op 0` holds has that in its domain. */
static bool build_narrowed(Builder *builder, Node *parent, Setting setting, Linear difference,
                           Operator op, const Stmt *first)
{
    Linear zero = linear_constant(0);

    setting = setting_inside(setting);
    if (op == OP_NE)
        VEC_PUSH(builder->arena, &setting.holes, difference);
    if (op == OP_EQ || op == OP_GE || op == OP_GT)
        VEC_PUSH(builder->arena, &setting.bounds, linear_at_most(zero, op == OP_GT, difference));
    if (op == OP_EQ || op == OP_LE || op == OP_LT)
        VEC_PUSH(builder->arena, &setting.bounds, linear_at_most(difference, op == OP_LT, zero));
    return build_block(builder, add_node(builder, parent, NULL, setting.loop), setting, first);
}

/* Adds sign * (index - limit) >= 0; a MAX below or a MIN above gives one bound for each argument.
 */
static bool add_bound(Builder *builder, Setting *setting, const Value *limit, int sign)
{
    Values *values = builder->trace->values;
    Linear form;

    for (int i = 0; limit && i < limit->count; i++) {
        Term term = limit->terms[i];
        if (!term.atom->depth ||
            term.atom->kind != (sign * term.coefficient > 0 ? ATOM_MAX : ATOM_MIN))
            continue;
        for (int j = 0; j < term.atom->count; j++)
            if (!add_bound(builder, setting,
                           value_substitute(values, limit, term.atom, term.atom->args[j]), sign))
                return false;
        return true;
    }
    if (!nest_linear(builder->nest, limit, setting->loop->parent, &form))
        return false;
    form = linear_at_most(form, 0, linear_index(setting->loop->depth - 1));
    VEC_PUSH(builder->arena, &setting->bounds, linear_add(linear_constant(0), sign, form));
    return true;
}

static bool build_loop(Builder *builder, Node *parent, Setting setting, const Stmt *stmt)
{
    const LoopList *loops = setting.loop ? &setting.loop->children : &builder->trace->loops;

    setting = setting_inside(setting);
    VEC_EACH (loop, *loops)
        if ((*loop)->stmt == stmt && (*loop)->call == setting.call) {
            setting.loop = *loop;
            return (*loop)->variable && add_bound(builder, &setting, (*loop)->low, 1) &&
                   add_bound(builder, &setting, (*loop)->high, -1) &&
                   build_block(builder, add_node(builder, parent, NULL, *loop), setting,
                               stmt->body);
        }
    return false;
}

static bool build_call(Builder *builder, Node *parent, Setting setting, const Stmt *stmt)
{
    const SourceOptions *own = builder->trace->request.unit->tree->source->options;

    VEC_EACH (call, builder->trace->calls) {
        if ((*call)->expr != stmt->value || (*call)->caller != setting.call)
            continue;
        const Unit *callee = (*call)->callee;
        if (!(*call)->followed || (*call)->loose || callee->scope->elemental ||
            g_strcmp0(own->meaning, callee->tree->source->options->meaning))
            return false;
        VEC_EACH (dummy, callee->scope->dummies)
            if (!*dummy || (*dummy)->by_value)
                return false;
        setting.call = *call;
        return build_block(builder, parent, setting, callee->body);
    }
    return false;
}

static bool build_statement(Builder *builder, Node *parent, Setting setting, const Stmt *stmt)
{
    static const Operator opposites[] = {[OP_EQ] = OP_NE, [OP_NE] = OP_EQ, [OP_LT] = OP_GE,
                                         [OP_LE] = OP_GT, [OP_GT] = OP_LE, [OP_GE] = OP_LT};
    Linear difference;

    if (stmt->kind == STMT_DO)
        return build_loop(builder, parent, setting, stmt);
    if (stmt->kind == STMT_CALL)
        return build_call(builder, parent, setting, stmt);
    if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF)
        return true;
    bool has_loops = has_loops_or_calls(stmt->body) || has_loops_or_calls(stmt->otherwise);
    /* A scalar that both branches set is known to be set only if they stay one action. */
    if (stmt->kind == STMT_IF && (has_loops || !stmt->body || !stmt->otherwise) &&
        compares_indices(builder, &setting, stmt, &difference))
        return build_narrowed(builder, parent, setting, difference, stmt->value->op, stmt->body) &&
               build_narrowed(builder, parent, setting, difference, opposites[stmt->value->op],
                              stmt->otherwise);
    if (has_loops)
        return build_guarded(builder, parent, setting, stmt);
    Action *action = action_new(builder, &setting, stmt);
    add_node(builder, parent, action, setting.loop);
    return read_statement(builder, action, stmt, setting.call);
}

static bool build_block(Builder *builder, Node *parent, Setting setting, const Stmt *first)
{
    STMT_EACH (stmt, first)
        if (!build_statement(builder, parent, setting, stmt))
            return false;
    return true;
}

/* Every call must have been inlined: one in a bound or a subscript would be dropped. */
static bool calls_are_statements(const Trace *trace)
{
    VEC_EACH (call, trace->calls)
        if ((*call)->stmt->kind != STMT_CALL || (*call)->stmt->value != (*call)->expr)
            return false;
    return true;
}

Nest *nest_new(Trace *trace, const LoopFacts *facts)
{
    Nest *nest = ARENA_NEW(trace->arena, Nest);
    Builder builder = {nest, trace->arena, trace};
    Node top = {0};

    *nest = (Nest){.arena = trace->arena, .trace = trace};
    if (trace->obstacles.count || trace->assumptions.count || !calls_are_statements(trace) ||
        !build_loop(&builder, &top, (Setting){0}, trace->request.first))
        return NULL;
    return temporaries_find(nest, top.children.items[0], facts) ? nest : NULL;
}
