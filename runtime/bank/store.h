/* What the files of the bank runtime share. The layout of an array is in kapok-bank(3). */
#ifndef KAPOK_BANK_STORE_H
#define KAPOK_BANK_STORE_H

#include "chain.h"
#include "kapok/bank.h"

#define WORD(store, index) ((store)->array[(index)-1])
#define LIST_LETTERS "CERST"

/* A name as an argument for "%.4s". */
#define NAME_TEXT(name) ((const char *)&(KapokName){name})

enum {
    HEADER_WORDS = 4,
    SYSTEM_WORDS = 50,
    FIRST_NAME_INDEX = 52,
    MAX_STORES = 10,
    LIST_COUNT = sizeof LIST_LETTERS - 1,
    NO_SLOT = -1,
};

/* Header words, relative to a bank's index. A hole among named banks has minus its size for
 * a length; a hole among work banks has no owner. */
enum { AT_NAME = -3, AT_NUMBER = -2, AT_NEXT = -1, AT_SIZE = -2, AT_OWNER = -1 };

typedef struct {
    int32_t *at;
    size_t count, capacity;
} Words;

/* A header word cannot hold an address, so it holds the position of one of these, from 1. */
typedef struct {
    int32_t *variable; /* NULL while the entry is free */
    int32_t index, size, length;
    int32_t link; /* the next free entry; during compaction, the next bank down */
} Owner;

typedef struct {
    int32_t *array;
    int32_t length;
    Chain *chains;           /* by slot */
    Words lists[LIST_COUNT]; /* slots, in order */
    uint8_t *listed;         /* by slot, a bit for each list */
    Owner *owners;
    int32_t owner_count, owner_capacity, free_owner;
    int64_t named_compactions, work_compactions, refusals;
} Store;

/* A name's slot is its position in order of registration, from 0. */
typedef struct {
    KapokName name;
    char *format; /* in upper case without blanks, or NULL */
} NameEntry;

typedef struct {
    NameEntry *entries;
    int32_t count, limit;
    int32_t *buckets; /* slot + 1, or 0 */
    int bucket_bits;
} NameTable;

typedef struct {
    int32_t unit, block_words;
    bool text;
} UnitSettings;

/* BOS routines name no context, so there is one for the process. */
typedef struct {
    Store stores[MAX_STORES];
    int store_count;
    NameTable names;
    UnitSettings *units;
    size_t unit_count;
    bool verifying;
} BankSystem;

typedef struct {
    Store *store;
    int32_t option;
} Call;

static inline int32_t gap_words(const Store *store)
{
    return WORD(store, KAPOK_WORD_WORK_START) - WORD(store, KAPOK_WORD_GAP_START);
}

/* Zero the data words after the first `kept`, unless the option says not to. */
static inline void clear_new_words(Call call, int32_t index, int32_t kept, int32_t length)
{
    if (length > kept && call.option != KAPOK_OPTION_NO_ZEROING)
        memset(&call.store->array[index + kept], 0, (size_t)(length - kept) * sizeof(int32_t));
}

static inline void move_words(Store *store, int32_t to, int32_t from, int32_t count)
{
    memmove(&WORD(store, to), &WORD(store, from), (size_t)count * sizeof(int32_t));
}

/* store.c */
BankSystem *kapok_store_system(void);
/* Begin a call: find the store, verify it if asked to, and take the option word. */
Call kapok_store_enter(const int32_t *array, const char *routine);

/* support.c. Running out of memory is fatal. */
_Noreturn void kapok_store_fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));
void kapok_store_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
void kapok_store_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *kapok_store_allocate(size_t count, size_t size); /* zeroed */
void *kapok_store_reallocate(void *block, size_t count, size_t size);
/* Append `count` undefined words and return the first. */
int32_t *kapok_words_extend(Words *words, size_t count);
void kapok_words_push(Words *words, int32_t word);

/* names.c */
void kapok_names_init(NameTable *names);
void kapok_names_free(NameTable *names);
int32_t kapok_names_find(KapokName name); /* a slot, or NO_SLOT */
int32_t kapok_names_register(KapokName name);
const NameEntry *kapok_names_entry(int32_t slot);
void kapok_names_define_format(int32_t slot, KapokText valid_format);

/* format.c. `format` is valid and normalized, or NULL for the default. */
void kapok_format_normalize(KapokText format, char *normal); /* needs length + 1 bytes */
int kapok_format_values_per_word(const char *format);
/* The type letter of each of the first `count` words. */
void kapok_format_types(const char *format, char *types, size_t count);

/* named.c */
Bank *kapok_named_find(const Store *store, int32_t slot, int32_t number); /* takes NO_SLOT */
/* Create or resize and set the status word. Returns the index, or 0. */
int32_t kapok_named_resize(Call call, int32_t slot, int32_t number, int32_t length);
void kapok_named_drop(Store *store, int32_t slot, Bank *bank);
void kapok_named_drop_chain(Store *store, int32_t slot);
void kapok_named_compact(Store *store);

/* work.c */
bool kapok_work_resize(Call call, int32_t *variable, int32_t length);
void kapok_work_drop(Store *store, int32_t *variable);
/* The entry of the bank that `variable` owns; anything else is fatal. */
Owner *kapok_work_owner(const Store *store, const int32_t *variable);
/* Whether the gap has `words` words, after compacting work banks if that is enough. */
bool kapok_work_make_room(Store *store, int64_t words);

/* lists.c */
int kapok_list_of(KapokText list); /* the list that a single letter names, or -1 */
/* The slots of a list's registered names, each once, for the caller to free. */
Words kapok_list_slots(Store *store, KapokText list);
void kapok_list_clear(Store *store, int list);
void kapok_list_append(Store *store, int list, const Words *slots);

/* verify.c. Each is fatal if it finds damage. */
void kapok_verify_named(const Store *store, const char *routine);
void kapok_verify_work(const Store *store, const char *routine);
void kapok_verify_store(const Store *store, const char *routine);

#endif
