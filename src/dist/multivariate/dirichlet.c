#include "dist/multivariate/call.h"
#include "runtime/error.h"

#include <cladist/math/dirichlet.h>

#include <float.h>

static int64_t length(int64_t dimension) {
    return CLD_DIRICHLET_LENGTH(dimension);
}

static cld_status prepare(double *table, int dimension, const double *alpha, const double *matrix) {
    (void)matrix;
    const int bad = cld_dirichlet_prepare(table, dimension, alpha) - 1;
    CLD_CHECK(bad < dimension, CLD_ERROR_ARGUMENT, "dirichlet: the sum of alpha must be finite");
    CLD_CHECK(bad < 0, CLD_ERROR_ARGUMENT,
              "dirichlet: alpha[%d] must be finite and above 0, and is %g", bad, alpha[bad]);
    return CLD_OK;
}

static cld_status check_float32(const double *table) {
    for (int i = 0; i < cld_table_dimension(table); i++)
        CLD_CHECK(table[CLD_DIRICHLET_ALPHA + i] >= FLT_MIN, CLD_ERROR_ARGUMENT,
                  "dirichlet: alpha[%d] is %g, which float32 cannot hold: use float64", i,
                  table[CLD_DIRICHLET_ALPHA + i]);
    return CLD_OK;
}

/* The steps of cld_dirichlet_dist_rvs(). The variates are stored, and so drawn only once. */
static cld_tensor *draw_tensor(cld_scope *scope, const cld_table_call *call) {
    cld_table_call step = *call;
    step.name = "variate";
    cld_tensor *variates = cld_table_call_step(scope, &step);

    step = (cld_table_call){.family = call->family,
                            .name = "top",
                            .tables = call->tables,
                            .dimension = call->dimension,
                            .vectors = variates,
                            .coordinate_axes = 1};
    cld_tensor *top = cld_table_call_step(scope, &step);
    step.name = "total";
    cld_tensor *total = cld_table_call_step(scope, &step);

    step.name = "share";
    step.vectors = NULL;
    step.values[0] = variates;
    step.values[1] = top;
    step.values[2] = total;
    return cld_table_call_step(scope, &step);
}

const cld_table_family cld_dirichlet_family = {
    .kind = CLD_DIRICHLET,
    .name = "dirichlet",
    .vector = "alpha",
    .max_dimension = CLD_TABLE_MAX_DIMENSION,
    .length = length,
    .prepare = prepare,
    .check_float32 = check_float32,
    .functions =
        {
            [CLD_PDF] = {"pdf", .of_vectors = cld_dirichlet_block_logpdf},
            [CLD_LOGPDF] = {"logpdf", .of_vectors = cld_dirichlet_block_logpdf},
            [CLD_MEAN] = {"mean", .of_index = cld_dirichlet_dist_mean},
            [CLD_VARIANCE] = {"var", .of_index = cld_dirichlet_dist_var},
        },
    .covariance = cld_dirichlet_dist_cov,
    .draw = cld_dirichlet_block_draw,
    .draw_tensor = draw_tensor,
};
