#include "driver/settings.h"

#include "driver/driver.h"
#include "program/geometry.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

enum { USAGE_WIDTH = 19 };

typedef enum ValueKind { VALUE_NONE, VALUE_NUMBER, VALUE_WORD, VALUE_LIST } ValueKind;

typedef struct Option {
    const char *name, *value_name;
    OptionGroup group;
    ValueKind kind;
    size_t field;
    int64_t greatest;
    const char *help;
} Option;

#define SWITCH(member) VALUE_NONE, offsetof(Settings, member), 0
#define NUMBER(member, greatest) VALUE_NUMBER, offsetof(Settings, member), greatest
#define WORD(member) VALUE_WORD, offsetof(Settings, member), 0
#define LIST(member) VALUE_LIST, offsetof(Settings, member), 0

static const Option options[] = {
    {"--roundoff", "0|1", OPTIONS_GENERAL, NUMBER(roundoff, 1),
     "1 lets sums and products be regrouped, in a fixed order"},
    {"--blas", NULL, OPTIONS_GENERAL, SWITCH(blas),
     "with --roundoff=1, matrix products call the BLAS"},
    {"--min-work", "N", OPTIONS_GENERAL, NUMBER(min_work, INT64_MAX),
     "least work worth a team; 0 forks wherever that is safe"},
    {"--strict", NULL, OPTIONS_GENERAL, SWITCH(strict), "fail instead of falling back"},
    {"--check-assertions", NULL, OPTIONS_GENERAL, SWITCH(check_assertions),
     "make the program test what its directives say"},
    {"--verbose", NULL, OPTIONS_GENERAL, SWITCH(verbose), "say what is rebuilt or left, and why"},
    {"--compiler", "NAME", OPTIONS_GENERAL, WORD(compiler),
     "the compiler, where none is named; gfortran by default"},
    {"--decks", NULL, OPTIONS_GENERAL, SWITCH(decks), "obey HISTORIAN's directives, such as *CA"},
    {"--deck-library", "FILE", OPTIONS_GENERAL, LIST(deck_libraries),
     "take common decks from FILE; implies --decks"},
    {"--deck-define", "FLAG", OPTIONS_GENERAL, LIST(deck_flags), "as *DF FLAG; implies --decks"},
    {"--cm-fortran", NULL, OPTIONS_GENERAL, SWITCH(cm_fortran),
     "read CM Fortran, as in .fcm files"},
    {"--cm-shift-order", NULL, OPTIONS_GENERAL, SWITCH(cm_shift_order),
     "in CM Fortran, CSHIFT and EOSHIFT take DIM before SHIFT"},
    {"--cm-nodirective", NULL, OPTIONS_GENERAL, SWITCH(cm_nodirective),
     "take CMF$ lines for comments"},
    {"--cm-fecommon", NULL, OPTIONS_GENERAL, SWITCH(cm_fecommon),
     "as CMF$ COMMON FEONLY, where no directive says"},
    {"--cm-initialized", NULL, OPTIONS_GENERAL, SWITCH(cm_common_initialized),
     "as CMF$ COMMON INITIALIZED, where no directive says"},
    {"--cm-padding", "N", OPTIONS_GENERAL, NUMBER(cm_padding, 64),
     "pad subgrids to vectors of N elements, up to 64"},
    {"--suggest", NULL, OPTIONS_EXPLAIN, SWITCH(suggest),
     "give the directives that would lift each serial loop"},
    {"--layouts", NULL, OPTIONS_EXPLAIN, SWITCH(layouts), "say where arrays lie, instead"},
    {"--projections", "DIR", OPTIONS_EXPLAIN, WORD(projections),
     "write the space-time maps of restructured nests into DIR"},
    {"--processors", "N", OPTIONS_EXPLAIN, NUMBER(processors, MAX_PROCESSORS),
     "the processors that --layouts assumes; 4 by default"},
    {"--annotate-only", NULL, OPTIONS_ANNOTATE, SWITCH(annotate_only),
     "only add OpenMP directives; no runtime is needed"},
    {"-o", "FILE", OPTIONS_OUTPUT, WORD(output), "write to FILE, not to standard output"},
    {"-d", "DIR", OPTIONS_TRANSLATE, WORD(output_folder), "write each file into DIR"},
    {"--diff", NULL, OPTIONS_TRANSLATE | OPTIONS_CHECK, SWITCH(diff),
     "print the changes as a unified diff"},
    {"--in-place", NULL, OPTIONS_TRANSLATE, SWITCH(in_place), "replace each file"},
    {"--format", "text|json|html", OPTIONS_FORMAT, WORD(format), "the form of the report"},
    {"--format", "text|json|sarif|github", OPTIONS_CHECK, WORD(format), "the form of the report"},
    {"--fix", NULL, OPTIONS_CHECK, SWITCH(fix), "add missing clauses to the files"},
    {"--select", "RULE,...", OPTIONS_CHECK, LIST(select), "apply only these rules or families"},
    {"--ignore", "RULE,...", OPTIONS_CHECK, LIST(ignore), "leave out these rules or families"},
    {"-Werror", NULL, OPTIONS_CHECK, SWITCH(warnings_are_errors), "make warnings errors"},
    {"--fflags", NULL, OPTIONS_CONFIG, SWITCH(fflags), "print the flags for compiling"},
    {"--libs", NULL, OPTIONS_CONFIG, SWITCH(libs), "print the flags for linking"},
    {"--build", "COMMAND", OPTIONS_TRIAL, WORD(build), "the shell command that builds the program"},
    {"--run", "COMMAND", OPTIONS_TRIAL, WORD(run),
     "the shell command that runs it; $PROGRAM is made of the files"},
    {"--input", "FILE", OPTIONS_TRIAL, WORD(input), "its standard input"},
    {"--compare", "FILE", OPTIONS_VERIFY, LIST(compare), "compare this file too; may be repeated"},
    {"--ignore", "REGEX", OPTIONS_VERIFY, LIST(ignore),
     "leave out lines that match; may be repeated"},
    {"--tolerance", "X", OPTIONS_VERIFY, WORD(tolerance),
     "let real numbers differ by this fraction"},
    {"--threads", "N,...", OPTIONS_VERIFY, WORD(threads), "the numbers of threads to try"},
    {"--threads", "N", OPTIONS_PROFILE, WORD(threads),
     "the number of threads; by default, of cores"},
    {"--top", "N", OPTIONS_PROFILE, NUMBER(top, G_MAXINT),
     "list so many loops, 12 by default; 0 for all"},
    {"--version", NULL, OPTIONS_GENERAL | OPTIONS_CONFIG, SWITCH(version), "print Kapok's version"},
    {"--help", NULL, ~0, SWITCH(help), "print this summary"},
};

