/* Running other programs, and running Kapok's own work where a crash does no harm. */
#ifndef KAPOK_DRIVER_PROCESS_H
#define KAPOK_DRIVER_PROCESS_H

#include "driver/text.h"

enum { STATUS_NOT_FOUND = 127, STATUS_SIGNAL = 128 };

typedef struct Process {
    StringList words;       /* no shell reads them */
    const char *folder;     /* to run in, or NULL */
    StringList environment; /* changes: NAME=VALUE */
    Text input;             /* none: Kapok's own standard input */
    bool captures;          /* its output is kept below instead of being shown */
    Text output, errors;
} Process;

/* Returns the exit status as a shell would. The program does not outlive Kapok. */
int process_run(Arena *arena, Process *process);
/* Shows what was captured. */
void process_replay(const Process *process);
/* The line of the captured errors that best says what went wrong. */
const char *process_complaint(Arena *arena, const Process *process);

/* Runs a program that shares Kapok's standard streams. */
int process_run_words(Arena *arena, StringList words);

/* Returns a floating value. */
typedef GVariant *IsolatedWork(void *data);

/* Does the work in a child process and returns its answer, which has the given type; or NULL, and
 * why. The caller must not have other threads. */
GVariant *process_isolate(Arena *arena, IsolatedWork *work, void *data, const char *type,
                          const char **failure);

/* Makes a child of `parent` end when its parent does. */
void process_bind_to_parent(int parent);

#endif
