/* Shifts, padding and small convolutions. All of them fuse. */
#ifndef CLADIST_TENSOR_BORDERS_H
#define CLADIST_TENSOR_BORDERS_H

#include <cladist/tensor.h>

/* What lies outside a tensor. */
typedef enum cld_border {
    CLD_BORDER_CONSTANT = 0, /* `fill`, a tensor of rank 0; NULL is 0 */
    CLD_BORDER_EDGE = 1,     /* the nearest element */
    CLD_BORDER_PERIODIC = 2
} cld_border;

/* result[i] = x[i - amounts], with an amount for each axis. */
CLD_API cld_status cld_tensor_shift(cld_tensor **result, cld_tensor *x, const int64_t *amounts,
                                    cld_border border, cld_tensor *fill);

/* A periodic shift along one axis. */
CLD_API cld_status cld_tensor_roll(cld_tensor **result, cld_tensor *x, int64_t amount, int axis);

/* Lengthens each axis at both ends. */
CLD_API cld_status cld_tensor_pad(cld_tensor **result, cld_tensor *x, const int64_t *before,
                                  const int64_t *after, cld_border border, cld_tensor *fill);

/* What scipy.ndimage.convolve and correlate give: the result has the shape of x, and the type in
 * which x and `weights` meet. `weights` has at most the rank of x, and runs over its last axes. */
CLD_API cld_status cld_tensor_convolve(cld_tensor **result, cld_tensor *x, cld_tensor *weights,
                                       cld_border border, cld_tensor *fill);
CLD_API cld_status cld_tensor_correlate(cld_tensor **result, cld_tensor *x, cld_tensor *weights,
                                        cld_border border, cld_tensor *fill);

#endif
