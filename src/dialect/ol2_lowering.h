/* What the parts of the lowering of OL/2 share. */
#ifndef KAPOK_DIALECT_OL2_LOWERING_H
#define KAPOK_DIALECT_OL2_LOWERING_H

#include "../../runtime/partition/shape.h"
#include "emit/edits.h"
#include "program/program.h"
#include "syntax/ol2.h"

enum { OL2_NO_TYPE = -1, OL2_DOUBLE = 1 };

/* An extent is a number, or one of these. */
enum { EXTENT_UNKNOWN = -1, EXTENT_AT_MOST_ONE = -2 };

typedef struct Extents {
    int64_t rows, columns;
} Extents;

/* What is certain about an array at this point of the text; see ol2_shapes.c. */
typedef struct Known Known;

typedef struct Ol2Name {
    Name name;
    int number;
    Ol2Type type;
    Known *known;
} Ol2Name;

/* The entry points of runtime/ol2/block.h. */
typedef enum Ol2Call {
    CALL_OPEN,
    CALL_NEST,
    CALL_CLOSE,
    CALL_KEEP,
    CALL_STATEMENT,
    CALL_STOP,
    CALL_ALLOCATE,
    CALL_BIND,
    CALL_NAME,
    CALL_BLOCK,
    CALL_PART,
    CALL_ELEMENT,
    CALL_SET,
    CALL_SET_BLOCK,
    CALL_PARTITION,
    CALL_VALUE,
    CALL_APPLY,
    CALL_ASSIGN,
    CALL_FILL,
    CALL_FETCH,
    CALL_LARGEST,
    CALL_INTERCHANGE,
    OL2_CALLS,
} Ol2Call;

/* Temporaries are of an Ol2Type, or of one of these. */
enum { TEMPORARY_LONG = OL2_TYPES, TEMPORARY_INTEGER, TEMPORARY_KINDS };

/* For each nest the first statement that needs it; its line is 0 if none does. */
typedef struct NestUses {
    Position first[OL2_TYPES][OL2_NESTS];
} NestUses;

typedef struct Ol2File {
    Arena *arena;
    const SourceFile *source;
    Diagnostics *diagnostics;
    const char *tag; /* makes the names of its nests unique in the program */
    NestUses nests;
    int last_label;
} Ol2File;

typedef struct Ol2Block {
    Ol2File *file;
    Arena *arena;
    const SourceStatement *source;
    const Unit *unit;
    const Scope *scope;
    Ol2StmtList statements;
    const Ol2Stmt *statement;
    Lines *lines;

    GHashTable *names;  /* Ol2Name by Name: those that have had a LET or SET so far */
    GHashTable *coming; /* a set of the names that an open loop will LET or SET */
    GHashTable *labels; /* for each label that is jumped to, its Ol2Jump */
    VEC(Ol2Name *) numbered;
    StringList bound; /* the Fortran arrays in use */
    Ol2Type default_type;
    bool has_bands;
    const Ol2Expr *handler; /* of ON ZERODIVIDE */
    int epoch;

    bool calls[OL2_CALLS];
    NestUses nests;
    int temporaries[TEMPORARY_KINDS], most_temporaries[TEMPORARY_KINDS];
    int nodes, most_nodes;
    bool listed_at_depth[OL2_MAX_LOOP_DEPTH]; /* a FOR there has a list of values */
} Ol2Block;

typedef struct Ol2Jump {
    int label; /* 0 until the block is seen to have that label */
} Ol2Jump;

/* ol2_text.c */

void ol2_report(const Ol2Block *block, Severity severity, int offset, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
const char *ol2_upper(const Ol2Block *block, Name name);
/* A Fortran string and its length, as two arguments. */
const char *ol2_string(const Ol2Block *block, const char *text);
/* `format` gives the arguments after the frame. */
void ol2_call(Ol2Block *block, Ol2Call call, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void ol2_call_plain(Ol2Block *block, Ol2Call call);
/* Each lasts until the next statement begins. */
const char *ol2_temporary(Ol2Block *block, int kind);
const char *ol2_temporary_holding(Ol2Block *block, int kind, const char *text);
void ol2_begin_statement(Ol2Block *block);
void ol2_leave(Ol2Block *block);
/* The BLOCK construct round the lines so far. */
Lines *ol2_construct(Ol2Block *block);

/* ol2_nests.c */

/* OL2_NO_TYPE unless it is real or complex. */
Ol2Type ol2_type_of(const Type *type);
Ol2Type ol2_wider_type(Ol2Type a, Ol2Type b);
const char *ol2_type_text(const Ol2File *file, Ol2Type type);
const char *ol2_type_suffix(const Ol2File *file, Ol2Type type);
const char *ol2_nest_name(const Ol2File *file, Ol2Type type, Ol2Nest nest);
void ol2_need_nest(Ol2Block *block, Ol2Type type, Ol2Nest nest);
Lines *ol2_nests(const Ol2File *file);

/* ol2_shapes.c. These report what is certain to fail. */

bool ol2_constant(const Ol2Block *block, const Ol2Expr *expr, int64_t *value);
const char *ol2_extents_text(const Ol2Block *block, Extents extents);
bool extents_are_scalar(Extents extents);
bool extents_may_be_scalar(Extents extents);
bool extents_differ(int64_t a, int64_t b);

Known *known_nothing(const Ol2Block *block);
/* `storage` is the Fortran array, or NULL. */
Known *known_array(const Ol2Block *block, KapokShape shape, Extents extents, const Symbol *storage);
Known *known_block(const Ol2Block *block, Known *array, const Ol2Expr *reference);
/* What the current statement, a SET, makes of `array`. */
Known *known_set(const Ol2Block *block, Known *array);
/* Applies the current statement, a PARTITION. */
void known_partition(Ol2Block *block, Known *array, const Ol2Expr *reference);
void known_check_fresh(const Ol2Block *block, const Known *array, const Ol2Expr *name);
void known_check_writable(const Ol2Block *block, const Known *array, const Ol2Expr *reference);
void known_check_interchange(const Ol2Block *block, const Known *array, KapokAxis axis);
Extents known_extents(const Known *array);

/* ol2_expressions.c. All but the first add the calls that the expression needs. */

/* Of the array's elements; a guess after an error. */
Ol2Type ol2_array_type(const Ol2Block *block, const Ol2Expr *reference);
/* The three arguments that give the subscripts of a block or element. */
const char *ol2_subscripts(Ol2Block *block, const Ol2Expr *expr);
Known *ol2_push_array(Ol2Block *block, const Ol2Expr *reference);
const char *ol2_scalar(Ol2Block *block, const Ol2Expr *expr);
/* An argument of kind 8. */
const char *ol2_long(Ol2Block *block, const Ol2Expr *expr);
void ol2_lower_assignment(Ol2Block *block, const Ol2Expr *target, const Ol2Expr *value);

/* ol2_statements.c */

void ol2_lower_statements(Ol2Block *block);
/* Obeys ON ZERODIVIDE if that temporary is zero. */
void ol2_check_divisor(Ol2Block *block, const char *divisor);

#endif
