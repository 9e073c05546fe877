/* A tour problem as a search's problem, and the algorithms that serve it. */
#ifndef CLD_TSP_SEARCH_H
#define CLD_TSP_SEARCH_H

#include "evolve/layout.h"
#include "evolve/search.h"
#include "tsp/problem.h"

/* The data of the search's cld_problem. Its space is one permutation of the cities. */
typedef struct cld_tour_problem {
    cld_context *context;
    cld_tsp *tsp;
    cld_space *space;
    cld_layout layout;
} cld_tour_problem;

static inline const cld_tsp *cld_tsp_of(const cld_search *search) {
    return ((const cld_tour_problem *)search->problem.data)->tsp;
}

extern const cld_algorithm cld_eax_algorithm;
extern const cld_algorithm cld_memetic_algorithm;
extern const cld_algorithm cld_ants_algorithm;

#endif
