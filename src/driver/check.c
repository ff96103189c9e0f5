/* kapok check: proves directives wrong. */
#include "check/fix.h"
#include "driver/commands.h"
#include "driver/gather.h"
#include "driver/version.h"
#include "report/findings.h"

#include <unistd.h>

/* Splits the lists at their commas. Returns false after a message. */
static bool read_patterns(Arena *arena, StringList lists, StringList *patterns)
{
    VEC_EACH (list, lists) {
        g_auto(GStrv) parts = g_strsplit(*list, ",", -1);
        for (char **part = parts; *part; part++) {
            if (!rule_pattern_is_known(g_strstrip(*part)))
                return !driver_fail(STATUS_USAGE, "there is no rule %s; see kapok-check(7)", *part);
            VEC_PUSH(arena, patterns, arena_strdup(arena, *part));
        }
    }
    return true;
}

static void add_errors(Checker *checker, const Diagnostics *diagnostics)
{
    VEC_EACH (said, diagnostics->list)
        if (said->severity == SEVERITY_ERROR)
            check_report(checker, "source-error", SEVERITY_ERROR, said->position, "%s",
                         said->message);
}

static bool is_included(const Loader *loader, const Input *input)
{
    g_autofree char *path = g_canonicalize_filename(input->path, NULL);

    VEC_EACH (other, loader->inputs)
        for (int i = 0; (*other)->source && i < (*other)->source->includes.count; i++) {
            g_autofree char *included =
                g_canonicalize_filename((*other)->source->includes.items[i].path, NULL);
            if (g_str_equal(path, included))
                return true;
        }
    return false;
}

/* A file that another includes need not make sense alone. */
static void add_source_errors(Checker *checker, const Loader *loader)
{
    VEC_EACH (each, loader->inputs) {
        const Input *input = *each;
        if (input->declarations_only || !(input->reading.errors + input->parsing.errors) ||
            is_included(loader, input))
            continue;
        add_errors(checker, &input->reading);
        add_errors(checker, &input->parsing);
    }
    add_errors(checker, &loader->diagnostics);
}

static bool mend_files(Loader *loader, FindingList findings)
{
    Driver *driver = loader->driver;

    VEC_EACH (each, loader->inputs) {
        const Input *input = *each;
        Text text = text_take(driver->arena, fixes_apply(driver->arena, input->source, findings));
        if (text.data &&
            !(driver->settings.diff ? command_print_diff(driver->arena, text, input->path)
                                    : command_write(text, input->path)))
            return false;
    }
    return true;
}

static FindingList without_fixed(Arena *arena, FindingList findings)
{
    FindingList left = {0};

    VEC_EACH (finding, findings)
        if (!(*finding)->fix.directive)
            VEC_PUSH(arena, &left, *finding);
    if (left.count < findings.count)
        fprintf(stderr, "kapok: mended %d of %d findings\n", findings.count - left.count,
                findings.count);
    return left;
}

static bool wants_colour(const Settings *settings)
{
    const char *refusal = g_getenv("NO_COLOR");

    return !settings->output && isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static int deliver(Loader *loader, FindingList findings, FindingsFormat *format)
{
    Driver *driver = loader->driver;
    const Settings *settings = &driver->settings;
    int status = STATUS_DONE;

    if ((settings->fix || settings->diff) && !mend_files(loader, findings))
        return STATUS_USAGE;
    if (settings->fix && !settings->diff)
        findings = without_fixed(driver->arena, findings);
    VEC_EACH (finding, findings)
        if ((*finding)->severity == SEVERITY_ERROR ||
            (settings->strict && g_str_equal((*finding)->rule->name, "source-unchecked")))
            status = STATUS_ERRORS;
    if (settings->diff && !settings->output)
        return status;
    FindingsReport report = {findings, KAPOK_VERSION, wants_colour(settings)};
    return command_write(text_take(driver->arena, format(&report)), settings->output)
               ? status
               : STATUS_USAGE;
}

int command_check(Driver *driver, StringList words)
{
    const Settings *settings = &driver->settings;
    const Invocation *invocation = command_parse_files(driver, words);
    FindingsFormat *format = findings_format(settings->format);
    RuleChoice choice = {.warnings_are_errors = settings->warnings_are_errors};
    g_autoptr(Loader) loader = loader_new(driver);

    driver->settings.check_assertions = false;
    loader->keeps_names = true;
    if (!format)
        return driver_fail(STATUS_USAGE, "check has no format %s", settings->format);
    if (!invocation || !read_patterns(driver->arena, settings->select, &choice.selected) ||
        !read_patterns(driver->arena, settings->ignore, &choice.ignored) ||
        !gather_sources(loader, invocation))
        return STATUS_USAGE;
    bool readable = command_load(loader);
    Checker checker = {driver->arena, .analysis = analysis_new(loader->program)};
    add_source_errors(&checker, loader);
    check_program(&checker, &choice);
    FindingList findings = check_results(&checker, &choice);
    fixes_announce(&checker, findings);
    int status = deliver(loader, findings, format);
    analysis_free(checker.analysis);
    return readable ? status : STATUS_USAGE;
}
