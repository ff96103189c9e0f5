#include "driver/link.h"

#include "dialect/cmf.h"
#include "driver/compile.h"
#include "driver/scratch.h"
#include "driver/whole.h"

/* An argument of the command line, and what stands in its place. */
typedef struct Slot {
    const Argument *argument;
    Compilation *compilation; /* of a source */
    bool pending;             /* its object has not been made yet */
    const char *substitute;
    bool may_warn; /* the original is to be compiled even so, for its messages */
} Slot;

typedef struct Link {
    Driver *driver;
    const Invocation *invocation;
    VEC(Slot) slots;
    Survey *survey;
} Link;

typedef enum Runtime { RUNTIME_NONE, RUNTIME_ON_DEMAND, RUNTIME_TEAM } Runtime;

static const char *slot_path(const Slot *slot)
{
    return slot->compilation ? slot->compilation->output : slot->argument->word;
}

/* Sources have become objects, so no -x is left. */
static Process link_process(const Link *link, const char *output, bool substitutes, Runtime runtime)
{
    Arena *arena = link->driver->arena;
    Process process = {.words = invocation_command(link->invocation, 0), .captures = true};

    VEC_EACH (slot, link->slots) {
        if (substitutes && slot->substitute)
            words_add(arena, &process.words, slot->substitute, NULL);
        else if (slot->compilation)
            words_add(arena, &process.words, slot_path(slot), NULL);
        else if (!(slot->argument->role & (ROLE_LANGUAGE | ROLE_OUTPUT)))
            argument_spell(arena, slot->argument, &process.words);
    }
    if (output)
        words_add(arena, &process.words, "-o", output, NULL);
    if (runtime != RUNTIME_NONE)
        words_append(arena, &process.words,
                     driver_runtime_libraries(link->driver, runtime == RUNTIME_TEAM));
    return process;
}

/* Whether the linker may bind a call to something other than the routine of that name. */
static bool rebinds(const Link *link)
{
    return invocation_has(link->invocation, "-Wl,*-wrap[=,]* -wrap* --wrap* *-defsym* *muldefs* "
                                            "*-multiple-definition* -T* -Wl,*,-T* -Wl,-T* "
                                            "*--script* -Wl,@*");
}

/* Whether the link takes in only the files on its line, and the compiler's own libraries. */
static bool is_evident(const Link *link)
{
    const Invocation *invocation = link->invocation;

    VEC_EACH (slot, link->slots)
        if (slot->argument->role == ROLE_BINARY && !survey_is_object(link->survey, slot_path(slot)))
            return false;
    return !invocation_count(invocation, ROLE_LIBRARY) && !rebinds(link) &&
           !invocation_has(invocation, "-Wl,* -Xlinker -rdynamic -u* -e* -T* -flto*") &&
           !compiler_ask(link->driver, invocation->compiler,
                         invocation_select(invocation, ROLE_CODE))
                ->adds_folders;
}

/* If the linker need not be asked, a source waits until its final text is known. */
static int compile_sources(Link *link, bool evident)
{
    Arena *arena = link->driver->arena;
    int failed = 0;

    VEC_EACH (slot, link->slots) {
        if (!(slot->argument->role & ROLES_SOURCE))
            continue;
        const char *name = path_rename(arena, slot->argument->word, ".o");
        slot->compilation = ARENA_NEW(arena, Compilation);
        *slot->compilation = (Compilation){.driver = link->driver,
                                           .invocation = link->invocation,
                                           .source = slot->argument,
                                           .output = scratch_path(link->driver, arena, name)};
        slot->pending = evident && slot->argument->role == ROLE_FORTRAN &&
                        !compile_needs_original(link->invocation);
        int status = slot->pending   ? compile_check(slot->compilation)
                     : rebinds(link) ? compile_alone(slot->compilation)
                                     : compile_plainly(slot->compilation);
        failed = MAX(failed, status);
    }
    return failed;
}

/* Makes the objects that are still needed. */
static int finish_sources(Link *link, bool even_substituted)
{
    int failed = 0;

    VEC_EACH (slot, link->slots) {
        if (!slot->pending || (slot->substitute && !slot->may_warn && !even_substituted))
            continue;
        int status = compile_finish(slot->compilation);
        failed = MAX(failed, status);
        slot->pending = false;
    }
    return failed;
}

