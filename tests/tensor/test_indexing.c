/* Each operand counts up from 0, so an element is its own row-major position. */
#include "support/arrays.h"

#define SLICE(from, to, by)                                                                        \
    { .kind = CLD_SUBSCRIPT_SLICE, .start = (from), .stop = (to), .step = (by) }
#define ALL SLICE(0, INT64_MAX, 1)
#define AT(index)                                                                                  \
    { .kind = CLD_SUBSCRIPT_INTEGER, .start = (index) }
#define BY(indices)                                                                                \
    { .kind = CLD_SUBSCRIPT_TENSOR, .tensor = (indices) }
#define NEW_AXIS                                                                                   \
    { .kind = CLD_SUBSCRIPT_NEW_AXIS }
#define REST                                                                                       \
    { .kind = CLD_SUBSCRIPT_ELLIPSIS }
#define KEY(...)                                                                                   \
    (int)CLD_COUNT(((const cld_subscript[]){__VA_ARGS__})), ((const cld_subscript[]){__VA_ARGS__})

static cld_tensor *vector(cld_dtype dtype, int64_t count, const double *items) {
    return array_of(dtype, 1, &count, count, items);
}

static void expect_shape(const cld_tensor *tensor, const char *shape) {
    assert_string_equal(CLD_SHAPE(tensor->rank, tensor->shape), shape);
}

static void basic_subscripts_make_views(void **state) {
    cld_tensor *x = counting(DIMS(2, 3, 4));
    cld_tensor *view = MADE(cld_tensor_index, x, KEY(AT(-1), NEW_AXIS, REST, SLICE(3, 0, -2)));
    HOLDS(view, CLD_INT32, DIMS(1, 3, 2), ITEMS(15, 13, 19, 17, 23, 21));
    assert_ptr_equal(view->storage, x->storage);
    assert_ptr_equal(MADE(cld_tensor_index, x, KEY(AT(0), AT(1), AT(2), REST))->storage,
                     x->storage);
    assert_ptr_not_equal(MADE(cld_tensor_index, x, KEY(AT(0), AT(1), AT(2)))->storage, x->storage);

    FAILS(cld_tensor_index(&unmade, x, KEY(ALL, AT(3))), CLD_ERROR_INDEX, "axis 1");
    FAILS(cld_tensor_index(&unmade, x, KEY(ALL, ALL, ALL, ALL)), CLD_ERROR_INDEX, "too many");
    FAILS(cld_tensor_index(&unmade, x, KEY(REST, REST)), CLD_ERROR_INDEX, "one ellipsis");
}

static void index_axes_stay_in_place_unless_parted(void **state) {
    cld_tensor *x = counting(DIMS(2, 3, 4));
    cld_tensor *pair = vector(CLD_INT64, ITEMS(-1, 0));
    cld_tensor *column = array_of(CLD_INT64, DIMS(3, 1), ITEMS(1, 2, 1));
    HOLDS(MADE(cld_tensor_index, x, KEY(SLICE(1, INT64_MIN, -1), BY(column), BY(pair))), CLD_INT32,
          DIMS(2, 3, 2), ITEMS(19, 16, 23, 20, 19, 16, 7, 4, 11, 8, 7, 4));
    HOLDS(MADE(cld_tensor_index, x, KEY(AT(1), ALL, BY(pair))), CLD_INT32, DIMS(2, 3),
          ITEMS(15, 19, 23, 12, 16, 20));
    expect_shape(MADE(cld_tensor_index, x, KEY(ALL, BY(column), AT(0))), "(2, 3, 1)");
    expect_shape(MADE(cld_tensor_index, x, KEY(ALL, BY(column), REST, AT(0))), "(3, 1, 2)");
    expect_shape(MADE(cld_tensor_index, x, KEY(ALL, BY(column), NEW_AXIS, AT(0))), "(3, 1, 2, 1)");
    expect_shape(
        MADE(cld_tensor_index, x, KEY(BY(counting(DIMS(0))), BY(vector(CLD_INT64, ITEMS(9))))),
        "(0, 4)");

    FAILS(cld_tensor_index(&unmade, x, KEY(BY(vector(CLD_INT64, ITEMS(0, -3))))), CLD_ERROR_INDEX,
          "axis 0");
    FAILS(cld_tensor_index(&unmade, x, KEY(BY(counting(DIMS(0))), BY(WHOLE(9)))), CLD_ERROR_INDEX,
          "9");
    FAILS(cld_tensor_index(&unmade, x, KEY(BY(pair), BY(counting(DIMS(3))))), CLD_ERROR_INDEX,
          "(3,)");
    FAILS(cld_tensor_index(&unmade, x, KEY(BY(vector(CLD_FLOAT32, ITEMS(0))))), CLD_ERROR_INDEX,
          "float32");
}

static void masks_pick_in_row_major_order(void **state) {
    cld_tensor *x = MADE(cld_tensor_permute, counting(DIMS(2, 3, 2)), NULL);
    cld_tensor *mask = array_of(CLD_BOOL, DIMS(3, 2), ITEMS(0, 1, 1, 0, 0, 1));
    HOLDS(MADE(cld_tensor_index, x, KEY(ALL, BY(mask))), CLD_INT32, DIMS(2, 3),
          ITEMS(6, 2, 10, 7, 3, 11));
    expect_shape(MADE(cld_tensor_index, x, KEY(ALL, BY(array_of(CLD_BOOL, 0, NULL, ITEMS(0))))),
                 "(2, 0, 3, 2)");
    FAILS(cld_tensor_index(&unmade, x, KEY(BY(mask))), CLD_ERROR_INDEX,
          "(3, 2) does not match shape (2, 3, 2)");
}

