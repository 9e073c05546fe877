#include "tsp/search.h"

#include "evolve/search.h"
#include "runtime/error.h"
#include "runtime/util.h"

/* Edge assembly ends nearer the optimum, but its time to get there grows with the square of the
 * cities. Beyond these, the memetic GA would lead for some half a minute or more. */
enum {
    CPU_EAX_CITIES = 16000,
    GPU_EAX_CITIES = 40000
};

enum {
    ROW_ALIGNMENT = 16
};

static const cld_algorithm *const algorithms[] = {&cld_eax_algorithm, &cld_ants_algorithm,
                                                  &cld_memetic_algorithm, NULL};

static const cld_algorithm *choose(const cld_tsp *tsp, const cld_context *context) {
    const int64_t most = context->device.info.is_gpu ? GPU_EAX_CITIES : CPU_EAX_CITIES;
    return tsp->cities <= most ? &cld_eax_algorithm : &cld_memetic_algorithm;
}

static void release(void *data) {
    cld_tour_problem *problem = data;
    cld_layout_release(&problem->layout);
    cld_space_release(problem->space);
    cld_tsp_release(problem->tsp);
    cld_context_release(problem->context);
    free(problem);
}

static double measure(const void *data, const double *tour) {
    const cld_tsp *tsp = ((const cld_tour_problem *)data)->tsp;
    double length = 0;
    for (int64_t i = 0; i < tsp->cities; i++)
        length += cld_tsp_between(tsp, (int64_t)tour[i], (int64_t)tour[(i + 1) % tsp->cities]);
    return length;
}

static int64_t score(const void *data, const double *tour) {
    const cld_tsp *tsp = ((const cld_tour_problem *)data)->tsp;
    int64_t cost = 0;
    for (int64_t i = 0; i < tsp->cities; i++)
        cost += cld_tsp_cost(tsp, (int64_t)tour[i], (int64_t)tour[(i + 1) % tsp->cities]);
    return cost;
}

static uint32_t checksum(const void *data) {
    const cld_tsp *tsp = ((const cld_tour_problem *)data)->tsp;
    const uint32_t sum = cld_checksum(0, tsp->links, tsp->cities * (int64_t)sizeof *tsp->links);
    if (tsp->matrix != NULL)
        return cld_checksum(sum, tsp->matrix, tsp->cities * tsp->cities * (int64_t)sizeof(double));
    /* In single precision, so that another machine's rounding of a sine makes no difference. */
    uint32_t placed = sum + (uint32_t)tsp->metric;
    for (int64_t i = 0; i < tsp->cities; i++) {
        const cld_point *point = &tsp->points[i];
        const float narrow[] = {(float)point->x, (float)point->y, (float)point->z};
        placed = tsp->metric == CLD_METRIC_EARTH ? cld_checksum(placed, narrow, sizeof narrow)
                                                 : cld_checksum(placed, point, sizeof *point);
    }
    return placed;
}

static cld_status admit(const void *data, const double *tour) {
    const cld_tsp *tsp = ((const cld_tour_problem *)data)->tsp;
    int64_t fixed = 0;
    for (int64_t i = 0; i < tsp->cities; i++)
        fixed += cld_tsp_is_fixed(tsp, (int64_t)tour[i], (int64_t)tour[(i + 1) % tsp->cities]);
    CLD_CHECK(fixed >= tsp->fixed_edges, CLD_ERROR_ARGUMENT, "the tour lacks a fixed edge");
    return CLD_OK;
}

static cld_status make_space(cld_tour_problem *problem) {
    CLD_TRY(cld_space_create(&problem->space));
    CLD_TRY(cld_space_add_permutation(problem->space, "tour", problem->tsp->cities, NULL));
    CLD_TRY(cld_layout_create(&problem->layout, problem->space, CLD_FLOAT32));
    /* A row's size is part of the program too. */
    problem->layout.row_bytes = cld_tsp_capacity(problem->tsp) * (int64_t)sizeof(int32_t);
    problem->layout.alignment = ROW_ALIGNMENT;
    return CLD_OK;
}

cld_status cld_tsp_search_create(cld_search **search, cld_context *context, cld_tsp *tsp,
                                 const char *algorithm) {
    CLD_CLEAR_RESULT(search);
    CLD_CHECK_GIVEN(context);
    CLD_CHECK_GIVEN(tsp);
    const cld_algorithm *found = choose(tsp, context);
    if (algorithm != NULL && strcmp(algorithm, "auto") != 0)
        CLD_TRY(cld_algorithm_find(&found, algorithms, algorithm));
    cld_tour_problem *data = cld_allocate(1, sizeof *data);
    CLD_CHECK_ALLOCATED(data);
    data->context = cld_context_retain(context);
    data->tsp = tsp;
    tsp->references++;
    const cld_status status = make_space(data);
    if (status != CLD_OK) {
        release(data);
        return status;
    }
    const cld_problem problem = {
        .context = context,
        .layout = &data->layout,
        .format = {.dtype = CLD_INT64, .goals = 1, .units = {1 / tsp->scale}},
        .data = data,
        .release = release,
        .admit = admit,
        .measure = tsp->whole && !tsp->has_barriers ? NULL : measure,
        .score = score,
        .checksum = checksum,
        .algorithms = algorithms,
        .easiest_target = tsp->has_barriers ? INT32_MAX * 0.75 : INFINITY};
    return cld_search_for_problem(search, &problem, found, algorithm);
}
