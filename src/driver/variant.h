/* Texts and words in the form in which they are stored and hashed. */
#ifndef KAPOK_DRIVER_VARIANT_H
#define KAPOK_DRIVER_VARIANT_H

#include "driver/text.h"

/* Consumes a floating value. */
const char *variant_hash(Arena *arena, GVariant *value);

/* These make floating values of types "ay" and "aay". */
GVariant *text_to_variant(Text text);
GVariant *string_to_variant(const char *string);
GVariant *words_to_variant(StringList words);
/* These copy a member of a tuple into the arena. */
Text variant_text(Arena *arena, GVariant *tuple, int index);
StringList variant_words(Arena *arena, GVariant *tuple, int index);

#endif
