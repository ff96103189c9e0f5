/* Programs resolved from free-form text. */
#ifndef KAPOK_TESTSUITE_PROGRAM_TEXT_H
#define KAPOK_TESTSUITE_PROGRAM_TEXT_H

#include "scratch_files.h"

#include "program/program.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

static inline Tree *parse_text(Fixture *f, const char *text)
{
    return tree_parse(f->arena,
                      source_from_text(f->arena, "test.f90", text, strlen(text), NULL, &f->options,
                                       &f->diagnostics),
                      &f->diagnostics);
}

/* A form feed separates files. The program is closed. */
static inline Program *resolve_text(Fixture *f, const char *text)
{
    g_auto(GStrv) files = g_strsplit(text, "\f", 0);
    Program *program = program_new(f->arena, &f->diagnostics);

    for (char **file = files; *file; file++)
        program_add(program, parse_text(f, *file));
    program->closed = true;
    program_resolve(program);
    return program;
}

static inline const Unit *unit_named(const Program *program, const char *name)
{
    VEC_EACH (unit, program->units)
        if (name_is((*unit)->name, name))
            return *unit;
    g_error("there is no unit %s", name);
}

static inline const Symbol *symbol_in(const Program *program, const char *unit_name,
                                      const char *name)
{
    const Unit *unit = unit_named(program, unit_name);

    g_assert_cmpstr(unit->unreadable, ==, NULL);

    const Symbol *symbol = scope_lookup(unit->scope, name_of(name));

    if (!symbol)
        g_error("there is no %s in %s", name, unit_name);
    return symbol;
}

static inline const Stmt *labelled(const Program *program, const char *unit_name, int label)
{
    const Unit *unit = unit_named(program, unit_name);

    g_assert_cmpstr(unit->unreadable, ==, NULL);
    return unit_find_label(unit, label);
}

#endif
