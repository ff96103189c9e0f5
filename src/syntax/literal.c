/* The values of literal constants. */
#include "syntax/scanner.h"

#include <string.h>

Expr *literal_new(Scanner *scanner, ExprKind kind, const char *at)
{
    Expr *literal = ARENA_NEW(scanner->arena, Expr);

    literal->kind = kind;
    literal->offset = scanner_offset(scanner, at);
    return literal;
}

Expr *literal_integer(Scanner *scanner, const char *begin, const char *end)
{
    Expr *literal = literal_new(scanner, EXPR_INTEGER, begin);

    for (const char *at = begin; at < end; at++) {
        if (literal->value > (INT64_MAX - (*at - '0')) / 10) {
            literal->value = 0;
            literal->text = arena_strndup(scanner->arena, begin, (size_t)(end - begin));
            break;
        }
        literal->value = 10 * literal->value + (*at - '0');
    }
    return literal;
}

Expr *literal_real(Scanner *scanner, const char *begin, const char *end)
{
    Expr *literal = literal_new(scanner, EXPR_REAL, begin);

    literal->text = arena_strndup(scanner->arena, begin, (size_t)(end - begin));
    return literal;
}

Expr *literal_kind(Scanner *scanner, const char *begin, const char *end)
{
    if (g_ascii_isdigit(*begin))
        return literal_integer(scanner, begin, end);
    Expr *kind = literal_new(scanner, EXPR_NAME, begin);
    kind->name = name_intern(begin, (size_t)(end - begin));
    return kind;
}

/* Adds what the escape after a backslash stands for, and returns its length; 0 if it is none. */
static int add_escape(GString *value, const char *at)
{
    static const char letters[] = "abfnrtv\\0", meanings[] = "\a\b\f\n\r\t\v\\\0";
    const char *letter = strchr(letters, *at);
    int digits = *at == 'x' ? 2 : *at == 'u' ? 4 : *at == 'U' ? 8 : 0;
    gunichar code = 0;

    if (letter && *at) {
        g_string_append_c(value, meanings[letter - letters]);
        return 1;
    }
    for (int i = 1; i <= digits; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return 0;
        code = 16 * code + (gunichar)g_ascii_xdigit_value(at[i]);
    }
    if (digits == 0)
        return 0;
    g_string_append_c(value, code <= UCHAR_MAX ? (char)code : '?');
    return digits + 1;
}

Expr *literal_string(Scanner *scanner, const char *mark)
{
    Expr *literal = literal_new(scanner, EXPR_STRING, mark);
    const char *at = scanner->source->text + literal->offset;
    const char *end = scanner->source->text + scanner->source->length;
    g_autoptr(GString) value = g_string_new(NULL);
    char quote = *at++;

    for (; at < end && (*at != quote || *++at == quote); at++) {
        bool escaped = *at == '\\' && scanner->file->options->backslash;
        int length = escaped ? add_escape(value, at + 1) : 0;

        if (length == 0)
            g_string_append_c(value, *at);
        at += length;
    }
    literal->text = arena_strndup(scanner->arena, value->str, value->len);
    literal->value = (int64_t)value->len;
    return literal;
}

Expr *literal_hollerith(Scanner *scanner, const char *begin, const char *mark)
{
    Expr *literal = literal_integer(scanner, begin, mark - (mark[-1] == ' '));
    int offset = scanner_offset(scanner, mark) + 1;

    literal->kind = EXPR_HOLLERITH;
    literal->value = MIN(literal->value, scanner->source->length - offset);
    literal->text =
        arena_strndup(scanner->arena, scanner->source->text + offset, (size_t)literal->value);
    return literal;
}

Expr *literal_boz(Scanner *scanner, const char *letter, const char *mark)
{
    Expr *literal = literal_string(scanner, mark);
    unsigned radix = *letter == 'b' ? 2 : *letter == 'o' ? 8 : 16;
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t value = 0;

    g_string_append_printf(text, "%c'", *letter == 'x' ? 'z' : *letter);
    for (const char *digit = literal->text; *digit; digit++) {
        if (*digit == ' ')
            continue;
        if ((unsigned)g_ascii_xdigit_value(*digit) >= radix)
            scanner_fail(scanner, literal->offset, "this constant has a digit outside its base");
        value = value * radix + (uint64_t)g_ascii_xdigit_value(*digit);
        g_string_append_c(text, name_fold(*digit));
    }
    literal->kind = EXPR_BOZ;
    literal->offset = scanner_offset(scanner, MIN(letter, mark));
    literal->text = arena_printf(scanner->arena, "%s'", text->str);
    literal->value = (int64_t)value;
    return literal;
}
