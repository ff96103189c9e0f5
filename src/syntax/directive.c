#include "syntax/directive.h"

#include "syntax/dialects.h"
#include "syntax/grammar.h"
#include "syntax/parser.h"

#include <string.h>

const Clause *directive_clause(const Directive *directive, const char *name)
{
    VEC_EACH (clause, directive->clauses)
        if (name_is(clause->name, name))
            return clause;
    return NULL;
}

bool directive_is(const Directive *directive, Dialect dialect, const char *name)
{
    return directive->dialect == dialect && !directive->error && name_is(directive->name, name);
}

/* The end of the name if the code at `at` spells it, or NULL. `names` is a list that starts with
 * it. With `loose` a name may be broken anywhere, as it can be at the end of a line. */
static const char *match(const char *at, const char *names, bool loose)
{
    for (bool gap = true; *names && *names != ','; names++) {
        if (*names != ' ') {
            at += *at == ' ' && (gap || loose);
            if (*at++ != *names)
                return NULL;
        }
        gap = *names == ' ';
    }
    return at;
}

/* Takes the longest name of the dialect. Returns its form, or NULL. */
static const DirectiveForm *take_name(Scanner *scanner, Directive *directive)
{
    const DialectSyntax *syntax = dialect_syntax(directive->dialect);
    bool loose = syntax->open_mp_style, whole_word = !loose || scanner->file->form == FORM_FREE;
    const char *after_end = loose ? match(scanner->at, "end", true) : NULL;
    const char *begin = after_end ? after_end : scanner->at;
    const DirectiveForm *found = NULL;

    for (const DirectiveForm *form = syntax->forms; form->names; form++) {
        for (const char *name = form->names; *name; name += *name == ',') {
            const char *end = match(begin, name, loose);
            int length = (int)strcspn(name, ",");

            if (end && end > scanner->at && !(whole_word && code_is_name(*end))) {
                scanner->at = end;
                found = form;
                directive->name = name_of(
                    arena_printf(scanner->arena, "%s%.*s", after_end ? "end " : "", length, name));
            }
            name += length;
        }
    }
    return found;
}

static void open_list(Scanner *scanner, Name name)
{
    scanner_push_name(scanner, TOKEN_NAME, scanner->at, name);
    scanner_push(scanner, TOKEN_LP, scanner->at);
}

static void take_scope(Scanner *scanner, Directive *directive)
{
    const char *at = scanner->at;

    if (scanner_offset(scanner, at) != 0 || !*at || !strchr("lrg", *at) || at[1] != ' ')
        return;
    Clause scope = {.name = name_of("scope"), .modifier = name_intern(at, 1)};
    VEC_PUSH(scanner->arena, &directive->clauses, scope);
    scanner->at += 2;
}

/* After the colon of LINEAR(I:2) and ALIGNED(A:16) there is a value, not the list. */
static void scan_modifier(Scanner *scanner, Name clause)
{
    const char *begin = scanner->at, *colon = code_find(begin, ":");

    if (*colon != ':' || name_is(clause, "linear") || name_is(clause, "aligned"))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = begin; at < colon; at++)
        if (*at != ' ')
            g_string_append_c(text, *at);
    scanner_push_name(scanner, TOKEN_MODIFIER, begin, text->str);
    scanner->at = colon + 1;
}

static void scan_clauses(Scanner *scanner, const Directive *directive)
{
    bool modifiers = dialect_syntax(directive->dialect)->open_mp_style;

    if (scanner_peek(scanner) == '(')
        scanner_push_name(scanner, TOKEN_NAME, scanner->at, directive->name);
    while (scanner_peek(scanner)) {
        Token last = scanner->tokens[scanner->count - 1];
        bool opens = *scanner->at == '(' && scanner->depth == 0 && last.kind == TOKEN_NAME;

        scan_token(scanner);
        if (opens && modifiers)
            scan_modifier(scanner, last.name);
    }
}

static void scan_list(Scanner *scanner, const Directive *directive, Arguments arguments)
{
    char next = scanner_peek(scanner);

    if (!next) {
        if (arguments != ARGUMENTS_OPTIONAL)
            scanner_fail(scanner, scanner->source->length, "this directive needs a list");
    } else if (next == '(' && !*code_skip_group(scanner->at)) {
        scan_clauses(scanner, directive);
    } else {
        open_list(scanner, directive->name);
        scan_rest(scanner);
        scanner_push(scanner, TOKEN_RP, scanner->at);
    }
}

static void scan_common(Scanner *scanner, const Directive *directive)
{
    static const char *const homes[] = {"cmonly", "feonly", "initialized"};

    open_list(scanner, directive->name);
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++)
        if (scanner_take(scanner, homes[i]))
            scanner_push_name(scanner, TOKEN_MODIFIER, scanner->at, homes[i]);
    if (scanner_peek(scanner) != '/')
        scanner_fail(scanner, scanner_offset(scanner, scanner->at), "expected a COMMON block");
    scan_rest(scanner);
    scanner_push(scanner, TOKEN_RP, scanner->at);
}

