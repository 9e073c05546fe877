/* Running totals, nonzero and scatters. */
#include "support/routines.h"

#include <float.h>

static void sums_in_every_type(void **state) {
    EACH_DTYPE (dtype)
        check_cumulate(CLD_REDUCE_SUM,
                       seeded(cld_dtype_is_float(dtype) ? UNIT : WILD, dtype, DIMS(3, 500)), 1);
}

static void sums_along_any_axis_compile_once(void **state) {
    static const int64_t shapes[][3] = {{1, 200003, 1}, {3, 70001, 1}, {2, 65536, 1}, {50000, 3, 1},
                                        {1, 30000, 3},  {3, 200, 300}, {900, 5, 7},   {1, 1, 1},
                                        {9, 1, 1},      {0, 4, 2},     {4, 0, 2}};
    for (size_t i = 0; i < CLD_COUNT(shapes); i++)
        check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, 3, shapes[i]), 1);
    const uint64_t compilations = current_stats().compilations;
    for (int64_t length = 2; length < 50; length++)
        check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(length, 51 - length)),
                       (int)length % 2);
    assert_int_equal(current_stats().compilations, compilations);
}

static void a_long_float32_sum_stays_accurate(void **state) {
    const int64_t count = 1 << 26;
    const float term = 0.1F;
    cld_tensor *terms = MADE(cld_tensor_full, context, CLD_FLOAT32, 1, &count, &term);
    cld_tensor *sums = MADE(cld_tensor_cumulate, CLD_REDUCE_SUM, terms, 0, false);
    for (int64_t i = count - 1; i > 0; i = i * 7 / 8) {
        float sum;
        OK(cld_tensor_get(&sum, sums, &i));
        NEAR(sum / ((double)(i + 1) * term), 1, FLT_EPSILON);
    }
}

static void it_stays_accurate_without_doubles(void **state) {
    context->device.info.has_float64 = false;
    a_long_float32_sum_stays_accurate(state);
    check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(30000, 3)), 0);
}

static void infinities_and_nan_pass_on(void **state) {
    cld_tensor *x =
        array_of(CLD_FLOAT32, DIMS(2, 4), ITEMS(1, INFINITY, 2, -INFINITY, 1, 2, NAN, 3));
    check_cumulate(CLD_REDUCE_SUM, x, 1);
    check_cumulate(CLD_REDUCE_PROD, x, 1);
}

static void products(void **state) {
    check_cumulate(CLD_REDUCE_PROD, seeded(WILD, CLD_INT32, DIMS(200, 9)), 1);
    check_cumulate(CLD_REDUCE_PROD, seeded(UNIT, CLD_FLOAT32, DIMS(200, 12)), 1);
    /* Every stretch after the leading 0 overflows on its own. */
    check_cumulate(CLD_REDUCE_PROD, array_of(CLD_FLOAT32, DIMS(140000), 140000, NULL), 0);
    cld_tensor *x = array_of(CLD_FLOAT32, DIMS(4), ITEMS(0x1p100, 0x1p100, 0x1p-120, 0x1p-70));
    HOLDS(MADE(cld_tensor_cumulate, CLD_REDUCE_PROD, x, 0, false), CLD_FLOAT32, DIMS(4),
          ITEMS(0x1p100, INFINITY, 0x1p80, 0x1p10));
}

static void an_initial_value_comes_first(void **state) {
    cld_tensor *x = array_of(CLD_INT32, DIMS(2, 2), ITEMS(2, 3, 4, 5));
    HOLDS(MADE(cld_tensor_cumulate, CLD_REDUCE_SUM, x, -1, true), CLD_INT64, DIMS(2, 3),
          ITEMS(0, 2, 5, 0, 4, 9));
    HOLDS(MADE(cld_tensor_cumulate, CLD_REDUCE_PROD, x, 1, true), CLD_INT64, DIMS(2, 3),
          ITEMS(1, 2, 6, 1, 4, 20));
    HOLDS(MADE(cld_tensor_cumulate, CLD_REDUCE_PROD, counting(DIMS(0)), 0, true), CLD_INT64,
          DIMS(1), ITEMS(1));
}

static void nonzero_lists_indices_in_order(void **state) {
    check_nonzero(seeded(WILD, CLD_FLOAT32, DIMS(300, 501)));
    check_nonzero(seeded(WILD, CLD_FLOAT32, DIMS(3, 0)));
    /* Whole spans hold only zeros. */
    cld_tensor *sparse = MADE(cld_tensor_create, context, CLD_FLOAT32, DIMS(600, 501), NULL);
    OK(cld_tensor_set(sparse, LIST(300, 7), &(float){1}));
    check_nonzero(sparse);
    check_nonzero(array_of(CLD_FLOAT32, DIMS(2, 2), ITEMS(0, -0.0, 0, 0)));
}

static void scatters_in_every_type(void **state) {
    EACH_DTYPE (dtype) {
        const sample_kind kind = cld_dtype_is_float(dtype) ? SMALL : WILD;
        for (int adds = 0; adds < 2; adds++)
            check_scatter(seeded(kind, dtype, DIMS(5, 70)), seeded_positions(900, -9, 360),
                          seeded(kind, dtype, DIMS(900)), adds);
    }
}

