/* Who gets to breed or survive, against the textbook probabilities. */
#include "support/support.h"

enum {
    CLASSES = 4,
    COUNT = 40000
};

/* A negative x is infeasible, and 9 gives NaN. */
static const char source[] = "cld_real objective(cld_candidate c, cld_env env) {\n"
                             "    cld_require_ge(env, c->x[0], 0);\n"
                             "    return c->x[0] == 9 ? NAN : c->x[0] - 100;\n}";

/* A search whose children are copies, which starts with equal shares of the classes. */
static cld_search *copying_search(const char *selection, const double classes[CLASSES]) {
    cld_search *search = search_for(box(1, -10, 10), source, COUNT);
    double *starts = doubles(COUNT);
    for (int i = 0; i < COUNT; i++)
        starts[i] = classes[i % CLASSES];
    OK(cld_search_set_start(search, starts, COUNT));
    OK(cld_search_set_text(search, "selection", selection));
    OK(cld_search_set_int(search, "elites", 0));
    OK(cld_search_set_real(search, "crossover_rate", 0));
    OK(cld_search_set_real(search, "mutation_rate", 0));
    free(starts);
    return search;
}

static void expect_shares(cld_search *search, const double classes[CLASSES],
                          const double shares[CLASSES]) {
    OK(cld_search_step(search, 1));
    const snapshot now = take_snapshot(search);
    for (int k = 0; k < CLASSES; k++) {
        int count = 0;
        for (int i = 0; i < COUNT; i++)
            count += now.candidates[i] == classes[k];
        LIKELY(count, COUNT, shares[k]);
    }
    free_snapshot(now);
    cld_search_release(search);
}

/* From best to worst: feasible, less violating, more violating, NaN. */
static const double ranked[CLASSES] = {7, -1, -2, 9};

static void a_tournament_picks_the_best_of_its_size(void **state) {
    for (int size = 1; size <= 5; size++) {
        cld_search *search = copying_search("tournament", ranked);
        OK(cld_search_set_int(search, "tournament_size", size));
        double shares[CLASSES];
        for (int k = 0; k < CLASSES; k++)
            shares[k] = pow(1 - k / 4.0, size) - pow(1 - (k + 1) / 4.0, size);
        expect_shares(search, ranked, shares);
    }
}

/* Neighbouring children take neighbouring entrants, which must favour no place. */
static void every_place_enters_tournaments_alike(void **state) {
    enum {
        SIZE = 4099,
        ROUNDS = 40
    };
    static int picks[SIZE];
    double *places = doubles(SIZE);
    for (int i = 0; i < SIZE; i++)
        places[i] = i / 1024.0;
    for (int seed = 0; seed < ROUNDS; seed++) {
        cld_search *search = search_for(box(1, -10, 10), source, SIZE);
        OK(cld_search_set_start(search, places, SIZE));
        OK(cld_search_set_int(search, "seed", seed));
        OK(cld_search_set_int(search, "tournament_size", 1));
        OK(cld_search_set_int(search, "elites", 0));
        OK(cld_search_set_real(search, "crossover_rate", 0));
        OK(cld_search_set_real(search, "mutation_rate", 0));
        OK(cld_search_step(search, 1));
        const snapshot now = take_snapshot(search);
        for (int i = 0; i < SIZE; i++)
            picks[lround(now.candidates[i] * 1024)]++;
        free_snapshot(now);
        cld_search_release(search);
    }
    for (int i = 0; i < SIZE; i++)
        LIKELY(picks[i], SIZE * ROUNDS, 1.0 / SIZE);
    free(places);
}

static void rank_selection_is_linear_in_rank(void **state) {
    for (int step = 0; step <= 2; step++) {
        const double pressure = 1 + step / 2.0;
        cld_search *search = copying_search("rank", ranked);
        OK(cld_search_set_real(search, "rank_pressure", pressure));
        double shares[CLASSES];
        for (int k = 0; k < CLASSES; k++)
            shares[k] = (pressure - 2 * (pressure - 1) * (k + 0.5) / CLASSES) / CLASSES;
        expect_shares(search, ranked, shares);
    }
}

