/* An explanation as one page: an index of loops, then each source beside its generated code. */
#include "analysis/flow.h"
#include "emit/emit.h"
#include "report/html.h"
#include "report/profile.h"

#include <string.h>

enum { DEEPEST_BRACKET = 6 };

/* A line of a text that may have line markers. */
typedef struct Line {
    const char *text;
    int length;
    int number; /* in the user's file; 0 if it comes from another */
} Line;
typedef VEC(Line) LineList;

typedef struct Page {
    GString *html;
    const Explanation *explanation;
    GHashTable *shown; /* by path, the ExplainedFile whose source is on the page */
} Page;

static LineList split_lines(Arena *arena, const char *text, const char *path)
{
    g_autoptr(GString) own_marker = g_string_new(NULL);
    LineList lines = {0};
    bool own = true;

    source_append_marker(own_marker, path, 1);
    const char *own_name = strchr(g_strchomp(own_marker->str), '"');
    for (int number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        if (source_is_marker(text)) {
            const char *name = memchr(text, '"', length);
            number = (int)g_ascii_strtoll(text + strcspn(text, G_CSET_DIGITS), NULL, 10) - 1;
            own = name ? g_str_has_prefix(name, own_name) : own;
        } else {
            Line line = {text, (int)length - (length && text[length - 1] == '\r'),
                         own ? number : 0};
            VEC_PUSH(arena, &lines, line);
        }
        text += length + (text[length] == '\n');
    }
    return lines;
}

/* The lines of the user's file by number, from 1; one that is not known has no text. */
static LineList number_lines(Arena *arena, const SourceFile *source)
{
    LineList all = split_lines(arena, source->saved ? source->saved : source->text, source->path);
    LineList numbered = {0};

    VEC_EACH (line, all) {
        /* A marker may name any number; a file cannot have many more lines than bytes. */
        if (line->number <= 0 || (size_t)line->number > source->length + source->saved_length)
            continue;
        while (numbered.count <= line->number)
            VEC_PUSH(arena, &numbered, ((Line){.number = numbered.count}));
        if (!numbered.items[line->number].text)
            numbered.items[line->number] = *line;
    }
    return numbered;
}

static int file_index(const Page *page, const ExplainedFile *file)
{
    return (int)(file - page->explanation->files.items);
}

/* A link if that file is on the page. */
static void add_place(const Page *page, Position at)
{
    const ExplainedFile *file = at.line ? g_hash_table_lookup(page->shown, at.file) : NULL;

    if (file)
        g_string_append_printf(page->html, "<a href=\"#s%d-%d\">", file_index(page, file), at.line);
    html_text(page->html, explanation_place(page->explanation, at).file, -1);
    g_string_append_printf(page->html, ":%d%s", at.line, file ? "</a>" : "");
}

static void add_note(const Page *page, const char *label, const char *text)
{
    if (!text)
        return;
    g_string_append_printf(page->html, "<br>%s", label);
    html_text(page->html, text, -1);
}

static void add_suggestion(const Page *page, const LoopPlan *loop)
{
    g_string_append(page->html, "<div class=\"ask\">");
    VEC_EACH (question, loop->suggestion.questions) {
        html_text(page->html, *question, -1);
        g_string_append(page->html, "<br>");
    }
    g_string_append_printf(page->html, "%s<pre>", explanation_instruction(page->explanation, loop));
    VEC_EACH (directive, loop->suggestion.directives) {
        html_text(page->html, *directive, -1);
        g_string_append_c(page->html, '\n');
    }
    g_string_append(page->html, "</pre></div>");
}

static void add_reason(const Page *page, const LoopPlan *loop)
{
    html_text(page->html, loop->reason, -1);
    if (loop->source.line) {
        g_string_append(page->html, " (");
        add_place(page, loop->source);
        if (explanation_has_two_ends(loop)) {
            g_string_append(page->html, " &rarr; ");
            add_place(page, loop->sink);
        }
        g_string_append(page->html, ")");
    }
    if (page->explanation->profile)
        add_note(page, "",
                 profile_caveat(page->explanation, profile_time_of(page->explanation, loop)));
    add_note(page, "No directive is offered: ", loop->suggestion.hindrance);
    if (loop->suggestion.directives.count)
        add_suggestion(page, loop);
    else
        add_note(page, "Remedy: ", loop->remedy);
}

static void add_time(const Page *page, const LoopTime *time)
{
    const Profile *profile = page->explanation->profile;
    double percent = profile_percent(profile, time->seconds), gain = profile_gain(profile, time);

    g_string_append_printf(page->html,
                           "<td class=\"number share\" style=\"--share:%.0f%%\">%.1f%%"
                           "<td class=\"number\">%.2f<td class=\"number\">",
                           percent, percent, time->seconds);
    if (gain)
        g_string_append_printf(page->html, "%.2f", gain);
}

