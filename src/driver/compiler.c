#include "driver/compiler.h"

#include <string.h>
#include <sys/stat.h>

/* The commands that it would run, and its table of target options. */
#define ANSWER_TYPE "(ayay)"

GVariant *compiler_file_stamp(const char *path)
{
    struct stat status = {0};

    stat(path, &status);
    return g_variant_new("(^ayxxx)", path, (gint64)status.st_size, (gint64)status.st_mtim.tv_sec,
                         (gint64)status.st_mtim.tv_nsec);
}

static bool is_kapok(const char *path)
{
    struct stat own, other;

    return stat("/proc/self/exe", &own) == 0 && stat(path, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

const char *compiler_find(Arena *arena, const char *name)
{
    const char *found = string_take(arena, g_find_program_in_path(name));

    if (!found || !is_kapok(found))
        return found;
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        found =
            string_take(arena, g_find_program_in_path(arena_printf(arena, "%s/gfortran", *folder)));
        if (found && !is_kapok(found))
            return found;
    }
    return NULL;
}

/* With -S and an output name, the commands hold no temporary names. */
static GVariant *question(Arena *arena, const char *path, StringList flags, bool *answered)
{
    Process commands = {.captures = true, .input = text_of("")};

    words_add(arena, &commands.environment, "LC_ALL=C", NULL);
    Process target = commands;
    words_add(arena, &commands.words, path, "-###", "-S", "-x", "f95", "/dev/null", "-o", "k.s",
              NULL);
    words_append(arena, &commands.words, flags);
    words_add(arena, &target.words, path, "-Q", "--help=target", "-fsyntax-only", "-x", "f95",
              "/dev/null", NULL);
    words_append(arena, &target.words, flags);
    *answered = process_run(arena, &commands) == 0;
    process_run(arena, &target);
    return g_variant_ref_sink(g_variant_new("(@ay@ay)", text_to_variant(commands.errors),
                                            text_to_variant(target.output)));
}

static void read_commands(Compiler *compiler, Arena *arena, const char *commands)
{
    const char *line = strstr(commands, "\n ");
    g_auto(GStrv) words = NULL;

    if (!line || !g_shell_parse_argv(arena_strndup(arena, line + 1, strcspn(line + 1, "\n")), NULL,
                                     &words, NULL))
        return;
    compiler->is_gnu = g_str_has_suffix(words[0], "f951");
    for (char **word = words; word[0] && word[1]; word++) {
        compiler->adds_folders |= g_str_equal(*word, "-I");
        if (g_str_equal(*word, "-I") || g_str_equal(*word, "-fintrinsic-modules-path"))
            VEC_PUSH(arena, &compiler->include_folders, arena_strdup(arena, word[1]));
    }
}

/* Whether the table of target options, or flang's command, shows that feature. */
static bool has_feature(const char *commands, const char *table, const char *name)
{
    g_autofree char *row = g_strdup_printf("  -m%s ", name);
    g_autofree char *feature = g_strdup_printf("\"+%s\"", name);
    const char *found = strstr(table, row);

    if (!found)
        return strstr(commands, feature);
    found += strlen(row);
    return g_str_has_prefix(found + strspn(found, " \t"), "[enabled]");
}

/* By the processor's name, which the compiler has put in place of "native". GCC's own figures are
 * no help: for Intel's processors its second level is the third. */
static void read_caches(Compiler *compiler, const char *commands)
{
    static const struct {
        const char *names;
        int first, second;
    } processors[] = {
        {"nehalem|westmere|sandybridge|ivybridge|haswell|broadwell|skylake|core-avx2", 32, 256},
        {"znver[123]", 32, 512},
        {"znver4|skylake-avx512|cascadelake|cooperlake", 32, 1024},
        {"icelake-client|rocketlake", 48, 512},
        {"znver5", 48, 1024},
        {"icelake-server|tigerlake|alderlake|raptorlake", 48, 1280},
        {"sapphirerapids|emeraldrapids|graniterapids", 48, 2048},
        {"neoverse-[nv][12]", 64, 1024},
    };
    const char *command = strstr(commands, "\n ");

    for (size_t i = 0; command && i < G_N_ELEMENTS(processors); i++) {
        g_autofree char *pattern =
            g_strdup_printf("(-march=|-mcpu=|-target-cpu\" \")(%s)[\" +]", processors[i].names);
        if (g_regex_match_simple(pattern, command, G_REGEX_RAW, 0)) {
            compiler->first_cache = processors[i].first;
            compiler->second_cache = processors[i].second;
        }
    }
}

static void read_target(Compiler *compiler, const char *commands, const char *table)
{
    bool arm = strstr(commands, "Target: aarch64");
    bool avx512 = has_feature(commands, table, "avx512f");
    const char *preferred = strstr(table, "  -mprefer-vector-width= ");

    compiler->vector_bytes = avx512 ? 64 : has_feature(commands, table, "avx") ? 32 : 16;
    read_caches(compiler, commands);
    compiler->vector_registers = avx512 || arm ? 32 : 16;
    compiler->fused_multiply_add = avx512 || arm || has_feature(commands, table, "fma");
    int bits = preferred ? (int)g_ascii_strtoll(strchr(preferred, '=') + 1, NULL, 10) : 0;
    if (bits)
        compiler->vector_bytes = MIN(compiler->vector_bytes, bits / 8);
}

static const Compiler *describe(Driver *driver, Compiler described, StringList flags)
{
    Arena *arena = driver->arena;
    g_autoptr(GVariant) answer =
        cache_get_value(&driver->cache, arena, "compiler", described.key, ANSWER_TYPE);
    Compiler *compiler = ARENA_NEW(arena, Compiler);
    bool answered = false;

    if (!answer)
        answer = question(arena, described.path, flags, &answered);
    if (answered)
        cache_put_value(&driver->cache, "compiler", described.key, answer);
    *compiler = described;
    compiler->description = variant_hash(arena, answer);
    read_commands(compiler, arena, variant_text(arena, answer, 0).data);
    read_target(compiler, variant_text(arena, answer, 0).data, variant_text(arena, answer, 1).data);
    VEC_PUSH(arena, &driver->compilers, compiler);
    return compiler;
}

/* The host's name is in the key because -march=native means something else on each. */
const Compiler *compiler_ask(Driver *driver, const char *name, StringList flags)
{
    Arena *arena = driver->arena;
    const char *found = compiler_find(arena, name);
    Compiler compiler = {.path = found ? found : name};
    StringList target = {0};

    VEC_EACH (flag, flags)
        if (g_str_has_prefix(*flag, "-m") && !g_str_equal(*flag, "-mllvm"))
            VEC_PUSH(arena, &target, *flag);
    compiler.key = variant_hash(arena, g_variant_new("(*^ay*)", compiler_file_stamp(compiler.path),
                                                     g_get_host_name(), words_to_variant(target)));
    VEC_EACH (known, driver->compilers)
        if (g_str_equal((*known)->key, compiler.key))
            return *known;
    return describe(driver, compiler, target);
}
