/* The banks of one name, ordered by number. The chain words in the array serve the program;
 * this copy outside it finds a bank in logarithmic time and shows what a header should hold. */
#ifndef KAPOK_BANK_CHAIN_H
#define KAPOK_BANK_CHAIN_H

#include <stdint.h>

typedef struct Bank Bank;
struct Bank {
    int32_t number, index, length;
    Bank *next;
    Bank *child[2]; /* a treap: lower numbers, higher numbers */
};

typedef struct {
    Bank *root, *first;
} Chain;

Bank *kapok_chain_find(const Chain *chain, int32_t number);

/* Both return the bank that comes before `bank`, or NULL. */
Bank *kapok_chain_insert(Chain *chain, Bank *bank);
Bank *kapok_chain_remove(Chain *chain, const Bank *bank);

#endif
