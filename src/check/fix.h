/* Mends directives in the text of a file, and leaves every other byte alone. */
#ifndef KAPOK_CHECK_FIX_H
#define KAPOK_CHECK_FIX_H

#include "check/check.h"

/* Drops the fixes that cannot be made in a file as it is saved, and adds a note for the others. */
void fixes_announce(Checker *checker, FindingList findings);

/* The file with the fixes of those findings that lie in it; NULL if there are none. */
GString *fixes_apply(Arena *arena, const SourceFile *source, FindingList findings);

#endif
