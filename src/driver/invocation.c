#include "driver/invocation.h"

#include "driver/path.h"
#include "driver/words.h"
#include "source/source.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_RESPONSE_FILES = 2000 };

typedef struct Rule {
    const char *patterns; /* separated by spaces */
    Role role;
    bool takes_value; /* joined to it, or as the next word */
    Stage stage;
} Rule;

/* The first rule that matches counts. */
static const Rule rules[] = {
    {"-c", ROLE_STAGE, false, STAGE_OBJECT},
    {"-S", ROLE_STAGE, false, STAGE_ASSEMBLY},
    {"-fsyntax-only", ROLE_STAGE, false, STAGE_SYNTAX},
    {"-E -M -MM -r -### -V -print-* -dumpversion -dumpfullversion -dumpmachine -dumpspecs "
     "-showme* -show -fc1",
     ROLE_STAGE, false, STAGE_OTHER},
    {"-o", ROLE_OUTPUT, true, STAGE_LINK},
    {"-x", ROLE_LANGUAGE, true, STAGE_LINK},
    {"-J -module-dir", ROLE_MODULE_FOLDER, true, STAGE_LINK},
    {"-cpp -nocpp -undef -P -C -CC -Wp,* -traditional* -fpreprocessed", ROLE_SEARCH, false,
     STAGE_LINK},
    {"-I -D -U -A -include -imacros -isystem -idirafter -iquote -iprefix -iwithprefixbefore "
     "-iwithprefix -isysroot -imultilib -Xpreprocessor",
     ROLE_SEARCH, true, STAGE_LINK},
    {"-MF -MT -MQ", ROLE_DEPENDENCY, true, STAGE_LINK},
    {"-MD -MMD -MP -MG", ROLE_DEPENDENCY, false, STAGE_LINK},
    {"-dumpbase-ext -dumpbase -dumpdir -aux-info -wrapper", ROLE_SIDE_EFFECT, true, STAGE_LINK},
    {"--coverage -coverage -ftest-coverage -fprofile-* -fbranch-probabilities -fauto-profile* "
     "-save-temps* -gsplit-dwarf -fstack-usage -fdump-* -fopt-info* -fcallgraph-info* "
     "-fc-prototypes* -fsave-optimization-record -Wa,-a*",
     ROLE_SIDE_EFFECT, false, STAGE_LINK},
    {"-l", ROLE_LIBRARY, true, STAGE_LINK},
    {"-L -Xlinker -T -u -e -z -rpath", ROLE_LINK, true, STAGE_LINK},
    {"-Wl,* -shared* -static* -rdynamic -s -pie -no-pie -nostdlib -nostartfiles -nodefaultlibs "
     "-fuse-ld=*",
     ROLE_LINK, false, STAGE_LINK},
    {"-Xassembler -Xflang -mllvm -B --param --sysroot -specs -fintrinsic-modules-path", ROLE_CODE,
     true, STAGE_LINK},
    {"-Wa,*", ROLE_CODE, false, STAGE_LINK},
    {"-w -v -H -Wno-* -fdiagnostics-* -fno-diagnostics-* -fmax-errors=* -ftime-report -time",
     ROLE_MESSAGE, false, STAGE_LINK},
    {"-W* -pedantic* -fanalyzer", ROLE_WARNING, false, STAGE_LINK},
    {"--*", ROLE_STAGE, false, STAGE_OTHER},
};

/* The length of the pattern that matches, or 0. */
static size_t match(const char *patterns, const char *word, bool as_prefix)
{
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);

    for (char **pattern = each; *pattern; pattern++)
        if (as_prefix ? g_str_has_prefix(word, *pattern) : fnmatch(*pattern, word, 0) == 0)
            return strlen(*pattern);
    return 0;
}

/* Splits as GCC does: at white space, except within quotes or after a backslash. */
static StringList split_response(Arena *arena, const char *text)
{
    StringList words = {0};

    while (*(text += strspn(text, " \t\n\v\f\r"))) {
        GString *word = g_string_new(NULL);
        for (char quote = 0; *text && (quote || !g_ascii_isspace(*text)); text++) {
            if (*text == '\\' && text[1])
                g_string_append_c(word, *++text);
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ? 0 : *text);
            else
                g_string_append_c(word, *text);
        }
        VEC_PUSH(arena, &words, text_take(arena, word).data);
    }
    return words;
}

