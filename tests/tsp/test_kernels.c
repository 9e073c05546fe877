/* Tour kernels on problems small enough for Oclgrind. On a GPU, or under Oclgrind, a work group
 * must find exactly what one serial item finds. */
#include "support/tours.h"

static cld_search *short_run(cld_tsp *tsp) {
    cld_search *search = tour_search(tsp, 2);
    OK(cld_search_set_int(search, "children", 2));
    OK(cld_search_step(search, 2));
    expect_sound_tours(search, tsp);
    return search;
}

static void compare_with_serial(cld_tsp *tsp) {
    cld_search *grouped = short_run(tsp);
    pose_as_gpu(false);
    cld_search *serial = short_run(tsp);
    expect_same_search(grouped, serial, true);
    cld_search_release(grouped);
    cld_search_release(serial);
    cld_tsp_release(tsp);
}

static void symmetric_in_local_memory(void **state) {
    compare_with_serial(random_cities(CLD_METRIC_EUC_2D, 70, 1));
}

static void symmetric_with_fixed_edges_in_global_memory(void **state) {
    cld_tsp *tsp = random_matrix(40, true, 1, 1000, 2);
    OK(cld_tsp_fix_edge(tsp, 0, 1));
    OK(cld_tsp_fix_edge(tsp, 2, 1));
    context->device.local_bytes = 4096;
    compare_with_serial(tsp);
}

static void asymmetric_with_fixed_edges(void **state) {
    cld_tsp *tsp = random_matrix(40, false, 1, 1000, 3);
    OK(cld_tsp_fix_edge(tsp, 5, 6));
    OK(cld_tsp_fix_edge(tsp, 4, 5));
    compare_with_serial(tsp);
}

static void costs_from_coordinates(void **state) {
    context->device.info.max_allocation = 50000; /* no room for a matrix */
    compare_with_serial(random_cities(CLD_METRIC_PLANE, 120, 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(symmetric_in_local_memory), TEST(symmetric_with_fixed_edges_in_global_memory),
        TEST(asymmetric_with_fixed_edges), TEST(costs_from_coordinates)};
    return RUN(tests);
}
