/* A view is right if its elements lie at the right places of the storage, so no kernel runs. */
#include "support/arrays.h"

static int64_t place_of(const cld_tensor *view, int64_t position) {
    int64_t place = view->offset;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        place += position % view->shape[axis] * view->strides[axis];
        position /= view->shape[axis];
    }
    return place;
}

static void expect_places(const cld_tensor *view, const cld_tensor *base, int rank,
                          const int64_t *shape, int64_t count, const double *places) {
    assert_ptr_equal(view->storage, base->storage);
    assert_string_equal(CLD_SHAPE(view->rank, view->shape), CLD_SHAPE(rank, shape));
    assert_int_equal(view->count, count);
    for (int64_t i = 0; i < count; i++)
        assert_int_equal(place_of(view, i), (int64_t)places[i]);
}

static bool slice_holds(int64_t i, int64_t start, int64_t stop, int64_t step) {
    if (step > 0)
        return i >= start && i < stop && (i - cld_max(start, 0)) % step == 0;
    return i <= start && i > stop && (cld_min(start, 4) - i) % step == 0;
}

static void slices_follow_python(void **state) {
    const int64_t ends[] = {INT64_MIN, -7, -6, -5, -2, -1, 0, 1, 4, 5, 6, INT64_MAX};
    const int64_t steps[] = {INT64_MIN, -3, -1, 1, 2, INT64_MAX};
    const size_t n = CLD_COUNT(ends);
    cld_tensor *x = counting(DIMS(5));
    for (size_t c = 0; c < n * n * CLD_COUNT(steps); c++) {
        const int64_t start = ends[c % n];
        const int64_t stop = ends[c / n % n];
        const int64_t step = steps[c / n / n];
        double places[5];
        int64_t count = 0;
        for (int64_t k = 0; k < 5; k++) {
            const int64_t i = step > 0 ? k : 4 - k;
            if (slice_holds(i, start < 0 ? start + 5 : start, stop < 0 ? stop + 5 : stop, step))
                places[count++] = (double)i;
        }
        expect_places(MADE(cld_tensor_slice, x, -1, start, stop, step), x, 1, &count, count,
                      places);
    }
    FAILS(cld_tensor_slice(&unmade, x, 0, 0, 5, 0), CLD_ERROR_ARGUMENT, "step");
    FAILS(cld_tensor_slice(&unmade, x, 1, 0, 5, 1), CLD_ERROR_INDEX, "axis");
}

/* Whether any strides give the shape the elements of x: only those to the first neighbours can. */
static bool has_strides(const cld_tensor *x, const int64_t *shape) {
    const int64_t units[] = {shape[1] * shape[2], shape[2], 1};
    for (int64_t i = 0; i < x->count; i++) {
        int64_t place = x->offset;
        for (int axis = 0; axis < 3; axis++)
            place += i / units[axis] % shape[axis] * (place_of(x, units[axis]) - x->offset);
        if (place != place_of(x, i))
            return false;
    }
    return true;
}

static void reshape_is_a_view_whenever_one_exists(void **state) {
    cld_tensor *base = counting(DIMS(200));
    const int64_t strides[][4] = {{12, 12, 4, 1}, {1, 7, 2, 6},  {24, 0, 8, 2},
                                  {24, 1, 4, 1},  {15, 3, 5, 1}, {-12, 5, -4, -1},
                                  {12, 1, 4, -1}, {0, 0, 0, 1},  {0, 9, 0, 0}};
    int views = 0;
    int copies = 0;
    for (size_t s = 0; s < CLD_COUNT(strides); s++) {
        cld_tensor *x = MADE(cld_tensor_view, base, DIMS(2, 1, 3, 4), strides[s], 50);
        for (int64_t c = 0; c < x->count * x->count; c++) {
            const int64_t a = c / 24 + 1;
            const int64_t b = c % 24 + 1;
            if (24 % (a * b) != 0)
                continue;
            cld_tensor *y = MADE(cld_tensor_reshape, x, DIMS(a, -1, b), CLD_COPY_IF_NEEDED);
            assert_int_equal(y->shape[1], 24 / (a * b));
            const bool shares = y->storage == x->storage;
            assert_int_equal(shares, has_strides(x, y->shape));
            for (int64_t i = 0; shares && i < 24; i++)
                assert_int_equal(place_of(y, i), place_of(x, i));
            views += shares;
            copies += !shares;
        }
    }
    assert_true(views > 50 && copies > 50);
}

