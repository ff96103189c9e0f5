#include "driver/flags.h"

#include <fnmatch.h>
#include <stddef.h>
#include <string.h>

typedef enum Effect {
    EFFECT_NONE,
    EFFECT_SWITCH, /* sets a bool to `value`; -fno-... sets the opposite */
    EFFECT_INTEGER,
    EFFECT_NUMBER, /* the number that ends the flag; `value` if that is 0 or none */
} Effect;

typedef struct Flag {
    const char *pattern;
    Effect effect;
    size_t field;
    int value;
    bool changes_meaning;
} Flag;

#define SWITCH(member, value) EFFECT_SWITCH, offsetof(SourceOptions, member), value
#define INTEGER(member, value) EFFECT_INTEGER, offsetof(SourceOptions, member), value
#define NUMBER(member, otherwise) EFFECT_NUMBER, offsetof(SourceOptions, member), otherwise
#define NOTHING EFFECT_NONE, 0, 0

/* Every row that matches takes effect. */
static const Flag table[] = {
    {"-ffixed-form", INTEGER(form, FORM_FIXED), false},
    {"-ffree-form", INTEGER(form, FORM_FREE), false},
    {"-ffixed-line-length[-=]*", NUMBER(fixed_line_length, UNLIMITED), false},
    {"-ffree-line-length[-=]*", NUMBER(free_line_length, UNLIMITED), false},
    {"-cpp", INTEGER(preprocess, CHOICE_YES), false},
    {"-nocpp", INTEGER(preprocess, CHOICE_NO), false},
    {"-fpreprocessed", INTEGER(preprocess, CHOICE_NO), false},
    {"-fd-lines-as-code", INTEGER(d_lines_as_code, CHOICE_YES), false},
    {"-fd-lines-as-comments", INTEGER(d_lines_as_code, CHOICE_NO), false},
    {"-fbackslash", SWITCH(backslash, true), true},
    {"-fpad-source", SWITCH(no_pad_source, false), false},
    {"-fdec", SWITCH(dec, true), true},
    {"-fdec-structure", SWITCH(dec, true), false},
    {"-fopenmp", SWITCH(openmp, true), false},
    {"-fopenmp-simd", SWITCH(openmp_simd, true), false},
    {"-fopenacc", SWITCH(openacc, true), false},

    {"-fdefault-integer-8", INTEGER(default_integer, 8), true},
    {"-fdefault-real-*", NUMBER(default_real, 0), true},
    {"-fdefault-double-8", INTEGER(default_double, 8), true},
    {"-finteger-4-integer-8", INTEGER(integer_4, 8), true},
    {"-freal-4-real-*", NUMBER(real_4, 0), true},
    {"-freal-8-real-*", NUMBER(real_8, 0), true},
    {"-fimplicit-none", SWITCH(implicit_none, true), false},
    {"-std=f*", SWITCH(strict_standard, true), false},
    {"-std=f*", NUMBER(standard, 0), false},
    {"-std=[gl]*", SWITCH(strict_standard, false), false},
    {"-fall-intrinsics", SWITCH(all_intrinsics, true), false},

    {"-fautomatic", SWITCH(no_automatic, false), true},
    {"-frecursive", SWITCH(recursive, true), false},
    {"-falign-commons", SWITCH(no_align_commons, false), true},
    {"-fpack-derived", SWITCH(pack_derived, true), true},
    {"-fstack-arrays", SWITCH(stack_arrays, true), false},
    {"-fmax-stack-var-size=*", NUMBER(max_stack_var_size, 1), false},
    {"-fmax-stack-var-size=0", SWITCH(no_automatic, true), true},
    {"-finit-*", SWITCH(initializes_locals, true), true},
    {"-fcheck=*", SWITCH(checks_at_run_time, true), true},
    {"-fcheck=*all*", SWITCH(checks_recursion, true), false},
    {"-fcheck=*recursion*", SWITCH(checks_recursion, true), false},
    {"-fcheck=*no-recursion*", SWITCH(checks_recursion, false), false},
    {"-fbounds-check", SWITCH(checks_at_run_time, true), true},

    {"-funderscoring", SWITCH(no_underscoring, false), true},
    {"-fsecond-underscore", SWITCH(second_underscore, true), true},
    {"-ff2c", SWITCH(f2c, true), true},
    {"-ff2c", SWITCH(second_underscore, true), false},
    {"-ffast-math", SWITCH(associative_math, true), true},
    {"-funsafe-math-optimizations", SWITCH(associative_math, true), true},
    {"-fassociative-math", SWITCH(associative_math, true), true},
    {"-ffpe-trap=?*", SWITCH(traps_floating_point, true), false},
    {"-ffpe-trap=none", SWITCH(traps_floating_point, false), false},
    {"-O[0-9]*", NUMBER(optimization, 0), false},
    {"-O", INTEGER(optimization, 1), false},
    {"-Og", INTEGER(optimization, 1), false},
    {"-O[sz]", INTEGER(optimization, 2), false},
    {"-Ofast", INTEGER(optimization, 3), false},

    {"-m*", NOTHING, true},
    {"-ffp-contract=*", SWITCH(fuses_complex_unasked, false), true},
    {"-ffp-contract=off", SWITCH(fuses_complex_unasked, true), false},
    {"-fexcess-precision=*", NOTHING, true},
    {"-ffloat-store", NOTHING, true},
    {"-f*-math", NOTHING, true},
    {"-ffinite-math-only", NOTHING, true},
    {"-fsigned-zeros", NOTHING, true},
    {"-fsign-zero", NOTHING, true},
    {"-fsignaling-nans", NOTHING, true},
    {"-fprotect-parens", NOTHING, true},
    {"-fcx-*", NOTHING, true},
    {"-fwrapv", NOTHING, true},
    {"-ftrapv", NOTHING, true},
    {"-frealloc-lhs", NOTHING, true},
    {"-frange-check", NOTHING, true},
    {"-fshort-enums", NOTHING, true},
    {"-fexternal-blas", NOTHING, true},
    {"-finline-matmul-limit=*", NOTHING, true},
    {"-fdec-*", NOTHING, true},
    {"-fcoarray=*", NOTHING, true},
};

