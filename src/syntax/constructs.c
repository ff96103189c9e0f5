#include "syntax/constructs.h"

#include <stdlib.h>

void constructs_start(Constructs *constructs, Arena *arena, Unit *unit)
{
    *constructs = (Constructs){.arena = arena, .unit = unit};
    VEC_PUSH(arena, &constructs->open, ((OpenConstruct){.tail = &unit->body}));
}

static OpenConstruct *innermost(const Constructs *constructs)
{
    return &constructs->open.items[constructs->open.count - 1];
}

const Stmt *constructs_innermost(const Constructs *constructs)
{
    return innermost(constructs)->head;
}

static bool is_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_DO || stmt->kind == STMT_DO_WHILE || stmt->kind == STMT_DO_CONCURRENT;
}

static bool is_select(const Stmt *stmt)
{
    return stmt->kind == STMT_SELECT_CASE || stmt->kind == STMT_SELECT_TYPE;
}

/* The word after END that closes it. */
static const char *closing_word(const Stmt *head)
{
    if (is_loop(head))
        return "do";
    if (is_select(head))
        return "select";
    return name_is(head->keyword, "change team") ? "team" : head->keyword;
}

static const char *unclosed(const Constructs *constructs, const Stmt *head)
{
    g_autofree char *word = g_ascii_strup(closing_word(head), -1);

    return arena_printf(constructs->arena, "the %s on line %d is not closed", word,
                        stmt_position(head).line);
}

/* Numbers the statement, and the action of a one-line IF, WHERE or FORALL. */
static void enter(Constructs *constructs, Stmt *stmt)
{
    Unit *unit = constructs->unit;

    stmt->index = unit->statements.count;
    VEC_PUSH(constructs->arena, &unit->statements, stmt);
    if (stmt->label)
        VEC_PUSH(constructs->arena, &unit->labelled, stmt);
    if (stmt->body)
        enter(constructs, stmt->body);
    stmt->last_index = unit->statements.count - 1;
}

static void place(Constructs *constructs, Stmt *stmt)
{
    OpenConstruct *open = innermost(constructs);

    enter(constructs, stmt);
    stmt->parent = open->branch;
    *open->tail = stmt;
    open->tail = &stmt->next;
}

static void leave(Constructs *constructs, Stmt *end)
{
    const OpenConstruct *open = innermost(constructs);

    for (Stmt *part = open->branch; part != open->head->parent; part = part->parent) {
        part->end = end;
        part->last_index = constructs->unit->statements.count - 1;
    }
    for (Stmt *part = is_select(open->head) ? open->head->body : NULL; part; part = part->next)
        part->end = end;
    constructs->open.count--;
}

/* Several loops may end at one label. */
static const char *close_labelled_loops(Constructs *constructs, Stmt *last)
{
    if (!last->label)
        return NULL;
    while (innermost(constructs)->label == last->label)
        leave(constructs, last);
    VEC_EACH (open, constructs->open)
        if (open->label == last->label)
            return unclosed(constructs, constructs_innermost(constructs));
    return NULL;
}

static const char *find_construct(const Constructs *constructs, Stmt *jump)
{
    for (int i = constructs->open.count - 1; i > 0; i--) {
        Stmt *head = constructs->open.items[i].head;

        if (jump->name ? head->name == jump->name : is_loop(head)) {
            jump->construct = head;
            return jump->kind == STMT_CYCLE && !is_loop(head) ? "CYCLE has to name a loop" : NULL;
        }
    }
    return jump->name ? "no open construct has this name" : "this statement is outside any loop";
}

static bool opens(const Stmt *stmt)
{
    bool conditional =
        stmt->kind == STMT_IF || stmt->kind == STMT_WHERE || stmt->kind == STMT_FORALL;

    return (conditional && !stmt->body) || is_loop(stmt) || is_select(stmt) ||
           stmt->kind == STMT_ASSOCIATE || stmt->kind == STMT_BLOCK;
}

