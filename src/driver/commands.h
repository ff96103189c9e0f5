/* Each command takes the words that are not Kapok's own options, and returns the exit status. */
#ifndef KAPOK_DRIVER_COMMANDS_H
#define KAPOK_DRIVER_COMMANDS_H

#include "driver/loader.h"

/* The first word is the compiler. */
int command_wrap(Driver *driver, StringList words);
int command_translate(Driver *driver, StringList words);
int command_explain(Driver *driver, StringList words);
int command_check(Driver *driver, StringList words);
int command_verify(Driver *driver, StringList words);
int command_profile(Driver *driver, StringList words);
int command_config(Driver *driver, StringList words);

/* Reads files and compiler flags. NULL, after a message, if they are wrong usage. */
const Invocation *command_parse_files(Driver *driver, StringList words);

/* Loads the files as one program. Returns false if one cannot be read at all. */
bool command_load_files(Loader *loader, const Invocation *invocation);
/* The same for the files that have been added already. */
bool command_load(Loader *loader);

/* To a file, or to standard output if `path` is NULL. Returns false after a message. */
bool command_write(Text text, const char *path);

/* From the file to the text, as a unified diff. */
bool command_print_diff(Arena *arena, Text text, const char *path);

#endif
