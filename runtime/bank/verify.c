/* Compare an array with the records kept outside it, and name the bank that is damaged. */
#include "store.h"

#include <stdio.h>

typedef struct {
    char text[64];
    int32_t index;
} Label;

static Label named_label(int32_t slot, const Bank *bank)
{
    Label label = {.index = bank->index};
    snprintf(label.text, sizeof label.text, "bank '%.4s' %d",
             NAME_TEXT(kapok_names_entry(slot)->name), bank->number);
    return label;
}

/* The program chooses the name, and an overrun may have left anything there. */
static Label work_label(const Store *store, const Owner *owner)
{
    char name[sizeof(KapokName)];
    memcpy(name, &WORD(store, owner->index + AT_NAME), sizeof name);
    for (size_t i = 0; i < sizeof name; i++)
        if (name[i] < ' ' || name[i] > '~')
            name[i] = '?';
    Label label = {.index = owner->index};
    snprintf(label.text, sizeof label.text, "work bank '%.4s' at %d", name, owner->index);
    return label;
}

/* The nearest bank below `index`, which is the likeliest to have been overrun. */
static Label label_below(const Store *store, int32_t index)
{
    Label nearest = {0};
    for (int32_t slot = 0; slot < kapok_store_system()->names.count; slot++)
        for (const Bank *bank = store->chains[slot].first; bank; bank = bank->next)
            if (bank->index < index && bank->index > nearest.index)
                nearest = named_label(slot, bank);
    for (int32_t i = 0; i < store->owner_count; i++)
        if (store->owners[i].index < index && store->owners[i].index > nearest.index)
            nearest = work_label(store, &store->owners[i]);
    return nearest;
}

static _Noreturn void report_overwritten(const Store *store, const char *routine, Label victim)
{
    Label below = label_below(store, victim.index);
    kapok_store_fatal("%s: the header of %s is overwritten%s%s", routine, victim.text,
                      below.index ? "; it follows " : "", below.text);
}

static void verify_system_words(const Store *store, const char *routine)
{
    int32_t named = WORD(store, KAPOK_WORD_NAMED_START), gap = WORD(store, KAPOK_WORD_GAP_START);
    int32_t work = WORD(store, KAPOK_WORD_WORK_START);
    if (WORD(store, KAPOK_WORD_LENGTH) != store->length ||
        named != FIRST_NAME_INDEX + kapok_store_system()->names.limit || gap < named ||
        work < gap || work > store->length + 1)
        kapok_store_fatal("%s: the system words are overwritten, perhaps through an index of 0",
                          routine);
}

static void verify_totals(const Store *store, const char *routine, int64_t words, int start_word,
                          int32_t end, int dropped_word)
{
    if (words + WORD(store, dropped_word) != end - WORD(store, start_word))
        kapok_store_fatal("%s: system words %d to %d are overwritten", routine,
                          KAPOK_WORD_NAMED_START, KAPOK_WORD_WORK_DROPPED);
}

/* Returns the words that the chain's banks take up. */
static int64_t verify_chain(const Store *store, int32_t slot, const char *routine)
{
    KapokName name = kapok_names_entry(slot)->name;
    const Bank *bank = store->chains[slot].first;
    if (WORD(store, FIRST_NAME_INDEX + slot) != (bank ? bank->index : 0))
        kapok_store_fatal("%s: the name-index word of '%.4s' is overwritten", routine,
                          NAME_TEXT(name));
    int64_t words = 0;
    for (; bank; bank = bank->next) {
        int32_t header[] = {name, bank->number, bank->next ? bank->next->index : 0, bank->length};
        if (memcmp(header, &WORD(store, bank->index + AT_NAME), sizeof header) != 0)
            report_overwritten(store, routine, named_label(slot, bank));
        words += HEADER_WORDS + bank->length;
    }
    return words;
}

/* With the banks known to be sound, a walk that loses its way has met a damaged hole. */
static void verify_named_holes(const Store *store, const char *routine)
{
    int32_t end = WORD(store, KAPOK_WORD_GAP_START), left = WORD(store, KAPOK_WORD_NAMED_DROPPED);
    for (int32_t start = WORD(store, KAPOK_WORD_NAMED_START); start < end;) {
        int64_t length = end - start < HEADER_WORDS ? -1 : WORD(store, start - AT_NAME);
        int64_t size = length < 0 ? -length : HEADER_WORDS + length;
        if (size < HEADER_WORDS || size > end - start || (length < 0 && size > left))
            report_overwritten(store, routine, (Label){"a dropped bank", start});
        left -= length < 0 ? (int32_t)size : 0;
        start += (int32_t)size;
    }
    if (left)
        kapok_store_fatal("%s: the header of a dropped bank is overwritten", routine);
}

void kapok_verify_named(const Store *store, const char *routine)
{
    verify_system_words(store, routine);
    int64_t words = 0;
    for (int32_t slot = 0; slot < kapok_store_system()->names.count; slot++)
        words += verify_chain(store, slot, routine);
    verify_totals(store, routine, words, KAPOK_WORD_NAMED_START, WORD(store, KAPOK_WORD_GAP_START),
                  KAPOK_WORD_NAMED_DROPPED);
    verify_named_holes(store, routine);
}

static void verify_work_holes(const Store *store, const char *routine)
{
    int32_t end = store->length + 1, left = WORD(store, KAPOK_WORD_WORK_DROPPED);
    for (int32_t start = WORD(store, KAPOK_WORD_WORK_START), size; start < end; start += size) {
        int32_t index = start - AT_NAME;
        size = end - start < HEADER_WORDS ? 0 : WORD(store, index + AT_SIZE);
        int32_t entry = size ? WORD(store, index + AT_OWNER) : 0;
        bool sound = entry ? entry > 0 && entry <= store->owner_count &&
                                 store->owners[entry - 1].index == index
                           : size >= HEADER_WORDS && size <= left && size <= end - start;
        if (!sound)
            report_overwritten(store, routine, (Label){"a dropped work bank", start});
        left -= entry ? 0 : size;
    }
}

void kapok_verify_work(const Store *store, const char *routine)
{
    verify_system_words(store, routine);
    int64_t words = 0;
    for (int32_t i = 0; i < store->owner_count; i++) {
        const Owner *owner = &store->owners[i];
        int32_t header[] = {owner->size, i + 1, owner->length};
        if (owner->variable &&
            memcmp(header, &WORD(store, owner->index + AT_SIZE), sizeof header) != 0)
            report_overwritten(store, routine, work_label(store, owner));
        words += owner->size;
    }
    verify_totals(store, routine, words, KAPOK_WORD_WORK_START, store->length + 1,
                  KAPOK_WORD_WORK_DROPPED);
    verify_work_holes(store, routine);
}

void kapok_verify_store(const Store *store, const char *routine)
{
    kapok_verify_named(store, routine);
    kapok_verify_work(store, routine);
    for (int32_t i = 0; i < store->owner_count; i++) {
        const Owner *owner = &store->owners[i];
        if (owner->variable && *owner->variable != owner->index) {
            Label label = work_label(store, owner);
            kapok_store_fatal("%s: %s is dead: its index variable now holds %d", routine,
                              label.text, *owner->variable);
        }
    }
}
