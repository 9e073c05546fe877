/* Sorting, for the routines that build on it. */
#ifndef CLD_TENSOR_ROUTINES_SORT_H
#define CLD_TENSOR_ROUTINES_SORT_H

#include "tensor/routines/program.h"

/* The masks with which keys.cl orders the bits of a type. */
typedef struct cld_ordering {
    int64_t sign, infinity;
} cld_ordering;

cld_ordering cld_ordering_of(cld_dtype dtype);

typedef struct cld_sorting {
    cld_dtype dtype;
    int64_t rows, length;
    bool descending;
} cld_sorting;

/* Sorts each row of `input` into `sorted`. `order`, unless NULL, gets where in its row each element
 * came from, as int64. */
cld_status cld_sort_rows(cld_buffer *sorted, cld_buffer *order, const cld_buffer *input,
                         const cld_sorting *sorting);

#endif
