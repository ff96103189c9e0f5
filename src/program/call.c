/* References to procedures: which one is called, and with which argument for each dummy. */
#include "program/resolver.h"

void call_make_opaque(Expr *call, Name name)
{
    call->kind = EXPR_CALL;
    call->name = name;
    call->symbol = NULL;
    call->type = type_unknown();
    call->rank = RANK_UNKNOWN;
}

static bool has_keyword(const Expr *argument)
{
    return argument->keyword && argument->keyword[0] != '%';
}

static int place_of(const SymbolList *dummies, const Expr *argument, int position)
{
    if (!has_keyword(argument))
        return position < dummies->count ? position : -1;
    for (int i = 0; i < dummies->count; i++)
        if (dummies->items[i] && dummies->items[i]->name == argument->keyword)
            return i;
    return -1;
}

/* Fills `placed`, which is all NULL and as long as `dummies`. */
static bool arrange(const SymbolList *dummies, const ExprList *arguments, Expr **placed)
{
    for (int i = 0; i < arguments->count; i++) {
        int place = place_of(dummies, arguments->items[i], i);

        if (place < 0 || placed[place])
            return false;
        placed[place] = arguments->items[i];
    }
    return true;
}

static void put_in_order(const Resolver *resolver, Expr *call, const SymbolList *dummies)
{
    Expr **placed = ARENA_ARRAY(resolver->arena, Expr *, dummies->count);

    if (!arrange(dummies, &call->args, placed)) {
        resolver_fail(resolver, call->offset, "the arguments of '%s' do not fit its interface",
                      call->name);
        return;
    }
    call->args = (ExprList){placed, dummies->count, dummies->count};
    VEC_EACH (argument, call->args)
        if (*argument && has_keyword(*argument))
            (*argument)->keyword = NULL;
}

static bool uses_keywords(const Expr *call)
{
    VEC_EACH (argument, call->args)
        if (has_keyword(*argument))
            return true;
    return false;
}

static void call_procedure(const Resolver *resolver, Expr *call, Symbol *procedure, bool subroutine)
{
    const Details *signature = procedure->details->signature;

    call->kind = EXPR_CALL;
    call->type = subroutine ? type_unknown() : procedure->type;
    call->rank = subroutine ? 0 : procedure->rank;
    call->symbol = procedure;
    if (procedure->elemental)
        call->rank = expr_elemental_rank(&call->args);
    if (procedure->pointer || procedure->cray_pointee || (!signature && uses_keywords(call))) {
        procedure->details->escapes = true;
        call->symbol = NULL;
        return;
    }
    call->base = NULL;
    if (signature && (uses_keywords(call) || call->args.count < signature->dummies.count))
        put_in_order(resolver, call, &signature->dummies);
}

static bool extends(const DerivedType *type, const DerivedType *ancestor)
{
    while (type && type != ancestor)
        type = type->parent;
    return type != NULL;
}

static Match match_derived(const Type *dummy, const Type *actual)
{
    const DerivedType *wanted = dummy->derived, *given = actual->derived;

    symbol_complete((Symbol *)wanted->symbol);
    symbol_complete((Symbol *)given->symbol);
    if (wanted == given || (dummy->polymorphic && extends(given, wanted)))
        return MATCH_YES;
    /* Two definitions may be of one type; and a type with an unknown parent has hooks. */
    return wanted->name == given->name || (dummy->polymorphic && given->has_hooks) ? MATCH_MAYBE
                                                                                   : MATCH_NO;
}

static Match match_type(const Type *dummy, const Type *actual)
{
    if (dummy->base == TYPE_UNKNOWN || actual->base == TYPE_UNKNOWN)
        return MATCH_MAYBE;
    if (dummy->derived && actual->derived)
        return match_derived(dummy, actual);
    return dummy->base == actual->base && dummy->kind == actual->kind ? MATCH_YES : MATCH_NO;
}

