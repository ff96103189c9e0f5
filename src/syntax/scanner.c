#include "syntax/scanner.h"

#include "syntax/grammar.h"

#include <string.h>

void scanner_init(Scanner *scanner, Arena *arena, const SourceFile *file)
{
    *scanner = (Scanner){
        .arena = arena,
        .file = file,
        .fields = file->options->dec,
        .operators = g_hash_table_new(NULL, NULL),
    };
}

void scanner_clear(Scanner *scanner)
{
    g_free(scanner->code);
    g_free(scanner->offsets);
    g_free(scanner->tokens);
    g_hash_table_unref(scanner->operators);
}

static void reserve(Scanner *scanner, int length)
{
    if (length < scanner->room)
        return;
    scanner->room = 2 * length + 1;
    scanner->code = g_renew(char, scanner->code, scanner->room);
    scanner->offsets = g_renew(int, scanner->offsets, scanner->room);
}

/* Copies a stretch that holds no literal to the code at `length`, and returns the new length. */
static int squeeze(Scanner *scanner, int length, int begin, int end)
{
    const char *text = scanner->source->text;
    bool blanks_count = scanner->file->form == FORM_FREE || scanner->source->sentinel;
    char *code = scanner->code;
    int *offsets = scanner->offsets;

    for (int i = begin; i < end; i++) {
        char c = name_fold(text[i]);
        bool blank = c == ' ' || c == '\t' || c == '\f';

        code[length] = (char)(blank ? ' ' : c ? c : '?');
        offsets[length] = i;
        length += !blank || (blanks_count && length > 0 && code[length - 1] != ' ');
    }
    return length;
}

void scanner_load(Scanner *scanner, const SourceStatement *source)
{
    int length = 0, offset = 0;

    reserve(scanner, source->length);
    scanner->source = source;
    VEC_EACH (literal, source->literals) {
        length = squeeze(scanner, length, offset, literal->begin);
        bool hollerith = name_fold(source->text[literal->begin]) == 'h';
        scanner->code[length] = hollerith ? HOLLERITH_MARK : STRING_MARK;
        scanner->offsets[length++] = literal->begin;
        offset = literal->end;
    }
    length = squeeze(scanner, length, offset, source->length);
    scanner->code[length] = '\0';
    scanner->offsets[length] = source->length;
    scanner->at = scanner->code;
    scanner->end = scanner->code + length;
    scanner->count = scanner->depth = 0;
    scanner->slash = SLASH_DIVIDES;
    scanner->generics = false;
    scanner->error = NULL;
}

void scanner_fail(Scanner *scanner, int offset, const char *message)
{
    if (!scanner->error) {
        scanner->error = message;
        scanner->error_offset = offset;
    }
    scanner->at = scanner->end;
}

int scanner_offset(const Scanner *scanner, const char *at)
{
    return scanner->offsets[at - scanner->code];
}

Token *scanner_push(Scanner *scanner, int kind, const char *at)
{
    if (scanner->count == scanner->capacity) {
        scanner->capacity = 2 * scanner->capacity + 64;
        scanner->tokens = g_renew(Token, scanner->tokens, scanner->capacity);
    }
    Token *token = &scanner->tokens[scanner->count++];
    *token = (Token){.kind = kind, .offset = scanner_offset(scanner, at)};
    return token;
}

void scanner_push_name(Scanner *scanner, int kind, const char *at, const char *name)
{
    scanner_push(scanner, kind, at)->name = name ? name_of(name) : NULL;
}

char scanner_peek(Scanner *scanner)
{
    scanner->at += *scanner->at == ' ';
    return *scanner->at;
}

bool scanner_take(Scanner *scanner, const char *words)
{
    const char *at = scanner->at + (*scanner->at == ' ');

    for (; *words; words++) {
        if (*words == *at)
            at++;
        else if (*words != ' ')
            return false;
    }
    scanner->at = at;
    return true;
}

bool code_is_name(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '$';
}

const char *code_skip_name(const char *at)
{
    while (code_is_name(*at))
        at++;
    return at + (*at == ' ');
}

const char *code_find(const char *at, const char *characters)
{
    for (int depth = 0; *at; at++) {
        if (depth == 0 && *characters && strchr(characters, *at))
            break;
        if (*at == '(' || *at == '[')
            depth++;
        else if ((*at == ')' || *at == ']') && --depth < 0)
            break;
    }
    return at;
}

