/* Work banks, which grow downward from the end of the array. */
#include "store.h"

enum { RESERVE_WORDS = 100 };

static Owner *owner_at(const Store *store, int32_t index)
{
    return &store->owners[WORD(store, index + AT_OWNER) - 1];
}

Owner *kapok_work_owner(const Store *store, const int32_t *variable)
{
    int32_t index = *variable;
    bool inside = index >= WORD(store, KAPOK_WORD_WORK_START) - AT_NAME && index <= store->length;
    int32_t entry = inside ? WORD(store, index + AT_OWNER) : 0;
    if (entry < 1 || entry > store->owner_count || store->owners[entry - 1].index != index) {
        kapok_verify_work(store, "a work-bank call");
        kapok_store_fatal("%d is not the index of a work bank; set the variable to 0 before "
                          "its first use",
                          index);
    }
    if (store->owners[entry - 1].variable != variable)
        kapok_store_fatal("work bank '%.4s' at %d is reached through a copy of its index variable",
                          NAME_TEXT(WORD(store, index + AT_NAME)), index);
    return &store->owners[entry - 1];
}

/* A variable that lay in a bank would move with it, unknown to its own bank. */
static void check_outside_banks(const int32_t *variable)
{
    const BankSystem *system = kapok_store_system();
    for (const Store *store = system->stores; store < system->stores + system->store_count; store++)
        if ((uintptr_t)variable >= (uintptr_t)&WORD(store, FIRST_NAME_INDEX) &&
            (uintptr_t)variable <= (uintptr_t)&WORD(store, store->length))
            kapok_store_fatal("the index variable of a work bank lies inside a bank array");
}

static Owner *new_owner(Store *store, int32_t *variable)
{
    if (store->free_owner) {
        Owner *owner = &store->owners[store->free_owner - 1];
        store->free_owner = owner->link;
        *owner = (Owner){.variable = variable};
        return owner;
    }
    if (store->owner_count == store->owner_capacity) {
        store->owner_capacity = 2 * store->owner_capacity + 16;
        store->owners =
            kapok_store_reallocate(store->owners, (size_t)store->owner_capacity, sizeof(Owner));
    }
    store->owners[store->owner_count] = (Owner){.variable = variable};
    return &store->owners[store->owner_count++];
}

static int32_t entry_of(const Store *store, const Owner *owner)
{
    return (int32_t)(owner - store->owners) + 1;
}

static bool is_lowest(const Store *store, const Owner *owner)
{
    return owner->index + AT_NAME == WORD(store, KAPOK_WORD_WORK_START);
}

static void make_hole(Store *store, int32_t start, int32_t size)
{
    WORD(store, start - AT_NAME + AT_SIZE) = size;
    WORD(store, start - AT_NAME + AT_OWNER) = 0;
    WORD(store, KAPOK_WORD_WORK_DROPPED) += size;
}

/* Link the banks from the top of the array down, and return the first entry. */
static int32_t link_downward(const Store *store)
{
    int32_t above = 0;
    for (int32_t index = WORD(store, KAPOK_WORD_WORK_START) - AT_NAME; index <= store->length;
         index += WORD(store, index + AT_SIZE))
        if (WORD(store, index + AT_OWNER)) {
            owner_at(store, index)->link = above;
            above = WORD(store, index + AT_OWNER);
        }
    return above;
}

/* The variable of a dead bank holds something else by now, and is left alone. */
static void move_to(Store *store, Owner *owner, int32_t start)
{
    if (start != owner->index + AT_NAME)
        move_words(store, start, owner->index + AT_NAME, owner->size);
    if (*owner->variable == owner->index)
        *owner->variable = start - AT_NAME;
    owner->index = start - AT_NAME;
}

static void compact(Store *store)
{
    kapok_verify_work(store, "WGARB");
    if (!WORD(store, KAPOK_WORD_WORK_DROPPED))
        return;
    int32_t bottom = store->length + 1;
    for (int32_t entry = link_downward(store); entry; entry = store->owners[entry - 1].link) {
        bottom -= store->owners[entry - 1].size;
        move_to(store, &store->owners[entry - 1], bottom);
    }
    WORD(store, KAPOK_WORD_WORK_START) = bottom;
    WORD(store, KAPOK_WORD_WORK_DROPPED) = 0;
    store->work_compactions++;
}

