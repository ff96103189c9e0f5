/* The compiler wrapper: decides how much of a command line Kapok takes over. */
#include "driver/commands.h"
#include "driver/compile.h"
#include "driver/link.h"
#include "driver/scratch.h"

#include <unistd.h>

static const Invocation *parse(Driver *driver, StringList words)
{
    return invocation_parse(driver->arena, words.items[0],
                            (StringList){words.items + 1, words.count - 1, 0});
}

/* Standard input or a pipe can be read only once, and a missing file is for the compiler to
 * report. */
static bool has_ordinary_inputs(const Invocation *invocation)
{
    VEC_EACH (argument, invocation->arguments)
        if (argument->role & ROLES_INPUT &&
            (path_is_special(argument->word) || access(argument->word, R_OK) != 0))
            return false;
    return true;
}

/* The compiler refuses this, and must go on doing so. */
static bool overwrites_input(const Invocation *invocation)
{
    g_autofree char *output = invocation->output ? realpath(invocation->output, NULL) : NULL;

    VEC_EACH (argument, invocation->arguments) {
        g_autofree char *input =
            output && argument->role & ROLES_INPUT ? realpath(argument->word, NULL) : NULL;
        if (input && g_str_equal(input, output))
            return true;
    }
    return false;
}

static bool can_take_over(const Invocation *invocation)
{
    int sources = invocation_count(invocation, ROLES_SOURCE);

    if (invocation->stage == STAGE_OTHER || !has_ordinary_inputs(invocation) ||
        overwrites_input(invocation))
        return false;
    if (invocation->stage != STAGE_LINK)
        return invocation_count(invocation, ROLE_FORTRAN) && (sources == 1 || !invocation->output);
    /* The further files of a compile would be named after the program. */
    if (sources && invocation_count(invocation, ROLE_SIDE_EFFECT | ROLE_DEPENDENCY))
        return false;
    return invocation_count(invocation, ROLES_INPUT | ROLE_LIBRARY);
}

/* A link still gets the runtime, for the objects that were compiled earlier. */
static int run_as_it_is(Driver *driver, const Invocation *invocation, StringList words)
{
    if (invocation->stage == STAGE_LINK && invocation_count(invocation, ROLE_BINARY)) {
        words_add(driver->arena, &words, "-x", "none", NULL);
        words_append(driver->arena, &words, driver_runtime_libraries(driver, true));
    }
    return process_run_words(driver->arena, words);
}

static int compile_each(Driver *driver, const Invocation *invocation)
{
    int failed = 0;

    VEC_EACH (argument, invocation->arguments) {
        Compilation compilation = {.driver = driver,
                                   .invocation = invocation,
                                   .source = argument,
                                   .output = invocation->output};
        int status = argument->role & ROLES_INPUT ? compile_alone(&compilation) : STATUS_DONE;
        failed = MAX(failed, status);
    }
    return failed;
}

static int take_over(Driver *driver, StringList words)
{
    const Invocation *invocation = parse(driver, words);

    if (!driver->cache.folder)
        driver->cache.folder = driver->scratch;
    return invocation->stage == STAGE_LINK ? link_run(driver, invocation)
                                           : compile_each(driver, invocation);
}

/* CMake puts its launcher before every command of a link step. */
static bool is_other_tool(const char *program)
{
    return g_regex_match_simple("(^|[-/])(ar|ranlib|strip|cmake|dsymutil)(-[0-9]+)?$", program,
                                G_REGEX_RAW, 0);
}

int command_wrap(Driver *driver, StringList words)
{
    const Invocation *invocation = parse(driver, words);
    const char *failure = NULL;

    if (g_getenv(DRIVER_ACTIVE) || is_other_tool(words.items[0]))
        return process_run_words(driver->arena, words);
    g_setenv(DRIVER_ACTIVE, "1", TRUE);
    if (!can_take_over(invocation))
        return run_as_it_is(driver, invocation, words);
    int status = scratch_supervise(driver, take_over, words, &failure);
    return failure && driver_fall_back(driver, words.items[0], failure)
               ? run_as_it_is(driver, invocation, words)
               : status;
}