const char *code_skip_group(const char *at)
{
    at = code_find(at + 1, "");
    at += *at != '\0';
    return at + (*at == ' ');
}

void scan_rest(Scanner *scanner)
{
    while (scanner->at < scanner->end)
        scan_token(scanner);
}

/* Scans up to the parenthesis that brings the depth back to that given. */
static void scan_until(Scanner *scanner, int depth)
{
    while (scanner->depth > depth && scanner->at < scanner->end)
        scan_token(scanner);
}

static void scan_parenthesized(Scanner *scanner, int opener, bool typed)
{
    if (scanner_peek(scanner) != '(')
        return;
    int depth = scanner->depth++;
    scanner_push(scanner, opener, scanner->at++);
    if (typed)
        scan_leading_type(scanner);
    scan_until(scanner, depth);
}

void scan_group(Scanner *scanner)
{
    scan_parenthesized(scanner, TOKEN_LP, false);
}

void scan_typed_group(Scanner *scanner)
{
    scan_parenthesized(scanner, TOKEN_LP, true);
}

void scan_digits(Scanner *scanner)
{
    if (!g_ascii_isdigit(scanner_peek(scanner)))
        return;
    const char *begin = scanner->at;
    while (g_ascii_isdigit(*scanner->at))
        scanner->at++;
    scanner_push(scanner, TOKEN_INTEGER, begin)->literal =
        literal_integer(scanner, begin, scanner->at);
}

void scan_block_name(Scanner *scanner)
{
    const char *slash = scanner->at++;

    scanner_peek(scanner);
    const char *begin = scanner->at, *after = code_skip_name(begin);
    if (*after != '/') {
        scanner_fail(scanner, scanner_offset(scanner, after), "syntax error: expected '/'");
        return;
    }
    scanner_push(scanner, TOKEN_BLOCK_NAME, slash)->name =
        name_intern(begin, (size_t)(after - begin - (after > begin && after[-1] == ' ')));
    scanner->at = after + 1;
}

static void scan_selector(Scanner *scanner, bool implicit)
{
    char next = scanner_peek(scanner);

    if (next == '*') {
        scanner_push(scanner, TOKEN_SIZE, scanner->at++);
        if (scanner_peek(scanner) == '(')
            scan_group(scanner);
        else
            scan_digits(scanner);
    } else if (next == '(' && (!implicit || *code_skip_group(scanner->at) == '(')) {
        scan_parenthesized(scanner, TOKEN_SELECTOR, false);
    }
}

void scan_bare_type(Scanner *scanner)
{
    scanner_peek(scanner);
    const char *begin = scanner->at;
    int keyword = scan_type_keyword(scanner);

    if (keyword >= 0 && keyword < KEYWORD_BYTE && !code_is_name(*scanner->at)) {
        scanner_push(scanner, TOKEN_INTRINSIC_TYPE, begin)->number = keyword;
    } else {
        scanner->at = begin;
        if (!g_ascii_isalpha(*begin))
            return;
        while (code_is_name(*scanner->at))
            scanner->at++;
        scanner_push(scanner, TOKEN_TYPE_NAME, begin)->name =
            name_intern(begin, (size_t)(scanner->at - begin));
    }
    scan_selector(scanner, false);
}

void scan_leading_type(Scanner *scanner)
{
    const char *at = scanner->at;

    while (code_is_name(*at) || *at == ' ' || *at == '*')
        at++;
    if (*at == '(')
        at = code_skip_group(at);
    if (at[0] == ':' && at[1] == ':')
        scan_bare_type(scanner);
}

bool scan_type(Scanner *scanner, bool implicit)
{
    scanner_peek(scanner);
    const char *begin = scanner->at;
    int keyword =
        scanner_take(scanner, "procedure") ? KEYWORD_PROCEDURE : scan_type_keyword(scanner);

    if (keyword < 0)
        return false;
    if (keyword < KEYWORD_TYPE) {
        scanner_push(scanner, TOKEN_INTRINSIC_TYPE, begin)->number = keyword;
        scan_selector(scanner, implicit);
        return true;
    }
    scanner_push(scanner, TOKEN_TYPE_WORD, begin)->number = keyword;
    if (scanner_peek(scanner) == '(') {
        int depth = scanner->depth++;
        scanner_push(scanner, TOKEN_LP, scanner->at++);
        scan_bare_type(scanner);
        scan_until(scanner, depth);
    }
    return true;
}
