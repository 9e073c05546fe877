#include "tsp/base.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tsp/search.h"

enum {
    /* A tour too long for local memory gets a wide group, because reversals then take the time. */
    NARROW_GROUP = 32,
    WIDE_GROUP = 256,
    ITEMS_PER_UNIT = 256, /* of a GPU, at the default population */
    LEAST_GPU_POPULATION = 32,
    GPU_CITIES = 1 << 23, /* over all tours of a default population */
    NOTES_BYTES = 4096,   /* at least sizeof(cld_tour_notes) in a narrow group */
    BYTES_PER_ITEM = 64,  /* at least sizeof(cld_summary) */
    SWEEP_WORK = 1 << 27  /* a sweep's length times the cities */
};

int64_t cld_city_bytes(const cld_tsp *tsp) {
    return cld_tsp_capacity(tsp) <= UINT16_MAX ? sizeof(uint16_t) : sizeof(uint32_t);
}

int64_t cld_sweep_length(const cld_tsp *tsp) {
    return cld_min(cld_tsp_capacity(tsp), SWEEP_WORK / cld_tsp_capacity(tsp));
}

/* The size of cld_tour_arrays in tour.cl. */
static int64_t tour_bytes(const cld_tsp *tsp) {
    return cld_tsp_capacity(tsp) * (2 * cld_city_bytes(tsp) + 1);
}

static int64_t workspace_bytes(const cld_tour_base *base, const cld_search *search) {
    return base->tour_is_local ? 0 : cld_search_slots(search) * tour_bytes(base->map.tsp);
}

cld_status cld_tour_base_plan(cld_tour_base *base, const cld_search *search, cld_plan *plan,
                              int64_t cpu_population) {
    const cld_tsp *tsp = cld_tsp_of(search);
    cld_context *context = search->problem.context;
    const cld_device *device = &context->device;
    CLD_TRY(cld_map_plan(&base->map, tsp, context));
    base->tour_is_local = tour_bytes(tsp) + NOTES_BYTES <= device->local_bytes;
    plan->group_size = cld_group_size(
        context, base->tour_is_local ? NARROW_GROUP
                                     : cld_min(WIDE_GROUP, device->local_bytes / BYTES_PER_ITEM));
    /* One group of a full device is the monitor. */
    const int64_t filling = ITEMS_PER_UNIT / plan->group_size * device->info.compute_units - 1;
    const int64_t gpu_population =
        cld_min(cld_max(filling, LEAST_GPU_POPULATION), GPU_CITIES / tsp->cities);
    cld_plan_population(plan, device->info.is_gpu ? gpu_population : cpu_population, 2);
    plan->batch.tile = 1;
    plan->batch.tiles = plan->batch.population;
    plan->float64 = !base->map.by_matrix;
    plan->extra_bytes = (double)workspace_bytes(base, search);
    return CLD_OK;
}

void cld_tour_base_write_source(cld_text *text, const cld_tour_base *base,
                                const cld_search *search) {
    cld_scores_write_source(text, &search->problem.format, search->problem.layout,
                            search->plan.group_size);
    cld_map_write_source(text, &base->map);
    cld_text_define(text, "CLD_TOUR_IS_LOCAL", base->tour_is_local);
    cld_text_define(text, "CLD_SWEEP", cld_sweep_length(base->map.tsp));
}

cld_status cld_tour_base_open(cld_tour_base *base, const cld_search *search) {
    CLD_TRY(cld_buffer_create(&base->workspace, search->problem.context,
                              workspace_bytes(base, search), NULL));
    return cld_map_upload(&base->map);
}

void cld_tour_base_close(cld_tour_base *base) {
    cld_map_release(&base->map);
    cld_buffer_release(base->workspace);
}

cld_call cld_tour_base_call(const cld_tour_base *base, const cld_search *search,
                            const cld_kernel *kernel, const cld_batch *batch) {
    cld_call call = cld_search_call(search, kernel, batch);
    cld_call_buffer(&call, base->workspace);
    cld_map_pass(&call, &base->map);
    return call;
}
