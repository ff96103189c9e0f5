/* The text of a file with its plan applied. */
#ifndef KAPOK_EMIT_EMIT_H
#define KAPOK_EMIT_EMIT_H

#include "plan/plan.h"

/* The comment above the routines of a loop starts so, and goes on with the line. */
#define EMIT_HEADING "Written by Kapok for line "

/* Returns NULL if the plan changes nothing. With `edits_saved_text` the result is the file as
 * saved plus Kapok's lines. Without, it is SourceFile.text plus those lines, with line markers
 * that make the compiler name the user's own files and lines; it must not be preprocessed again.
 * Either is compiled with the user's own flags; only `annotate_only` needs -fopenmp. */
GString *emit_file(const FilePlan *plan);

/* The linker names of the runtime that emitted code may use, ending with NULL. The code runs its
 * original loops if they are weak and undefined. */
const char *const *emit_runtime_symbols(const SourceOptions *options);

#endif
