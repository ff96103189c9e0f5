#include "analysis/value.h"

#include <string.h>

enum { MOST_TERMS = 32, LARGEST_SIZE = 400, MOST_FACTORS = 6 };
static const int64_t LARGEST_NUMBER = INT64_C(1) << 52;

struct Values {
    Arena *arena;
    GHashTable *atoms, *sums;
    int next_id;
};

static guint mix(guint hash, int64_t more)
{
    return (hash ^ (guint)more ^ (guint)(more >> 32)) * 16777619U;
}

static guint hash_atom(gconstpointer key)
{
    const Atom *atom = key;
    guint hash = mix(mix(atom->kind, atom->number), (int64_t)(intptr_t)atom->identity);

    for (int i = 0; i < atom->count; i++)
        hash = mix(hash, atom->args[i]->id);
    return hash;
}

static gboolean same_atom(gconstpointer left_key, gconstpointer right_key)
{
    const Atom *left = left_key, *right = right_key;

    return left->kind == right->kind && left->number == right->number &&
           left->identity == right->identity && left->count == right->count &&
           (!left->count || !memcmp(left->args, right->args, left->count * sizeof *left->args));
}

static guint hash_sum(gconstpointer key)
{
    const Value *value = key;
    guint hash = mix(0, value->constant);

    for (int i = 0; i < value->count; i++)
        hash = mix(mix(hash, value->terms[i].coefficient), value->terms[i].atom->id);
    return hash;
}

static gboolean same_sum(gconstpointer left_key, gconstpointer right_key)
{
    const Value *left = left_key, *right = right_key;

    if (left->constant != right->constant || left->count != right->count)
        return false;
    for (int i = 0; i < left->count; i++)
        if (left->terms[i].atom != right->terms[i].atom ||
            left->terms[i].coefficient != right->terms[i].coefficient)
            return false;
    return true;
}

Values *values_new(Arena *arena)
{
    Values *values = ARENA_NEW(arena, Values);

    values->arena = arena;
    values->atoms = g_hash_table_new(hash_atom, same_atom);
    values->sums = g_hash_table_new(hash_sum, same_sum);
    return values;
}

void values_free(Values *values)
{
    g_hash_table_destroy(values->atoms);
    g_hash_table_destroy(values->sums);
}

Arena *values_arena(const Values *values)
{
    return values->arena;
}

static const Value *intern_sum(Values *values, int64_t constant, const Term *terms, int count)
{
    Value sum = {.constant = constant, .count = count, .terms = terms, .computable = true};
    Value *found = g_hash_table_lookup(values->sums, &sum);

    if (found)
        return found;
    Term *kept = ARENA_ARRAY(values->arena, Term, count);
    for (int i = 0; i < count; i++) {
        kept[i] = terms[i];
        sum.depth = MAX(sum.depth, terms[i].atom->depth);
        sum.size += terms[i].atom->size;
        sum.computable &= terms[i].atom->computable;
    }
    sum.terms = kept;
    sum.id = values->next_id++;
    found = ARENA_NEW(values->arena, Value);
    *found = sum;
    g_hash_table_add(values->sums, found);
    return found;
}

const Value *value_constant(Values *values, int64_t constant)
{
    if (constant > LARGEST_NUMBER || constant < -LARGEST_NUMBER)
        return value_opaque(values, 0);
    return intern_sum(values, constant, NULL, 0);
}

const Value *value_of_atom(Values *values, const Atom *atom)
{
    return intern_sum(values, 0, &(Term){1, atom}, 1);
}

const Value *value_opaque(Values *values, int depth)
{
    Atom *atom = ARENA_NEW(values->arena, Atom);

    *atom = (Atom){.kind = ATOM_OPAQUE, .id = values->next_id++, .depth = depth, .size = 1};
    return value_of_atom(values, atom);
}

static const Value *opaque_condition(Values *values, int depth)
{
    return value_less(values, value_constant(values, 0), value_opaque(values, depth));
}

