/* The compiler's module files that a source reads and writes. */
#ifndef KAPOK_DRIVER_MODULES_H
#define KAPOK_DRIVER_MODULES_H

#include "driver/record.h"

typedef struct ModuleNames {
    StringList read, written; /* names of files; none is in both */
} ModuleNames;

/* Works on the statements' text, so that units which cannot be parsed count too. */
ModuleNames modules_named(Arena *arena, const Tree *tree);

/* Finds each file in the first folder that has it, and puts it in the cache. Those that are not
 * found are left out. */
ModuleFiles modules_collect(Driver *driver, StringList names, StringList folders);

/* The names that a module file in the cache makes public. False unless it is in the one format
 * that is understood, which gfortran 8 to 14 write. */
bool modules_public_names(Driver *driver, const ModuleFile *module, StringList *names);

/* Where the compiler looks for the modules that a source uses, in order. */
StringList modules_search_path(Arena *arena, const SourceFile *source);

#endif
