/* Joining and repeating tensors. */
#ifndef CLADIST_TENSOR_JOINING_H
#define CLADIST_TENSOR_JOINING_H

#include <cladist/tensor.h>

/* Join along an axis that the parts have, or along a new one. Their types meet. Up to 8 parts
 * fuse, and more are written one by one. */
CLD_API cld_status cld_tensor_concat(cld_tensor **result, int64_t count, cld_tensor *const *parts,
                                     int axis);
CLD_API cld_status cld_tensor_stack(cld_tensor **result, int64_t count, cld_tensor *const *parts,
                                    int axis);

/* Lays copies side by side. The counts belong to the last axes, and extra ones add axes. */
CLD_API cld_status cld_tensor_tile(cld_tensor **result, cld_tensor *x, int count,
                                   const int64_t *repetitions);

/* Repeats each element along the axis. The second form takes a count for each, and reads their sum
 * from the device. */
CLD_API cld_status cld_tensor_repeat(cld_tensor **result, cld_tensor *x, int64_t times, int axis);
CLD_API cld_status cld_tensor_repeat_each(cld_tensor **result, cld_tensor *x, cld_tensor *times,
                                          int axis);

#endif
