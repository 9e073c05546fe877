/* Writing at positions that a tensor gives. */
#ifndef CLD_TENSOR_ROUTINES_SCATTER_H
#define CLD_TENSOR_ROUTINES_SCATTER_H

#include <cladist/tensor.h>

/* Writes `values`, cast and broadcast to the shape of `positions`, to those row-major positions of
 * the writable view x. The positions are int64, and are clamped. Of values for one element the last
 * stays, or with `adds` they are all added to it, bit for bit alike in every run. */
cld_status cld_tensor_scatter(cld_tensor *x, cld_tensor *positions, cld_tensor *values, bool adds);

/* result[order[i]] = x[i], for a vector x and an int64 permutation of its positions. */
cld_status cld_tensor_unpermute(cld_tensor **result, cld_tensor *x, cld_tensor *order);

#endif
