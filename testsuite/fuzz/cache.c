/* A libFuzzer target for what the wrapper reads that is not Fortran: the values in its cache,
 * objects and archives. Whatever a value decodes to must survive being stored again. */
#include "driver/binary.h"
#include "driver/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static GVariant *value_of(const char *type, Text text)
{
    return g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(type), text.data, text.length, FALSE, NULL, NULL));
}

static void check_values(Arena *arena, Text text)
{
    g_autoptr(GVariant) record = value_of(RECORD_TYPE, text);
    g_autoptr(GVariant) product = value_of(PRODUCT_TYPE, text);
    g_autoptr(GVariant) record_again =
        g_variant_ref_sink(record_to_variant(record_from_variant(arena, record)));
    g_autoptr(GVariant) product_again =
        g_variant_ref_sink(product_to_variant(product_from_variant(arena, product)));

    g_assert_cmpstr(
        variant_hash(arena, record_again), ==,
        variant_hash(arena, record_to_variant(record_from_variant(arena, record_again))));
    g_assert_cmpstr(
        variant_hash(arena, product_again), ==,
        variant_hash(arena, product_to_variant(product_from_variant(arena, product_again))));
}

static void check_object(Arena *arena, Text file)
{
    Text section = binary_section(file, BINARY_NOTE_SECTION);
    StringList symbols = {0};

    binary_symbols(arena, file, false, &symbols);
    words_sort(&symbols);
    g_assert(!section.data || section.data + section.length <= file.data + file.length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_new();
    Text text = {(const char *)data, size};
    ArchiveMembers members = binary_members(arena, text);

    check_values(arena, text);
    check_object(arena, text);
    VEC_EACH (member, members)
        check_object(arena, member->contents);
    arena_free(arena);
    return 0;
}
