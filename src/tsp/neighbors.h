/* Neighbour lists: the few cities that a local search tries to join each city to. */
#ifndef CLD_TSP_NEIGHBORS_H
#define CLD_TSP_NEIGHBORS_H

#include "tsp/problem.h"

#define CLD_MAX_NEIGHBORS 16

typedef struct cld_neighbor {
    int32_t city;
    int32_t cost;
} cld_neighbor;

/* Entry i of an order in which cities that are close in rank tend to be close in space. */
typedef struct cld_rank {
    int32_t city; /* of rank i */
    int32_t rank; /* of city i */
} cld_rank;

/* Ranks the cities, and fills `count` neighbours for each, cheapest first; if there are too few,
 * the last is repeated, and a lone city is its own. In an asymmetric problem, lists of the cities
 * to come from follow those to go to. */
cld_status cld_find_neighbors(cld_neighbor *lists, cld_rank *ranks, const cld_tsp *tsp, int count);

#endif
