/* Messages and memory. */
#include "store.h"
#include "units.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINE_SIZE = 256 };

/* On standard error, because the print unit may be 0 or in the middle of a WRITE. */
void kapok_store_fatal(const char *format, ...)
{
    char line[2 * LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "kapok: bank error: %s\n", line);
    exit(EXIT_FAILURE);
}

static void print_line(const char *prefix, const char *format, va_list arguments)
{
    const BankSystem *system = kapok_store_system();
    int32_t unit = system->store_count ? WORD(&system->stores[0], KAPOK_WORD_PRINT_UNIT) : 0;
    if (!unit)
        return;
    char line[LINE_SIZE];
    size_t used = (size_t)snprintf(line, sizeof line, "%s", prefix);
    vsnprintf(line + used, sizeof line - used, format, arguments);
    kapok_unit_print(unit, line, (int32_t)strlen(line));
}

void kapok_store_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(" ", format, arguments);
    va_end(arguments);
}

void kapok_store_warn(const char *format, ...)
{
    Store *first = &kapok_store_system()->stores[0];
    if (!first->array || WORD(first, KAPOK_WORD_WARNINGS) <= 0)
        return;
    WORD(first, KAPOK_WORD_WARNINGS)--;
    va_list arguments;
    va_start(arguments, format);
    print_line(" BOS warning: ", format, arguments);
    va_end(arguments);
}

static void *checked(void *block)
{
    if (!block)
        kapok_store_fatal("out of memory");
    return block;
}

void *kapok_store_allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *kapok_store_reallocate(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count, size));
}

int32_t *kapok_words_extend(Words *words, size_t count)
{
    if (words->count + count >= words->capacity) {
        words->capacity = 2 * words->capacity + count + 16;
        words->at = kapok_store_reallocate(words->at, words->capacity, sizeof *words->at);
    }
    words->count += count;
    return words->at + words->count - count;
}

void kapok_words_push(Words *words, int32_t word)
{
    *kapok_words_extend(words, 1) = word;
}
