/* Tour kernels on problems small enough for Oclgrind. On a GPU, or under Oclgrind, a work group
 * must find exactly what one serial item finds. */
#include "support/tours.h"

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
    context->device.info.max_allocation = 50000; /* no room for a matrix */
    cld_tsp *tsp = random_cities(CLD_METRIC_PLANE, 120, 4);
    compare_with_serial(tsp, "ga", 1);
    cld_tsp_release(tsp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(symmetric_in_local_memory), TEST(symmetric_with_fixed_edges_in_global_memory),
        TEST(asymmetric_with_fixed_edges), TEST(costs_from_coordinates)};
    return RUN(tests);
}
