/* A tensor is a view of a storage, which it shares with its other views. */
#ifndef CLD_TENSOR_TENSOR_H
#define CLD_TENSOR_TENSOR_H

#include "runtime/buffer.h"
#include "tensor/dtype.h"
#include "tensor/shape.h"

#include <cladist/tensor/borders.h>
#include <cladist/tensor/reductions.h>

/* Nothing in it changes once it is made. */
struct cld_tensor {
    atomic_int references;
    cld_context *context;
    struct cld_storage *storage;
    cld_dtype dtype;
    bool is_number;
    bool is_literal; /* a number whose value the host knows */
    int rank;
    int64_t shape[CLD_MAX_RANK];
    int64_t strides[CLD_MAX_RANK];
    int64_t offset;
    int64_t count;
};

/* Finds the first and last element of the storage that a tensor with elements touches. False if
 * that overflows. */
bool cld_tensor_extent(int64_t *first, int64_t *last, const cld_tensor *tensor);

cld_strided cld_tensor_layout(const cld_tensor *tensor);
bool cld_tensor_is_row_major(const cld_tensor *tensor);

/* Checks that the tensors are given and share a context. `what` is the subject of the message. */
cld_status cld_tensor_check_together(int64_t count, cld_tensor *const *tensors, const char *what);

/* Checks that too, and finds the type in which they meet, numbers giving way. */
cld_status cld_tensor_common_type(cld_dtype *dtype, int64_t count, cld_tensor *const *tensors,
                                  const char *what);

/* Refuses a number, and a view that repeats elements. */
cld_status cld_tensor_check_writable(const cld_tensor *tensor);

/* Fails during a capture, saying that `what`, such as "nonzero", needs values. */
cld_status cld_tensor_check_readable(const cld_tensor *tensor, const char *what);

/* To a tensor, a buffer that is past the device's limit is a lack of memory. */
static inline cld_status cld_as_memory_status(cld_status status) {
    return status == CLD_ERROR_LIMIT ? CLD_ERROR_MEMORY : status;
}

/* Makes a row-major tensor over a buffer that nothing else will write. The buffer is retained. */
cld_status cld_tensor_from_buffer(cld_tensor **tensor, cld_buffer *buffer, cld_dtype dtype,
                                  int rank, const int64_t *shape);

/* Copies the elements to a new row-major buffer, as `dtype`. */
cld_status cld_tensor_snapshot(cld_buffer **buffer, cld_tensor *tensor, cld_dtype dtype);

/* The same for a holder that only reads. It may get the tensor's own buffer, since a write to a
 * tensor leaves a buffer with other holders as it is. */
cld_status cld_tensor_lend(cld_buffer **buffer, cld_tensor *tensor, cld_dtype dtype);

/* The other operations are composed of the elementwise ones, views, and these, which all fuse. */

/* result[i] = x[i + start], for i within `shape`. With a constant border, what lies outside x comes
 * from `background`, cast and broadcast to the result; NULL is 0. */
cld_status cld_tensor_window(cld_tensor **result, cld_tensor *x, const int64_t *start,
                             const int64_t *shape, cld_border border, cld_tensor *background);

/* The elements of x at row-major `positions`, which are clamped. It has their shape. */
cld_status cld_tensor_gather(cld_tensor **result, cld_tensor *x, cld_tensor *positions);

/* CLD_REDUCE_SUM, PROD, MIN or MAX in the type of x, over the axes whose bits are set, which keep a
 * length of 1. The least or greatest of no elements is refused. */
cld_status cld_tensor_fold(cld_tensor **result, cld_reduction reduction, cld_tensor *x,
                           unsigned axes);

/* CLD_ERROR_INDEX unless all the integers lie in -length..length-1. It waits for the device, or
 * during a capture leaves the check to each replay. `axis` is for the message. */
cld_status cld_tensor_check_indices(cld_tensor *indices, int64_t length, int axis);

#endif
