/* The lists of intrinsic procedures. Each ends with a NULL name. */
#ifndef KAPOK_PROGRAM_INTRINSIC_TABLE_H
#define KAPOK_PROGRAM_INTRINSIC_TABLE_H

#include "program/intrinsic.h"

const Intrinsic *intrinsic_procedures(void);
const Intrinsic *intrinsic_module_procedures(void);

#endif
