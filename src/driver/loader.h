/* Reads, parses, lowers and resolves the files of one program, for every command. */
#ifndef KAPOK_DRIVER_LOADER_H
#define KAPOK_DRIVER_LOADER_H

#include "driver/invocation.h"
#include "driver/record.h"

typedef struct Input {
    const char *path;
    const SourceOptions *options;
    const Record *record;   /* what is read in place of the file, or NULL */
    bool declarations_only; /* here only because another input uses its modules */

    Arena *arena;
    SourceFile *source; /* NULL, like the tree, if the file cannot be read */
    Tree *tree;
    bool relowered;      /* the text of its record had to change, because of the other files */
    Diagnostics reading; /* about the text and its dialects */
    Diagnostics parsing;
    ModuleFiles modules; /* that it reads, and no input provides */
} Input;

typedef struct ForeignModule {
    Name name;
    StringList names;
} ForeignModule;

typedef struct Loader {
    Driver *driver;
    PlanOptions options; /* the caller may change them before planning */
    bool keeps_names; /* nothing will be linked, so procedures keep the names that the user knows */
    Arena *texts;     /* the parent of the inputs' arenas */
    VEC(Input *) inputs; /* in the order of adding; then those of modules */
    ModuleFiles modules; /* the version of each module that the program is read with */
    /* A module of which the inputs were compiled with different versions, or NULL. No source is
     * then added for any module. */
    const char *conflict;
    Arena *arena;            /* of the program */
    Diagnostics diagnostics; /* of resolving and planning */
    Program *program;
    VEC(struct PlannerSlot *) planners;
    VEC(ForeignModule) foreign; /* of which there is no source */
} Loader;

Loader *loader_new(Driver *driver);
void loader_free(Loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)

Input *loader_add_path(Loader *loader, const char *path, const SourceOptions *options);
Input *loader_add_file(Loader *loader, const Invocation *invocation, const Argument *source);
/* `written` are the modules that its compile wrote. */
Input *loader_add_record(Loader *loader, const Record *record, ModuleFiles written);

/* The program is left open. */
void loader_load(Loader *loader);

/* Adds a warning for each fault in a CMF$ directive. */
void loader_warn_of_layouts(Loader *loader);

/* Plans a readable input. The plan lives in `arena`. */
const FilePlan *loader_plan(Loader *loader, Arena *arena, const Input *input);

/* The first unit of a readable input that could not be read or resolved, or NULL. */
const Unit *input_unreadable_unit(const Input *input);

/* Why an input could not be read at all. */
const char *input_complaint(const Input *input);

/* The diagnostics of one severity, as printed, about the inputs that were added by the caller. */
const char *loader_messages(const Loader *loader, Severity severity);
/* The warnings among Loader.diagnostics from that one on, as printed. */
const char *loader_warnings_since(const Loader *loader, int first);

/* Prints the diagnostics of all phases, and returns how many are errors. */
int loader_report(const Loader *loader, FILE *stream);

#endif
