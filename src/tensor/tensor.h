/* A tensor is a view of a storage buffer, which it shares with its other views. */
#ifndef CLD_TENSOR_TENSOR_H
#define CLD_TENSOR_TENSOR_H

#include "runtime/buffer.h"
#include "tensor/dtype.h"

struct cld_tensor {
    cld_buffer *storage;
    cld_dtype dtype;
    int rank;
    int64_t shape[CLD_MAX_RANK];
    int64_t strides[CLD_MAX_RANK];
    int64_t offset;
    int64_t count;
};

/* Finds the first and last element of the storage that a tensor with elements touches. False if
 * that overflows. */
bool cld_tensor_extent(int64_t *first, int64_t *last, const cld_tensor *tensor);

/* Copies the elements to a new row-major buffer. `dtype` is the tensor's own or, for a
 * floating-point tensor, either floating-point type. */
cld_status cld_tensor_snapshot(cld_buffer **buffer, cld_tensor *tensor, cld_dtype dtype);

#endif
