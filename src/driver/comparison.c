#include "driver/comparison.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 64, LONGEST_SHOWN = 160 };

typedef struct Cursor {
    Text rest;
    int number; /* of the line last taken */
} Cursor;

static void advance(Text *text, size_t length)
{
    text->data += length;
    text->length -= length;
}

static bool is_ignored(const Comparison *comparison, Text line)
{
    VEC_EACH (pattern, comparison->ignored)
        if (g_regex_match_full(*pattern, line.data, (gssize)line.length, 0, 0, NULL, NULL))
            return true;
    return false;
}

/* The next line that counts, with its newline; none at the end. */
static Text next_line(const Comparison *comparison, Cursor *cursor)
{
    while (cursor->rest.length) {
        const char *end = memchr(cursor->rest.data, '\n', cursor->rest.length);
        Text line = {cursor->rest.data,
                     end ? (size_t)(end + 1 - cursor->rest.data) : cursor->rest.length};
        advance(&cursor->rest, line.length);
        cursor->number++;
        if (!is_ignored(comparison, line))
            return line;
    }
    return (Text){0};
}

/* Reads a real number as Fortran writes it, and returns its length, or 0. An integer is none:
 * counts and labels must agree exactly. */
static size_t read_real(Text text, double *value)
{
    char digits[LONGEST_NUMBER + 1] = "";
    char *end = NULL;

    memcpy(digits, text.data, MIN(text.length, LONGEST_NUMBER));
    digits[strspn(digits, G_CSET_DIGITS "+-.EeDdQq")] = '\0';
    *value = g_ascii_strtod(g_strdelimit(digits, "DdQq", 'e'), &end);
    return memchr(digits, '.', end - digits) && isfinite(*value) ? (size_t)(end - digits) : 0;
}

static void skip_blanks(Text *text)
{
    while (text->length && g_ascii_isspace(*text->data))
        advance(text, 1);
}

static bool are_close(Text left, Text right, double tolerance)
{
    for (;;) {
        double first = 0, second = 0;
        skip_blanks(&left);
        skip_blanks(&right);
        if (!left.length || !right.length)
            return left.length == right.length;
        size_t left_length = read_real(left, &first), right_length = read_real(right, &second);
        bool numbers = left_length && right_length;
        if (numbers ? fabs(first - second) > tolerance * fmax(fabs(first), fabs(second))
                    : *left.data != *right.data)
            return false;
        advance(&left, numbers ? left_length : 1);
        advance(&right, numbers ? right_length : 1);
    }
}

static const char *shown(Arena *arena, Text line)
{
    if (!line.data)
        return "(nothing more)";
    size_t length = MIN(line.length - (line.data[line.length - 1] == '\n'), LONGEST_SHOWN);
    char *copy = arena_strndup(arena, line.data, length);
    for (size_t i = 0; i < length; i++)
        if (g_ascii_iscntrl(copy[i]))
            copy[i] = '?';
    return copy;
}

const char *comparison_difference(const Comparison *comparison, Arena *arena, const char *name,
                                  Text wanted, Text got)
{
    Cursor left = {.rest = wanted}, right = {.rest = got};

    for (;;) {
        Text first = next_line(comparison, &left), second = next_line(comparison, &right);
        if (!first.data && !second.data)
            return NULL;
        if (!text_equal(first, second) &&
            !(comparison->tolerance > 0 && first.data && second.data &&
              are_close(first, second, comparison->tolerance)))
            return arena_printf(arena, "%s, line %d:\n    plain: %s\n    kapok: %s", name,
                                first.data ? left.number : right.number, shown(arena, first),
                                shown(arena, second));
    }
}