static void add_row(const Page *page, const LoopPlan *loop)
{
    const char *status = explanation_status_name(loop->status);

    g_string_append_printf(page->html, "<tr class=\"%s\"><td>", status);
    add_place(page, stmt_position(loop->loop));
    if (page->explanation->profile)
        add_time(page, profile_time_of(page->explanation, loop));
    g_string_append(page->html, "<td>");
    html_text(page->html, loop->unit->name, -1);
    g_string_append_printf(page->html, "<td><b>%s</b><td>", status);
    add_reason(page, loop);
    g_string_append_c(page->html, '\n');
}

/* Without a run to go by, every loop is taken to run its body ten times. */
static double guess_work(const Stmt *stmt)
{
    double work = 1;

    STMT_EACH (inner, stmt->body)
        work += guess_work(inner);
    STMT_EACH (inner, stmt->otherwise)
        work += guess_work(inner);
    return stmt_is_loop(stmt) ? 10 * work : work;
}

typedef struct Guess {
    const LoopPlan *loop;
    double work;
} Guess;

static int heaviest_first(const void *left, const void *right)
{
    const Guess *one = left, *other = right;

    return one->work == other->work  ? (int)(one->loop - other->loop)
           : one->work < other->work ? 1
                                     : -1;
}

static void add_rows_by_guess(const Page *page)
{
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(Guess));

    VEC_EACH (loop, page->explanation->loops) {
        Guess guess = {loop, guess_work(loop->loop) * (stmt_is_loop(loop->loop) ? 1 : 10)};
        g_array_append_val(guesses, guess);
    }
    g_array_sort(guesses, heaviest_first);
    for (guint i = 0; i < guesses->len; i++)
        add_row(page, g_array_index(guesses, Guess, i).loop);
}

static void add_index(const Page *page)
{
    const Profile *profile = page->explanation->profile;

    for (LoopStatus status = LOOP_SERIAL; status <= (profile ? LOOP_PARALLEL : LOOP_NESTED);
         status++) {
        const char *name = explanation_status_name(status);
        g_string_append_printf(
            page->html, "<input type=\"checkbox\" id=\"%s\"%s><label for=\"%s\">%s</label>\n", name,
            status == LOOP_NESTED ? "" : " checked", name, name);
    }
    g_string_append_printf(page->html, "<table>\n<tr><th>Loop%s<th>Unit<th>Status<th>Reason\n",
                           profile ? "<th>Share<th>Seconds<th>Speed&#8209;up" : "");
    for (int i = 0; profile && i < profile->ranking.count; i++)
        add_row(page, profile->ranking.items[i]->loop);
    if (!profile)
        add_rows_by_guess(page);
    VEC_EACH (skipped, page->explanation->skipped) {
        g_string_append(page->html, "<tr><td>");
        add_place(page, skipped->position);
        g_string_append_printf(page->html, "<td colspan=\"%d\"><td><b>skipped</b><td>",
                               profile ? 4 : 1);
        html_text(page->html, skipped->reason, -1);
    }
    g_string_append(page->html, "</table>\n");
}

/* `pane` is the first letter of the line's anchor, or 0 for none. */
static void add_line(const Page *page, const ExplainedFile *file, char pane, const Line *line)
{
    if (pane)
        g_string_append_printf(page->html, "<p id=\"%c%d-%d\" data-n=\"%d\">", pane,
                               file_index(page, file), line->number, line->number);
    else
        g_string_append(page->html, "<p class=\"added\">");
    html_text(page->html, line->text ? line->text : "", line->length);
    g_string_append(page->html, "</p>\n");
}

static void add_kernel_link(const Page *page, const ExplainedFile *file, int line)
{
    g_autofree char *heading = g_strdup_printf(EMIT_HEADING "%d,", line);

    if (file->generated && strstr(file->generated, heading))
        g_string_append_printf(page->html, ", <a href=\"#k%d-%d\">kernel</a>",
                               file_index(page, file), line);
}

/* Returns the loop's last line. */
static int open_loop(const Page *page, const ExplainedFile *file, const LoopPlan *loop, int depth)
{
    const char *status = explanation_status_name(loop->status);
    const LoopTime *time = profile_time_of(page->explanation, loop);

    g_string_append_printf(page->html, "<div class=\"loop %s\" style=\"--depth:%d\">", status,
                           MIN(depth, DEEPEST_BRACKET));
    if (loop->status != LOOP_NESTED) {
        g_string_append_printf(page->html, "<aside><b>%s</b>", status);
        if (time && time->seconds)
            g_string_append_printf(page->html, ", %.1f%% of the time",
                                   profile_percent(page->explanation->profile, time->seconds));
        g_string_append(page->html, ": ");
        add_reason(page, loop);
        if ((loop->status == LOOP_PARALLEL || loop->schedule.count) && file->generated) {
            g_string_append_printf(page->html, " <a href=\"#g%d-%d\">generated code</a>",
                                   file_index(page, file), stmt_position(loop->loop).line);
            add_kernel_link(page, file, stmt_position(loop->loop).line);
        }
        g_string_append_printf(
            page->html, "%s</aside>",
            page->explanation->pictures.items[loop - page->explanation->loops.items]);
    }
    return explanation_last_line(loop);
}

