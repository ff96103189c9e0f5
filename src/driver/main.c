/* Picks the command. */
#include "driver/commands.h"
#include "driver/version.h"

#include <errno.h>
#include <malloc.h>

typedef struct Command {
    const char *name, *operands, *summary;
    OptionGroup groups;
    int (*run)(Driver *driver, StringList words);
} Command;

static const Command commands[] = {
    {"translate", "FILE...", "write the sources with their parallel loops",
     OPTIONS_GENERAL | OPTIONS_ANNOTATE | OPTIONS_OUTPUT | OPTIONS_TRANSLATE, command_translate},
    {"explain", "FILE... | PROGRAM", "say what becomes of each loop, and why",
     OPTIONS_GENERAL | OPTIONS_ANNOTATE | OPTIONS_OUTPUT | OPTIONS_FORMAT | OPTIONS_EXPLAIN,
     command_explain},
    {"check", "FILE... | FOLDER... | compile_commands.json", "prove directives wrong",
     OPTIONS_GENERAL | OPTIONS_OUTPUT | OPTIONS_CHECK, command_check},
    {"verify", "FILE... | --build=COMMAND --run=COMMAND",
     "build and run both ways; compare results and times",
     OPTIONS_GENERAL | OPTIONS_TRIAL | OPTIONS_VERIFY, command_verify},
    {"profile", "FILE... | --build=COMMAND --run=COMMAND",
     "rank loops by time, and say what is left to gain",
     OPTIONS_GENERAL | OPTIONS_OUTPUT | OPTIONS_FORMAT | OPTIONS_TRIAL | OPTIONS_PROFILE,
     command_profile},
    {"config", "--fflags | --libs", "print what translated output needs to compile or link",
     OPTIONS_CONFIG, command_config},
};

static void print_overview(void)
{
    puts("usage: kapok [OPTIONS] COMPILER ARGS...\n"
         "       kapok-gfortran ARGS...\n"
         "       kapok COMMAND [OPTIONS] ...\n\n"
         "Compiles and links as COMPILER would, with loops running on every core.\n\n"
         "Commands (each has its own --help):");
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        printf("  %-18s %s\n", command->name, command->summary);
    puts("\nOptions (also read from KAPOK_FLAGS):");
    settings_print_help(OPTIONS_GENERAL);
}

static void print_command_help(const Command *command)
{
    printf("usage: kapok %s [OPTIONS] %s\n\n%c%s.\n\nOptions:\n", command->name, command->operands,
           g_ascii_toupper(command->summary[0]), command->summary + 1);
    settings_print_help(command->groups & ~OPTIONS_GENERAL);
    if (!(command->groups & OPTIONS_GENERAL))
        return;
    puts("\nGeneral options:");
    settings_print_help(OPTIONS_GENERAL);
    puts("\n-I, -D, -ffixed-form and the compiler's other flags mean what they do in gfortran.");
}

/* Prints the help or the version if one is asked for, and returns whether it was. */
static bool inform(const Settings *settings, const Command *command)
{
    if (settings->help && command)
        print_command_help(command);
    else if (settings->help)
        print_overview();
    else if (settings->version)
        puts("kapok " KAPOK_VERSION);
    return settings->help || settings->version;
}

static int run_command(Driver *driver, const Command *command, StringList flags, StringList words)
{
    StringList operands = command->groups & OPTIONS_GENERAL ? flags : (StringList){0};

    if (!settings_parse(&driver->settings, driver->arena, command->groups, false, words, &operands))
        return STATUS_USAGE;
    driver->settings.help |= words_contain(operands, "-h");
    return inform(&driver->settings, command) ? STATUS_DONE : command->run(driver, operands);
}

/* The compiler's flags among Kapok's options go to the compiler too, so that both agree. */
static int run_compiler(Driver *driver, const char *compiler, StringList flags, StringList words)
{
    g_autofree char *first = g_find_program_in_path(compiler);
    const char *found = compiler_find(driver->arena, compiler);
    StringList all = {0};

    if (!found)
        return driver_fail(STATUS_USAGE, "%s is neither a command nor a compiler; try --help",
                           compiler);
    words_add(driver->arena, &all, g_strcmp0(found, first) == 0 ? compiler : found, NULL);
    words_append(driver->arena, &all, flags);
    words_append(driver->arena, &all, words);
    return command_wrap(driver, all);
}

static int dispatch(Driver *driver, const char *invoked_as, StringList words)
{
    StringList flags = {0}, rest = {0};
    int first = 0;

    if (!settings_init(&driver->settings, driver->arena, &flags))
        return STATUS_USAGE;
    if (strstr(path_name(invoked_as), "gfortran")) {
        /* An MPI wrapper named by --compiler may call Kapok by this name again. */
        g_unsetenv("KAPOK_FLAGS");
        return run_compiler(driver, driver->settings.compiler, flags, words);
    }
    if (!settings_parse(&driver->settings, driver->arena, OPTIONS_GENERAL, true, words, &rest))
        return STATUS_USAGE;
    for (; first < rest.count && rest.items[first][0] == '-'; first++)
        VEC_PUSH(driver->arena, &flags, rest.items[first]);
    if (first == rest.count) {
        driver->settings.help |= words_contain(flags, "-h");
        return inform(&driver->settings, NULL)
                   ? STATUS_DONE
                   : driver_fail(STATUS_USAGE, "no command or compiler named; try --help");
    }
    StringList after = {rest.items + first + 1, rest.count - first - 1, 0};
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        if (g_str_equal(command->name, rest.items[first]))
            return run_command(driver, command, flags, after);
    return inform(&driver->settings, NULL) ? STATUS_DONE
                                           : run_compiler(driver, rest.items[first], flags, after);
}

int main(int argc, char **argv)
{
    Driver driver = {.arena = arena_new()};

    /* A file that outgrows its limit is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* isl frees small blocks by the million, and sweeping the fast bins costs more than they save.
     */
    mallopt(M_MXFAST, 0);
    driver.cache = cache_open(driver.arena);
    int status = dispatch(&driver, argv[0], (StringList){(const char **)argv + 1, argc - 1, 0});
    if (fflush(stdout) != 0)
        status = driver_fail(STATUS_USAGE, "standard output: %s", g_strerror(errno));
    arena_free(driver.arena);
    return status;
}