static Match match_argument(Symbol *dummy, const Expr *actual, bool elemental)
{
    if (!dummy)
        return actual && actual->kind == EXPR_LABEL ? MATCH_YES : MATCH_NO;
    symbol_complete(dummy);
    if (!actual)
        return dummy->optional ? MATCH_YES : MATCH_NO;

    Match type = match_type(dummy->type, actual->type);

    if (type == MATCH_NO)
        return MATCH_NO;
    if (!elemental && dummy->shape != SHAPE_ASSUMED_RANK) {
        if (actual->rank == RANK_UNKNOWN)
            return MATCH_MAYBE;
        if (actual->rank != dummy->rank)
            return MATCH_NO;
    }
    return dummy->kind == SYMBOL_PROCEDURE || actual->kind == EXPR_BOZ ||
                   actual->kind == EXPR_HOLLERITH
               ? MATCH_MAYBE
               : type;
}

static Match match_specific(Symbol *specific, const ExprList *arguments)
{
    symbol_complete(specific);
    if (!specific->details->signature)
        return MATCH_MAYBE;

    const SymbolList *dummies = &specific->details->signature->dummies;
    Expr **placed = g_new0(Expr *, dummies->count + 1);
    Match match = arrange(dummies, arguments, placed) ? MATCH_YES : MATCH_NO;

    for (int i = 0; i < dummies->count && match != MATCH_NO; i++) {
        Match one = match_argument(dummies->items[i], placed[i], specific->elemental);

        match = MIN(match, one);
    }
    g_free(placed);
    return match;
}

typedef struct Candidates {
    Symbol *exact, *elemental;
    bool ambiguous, doubtful;
} Candidates;

static Candidates find_candidates(const Symbol *generic, const ExprList *arguments)
{
    Candidates found = {0};

    VEC_EACH (member, generic->members) {
        Match match = match_specific(*member, arguments);
        Symbol **slot = (*member)->elemental ? &found.elemental : &found.exact;

        found.doubtful |= match == MATCH_MAYBE;
        if (match == MATCH_YES) {
            found.ambiguous |= *slot && *slot != *member;
            *slot = *member;
        }
    }
    return found;
}

/* The standard forbids two specifics that fit one reference, except that one may be elemental. */
static Match choose_specific(const Resolver *resolver, const Symbol *generic, const Expr *call,
                             Symbol **chosen)
{
    Candidates found = find_candidates(generic, &call->args);

    *chosen = found.exact ? found.exact : found.elemental;
    if (found.ambiguous ||
        (!found.exact && (found.doubtful || resolver->scope->uses_unknown_module)))
        return MATCH_MAYBE;
    return *chosen ? MATCH_YES : MATCH_NO;
}

static void expose_generics(const Scope *scope, Name name)
{
    for (; scope; scope = scope->parent) {
        Symbol *generic = scope_local(scope, name);

        if (generic) {
            symbol_complete(generic);
            VEC_EACH (member, generic->members)
                (*member)->details->escapes = true;
        }
    }
}

Match call_resolve_generic(const Resolver *resolver, Expr *call, Name name)
{
    Match match = MATCH_NO;
    Symbol *specific = NULL;

    for (const Scope *scope = resolver->scope; scope && match == MATCH_NO; scope = scope->parent) {
        Symbol *generic = scope_local(scope, name);

        if (generic)
            symbol_complete(generic);
        if (generic && generic->kind == SYMBOL_GENERIC)
            match = choose_specific(resolver, generic, call, &specific);
        else if (generic ? generic->kind == SYMBOL_UNKNOWN : scope_may_hide(scope, name))
            match = MATCH_MAYBE;
    }
    if (match == MATCH_YES) {
        call->name = name;
        call_procedure(resolver, call, specific, !specific->details->signature->result);
    } else if (match == MATCH_MAYBE) {
        expose_generics(resolver->scope, name);
        call_make_opaque(call, name);
    }
    return match;
}

static void construct(Expr *call, Symbol *type)
{
    symbol_complete(type);
    if (!type->type->derived) {
        call_make_opaque(call, call->name);
        return;
    }
    call->kind = EXPR_STRUCTURE;
    call->symbol = type;
    call->base = NULL;
    call->type = type->type;
    call->rank = 0;
}

