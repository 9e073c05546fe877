#include "tensor/tensor.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>

/* Keeps byte counts and strides far from overflow, even for an empty or broadcast tensor. */
static const int64_t MAX_ELEMENTS = INT64_C(1) << 56;

/* Describes a row-major tensor that has no storage yet. */
static cld_status describe(cld_tensor *tensor, cld_dtype dtype, int rank, const int64_t *shape) {
    CLD_CHECK(rank >= 0 && rank <= CLD_MAX_RANK, CLD_ERROR_ARGUMENT, "rank %d is outside 0..%d",
              rank, CLD_MAX_RANK);
    CLD_CHECK(rank == 0 || shape != NULL, CLD_ERROR_ARGUMENT, "rank %d needs a shape", rank);
    *tensor = (cld_tensor){.dtype = dtype, .rank = rank, .count = 1};
    int64_t stride = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        CLD_CHECK(shape[axis] >= 0, CLD_ERROR_ARGUMENT, "axis %d has the negative length %" PRId64,
                  axis, shape[axis]);
        CLD_CHECK(shape[axis] <= MAX_ELEMENTS / stride, CLD_ERROR_LIMIT,
                  "the shape has more than 2^56 elements");
        tensor->shape[axis] = shape[axis];
        tensor->strides[axis] = stride;
        tensor->count *= shape[axis];
        stride *= cld_max(shape[axis], 1);
    }
    return CLD_OK;
}

bool cld_tensor_extent(int64_t *first, int64_t *last, const cld_tensor *tensor) {
    *first = *last = tensor->offset;
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t reach;
        if (__builtin_mul_overflow(tensor->shape[axis] - 1, tensor->strides[axis], &reach))
            return false;
        int64_t *end = reach < 0 ? first : last;
        if (__builtin_add_overflow(*end, reach, end))
            return false;
    }
    return true;
}

/* Makes a tensor from a description, with a reference of its own to the storage. */
static cld_status publish(cld_tensor **result, const cld_tensor *tensor) {
    const int64_t capacity = tensor->storage->bytes / (int64_t)cld_dtype_size(tensor->dtype);
    int64_t first;
    int64_t last;
    CLD_CHECK(tensor->count == 0 ||
                  (cld_tensor_extent(&first, &last, tensor) && first >= 0 && last < capacity),
              CLD_ERROR_ARGUMENT, "the tensor reaches outside its storage of %" PRId64 " elements",
              capacity);
    *result = cld_duplicate(tensor, 1, sizeof *tensor);
    CLD_CHECK_ALLOCATED(*result);
    cld_buffer_retain(tensor->storage);
    return CLD_OK;
}

cld_status cld_tensor_create(cld_tensor **tensor, cld_context *context, cld_dtype dtype, int rank,
                             const int64_t *shape, const void *values) {
    CLD_CLEAR_RESULT(tensor);
    CLD_CHECK_GIVEN(context);
    CLD_CHECK(values == NULL || dtype != CLD_DEFAULT_FLOAT, CLD_ERROR_ARGUMENT,
              "name the type of the values: CLD_DEFAULT_FLOAT differs between devices");
    CLD_TRY(cld_dtype_resolve(&dtype, context));
    cld_tensor made;
    CLD_TRY(describe(&made, dtype, rank, shape));
    const int64_t bytes = made.count * (int64_t)cld_dtype_size(dtype);
    CLD_TRY(cld_buffer_create(&made.storage, context, bytes, values));
    cld_status status = values == NULL ? cld_buffer_zero(made.storage) : CLD_OK;
    if (status == CLD_OK)
        status = publish(tensor, &made);
    cld_buffer_release(made.storage);
    return status;
}

cld_status cld_tensor_wrap(cld_tensor **tensor, cld_context *context, cl_mem memory,
                           cld_dtype dtype, int rank, const int64_t *shape) {
    CLD_CLEAR_RESULT(tensor);
    CLD_CHECK_GIVEN(context);
    CLD_CHECK_GIVEN(memory);
    CLD_TRY(cld_dtype_resolve(&dtype, context));
    cld_tensor made;
    CLD_TRY(describe(&made, dtype, rank, shape));
    CLD_TRY(cld_buffer_wrap(&made.storage, context, memory));
    const cld_status status = publish(tensor, &made);
    cld_buffer_release(made.storage);
    return status;
}

cld_status cld_tensor_view(cld_tensor **view, cld_tensor *base, int rank, const int64_t *shape,
                           const int64_t *strides, int64_t offset) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(base);
    cld_tensor made;
    CLD_TRY(describe(&made, base->dtype, rank, shape));
    CLD_CHECK(rank == 0 || strides != NULL, CLD_ERROR_ARGUMENT, "rank %d needs strides", rank);
    for (int axis = 0; axis < rank; axis++)
        made.strides[axis] = strides[axis];
    made.offset = offset;
    made.storage = base->storage;
    return publish(view, &made);
}

cld_status cld_tensor_expose(cl_mem *memory, cld_tensor *tensor) {
    CLD_CLEAR_RESULT(memory);
    CLD_CHECK_GIVEN(tensor);
    tensor->storage->shared = true;
    *memory = tensor->storage->handle;
    return CLD_OK;
}

void cld_tensor_release(cld_tensor *tensor) {
    if (tensor != NULL)
        cld_buffer_release(tensor->storage);
    free(tensor);
}

cld_dtype cld_tensor_dtype(const cld_tensor *tensor) {
    return tensor->dtype;
}

int cld_tensor_rank(const cld_tensor *tensor) {
    return tensor->rank;
}

const int64_t *cld_tensor_shape(const cld_tensor *tensor) {
    return tensor->shape;
}

const int64_t *cld_tensor_strides(const cld_tensor *tensor) {
    return tensor->strides;
}

int64_t cld_tensor_offset(const cld_tensor *tensor) {
    return tensor->offset;
}

int64_t cld_tensor_count(const cld_tensor *tensor) {
    return tensor->count;
}