static void scan_arguments(Scanner *scanner, const Directive *directive, Arguments arguments)
{
    scanner->slash = SLASH_DIRECTIVE;
    if (arguments == ARGUMENTS_LAYOUT || arguments == ARGUMENTS_ALIGN) {
        scanner_push_name(scanner, arguments == ARGUMENTS_LAYOUT ? TOKEN_LAYOUT : TOKEN_ALIGN,
                          scanner->at, directive->name);
        scan_rest(scanner);
        return;
    }
    scanner_push(scanner, TOKEN_CLAUSES, scanner->at);
    if (arguments == ARGUMENTS_CLAUSES)
        scan_clauses(scanner, directive);
    else if (arguments == ARGUMENTS_COMMON)
        scan_common(scanner, directive);
    else if (arguments != ARGUMENTS_IGNORED)
        scan_list(scanner, directive, arguments);
}

static bool is_variable(const Expr *expr)
{
    while (expr->kind == EXPR_APPLY || expr->kind == EXPR_COMPONENT)
        expr = expr->base;
    return expr->kind == EXPR_NAME;
}

static bool is_plain(const Expr *expr)
{
    return !expr->keyword && expr->kind != EXPR_RANGE && expr->kind != EXPR_STAR &&
           expr->kind != EXPR_LABEL && expr->kind != EXPR_COMMON_BLOCK;
}

static bool is_range(const Expr *item)
{
    return item->kind == EXPR_APPLY && is_variable(item) && item->args.count == 2 &&
           is_plain(item->args.items[0]) && is_plain(item->args.items[1]);
}

/* What the item should have been, or NULL if it is in order. */
static const char *check_item(const Expr *item, Arguments arguments)
{
    bool variable = !item->keyword && is_variable(item);

    switch (arguments) {
    case ARGUMENTS_VARIABLES:
        return variable ? NULL : "expected a variable, an array or an array element";
    case ARGUMENTS_OBJECTS:
        return variable || item->kind == EXPR_COMMON_BLOCK
                   ? NULL
                   : "expected a variable, an array, an array element or a COMMON block";
    case ARGUMENTS_COMMON:
        return item->kind == EXPR_COMMON_BLOCK ? NULL : "expected a COMMON block";
    case ARGUMENTS_RELATIONS:
        return !item->keyword && item->kind == EXPR_BINARY && item->op >= OP_EQ && item->op <= OP_GE
                   ? NULL
                   : "expected a relation, such as M .GE. N";
    case ARGUMENTS_RANGES:
        return variable && is_range(item) ? NULL : "expected a range, such as M(1, N)";
    case ARGUMENTS_ALIGN:
        return item->kind == EXPR_APPLY && item->base->kind == EXPR_NAME
                   ? NULL
                   : "expected an array with its subscripts";
    default:
        return NULL;
    }
}

static void check_items(Scanner *scanner, const Directive *directive, Arguments arguments)
{
    if (arguments == ARGUMENTS_ALIGN && !directive_clause(directive, "with"))
        scanner_fail(scanner, directive->clauses.items[1].offset, "expected WITH");
    VEC_EACH (clause, directive->clauses) {
        VEC_EACH (item, clause->items) {
            while (arguments == ARGUMENTS_RELATIONS && (*item)->kind == EXPR_PARENTHESES)
                *item = (*item)->args.items[0];
            const char *fault = check_item(*item, arguments);
            if (fault)
                scanner_fail(scanner, (*item)->offset, fault);
        }
    }
}

static void parse(Parser *parser, Directive *directive)
{
    Scanner *scanner = &parser->scanner;
    const SourceStatement *source = scanner->source;

    if (directive->dialect == DIALECT_ALLIANT)
        take_scope(scanner, directive);
    const DirectiveForm *form = take_name(scanner, directive);
    if (source->error && (form || source->error_offset == 0)) {
        scanner_fail(scanner, source->error_offset, source->error);
    } else if (!form) {
        directive->unknown = true;
        scanner_fail(scanner, 0,
                     arena_printf(parser->arena, "%s has no such directive",
                                  dialect_name(directive->dialect)));
    } else {
        scan_arguments(scanner, directive, form->arguments);
        parser_run(parser);
        if (!scanner->error)
            check_items(scanner, directive, form->arguments);
    }
}

Stmt *parser_directive(Parser *parser, const SourceStatement *source)
{
    Directive *directive = ARENA_NEW(parser->arena, Directive);

    directive->dialect = dialect_of_sentinel(source->sentinel);
    directive->name = name_of("");
    directive->has_comment = source->has_comment;
    parser->directive = directive;
    parser->loop_label = 0;
    scanner_load(&parser->scanner, source);
    if (directive->dialect != DIALECT_OL2)
        parse(parser, directive);
    if (parser->scanner.error) {
        directive->error = parser->scanner.error;
        directive->error_at = source_position(source, parser->scanner.error_offset);
        directive->clauses.count = 0;
    }
    Stmt *stmt = node_stmt(parser, STMT_DIRECTIVE, (Token){0}, NULL);
    stmt->directive = directive;
    return stmt;
}
