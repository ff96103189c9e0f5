/* What the entry routine and the kernel need when a layout decides the pieces. */
#include "plan/owners.h"
#include "emit/entry.h"

#include <inttypes.h>
#include <stddef.h>

/* In the entry routine, kapok_pieces is all of a KapokBlocks, and starts at -1. */
#define PLACE(field) ((int)(offsetof(KapokBlocks, field) / sizeof(int64_t)) - 1)
#define WORDS(Type) ((int)(sizeof(Type) / sizeof(int64_t)))

int owners_last_word(const Outline *outline)
{
    return outline->owners ? WORDS(KapokBlocks) - 2 : KAPOK_MOST_PIECES;
}

static void set_words(Entry *entry, int place, const Value *const *words, int count)
{
    Printer *printer = &entry->printer;
    const char *list = "";

    for (int i = 0; i < count; i++)
        list = comma_joined(printer->arena, list, print_value(printer, words[i]));
    lines_add(printer->lines, "kapok_pieces(%d:%d) = [%s]", place, place + count - 1, list);
}

void owners_describe(Entry *entry)
{
    const Outline *outline = entry->generator->outline;
    const Owners *owners = outline->owners;
    Values *values = outline->trace->values;

    if (!owners)
        return;
    const Value *heading[] = {value_constant(values, owners->rank),
                              value_constant(values, owners->cut),
                              value_constant(values, owners->strip)};
    set_words(entry, PLACE(rank), heading, G_N_ELEMENTS(heading));
    for (int i = 0; i < owners->rank; i++) {
        const OwnedAxis *axis = &owners->axes[i];
        const Value *told[] = {axis->extent, axis->weight, axis->block, axis->processors,
                               axis->mask};
        const Value *course[] = {axis->origin, value_constant(values, axis->step)};
        set_words(entry, PLACE(axes) + i * WORDS(KapokAxis), told, WORDS(KapokAxis));
        set_words(entry, PLACE(courses) + i * WORDS(KapokCourse), course, WORDS(KapokCourse));
    }
}

bool owners_print_loop(Scribe *scribe, const Stmt *stmt)
{
    const Owners *owners = scribe->generator->outline->owners;
    Printer *printer = &scribe->printer;

    for (int i = 0; owners && stmt->kind == STMT_DO && i < owners->rank; i++) {
        const Expr *control = stmt->value;
        int window =
            (int)(offsetof(KapokPiece, windows) / sizeof(int64_t)) + 1 + i * WORDS(KapokSpan);
        if (control->base->symbol != owners->axes[i].position)
            continue;
        const char *variable = print_expr(printer, control->base);
        const char *first = print_expr(printer, control->args.items[0]);
        print_loop(printer, stmt,
                   arena_printf(printer->arena,
                                "do %s = max(%s, kapok_piece(%d) + 1), min(%s, kapok_piece(%d))",
                                variable, first, window,
                                print_expr(printer, control->args.items[1]), window + 1));
        return true;
    }
    return false;
}
