/* Creation, borders, joins, reductions and printing. */
#include "support/arrays.h"

static void ranges_have_numpys_values(void **state) {
    double wanted[1000];
    for (int i = 0; i < 1000; i++)
        wanted[i] = 0.1F + (float)i * ((float)(0.1 + 0.3) - 0.1F);
    HOLDS(MADE(cld_tensor_arange, context, CLD_FLOAT32, 0.1, 300, 0.3), CLD_FLOAT32, DIMS(1000),
          1000, wanted);
    HOLDS(MADE(cld_tensor_arange, context, CLD_INT64, 5, -2, -3), CLD_INT64, DIMS(3),
          ITEMS(5, 2, -1));
    assert_int_equal(MADE(cld_tensor_arange, context, CLD_INT64, 5, 2, 1)->count, 0);
    assert_int_equal(MADE(cld_tensor_arange, context, CLD_FLOAT32, 0, 1, INFINITY)->count, 1);

    int64_t wide[3];
    OK(cld_tensor_read(
        wide, sizeof wide,
        MADE(cld_tensor_arange_integers, context, CLD_INT64, INT64_MIN, INT64_MAX, INT64_MAX)));
    assert_memory_equal(wide, LIST(INT64_MIN, -1, INT64_MAX - 1), sizeof wide);

    HOLDS(MADE(cld_tensor_linspace, context, CLD_FLOAT32, 1, 0, 4, false), CLD_FLOAT32, DIMS(4),
          ITEMS(1, 0.75, 0.5, 0.25));
    const double *spaced =
        elements(MADE(cld_tensor_linspace, context, CLD_FLOAT32, -1, 0, 50, true));
    for (int i = 0; i < 50; i++)
        NEAR(spaced[i], i / 49.0 - 1, i == 49 ? 0 : 1e-7);

    FAILS(cld_tensor_arange(&unmade, context, 0, 0, 1, 0), CLD_ERROR_ARGUMENT, "steps of 0");
    FAILS(cld_tensor_arange(&unmade, context, 0, 0, NAN, 1), CLD_ERROR_ARGUMENT, "nan");
    FAILS(cld_tensor_arange(&unmade, context, 0, 0, 1e30, 1), CLD_ERROR_LIMIT, "too long");
    FAILS(cld_tensor_arange_integers(&unmade, context, 0, INT64_MIN, INT64_MAX, 1), CLD_ERROR_LIMIT,
          "too long");
    FAILS(cld_tensor_linspace(&unmade, context, 0, 0, 1, -1, true), CLD_ERROR_ARGUMENT, "-1");
}

static void diagonals_count_upward(void **state) {
    cld_tensor *x = counting(DIMS(2, 3));
    cld_tensor *made[] = {MADE(cld_tensor_eye, context, CLD_BOOL, 2, 3, 1),
                          MADE(cld_tensor_tril, x, 0), MADE(cld_tensor_triu, x, 1),
                          MADE(cld_tensor_triu, x, INT64_MIN)};
    OK(cld_tensor_evaluate(4, made));
    HOLDS(made[0], CLD_BOOL, DIMS(2, 3), ITEMS(0, 1, 0, 0, 0, 1));
    HOLDS(made[1], CLD_INT32, DIMS(2, 3), ITEMS(0, 0, 0, 3, 4, 0));
    HOLDS(made[2], CLD_INT32, DIMS(2, 3), ITEMS(0, 1, 2, 0, 0, 5));
    HOLDS(made[3], CLD_INT32, DIMS(2, 3), ITEMS(0, 1, 2, 3, 4, 5));
    FAILS(cld_tensor_tril(&unmade, counting(DIMS(3)), 0), CLD_ERROR_ARGUMENT, "(3,)");
}

enum {
    ROWS = 4,
    COLUMNS = 5,
    CELLS = ROWS * COLUMNS,
    FILL = -9
};

/* The element of a counting grid at any row and column. */
static double beyond(cld_border border, int64_t row, int64_t column) {
    if (border == CLD_BORDER_PERIODIC)
        return (double)((row % ROWS + ROWS) % ROWS * COLUMNS +
                        (column % COLUMNS + COLUMNS) % COLUMNS);
    const int64_t near_row = cld_clamp(row, 0, ROWS - 1);
    const int64_t near_column = cld_clamp(column, 0, COLUMNS - 1);
    if (border == CLD_BORDER_CONSTANT && (near_row != row || near_column != column))
        return FILL;
    return (double)(near_row * COLUMNS + near_column);
}

static void expect_window(cld_tensor *got, cld_border border, int64_t top, int64_t left,
                          int64_t rows, int64_t columns) {
    double *wanted = doubles(rows * columns);
    for (int64_t i = 0; i < rows * columns; i++)
        wanted[i] = beyond(border, top + i / columns, left + i % columns);
    HOLDS(got, CLD_INT32, DIMS(rows, columns), rows * columns, wanted);
    free(wanted);
}

