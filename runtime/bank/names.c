/* The name table that all arrays share, with each name's format. */
#include "store.h"

#include <stdlib.h>

void kapok_names_init(NameTable *names)
{
    while ((INT64_C(1) << names->bucket_bits) < 2 * (int64_t)names->limit)
        names->bucket_bits++;
    names->buckets = kapok_store_allocate((size_t)1 << names->bucket_bits, sizeof(int32_t));
    names->entries = kapok_store_allocate((size_t)names->limit, sizeof(NameEntry));
}

void kapok_names_free(NameTable *names)
{
    for (int32_t slot = 0; slot < names->count; slot++)
        free(names->entries[slot].format);
    free(names->entries);
    free(names->buckets);
}

/* The bucket that holds `name`, or the empty one where it belongs. */
static int32_t *bucket_of(const NameTable *names, KapokName name)
{
    uint64_t mask = (UINT64_C(1) << names->bucket_bits) - 1;
    uint64_t at = (uint32_t)name * UINT64_C(0x9e3779b97f4a7c15) >> (64 - names->bucket_bits);
    while (names->buckets[at] && names->entries[names->buckets[at] - 1].name != name)
        at = (at + 1) & mask;
    return &names->buckets[at];
}

int32_t kapok_names_find(KapokName name)
{
    return *bucket_of(&kapok_store_system()->names, name) - 1;
}

int32_t kapok_names_register(KapokName name)
{
    NameTable *names = &kapok_store_system()->names;
    int32_t *bucket = bucket_of(names, name);
    if (!*bucket) {
        if (names->count == names->limit)
            kapok_store_fatal("'%.4s' is one name more than the limit of %d; raise it with BNAMES",
                              NAME_TEXT(name), names->limit);
        names->entries[names->count++].name = name;
        *bucket = names->count;
    }
    return *bucket - 1;
}

const NameEntry *kapok_names_entry(int32_t slot)
{
    return &kapok_store_system()->names.entries[slot];
}

void kapok_names_define_format(int32_t slot, KapokText valid_format)
{
    NameEntry *entry = &kapok_store_system()->names.entries[slot];
    if (entry->format)
        return;
    entry->format = kapok_store_allocate(valid_format.length + 1, 1);
    kapok_format_normalize(valid_format, entry->format);
}

int32_t kapok_bank_name_index(KapokName name)
{
    kapok_store_enter(NULL, "NAMIND");
    return FIRST_NAME_INDEX + kapok_names_register(name);
}

void kapok_bank_set_format(KapokName name, KapokText format)
{
    kapok_store_enter(NULL, "BKFMT");
    if (kapok_bank_format_valid(format))
        kapok_names_define_format(kapok_names_register(name), format);
    else
        kapok_store_warn("BKFMT ignores the bad format of '%.4s': %.*s", NAME_TEXT(name),
                         (int)format.length, format.start);
}
