#include "driver/selection.h"

#include "driver/words.h"

#include <stdio.h>
#include <string.h>

enum { FIELDS = 5 };

static const char *escaped(Arena *arena, const char *text)
{
    return string_take(arena, g_strescape(text, NULL));
}

static const char *unescaped(Arena *arena, const char *text)
{
    return string_take(arena, g_strcompress(text));
}

/* It starts a line and sorts by place. */
static const char *loop_key(Arena *arena, const char *file, int line)
{
    return arena_printf(arena, "\n%s\t%09d\t", escaped(arena, file), line);
}

static const char *file_in(Arena *arena, const char *folder, const char *name)
{
    return arena_printf(arena, "%s/%s", folder, name);
}

static int directive_line(const LoopPlan *loop)
{
    int line = 0;

    for (int i = loop->loop->index - 1;
         i >= 0 && loop->unit->statements.items[i]->kind == STMT_DIRECTIVE; i--)
        line = stmt_position(loop->unit->statements.items[i]).line;
    return line;
}

/* Each note is one write, so that parallel builds do not mix their lines. */
static void note(Arena *arena, const char *folder, const char *text)
{
    FILE *notes = fopen(file_in(arena, folder, "noted"), "ae");

    if (!notes)
        return;
    fputs(text, notes);
    fclose(notes);
}

static const char *loop_note(Arena *arena, const LoopPlan *loop, const char *key)
{
    return arena_printf(arena, "%s%d\t%s\t%s", key, directive_line(loop),
                        escaped(arena, loop->unit->tree->source->path),
                        escaped(arena, loop->reason));
}

bool selection_was_used(Arena *arena, const char *folder)
{
    return g_file_test(file_in(arena, folder, "noted"), G_FILE_TEST_EXISTS);
}

/* Empty if every loop may run in parallel. */
static const char *selected_keys(Arena *arena, const char *folder)
{
    Text text = text_read(arena, file_in(arena, folder, "selected"));

    return text.data ? text.data : "";
}

Text selection_state(Arena *arena)
{
    const char *folder = g_getenv(SELECTION_VARIABLE);

    return text_of(folder ? arena_printf(arena, "%s%s", folder, selected_keys(arena, folder)) : "");
}

const FilePlan *selection_apply(Arena *arena, const FilePlan *plan)
{
    const char *folder = g_getenv(SELECTION_VARIABLE);

    if (!folder)
        return plan;
    const char *selected = selected_keys(arena, folder);
    FilePlan *narrowed = ARENA_NEW(arena, FilePlan);
    note(arena, folder, "");
    *narrowed = *plan;
    narrowed->loops.items = NULL;
    narrowed->loops.count = narrowed->loops.capacity = 0;
    VEC_EACH (each, plan->loops) {
        LoopPlan loop = *each;
        Position at = stmt_position(loop.loop);
        const char *key = loop_key(arena, at.file, at.line);
        if (loop.outline && !*selected)
            note(arena, folder, loop_note(arena, &loop, key));
        if (*selected && !strstr(selected, key)) {
            loop.status = LOOP_SERIAL;
            loop.outline = loop.fusion = NULL;
        }
        VEC_PUSH(arena, &narrowed->loops, loop);
    }
    return narrowed;
}

SelectedLoops selection_noted(Arena *arena, const char *folder)
{
    Text text = text_read(arena, file_in(arena, folder, "noted"));
    g_auto(GStrv) split = g_strsplit(text.data ? text.data : "", "\n", -1);
    StringList lines = {(const char **)split, (int)g_strv_length(split), 0};
    StringList sorted = {0};
    SelectedLoops loops = {0};
    const char *last_key = "";

    words_append(arena, &sorted, lines);
    words_sort(&sorted);
    VEC_EACH (line, sorted) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", FIELDS);
        if (g_strv_length(fields) != FIELDS)
            continue;
        SelectedLoop loop = {.file = unescaped(arena, fields[0]),
                             .line = (int)g_ascii_strtoll(fields[1], NULL, 10),
                             .directive_line = (int)g_ascii_strtoll(fields[2], NULL, 10),
                             .source = unescaped(arena, fields[3]),
                             .reason = unescaped(arena, fields[4])};
        const char *key = loop_key(arena, loop.file, loop.line);
        if (!g_str_equal(key, last_key))
            VEC_PUSH(arena, &loops, loop);
        last_key = key;
    }
    return loops;
}

bool selection_restrict(Arena *arena, const char *folder, SelectedLoops loops, int count)
{
    GString *text = g_string_new("\n");

    for (int i = 0; i < count; i++)
        g_string_append(text, loop_key(arena, loops.items[i].file, loops.items[i].line));
    return text_write(text_take(arena, text), file_in(arena, folder, "selected"));
}
