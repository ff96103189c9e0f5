#include "record.h"

#include <stdlib.h>

typedef struct {
    const int32_t *at;
    size_t left;
    bool overrun;
} Cursor;

/* The start of the banks of one name. */
typedef struct {
    KapokName name;
    int32_t bank_count;
    KapokText format;
} Group;

typedef struct {
    int32_t number, length;
    const int32_t *data;
} Entry;

/* What loading a record would take. */
typedef struct {
    Words names;
    int32_t new_names;
    int64_t words, replaced_words;
} Demand;

static size_t words_for(size_t characters)
{
    return (characters + sizeof(int32_t) - 1) / sizeof(int32_t);
}

static void encode_format(Words *record, const char *format)
{
    size_t length = format ? strlen(format) : 0;
    kapok_words_push(record, (int32_t)length);
    for (size_t i = 0; i < length; i += sizeof(int32_t))
        kapok_words_push(record, kapok_text_name((KapokText){format + i, length - i}));
}

static void encode_group(Words *record, const Store *store, int32_t slot)
{
    kapok_words_push(record, kapok_names_entry(slot)->name);
    size_t count_at = record->count;
    kapok_words_push(record, 0);
    encode_format(record, kapok_names_entry(slot)->format);
    for (const Bank *bank = store->chains[slot].first; bank; bank = bank->next) {
        record->at[count_at]++;
        kapok_words_push(record, bank->number);
        kapok_words_push(record, bank->length);
        memcpy(kapok_words_extend(record, (size_t)bank->length), store->array + bank->index,
               (size_t)bank->length * sizeof(int32_t));
    }
}

Words kapok_record_encode(const Store *store, const Words *slots)
{
    Words record = {0};
    for (size_t i = 0; i < slots->count; i++)
        if (store->chains[slots->at[i]].first)
            encode_group(&record, store, slots->at[i]);
    return record;
}

static const int32_t *take_words(Cursor *cursor, size_t count)
{
    cursor->overrun |= count > cursor->left;
    if (cursor->overrun)
        return NULL;
    cursor->at += count;
    cursor->left -= count;
    return cursor->at - count;
}

static int32_t take_word(Cursor *cursor)
{
    const int32_t *word = take_words(cursor, 1);
    return word ? *word : 0;
}

static bool take_group(Cursor *cursor, Group *group)
{
    group->name = take_word(cursor);
    group->bank_count = take_word(cursor);
    group->format.length = (uint32_t)take_word(cursor);
    group->format.start = (const char *)take_words(cursor, words_for(group->format.length));
    return !cursor->overrun && group->bank_count > 0 &&
           (!group->format.length || kapok_bank_format_valid(group->format));
}

static bool take_entry(Cursor *cursor, Entry *entry)
{
    entry->number = take_word(cursor);
    entry->length = take_word(cursor);
    entry->data = take_words(cursor, (uint32_t)entry->length);
    return entry->data && entry->length >= 0;
}

static bool measure_group(const Store *store, Cursor *cursor, Demand *demand)
{
    Group group;
    if (!take_group(cursor, &group))
        return false;
    int32_t slot = kapok_names_find(group.name);
    int64_t previous = INT64_MIN;
    kapok_words_push(&demand->names, group.name);
    demand->new_names += slot == NO_SLOT;
    for (Entry entry; group.bank_count-- > 0; previous = entry.number) {
        if (!take_entry(cursor, &entry) || entry.number <= previous)
            return false;
        const Bank *old = kapok_named_find(store, slot, entry.number);
        demand->words += (int64_t)HEADER_WORDS + entry.length;
        demand->replaced_words += old ? HEADER_WORDS + old->length : 0;
    }
    return true;
}

static int compare_words(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(int32_t));
}

static bool all_distinct(Words *words)
{
    if (words->count)
        qsort(words->at, words->count, sizeof *words->at, compare_words);
    for (size_t i = 1; i < words->count; i++)
        if (words->at[i] == words->at[i - 1])
            return false;
    return true;
}

static const char *find_obstacle(const Store *store, const Words *record, Demand *demand)
{
    const NameTable *names = &kapok_store_system()->names;
    for (Cursor cursor = {record->at, record->count, false}; cursor.left;)
        if (!measure_group(store, &cursor, demand))
            return "its contents are malformed";
    if (!all_distinct(&demand->names))
        return "it holds a name twice";
    if (demand->new_names > names->limit - names->count)
        return "it holds too many names; raise the limit with BNAMES";
    if (demand->words > demand->replaced_words + gap_words(store) +
                            WORD(store, KAPOK_WORD_NAMED_DROPPED) +
                            WORD(store, KAPOK_WORD_WORK_DROPPED))
        return "there is no room for its banks";
    return NULL;
}

static void drop_replaced(Store *store, int32_t slot, const Entry *entry)
{
    Bank *old = kapok_named_find(store, slot, entry->number);
    if (old)
        kapok_named_drop(store, slot, old);
}

static void create_bank(Store *store, int32_t slot, const Entry *entry)
{
    Call call = {store, KAPOK_OPTION_NO_ZEROING};
    int32_t index = kapok_named_resize(call, slot, entry->number, entry->length);
    memcpy(store->array + index, entry->data, (size_t)entry->length * sizeof(int32_t));
}

/* Visit the banks of a sound record, registering its names and formats on the way. */
static void visit_banks(Store *store, const Words *record, Words *slots,
                        void (*visit)(Store *, int32_t, const Entry *))
{
    Cursor cursor = {record->at, record->count, false};
    for (Group group; take_group(&cursor, &group);) {
        int32_t slot = kapok_names_register(group.name);
        if (group.format.length)
            kapok_names_define_format(slot, group.format);
        if (slots)
            kapok_words_push(slots, slot);
        for (Entry entry; group.bank_count-- > 0 && take_entry(&cursor, &entry);)
            visit(store, slot, &entry);
    }
}

const char *kapok_record_load(Store *store, const Words *record, Words *slots)
{
    Demand demand = {0};
    const char *obstacle = find_obstacle(store, record, &demand);
    free(demand.names.at);
    if (obstacle)
        return obstacle;
    visit_banks(store, record, NULL, drop_replaced);
    if (!kapok_work_make_room(store, demand.words))
        kapok_named_compact(store);
    visit_banks(store, record, slots, create_bank);
    return NULL;
}
