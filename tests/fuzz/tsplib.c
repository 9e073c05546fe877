/* A TSPLIB file, and what the host then does with its problem. */
#include "fuzz/fuzz.h"

#include "tsp/neighbors.h"
#include "watch/tour.h"

enum {
    MOST_COMPARED = 40 /* cities, each with each */
};

static void check_distances(const cld_tsp *tsp) {
    const int64_t count = cld_min(tsp->cities, MOST_COMPARED);
    for (int64_t from = 0; from < count; from++) {
        for (int64_t to = 0; to < count; to++) {
            double there;
            OK(cld_tsp_get_distance(&there, tsp, from, to));
            assert_true(isfinite(there));
            assert_true(!tsp->symmetric || there == cld_tsp_between(tsp, to, from));
            assert_true(!tsp->whole || tsp->has_barriers || there == cld_tsp_cost(tsp, from, to));
        }
    }
}

static void check_neighbors(const cld_tsp *tsp) {
    const int64_t count = tsp->cities * CLD_MAX_NEIGHBORS * (tsp->symmetric ? 1 : 2);
    cld_neighbor *lists = cld_allocate(count, sizeof *lists);
    cld_rank *ranks = cld_allocate(tsp->cities, sizeof *ranks);
    OK(cld_find_neighbors(lists, ranks, tsp, CLD_MAX_NEIGHBORS));
    for (int64_t i = 0; i < count; i++)
        assert_in_range(lists[i].city, 0, tsp->cities - 1);
    free(ranks);
    free(lists);
}

static void check_picture(const cld_tsp *tsp) {
    int64_t *tour = cld_allocate(tsp->cities, sizeof *tour);
    for (int64_t i = 0; i < tsp->cities; i++)
        tour[i] = i;
    char *svg;
    size_t size;
    FILE *out = open_memstream(&svg, &size);
    OK(cld_write_tour(out, &(cld_tour_picture){.tsp = tsp, .tour = tour, .stride = 1}));
    fclose(out);
    assert_true(strstr(svg, "nan") == NULL && strstr(svg, "inf") == NULL);
    free(svg);
    free(tour);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = put_input("cities.tsp", data, size);
    cld_tsp *tsp;
    judge(cld_tsp_read(&tsp, path), path);
    if (was_accepted) {
        check_distances(tsp);
        check_neighbors(tsp);
        check_picture(tsp);
    }
    cld_tsp_release(tsp);
    return 0;
}
