/* Whole-program analysis at link time. */
#ifndef KAPOK_DRIVER_WHOLE_H
#define KAPOK_DRIVER_WHOLE_H

#include "driver/manifest.h"
#include "driver/survey.h"

Manifest whole_manifest(const Survey *survey);

/* Plans the parts together, and gives a substitute to each that gains. Every substitute is right
 * whether or not the others are used. Returns false if --strict forbids going on. */
bool whole_improve(Survey *survey, bool warns);

/* Puts on record why the parts are linked as they were compiled. */
void whole_give_up(Survey *survey, const char *reason);

#endif
