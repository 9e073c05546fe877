/* Shapes and axes. */
#ifndef CLD_TENSOR_SHAPE_H
#define CLD_TENSOR_SHAPE_H

#include <cladist/tensor.h>

typedef struct cld_shape {
    int rank;
    int64_t lengths[CLD_MAX_RANK];
} cld_shape;

/* Where the elements of `shape` lie in an array. */
typedef struct cld_strided {
    cld_shape shape;
    int64_t strides[CLD_MAX_RANK];
    int64_t offset;
} cld_strided;

bool cld_strided_is_row_major(const cld_strided *layout);

/* Checks a caller's shape: its rank, its signs, and a size that keeps bytes far from overflow. */
cld_status cld_shape_make(cld_shape *shape, int rank, const int64_t *lengths);

cld_shape cld_shape_of(const cld_tensor *tensor);
int64_t cld_shape_count(const cld_shape *shape);
bool cld_shape_equal(const cld_shape *a, const cld_shape *b);
void cld_shape_strides(int64_t *strides, const cld_shape *shape);

/* Widens `shape` to take in `other`. The message names both, after `what`. */
cld_status cld_shape_broadcast(cld_shape *shape, const cld_shape *other, const char *what);

/* A shape as Python prints it, for a message. It lasts to the end of the statement. */
typedef struct cld_shape_text {
    char text[CLD_MAX_RANK * 22 + 4];
} cld_shape_text;

cld_shape_text cld_shape_print(int rank, const int64_t *lengths);
#define CLD_SHAPE(rank, lengths) (cld_shape_print(rank, lengths).text)

/* Counts a negative axis from the end. One out of range is CLD_ERROR_INDEX. */
cld_status cld_axis_resolve(int *axis, int rank);

/* Sets a bit for each axis, or for all if `axes` is NULL. An axis given twice is refused. */
cld_status cld_axes_resolve(unsigned *bits, int count, const int *axes, int rank);

/* Counts a negative index from the end. One out of range is CLD_ERROR_INDEX. */
cld_status cld_index_resolve(int64_t *index, int64_t length, int axis);

#endif
