/* Messages, calls to the runtime, and the construct that declares what they use. Intrinsics are
 * avoided throughout, since the user's unit may have its own INT or KIND. */
#include "dialect/ol2_lowering.h"

#include <string.h>

typedef struct Signature {
    const char *name;
    const char *dummies; /* a letter for each; see `dummy_types` */
} Signature;

static const Signature signatures[OL2_CALLS] = {
    [CALL_OPEN] = {"open", "titii"},
    [CALL_NEST] = {"nest", "fiip"},
    [CALL_CLOSE] = {"close", "f"},
    [CALL_KEEP] = {"keep", "a"},
    [CALL_STATEMENT] = {"statement", "fi"},
    [CALL_STOP] = {"stop", "fti"},
    [CALL_ALLOCATE] = {"allocate", "fiiiii"},
    [CALL_BIND] = {"bind", "fiiiiiai"},
    [CALL_NAME] = {"name", "fi"},
    [CALL_BLOCK] = {"block", "fiii"},
    [CALL_PART] = {"part", "fi"},
    [CALL_ELEMENT] = {"element", "fiii"},
    [CALL_SET] = {"set", "fii"},
    [CALL_SET_BLOCK] = {"set_block", "fiiiiii"},
    [CALL_PARTITION] = {"partition", "flii"},
    [CALL_VALUE] = {"value", "fiv"},
    [CALL_APPLY] = {"apply", "fi"},
    [CALL_ASSIGN] = {"assign", "fi"},
    [CALL_FILL] = {"fill", "f"},
    [CALL_FETCH] = {"fetch", "fiv"},
    [CALL_LARGEST] = {"largest", "fia"},
    [CALL_INTERCHANGE] = {"interchange", "fiii"},
};

typedef struct DummyType {
    char letter;
    const char *declaration;
} DummyType;

static const DummyType dummy_types[] = {
    {'f', "type(c_ptr), value"},
    {'i', "integer(c_int64_t), value"},
    {'l', "integer(c_int64_t), dimension(*)"},
    {'t', "character(kind=c_char), dimension(*)"},
    {'p', "type(c_funptr), value"},
    {'v', "type(*)"},
    {'a', "type(*), dimension(..), target"},
};

void ol2_report(const Ol2Block *block, Severity severity, int offset, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    diagnostics_add(block->file->diagnostics, severity, source_position(block->source, offset),
                    "%s", arena_vprintf(block->arena, format, arguments));
    va_end(arguments);
}

const char *ol2_upper(const Ol2Block *block, Name name)
{
    g_autofree char *upper = g_ascii_strup(name, -1);

    return arena_strdup(block->arena, upper);
}

const char *ol2_string(const Ol2Block *block, const char *text)
{
    g_autoptr(GString) quoted = g_string_new(NULL);

    for (const char *at = text; *at; at++) {
        if (*at == '\'')
            g_string_append_c(quoted, '\'');
        g_string_append_c(quoted, *at == '\\' || g_ascii_iscntrl(*at) ? '?' : *at);
    }
    return arena_printf(block->arena, "'%s', %zu_8", quoted->str, strlen(text));
}

static void add_call(Ol2Block *block, Ol2Call call, const char *arguments)
{
    block->calls[call] = true;
    block->nodes +=
        call == CALL_NAME || call == CALL_VALUE || call == CALL_APPLY || call == CALL_SET_BLOCK;
    block->most_nodes = MAX(block->most_nodes, block->nodes);
    lines_add(block->lines, "call kapok_ol2_%s(%s)", signatures[call].name, arguments);
}

void ol2_call(Ol2Block *block, Ol2Call call, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *rest = arena_vprintf(block->arena, format, arguments);
    va_end(arguments);
    add_call(block, call, arena_printf(block->arena, "kapok_frame, %s", rest));
}

void ol2_call_plain(Ol2Block *block, Ol2Call call)
{
    add_call(block, call, "kapok_frame");
}

static const char *temporary_array(const Ol2Block *block, int kind)
{
    if (kind >= OL2_TYPES)
        return kind == TEMPORARY_LONG ? "kapok_long" : "kapok_integer";
    return arena_printf(block->arena, "kapok_%s", ol2_type_suffix(block->file, kind));
}

const char *ol2_temporary(Ol2Block *block, int kind)
{
    int number = ++block->temporaries[kind];

    block->most_temporaries[kind] = MAX(block->most_temporaries[kind], number);
    return arena_printf(block->arena, "%s(%d)", temporary_array(block, kind), number);
}

const char *ol2_temporary_holding(Ol2Block *block, int kind, const char *text)
{
    const char *temporary = ol2_temporary(block, kind);

    lines_add(block->lines, "%s = %s", temporary, text);
    return temporary;
}

