/* The makeup of a linked program, kept so that it can be explained later. */
#ifndef KAPOK_DRIVER_MANIFEST_H
#define KAPOK_DRIVER_MANIFEST_H

#include "driver/loader.h"

typedef struct Manifest {
    VEC(Product) products;
    StringList foreign; /* symbols */
    bool closed;
} Manifest;

/* The value is floating. */
GVariant *manifest_to_variant(const Manifest *manifest);

void manifest_store(Driver *driver, const Manifest *manifest, Text linked);
/* That of an executable, shared library or object. NULL if the wrapper did not make the file. */
Manifest *manifest_find(Driver *driver, Text file);

/* Loads the program, and returns the input of each product. A product that is foreign has none.
 * Nor has one whose record is gone: it is given a failure, and the program stays open. */
Input **manifest_load(Manifest *manifest, Loader *loader);

#endif
