/* What the files of program/ share while they resolve names.
 *
 * A scope is first collected: its specification statements make symbols and leave their syntax in
 * each symbol's Details. A symbol is completed (type, bounds, value) when it is first needed, so
 * the order of declarations does not matter. Executable statements are resolved last. */
#ifndef KAPOK_PROGRAM_RESOLVER_H
#define KAPOK_PROGRAM_RESOLVER_H

#include "program/intrinsic.h"
#include "program/program.h"

enum { LETTERS = 26, ADDRESS_BYTES = 8, CACHED_LENGTHS = 133 };

typedef enum Progress { NOT_STARTED, IN_PROGRESS, FINISHED } Progress;

/* Which names an unknown module, or a partly known one, may supply. A set of these bits. */
enum { HIDES_ALL = 1, HIDES_OMP = 2, HIDES_ACC = 4, HIDES_IEEE = 8 };

typedef struct StatementFunction {
    SymbolList dummies;
    Expr *body;
} StatementFunction;

typedef struct Details {
    Scope *scope;
    const SourceStatement *source;
    Progress progress;

    TypeSpec *type;
    Expr *length;
    ExprList shape;
    DeclarationList declarations; /* the definition of a type, or the blocks of a generic */
    Unit *body;                   /* the subprogram or interface body that declares a procedure */
    SymbolList dummies;           /* of that body or ENTRY */
    Symbol *result;
    const struct Details *signature; /* where the dummies of an explicit interface are */
    const Symbol *global;            /* the definition's own symbol for an external procedure */
    Symbol *homonym;                 /* the type or specific that has a generic's name */
    Symbol *parent_component;
    const Type *polymorphic; /* CLASS of this type */
    StatementFunction *statement_function;
    struct Association *association; /* storage.c */

    int64_t folded;
    bool is_folded;
    bool automatic; /* by DEC's attribute */
    bool is_intrinsic, is_abstract, is_referenced, is_defined;
    bool escapes;  /* whatever else is in the program */
    bool exported; /* other files can reach it although it is private */
} Details;

typedef struct CommonBlock {
    Name name;
    SymbolList members;
    Storage *storage;
    Home home; /* by CMF$ COMMON */
    const Stmt *directive;
} CommonBlock;

typedef struct Names {
    Program *program;
    const SourceOptions *options;
    bool collected;
    Progress completion;
    GHashTable *own;      /* Name to Symbol, as are the next two */
    GHashTable *listed;   /* by ONLY or a rename */
    GHashTable *imported; /* every answer that the used modules have given, NULL too */
    VEC(struct Use *) uses;
    unsigned hides;
    VEC(GHashTable *) limits; /* the names that unknown modules with a limit may supply */

    GHashTable *access; /* Name to the attribute PUBLIC or PRIVATE */
    bool private_by_default, has_separate_procedures;

    TypeSpec *implicit[LETTERS];
    bool implicit_none, saves_all;
    VEC(CommonBlock *) commons;
    DeclarationList equivalences, bindings;
    SymbolList results; /* of a function and its ENTRYs */
} Names;

typedef struct Globals {
    GHashTable *procedures;        /* Name to Symbol; NULL if there are two */
    GHashTable *modules;           /* Name, or "ancestor:name" of a submodule, to UnitList */
    GHashTable *intrinsic_modules; /* Name to Scope */
    GHashTable *commons;           /* Name to Storage */
    GHashTable *declaring;         /* the trees whose procedures are only interfaces */
    GHashTable *limits;            /* Name of a module to a set of Names */
    GHashTable *suppliable;        /* every name that some module has, or some USE lists */
    GPtrArray *tables;             /* every hash table, to be freed with the program */
    SymbolList callable;           /* the symbols that were given a definition */
    StringList binding_labels;     /* of the interface bodies */
    const Type *characters[CACHED_LENGTHS];
    struct Layouts *layouts; /* NULL if there is no CMF$ directive */
    int open_completions;    /* symbols whose declarations wait for one another */
    bool has_defined_io;
    bool exposed; /* an unknown module or an unreadable unit may reach any global entity */
} Globals;

