/* The genetic algorithm with edge assembly crossover; eax.cl describes it. */
#include "evolve/immigration.h"
#include "runtime/error.h"
#include "runtime/util.h"
#include "tsp/abi.h"
#include "tsp/base.h"
#include "tsp/search.h"

enum {
    /* On a CPU a small first epoch gives a good tour soon, and larger ones then give better. A GPU
     * breeds all its tours in the time of a few. */
    CPU_FIRST_SIZE = 32,
    CPU_TOURS_A_CORE = 4,
    CPU_POPULATION = 512,
    CPU_CITIES = 1 << 23, /* over all tours */
    /* The patience spans about an epoch. */
    LEAST_PATIENCE = 150,
    CITIES_A_GENERATION = 16,
    MAX_CHILDREN = 1024,
    TRUSTED_GROUPS_A_UNIT = 32,
    CHILD_ALIGNMENT = 128
};

enum {
    CHILDREN,
    FIRST_POPULATION,
    SETTING_COUNT
};

static const cld_setting settings[SETTING_COUNT] = {
    [CHILDREN] = {"children", CLD_SETTING_INT, CLD_LIVE, 30, 1, MAX_CHILDREN, NULL},
    [FIRST_POPULATION] = {"first_population", CLD_SETTING_INT, CLD_FIXED, 0, 2, CLD_MAX_POPULATION,
                          NULL},
};

enum {
    STEER,
    START,
    BREED,
    RECOUNT,
    KERNEL_COUNT
};

typedef struct eax_state {
    cld_tour_base base;
    int64_t workers;
    cld_kernel kernels[KERNEL_COUNT];
    cld_buffer *nursery; /* for the children's arrays */
    cld_buffer *epochs[2], *counts[2];
} eax_state;

/* At least the size of cld_child_arrays in child.cl. */
static int64_t child_bytes(const cld_tsp *tsp) {
    const int64_t city = cld_city_bytes(tsp);
    const int64_t changes = cld_min(cld_tsp_capacity(tsp), CLD_MOST_CHANGES);
    return cld_round_up(cld_tsp_capacity(tsp) * (10 * city + 11) + (8 * changes + 1) * city,
                        CHILD_ALIGNMENT);
}

static int64_t nursery_bytes(const eax_state *state, const cld_batch *batch) {
    return batch->islands * state->workers * child_bytes(state->base.map.tsp);
}

static int64_t count_bytes(const eax_state *state, const cld_batch *batch) {
    const cld_map *map = &state->base.map;
    return batch->islands * map->tsp->cities * (map->neighbor_count + CLD_SPARE_EDGES) *
           (int64_t)sizeof(int32_t);
}

static int64_t choose_first_size(const cld_search *search) {
    const cld_device_info *device = &search->problem.context->device.info;
    const cld_setting_value *first = &search->specific.values[FIRST_POPULATION];
    if (first->given)
        return first->integer;
    if (device->is_gpu || search->common.values[CLD_SET_POPULATION].given)
        return CLD_MAX_POPULATION;
    return cld_max(CPU_FIRST_SIZE, (int64_t)device->compute_units * CPU_TOURS_A_CORE);
}

static cld_status plan(cld_search *search, cld_plan *plan) {
    eax_state *state = search->private_state;
    const cld_tsp *tsp = cld_tsp_of(search);
    const cld_device *device = &search->problem.context->device;
    const cld_batch *batch = &plan->batch;
    CLD_TRY(cld_tour_base_plan(&state->base, search, plan,
                               cld_min(CPU_POPULATION, CPU_CITIES / tsp->cities)));
    if (!plan->is_settled)
        plan->first_size =
            cld_min(cld_max(choose_first_size(search), batch->given), batch->population);
    /* A CPU hands groups to its cores in runs, so one core would get all those with work. */
    state->workers = device->info.is_gpu ? batch->population : plan->first_size;
    plan->extra_bytes += (double)(nursery_bytes(state, batch) + 2 * count_bytes(state, batch));
    plan->patience = LEAST_PATIENCE + tsp->cities / CITIES_A_GENERATION;
    return CLD_OK;
}

static void write_source(cld_text *text, const cld_search *search) {
    const eax_state *state = search->private_state;
    cld_tour_base_write_source(text, &state->base, search);
    cld_text_define(text, "CLD_CHILD_BYTES", child_bytes(cld_tsp_of(search)));
    fputs("#include \"tsp/eax/eax.cl\"\n", text->out);
}

