/* CM Fortran programs name their headers by absolute path. Kapok has them in kapok/cm/. */
#ifndef KAPOK_SOURCE_CM_HEADERS_H
#define KAPOK_SOURCE_CM_HEADERS_H

#include "source/source.h"

/* The name under which to look for such a header on the include path; NULL for any other name. */
const char *cm_header_name(Arena *arena, const char *name);

/* The saved text, with an INCLUDE line for each #include of such a header, which the preprocessor
 * would not find. NULL if there is none. */
GString *cm_headers_convert(const SourceFile *source);

#endif
