/* What only C reaches: the headers on the host, and the checks of the library's calls. */
#include "support/support.h"

#include <cladist/math/categorical.h>
#include <cladist/math/dirichlet.h>
#include <cladist/math/multivariate_normal.h>

/* The same bits pick the same place in both precisions. Plain floats would miss by thousands. */
static void a_million_weights_in_floats_invert_exactly(void **state) {
    enum {
        COUNT = 1000000
    };
    float *weights = cld_allocate(COUNT, sizeof *weights);
    for (int k = 0; k < COUNT; k++)
        weights[k] = 0.1F;
    for (uint32_t stream = 0; stream < 4; stream++) {
        cld_rng rng = cld_rng_start(1, stream, 0, 0);
        cld_rng same = rng;
        SAME(cld_categorical_rvs_f32(&rng, COUNT, weights),
             floor((double)cld_rng_u64(&same) * 0x1p-64 * COUNT));
    }
    free(weights);
}

static void densities_by_parameters(void **state) {
    const double weights[] = {1e-20, 0, 1};
    NEAR(cld_categorical_pmf(0, 3, weights), 1e-20, 1e-35);
    NEAR(cld_categorical_logpmf(2, 3, weights), -1e-20, 1e-35);
    SAME(cld_categorical_pmf(0.5, 3, weights) + cld_categorical_pmf(3, 3, weights), 0);
    assert_true(cld_categorical_logpmf(1, 3, weights) == -INFINITY);
    assert_true(isnan(cld_categorical_pmf(NAN, 3, weights)));

    /* 5! / (1! 2!) y z^2 */
    NEAR(cld_dirichlet_pdf_f32((float[]){0.25F, 0.25F, 0.5F}, 3, (float[]){1, 2, 3}), 3.75, 1e-5);
    float work[CLD_MULTIVARIATE_NORMAL_LENGTH(2)];
    NEAR(cld_multivariate_normal_pdf_f32((float[]){2, 2}, 2, (float[]){1, 1}, (float[]){2, 1, 1, 2},
                                         work),
         exp(-1.0 / 3) / (2 * M_PI * sqrt(3)), 1e-7);
}

static void invalid_parameters_give_nan(void **state) {
    const double bad[] = {1, -1};
    const double point[] = {0.5, 0.5};
    const double indefinite[] = {1, 2, 2, 1};
    double table[CLD_CATEGORICAL_LENGTH(2)];
    double x[2];
    cld_rng rng = cld_rng_start(1, 0, 0, 0);
    assert_true(isnan(cld_categorical_rvs(&rng, 2, bad)));
    assert_true(isnan(cld_categorical_rvs(&rng, 0, bad)));
    assert_int_equal(cld_categorical_prepare(table, 2, bad), 2);
    assert_true(isnan(cld_categorical_dist_rvs(table, &rng)));
    assert_true(isnan(cld_categorical_dist_ppf(table, 0.5)));

    assert_true(isnan(cld_dirichlet_logpdf(point, 2, bad)));
    cld_dirichlet_rvs(x, &rng, 2, bad);
    assert_true(isnan(x[0]) && isnan(x[1]));

    assert_true(isnan(cld_multivariate_normal_logpdf(point, 2, point, indefinite, table)));
    cld_multivariate_normal_rvs(x, &rng, 2, point, indefinite, table);
    assert_true(isnan(x[0]) && isnan(x[1]));
}

static void host_calls_check_their_arguments(void **state) {
    const double mean[] = {1, 2};
    const double cov[] = {4, 1, 1, 9};
    const cld_multivariate normal = CLD_MULTIVARIATE_NORMAL;
    double table[CLD_MULTIVARIATE_NORMAL_LENGTH(2)];
    double results[4];
    int64_t length;
    FAILS(cld_multivariate_get_length(&length, (cld_multivariate)3, 2), CLD_ERROR_ARGUMENT,
          "3 is not");
    FAILS(cld_multivariate_get_length(&length, normal, 40000), CLD_ERROR_LIMIT, "32768");
    FAILS(cld_multivariate_prepare(table, 8, normal, CLD_FLOAT64, 2, mean, cov), CLD_ERROR_ARGUMENT,
          "takes 96 bytes");
    FAILS(cld_multivariate_prepare(table, sizeof table, normal, CLD_FLOAT64, 2, mean, NULL),
          CLD_ERROR_ARGUMENT, "needs a covariance");
    OK(cld_multivariate_prepare(table, sizeof table, normal, CLD_FLOAT64, 2, mean, cov));

    OK(cld_multivariate_covariance(results, normal, table, CLD_FLOAT64));
    for (int i = 0; i < 4; i++)
        NEAR(results[i], cov[i], 1e-14);
    OK(cld_multivariate_compute(results, normal, table, CLD_MEAN, CLD_FLOAT64, 0, NULL));
    SAME(results[1], 2);
    FAILS(cld_multivariate_compute(results, normal, table, CLD_CDF, CLD_FLOAT64, 1, mean),
          CLD_ERROR_ARGUMENT, "has only CLD_PDF");
    FAILS(cld_multivariate_compute(results, normal, table, CLD_PDF, CLD_FLOAT64, 1, NULL),
          CLD_ERROR_ARGUMENT, "NULL");
    FAILS(cld_multivariate_draw(results, CLD_DIRICHLET, table, 1, CLD_FLOAT64, 1),
          CLD_ERROR_ARGUMENT, "a table of its own");
    FAILS(cld_multivariate_draw(results, normal, table, 1, CLD_INT32, 1), CLD_ERROR_TYPE, "FLOAT");
}

static void tensor_calls_check_their_shapes(void **state) {
    cld_tensor *vectors;
    cld_tensor *tables;
    cld_tensor *result;
    cld_generator *generator;
    OK(cld_generator_create(&generator, context, 1));
    OK(cld_tensor_create(&vectors, context, CLD_FLOAT32, 2, (int64_t[]){2, 3}, NULL));
    FAILS(cld_tensor_multivariate_prepare(&tables, CLD_MULTIVARIATE_NORMAL, CLD_FLOAT32, vectors,
                                          vectors),
          CLD_ERROR_ARGUMENT, "cov of shape (2, 3) does not fit");
    FAILS(cld_tensor_multivariate(&result, CLD_DIRICHLET, vectors, CLD_MEAN, NULL),
          CLD_ERROR_ARGUMENT, "holds no tables");
    OK(cld_tensor_multivariate_prepare(&tables, CLD_DIRICHLET, CLD_FLOAT32, vectors, NULL));
    FAILS(cld_tensor_multivariate(&result, CLD_DIRICHLET, tables, CLD_PDF, tables),
          CLD_ERROR_ARGUMENT, "a point has 3 coordinates");
    FAILS(cld_tensor_multivariate(&result, CLD_DIRICHLET, tables, CLD_PDF, NULL),
          CLD_ERROR_ARGUMENT, "needs points");
    FAILS(
        cld_tensor_multivariate_draw(&result, CLD_DIRICHLET, tables, generator, 1, (int64_t[]){3}),
        CLD_ERROR_ARGUMENT, "does not fit the size");
    cld_tensor_release(tables);
    cld_tensor_release(vectors);
    cld_generator_release(generator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_million_weights_in_floats_invert_exactly), TEST(densities_by_parameters),
        TEST(invalid_parameters_give_nan), TEST(host_calls_check_their_arguments),
        TEST(tensor_calls_check_their_shapes)};
    return RUN(tests);
}
