/* Kapok's own options. */
#ifndef KAPOK_DRIVER_SETTINGS_H
#define KAPOK_DRIVER_SETTINGS_H

#include "plan/plan.h"

/* A command takes the options of some of these groups. */
typedef enum OptionGroup {
    OPTIONS_GENERAL = 1 << 0, /* the only ones that KAPOK_FLAGS may hold */
    OPTIONS_ANNOTATE = 1 << 1,
    OPTIONS_TRANSLATE = 1 << 2,
    OPTIONS_OUTPUT = 1 << 3,
    OPTIONS_FORMAT = 1 << 4,
    OPTIONS_EXPLAIN = 1 << 5,
    OPTIONS_CONFIG = 1 << 6,
    OPTIONS_VERIFY = 1 << 7,
    OPTIONS_CHECK = 1 << 8,
    OPTIONS_TRIAL = 1 << 9,
    OPTIONS_PROFILE = 1 << 10,
} OptionGroup;

typedef struct Settings {
    int64_t roundoff, min_work;
    bool blas;
    bool strict, verbose, annotate_only, help, version;
    bool decks;
    StringList deck_libraries, deck_flags;
    bool cm_fortran, cm_shift_order, cm_nodirective, cm_fecommon, cm_common_initialized, layouts;
    int64_t cm_padding, processors, top;
    const char *compiler;
    const char *output, *output_folder, *projections;
    bool diff, in_place, suggest;
    const char *format;
    bool fflags, libs;
    const char *build, *run, *input, *tolerance, *threads;
    StringList compare, ignore;
    StringList select;
    bool check_assertions, fix, warnings_are_errors;
} Settings;

/* Sets the defaults and reads KAPOK_FLAGS. The compiler's flags in it are added to `others`.
 * Returns false after reporting wrong usage, as does the next function. */
bool settings_init(Settings *settings, Arena *arena, StringList *others);

/* Takes the options of those groups from `words`, and adds the rest to `others`. With
 * `stops_at_operand`, everything from the first word that is no option is the rest. */
bool settings_parse(Settings *settings, Arena *arena, OptionGroup groups, bool stops_at_operand,
                    StringList words, StringList *others);

/* The general options as KAPOK_FLAGS would give them. */
const char *settings_spell(const Settings *settings, Arena *arena);

/* Prints the general options if they are among the groups, and else only the others. */
void settings_print_help(OptionGroup groups);

void settings_apply_cm(const Settings *settings, SourceOptions *source);
PlanOptions settings_plan_options(const Settings *settings);

#endif
