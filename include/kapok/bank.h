/* The BOS bank store, for C. kapok-bank(3) gives the rules; the Fortran name of each
 * routine is in brackets.
 *
 * An `array` is one that kapok_bank_init has seen; NULL stands for the first, /BCS/.
 * Indices count from 1 as in Fortran: word i of the bank at `index` is array[index + i - 1].
 * Calls that change a store must not run concurrently with any other call. */
#ifndef KAPOK_BANK_H
#define KAPOK_BANK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Four characters in memory order. */
typedef int32_t KapokName;

/* Characters with no terminator, as Fortran passes them. */
typedef struct {
    const char *start;
    size_t length;
} KapokText;

/* Indices of the system words. */
enum {
    KAPOK_WORD_OPTION = 1,
    KAPOK_WORD_STATUS = 2,
    KAPOK_WORD_INPUT_UNIT = 5,
    KAPOK_WORD_PRINT_UNIT = 6,
    KAPOK_WORD_WARNINGS = 7,
    KAPOK_WORD_PRINTS = 8,
    KAPOK_WORD_LENGTH = 12,
    KAPOK_WORD_NAMED_START = 14,
    KAPOK_WORD_GAP_START = 15,
    KAPOK_WORD_WORK_START = 16,
    KAPOK_WORD_NAMED_DROPPED = 17,
    KAPOK_WORD_WORK_DROPPED = 18,
    KAPOK_WORD_READY = 30,
};

/* Values of the option word. */
enum {
    KAPOK_OPTION_NO_ZEROING = 1,
    KAPOK_OPTION_MOVE = 2,
    KAPOK_OPTION_ONLY_BANK = 3,
    KAPOK_OPTION_RELEASE = 4,
};

/* Values of the status word. */
enum { KAPOK_STATUS_DONE, KAPOK_STATUS_CANNOT_CREATE, KAPOK_STATUS_CANNOT_ENLARGE };

typedef enum { KAPOK_ROOM_FOUND, KAPOK_ROOM_COMPACTED, KAPOK_ROOM_NONE } KapokRoom;
typedef enum { KAPOK_RECORD_DONE, KAPOK_RECORD_ERROR, KAPOK_RECORD_END } KapokRecordStatus;

typedef enum {
    KAPOK_INVERT_DONE = 0,
    KAPOK_INVERT_NO_BANK = -1,
    KAPOK_INVERT_NO_ROWS = -2,
    KAPOK_INVERT_BAD_COLUMN = -3,
    KAPOK_INVERT_NO_ROOM = -4,
    KAPOK_INVERT_ALL_ZERO = -5,
} KapokInvertStatus;

static inline KapokText kapok_text(const char *string)
{
    return (KapokText){string, strlen(string)};
}

/* The first four characters, padded with blanks. [INTCHA] */
static inline KapokName kapok_text_name(KapokText text)
{
    KapokName name = 0x20202020;
    memcpy(&name, text.start, text.length < sizeof name ? text.length : sizeof name);
    return name;
}

static inline KapokName kapok_name(const char *string)
{
    return kapok_text_name(kapok_text(string));
}

/* Stores */

void kapok_bank_limit_names(int32_t limit);           /* [BNAMES] */
void kapok_bank_init(int32_t *array, int32_t length); /* [BOS] */
/* Forget every array, name and format; the arrays themselves are not touched. */
void kapok_bank_shutdown(void);
/* Verify the store at every call, and stop at a dead or overwritten bank. */
void kapok_bank_verify_calls(bool enabled);

/* Named banks. Each result is a bank's index, or 0. */

int32_t kapok_bank_name_index(KapokName name);                           /* [NAMIND] */
int32_t kapok_bank_find(int32_t *array, KapokName name, int32_t number); /* [MLINK] */
/* Create or resize, without compacting named banks. [MBANK] */
int32_t kapok_bank_create(int32_t *array, KapokName name, int32_t number, int32_t length);
/* Create or resize, compacting if that is needed. [AUBOS] */
KapokRoom kapok_bank_ensure(int32_t *array, KapokName name, int32_t number, int32_t length,
                            int32_t *index);
void kapok_bank_drop(int32_t *array, KapokName name, int32_t number); /* [MDROP] */
/* [MSWAP] */
int32_t kapok_bank_swap(int32_t *array, KapokName name1, int32_t number1, KapokName name2,
                        int32_t number2);
void kapok_bank_swap_chains(int32_t *array, KapokName name1, KapokName name2); /* [BSWAP] */
void kapok_bank_compact(int32_t *array);                                       /* [BGARB] */

/* Lists and formats. A `list` is one list letter, or names run together. */

void kapok_bank_edit_list(int32_t *array, KapokText operation, KapokText list);   /* [BLIST] */
KapokName kapok_bank_list_name(int32_t *array, int32_t position, KapokText list); /* [NLIST] */
void kapok_bank_drop_list(int32_t *array, KapokText list);                        /* [BDROP] */
void kapok_bank_set_format(KapokName name, KapokText format);                     /* [BKFMT] */
/* These three need no store. */
bool kapok_bank_format_valid(KapokText format);
bool kapok_bank_list_letter_valid(char letter);
bool kapok_bank_list_operation_valid(KapokText operation);

/* Work banks. `*index` is rewritten whenever its bank moves, so it must outlive the bank.
 * False means no room or no source, and nothing is lost. */

bool kapok_bank_work(int32_t *array, int32_t *index, int32_t length); /* [WBANK] */
void kapok_bank_work_drop(int32_t *array, int32_t *index);            /* [WDROP] */
void kapok_bank_work_compact(int32_t *array);                         /* [WGARB] */
/* [BKTOW] */
bool kapok_bank_to_work(int32_t *array, KapokName name, int32_t number, int32_t *work_array,
                        int32_t *index);
/* [BKFRW] */
bool kapok_bank_from_work(int32_t *array, KapokName name, int32_t number, int32_t *work_array,
                          int32_t *index);
/* [BWIND] */
void kapok_bank_index_numbers(int32_t *array, KapokName name, int32_t highest, int32_t *index);
/* [UINDXS] */
KapokInvertStatus kapok_bank_invert(int32_t table, int32_t column, int32_t indices[2]);

/* Records, on Fortran units. */

void kapok_bank_set_unit(int32_t unit, KapokText mode, int32_t block_words);     /* [BUNIT] */
bool kapok_bank_write(int32_t *array, int32_t unit, KapokText list);             /* [BWRITE] */
KapokRecordStatus kapok_bank_read(int32_t *array, int32_t unit, KapokText list); /* [BREAD] */
bool kapok_bank_rewind(int32_t unit);                                            /* [BRWND] */
bool kapok_bank_write_event(int32_t *array, int32_t unit);                       /* [BEVWR] */
/* [BEVRD] */
KapokRecordStatus kapok_bank_read_event(int32_t *array, int32_t unit, bool *is_event);

/* Printing, on the unit in word 6 of the first array. */

int32_t kapok_bank_print(int32_t *array, KapokName name, int32_t number); /* [MPRNT] */
void kapok_bank_print_list(int32_t *array, KapokText list);               /* [BPRNT] */
void kapok_bank_print_statistics(void);                                   /* [BOSTA] */

#endif
