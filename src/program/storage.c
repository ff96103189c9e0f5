/* Where variables lie: COMMON and EQUIVALENCE as gfortran lays them out, and what is static. */
#include "program/resolver.h"

#include <stdlib.h>

enum { DEFAULT_STACK_LIMIT = 65536 };

/* Sizes and offsets beyond this are taken for unknown, so that sums of them cannot overflow. */
static const int64_t largest_object = (int64_t)1 << 48;

/* Variables tied together by EQUIVALENCE. Their `offset`s are relative to a common origin. */
typedef struct Association {
    SymbolList members;
    bool uncertain; /* some offset could not be computed */
} Association;

static bool is_known(int64_t size)
{
    return size >= 0 && size < largest_object;
}

static Association *association_of(Arena *arena, Symbol *symbol)
{
    if (!symbol->details->association) {
        symbol->details->association = ARENA_NEW(arena, Association);
        VEC_PUSH(arena, &symbol->details->association->members, symbol);
    }
    return symbol->details->association;
}

static bool add_product(int64_t *sum, int64_t from, int64_t to, int64_t stride)
{
    int64_t term;

    return is_known(stride) && !__builtin_sub_overflow(to, from, &term) &&
           !__builtin_mul_overflow(term, stride, &term) && term > -largest_object &&
           term < largest_object && !__builtin_add_overflow(*sum, term, sum);
}

static bool element_offset(const Expr *element, int64_t *offset)
{
    const Symbol *array = element->base->symbol;
    int64_t stride = array->type->size, lower, upper, subscript;

    for (int i = 0; i < element->args.count; i++) {
        int64_t next = stride;

        if (!constant_bounds(array, i, &lower, &upper) ||
            !constant_integer(element->args.items[i], &subscript) ||
            !add_product(offset, lower, subscript, stride) ||
            !add_product(&next, lower, upper, stride))
            return false;
        stride = next;
    }
    return true;
}

/* Adds the bytes from the start of its variable to an object of an EQUIVALENCE. */
static bool object_offset(const Expr *object, int64_t *offset)
{
    int64_t first = 1;

    if (object->kind == EXPR_ELEMENT)
        return object->base->kind == EXPR_NAME && element_offset(object, offset);
    if (object->kind != EXPR_SUBSTRING)
        return object->kind == EXPR_NAME;

    const Expr *lower = object->args.items[0]->args.items[0];

    return (!lower || constant_integer(lower, &first)) &&
           add_product(offset, 1, first, object->type->kind) && object_offset(object->base, offset);
}

static void shift(const Association *association, int64_t distance)
{
    VEC_EACH (member, association->members)
        (*member)->offset += distance;
}

/* Moves the smaller set into the larger; `distance` would bring `right` to the origin of `left`. */
static void unite(Arena *arena, Association *left, Association *right, int64_t distance)
{
    if (left == right)
        return;
    if (left->members.count < right->members.count) {
        unite(arena, right, left, -distance);
        return;
    }
    shift(right, distance);
    left->uncertain |= right->uncertain;
    VEC_EACH (member, right->members) {
        (*member)->details->association = left;
        VEC_PUSH(arena, &left->members, *member);
    }
}

static void associate(const Resolver *resolver, const ExprList *objects)
{
    Symbol *first = NULL;
    int64_t first_offset = 0;

    expr_resolve_list(resolver, objects);
    VEC_EACH (object, *objects) {
        const Expr *root = designator_name(*object);
        int64_t offset = 0;

        if (!root || root->symbol->kind != SYMBOL_VARIABLE || root->symbol->storage) {
            resolver_fail(resolver, (*object)->offset, "this cannot stand in an EQUIVALENCE");
            return;
        }

        Symbol *symbol = root->symbol;
        Association *own = association_of(resolver->arena, symbol);

        own->uncertain |= !object_offset(*object, &offset);
        if (first) {
            unite(resolver->arena, first->details->association, own,
                  first->offset + first_offset - symbol->offset - offset);
        } else {
            first = symbol;
            first_offset = offset;
        }
    }
}

static int compare_places(const void *left, const void *right)
{
    const Symbol *a = *(Symbol *const *)left, *b = *(Symbol *const *)right;

    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->id - b->id;
}

static void sort_members(const Association *association)
{
    qsort(association->members.items, (size_t)association->members.count, sizeof(Symbol *),
          compare_places);
}

