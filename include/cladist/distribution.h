/* Probability distributions by name, over arrays on the host and over tensors. For single values,
 * on the host or in a kernel, include the distribution's own header from <cladist/math/>.
 *
 * Names and parameters are those of scipy.stats. The parameters are the shapes, then loc, and then
 * scale unless the distribution is discrete. An element with invalid parameters is NaN. */
#ifndef CLADIST_DISTRIBUTION_H
#define CLADIST_DISTRIBUTION_H

#include <cladist/tensor/random.h>

/* Of one distribution, with loc and scale. */
#define CLD_MAX_PARAMETERS 5

/* The library owns these, and they last as long as it does. */
typedef struct cld_distribution {
    const char *name;
    bool is_discrete;
    int shape_count, parameter_count;
    const char *parameters[CLD_MAX_PARAMETERS];
    const char *rules[CLD_MAX_PARAMETERS]; /* what each must be, as in "above 0" */
} cld_distribution;

/* What to compute of a distribution. */
typedef enum cld_quantity {
    /* Functions of a point, or of a probability for the last two. For a discrete distribution the
     * pdf is the pmf. */
    CLD_PDF = 0,
    CLD_LOGPDF = 1,
    CLD_CDF = 2,
    CLD_SF = 3,
    CLD_LOGCDF = 4,
    CLD_LOGSF = 5,
    CLD_PPF = 6,
    CLD_ISF = 7,
    /* Functions of the parameters alone. The kurtosis is the excess over 3. */
    CLD_MEAN = 8,
    CLD_VARIANCE = 9,
    CLD_STD = 10,
    CLD_SKEWNESS = 11,
    CLD_KURTOSIS = 12,
    CLD_SUPPORT_LOW = 13,
    CLD_SUPPORT_HIGH = 14
} cld_quantity;

/* The distributions in alphabetical order, and NULL past the last. */
CLD_API const cld_distribution *cld_distribution_at(int index);

/* Finds a distribution by SciPy's name, such as "norm". An unknown one is CLD_ERROR_ARGUMENT. */
CLD_API cld_status cld_distribution_find(const cld_distribution **distribution, const char *name);

/* CLD_ERROR_ARGUMENT names the first invalid parameter. */
CLD_API cld_status cld_distribution_check(const cld_distribution *distribution,
                                          const double *parameters);

/* Checks the parameters, and fills the flat object that the distribution's header declares:
 * a cld_NAME_dist for CLD_FLOAT64, or a cld_NAME_dist_f32 for CLD_FLOAT32. `size` is its sizeof. */
CLD_API cld_status cld_distribution_prepare(void *object, size_t size,
                                            const cld_distribution *distribution, cld_dtype dtype,
                                            const double *parameters);

/* An argument on the host. Element i is at `values[i * step]`, so a step of 0 repeats one value. */
typedef struct cld_column {
    const void *values;
    int64_t step;
} cld_column;

/* Computes `count` results on the host, with no device. `arguments` holds the point, if the
 * quantity takes one, and then the parameters. They and the results are all CLD_FLOAT64 or all
 * CLD_FLOAT32, which is computed in doubles and rounded. */
CLD_API cld_status cld_distribution_compute(void *results, const cld_distribution *distribution,
                                            cld_quantity quantity, cld_dtype dtype, int64_t count,
                                            const cld_column *arguments);

/* Draws on the host, likewise. The draws of a discrete distribution are whole numbers. */
CLD_API cld_status cld_distribution_draw(void *results, const cld_distribution *distribution,
                                         uint64_t seed, cld_dtype dtype, int64_t count,
                                         const cld_column *parameters);

/* The same on tensors, which broadcast, and fuse with the work around them. `dtype` is the
 * floating-point type of the work and of the result. */
CLD_API cld_status cld_tensor_distribution(cld_tensor **result,
                                           const cld_distribution *distribution,
                                           cld_quantity quantity, cld_dtype dtype,
                                           cld_tensor *const *arguments);

/* One draw from the generator. The parameters must broadcast to `shape`. */
CLD_API cld_status cld_tensor_draw(cld_tensor **result, const cld_distribution *distribution,
                                   cld_generator *generator, cld_dtype dtype, int rank,
                                   const int64_t *shape, cld_tensor *const *parameters);

#endif
