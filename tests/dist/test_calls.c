/* The library's calls, beside the headers that they are made of. */
#include "support/support.h"

#include <cladist/math/all.h>

static const cld_distribution *named(const char *name) {
    const cld_distribution *found;
    OK(cld_distribution_find(&found, name));
    return found;
}

static void a_header_needs_no_library(void **state) {
    NEAR(cld_expon_cdf(3, 1, 2), 1 - exp(-1), 1e-16);
    NEAR(cld_expon_isf_f32(0.25F, 1, 2), 1 + 2 * log(4), 5e-7);
    const cld_geom_dist geom = cld_geom_prepare(0.25, 10);
    NEAR(cld_geom_dist_pmf(&geom, 13), 0.75 * 0.75 * 0.25, 1e-16);
    SAME(cld_geom_dist_mean(&geom), 14);
    SAME(cld_geom_dist_support_low(&geom), 11);
    assert_int_equal(cld_triang_prepare(0.5, 0, -1).placement.invalid, 3);
    assert_true(isnan(cld_triang_std(1.5, 0, 1)));
}

static void a_float32_uniform_is_never_0_or_1(void **state) {
    assert_true(cld_unit_of_word_f32(0) > 0 && cld_unit_of_word_f32(UINT32_MAX) < 1);
}

static void an_object_is_the_headers(void **state) {
    const cld_gamma_dist wide = cld_gamma_prepare(2.5, 1, 3);
    const cld_gamma_dist_f32 narrow = cld_gamma_prepare_f32(2.5F, 1, 3);
    cld_gamma_dist made;
    cld_gamma_dist_f32 made_narrow;
    const double parameters[] = {2.5, 1, 3};
    OK(cld_distribution_prepare(&made, sizeof made, named("gamma"), CLD_FLOAT64, parameters));
    OK(cld_distribution_prepare(&made_narrow, sizeof made_narrow, named("gamma"), CLD_FLOAT32,
                                parameters));
    assert_memory_equal(&made, &wide, sizeof wide);
    assert_memory_equal(&made_narrow, &narrow, sizeof narrow);

    FAILS(cld_distribution_prepare(&made, sizeof made, named("gamma"), CLD_FLOAT64,
                                   (double[]){2.5, 1, -3}),
          CLD_ERROR_ARGUMENT, "gamma: scale is -3, but must be finite and above 0");
    FAILS(cld_distribution_prepare(&made_narrow, sizeof made_narrow, named("gamma"), CLD_FLOAT32,
                                   (double[]){1e-60, 0, 1}),
          CLD_ERROR_ARGUMENT, "a is 1e-60, but must be finite and above 0 in float32");
    FAILS(cld_distribution_prepare(&made, sizeof made, named("beta"), CLD_FLOAT64,
                                   (double[]){1, 1, 0, 1}),
          CLD_ERROR_ARGUMENT, "a cld_beta_dist has");
}

/* Long enough for threads, with parameters that change after runs of three. */
static void arrays_agree_with_single_values(void **state) {
    enum {
        COUNT = 40000
    };
    double *rates = doubles(COUNT), *results = doubles(COUNT);
    for (int i = 0; i < COUNT; i++)
        rates[i] = 1 + floor(i / 3.0);
    const double one = 1, zero = 0;
    const cld_column columns[] = {{&one, 0}, {&zero, 0}, {rates + COUNT - 1, -1}};
    OK(cld_distribution_compute(results, named("expon"), CLD_LOGSF, CLD_FLOAT64, COUNT, columns));
    for (int i = 0; i < COUNT; i++)
        NEAR(results[i] * rates[COUNT - 1 - i], -1, 1e-15);

    OK(cld_distribution_draw(results, named("expon"), 5, CLD_FLOAT64, COUNT, columns + 1));
    cld_rng rng = cld_rng_start(5, 0, 0, 0);
    for (uint32_t i = 0; i < COUNT; i++) {
        rng = i % 1024 == 0 ? cld_rng_start(5, i / 1024, 0, 0) : rng;
        SAME(results[i], cld_expon_rvs(&rng, 0, rates[COUNT - 1 - i]));
    }
    free(rates);
    free(results);
}

static void calls_check_their_arguments(void **state) {
    const cld_distribution *found, copy = *named("norm");
    double result;
    const cld_column columns[] = {{&result, 0}, {&result, 0}, {NULL, 0}};
    FAILS(cld_distribution_find(&found, "normal"), CLD_ERROR_ARGUMENT, "no distribution 'normal'");
    FAILS(cld_distribution_check(&copy, &result), CLD_ERROR_ARGUMENT, "must come from");
    FAILS(cld_distribution_compute(&result, named("norm"), CLD_PDF, CLD_FLOAT64, 1, columns),
          CLD_ERROR_ARGUMENT, "argument 2");
    FAILS(
        cld_distribution_compute(&result, named("norm"), (cld_quantity)15, CLD_FLOAT64, 1, columns),
        CLD_ERROR_ARGUMENT, "no cld_quantity");
    FAILS(cld_distribution_draw(&result, named("norm"), 1, CLD_INT64, 1, columns), CLD_ERROR_TYPE,
          "CLD_FLOAT32 or CLD_FLOAT64");
    FAILS(cld_distribution_draw(&result, named("norm"), 1, CLD_FLOAT64, -1, columns),
          CLD_ERROR_ARGUMENT, "the count is -1");
    assert_null(cld_distribution_at(42));

    cld_tensor *three, *made;
    cld_generator *generator;
    OK(cld_tensor_create(&three, context, CLD_FLOAT32, 1, (int64_t[]){3}, NULL));
    OK(cld_generator_create(&generator, context, 1));
    cld_tensor *const arguments[] = {three, three, NULL};
    FAILS(cld_tensor_distribution(&made, named("norm"), CLD_MEAN, CLD_INT32, arguments),
          CLD_ERROR_TYPE, "computes in floats");
    FAILS(cld_tensor_distribution(&made, named("norm"), CLD_PDF, CLD_FLOAT32, arguments),
          CLD_ERROR_ARGUMENT, "NULL");
    FAILS(
        cld_tensor_draw(&made, named("norm"), generator, CLD_FLOAT32, 1, (int64_t[]){4}, arguments),
        CLD_ERROR_ARGUMENT, "(3");
    cld_generator_release(generator);
    cld_tensor_release(three);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_header_needs_no_library), TEST(a_float32_uniform_is_never_0_or_1),
        TEST(an_object_is_the_headers), TEST(arrays_agree_with_single_values),
        TEST(calls_check_their_arguments)};
    return RUN(tests);
}
