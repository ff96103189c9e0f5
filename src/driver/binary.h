/* Just enough of ELF files and archives to tell what a link holds. The bytes may be anything. */
#ifndef KAPOK_DRIVER_BINARY_H
#define KAPOK_DRIVER_BINARY_H

#include "driver/text.h"

typedef enum BinaryKind {
    BINARY_OTHER,
    BINARY_OBJECT,  /* like the next, 64-bit ELF in this machine's byte order */
    BINARY_LINKED,  /* an executable or a shared library */
    BINARY_ARCHIVE, /* not a thin one */
} BinaryKind;

typedef struct ArchiveMember {
    const char *name;
    Text contents;
} ArchiveMember;
typedef VEC(ArchiveMember) ArchiveMembers;

/* The section that holds the digest of each object's record. */
#define BINARY_NOTE_SECTION ".note.kapok"

BinaryKind binary_kind(Text file);

/* None if there is no such section. */
Text binary_section(Text file, const char *name);

/* Adds the global symbols of an object, or the dynamic ones of a linked file. They point into the
 * file. */
void binary_symbols(Arena *arena, Text file, bool undefined_only, StringList *symbols);

ArchiveMembers binary_members(Arena *arena, Text archive);

#endif
