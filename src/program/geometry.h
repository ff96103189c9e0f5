/* How an array with a layout is divided among a number of processors. */
#ifndef KAPOK_PROGRAM_GEOMETRY_H
#define KAPOK_PROGRAM_GEOMETRY_H

#include "program/layout.h"

enum { MAX_PROCESSORS = 1 << 20 };

typedef struct Machine {
    int processors;    /* from 1 to MAX_PROCESSORS */
    int vector_length; /* a subgrid's parallel elements are a multiple of it; 0 or 1 for none */
} Machine;

typedef struct GeometryAxis {
    int64_t extent;     /* of the root array */
    int64_t block;      /* positions in each processor */
    int64_t processors; /* along this axis */
    int64_t stride;     /* between the numbers of neighbouring processors */
} GeometryAxis;

typedef struct Geometry {
    int rank;
    GeometryAxis axes[MAX_RANK];
    int64_t processors; /* a detailed layout chooses its own number */
    int64_t subgrid;    /* positions in each processor */
    int64_t padding;    /* positions that hold no element of the root array */
} Geometry;

/* The geometry with the least padding; among those, the one with the least weighted surface
 * between blocks; among those, the one that cuts later axes. False if the extents, the layout or a
 * value in it is known only at run time. */
bool geometry_of(const Layout *layout, Machine machine, Geometry *geometry);

/* The processor that holds the element at those positions, one for each axis. */
int64_t geometry_owner(const Geometry *geometry, const int64_t *positions);

#endif
