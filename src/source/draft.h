/* A statement or directive while its lines are being gathered. Strings, Hollerith constants and
 * comments are told apart here and nowhere else. */
#ifndef KAPOK_SOURCE_DRAFT_H
#define KAPOK_SOURCE_DRAFT_H

#include "source/input.h"

typedef struct Draft {
    SourceStatement statement; /* without text, segments and literals */
    GString *text;
    GArray *segments, *literals;
    char quote;    /* of the string that is open, or 0 */
    int hollerith; /* characters still owed to a Hollerith constant */
    bool open;
    bool continues; /* its last line ended in "&" */
} Draft;

void draft_init(Draft *draft);
void draft_clear(Draft *draft);
void draft_open(Draft *draft, const Line *line);

/* Adds the text from `at`, up to `end`, a comment, or a semicolon that ends a statement. Returns
 * where it stopped. */
const char *draft_add(Draft *draft, const Line *line, const char *at, const char *end);

/* The same, where a last "&" announces a further line. */
const char *draft_add_free(Draft *draft, const Line *line, const char *at, const char *end);

/* Adds blanks that are not in the file: as many as a literal needs of `count`, or else one. */
void draft_pad(Draft *draft, int count);

bool draft_in_literal(const Draft *draft);

/* Marks the statement as faulty at its present end, unless it already is. */
void draft_fail(Draft *draft, const char *message);

SourceStatement draft_close(Draft *draft, Arena *arena);

#endif
