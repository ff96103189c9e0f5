/* Substitution, division and ranges of symbolic values. */
#include "analysis/trace.h"

enum { MOST_ARGS = 4 * MAX_RANK };

static const Value *rebuild(Values *values, const Atom *atom, const Value **args)
{
    const Value *zero = value_constant(values, 0);
    Atom copy = *atom;

    switch (atom->kind) {
    case ATOM_PRODUCT:
        for (int i = 1; i < atom->count; i++)
            args[0] = value_multiply(values, args[0], args[i]);
        return args[0];
    case ATOM_QUOTIENT:
        return value_quotient(values, args[0], args[1]);
    case ATOM_MIN:
        return value_min(values, args[0], args[1]);
    case ATOM_MAX:
        return value_max(values, args[0], args[1]);
    case ATOM_SELECT:
        return value_select(values, args[0], args[1], args[2]);
    case ATOM_NONNEGATIVE:
        return value_at_most(values, zero, args[0]);
    case ATOM_ZERO:
        return value_equal(values, args[0], zero);
    case ATOM_AND:
        return value_and(values, args[0], args[1]);
    default:
        copy.args = args;
        copy.depth = 0;
        copy.computable = atom->kind == ATOM_LOAD && atom->number != LOAD_UNSAFE;
        return value_atom(values, copy);
    }
}

/* NULL if nothing in the atom is replaced. */
static const Value *replace_in_atom(Values *values, const Atom *atom,
                                    const Replacement *replacements, int count)
{
    const Value *args[MOST_ARGS];
    bool changed = false;

    for (int i = 0; i < count; i++)
        if (replacements[i].atom == atom)
            return replacements[i].value;
    if (atom->count > MOST_ARGS)
        return value_opaque(values, atom->depth);
    for (int i = 0; i < atom->count; i++) {
        args[i] = value_replace(values, atom->args[i], replacements, count);
        changed |= args[i] != atom->args[i];
    }
    return changed ? rebuild(values, atom, args) : NULL;
}

const Value *value_replace(Values *values, const Value *value, const Replacement *replacements,
                           int count)
{
    const Value *kept = value, *added = NULL;

    for (int i = 0; i < value->count; i++) {
        Term term = value->terms[i];
        const Value *new = replace_in_atom(values, term.atom, replacements, count);
        if (!new)
            continue;
        new = value_scale(values, new, term.coefficient);
        added = added ? value_add(values, added, new) : new;
        kept = value_subtract(
            values, kept, value_scale(values, value_of_atom(values, term.atom), term.coefficient));
    }
    return added ? value_add(values, kept, added) : value;
}

const Value *value_substitute(Values *values, const Value *value, const Atom *atom,
                              const Value *replacement)
{
    return value_replace(values, value, &(Replacement){atom, replacement}, 1);
}

static int factor_count(const Atom *atom)
{
    return atom->kind == ATOM_PRODUCT ? atom->count : 1;
}

static const Atom *factor(const Atom *atom, int which)
{
    return atom->kind == ATOM_PRODUCT ? value_lone_atom(atom->args[which]) : atom;
}

/* NULL unless the divisor's factors are all among the dividend's. Both lists are sorted. */
static const Value *divide_atoms(Values *values, const Atom *dividend, const Atom *divisor)
{
    const Value *quotient = value_constant(values, 1);
    int matched = 0;

    for (int i = 0; i < factor_count(dividend); i++) {
        if (matched < factor_count(divisor) && factor(dividend, i) == factor(divisor, matched))
            matched++;
        else
            quotient = value_multiply(values, quotient, value_of_atom(values, factor(dividend, i)));
    }
    return matched == factor_count(divisor) ? quotient : NULL;
}

const Value *value_divide(Values *values, const Value *value, const Value *divisor,
                          const Value **rest)
{
    Term lead = {divisor->constant, NULL};

    for (int i = 0; i < divisor->count; i++)
        if (!lead.atom || factor_count(divisor->terms[i].atom) >= factor_count(lead.atom))
            lead = divisor->terms[i];
    const Value *quotient = value_constant(
        values, lead.atom || !lead.coefficient ? 0 : value->constant / lead.coefficient);
    for (int i = 0; i < value->count && lead.coefficient; i++) {
        Term term = value->terms[i];
        const Value *part = lead.atom ? divide_atoms(values, term.atom, lead.atom)
                                      : value_of_atom(values, term.atom);
        if (part)
            quotient = value_add(values, quotient,
                                 value_scale(values, part, term.coefficient / lead.coefficient));
    }
    *rest = value_subtract(values, value, value_multiply(values, quotient, divisor));
    return quotient;
}

const Value *value_coefficient(Values *values, const Value *value, const Atom *atom)
{
    const Value *rest;
    const Value *coefficient = value_divide(values, value, value_of_atom(values, atom), &rest);

    return value_mentions(coefficient, atom) || value_mentions(rest, atom) ? NULL : coefficient;
}

static bool atom_is_affine(const Atom *atom, int depth)
{
    if (atom->depth <= depth || atom->kind == ATOM_INDEX)
        return true;
    if (atom->kind < ATOM_QUOTIENT || (atom->kind == ATOM_QUOTIENT && atom->args[1]->count))
        return false;
    for (int i = 0; i < atom->count; i++)
        if (!value_is_affine(atom->args[i], depth))
            return false;
    return true;
}

bool value_has_product(const Value *value)
{
    for (int i = 0; i < value->count; i++)
        if (value->terms[i].atom->kind == ATOM_PRODUCT)
            return true;
    return false;
}

bool value_is_affine(const Value *value, int depth)
{
    for (int i = 0; i < value->count; i++)
        if (!atom_is_affine(value->terms[i].atom, depth))
            return false;
    return true;
}

