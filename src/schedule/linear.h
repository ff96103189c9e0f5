/* Affine forms over the indices of a statement and the parameters of its nest. */
#ifndef KAPOK_SCHEDULE_LINEAR_H
#define KAPOK_SCHEDULE_LINEAR_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* A window is a range of some coordinate that a generated loop moves along. Its two ends are the
 * first parameters; values of the user's program follow them. */
enum {
    MAX_DEPTH = 6,
    MAX_WINDOWS = 8,
    FIRST_GIVEN = 2 * MAX_WINDOWS,
    MAX_PARAMETERS = FIRST_GIVEN + 16,
};

typedef struct Linear {
    int64_t constant;
    int64_t index[MAX_DEPTH]; /* by level, which is a loop's depth less one */
    int64_t parameter[MAX_PARAMETERS];
} Linear;
typedef VEC(Linear) LinearList;

Linear linear_constant(int64_t constant);
Linear linear_index(int level);
Linear linear_parameter(int number);
Linear linear_window_low(int window);
Linear linear_window_high(int window);

/* left + factor * right */
Linear linear_add(Linear left, int64_t factor, Linear right);
/* The form that is not negative when left + gap <= right. */
Linear linear_at_most(Linear left, int64_t gap, Linear right);
Linear linear_substitute(Linear form, int level, Linear replacement);

bool linear_equal(const Linear *left, const Linear *right);
bool linear_is_constant(const Linear *form);
/* Bit l is set if the index of level l occurs. */
unsigned linear_levels(const Linear *form);

/* The name of a parameter in generated code. */
const char *linear_parameter_name(Arena *arena, int number);
/* A Fortran expression of kind 8. `indices` are primaries, and may be NULL if none occurs. */
const char *linear_text(Arena *arena, const Linear *form, const char *const *indices);
/* MIN or MAX of the distinct texts, of which there is at least one. */
const char *linear_extreme(Arena *arena, const char *function, const StringList *texts);

#endif
