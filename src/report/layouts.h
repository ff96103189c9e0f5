/* What `kapok explain --layouts` prints. */
#ifndef KAPOK_REPORT_LAYOUTS_H
#define KAPOK_REPORT_LAYOUTS_H

#include "program/program.h"

/* For each unit of the program's trees: its arrays, and its statements whose operands are apart. */
GString *layouts_report(const Program *program, int processors);

#endif
