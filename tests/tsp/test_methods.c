/* What sets edge assembly and the ant colony apart, checked against the host's own counts. */
#include "support/tours.h"

#include "evolve/search.h"
#include "tsp/abi.h"
#include "tsp/neighbors.h"

enum {
    CITIES = 200,
    NEIGHBORS = CLD_MAX_NEIGHBORS, /* of a matrix */
    PLACES = NEIGHBORS + CLD_SPARE_EDGES
};

static cld_neighbor lists[2 * CITIES][NEIGHBORS];

static void list_neighbors(const cld_tsp *tsp) {
    static cld_rank ranks[CITIES];
    OK(cld_find_neighbors(lists[0], ranks, tsp, NEIGHBORS));
}

/* Reads the latest generation's buffer of a pair called "even NAME" and "odd NAME". */
static void read_state(void *target, size_t bytes, const cld_search *search, const char *name) {
    char full[64];
    snprintf(full, sizeof full, "%s %s", cld_search_latest(search) ? "odd" : "even", name);
    int i = 0;
    while (strcmp(search->state[i].name, full) != 0)
        assert_true(++i < search->state_count);
    OK(cld_buffer_read(target, search->state[i].buffer, 0, (int64_t)bytes));
}

/* How many of the first `tours` go from one city to another. */
static int uses(const snapshot *now, int64_t tours, int from, int to, bool symmetric) {
    int count = 0;
    for (const double *tour = now->candidates; tours-- > 0; tour += CITIES) {
        int at = 0;
        while (tour[at] != from)
            at++;
        count +=
            tour[(at + 1) % CITIES] == to || (symmetric && tour[(at + CITIES - 1) % CITIES] == to);
    }
    return count;
}

static void edge_counts_follow_the_population_through_restarts(void **state) {
    static int32_t counts[CITIES][PLACES];
    for (int symmetric = 0; symmetric < 2; symmetric++) {
        cld_tsp *tsp = random_matrix(CITIES, symmetric, 1, 1000, 1);
        list_neighbors(tsp);
        cld_search *search = tour_search(tsp, "eax", 12);
        OK(cld_search_set_int(search, "first_population", 4));
        cld_epoch epoch;
        for (int look = 0; look < 15; look++) {
            /* New tours are counted once their local search is through. */
            do {
                OK(cld_search_step(search, 9));
                read_state(&epoch, sizeof epoch, search, "epochs");
            } while (result_of(search).generations < (int64_t)epoch.start + 9);
            read_state(counts, sizeof counts, search, "edge counts");
            const snapshot now = take_snapshot(search);
            int64_t total = 0;
            for (int city = 0; city < CITIES; city++) {
                for (int i = 0; i < PLACES; i++) {
                    total += counts[city][i];
                    if (i < NEIGHBORS && (!symmetric || city < lists[city][i].city))
                        assert_int_equal(counts[city][i], uses(&now, epoch.size, city,
                                                               lists[city][i].city, symmetric));
                }
            }
            assert_int_equal(total, (int64_t)epoch.size * CITIES);
            free_snapshot(now);
        }
        assert_int_equal(epoch.size, 12);
        cld_search_release(search);
        cld_tsp_release(tsp);
    }
}

static void a_restart_doubles_the_tours_and_keeps_the_best(void **state) {
    cld_tsp *tsp = random_cities(CLD_METRIC_EUC_2D, 600, 2);
    cld_search *search = tour_search(tsp, "eax", 20);
    OK(cld_search_set_int(search, "first_population", 4));
    OK(cld_search_step(search, 400));
    int64_t size = 4;
    int restarts = 0;
    for (int64_t generation = 1; generation <= 400; generation++) {
        const cld_record before = record_of(search, generation - 1);
        const cld_record record = record_of(search, generation);
        if (record.mean > before.mean) {
            assert_true(before.mean < 1.01 * before.best);
            size = cld_min(2 * size, 20);
            restarts++;
        }
        assert_int_equal(record.feasible, size);
        assert_true(record.best <= before.best);
    }
    assert_true(restarts > 3);
    cld_search_release(search);
    cld_tsp_release(tsp);
}

static void pheromone_gathers_on_the_best_tour_until_the_colony_restarts(void **state) {
    static float levels[CITIES][PLACES];
    cld_tsp *tsp = random_clusters(1, CITIES, 3);
    list_neighbors(tsp);
    cld_search *search = tour_search(tsp, "aco", 4);
    OK(cld_search_set_real(search, "evaporation", 0.5));
    cld_colony colony = {0};
    while (colony.age < 270 || colony.since_best < 20) {
        OK(cld_search_step(search, 1));
        read_state(&colony, sizeof colony, search, "colonies");
        assert_true(colony.age > 0);
    }
    read_state(levels, sizeof levels, search, "pheromone");
    const snapshot now = take_snapshot(search);
    for (int city = 0; city < CITIES; city++)
        for (int i = 0; i < NEIGHBORS; i++)
            NEAR(levels[city][i], uses(&now, 1, city, lists[city][i].city, true) ? 1 : 0.5 / CITIES,
                 1e-5);
    free_snapshot(now);

    for (int round = 0; colony.age > 0; round++) {
        assert_true(round < 2000);
        OK(cld_search_step(search, 1));
        read_state(&colony, sizeof colony, search, "colonies");
    }
    read_state(levels, sizeof levels, search, "pheromone");
    for (int city = 0; city < CITIES; city++)
        for (int i = 0; i < PLACES; i++)
            SAME(levels[city][i], 1);
    cld_search_release(search);
    cld_tsp_release(tsp);
}

/* Without evaporation the pheromone stays level, and the ants only sample. */
static void ants_that_learn_beat_ants_that_do_not(void **state) {
    cld_tsp *tsp = random_cities(CLD_METRIC_EUC_2D, 400, 4);
    double lengths[2];
    for (int learns = 0; learns < 2; learns++) {
        cld_search *search = tour_search(tsp, "aco", 4);
        OK(cld_search_set_real(search, "evaporation", 0.2 * learns));
        OK(cld_search_step(search, 150));
        lengths[learns] = result_of(search).value;
        cld_search_release(search);
    }
    assert_true(lengths[1] < 0.995 * lengths[0]);
    cld_tsp_release(tsp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(edge_counts_follow_the_population_through_restarts),
        TEST(a_restart_doubles_the_tours_and_keeps_the_best),
        TEST(pheromone_gathers_on_the_best_tour_until_the_colony_restarts),
        TEST(ants_that_learn_beat_ants_that_do_not)};
    return RUN(tests);
}
