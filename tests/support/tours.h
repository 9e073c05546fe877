/* Random tour problems, and checks of a tour search against the host. */
#ifndef TESTS_TOURS_H
#define TESTS_TOURS_H

#include "support/support.h"

extern const char *const tour_algorithms[3];

cld_tsp *random_cities(cld_metric metric, int64_t cities, uint64_t seed);

/* A matrix for tight clusters that lie far apart. */
cld_tsp *random_clusters(int64_t clusters, int64_t size, uint64_t seed);

/* Whole distances from `low` to `high`. */
cld_tsp *random_matrix(int64_t cities, bool symmetric, int32_t low, int32_t high, uint64_t seed);

/* With seed 1. A population of 0 is left to the algorithm. */
cld_search *tour_search(cld_tsp *tsp, const char *algorithm, int64_t population);

double distance(const cld_tsp *tsp, int64_t from, int64_t to);

/* Every tour visits each city once, holds the fixed edges, and has the length that it is said to.
 */
void expect_sound_tours(cld_search *search, const cld_tsp *tsp);

#endif
