/* Candidates that lie in device memory, on their way to the user as doubles or as tensors. */
#ifndef CLD_EVOLVE_CANDIDATES_H
#define CLD_EVOLVE_CANDIDATES_H

#include "evolve/layout.h"

#include <cladist/objective.h>

/* The last `count` of each island's `population` rows. It borrows all that it points at. */
struct cld_candidates {
    const cld_layout *layout;
    cld_buffer *rows;
    int64_t islands, population, count;
};

/* Copies a table of `dtype` out of a buffer that will be written again, to a tensor of one or two
 * axes. `lengths` and `strides` give the table's islands, rows and columns, in elements. */
cld_status cld_copy_table(cld_tensor **result, cld_buffer *buffer, cld_dtype dtype, int64_t offset,
                          const int64_t lengths[3], const int64_t strides[3], int rank);

#endif
