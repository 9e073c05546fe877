#include "dist/multivariate/call.h"
#include "runtime/error.h"

#include <cladist/math/categorical.h>

static int64_t length(int64_t count) {
    return CLD_CATEGORICAL_LENGTH(count);
}

static cld_status prepare(double *table, int count, const double *p, const double *matrix) {
    (void)matrix;
    const int bad = cld_categorical_prepare(table, count, p) - 1;
    CLD_CHECK(bad < count, CLD_ERROR_ARGUMENT, "categorical: p must hold a weight above 0");
    CLD_CHECK(bad < 0, CLD_ERROR_ARGUMENT,
              "categorical: p[%d] must be finite and at least 0, and is %g", bad, p[bad]);
    return CLD_OK;
}

/* As cld_categorical_dist_rvs(), but with no branch, which a processor could not foresee. */
static void draw(double *points, const cld_block *block, cld_host_stream *stream) {
    const uint64_t count = (uint64_t)cld_table_dimension(block->table);
    for (int i = 0; i < block->count; i++) {
        const cld_philox_block bits = cld_host_stream_next(&stream->rng);
        const uint64_t choice = (bits.word[0] * count + (bits.word[1] * count >> 32)) >> 32;
        const double *row = block->table + CLD_CATEGORICAL_ROW(choice);
        const bool is_rarer =
            bits.word[2] * 0x1p-32 + bits.word[3] * 0x1p-64 < row[CLD_CATEGORICAL_CHANCE];
        points[i] = row[is_rarer ? CLD_CATEGORICAL_RARER : CLD_CATEGORICAL_COMMONER];
    }
}

static cld_tensor *draw_tensor(cld_scope *scope, const cld_table_call *call) {
    cld_table_call draws = *call;
    draws.name = "rvs";
    return cld_table_call_step(scope, &draws);
}

const cld_table_family cld_categorical_family = {
    .kind = CLD_CATEGORICAL,
    .name = "categorical",
    .vector = "p",
    .max_dimension = CLD_TABLE_MAX_DIMENSION,
    .length = length,
    .prepare = prepare,
    .functions =
        {
            [CLD_PDF] = {"pmf", .of_number = cld_categorical_dist_pmf},
            [CLD_LOGPDF] = {"logpmf", .of_number = cld_categorical_dist_logpmf},
            [CLD_CDF] = {"cdf", .of_number = cld_categorical_dist_cdf},
            [CLD_SF] = {"sf", .of_number = cld_categorical_dist_sf},
            [CLD_LOGCDF] = {"logcdf", .of_number = cld_categorical_dist_logcdf},
            [CLD_LOGSF] = {"logsf", .of_number = cld_categorical_dist_logsf},
            [CLD_PPF] = {"ppf", .of_number = cld_categorical_dist_ppf},
            [CLD_ISF] = {"isf", .of_number = cld_categorical_dist_isf},
            [CLD_MEAN] = {"mean", .of_table = cld_categorical_dist_mean},
            [CLD_VARIANCE] = {"var", .of_table = cld_categorical_dist_var},
            [CLD_STD] = {"std", .of_table = cld_categorical_dist_std},
            [CLD_SKEWNESS] = {"skewness", .of_table = cld_categorical_dist_skewness},
            [CLD_KURTOSIS] = {"kurtosis", .of_table = cld_categorical_dist_kurtosis},
            [CLD_SUPPORT_LOW] = {"support_low", .of_table = cld_categorical_dist_support_low},
            [CLD_SUPPORT_HIGH] = {"support_high", .of_table = cld_categorical_dist_support_high},
        },
    .draw = draw,
    .draw_tensor = draw_tensor,
};
