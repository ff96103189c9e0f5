/* Logical records on Fortran units: framing, checksums and the event conventions. */
#include "record.h"
#include "units.h"

#include <errno.h>
#include <stdlib.h>

enum {
    MAGIC = 0x4b42504b, /* "KPBK" on a little-endian machine */
    VERSION = 1,
    DEFAULT_BLOCK_WORDS = 1610,
    MAX_BLOCK_WORDS = 1 << 20,
};

enum { HEAD_MAGIC, HEAD_VERSION, HEAD_WORDS, HEAD_BLOCK, HEAD_SUM, HEAD_OWN_SUM, HEAD_SIZE };

/* CRC-32 as in zlib, over the bytes of each word from the least significant up. */
static int32_t checksum(const int32_t *words, size_t count)
{
    static uint32_t table[4][256]; /* table[n]: a byte followed by n zero bytes */
    for (uint32_t byte = 0; !table[3][255] && byte < 256; byte++)
        for (uint32_t bits = byte, step = 1; step <= 32; step++) {
            bits = bits >> 1 ^ (bits & 1 ? 0xedb88320U : 0);
            if (step % 8 == 0)
                table[step / 8 - 1][byte] = bits;
        }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        sum ^= (uint32_t)words[i];
        sum = table[3][sum & 255] ^ table[2][sum >> 8 & 255] ^ table[1][sum >> 16 & 255] ^
              table[0][sum >> 24];
    }
    return (int32_t)~sum;
}

static UnitSettings *settings_of(int32_t unit)
{
    BankSystem *system = kapok_store_system();
    for (size_t i = 0; i < system->unit_count; i++)
        if (system->units[i].unit == unit)
            return &system->units[i];
    system->units =
        kapok_store_reallocate(system->units, system->unit_count + 1, sizeof *system->units);
    system->units[system->unit_count] = (UnitSettings){unit, DEFAULT_BLOCK_WORDS, false};
    return &system->units[system->unit_count++];
}

void kapok_bank_set_unit(int32_t unit, KapokText mode, int32_t block_words)
{
    UnitSettings *settings = settings_of(unit);
    settings->text = memmem(mode.start, mode.length, "TEXT", 4) != NULL;
    settings->block_words = block_words < 1                 ? DEFAULT_BLOCK_WORDS
                            : block_words > MAX_BLOCK_WORDS ? MAX_BLOCK_WORDS
                                                            : block_words;
    if (memmem(mode.start, mode.length, "EPIO", 4))
        kapok_store_warn("BUNIT: EPIO is not provided; unit %d takes Kapok's own format", unit);
}

static int32_t block_length(size_t left, int32_t block_words)
{
    return left < (size_t)block_words ? (int32_t)left : block_words;
}

/* libgfortran reports success when it cannot empty its buffer, but leaves errno set. */
static bool written(int32_t status)
{
    return status == 0 && errno != ENOSPC && errno != EDQUOT && errno != EFBIG && errno != EIO &&
           errno != EPIPE;
}

static bool write_block(UnitSettings to, const int32_t *words, int32_t count)
{
    errno = 0;
    return written(kapok_unit_write(to.unit, to.text, words, count));
}

static bool flush_unit(int32_t unit)
{
    errno = 0;
    return written(kapok_unit_flush(unit));
}

static bool write_record(UnitSettings to, const Words *record)
{
    int32_t head[HEAD_SIZE] = {MAGIC, VERSION, (int32_t)record->count, to.block_words,
                               checksum(record->at, record->count)};
    head[HEAD_OWN_SUM] = checksum(head, HEAD_OWN_SUM);
    bool sound = record->count <= INT32_MAX && write_block(to, head, HEAD_SIZE);
    for (size_t done = 0; sound && done < record->count; done += (size_t)to.block_words)
        sound =
            write_block(to, record->at + done, block_length(record->count - done, to.block_words));
    return sound && flush_unit(to.unit);
}

bool kapok_bank_write(int32_t *array, int32_t unit, KapokText list)
{
    Store *store = kapok_store_enter(array, "BWRITE").store;
    if (list.length == 1 && kapok_list_of(list) < 0)
        return flush_unit(unit);
    Words slots = kapok_list_slots(store, list);
    Words record = kapok_record_encode(store, &slots);
    bool sound = write_record(*settings_of(unit), &record);
    free(record.at);
    free(slots.at);
    return sound;
}

