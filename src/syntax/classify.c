/* Fortran reserves no word and fixed form has no blanks, so a statement is told by its shape first.
 * Its keywords then reach the grammar as tokens of their own. */
#include "syntax/scanner.h"

#include "syntax/grammar.h"

#include <string.h>

static const char *after(const char *at)
{
    return at + 1 + (at[1] == ' ');
}

/* The "=" or "=>" after a leading designator, or NULL. */
static const char *assignment_sign(const char *at)
{
    if (!g_ascii_isalpha(*at))
        return NULL;
    for (at = code_skip_name(at);;) {
        if (*at == '(' || *at == '[')
            at = code_skip_group(at);
        else if ((*at == '%' || *at == '.') && g_ascii_isalpha(*after(at)))
            at = code_skip_name(after(at));
        else
            return at[0] == '=' && at[1] != '=' ? at : NULL;
    }
}

/* In fixed form only the comma tells DO I = 1, N and PARAMETER A = 1, B = 2 from assignments. */
static bool is_list(const char *at, const char *sign)
{
    return (g_str_has_prefix(at, "do") || g_str_has_prefix(at, "parameter")) &&
           *code_find(sign, ",") == ',';
}

static bool has_colons(const char *at)
{
    while (*(at = code_find(at, ":")) == ':')
        if (*++at == ':')
            return true;
    return false;
}

static bool take_token(Scanner *scanner, const char *words, int kind)
{
    scanner_peek(scanner);
    const char *begin = scanner->at;

    if (!scanner_take(scanner, words))
        return false;
    scanner_push_name(scanner, kind, begin, words);
    return true;
}

static bool take_prefix(Scanner *scanner, Context context)
{
    static const char *const prefixes[] = {"recursive", "non_recursive", "pure", "impure",
                                           "elemental"};

    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (take_token(scanner, prefixes[i], TOKEN_PREFIX))
            return true;
    return (context == CONTEXT_CONTAINS || context == CONTEXT_INTERFACE) &&
           take_token(scanner, "module", TOKEN_PREFIX);
}

/* REAL FUNCTIONAL(10) declares an array. */
static bool take_function(Scanner *scanner, bool typed)
{
    if (!take_token(scanner, "function", TOKEN_UNIT_WORD))
        return false;
    if (scanner->file->form == FORM_FREE)
        return !typed || (*scanner->at == ' ' && g_ascii_isalpha(scanner->at[1]));
    const char *list = code_skip_name(scanner->at);
    return !typed || (g_ascii_isalpha(*scanner->at) && *list == '(' && !g_ascii_isdigit(list[1]) &&
                      *code_skip_group(list) != ',');
}

/* Scans the heading of a subroutine or function, or else nothing. */
static bool scan_procedure_heading(Scanner *scanner, Context context)
{
    const char *begin = scanner->at;
    int first = scanner->count;
    bool typed = false;

    scanner_push(scanner, TOKEN_HEADING, begin);
    while (take_prefix(scanner, context) || (!typed && (typed = scan_type(scanner, false))))
        continue;
    if (!typed && take_token(scanner, "subroutine", TOKEN_UNIT_WORD)) {
        scanner->tokens[first].name = name_of("subroutine");
    } else if (take_function(scanner, typed)) {
        scanner->tokens[first].name = name_of("function");
    } else {
        scanner->count = first;
        scanner->at = scanner->error ? scanner->end : begin;
        return false;
    }
    return true;
}

static void fail_unknown(Scanner *scanner, const char *begin)
{
    scanner_fail(scanner, scanner_offset(scanner, begin),
                 "syntax error: this is not a Fortran statement");
}

