/* HISTORIAN and UPDATE decks. */
#ifndef KAPOK_SOURCE_DECK_H
#define KAPOK_SOURCE_DECK_H

#include "source/source.h"

/* If source->text has deck directives, replaces it by the plain Fortran that they describe, with
 * line markers that lead into the decks. Returns false after reporting an error. */
bool deck_expand(Arena *arena, SourceFile *source, Diagnostics *diagnostics);

#endif
