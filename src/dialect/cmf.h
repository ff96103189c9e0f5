/* CM Fortran as plain Fortran. Each step returns the new text of a resolved file, or NULL if it
 * has nothing to do; the program is read again before the next. */
#ifndef KAPOK_DIALECT_CMF_H
#define KAPOK_DIALECT_CMF_H

#include "program/program.h"

/* Puts the text of included files in place of their INCLUDE lines, so that it can be edited. */
GString *cmf_inline_includes(const Tree *tree, Diagnostics *diagnostics);

/* Attributes, constructors, DO TIMES and intrinsics. */
GString *cmf_lower_syntax(const Tree *tree, Diagnostics *diagnostics);

/* Calls of the library that depend on the type and shape of their arguments. */
GString *cmf_lower_library(const Tree *tree, Diagnostics *diagnostics);

/* An external procedure with an assumed-shape dummy gets a name that encodes its arguments, so a
 * caller that has not been given its interface cannot be linked with it. */
GString *cmf_rename_procedures(const Tree *tree, Diagnostics *diagnostics);
bool cmf_has_renamed(const Program *program);

/* Gives callers, in any dialect, the interface and the name of such procedures. */
GString *cmf_supply_interfaces(const Tree *tree, Diagnostics *diagnostics);

/* The file of such a procedure also defines a subroutine of the old name with this suffix. By it
 * the linker can be made to take that file from an archive. */
#define CMF_ANCHOR_SUFFIX "_cm_anchor"

#endif
