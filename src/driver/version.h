#ifndef KAPOK_DRIVER_VERSION_H
#define KAPOK_DRIVER_VERSION_H

/* Caches are not shared between versions. The Makefile reads this line too. */
#define KAPOK_VERSION "0.1.0"

#endif
