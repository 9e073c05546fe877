#include "tensor/shape.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/tensor.h"

#include <inttypes.h>
#include <stdio.h>

/* Keeps byte counts and strides far from overflow, even for an empty or broadcast tensor. */
static const int64_t MAX_ELEMENTS = INT64_C(1) << 56;

cld_status cld_shape_make(cld_shape *shape, int rank, const int64_t *lengths) {
    CLD_CHECK(rank >= 0 && rank <= CLD_MAX_RANK, CLD_ERROR_ARGUMENT, "rank %d is outside 0..%d",
              rank, CLD_MAX_RANK);
    CLD_CHECK(rank == 0 || lengths != NULL, CLD_ERROR_ARGUMENT, "rank %d needs a shape", rank);
    cld_shape made = {.rank = rank};
    int64_t size = 1;
    for (int axis = 0; axis < rank; axis++) {
        CLD_CHECK(lengths[axis] >= 0, CLD_ERROR_ARGUMENT,
                  "axis %d has the negative length %" PRId64, axis, lengths[axis]);
        CLD_CHECK(
            !__builtin_mul_overflow(size, cld_max(lengths[axis], 1), &size) && size <= MAX_ELEMENTS,
            CLD_ERROR_LIMIT, "the shape %s has more than 2^56 elements", CLD_SHAPE(rank, lengths));
        made.lengths[axis] = lengths[axis];
    }
    *shape = made;
    return CLD_OK;
}

cld_shape cld_shape_of(const cld_tensor *tensor) {
    cld_shape shape = {.rank = tensor->rank};
    memcpy(shape.lengths, tensor->shape, sizeof shape.lengths);
    return shape;
}

int64_t cld_shape_count(const cld_shape *shape) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= shape->lengths[axis];
    return count;
}

bool cld_shape_equal(const cld_shape *a, const cld_shape *b) {
    bool equal = a->rank == b->rank;
    for (int axis = 0; equal && axis < a->rank; axis++)
        equal = a->lengths[axis] == b->lengths[axis];
    return equal;
}

void cld_shape_strides(int64_t *strides, const cld_shape *shape) {
    int64_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        strides[axis] = stride;
        stride *= cld_max(shape->lengths[axis], 1);
    }
}

bool cld_strided_is_row_major(const cld_strided *layout) {
    int64_t stride = 1;
    for (int axis = layout->shape.rank - 1; axis >= 0; axis--) {
        if (layout->shape.lengths[axis] > 1 && layout->strides[axis] != stride)
            return false;
        stride *= layout->shape.lengths[axis];
    }
    return true;
}

cld_status cld_shape_broadcast(cld_shape *shape, const cld_shape *other, const char *what) {
    const int rank = shape->rank > other->rank ? shape->rank : other->rank;
    int64_t lengths[CLD_MAX_RANK];
    for (int back = 1; back <= rank; back++) {
        const int64_t mine = back <= shape->rank ? shape->lengths[shape->rank - back] : 1;
        const int64_t theirs = back <= other->rank ? other->lengths[other->rank - back] : 1;
        CLD_CHECK(mine == theirs || mine == 1 || theirs == 1, CLD_ERROR_ARGUMENT,
                  "%s: the shapes %s and %s do not broadcast together", what,
                  CLD_SHAPE(shape->rank, shape->lengths), CLD_SHAPE(other->rank, other->lengths));
        lengths[rank - back] = mine == 1 ? theirs : mine;
    }
    return cld_shape_make(shape, rank, lengths);
}

cld_shape_text cld_shape_print(int rank, const int64_t *lengths) {
    cld_shape_text shape = {"("};
    char *end = shape.text + 1;
    for (int axis = 0; axis < rank; axis++)
        end += sprintf(end, "%s%" PRId64, axis > 0 ? ", " : "", lengths[axis]);
    sprintf(end, "%s)", rank == 1 ? "," : "");
    return shape;
}

cld_status cld_axis_resolve(int *axis, int rank) {
    CLD_CHECK(*axis >= -rank && *axis < rank, CLD_ERROR_INDEX,
              "axis %d is out of range for a tensor of rank %d", *axis, rank);
    *axis += *axis < 0 ? rank : 0;
    return CLD_OK;
}

cld_status cld_axes_resolve(unsigned *bits, int count, const int *axes, int rank) {
    *bits = axes == NULL ? (1U << rank) - 1 : 0;
    CLD_CHECK(axes == NULL || count >= 0, CLD_ERROR_ARGUMENT, "the count of axes is negative");
    for (int i = 0; axes != NULL && i < count; i++) {
        int axis = axes[i];
        CLD_TRY(cld_axis_resolve(&axis, rank));
        CLD_CHECK(!(*bits >> axis & 1), CLD_ERROR_ARGUMENT, "axis %d is given twice", axis);
        *bits |= 1U << axis;
    }
    return CLD_OK;
}

cld_status cld_index_resolve(int64_t *index, int64_t length, int axis) {
    CLD_CHECK(*index >= -length && *index < length, CLD_ERROR_INDEX,
              "index %" PRId64 " is out of range for axis %d, of length %" PRId64, *index, axis,
              length);
    *index += *index < 0 ? length : 0;
    return CLD_OK;
}
