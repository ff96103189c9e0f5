#include "driver/manifest.h"

#include "driver/binary.h"

#define MANIFEST_TYPE "(a" PRODUCT_TYPE "aayb)"

GVariant *manifest_to_variant(const Manifest *manifest)
{
    GVariantBuilder products;

    g_variant_builder_init(&products, G_VARIANT_TYPE("a" PRODUCT_TYPE));
    VEC_EACH (product, manifest->products)
        g_variant_builder_add_value(&products, product_to_variant(product));
    return g_variant_new("(**b)", g_variant_builder_end(&products),
                         words_to_variant(manifest->foreign), manifest->closed);
}

/* Stripping or installing a program leaves these two sections as they are. */
static const char *linked_key(Arena *arena, Text linked)
{
    return variant_hash(
        arena, g_variant_new("(**)", text_to_variant(binary_section(linked, ".text")),
                             text_to_variant(binary_section(linked, BINARY_NOTE_SECTION))));
}

void manifest_store(Driver *driver, const Manifest *manifest, Text linked)
{
    cache_put_value(&driver->cache, "manifest", linked_key(driver->arena, linked),
                    manifest_to_variant(manifest));
}

static Manifest *manifest_from_variant(Arena *arena, GVariant *value)
{
    g_autoptr(GVariant) products = g_variant_get_child_value(value, 0);
    Manifest *manifest = ARENA_NEW(arena, Manifest);
    gboolean closed = FALSE;

    for (size_t i = 0; i < g_variant_n_children(products); i++) {
        g_autoptr(GVariant) product = g_variant_get_child_value(products, i);
        VEC_PUSH(arena, &manifest->products, *product_from_variant(arena, product));
    }
    manifest->foreign = variant_words(arena, value, 1);
    g_variant_get_child(value, 2, "b", &closed);
    manifest->closed = closed;
    return manifest;
}

Manifest *manifest_find(Driver *driver, Text file)
{
    Arena *arena = driver->arena;
    const Product *product = product_of_object(driver, file);
    g_autoptr(GVariant) value =
        cache_get_value(&driver->cache, arena, "manifest", linked_key(arena, file), MANIFEST_TYPE);

    if (!product)
        return value ? manifest_from_variant(arena, value) : NULL;
    Manifest *alone = ARENA_NEW(arena, Manifest);
    VEC_PUSH(arena, &alone->products, *product);
    return alone;
}

Input **manifest_load(Manifest *manifest, Loader *loader)
{
    Input **inputs = ARENA_ARRAY(loader->driver->arena, Input *, manifest->products.count);
    bool complete = true;

    for (int i = 0; i < manifest->products.count; i++) {
        Product *product = &manifest->products.items[i];
        const Record *record =
            *product->digest ? record_find(loader->driver, product->digest) : NULL;
        if (record)
            inputs[i] = loader_add_record(loader, record, product->modules);
        else if (*product->digest)
            product->failure = RECORD_MISSING;
        complete &= record || !*product->digest;
    }
    loader_load(loader);
    VEC_EACH (input, loader->inputs)
        complete &= (*input)->tree != NULL;
    loader->program->closed = manifest->closed && complete;
    VEC_EACH (symbol, manifest->foreign)
        program_note_foreign_symbol(loader->program, *symbol);
    return inputs;
}
