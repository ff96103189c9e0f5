/* Named banks, which grow upward from the name-index words. */
#include "store.h"

#include <stdlib.h>

Bank *kapok_named_find(const Store *store, int32_t slot, int32_t number)
{
    return slot == NO_SLOT ? NULL : kapok_chain_find(&store->chains[slot], number);
}

static int32_t index_of(const Bank *bank)
{
    return bank ? bank->index : 0;
}

/* Make the chain word of `before`, or the name-index word if it is NULL, lead to `bank`. */
static void point_to(Store *store, int32_t slot, const Bank *before, const Bank *bank)
{
    WORD(store, before ? before->index + AT_NEXT : FIRST_NAME_INDEX + slot) = index_of(bank);
}

static void write_header(Store *store, int32_t slot, const Bank *bank)
{
    WORD(store, bank->index + AT_NAME) = kapok_names_entry(slot)->name;
    WORD(store, bank->index + AT_NUMBER) = bank->number;
    WORD(store, bank->index + AT_NEXT) = index_of(bank->next);
    WORD(store, bank->index) = bank->length;
}

static void attach(Store *store, int32_t slot, Bank *bank)
{
    point_to(store, slot, kapok_chain_insert(&store->chains[slot], bank), bank);
    write_header(store, slot, bank);
}

static void detach(Store *store, int32_t slot, const Bank *bank)
{
    point_to(store, slot, kapok_chain_remove(&store->chains[slot], bank), bank->next);
}

static bool is_topmost(const Store *store, const Bank *bank)
{
    return bank->index + bank->length + 1 == WORD(store, KAPOK_WORD_GAP_START);
}

static void make_hole(Store *store, int32_t start, int32_t size)
{
    WORD(store, start - AT_NAME) = -size;
    WORD(store, KAPOK_WORD_NAMED_DROPPED) += size;
}

void kapok_named_drop(Store *store, int32_t slot, Bank *bank)
{
    detach(store, slot, bank);
    if (is_topmost(store, bank))
        WORD(store, KAPOK_WORD_GAP_START) = bank->index + AT_NAME;
    else
        make_hole(store, bank->index + AT_NAME, HEADER_WORDS + bank->length);
    free(bank);
}

static void drop_all_except(Store *store, int32_t slot, const Bank *kept)
{
    for (Bank *bank = store->chains[slot].first, *next; bank; bank = next) {
        next = bank->next;
        if (bank != kept)
            kapok_named_drop(store, slot, bank);
    }
}

void kapok_named_drop_chain(Store *store, int32_t slot)
{
    drop_all_except(store, slot, NULL);
}

static bool resize_in_place(Call call, Bank *bank, int32_t length)
{
    Store *store = call.store;
    int32_t growth = length - bank->length;
    if (is_topmost(store, bank)) {
        if (!kapok_work_make_room(store, growth))
            return false;
        WORD(store, KAPOK_WORD_GAP_START) += growth;
    } else if (call.option == KAPOK_OPTION_MOVE || (growth && growth > -HEADER_WORDS)) {
        return false;
    } else if (growth) {
        make_hole(store, bank->index + length + 1, -growth);
    }
    WORD(store, bank->index) = bank->length = length;
    return true;
}

/* A bank at the top of the named area, which takes over the data and the place of `old`. */
static Bank *place_on_top(Store *store, int32_t slot, int32_t number, int32_t length, Bank *old)
{
    if (!kapok_work_make_room(store, (int64_t)HEADER_WORDS + length))
        return NULL;
    Bank *bank = kapok_store_allocate(1, sizeof *bank);
    *bank = (Bank){
        .number = number, .index = WORD(store, KAPOK_WORD_GAP_START) - AT_NAME, .length = length};
    WORD(store, KAPOK_WORD_GAP_START) += HEADER_WORDS + length;
    if (old) {
        move_words(store, bank->index + 1, old->index + 1,
                   old->length < length ? old->length : length);
        kapok_named_drop(store, slot, old);
    }
    attach(store, slot, bank);
    return bank;
}

int32_t kapok_named_resize(Call call, int32_t slot, int32_t number, int32_t length)
{
    Store *store = call.store;
    if (length < 0)
        kapok_store_fatal("bank '%.4s' %d: negative length %d",
                          NAME_TEXT(kapok_names_entry(slot)->name), number, length);
    Bank *bank = kapok_named_find(store, slot, number);
    int32_t kept = bank ? bank->length : 0;
    int32_t refusal = bank ? KAPOK_STATUS_CANNOT_ENLARGE : KAPOK_STATUS_CANNOT_CREATE;
    if (!bank || !resize_in_place(call, bank, length))
        bank = place_on_top(store, slot, number, length, bank);
    WORD(store, KAPOK_WORD_STATUS) = bank ? KAPOK_STATUS_DONE : refusal;
    if (!bank)
        return 0;
    int32_t index = bank->index;
    clear_new_words(call, index, kept, length);
    if (call.option == KAPOK_OPTION_ONLY_BANK)
        drop_all_except(store, slot, bank);
    return index;
}

/* Compaction takes three linear passes. This first one leaves each bank's future index in
 * its chain word, and returns the future start of the gap. */
