/* A source file as a list of logical statements that know where they came from. */
#ifndef KAPOK_SOURCE_SOURCE_H
#define KAPOK_SOURCE_SOURCE_H

#include "base/diagnostics.h"
#include "source/options.h"

#include <glib.h>

enum {
    SOURCE_MAX_BYTES = 1 << 28, /* of a file with all that it includes */
    SOURCE_MAX_STATEMENT = 1 << 22,
    SOURCE_MAX_INCLUDE_DEPTH = 100,
    SOURCE_MAX_INCLUDES = 100000,
    FIXED_MARGIN = 6, /* the columns of the label and the continuation mark */
};

/* Where a statement stands. */
typedef struct Origin {
    Position position; /* of its first character after any label, in the user's own file */
    int last_line;
    /* Its bytes in SourceFile.text. If it starts a line, `begin` is that line's first byte; if it
     * ends one, `end` is just past the newline; otherwise they are just past a semicolon. For an
     * included statement all these fields describe the outermost INCLUDE line. */
    int begin, end;
    bool starts_line, ends_line;
    /* The same two places in SourceFile.saved, if `in_saved` says that they are exactly known. */
    int saved_begin, saved_end;
    bool in_saved;
    bool included;    /* by an INCLUDE line */
    bool from_header; /* by #include: it is in SourceFile.text, but not in the file as saved */
    bool entangled;   /* it begins or ends between the continuation lines of something else */
} Origin;

/* A stretch of a statement's text that is contiguous in the file. */
typedef struct Segment {
    int offset;
    Position position;
} Segment;

/* A string with its quotes, or a Hollerith constant from its "H", as offsets in the text. */
typedef struct Literal {
    int begin, end;
} Literal;

typedef struct SourceStatement {
    /* As written, blanks and case included, but without label, sentinel, comments and
     * continuation marks. */
    const char *text;
    int length, label;
    const char *sentinel; /* of a directive, in lower case: "csrd$", "$omp"; else NULL */
    Origin origin;
    VEC(Segment) segments;
    VEC(Literal) literals;
    const char *error; /* why its lines could not be read, or NULL */
    int error_offset;
    bool has_comment;
} SourceStatement;

typedef struct IncludedFile {
    const char *name; /* as the INCLUDE line spells it */
    const char *path;
    const char *text;
    size_t length;
} IncludedFile;
typedef VEC(IncludedFile) IncludedFiles;

typedef struct SourceFile {
    const char *path;
    const SourceOptions *options;
    SourceForm form;   /* fixed or free */
    int line_length;   /* in force for that form, or UNLIMITED */
    const char *saved; /* the bytes on disk; NULL if made by source_from_text */
    size_t saved_length;
    /* What was read: `saved`, or its expansion with `# line "file"` markers. */
    const char *text;
    size_t length;
    bool preprocessed;    /* `text` came from the C preprocessor */
    bool needs_expansion; /* the compiler could not read the file as saved, only `text` */
    bool has_sentinels;   /* some line would mean more under -fopenmp than without */
    IncludedFiles includes;
    VEC(SourceStatement) statements;
} SourceFile;

/* Whether the suffix is one that the compiler, or Kapok, takes for Fortran. */
bool source_has_fortran_suffix(const char *path);

/* By its suffix or its options. */
bool source_is_cm_fortran(const SourceFile *source);

/* NULL, with a diagnostic, if the file cannot be read at all. */
SourceFile *source_read(Arena *arena, const char *path, const SourceOptions *options,
                        Diagnostics *diagnostics);

/* Reads a text that is already expanded. INCLUDE lines are looked up in `includes` if that is
 * given, and on disk if it is NULL. */
SourceFile *source_from_text(Arena *arena, const char *path, const char *text, size_t length,
                             const IncludedFiles *includes, const SourceOptions *options,
                             Diagnostics *diagnostics);

/* The text without a byte-order mark before it, and without a Ctrl-Z and its padding after it. */
typedef struct Extent {
    const char *begin, *end;
} Extent;
Extent source_content(const char *text, size_t length);

/* Whether the line, which ends at a newline or NUL, is `# 12 "file"` or `#line 12`. */
bool source_is_marker(const char *line);

/* Adds a line that says where the next one comes from. */
void source_append_marker(GString *text, const char *file, int line);

Position source_position(const SourceStatement *statement, int offset);

#endif
