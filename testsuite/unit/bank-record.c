/* Formats, and the reader of record contents on input that no checksum has screened. */
#include "../../runtime/bank/record.h"

#include <glib.h>

enum { LENGTH = 1000 };

static void test_format_syntax(void)
{
    static const char *const valid[] = {
        "I", "2I,(3I,6F)", " 2 i , 3(A,2(J,K)) ", "B8", "B08", "B16", "B32", "(F)"};
    static const char *const invalid[] = {"",   "2",  "I,",  ",I",  "(I",
                                          "I)", "()", "0I",  "2IF", "B16,I",
                                          "B4", "B",  "2I4", "D",   "99999999999999999999I"};
    for (size_t i = 0; i < G_N_ELEMENTS(valid); i++)
        g_assert_true(kapok_bank_format_valid(kapok_text(valid[i])));
    for (size_t i = 0; i < G_N_ELEMENTS(invalid); i++)
        g_assert_false(kapok_bank_format_valid(kapok_text(invalid[i])));
    g_autofree char *deep = g_strnfill(1000000, '(');
    g_assert_false(kapok_bank_format_valid(kapok_text(deep)));
}

static void assert_types(const char *format, const char *expected)
{
    char types[32] = {0};
    kapok_format_types(format, types, strlen(expected));
    g_assert_cmpstr(types, ==, expected);
}

static void test_format_repetition(void)
{
    assert_types(NULL, "III");
    assert_types("B16", "JJJ");
    assert_types("I,2F", "IFFIFFI");
    assert_types("2I,(A,2(F,K))", "IIAFKFKAFKFKA");
    assert_types("2(A),(I,F)", "AAIFIFI");
    assert_types("99999999(99999999(F))", "FFF");
}

static Words sample_record(Store *store)
{
    kapok_bank_set_format(kapok_name("HITS"), kapok_text("2I,(F)"));
    for (int32_t number = -1; number < 3; number++) {
        kapok_bank_create(NULL, kapok_name("HITS"), number, number + 1);
        kapok_bank_create(NULL, kapok_name("TRAK"), 2 * number, 3);
    }
    Words slots = kapok_list_slots(store, kapok_text("HITSTRAK"));
    Words record = kapok_record_encode(store, &slots);
    free(slots.at);
    return record;
}

/* Every word of a record takes awkward values in turn. A refusal must change nothing. */
static void test_malformed_contents(void)
{
    const int32_t values[] = {0, 1, 2, -1, 7, 900, INT32_MAX, INT32_MIN, kapok_name("HITS")};
    int32_t array[LENGTH], before[LENGTH];
    int refusals = 0;
    for (size_t trial = 0, words = 1; trial < words * G_N_ELEMENTS(values); trial++) {
        kapok_bank_init(array, LENGTH);
        Store *store = kapok_store_enter(array, "test").store;
        Words record = sample_record(store), slots = {0};
        words = record.count;
        record.at[trial / G_N_ELEMENTS(values)] = values[trial % G_N_ELEMENTS(values)];
        memcpy(before, array, sizeof array);
        if (kapok_record_load(store, &record, &slots)) {
            g_assert_cmpmem(array, sizeof array, before, sizeof before);
            refusals++;
        }
        kapok_verify_store(store, "test");
        free(record.at);
        free(slots.at);
        kapok_bank_shutdown();
    }
    g_assert_cmpint(refusals, >, 100);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bank/format-syntax", test_format_syntax);
    g_test_add_func("/bank/format-repetition", test_format_repetition);
    g_test_add_func("/bank/malformed-contents", test_malformed_contents);
    return g_test_run();
}