static void scan_heading(Scanner *scanner, const char *begin, const char *word, Context context)
{
    bool nested = context == CONTEXT_CONTAINS || context == CONTEXT_INTERFACE;

    if (nested && name_is(word, "module") && scanner_take(scanner, "procedure")) {
        word = "procedure";
        if (context == CONTEXT_INTERFACE) {
            scanner_push(scanner, TOKEN_PROCEDURES, begin);
            return;
        }
    } else if (!word || (nested && name_is(word, "module"))) {
        scanner->at = begin;
        if (!scan_procedure_heading(scanner, context))
            fail_unknown(scanner, begin);
        return;
    }
    scanner_push_name(scanner, TOKEN_HEADING, begin, word);
    if (name_is(word, "submodule"))
        scan_group(scanner);
    scanner_push(scanner, TOKEN_UNIT_WORD, begin);
}

static void scan_declaration(Scanner *scanner, const char *begin, Context context)
{
    bool expects_heading = context == CONTEXT_FILE || context == CONTEXT_CONTAINS ||
                           context == CONTEXT_INTERFACE || scanner->file->form == FORM_FREE;

    scanner->at = begin;
    if (expects_heading && strstr(begin, "function") && scan_procedure_heading(scanner, context))
        return;
    scanner_push(scanner, TOKEN_DECLARE, begin);
    scan_type(scanner, false);
    if (!has_colons(scanner->at)) {
        scanner_take(scanner, ",");
        scanner->slash = SLASH_VALUES;
    }
}

static void scan_implicit(Scanner *scanner)
{
    while (scan_type(scanner, true)) {
        scan_group(scanner);
        if (scanner_peek(scanner) == ',')
            scan_token(scanner);
    }
}

static void scan_loop(Scanner *scanner)
{
    scan_digits(scanner);
    scanner_take(scanner, ",");
    scanner_peek(scanner);
    if (assignment_sign(scanner->at))
        return;
    if (take_token(scanner, "concurrent", TOKEN_CONCURRENT)) {
        scan_typed_group(scanner);
    } else if (!take_token(scanner, "while", TOKEN_WHILE) && scanner_peek(scanner) == '(') {
        scan_group(scanner);
        take_token(scanner, "times", TOKEN_TIMES);
    }
}

/* The comma keeps an item that begins with "[" or "." from passing for part of a designator. */
static void scan_control_list(Scanner *scanner)
{
    scan_group(scanner);
    scanner_take(scanner, ",");
    scanner_push(scanner, TOKEN_COMMA, scanner->at);
}

static void scan_guard(Scanner *scanner)
{
    scanner_push(scanner, TOKEN_LP, scanner->at++);
    scanner->depth++;
    scan_bare_type(scanner);
}

static void scan_structure_name(Scanner *scanner)
{
    if (scanner_peek(scanner) == '/')
        scan_block_name(scanner);
    scanner->slash = SLASH_VALUES;
    scanner->fields = true;
}

static void scan_format(Scanner *scanner, const char *begin)
{
    if (scanner_peek(scanner) != '(' || !scanner->source->label)
        fail_unknown(scanner, begin);
    scanner->at = scanner->end;
}

/* What the keyword means in this place, and before this text. */
static Keyword refine(Scanner *scanner, Keyword keyword, const char *begin, Context context)
{
    char next = scanner_peek(scanner);

    switch (keyword.token) {
    case TOKEN_TYPE:
        if (scanner->file->options->dec && next != ',' && *code_skip_name(scanner->at) == ',')
            return (Keyword){TOKEN_IO_FORMAT, "write"};
        return (Keyword){next == '(' ? TOKEN_DECLARE : TOKEN_TYPE, keyword.name};
    case TOKEN_IO:
        if (next == '(' && g_str_has_prefix(code_skip_group(scanner->at), "//"))
            keyword.token = TOKEN_IO_FORMAT;
        return keyword;
    case TOKEN_GUARD:
        if (context == CONTEXT_GUARDS || *begin != 't')
            return keyword;
        scanner->at = begin + strlen("type");
        return (Keyword){TOKEN_TYPE, "type"};
    case TOKEN_PROCEDURES:
        if (context != CONTEXT_INTERFACE)
            keyword.token = context == CONTEXT_BINDINGS ? TOKEN_BINDING : TOKEN_DECLARE;
        return keyword;
    case TOKEN_ATTRIBUTE:
        return context == CONTEXT_BINDINGS ? (Keyword){TOKEN_BINDING, keyword.name} : keyword;
    case TOKEN_IO_UNIT:
        if (next == '(' && !*code_skip_group(scanner->at))
            keyword.token = TOKEN_IO;
        return keyword;
    default:
        return keyword;
    }
}