static int32_t plan_moves(Store *store)
{
    int32_t end = WORD(store, KAPOK_WORD_GAP_START), top = WORD(store, KAPOK_WORD_NAMED_START);
    for (int32_t start = top; start < end;) {
        int32_t index = start - AT_NAME, length = WORD(store, index);
        if (length >= 0) {
            WORD(store, index + AT_NEXT) = top - AT_NAME;
            top += HEADER_WORDS + length;
        }
        start += length < 0 ? -length : HEADER_WORDS + length;
    }
    return top;
}

static void relink_chain(Store *store, int32_t slot)
{
    int32_t link = FIRST_NAME_INDEX + slot;
    for (Bank *bank = store->chains[slot].first; bank; bank = bank->next) {
        int32_t own_link = bank->index + AT_NEXT;
        WORD(store, link) = bank->index = WORD(store, own_link);
        link = own_link;
    }
    WORD(store, link) = 0;
}

static void slide_down(Store *store)
{
    int32_t end = WORD(store, KAPOK_WORD_GAP_START), top = WORD(store, KAPOK_WORD_NAMED_START);
    for (int32_t start = top, size; start < end; start += size) {
        int32_t length = WORD(store, start - AT_NAME);
        size = length < 0 ? -length : HEADER_WORDS + length;
        if (length < 0)
            continue;
        if (top != start)
            move_words(store, top, start, size);
        top += size;
    }
}

void kapok_named_compact(Store *store)
{
    kapok_verify_named(store, "BGARB");
    if (!WORD(store, KAPOK_WORD_NAMED_DROPPED))
        return;
    int32_t top = plan_moves(store);
    for (int32_t slot = 0; slot < kapok_store_system()->names.count; slot++)
        relink_chain(store, slot);
    slide_down(store);
    WORD(store, KAPOK_WORD_GAP_START) = top;
    WORD(store, KAPOK_WORD_NAMED_DROPPED) = 0;
    store->named_compactions++;
}

void kapok_bank_compact(int32_t *array)
{
    kapok_named_compact(kapok_store_enter(array, "BGARB").store);
}

int32_t kapok_bank_find(int32_t *array, KapokName name, int32_t number)
{
    const Store *store = kapok_store_enter(array, "NLINK").store;
    return index_of(kapok_named_find(store, kapok_names_find(name), number));
}

static void report_no_room(Store *store, KapokName name, int32_t number, int32_t length)
{
    store->refusals++;
    kapok_store_warn("no room for %d words in bank '%.4s' %d; %d words are free", length,
                     NAME_TEXT(name), number, gap_words(store));
}

int32_t kapok_bank_create(int32_t *array, KapokName name, int32_t number, int32_t length)
{
    Call call = kapok_store_enter(array, "NBANK");
    int32_t index = kapok_named_resize(call, kapok_names_register(name), number, length);
    if (!index)
        report_no_room(call.store, name, number, length);
    return index;
}

KapokRoom kapok_bank_ensure(int32_t *array, KapokName name, int32_t number, int32_t length,
                            int32_t *index)
{
    Call call = kapok_store_enter(array, "AUBOS");
    int32_t slot = kapok_names_register(name);
    if ((*index = kapok_named_resize(call, slot, number, length)))
        return KAPOK_ROOM_FOUND;
    kapok_named_compact(call.store);
    if ((*index = kapok_named_resize(call, slot, number, length)))
        return KAPOK_ROOM_COMPACTED;
    report_no_room(call.store, name, number, length);
    return KAPOK_ROOM_NONE;
}

void kapok_bank_drop(int32_t *array, KapokName name, int32_t number)
{
    Store *store = kapok_store_enter(array, "NDROP").store;
    int32_t slot = kapok_names_find(name);
    Bank *bank = kapok_named_find(store, slot, number);
    if (bank)
        kapok_named_drop(store, slot, bank);
}

static void attach_as(Store *store, Bank *bank, KapokName name, int32_t number)
{
    bank->number = number;
    attach(store, kapok_names_register(name), bank);
}

int32_t kapok_bank_swap(int32_t *array, KapokName name1, int32_t number1, KapokName name2,
                        int32_t number2)
{
    Store *store = kapok_store_enter(array, "NSWAP").store;
    int32_t slot1 = kapok_names_find(name1), slot2 = kapok_names_find(name2);
    Bank *first = kapok_named_find(store, slot1, number1);
    Bank *second = kapok_named_find(store, slot2, number2);
    if (first == second)
        return index_of(first);
    if (first)
        detach(store, slot1, first);
    if (second) {
        detach(store, slot2, second);
        attach_as(store, second, name1, number1);
    }
    if (first)
        attach_as(store, first, name2, number2);
    return index_of(second ? second : first);
}

static void adopt_chain(Store *store, int32_t slot, Chain chain)
{
    store->chains[slot] = chain;
    point_to(store, slot, NULL, chain.first);
    for (const Bank *bank = chain.first; bank; bank = bank->next)
        write_header(store, slot, bank);
}

void kapok_bank_swap_chains(int32_t *array, KapokName name1, KapokName name2)
{
    Store *store = kapok_store_enter(array, "BSWAP").store;
    int32_t slot1 = kapok_names_register(name1), slot2 = kapok_names_register(name2);
    Chain first = store->chains[slot1];
    adopt_chain(store, slot1, store->chains[slot2]);
    adopt_chain(store, slot2, first);
}