static int final_number(const char *flag, int otherwise)
{
    const char *digits = flag + strlen(flag);

    while (g_ascii_isdigit(digits[-1]))
        digits--;
    int number = (int)MIN(g_ascii_strtoull(digits, NULL, 10), G_MAXINT);
    return number ? number : otherwise;
}

static void apply_row(SourceOptions *options, const Flag *row, const char *flag, bool negated)
{
    void *field = (char *)options + row->field;

    if (row->effect == EFFECT_SWITCH)
        *(bool *)field = row->value != negated;
    else if (row->effect == EFFECT_INTEGER)
        *(int *)field = negated ? 0 : row->value;
    else if (row->effect == EFFECT_NUMBER)
        *(int *)field = negated ? 0 : final_number(flag, row->value);
}

/* `meanings` has, for each row, the flags that it matched. Their order matters only within one. */
static void apply(Arena *arena, SourceOptions *options, const char *flag, const char **meanings)
{
    bool negated = g_str_has_prefix(flag, "-fno-");
    const char *positive = negated ? arena_printf(arena, "-f%s", flag + strlen("-fno-")) : flag;

    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        if (fnmatch(table[i].pattern, positive, 0) != 0)
            continue;
        apply_row(options, &table[i], positive, negated);
        if (table[i].changes_meaning)
            meanings[i] = arena_printf(arena, "%s %s", meanings[i] ? meanings[i] : "", flag);
    }
}

/* -Ofast counts only as the last -O, and gives way to every explicit flag. */
static bool is_fast(StringList flags)
{
    bool fast = false;

    VEC_EACH (flag, flags)
        if (g_str_has_prefix(*flag, "-O"))
            fast = g_str_equal(*flag, "-Ofast");
    return fast;
}

