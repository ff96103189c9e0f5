#include "dialect/rewrite.h"

#include <string.h>

typedef struct Patch {
    Span span;
    const char *text;
} Patch;

typedef struct PatchList {
    VEC(Patch) list; /* in order of place */
} PatchList;

static Rewrite rewrite_begin(const SourceFile *source)
{
    Arena *arena = arena_new();

    return (Rewrite){arena, source, edits_new(arena, source, EDIT_EXPANDED_TEXT),
                     ARENA_ARRAY(arena, PatchList, source->statements.count), false};
}

void rewrite_patch(Rewrite *rewrite, const SourceStatement *statement, Span span,
                   const char *format, ...)
{
    PatchList *patches = &rewrite->patches[statement - rewrite->source->statements.items];
    va_list arguments;

    va_start(arguments, format);
    Patch patch = {span, arena_vprintf(rewrite->arena, format, arguments)};
    va_end(arguments);

    int place = patches->list.count;

    while (place > 0 && patches->list.items[place - 1].span.end > span.begin)
        place--;
    if (place < patches->list.count && patches->list.items[place].span.begin < span.end)
        return;
    VEC_PUSH(rewrite->arena, &patches->list, patch);
    memmove(patches->list.items + place + 1, patches->list.items + place,
            (size_t)(patches->list.count - 1 - place) * sizeof patch);
    patches->list.items[place] = patch;
    rewrite->changed = true;
}

static bool must_come_first(const Stmt *stmt)
{
    const Declaration *declaration = stmt->kind == STMT_DECLARATION ? stmt->declaration : NULL;

    return declaration &&
           (declaration->kind == DECLARATION_USE || declaration->kind == DECLARATION_IMPORT ||
            declaration->kind == DECLARATION_IMPLICIT);
}

void rewrite_declare(Rewrite *rewrite, const Unit *unit, const Lines *lines)
{
    const SourceStatement *previous = unit->heading ? unit->heading->source : NULL;

    STMT_EACH (stmt, unit->body)
        if (must_come_first(stmt))
            previous = stmt->source;
    if (previous)
        edits_insert_after(rewrite->edits, &previous->origin, lines);
    else
        edits_insert_before(rewrite->edits, &unit->first->origin, lines);
    rewrite->changed = true;
}

static void replace(const Rewrite *rewrite, const SourceStatement *statement,
                    const PatchList *patches)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Lines *lines = lines_new(rewrite->arena);
    int done = 0;

    VEC_EACH (patch, patches->list) {
        g_string_append_len(text, statement->text + done, patch->span.begin - done);
        g_string_append(text, patch->text);
        done = patch->span.end;
    }
    g_string_append(text, statement->text + done);
    if (statement->label)
        lines_label(lines, statement->label);
    lines_add(lines, "%s", text->str);
    edits_replace(rewrite->edits, &statement->origin, &statement->origin, lines);
}

static GString *rewrite_finish(Rewrite *rewrite)
{
    for (int i = 0; i < rewrite->source->statements.count; i++)
        if (rewrite->patches[i].list.count)
            replace(rewrite, &rewrite->source->statements.items[i], &rewrite->patches[i]);

    GString *text = rewrite->changed ? edits_apply(rewrite->edits) : NULL;

    arena_free(rewrite->arena);
    return text;
}

static int skip_spaces(const SourceStatement *statement, int offset)
{
    return offset + (int)strspn(statement->text + offset, " \t");
}

Span span_of_word(const SourceStatement *statement, int offset, const char *word)
{
    int begin = skip_spaces(statement, MIN(offset, statement->length)), end = begin;

    for (; *word; word++) {
        end = skip_spaces(statement, end);
        if (g_ascii_tolower(statement->text[end++]) != *word)
            return (Span){begin, begin};
    }
    return (Span){begin, end};
}

int statement_find(const SourceStatement *statement, int offset, const char *characters)
{
    int depth = 0, next = 0;

    for (; offset < statement->length; offset++) {
        char c = statement->text[offset];

        while (next < statement->literals.count && statement->literals.items[next].end <= offset)
            next++;
        if (next < statement->literals.count && statement->literals.items[next].begin <= offset)
            continue;
        if (depth == 0 && (strchr(characters, c) || c == ')' || c == ']'))
            break;
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    }
    return offset;
}