const Value *value_atom(Values *values, Atom atom)
{
    Atom *found = g_hash_table_lookup(values->atoms, &atom);

    if (found)
        return value_of_atom(values, found);
    const Value **args = ARENA_ARRAY(values->arena, const Value *, atom.count);
    atom.size = 1;
    for (int i = 0; i < atom.count; i++) {
        args[i] = atom.args[i];
        atom.depth = MAX(atom.depth, args[i]->depth);
        atom.size += args[i]->size;
        atom.computable &= args[i]->computable;
    }
    if (atom.size > LARGEST_SIZE)
        return atom.kind >= ATOM_NONNEGATIVE ? opaque_condition(values, atom.depth)
                                             : value_opaque(values, atom.depth);
    atom.args = args;
    atom.id = values->next_id++;
    found = ARENA_NEW(values->arena, Atom);
    *found = atom;
    g_hash_table_add(values->atoms, found);
    return value_of_atom(values, found);
}

static const Value *operation(Values *values, AtomKind kind, const Value *const *args, int count)
{
    return value_atom(values, (Atom){kind, .count = count, .args = args, .computable = true});
}

static const Value *commutative(Values *values, AtomKind kind, const Value *a, const Value *b)
{
    return operation(values, kind, (const Value *[]){a->id < b->id ? a : b, a->id < b->id ? b : a},
                     2);
}

const Value *value_apply(Values *values, const char *tag, const Value *const *args, int count)
{
    return value_atom(values, (Atom){ATOM_APPLY, .tag = tag, .count = count, .args = args});
}

/* Adds `factor * more` to a total, unless that leaves the range of numbers. */
static bool accumulate(int64_t *total, int64_t factor, int64_t more)
{
    int64_t product;

    if (__builtin_mul_overflow(factor, more, &product) ||
        __builtin_add_overflow(*total, product, total))
        return false;
    return *total <= LARGEST_NUMBER && *total >= -LARGEST_NUMBER;
}

/* left + factor * right */
static const Value *combine(Values *values, const Value *left, int64_t factor, const Value *right)
{
    Term terms[2 * MOST_TERMS];
    int64_t constant = left->constant;
    bool fits = accumulate(&constant, factor, right->constant);
    int count = 0, i = 0, j = 0;

    while (i < left->count || j < right->count) {
        bool from_left = j == right->count ||
                         (i < left->count && left->terms[i].atom->id <= right->terms[j].atom->id);
        Term term = from_left ? left->terms[i++] : (Term){0, right->terms[j].atom};
        if (j < right->count && right->terms[j].atom == term.atom)
            fits &= accumulate(&term.coefficient, factor, right->terms[j++].coefficient);
        if (term.coefficient)
            terms[count++] = term;
    }
    if (!fits || count > MOST_TERMS)
        return value_opaque(values, MAX(left->depth, right->depth));
    return intern_sum(values, constant, terms, count);
}

const Value *value_add(Values *values, const Value *left, const Value *right)
{
    return combine(values, left, 1, right);
}

const Value *value_subtract(Values *values, const Value *left, const Value *right)
{
    return combine(values, left, -1, right);
}

const Value *value_offset(Values *values, const Value *value, int64_t addend)
{
    return combine(values, value, addend, &(Value){.constant = 1});
}

const Value *value_scale(Values *values, const Value *value, int64_t factor)
{
    return combine(values, &(Value){0}, factor, value);
}

static int add_factors(Values *values, const Atom *atom, const Value **factors, int count)
{
    if (atom->kind == ATOM_PRODUCT) {
        for (int i = 0; i < atom->count; i++)
            count = add_factors(values, value_lone_atom(atom->args[i]), factors, count);
        return count;
    }
    int place = count;
    for (; place > 0 && value_lone_atom(factors[place - 1])->id > atom->id; place--)
        factors[place] = factors[place - 1];
    factors[place] = value_of_atom(values, atom);
    return count + 1;
}

static const Value *multiply_atoms(Values *values, const Atom *left, const Atom *right)
{
    const Value *factors[2 * MOST_FACTORS];
    int count = add_factors(values, right, factors, add_factors(values, left, factors, 0));

    if (count > MOST_FACTORS)
        return value_opaque(values, MAX(left->depth, right->depth));
    return operation(values, ATOM_PRODUCT, factors, count);
}

