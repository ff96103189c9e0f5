#include "chain.h"

#include <stddef.h>

/* A bijection that scatters any run of numbers, so that the treap stays shallow. */
static uint32_t priority(const Bank *bank)
{
    uint32_t bits = (uint32_t)bank->number;
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

Bank *kapok_chain_find(const Chain *chain, int32_t number)
{
    Bank *bank = chain->root;
    while (bank && bank->number != number)
        bank = bank->child[number > bank->number];
    return bank;
}

static Bank *find_before(const Chain *chain, int32_t number)
{
    Bank *before = NULL;
    for (Bank *bank = chain->root; bank; bank = bank->child[number > bank->number])
        if (number > bank->number)
            before = bank;
    return before;
}

/* Share out the tree between the two sides of `bank`. */
static void split(Bank *tree, Bank *bank)
{
    Bank **ends[2] = {&bank->child[0], &bank->child[1]};
    while (tree) {
        int side = tree->number > bank->number;
        *ends[side] = tree;
        ends[side] = &tree->child[!side];
        tree = tree->child[!side];
    }
    *ends[0] = *ends[1] = NULL;
}

static Bank *join(Bank *low, Bank *high)
{
    if (!low || !high)
        return low ? low : high;
    if (priority(low) > priority(high)) {
        low->child[1] = join(low->child[1], high);
        return low;
    }
    high->child[0] = join(low, high->child[0]);
    return high;
}

/* Where `bank` hangs in the tree, or would hang. */
static Bank **place_of(Chain *chain, const Bank *bank)
{
    Bank **place = &chain->root;
    while (*place && priority(*place) > priority(bank))
        place = &(*place)->child[bank->number > (*place)->number];
    return place;
}

Bank *kapok_chain_insert(Chain *chain, Bank *bank)
{
    Bank *before = find_before(chain, bank->number);
    Bank **link = before ? &before->next : &chain->first;
    Bank **place = place_of(chain, bank);
    split(*place, bank);
    *place = bank;
    bank->next = *link;
    *link = bank;
    return before;
}

Bank *kapok_chain_remove(Chain *chain, const Bank *bank)
{
    Bank *before = find_before(chain, bank->number);
    *place_of(chain, bank) = join(bank->child[0], bank->child[1]);
    *(before ? &before->next : &chain->first) = bank->next;
    return before;
}
