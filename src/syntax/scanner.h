/* The tokens of one statement or directive. What they are depends on where they stand, so the
 * scanner is steered: by classify.c for statements and by directive.c for directives. */
#ifndef KAPOK_SYNTAX_SCANNER_H
#define KAPOK_SYNTAX_SCANNER_H

#include "syntax/declaration.h"

typedef struct Token {
    int kind; /* a TOKEN_ of syntax/grammar.h */
    int offset;
    union {
        Name name;
        Expr *literal;
        int number; /* a label, or a value of some enum */
    };
} Token;

/* What a slash means outside parentheses, or in a directive. */
typedef enum Slash { SLASH_DIVIDES, SLASH_VALUES, SLASH_BLOCKS, SLASH_DIRECTIVE } Slash;

/* Where a statement stands; some keywords mean different things in different places. */
typedef enum Context {
    CONTEXT_FILE,
    CONTEXT_UNIT,
    CONTEXT_GUARDS, /* directly inside SELECT TYPE */
    CONTEXT_CONTAINS,
    CONTEXT_INTERFACE,
    CONTEXT_COMPONENTS,
    CONTEXT_BINDINGS,
} Context;

enum { STRING_MARK = '\'', HOLLERITH_MARK = '"' };

typedef struct Scanner {
    Arena *arena;
    const SourceFile *file;
    const SourceStatement *source;
    /* The text in lower case, with a mark for each literal, and with single blanks only where
     * they count. `offsets` leads from it back to the source. */
    char *code;
    int *offsets;
    int room;
    const char *at, *end;
    Token *tokens;
    int count, capacity;
    int depth; /* of open parentheses */
    Slash slash;
    bool generics;         /* OPERATOR(+) is one name, and ONLY: a keyword */
    bool fields;           /* a dot may select a DEC field */
    GHashTable *operators; /* the defined ones that the file has declared so far */
    const char *error;
    int error_offset;
} Scanner;

void scanner_init(Scanner *scanner, Arena *arena, const SourceFile *file);
void scanner_clear(Scanner *scanner);
void scanner_load(Scanner *scanner, const SourceStatement *source);

/* Keeps the first error, and stops the scan. */
void scanner_fail(Scanner *scanner, int offset, const char *message);
int scanner_offset(const Scanner *scanner, const char *at);
Token *scanner_push(Scanner *scanner, int kind, const char *at);
void scanner_push_name(Scanner *scanner, int kind, const char *at, const char *name);

/* Skips a blank and returns the next character, or 0. */
char scanner_peek(Scanner *scanner);
/* Consumes the words if they come next; a blank among them is optional. */
bool scanner_take(Scanner *scanner, const char *words);

void scan_token(Scanner *scanner);
void scan_rest(Scanner *scanner);
/* Scans a parenthesized list, if one comes next. */
void scan_group(Scanner *scanner);
/* The same, for a list that may begin with a type and "::". */
void scan_typed_group(Scanner *scanner);
/* Scans digits alone, if they come next, since "10E1" may be a label and a name. */
void scan_digits(Scanner *scanner);
void scan_block_name(Scanner *scanner);

/* Scans the type that begins a declaration; false if there is none. In IMPLICIT the last
 * parentheses hold letters and are left alone. */
bool scan_type(Scanner *scanner, bool implicit);
/* Scans a type as it is written inside TYPE(), ALLOCATE or an array constructor. */
void scan_bare_type(Scanner *scanner);
/* Scans such a type if "::" follows it. */
void scan_leading_type(Scanner *scanner);

/* Scans a whole statement. Its first token says what kind it is. */
void scan_statement(Scanner *scanner, Context context);

/* The keyword that begins a statement, and the name that goes with its token. */
typedef struct Keyword {
    int token; /* 0 if there is none */
    const char *name;
} Keyword;
Keyword scan_keyword(Scanner *scanner);
/* A TypeKeyword up to KEYWORD_CLASS, or -1. */
int scan_type_keyword(Scanner *scanner);

/* Looking ahead in `code`: these return the place past a name or past balanced brackets, and past
 * a blank after that. */
bool code_is_name(char c);
const char *code_skip_name(const char *at);
const char *code_skip_group(const char *at);
/* The first of those characters outside brackets, a bracket that was not opened, or the end. */
const char *code_find(const char *at, const char *characters);

/* Literals, from their place in `code`. */
Expr *literal_new(Scanner *scanner, ExprKind kind, const char *at);
Expr *literal_integer(Scanner *scanner, const char *begin, const char *end);
Expr *literal_real(Scanner *scanner, const char *begin, const char *end);
Expr *literal_string(Scanner *scanner, const char *mark);
Expr *literal_hollerith(Scanner *scanner, const char *begin, const char *mark);
Expr *literal_boz(Scanner *scanner, const char *letter, const char *mark);
Expr *literal_kind(Scanner *scanner, const char *begin, const char *end);

#endif