static bool is_long(const char *word)
{
    return g_str_has_prefix(word, "--");
}

static const Option *find_option(OptionGroup groups, const char *word)
{
    size_t length = is_long(word) ? strcspn(word, "=") : strlen(word);

    for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++)
        if (option->group & groups && strncmp(option->name, word, length) == 0 &&
            !option->name[length])
            return option;
    return NULL;
}

/* Returns whether the option can have that value. */
static bool store(Settings *settings, Arena *arena, const Option *option, const char *value)
{
    void *field = (char *)settings + option->field;

    switch (option->kind) {
    case VALUE_NONE:
        *(bool *)field = true;
        return !value;
    case VALUE_NUMBER:
        return value && g_ascii_string_to_signed(value, 10, 0, option->greatest, field, NULL);
    case VALUE_WORD:
        *(const char **)field = value;
        return value && *value;
    case VALUE_LIST:
        words_add(arena, field, value, NULL);
        return value && *value;
    }
    return false;
}

/* Reads the option at `*index`, and moves on to its value if that is a word of its own. */
static bool take_option(Settings *settings, Arena *arena, const Option *option, StringList words,
                        int *index)
{
    const char *equals = strchr(words.items[*index], '=');
    const char *value = equals ? equals + 1 : NULL;

    if (!value && option->kind != VALUE_NONE && *index + 1 < words.count)
        value = words.items[++*index];
    if (store(settings, arena, option, value))
        return true;
    driver_fail(STATUS_USAGE, "%s takes %s", option->name,
                option->value_name ? option->value_name : "no value");
    return false;
}

/* After "--", a file may have a name that would pass for an option. */
static const char *as_operand(Arena *arena, const char *word, bool is_command)
{
    return !is_command && (*word == '-' || *word == '@') ? arena_printf(arena, "./%s", word) : word;
}

