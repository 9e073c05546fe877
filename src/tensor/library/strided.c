#include "tensor/library/strided.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/tensor/creation.h>

cld_strided cld_strided_row_major(const cld_shape *shape) {
    cld_strided strided = {.shape = *shape};
    cld_shape_strides(strided.strides, shape);
    return strided;
}

cld_strided cld_strided_of(const cld_tensor *tensor) {
    const cld_shape shape = cld_shape_of(tensor);
    cld_strided strided = cld_strided_row_major(&shape);
    /* Nothing bounds a stride that is never taken, so arithmetic on it could overflow. */
    if (tensor->count == 0)
        return strided;
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.lengths[axis] > 1)
            strided.strides[axis] = tensor->strides[axis];
    strided.offset = tensor->offset;
    return strided;
}

/* Going backward, the ends lie within -1..length-1. */
static int64_t clip_end(int64_t end, int64_t length, bool backward) {
    return cld_clamp(end < 0 ? end + length : end, -backward, length - backward);
}

cld_status cld_strided_slice(cld_strided *strided, int axis, int64_t start, int64_t stop,
                             int64_t step) {
    CLD_CHECK(step != 0, CLD_ERROR_ARGUMENT, "a slice's step cannot be 0");
    int64_t *length = &strided->shape.lengths[axis];
    const bool backward = step < 0;
    start = clip_end(start, *length, backward);
    stop = clip_end(stop, *length, backward);
    const bool is_empty = backward ? stop >= start : stop <= start;
    *length = is_empty ? 0 : (stop - start + (backward ? 1 : -1)) / step + 1;
    if (*length > 0)
        strided->offset += start * strided->strides[axis];
    if (*length > 1)
        strided->strides[axis] *= step;
    return CLD_OK;
}

cld_status cld_strided_select(cld_strided *strided, int axis, int64_t index) {
    CLD_TRY(cld_index_resolve(&index, strided->shape.lengths[axis], axis));
    strided->offset += index * strided->strides[axis];
    strided->shape.lengths[axis] = 1;
    return CLD_OK;
}

cld_status cld_strided_insert(cld_strided *strided, int axis, int64_t length, int64_t stride) {
    CLD_CHECK(strided->shape.rank < CLD_MAX_RANK, CLD_ERROR_ARGUMENT,
              "the result would have more than %d axes", CLD_MAX_RANK);
    for (int later = strided->shape.rank++; later > axis; later--) {
        strided->shape.lengths[later] = strided->shape.lengths[later - 1];
        strided->strides[later] = strided->strides[later - 1];
    }
    strided->shape.lengths[axis] = length;
    strided->strides[axis] = stride;
    return CLD_OK;
}

void cld_strided_drop(cld_strided *strided, unsigned axes) {
    int rank = 0;
    for (int axis = 0; axis < strided->shape.rank; axis++) {
        if (axes >> axis & 1)
            continue;
        strided->shape.lengths[rank] = strided->shape.lengths[axis];
        strided->strides[rank++] = strided->strides[axis];
    }
    strided->shape.rank = rank;
}

cld_status cld_strided_view(cld_tensor **view, cld_tensor *base, const cld_strided *strided) {
    return cld_tensor_view(view, base, strided->shape.rank, strided->shape.lengths,
                           strided->strides, strided->offset);
}

cld_tensor *cld_ramp(cld_scope *scope, int64_t length, int later_axes) {
    int64_t shape[CLD_MAX_RANK] = {length};
    for (int axis = 1; axis <= later_axes; axis++)
        shape[axis] = 1;
    return CLD_MAKE(scope, cld_tensor_iota, scope->context, later_axes + 1, shape);
}