typedef struct Resolver {
    Program *program;
    Arena *arena;
    const SourceOptions *options;
    Scope *scope;
    const SourceStatement *source;
    bool in_directive, in_specification;
} Resolver;

/* program.c */
GHashTable *program_new_table(Program *program);
void program_link_external(Program *program, Symbol *procedure);
void program_expose_external(Program *program, Name name);

/* scope.c */
Scope *scope_new(Program *program, const SourceOptions *options, Scope *parent, Unit *unit);
Resolver resolver_in(Scope *scope, const SourceStatement *source);
/* A resolver for a new scope inside that of `outer`. */
Resolver resolver_nested(const Resolver *outer);
/* Marks the unit unreadable. It does nothing in a directive. */
void resolver_fail(const Resolver *resolver, int offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* A symbol that no scope lists. */
Symbol *symbol_new(const Resolver *resolver, SymbolKind kind, Name name, int offset);
void scope_bind(Scope *scope, Name name, Symbol *symbol);
void scope_add(Scope *scope, Symbol *symbol);
Symbol *scope_own(const Scope *scope, Name name);
/* Declared in `scope` or supplied by its USE statements. */
Symbol *scope_local(const Scope *scope, Name name);
Scope *scope_of_unit(Scope *scope);
/* The scope's own symbol of that name, other than a generic; a new variable if there is none. */
Symbol *scope_declare(const Resolver *resolver, Name name, int offset);
/* What a reference means, completed: SYMBOL_UNKNOWN if a module may hide it, NULL if it is new. */
Symbol *scope_find(const Resolver *resolver, Name name, int offset);
Symbol *scope_declare_implicitly(const Resolver *resolver, SymbolKind kind, Name name, int offset);
const Type *scope_implicit_type(Scope *scope, Name name);

/* module.c */
void module_register(Program *program, Unit *unit);
/* The collected scope of the module or submodule that a submodule extends; NULL if unknown. */
Scope *module_parent(Program *program, const Unit *submodule);
void module_use(const Resolver *resolver, const Declaration *statement);
Symbol *module_import(const Scope *scope, Name name);
void module_set_access(const Resolver *resolver, Name name, const Expr *attribute);
bool module_keeps_private(const Scope *scope, Name name);
void scope_hide(Scope *scope, unsigned hides);
bool scope_may_hide(const Scope *scope, Name name);

/* intrinsic_module.c: NULL if there is none of that name. */
Scope *intrinsic_module(const Resolver *resolver, Name name);

/* unit.c */
/* Makes the unit's scope and its symbols, once. */
void unit_collect(Program *program, Unit *unit, Scope *parent);
/* Gives a subprogram, and each of its ENTRYs, the symbol that callers see. */
void unit_name_procedures(const Resolver *resolver, Unit *unit, SymbolList *symbols);
/* The label that BIND(C) gives a name; NULL if it cannot be told. */
const char *binding_label(const Expr *bind, Name name);
const Expr *procedure_binding(const Symbol *procedure);

/* declare.c */
void declare_statements(const Resolver *resolver, const Stmt *first);
void declare_entity(const Resolver *resolver, const Declaration *declaration, const Entity *entity,
                    Symbol *symbol);
CommonBlock *scope_common(const Scope *scope, Name name);
/* The name at the root of a designator, or NULL. */
Expr *designator_name(Expr *expr);

/* complete.c */
void symbol_complete(Symbol *symbol);
void scope_complete(Scope *scope);
/* Makes a name that seemed to be a variable an intrinsic, dummy or external procedure. */
void symbol_make_procedure(Symbol *symbol, const Intrinsic *intrinsic);

/* derived.c */
Symbol *derived_declare(const Resolver *resolver, Declaration *definition);
/* Gives a SYMBOL_TYPE its types, as yet without components. */
DerivedType *derived_new(const Resolver *resolver, Symbol *symbol);
void derived_complete(const Resolver *resolver, Symbol *symbol);
Symbol *derived_component(const DerivedType *derived, Name name);
const Type *derived_named(const Resolver *resolver, Name name, bool polymorphic);

/* type.c */
const Type *type_unknown(void);
const Type *type_default(const SourceOptions *options, BaseType base);
int type_double_kind(const SourceOptions *options);
/* What a kind that is written in a declaration or a literal becomes. */
int type_promoted_kind(const SourceOptions *options, BaseType base, int64_t kind);
const Type *type_character(Program *program, int64_t kind, int64_t length);
/* `length` is an entity's own "*length", or NULL. */
const Type *type_resolve(const Resolver *resolver, TypeSpec *spec, Expr *length);
bool type_is_numeric(const Type *type);
/* The type of arithmetic on the two. */
const Type *type_wider(const Type *left, const Type *right);
int type_alignment(const Type *type);

/* constant.c */
/* The elements of an array along a dimension from 0, or in all if it is -1. */
bool constant_extent(const Expr *array, int dimension, int64_t *extent);
/* The same for an expression converted to integer, as by an assignment. */
bool constant_truncated(const Expr *expr, int64_t *value);
/* False if an expression surely depends on a variable. It may be NULL. */
bool expr_may_be_constant(const Expr *expr);

/* expression.c. Resolving an expression again does nothing. */
void expr_resolve(const Resolver *resolver, Expr *expr);
void expr_resolve_list(const Resolver *resolver, const ExprList *list);
/* The same for items of a constructor or of DATA, whose implied DOs have indices of their own. */
void expr_resolve_local_loops(const Resolver *resolver, const ExprList *items);
void expr_resolve_apply(const Resolver *resolver, Expr *expr, bool subroutine);
/* A resolved node, or a resolved literal or reference. */
Expr *expr_make(const Resolver *resolver, ExprKind kind, const Type *type, int offset);
Expr *expr_make_integer(const Resolver *resolver, int64_t value);
Expr *expr_make_reference(const Resolver *resolver, Symbol *symbol, int offset);
/* The rank of an elemental operation on those operands. */
int expr_elemental_rank(const ExprList *operands);
/* Declares the index of an EXPR_CONTROL in the resolver's scope; `type` may be NULL. */
void expr_declare_index(const Resolver *resolver, const Expr *control, const Type *type);

/* operator.c */
void operator_resolve(const Resolver *resolver, Expr *expr);
/* The call that a resolved assignment stands for, or NULL if it is intrinsic. */
Expr *operator_defined_assignment(const Resolver *resolver, Expr *target, Expr *value);

/* call.c. The arguments are resolved already. */
/* `symbol` is what the name in `call->base` means, or NULL. */
void call_resolve_named(const Resolver *resolver, Expr *call, Symbol *symbol, bool subroutine);
void call_make_opaque(Expr *call, Name name);
typedef enum Match { MATCH_NO, MATCH_MAYBE, MATCH_YES } Match;
/* Unless no generic of that name has a specific for its arguments, makes `call` an EXPR_CALL. */
Match call_resolve_generic(const Resolver *resolver, Expr *call, Name name);

/* intrinsic_call.c */
void intrinsic_resolve(const Resolver *resolver, Expr *call, const Intrinsic *intrinsic);

/* statement_function.c */
/* Whether an assignment may define a statement function. One that does becomes a declaration whose
 * only item is the body. */
bool statement_function_define(const Resolver *resolver, Stmt *stmt);
void statement_function_expand(const Resolver *resolver, Expr *call, const Symbol *function);
/* A copy of `expr` with values[i] for from[i]; NULL if `expr` is. */
Expr *expr_substitute(const Resolver *resolver, const Expr *expr, const SymbolList *from,
                      Expr *const *values);

/* statement.c */
void unit_resolve_statements(Unit *unit);
void directive_resolve(Scope *scope, const Stmt *stmt);

/* layout.c */
void layouts_read(Program *program);

/* storage.c */
void storage_assign(Scope *scope);

#endif
