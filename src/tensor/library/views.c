#include <cladist/tensor/views.h>

#include "runtime/error.h"
#include "tensor/library/strided.h"

#include <inttypes.h>

cld_status cld_tensor_slice(cld_tensor **view, cld_tensor *x, int axis, int64_t start, int64_t stop,
                            int64_t step) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    cld_strided strided = cld_strided_of(x);
    CLD_TRY(cld_strided_slice(&strided, axis, start, stop, step));
    return cld_strided_view(view, x, &strided);
}

cld_status cld_tensor_select(cld_tensor **view, cld_tensor *x, int axis, int64_t index) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    cld_strided strided = cld_strided_of(x);
    CLD_TRY(cld_strided_select(&strided, axis, index));
    cld_strided_drop(&strided, 1U << axis);
    return cld_strided_view(view, x, &strided);
}

/* Checks a new shape for x, and works out a length of -1. */
static cld_status complete_shape(cld_shape *shape, const cld_tensor *x, int rank,
                                 const int64_t *asked) {
    if (rank <= 0 || rank > CLD_MAX_RANK || asked == NULL) {
        CLD_TRY(cld_shape_make(shape, rank, asked));
    } else {
        int64_t lengths[CLD_MAX_RANK];
        int open = -1;
        for (int axis = 0; axis < rank; axis++) {
            lengths[axis] = asked[axis];
            if (asked[axis] != -1)
                continue;
            CLD_CHECK(open < 0, CLD_ERROR_ARGUMENT, "only one length of %s can be -1",
                      CLD_SHAPE(rank, asked));
            lengths[open = axis] = 1;
        }
        CLD_TRY(cld_shape_make(shape, rank, lengths));
        const int64_t known = cld_shape_count(shape);
        if (open >= 0) {
            CLD_CHECK(known > 0, CLD_ERROR_ARGUMENT,
                      "cannot reshape %s to %s: beside a 0, the length -1 could be anything",
                      CLD_SHAPE(x->rank, x->shape), CLD_SHAPE(rank, asked));
            shape->lengths[open] = x->count / known;
        }
    }
    CLD_CHECK(cld_shape_count(shape) == x->count, CLD_ERROR_ARGUMENT,
              "cannot reshape %s, of %" PRId64 " elements, to %s", CLD_SHAPE(x->rank, x->shape),
              x->count, CLD_SHAPE(rank, asked));
    return CLD_OK;
}

/* The axes of x merge into runs of evenly spaced elements. A view exists if no new axis crosses the
 * end of a run. */
static bool find_strides(cld_strided *reshaped, const cld_tensor *x) {
    int next = x->rank - 1;
    int64_t left = 1;
    int64_t stride = 1;
    for (int axis = reshaped->shape.rank - 1; axis >= 0; axis--) {
        const int64_t length = reshaped->shape.lengths[axis];
        if (length == 1)
            continue;
        for (; left % length != 0; left *= x->shape[next--]) {
            if (left == 1)
                stride = x->strides[next];
            else if (x->shape[next] > 1 && x->strides[next] != stride * left)
                return false;
        }
        reshaped->strides[axis] = stride;
        stride *= length;
        left /= length;
    }
    reshaped->offset = x->offset;
    return true;
}

cld_status cld_tensor_reshape(cld_tensor **result, cld_tensor *x, int rank, const int64_t *shape,
                              cld_copying copying) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK((unsigned)copying <= CLD_COPY_NEVER, CLD_ERROR_ARGUMENT, "%d is no cld_copying",
              (int)copying);
    cld_shape wanted;
    CLD_TRY(complete_shape(&wanted, x, rank, shape));
    cld_strided strided = cld_strided_row_major(&wanted);
    if (copying != CLD_COPY_ALWAYS && (x->count == 0 || find_strides(&strided, x)))
        return cld_strided_view(result, x, &strided);
    CLD_CHECK(copying != CLD_COPY_NEVER, CLD_ERROR_ARGUMENT,
              "cannot reshape %s, with strides %s, to %s without a copy",
              CLD_SHAPE(x->rank, x->shape), CLD_SHAPE(x->rank, x->strides), CLD_SHAPE(rank, shape));
    cld_tensor *copy;
    CLD_TRY(cld_tensor_copy(&copy, x));
    strided = cld_strided_row_major(&wanted);
    const cld_status status = cld_strided_view(result, copy, &strided);
    cld_tensor_release(copy);
    return status;
}

