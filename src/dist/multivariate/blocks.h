/* Draws and log densities on the host, for a block of points at a time. A point has a vector lane
 * to itself, and no operation is fused, so neither its neighbours nor the width of the processor's
 * vectors change its result. */
#ifndef CLD_DIST_MULTIVARIATE_BLOCKS_H
#define CLD_DIST_MULTIVARIATE_BLOCKS_H

#include "dist/stream.h"

enum {
    CLD_LANES = 16
};

/* Only for static functions: GCC would export another, whatever its visibility. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define CLD_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define CLD_VECTORISED
#endif

/* Unrolled further, the loop would be gone before GCC makes vectors of it. */
#ifdef __clang__
#define CLD_KEEP_LOOP
#else
#define CLD_KEEP_LOOP _Pragma("GCC unroll 8")
#endif

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare
#define CLD_OVER_BLOCK(lane) CLD_KEEP_LOOP for (int lane = 0; lane < CLD_LANES; lane++)

/* A number for each point of a block. */
typedef struct cld_lanes {
    _Alignas(64) double of[CLD_LANES];
} cld_lanes;

typedef struct cld_block {
    const double *table;
    int count;       /* of points: from 1 to CLD_LANES */
    cld_lanes *room; /* for each coordinate, if the family `needs_room` */
} cld_block;

/* Reads coordinate i of each point. Lanes past `count` repeat the last. */
static inline void cld_lanes_read(cld_lanes *restrict x, const double *restrict points, int count,
                                  int64_t dimension, int i) {
    for (int lane = 0; lane < CLD_LANES; lane++)
        x->of[lane] = points[(lane < count ? lane : count - 1) * dimension + i];
}

void cld_lanes_draw_normal(cld_lanes *z, cld_host_stream *stream);
void cld_lanes_draw_exponential(cld_lanes *x, cld_host_stream *stream);
void cld_lanes_draw_gamma_from_1(cld_lanes *x, const cld_lanes *shapes, cld_host_stream *stream);

void cld_normal_block_draw(double *points, const cld_block *block, cld_host_stream *stream);
void cld_normal_block_logpdf(double *results, const cld_block *block, const double *points);

void cld_dirichlet_block_draw(double *points, const cld_block *block, cld_host_stream *stream);
void cld_dirichlet_block_logpdf(double *results, const cld_block *block, const double *points);

#endif
