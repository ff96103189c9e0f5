/* Comments that are directives, and how each dialect continues them. */
#include "source/reader.h"

#include "base/name.h"

#include <string.h>

enum { CARD_COLUMNS = 80 };

typedef enum Trait {
    /* The compiler reads it, so its columns are as strict as those of a statement. */
    COMPILED = 1,
    COLUMN_SIX = 2, /* in fixed form any mark there continues it */
    WORD = 4,       /* it is a sentinel only if no letter follows */
    AFTER_C = 8,    /* the comment character has to be a C */
    NAMING = 16,    /* after the "$" it is also the directive's name */
} Trait;

typedef struct Sentinel {
    const char *spelling; /* what follows the comment character */
    const char *name;
    const char *marks; /* that continue it, straight after the spelling */
    unsigned traits;
} Sentinel;

static const Sentinel sentinels[] = {
    {"$omp", "$omp", "&", COMPILED | COLUMN_SIX},
    {"$acc", "$acc", "&", COMPILED | COLUMN_SIX | WORD},
    {"gcc$", "gcc$", "", COMPILED},
    {"csrd$", "csrd$", "&", 0},
    {"srd$", "csrd$", "&", AFTER_C},
    {"cmf$", "cmf$", "", 0},
    {"mf$", "cmf$", "", AFTER_C},
    {"mf", "cmf$", "", AFTER_C},
    {"*$*", "*$*", "&", 0},
    {"$doacross", "$", "", NAMING},
    {"$&", "$", "&", NAMING},
    {"cmic$", "mic$", "*&123456789", 0},
    {"mic$", "mic$", "*&123456789", 0},
    {"$par", "$par", "&", COLUMN_SIX | WORD},
    {"hpf$", "hpf$", "&*+123456789", 0},
    {"vd$", "vd$", "&", 0},
    {"dir$", "dir$", "&*123456789", 0},
    {"$dir", "dir$", "&", WORD},
};

static bool is_spelled(const Sentinel *sentinel, const char *comment, const char *end)
{
    const char *at = comment + 1;

    for (const char *letter = sentinel->spelling; *letter; letter++)
        if (at == end || name_fold(*at++) != *letter)
            return false;
    if ((sentinel->traits & WORD) && at < end && g_ascii_isalpha(*at))
        return false;
    return !(sentinel->traits & AFTER_C) || name_fold(*comment) == 'c';
}

static const Sentinel *find_sentinel(const char *comment, const char *end)
{
    if (end - comment < 3 || is_blank(comment[1]))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(sentinels); i++)
        if (is_spelled(&sentinels[i], comment, end))
            return &sentinels[i];
    return NULL;
}

/* Tools write directives of any length, so only what looks like a card's number is cut off. */
static const char *fixed_end(const Sentinel *sentinel, const Line *line, int limit)
{
    const char *end = trim_blanks(line->begin, line->end);

    if (limit <= FIXED_MARGIN || end - line->begin <= limit)
        return end;
    const char *cut = line->begin + limit;
    if (sentinel->traits & COMPILED)
        return cut;
    if (end - line->begin > CARD_COLUMNS || !is_blank(cut[-1]) || !is_blank(cut[-2]))
        return end;
    return cut;
}

static bool is_mark(const Sentinel *sentinel, char c, bool fixed)
{
    if (fixed && (sentinel->traits & COLUMN_SIX))
        return !is_blank(c) && c != '0';
    return c && strchr(sentinel->marks, c);
}

/* Opens or continues the directive, and returns where its text begins on this line. */
static const char *enter(Reader *reader, const Sentinel *sentinel, const Line *line, const char *at,
                         const char *end)
{
    Draft *draft = &reader->directive;
    bool fixed = reader->source->form == FORM_FIXED;
    bool marked = at < end && is_mark(sentinel, *at, fixed);
    bool same = draft->open && strcmp(draft->statement.sentinel, sentinel->name) == 0;
    const char *first = skip_blanks(at, end);

    if (same && draft->continues && first < end && *first == '&')
        return first + 1;
    if (same && (marked || draft->continues)) {
        const char *previous =
            g_array_index(draft->segments, Segment, draft->segments->len - 1).position.line_text;
        bool full = fixed && (sentinel->traits & COMPILED) &&
                    (int)strcspn(previous, "\r\n") >= reader->source->line_length &&
                    reader->source->line_length != UNLIMITED;
        bool adjoins = !fixed && (sentinel->traits & COMPILED) && first == at;
        if (!full && !adjoins)
            draft_pad(draft, 1);
        return at + marked;
    }
    reader_end_directive(reader);
    draft_open(draft, line);
    draft->statement.sentinel = sentinel->name;
    if (marked)
        draft_fail(draft, "there is no directive for this line to continue");
    return at + (marked || (fixed && at < end && *at == '0'));
}

bool sentinel_read(Reader *reader, const Line *line, const char *at)
{
    const Sentinel *sentinel = find_sentinel(at, line->end);
    bool fixed = reader->source->form == FORM_FIXED;

    if (!sentinel || (fixed && (sentinel->traits & COMPILED) && at != line->begin))
        return false;
    /* In free form "!$&" may as well continue a statement. */
    if (!fixed && reader->code.continues && strcmp(sentinel->spelling, "$&") == 0)
        return false;
    reader->source->has_sentinels |= strcmp(sentinel->name, "$omp") == 0;
    at += 1 + ((sentinel->traits & NAMING) ? 1 : strlen(sentinel->spelling));
    const char *end = fixed ? fixed_end(sentinel, line, reader->source->line_length) : line->end;
    end = MAX(at, end);
    draft_add_free(&reader->directive, line, enter(reader, sentinel, line, at, end), end);
    return true;
}