static void roulette_weighs_the_lead_over_the_worst(void **state) {
    const double cases[][2][CLASSES] = {{{1, 2, 5, 8}, {7 / 16.0, 6 / 16.0, 3 / 16.0, 0}},
                                        {{1, 9, -1, 3}, {1, 0, 0, 0}},
                                        {{-1, -2, -4, 9}, {0.6, 0.4, 0, 0}},
                                        {{3, 3, 3, 3}, {1, 1, 1, 1}}};
    for (size_t i = 0; i < CLD_COUNT(cases); i++)
        expect_shares(copying_search("roulette", cases[i][0]), cases[i][0], cases[i][1]);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void each_island_keeps_exactly_its_best(void **state) {
    enum {
        ISLANDS = 3,
        SIZE = 300,
        ELITES = 70
    };
    cld_search *search = search_for(box(1, 0, 8), source, SIZE);
    OK(cld_search_set_int(search, "islands", ISLANDS));
    OK(cld_search_set_int(search, "elites", ELITES));
    OK(cld_search_set_real(search, "mutation_rate", 1));
    OK(cld_search_step(search, 0));
    for (int generation = 1; generation <= 6; generation++) {
        const snapshot before = take_snapshot(search);
        OK(cld_search_step(search, 1));
        const snapshot after = take_snapshot(search);
        for (int first = 0; first < ISLANDS * SIZE; first += SIZE) {
            qsort(before.values + first, SIZE, sizeof(double), compare);
            assert_memory_equal(after.values + first, before.values + first,
                                ELITES * sizeof(double));
            for (int i = first; i < first + ELITES; i++)
                SAME(as_real(after.candidates[i] - 100), after.values[i]);
        }
        assert_int_equal(result_of(search).evaluations,
                         ISLANDS * (SIZE + generation * (SIZE - ELITES)));
        free_snapshot(before);
        free_snapshot(after);
    }
    cld_search_release(search);
}

/* The first island is all one candidate. The second stalls as well, but stays varied. */
static void only_a_collapsed_island_is_reseeded(void **state) {
    enum {
        SIZE = 1001,
        AFTER = 4
    };
    cld_search *search = search_for(box(1, 0, 8), source, SIZE);
    static const double zeros[SIZE + 1];
    OK(cld_search_set_start(search, zeros, SIZE + 1));
    OK(cld_search_set_int(search, "islands", 2));
    OK(cld_search_set_int(search, "tournament_size", 1));
    OK(cld_search_set_real(search, "crossover_rate", 0));
    OK(cld_search_set_real(search, "mutation_rate", 0));
    OK(cld_search_set_int(search, "reseed_after", AFTER));
    OK(cld_search_set_real(search, "reseed_fraction", 0.3));
    /* The stall is seen one generation late, and acted on in the next. */
    OK(cld_search_step(search, AFTER + 1));
    const snapshot before = take_snapshot(search);
    OK(cld_search_step(search, 1));
    const snapshot after = take_snapshot(search);
    for (int i = 0; i < SIZE; i++) {
        SAME(before.candidates[i], 0);
        assert_int_equal(after.candidates[i] != 0, i >= SIZE - 300);
    }
    qsort(before.candidates + SIZE, SIZE, sizeof(double), compare);
    for (int i = SIZE; i < 2 * SIZE; i++)
        assert_non_null(
            bsearch(after.candidates + i, before.candidates + SIZE, SIZE, sizeof(double), compare));
    free_snapshot(before);
    free_snapshot(after);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_tournament_picks_the_best_of_its_size),
                                       TEST(every_place_enters_tournaments_alike),
                                       TEST(rank_selection_is_linear_in_rank),
                                       TEST(roulette_weighs_the_lead_over_the_worst),
                                       TEST(each_island_keeps_exactly_its_best),
                                       TEST(only_a_collapsed_island_is_reseeded)};
    return RUN(tests);
}
