#include "source/deck.h"

#include "base/name.h"
#include "source/file.h"
#include "source/input.h"

#include <stdlib.h>
#include <string.h>

typedef enum Verb {
    VERB_NONE,
    VERB_DECK,
    VERB_COMMON_DECK,
    VERB_CALL,
    VERB_DEFINE,
    VERB_IF,
    VERB_ELSE,
    VERB_END_IF,
} Verb;

typedef struct Card {
    Verb verb;
    Position position;
    const char *operand, *end;
} Card;

typedef struct Deck {
    VEC(Card) cards;
    bool open; /* it is being inserted */
} Deck;

typedef struct Condition {
    const Card *card;
    bool outer, holds, in_else;
} Condition;
typedef VEC(Condition) Conditions;

typedef struct Expander {
    Arena *arena;
    Diagnostics *diagnostics;
    GHashTable *common_decks, *flags; /* by Name */
    GString *out;
    Position next; /* where the compiler will think that the next line is from */
    char comment;
    int depth, insertions;
    bool has_directives;
} Expander;

static const struct {
    const char *brief, *full;
} spellings[] = {
    [VERB_DECK] = {"dk", "deck"},    [VERB_COMMON_DECK] = {"cd", "comdeck"},
    [VERB_CALL] = {"ca", "call"},    [VERB_DEFINE] = {"df", "define"},
    [VERB_IF] = {"if", "if"},        [VERB_ELSE] = {"el", "else"},
    [VERB_END_IF] = {"ei", "endif"},
};

static const char *word_end(const char *at, const char *end)
{
    while (at < end && (g_ascii_isalnum(*at) || *at == '_' || *at == '$'))
        at++;
    return at;
}

/* NULL if no name comes next. */
static Name take_name(Card *card)
{
    const char *begin = card->operand;

    card->operand = word_end(begin, card->end);
    return card->operand > begin ? name_intern(begin, (size_t)(card->operand - begin)) : NULL;
}

static bool take(Card *card, const char *word)
{
    size_t length = strlen(word);
    bool found = (size_t)(card->end - card->operand) >= length &&
                 g_ascii_strncasecmp(card->operand, word, length) == 0;

    card->operand += found ? length : 0;
    return found;
}

static bool take_operator(Card *card, const char *word)
{
    card->operand = skip_blanks(card->operand, card->end);
    bool found = take(card, word);
    card->operand = skip_blanks(card->operand, card->end);
    return found;
}

/* In a header that the C preprocessor brought in, such lines are left-over comments. */
static Card read_card(const Line *line)
{
    Card card = {VERB_NONE, line->origin.position, line->begin, line->end};
    Name word = !line->origin.from_header && take(&card, "*") ? take_name(&card) : NULL;

    if (!word || (card.operand < card.end && !is_blank(*card.operand) && !take(&card, ",")))
        return card;
    card.operand = skip_blanks(card.operand, card.end);
    for (Verb verb = VERB_DECK; verb <= VERB_END_IF; verb++)
        if (name_is(word, spellings[verb].brief) || name_is(word, spellings[verb].full))
            card.verb = verb;
    return card;
}

/* Always false. */
__attribute__((format(printf, 3, 4))) static bool fail(Expander *expander, const Card *card,
                                                       const char *format, ...)
{
    Position position = card->position;
    va_list arguments;

    position.column = (int)(card->operand - position.line_text) + 1;
    va_start(arguments, format);
    diagnostics_add(expander->diagnostics, SEVERITY_ERROR, position, "%s",
                    arena_vprintf(expander->arena, format, arguments));
    va_end(arguments);
    return false;
}

/* Notes the common decks of a file, of which the first with each name counts. Its other cards go
 * to `rest`: all of them for a source, and for a library only those before its first deck. */
static bool read_decks(Expander *expander, SourceFile *file, bool library, Deck *rest)
{
    Deck *deck = rest;
    Input input;
    Line line;

    input_start(&input, expander->arena, file, NULL);
    while (input_next(&input, &line)) {
        Card card = read_card(&line), heading = card;

        expander->has_directives |= !library && card.verb != VERB_NONE;
        if (card.verb == VERB_DECK)
            deck = library ? NULL : rest;
        if (card.verb == VERB_COMMON_DECK) {
            Name name = take_name(&heading);
            if (!name)
                return fail(expander, &heading, "expected the name of a common deck");
            deck = ARENA_NEW(expander->arena, Deck);
            if (!g_hash_table_contains(expander->common_decks, name))
                g_hash_table_insert(expander->common_decks, (gpointer)name, deck);
        } else if (deck) {
            VEC_PUSH(expander->arena, &deck->cards, card);
        }
    }
    return true;
}

static void write_card(Expander *expander, const Card *card)
{
    Position position = card->position;

    if (position.file != expander->next.file || position.line != expander->next.line)
        source_append_marker(expander->out, position.file, position.line);
    if (card->verb != VERB_NONE)
        g_string_append_c(expander->out, expander->comment);
    g_string_append_len(expander->out, position.line_text, card->end - position.line_text);
    g_string_append_c(expander->out, '\n');
    expander->next = position;
    expander->next.line++;
}

static bool expand(Expander *expander, const Deck *deck);

