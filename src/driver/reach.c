/* Files that call each other in a cycle share one hash; Tarjan's search finds the cycles. */
#include "driver/reach.h"

#include "analysis/summary.h"

#include <inttypes.h>

typedef struct File {
    const Input *input;
    VEC(struct File *) callees;
    StringList facts;
    int order, lowest; /* in the search, from 1 */
    const char *hash;
} File;

typedef struct Graph {
    Arena *arena;
    GHashTable *files; /* by tree */
    VEC(File *) open;
    int visited;
} Graph;

static void note_call(Graph *graph, File *file, const Unit *callee)
{
    File *target = callee ? g_hash_table_lookup(graph->files, callee->tree) : NULL;

    if (!target || target == file)
        return;
    VEC_PUSH(graph->arena, &file->callees, target);
    VEC_PUSH(graph->arena, &file->facts,
             arena_printf(graph->arena, "%s calls %s", file->input->record->digest, callee->name));
}

static void note_common(Graph *graph, File *file, const Storage *storage)
{
    if (storage && storage->common)
        VEC_PUSH(graph->arena, &file->facts,
                 arena_printf(graph->arena, "/%s/ %" PRId64, storage->name, storage->size));
}

static void note_units(Graph *graph, File *file, UnitList units)
{
    ReferenceList references = {0};

    VEC_EACH (unit, units) {
        if ((*unit)->unreadable)
            continue;
        VEC_EACH (symbol, (*unit)->scope->symbols) {
            note_call(graph, file, (*symbol)->definition);
            note_common(graph, file, (*symbol)->offset ? NULL : (*symbol)->storage);
        }
        VEC_EACH (stmt, (*unit)->statements) {
            references.count = 0;
            stmt_references(graph->arena, *stmt, &references);
            VEC_EACH (reference, references)
                note_call(graph, file, reference->symbol ? NULL : call_target(reference->expr));
        }
        note_units(graph, file, (*unit)->contained);
    }
}

/* The cycle is the open files from `first` on. All else that they call has its hash. */
static void close_cycle(Graph *graph, int first)
{
    StringList facts = {0};

    for (int i = first; i < graph->open.count; i++) {
        words_append(graph->arena, &facts, graph->open.items[i]->facts);
        VEC_EACH (callee, graph->open.items[i]->callees)
            words_add(graph->arena, &facts, (*callee)->hash, NULL);
    }
    words_sort(&facts);
    const char *hash = variant_hash(graph->arena, words_to_variant(facts));
    while (graph->open.count > first)
        graph->open.items[--graph->open.count]->hash = hash;
}

static void visit(Graph *graph, File *file)
{
    int place = graph->open.count;

    file->order = file->lowest = ++graph->visited;
    VEC_PUSH(graph->arena, &graph->open, file);
    VEC_PUSH(graph->arena, &file->facts, file->input->record->digest);
    note_units(graph, file, file->input->tree->units);
    VEC_EACH (callee, file->callees) {
        if (!(*callee)->order)
            visit(graph, *callee);
        if (!(*callee)->hash)
            file->lowest = MIN(file->lowest, (*callee)->lowest);
    }
    if (file->lowest == file->order)
        close_cycle(graph, place);
}

GHashTable *reach_hashes(Arena *arena, const Loader *loader)
{
    g_autoptr(GHashTable) by_tree = g_hash_table_new(NULL, NULL);
    GHashTable *hashes = g_hash_table_new(NULL, NULL);
    Graph graph = {.arena = arena, .files = by_tree};
    VEC(File) files = {0};

    VEC_EACH (input, loader->inputs)
        if ((*input)->tree && !(*input)->declarations_only)
            VEC_PUSH(arena, &files, (File){.input = *input});
    VEC_EACH (file, files)
        g_hash_table_insert(by_tree, file->input->tree, file);
    VEC_EACH (file, files) {
        if (!file->order)
            visit(&graph, file);
        g_hash_table_insert(hashes, file->input->tree, (gpointer)file->hash);
    }
    return hashes;
}