bool kapok_work_make_room(Store *store, int64_t words)
{
    if (words > (int64_t)gap_words(store) + WORD(store, KAPOK_WORD_WORK_DROPPED))
        return false;
    if (words > gap_words(store))
        compact(store);
    return true;
}

static Owner *create(Store *store, int32_t *variable, int64_t size)
{
    check_outside_banks(variable);
    if (!kapok_work_make_room(store, size + RESERVE_WORDS))
        return NULL;
    Owner *owner = new_owner(store, variable);
    owner->size = (int32_t)size;
    WORD(store, KAPOK_WORD_WORK_START) -= owner->size;
    *variable = owner->index = WORD(store, KAPOK_WORD_WORK_START) - AT_NAME;
    WORD(store, owner->index + AT_NAME) = kapok_name("WORK");
    WORD(store, owner->index + AT_OWNER) = entry_of(store, owner);
    return owner;
}

/* The lowest bank slides down over its old place; any other leaves a hole. */
static bool enlarge(Store *store, Owner *owner, int64_t size)
{
    if (!kapok_work_make_room(store, size + RESERVE_WORDS)) {
        compact(store);
        if (!is_lowest(store, owner) || size - owner->size + RESERVE_WORDS > gap_words(store))
            return false;
    }
    bool slides = is_lowest(store, owner);
    int32_t old_start = owner->index + AT_NAME;
    WORD(store, KAPOK_WORD_WORK_START) -= (int32_t)size - (slides ? owner->size : 0);
    move_to(store, owner, WORD(store, KAPOK_WORD_WORK_START));
    if (!slides)
        make_hole(store, old_start, owner->size);
    owner->size = (int32_t)size;
    return true;
}

bool kapok_work_resize(Call call, int32_t *variable, int32_t length)
{
    Store *store = call.store;
    if (length < 0)
        kapok_store_fatal("work bank: negative length %d", length);
    int64_t size = (int64_t)HEADER_WORDS + length;
    int32_t refusal = *variable ? KAPOK_STATUS_CANNOT_ENLARGE : KAPOK_STATUS_CANNOT_CREATE;
    Owner *owner = *variable ? kapok_work_owner(store, variable) : create(store, variable, size);
    if (!owner || (size > owner->size && !enlarge(store, owner, size))) {
        WORD(store, KAPOK_WORD_STATUS) = refusal;
        store->refusals++;
        return false;
    }
    if (call.option == KAPOK_OPTION_RELEASE && owner->size - size >= HEADER_WORDS) {
        make_hole(store, owner->index + length + 1, owner->size - (int32_t)size);
        owner->size = (int32_t)size;
    }
    clear_new_words(call, owner->index, owner->length, length);
    WORD(store, owner->index + AT_SIZE) = owner->size;
    WORD(store, owner->index) = owner->length = length;
    WORD(store, KAPOK_WORD_STATUS) = KAPOK_STATUS_DONE;
    return true;
}

void kapok_work_drop(Store *store, int32_t *variable)
{
    if (!*variable)
        return;
    Owner *owner = kapok_work_owner(store, variable);
    if (is_lowest(store, owner))
        WORD(store, KAPOK_WORD_WORK_START) += owner->size;
    else
        make_hole(store, owner->index + AT_NAME, owner->size);
    *owner = (Owner){.link = store->free_owner};
    store->free_owner = entry_of(store, owner);
    *variable = 0;
}

bool kapok_bank_work(int32_t *array, int32_t *index, int32_t length)
{
    return kapok_work_resize(kapok_store_enter(array, "WBANK"), index, length);
}

void kapok_bank_work_drop(int32_t *array, int32_t *index)
{
    Call call = kapok_store_enter(array, "WDROP");
    for (int32_t i = 0; i == 0 || i < call.option; i++)
        kapok_work_drop(call.store, &index[i]);
}

void kapok_bank_work_compact(int32_t *array)
{
    compact(kapok_store_enter(array, "WGARB").store);
}
