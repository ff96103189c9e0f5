/* Whether the value of a variable can still be read, anywhere in the program. */
#ifndef KAPOK_ANALYSIS_LIVENESS_H
#define KAPOK_ANALYSIS_LIVENESS_H

#include "analysis/analysis.h"

/* After the statement, and everything inside it, has run to its normal end. */
bool live_after(Analysis *analysis, const Unit *unit, const Stmt *stmt, const Symbol *symbol);

/* Whether a call of the routine may read the value that the variable had before the call. */
bool live_on_entry(Analysis *analysis, const Unit *unit, const Symbol *symbol);

#endif
