/* What `kapok explain --layouts` prints. */
#ifndef KAPOK_REPORT_LAYOUTS_H
#define KAPOK_REPORT_LAYOUTS_H

#include "program/layout.h"

/* For each unit of the program's trees: its arrays, and its statements whose operands are apart. */
GString *layouts_report(const Program *program, int processors);

/* The axes to draw; parallel ones for choice. `down` is NO_DIMENSION for a vector. */
void layouts_choose_axes(const Layout *root, int *down, int *across);

#endif
