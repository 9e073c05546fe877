/* Reductions, into which the work before them fuses, and running totals. */
#ifndef CLADIST_TENSOR_REDUCTIONS_H
#define CLADIST_TENSOR_REDUCTIONS_H

#include <cladist/tensor.h>

/* The ways in which elements are gathered into one. */
typedef enum cld_reduction {
    /* Sums of floats are compensated. Integers add and multiply in 64 bits. */
    CLD_REDUCE_SUM = 0,
    CLD_REDUCE_PROD = 1,
    /* These pass NaN on, and of no elements are CLD_ERROR_ARGUMENT. */
    CLD_REDUCE_MIN = 2,
    CLD_REDUCE_MAX = 3,
    CLD_REDUCE_ARGMIN = 4, /* the first, as a row-major position within the reduced axes */
    CLD_REDUCE_ARGMAX = 5,
    CLD_REDUCE_ALL = 6,
    CLD_REDUCE_ANY = 7,
    CLD_REDUCE_COUNT_NONZERO = 8,
    CLD_REDUCE_MEAN = 9
} cld_reduction;

/* Reduces over `count` axes, or over all if `axes` is NULL. `keep` leaves them with length 1. */
CLD_API cld_status cld_tensor_reduce(cld_tensor **result, cld_reduction reduction, cld_tensor *x,
                                     int count, const int *axes, bool keep);

/* The sum of squared deviations over n - `correction`, and its root. */
CLD_API cld_status cld_tensor_var(cld_tensor **result, cld_tensor *x, int count, const int *axes,
                                  bool keep, double correction);
CLD_API cld_status cld_tensor_std(cld_tensor **result, cld_tensor *x, int count, const int *axes,
                                  bool keep, double correction);

/* The running CLD_REDUCE_SUM or CLD_REDUCE_PROD along an axis. `include_initial` puts 0 or 1
 * first. */
CLD_API cld_status cld_tensor_cumulate(cld_tensor **result, cld_reduction reduction, cld_tensor *x,
                                       int axis, bool include_initial);

/* Differences of neighbours along an axis, taken `order` times. */
CLD_API cld_status cld_tensor_diff(cld_tensor **result, cld_tensor *x, int axis, int64_t order);

#endif
