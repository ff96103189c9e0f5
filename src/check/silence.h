/* Patterns of rules, and the comments that silence them. */
#ifndef KAPOK_CHECK_SILENCE_H
#define KAPOK_CHECK_SILENCE_H

#include "check/check.h"

bool rule_matches(const Rule *rule, const char *pattern);

/* Holds the lines of the files that have been looked at. */
GHashTable *silence_new_cache(void);

/* Whether "kapok: ignore RULE, ..." ends the finding's line, or is the comment line before it. */
bool silence_covers(GHashTable *cache, const Finding *finding);

#endif
