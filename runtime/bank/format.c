/* The syntax of formats and list operations. `kapok check` links this file too, so it uses
 * nothing else of the runtime. */
#include "store.h"

enum { MAX_DEPTH = 32, END_OF_TEXT = -1, MAX_COUNT = 100000000 };

typedef struct {
    const char *at, *end;
    char *types; /* where the types of the words go, while there is room */
    size_t room;
    const char *last_group; /* the opening of the last outermost group */
} Reader;

static int upper_case(char letter)
{
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : (unsigned char)letter;
}

static int peek(Reader *reader)
{
    while (reader->at < reader->end && *reader->at == ' ')
        reader->at++;
    return reader->at < reader->end ? upper_case(*reader->at) : END_OF_TEXT;
}

static bool take(Reader *reader, int expected)
{
    if (peek(reader) != expected)
        return false;
    reader->at++;
    return true;
}

/* The count of an item: 1 if there is none, 0 if it is unusable. */
static size_t read_count(Reader *reader)
{
    size_t count = 0;
    bool present = false;
    for (int digit; (digit = peek(reader)) >= '0' && digit <= '9'; reader->at++) {
        count = 10 * count + (size_t)(digit - '0');
        present = true;
        if (count > MAX_COUNT)
            return 0;
    }
    return present ? count : 1;
}

static bool read_items(Reader *reader, int depth);

static bool read_group(Reader *reader, size_t count, int depth)
{
    const char *opening = reader->at;
    if (depth == 0)
        reader->last_group = opening;
    do {
        reader->at = opening + 1;
        if (depth == MAX_DEPTH || !read_items(reader, depth + 1) || !take(reader, ')'))
            return false;
    } while (--count && reader->room);
    return true;
}

static bool read_item(Reader *reader, int depth)
{
    size_t count = read_count(reader);
    int type = peek(reader);
    if (count && type == '(')
        return read_group(reader, count, depth);
    if (!count || type <= 0 || !strchr("IFAJK", type))
        return false;
    reader->at++;
    for (; count && reader->room; count--, reader->room--)
        *reader->types++ = (char)type;
    return true;
}

static bool read_items(Reader *reader, int depth)
{
    do {
        if (!read_item(reader, depth))
            return false;
    } while (take(reader, ','));
    return true;
}

/* The bits of a packed format, or 0. */
static size_t packed_bits(KapokText format)
{
    Reader reader = {.at = format.start, .end = format.start + format.length};
    size_t bits = take(&reader, 'B') ? read_count(&reader) : 0;
    return peek(&reader) == END_OF_TEXT && (bits == 8 || bits == 16 || bits == 32) ? bits : 0;
}

bool kapok_bank_format_valid(KapokText format)
{
    Reader reader = {.at = format.start, .end = format.start + format.length};
    return packed_bits(format) || (read_items(&reader, 0) && peek(&reader) == END_OF_TEXT);
}

void kapok_format_normalize(KapokText format, char *normal)
{
    for (size_t i = 0; i < format.length; i++)
        if (format.start[i] != ' ')
            *normal++ = (char)upper_case(format.start[i]);
    *normal = '\0';
}

int kapok_format_values_per_word(const char *format)
{
    size_t bits = format ? packed_bits(kapok_text(format)) : 0;
    return bits ? (int)(32 / bits) : 1;
}

void kapok_format_types(const char *format, char *types, size_t count)
{
    if (!format || packed_bits(kapok_text(format))) {
        int values = kapok_format_values_per_word(format);
        memset(types, values == 4 ? 'K' : values == 2 ? 'J' : 'I', count);
        return;
    }
    Reader reader = {.at = format, .end = format + strlen(format), .types = types, .room = count};
    read_items(&reader, 0);
    while (reader.room) {
        reader.at = reader.last_group ? reader.last_group : format;
        if (reader.last_group)
            read_group(&reader, 1, 0);
        else
            read_items(&reader, 0);
    }
}

bool kapok_bank_list_letter_valid(char letter)
{
    return letter && strchr(LIST_LETTERS, letter);
}

bool kapok_bank_list_operation_valid(KapokText operation)
{
    while (operation.length > 2 && operation.start[operation.length - 1] == ' ')
        operation.length--;
    return operation.length == 2 && kapok_bank_list_letter_valid(operation.start[0]) &&
           operation.start[1] && strchr("=+-", operation.start[1]);
}
