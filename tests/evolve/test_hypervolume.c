/* The hypervolume, against inclusion and exclusion. */
#include "support/support.h"

#include <cladist/math/rng.h>

enum {
    MOST = 11
};

static double volume_of(const double *points, int64_t count, int goals, const double *reference) {
    double volume;
    OK(cld_hypervolume(&volume, points, count, goals, reference, NULL));
    return volume;
}

static double by_inclusion_and_exclusion(const double *points, int count, int goals,
                                         const double *reference, const cld_direction *directions) {
    double volume = 0;
    for (unsigned subset = 1; subset < 1U << count; subset++) {
        double common = __builtin_popcount(subset) % 2 ? 1 : -1;
        for (int g = 0; g < goals; g++) {
            const double sign = directions[g] == CLD_MAXIMIZE ? -1 : 1;
            double side = INFINITY;
            for (int i = 0; i < count; i++)
                if (subset >> i & 1)
                    side = fmin(side, sign * (reference[g] - points[i * goals + g]));
            common *= fmax(side, 0);
        }
        volume += common;
    }
    return volume;
}

/* Small whole numbers make the sums exact, and give ties, copies and points outside. */
static void it_is_exact_for_any_goals_and_directions(void **state) {
    cld_rng rng = cld_rng_start(1, 0, 0, 0);
    int positive = 0;
    for (int trial = 0; trial < 640; trial++) {
        const int goals = 1 + trial % CLD_MAX_GOALS;
        const int count = (int)cld_rng_below(&rng, MOST + 1);
        double points[MOST * CLD_MAX_GOALS];
        double reference[CLD_MAX_GOALS];
        cld_direction directions[CLD_MAX_GOALS];
        for (int g = 0; g < goals; g++) {
            directions[g] = cld_rng_below(&rng, 2) ? CLD_MAXIMIZE : CLD_MINIMIZE;
            reference[g] = g - 3;
            for (int i = 0; i < count; i++) {
                const double lead = (double)cld_rng_below(&rng, 6) + (g == 0 ? -1 : 1);
                points[i * goals + g] =
                    reference[g] + (directions[g] == CLD_MAXIMIZE ? lead : -lead);
            }
        }
        double volume;
        OK(cld_hypervolume(&volume, points, count, goals, reference, directions));
        SAME(volume, by_inclusion_and_exclusion(points, count, goals, reference, directions));
        positive += volume > 0;
    }
    assert_true(positive > 500);
}

/* The whole points with a sum of `total` dominate every unit cell whose sum is at least that. */
static void a_large_front_of_three_goals_is_measured(void **state) {
    const int total = 500;
    double *points = doubles(3 * (int64_t)(total + 1) * (total + 2) / 2);
    int64_t count = 0;
    for (int x = total; x >= 0; x--)
        for (int y = 0; x + y <= total; y++)
            memcpy(points + 3 * count++, (double[]){x, y, total - x - y}, sizeof(double[3]));
    const double side = total + 1;
    SAME(volume_of(points, count, 3, (double[]){side, side, side}),
         side * side * side - total * side * (side + 1) / 6);
    free(points);
}

static void infinities_give_no_nan(void **state) {
    const double reference[] = {2, 2, 2, 2};
    SAME(volume_of((double[]){1, INFINITY, 1, 1}, 2, 2, reference), 1);
    SAME(volume_of((double[]){-INFINITY, 2, 1, 1}, 2, 2, reference), 1);
    SAME(volume_of((double[]){-INFINITY, 1, 1, 0}, 2, 2, reference), INFINITY);
    SAME(volume_of((double[]){0, -1e200, -1e200, 1, 1, -1e201, -1e201, 0}, 2, 4, reference),
         INFINITY);
    SAME(volume_of(NULL, 0, 4, reference), 0);
}

static void what_is_wrong_or_too_large_is_refused(void **state) {
    enum {
        COUNT = 1000
    };
    double volume;
    double ones[CLD_MAX_GOALS];
    double *points = doubles((int64_t)COUNT * CLD_MAX_GOALS);
    cld_rng rng = cld_rng_start(1, 0, 0, 0);
    for (int i = 0; i < COUNT * CLD_MAX_GOALS; i++) {
        points[i] = cld_rng_uniform_f64(&rng);
        ones[i % CLD_MAX_GOALS] = 1;
    }
    FAILS(cld_hypervolume(&volume, points, COUNT, CLD_MAX_GOALS, ones, NULL), CLD_ERROR_LIMIT,
          "1000 points with 16 goals");
    FAILS(cld_hypervolume(&volume, points, 1, 17, ones, NULL), CLD_ERROR_ARGUMENT, "17 goals");
    FAILS(cld_hypervolume(&volume, points, -1, 2, ones, NULL), CLD_ERROR_ARGUMENT, "-1");
    FAILS(cld_hypervolume(&volume, NULL, 1, 2, ones, NULL), CLD_ERROR_ARGUMENT, "NULL");
    FAILS(cld_hypervolume(&volume, points, 1, 2, (double[]){1, INFINITY}, NULL), CLD_ERROR_ARGUMENT,
          "goal 1 of the reference is inf");
    FAILS(cld_hypervolume(&volume, points, 1, 1, ones, &(cld_direction){(cld_direction)2}),
          CLD_ERROR_ARGUMENT, "direction 0");
    points[5] = NAN;
    FAILS(cld_hypervolume(&volume, points, 3, 2, ones, NULL), CLD_ERROR_ARGUMENT,
          "goal 1 of point 2 is NaN");
    free(points);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(it_is_exact_for_any_goals_and_directions),
                                       TEST(a_large_front_of_three_goals_is_measured),
                                       TEST(infinities_give_no_nan),
                                       TEST(what_is_wrong_or_too_large_is_refused)};
    return RUN(tests);
}
