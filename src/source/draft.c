#include "source/draft.h"

#include "base/name.h"

#include <string.h>

enum { LONGEST_COUNT = 6 };

void draft_init(Draft *draft)
{
    *draft = (Draft){
        .text = g_string_new(NULL),
        .segments = g_array_new(false, false, sizeof(Segment)),
        .literals = g_array_new(false, false, sizeof(Literal)),
    };
}

void draft_clear(Draft *draft)
{
    g_string_free(draft->text, true);
    g_array_unref(draft->segments);
    g_array_unref(draft->literals);
}

void draft_open(Draft *draft, const Line *line)
{
    draft->statement = (SourceStatement){.origin = line->origin};
    draft->open = true;
}

bool draft_in_literal(const Draft *draft)
{
    return draft->quote || draft->hollerith;
}

static void fail_at(Draft *draft, int offset, const char *message)
{
    if (draft->statement.error)
        return;
    draft->statement.error = message;
    draft->statement.error_offset = offset;
}

void draft_fail(Draft *draft, const char *message)
{
    fail_at(draft, (int)draft->text->len, message);
}

static Literal *last_literal(const Draft *draft)
{
    guint count = draft->literals->len;

    return count ? &g_array_index(draft->literals, Literal, count - 1) : NULL;
}

static int after_literals(const Draft *draft)
{
    const Literal *last = last_literal(draft);

    return last ? last->end : 0;
}

static void open_literal(Draft *draft, int offset)
{
    Literal literal = {offset, offset + 1};

    g_array_append_val(draft->literals, literal);
}

/* A doubled quote reopens the string that it seemed to close. */
static void open_string(Draft *draft, int offset)
{
    const Literal *last = last_literal(draft);
    const char *text = draft->text->str;

    draft->quote = text[offset];
    if (!last || last->end != offset || text[last->begin] != draft->quote)
        open_literal(draft, offset);
    last_literal(draft)->end = offset + 1;
}

static bool is_format(const Draft *draft)
{
    const char *at = draft->text->str;

    for (const char *word = "format("; *word; word++) {
        at = skip_blanks(at, draft->text->str + draft->text->len);
        if (name_fold(*at++) != *word)
            return false;
    }
    return draft->statement.label != 0;
}

/* The star of REAL*8 H has nothing but words before it. */
static bool follows_words(const char *text, int offset)
{
    while (offset > 0 && (g_ascii_isalpha(text[offset - 1]) || text[offset - 1] == '_' ||
                          is_blank(text[offset - 1])))
        offset--;
    return offset == 0;
}

/* Whether a constant can follow the character at that offset. */
static bool precedes_constant(const char *text, int offset)
{
    if (text[offset] == '*')
        return !follows_words(text, offset);
    if (text[offset] == '.')
        return offset > 0 && !g_ascii_isdigit(text[offset - 1]);
    return text[offset] && strchr("(),/=+-<>[", text[offset]);
}

/* The length of the Hollerith constant whose "H" is at that offset, or 0 if it is a letter. */
static int hollerith_length(const Draft *draft, int offset)
{
    const char *text = draft->text->str;
    int start = after_literals(draft), length = 0, scale = 1;

    for (int digits = 0; offset > start && digits < LONGEST_COUNT; offset--) {
        if (g_ascii_isdigit(text[offset - 1])) {
            length += scale * (text[offset - 1] - '0');
            scale *= 10;
            digits++;
        } else if (!is_blank(text[offset - 1])) {
            break;
        }
    }
    if (length == 0 || offset == 0 || draft->statement.sentinel)
        return 0;
    return (offset > start && precedes_constant(text, offset - 1)) || is_format(draft) ? length : 0;
}

/* Returns the offset past as much of the open literal as the text holds. */
static int scan_literal(Draft *draft, int offset)
{
    const char *text = draft->text->str;
    int room = (int)draft->text->len - offset;

    if (draft->hollerith) {
        room = MIN(room, draft->hollerith);
        draft->hollerith -= room;
    } else {
        const char *close = memchr(text + offset, draft->quote, (size_t)room);
        if (close) {
            room = (int)(close - text) + 1 - offset;
            draft->quote = 0;
        }
    }
    last_literal(draft)->end = offset + room;
    return offset + room;
}

