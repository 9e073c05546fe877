/* What the host tells a fused kernel about its loops. Valid as C and as OpenCL C. */
#ifndef CLD_TENSOR_FUSE_ABI_H
#define CLD_TENSOR_FUSE_ABI_H

#include <cladist/math/portable.h>

/* The chunks of each slice that a task on a CPU reduces side by side, so that it reads in order. */
#define CLD_CPU_BAND 128

/* The lanes of a vector run along one inner axis, a chunk at a time. The other axes are flattened:
 * those that are reduced into slices, and the rest into rows. The work is cut into tasks. */
typedef struct cld_extent {
    cld_i64 rows, slices, length, chunks;
    cld_i64 span;   /* the chunks, or across lanes the slices, that one task takes */
    cld_i64 splits; /* tasks that add to one result */
    cld_i64 team;   /* work items that share a task */
    cld_i64 batch;  /* tasks in a work group */
} cld_extent;

#endif
