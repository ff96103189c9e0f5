#include "driver/compile.h"

#include "driver/build.h"
#include "driver/modules.h"
#include "driver/scratch.h"

#include <errno.h>
#include <unistd.h>

typedef enum Pass {
    PASS_WHOLE,
    PASS_CHECK, /* messages, modules and dependencies, but no object */
} Pass;

bool compile_needs_original(const Invocation *invocation)
{
    return invocation_count(invocation, ROLE_WARNING) > 0;
}

static const char *object_path(const Compilation *compilation)
{
    return compilation->output
               ? compilation->output
               : path_rename(compilation->driver->arena, compilation->source->word, ".o");
}

static bool makes_object(const Compilation *compilation)
{
    return compilation->invocation->stage <= STAGE_OBJECT &&
           !path_is_special(object_path(compilation));
}

static bool is_expanded(const Compilation *compilation)
{
    const Record *record = compilation->prepared.record;

    return record && (record->needs_expansion || !argument_is_native(compilation->source));
}

static bool optimizes_at_link(const Invocation *invocation)
{
    bool asked = false;

    VEC_EACH (argument, invocation->arguments)
        if (argument->role == ROLE_CODE)
            asked = g_str_equal(argument->word, "-flto") ||
                    g_str_has_prefix(argument->word, "-flto=") ||
                    (asked && !g_str_equal(argument->word, "-fno-lto"));
    return asked;
}

/* Why Kapok cannot make the object in the compiler's place, or NULL. */
static const char *obstacle(const Compilation *compilation)
{
    const Invocation *invocation = compilation->invocation;

    if (!makes_object(compilation))
        return "no object file is asked for";
    VEC_EACH (argument, invocation->arguments)
        if (argument->role == ROLE_SIDE_EFFECT)
            return arena_printf(invocation->arena, "%s is about the original's own code",
                                argument->word);
    return NULL;
}

/* The compiler reads the lowered text as if it stood beside the source. */
static bool add_expanded_source(const Compilation *compilation, StringList *words)
{
    Arena *arena = compilation->driver->arena;
    const Record *record = compilation->prepared.record;
    const char *path = scratch_path(compilation->driver, arena, path_name(record->path));

    words_add(arena, words, "-I", path_folder(arena, record->path), NULL);
    words_append(arena, words,
                 invocation_select(compilation->invocation, ROLE_SEARCH | ROLE_MODULE_FOLDER |
                                                                ROLE_WARNING | ROLE_MESSAGE |
                                                                ROLE_SIDE_EFFECT));
    words_append(arena, words, record->flags);
    words_add(arena, words, "-nocpp", "-x", "f95", path, NULL);
    return text_write(record->text, path);
}

static void add_source(const Compilation *compilation, StringList *words)
{
    const Invocation *invocation = compilation->invocation;
    Role others = ROLES_INPUT | ROLE_LANGUAGE | ROLE_STAGE | ROLE_OUTPUT | ROLE_LINK | ROLE_LIBRARY;

    words_append(invocation->arena, words, invocation_select(invocation, ROLES_ALL & ~others));
    if (compilation->source->language)
        words_add(invocation->arena, words, "-x", compilation->source->language, NULL);
    words_add(invocation->arena, words, compilation->source->word, NULL);
}

/* Kapok's own INCLUDE files are offered only to a source that asks for one. */
static void add_own_includes(const Compilation *compilation, StringList *words)
{
    Arena *arena = compilation->driver->arena;
    const Record *record = compilation->prepared.record;
    const char *folder = driver_own_path(arena, "include");
    bool asks = false;

    if (!record)
        return;
    VEC_EACH (file, record->includes)
        asks |= g_str_has_prefix(file->path, folder);
    if (asks)
        words_add(arena, words, "-I", folder, NULL);
}

static bool is_gnu(const Compilation *compilation)
{
    const Invocation *invocation = compilation->invocation;

    return compiler_ask(compilation->driver, invocation->compiler,
                        invocation_select(invocation, ROLE_CODE))
        ->is_gnu;
}

/* gfortran names a dependency file by -c and -o even in a check; flang warns of an idle -c. */
static void add_goal(const Compilation *compilation, Pass pass, StringList *words)
{
    const Invocation *invocation = compilation->invocation;

    if (pass != PASS_CHECK || is_gnu(compilation)) {
        words_append(invocation->arena, words, invocation_select(invocation, ROLE_STAGE));
        words_add(invocation->arena, words, invocation->stage == STAGE_LINK ? "-c" : NULL, NULL);
    }
    if (compilation->output)
        words_add(invocation->arena, words, "-o", compilation->output, NULL);
    if (pass == PASS_CHECK)
        words_add(invocation->arena, words, "-fsyntax-only", NULL);
}

static int run_pass(const Compilation *compilation, Pass pass, Process *process)
{
    Driver *driver = compilation->driver;

    process->words = invocation_command(compilation->invocation, 0);
    if (!is_expanded(compilation))
        add_source(compilation, &process->words);
    else if (!add_expanded_source(compilation, &process->words))
        return driver_fail(STATUS_ERRORS, "%s: %s", driver->scratch, g_strerror(errno));
    add_own_includes(compilation, &process->words);
    add_goal(compilation, pass, &process->words);
    return scratch_run_compiler(driver, process);
}

static int run_original(const Compilation *compilation, Pass pass)
{
    return run_pass(compilation, pass, &(Process){0});
}

/* The optimizer speaks after the front end, whose messages the check has shown. */
int compile_finish(Compilation *compilation)
{
    Process whole = {.captures = true}, check = whole;
    int status = run_pass(compilation, PASS_WHOLE, &whole);

    if (status && whole.errors.data)
        process_replay(&whole);
    else if (whole.errors.length && run_pass(compilation, PASS_CHECK, &check) == 0 &&
             g_str_has_prefix(whole.errors.data, check.errors.data))
        fputs(whole.errors.data + check.errors.length, stderr);
    return status;
}

