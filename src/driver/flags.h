/* What gfortran's flags say about the meaning of a source file. */
#ifndef KAPOK_DRIVER_FLAGS_H
#define KAPOK_DRIVER_FLAGS_H

#include "driver/compiler.h"
#include "driver/invocation.h"

/* Everything but where to look for other files. */
SourceOptions *flags_interpret(Arena *arena, StringList flags, const Compiler *compiler);

/* The flags that shape the code made of one source of a command line. */
StringList flags_for_code(const Invocation *invocation, const Argument *source);

/* All the options for one source of a command line. */
const SourceOptions *flags_for_source(Driver *driver, const Invocation *invocation,
                                      const Argument *source);

#endif
