/* NSGA-III's reference directions: the lattice of Das and Dennis (1998) on the simplex, and inside
 * it a second one of half the size, where the first is too coarse to have a point there. */
#ifndef CLD_EVOLVE_SURVIVAL_DIRECTIONS_H
#define CLD_EVOLVE_SURVIVAL_DIRECTIONS_H

#include <cladist/status.h>

#include <stdint.h>

/* Each member of a pool is tried against all of them. */
#define CLD_MAX_DIRECTIONS 16384

typedef struct cld_directions {
    int goals;
    int64_t outer, inner; /* divisions; 0 for no lattice */
    int64_t count;
} cld_directions;

/* The most directions that `population` candidates can fill, and at least one for each goal. */
cld_directions cld_directions_fit(int goals, int64_t population);

/* One lattice with that many divisions. */
cld_status cld_directions_divide(cld_directions *directions, int goals, int64_t divisions);

/* Writes `count` vectors of length 1. */
void cld_directions_write(float *vectors, const cld_directions *directions);

#endif