static ModuleFiles written_modules(const Compilation *compilation)
{
    const char *folder = ".";
    StringList folders = {0};

    VEC_EACH (argument, compilation->invocation->arguments)
        if (argument->role == ROLE_MODULE_FOLDER)
            folder = argument->value;
    words_add(compilation->driver->arena, &folders, folder, NULL);
    return modules_collect(compilation->driver, compilation->prepared.written, folders);
}

/* Under --strict no object is left for make to take as up to date. */
static bool fall_back(const Compilation *compilation, const char *reason)
{
    if (!*reason || driver_fall_back(compilation->driver, compilation->source->word, reason))
        return true;
    if (makes_object(compilation))
        unlink(object_path(compilation));
    return false;
}

/* The compiler speaks first: what it rejects is no failure of Kapok's. */
static int first_pass(Compilation *compilation, Pass pass)
{
    const Prepared *prepared = &compilation->prepared;
    int status = prepared->refused ? STATUS_ERRORS : run_original(compilation, pass);

    if (status && (prepared->refused || is_expanded(compilation)))
        fputs(prepared->errors, stderr);
    if (status)
        return status;
    if (!invocation_has(compilation->invocation, "-w"))
        fputs(prepared->warnings, stderr);
    compilation->product =
        (Product){.path = compilation->source->word,
                  .digest = prepared->record && !*prepared->failure ? prepared->record->digest : "",
                  .gains = "",
                  .failure = prepared->failure,
                  .modules = written_modules(compilation),
                  .settled = prepared->settled && !prepared->generated.data};
    product_store(compilation->driver, &compilation->product, (Text){0});
    return fall_back(compilation, prepared->failure) && fall_back(compilation, prepared->unreadable)
               ? STATUS_DONE
               : STATUS_ERRORS;
}

/* Puts the digest into the original's object; or returns why not. */
static const char *note_original(const Compilation *compilation)
{
    if (*compilation->prepared.failure)
        return compilation->prepared.failure;
    if (obstacle(compilation))
        return obstacle(compilation);
    if (optimizes_at_link(compilation->invocation))
        return "-flto hides it from link-time analysis";
    return build_note_object(compilation->driver, compilation->prepared.record,
                             object_path(compilation));
}

/* An object without the note must not be taken for the record's. */
static void file_object(const Compilation *compilation)
{
    Driver *driver = compilation->driver;
    Product product = compilation->product;

    if (!makes_object(compilation))
        return;
    const char *failure = *product.gains ? NULL : note_original(compilation);
    if (failure)
        product = (Product){.path = product.path, .failure = failure};
    product_store(driver, &product, text_read(driver->arena, object_path(compilation)));
}

/* Returns whether the object is now that of the generated text. */
static bool use_generated(Compilation *compilation, Pass pass)
{
    Driver *driver = compilation->driver;
    const Prepared *prepared = &compilation->prepared;
    Build *build =
        build_new(driver, prepared->record, prepared->generated, prepared->record->modules);
    Text object = build_run(driver, build) ? text_read(driver->arena, build->object) : (Text){0};

    compilation->product.failure = build->failure;
    if (object.data && pass == PASS_CHECK && build_drew_warnings(driver, build->key))
        compile_finish(compilation);
    if (!object.data || !text_write(object, object_path(compilation)))
        return false;
    compilation->product.gains = prepared->gains;
    compilation->product.settled = prepared->settled;
    return true;
}

static void prepare(Compilation *compilation, bool plans)
{
    compilation->prepared =
        prepare_source(compilation->driver, compilation->invocation, compilation->source, plans);
}

/* libtool compiles each source for the shared library, then again for a static one that is seldom
 * linked. The second can wait for a link that takes it. */
static bool is_static_twin(const Compilation *compilation)
{
    Arena *arena = compilation->driver->arena;
    const char *object = object_path(compilation);
    Text shared = text_read(
        arena, arena_printf(arena, "%s/.libs/%s", path_folder(arena, object), path_name(object)));
    const Product *twin = shared.data ? product_of_object(compilation->driver, shared) : NULL;

    return twin && g_str_equal(twin->path, compilation->source->word);
}

int compile_alone(Compilation *compilation)
{
    if (compilation->source->role != ROLE_FORTRAN)
        return run_original(compilation, PASS_WHOLE);
    if (obstacle(compilation))
        driver_note(compilation->driver, "%s: %s", compilation->source->word,
                    obstacle(compilation));
    prepare(compilation, !obstacle(compilation) && !is_static_twin(compilation));
    bool changes = compilation->prepared.generated.data;
    Pass pass =
        changes && !compile_needs_original(compilation->invocation) ? PASS_CHECK : PASS_WHOLE;
    int status = first_pass(compilation, pass);
    if (!status && changes && !use_generated(compilation, pass)) {
        if (!fall_back(compilation, compilation->product.failure))
            return STATUS_ERRORS;
        status = pass == PASS_CHECK ? compile_finish(compilation) : STATUS_DONE;
    }
    if (!status)
        file_object(compilation);
    return status;
}

int compile_plainly(Compilation *compilation)
{
    if (compilation->source->role != ROLE_FORTRAN || optimizes_at_link(compilation->invocation))
        return compile_alone(compilation);
    prepare(compilation, false);
    int status = first_pass(compilation, PASS_WHOLE);
    if (!status)
        file_object(compilation);
    return status;
}

int compile_check(Compilation *compilation)
{
    prepare(compilation, false);
    return first_pass(compilation, PASS_CHECK);
}
