/* What the host code and the kernels of CMA-ES share. */
#ifndef CLD_EVOLVE_ALGORITHMS_CMAES_H
#define CLD_EVOLVE_ALGORITHMS_CMAES_H

#include "evolve/abi.h"

#define CLD_CMAES_QUAD 4    /* coordinates that an item works on at once */
#define CLD_CMAES_WEIGHTS 3 /* of a sample */
#define CLD_CMAES_RUN_BYTES 96

/* The guest's buffer holds its ticket, which is 0 for none, and from this byte on its row. */
#define CLD_CMAES_GUEST_ROW 16

/* A gene's line, on which CMA-ES moves. This gives the order of its numbers in the table. */
enum {
    CLD_AXIS_LOW,
    CLD_AXIS_HIGH,
    CLD_AXIS_MARGIN, /* within this of a bound, the map from the line to the gene bends */
    CLD_AXIS_LEAST_SPREAD,
    CLD_AXIS_UNIT, /* a gene, or its logarithm, is a position times this */
    CLD_AXIS_FIELDS
};

/* The vectors of an island's model. In the full form, the columns of its factor follow. */
enum {
    CLD_MODEL_MEAN,
    CLD_MODEL_SPREAD,
    CLD_MODEL_SIZE_PATH,
    CLD_MODEL_SHAPE_PATH,
    CLD_MODEL_VECTORS
};

/* The constants of a run at one level, whose rounds gather 2^level generations. */
typedef struct cld_cmaes_rates {
    float sigma; /* the starting spread, as a share of each range */
    /* These turn raw weights into the weights of the mean, and the negative ones of the shape. */
    float positive_scale, negative_scale;
    float mass; /* the effective number of parents */
    float size_path, size_change;
    float shape_path, rank_one, rank_many;
    float decay; /* the sum of all weights in the update of the shape */

    cld_u32 calm_rounds, stalled_rounds;
} cld_cmaes_rates;

typedef struct cld_cmaes_setup {
    float first_sigma;
    cld_u32 levels;
    cld_u32 capacity; /* the samples in a round of the highest level */
} cld_cmaes_setup;

#endif
