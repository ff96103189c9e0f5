#include "driver/variant.h"

const char *variant_hash(Arena *arena, GVariant *value)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);

    return text_hash(arena, (Text){g_variant_get_data(held), g_variant_get_size(held)});
}

GVariant *text_to_variant(Text text)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, text.data, text.length, 1);
}

GVariant *string_to_variant(const char *string)
{
    return text_to_variant(text_of(string));
}

GVariant *words_to_variant(StringList words)
{
    GVariantBuilder list;

    g_variant_builder_init(&list, G_VARIANT_TYPE_BYTESTRING_ARRAY);
    VEC_EACH (word, words)
        g_variant_builder_add_value(&list, string_to_variant(*word));
    return g_variant_builder_end(&list);
}

Text variant_text(Arena *arena, GVariant *tuple, int index)
{
    g_autoptr(GVariant) member = g_variant_get_child_value(tuple, index);

    return text_copy(arena, g_variant_get_data(member), g_variant_get_size(member));
}

StringList variant_words(Arena *arena, GVariant *tuple, int index)
{
    g_autoptr(GVariant) member = g_variant_get_child_value(tuple, index);
    StringList words = {0};

    for (int i = 0; i < (int)g_variant_n_children(member); i++)
        VEC_PUSH(arena, &words, variant_text(arena, member, i).data);
    return words;
}