/* Ranges */

static const Value *bound(Values *values, const Value *value, int depth, bool upper);

static const Value *outermost(Values *values, const Value *a, const Value *b, bool upper)
{
    if (!a || !b)
        return NULL;
    return upper ? value_max(values, a, b) : value_min(values, a, b);
}

static const Value *product_bound(Values *values, const Atom *atom, int depth, bool upper)
{
    Interval product = value_range(values, atom->args[0], depth);

    for (int i = 1; i < atom->count; i++) {
        Interval next = value_range(values, atom->args[i], depth);
        if (!product.low || !product.high || !next.low || !next.high)
            return NULL;
        const Value *corners[] = {value_multiply(values, product.low, next.low),
                                  value_multiply(values, product.low, next.high),
                                  value_multiply(values, product.high, next.low),
                                  value_multiply(values, product.high, next.high)};
        product = (Interval){corners[0], corners[0]};
        for (int j = 1; j < 4; j++)
            product = (Interval){value_min(values, product.low, corners[j]),
                                 value_max(values, product.high, corners[j])};
    }
    return upper ? product.high : product.low;
}

static const Value *atom_bound(Values *values, const Atom *atom, int depth, bool upper)
{
    const Value *a, *b;

    switch (atom->kind) {
    case ATOM_INDEX:
        return upper ? atom->loop->high : atom->loop->low;
    case ATOM_PRODUCT:
        return product_bound(values, atom, depth, upper);
    case ATOM_QUOTIENT:
        a = atom->args[1]->count ? NULL : bound(values, atom->args[0], depth, upper);
        return a ? value_quotient(values, a, atom->args[1]) : NULL;
    case ATOM_MIN:
    case ATOM_MAX:
        a = bound(values, atom->args[0], depth, upper);
        b = bound(values, atom->args[1], depth, upper);
        if (upper == (atom->kind == ATOM_MIN) && (!a || !b))
            return a ? a : b;
        return outermost(values, a, b, atom->kind == ATOM_MAX);
    case ATOM_SELECT:
        return outermost(values, bound(values, atom->args[1], depth, upper),
                         bound(values, atom->args[2], depth, upper), upper);
    default:
        return atom->kind >= ATOM_NONNEGATIVE ? value_constant(values, upper) : NULL;
    }
}

static const Atom *find_index(const Value *value, int depth)
{
    for (int i = 0; i < value->count; i++)
        for (int j = 0; j < factor_count(value->terms[i].atom); j++) {
            const Atom *atom = factor(value->terms[i].atom, j);
            if (atom->kind == ATOM_INDEX && atom->depth == depth)
                return atom;
        }
    return NULL;
}

/* A value that is linear in an index is extreme at one of its ends. */
static const Value *bound_at_ends(Values *values, const Value *value, const Atom *index,
                                  const Value *slope, bool upper)
{
    const Loop *loop = index->loop;
    const Value *at_low = value_substitute(values, value, index, loop->low);
    const Value *at_high = loop->high ? value_substitute(values, value, index, loop->high) : NULL;

    if (slope->count)
        return outermost(values, at_low, at_high, upper);
    return (slope->constant > 0) == upper ? at_high : at_low;
}

static const Value *bound_by_terms(Values *values, const Value *value, bool upper)
{
    const Value *sum = value_constant(values, value->constant);

    for (int i = 0; i < value->count; i++) {
        Term term = value->terms[i];
        const Value *part =
            term.atom->depth < value->depth
                ? value_of_atom(values, term.atom)
                : atom_bound(values, term.atom, value->depth - 1, upper == (term.coefficient > 0));
        if (!part)
            return NULL;
        sum = value_add(values, sum, value_scale(values, part, term.coefficient));
    }
    return sum;
}

/* MOD(x, c) is x - c * (x / c), which its terms would bound far too loosely. */
static const Value *bound_of_remainder(Values *values, const Value *value, bool upper)
{
    for (int i = 0; i < value->count; i++) {
        Term term = value->terms[i];
        const Atom *atom = term.atom;
        int64_t divisor =
            atom->kind == ATOM_QUOTIENT && !atom->args[1]->count ? atom->args[1]->constant : 0;
        if (atom->depth < value->depth || divisor <= 0 || term.coefficient % divisor)
            continue;
        int64_t times = -term.coefficient / divisor;
        const Value *remainder = value_subtract(
            values, atom->args[0], value_scale(values, value_of_atom(values, atom), divisor));
        const Value *rest = value_subtract(values, value, value_scale(values, remainder, times));
        const Value *least = bound(values, atom->args[0], 0, false);
        int64_t low = least && !least->count && least->constant >= 0 ? 0 : 1 - divisor;
        if (rest->size < value->size - atom->size)
            return value_add(
                values, rest,
                value_scale(values,
                            value_constant(values, upper == (times > 0) ? divisor - 1 : low),
                            times));
    }
    return NULL;
}

static const Value *bound(Values *values, const Value *value, int depth, bool upper)
{
    while (value && value->depth > depth) {
        const Value *without_remainder = bound_of_remainder(values, value, upper);
        if (without_remainder) {
            value = without_remainder;
            continue;
        }
        const Atom *index = find_index(value, value->depth);
        const Value *slope = index ? value_coefficient(values, value, index) : NULL;
        value = slope ? bound_at_ends(values, value, index, slope, upper)
                      : bound_by_terms(values, value, upper);
    }
    return value;
}

Interval value_range(Values *values, const Value *value, int depth)
{
    return (Interval){bound(values, value, depth, false), bound(values, value, depth, true)};
}
