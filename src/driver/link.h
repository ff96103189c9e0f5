/* The wrapper's link, with any sources on its line. */
#ifndef KAPOK_DRIVER_LINK_H
#define KAPOK_DRIVER_LINK_H

#include "driver/driver.h"
#include "driver/invocation.h"

/* Returns the exit status. */
int link_run(Driver *driver, const Invocation *invocation);

#endif