/* gfortran adds padding for each member that is misaligned before any padding, so a second such
 * member costs a whole unit more. */
static int64_t padding(const Association *association)
{
    int64_t total = 0;

    VEC_EACH (member, association->members) {
        int64_t alignment = type_alignment((*member)->type);

        if ((*member)->offset % alignment != 0)
            total += alignment - ((*member)->offset + total) % alignment;
    }
    return total;
}

static bool has_known_layout(const Association *association)
{
    VEC_EACH (member, association->members)
        if (!is_known((*member)->size) || (*member)->pointer)
            return false;
    return !association->uncertain;
}

static void settle(Arena *arena, Storage *storage, const Association *association, bool known)
{
    VEC_EACH (each, association->members) {
        Symbol *member = *each;

        member->storage = storage;
        if (!known)
            member->offset = storage->size = SIZE_UNKNOWN;
        else if (storage->size != SIZE_UNKNOWN)
            storage->size = MAX(storage->size, member->offset + member->size);
        VEC_PUSH(arena, &storage->members, member);
    }
}

static Storage *storage_new(Program *program, Name name)
{
    Storage *storage = ARENA_NEW(program->arena, Storage);

    storage->name = name;
    storage->id = program->id_count++;
    return storage;
}

static Storage *common_named(Program *program, Name name)
{
    Storage *storage = g_hash_table_lookup(program->globals->commons, name);

    if (!storage) {
        storage = storage_new(program, name);
        storage->common = true;
        g_hash_table_insert(program->globals->commons, (void *)name, storage);
        VEC_PUSH(program->arena, &program->commons, storage);
    }
    return storage;
}

/* The BIND attribute that a scope gives a block, or NULL. */
static const Expr *common_binding(const Scope *scope, Name name)
{
    VEC_EACH (statement, scope->names->bindings)
        VEC_EACH (entity, (*statement)->entities)
            if ((*entity)->common_block && (*entity)->name == name)
                return (*statement)->attributes.items[0];
    return NULL;
}

/* Blocks of different names are one if they have the same binding label. */
static Storage *storage_of_block(const Resolver *resolver, const CommonBlock *block)
{
    const Expr *bind = common_binding(resolver->scope, block->name);
    const char *label = bind ? binding_label(bind, block->name) : NULL;

    if (bind && !label)
        resolver_fail(resolver, 0, "the binding label of /%s/ is not a literal", block->name);
    if (!label)
        return common_named(resolver->program, block->name);

    Storage *storage = common_named(resolver->program,
                                    g_intern_string(arena_printf(resolver->arena, "=%s", label)));

    if (!storage->binding_label)
        storage->name = block->name;
    storage->binding_label = label;
    storage->foreign = true;
    return storage;
}

static void lay_out_common(const Resolver *resolver, CommonBlock *block)
{
    int64_t next = 0;
    bool known = true;

    block->storage = storage_of_block(resolver, block);
    int first = block->storage->members.count;
    VEC_EACH (each, block->members) {
        Symbol *member = *each;
        const Association *association = association_of(resolver->arena, member);

        if (member->kind != SYMBOL_VARIABLE && !member->pointer)
            resolver_fail(resolver, 0, "'%s' cannot be in COMMON", member->name);
        if (!member->storage) {
            known = known && has_known_layout(association);
            shift(association, next - member->offset);
            sort_members(association);
            known = known && association->members.items[0]->offset >= 0;
            if (known && !resolver->options->no_align_commons)
                shift(association, padding(association));
            settle(resolver->arena, block->storage, association, known);
        }
        if (known)
            next = member->offset + member->size;
    }
    for (int i = first; i < block->storage->members.count; i++) {
        Symbol *member = block->storage->members.items[i];
        member->ends_common = !known || member->offset + member->size >= next;
    }
    block->storage->threadprivate |= block->members.count && block->members.items[0]->threadprivate;
}

static void lay_out_local(const Resolver *resolver, const Association *association)
{
    sort_members(association);
    shift(association, -association->members.items[0]->offset);
    settle(resolver->arena, storage_new(resolver->program, association->members.items[0]->name),
           association, has_known_layout(association));
}

static void associate_results(const Resolver *resolver)
{
    const SymbolList *results = &resolver->scope->names->results;

    for (int i = 1; i < results->count; i++)
        unite(resolver->arena, association_of(resolver->arena, results->items[0]),
              association_of(resolver->arena, results->items[i]), 0);
}