static void shifts_and_pads_meet_each_border(void **state) {
    cld_tensor *x = counting(DIMS(ROWS, COLUMNS));
    cld_tensor *fill = WHOLE(FILL);
    cld_tensor *shifted[8];
    cld_tensor *padded[3];
    for (cld_border border = 0; border < 3; border++) {
        shifted[border] = MADE(cld_tensor_shift, x, LIST(1, -2), border, fill);
        shifted[border + 3] = MADE(cld_tensor_shift, x, LIST(-1003, 17), border, fill);
        padded[border] = MADE(cld_tensor_pad, x, LIST(9, 0), LIST(1, 12), border, fill);
    }
    shifted[6] = MADE(cld_tensor_roll, x, 2, -1);
    shifted[7] = MADE(cld_tensor_roll, x, INT64_MIN, 1);
    OK(cld_tensor_evaluate(8, shifted));
    OK(cld_tensor_evaluate(3, padded));
    for (cld_border border = 0; border < 3; border++) {
        expect_window(shifted[border], border, -1, 2, ROWS, COLUMNS);
        expect_window(shifted[border + 3], border, 1003, -17, ROWS, COLUMNS);
        expect_window(padded[border], border, -9, 0, ROWS + 10, COLUMNS + 12);
    }
    expect_window(shifted[6], CLD_BORDER_PERIODIC, 0, -2, ROWS, COLUMNS);
    expect_window(shifted[7], CLD_BORDER_PERIODIC, 0, -(INT64_MIN % COLUMNS), ROWS, COLUMNS);
    expect_window(MADE(cld_tensor_tile, x, DIMS(3)), CLD_BORDER_PERIODIC, 0, 0, ROWS, 15);

    FAILS(cld_tensor_shift(&unmade, x, LIST(1, 1), CLD_BORDER_CONSTANT, x), CLD_ERROR_ARGUMENT,
          "(4, 5)");
    FAILS(cld_tensor_pad(&unmade, x, LIST(0, -1), LIST(0, 0), 0, NULL), CLD_ERROR_ARGUMENT,
          "negative");
    FAILS(cld_tensor_pad(&unmade, x, LIST(0, INT64_MAX), LIST(0, INT64_MAX), 0, NULL),
          CLD_ERROR_LIMIT, "too long");
    FAILS(cld_tensor_pad(&unmade, counting(DIMS(0)), LIST(1), LIST(0), CLD_BORDER_EDGE, NULL),
          CLD_ERROR_ARGUMENT, "empty");
}

/* The weights count up from 0. A `sign` of -1 convolves. */
static void expect_filtered(cld_tensor *x, cld_border border, int64_t rows, int64_t columns,
                            int sign) {
    double wanted[CELLS] = {0};
    for (int64_t i = 0; i < CELLS; i++)
        for (int64_t j = 0; j < rows * columns; j++)
            wanted[i] += (double)j * beyond(border, i / COLUMNS + sign * (j / columns - rows / 2),
                                            i % COLUMNS + sign * (j % columns - columns / 2));
    cld_tensor *weights = rows > 1 ? counting(DIMS(rows, columns)) : counting(DIMS(columns));
    cld_tensor *got = MADE((sign < 0 ? cld_tensor_convolve : cld_tensor_correlate), x, weights,
                           border, WHOLE(FILL));
    HOLDS(got, CLD_INT32, x->rank, x->shape, CELLS, wanted);
}

static void convolutions_follow_their_definition(void **state) {
    cld_tensor *x = counting(DIMS(ROWS, COLUMNS));
    const uint64_t launches = current_stats().launches;
    expect_filtered(x, CLD_BORDER_CONSTANT, 2, 3, -1);
    assert_int_equal(current_stats().launches, launches + 1);
    expect_filtered(x, CLD_BORDER_EDGE, 1, 4, 1);
    expect_filtered(x, CLD_BORDER_PERIODIC, 6, 13, -1);
    expect_filtered(counting(DIMS(1, 1, 1, 1, 1, ROWS, COLUMNS)), CLD_BORDER_EDGE, 2, 18, 1);
    FAILS(cld_tensor_convolve(&unmade, x, counting(DIMS(1, 1, 1)), 0, NULL), CLD_ERROR_ARGUMENT,
          "(4, 5) with weights of shape (1, 1, 1)");
    FAILS(cld_tensor_convolve(&unmade, x, counting(DIMS(0)), 0, NULL), CLD_ERROR_ARGUMENT, "empty");
}

