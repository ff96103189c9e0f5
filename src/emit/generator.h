/* What the writers of a guard, its entry routine and its kernel have in common.
 *
 * The guard, in the user's routine, calls the entry routine. That makes the run-time tests, has the
 * runtime call the kernel for each piece, and merges the pieces' results. In generated routines
 * each name of the user's ends in an underscore, and each of Kapok's begins with "kapok_". */
#ifndef KAPOK_EMIT_GENERATOR_H
#define KAPOK_EMIT_GENERATOR_H

#include "emit/print.h"
#include "plan/outline.h"

enum {
    LOG_CAPACITY = 1 << 17,
    MATH_GRAIN = 64, /* a loop that calls the math library is cut at multiples of this */
};

typedef enum ArgumentKind {
    ARGUMENT_ORIGINAL,
    ARGUMENT_PART,       /* a piece's own start or result */
    ARGUMENT_FLAG,       /* whether the piece assigned to the variable */
    ARGUMENT_TERMS,      /* of an ordered sum, waiting for their turn */
    ARGUMENT_SUBSCRIPTS, /* of the elements that those terms go to */
} ArgumentKind;

/* An argument of the kernel. The outline's inputs follow these. */
typedef struct Argument {
    ArgumentKind kind;
    const Parameter *parameter;
} Argument;

typedef struct Generator {
    Arena *arena;
    const Outline *outline;
    const SourceOptions *options;
    const char *name;   /* of the entry routine */
    const char **names; /* by object id */
    VEC(Argument) arguments;
    GHashTable *taken;
} Generator;

Generator generator_new(Arena *arena, const Outline *outline, const char *name);
void generator_free(Generator *generator);

/* A name that no other thing in the generated routines has. */
const char *generator_fresh_name(Generator *generator, Name wanted);
const char *generator_object_name(const Generator *generator, const Object *object,
                                  const char *suffix);
const char *generator_input_name(const Generator *generator, const Atom *atom);
/* The Fortran name that reaches a routine of the runtime under the file's flags. */
const char *generator_runtime_name(const Generator *generator, const char *name);
/* Adds to a list that is separated by commas. */
const char *comma_joined(Arena *arena, const char *list, const char *item);

bool variable_has_flag(const Variable *variable);
/* Whether the kernel works on a local variable instead of the original. */
bool variable_is_local(const Variable *variable);
/* Whether the entry routine sees it as mere bytes. */
bool parameter_is_opaque(const Parameter *parameter);
/* What a piece's result starts from; NULL if that is the variable's own value. */
const char *reduction_identity(Printer *printer, const Variable *variable);
/* The subscript of a load, kept within the array if it has to be. */
const Value *load_subscript(Values *values, const Atom *load, int dimension);

/* scribe.c: prints the user's statements into a generated routine, and collects the declarations
 * that they need. */
typedef struct Scribe {
    Printer printer;
    Generator *generator;
    Lines *uses, *shared;       /* USE statements; constants, types and procedures */
    GHashTable *known;          /* symbols and types that have names -> those */
    VEC(const Symbol *) locals; /* of the routine being printed */
    StmtList jumps;             /* its statements that jump, */
    StmtList labelled;          /* and that have labels */
    bool rehearses;             /* accesses to rehearsed arrays are reported to the runtime */
    const Clone *clone;         /* being printed, or NULL */
    int open_constants;         /* whose values are being printed */
    const struct Interleaving *interleaving; /* whose group is being printed, or NULL */
    int strand;
    bool repeating; /* a statement for each strand */
} Scribe;

void scribe_begin(Scribe *scribe, Generator *generator);
void scribe_end(Scribe *scribe);
const char *scribe_expr_hook(Printer *printer, const Expr *expr);
const char *scribe_atom_hook(Printer *printer, const Atom *atom);
/* Leaves out what the trace never reached, and marks loops for vectors and error branches. */
bool scribe_stmt_hook(Printer *printer, const Stmt *stmt);
const char *scribe_type(Scribe *scribe, const Type *type);
const char *scribe_local(Scribe *scribe, const Symbol *symbol);
const char *scribe_clone_name(Scribe *scribe, const Unit *unit);
/* What the kernel calls the variable that it is handed. */
const char *scribe_original(const Scribe *scribe, const Object *object);
const char *scribe_shape(Scribe *scribe, const Symbol *symbol);

/* declare.c */
void declare_object(Scribe *scribe, Lines *lines, const Object *object, const char *name);
/* The inputs and the originals, in an order that lets bounds be made of scalars. */
void declare_originals(Scribe *scribe, Lines *lines);
/* Declares the locals that printing has met, ends the routine's body, and forgets them. */
void declare_locals(Scribe *scribe, Lines *lines, Lines *body);
/* Adds the clones, after CONTAINS. */
void write_clones(Scribe *scribe, Lines *lines);

/* owners.c: prints the statement if it is a loop that must keep to the piece's block. */
bool owners_print_loop(Scribe *scribe, const Stmt *stmt);

/* strands.c */
void strands_declare(Scribe *scribe, Lines *lines);
/* The name of the copy that the statement being printed works on. */
const char *strands_name(const Scribe *scribe, const Object *object);
void strands_print_loop(Scribe *scribe, const Stmt *loop, const char *first, const char *last,
                        const char *step);
/* Prints the statement if it is an interleaved loop, or needs other code in a group. */
bool strands_print_stmt(Scribe *scribe, const Stmt *stmt);

/* Writes the rehearsal too, if there is one. */
void write_kernel(Generator *generator, Lines *lines);
void write_entry(Generator *generator, Lines *lines);
/* `label` is free in the user's routine, and `declarations` will be added to it. Routines go to
 * `lines`. */
void write_guard(Generator *generator, Edits *edits, int label, Lines *declarations, Lines *lines);

/* A printer for the scope of the user's own routine. */
typedef struct HostPrinter {
    Printer printer;
    const Outline *outline;
} HostPrinter;

HostPrinter host_printer(Arena *arena, const Outline *outline);
const char *host_name(HostPrinter *host, const Object *object);

/* Returns whether its lines call omp_get_num_threads. */
bool write_annotation(Arena *arena, const Outline *outline, Edits *edits, const char *name,
                      Lines *declarations);
/* Keeps in static storage what -fopenmp would move to the stack. Returns whether there is any. */
bool write_saves(Arena *arena, const Unit *unit, Lines *declarations);

#endif
