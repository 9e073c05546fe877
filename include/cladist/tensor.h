/* Typed arrays in device memory. Strides and offsets count elements, not bytes.
 *
 * Operations, in <cladist/tensor/...>, are lazy: they check their arguments and return at once, and
 * many of them later run as one kernel. A write is seen through every view of the storage, and
 * never by an expression made before it. An axis may be negative, and then counts from the last.
 * Tensors are an exception to the rule on threads: several may use one tensor at once. */
#ifndef CLADIST_TENSOR_H
#define CLADIST_TENSOR_H

#include <cladist/context.h>

/* The most axes that a tensor has. */
#define CLD_MAX_RANK 8

/* A view of a storage on a device: a type, a shape, strides and an offset. */
typedef struct cld_tensor cld_tensor;

/* The type of a tensor's elements. */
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

/* The type in which the two meet, by NumPy's rules. */
CLD_API cld_status cld_dtype_promote(cld_dtype *result, cld_dtype a, cld_dtype b);

/* Makes a row-major tensor that holds a copy of `values`, or zeros if that is NULL. Rank 0 is one
 * number, and lengths may be 0. With `values`, the dtype cannot be CLD_DEFAULT_FLOAT. */
CLD_API cld_status cld_tensor_create(cld_tensor **tensor, cld_context *context, cld_dtype dtype,
                                     int rank, const int64_t *shape, const void *values);

/* Makes a tensor whose elements all equal the one of type `dtype` at `value`. */
CLD_API cld_status cld_tensor_full(cld_tensor **tensor, cld_context *context, cld_dtype dtype,
                                   int rank, const int64_t *shape, const void *value);

/* Make a number: a read-only tensor of rank 0 that, like a Python number in NumPy, takes the type
 * of the tensor it meets. Its value is a kernel's argument, so a new value compiles nothing. An
 * integer that does not fit that type is CLD_ERROR_OVERFLOW. Numbers combine into numbers. */
CLD_API cld_status cld_tensor_real(cld_tensor **number, cld_context *context, double value);
CLD_API cld_status cld_tensor_integer(cld_tensor **number, cld_context *context, int64_t value);

/* Makes a tensor that shares the storage of `base`. `offset` counts from the start of that
 * storage; strides may be negative or 0. A view that reaches outside it is CLD_ERROR_ARGUMENT. */
CLD_API cld_status cld_tensor_view(cld_tensor **view, cld_tensor *base, int rank,
                                   const int64_t *shape, const int64_t *strides, int64_t offset);

/* Makes a tensor with the same elements and a row-major storage of its own. */
CLD_API cld_status cld_tensor_copy(cld_tensor **copy, cld_tensor *tensor);

/* A copy in another type. Integers wrap. A float becomes an integer by truncation, and saturates;
 * NaN becomes 0. */
CLD_API cld_status cld_tensor_cast(cld_tensor **result, cld_tensor *tensor, cld_dtype dtype);

/* Returns the tensor, which then needs one more release. */
CLD_API cld_tensor *cld_tensor_retain(cld_tensor *tensor);

/* Ends one hold. Views and unevaluated expressions keep the elements that they need. */
CLD_API void cld_tensor_release(cld_tensor *tensor);

/* Queues the work that these tensors wait for, in as few kernels as it can. They share a context.
 * No call needs this first; cld_context_finish() waits for the work. */
CLD_API cld_status cld_tensor_evaluate(int count, cld_tensor *const *tensors);

/* Copies the elements to the host in row-major order. `bytes` must be exactly their size. */
CLD_API cld_status cld_tensor_read(void *values, size_t bytes, cld_tensor *tensor);

/* Overwrites the elements from row-major host memory. `bytes` must be exactly their size. */
CLD_API cld_status cld_tensor_write(cld_tensor *tensor, const void *values, size_t bytes);

/* Overwrites the elements with those of `source`, broadcast and cast. The two may overlap. */
CLD_API cld_status cld_tensor_assign(cld_tensor *target, cld_tensor *source);

/* Set every element to `value`, cast to the tensor's type, or to 0. */
CLD_API cld_status cld_tensor_fill(cld_tensor *tensor, double value);
CLD_API cld_status cld_tensor_zero(cld_tensor *tensor);

/* Read and write one element, in the tensor's own type. `index` has an entry for each axis, and a
 * negative one counts from the end. One out of range is CLD_ERROR_INDEX. */
CLD_API cld_status cld_tensor_get(void *value, cld_tensor *tensor, const int64_t *index);
CLD_API cld_status cld_tensor_set(cld_tensor *tensor, const int64_t *index, const void *value);

/* Prints the elements in nested brackets, as snprintf() would: at most `capacity` bytes, the last
 * of them NUL. `length`, unless NULL, gets the length of the whole text. Past 1,000 elements only
 * the ends of each axis are read and shown. */
CLD_API cld_status cld_tensor_print(char *text, size_t capacity, size_t *length,
                                    cld_tensor *tensor);

/* These take a valid tensor. The arrays have `rank` entries, and they and the context live as long
 * as it does. The count is that of the elements, and a number is as cld_tensor_real() makes it. */
CLD_API cld_dtype cld_tensor_dtype(const cld_tensor *tensor);
CLD_API int cld_tensor_rank(const cld_tensor *tensor);
CLD_API const int64_t *cld_tensor_shape(const cld_tensor *tensor);
CLD_API const int64_t *cld_tensor_strides(const cld_tensor *tensor);
CLD_API int64_t cld_tensor_offset(const cld_tensor *tensor);
CLD_API int64_t cld_tensor_count(const cld_tensor *tensor);
CLD_API cld_context *cld_tensor_context(const cld_tensor *tensor);
CLD_API bool cld_tensor_is_number(const cld_tensor *tensor);

#endif
