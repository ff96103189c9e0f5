#include "driver/record.h"

#include "driver/flags.h"

GVariant *modules_to_variant(ModuleFiles modules)
{
    GVariantBuilder list;

    g_variant_builder_init(&list, G_VARIANT_TYPE(MODULES_TYPE));
    VEC_EACH (module, modules)
        g_variant_builder_add(&list, "(@ay@ay)", string_to_variant(module->name),
                              string_to_variant(module->hash));
    return g_variant_builder_end(&list);
}

ModuleFiles variant_modules(Arena *arena, GVariant *tuple, int index)
{
    g_autoptr(GVariant) list = g_variant_get_child_value(tuple, index);
    ModuleFiles modules = {0};

    for (size_t i = 0; i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) item = g_variant_get_child_value(list, i);
        ModuleFile module = {variant_text(arena, item, 0).data, variant_text(arena, item, 1).data};
        VEC_PUSH(arena, &modules, module);
    }
    return modules;
}

const ModuleFile *modules_find(ModuleFiles modules, const char *name)
{
    VEC_EACH (module, modules)
        if (g_str_equal(module->name, name))
            return module;
    return NULL;
}

static GVariant *includes_to_variant(IncludedFiles includes)
{
    GVariantBuilder list;

    g_variant_builder_init(&list, G_VARIANT_TYPE("a(ayayay)"));
    VEC_EACH (file, includes)
        g_variant_builder_add(&list, "(@ay@ay@ay)", string_to_variant(file->name),
                              string_to_variant(file->path),
                              text_to_variant((Text){file->text, file->length}));
    return g_variant_builder_end(&list);
}

static IncludedFiles variant_includes(Arena *arena, GVariant *tuple, int index)
{
    g_autoptr(GVariant) list = g_variant_get_child_value(tuple, index);
    IncludedFiles includes = {0};

    for (size_t i = 0; i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) item = g_variant_get_child_value(list, i);
        Text text = variant_text(arena, item, 2);
        IncludedFile file = {.name = variant_text(arena, item, 0).data,
                             .path = variant_text(arena, item, 1).data,
                             .text = text.data,
                             .length = text.length};
        VEC_PUSH(arena, &includes, file);
    }
    return includes;
}

GVariant *record_to_variant(const Record *record)
{
    return g_variant_new("(********xxbbb)", string_to_variant(record->path),
                         string_to_variant(record->folder), string_to_variant(record->compiler),
                         string_to_variant(record->compiler_description),
                         words_to_variant(record->flags), text_to_variant(record->text),
                         includes_to_variant(record->includes), modules_to_variant(record->modules),
                         record->roundoff, record->min_work, record->preprocessed,
                         record->needs_expansion, record->blas);
}

Record *record_from_variant(Arena *arena, GVariant *value)
{
    Record *record = ARENA_NEW(arena, Record);
    gboolean preprocessed = FALSE, needs_expansion = FALSE, blas = FALSE;

    *record = (Record){.path = variant_text(arena, value, 0).data,
                       .folder = variant_text(arena, value, 1).data,
                       .compiler = variant_text(arena, value, 2).data,
                       .compiler_description = variant_text(arena, value, 3).data,
                       .flags = variant_words(arena, value, 4),
                       .text = variant_text(arena, value, 5),
                       .includes = variant_includes(arena, value, 6),
                       .modules = variant_modules(arena, value, 7)};
    g_variant_get(value, "(********xxbbb)", NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                  &record->roundoff, &record->min_work, &preprocessed, &needs_expansion, &blas);
    record->blas = blas;
    record->preprocessed = preprocessed;
    record->needs_expansion = needs_expansion;
    return record;
}

void record_store(Driver *driver, Record *record)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(record_to_variant(record));

    record->digest = variant_hash(driver->arena, value);
    cache_put_value(&driver->cache, "record", record->digest, value);
}

const Record *record_find(Driver *driver, const char *digest)
{
    g_autoptr(GVariant) value =
        cache_get_value(&driver->cache, driver->arena, "record", digest, RECORD_TYPE);

    if (!value)
        return NULL;
    Record *record = record_from_variant(driver->arena, value);
    record->digest = digest;
    return g_str_equal(record_compiler(driver, record)->description, record->compiler_description)
               ? record
               : NULL;
}

const Compiler *record_compiler(Driver *driver, const Record *record)
{
    return compiler_ask(driver, record->compiler, record->flags);
}

const SourceOptions *record_options(Driver *driver, const Record *record)
{
    SourceOptions *options =
        flags_interpret(driver->arena, record->flags, record_compiler(driver, record));

    settings_apply_cm(&driver->settings, options);
    return options;
}

GVariant *product_to_variant(const Product *product)
{
    return g_variant_new("(*****b)", string_to_variant(product->path),
                         string_to_variant(product->digest), string_to_variant(product->gains),
                         string_to_variant(product->failure), modules_to_variant(product->modules),
                         product->settled);
}

Product *product_from_variant(Arena *arena, GVariant *value)
{
    Product *product = ARENA_NEW(arena, Product);
    gboolean settled = FALSE;

    g_variant_get_child(value, 5, "b", &settled);
    *product = (Product){.path = variant_text(arena, value, 0).data,
                         .digest = variant_text(arena, value, 1).data,
                         .gains = variant_text(arena, value, 2).data,
                         .failure = variant_text(arena, value, 3).data,
                         .modules = variant_modules(arena, value, 4),
                         .settled = settled};
    return product;
}

void product_store(Driver *driver, const Product *product, Text object)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(product_to_variant(product));

    if (object.data)
        cache_put_value(&driver->cache, "product", text_hash(driver->arena, object), value);
    VEC_EACH (module, product->modules)
        cache_put_value(&driver->cache, "product", module->hash, value);
}

static const Product *find_product(Driver *driver, const char *hash)
{
    g_autoptr(GVariant) value =
        cache_get_value(&driver->cache, driver->arena, "product", hash, PRODUCT_TYPE);

    return value ? product_from_variant(driver->arena, value) : NULL;
}

const Product *product_of_object(Driver *driver, Text object)
{
    return find_product(driver, text_hash(driver->arena, object));
}

const Product *product_of_module(Driver *driver, const ModuleFile *module)
{
    return find_product(driver, module->hash);
}
