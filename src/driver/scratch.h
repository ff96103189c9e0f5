/* A temporary folder that goes away however the work in it ends. */
#ifndef KAPOK_DRIVER_SCRATCH_H
#define KAPOK_DRIVER_SCRATCH_H

#include "driver/driver.h"

typedef int ScratchWork(Driver *driver, StringList words);

/* Does the work in a child process that has Driver.scratch, and returns its exit status. An
 * interrupt ends both processes. `failure` is set if the work could not start, or crashed. */
int scratch_supervise(Driver *driver, ScratchWork *work, StringList words, const char **failure);

/* A path in a new folder of the scratch folder. Any thread may ask, with its own arena. */
const char *scratch_path(Driver *driver, Arena *arena, const char *name);

/* Removes a file, or a folder and all in it. */
void scratch_remove(const char *folder);

/* Runs a compiler, through a response file if the words are too many for a command line. */
int scratch_run_compiler(Driver *driver, Process *process);

#endif