static void reshape_copies_as_asked(void **state) {
    cld_tensor *x = counting(DIMS(2, 3));
    cld_tensor *turned = MADE(cld_tensor_permute, x, NULL);
    HOLDS(MADE(cld_tensor_reshape, turned, DIMS(-1), CLD_COPY_IF_NEEDED), CLD_INT32, DIMS(6),
          ITEMS(0, 3, 1, 4, 2, 5));
    assert_ptr_not_equal(MADE(cld_tensor_reshape, x, DIMS(6), CLD_COPY_ALWAYS)->storage,
                         x->storage);
    FAILS(cld_tensor_reshape(&unmade, turned, DIMS(6), CLD_COPY_NEVER), CLD_ERROR_ARGUMENT,
          "without a copy");
    FAILS(cld_tensor_reshape(&unmade, x, DIMS(4, -1), 0), CLD_ERROR_ARGUMENT,
          "(2, 3), of 6 elements, to (4, -1)");
    FAILS(cld_tensor_reshape(&unmade, x, DIMS(-1, -1), 0), CLD_ERROR_ARGUMENT, "only one");
    FAILS(cld_tensor_reshape(&unmade, x, DIMS(INT64_MAX, INT64_MAX), 0), CLD_ERROR_LIMIT, "");
    cld_tensor *empty = counting(DIMS(0, 3));
    assert_int_equal(MADE(cld_tensor_reshape, empty, DIMS(5, -1), CLD_COPY_NEVER)->shape[1], 0);
    FAILS(cld_tensor_reshape(&unmade, empty, DIMS(0, -1), 0), CLD_ERROR_ARGUMENT, "anything");
}

static void axes_move(void **state) {
    cld_tensor *x = counting(DIMS(2, 1, 3));
    expect_places(MADE(cld_tensor_permute, x, INTS(-1, 0, 1)), x, DIMS(3, 2, 1),
                  ITEMS(0, 3, 1, 4, 2, 5));
    expect_places(MADE(cld_tensor_move_axes, x, AXES(0), INTS(-1)), x, DIMS(1, 3, 2),
                  ITEMS(0, 3, 1, 4, 2, 5));
    expect_places(MADE(cld_tensor_move_axes, x, AXES(2, 1), INTS(1, 0)), x, DIMS(1, 3, 2),
                  ITEMS(0, 3, 1, 4, 2, 5));
    expect_places(MADE(cld_tensor_squeeze, x, 0, NULL), x, DIMS(2, 3), ITEMS(0, 1, 2, 3, 4, 5));
    expect_places(MADE(cld_tensor_expand, x, -1), x, DIMS(2, 1, 3, 1), ITEMS(0, 1, 2, 3, 4, 5));
    expect_places(MADE(cld_tensor_flip, x, AXES(-1)), x, DIMS(2, 1, 3), ITEMS(2, 1, 0, 5, 4, 3));
    expect_places(MADE(cld_tensor_flip, x, 0, NULL), x, DIMS(2, 1, 3), ITEMS(5, 4, 3, 2, 1, 0));
    cld_tensor *column = MADE(cld_tensor_select, x, 2, -2);
    expect_places(MADE(cld_tensor_broadcast, column, DIMS(1, 2, 2)), x, DIMS(1, 2, 2),
                  ITEMS(1, 1, 4, 4));

    cld_tensor *parts[3];
    FAILS(cld_tensor_unstack(parts, 3, x, 0), CLD_ERROR_ARGUMENT, "3 views");
    OK(cld_tensor_unstack(parts, 3, x, -1));
    for (int i = 0; i < 3; i++) {
        expect_places(parts[i], x, DIMS(2, 1), ITEMS(i, i + 3));
        cld_tensor_release(parts[i]);
    }

    FAILS(cld_tensor_permute(&unmade, x, INTS(0, 1, -2)), CLD_ERROR_ARGUMENT, "axis");
    FAILS(cld_tensor_select(&unmade, x, 0, 2), CLD_ERROR_INDEX, "2");
    FAILS(cld_tensor_squeeze(&unmade, x, AXES(0)), CLD_ERROR_ARGUMENT, "not 1");
    FAILS(cld_tensor_broadcast(&unmade, x, DIMS(2, 3)), CLD_ERROR_ARGUMENT, "(2, 1, 3) to (2, 3)");
    FAILS(cld_tensor_expand(&unmade, counting(DIMS(1, 1, 1, 1, 1, 1, 1, 1)), 0), CLD_ERROR_ARGUMENT,
          "8 axes");
}

static void unused_strides_cannot_overflow(void **state) {
    cld_tensor *base = counting(DIMS(2));
    cld_tensor *x = MADE(cld_tensor_view, base, DIMS(1, 2), LIST(INT64_MIN, 1), 0);
    expect_places(MADE(cld_tensor_flip, x, 0, NULL), base, DIMS(1, 2), ITEMS(1, 0));
    cld_tensor *empty = MADE(cld_tensor_view, base, DIMS(0, 9), LIST(1, INT64_MAX), 0);
    assert_int_equal(MADE(cld_tensor_slice, empty, 1, 8, 0, -3)->shape[1], 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TENSOR_TEST(slices_follow_python),
        TENSOR_TEST(reshape_is_a_view_whenever_one_exists),
        TENSOR_TEST(reshape_copies_as_asked),
        TENSOR_TEST(axes_move),
        TENSOR_TEST(unused_strides_cannot_overflow),
    };
    return RUN(tests);
}