static void call_generic(const Resolver *resolver, Expr *call, const Symbol *generic,
                         bool subroutine)
{
    Symbol *homonym = generic->details->homonym;
    const Intrinsic *intrinsic = intrinsic_select(call->name, subroutine, resolver->options);

    if (call_resolve_generic(resolver, call, call->name) != MATCH_NO)
        return;
    if (homonym && homonym->kind == SYMBOL_TYPE) {
        construct(call, homonym);
    } else if (intrinsic && generic->name == call->name) {
        intrinsic_resolve(resolver, call, intrinsic);
    } else {
        expose_generics(resolver->scope, call->name);
        call_make_opaque(call, call->name);
    }
}

/* Whether a name that was taken for a scalar variable can be that of a procedure. */
static bool may_be_procedure(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->rank == 0 && !symbol->associate &&
           !symbol->result && !symbol->storage && !symbol->initialized && !symbol->pointer &&
           !symbol->allocatable;
}

static void call_intrinsic(const Resolver *resolver, Expr *call, const Symbol *symbol,
                           bool subroutine)
{
    static const SourceOptions any = {0};
    const Intrinsic *intrinsic = symbol->intrinsic;

    if (!intrinsic->module)
        intrinsic = intrinsic_select(symbol->name, subroutine, &any);
    if (intrinsic)
        intrinsic_resolve(resolver, call, intrinsic);
    else
        call_make_opaque(call, call->name);
}

static void call_symbol(const Resolver *resolver, Expr *call, Symbol *symbol, bool subroutine)
{
    if (symbol->details->statement_function) {
        statement_function_expand(resolver, call, symbol);
    } else if (symbol->kind == SYMBOL_GENERIC) {
        call_generic(resolver, call, symbol, subroutine);
    } else if (symbol->kind == SYMBOL_TYPE) {
        construct(call, symbol);
    } else if (symbol->intrinsic) {
        call_intrinsic(resolver, call, symbol, subroutine);
    } else if (symbol->kind == SYMBOL_PROCEDURE) {
        call_procedure(resolver, call, symbol, subroutine);
    } else {
        if (symbol->rank != RANK_UNKNOWN && symbol->type->base != TYPE_UNKNOWN)
            resolver_fail(resolver, call->offset, "'%s' is neither an array nor a procedure",
                          call->name);
        call_make_opaque(call, call->name);
    }
}

/* Hands the address of a variable to code that Kapok cannot follow. */
static void note_addresses(const Expr *call)
{
    bool locates =
        call->kind == EXPR_INTRINSIC && call->intrinsic->category == INTRINSIC_IMPURE &&
        (name_is(call->intrinsic->name, "loc") || name_is(call->intrinsic->name, "c_loc"));

    VEC_EACH (argument, call->args) {
        if (!*argument || !(locates || name_is((*argument)->keyword, "%loc")))
            continue;

        const Expr *root = designator_name(*argument);

        while (root && root->symbol) {
            root->symbol->address_taken = true;
            root = root->symbol->associate ? designator_name(root->symbol->value) : NULL;
        }
    }
}

void call_resolve_named(const Resolver *resolver, Expr *call, Symbol *symbol, bool subroutine)
{
    const Intrinsic *intrinsic = NULL;

    if (!symbol || (may_be_procedure(symbol) && !symbol->dummy))
        intrinsic = intrinsic_select(call->name, subroutine, resolver->options);
    if (!symbol && intrinsic) {
        intrinsic_resolve(resolver, call, intrinsic);
    } else {
        if (!symbol) {
            symbol = scope_declare_implicitly(resolver, SYMBOL_PROCEDURE, call->name, call->offset);
            symbol_complete(symbol);
        } else if (may_be_procedure(symbol)) {
            symbol_make_procedure(symbol, intrinsic);
        }
        call_symbol(resolver, call, symbol, subroutine);
    }
    note_addresses(call);
}
