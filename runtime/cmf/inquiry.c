#include "bank/units.h"
#include "cmf/cmf.h"

#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { OUTPUT_UNIT = 6 };

int32_t cmf_number_of_processors_(void)
{
    return omp_get_max_threads();
}

void kapok_cmf_describe_(const char *name, const char *layout, const int64_t *rank,
                         const int64_t *extents, size_t name_length, size_t layout_length)
{
    char *line = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&line, &length);

    if (!stream)
        return;
    fprintf(stream, "%.*s: shape ", (int)name_length, name);
    for (int64_t i = 0; i < *rank; i++)
        fprintf(stream, "%s%" PRId64, i ? " x " : "", extents[i]);
    fprintf(stream, ", layout %.*s", (int)layout_length, layout);
    if (fclose(stream) == 0)
        kapok_unit_print(OUTPUT_UNIT, line, (int32_t)length);
    free(line);
}
