/* The memetic genetic algorithm for tours; memetic.cl describes it. */
#include "runtime/error.h"
#include "runtime/util.h"
#include "tsp/base.h"
#include "tsp/search.h"

enum {
    CPU_POPULATION = 32,
    CPU_CITIES = 1 << 18, /* over all tours: a huge problem is better served by fewer */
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
    cld_tour_base base;
    cld_kernel generation;
} memetic_state;

static cld_status plan(cld_search *search, cld_plan *plan) {
    memetic_state *state = search->private_state;
    plan->patience = STALL_GENERATIONS;
    return cld_tour_base_plan(&state->base, search, plan,
                              cld_min(CPU_POPULATION, CPU_CITIES / cld_tsp_of(search)->cities));
}

static void write_source(cld_text *text, const cld_search *search) {
    const memetic_state *state = search->private_state;
    cld_tour_base_write_source(text, &state->base, search);
    fputs("#include \"tsp/memetic.cl\"\n", text->out);
}

static cld_status open_memetic(cld_search *search, const char *source) {
    memetic_state *state = search->private_state;
    CLD_TRY(cld_kernel_create(&state->generation, search->problem.context, source,
                              search->plan.float64, "cld_memetic_generation",
                              search->plan.group_size));
    return cld_tour_base_open(&state->base, search);
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const memetic_state *state = search->private_state;
    const cld_tsp *tsp = cld_tsp_of(search);
    const bool swept = (int64_t)batch->generation * cld_sweep_length(tsp) >= tsp->cities;
    const cld_u32 children = swept ? (cld_u32)search->specific.values[CHILDREN].integer : 0;
    const float crossover_rate = (float)search->specific.values[CROSSOVER_RATE].real;
    cld_call call = cld_tour_base_call(&state->base, search, &state->generation, batch);
    cld_call_value(&call, &children, sizeof children);
    cld_call_value(&call, &crossover_rate, sizeof crossover_rate);
    return cld_call_launch_paced(&call, 1, cld_search_slots(search), &search->paces[0],
                                 cld_search_abandons, search);
}

static int64_t cost(const cld_search *search, int64_t generation) {
    (void)generation;
    return cld_search_slots(search) * search->specific.values[CHILDREN].integer;
}

static void close_memetic(cld_search *search) {
    memetic_state *state = search->private_state;
    cld_tour_base_close(&state->base);
    cld_kernel_release(&state->generation);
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
