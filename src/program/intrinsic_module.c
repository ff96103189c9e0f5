/* The modules that come with gfortran, on a 64-bit target. */
#include "program/intrinsic_table.h"
#include "program/resolver.h"

#include <string.h>

typedef struct Module {
    const char *name;
    const char *integers;  /* "name=value", separated by blanks */
    const char *letters;   /* constants of one character: "name=code" */
    const char *addresses; /* types that hold one address */
    const char *unknown;   /* what Kapok knows only by name */
    const char *scalars;   /* likewise, but known to be no arrays */
    const char *includes;  /* the module whose procedures it has too */
    unsigned hides;
} Module;

static const Module modules[] = {
    {"iso_fortran_env",
     .integers = "atomic_int_kind=4 atomic_logical_kind=4 character_storage_size=8 error_unit=0 "
                 "file_storage_size=8 input_unit=5 int8=1 int16=2 int32=4 int64=8 iostat_end=-1 "
                 "iostat_eor=-2 iostat_inquire_internal_unit=5018 output_unit=6 real32=4 real64=8 "
                 "real128=16 stat_locked=1 stat_locked_other_image=2 stat_stopped_image=6000 "
                 "stat_failed_image=6001 stat_unlocked=0",
     .unknown = "character_kinds integer_kinds logical_kinds real_kinds numeric_storage_size "
                "event_type lock_type team_type"},
    {"iso_c_binding",
     .integers = "c_int=4 c_short=2 c_long=8 c_long_long=8 c_signed_char=1 c_size_t=8 c_int8_t=1 "
                 "c_int16_t=2 c_int32_t=4 c_int64_t=8 c_int128_t=16 c_int_least8_t=1 "
                 "c_int_least16_t=2 c_int_least32_t=4 c_int_least64_t=8 c_int_least128_t=16 "
                 "c_int_fast8_t=1 c_int_fast16_t=8 c_int_fast32_t=8 c_int_fast64_t=8 "
                 "c_int_fast128_t=16 c_intmax_t=8 c_intptr_t=8 c_ptrdiff_t=8 c_float=4 c_double=8 "
                 "c_float_complex=4 c_double_complex=8 c_bool=1 c_char=1",
     .letters = "c_null_char=0 c_alert=7 c_backspace=8 c_horizontal_tab=9 c_new_line=10 "
                "c_vertical_tab=11 c_form_feed=12 c_carriage_return=13",
     .addresses = "c_ptr c_funptr",
     .scalars = "c_long_double c_long_double_complex c_float128 c_float128_complex c_null_ptr "
                "c_null_funptr"},
    {"ieee_arithmetic",
     .scalars = "ieee_quiet_nan ieee_signaling_nan ieee_positive_inf ieee_negative_inf "
                "ieee_positive_zero ieee_negative_zero",
     .includes = "ieee_exceptions", .hides = HIDES_IEEE},
    {"ieee_exceptions", .hides = HIDES_IEEE},
    {"ieee_features", .hides = HIDES_IEEE},
    {"omp_lib", .integers = "omp_lock_kind=4 omp_nest_lock_kind=8 omp_sched_kind=4",
     .hides = HIDES_OMP},
    {"omp_lib_kinds", .hides = HIDES_OMP},
    {"openacc", .hides = HIDES_ACC},
    {"openacc_kinds", .hides = HIDES_ACC},
};

static Symbol *add_symbol(const Resolver *resolver, SymbolKind kind, const char *item)
{
    Symbol *symbol = symbol_new(resolver, kind, name_intern(item, strcspn(item, "= ")), 0);

    symbol->details->progress = FINISHED;
    scope_add(resolver->scope, symbol);
    return symbol;
}

static int64_t item_value(const char *item)
{
    return g_ascii_strtoll(item + strcspn(item, "=") + 1, NULL, 10);
}

static void add_constant(const Resolver *resolver, const char *item, Expr *value)
{
    Symbol *symbol = add_symbol(resolver, SYMBOL_CONSTANT, item);

    symbol->value = value;
    symbol->type = value->type;
    symbol->size = value->type->size;
    symbol->details->is_folded = constant_integer(value, &symbol->details->folded);
}

static void add_integer(const Resolver *resolver, const char *item)
{
    add_constant(resolver, item, expr_make_integer(resolver, item_value(item)));
}

static void add_letter(const Resolver *resolver, const char *item)
{
    Expr *value = expr_make(resolver, EXPR_APPLY, NULL, 0);

    value->name = name_of("achar");
    VEC_PUSH(resolver->arena, &value->args, expr_make_integer(resolver, item_value(item)));
    intrinsic_resolve(resolver, value, intrinsic_find(value->name));
    add_constant(resolver, item, value);
}

static void add_address(const Resolver *resolver, const char *item)
{
    Symbol *symbol = add_symbol(resolver, SYMBOL_TYPE, item);
    DerivedType *derived = derived_new(resolver, symbol);

    derived->bind_c = derived->plain = derived->has_pointers = true;
    derived->alignment = ADDRESS_BYTES;
    ((Type *)symbol->type)->size = ADDRESS_BYTES;
}

static void add_unknown(const Resolver *resolver, const char *item)
{
    add_symbol(resolver, SYMBOL_UNKNOWN, item);
}

static void add_scalar(const Resolver *resolver, const char *item)
{
    add_symbol(resolver, SYMBOL_UNKNOWN, item)->rank = 0;
}

static void add_each(const Resolver *resolver, const char *list,
                     void (*add)(const Resolver *, const char *))
{
    while (list && *list) {
        add(resolver, list);
        list += strcspn(list, " ");
        list += *list == ' ';
    }
}

static Scope *build(const Resolver *user, const Module *module)
{
    Resolver resolver = resolver_in(scope_new(user->program, user->options, NULL, NULL), NULL);

    add_each(&resolver, module->integers, add_integer);
    add_each(&resolver, module->letters, add_letter);
    add_each(&resolver, module->addresses, add_address);
    add_each(&resolver, module->unknown, add_unknown);
    add_each(&resolver, module->scalars, add_scalar);
    for (const Intrinsic *each = intrinsic_module_procedures(); each->name; each++)
        if (name_is(each->module, module->name) || name_is(module->includes, each->module))
            add_symbol(&resolver, SYMBOL_PROCEDURE, each->name)->intrinsic = each;
    scope_hide(resolver.scope, module->hides);
    return resolver.scope;
}

Scope *intrinsic_module(const Resolver *resolver, Name name)
{
    GHashTable *built = resolver->program->globals->intrinsic_modules;
    Scope *scope = g_hash_table_lookup(built, name);

    for (size_t i = 0; !scope && i < G_N_ELEMENTS(modules); i++)
        if (name_is(name, modules[i].name)) {
            scope = build(resolver, &modules[i]);
            g_hash_table_insert(built, (void *)name, scope);
        }
    return scope;
}
