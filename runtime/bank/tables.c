/* Work banks made from named banks: unpacked copies, indices by number, inverted relations. */
#include "store.h"

#include <stdlib.h>

enum { TABLE_HEADER = 2, AT_COLUMNS = 1, AT_ROWS = 2, GROUP_COLUMNS = 3 };

/* Packed values lie in memory order, as INTEGER*2 or INTEGER*1 arrays over the bank see them. */
static void unpack(int32_t *values, const int32_t *words, size_t count, int per_word)
{
    const uint8_t *bytes = (const uint8_t *)words;
    if (per_word == 1)
        memcpy(values, words, count * sizeof *values);
    for (size_t i = 0; per_word == 4 && i < count; i++)
        values[i] = bytes[i];
    for (size_t i = 0; per_word == 2 && i < count; i++) {
        uint16_t half;
        memcpy(&half, bytes + i * sizeof half, sizeof half);
        values[i] = half;
    }
}

static void pack(int32_t *words, const int32_t *values, size_t count, int per_word)
{
    uint8_t *bytes = (uint8_t *)words;
    if (count)
        words[(count - 1) / (size_t)per_word] = 0;
    if (per_word == 1)
        memcpy(words, values, count * sizeof *values);
    for (size_t i = 0; per_word == 4 && i < count; i++)
        bytes[i] = (uint8_t)values[i];
    for (size_t i = 0; per_word == 2 && i < count; i++) {
        uint16_t half = (uint16_t)values[i];
        memcpy(bytes + i * sizeof half, &half, sizeof half);
    }
}

static int values_per_word(int32_t slot)
{
    return kapok_format_values_per_word(kapok_names_entry(slot)->format);
}

bool kapok_bank_to_work(int32_t *array, KapokName name, int32_t number, int32_t *work_array,
                        int32_t *index)
{
    const Store *source = kapok_store_enter(array, "BKTOW").store;
    Call call = {kapok_store_enter(work_array, "BKTOW").store, KAPOK_OPTION_NO_ZEROING};
    int32_t slot = kapok_names_find(name);
    const Bank *bank = kapok_named_find(source, slot, number);
    if (!bank)
        return false;
    int64_t count = (int64_t)bank->length * values_per_word(slot);
    if (!kapok_work_resize(call, index, count < INT32_MAX ? (int32_t)count : INT32_MAX))
        return false;
    unpack(call.store->array + *index, source->array + bank->index, (size_t)count,
           values_per_word(slot));
    return true;
}

bool kapok_bank_from_work(int32_t *array, KapokName name, int32_t number, int32_t *work_array,
                          int32_t *index)
{
    Call call = kapok_store_enter(array, "BKFRW");
    const Store *source = kapok_store_enter(work_array, "BKFRW").store;
    if (!*index)
        return false;
    int32_t slot = kapok_names_register(name), count = kapok_work_owner(source, index)->length;
    int per_word = values_per_word(slot);
    int32_t target = kapok_named_resize(call, slot, number, (count + per_word - 1) / per_word);
    if (target)
        pack(call.store->array + target, source->array + *index, (size_t)count, per_word);
    return target != 0;
}

void kapok_bank_index_numbers(int32_t *array, KapokName name, int32_t highest, int32_t *index)
{
    Call call = {.store = kapok_store_enter(array, "BWIND").store};
    int32_t slot = kapok_names_find(name), length = 0;
    const Bank *first = slot == NO_SLOT ? NULL : call.store->chains[slot].first;
    while (first && first->number < 1)
        first = first->next;
    for (const Bank *bank = first; bank && bank->number <= highest; bank = bank->next)
        length = bank->number;
    if (!kapok_work_resize(call, index, length))
        kapok_store_fatal("BWIND: no room for %d indices of '%.4s'", length, NAME_TEXT(name));
    clear_new_words(call, *index, 0, length);
    for (const Bank *bank = first; bank && bank->number <= highest; bank = bank->next)
        WORD(call.store, *index + bank->number) = bank->index;
}

typedef struct {
    int32_t value, row;
} Relation;

