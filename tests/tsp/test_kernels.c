/* Tour kernels on problems small enough for Oclgrind. On a GPU, or under Oclgrind, a work group
 * must find exactly what one serial item finds. */
#include "support/tours.h"

#include "evolve/search.h"

static cld_search *short_run(cld_tsp *tsp, const char *algorithm, int64_t generations) {
    const bool is_eax = strcmp(algorithm, "eax") == 0;
    cld_search *search = tour_search(tsp, algorithm, is_eax ? 4 : 2);
    if (strcmp(algorithm, "aco") != 0)
        OK(cld_search_set_int(search, "children", is_eax ? 4 : 2));
    if (is_eax)
        OK(cld_search_set_int(search, "first_population", 3));
    OK(cld_search_step(search, generations));
    expect_sound_tours(search, tsp);
    return search;
}

/* Returns how many tours took part in the last generation. */
static int64_t compare_with_serial(cld_tsp *tsp, const char *algorithm, int64_t generations) {
    const bool is_gpu = context->device.info.is_gpu;
    cld_search *grouped = short_run(tsp, algorithm, generations);
    pose_as_gpu(false);
    cld_search *serial = short_run(tsp, algorithm, generations);
    pose_as_gpu(is_gpu);
    expect_same_search(grouped, serial, true);
    const int64_t tours = record_of(grouped, generations).feasible;
    cld_search_release(grouped);
    cld_search_release(serial);
    return tours;
}

/* Clusters larger than a neighbour list leave subtours with no neighbour outside. */
static void symmetric_in_local_memory(void **state) {
    cld_tsp *tsp = random_clusters(3, 18, 1);
    compare_with_serial(tsp, "eax", 3);
    cld_tsp_release(tsp);
}

static void symmetric_with_fixed_edges_in_global_memory(void **state) {
    cld_tsp *tsp = random_matrix(20, true, 1, 1000, 2);
    OK(cld_tsp_fix_edge(tsp, 0, 1));
    OK(cld_tsp_fix_edge(tsp, 2, 1));
    context->device.local_bytes = 4096;
    compare_with_serial(tsp, "eax", 2);
    compare_with_serial(tsp, "aco", 2);
    cld_tsp_release(tsp);
}

/* Edge assembly gets as far as its second epoch. */
static void asymmetric_with_fixed_edges(void **state) {
    cld_tsp *tsp = random_matrix(18, false, 1, 1000, 3);
    OK(cld_tsp_fix_edge(tsp, 5, 6));
    OK(cld_tsp_fix_edge(tsp, 4, 5));
    assert_int_equal(compare_with_serial(tsp, "eax", 12), 4);
    cld_tsp_release(tsp);
}

static void costs_from_coordinates(void **state) {
    needs_float64();
    context->device.info.max_allocation = 50000; /* no room for a matrix */
    cld_tsp *tsp = random_cities(CLD_METRIC_PLANE, 120, 4);
    compare_with_serial(tsp, "ga", 1);
    cld_tsp_release(tsp);
}

static void read_edge_counts(int32_t *counts, int64_t room, const cld_search *search) {
    const char *name = cld_search_latest(search) ? "odd edge counts" : "even edge counts";
    for (int i = 0; i < search->state_count; i++) {
        const cld_buffer *buffer = search->state[i].buffer;
        if (strcmp(search->state[i].name, name) == 0)
            OK(cld_buffer_read(counts, buffer, 0, cld_min(buffer->bytes, room)));
    }
}

/* A search that starts from the same tours counts their edges by other code. */
static void an_immigrant_changes_the_counts_of_edges(void **state) {
    enum {
        CITIES = 54,
        TOURS = 4
    };
    cld_tsp *tsp = random_clusters(3, CITIES / 3, 1);
    cld_search *ahead = short_run(tsp, "eax", 3);
    cld_search *searches[] = {tour_search(tsp, "eax", TOURS), tour_search(tsp, "eax", TOURS)};
    double tours[TOURS * CITIES];
    double before[TOURS];
    double after[TOURS];
    OK(cld_search_set_int(searches[0], "seed", 2));
    OK(cld_search_step(searches[0], 0));
    OK(cld_search_get_population(NULL, before, NULL, searches[0]));
    OK(cld_search_get_best(tours, ahead));
    OK(cld_search_add_immigrants(searches[0], tours, &(double){0}, NULL, 1));
    OK(cld_search_get_population(tours, after, NULL, searches[0]));
    assert_memory_not_equal(before, after, sizeof before);
    OK(cld_search_set_start(searches[1], tours, TOURS));
    OK(cld_search_step(searches[1], 0));

    static int32_t counts[2][CITIES * 64];
    for (int i = 0; i < 2; i++) {
        read_edge_counts(counts[i], sizeof counts[i], searches[i]);
        cld_search_release(searches[i]);
    }
    int64_t edges = 0;
    for (size_t i = 0; i < CLD_COUNT(counts[0]); i++)
        edges += counts[0][i];
    assert_int_equal(edges, TOURS * CITIES);
    assert_memory_equal(counts[0], counts[1], sizeof counts[0]);
    cld_search_release(ahead);
    cld_tsp_release(tsp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(symmetric_in_local_memory), TEST(symmetric_with_fixed_edges_in_global_memory),
        TEST(asymmetric_with_fixed_edges), TEST(costs_from_coordinates),
        TEST(an_immigrant_changes_the_counts_of_edges)};
    return RUN(tests);
}
