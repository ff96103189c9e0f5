/* A libFuzzer target for OL/2. The input is the inside of a block, which must be either lowered or
 * refused with an error. */
#include "dialect/ol2.h"
#include "program/program.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_new();
    const char *text =
        arena_printf(arena,
                     "parameter (n = 6)\nreal(8) a(6, 6), l(21), x(6)\ncomplex z(6)\n"
                     "!ol2$ begin\n%s\n!ol2$ end\n90 end\n",
                     arena_strndup(arena, (const char *)data, size));
    SourceOptions options = {.form = FORM_FREE};
    IncludedFiles includes = {0};
    Diagnostics diagnostics = {.arena = arena};
    Program *program = program_new(arena, &diagnostics);
    Tree *tree = tree_parse(
        arena, source_from_text(arena, "a", text, strlen(text), &includes, &options, &diagnostics),
        &diagnostics);

    program_add(program, tree);
    program_resolve(program);
    g_autoptr(GString) lowered = ol2_lower(tree, &diagnostics);
    g_assert(lowered || diagnostics.errors);
    program_free(program);
    arena_free(arena);
    return 0;
}