/* Loops of included files have no lines here, and are in the index only. */
static void add_source(const Page *page, Arena *arena, const ExplainedFile *file, LineList lines)
{
    const LoopPlan *loop = page->explanation->loops.items + file->first_loop;
    const LoopPlan *end = loop + file->loop_count;
    LabelList open = {0}; /* the last lines of the loops that are open */

    g_string_append(page->html, "<div class=\"code\" tabindex=\"0\" role=\"group\" "
                                "aria-label=\"Source\">\n");
    for (int number = 1; number < lines.count; number++) {
        for (; loop < end; loop++) {
            Position at = stmt_position(loop->loop);
            if (g_str_equal(at.file, file->source->path) && at.line > number)
                break;
            if (g_str_equal(at.file, file->source->path) && at.line == number)
                VEC_PUSH(arena, &open, open_loop(page, file, loop, open.count));
        }
        add_line(page, file, 's', &lines.items[number]);
        for (; open.count && (open.items[open.count - 1] <= number || number == lines.count - 1);
             open.count--)
            g_string_append(page->html, "</div>");
    }
    g_string_append(page->html, "</div>\n");
}

/* A line is the user's own if it reads as it did at that number. */
static void add_generated(const Page *page, Arena *arena, const ExplainedFile *file, LineList own)
{
    LineList lines = split_lines(arena, file->generated, file->source->path);
    int last = 0;

    g_string_append(page->html, "<div class=\"code generated\" tabindex=\"0\" role=\"group\" "
                                "aria-label=\"Generated code\">\n");
    VEC_EACH (line, lines) {
        const Line *old =
            line->number > last && line->number < own.count ? &own.items[line->number] : NULL;
        bool kept = old && old->text && old->length == line->length &&
                    memcmp(old->text, line->text, line->length) == 0;
        const char *heading = kept ? NULL : g_strstr_len(line->text, line->length, EMIT_HEADING);
        if (heading)
            g_string_append_printf(page->html, "<a id=\"k%d-%d\"></a>", file_index(page, file),
                                   (int)g_ascii_strtoll(heading + strlen(EMIT_HEADING), NULL, 10));
        last = kept ? line->number : last;
        add_line(page, file, kept ? 'g' : 0, line);
    }
    g_string_append(page->html, "</div>\n");
}

static void add_file(const Page *page, const ExplainedFile *file)
{
    Arena *arena = arena_new();
    LineList lines = number_lines(arena, file->source);

    g_string_append(page->html, "<section><h2>");
    html_text(page->html,
              explanation_place(page->explanation, (Position){.file = file->source->path}).file,
              -1);
    g_string_append_printf(page->html,
                           " <a href=\"#top\" aria-label=\"Back to the index\">&uarr;</a></h2>\n"
                           "%s<div class=\"panes\">",
                           file->pictures);
    add_source(page, arena, file, lines);
    if (file->generated)
        add_generated(page, arena, file, lines);
    g_string_append(page->html, "</div></section>\n");
    arena_free(arena);
}

/* A file is shown if it has a loop, a layout, or an end of some loop's dependence. */
static GHashTable *files_to_show(const Explanation *explanation)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *shown = g_hash_table_new(g_str_hash, g_str_equal);

    VEC_EACH (loop, explanation->loops) {
        if (loop->source.line)
            g_hash_table_add(named, (char *)loop->source.file);
        if (loop->sink.line)
            g_hash_table_add(named, (char *)loop->sink.file);
    }
    VEC_EACH (file, explanation->files)
        if (file->loop_count || *file->pictures || g_hash_table_contains(named, file->source->path))
            g_hash_table_insert(shown, (char *)file->source->path, file);
    return shown;
}

static void add_list(const Page *page, StringList sentences)
{
    VEC_EACH (sentence, sentences) {
        g_string_append(page->html, "<li>");
        html_text(page->html, *sentence, -1);
        g_string_append_c(page->html, '\n');
    }
}

GString *explanation_as_html(const Explanation *explanation)
{
    g_autoptr(GHashTable) shown = files_to_show(explanation);
    Page page = {html_begin(explanation->profile ? "Kapok: profile" : "Kapok: loops"), explanation,
                 shown};

    if (explanation->profile) {
        g_string_append(page.html, "<ul>");
        add_list(&page, profile_opening(explanation));
        add_list(&page, profile_closing(explanation));
        g_string_append(page.html, "</ul>\n");
    } else {
        g_string_append_printf(page.html,
                               "<p>%s. The deepest and largest nests come first; "
                               "<code>kapok profile</code> ranks them by time.</p>\n",
                               explanation_summary(explanation));
    }
    add_index(&page);
    VEC_EACH (file, explanation->files)
        if (file->loop_count || g_hash_table_contains(shown, file->source->path))
            add_file(&page, file);
    return html_end(page.html);
}
