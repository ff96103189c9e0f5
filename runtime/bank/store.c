/* The arrays that hold banks, and how a call finds its own. */
#include "store.h"

#include <stdlib.h>

enum {
    DEFAULT_NAME_LIMIT = 100,
    LEAST_NAME_LIMIT = 10,
    LEAST_FIRST_LENGTH = 1000,
    ALLOWANCE = 100,
    READY_MARK = 12345,
};

/* Present only in a program linked with -u kapok_bank_checking. */
extern const bool kapok_bank_checking __attribute__((weak));

BankSystem *kapok_store_system(void)
{
    static BankSystem system;
    return &system;
}

static Store *find_store(BankSystem *system, const int32_t *array)
{
    for (int i = 0; i < system->store_count; i++)
        if (!array || system->stores[i].array == array)
            return &system->stores[i];
    return NULL;
}

/* Writes only if there is an option, so that look-ups can run in several threads. */
static int32_t take_option(Store *store)
{
    int32_t option = WORD(store, KAPOK_WORD_OPTION);
    if (option)
        WORD(store, KAPOK_WORD_OPTION) = 0;
    return option;
}

Call kapok_store_enter(const int32_t *array, const char *routine)
{
    BankSystem *system = kapok_store_system();
    Store *store = find_store(system, array);
    if (!store)
        kapok_store_fatal("%s: the array is not initialised; call BOS first", routine);
    if (system->verifying)
        kapok_verify_store(store, routine);
    int32_t own = take_option(store), first = take_option(&system->stores[0]);
    return (Call){store, own ? own : first};
}

void kapok_bank_verify_calls(bool enabled)
{
    kapok_store_system()->verifying = enabled;
}

void kapok_bank_limit_names(int32_t limit)
{
    BankSystem *system = kapok_store_system();
    if (system->store_count)
        kapok_store_warn("BNAMES is ignored after BOS");
    else
        system->names.limit = limit < LEAST_NAME_LIMIT ? LEAST_NAME_LIMIT : limit;
}

static void store_free(Store *store, int32_t name_count)
{
    for (int32_t slot = 0; slot < name_count; slot++)
        for (Bank *bank = store->chains[slot].first, *next; bank; bank = next) {
            next = bank->next;
            free(bank);
        }
    for (int list = 0; list < LIST_COUNT; list++)
        free(store->lists[list].at);
    free(store->chains);
    free(store->listed);
    free(store->owners);
}

static void store_init(Store *store, int32_t *array, int32_t length, int32_t name_limit)
{
    *store = (Store){.array = array,
                     .length = length,
                     .chains = kapok_store_allocate((size_t)name_limit, sizeof(Chain)),
                     .listed = kapok_store_allocate((size_t)name_limit, sizeof(uint8_t))};
    memset(array, 0, (size_t)length * sizeof *array);
    WORD(store, KAPOK_WORD_INPUT_UNIT) = 5;
    WORD(store, KAPOK_WORD_PRINT_UNIT) = 6;
    WORD(store, KAPOK_WORD_WARNINGS) = WORD(store, KAPOK_WORD_PRINTS) = ALLOWANCE;
    WORD(store, KAPOK_WORD_LENGTH) = length;
    WORD(store, KAPOK_WORD_NAMED_START) = FIRST_NAME_INDEX + name_limit;
    WORD(store, KAPOK_WORD_GAP_START) = FIRST_NAME_INDEX + name_limit;
    WORD(store, KAPOK_WORD_WORK_START) = length + 1;
    WORD(store, KAPOK_WORD_READY) = READY_MARK;
}

static bool verification_requested(void)
{
    const char *setting = getenv("KAPOK_BANK_CHECK");
    return setting && *setting ? strcmp(setting, "0") != 0 : &kapok_bank_checking != NULL;
}

static void check_length(int32_t length, int32_t name_limit)
{
    if (length < (int64_t)FIRST_NAME_INDEX + name_limit)
        kapok_store_fatal("BOS: %d words cannot hold the system words and %d names", length,
                          name_limit);
    if (length > INT32_MAX - 2 * HEADER_WORDS)
        kapok_store_fatal("BOS: %d words are too many for 32-bit indices", length);
}

void kapok_bank_init(int32_t *array, int32_t length)
{
    BankSystem *system = kapok_store_system();
    Store *store = find_store(system, array);
    if (store == &system->stores[0])
        return;
    if (!system->names.limit)
        system->names.limit = DEFAULT_NAME_LIMIT;
    if (!system->store_count && length < LEAST_FIRST_LENGTH)
        length = LEAST_FIRST_LENGTH;
    check_length(length, system->names.limit);
    if (!system->store_count) {
        kapok_names_init(&system->names);
        system->verifying |= verification_requested();
    }
    if (store)
        store_free(store, system->names.count);
    else if (system->store_count < MAX_STORES)
        store = &system->stores[system->store_count++];
    else
        kapok_store_fatal("BOS: more than %d arrays", MAX_STORES);
    store_init(store, array, length, system->names.limit);
}

void kapok_bank_shutdown(void)
{
    BankSystem *system = kapok_store_system();
    for (int i = 0; i < system->store_count; i++)
        store_free(&system->stores[i], system->names.count);
    kapok_names_free(&system->names);
    free(system->units);
    *system = (BankSystem){0};
}
