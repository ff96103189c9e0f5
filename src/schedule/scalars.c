/* Scalars that need not tie statements together. */
#include "schedule/nest.h"

#include "program/intrinsic.h"

enum { GREATEST_REPEATED_COST = 2 };

/* Of two equal maxima only zeros can be told apart, by their signs. */
static bool is_magnitude(const Expr *expr, const Stmt *stmt)
{
    const Stmt *setter = NULL;

    if (expr->kind == EXPR_INTRINSIC)
        return name_is(expr->intrinsic->name, "abs");
    for (const Stmt *other = stmt->parent ? stmt->parent->body : NULL;
         expr->kind == EXPR_NAME && other && other != stmt; other = other->next) {
        if (other->kind != STMT_ASSIGN)
            setter = NULL;
        else if (other->target->kind == EXPR_NAME && other->target->symbol == expr->symbol)
            setter = other;
        if (other->next == stmt)
            return setter && is_magnitude(setter->value, setter);
    }
    return false;
}

static bool takes_magnitudes(const Stmt *stmt, ReductionKind kind)
{
    if (kind != REDUCE_MAX && kind != REDUCE_MIN)
        return is_magnitude(stmt->value, stmt->parent);
    VEC_EACH (arg, stmt->value->args)
        if (*arg && !is_magnitude(*arg, stmt) &&
            !((*arg)->kind == EXPR_NAME && (*arg)->symbol == stmt->target->symbol))
            return false;
    return stmt->value->kind == EXPR_INTRINSIC;
}

/* What else such an IF sets depends on the order. */
static bool is_alone_in_its_if(const Stmt *stmt)
{
    const Stmt *test = stmt->parent;

    return test->kind == STMT_IF && test->body == stmt && !stmt->next && !test->otherwise;
}

ReductionKind scalar_reduction(const Object *object, bool regroups)
{
    ReductionKind kind =
        object->accesses.count ? object->accesses.items[0]->reduction : REDUCE_NONE;
    bool is_integer = object->leaf->type->base == TYPE_INTEGER, by_test = kind >= REDUCE_IF_GT;

    if (object->root->generated || object->transient ||
        !(kind == REDUCE_SUM ? is_integer || regroups
                             : kind == REDUCE_MAX || kind == REDUCE_MIN || by_test))
        return REDUCE_NONE;
    VEC_EACH (item, object->accesses) {
        const Access *access = *item;
        if (access->reduction != kind || access->call)
            return REDUCE_NONE;
        if (access->writes &&
            ((by_test && !is_alone_in_its_if(access->stmt)) ||
             (kind != REDUCE_SUM && !is_integer && !takes_magnitudes(access->stmt, kind))))
            return REDUCE_NONE;
    }
    return kind;
}

typedef VEC(Action *) ActionList;

static void collect_actions(Arena *arena, const Node *node, ActionList *actions)
{
    if (node->action)
        VEC_PUSH(arena, actions, node->action);
    VEC_EACH (child, node->children)
        collect_actions(arena, *child, actions);
}

static bool is_cheap_and_fixed(const Action *setter)
{
    const Stmt *stmt = setter->stmt;

    VEC_EACH (mention, setter->mentions)
        if (!mention->in_guard && !mention->writes && mention_may_change(mention))
            return false;
    return stmt->kind == STMT_ASSIGN && !setter->reads_text && !setter->may_skip_operands &&
           setter->cost <=
               GREATEST_REPEATED_COST * (stmt->target->type->base == TYPE_COMPLEX ? 4 : 1) &&
           stmt->target->type->base != TYPE_INTEGER &&
           type_equal(stmt->target->type, stmt->value->type);
}

static bool is_only_read_deeper(const ActionList *actions, const Action *setter, const Datum *datum)
{
    VEC_EACH (action, *actions)
        VEC_EACH (mention, (*action)->mentions)
            if (mention->datum == datum && *action != setter &&
                (mention->writes || mention->in_guard || (*action)->depth <= setter->depth))
                return false;
    return datum->scope && !datum->rank;
}

static void substitute_in(Arena *arena, Action *action, const Action *setter, const Datum *datum)
{
    bool reads = false;

    VEC_EACH (mention, action->mentions)
        if (mention->datum == datum) {
            *mention = (Mention){mention->expr, .replacement = setter->stmt->value};
            reads = true;
        }
    VEC_EACH (mention, setter->mentions)
        if (reads && !mention->in_guard && !mention->writes)
            VEC_PUSH(arena, &action->mentions, *mention);
}

static void remove_action(Node *node, const Action *action)
{
    int kept = 0;

    VEC_EACH (child, node->children) {
        remove_action(*child, action);
        if ((*child)->action != action)
            node->children.items[kept++] = *child;
    }
    node->children.count = kept;
}

void scalars_substitute(Nest *nest, Node *root)
{
    ActionList actions = {0};

    collect_actions(nest->arena, root, &actions);
    VEC_EACH (setter, actions) {
        if (!is_cheap_and_fixed(*setter))
            continue;
        const Datum *datum = action_target(*setter)->datum;
        if (!is_only_read_deeper(&actions, *setter, datum))
            continue;
        VEC_EACH (action, actions)
            if (*action != *setter)
                substitute_in(nest->arena, *action, *setter, datum);
        remove_action(root, *setter);
    }
}