static const char *check_head(const int32_t head[HEAD_SIZE])
{
    if (head[HEAD_MAGIC] != MAGIC)
        return "it is not a Kapok bank record";
    if (head[HEAD_OWN_SUM] != checksum(head, HEAD_OWN_SUM))
        return "its header is damaged";
    if (head[HEAD_VERSION] != VERSION)
        return "its format version is unknown";
    if (head[HEAD_WORDS] < 0 || head[HEAD_BLOCK] < 1 || head[HEAD_BLOCK] > MAX_BLOCK_WORDS)
        return "its header is malformed";
    return NULL;
}

/* Memory grows with what is read, not with what the header claims. */
static const char *read_body(UnitSettings from, const int32_t head[HEAD_SIZE], Words *record)
{
    while (record->count < (size_t)head[HEAD_WORDS]) {
        int32_t count = block_length((size_t)head[HEAD_WORDS] - record->count, head[HEAD_BLOCK]);
        if (kapok_unit_read(from.unit, from.text, kapok_words_extend(record, (size_t)count), count))
            return "it is cut short or unreadable";
    }
    return checksum(record->at, record->count) == head[HEAD_SUM] ? NULL : "its checksum is wrong";
}

/* Set `list` to the names read, unless it is -1. */
static KapokRecordStatus read_record(Store *store, int32_t unit, int list)
{
    UnitSettings from = *settings_of(unit);
    int32_t head[HEAD_SIZE] = {0};
    int32_t status = kapok_unit_read(unit, from.text, head, HEAD_SIZE);
    if (status < 0 && head[HEAD_MAGIC] == 0)
        return KAPOK_RECORD_END;
    Words record = {0}, slots = {0};
    const char *fault = status ? "its header is cut short or unreadable" : check_head(head);
    if (!fault)
        fault = read_body(from, head, &record);
    if (!fault)
        fault = kapok_record_load(store, &record, &slots);
    if (fault) {
        kapok_store_warn("BREAD skips a record on unit %d: %s", unit, fault);
    } else if (list >= 0) {
        kapok_list_clear(store, list);
        kapok_list_append(store, list, &slots);
    }
    free(record.at);
    free(slots.at);
    return fault ? KAPOK_RECORD_ERROR : KAPOK_RECORD_DONE;
}

KapokRecordStatus kapok_bank_read(int32_t *array, int32_t unit, KapokText list)
{
    list.length = list.length ? 1 : 0;
    return read_record(kapok_store_enter(array, "BREAD").store, unit, kapok_list_of(list));
}

bool kapok_bank_rewind(int32_t unit)
{
    return kapok_unit_rewind(unit) == 0;
}

KapokRecordStatus kapok_bank_read_event(int32_t *array, int32_t unit, bool *is_event)
{
    Store *store = kapok_store_enter(array, "BEVRD").store;
    int read_list = kapok_list_of(kapok_text("R"));
    kapok_list_clear(store, read_list);
    KapokRecordStatus status = read_record(store, unit, read_list);
    int32_t event_header = kapok_names_find(kapok_name("EVEH"));
    *is_event = event_header != NO_SLOT && store->listed[event_header] & 1 << read_list;
    if (status == KAPOK_RECORD_DONE)
        kapok_bank_edit_list(array, kapok_text(*is_event ? "E=" : "C+"), kapok_text("R"));
    return status;
}

bool kapok_bank_write_event(int32_t *array, int32_t unit)
{
    Store *store = kapok_store_enter(array, "BEVWR").store;
    KapokText constants = kapok_text("C"), event = kapok_text("E");
    if (store->lists[kapok_list_of(constants)].count && !kapok_bank_write(array, unit, constants))
        return false;
    kapok_list_clear(store, kapok_list_of(constants));
    if (!kapok_bank_write(array, unit, event))
        return false;
    kapok_bank_drop_list(array, event);
    kapok_list_clear(store, kapok_list_of(event));
    return true;
}
