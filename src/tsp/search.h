/* A tour problem as a search's problem, and the algorithms that serve it. */
#ifndef CLD_TSP_SEARCH_H
#define CLD_TSP_SEARCH_H

#include "evolve/algorithm.h"
#include "evolve/layout.h"
#include "tsp/problem.h"

/* The data of the search's cld_problem. Its space is one permutation of the cities. */
typedef struct cld_tour_problem {
    cld_context *context;
    cld_tsp *tsp;
    cld_space *space;
    cld_layout layout;
} cld_tour_problem;

extern const cld_algorithm cld_memetic_algorithm;

#endif
