/* Compiling one source of a command line. Each function returns an exit status. */
#ifndef KAPOK_DRIVER_COMPILE_H
#define KAPOK_DRIVER_COMPILE_H

#include "driver/prepare.h"

typedef struct Compilation {
    Driver *driver;
    const Invocation *invocation;
    const Argument *source;
    const char *output; /* NULL: where the compiler puts it by default */
    Prepared prepared;
    Product product;
} Compilation;

/* Does what the command line asks for that source, with its loops planned for the file alone. */
int compile_alone(Compilation *compilation);

/* For a link that follows at once: compiles the original to `output`, and records it. */
int compile_plainly(Compilation *compilation);

/* The same in two steps, of which the second can be left out. The first shows the compiler's
 * messages and writes the modules; the second makes the object, and shows what the
 * optimizer has to add. */
int compile_check(Compilation *compilation);
int compile_finish(Compilation *compilation);

/* Whether the flags ask for messages that only a real compile of the original can give. */
bool compile_needs_original(const Invocation *invocation);

#endif
