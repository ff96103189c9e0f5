/* The entry routine of an outline, shared by the files that write its parts. */
#ifndef KAPOK_EMIT_ENTRY_H
#define KAPOK_EMIT_ENTRY_H

#include "emit/generator.h"

/* Arrays are flat here, counted from 0, except those that a USE brings in. */
typedef struct Entry {
    Printer printer;
    Generator *generator;
    Lines *uses, *declarations;
    const char *give_up; /* the statement that follows a failed test */
} Entry;

const char *entry_name(const Entry *entry, const Object *object, const char *suffix);
void entry_return_unless(Entry *entry, const Value *condition);
/* An end of the footprint, in elements. */
const char *entry_footprint(Entry *entry, const Parameter *parameter, bool upper);

/* pieces.c: what a loop whose iterations are shared out needs before and after the fork. */
void pieces_prepare(Entry *entry);
void pieces_merge(Entry *entry);

/* owners.c: the upper bound of kapok_pieces, and the layout that kapok_divide needs in it. */
int owners_last_word(const Outline *outline);
void owners_describe(Entry *entry);

#endif
