/* Free form: one line. */
#include "source/reader.h"

/* Where the code of a line that starts with "!" begins, or NULL if it has none. */
static const char *conditional_code(Reader *reader, const Line *line, const char *at)
{
    if (sentinel_read(reader, line, at) || line->end - at < 3 || at[1] != '$')
        return NULL;
    at += 2;
    if (!is_blank(*at) && !reader->code.continues)
        return NULL;
    at = skip_blanks(at, line->end);
    return at < line->end && *at != '!' && reader_conditional(reader) ? at : NULL;
}

/* By default the compiler refuses such a line, and under other flags it cuts it short. */
static void check_length(Reader *reader, const Line *line, const char *code_end)
{
    int limit = reader->source->line_length;

    if (limit != UNLIMITED && trim_blanks(line->begin, code_end) - line->begin > limit)
        draft_fail(&reader->code,
                   arena_printf(reader->arena,
                                "this line is longer than %d columns; see -ffree-line-length-none",
                                limit));
}

void free_form_read(Reader *reader, const Line *line)
{
    const char *at = skip_blanks(line->begin, line->end);
    bool conditional = at < line->end && *at == '!';

    if (conditional)
        at = conditional_code(reader, line, at);
    if (!at || at == line->end || reader_include(reader, line, at, line->end))
        return;
    if (!reader->code.continues) {
        reader_begin(reader, line);
    } else {
        reader_continue(reader, line);
        if (*at == '&')
            at++;
        else if (!conditional && !draft_in_literal(&reader->code))
            draft_pad(&reader->code, 1);
    }
    check_length(reader, line, reader_add(reader, line, at, line->end));
}
