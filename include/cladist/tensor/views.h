/* Views: tensors that share the storage of another. None of them runs a kernel. */
#ifndef CLADIST_TENSOR_VIEWS_H
#define CLADIST_TENSOR_VIEWS_H

#include <cladist/tensor.h>

/* Python's x[start:stop:step] along an axis: ends are clipped, and negative ones count from the
 * end. INT64_MIN and INT64_MAX lie before the first element and after the last. */
CLD_API cld_status cld_tensor_slice(cld_tensor **view, cld_tensor *x, int axis, int64_t start,
                                    int64_t stop, int64_t step);

/* x[index] along an axis, which is dropped. */
CLD_API cld_status cld_tensor_select(cld_tensor **view, cld_tensor *x, int axis, int64_t index);

/* Whether cld_tensor_reshape() gives a view or a copy. */
typedef enum cld_copying {
    CLD_COPY_IF_NEEDED = 0,
    CLD_COPY_ALWAYS = 1,
    CLD_COPY_NEVER = 2 /* CLD_ERROR_ARGUMENT if the strides allow no view */
} cld_copying;

/* The same elements in row-major order. One length may be -1, for what is left. */
CLD_API cld_status cld_tensor_reshape(cld_tensor **result, cld_tensor *x, int rank,
                                      const int64_t *shape, cld_copying copying);

/* Axis i of the view is axis `axes[i]` of x. NULL reverses the axes. */
CLD_API cld_status cld_tensor_permute(cld_tensor **view, cld_tensor *x, const int *axes);

/* Axis `from[i]` goes to `to[i]`, and the others keep their order. */
CLD_API cld_status cld_tensor_move_axes(cld_tensor **view, cld_tensor *x, int count,
                                        const int *from, const int *to);

/* The view repeats elements, and then cannot be written. */
CLD_API cld_status cld_tensor_broadcast(cld_tensor **view, cld_tensor *x, int rank,
                                        const int64_t *shape);

/* Adds an axis of length 1, which becomes axis `axis` of the view. */
CLD_API cld_status cld_tensor_expand(cld_tensor **view, cld_tensor *x, int axis);

/* Drop axes of length 1, and reverse axes. NULL `axes` means all that can be. */
CLD_API cld_status cld_tensor_squeeze(cld_tensor **view, cld_tensor *x, int count, const int *axes);
CLD_API cld_status cld_tensor_flip(cld_tensor **view, cld_tensor *x, int count, const int *axes);

/* Makes one view for each index along the axis. `count` must be its length. */
CLD_API cld_status cld_tensor_unstack(cld_tensor **views, int64_t count, cld_tensor *x, int axis);

#endif
