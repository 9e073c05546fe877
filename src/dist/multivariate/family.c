#include "dist/multivariate/family.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>

static const cld_table_family *const families[] = {
    [CLD_CATEGORICAL] = &cld_categorical_family,
    [CLD_MULTIVARIATE_NORMAL] = &cld_multivariate_normal_family,
    [CLD_DIRICHLET] = &cld_dirichlet_family,
};

cld_status cld_table_family_find(const cld_table_family **found, cld_multivariate family) {
    CLD_CHECK((size_t)family < CLD_COUNT(families), CLD_ERROR_ARGUMENT,
              "%d is not a cld_multivariate", (int)family);
    *found = families[family];
    return CLD_OK;
}

cld_status cld_table_family_function(const cld_table_function **function,
                                     const cld_table_family *family, cld_quantity quantity) {
    CLD_CHECK((size_t)quantity < CLD_QUANTITY_COUNT, CLD_ERROR_ARGUMENT, "%d is not a cld_quantity",
              (int)quantity);
    *function = &family->functions[quantity];
    CLD_CHECK((*function)->name != NULL, CLD_ERROR_ARGUMENT,
              "%s has only CLD_PDF, CLD_LOGPDF, CLD_MEAN and CLD_VARIANCE", family->name);
    return CLD_OK;
}

cld_status cld_table_family_check_covariance(const cld_table_family *family) {
    CLD_CHECK(family->covariance != NULL, CLD_ERROR_ARGUMENT,
              "%s has no covariance matrix: ask for CLD_VARIANCE", family->name);
    return CLD_OK;
}

static cld_status check_dimension(const cld_table_family *family, int64_t dimension) {
    CLD_CHECK(dimension >= 1 && dimension <= family->max_dimension,
              dimension < 1 ? CLD_ERROR_ARGUMENT : CLD_ERROR_LIMIT,
              "%s: %s must hold from 1 to %" PRId64 " numbers, not %" PRId64, family->name,
              family->vector, family->max_dimension, dimension);
    return CLD_OK;
}

cld_status cld_table_family_check_parameters(const cld_table_family *family, int64_t dimension,
                                             bool has_matrix) {
    CLD_CHECK(has_matrix == (family->matrix != NULL), CLD_ERROR_ARGUMENT, "%s %s covariance matrix",
              family->name, has_matrix ? "takes no" : "needs a");
    return check_dimension(family, dimension);
}

cld_status cld_multivariate_get_length(int64_t *length, cld_multivariate family,
                                       int64_t dimension) {
    CLD_CHECK_GIVEN(length);
    const cld_table_family *found;
    CLD_TRY(cld_table_family_find(&found, family));
    CLD_TRY(check_dimension(found, dimension));
    *length = found->length(dimension);
    return CLD_OK;
}