cld_status cld_tensor_permute(cld_tensor **view, cld_tensor *x, const int *axes) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(x);
    unsigned distinct;
    CLD_TRY(cld_axes_resolve(&distinct, x->rank, axes, x->rank));
    cld_strided strided = {.shape.rank = x->rank, .offset = x->offset};
    for (int axis = 0; axis < x->rank; axis++) {
        int source = axes == NULL ? -1 - axis : axes[axis];
        CLD_TRY(cld_axis_resolve(&source, x->rank));
        strided.shape.lengths[axis] = x->shape[source];
        strided.strides[axis] = x->strides[source];
    }
    return cld_strided_view(view, x, &strided);
}

cld_status cld_tensor_move_axes(cld_tensor **view, cld_tensor *x, int count, const int *from,
                                const int *to) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(x);
    unsigned moved = 0;
    unsigned filled = 0;
    if (count != 0) {
        CLD_CHECK_GIVEN(from);
        CLD_CHECK_GIVEN(to);
        CLD_TRY(cld_axes_resolve(&moved, count, from, x->rank));
        CLD_TRY(cld_axes_resolve(&filled, count, to, x->rank));
    }
    int axes[CLD_MAX_RANK] = {0};
    for (int i = 0; i < count; i++)
        axes[to[i] < 0 ? to[i] + x->rank : to[i]] = from[i];
    for (int axis = 0, source = 0; axis < x->rank; axis++) {
        if (filled >> axis & 1)
            continue;
        while (moved >> source & 1)
            source++;
        axes[axis] = source++;
    }
    return cld_tensor_permute(view, x, axes);
}

cld_status cld_tensor_broadcast(cld_tensor **view, cld_tensor *x, int rank, const int64_t *shape) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(x);
    cld_strided strided = {.offset = x->offset};
    CLD_TRY(cld_shape_make(&strided.shape, rank, shape));
    const int added = rank - x->rank;
    for (int axis = 0; axis < x->rank; axis++) {
        CLD_CHECK(added >= 0 && (x->shape[axis] == 1 || x->shape[axis] == shape[added + axis]),
                  CLD_ERROR_ARGUMENT, "cannot broadcast shape %s to %s",
                  CLD_SHAPE(x->rank, x->shape), CLD_SHAPE(rank, shape));
        if (x->shape[axis] == shape[added + axis])
            strided.strides[added + axis] = x->strides[axis];
    }
    return cld_strided_view(view, x, &strided);
}

cld_status cld_tensor_expand(cld_tensor **view, cld_tensor *x, int axis) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(cld_axis_resolve(&axis, x->rank + 1));
    cld_strided strided = cld_strided_of(x);
    CLD_TRY(cld_strided_insert(&strided, axis, 1, 0));
    return cld_strided_view(view, x, &strided);
}

cld_status cld_tensor_squeeze(cld_tensor **view, cld_tensor *x, int count, const int *axes) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(x);
    unsigned dropped;
    CLD_TRY(cld_axes_resolve(&dropped, count, axes, x->rank));
    for (int axis = 0; axis < x->rank; axis++) {
        if (x->shape[axis] == 1 || !(dropped >> axis & 1))
            continue;
        CLD_CHECK(axes == NULL, CLD_ERROR_ARGUMENT,
                  "cannot squeeze axis %d of shape %s: its length is not 1", axis,
                  CLD_SHAPE(x->rank, x->shape));
        dropped &= ~(1U << axis);
    }
    cld_strided strided = cld_strided_of(x);
    cld_strided_drop(&strided, dropped);
    return cld_strided_view(view, x, &strided);
}

cld_status cld_tensor_flip(cld_tensor **view, cld_tensor *x, int count, const int *axes) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(x);
    unsigned flipped;
    CLD_TRY(cld_axes_resolve(&flipped, count, axes, x->rank));
    cld_strided strided = cld_strided_of(x);
    for (int axis = 0; axis < x->rank; axis++)
        if (flipped >> axis & 1)
            CLD_TRY(cld_strided_slice(&strided, axis, INT64_MAX, INT64_MIN, -1));
    return cld_strided_view(view, x, &strided);
}

cld_status cld_tensor_unstack(cld_tensor **views, int64_t count, cld_tensor *x, int axis) {
    if (count > 0)
        CLD_CHECK_GIVEN(views);
    for (int64_t i = 0; i < count; i++)
        views[i] = NULL;
    CLD_CHECK_GIVEN(x);
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    CLD_CHECK(count == x->shape[axis], CLD_ERROR_ARGUMENT,
              "axis %d of shape %s does not unstack into %" PRId64 " views", axis,
              CLD_SHAPE(x->rank, x->shape), count);
    cld_status status = CLD_OK;
    for (int64_t i = 0; i < count && status == CLD_OK; i++)
        status = cld_tensor_select(&views[i], x, axis, i);
    for (int64_t i = 0; i < count && status != CLD_OK; i++) {
        cld_tensor_release(views[i]);
        views[i] = NULL;
    }
    return status;
}