void ol2_begin_statement(Ol2Block *block)
{
    Position position = source_position(block->source, block->statement->offset);

    memset(block->temporaries, 0, sizeof block->temporaries);
    block->nodes = 0;
    lines_locate(block->lines, position);
    ol2_call(block, CALL_STATEMENT, "%d_8", position.line);
}

void ol2_leave(Ol2Block *block)
{
    ol2_call_plain(block, CALL_CLOSE);
    VEC_EACH (array, block->bound)
        add_call(block, CALL_KEEP, *array);
}

/* The dummies with that letter, or all of them for 0. */
static const char *dummy_list(Arena *arena, const char *dummies, char letter)
{
    const char *list = "";

    for (int i = 0; dummies[i]; i++)
        if (!letter || dummies[i] == letter)
            list = arena_printf(arena, "%s%s%c%d", list, *list ? ", " : "", dummies[i], i + 1);
    return list;
}

static void add_interface(Arena *arena, Lines *lines, Ol2Call call)
{
    const Signature *signature = &signatures[call];
    const char *word = call == CALL_OPEN ? "function" : "subroutine";

    lines_open(lines, "%s kapok_ol2_%s(%s) bind(c)", word, signature->name,
               dummy_list(arena, signature->dummies, 0));
    lines_add(lines, "use, intrinsic :: iso_c_binding");
    if (call == CALL_OPEN)
        lines_add(lines, "type(c_ptr) :: kapok_ol2_open");
    for (size_t i = 0; i < G_N_ELEMENTS(dummy_types); i++)
        if (strchr(signature->dummies, dummy_types[i].letter))
            lines_add(lines, "%s :: %s", dummy_types[i].declaration,
                      dummy_list(arena, signature->dummies, dummy_types[i].letter));
    lines_close(lines, "end %s", word);
}

static void add_variables(const Ol2Block *block, Lines *lines)
{
    lines_add(lines, "type(kapok_pointer) :: kapok_frame");
    for (int kind = 0; kind < TEMPORARY_KINDS; kind++)
        if (block->most_temporaries[kind])
            lines_add(lines, "%s :: %s(%d)",
                      kind < OL2_TYPES         ? ol2_type_text(block->file, kind)
                      : kind == TEMPORARY_LONG ? "integer(8)"
                                               : "integer",
                      temporary_array(block, kind), block->most_temporaries[kind]);
    for (int depth = 0; depth < OL2_MAX_LOOP_DEPTH; depth++)
        if (block->listed_at_depth[depth])
            lines_add(lines, "integer :: kapok_turn%d", depth);
}

/* Hands the block's nests to the runtime, and declares them in `externals`. */
static void add_nests(Ol2Block *block, Lines *externals)
{
    for (Ol2Type type = 0; type < OL2_TYPES; type++)
        for (Ol2Nest nest = 0; nest < OL2_NESTS; nest++) {
            Position use = block->nests.first[type][nest];

            if (!use.line || (nest == NEST_BAND_PRODUCT && !block->has_bands))
                continue;
            if (!block->file->nests.first[type][nest].line)
                block->file->nests.first[type][nest] = use;
            const char *name = ol2_nest_name(block->file, type, nest);
            lines_add(externals, "external %s", name);
            ol2_call(block, CALL_NEST, "%d_8, %d_8, kapok_address(%s)", type, nest, name);
        }
}

static const char *name_list(const Ol2Block *block)
{
    g_autoptr(GString) list = g_string_new(NULL);

    VEC_EACH (name, block->numbered)
        g_string_append_printf(list, "%s ", ol2_upper(block, (*name)->name));
    return ol2_string(block, list->str);
}

Lines *ol2_construct(Ol2Block *block)
{
    Lines *lines = lines_new(block->arena), *externals = lines_new(block->arena);
    Position begin = block->source->origin.position;

    lines_locate(block->lines, source_position(block->source, block->source->length - 1));
    ol2_leave(block);
    const Lines *body = block->lines;
    block->lines = lines_new(block->arena);
    block->calls[CALL_OPEN] = true;
    lines_add(block->lines, "kapok_frame = kapok_ol2_open(%s, %s, %d_8)",
              ol2_string(block, begin.file), name_list(block), block->most_nodes);
    add_nests(block, externals);

    lines_locate(lines, begin);
    lines_open(lines, "block");
    lines_add(lines, "use, intrinsic :: iso_c_binding, only: kapok_pointer => c_ptr%s",
              block->calls[CALL_NEST] ? ", kapok_address => c_funloc" : "");
    lines_open(lines, "interface");
    for (Ol2Call call = 0; call < OL2_CALLS; call++)
        if (block->calls[call])
            add_interface(block->arena, lines, call);
    lines_close(lines, "end interface");
    lines_append(lines, externals);
    add_variables(block, lines);
    lines_append(lines, block->lines);
    lines_append(lines, body);
    lines_close(lines, "end block");
    return lines;
}
