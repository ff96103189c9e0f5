/* Fortran names: lower case and interned, so that == compares them. */
#ifndef KAPOK_BASE_NAME_H
#define KAPOK_BASE_NAME_H

#include <stdbool.h>
#include <stddef.h>

typedef const char *Name;

static inline char name_fold(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Both may be called from any thread. */
Name name_intern(const char *text, size_t length);
Name name_of(const char *text);

/* Whether `name`, which may be NULL, is spelled as the lower-case `text`. */
bool name_is(Name name, const char *text);

#endif
