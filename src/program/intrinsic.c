#include "program/intrinsic_table.h"

#include <glib.h>
#include <string.h>

typedef struct Spelling {
    const Intrinsic *function, *subroutine;
    bool extension;
    int year; /* of the standard that brought it, if after Fortran 95 */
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

static void date_spellings(GHashTable *index, int year, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", 0);

    for (char **name = list; *name; name++)
        ((Spelling *)g_hash_table_lookup(index, name_of(*name)))->year = year;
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
    date_spellings(index, 2003,
                   "command_argument_count extends_type_of get_command get_command_argument "
                   "get_environment_variable is_iostat_end is_iostat_eor move_alloc new_line "
                   "same_type_as selected_char_kind");
    date_spellings(index, 2008,
                   "acosh asinh atanh atomic_define atomic_ref bessel_j0 bessel_j1 bessel_jn "
                   "bessel_y0 bessel_y1 bessel_yn bge bgt ble blt dshiftl dshiftr erf erfc "
                   "erfc_scaled execute_command_line "
                   "findloc gamma hypot iall iany image_index iparity is_contiguous lcobound leadz "
                   "log_gamma maskl maskr "
                   "merge_bits norm2 num_images parity popcnt poppar shifta shiftl shiftr "
                   "storage_size this_image trailz ucobound");
    date_spellings(
        index, 2018,
        "atomic_add atomic_and atomic_cas atomic_fetch_add atomic_fetch_and atomic_fetch_or "
        "atomic_fetch_xor atomic_or atomic_xor co_broadcast co_max co_min co_reduce co_sum "
        "event_query failed_images "
        "get_team image_status random_init rank stopped_images team_number");
    return index;
}

static bool is_excluded(const Spelling *spelling, const SourceOptions *options)
{
    return options->strict_standard && !options->all_intrinsics &&
           (spelling->extension || (options->standard && spelling->year > options->standard));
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

    if (!spelling || is_excluded(spelling, options))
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
