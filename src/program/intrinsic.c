#include "program/intrinsic_table.h"

#include <glib.h>
#include <string.h>

typedef struct Spelling {
    const Intrinsic *function, *subroutine;
    bool extension;
} Spelling;

static void add_spelling(GHashTable *index, const char *text, const Intrinsic *intrinsic,
                         bool extension)
{
    Name name = name_of(text);
    Spelling *spelling = g_hash_table_lookup(index, name);

    if (!spelling) {
        spelling = g_new0(Spelling, 1);
        g_hash_table_insert(index, (void *)name, spelling);
    }
    *(intrinsic->result == RESULT_NONE ? &spelling->subroutine : &spelling->function) = intrinsic;
    spelling->extension = extension;
}

static GHashTable *build_index(void)
{
    GHashTable *index = g_hash_table_new(NULL, NULL);

    for (const Intrinsic *each = intrinsic_procedures(); each->name; each++) {
        g_auto(GStrv) others = g_strsplit(each->specifics ? each->specifics : "", " ", 0);

        add_spelling(index, each->name, each, each->extension);
        for (char **other = others; *other; other++)
            add_spelling(index, *other + (**other == '+'), each, **other == '+');
    }
    return index;
}

static const Spelling *find_spelling(Name name)
{
    static GHashTable *index;

    if (g_once_init_enter(&index))
        g_once_init_leave(&index, build_index());
    return g_hash_table_lookup(index, name);
}

const Intrinsic *intrinsic_find(Name name)
{
    const Spelling *spelling = find_spelling(name);

    if (!spelling)
        return NULL;
    return spelling->function ? spelling->function : spelling->subroutine;
}

const Intrinsic *intrinsic_select(Name name, bool subroutine, const SourceOptions *options)
{
    const Spelling *spelling = find_spelling(name);

    if (!spelling || (spelling->extension && options->strict_standard && !options->all_intrinsics))
        return NULL;
    return subroutine ? spelling->subroutine : spelling->function;
}

int intrinsic_argument_index(const Intrinsic *intrinsic, const char *keyword)
{
    size_t wanted = strlen(keyword);
    int index = 0;

    for (const char *at = intrinsic->keywords; *at; index++) {
        size_t length = strcspn(at, ",");

        if (length == wanted && memcmp(at, keyword, length) == 0)
            return index;
        at += length + (at[length] == ',');
    }
    return -1;
}

Expr *intrinsic_argument(const Expr *call, const char *keyword)
{
    int index = intrinsic_argument_index(call->intrinsic, keyword);

    return index >= 0 && index < call->args.count ? call->args.items[index] : NULL;
}
