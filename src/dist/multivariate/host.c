/* Tables, and arrays of results from them, on the host. */
#include "dist/multivariate/arrays.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/math/parts/table.h>

#include <float.h>
#include <inttypes.h>

static cld_status check_dtype(const cld_table_family *family, cld_dtype dtype) {
    CLD_CHECK(cld_dtype_is_float(dtype), CLD_ERROR_TYPE,
              "%s: the type on the host must be CLD_FLOAT64 or CLD_FLOAT32", family->name);
    return CLD_OK;
}

static cld_status round_table(float *rounded, const cld_table_family *family, const double *table,
                              int64_t length) {
    for (int64_t i = 0; i < length; i++) {
        CLD_CHECK(fabs(table[i]) <= FLT_MAX, CLD_ERROR_ARGUMENT,
                  "%s: the parameters lead to %g, which float32 cannot hold: use float64",
                  family->name, table[i]);
        rounded[i] = (float)table[i];
    }
    return family->check_float32 != NULL ? family->check_float32(table) : CLD_OK;
}

cld_status cld_multivariate_prepare(void *table, size_t bytes, cld_multivariate family,
                                    cld_dtype dtype, int64_t dimension, const double *vector,
                                    const double *matrix) {
    const cld_table_family *found;
    CLD_TRY(cld_table_family_find(&found, family));
    CLD_TRY(cld_table_family_check_parameters(found, dimension, matrix != NULL));
    CLD_TRY(check_dtype(found, dtype));
    CLD_CHECK_GIVEN(table);
    CLD_CHECK_GIVEN(vector);
    const int64_t length = found->length(dimension);
    CLD_CHECK(bytes == (size_t)cld_dtype_bytes(dtype, length), CLD_ERROR_ARGUMENT,
              "%s: the table takes %" PRId64 " bytes, not %zu", found->name,
              cld_dtype_bytes(dtype, length), bytes);
    if (dtype == CLD_FLOAT64)
        return found->prepare(table, (int)dimension, vector, matrix);

    double *wide = cld_allocate(length, sizeof *wide);
    CLD_CHECK_ALLOCATED(wide);
    cld_status status = found->prepare(wide, (int)dimension, vector, matrix);
    if (status == CLD_OK)
        status = round_table(table, found, wide, length);
    free(wide);
    return status;
}

/* Checks what all calls on a table share, and finds how many numbers a point has. */
static cld_status open_table(const cld_table_family **found, int *width, cld_multivariate family,
                             const double *table, cld_dtype dtype) {
    CLD_TRY(cld_table_family_find(found, family));
    CLD_TRY(check_dtype(*found, dtype));
    CLD_CHECK(table != NULL && table[CLD_TABLE_KIND] == (double)family, CLD_ERROR_ARGUMENT,
              "%s needs a table of its own, prepared in CLD_FLOAT64", (*found)->name);
    *width = cld_table_family_has_vectors(*found) ? cld_table_dimension(table) : 1;
    return CLD_OK;
}

static cld_status check_count(const cld_table_family *family, int64_t count, bool has_arrays) {
    CLD_CHECK(count >= 0, CLD_ERROR_ARGUMENT, "%s: the count is %" PRId64, family->name, count);
    CLD_CHECK(count == 0 || has_arrays, CLD_ERROR_ARGUMENT, "%s: an array is NULL", family->name);
    return CLD_OK;
}

cld_status cld_multivariate_compute(void *results, cld_multivariate family, const double *table,
                                    cld_quantity quantity, cld_dtype dtype, int64_t count,
                                    const void *points) {
    const cld_table_family *found;
    const cld_table_function *function;
    int width;
    CLD_TRY(open_table(&found, &width, family, table, dtype));
    CLD_TRY(cld_table_family_function(&function, found, quantity));
    if (function->of_table != NULL || function->of_index != NULL) {
        CLD_CHECK_GIVEN(results);
        for (int i = 0; i < width; i++)
            cld_dtype_store(dtype, results, i,
                            function->of_table != NULL ? function->of_table(table)
                                                       : function->of_index(table, i));
        return CLD_OK;
    }

    CLD_TRY(check_count(found, count, results != NULL && points != NULL));
    return cld_table_array_fill(&(cld_table_array){.family = found,
                                                   .table = table,
                                                   .width = width,
                                                   .dtype = dtype,
                                                   .count = count,
                                                   .results = results,
                                                   .points = points,
                                                   .quantity = quantity});
}

cld_status cld_multivariate_covariance(void *results, cld_multivariate family, const double *table,
                                       cld_dtype dtype) {
    const cld_table_family *found;
    int width;
    CLD_TRY(open_table(&found, &width, family, table, dtype));
    CLD_TRY(cld_table_family_check_covariance(found));
    CLD_CHECK_GIVEN(results);
    for (int i = 0; i < width; i++)
        for (int j = 0; j < width; j++)
            cld_dtype_store(dtype, results, (int64_t)i * width + j, found->covariance(table, i, j));
    return CLD_OK;
}

cld_status cld_multivariate_draw(void *results, cld_multivariate family, const double *table,
                                 uint64_t seed, cld_dtype dtype, int64_t count) {
    const cld_table_family *found;
    int width;
    CLD_TRY(open_table(&found, &width, family, table, dtype));
    CLD_TRY(check_count(found, count, results != NULL));
    return cld_table_array_fill(&(cld_table_array){.family = found,
                                                   .table = table,
                                                   .width = width,
                                                   .dtype = dtype,
                                                   .count = count,
                                                   .results = results,
                                                   .seed = seed});
}