/* Scans what has to be told apart after the keyword. Returns whether a statement follows. */
static bool scan_tail(Scanner *scanner, int token, const char *begin)
{
    switch (token) {
    case TOKEN_IF:
    case TOKEN_ELSE_IF:
    case TOKEN_WHERE:
    case TOKEN_FORALL:
        scan_typed_group(scanner);
        if (!g_ascii_isalpha(scanner_peek(scanner)))
            return false;
        return assignment_sign(scanner->at) || !take_token(scanner, "then", TOKEN_THEN);
    case TOKEN_DO:
        scan_loop(scanner);
        break;
    case TOKEN_ASSIGN:
        scan_digits(scanner);
        take_token(scanner, "to", TOKEN_TO);
        break;
    case TOKEN_IO:
        scan_control_list(scanner);
        break;
    case TOKEN_ALLOCATION:
        scan_typed_group(scanner);
        break;
    case TOKEN_GUARD:
        scan_guard(scanner);
        break;
    case TOKEN_FORMAT:
        scan_format(scanner, begin);
        break;
    case TOKEN_IMPLICIT:
        scan_implicit(scanner);
        break;
    case TOKEN_STRUCTURE:
    case TOKEN_RECORD:
        scan_structure_name(scanner);
        break;
    case TOKEN_DATA:
        scanner->slash = SLASH_VALUES;
        break;
    case TOKEN_COMMON:
    case TOKEN_NAMELIST:
    case TOKEN_ATTRIBUTE:
    case TOKEN_ATTRIBUTE_WITH:
    case TOKEN_USE:
    case TOKEN_IMPORT:
    case TOKEN_INTERFACE:
    case TOKEN_END_GROUP:
    case TOKEN_GENERIC:
        scanner->slash = SLASH_BLOCKS;
        scanner->generics = token != TOKEN_COMMON;
        break;
    default:
        break;
    }
    return false;
}

/* Returns whether another statement follows as its action. */
static bool scan_start(Scanner *scanner, Context context)
{
    const char *begin = scanner->at, *sign = assignment_sign(begin);
    bool executable = context != CONTEXT_BINDINGS && context != CONTEXT_COMPONENTS;

    if (sign && executable && !is_list(begin, sign)) {
        scanner_push(scanner, TOKEN_ASSIGNMENT, begin);
        return false;
    }
    Keyword keyword = sign && executable && scanner_take(scanner, "do") ? (Keyword){TOKEN_DO, "do"}
                                                                        : scan_keyword(scanner);
    keyword = refine(scanner, keyword, begin, context);
    int token = keyword.token;
    if (token == 0 || (token == TOKEN_END && name_is(keyword.name, "end") && *scanner->at)) {
        fail_unknown(scanner, begin);
    } else if (token == TOKEN_HEADING) {
        scan_heading(scanner, begin, keyword.name, context);
    } else if (token == TOKEN_DECLARE) {
        scan_declaration(scanner, begin, context);
    } else {
        scanner_push_name(scanner, token, begin, keyword.name);
        return scan_tail(scanner, token, begin);
    }
    return false;
}

static void scan_construct_name(Scanner *scanner)
{
    const char *colon = code_skip_name(scanner->at);

    if (!g_ascii_isalpha(*scanner->at) || colon[0] != ':' || colon[1] == ':')
        return;
    scan_token(scanner);
    scanner->tokens[0].kind = TOKEN_CONSTRUCT_NAME;
    scanner->at = after(colon);
}

void scan_statement(Scanner *scanner, Context context)
{
    scan_construct_name(scanner);
    while (scan_start(scanner, context))
        context = CONTEXT_UNIT;
    scan_rest(scanner);
}