/* Returns the offset of the comment or semicolon, or the length of the text. */
static int scan(Draft *draft, int offset)
{
    const char *text = draft->text->str;
    int length = (int)draft->text->len;

    while (offset < length) {
        if (draft_in_literal(draft)) {
            offset = scan_literal(draft, offset);
            continue;
        }
        offset += (int)strcspn(text + offset, "!;'\"hH");
        char c = text[offset];
        if (offset == length || c == '!' || (c == ';' && !draft->statement.sentinel))
            break;
        if (c == '\'' || c == '"')
            open_string(draft, offset);
        else if (name_fold(c) == 'h' && (draft->hollerith = hollerith_length(draft, offset)))
            open_literal(draft, offset);
        offset++;
    }
    return offset;
}

static void note_line(Draft *draft, const Line *line, const char *at)
{
    Segment segment = {(int)draft->text->len, line->origin.position};
    Origin *origin = &draft->statement.origin;

    segment.position.column = (int)(at - line->begin) + 1;
    if (segment.offset == 0) {
        draft->segments->len = 0;
        origin->position = segment.position;
    }
    g_array_append_val(draft->segments, segment);
    origin->last_line = line->origin.last_line;
    origin->end = line->origin.end;
    origin->saved_end = line->origin.saved_end;
    origin->in_saved &= line->origin.in_saved;
    origin->entangled |= origin->included != line->origin.included ||
                         origin->from_header != line->origin.from_header;
}

const char *draft_add(Draft *draft, const Line *line, const char *at, const char *end)
{
    if (draft->text->len == 0)
        at = skip_blanks(at, end);
    note_line(draft, line, at);
    /* The text is taken up to one semicolon at a time, so that a long line is not copied anew for
     * each of its statements. */
    while (at < end) {
        const char *semicolon = memchr(at, ';', (size_t)(end - at));
        const char *stop = semicolon ? semicolon + 1 : end;
        int start = (int)draft->text->len;

        g_string_append_len(draft->text, at, stop - at);
        int taken = scan(draft, start) - start;
        at += taken;
        if (at < stop) {
            g_string_truncate(draft->text, (gsize)start + (gsize)taken);
            draft->statement.has_comment |= *at == '!';
            break;
        }
    }
    return at;
}

static void trim(Draft *draft)
{
    const char *text = draft->text->str;
    const char *end = trim_blanks(text + after_literals(draft), text + draft->text->len);

    g_string_truncate(draft->text, (gsize)(end - text));
}

static bool drop_ampersand(Draft *draft)
{
    trim(draft);
    int last = (int)draft->text->len - 1;
    if (last < after_literals(draft) || draft->text->str[last] != '&')
        return false;
    g_string_truncate(draft->text, (gsize)last);
    return true;
}

const char *draft_add_free(Draft *draft, const Line *line, const char *at, const char *end)
{
    const char *last = trim_blanks(at, end);
    bool marked = last > at && last[-1] == '&';
    const char *limit = marked ? last - 1 : end;
    const char *stop = draft_add(draft, line, at, limit);

    if (stop == limit) {
        draft->continues = marked;
        return end;
    }
    draft->continues = *stop == '!' && drop_ampersand(draft);
    return stop;
}

void draft_pad(Draft *draft, int count)
{
    int start = (int)draft->text->len;

    if (start == 0)
        return;
    if (!draft->quote)
        count = MIN(count, draft->hollerith + 1);
    for (int i = 0; i < count; i++)
        g_string_append_c(draft->text, ' ');
    if (draft_in_literal(draft))
        scan(draft, start);
}

static void *copy_items(Arena *arena, GArray *items, size_t item_size, int *count)
{
    size_t size = items->len * item_size;

    *count = (int)items->len;
    items->len = 0;
    return size ? memcpy(arena_alloc(arena, size), items->data, size) : NULL;
}

SourceStatement draft_close(Draft *draft, Arena *arena)
{
    SourceStatement *statement = &draft->statement;

    if (draft_in_literal(draft))
        fail_at(draft, last_literal(draft)->begin,
                draft->quote ? "this string has no closing quote"
                             : "this Hollerith constant is shorter than its count");
    trim(draft);
    if (draft->text->len > SOURCE_MAX_STATEMENT)
        fail_at(draft, 0,
                arena_printf(arena, "this statement is longer than the limit of %d characters",
                             SOURCE_MAX_STATEMENT));
    statement->length = (int)draft->text->len;
    statement->text = arena_strndup(arena, draft->text->str, draft->text->len);
    statement->segments.items =
        copy_items(arena, draft->segments, sizeof(Segment), &statement->segments.count);
    statement->literals.items =
        copy_items(arena, draft->literals, sizeof(Literal), &statement->literals.count);
    g_string_truncate(draft->text, 0);
    draft->quote = 0;
    draft->hollerith = 0;
    draft->open = draft->continues = false;
    return *statement;
}
