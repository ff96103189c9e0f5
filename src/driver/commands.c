#include "driver/commands.h"

#include <errno.h>
#include <string.h>

/* Every flag of gfortran's that Kapok does not know by name begins like one of these. */
static bool is_compiler_flag(const Argument *argument)
{
    return argument->role != ROLE_CODE || argument->value || strchr("fmOgWp", argument->word[1]) ||
           g_str_has_prefix(argument->word, "-std=");
}

const Invocation *command_parse_files(Driver *driver, StringList words)
{
    const Invocation *invocation =
        invocation_parse(driver->arena, driver->settings.compiler, words);

    VEC_EACH (argument, invocation->arguments) {
        if (!is_compiler_flag(argument) || argument->role == ROLE_OUTPUT ||
            (argument->value && !*argument->value)) {
            driver_fail(STATUS_USAGE, "unknown or incomplete option %s; try --help",
                        argument->word);
            return NULL;
        }
    }
    if (invocation_count(invocation, ROLES_INPUT))
        return invocation;
    driver_fail(STATUS_USAGE, "no files named; try --help");
    return NULL;
}

static bool calls_out(const Unit *unit)
{
    if (!unit->scope)
        return false;
    VEC_EACH (each, unit->scope->symbols) {
        const Symbol *symbol = *each;
        if (symbol->kind == SYMBOL_PROCEDURE && !symbol->definition && !symbol->dummy &&
            !symbol->pointer && !symbol->intrinsic)
            return true;
    }
    return unit->scope->uses_unknown_module;
}

/* A routine that is called but not named may reach anything, and has no symbol table to ask. */
static bool is_whole_program(const Loader *loader)
{
    bool has_main = false;

    VEC_EACH (input, loader->inputs)
        if ((*input)->declarations_only)
            return false;
    VEC_EACH (unit, loader->program->units) {
        if (calls_out(*unit))
            return false;
        has_main |= (*unit)->kind == UNIT_PROGRAM;
    }
    return has_main;
}

bool command_load_files(Loader *loader, const Invocation *invocation)
{
    VEC_EACH (argument, invocation->arguments)
        if (argument->role & ROLES_INPUT)
            loader_add_file(loader, invocation, argument);
    return command_load(loader);
}

bool command_load(Loader *loader)
{
    bool readable = true;

    loader_load(loader);
    VEC_EACH (input, loader->inputs)
        readable &= (*input)->tree || (*input)->declarations_only;
    loader->program->closed = readable && is_whole_program(loader);
    return readable;
}

bool command_write(Text text, const char *path)
{
    bool written = path && !g_str_equal(path, "-")
                       ? text_write(text, path)
                       : fwrite(text.data, 1, text.length, stdout) == text.length;

    return written ||
           !driver_fail(STATUS_USAGE, "%s: %s", path ? path : "standard output", g_strerror(errno));
}

bool command_print_diff(Arena *arena, Text text, const char *path)
{
    Process diff = {.input = text};

    words_add(arena, &diff.words, "diff", "-ua", "--label", path, "--label", path, "--", path, "-",
              NULL);
    return process_run(arena, &diff) <= 1;
}

/* As a shell would read them. */
static void print_words(StringList words)
{
    VEC_EACH (word, words) {
        g_autofree char *quoted = g_shell_quote(*word);
        bool plain = !(*word)[strspn(*word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_")];
        printf("%s%s", word == words.items ? "" : " ", plain ? *word : quoted);
    }
    putchar('\n');
}

int command_config(Driver *driver, StringList words)
{
    Arena *arena = driver->arena;
    StringList flags = {0};

    if (words.count || !(driver->settings.fflags || driver->settings.libs))
        return driver_fail(STATUS_USAGE, "config takes --fflags or --libs");
    if (driver->settings.fflags)
        words_add(arena, &flags, arena_printf(arena, "-I%s", driver_own_path(arena, "include")),
                  NULL);
    if (driver->settings.libs)
        words_append(arena, &flags, driver_runtime_libraries(driver, true));
    print_words(flags);
    return STATUS_DONE;
}
