#include "support/tours.h"

#include "tsp/problem.h"

#include <cladist/math/rng.h>

const char *const tour_algorithms[3] = {"eax", "aco", "ga"};

cld_tsp *random_cities(cld_metric metric, int64_t cities, uint64_t seed) {
    const double half_width = metric == CLD_METRIC_EARTH || metric == CLD_METRIC_GEO ? 80 : 1e6;
    cld_rng rng = cld_rng_start(seed, 0, 0, 0);
    double *coordinates = doubles(3 * cities);
    for (int64_t i = 0; i < 3 * cities; i++)
        coordinates[i] = half_width * (2 * cld_rng_uniform_f64(&rng) - 1);
    cld_tsp *tsp;
    OK(cld_tsp_from_coordinates(&tsp, metric, cities, coordinates));
    free(coordinates);
    return tsp;
}

cld_tsp *random_clusters(int64_t clusters, int64_t size, uint64_t seed) {
    const int64_t cities = clusters * size;
    cld_tsp *centres = random_cities(CLD_METRIC_EUC_2D, clusters, seed);
    cld_tsp *offsets = random_cities(CLD_METRIC_EUC_2D, cities, seed + 1);
    double *matrix = doubles(cities * cities);
    for (int64_t a = 0; a < cities; a++)
        for (int64_t b = 0; b < cities; b++)
            matrix[a * cities + b] = distance(centres, a % clusters, b % clusters) +
                                     floor(distance(offsets, a, b) / 1e4);
    cld_tsp *tsp;
    OK(cld_tsp_from_matrix(&tsp, cities, matrix));
    free(matrix);
    cld_tsp_release(centres);
    cld_tsp_release(offsets);
    return tsp;
}

cld_tsp *random_matrix(int64_t cities, bool symmetric, int32_t low, int32_t high, uint64_t seed) {
    cld_rng rng = cld_rng_start(seed, 0, 0, 0);
    double *matrix = doubles(cities * cities);
    for (int64_t a = 0; a < cities; a++)
        for (int64_t b = 0; b < cities; b++)
            matrix[a * cities + b] =
                symmetric && b < a
                    ? matrix[b * cities + a]
                    : (double)low + cld_rng_below(&rng, (uint32_t)high - (uint32_t)low + 1);
    cld_tsp *tsp;
    OK(cld_tsp_from_matrix(&tsp, cities, matrix));
    free(matrix);
    return tsp;
}

cld_search *tour_search(cld_tsp *tsp, const char *algorithm, int64_t population) {
    cld_search *search;
    OK(cld_tsp_search_create(&search, context, tsp, algorithm));
    OK(cld_search_set_int(search, "seed", 1));
    if (population > 0)
        OK(cld_search_set_int(search, "population", population));
    return search;
}

double distance(const cld_tsp *tsp, int64_t from, int64_t to) {
    double between;
    OK(cld_tsp_get_distance(&between, tsp, from, to));
    return between;
}

static double checked_length(const double *tour, const cld_tsp *tsp) {
    double *visits = doubles(tsp->cities);
    double length = 0;
    int64_t fixed = 0;
    for (int64_t i = 0; i < tsp->cities; i++) {
        const int64_t from = (int64_t)tour[i];
        const int64_t to = (int64_t)tour[(i + 1) % tsp->cities];
        length += distance(tsp, from, to);
        fixed += cld_tsp_is_fixed(tsp, from, to);
        SAME(++visits[from], 1);
    }
    assert_true(fixed >= tsp->fixed_edges);
    free(visits);
    return length;
}

void expect_sound_tours(cld_search *search, const cld_tsp *tsp) {
    const snapshot now = take_snapshot(search);
    const double best = result_of(search).value;
    const double rounding = tsp->whole ? 0 : 1e-7 * best;
    for (int64_t i = 0; i < now.count; i++) {
        NEAR(now.values[i], checked_length(now.candidates + i * tsp->cities, tsp), rounding);
        assert_true(now.values[i] >= best - rounding);
    }
    OK(cld_search_get_best(now.candidates, search));
    SAME(best, checked_length(now.candidates, tsp));
    free_snapshot(now);
}
