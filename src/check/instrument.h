/* --check-assertions: makes a program test what its directives say. */
#ifndef KAPOK_CHECK_INSTRUMENT_H
#define KAPOK_CHECK_INSTRUMENT_H

#include "analysis/analysis.h"

/* The file with tests in its loops, which then stay serial; NULL if it needs none. The text has
 * line markers. Loops that cannot be given tests draw a warning. */
GString *instrument_file(Analysis *analysis, const Tree *tree, Diagnostics *diagnostics);

#endif
