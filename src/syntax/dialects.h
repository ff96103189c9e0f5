/* The directives that each dialect has, and how their arguments are written. */
#ifndef KAPOK_SYNTAX_DIALECTS_H
#define KAPOK_SYNTAX_DIALECTS_H

#include "syntax/directive.h"

typedef enum Arguments {
    ARGUMENTS_CLAUSES, /* perhaps after a list of its own in parentheses */
    ARGUMENTS_IGNORED,
    ARGUMENTS_OPTIONAL, /* this and the next four: a list, with or without parentheses */
    ARGUMENTS_VARIABLES,
    ARGUMENTS_OBJECTS, /* variables and COMMON blocks */
    ARGUMENTS_RELATIONS,
    ARGUMENTS_RANGES,
    ARGUMENTS_LAYOUT,
    ARGUMENTS_ALIGN,
    ARGUMENTS_COMMON,
} Arguments;

typedef struct DirectiveForm {
    const char *names; /* separated by commas */
    Arguments arguments;
} DirectiveForm;

typedef struct DialectSyntax {
    const char *sentinel; /* as in SourceStatement */
    const char *written;
    const DirectiveForm *forms; /* up to one without names */
    bool open_mp_style;         /* it has END forms and modifiers, and fixed form needs no blanks */
} DialectSyntax;

const DialectSyntax *dialect_syntax(Dialect dialect);
Dialect dialect_of_sentinel(const char *sentinel);

#endif
