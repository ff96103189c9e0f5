/* A million random operations on a small store, against a model that knows no addresses. */
#include "kapok/bank.h"

#include <glib.h>

enum { LENGTH = 1500, NAMES = 5, NUMBERS = 6, LOWEST = -2, WORKS = 6, LONGEST = 120, HEADER = 4 };

typedef struct {
    bool exists;
    int32_t length, data[LONGEST];
} Contents;

typedef struct {
    GRand *random;
    int32_t *array;
    int32_t *work_indices; /* on the heap, far from the array's 32-bit range */
    Contents named[NAMES][NUMBERS], work[WORKS];
    int list[NAMES], list_count; /* the T list */
    int refusals, compactions;
} Model;

static const char *const spellings[NAMES] = {"AAAA", "BBBB", "CCCC", "DDDD", "EEEE"};

static int pick(Model *model, int count)
{
    return g_rand_int_range(model->random, 0, count);
}

static KapokName name_of(int name)
{
    return kapok_name(spellings[name]);
}

static int32_t word(const Model *model, int32_t index)
{
    return model->array[index - 1];
}

/* The words that compacting both areas would leave free. */
static int32_t reclaimable(const Model *model)
{
    int32_t free_words = LENGTH + 1 - word(model, KAPOK_WORD_NAMED_START);
    for (int name = 0; name < NAMES; name++)
        for (int n = 0; n < NUMBERS; n++)
            if (model->named[name][n].exists)
                free_words -= HEADER + model->named[name][n].length;
    for (int i = 0; i < WORKS; i++)
        if (model->work[i].exists)
            free_words -= word(model, model->work_indices[i] - 2);
    return free_words;
}

static void assert_contents(const Model *model, const Contents *contents, int32_t index)
{
    g_assert_cmpint(index != 0, ==, contents->exists);
    if (index)
        g_assert_cmpmem(model->array + index, word(model, index) * sizeof(int32_t), contents->data,
                        contents->length * sizeof(int32_t));
}

/* Check that old words survived and new ones are zero, then fill the bank afresh. */
static void accept_resize(Model *model, Contents *contents, int32_t index, int32_t length,
                          int32_t option)
{
    for (int32_t i = contents->exists ? contents->length : 0; i < length; i++)
        contents->data[i] = option == KAPOK_OPTION_NO_ZEROING ? model->array[index + i] : 0;
    contents->exists = true;
    contents->length = length;
    assert_contents(model, contents, index);
    int32_t fill = (int32_t)g_rand_int(model->random);
    for (int32_t i = 0; i < length; i++)
        contents->data[i] = model->array[index + i] = fill ^ i;
}

static void drop_name(Model *model, int name, int kept)
{
    for (int n = 0; n < NUMBERS; n++)
        model->named[name][n].exists &= n == kept;
}

static void resize_named(Model *model)
{
    int name = pick(model, NAMES), n = pick(model, NUMBERS);
    int32_t length = pick(model, LONGEST), option = pick(model, 8) ? 0 : pick(model, 4), index;
    int32_t room = reclaimable(model);
    model->array[0] = option;
    if (pick(model, 2)) {
        room -= word(model, KAPOK_WORD_NAMED_DROPPED);
        index = kapok_bank_create(NULL, name_of(name), LOWEST + n, length);
    } else {
        KapokRoom found = kapok_bank_ensure(NULL, name_of(name), LOWEST + n, length, &index);
        g_assert_cmpint(found == KAPOK_ROOM_NONE, ==, index == 0);
        model->compactions += found == KAPOK_ROOM_COMPACTED;
    }
    g_assert_cmpint(word(model, KAPOK_WORD_STATUS), ==,
                    index ? 0 : 1 + model->named[name][n].exists);
    if (!index) {
        g_assert_cmpint(room, <, HEADER + length);
        model->refusals++;
        return;
    }
    accept_resize(model, &model->named[name][n], index, length, option);
    if (option == KAPOK_OPTION_ONLY_BANK)
        drop_name(model, name, n);
}

static void drop_named(Model *model)
{
    int name = pick(model, NAMES), n = pick(model, NUMBERS);
    kapok_bank_drop(NULL, name_of(name), LOWEST + n);
    model->named[name][n].exists = false;
}

static void exchange(Contents *a, Contents *b)
{
    Contents saved = *a;
    *a = *b;
    *b = saved;
}

static void swap_named(Model *model)
{
    int a = pick(model, NAMES), i = pick(model, NUMBERS);
    int b = pick(model, NAMES), j = pick(model, NUMBERS);
    int32_t index = kapok_bank_swap(NULL, name_of(a), LOWEST + i, name_of(b), LOWEST + j);
    exchange(&model->named[a][i], &model->named[b][j]);
    assert_contents(model, model->named[a][i].exists ? &model->named[a][i] : &model->named[b][j],
                    index);
}