static int compare_relations(const void *left, const void *right)
{
    const Relation *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return a->row < b->row ? -1 : a->row > b->row;
}

static bool starts_group(const Relation *sorted, int32_t position)
{
    return position == 0 || sorted[position].value != sorted[position - 1].value;
}

static bool make_table(Store *store, int32_t *index, int32_t columns, int32_t rows)
{
    Call call = {.store = store};
    int64_t length = TABLE_HEADER + (int64_t)columns * rows;
    if (length > INT32_MAX || !kapok_work_resize(call, index, (int32_t)length))
        return false;
    clear_new_words(call, *index, 0, (int32_t)length);
    WORD(store, *index + AT_COLUMNS) = columns;
    WORD(store, *index + AT_ROWS) = rows;
    return true;
}

/* The second table keeps room for all `rows`, so a loop over its row count reads zeros. */
static bool write_inverse(Store *store, const Relation *sorted, int32_t count, int32_t rows,
                          int32_t indices[2])
{
    int32_t groups = 0;
    for (int32_t i = 0; i < count; i++)
        groups += starts_group(sorted, i);
    if (!make_table(store, &indices[0], GROUP_COLUMNS, groups) ||
        !make_table(store, &indices[1], 1, rows))
        return false;
    int32_t group = indices[0] + TABLE_HEADER - GROUP_COLUMNS;
    for (int32_t i = 0; i < count; i++) {
        if (starts_group(sorted, i)) {
            group += GROUP_COLUMNS;
            WORD(store, group + 1) = sorted[i].value;
            WORD(store, group + 3) = i;
        }
        WORD(store, group + 2)++;
        WORD(store, indices[1] + TABLE_HEADER + 1 + i) = sorted[i].row;
    }
    return kapok_work_resize((Call){.store = store}, &indices[1], TABLE_HEADER + count);
}

static KapokInvertStatus check_table(const Store *store, int32_t table, int32_t column)
{
    if (table <= FIRST_NAME_INDEX || table > store->length || WORD(store, table) < 0 ||
        WORD(store, table) > store->length - table)
        return KAPOK_INVERT_NO_BANK;
    if (WORD(store, table) < TABLE_HEADER || WORD(store, table + AT_ROWS) < 1)
        return KAPOK_INVERT_NO_ROWS;
    int32_t columns = WORD(store, table + AT_COLUMNS), rows = WORD(store, table + AT_ROWS);
    if (column < 1 || column > columns)
        return KAPOK_INVERT_BAD_COLUMN;
    if ((int64_t)columns * rows > WORD(store, table) - TABLE_HEADER)
        kapok_store_fatal("UINDXS: bank '%.4s' is too short for its %d rows of %d columns",
                          NAME_TEXT(WORD(store, table + AT_NAME)), rows, columns);
    return KAPOK_INVERT_DONE;
}

KapokInvertStatus kapok_bank_invert(int32_t table, int32_t column, int32_t indices[2])
{
    Store *store = kapok_store_enter(NULL, "UINDXS").store;
    KapokInvertStatus status = check_table(store, table, column);
    if (status != KAPOK_INVERT_DONE)
        return status;
    int32_t columns = WORD(store, table + AT_COLUMNS), rows = WORD(store, table + AT_ROWS);
    int32_t count = 0;
    Relation *relations = kapok_store_allocate((size_t)rows, sizeof *relations);
    for (int32_t row = 0; row < rows; row++) {
        int32_t value = WORD(store, table + TABLE_HEADER + row * columns + column);
        if (value)
            relations[count++] = (Relation){value, row + 1};
    }
    qsort(relations, (size_t)count, sizeof *relations, compare_relations);
    if (!count) {
        status = KAPOK_INVERT_ALL_ZERO;
    } else if (!write_inverse(store, relations, count, rows, indices)) {
        kapok_work_drop(store, &indices[1]);
        kapok_work_drop(store, &indices[0]);
        status = KAPOK_INVERT_NO_ROOM;
    }
    free(relations);
    return status;
}
