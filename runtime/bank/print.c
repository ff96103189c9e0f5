/* Listings of banks and of the use of each array. */
#include "store.h"

#include <stdio.h>
#include <stdlib.h>

enum { WORDS_PER_LINE = 6, FIELD_SIZE = 17 };

static void format_word(char field[FIELD_SIZE], char type, const int32_t *word)
{
    union {
        float real;
        uint16_t halves[2];
        uint8_t bytes[4];
        char letters[4];
    } as;
    memcpy(&as, word, sizeof as);
    if (type == 'F') {
        snprintf(field, FIELD_SIZE, "%.7g", as.real);
    } else if (type == 'A') {
        for (size_t i = 0; i < sizeof as.letters; i++)
            if (as.bytes[i] < ' ' || as.bytes[i] > '~')
                as.letters[i] = '?';
        snprintf(field, FIELD_SIZE, "'%.4s'", as.letters);
    } else if (type == 'J') {
        snprintf(field, FIELD_SIZE, "%d %5d", as.halves[0], as.halves[1]);
    } else if (type == 'K') {
        snprintf(field, FIELD_SIZE, "%d %3d %3d %3d", as.bytes[0], as.bytes[1], as.bytes[2],
                 as.bytes[3]);
    } else {
        snprintf(field, FIELD_SIZE, "%d", *word);
    }
}

static void print_words(const int32_t *words, const char *types, int32_t count)
{
    for (int32_t first = 0; first < count; first += WORDS_PER_LINE) {
        char line[WORDS_PER_LINE * FIELD_SIZE], field[FIELD_SIZE];
        size_t used = 0;
        for (int32_t i = first; i < count && i < first + WORDS_PER_LINE; i++) {
            format_word(field, types[i], &words[i]);
            used += (size_t)snprintf(line + used, sizeof line - used, "%16s", field);
        }
        kapok_store_say("%8d:%s", first + 1, line);
    }
}

static void print_bank(const Store *store, int32_t slot, const Bank *bank)
{
    Store *first = &kapok_store_system()->stores[0];
    if (!WORD(first, KAPOK_WORD_PRINT_UNIT) || WORD(first, KAPOK_WORD_PRINTS) <= 0)
        return;
    WORD(first, KAPOK_WORD_PRINTS)--;
    const NameEntry *entry = kapok_names_entry(slot);
    kapok_store_say("Bank '%.4s' %d, length %d, format %s", NAME_TEXT(entry->name), bank->number,
                    bank->length, entry->format ? entry->format : "I");
    char *types = kapok_store_allocate((size_t)bank->length, 1);
    kapok_format_types(entry->format, types, (size_t)bank->length);
    print_words(store->array + bank->index, types, bank->length);
    free(types);
}

int32_t kapok_bank_print(int32_t *array, KapokName name, int32_t number)
{
    const Store *store = kapok_store_enter(array, "NPRNT").store;
    int32_t slot = kapok_names_find(name);
    const Bank *bank = kapok_named_find(store, slot, number);
    if (!bank)
        return 0;
    print_bank(store, slot, bank);
    return bank->index;
}

void kapok_bank_print_list(int32_t *array, KapokText list)
{
    Store *store = kapok_store_enter(array, "BPRNT").store;
    Words slots = kapok_list_slots(store, list);
    for (size_t i = 0; i < slots.count; i++)
        for (const Bank *bank = store->chains[slots.at[i]].first; bank; bank = bank->next)
            print_bank(store, slots.at[i], bank);
    free(slots.at);
}

static void print_store(const Store *store, int position)
{
    int32_t named = WORD(store, KAPOK_WORD_GAP_START) - WORD(store, KAPOK_WORD_NAMED_START);
    int32_t work = store->length + 1 - WORD(store, KAPOK_WORD_WORK_START);
    kapok_store_say("Array %d: %d words, %d free, %lld requests refused", position, store->length,
                    gap_words(store), (long long)store->refusals);
    kapok_store_say("  named area: %d words, %d dropped, %lld compactions", named,
                    WORD(store, KAPOK_WORD_NAMED_DROPPED), (long long)store->named_compactions);
    kapok_store_say("  work area: %d words, %d dropped, %lld compactions", work,
                    WORD(store, KAPOK_WORD_WORK_DROPPED), (long long)store->work_compactions);
}

void kapok_bank_print_statistics(void)
{
    kapok_store_enter(NULL, "BOSTA");
    const BankSystem *system = kapok_store_system();
    kapok_store_say("BOS statistics: %d of %d names", system->names.count, system->names.limit);
    for (int i = 0; i < system->store_count; i++)
        print_store(&system->stores[i], i + 1);
}