static cld_status open_eax(cld_search *search, const char *source) {
    static const char *const kernels[KERNEL_COUNT] = {"cld_eax_steer", "cld_eax_start",
                                                      "cld_eax_breed", "cld_eax_recount"};
    static const char *const names[2][2] = {{"even epochs", "even edge counts"},
                                            {"odd epochs", "odd edge counts"}};
    eax_state *state = search->private_state;
    cld_context *context = search->problem.context;
    const cld_batch *batch = &search->plan.batch;
    for (int k = 0; k < KERNEL_COUNT; k++)
        CLD_TRY(cld_kernel_create(&state->kernels[k], context, source, search->plan.float64,
                                  kernels[k], search->plan.group_size));
    for (int p = 0; p < 2; p++) {
        CLD_TRY(cld_search_add_state(&state->epochs[p], search, names[p][0],
                                     batch->islands * (int64_t)sizeof(cld_epoch)));
        CLD_TRY(cld_search_add_state(&state->counts[p], search, names[p][1],
                                     count_bytes(state, batch)));
    }
    CLD_TRY(cld_buffer_create(&state->nursery, context, nursery_bytes(state, batch), NULL));
    return cld_tour_base_open(&state->base, search);
}

static cld_call begin_call(const cld_search *search, int kernel, const cld_batch *batch) {
    const eax_state *state = search->private_state;
    const cld_eax_options options = {(cld_u32)search->specific.values[CHILDREN].integer,
                                     (cld_u32)search->plan.first_size, (cld_u32)state->workers};
    cld_call call = cld_tour_base_call(&state->base, search, &state->kernels[kernel], batch);
    cld_call_value(&call, &options, sizeof options);
    for (cld_u64 age = 1; age <= 2; age++) {
        cld_call_buffer(&call, state->epochs[(batch->generation + age) % 2]);
        cld_call_buffer(&call, state->counts[(batch->generation + age) % 2]);
    }
    cld_call_buffer(&call, state->nursery);
    return call;
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const eax_state *state = search->private_state;
    const int64_t copiers = cld_divide_up(cld_tsp_of(search)->cities, CLD_CITIES_A_COPIER);
    const int64_t units = search->problem.context->device.info.compute_units;
    cld_call call = begin_call(search, STEER, batch);
    CLD_TRY(cld_call_launch(&call, 1 + batch->islands * copiers));
    for (int kernel = START; kernel <= BREED && !search->abandoned; kernel++) {
        /* One of the two is mostly idle, so its pace cannot be trusted far. */
        cld_pace *pace = &search->paces[kernel];
        pace->groups = cld_min(pace->groups, units * TRUSTED_GROUPS_A_UNIT);
        call = begin_call(search, kernel, batch);
        CLD_TRY(cld_call_launch_paced(&call, 0, batch->islands * state->workers, pace,
                                      cld_search_abandons, search));
    }
    return CLD_OK;
}

/* Only the device knows the epoch, but none is shorter than its patience. */
static int64_t cost(const cld_search *search, int64_t generation) {
    const cld_batch *batch = &search->plan.batch;
    int64_t size = search->plan.first_size;
    for (int64_t g = CLD_ANY_PATIENCE; g <= generation && size < batch->population;
         g += CLD_ANY_PATIENCE)
        size *= 2;
    return batch->islands * cld_min(size, batch->population) *
           search->specific.values[CHILDREN].integer;
}

/* Adds the edges of the tours in the arrivals' slots to their island's counts, `times` each. */
static cld_status recount(cld_search *search, const cld_arrivals *arrivals, int32_t times) {
    cld_batch latest = search->plan.batch;
    latest.generation = search->standing.tally.counted - 1;
    for (int64_t i = 0; i < arrivals->count; i++) {
        const cld_u32 slot = (cld_u32)arrivals->slots[i];
        cld_call call = begin_call(search, RECOUNT, &latest);
        cld_call_value(&call, &slot, sizeof slot);
        cld_call_value(&call, &times, sizeof times);
        CLD_TRY(cld_call_launch(&call, 1));
    }
    return CLD_OK;
}

/* A later epoch would converge to a finished tour among its mates, so there one can only become the
 * champion. */
static cld_status welcome(cld_search *search, cld_arrivals *arrivals) {
    const eax_state *state = search->private_state;
    cld_epoch epoch;
    CLD_TRY(cld_buffer_read(&epoch, state->epochs[cld_search_latest(search)],
                            arrivals->island * (int64_t)sizeof epoch, sizeof epoch));
    cld_arrivals_place(arrivals, search, 0, epoch.start > 0 ? 1 : epoch.size);
    CLD_TRY(recount(search, arrivals, -1));
    CLD_TRY(cld_arrivals_move_in(arrivals, search));
    return recount(search, arrivals, 1);
}

static void close_eax(cld_search *search) {
    eax_state *state = search->private_state;
    cld_tour_base_close(&state->base);
    for (int k = 0; k < KERNEL_COUNT; k++)
        cld_kernel_release(&state->kernels[k]);
    cld_buffer_release(state->nursery);
}

const cld_algorithm cld_eax_algorithm = {.name = "eax",
                                         .max_goals = 1,
                                         .settings = settings,
                                         .setting_count = SETTING_COUNT,
                                         .private_size = sizeof(eax_state),
                                         .plan = plan,
                                         .write_source = write_source,
                                         .open = open_eax,
                                         .advance = advance,
                                         .cost = cost,
                                         .welcome = welcome,
                                         .close = close_eax};
