#include "support/tours.h"

#include "evolve/search.h"
#include "tsp/neighbors.h"

static const char *algorithm;

/* The dynamic programme of Held and Karp. Fixed edges get a discount that no tour can forgo. */
static double optimum(const cld_tsp *tsp) {
    const int64_t n = tsp->cities;
    const double discount = 1e12;
    double *best = doubles(n << n); /* by the set of visited cities and the last of them */
    double closed = n == 1 ? 0 : INFINITY;
    for (int64_t set = 1; set < INT64_C(1) << n; set += 2) {
        for (int64_t last = 0; last < n; last++) {
            double *entry = &best[set * n + last];
            *entry = set == 1 && last == 0 ? 0 : INFINITY;
            for (int64_t before = 0; last > 0 && (set >> last & 1) && before < n; before++)
                *entry = fmin(*entry, best[(set ^ INT64_C(1) << last) * n + before] +
                                          distance(tsp, before, last) -
                                          discount * cld_tsp_is_fixed(tsp, before, last));
            if (set == (INT64_C(1) << n) - 1)
                closed = fmin(closed, *entry + distance(tsp, last, 0) -
                                          discount * cld_tsp_is_fixed(tsp, last, 0));
        }
    }
    free(best);
    return closed + discount * (double)tsp->fixed_edges;
}

static void expect_optimal(cld_tsp *tsp) {
    cld_search *search = tour_search(tsp, algorithm, 16);
    OK(cld_search_step(search, 30));
    expect_sound_tours(search, tsp);
    SAME(result_of(search).value, optimum(tsp));
    cld_search_release(search);
    cld_tsp_release(tsp);
}

static void tiny_problems_are_solved(void **state) {
    for (int64_t cities = 1; cities <= 4; cities++) {
        expect_optimal(random_matrix(cities, true, 1, 99, 1));
        for (uint64_t seed = 0; seed < 4; seed++)
            expect_optimal(random_matrix(cities, false, 1, 99, seed));
    }
}

static void small_problems_reach_the_exact_optimum(void **state) {
    const int32_t ranges[][2] = {{0, 1000}, {0, 2}, {5, 5}, {-INT32_MAX, INT32_MAX}};
    for (uint64_t seed = 0; seed < 16; seed++)
        expect_optimal(random_matrix(12, seed % 2, ranges[seed / 4][0], ranges[seed / 4][1], seed));
}

/* Half the edges are forbidden, by a distance whose own rounding dwarfs the others. */
static void a_vast_distance_forbids_an_edge_and_blurs_no_other(void **state) {
    for (int is_real = 0; is_real < 2; is_real++) {
        cld_tsp *plain = random_matrix(12, false, 1, 1000, 7);
        double matrix[12][12];
        for (int64_t a = 0; a < 12; a++)
            for (int64_t b = 0; b < 12; b++)
                matrix[a][b] =
                    (a + b) % 2 == 0 ? 1e13 : distance(plain, a, b) / (is_real ? 1024 : 1);
        cld_tsp *tsp;
        OK(cld_tsp_from_matrix(&tsp, 12, matrix[0]));
        cld_search *search = tour_search(tsp, algorithm, 16);
        OK(cld_search_step(search, 30));
        SAME(result_of(search).value, optimum(tsp));
        cld_search_release(search);
        cld_tsp_release(tsp);
        cld_tsp_release(plain);
    }
}

static void fixed_edges_are_kept_up_to_a_whole_tour(void **state) {
    const int64_t path[] = {3, 7, 1, 9, 0, 11, 4, 2, 10, 5, 8, 6, 3};
    const int64_t counts[] = {1, 2, 5, 11, 12};
    for (uint64_t seed = 0; seed < 2 * CLD_COUNT(counts); seed++) {
        cld_tsp *tsp = random_matrix(12, seed % 2, 1, 1000, seed);
        for (int64_t i = 0; i < counts[seed / 2]; i++)
            OK(cld_tsp_fix_edge(tsp, path[5 * i % 12], path[5 * i % 12 + 1]));
        expect_optimal(tsp);
    }
}

