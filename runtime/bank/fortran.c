/* BOS's own names for the routines of kapok/bank.h. */
#include "fortran.h"
#include "store.h"

#include <errno.h>
#include <stdio.h>

/* Only Fortran calls these, so they need no prototypes. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define TEXT(argument) ((KapokText){argument, argument##_length})
#define NAME(argument) kapok_text_name(TEXT(argument))

static void return_name(char *result, size_t result_length, KapokName name)
{
    memset(result, ' ', result_length);
    memcpy(result, &name, result_length < sizeof name ? result_length : sizeof name);
}

FORTRAN_ENTRY int32_t intcha_(const char *name, size_t name_length)
{
    return NAME(name);
}

FORTRAN_ENTRY void chaint_(char *result, size_t result_length, In word)
{
    return_name(result, result_length, *word);
}

FORTRAN_ENTRY void bnames_(In limit)
{
    kapok_bank_limit_names(*limit);
}

FORTRAN_ENTRY void bos_(int32_t *array, In length)
{
    kapok_bank_init(array, *length);
}

FORTRAN_ENTRY int32_t namind_(const char *name, size_t name_length)
{
    return kapok_bank_name_index(NAME(name));
}

FORTRAN_ENTRY int32_t mbank_(int32_t *array, const char *name, In number, In length,
                             size_t name_length)
{
    return kapok_bank_create(array, NAME(name), *number, *length);
}

FORTRAN_ENTRY int32_t nbank_(const char *name, In number, In length, size_t name_length)
{
    return kapok_bank_create(NULL, NAME(name), *number, *length);
}

FORTRAN_ENTRY int32_t mlink_(int32_t *array, const char *name, In number, size_t name_length)
{
    return kapok_bank_find(array, NAME(name), *number);
}

FORTRAN_ENTRY int32_t nlink_(const char *name, In number, size_t name_length)
{
    return kapok_bank_find(NULL, NAME(name), *number);
}

FORTRAN_ENTRY int32_t mdrop_(int32_t *array, const char *name, In number, size_t name_length)
{
    kapok_bank_drop(array, NAME(name), *number);
    return 0;
}

FORTRAN_ENTRY int32_t ndrop_(const char *name, In number, size_t name_length)
{
    kapok_bank_drop(NULL, NAME(name), *number);
    return 0;
}

FORTRAN_ENTRY int32_t mswap_(int32_t *array, const char *name1, In number1, const char *name2,
                             In number2, size_t name1_length, size_t name2_length)
{
    return kapok_bank_swap(array, NAME(name1), *number1, NAME(name2), *number2);
}

FORTRAN_ENTRY int32_t nswap_(const char *name1, In number1, const char *name2, In number2,
                             size_t name1_length, size_t name2_length)
{
    return kapok_bank_swap(NULL, NAME(name1), *number1, NAME(name2), *number2);
}

FORTRAN_ENTRY int32_t mprnt_(int32_t *array, const char *name, In number, size_t name_length)
{
    return kapok_bank_print(array, NAME(name), *number);
}

FORTRAN_ENTRY int32_t nprnt_(const char *name, In number, size_t name_length)
{
    return kapok_bank_print(NULL, NAME(name), *number);
}

FORTRAN_ENTRY void bswap_(int32_t *array, const char *name1, const char *name2, size_t name1_length,
                          size_t name2_length)
{
    kapok_bank_swap_chains(array, NAME(name1), NAME(name2));
}

FORTRAN_ENTRY void bgarb_(int32_t *array)
{
    kapok_bank_compact(array);
}

FORTRAN_ENTRY void blist_(int32_t *array, const char *operation, const char *list,
                          size_t operation_length, size_t list_length)
{
    kapok_bank_edit_list(array, TEXT(operation), TEXT(list));
}

FORTRAN_ENTRY void nlist_(char *result, size_t result_length, int32_t *array, In position,
                          const char *list, size_t list_length)
{
    return_name(result, result_length, kapok_bank_list_name(array, *position, TEXT(list)));
}

FORTRAN_ENTRY void bdrop_(int32_t *array, const char *list, size_t list_length)
{
    kapok_bank_drop_list(array, TEXT(list));
}

FORTRAN_ENTRY void bprnt_(int32_t *array, const char *list, size_t list_length)
{
    kapok_bank_print_list(array, TEXT(list));
}

FORTRAN_ENTRY void bosta_(void)
{
    kapok_bank_print_statistics();
}

FORTRAN_ENTRY void bkfmt_(const char *name, const char *format, size_t name_length,
                          size_t format_length)
{
    kapok_bank_set_format(NAME(name), TEXT(format));
}

FORTRAN_ENTRY int wbank_(int32_t *array, int32_t *index, In length)
{
    return !kapok_bank_work(array, index, *length);
}

FORTRAN_ENTRY void wdrop_(int32_t *array, int32_t *index)
{
    kapok_bank_work_drop(array, index);
}

FORTRAN_ENTRY void wgarb_(int32_t *array)
{
    kapok_bank_work_compact(array);
}

FORTRAN_ENTRY int bktow_(int32_t *array, const char *name, In number, int32_t *work_array,
                         int32_t *index, size_t name_length)
{
    return !kapok_bank_to_work(array, NAME(name), *number, work_array, index);
}

FORTRAN_ENTRY int bkfrw_(int32_t *array, const char *name, In number, int32_t *work_array,
                         int32_t *index, size_t name_length)
{
    return !kapok_bank_from_work(array, NAME(name), *number, work_array, index);
}

FORTRAN_ENTRY void bwind_(int32_t *array, const char *name, In highest, int32_t *index,
                          size_t name_length)
{
    kapok_bank_index_numbers(array, NAME(name), *highest, index);
}

FORTRAN_ENTRY void uindxs_(In table, In column, int32_t *indices, int32_t *status)
{
    *status = kapok_bank_invert(*table, *column, indices);
}

FORTRAN_ENTRY int aubos_(const char *name, In number, In length, int32_t *index, int32_t *room,
                         size_t name_length)
{
    *room = (int32_t)kapok_bank_ensure(NULL, NAME(name), *number, *length, index);
    if (*room == KAPOK_ROOM_NONE)
        usbos_(name, number, length, index, room, name_length);
    return *room == KAPOK_ROOM_NONE;
}

FORTRAN_ENTRY int albos_(const char *name, In number, In length, int32_t *index, int32_t *room,
                         size_t name_length)
{
    *room = (int32_t)kapok_bank_ensure(NULL, NAME(name), *number, *length, index);
    if (*room != KAPOK_ROOM_NONE)
        return 0;
    char message[80];
    snprintf(message, sizeof message, "ALBOS: no room for bank '%.4s' %d", NAME_TEXT(NAME(name)),
             *number);
    altell_(message, &(int32_t){1}, "NEXT", strlen(message), strlen("NEXT"));
    return 1;
}

FORTRAN_ENTRY void bunit_(In unit, const char *mode, In block_words, size_t mode_length)
{
    kapok_bank_set_unit(*unit, TEXT(mode), *block_words);
}

/* These routines have no error label, so they stop as a WRITE without ERR= does. */
static void require_transfer(bool done, const char *action, int32_t unit)
{
    if (!done)
        kapok_store_fatal("cannot %s unit %d%s%s", action, unit, errno ? ": " : "",
                          errno ? strerror(errno) : "");
}

FORTRAN_ENTRY void bwrite_(int32_t *array, In unit, const char *list, size_t list_length)
{
    require_transfer(kapok_bank_write(array, *unit, TEXT(list)), "write a record on", *unit);
}

FORTRAN_ENTRY int bread_(int32_t *array, In unit, const char *list, size_t list_length)
{
    return (int)kapok_bank_read(array, *unit, TEXT(list));
}

FORTRAN_ENTRY void brwnd_(In unit)
{
    errno = 0;
    require_transfer(kapok_bank_rewind(*unit), "rewind", *unit);
}

FORTRAN_ENTRY void bevwr_(int32_t *array, In unit)
{
    require_transfer(kapok_bank_write_event(array, *unit), "write an event on", *unit);
}

FORTRAN_ENTRY int bevrd_(int32_t *array, In unit, int32_t *is_event)
{
    bool event;
    KapokRecordStatus status = kapok_bank_read_event(array, *unit, &event);
    *is_event = event;
    return (int)status;
}