bool settings_parse(Settings *settings, Arena *arena, OptionGroup groups, bool stops_at_operand,
                    StringList words, StringList *others)
{
    bool ended = false;

    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const Option *option = ended ? NULL : find_option(groups, word);
        if (option && !take_option(settings, arena, option, words, &i))
            return false;
        if (option)
            continue;
        if (!ended && g_str_equal(word, "--")) {
            while (++i < words.count)
                VEC_PUSH(arena, others, as_operand(arena, words.items[i], stops_at_operand));
            break;
        }
        if (!ended && is_long(word)) {
            driver_fail(STATUS_USAGE, "unknown option %s; try --help", word);
            return false;
        }
        ended |= stops_at_operand && word[0] != '-';
        VEC_PUSH(arena, others, word);
    }
    return true;
}

bool settings_init(Settings *settings, Arena *arena, StringList *others)
{
    g_autofree char *flags = g_strdup(g_getenv("KAPOK_FLAGS"));
    g_auto(GStrv) parts = NULL;
    g_autoptr(GError) error = NULL;
    StringList words = {0};

    *settings = (Settings){.min_work = MIN_WORK_DEFAULT,
                           .compiler = "gfortran",
                           .format = "text",
                           .processors = 4,
                           .top = 12};
    if (!flags || !*g_strstrip(flags))
        return true;
    if (!g_shell_parse_argv(flags, NULL, &parts, &error)) {
        driver_fail(STATUS_USAGE, "KAPOK_FLAGS: %s", error->message);
        return false;
    }
    for (char **part = parts; *part; part++)
        VEC_PUSH(arena, &words, arena_strdup(arena, *part));
    return settings_parse(settings, arena, OPTIONS_GENERAL, false, words, others);
}

/* The values that an option has been given; an empty one for a switch that is on. */
static StringList option_values(const Settings *settings, Arena *arena, const Option *option)
{
    const void *field = (const char *)settings + option->field;
    StringList values = {0};

    if (option->kind == VALUE_LIST)
        return *(const StringList *)field;
    if (option->kind == VALUE_WORD)
        words_add(arena, &values, *(const char *const *)field, NULL);
    else if (option->kind == VALUE_NUMBER && *(const int64_t *)field >= 0)
        words_add(arena, &values, arena_printf(arena, "%" PRId64, *(const int64_t *)field), NULL);
    else if (option->kind == VALUE_NONE && *(const bool *)field)
        words_add(arena, &values, "", NULL);
    return values;
}

const char *settings_spell(const Settings *settings, Arena *arena)
{
    GString *text = g_string_new(NULL);

    for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
        StringList values = option->group == OPTIONS_GENERAL
                                ? option_values(settings, arena, option)
                                : (StringList){0};
        VEC_EACH (value, values) {
            g_string_append_printf(text, " %s", option->name);
            if (**value)
                g_string_append_printf(text, "=%s", string_take(arena, g_shell_quote(*value)));
        }
    }
    return text_take(arena, text).data;
}

void settings_print_help(OptionGroup groups)
{
    for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
        const char *joint = is_long(option->name) ? "=" : " ";
        g_autofree char *usage = g_strjoin(joint, option->name, option->value_name, NULL);
        if (!(option->group & groups) ||
            (option->group & OPTIONS_GENERAL) != (groups & OPTIONS_GENERAL))
            continue;
        if (strlen(usage) > USAGE_WIDTH)
            printf("  %s\n  %*s %s\n", usage, USAGE_WIDTH, "", option->help);
        else
            printf("  %-*s %s\n", USAGE_WIDTH, usage, option->help);
    }
}

void settings_apply_cm(const Settings *settings, SourceOptions *source)
{
    source->cm_fortran = settings->cm_fortran;
    source->cm_shift_order = settings->cm_shift_order;
    source->cm_no_directives = settings->cm_nodirective;
    source->cm_vector_length = (int)settings->cm_padding;
    source->cm_common_home = settings->cm_fecommon             ? HOME_FRONT_END
                             : settings->cm_common_initialized ? HOME_INITIALIZED
                                                               : HOME_CM;
}

PlanOptions settings_plan_options(const Settings *settings)
{
    return (PlanOptions){.roundoff = (int)settings->roundoff,
                         .min_work = settings->min_work,
                         .calls_blas = settings->blas,
                         .annotate_only = settings->annotate_only};
}
