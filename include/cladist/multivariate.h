/* Distributions whose parameters are arrays, on the host and over tensors. For single values, on
 * the host or in a kernel, include the distribution's own header from <cladist/math/>.
 *
 * Parameters are first prepared as a table: a flat array of reals, which can be copied to a device
 * or given to an objective as data. The dimension is the length of the first parameter. A point is
 * one number for the categorical distribution, and otherwise a vector of that length. */
#ifndef CLADIST_MULTIVARIATE_H
#define CLADIST_MULTIVARIATE_H

#include <cladist/distribution.h>

/* The distributions, with the parameters of each. */
typedef enum cld_multivariate {
    CLD_CATEGORICAL = 0,         /* up to 2^24 weights, of any positive sum */
    CLD_MULTIVARIATE_NORMAL = 1, /* a mean of up to 2^15 numbers, and a covariance matrix */
    CLD_DIRICHLET = 2            /* up to 2^24 concentrations */
} cld_multivariate;

/* How many reals the table holds. */
CLD_API cld_status cld_multivariate_get_length(int64_t *length, cld_multivariate family,
                                               int64_t dimension);

/* Fills a table of CLD_FLOAT64 or CLD_FLOAT32, computing in doubles. `bytes` must be exactly its
 * size. `matrix` is the row-major covariance of the normal distribution, and NULL for the others.
 * CLD_ERROR_ARGUMENT names the first invalid number. */
CLD_API cld_status cld_multivariate_prepare(void *table, size_t bytes, cld_multivariate family,
                                            cld_dtype dtype, int64_t dimension,
                                            const double *vector, const double *matrix);

/* The next three run on the host, with no device, from a table of CLD_FLOAT64. Points and results
 * are all CLD_FLOAT64 or all CLD_FLOAT32, which is computed in doubles and rounded. */

/* Gives a result for each of `count` points. A quantity that takes no point reads neither `count`
 * nor `points`, and gives a result for each coordinate. The categorical distribution has every
 * quantity, and the others CLD_PDF, CLD_LOGPDF, CLD_MEAN and CLD_VARIANCE. */
CLD_API cld_status cld_multivariate_compute(void *results, cld_multivariate family,
                                            const double *table, cld_quantity quantity,
                                            cld_dtype dtype, int64_t count, const void *points);

/* Gives the covariance matrix of a distribution over vectors. */
CLD_API cld_status cld_multivariate_covariance(void *results, cld_multivariate family,
                                               const double *table, cld_dtype dtype);

/* Draws `count` points. A category is a whole number from 0. */
CLD_API cld_status cld_multivariate_draw(void *results, cld_multivariate family,
                                         const double *table, uint64_t seed, cld_dtype dtype,
                                         int64_t count);

/* On tensors, a table or a vector lies along the last axis, and the axes before it broadcast. The
 * type of the tables is that of the work and of the result. */

/* Prepares tables on the device, each in one work item: prepare a single large one on the host, and
 * copy it with cld_tensor_create(). Invalid parameters make a table whose every result is NaN. */
CLD_API cld_status cld_tensor_multivariate_prepare(cld_tensor **tables, cld_multivariate family,
                                                   cld_dtype dtype, cld_tensor *vectors,
                                                   cld_tensor *matrices);

/* As cld_multivariate_compute(). `points` is NULL for a quantity that takes none. */
CLD_API cld_status cld_tensor_multivariate(cld_tensor **result, cld_multivariate family,
                                           cld_tensor *tables, cld_quantity quantity,
                                           cld_tensor *points);

/* The covariance matrix of each table, along two last axes. Not for CLD_CATEGORICAL. */
CLD_API cld_status cld_tensor_multivariate_covariance(cld_tensor **result, cld_multivariate family,
                                                      cld_tensor *tables);

/* One draw from the generator: a point for each element of `shape`, to which the leading axes of
 * the tables must broadcast. */
CLD_API cld_status cld_tensor_multivariate_draw(cld_tensor **result, cld_multivariate family,
                                                cld_tensor *tables, cld_generator *generator,
                                                int rank, const int64_t *shape);

#endif
