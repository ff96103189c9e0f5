/* Headings and specification statements. One struct serves all; each kind names the fields it
 * uses, and the others are zero. Offsets, here and in expressions, are into `source`. */
#ifndef KAPOK_SYNTAX_DECLARATION_H
#define KAPOK_SYNTAX_DECLARATION_H

#include "syntax/tree.h"

typedef VEC(Declaration *) DeclarationList;

typedef enum TypeKeyword {
    KEYWORD_INTEGER,
    KEYWORD_REAL,
    KEYWORD_DOUBLE_PRECISION,
    KEYWORD_COMPLEX,
    KEYWORD_DOUBLE_COMPLEX,
    KEYWORD_LOGICAL,
    KEYWORD_CHARACTER,
    KEYWORD_BYTE,
    KEYWORD_TYPE, /* and RECORD /name/; TYPE(INTEGER) comes as KEYWORD_INTEGER */
    KEYWORD_CLASS,
    KEYWORD_PROCEDURE, /* PROCEDURE(name) or PROCEDURE(); PROCEDURE(REAL) is REAL, EXTERNAL */
} TypeKeyword;

/* A length is an expression, an EXPR_STAR, or an empty EXPR_RANGE for ":". */
struct TypeSpec {
    TypeKeyword keyword;
    int bytes;           /* REAL*8, COMPLEX*16; else 0 */
    Expr *kind, *length; /* CHARACTER*8 has a length, not bytes */
    Name name;           /* of a derived type or an interface; NULL for TYPE(*) and CLASS(*) */
    ExprList parameters; /* of a derived type */
};

/* An array specification is a list with one item per dimension: an upper bound, an EXPR_STAR, or
 * an EXPR_RANGE whose upper bound may be an EXPR_STAR. "(..)" is one EXPR_STAR whose value is 1. */
typedef struct Entity {
    /* Generic specifications are spelled "operator(+)", "operator(==)" (also for .EQ.),
     * "operator(.name.)", "assignment(=)" and "read(formatted)". DEC's %FILL is "%fill". */
    Name name;
    int offset;
    bool common_block; /* written /name/ */
    ExprList shape, coshape;
    Expr *length;    /* name*length; for other types than CHARACTER, the bytes */
    Expr *value;     /* after "=" or "=>" */
    bool arrow;      /* the value follows "=>" */
    ExprList values; /* name /values/, as in DATA */
} Entity;
typedef VEC(Entity *) EntityList;

/* Attributes, the prefixes and suffixes of a heading, and the options of other statements, are
 * expressions: an EXPR_NAME such as "save", or an EXPR_APPLY such as dimension(10, 0:n),
 * intent(inout), bind(c, name="x"), result(r) or extends(parent). INTENT(IN OUT) is "inout". */
typedef enum DeclarationKind {
    /* A type declaration, PROCEDURE declaration or RECORD: type, attributes, entities.
     * An attribute statement (DIMENSION, SAVE, EXTERNAL, PARAMETER, PUBLIC, ...) has no type and
     * one attribute; DIMENSION's has no arguments. SAVE, PRIVATE or SEQUENCE alone has no entities.
     */
    DECLARATION_ENTITIES,
    /* Of a unit, or ENTRY: name; type of a function or NULL; attributes ("recursive", "pure",
     * "elemental", "impure", "module", result(r), bind(c)); items: the dummies, each an EXPR_NAME
     * or EXPR_STAR. The items of a submodule name its ancestor and, if given, its parent. */
    DECLARATION_HEADING,
    /* groups: type, and as items letters and ranges of letters (EXPR_NAME, EXPR_RANGE).
     * IMPLICIT NONE has no groups, and its list, if any, as attributes. */
    DECLARATION_IMPLICIT,
    DECLARATION_COMMON,       /* groups: name ("" if blank), entities */
    DECLARATION_NAMELIST,     /* groups: name, entities */
    DECLARATION_EQUIVALENCE,  /* groups: items */
    DECLARATION_DATA,         /* groups: items, values; "3*x" is an EXPR_BINARY with OP_MULTIPLY */
    DECLARATION_CRAY_POINTER, /* groups: name of the pointer, entities: the one pointee */
    /* name; attributes: "intrinsic", "non_intrinsic", "only"; entities: local names, each with the
     * module's name for it as `value` (an EXPR_NAME) if it is renamed. */
    DECLARATION_USE,
    DECLARATION_IMPORT, /* entities; attributes: "only", "none" or "all" */
    /* name: the generic specification or NULL; attributes: "abstract"; bodies; entities: all that
     * its [MODULE] PROCEDURE statements list. */
    DECLARATION_INTERFACE,
    /* TYPE, or DEC STRUCTURE (attribute "structure"): name; attributes; items: type parameters;
     * members: DECLARATION_ENTITIES (components, PRIVATE, SEQUENCE), unions, nested structures and
     * bindings. A nested structure may lack a name, and its entities are the fields it declares. */
    DECLARATION_TYPE,
    DECLARATION_UNION, /* members: one nameless DECLARATION_TYPE for each MAP */
    /* After a type's CONTAINS. The first attribute is "procedure", "generic", "final" or "private".
     * name: the interface of a deferred binding, or the generic specification; entities, with the
     * procedure after "=>" as value. A GENERIC statement outside a type is a DECLARATION_INTERFACE.
     */
    DECLARATION_BINDING,
    DECLARATION_ENUM, /* entities: the enumerators of all its statements, with any values */
} DeclarationKind;

typedef struct DeclarationGroup {
    Name name;
    int offset;
    TypeSpec *type;
    EntityList entities;
    ExprList items, values;
} DeclarationGroup;

/* A block (interface, type, enum) is one STMT_DECLARATION, running from `source` to `last`.
 * Directives inside it, other than in an interface body, follow that statement. The offsets of
 * entities gathered from several statements are 0. */
struct Declaration {
    DeclarationKind kind;
    const SourceStatement *source, *last;
    Name name;
    TypeSpec *type;
    ExprList attributes, items;
    EntityList entities;
    VEC(DeclarationGroup *) groups;
    DeclarationList members;
    UnitList bodies; /* `host` is the unit that holds the block, and `interface_body` is set */
};

/* "save" for SAVE, "intent" for INTENT(IN). */
Name attribute_name(const Expr *attribute);

/* The attribute of that lower-case name, or NULL. Its arguments are in `args`. */
const Expr *declaration_attribute(const Declaration *declaration, const char *name);

#endif
