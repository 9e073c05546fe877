/* Neighbour lists: the few cities that a local search tries to join each city to. */
#ifndef CLD_TSP_NEIGHBORS_H
#define CLD_TSP_NEIGHBORS_H

#include "tsp/problem.h"

#define CLD_MAX_NEIGHBORS 16

typedef struct cld_neighbor {
    int32_t city;
    int32_t cost;
} cld_neighbor;

/* Fills `count` neighbours for each city, cheapest first; `count` is less than the cities. With
 * `arriving`, these are the cities to come from, not to go to. */
cld_status cld_find_neighbors(cld_neighbor *lists, const cld_tsp *tsp, int count, bool arriving);

/* Entry i of an order in which cities that are close in rank tend to be close in space. */
typedef struct cld_rank {
    int32_t city; /* of rank i */
    int32_t rank; /* of city i */
} cld_rank;

cld_status cld_rank_cities(cld_rank *ranks, const cld_tsp *tsp);

#endif
