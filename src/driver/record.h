/* What the cache remembers of a compile: all that it read, and what it made. */
#ifndef KAPOK_DRIVER_RECORD_H
#define KAPOK_DRIVER_RECORD_H

#include "driver/compiler.h"

typedef struct ModuleFile {
    const char *name; /* with its suffix */
    const char *hash; /* of the contents, which the cache holds under it */
} ModuleFile;
typedef VEC(ModuleFile) ModuleFiles;

/* Enough to plan and compile a file again without looking at the user's folders. */
typedef struct Record {
    const char *digest; /* of all the rest */
    const char *path;
    const char *folder; /* where it was compiled if debug information says so, else empty */
    const char *compiler, *compiler_description;
    StringList flags;
    Text text; /* expanded and lowered */
    IncludedFiles includes;
    ModuleFiles modules;
    int64_t roundoff, min_work;
    bool blas;
    bool preprocessed, needs_expansion;
} Record;

/* An object that the wrapper made. A string that does not apply is empty. */
typedef struct Product {
    const char *path;    /* of the source */
    const char *digest;  /* of the record */
    const char *gains;   /* of the plan that was compiled in place of the source; see plan_gains */
    const char *failure; /* why Kapok fell back */
    ModuleFiles modules; /* that the compile wrote */
    bool settled;        /* it was planned, and the plan was not provisional */
} Product;

#define RECORD_MISSING "the cache has no record of it that fits the compiler"

#define MODULES_TYPE "a(ayay)"
#define RECORD_TYPE "(ayayayayaayaya(ayayay)" MODULES_TYPE "xxbbb)"
#define PRODUCT_TYPE "(ayayayay" MODULES_TYPE "b)"

/* The values made here are floating. */
GVariant *record_to_variant(const Record *record);
Record *record_from_variant(Arena *arena, GVariant *value);
/* Sets the digest. */
void record_store(Driver *driver, Record *record);
/* NULL if it is not in the cache, or the compiler is no longer the same. */
const Record *record_find(Driver *driver, const char *digest);
const Compiler *record_compiler(Driver *driver, const Record *record);
const SourceOptions *record_options(Driver *driver, const Record *record);

GVariant *modules_to_variant(ModuleFiles modules);
ModuleFiles variant_modules(Arena *arena, GVariant *tuple, int index);
/* NULL if none has that name. */
const ModuleFile *modules_find(ModuleFiles modules, const char *name);

GVariant *product_to_variant(const Product *product);
Product *product_from_variant(Arena *arena, GVariant *value);
/* A product is filed under the hash of each module that it wrote, and of the object, if any. As
 * the object holds the digest, two records never share one; an object that has been changed since
 * is not found. */
void product_store(Driver *driver, const Product *product, Text object);
const Product *product_of_object(Driver *driver, Text object);
const Product *product_of_module(Driver *driver, const ModuleFile *module);

#endif