SpanList statement_items(Arena *arena, const SourceStatement *statement, int open)
{
    SpanList items = {0};

    for (int at = open; at < statement->length && (at == open || statement->text[at] == ',');) {
        Span item = {at + 1, statement_find(statement, at + 1, ",")};

        VEC_PUSH(arena, &items, item);
        at = item.end;
    }
    return items;
}

const char *span_text(Arena *arena, const SourceStatement *statement, Span span)
{
    return g_strstrip(
        arena_strndup(arena, statement->text + span.begin, (size_t)(span.end - span.begin)));
}

static void visit_list(const Visit *visit, const ExprList *list);

static void visit_expr(const Visit *outer, const Expr *expr)
{
    Visit visit = *outer;

    if (!expr || !visit.on_expr)
        return;
    visit.on_expr(&visit, expr);
    visit_expr(&visit, expr->base);
    visit_list(&visit, &expr->args);
}

static void visit_list(const Visit *visit, const ExprList *list)
{
    VEC_EACH (item, *list)
        visit_expr(visit, *item);
}

static void visit_entities(const Visit *visit, const EntityList *entities)
{
    VEC_EACH (entity, *entities) {
        visit_list(visit, &(*entity)->shape);
        visit_expr(visit, (*entity)->length);
        visit_expr(visit, (*entity)->value);
    }
}

static void visit_declaration(Visit visit, const Declaration *declaration)
{
    visit.statement = declaration->source;
    if (visit.on_declaration)
        visit.on_declaration(&visit, declaration);
    if (declaration->type)
        visit_expr(&visit, declaration->type->length);
    visit_list(&visit, &declaration->attributes);
    visit_list(&visit, &declaration->items);
    visit_entities(&visit, &declaration->entities);
    VEC_EACH (group, declaration->groups)
        visit_entities(&visit, &(*group)->entities);
    VEC_EACH (member, declaration->members)
        visit_declaration(visit, *member);
}

static void visit_statements(const Visit *outer, const Stmt *first)
{
    STMT_EACH (stmt, first) {
        Visit visit = *outer;

        visit.stmt = stmt;
        visit.statement = stmt->source;
        if (visit.on_stmt)
            visit.on_stmt(&visit);
        if (stmt->kind == STMT_DECLARATION)
            visit_declaration(visit, stmt->declaration);
        visit_expr(&visit, stmt->target);
        visit_expr(&visit, stmt->value);
        visit_list(&visit, &stmt->specifiers);
        visit_list(&visit, &stmt->items);
        visit_statements(&visit, stmt->body);
        visit_statements(&visit, stmt->otherwise);
    }
}

void visit_unit(Visit visit)
{
    visit_statements(&visit, visit.unit->body);
}

static void lower_units(Visit visit, const UnitList *units, void (*lower)(Visit visit))
{
    VEC_EACH (unit, *units) {
        if ((*unit)->unreadable || !(*unit)->scope)
            continue;
        visit.unit = *unit;
        lower(visit);
        STMT_EACH (stmt, (*unit)->body)
            if (stmt->kind == STMT_DECLARATION)
                lower_units(visit, &stmt->declaration->bodies, lower);
        lower_units(visit, &(*unit)->contained, lower);
    }
}

GString *rewrite_units(const Tree *tree, Diagnostics *diagnostics, void (*lower)(Visit visit))
{
    Rewrite rewrite = rewrite_begin(tree->source);

    lower_units((Visit){.rewrite = &rewrite, .diagnostics = diagnostics}, &tree->units, lower);
    return rewrite_finish(&rewrite);
}

Span visit_undefined_call(const Visit *visit, const Expr *expr)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr->symbol : NULL;

    if (!callee || callee->definition || callee->dummy || visit->statement->origin.included)
        return (Span){0};

    Span name = span_of_word(visit->statement, expr->offset, callee->name);
    char next = visit->statement->text[skip_spaces(visit->statement, name.end)];

    return next == '(' || next == '\0' ? name : (Span){0};
}
