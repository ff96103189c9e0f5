/* A compiler's command line, taken apart. */
#ifndef KAPOK_DRIVER_INVOCATION_H
#define KAPOK_DRIVER_INVOCATION_H

#include "driver/text.h"

typedef enum Role {
    ROLE_CODE = 1 << 0,   /* may change the object; so does any flag that is not known */
    ROLE_SEARCH = 1 << 1, /* macros, and where to find headers and modules */
    ROLE_MODULE_FOLDER = 1 << 2,
    ROLE_WARNING = 1 << 3,     /* asks for more warnings than usual */
    ROLE_MESSAGE = 1 << 4,     /* changes only what is printed */
    ROLE_DEPENDENCY = 1 << 5,  /* about the dependency file */
    ROLE_SIDE_EFFECT = 1 << 6, /* makes the compile write or read further files */
    ROLE_STAGE = 1 << 7,
    ROLE_OUTPUT = 1 << 8,
    ROLE_LANGUAGE = 1 << 9,
    ROLE_LINK = 1 << 10,
    ROLE_LIBRARY = 1 << 11, /* -l */
    ROLE_FORTRAN = 1 << 12,
    ROLE_OTHER_SOURCE = 1 << 13,
    ROLE_BINARY = 1 << 14, /* a file for the linker */

    ROLES_SOURCE = ROLE_FORTRAN | ROLE_OTHER_SOURCE,
    ROLES_INPUT = ROLES_SOURCE | ROLE_BINARY,
    ROLES_ALL = (ROLE_BINARY << 1) - 1,
} Role;

/* Where the compiler stops. The latest in this list that is asked for wins. */
typedef enum Stage {
    STAGE_LINK,
    STAGE_OBJECT,
    STAGE_ASSEMBLY,
    STAGE_SYNTAX,
    STAGE_OTHER, /* preprocessing, a query, or a line that Kapok does not understand */
} Stage;

typedef struct Argument {
    Role role;
    const char *word;
    const char *value;    /* of an option that takes one */
    bool separate;        /* the value is the next word */
    const char *language; /* of an input: what -x said, or NULL */
} Argument;

typedef struct Invocation {
    Arena *arena;
    const char *compiler;
    VEC(Argument) arguments; /* with response files expanded */
    Stage stage;
    const char *output; /* or NULL */
} Invocation;

Invocation *invocation_parse(Arena *arena, const char *compiler, StringList words);

/* Whether the compiler itself takes that input for Fortran. */
bool argument_is_native(const Argument *source);

int invocation_count(const Invocation *invocation, Role roles);
/* Whether some option matches one of the shell patterns, which spaces separate. */
bool invocation_has(const Invocation *invocation, const char *patterns);

void argument_spell(Arena *arena, const Argument *argument, StringList *words);
/* The words of the arguments that have those roles. */
StringList invocation_select(const Invocation *invocation, Role roles);
/* The same, after the compiler's name. */
StringList invocation_command(const Invocation *invocation, Role roles);

#endif
