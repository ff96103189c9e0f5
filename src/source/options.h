/* What the compiler's flags say about the meaning of a source file. All zeros is the default. */
#ifndef KAPOK_SOURCE_OPTIONS_H
#define KAPOK_SOURCE_OPTIONS_H

#include "base/arena.h"

#include <stdbool.h>

typedef enum SourceForm { FORM_BY_SUFFIX, FORM_FIXED, FORM_FREE } SourceForm;
typedef enum Choice { CHOICE_DEFAULT, CHOICE_NO, CHOICE_YES } Choice;

/* Where CM Fortran keeps an array. HOME_INITIALIZED is HOME_CM with a copy for DATA. */
typedef enum Home { HOME_BY_USE, HOME_FRONT_END, HOME_CM, HOME_INITIALIZED } Home;

enum { UNLIMITED = -1 };

typedef struct SourceOptions {
    /* Reading */
    SourceForm form;
    int fixed_line_length, free_line_length; /* 0: 72 and 132; or UNLIMITED */
    Choice preprocess;                       /* -cpp, -nocpp; by default the suffix decides */
    Choice d_lines_as_code;
    StringList preprocessor; /* the command, with its flags, to which "-E FILE" is added */
    StringList include_folders;
    bool backslash, no_pad_source, dec, openmp, openmp_simd, openacc;
    bool decks; /* lines such as "*CA NAME" are HISTORIAN's directives, not comments */
    StringList deck_libraries, deck_flags;

    /* Types: the kind that each default or written kind becomes; 0 leaves it alone. */
    int default_integer, default_real, default_double;
    int integer_4, real_4, real_8;
    bool implicit_none, strict_standard, all_intrinsics;
    int standard; /* under strict_standard: 95, 2003, ...; 0 for the latest */

    /* Storage */
    bool no_automatic, recursive, no_align_commons, pack_derived, stack_arrays;
    int max_stack_var_size; /* bytes; 0: the compiler's default */
    bool initializes_locals, checks_recursion, checks_at_run_time;

    /* CM Fortran */
    bool cm_fortran;       /* the dialect is read, whatever the suffix */
    bool cm_shift_order;   /* CSHIFT and EOSHIFT take DIM before SHIFT */
    bool cm_no_directives; /* CMF$ lines are comments */
    Home cm_common_home;   /* of COMMON arrays that no directive places; 0: HOME_CM */
    int cm_vector_length;  /* to which subgrids are padded; 0: none */

    /* Code */
    bool no_underscoring, second_underscore, f2c;
    bool associative_math, traps_floating_point;
    int optimization;     /* -O level */
    int vector_bytes;     /* widest vector of the target; 0: 16 */
    int vector_registers; /* 0: 16 */
    bool fused_multiply_add;
    /* gfortran 12 fuses the complex products in whatever loops it vectorizes, even under
     * -ffp-contract=off. To get the same bits as it does, such loops must keep their shape. */
    bool fuses_complex_unasked;
    int first_cache, second_cache; /* kilobytes for each core's data; 0 if not known */

    /* The flags that change what a statement computes, in a canonical order. A routine may be
     * copied into another file only if theirs are equal. NULL when there are none. */
    const char *meaning;
} SourceOptions;

#endif
