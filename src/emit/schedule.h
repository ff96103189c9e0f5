/* The routines that carry out a schedule. The kernel that the entry routine calls runs on the
 * caller's thread and directs the work; each set of tasks is a further kernel that it forks. */
#ifndef KAPOK_EMIT_SCHEDULE_H
#define KAPOK_EMIT_SCHEDULE_H

#include "emit/generator.h"
#include "schedule/schedule.h"

/* Room in each thread's work bank, which all the kernels are handed. */
typedef struct Buffer {
    const char *name;
    const Type *type;
    int64_t rows, columns;
} Buffer;
typedef VEC(Buffer) BufferList;

/* The variable that holds a temporary. Its first dimensions are the placement's expansions. */
typedef struct Holder {
    const Placement *placement;
    const char *name;
    int rank;
    bool is_allocated;
} Holder;

typedef struct Writer Writer;

/* One routine while it is being written. */
struct Writer {
    Scribe scribe;
    Arena *arena;
    const Nest *nest;
    Lines *lines, *declarations;
    Lines *routines; /* that are finished */
    int *serial;     /* numbers the routines and temporaries */
    BufferList buffers;
    GHashTable *declared;
    Holder *holders;                   /* by datum id */
    struct Handover *handover;         /* NULL in the routine that directs */
    int most_integers, most_arguments; /* that it hands to any tasks */
    Lines *preparation;                /* finds all the memory, before anything is changed */

    /* The instance being printed */
    const Action *action;
    const char *const *indices;
    /* May give another text for one of its expressions. */
    const char *(*substitute)(Writer *writer, const Expr *expr);
    const Product *product;
    int row, column;
    const Panel *panel; /* that is in use, */
    const char *panel_name;
    bool holds;         /* and whether its held element is in registers */
    bool checks_guards; /* in place of each action, note whether its guards hold */
};

/* schedule.c */

/* In place of write_kernel. */
void write_schedule(Generator *generator, Lines *lines);
void write_step(Writer *writer, const Step *step);
/* Opens the loop over the windows. */
void open_strips(Writer *writer, const Strips *strips);
/* The rows of the runtime's table for the buffers, after `*count` others. Returns their actuals. */
const char *write_buffer_rows(const Generator *generator, Lines *lines, int *count);

/* schedule_code.c */

/* `parent` is NULL for the first routine. */
void writer_begin(Writer *writer, Generator *generator, const Writer *parent);
void writer_end(Writer *writer, const char *name, const char *dummies);
/* Declares a variable of kind 8, or of that type, unless that has been done; returns its name. */
const char *writer_integer(Writer *writer, const char *name);
const char *writer_variable(Writer *writer, const char *type, const char *name, const char *shape);
const char *writer_window(Writer *writer, int window, bool high);
const char *writer_datum(const Writer *writer, const Datum *datum);
/* An expression of the action, for the instance with those indices. */
const char *writer_expr(Writer *writer, const Action *action, const char *const *indices,
                        const Expr *expr);
void write_code(Writer *writer, const CodeList *list);
/* Sets kapok_packs to whether the condition holds, and each guard that the scan, if any, visits. */
void write_test(Writer *writer, const char *condition, const Step *scan);

/* schedule_product.c */

void product_add_buffers(Arena *arena, const Product *product, BufferList *buffers);
void write_gemm(Writer *writer, const Product *product);
void write_product(Writer *writer, const Step *step);

#endif
