/* What a compiler says about itself and its target. The answers are cached. */
#ifndef KAPOK_DRIVER_COMPILER_H
#define KAPOK_DRIVER_COMPILER_H

#include "driver/driver.h"

typedef struct Compiler {
    const char *key;         /* of the question */
    const char *path;        /* absolute if it was found; links are not followed */
    const char *description; /* a hash of its version and target */
    bool is_gnu;
    bool adds_folders;          /* of its own, as an MPI wrapper does */
    StringList include_folders; /* those, and that of its own modules */
    int vector_bytes, vector_registers;
    int first_cache, second_cache; /* as in SourceOptions */
    bool fused_multiply_add;
} Compiler;

/* The absolute path of a program, or NULL. Kapok itself is passed over, under whatever name; for
 * kapok-gfortran and the like the answer is gfortran. */
const char *compiler_find(Arena *arena, const char *name);

/* Of `flags`, only those that choose the target matter. Never NULL. */
const Compiler *compiler_ask(Driver *driver, const char *name, StringList flags);

/* A value that changes whenever that program is replaced. It is floating. */
GVariant *compiler_file_stamp(const char *path);

#endif