static void writes_go_through_views(void **state) {
    cld_tensor *base = counting(DIMS(6));
    cld_tensor *x = MADE(cld_tensor_flip, base, 0, NULL);
    cld_tensor *twice = vector(CLD_INT64, ITEMS(0, -1, 0));
    cld_tensor *values = array_of(CLD_INT32, DIMS(1, 3), ITEMS(10, 20, 30));
    OK(cld_tensor_put(x, KEY(BY(twice)), values));
    HOLDS(base, CLD_INT32, DIMS(6), ITEMS(20, 1, 2, 3, 4, 30));
    OK(cld_tensor_scatter_add(x, KEY(BY(twice)), values));
    HOLDS(base, CLD_INT32, DIMS(6), ITEMS(40, 1, 2, 3, 4, 70));
    OK(cld_tensor_put(x, KEY(BY(vector(CLD_BOOL, ITEMS(0, 1, 1, 0, 1, 0)))), values));
    OK(cld_tensor_scatter_add(base, KEY(SLICE(0, 3, 1)), values));
    HOLDS(base, CLD_INT32, DIMS(6), ITEMS(50, 50, 32, 20, 10, 70));

    FAILS(cld_tensor_put(x, KEY(BY(vector(CLD_INT64, ITEMS(0, 1, 6)))), values), CLD_ERROR_INDEX,
          "6");
    FAILS(cld_tensor_put(x, KEY(BY(twice)), counting(DIMS(2))), CLD_ERROR_ARGUMENT, "(2,) to (3,)");
    FAILS(cld_tensor_put(MADE(cld_tensor_broadcast, x, DIMS(2, 6)), KEY(AT(0)), WHOLE(1)),
          CLD_ERROR_ARGUMENT, "");
    HOLDS(base, CLD_INT32, DIMS(6), ITEMS(50, 50, 32, 20, 10, 70));
}

static cld_status mark(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    FAILS(cld_tensor_index(&unmade, inputs[0], KEY(ALL, BY(inputs[1]))), CLD_ERROR_STATE, "mask");
    OK(cld_tensor_put(inputs[0], KEY(ALL, BY(inputs[1])), inputs[2]));
    return cld_tensor_scatter_add(inputs[0], KEY(REST, BY(inputs[1])), inputs[2]);
}

static void a_masked_write_needs_no_values(void **state) {
    cld_tensor *inputs[] = {counting(DIMS(2, 3)), vector(CLD_BOOL, ITEMS(1, 0, 1)),
                            array_of(CLD_INT32, DIMS(2, 1), ITEMS(10, 20))};
    cld_capture *capture;
    OK(cld_capture_create(&capture, context, mark, NULL, 3, inputs, 0));
    OK(cld_capture_repeat(inputs, capture, 1));
    cld_capture_release(capture);
    HOLDS(inputs[0], CLD_INT32, DIMS(2, 3), ITEMS(20, 1, 20, 40, 4, 40));

    /* The integer and the mask are parted, so the values run along the last axis. */
    cld_tensor *x = counting(DIMS(1, 2, 3));
    OK(cld_tensor_put(x, KEY(AT(0), ALL, BY(inputs[1])), vector(CLD_INT32, ITEMS(-1, -2))));
    HOLDS(x, CLD_INT32, DIMS(1, 2, 3), ITEMS(-1, 1, -1, -2, 4, -2));
}

static void takes_follow_numpy(void **state) {
    cld_tensor *x = counting(DIMS(2, 3));
    cld_tensor *indices = array_of(CLD_INT64, DIMS(2, 2), ITEMS(2, 0, -2, 1));
    HOLDS(MADE(cld_tensor_take, x, indices, -1), CLD_INT32, DIMS(2, 2, 2),
          ITEMS(2, 0, 1, 1, 5, 3, 4, 4));
    HOLDS(MADE(cld_tensor_take_along, x, indices, 1), CLD_INT32, DIMS(2, 2), ITEMS(2, 0, 4, 4));
    FAILS(cld_tensor_take(&unmade, x, indices, 0), CLD_ERROR_INDEX, "axis 0");
    FAILS(cld_tensor_take_along(&unmade, x, indices, 0), CLD_ERROR_INDEX,
          "(2, 2) do not fit shape (2, 3)");
    FAILS(cld_tensor_take(&unmade, x, vector(CLD_BOOL, ITEMS(1)), 0), CLD_ERROR_TYPE, "bool");
}

static void elements_repeat_by_their_own_counts(void **state) {
    cld_tensor *x = counting(DIMS(3));
    HOLDS(MADE(cld_tensor_repeat_each, x, vector(CLD_INT64, ITEMS(2, 0, 3)), 0), CLD_INT32, DIMS(5),
          ITEMS(0, 0, 2, 2, 2));
    FAILS(cld_tensor_repeat_each(&unmade, x, vector(CLD_INT64, ITEMS(2, -1, 3)), 0),
          CLD_ERROR_ARGUMENT, "-1 times");
    FAILS(cld_tensor_repeat_each(&unmade, x, vector(CLD_INT64, ITEMS(9e18, 9e18, 5e17)), 0),
          CLD_ERROR_LIMIT, "too long");
    FAILS(cld_tensor_repeat_each(&unmade, x, counting(DIMS(2)), 0), CLD_ERROR_ARGUMENT, "(2,)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TENSOR_TEST(basic_subscripts_make_views),
        TENSOR_TEST(index_axes_stay_in_place_unless_parted),
        TENSOR_TEST(masks_pick_in_row_major_order),
        TENSOR_TEST(writes_go_through_views),
        TENSOR_TEST(a_masked_write_needs_no_values),
        TENSOR_TEST(takes_follow_numpy),
        TENSOR_TEST(elements_repeat_by_their_own_counts),
    };
    return RUN(tests);
}
