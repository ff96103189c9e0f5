/* What every command works with. */
#ifndef KAPOK_DRIVER_DRIVER_H
#define KAPOK_DRIVER_DRIVER_H

#include "driver/cache.h"
#include "driver/path.h"
#include "driver/process.h"
#include "driver/settings.h"
#include "driver/variant.h"
#include "driver/words.h"

enum { STATUS_DONE, STATUS_ERRORS, STATUS_USAGE };

/* While this is in the environment the wrapper only passes its command on. It is set for the
 * programs that the wrapper runs, in case one of them leads back to it. */
#define DRIVER_ACTIVE "KAPOK_ACTIVE"

typedef struct Driver {
    Arena *arena;
    Settings settings;
    Cache cache;
    VEC(const struct Compiler *) compilers; /* those asked about so far */
    const char *scratch;                    /* see scratch.h */
    int scratch_count;
} Driver;

/* Prints "kapok: error: ..." and returns `status`. */
int driver_fail(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints "kapok: note: ..." under --verbose. */
void driver_note(const Driver *driver, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Kapok has given up on `subject` and goes on without changing it. Says so if that is wanted, and
 * returns whether going on is allowed. */
bool driver_fall_back(const Driver *driver, const char *subject, const char *reason);

/* A path below the folder that holds bin/kapok, in the tree or installed. */
const char *driver_own_path(Arena *arena, const char *below);

/* The words that link the runtime, after all others. `with_team` forces the team in. */
StringList driver_runtime_libraries(const Driver *driver, bool with_team);

#endif
