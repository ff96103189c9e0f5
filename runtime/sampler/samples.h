/* What the sampler writes for `kapok profile`: a file of records for each process. */
#ifndef KAPOK_RUNTIME_SAMPLES_H
#define KAPOK_RUNTIME_SAMPLES_H

#include <stdint.h>

/* Names the folder for those files. */
#define SAMPLES_VARIABLE "KAPOK_SAMPLES"

typedef enum SampleKind {
    /* `value` is where it was loaded, and its path follows. It starts a new list of modules. */
    SAMPLE_PROGRAM,
    SAMPLE_LIBRARY, /* the same for a further module */
    /* `value` is in nanoseconds. Return addresses follow, the innermost first. */
    SAMPLE_STACK,
} SampleKind;

typedef struct SampleHeader {
    uint32_t kind;
    uint32_t length; /* of what follows, in bytes */
    uint64_t value;
} SampleHeader;

#endif
