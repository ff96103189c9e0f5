/* Linking with -u kapok_bank_checking pulls in this file, and so makes every bank call verify
 * the store. It refers to nothing, so it costs a program without banks nothing. */
#include <stdbool.h>

const bool kapok_bank_checking = true;
