#include "dist/multivariate/call.h"
#include "runtime/error.h"

#include <cladist/math/multivariate_normal.h>

enum {
    MAX_DIMENSION = 1 << 15 /* keeps a place in the matrix within an int */
};

static int64_t length(int64_t dimension) {
    return CLD_MULTIVARIATE_NORMAL_LENGTH(dimension);
}

static cld_status prepare(double *table, int dimension, const double *mean, const double *cov) {
    const int bad = cld_multivariate_normal_prepare(table, dimension, mean, cov) - 1;
    if (bad < 0)
        return CLD_OK;
    CLD_CHECK(bad >= dimension, CLD_ERROR_ARGUMENT,
              "multivariate_normal: mean[%d] must be finite, and is %g", bad, mean[bad]);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the caller has checked the dimension
    const int i = bad / dimension - 1;
    const int j = bad % dimension;
    const double entry = cov[i * dimension + j];
    CLD_CHECK(isfinite(entry), CLD_ERROR_ARGUMENT,
              "multivariate_normal: cov[%d, %d] must be finite, and is %g", i, j, entry);
    CLD_CHECK(i == j, CLD_ERROR_ARGUMENT,
              "multivariate_normal: cov is not symmetric: cov[%d, %d] is %.9g and cov[%d, %d] is "
              "%.9g",
              i, j, entry, j, i, cov[j * dimension + i]);
    CLD_CHECK(entry > 0, CLD_ERROR_ARGUMENT,
              "multivariate_normal: cov is not positive definite: the variance cov[%d, %d] is %g",
              i, i, entry);
    return CLD_FAIL(CLD_ERROR_ARGUMENT,
                    "multivariate_normal: cov is not positive definite: its first %d rows and "
                    "columns are singular or indefinite",
                    i + 1);
}

static cld_tensor *draw_tensor(cld_scope *scope, const cld_table_call *call) {
    cld_table_call draws = *call;
    draws.name = "coordinate";
    draws.generator = NULL;
    draws.vectors = CLD_MAKE(scope, cld_tensor_normal, call->generator, call->tables->dtype,
                             call->shape.rank, call->shape.lengths);
    return cld_table_call_step(scope, &draws);
}

const cld_table_family cld_multivariate_normal_family = {
    .kind = CLD_MULTIVARIATE_NORMAL,
    .name = "multivariate_normal",
    .vector = "mean",
    .matrix = "cov",
    .max_dimension = MAX_DIMENSION,
    .length = length,
    .prepare = prepare,
    .functions =
        {
            [CLD_PDF] = {"pdf", .of_vectors = cld_normal_block_logpdf},
            [CLD_LOGPDF] = {"logpdf", .of_vectors = cld_normal_block_logpdf},
            [CLD_MEAN] = {"mean", .of_index = cld_multivariate_normal_dist_mean},
            [CLD_VARIANCE] = {"var", .of_index = cld_multivariate_normal_dist_var},
        },
    .covariance = cld_multivariate_normal_dist_cov,
    .draw = cld_normal_block_draw,
    .needs_room = true,
    .draw_tensor = draw_tensor,
};