static void swap_chains(Model *model)
{
    int a = pick(model, NAMES), b = pick(model, NAMES);
    kapok_bank_swap_chains(NULL, name_of(a), name_of(b));
    for (int n = 0; n < NUMBERS; n++)
        exchange(&model->named[a][n], &model->named[b][n]);
}

static void resize_work(Model *model)
{
    int i = pick(model, WORKS);
    int32_t length = pick(model, LONGEST), option = pick(model, 5);
    int32_t room = reclaimable(model) - word(model, KAPOK_WORD_NAMED_DROPPED);
    model->array[0] = option;
    if (kapok_bank_work(NULL, &model->work_indices[i], length))
        accept_resize(model, &model->work[i], model->work_indices[i], length, option);
    else
        g_assert_cmpint(room, <, HEADER + length + 100);
}

static void drop_work(Model *model)
{
    int first = pick(model, WORKS - 1), count = 1 + pick(model, 2);
    model->array[0] = count;
    kapok_bank_work_drop(NULL, &model->work_indices[first]);
    while (count--)
        model->work[first + count].exists = false;
}

static void edit_list(Model *model)
{
    int name = pick(model, NAMES), position = 0;
    bool adding = pick(model, 2);
    kapok_bank_edit_list(NULL, kapok_text(adding ? "T+" : "T-"), kapok_text(spellings[name]));
    while (position < model->list_count && model->list[position] != name)
        position++;
    if (adding && position == model->list_count)
        model->list[model->list_count++] = name;
    else if (!adding && position < model->list_count)
        memmove(&model->list[position], &model->list[position + 1],
                (size_t)(--model->list_count - position) * sizeof(int));
    for (int i = 0; i <= model->list_count; i++)
        g_assert_cmpint(kapok_bank_list_name(NULL, i + 1, kapok_text("T")), ==,
                        i < model->list_count ? name_of(model->list[i]) : kapok_name(""));
}

static void clean_up(Model *model)
{
    int choice = pick(model, 20);
    if (choice == 0) {
        kapok_bank_drop_list(NULL, kapok_text("T"));
        for (int i = 0; i < model->list_count; i++)
            drop_name(model, model->list[i], -1);
    } else if (choice < 10) {
        kapok_bank_compact(NULL);
        g_assert_cmpint(word(model, KAPOK_WORD_NAMED_DROPPED), ==, 0);
    } else {
        kapok_bank_work_compact(NULL);
        g_assert_cmpint(word(model, KAPOK_WORD_WORK_DROPPED), ==, 0);
    }
}

/* Follow the chain words, as a program does. */
static void assert_chain(const Model *model, int name)
{
    int32_t index = word(model, kapok_bank_name_index(name_of(name)));
    for (int n = 0; n < NUMBERS; n++) {
        const Contents *contents = &model->named[name][n];
        g_assert_cmpint(kapok_bank_find(NULL, name_of(name), LOWEST + n), ==,
                        contents->exists ? index : 0);
        if (!contents->exists)
            continue;
        assert_contents(model, contents, index);
        g_assert_cmpint(word(model, index - 3), ==, name_of(name));
        g_assert_cmpint(word(model, index - 2), ==, LOWEST + n);
        index = word(model, index - 1);
    }
    g_assert_cmpint(index, ==, 0);
}

static void assert_agreement(const Model *model)
{
    g_assert_cmpint(word(model, KAPOK_WORD_OPTION), ==, 0);
    for (int name = 0; name < NAMES; name++)
        assert_chain(model, name);
    for (int i = 0; i < WORKS; i++)
        assert_contents(model, &model->work[i], model->work_indices[i]);
    g_assert_cmpint(word(model, KAPOK_WORD_WORK_START) - word(model, KAPOK_WORD_GAP_START) +
                        word(model, KAPOK_WORD_NAMED_DROPPED) +
                        word(model, KAPOK_WORD_WORK_DROPPED),
                    ==, reclaimable(model));
}

static void test_random_operations(void)
{
    static void (*const operations[])(Model *) = {
        resize_named, resize_named, resize_named, resize_named, drop_named, swap_named,
        swap_chains,  resize_work,  resize_work,  drop_work,    edit_list,  clean_up};
    Model model = {.random = g_rand_new_with_seed(8),
                   .array = g_new(int32_t, LENGTH),
                   .work_indices = g_new0(int32_t, WORKS)};
    kapok_bank_init(model.array, LENGTH);
    model.array[KAPOK_WORD_PRINT_UNIT - 1] = 0;
    for (int step = 0; step < 1000000; step++) {
        kapok_bank_verify_calls(step % 64 == 0);
        operations[pick(&model, G_N_ELEMENTS(operations))](&model);
        assert_agreement(&model);
    }
    g_assert_cmpint(model.refusals, >, 10000);
    g_assert_cmpint(model.compactions, >, 10000);
    kapok_bank_shutdown();
    g_free(model.array);
    g_free(model.work_indices);
    g_rand_free(model.random);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bank/random-operations", test_random_operations);
    return g_test_run();
}
