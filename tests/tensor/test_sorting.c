/* Sorts, searches, sets and histograms, and routines within a capture. */
#include "support/routines.h"

static void sorts_and_searches_in_every_type(void **state) {
    const uint64_t compilations = current_stats().compilations;
    EACH_DTYPE (dtype) {
        for (int descending = 0; descending < 2; descending++) {
            check_sort(seeded(WILD, dtype, DIMS(2, 1000)), 1, descending);
            check_sort(seeded(WILD, dtype, DIMS(20, 30)), 1, descending);
        }
        check_searchsorted(seeded(WILD, dtype, DIMS(200)), seeded(WILD, dtype, DIMS(7, 43)));
    }
    /* A sort and a search for each size of element. */
    assert_true(current_stats().compilations <= compilations + 8);
}

static void sorts_along_any_axis(void **state) {
    static const int64_t shapes[][3] = {{1, 170001, 1}, {2, 70000, 1}, {30000, 3, 1}, {50, 64, 1},
                                        {50, 65, 1},    {3, 2048, 1},  {3, 2049, 1},  {4, 100, 5},
                                        {7, 1, 1},      {0, 4, 2},     {4, 0, 2}};
    context->device.info.compute_units = 6; /* A CPU then merges too. */
    for (size_t i = 0; i < CLD_COUNT(shapes); i++)
        check_sort(seeded(WILD, CLD_FLOAT32, 3, shapes[i]), 1, i % 2);
    /* Keys that share some of their digits, or all. */
    check_sort(seeded_positions(5000, 70000, 90000), 0, false);
    check_sort(seeded_positions(5000, 3, 3), 0, true);
}

static void searches_compare_in_a_common_type(void **state) {
    cld_tensor *sorted = array_of(CLD_INT32, DIMS(4), ITEMS(1, 2, 2, 5));
    check_searchsorted(sorted, array_of(CLD_INT64, DIMS(3), ITEMS(2, 0x1p32, -0x1p32)));
    check_searchsorted(sorted, MADE(cld_tensor_integer, context, INT64_C(1) << 32));
    check_searchsorted(counting(DIMS(0)), sorted);
    check_searchsorted(sorted, counting(DIMS(0, 2)));
    check_searchsorted(sorted, seeded(WILD, CLD_INT32, DIMS(140001)));
}

static void unique_keeps_each_nan_apart(void **state) {
    check_unique(seeded(WILD, CLD_FLOAT32, DIMS(70, 100)));
    check_unique(seeded(WILD, CLD_FLOAT32, DIMS(0, 3)));
}

static void isin_finds_equals(void **state) {
    cld_tensor *x = array_of(CLD_FLOAT32, DIMS(2, 3), ITEMS(-0.0, 1, NAN, 9, -7, 4));
    cld_tensor *set = array_of(CLD_FLOAT32, DIMS(2, 2), ITEMS(4, NAN, 0, 4));
    HOLDS(MADE(cld_tensor_isin, x, set), CLD_BOOL, DIMS(2, 3), ITEMS(1, 0, 0, 0, 0, 1));
    HOLDS(MADE(cld_tensor_isin, x, MADE(cld_tensor_slice, set, 0, 0, 0, 1)), CLD_BOOL, DIMS(2, 3),
          ITEMS(0, 0, 0, 0, 0, 0));
}

static void histograms(void **state) {
    cld_tensor *x = seeded(WILD, CLD_FLOAT32, DIMS(400, 500));
    cld_tensor *uneven = array_of(CLD_FLOAT32, DIMS(6), ITEMS(-INFINITY, -2, 0, 0, 0.5, 3));
    check_histogram(x, uneven, NULL);
    check_histogram(x, array_of(CLD_FLOAT32, DIMS(4), ITEMS(-3, -1, 1, 3)), NULL);
    check_histogram(x, array_of(CLD_FLOAT32, DIMS(2), ITEMS(2, 2)), NULL);
    check_histogram(x, uneven, seeded(SMALL, CLD_FLOAT32, DIMS(400, 500)));
    cld_tensor *none = seeded(WILD, CLD_FLOAT32, DIMS(0));
    check_histogram(none, uneven, NULL);
    check_histogram(none, uneven, none);
    /* More bins than a group has tallies for. */
    check_histogram(seeded_positions(300, 68000, 70100), counting(DIMS(70000)), NULL);
}

