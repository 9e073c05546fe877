/* Tensors made from a rule. They take no memory until they are stored. */
#ifndef CLADIST_TENSOR_CREATION_H
#define CLADIST_TENSOR_CREATION_H

#include <cladist/tensor.h>

/* 0, 1, 2... in row-major order, as int64. */
CLD_API cld_status cld_tensor_iota(cld_tensor **result, cld_context *context, int rank,
                                   const int64_t *shape);

/* start, start + step... up to but without `stop`. As in NumPy, the first form steps by the
 * gap between its first two elements in `dtype`. The second is exact for any int64. */
CLD_API cld_status cld_tensor_arange(cld_tensor **result, cld_context *context, cld_dtype dtype,
                                     double start, double stop, double step);
CLD_API cld_status cld_tensor_arange_integers(cld_tensor **result, cld_context *context,
                                              cld_dtype dtype, int64_t start, int64_t stop,
                                              int64_t step);

/* `count` evenly spaced values. With `endpoint` the last is exactly `stop`. */
CLD_API cld_status cld_tensor_linspace(cld_tensor **result, cld_context *context, cld_dtype dtype,
                                       double start, double stop, int64_t count, bool endpoint);

/* Ones on the diagonal that lies `diagonal` places above the main one. */
CLD_API cld_status cld_tensor_eye(cld_tensor **result, cld_context *context, cld_dtype dtype,
                                  int64_t rows, int64_t columns, int64_t diagonal);

/* A copy with zeros above, or below, that diagonal of the last two axes. */
CLD_API cld_status cld_tensor_tril(cld_tensor **result, cld_tensor *x, int64_t diagonal);
CLD_API cld_status cld_tensor_triu(cld_tensor **result, cld_tensor *x, int64_t diagonal);

#endif
