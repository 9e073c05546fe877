#include "tsp/map.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tsp/neighbors.h"

#include <inttypes.h>

enum {
    /* Up to these sizes, looking a cost up beats computing it. Trigonometry is dear. */
    CACHED_CITIES = 1500,
    CACHED_GLOBE_CITIES = 4000,
    /* Without doubles there is no other way. Kernels index the matrix in 32 bits. */
    MAX_COMPUTED_MATRIX_CITIES = 32768,
    MATRIX_CHUNK_ROWS = 256,
    /* A matrix gives no quadrants, and makes up for them with longer lists. */
    POINT_NEIGHBORS = 8,
    MATRIX_NEIGHBORS = CLD_MAX_NEIGHBORS
};

cld_status cld_map_plan(cld_map *map, const cld_tsp *tsp, cld_context *context) {
    const cld_device_info *device = &context->device.info;
    const bool on_globe = tsp->metric == CLD_METRIC_EARTH || tsp->metric == CLD_METRIC_GEO;
    const double bytes = (double)(tsp->cities * tsp->cities) * sizeof(int32_t);
    const bool pays = tsp->cities <= (on_globe ? CACHED_GLOBE_CITIES : CACHED_CITIES) &&
                      bytes <= (double)device->max_allocation;
    *map = (cld_map){.tsp = tsp,
                     .context = context,
                     .by_matrix = tsp->matrix != NULL || !device->has_float64 || pays,
                     .neighbor_count = tsp->matrix != NULL ? MATRIX_NEIGHBORS : POINT_NEIGHBORS};
    if (!map->by_matrix)
        return CLD_OK;
    CLD_CHECK(tsp->cities <= MAX_COMPUTED_MATRIX_CITIES, CLD_ERROR_LIMIT,
              "%s has no float64, so it needs a matrix of distances, which is limited to %d cities",
              device->name, MAX_COMPUTED_MATRIX_CITIES);
    return cld_check_room(context, bytes, bytes, "the matrix of distances");
}

void cld_map_write_source(cld_text *text, const cld_map *map) {
    const cld_tsp *tsp = map->tsp;
    fprintf(text->out, "#define CLD_CAPACITY %" PRId64 "U\n", cld_tsp_capacity(tsp));
    cld_text_define(text, "CLD_NEIGHBORS", map->neighbor_count);
    cld_text_define(text, "CLD_SYMMETRIC", tsp->symmetric);
    cld_text_define(text, "CLD_HAS_FIXED_EDGES", tsp->fixed_edges > 0);
    if (!map->by_matrix)
        cld_text_define(text, "CLD_METRIC", tsp->metric);
}

static cld_status upload_matrix(cld_map *map) {
    const int64_t n = map->tsp->cities;
    const int64_t row_bytes = n * (int64_t)sizeof(int32_t);
    CLD_TRY(cld_buffer_create(&map->costs, map->context, n * row_bytes, NULL));
    int32_t *chunk = cld_allocate(MATRIX_CHUNK_ROWS, (size_t)row_bytes);
    CLD_CHECK_ALLOCATED(chunk);
    cld_status status = CLD_OK;
    for (int64_t first = 0; status == CLD_OK && first < n; first += MATRIX_CHUNK_ROWS) {
        const int64_t rows = cld_min(MATRIX_CHUNK_ROWS, n - first);
        for (int64_t row = 0; row < rows; row++)
            for (int64_t to = 0; to < n; to++)
                chunk[row * n + to] = cld_tsp_cost(map->tsp, first + row, to);
        status = cld_buffer_write(map->costs, first * row_bytes, chunk, rows * row_bytes);
    }
    free(chunk);
    return status;
}

/* The scale follows the points. */
static cld_status upload_points(cld_map *map) {
    const cld_tsp *tsp = map->tsp;
    const int64_t bytes = tsp->cities * (int64_t)sizeof(cld_point);
    CLD_TRY(cld_buffer_create(&map->costs, map->context, bytes + (int64_t)sizeof(double), NULL));
    CLD_TRY(cld_buffer_write(map->costs, 0, tsp->points, bytes));
    return cld_buffer_write(map->costs, bytes, &tsp->scale, sizeof(double));
}

static cld_status upload_neighbors(cld_map *map) {
    const cld_tsp *tsp = map->tsp;
    const int64_t entries = (tsp->symmetric ? 1 : 2) * tsp->cities * map->neighbor_count;
    cld_neighbor *lists = cld_allocate(entries, sizeof *lists);
    cld_rank *ranks = cld_allocate(tsp->cities, sizeof *ranks);
    cld_status status = lists != NULL && ranks != NULL
                            ? cld_find_neighbors(lists, ranks, tsp, map->neighbor_count)
                            : CLD_OUT_OF_MEMORY();
    if (status == CLD_OK)
        status = cld_buffer_create(&map->neighbors, map->context, entries * (int64_t)sizeof *lists,
                                   lists);
    if (status == CLD_OK)
        status = cld_buffer_create(&map->ranks, map->context, tsp->cities * (int64_t)sizeof *ranks,
                                   ranks);
    free(lists);
    free(ranks);
    return status;
}

cld_status cld_map_upload(cld_map *map) {
    CLD_TRY(map->by_matrix ? upload_matrix(map) : upload_points(map));
    CLD_TRY(upload_neighbors(map));
    return cld_buffer_create(&map->links, map->context,
                             map->tsp->cities * (int64_t)sizeof(cld_links), map->tsp->links);
}

void cld_map_release(cld_map *map) {
    cld_buffer_release(map->costs);
    cld_buffer_release(map->neighbors);
    cld_buffer_release(map->ranks);
    cld_buffer_release(map->links);
}

void cld_map_pass(cld_call *call, const cld_map *map) {
    const cld_u32 cities = (cld_u32)map->tsp->cities;
    cld_call_value(call, &cities, sizeof cities);
    cld_call_buffer(call, map->costs);
    cld_call_buffer(call, map->neighbors);
    cld_call_buffer(call, map->ranks);
    cld_call_buffer(call, map->links);
}