static cld_status sort_sum_and_count(cld_tensor **outputs, cld_tensor *const *inputs, void *tally) {
    cld_scope step = {.context = context};
    cld_tensor *x = inputs[0];
    cld_tensor *sorted = CLD_MAKE(&step, cld_tensor_sort, x, 0, false);
    cld_tensor *places = CLD_MAKE(&step, cld_tensor_searchsorted, sorted, x, false);
    cld_scope_note(&step, cld_tensor_scatter(tally, places, x, true));
    cld_scope_note(&step, cld_tensor_cumulate(&outputs[0], CLD_REDUCE_SUM, sorted, 0, false));
    cld_scope_note(&step, cld_tensor_histogram(&outputs[1], x, sorted, NULL));
    FAILS(cld_tensor_unique(&unmade, NULL, NULL, NULL, x), CLD_ERROR_STATE, "unique");
    FAILS(cld_tensor_nonzero(&unmade, x), CLD_ERROR_STATE, "nonzero");
    return cld_scope_end(NULL, &step, NULL);
}

static void a_capture_replays_routines(void **state) {
    cld_tensor *first = array_of(CLD_FLOAT32, DIMS(4), ITEMS(3, 1, 4, 1));
    cld_tensor *second = array_of(CLD_FLOAT32, DIMS(4), ITEMS(9, 2, 6, 5));
    cld_tensor *tally = array_of(CLD_FLOAT32, DIMS(4), ITEMS(0, 0, 0, 0));
    cld_capture *capture;
    cld_tensor *outputs[2][2];
    OK(cld_capture_create(&capture, context, sort_sum_and_count, tally, 1, &first, 2));
    OK(cld_capture_replay(outputs[0], capture, &first));
    OK(cld_capture_replay(outputs[1], capture, &second));
    cld_capture_release(capture);
    for (int i = 0; i < 4; i++)
        cld_scope_keep(&scope, CLD_OK, &outputs[i / 2][i % 2]);
    HOLDS(outputs[0][0], CLD_FLOAT32, DIMS(4), ITEMS(1, 2, 5, 9));
    HOLDS(outputs[0][1], CLD_INT64, DIMS(3), ITEMS(0, 2, 2));
    HOLDS(outputs[1][0], CLD_FLOAT32, DIMS(4), ITEMS(2, 7, 13, 22));
    HOLDS(outputs[1][1], CLD_INT64, DIMS(3), ITEMS(1, 1, 2));
    HOLDS(tally, CLD_FLOAT32, DIMS(4), ITEMS(4, 5, 9, 13));
}

static void bad_arguments_are_named(void **state) {
    cld_tensor *x = seeded(SMALL, CLD_FLOAT32, DIMS(2, 3));
    cld_tensor *edges = array_of(CLD_FLOAT32, DIMS(3), ITEMS(0, 2, 1));
    FAILS(cld_tensor_sort(&unmade, x, -3, false), CLD_ERROR_INDEX, "axis -3");
    FAILS(cld_tensor_argsort(&unmade, NULL, 0, false), CLD_ERROR_ARGUMENT, "NULL");
    FAILS(cld_tensor_searchsorted(&unmade, x, x, false), CLD_ERROR_ARGUMENT, "(2, 3)");
    FAILS(cld_tensor_searchsorted(&unmade, seeded(SMALL, CLD_UINT64, DIMS(2)),
                                  MADE(cld_tensor_integer, context, -1), false),
          CLD_ERROR_OVERFLOW, "-1");
    FAILS(cld_tensor_histogram(&unmade, x, x, NULL), CLD_ERROR_ARGUMENT, "(2, 3)");
    FAILS(cld_tensor_histogram(&unmade, x, edges, edges), CLD_ERROR_ARGUMENT,
          "(2, 3), but its weights have shape (3,)");
    FAILS(cld_tensor_histogram(&unmade, x, edges, NULL), CLD_ERROR_ARGUMENT, "ascend");
}

int main(void) {
    const struct CMUnitTest tests[] = {ROUTINE_TEST(sorts_and_searches_in_every_type),
                                       ROUTINE_TEST(sorts_along_any_axis),
                                       ROUTINE_TEST(searches_compare_in_a_common_type),
                                       ROUTINE_TEST(unique_keeps_each_nan_apart),
                                       ROUTINE_TEST(isin_finds_equals),
                                       ROUTINE_TEST(histograms),
                                       ROUTINE_TEST(a_capture_replays_routines),
                                       ROUTINE_TEST(bad_arguments_are_named)};
    return RUN(tests);
}