/* A response file that is not expanded stays a word, for the compiler to complain about. */
static void expand(Arena *arena, StringList words, StringList *expanded, int *files)
{
    VEC_EACH (word, words) {
        bool is_file =
            **word == '@' && !path_is_special(*word + 1) && ++*files < MOST_RESPONSE_FILES;
        Text text = is_file ? text_read(arena, *word + 1) : (Text){0};
        if (text.data)
            expand(arena, split_response(arena, text.data), expanded, files);
        else
            VEC_PUSH(arena, expanded, *word);
    }
}

static Role input_role(const char *path, const char *language)
{
    if (language)
        return match("f77 f95", language, true) ? ROLE_FORTRAN : ROLE_OTHER_SOURCE;
    if (source_has_fortran_suffix(path))
        return ROLE_FORTRAN;
    return match("*.[cCisShm] *.cc *.cp *.cpp *.cxx *.c++ *.CPP *.ii *.sx *.mm", path, false)
               ? ROLE_OTHER_SOURCE
               : ROLE_BINARY;
}

/* `next` is the word after this one, or NULL. */
static Argument read_option(Invocation *invocation, const char *word, const char *next)
{
    for (const Rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++) {
        size_t length = match(rule->patterns, word, rule->takes_value);
        if (!length)
            continue;
        Argument argument = {.role = rule->role, .word = word};
        invocation->stage = MAX(invocation->stage, rule->stage);
        if (rule->takes_value) {
            argument.separate = !word[length] && next;
            argument.value = argument.separate ? next : word + length;
            if (!*argument.value)
                invocation->stage = STAGE_OTHER;
        }
        return argument;
    }
    return (Argument){.role = ROLE_CODE, .word = word};
}

Invocation *invocation_parse(Arena *arena, const char *compiler, StringList words)
{
    Invocation *invocation = ARENA_NEW(arena, Invocation);
    const char *language = NULL;
    StringList all = {0};
    int files = 0;

    *invocation = (Invocation){.arena = arena, .compiler = compiler};
    expand(arena, words, &all, &files);
    for (int i = 0; i < all.count; i++) {
        const char *word = all.items[i];
        Argument argument =
            word[0] == '-' && word[1]
                ? read_option(invocation, word, i + 1 < all.count ? all.items[i + 1] : NULL)
                : (Argument){
                      .role = input_role(word, language), .word = word, .language = language};
        i += argument.separate;
        if (argument.role == ROLE_LANGUAGE)
            language = g_strcmp0(argument.value, "none") == 0 ? NULL : argument.value;
        if (argument.role == ROLE_OUTPUT)
            invocation->output = argument.value;
        if (word[0] == '@')
            invocation->stage = STAGE_OTHER;
        VEC_PUSH(arena, &invocation->arguments, argument);
    }
    return invocation;
}

bool argument_is_native(const Argument *source)
{
    return source->language || match("*.[fF] *.for *.FOR *.ftn *.FTN *.fpp *.FPP *.[fF]9[05] "
                                     "*.[fF]0[38]",
                                     source->word, false);
}

int invocation_count(const Invocation *invocation, Role roles)
{
    int count = 0;

    VEC_EACH (argument, invocation->arguments)
        count += (argument->role & roles) != 0;
    return count;
}

bool invocation_has(const Invocation *invocation, const char *patterns)
{
    VEC_EACH (argument, invocation->arguments)
        if (!(argument->role & ROLES_INPUT) &&
            (match(patterns, argument->word, false) ||
             (argument->role == ROLE_LINK && argument->separate &&
              match(patterns, argument->value, false))))
            return true;
    return false;
}

void argument_spell(Arena *arena, const Argument *argument, StringList *words)
{
    words_add(arena, words, argument->word, argument->separate ? argument->value : NULL, NULL);
}

StringList invocation_select(const Invocation *invocation, Role roles)
{
    StringList words = {0};

    VEC_EACH (argument, invocation->arguments)
        if (argument->role & roles)
            argument_spell(invocation->arena, argument, &words);
    return words;
}

StringList invocation_command(const Invocation *invocation, Role roles)
{
    StringList words = {0};

    VEC_PUSH(invocation->arena, &words, invocation->compiler);
    words_append(invocation->arena, &words, invocation_select(invocation, roles));
    return words;
}