static void a_scatter_writes_through_a_view(void **state) {
    cld_tensor *base = counting(DIMS(3, 4));
    cld_tensor *earlier = MADE(cld_tensor_copy, base);
    cld_tensor *view = MADE(cld_tensor_view, base, DIMS(2, 3), LIST(-2, 4), 3);
    cld_tensor *positions = array_of(CLD_INT64, DIMS(3), ITEMS(1, 3, 99));
    OK(cld_tensor_scatter(view, positions, MADE(cld_tensor_real, context, -1.5), false));
    HOLDS(base, CLD_INT32, DIMS(3, 4), ITEMS(0, -1, 2, 3, 4, 5, 6, -1, 8, -1, 10, 11));
    HOLDS(earlier, CLD_INT32, DIMS(3, 4), ITEMS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

static void a_small_scatter_is_in_place(void **state) {
    const int64_t length = 1 << 18;
    cld_tensor *x = seeded(SMALL, CLD_FLOAT32, DIMS(2, length));
    cld_tensor *row = MADE(cld_tensor_select, x, 0, 1);
    cld_tensor *positions = seeded_positions(3, 0, length - 1);
    cld_tensor *values = seeded(SMALL, CLD_FLOAT32, DIMS(3));
    context->peak_bytes = 0;
    const uint64_t before = current_stats().bytes_in_use;
    OK(cld_tensor_scatter(row, positions, values, true));
    OK(cld_tensor_evaluate(1, &x));
    assert_true(current_stats().peak_bytes < before + (uint64_t)length);
    check_scatter(row, positions, values, true);
}

static void check_a_million_values(cld_tensor *x) {
    const int64_t count = 1000000;
    cld_tensor *positions = seeded_positions(count, -3, 1);
    check_scatter(x, positions, seeded(SMALL, CLD_FLOAT32, DIMS(count)), true);
    cld_tensor *first = MADE(cld_tensor_copy, x);
    cld_tensor *values = seeded(UNIT, CLD_FLOAT32, DIMS(count));
    OK(cld_tensor_scatter(first, positions, values, true));
    OK(cld_tensor_scatter(x, positions, values, true));
    for (int i = 0; i < 2; i++)
        SAME((double)elements_of(x)[i], (double)elements_of(first)[i]);
}

static void a_million_values_add_up_alike_in_every_run(void **state) {
    check_a_million_values(seeded(SMALL, CLD_FLOAT32, DIMS(2)));
    check_a_million_values(seeded(SMALL, CLD_FLOAT32, DIMS(1000)));
}

static void bad_arguments_are_named(void **state) {
    cld_tensor *x = counting(DIMS(2, 3));
    cld_tensor *positions = seeded_positions(4, 0, 5);
    FAILS(cld_tensor_cumulate(&unmade, CLD_REDUCE_MIN, x, 0, false), CLD_ERROR_ARGUMENT, "SUM");
    FAILS(cld_tensor_cumulate(&unmade, CLD_REDUCE_SUM, x, 2, false), CLD_ERROR_INDEX, "axis 2");
    FAILS(cld_tensor_nonzero(&unmade, MADE(cld_tensor_integer, context, 1)), CLD_ERROR_ARGUMENT,
          "one axis");
    FAILS(cld_tensor_scatter(x, positions, x, false), CLD_ERROR_ARGUMENT, "(2, 3)");
    FAILS(cld_tensor_scatter(x, x, x, false), CLD_ERROR_TYPE, "int64");
    FAILS(cld_tensor_scatter(counting(DIMS(0)), positions, positions, true), CLD_ERROR_INDEX,
          "no element");
    OK(cld_tensor_scatter(x, seeded_positions(0, 0, 0), counting(DIMS(1)), false));
    HOLDS(x, CLD_INT32, DIMS(2, 3), ITEMS(0, 1, 2, 3, 4, 5));
}

int main(void) {
    const struct CMUnitTest tests[] = {ROUTINE_TEST(sums_in_every_type),
                                       ROUTINE_TEST(sums_along_any_axis_compile_once),
                                       ROUTINE_TEST(a_long_float32_sum_stays_accurate),
                                       ROUTINE_TEST(it_stays_accurate_without_doubles),
                                       ROUTINE_TEST(infinities_and_nan_pass_on),
                                       ROUTINE_TEST(products),
                                       ROUTINE_TEST(an_initial_value_comes_first),
                                       ROUTINE_TEST(nonzero_lists_indices_in_order),
                                       ROUTINE_TEST(scatters_in_every_type),
                                       ROUTINE_TEST(a_scatter_writes_through_a_view),
                                       ROUTINE_TEST(a_small_scatter_is_in_place),
                                       ROUTINE_TEST(a_million_values_add_up_alike_in_every_run),
                                       ROUTINE_TEST(bad_arguments_are_named)};
    return RUN(tests);
}
