/* An explanation as lines that editors can jump from. */
#include "report/profile.h"

enum { TEXT_WIDTH = 79 };

/* Control characters in names and reasons must not steer a terminal or start a line. */
G_GNUC_PRINTF(2, 3) static void add_line(GString *text, const char *format, ...)
{
    size_t start = text->len;
    va_list arguments;

    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    for (size_t i = start; i < text->len; i++)
        if (g_ascii_iscntrl(text->str[i]))
            text->str[i] = '?';
    g_string_append_c(text, '\n');
}

static void add_sentence(GString *text, const char *sentence)
{
    while (strlen(sentence) > TEXT_WIDTH) {
        const char *blank = memrchr(sentence, ' ', TEXT_WIDTH + 1);
        if (!blank)
            break;
        add_line(text, "%.*s", (int)(blank - sentence), sentence);
        sentence = blank + 1;
    }
    add_line(text, "%s", sentence);
}

static void add_statement(GString *text, Position at)
{
    const char *line = at.line_text ? at.line_text + strspn(at.line_text, " \t") : "";

    if (at.line)
        add_line(text, "    %s:%d: %.*s", at.file, at.line, (int)strcspn(line, "\r\n"), line);
}

static void add_dependence(GString *text, const Explanation *explanation, const LoopPlan *loop)
{
    add_statement(text, explanation_place(explanation, loop->source));
    if (explanation_has_two_ends(loop))
        add_statement(text, explanation_place(explanation, loop->sink));
}

/* Directives start their lines, as fixed form needs them to. */
static void add_advice(GString *text, const Explanation *explanation, const LoopPlan *loop)
{
    const Suggestion *suggestion = &loop->suggestion;

    if (suggestion->hindrance)
        add_line(text, "    no directive is offered: %s", suggestion->hindrance);
    VEC_EACH (question, suggestion->questions)
        add_line(text, "    %s", *question);
    if (suggestion->directives.count)
        add_line(text, "    %s", explanation_instruction(explanation, loop));
    else if (loop->remedy)
        add_line(text, "    remedy: %s", loop->remedy);
    VEC_EACH (directive, suggestion->directives)
        add_line(text, "%s", *directive);
}

static void add_loop(GString *text, const Explanation *explanation, const LoopPlan *loop)
{
    Position at = stmt_position(loop->loop);

    add_line(text, "%s:%d: %s (%s): %s", at.file, at.line, explanation_status_name(loop->status),
             loop->unit->name, loop->reason);
    if (loop->variable)
        add_line(text, "    variable: %s", loop->variable);
    add_dependence(text, explanation, loop);
    add_advice(text, explanation, loop);
    VEC_EACH (line, loop->schedule)
        add_line(text, "    schedule: %s", *line);
}

static void add_timed_loop(GString *text, const Explanation *explanation, const LoopTime *time)
{
    const Profile *profile = explanation->profile;
    const LoopPlan *loop = time->loop;
    Position at = explanation_place(explanation, stmt_position(loop->loop));
    const char *caveat = profile_caveat(explanation, time);
    double gain = profile_gain(profile, time);

    add_line(text, "%s:%d: %s (%s): %.0f%% of the time, %.2f s%s", at.file, at.line,
             explanation_status_name(loop->status), loop->unit->name,
             profile_percent(profile, time->seconds), time->seconds,
             gain ? arena_printf(explanation->arena, ", speed-up %.2f", gain) : "");
    add_line(text, "    %s", loop->reason);
    if (caveat)
        add_line(text, "    %s", caveat);
    add_dependence(text, explanation, loop);
    add_advice(text, explanation, loop);
    g_string_append_c(text, '\n');
}

static void add_skipped(GString *text, const Explanation *explanation)
{
    VEC_EACH (skipped, explanation->skipped)
        add_line(text, "%s:%d: skipped: %s", explanation_place(explanation, skipped->position).file,
                 skipped->position.line, skipped->reason);
}

static void add_profile(GString *text, const Explanation *explanation)
{
    StringList opening = profile_opening(explanation), closing = profile_closing(explanation);

    VEC_EACH (sentence, opening)
        add_sentence(text, *sentence);
    g_string_append_c(text, '\n');
    VEC_EACH (time, explanation->profile->ranking)
        add_timed_loop(text, explanation, *time);
    add_skipped(text, explanation);
    VEC_EACH (sentence, closing)
        add_sentence(text, *sentence);
}

GString *explanation_as_text(const Explanation *explanation)
{
    GString *text = g_string_new(NULL);

    if (explanation->profile) {
        add_profile(text, explanation);
        return text;
    }
    VEC_EACH (loop, explanation->loops)
        add_loop(text, explanation, loop);
    add_skipped(text, explanation);
    add_line(text, "%s", explanation_summary(explanation));
    return text;
}
