/* Any finite values fit an axis, whose labels say what their ticks are. */
#include "support/support.h"

#include "watch/axis.h"

#include <float.h>

static const double SIZES[] = {0,     DBL_TRUE_MIN,    DBL_MIN,   1e-300, 3e-17, 0.1,    0.3,
                               1,     1 + DBL_EPSILON, 1 + 1e-11, 7,      101,   999999, 1e15,
                               2e300, DBL_MAX};

static double signed_size(size_t index) {
    return index % 2 ? -SIZES[index / 2] : SIZES[index / 2];
}

static void expect_sound(const cld_axis *axis, double low, double high) {
    assert_true(cld_axis_place(axis, low) > 0);
    assert_true(cld_axis_place(axis, low) <= cld_axis_place(axis, high));
    assert_true(cld_axis_place(axis, high) < 1);
    assert_in_range(axis->tick_count, 1, CLD_MAX_TICKS - 1);
    double before = -1;
    for (int i = 0; i < axis->tick_count; i++) {
        const double place = cld_axis_place(axis, axis->ticks[i].value);
        assert_true(place > before + 0.05);
        NEAR(cld_axis_place(axis, strtod(axis->ticks[i].label, NULL)), place, 1e-3);
        before = place;
    }
}

static void any_two_values_fit(void **state) {
    for (size_t a = 0; a < 2 * CLD_COUNT(SIZES); a++) {
        for (size_t b = 0; b <= a; b++) {
            cld_range range = CLD_EMPTY_RANGE;
            const double values[] = {signed_size(a), NAN, signed_size(b), -INFINITY};
            for (size_t i = 0; i < CLD_COUNT(values); i++)
                cld_range_add(&range, values[i]);
            const cld_axis axes[] = {cld_linear_axis(range, 5, 0), cld_fitting_axis(range, 7)};
            for (size_t i = 0; i < CLD_COUNT(axes); i++)
                expect_sound(&axes[i], fmin(values[0], values[2]), fmax(values[0], values[2]));
        }
    }
}

static void a_log_axis_holds_zero_and_both_signs(void **state) {
    const cld_axis axis = cld_fitting_axis((cld_range){-20, 2e4, 1e-9}, 7);
    const char *const labels[] = {"-10", "0", "10", "100", "1000", "1e4"};
    assert_int_equal(axis.tick_count, CLD_COUNT(labels));
    for (int i = 0; i < axis.tick_count; i++)
        assert_string_equal(axis.ticks[i].label, labels[i]);
    NEAR(cld_axis_place(&axis, 5), (cld_axis_place(&axis, 0) + cld_axis_place(&axis, 10)) / 2,
         1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_two_values_fit),
                                       cmocka_unit_test(a_log_axis_holds_zero_and_both_signs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
