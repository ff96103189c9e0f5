/* A libFuzzer target for decks, both source forms, the grammar and edits. The last byte of the
 * input chooses the options. The input can reach no file and start no program. */
#include "emit/edits.h"
#include "source/deck.h"
#include "syntax/tree.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_unit(const Unit *unit)
{
    VEC_EACH (inner, unit->contained)
        check_unit(*inner);
    if (unit->unreadable)
        return;
    g_assert(unit->statements.items[unit->statements.count - 1]->kind == STMT_END);
    for (int i = 0; i < unit->statements.count; i++) {
        const Stmt *stmt = unit->statements.items[i];

        g_assert(stmt->index == i && stmt->last_index >= i);
        g_assert(!stmt->parent || stmt_contains(stmt->parent, stmt));
        g_assert(!stmt->next || stmt->next->index == stmt->last_index + 1);
    }
}

static bool same_statement(const SourceStatement *a, const SourceStatement *b)
{
    return a->length == b->length && a->label == b->label &&
           memcmp(a->text, b->text, (size_t)a->length) == 0;
}

/* A comment before and after every statement must leave the statements as they were. */
static void check_edits(Arena *arena, const SourceFile *source, Diagnostics *diagnostics)
{
    Edits *edits = edits_new(arena, source, EDIT_EXPANDED_TEXT);
    Lines *lines = lines_new(arena);
    bool sound = diagnostics->errors == 0 && !memchr(source->text, '\0', source->length);

    lines_comment(lines, "a remark");
    VEC_EACH (statement, source->statements) {
        sound &= !statement->error;
        if (edits_can_reach(source, EDIT_EXPANDED_TEXT, &statement->origin)) {
            edits_insert_before(edits, &statement->origin, lines);
            edits_insert_after(edits, &statement->origin, lines);
        }
    }
    g_autoptr(GString) text = edits_apply(edits);
    const SourceFile *again = source_from_text(arena, source->path, text->str, text->len,
                                               &source->includes, source->options, diagnostics);
    g_assert(!sound || again->statements.count == source->statements.count);
    for (int i = 0; sound && i < source->statements.count; i++)
        g_assert(same_statement(&source->statements.items[i], &again->statements.items[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unsigned choice = size ? data[--size] : 0;
    SourceOptions options = {.form = choice & 1 ? FORM_FIXED : FORM_FREE,
                             .openmp = choice & 4,
                             .dec = choice & 16,
                             .backslash = choice & 32,
                             .fixed_line_length = choice & 64 ? UNLIMITED : 0};
    IncludedFile header = {"a", "a", "      x = 1\n", strlen("      x = 1\n")};
    IncludedFiles includes = {&header, 1, 1};
    Arena *arena = arena_new();
    Diagnostics diagnostics = {.arena = arena};
    SourceFile deck = {.path = "a.f", .options = &options, .form = options.form, .length = size};

    deck.text = deck.saved = arena_strndup(arena, (const char *)data, size);
    if (!(choice & 128) || deck_expand(arena, &deck, &diagnostics)) {
        const SourceFile *source = source_from_text(arena, deck.path, deck.text, deck.length,
                                                    &includes, &options, &diagnostics);
        const Tree *tree = tree_parse(arena, source, &diagnostics);

        VEC_EACH (unit, tree->units)
            check_unit(*unit);
        check_edits(arena, source, &diagnostics);
    }
    arena_free(arena);
    return 0;
}
