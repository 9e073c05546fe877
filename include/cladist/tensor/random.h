/* Tensors of random numbers. An element is a pure function of the seed, the count of earlier draws
 * and its own row-major position, so it is the same however the tensor is shifted, read or fused.
 */
#ifndef CLADIST_TENSOR_RANDOM_H
#define CLADIST_TENSOR_RANDOM_H

#include <cladist/tensor.h>

/* A seed, and the count of the draws made from it. */
typedef struct cld_generator cld_generator;

/* Makes a generator of tensors on this context. */
CLD_API cld_status cld_generator_create(cld_generator **generator, cld_context *context,
                                        uint64_t seed);

/* Ends the caller's hold. Tensors that were drawn stay valid. */
CLD_API void cld_generator_release(cld_generator *generator);

/* Each call below is one draw. `dtype` is a floating-point type. */

/* Uniform, and never 0 or 1. */
CLD_API cld_status cld_tensor_uniform(cld_tensor **result, cld_generator *generator,
                                      cld_dtype dtype, int rank, const int64_t *shape);

/* Standard normal. */
CLD_API cld_status cld_tensor_normal(cld_tensor **result, cld_generator *generator, cld_dtype dtype,
                                     int rank, const int64_t *shape);

#endif
