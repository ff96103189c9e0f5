#include "driver/driver.h"

#include <stdio.h>

G_GNUC_PRINTF(2, 0) static void say(Severity severity, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);

    diagnostic_print(&(Diagnostic){.severity = severity, .message = message}, stderr);
}

int driver_fail(int status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say(SEVERITY_ERROR, format, arguments);
    va_end(arguments);
    return status;
}

void driver_note(const Driver *driver, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (driver->settings.verbose)
        say(SEVERITY_NOTE, format, arguments);
    va_end(arguments);
}

bool driver_fall_back(const Driver *driver, const char *subject, const char *reason)
{
    if (driver->settings.strict)
        driver_fail(STATUS_ERRORS, "%s: %s", subject, reason);
    else
        driver_note(driver, "%s: falling back: %s", subject, reason);
    return !driver->settings.strict;
}

const char *driver_own_path(Arena *arena, const char *below)
{
    const char *program = string_take(arena, g_file_read_link("/proc/self/exe", NULL));
    const char *prefix = program ? path_folder(arena, path_folder(arena, program)) : "/usr";

    return arena_printf(arena, "%s/%s", prefix, below);
}

StringList driver_runtime_libraries(const Driver *driver, bool with_team)
{
    Arena *arena = driver->arena;
    StringList words = {0};

    if (with_team)
        words_add(arena, &words, "-Wl,-u,kapok_fork_", NULL);
    if (driver->settings.check_assertions)
        words_add(arena, &words, "-Wl,-u,kapok_bank_checking", NULL);
    /* Idle workers stay in the runtime's code, so a library that holds it must stay loaded. */
    words_add(arena, &words, driver_own_path(arena, "lib/libkapok.a"), "-lgomp", "-lm",
              "-Wl,-z,nodelete", NULL);
    return words;
}
