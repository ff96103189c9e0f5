/* Reads what the sampler wrote, and finds the user's lines for its addresses. */
#ifndef KAPOK_DRIVER_SAMPLES_H
#define KAPOK_DRIVER_SAMPLES_H

#include "driver/trial.h"
#include "report/profile.h"

/* Adds to `built` the programs and libraries that ran, and that the side had built. */
SampledRun samples_read(const Trial *trial, const Side *side, const Outcome *outcome,
                        StringList *built);

#endif
