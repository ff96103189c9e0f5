/* Under --check-assertions: watches the elements that the iterations of a trusted loop use.
 * src/check/instrument.c writes the calls. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum Use { USE_READ, USE_WRITE, USE_PRIVATE_READ, USE_PRIVATE_WRITE } Use;

typedef struct Step {
    int64_t loop, value; /* of its variable */
} Step;

typedef struct Touch {
    int64_t loop, use, line, address, rank, subscripts[];
} Touch;

/* Iterations are counted through all runs of a loop, so that no table needs clearing. */
typedef struct Mark {
    int64_t iteration, value, line;
} Mark;

typedef struct Element {
    int64_t address;
    Mark writer, reader; /* the last, and the first that did not write beforehand */
} Element;

typedef struct Watch {
    struct Watch *next;
    int64_t loop, first_iteration;
    Mark now;
    const char *place; /* the directive's file and line */
    int place_length;
    Element *elements;
    size_t count, capacity;
} Watch;

static _Thread_local Watch *watches;

void kapok_watchloop_(const int64_t *loop, const char *place, size_t length);
void kapok_watchstep_(const Step *step);
void kapok_watchuse_(const Touch *touch, const char *name, size_t length);

static void *zeroed(size_t count, size_t size)
{
    void *memory = calloc(count, size);

    if (!memory) {
        fputs("kapok: no memory is left for --check-assertions\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static Watch *watch_of(int64_t loop)
{
    Watch *watch = watches;

    while (watch && watch->loop != loop)
        watch = watch->next;
    if (!watch) {
        watch = zeroed(1, sizeof *watch);
        *watch = (Watch){.next = watches, .loop = loop, .first_iteration = 1, .place = ""};
        watches = watch;
    }
    return watch;
}

static Element *slot_for(const Watch *watch, int64_t address)
{
    size_t slot = (size_t)((uint64_t)address * 0x9e3779b97f4a7c15U >> 24U) % watch->capacity;

    while (watch->elements[slot].address && watch->elements[slot].address != address)
        slot = (slot + 1) % watch->capacity;
    return &watch->elements[slot];
}

static void grow(Watch *watch)
{
    Element *old = watch->elements;
    size_t old_capacity = watch->capacity;

    watch->capacity = old_capacity ? 2 * old_capacity : 1024;
    watch->elements = zeroed(watch->capacity, sizeof *old);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].address)
            *slot_for(watch, old[i].address) = old[i];
    free(old);
}

static Element *element_at(Watch *watch, int64_t address)
{
    if (2 * watch->count >= watch->capacity)
        grow(watch);
    Element *element = slot_for(watch, address);
    watch->count += !element->address;
    element->address = address;
    return element;
}

void kapok_watchloop_(const int64_t *loop, const char *place, size_t length)
{
    Watch *watch = watch_of(*loop);

    watch->first_iteration = watch->now.iteration + 1;
    watch->place = place;
    watch->place_length = (int)length;
}

void kapok_watchstep_(const Step *step)
{
    Watch *watch = watch_of(step->loop);

    watch->now = (Mark){watch->now.iteration + 1, step->value, 0};
}

static bool is_of_this_run(const Watch *watch, Mark mark)
{
    return mark.iteration >= watch->first_iteration;
}

static bool is_of_another(const Watch *watch, Mark mark)
{
    return is_of_this_run(watch, mark) && mark.iteration != watch->now.iteration;
}

void kapok_watchuse_(const Touch *touch, const char *name, size_t length)
{
    Watch *watch = watch_of(touch->loop);
    Element *element = element_at(watch, touch->address);
    bool writes = touch->use == USE_WRITE || touch->use == USE_PRIVATE_WRITE;
    bool after_write = touch->use != USE_PRIVATE_WRITE && is_of_another(watch, element->writer);
    Mark earlier = after_write ? element->writer : element->reader;

    watch->now.line = touch->line;
    if (after_write || (touch->use == USE_WRITE && is_of_another(watch, element->reader))) {
        fprintf(stderr, "%.*s: the directive is false: iteration %" PRId64 " %s %.*s",
                watch->place_length, watch->place, earlier.value, after_write ? "writes" : "reads",
                (int)length, name);
        for (int d = 0; d < touch->rank; d++)
            fprintf(stderr, "%c%" PRId64, d ? ',' : '(', touch->subscripts[d]);
        fprintf(stderr,
                "%s at line %" PRId64 ", and iteration %" PRId64 " %s it at line %" PRId64 "\n",
                touch->rank ? ")" : "", earlier.line, watch->now.value, writes ? "writes" : "reads",
                touch->line);
        exit(EXIT_FAILURE);
    }
    if (writes)
        element->writer = watch->now;
    else if (!is_of_this_run(watch, element->reader))
        element->reader = watch->now;
}