const char *constructs_add(Constructs *constructs, Stmt *stmt, int loop_label)
{
    Stmt *action = stmt->body ? stmt->body : stmt;
    int depth = innermost(constructs)->depth;

    if (!innermost(constructs)->tail)
        return "only a CASE or a type guard can follow SELECT";
    place(constructs, stmt);
    if (opens(stmt)) {
        OpenConstruct open = {stmt,       stmt,      is_select(stmt) ? NULL : &stmt->body,
                              loop_label, depth + 1, false};
        if (constructs->open.count > SYNTAX_MAX_NESTING)
            return arena_printf(constructs->arena, "constructs nest more than %d deep",
                                SYNTAX_MAX_NESTING);
        VEC_PUSH(constructs->arena, &constructs->open, open);
        return NULL;
    }
    bool jumps = action->kind == STMT_EXIT || action->kind == STMT_CYCLE;
    const char *fault = jumps ? find_construct(constructs, action) : NULL;
    return fault ? fault : close_labelled_loops(constructs, stmt);
}

static void begin_branch(Constructs *constructs, Stmt *stmt)
{
    OpenConstruct *open = innermost(constructs);

    place(constructs, stmt);
    open->branch = stmt;
    open->tail = &stmt->body;
}

static const char *add_case(Constructs *constructs, Stmt *stmt)
{
    OpenConstruct *open = innermost(constructs);

    if (open->branch == open->head) {
        open->tail = &open->head->body;
    } else {
        open->branch->last_index = constructs->unit->statements.count - 1;
        open->tail = &open->branch->next;
        open->branch = open->head;
    }
    begin_branch(constructs, stmt);
    return NULL;
}

const char *constructs_divide(Constructs *constructs, Stmt *stmt)
{
    OpenConstruct *open = innermost(constructs);

    if (!open->head)
        return "this statement belongs to no open construct";
    if (stmt->kind == STMT_CASE ? !is_select(open->head) : stmt->kind != open->head->kind)
        return unclosed(constructs, open->head);
    stmt->name = NULL;
    if (stmt->kind == STMT_CASE)
        return add_case(constructs, stmt);
    if (open->in_else)
        return "no branch can follow ELSE";
    open->tail = &open->branch->otherwise;
    open->in_else = !stmt->value;
    if (open->in_else)
        return NULL;
    if (++open->depth > SYNTAX_MAX_CHAIN)
        return arena_printf(constructs->arena, "more than %d ELSE IF branches are chained",
                            SYNTAX_MAX_CHAIN);
    stmt->keyword = name_of(stmt->kind == STMT_IF ? "else if" : "else where");
    begin_branch(constructs, stmt);
    return NULL;
}

const char *constructs_close(Constructs *constructs, Stmt *end)
{
    const OpenConstruct *open = innermost(constructs);

    if (!open->head)
        return "this END closes no open construct";
    if (!name_is(end->keyword, closing_word(open->head)) ||
        (open->label && open->label != end->label))
        return unclosed(constructs, open->head);
    if (is_loop(open->head)) {
        place(constructs, end);
        leave(constructs, end);
    } else {
        leave(constructs, end);
        place(constructs, end);
    }
    return close_labelled_loops(constructs, end);
}

const char *constructs_finish(Constructs *constructs, Stmt *end, const Stmt **culprit)
{
    *culprit = constructs_innermost(constructs);
    if (*culprit)
        return unclosed(constructs, *culprit);
    place(constructs, end);
    return NULL;
}

static int compare_labels(const void *first, const void *second)
{
    const Stmt *a = *(Stmt *const *)first, *b = *(Stmt *const *)second;

    return a->label != b->label ? a->label - b->label : a->index - b->index;
}

const char *constructs_check_labels(Constructs *constructs, const Stmt **culprit)
{
    const Unit *unit = constructs->unit;

    if (unit->labelled.count)
        qsort(unit->labelled.items, (size_t)unit->labelled.count, sizeof(Stmt *), compare_labels);
    for (int i = 1; i < unit->labelled.count; i++) {
        *culprit = unit->labelled.items[i];
        if ((*culprit)->label == unit->labelled.items[i - 1]->label)
            return arena_printf(constructs->arena, "label %d is defined twice", (*culprit)->label);
    }
    VEC_EACH (stmt, unit->statements) {
        *culprit = *stmt;
        VEC_EACH (label, (*stmt)->jumps)
            if (!unit_find_label(unit, *label))
                return arena_printf(constructs->arena, "no statement has label %d", *label);
    }
    return NULL;
}
