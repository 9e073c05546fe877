/* The MAX-MIN ant system; ants.cl describes it. */
#include "runtime/error.h"
#include "runtime/util.h"
#include "tsp/abi.h"
#include "tsp/base.h"
#include "tsp/search.h"

enum {
    CPU_ANTS = 16,
    CPU_CITIES = 1 << 18, /* over all tours: a huge problem is better served by fewer */
    STALL_ROUNDS = 250,
    MAX_GREED = 16
};

enum {
    EVAPORATION,
    GREED,
    SETTING_COUNT
};

static const cld_setting settings[SETTING_COUNT] = {
    [EVAPORATION] = {"evaporation", CLD_SETTING_REAL, CLD_LIVE, 0.2, 0, 1, NULL},
    [GREED] = {"greed", CLD_SETTING_REAL, CLD_LIVE, 2, 0, MAX_GREED, NULL},
};

typedef struct ants_state {
    cld_tour_base base;
    cld_kernel lay, walk;
    cld_buffer *trails; /* made and used within a generation */
    cld_buffer *colonies[2], *levels[2];
} ants_state;

static int64_t level_bytes(const cld_map *map, const cld_batch *batch) {
    return batch->islands * map->tsp->cities * (map->neighbor_count + CLD_SPARE_EDGES) *
           (int64_t)sizeof(float);
}

/* A cld_trails of construct.cl for each city. */
static int64_t trail_bytes(const cld_map *map, const cld_batch *batch) {
    return batch->islands * map->tsp->cities * (map->neighbor_count + 2) *
           (int64_t)(sizeof(uint32_t) + sizeof(float));
}

static cld_status plan(cld_search *search, cld_plan *plan) {
    ants_state *state = search->private_state;
    const cld_tsp *tsp = cld_tsp_of(search);
    const cld_map *map = &state->base.map;
    CLD_TRY(cld_tour_base_plan(&state->base, search, plan,
                               cld_min(CPU_ANTS, CPU_CITIES / tsp->cities)));
    plan->extra_bytes +=
        (double)(2 * level_bytes(map, &plan->batch) + trail_bytes(map, &plan->batch));
    plan->patience = STALL_ROUNDS * cld_divide_up(tsp->cities, cld_sweep_length(tsp));
    return CLD_OK;
}

static void write_source(cld_text *text, const cld_search *search) {
    const ants_state *state = search->private_state;
    cld_tour_base_write_source(text, &state->base, search);
    fputs("#include \"tsp/ants.cl\"\n", text->out);
}

static cld_status open_ants(cld_search *search, const char *source) {
    static const char *const names[2][2] = {{"even colonies", "even pheromone"},
                                            {"odd colonies", "odd pheromone"}};
    ants_state *state = search->private_state;
    cld_context *context = search->problem.context;
    const cld_plan *plan = &search->plan;
    const cld_map *map = &state->base.map;
    CLD_TRY(cld_kernel_create(&state->lay, context, source, plan->float64, "cld_ants_lay",
                              plan->group_size));
    CLD_TRY(cld_kernel_create(&state->walk, context, source, plan->float64, "cld_ants_walk",
                              plan->group_size));
    for (int p = 0; p < 2; p++) {
        CLD_TRY(cld_search_add_state(&state->colonies[p], search, names[p][0],
                                     plan->batch.islands * (int64_t)sizeof(cld_colony)));
        CLD_TRY(cld_search_add_state(&state->levels[p], search, names[p][1],
                                     level_bytes(map, &plan->batch)));
    }
    CLD_TRY(cld_buffer_create(&state->trails, context, trail_bytes(map, &plan->batch), NULL));
    return cld_tour_base_open(&state->base, search);
}

static cld_call begin_call(const cld_search *search, const cld_kernel *kernel,
                           const cld_batch *batch) {
    const ants_state *state = search->private_state;
    const float evaporation = (float)search->specific.values[EVAPORATION].real;
    const float greed = (float)search->specific.values[GREED].real;
    cld_call call = cld_tour_base_call(&state->base, search, kernel, batch);
    cld_call_value(&call, &evaporation, sizeof evaporation);
    cld_call_value(&call, &greed, sizeof greed);
    for (cld_u64 age = 1; age <= 2; age++) {
        cld_call_buffer(&call, state->colonies[(batch->generation + age) % 2]);
        cld_call_buffer(&call, state->levels[(batch->generation + age) % 2]);
    }
    cld_call_buffer(&call, state->trails);
    return call;
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const ants_state *state = search->private_state;
    cld_call call = begin_call(search, &state->lay, batch);
    CLD_TRY(cld_call_launch(&call, 1 + (int64_t)batch->islands));
    call = begin_call(search, &state->walk, batch);
    return cld_call_launch_paced(&call, 0, cld_search_slots(search), &search->paces[0],
                                 cld_search_abandons, search);
}

static void close_ants(cld_search *search) {
    ants_state *state = search->private_state;
    cld_tour_base_close(&state->base);
    cld_kernel_release(&state->lay);
    cld_kernel_release(&state->walk);
    cld_buffer_release(state->trails);
}

const cld_algorithm cld_ants_algorithm = {.name = "aco",
                                          .max_goals = 1,
                                          .settings = settings,
                                          .setting_count = SETTING_COUNT,
                                          .private_size = sizeof(ants_state),
                                          .plan = plan,
                                          .write_source = write_source,
                                          .open = open_ants,
                                          .advance = advance,
                                          .cost = cld_one_score_each,
                                          .close = close_ants};