static void survey_line(Link *link)
{
    VEC_EACH (slot, link->slots) {
        if (slot->pending) {
            Part part = {.product = slot->compilation->product, .path = slot_path(slot)};
            VEC_PUSH(link->driver->arena, &link->survey->parts, part);
            link->survey->closed &= *part.product.digest != 0;
        } else if (slot->argument->role & ROLES_INPUT) {
            survey_add_file(link->survey, slot_path(slot));
        }
    }
}

/* Asks the linker for the CM Fortran procedures that may stand behind the names it misses.
 * Returns whether any request is new. */
static bool request_anchors(Arena *arena, const Process *process, StringList *requests)
{
    g_autoptr(GRegex) pattern = g_regex_new("undefined[^\n]*[`' ]([a-z]\\w*?)(_*)'?$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int known = requests->count;

    g_regex_match(pattern, process->errors.data ? process->errors.data : "", 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        const char *request = string_take(
            arena,
            g_match_info_expand_references(match, "-Wl,-u,\\1" CMF_ANCHOR_SUFFIX "\\2", NULL));
        if (!words_contain(*requests, request))
            VEC_PUSH(arena, requests, request);
    }
    return requests->count > known;
}

/* Calls of CM Fortran procedures stay undefined until their files are recompiled. */
static bool try_link(const Link *link, const char *trial, Process *process)
{
    Arena *arena = link->driver->arena;
    StringList requests = {0};
    int status;

    do {
        *process = link_process(link, trial, false, RUNTIME_ON_DEMAND);
        words_add(arena, &process->words, "-Wl,-t,-t",
                  requests.count ? "-Wl,--warn-unresolved-symbols" : NULL, NULL);
        words_append(arena, &process->words, requests);
        status = scratch_run_compiler(link->driver, process);
    } while (request_anchors(arena, process, &requests));
    return status == 0;
}

/* Makes a trial link. The symbols that it exports are those which libraries can reach, even
 * libraries that are loaded later. */
static void survey_by_linker(Link *link)
{
    Driver *driver = link->driver;
    const char *trial = scratch_path(driver, driver->arena, "trial");
    Process process;

    if (!try_link(link, trial, &process)) {
        link->survey->wants_team = true;
        return;
    }
    survey_add_trace(link->survey, process.output.data);
    binary_symbols(driver->arena, text_read(driver->arena, trial), false, &link->survey->foreign);
}

static bool is_named_by(const Archive *archive, const Argument *library)
{
    g_autofree char *name = library->value[0] == ':' ? g_strdup(library->value + 1)
                                                     : g_strdup_printf("lib%s.a", library->value);

    return g_str_equal(name, path_name(archive->path));
}

/* Whether a -l option with the archive's name can only have meant this one. */
static bool is_unambiguous(const Link *link, const Archive *archive)
{
    VEC_EACH (other, link->survey->archives)
        if (*other != archive && g_str_equal(path_name((*other)->path), path_name(archive->path)))
            return false;
    VEC_EACH (slot, link->slots)
        if (g_str_equal(slot->argument->word, archive->path))
            return false;
    return true;
}

static bool slot_holds(const Link *link, const Slot *slot, const Part *part)
{
    if (slot->argument->role & ROLES_INPUT)
        return g_str_equal(slot_path(slot), part->archive ? part->archive->path : part->path);
    return slot->argument->role == ROLE_LIBRARY && part->archive &&
           is_named_by(part->archive, slot->argument) && is_unambiguous(link, part->archive);
}

static void mark_replaceable(Link *link)
{
    VEC_EACH (part, link->survey->parts) {
        VEC_EACH (slot, link->slots) {
            bool holds = slot_holds(link, slot, part);
            part->replaceable |= holds;
            part->unplanned |= holds && slot->compilation;
        }
    }
}

/* Returns whether anything is substituted. */
static bool place_substitutes(Link *link)
{
    bool placed = false;

    VEC_EACH (part, link->survey->parts) {
        const char *substitute = part->archive ? NULL : part->substitute;
        VEC_EACH (slot, link->slots) {
            if (!part->substitute || slot->substitute || !slot_holds(link, slot, part))
                continue;
            if (!substitute)
                substitute = survey_rebuild_archive(link->survey, part->archive);
            slot->substitute = substitute;
            slot->may_warn = part->may_warn;
            placed |= substitute != NULL;
        }
    }
    return placed;
}

/* Tries the likelier of the links with and without the runtime, then the other. If both fail, the
 * one with the runtime has the truer complaint, unless Kapok is all that it adds. */
static int link_originals(Link *link, const char *output)
{
    bool team = link->survey->wants_team;
    Process with = link_process(link, output, false, team ? RUNTIME_TEAM : RUNTIME_ON_DEMAND);
    Process without = link_process(link, output, false, RUNTIME_NONE);
    Process *first = team ? &with : &without, *second = team ? &without : &with;
    int status = scratch_run_compiler(link->driver, first);

    if (status == 0 || scratch_run_compiler(link->driver, second) != 0) {
        process_replay(status == 0 ? first : &with);
        return status;
    }
    if (team && !driver_fall_back(link->driver, "linking the runtime",
                                  process_complaint(link->driver->arena, first)))
        return STATUS_ERRORS;
    process_replay(second);
    return STATUS_DONE;
}

static int link_best(Link *link, bool substitutes)
{
    const char *output = link->invocation->output;
    Process process = link_process(link, output, true, RUNTIME_TEAM);

    if (substitutes && scratch_run_compiler(link->driver, &process) == 0) {
        process_replay(&process);
        return STATUS_DONE;
    }
    int status = finish_sources(link, true);
    if (!status)
        status = link_originals(link, output);
    if (status || !substitutes)
        return status;
    const char *reason = arena_printf(link->driver->arena, "the recompiled objects do not link: %s",
                                      process_complaint(link->driver->arena, &process));
    whole_give_up(link->survey, reason);
    return driver_fall_back(link->driver, "link", reason) ? STATUS_DONE : STATUS_ERRORS;
}

static const char *output_path(const Link *link)
{
    return link->invocation->output ? link->invocation->output : "a.out";
}

/* A program that --strict refuses must not be left for make to take as up to date. */
static void conclude(const Link *link, int status)
{
    Manifest manifest = whole_manifest(link->survey);

    if (path_is_special(output_path(link)))
        return;
    if (status && link->driver->settings.strict)
        remove(output_path(link));
    else if (!status && manifest.products.count)
        manifest_store(link->driver, &manifest, text_read(link->driver->arena, output_path(link)));
}

/* A file that had to be given an interface may have been refused with it. */
static void explain_failure(const Link *link)
{
    VEC_EACH (part, link->survey->parts)
        if (part->product.failure && *part->product.failure && !link->driver->settings.strict)
            fprintf(stderr, "kapok: note: %s was not recompiled: %s\n", part->product.path,
                    part->product.failure);
}

int link_run(Driver *driver, const Invocation *invocation)
{
    g_autoptr(Survey) survey = survey_new(driver);
    Link link = {.driver = driver, .invocation = invocation, .survey = survey};

    VEC_EACH (argument, invocation->arguments)
        VEC_PUSH(driver->arena, &link.slots, (Slot){.argument = argument});
    bool evident = is_evident(&link);
    int status = compile_sources(&link, evident);
    if (status)
        return status;
    (evident ? survey_line : survey_by_linker)(&link);
    survey->closed &= !invocation_has(invocation, "-shared -Wl,-shared");
    if (rebinds(&link))
        whole_give_up(survey, "an option of the linker's may rebind names");
    else
        mark_replaceable(&link);
    if (!whole_improve(survey, !invocation_has(invocation, "-w")))
        return STATUS_ERRORS;
    bool substitutes = place_substitutes(&link);
    status = finish_sources(&link, false);
    if (status)
        return status;
    status = link_best(&link, substitutes);
    if (status)
        explain_failure(&link);
    conclude(&link, status);
    return status;
}
