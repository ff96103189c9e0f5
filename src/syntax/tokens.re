/* One token of an expression or list. */
#include "syntax/scanner.h"

#include "syntax/grammar.h"

#include <string.h>

typedef struct DottedWord {
    const char *spelling;
    int token;
    Operator op;
    const char *generic; /* its spelling in a generic specification, if that differs */
} DottedWord;

static const DottedWord dotted_words[] = {
    {"eq", TOKEN_RELATION, OP_EQ, "=="}, {"ne", TOKEN_RELATION, OP_NE, "/="},
    {"lt", TOKEN_RELATION, OP_LT, "<"},  {"le", TOKEN_RELATION, OP_LE, "<="},
    {"gt", TOKEN_RELATION, OP_GT, ">"},  {"ge", TOKEN_RELATION, OP_GE, ">="},
    {"and", TOKEN_AND, OP_AND, NULL},    {"or", TOKEN_OR, OP_OR, NULL},
    {"not", TOKEN_NOT, OP_NOT, NULL},    {"eqv", TOKEN_EQV, OP_EQV, NULL},
    {"neqv", TOKEN_EQV, OP_NEQV, NULL},  {"xor", TOKEN_EQV, OP_NEQV, NULL},
};

static const DottedWord *find_dotted(const char *word, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(dotted_words); i++) {
        const char *spelling = dotted_words[i].spelling;
        if (*spelling == *word && strncmp(spelling, word, length) == 0 && !spelling[length])
            return &dotted_words[i];
    }
    return NULL;
}

static int previous(const Scanner *scanner)
{
    return scanner->count ? scanner->tokens[scanner->count - 1].kind : 0;
}

static bool follows_designator(const Scanner *scanner)
{
    int kind = previous(scanner);

    return kind == TOKEN_NAME || kind == TOKEN_RP || kind == TOKEN_RB;
}

static void add_operator(Scanner *scanner, int kind, const char *begin, Operator op)
{
    scanner_push(scanner, kind, begin)->number = (int)op;
}

/* In A * -B * C the sign belongs to B alone. */
static void add_sign(Scanner *scanner, const char *begin)
{
    int kind = previous(scanner);
    bool tight =
        kind == TOKEN_STAR || kind == TOKEN_SLASH || kind == TOKEN_POWER || kind == TOKEN_TIGHT_SIGN;

    add_operator(scanner, tight ? TOKEN_TIGHT_SIGN : TOKEN_SIGN, begin,
                 *begin == '+' ? OP_ADD : OP_SUBTRACT);
}

static void add_name(Scanner *scanner, const char *begin)
{
    scanner_push(scanner, TOKEN_NAME, begin)->name =
        name_intern(begin, (size_t)(scanner->at - begin));
}

static void add_field(Scanner *scanner, const char *dot)
{
    scanner->at = dot + 1;
    if (scanner->fields && follows_designator(scanner))
        scanner_push(scanner, TOKEN_PERCENT, dot);
    else
        scanner_fail(scanner, scanner_offset(scanner, dot), "syntax error: unexpected '.'");
}

static void add_dotted(Scanner *scanner, const char *begin)
{
    size_t length = (size_t)(scanner->at - begin - 2);
    const DottedWord *word = find_dotted(begin + 1, length);
    Name name = word ? NULL : name_intern(begin + 1, length);

    if (word)
        add_operator(scanner, word->token, begin, word->op);
    else if (scanner->fields && follows_designator(scanner) &&
             !g_hash_table_contains(scanner->operators, name))
        add_field(scanner, begin);
    else
        scanner_push(scanner, TOKEN_DEFINED, begin)->name = name;
}

static void add_generic(Scanner *scanner, const char *begin)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (!scanner->generics) {
        scanner->at = begin + strcspn(begin, " (");
        add_name(scanner, begin);
        return;
    }
    for (const char *at = begin; at < scanner->at; at++)
        if (*at != ' ')
            g_string_append_c(text, *at);
    const char *dot = strchr(text->str, '.');
    size_t length = dot ? strlen(dot) - strlen("..)") : 0;
    const DottedWord *word = dot ? find_dotted(dot + 1, length) : NULL;
    if (word && word->generic)
        g_string_printf(text, "operator(%s)", word->generic);
    else if (word && word->op == OP_NEQV)
        g_string_assign(text, "operator(.neqv.)");
    else if (dot)
        g_hash_table_add(scanner->operators, (gpointer)name_intern(dot + 1, length));
    scanner_push_name(scanner, TOKEN_NAME, begin, text->str);
}

static void add_literal(Scanner *scanner, int kind, const char *begin, Expr *literal)
{
    scanner_push(scanner, kind, begin)->literal = literal;
}