const Value *value_multiply(Values *values, const Value *left, const Value *right)
{
    const Value *product = value_scale(values, right, left->constant);

    for (int i = 0; i < left->count; i++) {
        const Atom *atom = left->terms[i].atom;
        const Value *row = value_scale(values, value_of_atom(values, atom), right->constant);
        for (int j = 0; j < right->count; j++)
            row = combine(values, row, right->terms[j].coefficient,
                          multiply_atoms(values, atom, right->terms[j].atom));
        product = combine(values, product, left->terms[i].coefficient, row);
    }
    return product;
}

const Value *value_quotient(Values *values, const Value *dividend, const Value *divisor)
{
    const Value *rest;

    if (!divisor->count && divisor->constant) {
        if (!dividend->count)
            return value_constant(values, dividend->constant / divisor->constant);
        if (divisor->constant < 0)
            return value_quotient(values, value_scale(values, dividend, -1),
                                  value_scale(values, divisor, -1));
        const Value *whole = value_divide(values, dividend, divisor, &rest);
        if (value_is(rest, 0))
            return whole;
    }
    return operation(values, ATOM_QUOTIENT, (const Value *[]){dividend, divisor}, 2);
}

static const Value *extreme(Values *values, AtomKind kind, const Value *left, const Value *right)
{
    const Value *difference = value_subtract(values, left, right);

    if (difference->count)
        return commutative(values, kind, left, right);
    return (difference->constant < 0) == (kind == ATOM_MIN) ? left : right;
}

const Value *value_min(Values *values, const Value *left, const Value *right)
{
    return extreme(values, ATOM_MIN, left, right);
}

const Value *value_max(Values *values, const Value *left, const Value *right)
{
    return extreme(values, ATOM_MAX, left, right);
}

const Value *value_select(Values *values, const Value *condition, const Value *yes, const Value *no)
{
    if (!condition->count || yes == no)
        return condition->constant ? yes : no;
    return operation(values, ATOM_SELECT, (const Value *[]){condition, yes, no}, 3);
}

static const Value *nonnegative(Values *values, const Value *value)
{
    if (!value->count)
        return value_constant(values, value->constant >= 0);
    return operation(values, ATOM_NONNEGATIVE, &value, 1);
}

const Value *value_at_most(Values *values, const Value *left, const Value *right)
{
    return nonnegative(values, value_subtract(values, right, left));
}

const Value *value_less(Values *values, const Value *left, const Value *right)
{
    return value_at_most(values, value_offset(values, left, 1), right);
}

const Value *value_equal(Values *values, const Value *left, const Value *right)
{
    const Value *difference = value_subtract(values, left, right);

    if (!difference->count)
        return value_constant(values, difference->constant == 0);
    if (difference->terms[0].coefficient < 0)
        difference = value_scale(values, difference, -1);
    return operation(values, ATOM_ZERO, &difference, 1);
}

const Value *value_not(Values *values, const Value *condition)
{
    const Atom *atom = value_lone_atom(condition);

    if (atom && atom->kind == ATOM_NONNEGATIVE)
        return value_less(values, atom->args[0], value_constant(values, 0));
    return value_subtract(values, value_constant(values, 1), condition);
}

const Value *value_and(Values *values, const Value *left, const Value *right)
{
    if (!left->count)
        return left->constant ? right : left;
    if (!right->count || left == right)
        return value_is(right, 0) ? right : left;
    if (left == value_not(values, right))
        return value_constant(values, 0);
    return commutative(values, ATOM_AND, left, right);
}

const Value *value_or(Values *values, const Value *left, const Value *right)
{
    return value_not(values, value_and(values, value_not(values, left), value_not(values, right)));
}

bool value_is(const Value *value, int64_t constant)
{
    return !value->count && value->constant == constant;
}

const Atom *value_lone_atom(const Value *value)
{
    bool lone = value->count == 1 && !value->constant && value->terms[0].coefficient == 1;

    return lone ? value->terms[0].atom : NULL;
}

bool value_mentions(const Value *value, const Atom *atom)
{
    if (value->depth < atom->depth)
        return false;
    for (int i = 0; i < value->count; i++) {
        const Atom *own = value->terms[i].atom;
        if (own == atom)
            return true;
        for (int j = 0; j < own->count; j++)
            if (value_mentions(own->args[j], atom))
                return true;
    }
    return false;
}
