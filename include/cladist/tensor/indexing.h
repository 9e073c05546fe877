/* Reading and writing by NumPy's index expressions.
 *
 * A negative index counts from the end, and one out of range is CLD_ERROR_INDEX. To know that, a
 * call with a tensor of indices waits for the device; a captured one does so in each replay. */
#ifndef CLADIST_TENSOR_INDEXING_H
#define CLADIST_TENSOR_INDEXING_H

#include <cladist/tensor.h>

/* What a subscript is, and which of its fields count. */
typedef enum cld_subscript_kind {
    CLD_SUBSCRIPT_SLICE = 0,   /* start:stop:step, as for cld_tensor_slice() */
    CLD_SUBSCRIPT_INTEGER = 1, /* `start` */
    CLD_SUBSCRIPT_TENSOR = 2,  /* indices, or a mask over as many axes as it has */
    CLD_SUBSCRIPT_NEW_AXIS = 3,
    CLD_SUBSCRIPT_ELLIPSIS = 4
} cld_subscript_kind;

/* One of the items between the brackets of x[...]. */
typedef struct cld_subscript {
    cld_subscript_kind kind;
    int64_t start, stop, step;
    cld_tensor *tensor;
} cld_subscript;

/* x[subscripts]. As in NumPy it is a view, unless a subscript is a tensor or integers alone name
 * one element. */
CLD_API cld_status cld_tensor_index(cld_tensor **result, cld_tensor *x, int count,
                                    const cld_subscript *subscripts);

/* x[subscripts] = values, broadcast and cast. Of values for one element, the last stays. A write
 * through one mask, of values that broadcast along it, fuses and can be captured. */
CLD_API cld_status cld_tensor_put(cld_tensor *x, int count, const cld_subscript *subscripts,
                                  cld_tensor *values);

/* Adds the values to x[subscripts]. Values for one element add up, alike in every run. */
CLD_API cld_status cld_tensor_scatter_add(cld_tensor *x, int count, const cld_subscript *subscripts,
                                          cld_tensor *values);

/* NumPy's take and take_along_axis. */
CLD_API cld_status cld_tensor_take(cld_tensor **result, cld_tensor *x, cld_tensor *indices,
                                   int axis);
CLD_API cld_status cld_tensor_take_along(cld_tensor **result, cld_tensor *x, cld_tensor *indices,
                                         int axis);

/* Makes, for each axis of x, the int64 indices of the elements that are not zero. */
CLD_API cld_status cld_tensor_nonzero(cld_tensor **indices, cld_tensor *x);

#endif
