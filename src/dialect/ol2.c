#include "dialect/ol2.h"

#include "dialect/ol2_lowering.h"

#include <string.h>

enum { TAG_LENGTH = 8, LAST_LABEL = 99999 };

static bool is_block(const SourceStatement *statement)
{
    return statement->sentinel && strcmp(statement->sentinel, "ol2$") == 0;
}

/* Why a block cannot stand there, or NULL. */
static const char *obstacle(const Ol2File *file, const Unit *unit, const SourceStatement *source)
{
    if (unit && unit->unreadable)
        return arena_printf(file->arena,
                            "this block needs the declarations of its unit: line %d: %s",
                            unit->unreadable_at.line, unit->unreadable);
    if (!unit || unit->kind == UNIT_MODULE || unit->kind == UNIT_SUBMODULE ||
        unit->kind == UNIT_BLOCK_DATA)
        return "an OL/2 block must stand among executable statements";
    if (unit->scope->pure)
        return "an OL/2 block cannot stand in a pure procedure";
    if (source->origin.included)
        return "an OL/2 block cannot stand in an INCLUDE file; use #include";
    if (!edits_can_reach(file->source, EDIT_EXPANDED_TEXT, &source->origin))
        return "an OL/2 block cannot stand inside a continued statement";
    return NULL;
}

static void lower_block(Ol2File *file, Edits *edits, const Unit *unit, const Stmt *stmt,
                        Ol2StmtList statements)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) coming = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    Ol2Block block = {.file = file,
                      .arena = file->arena,
                      .source = stmt->source,
                      .unit = unit,
                      .scope = stmt_scope(unit, stmt),
                      .statements = statements,
                      .lines = lines_new(file->arena),
                      .names = names,
                      .coming = coming,
                      .labels = labels};

    ol2_lower_statements(&block);
    edits_replace(edits, &stmt->source->origin, &stmt->source->origin, ol2_construct(&block));
}

/* The innermost unit round a statement, or NULL. */
static const Unit *unit_round(UnitList units, const SourceStatement *source)
{
    VEC_EACH (unit, units)
        if ((*unit)->first <= source && source <= (*unit)->last) {
            const Unit *inner = unit_round((*unit)->contained, source);

            return inner ? inner : *unit;
        }
    return NULL;
}

static const Stmt *statement_of(const Unit *unit, const SourceStatement *source)
{
    VEC_EACH (stmt, unit->statements)
        if ((*stmt)->source == source)
            return *stmt;
    return NULL;
}

/* The name of a top-level unit is unique in a program. */
static const char *tag_of(Arena *arena, const Unit *unit)
{
    while (unit->host)
        unit = unit->host;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, unit->name, -1);
    return arena_strndup(arena, digest, TAG_LENGTH);
}

static void take_block(Ol2File *file, Edits *edits, const Tree *tree, const SourceStatement *source)
{
    Ol2StmtList statements;

    if (!ol2_parse(file->arena, source, &statements, file->diagnostics))
        return;
    const Unit *unit = unit_round(tree->units, source);
    const Stmt *stmt = unit ? statement_of(unit, source) : NULL;
    const char *fault = obstacle(file, stmt || (unit && unit->unreadable) ? unit : NULL, source);
    if (fault || !stmt) {
        diagnostics_add(file->diagnostics, SEVERITY_ERROR, source->origin.position, "%s", fault);
        return;
    }
    if (!file->tag)
        file->tag = tag_of(file->arena, unit);
    lower_block(file, edits, unit, stmt, statements);
}

static GString *lower_file(const Tree *tree, Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    Ol2File file = {.arena = arena,
                    .source = tree->source,
                    .diagnostics = diagnostics,
                    .last_label = LAST_LABEL + 1};
    Edits *edits = edits_new(arena, tree->source, EDIT_EXPANDED_TEXT);
    int errors = diagnostics->errors;

    VEC_EACH (source, tree->source->statements)
        if (is_block(source))
            take_block(&file, edits, tree, source);
    edits_append(edits, ol2_nests(&file));
    GString *text = diagnostics->errors == errors ? edits_apply(edits) : NULL;
    arena_free(arena);
    return text;
}

GString *ol2_lower(const Tree *tree, Diagnostics *diagnostics)
{
    VEC_EACH (source, tree->source->statements)
        if (is_block(source))
            return lower_file(tree, diagnostics);
    return NULL;
}
