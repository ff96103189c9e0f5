/* The space-time maps of restructured nests, in the files that LooPo defines. */
#ifndef KAPOK_REPORT_PROJECTIONS_H
#define KAPOK_REPORT_PROJECTIONS_H

#include "report/explanation.h"

/* Adds the .timedim, .procdim, .pardim and .json files of each such nest in the plan. */
void projections_add(Explanation *explanation, const FilePlan *plan);

#endif
