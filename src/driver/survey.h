/* What a link takes in: the objects that the wrapper made, and the symbols of all the others. */
#ifndef KAPOK_DRIVER_SURVEY_H
#define KAPOK_DRIVER_SURVEY_H

#include "driver/binary.h"
#include "driver/record.h"

typedef struct Archive {
    const char *path;
    ArchiveMembers members;
    bool *pulled; /* for each member */
} Archive;

typedef struct Part {
    Product product;  /* its digest is empty if it counts as foreign */
    const char *path; /* as the linker was given it; NULL for a member of an archive */
    Archive *archive;
    int member;
    bool replaceable;
    bool unplanned;         /* it was compiled without planning, for this link */
    const char *substitute; /* the object to link in its place, or NULL */
    bool may_warn;          /* see build_drew_warnings */
} Part;

typedef struct Survey {
    Driver *driver;
    VEC(Part) parts;
    VEC(Archive *) archives;
    StringList foreign; /* symbols */
    bool closed;        /* nothing else can reach the parts */
    bool wants_team;    /* some input may call the team runtime */
    GHashTable *files;  /* mapped into memory, by path */
} Survey;

Survey *survey_new(Driver *driver);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Adds an object or a shared library; each only once. */
void survey_add_file(Survey *survey, const char *path);
/* Adds what the linker listed under its option -t, given twice. */
void survey_add_trace(Survey *survey, const char *trace);

/* Whether the file is an object, and so brings in no other. */
bool survey_is_object(Survey *survey, const char *path);

/* An archive of the members that were pulled, with their substitutes. NULL if it cannot be made. */
const char *survey_rebuild_archive(Survey *survey, const Archive *archive);

#endif