static void parts_join(void **state) {
    cld_tensor *x = counting(DIMS(2, 2));
    cld_tensor *parts[] = {x, counting(DIMS(2, 0)), array_of(CLD_INT64, DIMS(2, 1), ITEMS(8, 9))};
    HOLDS(MADE(cld_tensor_concat, 3, parts, -1), CLD_INT64, DIMS(2, 3), ITEMS(0, 1, 8, 2, 3, 9));
    FAILS(cld_tensor_concat(&unmade, 3, parts, 0), CLD_ERROR_ARGUMENT,
          "(2, 2), and part 1 has (2, 0)");
    FAILS(cld_tensor_stack(&unmade, 3, parts, 1), CLD_ERROR_ARGUMENT, "(2, 0)");
    FAILS(cld_tensor_concat(&unmade, 0, parts, 0), CLD_ERROR_ARGUMENT, "at least one");
    parts[1] = MADE(cld_tensor_permute, x, NULL);
    HOLDS(MADE(cld_tensor_stack, 2, parts, -1), CLD_INT32, DIMS(2, 2, 2),
          ITEMS(0, 0, 1, 2, 2, 1, 3, 3));
    HOLDS(MADE(cld_tensor_repeat, x, 2, 0), CLD_INT32, DIMS(4, 2), ITEMS(0, 1, 0, 1, 2, 3, 2, 3));
    assert_int_equal(MADE(cld_tensor_repeat, x, 0, 1)->count, 0);
    assert_int_equal(MADE(cld_tensor_tile, x, DIMS(3, 1, 0))->shape[0], 3);
    FAILS(cld_tensor_repeat(&unmade, x, -1, 0), CLD_ERROR_ARGUMENT, "-1 times");
    FAILS(cld_tensor_tile(&unmade, x, DIMS(INT64_MAX)), CLD_ERROR_LIMIT, "too long");
}

static void many_parts_join_in_place_with_few_kernels(void **state) {
    enum {
        PARTS = 300
    };
    cld_tensor *parts[PARTS];
    double wanted[2 * PARTS];
    for (int i = 0; i < PARTS; i++) {
        parts[i] = array_of(CLD_INT32, DIMS(2), ITEMS(i, -i));
        wanted[i] = i;
        wanted[PARTS + i] = -i;
    }
    const cld_context_stats before = current_stats();
    HOLDS(MADE(cld_tensor_stack, PARTS, parts, 1), CLD_INT32, DIMS(2, PARTS), CLD_COUNT(wanted),
          wanted);
    assert_in_range(current_stats().compilations - before.compilations, 0, 3);
    assert_in_range(current_stats().launches - before.launches, 0, PARTS + 1);
}

static cld_tensor *by_row(cld_reduction reduction, cld_tensor *x) {
    return MADE(cld_tensor_reduce, reduction, x, AXES(-1), false);
}

static void reductions_follow_numpy(void **state) {
    cld_tensor *x = array_of(CLD_INT32, DIMS(2, 4), ITEMS(2e9, 2e9, 1, 1, 0, -3, 7, -3));
    HOLDS(by_row(CLD_REDUCE_SUM, x), CLD_INT64, DIMS(2), ITEMS(4e9 + 2, 1));
    HOLDS(by_row(CLD_REDUCE_PROD, x), CLD_INT64, DIMS(2), ITEMS(4e18, 0));
    HOLDS(by_row(CLD_REDUCE_MIN, x), CLD_INT32, DIMS(2), ITEMS(1, -3));
    HOLDS(by_row(CLD_REDUCE_ARGMIN, x), CLD_INT64, DIMS(2), ITEMS(2, 1));
    HOLDS(by_row(CLD_REDUCE_ALL, x), CLD_BOOL, DIMS(2), ITEMS(1, 0));
    HOLDS(by_row(CLD_REDUCE_COUNT_NONZERO, x), CLD_INT64, DIMS(2), ITEMS(4, 3));
    assert_int_equal(by_row(CLD_REDUCE_MEAN, x)->dtype,
                     context->device.info.has_float64 ? CLD_FLOAT64 : CLD_FLOAT32);

    cld_tensor *cube = array_of(CLD_FLOAT32, DIMS(2, 2, 2), ITEMS(1, 2, 9, NAN, 5, 5, NAN, 0));
    HOLDS(MADE(cld_tensor_reduce, CLD_REDUCE_ARGMAX, cube, AXES(2, 0), true), CLD_INT64,
          DIMS(1, 2, 1), ITEMS(2, 1));

    cld_tensor *empty = counting(DIMS(2, 0));
    HOLDS(by_row(CLD_REDUCE_ALL, empty), CLD_BOOL, DIMS(2), ITEMS(1, 1));
    HOLDS(by_row(CLD_REDUCE_ANY, empty), CLD_BOOL, DIMS(2), ITEMS(0, 0));
    FAILS(cld_tensor_reduce(&unmade, CLD_REDUCE_ARGMAX, empty, 0, NULL, false), CLD_ERROR_ARGUMENT,
          "");
    FAILS(cld_tensor_reduce(&unmade, 77, x, 0, NULL, false), CLD_ERROR_ARGUMENT, "77");
}

