/* The front end and the parallel machine share their memory, so a transfer is a copy. */
#include "cmf/cmf.h"

#include <string.h>

#define DEFINE_COPY(code, bytes)                                                  \
    CMF_COPY(code)                                                                \
    {                                                                             \
        memmove(destination, source, cmf_element_count(rank, extents) * (bytes)); \
    }

CMF_EACH_COPY(DEFINE_COPY)
