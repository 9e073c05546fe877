/* What every tour algorithm promises. The runs are long enough to pass through restarts. */
#include "support/tours.h"

#include "tsp/problem.h"

enum {
    CITIES = 150,
    GENERATIONS = 300
};

static const char *algorithm;

static cld_search *make(cld_tsp *tsp, int64_t islands, int64_t population) {
    cld_search *search = tour_search(tsp, algorithm, population);
    OK(cld_search_set_int(search, "islands", islands));
    if (strcmp(algorithm, "eax") == 0)
        OK(cld_search_set_int(search, "first_population", 3));
    if (strcmp(algorithm, "ga") == 0)
        OK(cld_search_set_int(search, "children", 2));
    return search;
}

static void a_seed_gives_one_path_however_it_is_stepped(void **state) {
    cld_tsp *tsp = random_cities(CLD_METRIC_EUC_2D, CITIES, 5);
    cld_search *whole = make(tsp, 2, 7);
    cld_search *pieces = make(tsp, 2, 7);
    OK(cld_search_step(whole, GENERATIONS));
    /* The device breeds a generation past each of these limits, and has to breed it again. */
    for (int64_t patience = 1; patience < 9; patience++) {
        OK(cld_search_set_int(pieces, "patience", patience));
        OK(cld_search_run(pieces));
    }
    OK(cld_search_set_int(pieces, "patience", GENERATIONS + 1));
    const int64_t most = record_of(whole, GENERATIONS / 2).evaluations;
    for (int64_t budget = result_of(pieces).evaluations; budget < most; budget += most / 20) {
        OK(cld_search_set_int(pieces, "max_evaluations", budget));
        OK(cld_search_run(pieces));
        assert_true(result_of(pieces).evaluations <= budget);
    }
    OK(cld_search_set_int(pieces, "max_evaluations", INT64_MAX));
    while (result_of(pieces).generations < GENERATIONS)
        OK(cld_search_step(pieces, 1));
    expect_same_search(whole, pieces, true);
    cld_search_release(whole);
    cld_search_release(pieces);
    cld_tsp_release(tsp);
}

static void every_generation_holds_sound_tours_at_odd_populations(void **state) {
    const int64_t shapes[][2] = {{1, 2}, {1, 3}, {3, 5}, {1, 37}};
    for (size_t s = 0; s < 2 * CLD_COUNT(shapes); s++) {
        cld_tsp *tsp = s % 2 ? random_matrix(60, false, -50, 1000, s) : random_clusters(4, 20, s);
        const bool has_fixed_edges = s % 4 < 2;
        for (int64_t city = 0; has_fixed_edges && city < 50; city += 1 + city % 3)
            OK(cld_tsp_fix_edge(tsp, city, city + 1));
        cld_search *search = make(tsp, shapes[s / 2][0], shapes[s / 2][1]);
        for (int generation = 0; generation < 80; generation++) {
            OK(cld_search_step(search, generation > 0));
            expect_sound_tours(search, tsp);
        }
        assert_int_equal(result_of(search).population, shapes[s / 2][0] * shapes[s / 2][1]);
        /* The other problems are so easy that a starting tour can be optimal. */
        if (!tsp->symmetric && !has_fixed_edges)
            assert_true(result_of(search).value < record_of(search, 0).best);
        cld_search_release(search);
        cld_tsp_release(tsp);
    }
}

static void a_start_is_never_lost(void **state) {
    cld_tsp *tsp = random_cities(CLD_METRIC_EUC_2D, CITIES, 7);
    cld_search *first = make(tsp, 1, 8);
    cld_search *seeded = make(tsp, 1, 8);
    OK(cld_search_step(first, GENERATIONS));
    const snapshot starts = take_snapshot(first);
    OK(cld_search_get_best(starts.candidates + (starts.count - 2) * CITIES, first));
    OK(cld_search_set_start(seeded, starts.candidates, starts.count - 1));
    OK(cld_search_step(seeded, 0));
    assert_true(result_of(seeded).value <= result_of(first).value);
    assert_true(record_of(first, 0).best > result_of(first).value);
    free_snapshot(starts);
    cld_search_release(first);
    cld_search_release(seeded);
    cld_tsp_release(tsp);
}

static void problems_of_like_size_share_a_program(void **state) {
    uint64_t compilations = 0;
    for (int64_t cities = 1; cities <= 1000; cities *= 10) {
        cld_tsp *tsp = random_cities(CLD_METRIC_PLANE, cities, 1);
        cld_search *search = make(tsp, 1, 2);
        OK(cld_search_step(search, 1));
        assert_true(cities == 1 || current_stats().compilations == compilations);
        compilations = current_stats().compilations;
        cld_search_release(search);
        cld_tsp_release(tsp);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_seed_gives_one_path_however_it_is_stepped),
                                       TEST(every_generation_holds_sound_tours_at_odd_populations),
                                       TEST(a_start_is_never_lost),
                                       TEST(problems_of_like_size_share_a_program)};
    int failures = 0;
    for (size_t i = 0; i < CLD_COUNT(tour_algorithms); i++) {
        algorithm = tour_algorithms[i];
        print_message("with %s\n", algorithm);
        failures += RUN(tests);
    }
    return failures;
}
