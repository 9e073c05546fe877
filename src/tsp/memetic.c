/* The memetic genetic algorithm for tours; memetic.cl describes it. */
#include "evolve/search.h"
#include "runtime/error.h"
#include "runtime/util.h"
#include "tsp/map.h"
#include "tsp/search.h"

enum {
    /* A tour too long for local memory gets a wide group, because reversals then take the time. */
    NARROW_GROUP = 32,
    WIDE_GROUP = 256,
    ITEMS_PER_UNIT = 256, /* of a GPU, at the default population */
    CPU_POPULATION = 32,
    /* Over all tours of a default population: a huge problem is better served by fewer. */
    CPU_CITIES = 1 << 18,
    GPU_CITIES = 1 << 22,
    NOTES_BYTES = 4096,   /* at least sizeof(cld_tour_notes) in a narrow group */
    BYTES_PER_ITEM = 64,  /* at least sizeof(cld_summary) */
    SWEEP_WORK = 1 << 27, /* over the cities: how many a first local search covers a generation */
    STALL_GENERATIONS = 100,
    MAX_CHILDREN = 1024
};

enum {
    CROSSOVER_RATE,
    CHILDREN,
    SETTING_COUNT
};

static const cld_setting settings[SETTING_COUNT] = {
    [CROSSOVER_RATE] = {"crossover_rate", CLD_SETTING_REAL, CLD_LIVE, 0.5, 0, 1, NULL},
    [CHILDREN] = {"children", CLD_SETTING_INT, CLD_LIVE, 32, 1, MAX_CHILDREN, NULL},
};

typedef struct memetic_state {
    cld_map map;
    bool tour_is_local;
    cld_kernel generation;
    cld_buffer *workspace;
} memetic_state;

static const cld_tsp *tsp_of(const cld_search *search) {
    return ((const cld_tour_problem *)search->problem.data)->tsp;
}

/* The size of cld_tour_arrays in tour.cl. */
static int64_t tour_bytes(const cld_tsp *tsp) {
    const int64_t city = tsp->cities <= UINT16_MAX ? sizeof(uint16_t) : sizeof(uint32_t);
    return cld_round_up(tsp->cities * (2 * city + 1), city);
}

static int64_t workspace_bytes(const cld_search *search) {
    const memetic_state *state = search->private_state;
    return state->tour_is_local ? 0 : cld_search_slots(search) * tour_bytes(tsp_of(search));
}

static cld_status plan(cld_search *search, cld_plan *plan) {
    memetic_state *state = search->private_state;
    const cld_tsp *tsp = tsp_of(search);
    cld_context *context = search->problem.context;
    const cld_device *device = &context->device;
    cld_batch *batch = &plan->batch;
    CLD_TRY(cld_map_plan(&state->map, tsp, context));
    state->tour_is_local = tour_bytes(tsp) + NOTES_BYTES <= device->local_bytes;
    plan->group_size = cld_group_size(
        context, state->tour_is_local ? NARROW_GROUP
                                      : cld_min(WIDE_GROUP, device->local_bytes / BYTES_PER_ITEM));
    /* One group of a full device is the monitor. */
    const int64_t filling = ITEMS_PER_UNIT / plan->group_size * device->info.compute_units - 1;
    const int64_t wanted = device->info.is_gpu ? cld_max(filling, CPU_POPULATION) : CPU_POPULATION;
    const int64_t affordable = (device->info.is_gpu ? GPU_CITIES : CPU_CITIES) / tsp->cities;
    cld_plan_population(plan, cld_min(wanted, affordable), 2);
    batch->tile = 1;
    batch->tiles = batch->population;
    plan->float64 = !state->map.by_matrix;
    plan->extra_bytes = (double)workspace_bytes(search);
    plan->patience = STALL_GENERATIONS;
    return CLD_OK;
}

static void write_source(cld_text *text, const cld_search *search) {
    const memetic_state *state = search->private_state;
    cld_scores_write_source(text, &search->problem.format, search->problem.layout,
                            search->plan.group_size);
    cld_map_write_source(text, &state->map);
    cld_text_define(text, "CLD_TOUR_IS_LOCAL", state->tour_is_local);
    fputs("#include \"tsp/memetic.cl\"\n", text->out);
}

static cld_status open_memetic(cld_search *search, const char *source) {
    memetic_state *state = search->private_state;
    cld_context *context = search->problem.context;
    CLD_TRY(cld_kernel_create(&state->generation, context, source, search->plan.float64,
                              "cld_tour_generation", search->plan.group_size));
    CLD_TRY(cld_buffer_create(&state->workspace, context, workspace_bytes(search), NULL));
    return cld_map_upload(&state->map);
}

static int64_t sweep_length(const cld_search *search) {
    return cld_min(tsp_of(search)->cities, SWEEP_WORK / tsp_of(search)->cities);
}

static int64_t children_in(const cld_search *search, int64_t generation) {
    const bool swept = generation * sweep_length(search) >= tsp_of(search)->cities;
    return swept ? search->specific.values[CHILDREN].integer : 0;
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const memetic_state *state = search->private_state;
    const cld_u32 sweep = (cld_u32)sweep_length(search);
    const cld_u32 children = (cld_u32)children_in(search, (int64_t)batch->generation);
    const float crossover_rate = (float)search->specific.values[CROSSOVER_RATE].real;
    cld_call call = cld_search_call(search, &state->generation, batch);
    cld_call_value(&call, &sweep, sizeof sweep);
    cld_call_value(&call, &children, sizeof children);
    cld_call_value(&call, &crossover_rate, sizeof crossover_rate);
    cld_call_buffer(&call, state->workspace);
    cld_map_pass(&call, &state->map);
    return cld_call_launch_paced(&call, 1, cld_search_slots(search), &search->paces[0],
                                 cld_search_abandons, search);
}

static int64_t cost(const cld_search *search) {
    return cld_search_slots(search) * search->specific.values[CHILDREN].integer;
}

static void close_memetic(cld_search *search) {
    memetic_state *state = search->private_state;
    cld_map_release(&state->map);
    cld_kernel_release(&state->generation);
    cld_buffer_release(state->workspace);
}

const cld_algorithm cld_memetic_algorithm = {.name = "ga",
                                             .max_goals = 1,
                                             .settings = settings,
                                             .setting_count = SETTING_COUNT,
                                             .private_size = sizeof(memetic_state),
                                             .plan = plan,
                                             .write_source = write_source,
                                             .open = open_memetic,
                                             .advance = advance,
                                             .cost = cost,
                                             .close = close_memetic};