/* Where the value ends and "_kind" begins. */
static const char *before_kind(const Scanner *scanner, const char *begin)
{
    while (begin < scanner->at && *begin != '_')
        begin++;
    return begin;
}

static void add_with_kind(Scanner *scanner, int kind, const char *begin, Expr *literal)
{
    const char *underscore = before_kind(scanner, begin);

    if (underscore < scanner->at)
        literal->base = literal_kind(scanner, underscore + 1, scanner->at);
    add_literal(scanner, kind, begin, literal);
}

/* Under -fdec "8E" is "8E0". */
static void add_bare_exponent(Scanner *scanner, const char *begin)
{
    Expr *real = literal_real(scanner, begin, scanner->at);

    real->text = arena_printf(scanner->arena, "%s0", real->text);
    add_literal(scanner, TOKEN_CONSTANT, begin, real);
    if (!scanner->file->options->dec)
        scanner_fail(scanner, real->offset, "syntax error: this exponent has no digits");
}

/* Outside a list of arguments %LOC is a function. */
static void add_percent(Scanner *scanner, const char *begin)
{
    int kind = previous(scanner);
    bool operand = !follows_designator(scanner) && kind != TOKEN_LP && kind != TOKEN_COMMA;

    if (!operand || !g_str_has_prefix(scanner->at, "loc"))
        scanner_push(scanner, TOKEN_PERCENT, begin);
}

static void add_logical(Scanner *scanner, const char *begin)
{
    Expr *literal = literal_new(scanner, EXPR_LOGICAL, begin);

    literal->value = begin[1] == 't';
    add_with_kind(scanner, TOKEN_CONSTANT, begin, literal);
}

static void add_string(Scanner *scanner, const char *begin)
{
    const char *mark = scanner->at - 1, *after = scanner->at;

    if (begin == mark && *after && strchr("bozx", *after) && !code_is_name(after[1])) {
        scanner->at++;
        add_literal(scanner, TOKEN_CONSTANT, begin, literal_boz(scanner, after, mark));
        return;
    }
    Expr *literal = literal_string(scanner, mark);
    if (begin < mark)
        literal->base = literal_kind(scanner, begin, mark - 1);
    add_literal(scanner, TOKEN_STRING, begin, literal);
}

static void add_opener(Scanner *scanner, int kind, const char *begin)
{
    bool constructor = kind == TOKEN_LP_SLASH || (kind == TOKEN_LB && !follows_designator(scanner));

    scanner_push(scanner, kind, begin);
    if (++scanner->depth > SYNTAX_MAX_NESTING)
        scanner_fail(scanner, scanner_offset(scanner, begin),
                     arena_printf(scanner->arena, "parentheses nest more than %d deep",
                                  SYNTAX_MAX_NESTING));
    else if (constructor)
        scan_leading_type(scanner);
}

static void add_closer(Scanner *scanner, int kind, const char *begin)
{
    scanner_push(scanner, kind, begin);
    if (--scanner->depth < 0)
        scanner_fail(scanner, scanner_offset(scanner, begin),
                     "syntax error: this closes no open parenthesis");
}

/* Takes a slash that is no operator and no part of one. */
static bool add_special_slash(Scanner *scanner, const char *begin)
{
    int kind = previous(scanner);
    bool operand = kind == TOKEN_LP || kind == TOKEN_COMMA || kind == TOKEN_MODIFIER ||
                   kind == TOKEN_BLOCK_NAME;
    bool outside = scanner->depth == 0;

    if (scanner->slash == SLASH_VALUES && outside) {
        scanner->at = begin + 1;
        scanner_push(scanner, TOKEN_VALUES_SLASH, begin);
        return true;
    }
    if ((scanner->slash == SLASH_BLOCKS && outside) ||
        (scanner->slash == SLASH_DIRECTIVE && operand)) {
        scanner->at = begin;
        scan_block_name(scanner);
        return true;
    }
    return false;
}

static void add_stray(Scanner *scanner, const char *begin)
{
    scanner_fail(scanner, scanner_offset(scanner, begin),
                 "syntax error: this character cannot stand in a statement");
}

