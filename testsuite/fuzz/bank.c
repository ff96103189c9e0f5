/* The reader of bank records. No fuzzer guesses checksums, so each input is tried both as a file
 * and as the contents of a record whose checksums were right. */
#include "../../runtime/bank/record.h"

#include <stdlib.h>

enum { LENGTH = 1000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int32_t fuzz_unit_read(int32_t unit, bool text, int32_t *words,
                       int32_t count) __asm__("__wrap_kapok_unit_read");

/* The input stands in for every Fortran unit. */
static KapokText unread;

int32_t fuzz_unit_read(int32_t unit, bool text, int32_t *words, int32_t count)
{
    size_t wanted = (size_t)count * sizeof *words;
    size_t given = wanted < unread.length ? wanted : unread.length;
    (void)unit, (void)text;
    memcpy(words, unread.start, given);
    unread = (KapokText){unread.start + given, unread.length - given};
    return given == wanted ? 0 : -1;
}

static void load_as_contents(Store *store, const uint8_t *data, size_t size)
{
    Words record = {0}, slots = {0};
    size_t count = size / sizeof(int32_t);
    int32_t before[LENGTH];
    memcpy(kapok_words_extend(&record, count), data, count * sizeof(int32_t));
    memcpy(before, store->array, sizeof before);
    if (kapok_record_load(store, &record, &slots) &&
        memcmp(before, store->array, sizeof before) != 0)
        abort();
    free(record.at);
    free(slots.at);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int32_t array[LENGTH];
    kapok_bank_verify_calls(true);
    kapok_bank_init(array, LENGTH);
    array[KAPOK_WORD_PRINT_UNIT - 1] = 0;
    unread = (KapokText){(const char *)data, size};
    while (kapok_bank_read(array, 1, kapok_text("E")) != KAPOK_RECORD_END)
        continue;
    kapok_bank_name_index(kapok_name("FILL"));
    for (int32_t round = 0; round < 2; round++) { /* the second replaces banks in a tight store */
        load_as_contents(kapok_store_enter(array, "fuzz").store, data, size);
        kapok_bank_create(array, kapok_name("FILL"), round, 300);
    }
    kapok_bank_compact(array);
    kapok_bank_shutdown();
    return 0;
}
