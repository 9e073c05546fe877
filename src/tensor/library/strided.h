/* A view in the making: where its elements lie, with no storage behind them. */
#ifndef CLD_TENSOR_LIBRARY_STRIDED_H
#define CLD_TENSOR_LIBRARY_STRIDED_H

#include "tensor/scope.h"

cld_strided cld_strided_of(const cld_tensor *tensor);
cld_strided cld_strided_row_major(const cld_shape *shape);

/* These take an axis that is resolved. cld_strided_select() leaves it with length 1. */
cld_status cld_strided_slice(cld_strided *strided, int axis, int64_t start, int64_t stop,
                             int64_t step);
cld_status cld_strided_select(cld_strided *strided, int axis, int64_t index);
cld_status cld_strided_insert(cld_strided *strided, int axis, int64_t length, int64_t stride);

/* Drops the axes whose bits are set. */
void cld_strided_drop(cld_strided *strided, unsigned axes);

cld_status cld_strided_view(cld_tensor **view, cld_tensor *base, const cld_strided *strided);

/* 0, 1, 2... along an axis that has `later_axes` of length 1 after it. */
cld_tensor *cld_ramp(cld_scope *scope, int64_t length, int later_axes);

#endif