void scan_token(Scanner *scanner)
{
    if (!scanner_peek(scanner))
        return;
    const char *begin = scanner->at, *marker, *context_marker;

    if (*begin == '/' && add_special_slash(scanner, begin))
        return;
    if (scanner->generics && scanner_take(scanner, "only :")) {
        scanner_push(scanner, TOKEN_ONLY, begin);
        return;
    }
    /*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = "scanner->at";
    re2c:define:YYMARKER = marker;
    re2c:define:YYCTXMARKER = context_marker;
    re2c:yych:conversion = 1;
    re2c:yyfill:enable = 0;

    _ = " "?;
    digits = [0-9]+;
    name = [a-z] [a-z0-9_$]*;
    kind = "_" (digits | name);
    exponent = [edq] [+-]? digits;
    real = (digits "." [0-9]* | "." digits) exponent? | digits exponent;
    dotted = "." [a-z]+ ".";
    symbol = [*/+<>=-] | "**" | "//" | [=/<>] "=";
    generic = "operator" _ "(" _ (symbol | dotted) _ ")" | "assignment" _ "(" _ "=" _ ")"
            | ("read" | "write") _ "(" _ "un"? "formatted" _ ")";

    name { add_name(scanner, begin); return; }
    generic { add_generic(scanner, begin); return; }
    "in out" / _ ")" { scanner_push_name(scanner, TOKEN_NAME, begin, "inout"); return; }

    digits / dotted {
        add_literal(scanner, TOKEN_INTEGER, begin, literal_integer(scanner, begin, scanner->at));
        return;
    }
    digits kind? {
        Expr *integer = literal_integer(scanner, begin, before_kind(scanner, begin));
        add_with_kind(scanner, TOKEN_INTEGER, begin, integer);
        return;
    }
    real kind? {
        Expr *real = literal_real(scanner, begin, before_kind(scanner, begin));
        add_with_kind(scanner, TOKEN_CONSTANT, begin, real);
        return;
    }
    (digits ("." [0-9]*)? | "." digits) [edq] { add_bare_exponent(scanner, begin); return; }
    (".true." | ".false.") kind? { add_logical(scanner, begin); return; }
    ((digits | name) "_")? ['] { add_string(scanner, begin); return; }
    [bozx] ['] {
        add_literal(scanner, TOKEN_CONSTANT, begin, literal_boz(scanner, begin, begin + 1));
        return;
    }
    digits _ ["] {
        Expr *hollerith = literal_hollerith(scanner, begin, scanner->at - 1);
        add_literal(scanner, TOKEN_CONSTANT, begin, hollerith);
        return;
    }

    dotted { add_dotted(scanner, begin); return; }
    "." { add_field(scanner, begin); return; }
    ".." { scanner_push(scanner, TOKEN_DOTS, begin); return; }
    [+-] { add_sign(scanner, begin); return; }
    "*" { add_operator(scanner, TOKEN_STAR, begin, OP_MULTIPLY); return; }
    "/" { add_operator(scanner, TOKEN_SLASH, begin, OP_DIVIDE); return; }
    "**" { add_operator(scanner, TOKEN_POWER, begin, OP_POWER); return; }
    "//" { add_operator(scanner, TOKEN_CONCATENATE, begin, OP_CONCATENATE); return; }
    "==" { add_operator(scanner, TOKEN_RELATION, begin, OP_EQ); return; }
    "/=" { add_operator(scanner, TOKEN_RELATION, begin, OP_NE); return; }
    "<" { add_operator(scanner, TOKEN_RELATION, begin, OP_LT); return; }
    "<=" { add_operator(scanner, TOKEN_RELATION, begin, OP_LE); return; }
    ">" { add_operator(scanner, TOKEN_RELATION, begin, OP_GT); return; }
    ">=" { add_operator(scanner, TOKEN_RELATION, begin, OP_GE); return; }

    "(" { add_opener(scanner, TOKEN_LP, begin); return; }
    "[" { add_opener(scanner, TOKEN_LB, begin); return; }
    "(/" {
        scanner->at -= scanner->slash == SLASH_DIRECTIVE;
        add_opener(scanner, scanner->slash == SLASH_DIRECTIVE ? TOKEN_LP : TOKEN_LP_SLASH, begin);
        return;
    }
    ")" { add_closer(scanner, TOKEN_RP, begin); return; }
    "]" { add_closer(scanner, TOKEN_RB, begin); return; }
    "/)" { add_closer(scanner, TOKEN_SLASH_RP, begin); return; }

    "," { scanner_push(scanner, TOKEN_COMMA, begin); return; }
    ":" { scanner_push(scanner, TOKEN_COLON, begin); return; }
    "::" { scanner_push(scanner, TOKEN_COLONS, begin); return; }
    "=" { scanner_push(scanner, TOKEN_EQUALS, begin); return; }
    "=>" { scanner_push(scanner, TOKEN_ARROW, begin); return; }
    "%" { add_percent(scanner, begin); return; }
    [&$] { scanner_push(scanner, TOKEN_AMPERSAND, begin); return; }
    * { add_stray(scanner, begin); return; }
    */
}
