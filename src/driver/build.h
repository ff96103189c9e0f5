/* Compiles generated text from what the cache holds, away from the user's folders. */
#ifndef KAPOK_DRIVER_BUILD_H
#define KAPOK_DRIVER_BUILD_H

#include "driver/record.h"

enum { LONGEST_FAILURE = 400 };

typedef struct Build {
    const Record *record;
    const Compiler *compiler;
    Text text;
    ModuleFiles modules;
    const char *const *runtime_symbols;
    const char *key;               /* of the object in the cache */
    const char *object;            /* where it is put */
    char failure[LONGEST_FAILURE]; /* empty if there was none */
} Build;

Build *build_new(Driver *driver, const Record *record, Text text, ModuleFiles modules);

/* Takes the object from the cache, or compiles it. Several threads may each run a build. */
bool build_run(Driver *driver, Build *build);

/* Puts the cached object with that key at `path`, if there is one. */
bool build_restore(const Driver *driver, Arena *arena, const char *key, const char *path);

/* Whether the optimizer warned of the text with that key, and so may well warn of the original. */
bool build_drew_warnings(const Driver *driver, const char *key);

/* Puts a record's digest into the object that the compiler made of the original. Returns what went
 * wrong, or NULL. */
const char *build_note_object(Driver *driver, const Record *record, const char *object);

#endif
