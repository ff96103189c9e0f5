#include "analysis/flow.h"

typedef struct Builder {
    Arena *arena;
    const Unit *unit;
    FlowGraph *graph;
} Builder;

bool stmt_is_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_DO || stmt->kind == STMT_DO_WHILE || stmt->kind == STMT_DO_CONCURRENT;
}

int flow_following(const Unit *unit, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->parent) {
        if (stmt->next && stmt->kind != STMT_CASE)
            return stmt->next->index;
        if (stmt->parent && stmt_is_loop(stmt->parent))
            return stmt->parent->index;
    }
    return unit->statements.count;
}

static void add_edge(const Builder *builder, const Stmt *from, int to)
{
    VEC_PUSH(builder->arena, &builder->graph->successors[from->index], to);
    VEC_PUSH(builder->arena, &builder->graph->predecessors[to], from->index);
}

static void add_jumps(const Builder *builder, const Stmt *stmt)
{
    VEC_EACH (label, stmt->jumps) {
        const Stmt *target = unit_find_label(builder->unit, *label);
        if (!target)
            continue;
        add_edge(builder, stmt, target->index);
        if (target->index <= stmt->index)
            builder->graph->last_jump_back[target->index] = stmt->index;
    }
}

static bool falls_through(const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_GOTO:
    case STMT_ASSIGNED_GOTO:
    case STMT_ARITHMETIC_IF:
    case STMT_EXIT:
    case STMT_CYCLE:
    case STMT_RETURN:
    case STMT_STOP:
        return false;
    case STMT_IF:
        return !stmt->body || !stmt->otherwise;
    case STMT_CASE:
    case STMT_BLOCK:
    case STMT_ASSOCIATE:
        return !stmt->body;
    default:
        return true;
    }
}

static void add_edges(const Builder *builder, const Stmt *stmt)
{
    if (falls_through(stmt))
        add_edge(builder, stmt, flow_following(builder->unit, stmt));
    for (const Stmt *inner = stmt->body; inner;
         inner = inner->kind == STMT_CASE ? inner->next : NULL)
        add_edge(builder, stmt, inner->index);
    if (stmt->otherwise)
        add_edge(builder, stmt, stmt->otherwise->index);
    if (stmt->kind == STMT_RETURN)
        add_edge(builder, stmt, builder->graph->exit);
    if (stmt->kind == STMT_EXIT && stmt->construct)
        add_edge(builder, stmt, flow_following(builder->unit, stmt->construct));
    if (stmt->kind == STMT_CYCLE && stmt->construct)
        add_edge(builder, stmt, stmt->construct->index);
    if (stmt->kind != STMT_ASSIGN_LABEL)
        add_jumps(builder, stmt);
    if (stmt->kind == STMT_ENTRY || stmt->index == 0)
        VEC_PUSH(builder->arena, &builder->graph->entries, stmt->index);
}

const FlowGraph *flow_graph_of(Analysis *analysis, const Unit *unit)
{
    Routine *routine = analysis_routine(analysis, unit);
    int count = unit->statements.count;

    if (routine->flow)
        return routine->flow;
    FlowGraph *graph = routine->flow = ARENA_NEW(analysis->arena, FlowGraph);
    graph->exit = count;
    graph->successors = ARENA_ARRAY(analysis->arena, NodeList, count + 1);
    graph->predecessors = ARENA_ARRAY(analysis->arena, NodeList, count + 1);
    graph->last_jump_back = ARENA_ARRAY(analysis->arena, int, count);
    for (int i = 0; i < count; i++)
        graph->last_jump_back[i] = -1;
    VEC_EACH (stmt, unit->statements)
        add_edges(&(Builder){analysis->arena, unit, graph}, *stmt);
    return graph;
}

const Stmt *flow_jump_into(Analysis *analysis, const Unit *unit, const Stmt *first,
                           const Stmt *last)
{
    const FlowGraph *graph = flow_graph_of(analysis, unit);

    for (int node = first->index + 1; node <= last->last_index; node++)
        VEC_EACH (from, graph->predecessors[node])
            if (*from < first->index || *from > last->last_index)
                return unit->statements.items[*from];
    return NULL;
}
