/* The lists C, E, R, S and T, and list arguments. */
#include "store.h"

#include <stdlib.h>

/* The bit of Store.listed after those of the lists marks names already seen in an argument. */
enum { SEEN = 1 << LIST_COUNT };

int kapok_list_of(KapokText list)
{
    if (list.length != 1 || !kapok_bank_list_letter_valid(list.start[0]))
        return -1;
    const char *letters = LIST_LETTERS;
    return (int)(strchr(letters, list.start[0]) - letters);
}

static size_t name_count(const Store *store, KapokText list)
{
    int named = kapok_list_of(list);
    return named >= 0 ? store->lists[named].count : list.length / sizeof(KapokName);
}

static KapokName name_at(const Store *store, KapokText list, size_t position)
{
    int named = kapok_list_of(list);
    if (named >= 0)
        return kapok_names_entry(store->lists[named].at[position])->name;
    return kapok_text_name((KapokText){list.start + position * sizeof(KapokName), 4});
}

Words kapok_list_slots(Store *store, KapokText list)
{
    Words slots = {0};
    for (size_t i = 0; i < name_count(store, list); i++) {
        int32_t slot = kapok_names_find(name_at(store, list, i));
        if (slot != NO_SLOT && !(store->listed[slot] & SEEN)) {
            store->listed[slot] |= SEEN;
            kapok_words_push(&slots, slot);
        }
    }
    for (size_t i = 0; i < slots.count; i++)
        store->listed[slots.at[i]] &= (uint8_t)~SEEN;
    return slots;
}

static void remove_slots(Store *store, int list, const Words *slots)
{
    Words *members = &store->lists[list];
    for (size_t i = 0; i < slots->count; i++)
        store->listed[slots->at[i]] &= (uint8_t) ~(1 << list);
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++)
        if (store->listed[members->at[i]] & 1 << list)
            members->at[kept++] = members->at[i];
    members->count = kept;
}

void kapok_list_clear(Store *store, int list)
{
    remove_slots(store, list, &store->lists[list]);
}

void kapok_list_append(Store *store, int list, const Words *slots)
{
    for (size_t i = 0; i < slots->count; i++)
        if (!(store->listed[slots->at[i]] & 1 << list)) {
            store->listed[slots->at[i]] |= (uint8_t)(1 << list);
            kapok_words_push(&store->lists[list], slots->at[i]);
        }
}

void kapok_bank_edit_list(int32_t *array, KapokText operation, KapokText list)
{
    Store *store = kapok_store_enter(array, "BLIST").store;
    int target = kapok_list_of((KapokText){operation.start, operation.length > 0});
    if (target < 0 || !kapok_bank_list_operation_valid(operation))
        kapok_store_fatal("BLIST: '%.*s' is not one of C, E, R, S, T followed by =, + or -",
                          (int)operation.length, operation.start);
    char action = operation.start[1];
    for (size_t i = 0; action != '-' && i < name_count(store, list); i++)
        kapok_names_register(name_at(store, list, i));
    Words slots = kapok_list_slots(store, list);
    if (action == '=')
        kapok_list_clear(store, target);
    if (action == '-')
        remove_slots(store, target, &slots);
    else
        kapok_list_append(store, target, &slots);
    free(slots.at);
}

KapokName kapok_bank_list_name(int32_t *array, int32_t position, KapokText list)
{
    const Store *store = kapok_store_enter(array, "NLIST").store;
    if (position < 1 || (size_t)position > name_count(store, list))
        return kapok_name("");
    return name_at(store, list, (size_t)position - 1);
}

void kapok_bank_drop_list(int32_t *array, KapokText list)
{
    Store *store = kapok_store_enter(array, "BDROP").store;
    Words slots = kapok_list_slots(store, list);
    /* Names tend to be listed as they are created, and the topmost bank leaves no hole. */
    for (size_t i = slots.count; i-- > 0;)
        kapok_named_drop_chain(store, slots.at[i]);
    free(slots.at);
}
