/* The contents of a logical record, as kapok-bank(3) lays them out. */
#ifndef KAPOK_BANK_RECORD_H
#define KAPOK_BANK_RECORD_H

#include "store.h"

/* The banks of the given names, for the caller to free. */
Words kapok_record_encode(const Store *store, const Words *slots);

/* Put every bank of the record in the store and append the names to `slots`; or change
 * nothing and return the reason. The record may hold anything. */
const char *kapok_record_load(Store *store, const Words *record, Words *slots);

#endif