/* Every city has several twins, and all lie on the rim of a square. */
static void coincident_cities_cost_nothing(void **state) {
    enum {
        SIDE = 5,
        CITIES = 4 * SIDE * 12
    };
    double points[CITIES][2];
    for (int i = 0; i < CITIES; i++) {
        const int along = i / 4 % SIDE;
        const int rim[4][2] = {{along, 0}, {SIDE, along}, {SIDE - along, SIDE}, {0, SIDE - along}};
        points[i][0] = rim[i % 4][0];
        points[i][1] = rim[i % 4][1];
    }
    cld_tsp *tsp;
    OK(cld_tsp_from_coordinates(&tsp, CLD_METRIC_PLANE, CITIES, points[0]));
    cld_search *search = tour_search(tsp, algorithm, 16);
    OK(cld_search_step(search, 30));
    expect_sound_tours(search, tsp);
    SAME(result_of(search).value, 4 * SIDE);
    cld_search_release(search);
    cld_tsp_release(tsp);
}

static void impossible_fixed_edges_and_bad_problems_are_refused(void **state) {
    cld_tsp *tsp = random_matrix(12, true, 1, 9, 1);
    const cld_status bad = CLD_ERROR_ARGUMENT;
    OK(cld_tsp_fix_edge(tsp, 0, 2));
    OK(cld_tsp_fix_edge(tsp, 2, 1));
    OK(cld_tsp_fix_edge(tsp, 1, 2));
    FAILS(cld_tsp_fix_edge(tsp, 2, 3), bad, "all its edges fixed");
    FAILS(cld_tsp_fix_edge(tsp, 1, 0), bad, "closes a loop");
    FAILS(cld_tsp_fix_edge(tsp, 4, 4), bad, "itself");
    FAILS(cld_tsp_fix_edge(tsp, 4, 12), bad, "outside 0..11");
    cld_search *search = tour_search(tsp, algorithm, 2);
    FAILS(cld_tsp_fix_edge(tsp, 4, 5), CLD_ERROR_STATE, "before making a search");
    FAILS(cld_search_set_start(search, (const double[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 1),
          bad, "lacks a fixed edge");
    cld_search_release(search);
    cld_tsp_release(tsp);

    FAILS(cld_tsp_from_coordinates(&tsp, CLD_METRIC_PLANE, 1, (const double[]){NAN, 0}), bad,
          "nan");
    FAILS(cld_tsp_from_coordinates(&tsp, CLD_METRIC_EARTH, 1, (const double[]){91, 0}), bad,
          "latitude 91");
    FAILS(cld_tsp_from_coordinates(&tsp, CLD_METRIC_EUC_2D, 2, (const double[]){0, 0, 3e9, 0}),
          CLD_ERROR_LIMIT, "2147483647");
    FAILS(cld_tsp_from_coordinates(&tsp, CLD_METRIC_PLANE, 200001, NULL), CLD_ERROR_LIMIT,
          "200000");
    FAILS(cld_tsp_from_matrix(&tsp, 10001, NULL), CLD_ERROR_LIMIT, "10000");
    FAILS(cld_tsp_from_matrix(&tsp, 2, (const double[]){0, INFINITY, 1, 0}), bad, "inf");
}

/* These are large enough that the device computes distances itself, unless it lacks doubles. */
static void coordinates_on_the_device_agree_with_the_hosts_matrix(void **state) {
    needs_float64();
    const cld_metric metrics[] = {CLD_METRIC_SPACE,   CLD_METRIC_EARTH, CLD_METRIC_EUC_2D,
                                  CLD_METRIC_CEIL_2D, CLD_METRIC_ATT,   CLD_METRIC_GEO,
                                  CLD_METRIC_MAN_3D,  CLD_METRIC_XRAY2};
    for (size_t m = 0; m < CLD_COUNT(metrics); m++) {
        cld_tsp *tsp = random_cities(metrics[m], 4001, m);
        cld_search *searches[2];
        for (int has_float64 = 0; has_float64 < 2; has_float64++) {
            context->device.info.has_float64 = has_float64;
            searches[has_float64] = tour_search(tsp, "ga", 3);
            OK(cld_search_step(searches[has_float64], 2));
            const double matrix_bytes = 4.0 * 4001 * 4001;
            assert_true((double)current_stats().bytes_in_use < 1.5 * matrix_bytes);
        }
        expect_sound_tours(searches[1], tsp);
        expect_same_search(searches[0], searches[1], true);
        cld_search_release(searches[0]);
        cld_search_release(searches[1]);
        cld_tsp_release(tsp);
    }
}

/* The shortest tour through n uniform points is near 0.7124 sqrt(n A); a nearest-neighbour tour is
 * a quarter longer. */
static void a_problem_beyond_16_bit_cities_is_swept_in_parts(void **state) {
    enum {
        CITIES = 70000
    };
    needs_float64(); /* or else a matrix, which would be too large */
    cld_tsp *tsp = random_cities(CLD_METRIC_EUC_2D, CITIES, 1);
    cld_search *search = tour_search(tsp, algorithm, 2);
    OK(cld_search_step(search, 42));
    expect_sound_tours(search, tsp);
    assert_true(result_of(search).value < 1.07 * 0.7124 * sqrt(CITIES) * 2e6);
    assert_true(record_of(search, 42).mean != record_of(search, 38).mean);
    cld_search_release(search);
    cld_tsp_release(tsp);
}

static void neighbour_lists_are_sorted_and_start_with_the_nearest(void **state) {
    enum {
        CITIES = 500,
        COUNT = 8
    };
    static cld_neighbor lists[CITIES][COUNT];
    static cld_rank ranks[CITIES];
    const cld_metric metrics[] = {CLD_METRIC_PLANE, CLD_METRIC_EARTH, CLD_METRIC_EUC_3D};
    for (size_t m = 0; m < CLD_COUNT(metrics); m++) {
        cld_tsp *tsp = random_cities(metrics[m], CITIES, 9);
        OK(cld_find_neighbors(lists[0], ranks, tsp, COUNT));
        for (int64_t city = 0; city < CITIES; city++) {
            for (int64_t other = 0; other < CITIES; other++)
                assert_true(other == city ||
                            distance(tsp, city, other) >= distance(tsp, city, lists[city][0].city));
            assert_true(lists[city][0].city != city);
            for (int i = 1; i < COUNT; i++)
                assert_true(distance(tsp, city, lists[city][i].city) >
                            distance(tsp, city, lists[city][i - 1].city));
        }
        cld_tsp_release(tsp);
    }
}

static void auto_goes_by_the_cities_and_the_device(void **state) {
    const struct {
        int64_t cities;
        bool is_gpu;
        const char *chosen;
    } cases[] = {
        {9, false, "eax"}, {20000, false, "ga"}, {20000, true, "eax"}, {50000, true, "ga"}};
    for (size_t i = 0; i < CLD_COUNT(cases); i++) {
        cld_tsp *tsp = random_cities(CLD_METRIC_EUC_2D, cases[i].cities, 1);
        pose_as_gpu(cases[i].is_gpu);
        cld_search *search = tour_search(tsp, i % 2 ? "auto" : NULL, 0);
        assert_string_equal(search->algorithm->name, cases[i].chosen);
        cld_search_release(search);
        cld_tsp_release(tsp);
    }
}

int main(void) {
    const struct CMUnitTest once[] = {TEST(impossible_fixed_edges_and_bad_problems_are_refused),
                                      TEST(coordinates_on_the_device_agree_with_the_hosts_matrix),
                                      TEST(neighbour_lists_are_sorted_and_start_with_the_nearest),
                                      TEST(auto_goes_by_the_cities_and_the_device)};
    const struct CMUnitTest each[] = {TEST(tiny_problems_are_solved),
                                      TEST(small_problems_reach_the_exact_optimum),
                                      TEST(a_vast_distance_forbids_an_edge_and_blurs_no_other),
                                      TEST(fixed_edges_are_kept_up_to_a_whole_tour),
                                      TEST(coincident_cities_cost_nothing),
                                      TEST(a_problem_beyond_16_bit_cities_is_swept_in_parts)};
    int failures = RUN(once);
    for (size_t i = 0; i < CLD_COUNT(tour_algorithms); i++) {
        algorithm = tour_algorithms[i];
        print_message("with %s\n", algorithm);
        failures += RUN(each);
    }
    return failures;
}
