/* Typed arrays in device memory. Strides and offsets count elements, not bytes. */
#ifndef CLADIST_TENSOR_H
#define CLADIST_TENSOR_H

#include <cladist/context.h>

#define CLD_MAX_RANK 8

typedef struct cld_tensor cld_tensor;

typedef enum cld_dtype {
    CLD_DEFAULT_FLOAT = 0, /* float64, or float32 on a device without doubles */
    CLD_BOOL = 1,          /* one byte, 0 or 1 */
    CLD_INT8 = 2,
    CLD_INT16 = 3,
    CLD_INT32 = 4,
    CLD_INT64 = 5,
    CLD_UINT8 = 6,
    CLD_UINT16 = 7,
    CLD_UINT32 = 8,
    CLD_UINT64 = 9,
    CLD_FLOAT32 = 10,
    CLD_FLOAT64 = 11
} cld_dtype;

/* Bytes in one element; 0 for CLD_DEFAULT_FLOAT and for a value outside the enum. */
CLD_API size_t cld_dtype_size(cld_dtype dtype);

/* The name that NumPy gives the type, such as "float32"; NULL where cld_dtype_size() is 0. */
CLD_API const char *cld_dtype_name(cld_dtype dtype);

/* Makes a row-major tensor that holds a copy of `values`, or zeros if that is NULL. Rank 0 is one
 * number, and lengths may be 0. With `values`, the dtype cannot be CLD_DEFAULT_FLOAT. */
CLD_API cld_status cld_tensor_create(cld_tensor **tensor, cld_context *context, cld_dtype dtype,
                                     int rank, const int64_t *shape, const void *values);

/* Makes a tensor that shares the storage of `base`. `offset` counts from the start of that
 * storage; strides may be negative or 0. A view that reaches outside it is CLD_ERROR_ARGUMENT. */
CLD_API cld_status cld_tensor_view(cld_tensor **view, cld_tensor *base, int rank,
                                   const int64_t *shape, const int64_t *strides, int64_t offset);

CLD_API void cld_tensor_release(cld_tensor *tensor);

/* Copies the elements to the host in row-major order. `bytes` must be exactly their size. */
CLD_API cld_status cld_tensor_read(void *values, size_t bytes, cld_tensor *tensor);

/* Overwrites the elements from row-major host memory. `bytes` must be exactly their size. */
CLD_API cld_status cld_tensor_write(cld_tensor *tensor, const void *values, size_t bytes);

/* These take a valid tensor. The arrays have `rank` entries and live as long as it does. */
CLD_API cld_dtype cld_tensor_dtype(const cld_tensor *tensor);
CLD_API int cld_tensor_rank(const cld_tensor *tensor);
CLD_API const int64_t *cld_tensor_shape(const cld_tensor *tensor);
CLD_API const int64_t *cld_tensor_strides(const cld_tensor *tensor);
CLD_API int64_t cld_tensor_offset(const cld_tensor *tensor);
CLD_API int64_t cld_tensor_count(const cld_tensor *tensor);

#endif