static void variance_survives_a_large_mean(void **state) {
    cld_tensor *x = array_of(CLD_FLOAT32, DIMS(3), ITEMS(1e6 - 4, 1e6, 1e6 + 4));
    const double *spread = elements(MADE(cld_tensor_std, x, 0, NULL, false, 1));
    NEAR(spread[0], 4, 1e-6);
    HOLDS(MADE(cld_tensor_var, x, 0, NULL, true, 5), CLD_FLOAT32, DIMS(1), ITEMS(INFINITY));
}

static void differences_of_any_order(void **state) {
    cld_tensor *cubes = array_of(CLD_INT32, DIMS(5), ITEMS(0, 1, 8, 27, 64));
    HOLDS(MADE(cld_tensor_diff, cubes, 0, 2), CLD_INT32, DIMS(3), ITEMS(6, 12, 18));
    assert_int_equal(MADE(cld_tensor_diff, cubes, 0, INT64_MAX)->count, 0);
    FAILS(cld_tensor_diff(&unmade, cubes, 0, -1), CLD_ERROR_ARGUMENT, "order -1");
}

static void nothing_needs_doubles(void **state) {
    context->device.info.has_float64 = false;
    cld_tensor *made[] = {MADE(cld_tensor_linspace, context, CLD_DEFAULT_FLOAT, 1, 2, 2, true),
                          MADE(cld_tensor_arange, context, CLD_DEFAULT_FLOAT, 0.5, 2, 1),
                          MADE(cld_tensor_var, counting(DIMS(2, 2)), AXES(0), false, 1)};
    OK(cld_tensor_evaluate(3, made));
    HOLDS(made[0], CLD_FLOAT32, DIMS(2), ITEMS(1, 2));
    HOLDS(made[1], CLD_FLOAT32, DIMS(2), ITEMS(0.5, 1.5));
    HOLDS(made[2], CLD_FLOAT32, DIMS(2), ITEMS(2, 2));
}

static void expect_text(cld_tensor *tensor, const char *wanted) {
    char text[512];
    size_t length;
    OK(cld_tensor_print(text, sizeof text, &length, tensor));
    assert_string_equal(text, wanted);
    assert_int_equal(length, strlen(wanted));
}

static void printing_aligns_wraps_and_abridges(void **state) {
    expect_text(array_of(CLD_FLOAT32, DIMS(2, 2), ITEMS(0.1, NAN, -INFINITY, 16777215)),
                "[[     0.1      nan]\n [    -inf 16777215]]");
    expect_text(array_of(CLD_BOOL, DIMS(2, 1, 1), ITEMS(1, 0)), "[[[ True]]\n\n [[False]]]");
    expect_text(MADE(cld_tensor_create, context, CLD_UINT64, 0, NULL, &(uint64_t){UINT64_MAX}),
                "18446744073709551615");
    expect_text(MADE(cld_tensor_create, context, CLD_INT8, DIMS(1), &(int8_t){-128}), "[-128]");
    expect_text(counting(DIMS(3, 0)), "[]");
    expect_text(counting(DIMS(26)),
                "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n"
                " 24 25]");
    expect_text(counting(DIMS(7, 1000)), "[[   0    1    2 ...  997  998  999]\n"
                                         " [1000 1001 1002 ... 1997 1998 1999]\n"
                                         " [2000 2001 2002 ... 2997 2998 2999]\n"
                                         " ...\n"
                                         " [4000 4001 4002 ... 4997 4998 4999]\n"
                                         " [5000 5001 5002 ... 5997 5998 5999]\n"
                                         " [6000 6001 6002 ... 6997 6998 6999]]");
    char text[4];
    size_t length;
    OK(cld_tensor_print(NULL, 0, &length, counting(DIMS(3))));
    assert_int_equal(length, strlen("[0 1 2]"));
    OK(cld_tensor_print(text, sizeof text, NULL, counting(DIMS(3))));
    assert_string_equal(text, "[0 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TENSOR_TEST(ranges_have_numpys_values),
        TENSOR_TEST(diagonals_count_upward),
        TENSOR_TEST(shifts_and_pads_meet_each_border),
        TENSOR_TEST(convolutions_follow_their_definition),
        TENSOR_TEST(parts_join),
        TENSOR_TEST(many_parts_join_in_place_with_few_kernels),
        TENSOR_TEST(reductions_follow_numpy),
        TENSOR_TEST(variance_survives_a_large_mean),
        TENSOR_TEST(differences_of_any_order),
        TENSOR_TEST(nothing_needs_doubles),
        TENSOR_TEST(printing_aligns_wraps_and_abridges),
    };
    return RUN(tests);
}
