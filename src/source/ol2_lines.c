/* The lines from OL2$ BEGIN to OL2$ END become one directive, with a newline after each. */
#include "source/reader.h"

#include <string.h>

enum { SEQUENCE_COLUMN = 72, CARD_COLUMNS = 80 };

typedef enum Mark { MARK_NONE, MARK_BEGIN, MARK_END, MARK_OTHER } Mark;

static const char *after_word(const char *at, const char *end, const char *word)
{
    size_t length = strlen(word);

    return (size_t)(end - at) >= length && g_ascii_strncasecmp(at, word, length) == 0 ? at + length
                                                                                      : NULL;
}

static bool is_comment_letter(char c)
{
    return c == 'c' || c == 'C' || c == '*';
}

static Mark mark_of(const Line *line, bool fixed)
{
    const char *at = skip_blanks(line->begin, line->end), *end = line->end;

    if (at == end || (*at != '!' && !(fixed && at == line->begin && is_comment_letter(*at))) ||
        !(at = after_word(at + 1, end, "ol2$")))
        return MARK_NONE;
    at = skip_blanks(at, end);
    const char *begin = after_word(at, end, "begin");
    const char *rest = begin ? begin : after_word(at, end, "end");
    if (!rest || (rest < end && !is_blank(*rest) && *rest != '!' && *rest != ';'))
        return MARK_OTHER;
    return begin ? MARK_BEGIN : MARK_END;
}

/* A C in column 1 may as well start a name, and no statement must be lost as a comment. */
static bool is_fixed_comment(const char *at, const char *end)
{
    if (at == end || !is_comment_letter(*at))
        return false;
    if (*at == '*')
        return !after_word(at, end, "*/");
    const char *next = skip_blanks(at + 1, end);
    if (next == end)
        return true;
    if (next == at + 1 && (g_ascii_isalnum(*next) || *next == '_' || *next == '('))
        return false;
    return !strchr("=<:,;", *next) || (next + 1 < end && next[1] == *next);
}

/* The cards are numbered if the first is. */
static bool is_numbered(const Line *line)
{
    return trim_blanks(line->begin, line->end) - line->begin > SEQUENCE_COLUMN &&
           !memchr(line->begin + 1, '!', SEQUENCE_COLUMN);
}

static void add_line(Draft *draft, const Line *line, const char *end)
{
    Segment segment = {(int)draft->text->len, line->origin.position};

    g_array_append_val(draft->segments, segment);
    g_string_append_len(draft->text, line->begin, end - line->begin);
    g_string_append_c(draft->text, '\n');
    draft->statement.origin.last_line = line->origin.last_line;
    draft->statement.origin.end = line->origin.end;
    draft->statement.origin.entangled |= draft->statement.origin.included != line->origin.included;
}

bool ol2_lines_read(Reader *reader, const Line *first)
{
    bool fixed = reader->source->form == FORM_FIXED;
    Draft *draft = &reader->directive;
    Mark mark = MARK_NONE;
    Line line;

    if (mark_of(first, fixed) != MARK_BEGIN)
        return false;
    reader_end_directive(reader);
    draft_open(draft, first);
    draft->statement.sentinel = "ol2$";
    add_line(draft, first, first->begin);
    while (mark != MARK_END && mark != MARK_BEGIN && input_next(&reader->input, &line)) {
        const char *end = line.end;

        if (fixed && is_numbered(first) &&
            trim_blanks(line.begin, end) - line.begin <= CARD_COLUMNS)
            end = line.begin + MIN(end - line.begin, SEQUENCE_COLUMN);
        mark = mark_of(&line, fixed);
        if (mark == MARK_OTHER)
            draft_fail(draft, "the lines of an OL/2 block take no OL2$ in front");
        add_line(draft, &line,
                 mark || (fixed && is_fixed_comment(line.begin, end)) ? line.begin : end);
    }
    if (mark != MARK_END) {
        draft->statement.error = "this block has no OL2$ END";
        draft->statement.error_offset = 0;
    }
    reader_end_directive(reader);
    reader->source->needs_expansion = true;
    return true;
}
