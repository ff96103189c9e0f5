/* The tokens of OL/2. Most keywords are names wherever the grammar has no use for them. */
#include "syntax/ol2_parser.h"

#include "syntax/ol2_grammar.h"

#include <string.h>

enum { SKIPPED = -1, FAULTY = -2 };

static int next_kind(Ol2Parser *parser)
{
    const unsigned char *at = (const unsigned char *)parser->at, *marker;
    const unsigned char *end = (const unsigned char *)parser->source->text + parser->source->length;
    int kind;

#define GIVE(token) kind = (token); goto done;
    /*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;

    digits = [0-9]+;
    name = [a-zA-Z][a-zA-Z0-9_]*;
    number = (digits ("." [0-9]*)? | "." digits) ([eEdDqQ] [+-]? digits)? ("_" (name | digits))?;
    comment = "/" "*" ([^*\x00] | "*"+ [^*/\x00])* "*"+ "/";

    "\x00" { GIVE(at > end ? 0 : FAULTY) }
    [ \t\f\r\n&]+ | "!" [^\n\x00]* | comment { GIVE(SKIPPED) }
    "/" "*" {
        ol2_syntax_fail(parser, (int)(parser->at - parser->source->text), "this comment has no end");
        GIVE(FAULTY)
    }

    "(" { GIVE(OL2_TOKEN_LP) }
    ")" { GIVE(OL2_TOKEN_RP) }
    "<" { GIVE(OL2_TOKEN_LEFT) }
    ">" { GIVE(OL2_TOKEN_RIGHT) }
    "," { GIVE(OL2_TOKEN_COMMA) }
    ";" { GIVE(OL2_TOKEN_SEMICOLON) }
    ":" { GIVE(OL2_TOKEN_COLON) }
    "=" { GIVE(OL2_TOKEN_EQUALS) }
    "+" { GIVE(OL2_TOKEN_PLUS) }
    "-" { GIVE(OL2_TOKEN_MINUS) }
    "*" { GIVE(OL2_TOKEN_STAR) }
    "/" { GIVE(OL2_TOKEN_SLASH) }
    "**" { GIVE(OL2_TOKEN_POWER) }
    "'" { GIVE(OL2_TOKEN_PRIME) }
    "%" { GIVE(OL2_TOKEN_PERCENT) }
    "..." { GIVE(OL2_TOKEN_ELLIPSIS) }

    'after' { GIVE(OL2_TOKEN_AFTER) }
    'and' { GIVE(OL2_TOKEN_AND) }
    'a' | 'an' | 'array' | 'arrays' | 'matrix' | 'matrices' { GIVE(OL2_TOKEN_FILLER) }
    'be' { GIVE(OL2_TOKEN_BE) }
    'by' { GIVE(OL2_TOKEN_BY) }
    'column' | 'columns' | 'col' | 'cols' { GIVE(OL2_TOKEN_COLUMN) }
    'complex' { GIVE(OL2_TOKEN_COMPLEX) }
    'diagonal' | 'diag' { GIVE(OL2_TOKEN_DIAGONAL) }
    'end' { GIVE(OL2_TOKEN_END) }
    'for' { GIVE(OL2_TOKEN_FOR) }
    'go' [ \t]* 'to' / [^a-zA-Z0-9_] { GIVE(OL2_TOKEN_GO_TO) }
    'interchange' { GIVE(OL2_TOKEN_INTERCHANGE) }
    'let' { GIVE(OL2_TOKEN_LET) }
    'lower' { GIVE(OL2_TOKEN_LOWER) }
    'lt' | 'l.t.' { GIVE(OL2_TOKEN_LT) }
    'of' { GIVE(OL2_TOKEN_OF) }
    'on' { GIVE(OL2_TOKEN_ON) }
    'order' { GIVE(OL2_TOKEN_ORDER) }
    'part' { GIVE(OL2_TOKEN_PART) }
    'partition' { GIVE(OL2_TOKEN_PARTITION) }
    'real' { GIVE(OL2_TOKEN_REAL) }
    'rectangular' | 'rec' | 'square' { GIVE(OL2_TOKEN_RECTANGULAR) }
    'row' | 'rows' { GIVE(OL2_TOKEN_ROW) }
    'scalar' | 'scalars' { GIVE(OL2_TOKEN_SCALAR) }
    'set' { GIVE(OL2_TOKEN_SET) }
    'slt' { GIVE(OL2_TOKEN_SLT) }
    'strictly' | 's' | 's.' { GIVE(OL2_TOKEN_STRICTLY) }
    'sut' { GIVE(OL2_TOKEN_SUT) }
    'symmetric' | 'sym' | 'self' | 'block' { GIVE(OL2_TOKEN_OTHER_SHAPE) }
    'the' { GIVE(OL2_TOKEN_THE) }
    'to' { GIVE(OL2_TOKEN_TO) }
    'triangular' | 'triang' { GIVE(OL2_TOKEN_TRIANGULAR) }
    'tridiagonal' | 'tridiag' { GIVE(OL2_TOKEN_TRIDIAGONAL) }
    'upper' { GIVE(OL2_TOKEN_UPPER) }
    'ut' | 'u.t.' { GIVE(OL2_TOKEN_UT) }
    'vector' | 'vectors' | 'vec' { GIVE(OL2_TOKEN_VECTOR) }
    'zerodivide' { GIVE(OL2_TOKEN_ZERODIVIDE) }

    name { GIVE(OL2_TOKEN_NAME) }
    number { GIVE(OL2_TOKEN_NUMBER) }
    * { GIVE(FAULTY) }
    */
#undef GIVE
done:
    parser->at = (const char *)(at > end ? end : at);
    return kind;
}

Ol2Token ol2_scan(Ol2Parser *parser)
{
    for (;;) {
        const char *begin = parser->at;
        int kind = next_kind(parser);

        if (kind == SKIPPED)
            continue;
        Ol2Token token = {kind, (int)(begin - parser->source->text), (int)(parser->at - begin),
                          name_intern(begin, (size_t)(parser->at - begin))};
        if (kind == FAULTY)
            ol2_unexpected(parser, token);
        return token;
    }
}