SourceOptions *flags_interpret(Arena *arena, StringList flags, const Compiler *compiler)
{
    SourceOptions *options = ARENA_NEW(arena, SourceOptions);
    const char *meanings[G_N_ELEMENTS(table)] = {0};
    GString *meaning = g_string_new(NULL);

    /* flang has no limit on the lines of free form. */
    options->free_line_length = compiler->is_gnu ? 0 : UNLIMITED;
    if (is_fast(flags)) {
        apply(arena, options, "-ffast-math", meanings);
        apply(arena, options, "-fno-protect-parens", meanings);
        apply(arena, options, "-fstack-arrays", meanings);
    }
    VEC_EACH (flag, flags)
        apply(arena, options, *flag, meanings);
    if (options->default_real && !options->default_double)
        options->default_double = 16;
    options->vector_bytes = compiler->vector_bytes;
    options->vector_registers = compiler->vector_registers;
    options->first_cache = compiler->first_cache;
    options->second_cache = compiler->second_cache;
    options->fused_multiply_add = compiler->fused_multiply_add;
    /* Only from -O2 on does the compiler fuse a product with a sum. */
    bool fuses = options->fused_multiply_add && options->optimization >= 2;
    options->fuses_complex_unasked &= fuses;
    if (fuses)
        g_string_append(meaning, "fused");
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        g_string_append(meaning, meanings[i] ? meanings[i] : "");
    Text text = text_take(arena, meaning);
    options->meaning = text.length ? text.data : NULL;
    return options;
}

StringList flags_for_code(const Invocation *invocation, const Argument *source)
{
    StringList flags = {0};

    if (source->language && g_str_has_prefix(source->language, "f77"))
        words_add(invocation->arena, &flags, "-ffixed-form", NULL);
    words_append(invocation->arena, &flags, invocation_select(invocation, ROLE_CODE));
    return flags;
}

static void add_folders(const Invocation *invocation, const Compiler *compiler, StringList *folders)
{
    VEC_EACH (argument, invocation->arguments)
        if (argument->role == ROLE_SEARCH && g_str_has_prefix(argument->word, "-I"))
            VEC_PUSH(invocation->arena, folders, argument->value);
    VEC_EACH (argument, invocation->arguments)
        if (argument->role == ROLE_MODULE_FOLDER)
            VEC_PUSH(invocation->arena, folders, argument->value);
    words_append(invocation->arena, folders, compiler->include_folders);
    words_add(invocation->arena, folders, driver_own_path(invocation->arena, "include"), NULL);
}

static void add_decks(Arena *arena, const Settings *settings, SourceOptions *options)
{
    options->decks =
        settings->decks || settings->deck_libraries.count || settings->deck_flags.count;
    options->deck_flags = settings->deck_flags;
    words_append(arena, &options->deck_libraries, settings->deck_libraries);
    words_add(arena, &options->deck_libraries, driver_own_path(arena, "include/kapok/bos.deck"),
              NULL);
}

const SourceOptions *flags_for_source(Driver *driver, const Invocation *invocation,
                                      const Argument *source)
{
    Arena *arena = driver->arena;
    StringList flags = flags_for_code(invocation, source);
    const Compiler *compiler = compiler_ask(driver, invocation->compiler, flags);

    if (source->language)
        words_add(arena, &flags, strstr(source->language, "cpp") ? "-cpp" : "-nocpp", NULL);
    words_append(arena, &flags, invocation_select(invocation, ROLE_SEARCH));
    SourceOptions *options = flags_interpret(arena, flags, compiler);
    add_folders(invocation, compiler, &options->include_folders);
    add_decks(arena, &driver->settings, options);
    settings_apply_cm(&driver->settings, options);
    options->preprocessor = invocation_command(invocation, ROLE_CODE | ROLE_SEARCH);
    if (source->language)
        words_add(arena, &options->preprocessor, "-x", source->language, NULL);
    return options;
}