/* The most bytes that a local variable may have on the stack. */
static int64_t stack_limit(const SourceOptions *options)
{
    if (options->no_automatic)
        return 0;
    if (options->max_stack_var_size > 0)
        return options->max_stack_var_size;
    return options->recursive || options->openmp || options->max_stack_var_size < 0
               ? INT64_MAX
               : DEFAULT_STACK_LIMIT;
}

/* A constant size that Kapok cannot compute is taken to be large. */
static bool exceeds(int64_t size, int64_t limit)
{
    return size == SIZE_UNKNOWN ? limit != INT64_MAX : size > limit;
}

static bool has_variable_size(const Symbol *symbol)
{
    if (symbol->size != SIZE_UNKNOWN)
        return false;
    for (int i = 0; i < symbol->rank && symbol->bounds; i++)
        if (!expr_may_be_constant(symbol->bounds[i].lower) ||
            !expr_may_be_constant(symbol->bounds[i].upper))
            return true;
    return !expr_may_be_constant(symbol->length);
}

static bool can_be_saved(const Symbol *symbol)
{
    return (symbol->kind == SYMBOL_VARIABLE ||
            (symbol->kind == SYMBOL_PROCEDURE && symbol->pointer)) &&
           !symbol->dummy && !symbol->result && !symbol->cray_pointee && !symbol->associate &&
           !symbol->details->automatic && !has_variable_size(symbol);
}

static bool is_static_by_flags(const Scope *scope, const Symbol *symbol)
{
    int64_t limit = stack_limit(scope->names->options);

    /* RECURSIVE keeps neither an EQUIVALENCE nor an object with defined I/O on the stack. */
    if (symbol->type->derived && scope->names->program->globals->has_defined_io)
        return true;
    if (symbol->storage && exceeds(symbol->storage->size, limit))
        return true;
    if (scope->recursive)
        return false;
    return limit == 0 || (!symbol->pointer && !symbol->allocatable && exceeds(symbol->size, limit));
}

/* A scalar that RESULT names is a variable like any other, which the function copies out. */
static bool is_local_result(const Scope *scope, const Symbol *symbol)
{
    return symbol->result && symbol->name != scope->unit->name && symbol->rank == 0 &&
           symbol->type->base != TYPE_CHARACTER;
}

static void decide_static(const Scope *scope, Symbol *symbol)
{
    UnitKind kind = scope->unit->kind;
    bool global = kind != UNIT_SUBROUTINE && kind != UNIT_FUNCTION && kind != UNIT_MODULE_PROCEDURE;

    if (is_local_result(scope, symbol))
        symbol->is_static = is_static_by_flags(scope, symbol);
    if (!can_be_saved(symbol))
        return;
    symbol->saved |= symbol->initialized || scope->names->saves_all;
    symbol->is_static = symbol->saved || (global && !symbol->in_construct) ||
                        (symbol->storage && symbol->storage->common) ||
                        is_static_by_flags(scope, symbol);
}

/* What holds for one name of some storage holds for all. */
static void share_properties(const Association *association)
{
    Symbol all = {0};

    VEC_EACH (member, association->members) {
        all.saved |= (*member)->saved;
        all.is_static |= (*member)->is_static;
        all.threadprivate |= (*member)->threadprivate;
    }
    VEC_EACH (member, association->members) {
        (*member)->saved = all.saved;
        (*member)->is_static = all.is_static;
        (*member)->threadprivate = all.threadprivate;
    }
}

static bool leads_association(const Symbol *symbol)
{
    const Association *association = symbol->details->association;

    return association && association->members.items[0] == symbol;
}

void storage_assign(Scope *scope)
{
    Resolver resolver = resolver_in(scope, scope->unit->first);

    VEC_EACH (statement, scope->names->equivalences) {
        Resolver here = resolver_in(scope, (*statement)->source);

        VEC_EACH (group, (*statement)->groups)
            associate(&here, &(*group)->items);
    }
    associate_results(&resolver);
    VEC_EACH (block, scope->names->commons)
        lay_out_common(&resolver, *block);
    VEC_EACH (symbol, scope->symbols) {
        if ((*symbol)->details->association && !(*symbol)->storage)
            lay_out_local(&resolver, (*symbol)->details->association);
        decide_static(scope, *symbol);
    }
    VEC_EACH (symbol, scope->symbols)
        if (leads_association(*symbol))
            share_properties((*symbol)->details->association);
}
