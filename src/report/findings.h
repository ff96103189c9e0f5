/* The reports of kapok check. */
#ifndef KAPOK_REPORT_FINDINGS_H
#define KAPOK_REPORT_FINDINGS_H

#include "check/check.h"

typedef struct FindingsReport {
    FindingList findings;
    const char *version; /* of Kapok */
    bool coloured;
} FindingsReport;

typedef GString *FindingsFormat(const FindingsReport *report);

/* NULL if no format has that name. */
FindingsFormat *findings_format(const char *name);

FindingsFormat findings_as_sarif;

#endif
