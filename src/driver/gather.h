/* Finds the sources that files, folders and compilation databases name. */
#ifndef KAPOK_DRIVER_GATHER_H
#define KAPOK_DRIVER_GATHER_H

#include "driver/loader.h"

/* Adds each once, all under -fopenmp if one of them has OpenMP. False after a message. */
bool gather_sources(Loader *loader, const Invocation *invocation);

#endif
