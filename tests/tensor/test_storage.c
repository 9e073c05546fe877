#include "support/support.h"

#define LIST(...) ((const int64_t[]){__VA_ARGS__})

static cld_tensor *two_by_three(void) {
    cld_tensor *tensor;
    OK(cld_tensor_create(&tensor, context, CLD_INT16, 2, LIST(2, 3),
                         (const int16_t[]){0, 1, 2, 3, 4, 5}));
    return tensor;
}

static void expect_elements(cld_tensor *tensor, const int16_t *wanted, size_t count) {
    int16_t got[8];
    OK(cld_tensor_read(got, count * sizeof *got, tensor));
    assert_memory_equal(got, wanted, count * sizeof *got);
}

static void every_dtype_comes_back_and_starts_as_zeros(void **state) {
    const unsigned char zeros[24] = {0};
    const unsigned char bytes[24] = {1, 0, 1, 200, 7, 255, 128, 9, 3, 1,
                                     4, 1, 5, 9,   2, 6,   5,   3, 5, 8};
    for (cld_dtype dtype = CLD_BOOL; dtype <= CLD_FLOAT64; dtype++) {
        const size_t size = 3 * cld_dtype_size(dtype);
        unsigned char got[24];
        cld_tensor *tensor;
        OK(cld_tensor_create(&tensor, context, dtype, 1, LIST(3), NULL));
        OK(cld_tensor_read(got, size, tensor));
        assert_memory_equal(got, zeros, size);
        OK(cld_tensor_write(tensor, bytes, size));
        OK(cld_tensor_read(got, size, tensor));
        assert_memory_equal(got, bytes, size);
        assert_int_equal(cld_tensor_dtype(tensor), dtype);
        cld_tensor_release(tensor);
    }
    assert_string_equal(cld_dtype_name(CLD_UINT16), "uint16");
}

static void views_transpose_reverse_and_broadcast(void **state) {
    cld_tensor *base = two_by_three();
    cld_tensor *views[4];
    OK(cld_tensor_view(&views[0], base, 2, LIST(3, 2), LIST(1, 3), 0));
    OK(cld_tensor_view(&views[1], base, 1, LIST(3), LIST(-2), 5));
    OK(cld_tensor_view(&views[2], base, 2, LIST(2, 2), LIST(0, 1), 3));
    OK(cld_tensor_view(&views[3], base, 0, NULL, NULL, 4));
    cld_tensor_release(base);
    expect_elements(views[0], (const int16_t[]){0, 3, 1, 4, 2, 5}, 6);
    expect_elements(views[1], (const int16_t[]){5, 3, 1}, 3);
    expect_elements(views[2], (const int16_t[]){3, 4, 3, 4}, 4);
    expect_elements(views[3], (const int16_t[]){4}, 1);

    OK(cld_tensor_write(views[1], (const int16_t[]){50, 30, 10}, 3 * sizeof(int16_t)));
    expect_elements(views[0], (const int16_t[]){0, 30, 10, 4, 2, 50}, 6);
    assert_int_equal(cld_tensor_rank(views[0]), 2);
    assert_int_equal(cld_tensor_shape(views[0])[0], 3);
    assert_int_equal(cld_tensor_strides(views[1])[0], -2);
    assert_int_equal(cld_tensor_offset(views[1]), 5);
    for (int i = 0; i < 4; i++)
        cld_tensor_release(views[i]);
}

static void an_empty_tensor_works(void **state) {
    cld_tensor *tensor;
    OK(cld_tensor_create(&tensor, context, CLD_DEFAULT_FLOAT, 3, LIST(4, 0, 2), NULL));
    assert_int_equal(cld_tensor_count(tensor), 0);
    OK(cld_tensor_read(NULL, 0, tensor));
    cld_tensor_release(tensor);
}

static void bad_shapes_and_sizes_are_refused(void **state) {
    cld_tensor *base = two_by_three();
    cld_tensor *t;
    int16_t values[8];
    FAILS(cld_tensor_read(values, sizeof values, base), CLD_ERROR_ARGUMENT, "holds 12 bytes");
    FAILS(cld_tensor_view(&t, base, 1, LIST(4), LIST(2), 0), CLD_ERROR_ARGUMENT, "outside");
    FAILS(cld_tensor_view(&t, base, 1, LIST(2), LIST(-1), 0), CLD_ERROR_ARGUMENT, "outside");
    FAILS(cld_tensor_view(&t, base, 1, LIST(5), LIST(INT64_MAX), 0), CLD_ERROR_ARGUMENT, "outside");
    FAILS(cld_tensor_create(&t, context, CLD_INT8, 9, LIST(1), NULL), CLD_ERROR_ARGUMENT, "rank 9");
    FAILS(cld_tensor_create(&t, context, CLD_INT8, 1, LIST(-1), NULL), CLD_ERROR_ARGUMENT,
          "negative");
    FAILS(cld_tensor_create(&t, context, 99, 0, NULL, NULL), CLD_ERROR_ARGUMENT, "cld_dtype");
    FAILS(cld_tensor_create(&t, context, CLD_INT8, 2, LIST(INT64_MAX, 2), NULL), CLD_ERROR_LIMIT,
          "2^56");
    FAILS(cld_tensor_create(&t, context, CLD_INT8, 1, LIST(INT64_C(1) << 50), NULL),
          CLD_ERROR_MEMORY, "GiB");
    assert_null(t);
    cld_tensor_release(base);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_dtype_comes_back_and_starts_as_zeros),
                                       TEST(views_transpose_reverse_and_broadcast),
                                       TEST(an_empty_tensor_works),
                                       TEST(bad_shapes_and_sizes_are_refused)};
    return RUN(tests);
}
