#include "driver/binary.h"

#include <ar.h>
#include <elf.h>
#include <string.h>

/* None if it does not lie within the text. */
static Text slice(Text text, guint64 offset, guint64 length)
{
    if (!text.data || offset > text.length || length > text.length - offset)
        return (Text){0};
    return (Text){text.data + offset, length};
}

/* Members of an archive are not aligned, so structures are copied out. */
static bool copy_out(Text text, guint64 offset, void *structure, size_t size)
{
    Text part = slice(text, offset, size);

    return part.data && memcpy(structure, part.data, size);
}

static bool begins_with(Text text, const char *magic)
{
    return text_equal(slice(text, 0, strlen(magic)), text_of(magic));
}

static bool read_header(Text file, Elf64_Ehdr *header)
{
    return begins_with(file, ELFMAG) && copy_out(file, 0, header, sizeof *header) &&
           header->e_ident[EI_CLASS] == ELFCLASS64 &&
           header->e_ident[EI_DATA] == (G_BYTE_ORDER == G_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB);
}

/* A file with no section table, or one too long for its header to count, is not understood. */
BinaryKind binary_kind(Text file)
{
    Elf64_Ehdr header;

    if (begins_with(file, ARMAG))
        return BINARY_ARCHIVE;
    if (!read_header(file, &header) || !header.e_shnum)
        return BINARY_OTHER;
    return header.e_type == ET_REL ? BINARY_OBJECT : BINARY_LINKED;
}

static bool read_section(Text file, guint64 index, Elf64_Shdr *section)
{
    Elf64_Ehdr header;

    return read_header(file, &header) && index < header.e_shnum &&
           copy_out(file, header.e_shoff + index * sizeof *section, section, sizeof *section);
}

/* Empty if the string table has no such string. */
static const char *string_at(Text file, guint64 table_index, guint64 offset)
{
    Elf64_Shdr section;

    if (!read_section(file, table_index, &section))
        return "";
    Text table = slice(file, section.sh_offset, section.sh_size);
    return offset < table.length && !table.data[table.length - 1] ? table.data + offset : "";
}

Text binary_section(Text file, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;

    for (int i = 0; read_header(file, &header) && read_section(file, i, &section); i++)
        if (g_str_equal(string_at(file, header.e_shstrndx, section.sh_name), name))
            return slice(file, section.sh_offset, section.sh_size);
    return (Text){0};
}

void binary_symbols(Arena *arena, Text file, bool undefined_only, StringList *symbols)
{
    Elf64_Word wanted = binary_kind(file) == BINARY_OBJECT ? SHT_SYMTAB : SHT_DYNSYM;
    Elf64_Shdr section;
    Elf64_Sym symbol;

    for (int i = 0; read_section(file, i, &section); i++) {
        if (section.sh_type != wanted)
            continue;
        Text table = slice(file, section.sh_offset, section.sh_size);
        for (size_t at = 0; copy_out(table, at, &symbol, sizeof symbol); at += sizeof symbol)
            if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL &&
                (!undefined_only || symbol.st_shndx == SHN_UNDEF))
                VEC_PUSH(arena, symbols, string_at(file, section.sh_link, symbol.st_name));
    }
}

static guint64 decimal_field(const char *field, size_t size)
{
    g_autofree char *digits = g_strndup(field, size);

    return g_ascii_strtoull(digits, NULL, 10);
}

/* A long name is written as its offset in a member of its own. NULL for the archive's tables. */
static const char *member_name(Arena *arena, const struct ar_hdr *header, Text long_names)
{
    Text name = {header->ar_name, sizeof header->ar_name};
    char terminator = '/';

    if (name.data[0] == '/') {
        guint64 offset = decimal_field(name.data + 1, name.length - 1);
        if (!g_ascii_isdigit(name.data[1]) || offset >= long_names.length)
            return NULL;
        name = slice(long_names, offset, long_names.length - offset);
        terminator = '\n';
    }
    const char *end = name.data ? memchr(name.data, terminator, name.length) : NULL;
    if (!end || end == name.data)
        return NULL;
    return arena_strndup(arena, name.data, end - name.data - (end[-1] == '/'));
}

ArchiveMembers binary_members(Arena *arena, Text archive)
{
    ArchiveMembers members = {0};
    Text long_names = {0};
    struct ar_hdr header;

    for (size_t at = SARMAG; copy_out(archive, at, &header, sizeof header);) {
        at += sizeof header;
        Text contents = slice(archive, at, decimal_field(header.ar_size, sizeof header.ar_size));
        ArchiveMember member = {member_name(arena, &header, long_names), contents};
        if (!contents.data)
            break;
        if (memcmp(header.ar_name, "//", 2) == 0)
            long_names = contents;
        else if (member.name)
            VEC_PUSH(arena, &members, member);
        at += contents.length + contents.length % 2;
    }
    return members;
}