static bool insert(Expander *expander, const Card *card, Name name)
{
    Deck *deck = g_hash_table_lookup(expander->common_decks, name);
    g_autofree char *shown = g_ascii_strup(name, -1);

    if (!deck)
        return fail(expander, card, "there is no common deck %s; see --deck-library", shown);
    if (deck->open)
        return fail(expander, card, "common deck %s calls itself", shown);
    if (expander->depth == SOURCE_MAX_INCLUDE_DEPTH)
        return fail(expander, card, "common decks nest more than %d deep",
                    SOURCE_MAX_INCLUDE_DEPTH);
    if (++expander->insertions > SOURCE_MAX_INCLUDES)
        return fail(expander, card, "there are more than %d insertions", SOURCE_MAX_INCLUDES);
    if (expander->out->len > SOURCE_MAX_BYTES)
        return fail(expander, card, "%s", file_too_large(expander->arena));
    deck->open = true;
    expander->depth++;
    bool expanded = expand(expander, deck);
    expander->depth--;
    deck->open = false;
    g_string_append_printf(expander->out, "%c*CC %s\n", expander->comment, shown);
    expander->next.file = NULL;
    return expanded;
}

/* *CA and *DF. What follows a blank is commentary. */
static bool obey_list(Expander *expander, Card card)
{
    do {
        Card start = card;
        Name name = take_name(&card);

        if (!name)
            return fail(expander, &card, "expected a name");
        if (card.verb == VERB_DEFINE)
            g_hash_table_add(expander->flags, (gpointer)name);
        else if (!insert(expander, &start, name))
            return false;
    } while (take(&card, ","));
    return card.operand == card.end || is_blank(*card.operand) ||
           fail(expander, &card, "expected a comma or a blank");
}

static bool evaluate(Expander *expander, Card *card, bool *value)
{
    *value = false;
    do {
        bool all = true;
        do {
            bool wanted = true;
            while (take_operator(card, ".not.") || take(card, "-"))
                wanted = !wanted;
            take(card, "def,");
            Name flag = take_name(card);
            if (!flag)
                return fail(expander, card, "expected the name of a flag");
            all &= g_hash_table_contains(expander->flags, flag) == wanted;
        } while (take_operator(card, ".and."));
        *value |= all;
    } while (take_operator(card, ".or."));
    return true;
}

static bool is_active(const Conditions *open)
{
    const Condition *last = open->count ? &open->items[open->count - 1] : NULL;

    return !last || (last->outer && last->holds != last->in_else);
}

/* With a count, *IF governs that many cards and has no *EI; `skipped` is set to those that go. */
static bool open_condition(Expander *expander, const Card *card, Conditions *open, long *skipped)
{
    Card rest = *card;
    bool holds;

    if (!evaluate(expander, &rest, &holds))
        return false;
    if (take(&rest, ",")) {
        if (rest.operand == rest.end || !g_ascii_isdigit(*rest.operand))
            return fail(expander, &rest, "expected a number of lines");
        *skipped = holds ? 0 : strtol(rest.operand, NULL, 10);
        return true;
    }
    if (rest.operand < rest.end && (*rest.operand == '.' || !is_blank(rest.operand[-1])))
        return fail(expander, &rest, "expected .OR. or .AND.");
    VEC_PUSH(expander->arena, open, ((Condition){card, is_active(open), holds, false}));
    return true;
}

static bool divide_condition(Expander *expander, const Card *card, Conditions *open)
{
    Condition *last = open->count ? &open->items[open->count - 1] : NULL;

    if (!last || (card->verb == VERB_ELSE && last->in_else))
        return fail(expander, card, "this directive belongs to no *IF");
    last->in_else = true;
    open->count -= card->verb == VERB_END_IF;
    return true;
}

static bool expand(Expander *expander, const Deck *deck)
{
    Conditions open = {0};
    long skipped = 0;

    VEC_EACH (card, deck->cards) {
        bool active = is_active(&open), sound = true;

        if (skipped > 0) {
            skipped--;
            continue;
        }
        if (card->verb >= VERB_IF || active)
            write_card(expander, card);
        if (card->verb == VERB_IF)
            sound = open_condition(expander, card, &open, &skipped);
        else if (card->verb == VERB_ELSE || card->verb == VERB_END_IF)
            sound = divide_condition(expander, card, &open);
        else if (active && (card->verb == VERB_CALL || card->verb == VERB_DEFINE))
            sound = obey_list(expander, *card);
        if (!sound)
            return false;
    }
    return open.count == 0 ||
           fail(expander, open.items[open.count - 1].card, "this *IF has no *EI");
}

/* The flags that a library defines before its first deck hold for every source. */
static bool read_library(Expander *expander, const char *path)
{
    SourceFile file = {.path = path};
    const char *fault = file_load(expander->arena, path, &file.text, &file.length);
    Deck preamble = {0};

    if (fault) {
        diagnostics_add(expander->diagnostics, SEVERITY_ERROR, (Position){.file = path},
                        "cannot read this deck library: %s", fault);
        return false;
    }
    file.saved = file.text;
    bool sound = read_decks(expander, &file, true, &preamble) && expand(expander, &preamble);
    g_string_truncate(expander->out, 0);
    expander->next.file = NULL;
    return sound;
}

bool deck_expand(Arena *arena, SourceFile *source, Diagnostics *diagnostics)
{
    g_autoptr(GHashTable) common_decks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) flags = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    Expander expander = {arena, diagnostics, common_decks,
                         flags, out,         .comment = source->form == FORM_FIXED ? 'C' : '!'};
    Deck own = {0};

    if (!read_decks(&expander, source, false, &own))
        return false;
    if (!expander.has_directives)
        return true;
    VEC_EACH (flag, source->options->deck_flags)
        g_hash_table_add(flags, (gpointer)name_of(*flag));
    VEC_EACH (path, source->options->deck_libraries)
        if (!read_library(&expander, *path))
            return false;
    if (!expand(&expander, &own))
        return false;
    source->text = arena_strndup(arena, out->str, out->len);
    source->length = out->len;
    source->needs_expansion = true;
    return true;
}
