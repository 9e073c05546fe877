/* Copies between tensors of any layout and row-major memory. */
#include "tensor/tensor.h"

#include "runtime/error.h"
#include "runtime/util.h"

typedef enum direction {
    TO_HOST,
    TO_DEVICE
} direction;

static bool is_row_major(const cld_tensor *tensor) {
    int64_t stride = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        if (tensor->shape[axis] > 1 && tensor->strides[axis] != stride)
            return false;
        stride *= tensor->shape[axis];
    }
    return true;
}

/* Moves each element between `packed` and its place in `span`, where the first is at `position`. */
static void walk(const cld_tensor *tensor, char *packed, char *span, int64_t position,
                 direction way) {
    const size_t size = cld_dtype_size(tensor->dtype);
    int64_t index[CLD_MAX_RANK] = {0};
    for (int64_t i = 0; i < tensor->count; i++, packed += size) {
        char *element = span + position * (int64_t)size;
        memcpy(way == TO_HOST ? packed : element, way == TO_HOST ? element : packed, size);
        for (int axis = tensor->rank - 1; axis >= 0; axis--) {
            if (++index[axis] < tensor->shape[axis]) {
                position += tensor->strides[axis];
                break;
            }
            position -= tensor->strides[axis] * (tensor->shape[axis] - 1);
            index[axis] = 0;
        }
    }
}

static cld_status transfer(cld_tensor *tensor, void *packed, size_t bytes, direction way) {
    const int64_t size = (int64_t)cld_dtype_size(tensor->dtype);
    CLD_CHECK(bytes == (size_t)(tensor->count * size), CLD_ERROR_ARGUMENT,
              "the tensor holds %zu bytes of %s, not %zu", (size_t)(tensor->count * size),
              cld_dtype_name(tensor->dtype), bytes);
    if (tensor->count == 0)
        return CLD_OK;
    CLD_CHECK(packed != NULL, CLD_ERROR_ARGUMENT, "the host memory is NULL");
    int64_t first;
    int64_t last;
    cld_tensor_extent(&first, &last, tensor);
    const int64_t start = first * size;
    const int64_t length = (last - first + 1) * size;
    if (is_row_major(tensor))
        return way == TO_HOST ? cld_buffer_read(packed, tensor->storage, start, length)
                              : cld_buffer_write(tensor->storage, start, packed, length);

    char *span = cld_allocate(length, 1);
    CLD_CHECK_ALLOCATED(span);
    cld_status status = cld_buffer_read(span, tensor->storage, start, length);
    if (status == CLD_OK) {
        walk(tensor, packed, span, tensor->offset - first, way);
        if (way == TO_DEVICE)
            status = cld_buffer_write(tensor->storage, start, span, length);
    }
    free(span);
    return status;
}

cld_status cld_tensor_read(void *values, size_t bytes, cld_tensor *tensor) {
    CLD_CHECK_GIVEN(tensor);
    return transfer(tensor, values, bytes, TO_HOST);
}

cld_status cld_tensor_write(cld_tensor *tensor, const void *values, size_t bytes) {
    CLD_CHECK_GIVEN(tensor);
    return transfer(tensor, (void *)values, bytes, TO_DEVICE);
}

/* A device without doubles cannot convert them, so conversions happen on the host. */
static cld_status copy_through_host(cld_buffer *buffer, cld_tensor *tensor, cld_dtype dtype) {
    const size_t size = cld_dtype_size(tensor->dtype);
    void *values = cld_allocate(tensor->count, size);
    void *converted = dtype == tensor->dtype ? values : cld_allocate(buffer->bytes, 1);
    cld_status status = values != NULL && converted != NULL
                            ? cld_tensor_read(values, (size_t)tensor->count * size, tensor)
                            : CLD_OUT_OF_MEMORY();
    if (status == CLD_OK) {
        for (int64_t i = 0; converted != values && i < tensor->count; i++)
            cld_dtype_store(dtype, converted, i, cld_dtype_load(tensor->dtype, values, i));
        status = cld_buffer_write(buffer, 0, converted, buffer->bytes);
    }
    if (converted != values)
        free(converted);
    free(values);
    return status;
}

cld_status cld_tensor_snapshot(cld_buffer **buffer, cld_tensor *tensor, cld_dtype dtype) {
    const int64_t size = (int64_t)cld_dtype_size(dtype);
    CLD_TRY(cld_buffer_create(buffer, tensor->storage->context, tensor->count * size, NULL));
    if (tensor->count == 0)
        return CLD_OK;
    const cld_status status = dtype == tensor->dtype && is_row_major(tensor)
                                  ? cld_buffer_copy(*buffer, tensor->storage, tensor->offset * size)
                                  : copy_through_host(*buffer, tensor, dtype);
    if (status != CLD_OK) {
        cld_buffer_release(*buffer);
        *buffer = NULL;
    }
    return status;
}
