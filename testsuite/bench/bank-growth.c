/* The cost of bank operations, per bank, in a store of 100 banks and in one of 10,000. */
#include "kapok/bank.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { BANK_WORDS = 20, OPERATIONS = 1000000, SCATTER = 7919 };
enum { CREATE, NLINK, NAMIND, DROP, COMPACT, STEPS };

typedef struct {
    int32_t count;
    bool one_name; /* one long chain, or a name for each bank */
} Shape;

static void run_step(Shape shape, int step)
{
    if (step == COMPACT)
        kapok_bank_compact(NULL);
    for (int32_t i = 0; step != COMPACT && i < shape.count; i++) {
        int32_t number = i * SCATTER % shape.count;
        KapokName name = kapok_name("AAAA") + (shape.one_name ? 0 : number);
        if (step == CREATE)
            kapok_bank_create(NULL, name, number, BANK_WORDS);
        else if (step == NLINK)
            kapok_bank_find(NULL, name, number);
        else if (step == NAMIND)
            kapok_bank_name_index(name);
        else if (i % 2 == 0)
            kapok_bank_drop(NULL, name, number);
    }
}

static void measure(Shape shape)
{
    int32_t length = 1000 + shape.count * (BANK_WORDS + 5);
    int32_t *array = malloc((size_t)length * sizeof *array);
    double seconds[STEPS] = {0};
    for (int done = 0; array && done < OPERATIONS; done += shape.count) {
        kapok_bank_limit_names(shape.one_name ? 1 : shape.count);
        kapok_bank_init(array, length);
        for (int step = 0; step < STEPS; step++) {
            double start = omp_get_wtime();
            run_step(shape, step);
            seconds[step] += omp_get_wtime() - start;
        }
        kapok_bank_shutdown();
    }
    free(array);
    seconds[DROP] *= 2; /* every other bank is dropped */
    printf("%6d %-10s", shape.count, shape.one_name ? "one name" : "own names");
    for (int step = 0; step < STEPS; step++)
        printf("%9.1f", seconds[step] * 1e9 / OPERATIONS);
    printf("\n");
}

int main(void)
{
    printf("%-17s%9s%9s%9s%9s%9s\n", "ns per bank", "create", "NLINK", "NAMIND", "drop", "BGARB");
    for (int one_name = 0; one_name < 2; one_name++) {
        measure((Shape){100, one_name});
        measure((Shape){10000, one_name});
    }
    return 0;
}
