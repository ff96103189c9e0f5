#include "syntax/parser.h"

#include "syntax/grammar.h"

enum { LONGEST_QUOTATION = 32 };

void parser_init(Parser *parser, Arena *arena, const SourceFile *file)
{
    *parser = (Parser){.arena = arena, .engine = grammarAlloc(g_malloc)};
    scanner_init(&parser->scanner, arena, file);
}

void parser_clear(Parser *parser)
{
    grammarFree(parser->engine, g_free);
    scanner_clear(&parser->scanner);
}

void parser_fail(Parser *parser, int offset, const char *message)
{
    scanner_fail(&parser->scanner, offset, message);
}

static void refuse(Parser *parser, int index)
{
    const Scanner *scanner = &parser->scanner;
    const SourceStatement *source = scanner->source;

    if (index == scanner->count) {
        parser_fail(parser, source->length,
                    scanner->depth > 0 ? "syntax error: a closing parenthesis is missing"
                                       : "syntax error: the statement ends too soon");
        return;
    }
    int offset = scanner->tokens[index].offset;
    int end = index + 1 < scanner->count ? scanner->tokens[index + 1].offset : source->length;
    g_autofree char *text =
        g_strndup(source->text + offset, (gsize)CLAMP(end - offset, 1, LONGEST_QUOTATION));
    for (char *c = text; *c; c++)
        *c = (char)(g_ascii_isprint(*c) ? *c : ' ');
    parser_fail(parser, offset,
                arena_printf(parser->arena, "syntax error: unexpected '%s'", g_strchomp(text)));
}

/* A bound on the height of the expressions among the tokens, from `*index` to the bracket that
 * closes the level. Every phase walks them by recursion. */
static int height(const Scanner *scanner, int *index)
{
    int highest = 0, operations = 0, inner = 0;

    while (*index < scanner->count) {
        int kind = scanner->tokens[(*index)++].kind;

        if (kind == TOKEN_RP || kind == TOKEN_RB || kind == TOKEN_SLASH_RP)
            break;
        if (kind == TOKEN_LP || kind == TOKEN_LB || kind == TOKEN_LP_SLASH ||
            kind == TOKEN_SELECTOR) {
            int below = height(scanner, index);
            inner = MAX(inner, below);
        }
        if (kind == TOKEN_COMMA || kind == TOKEN_VALUES_SLASH)
            operations = inner = 0;
        else if (kind != TOKEN_NAME && kind != TOKEN_INTEGER && kind != TOKEN_CONSTANT)
            operations++;
        highest = MAX(highest, operations + inner);
    }
    return highest;
}

void parser_run(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    int index = 0;

    if (!scanner->error && scanner->count > SYNTAX_MAX_CHAIN &&
        height(scanner, &index) > SYNTAX_MAX_CHAIN)
        parser_fail(parser, 0,
                    arena_printf(parser->arena, "an expression chains more than %d operations",
                                 SYNTAX_MAX_CHAIN));
    if (scanner->error)
        return;
    for (index = 0; index <= scanner->count; index++) {
        Token token = index < scanner->count ? scanner->tokens[index] : (Token){0};

        grammar(parser->engine, token.kind, token, parser);
        if (parser->refused) {
            refuse(parser, index);
            grammarFree(parser->engine, g_free);
            parser->engine = grammarAlloc(g_malloc);
            parser->refused = false;
            return;
        }
    }
}

Stmt *parser_statement(Parser *parser, const SourceStatement *source, Context context)
{
    Scanner *scanner = &parser->scanner;

    scanner_load(scanner, source);
    parser->loop_label = 0;
    if (source->length <= SOURCE_MAX_STATEMENT)
        scan_statement(scanner, context);
    if (source->error) {
        scanner->error = source->error;
        scanner->error_offset = source->error_offset;
    }
    parser_run(parser);
    if (scanner->error)
        return NULL;
    parser->stmt->label = source->label;
    return parser->stmt;
}

Token parser_keyword(const Parser *parser)
{
    const Scanner *scanner = &parser->scanner;
    int first = scanner->count && scanner->tokens[0].kind == TOKEN_CONSTRUCT_NAME;

    return first < scanner->count ? scanner->tokens[first] : (Token){0};
}

Name parser_unit_name(const Parser *parser)
{
    const Token *tokens = parser->scanner.tokens;

    for (int i = 1; i < parser->scanner.count; i++)
        if (tokens[i - 1].kind == TOKEN_UNIT_WORD && tokens[i].kind == TOKEN_NAME)
            return tokens[i].name;
    return NULL;
}
