/* CMA-ES without a decomposition, on many islands, with restarts at growing sizes. */
#include "evolve/algorithms/cmaes_tables.h"
#include "evolve/evaluator.h"
#include "evolve/immigration.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

enum {
    /* Beyond this, learning the correlations takes a million evaluations or more. */
    MOST_FULL_BY_DEFAULT = 200,
    MOST_FULL = 4096, /* One work group adapts the whole factor. */
    /* A GPU scores these as quickly as fewer, and larger rounds make for fewer generations. */
    GPU_POPULATION = 32,
    /* Restarts grow until they meet one of these. */
    MAX_LEVELS = 10,
    LARGEST_ROUND = 4096,
    ISLAND_STORE_BYTES = 1 << 23,
    ALL_STORE_BYTES = 1 << 28,
    /* Enough generations for a few runs. */
    STALL_GENERATIONS = 300,
    STALL_GENERATIONS_PER_GENE = 50,
    MOST_STALL_GENERATIONS = 20000
};

enum {
    SIGMA,
    COVARIANCE,
    SETTING_COUNT
};

enum {
    AUTO,
    FULL,
    DIAGONAL
};

static const char *const forms[] = {
    [AUTO] = "auto", [FULL] = "full", [DIAGONAL] = "diagonal", NULL};

// clang-format off
static const cld_setting settings[SETTING_COUNT] = {
    [SIGMA] =      {"sigma",      CLD_SETTING_REAL, CLD_FIXED, 0, 1e-15, 1, NULL},
    [COVARIANCE] = {"covariance", CLD_SETTING_WORD, CLD_FIXED, AUTO, 0, 0, forms},
};
// clang-format on

typedef struct cmaes_state {
    cld_evaluator evaluator;
    cld_cmaes_setup setup;
    bool full;
    cld_kernel adapt, sample;
    cld_buffer *tables, *axes, *rates, *orders, *weights;
    cld_buffer *runs, *models, *stores, *keys, *guest; /* the search's */
} cmaes_state;

/* The bytes of one island's buffers. */
typedef struct island_bytes {
    int64_t runs, models, stores, keys, orders, weights;
} island_bytes;

static island_bytes measure_island(const cld_search *search, int64_t capacity) {
    const cmaes_state *cmaes = search->private_state;
    const int64_t dimension = search->problem.layout->space->dimension;
    const int64_t real = (int64_t)cld_dtype_size(search->problem.layout->real);
    const int64_t vector = cld_round_up(dimension, CLD_CMAES_QUAD) * real;
    return (island_bytes){.runs = INT64_C(2) * CLD_CMAES_RUN_BYTES,
                          .models =
                              2 * (CLD_MODEL_VECTORS + (cmaes->full ? dimension : 0)) * vector,
                          .stores = 2 * capacity * (cmaes->full ? 2 : 1) * vector,
                          .keys = capacity * cld_score_bytes(&search->problem.format),
                          .orders = 2 * capacity * (int64_t)sizeof(cld_u32),
                          .weights = CLD_CMAES_WEIGHTS * capacity * real};
}

static void plan_islands(const cld_search *search, cld_plan *plan) {
    const cmaes_state *cmaes = search->private_state;
    const cld_setting_value *common = search->common.values;
    const cld_device_info *device = &search->problem.context->device.info;
    const bool on_device = !cmaes->evaluator.objective->on_host;
    const int64_t usual = 4 + (int64_t)(3 * log((double)search->problem.layout->space->dimension));
    const int64_t least = on_device && device->is_gpu ? cld_max(usual, GPU_POPULATION) : usual;
    if (on_device && !plan->is_settled && !common[CLD_SET_POPULATION].given &&
        !common[CLD_SET_ISLANDS].given) {
        const int64_t fitting = cld_evaluator_affordable(&cmaes->evaluator) / least;
        plan->batch.islands = (cld_u32)cld_clamp(fitting, 1, device->compute_units);
    }
    cld_plan_population(plan, 0, least);
}

static cld_cmaes_setup plan_levels(const cld_search *search, const cld_batch *batch) {
    const int64_t room = cld_min(ISLAND_STORE_BYTES, ALL_STORE_BYTES / batch->islands);
    cld_cmaes_setup setup = {.levels = 1, .capacity = batch->population};
    while (setup.levels < MAX_LEVELS && setup.capacity <= LARGEST_ROUND / 2 &&
           measure_island(search, 2 * (int64_t)setup.capacity).stores <= room) {
        setup.levels++;
        setup.capacity *= 2;
    }
    return setup;
}

static cld_status plan(cld_search *search, cld_plan *plan) {
    cmaes_state *cmaes = search->private_state;
    const cld_layout *layout = search->problem.layout;
    const int64_t dimension = layout->space->dimension;
    const int64_t form = search->specific.values[COVARIANCE].integer;
    cmaes->full = form == AUTO ? dimension <= MOST_FULL_BY_DEFAULT : form == FULL;
    CLD_CHECK(!cmaes->full || dimension <= MOST_FULL, CLD_ERROR_LIMIT,
              "a full covariance serves at most %d variables, and the space has %" PRId64
              ": choose 'diagonal'",
              MOST_FULL, dimension);
    CLD_TRY(cld_evaluator_plan(&cmaes->evaluator, search->problem.data));
    plan_islands(search, plan);
    cld_evaluator_tile(&cmaes->evaluator, &plan->batch);
    cmaes->setup = plan_levels(search, &plan->batch);

    const island_bytes each = measure_island(search, cmaes->setup.capacity);
    plan->group_size = cmaes->evaluator.group_size;
    plan->float64 = layout->real == CLD_FLOAT64;
    plan->extra_bytes =
        cld_evaluator_scratch_bytes(&cmaes->evaluator, &plan->batch) +
        (double)plan->batch.islands * (double)(each.runs + each.models + each.stores + each.keys +
                                               each.orders + each.weights);
    plan->patience =
        cld_min(STALL_GENERATIONS + STALL_GENERATIONS_PER_GENE * dimension, MOST_STALL_GENERATIONS);
    return CLD_OK;
}

static void write_source(cld_text *text, const cld_search *search) {
    const cmaes_state *cmaes = search->private_state;
    cld_text_define(text, "CLD_FULL", cmaes->full);
    cld_evaluator_write_head(text, &cmaes->evaluator, cmaes->evaluator.fusible);
    fputs("#include \"evolve/algorithms/cmaes.cl\"\n", text->out);
    cld_evaluator_write_objective(text, &cmaes->evaluator);
}

static cld_status upload_rates(cld_search *search) {
    cmaes_state *cmaes = search->private_state;
    cld_cmaes_rates rates[MAX_LEVELS] = {0};
    for (cld_u32 level = 0; level < cmaes->setup.levels; level++)
        rates[level] = cld_cmaes_rates_for(search->problem.layout->space->dimension,
                                           (int64_t)search->plan.batch.population << level,
                                           cmaes->full, cmaes->evaluator.objective->noisy);
    const cld_setting_value *sigma = &search->specific.values[SIGMA];
    cmaes->setup.first_sigma = sigma->given ? (float)sigma->real : rates[0].sigma;
    return cld_buffer_create(&cmaes->rates, search->problem.context, sizeof rates, rates);
}

static cld_status open_cmaes(cld_search *search, const char *source) {
    cmaes_state *cmaes = search->private_state;
    cld_context *context = search->problem.context;
    const cld_plan *plan = &search->plan;
    CLD_TRY(cld_kernel_create(&cmaes->adapt, context, source, plan->float64, "cld_cmaes_adapt",
                              plan->group_size));
    CLD_TRY(cld_kernel_create(&cmaes->sample, context, source, plan->float64, "cld_cmaes_sample",
                              plan->group_size));
    CLD_TRY(cld_evaluator_open(&cmaes->evaluator, &plan->batch, source, cmaes->evaluator.fusible));
    CLD_TRY(cld_layout_upload_tables(&cmaes->tables, search->problem.layout, context));
    CLD_TRY(cld_cmaes_upload_axes(&cmaes->axes, search->problem.layout, context));
    CLD_TRY(upload_rates(search));

    const int64_t islands = plan->batch.islands;
    const island_bytes each = measure_island(search, cmaes->setup.capacity);
    CLD_TRY(cld_buffer_create(&cmaes->orders, context, islands * each.orders, NULL));
    CLD_TRY(cld_buffer_create(&cmaes->weights, context, islands * each.weights, NULL));
    CLD_TRY(cld_search_add_state(&cmaes->runs, search, "runs", islands * each.runs));
    CLD_TRY(cld_search_add_state(&cmaes->models, search, "models", islands * each.models));
    CLD_TRY(cld_search_add_state(&cmaes->stores, search, "samples", islands * each.stores));
    CLD_TRY(cld_search_add_state(&cmaes->guest, search, "guest",
                                 CLD_CMAES_GUEST_ROW + search->problem.layout->row_bytes));
    return cld_search_add_state(&cmaes->keys, search, "samples' scores", islands * each.keys);
}

/* Begins a call with CLD_CMAES_PARAMETERS. */
static cld_call begin_call(const cld_search *search, const cld_kernel *kernel,
                           const cld_batch *batch) {
    const cmaes_state *cmaes = search->private_state;
    cld_call call = cld_search_call(search, kernel, batch);
    cld_call_value(&call, &cmaes->setup, sizeof cmaes->setup);
    cld_call_buffer(&call, cmaes->runs);
    cld_call_buffer(&call, cmaes->models);
    cld_call_buffer(&call, cmaes->stores);
    cld_call_buffer(&call, cmaes->axes);
    cld_call_buffer(&call, cmaes->tables);
    return call;
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const cmaes_state *cmaes = search->private_state;
    cld_call call = begin_call(search, &cmaes->adapt, batch);
    cld_call_buffer(&call, cmaes->rates);
    cld_call_buffer(&call, cmaes->keys);
    cld_call_buffer(&call, cmaes->orders);
    cld_call_buffer(&call, cmaes->weights);
    cld_call_buffer(&call, cmaes->guest);
    CLD_TRY(cld_call_launch_paced(&call, 1, batch->islands, &search->paces[0], cld_search_abandons,
                                  search));
    if (search->abandoned)
        return CLD_OK;

    call = begin_call(search, &cmaes->sample, batch);
    cld_evaluator_pass(&call, &cmaes->evaluator);
    CLD_TRY(cld_call_launch_paced(&call, 0, (int64_t)batch->islands * batch->tiles,
                                  &search->paces[1], cld_search_abandons, search));
    if (cmaes->evaluator.fusible || search->abandoned)
        return CLD_OK;

    const size_t parity = batch->generation % 2;
    cld_scoring_job job =
        cld_search_job(search, batch, search->rows[parity], search->scores[parity]);
    job.summaries = search->summaries[parity];
    return cld_evaluator_run(&cmaes->evaluator, &job);
}

/* A sample that the model did not draw would mislead it. So a new best waits as a guest, and the
 * first island's next probe starts there. */
static cld_status welcome(cld_search *search, cld_arrivals *arrivals) {
    const cmaes_state *cmaes = search->private_state;
    const cld_problem *problem = &search->problem;
    if (!arrivals->brings_best)
        return CLD_OK;
    const cld_u32 ticket = (cld_u32)search->standing.tally.counted;
    CLD_TRY(cld_buffer_write(cmaes->guest, 0, &ticket, sizeof ticket));
    return cld_buffer_write(cmaes->guest, CLD_CMAES_GUEST_ROW,
                            cld_migrant_row(problem, arrivals->migrants[0]),
                            problem->layout->row_bytes);
}

static void close_cmaes(cld_search *search) {
    cmaes_state *cmaes = search->private_state;
    cld_evaluator_release(&cmaes->evaluator);
    cld_kernel_release(&cmaes->adapt);
    cld_kernel_release(&cmaes->sample);
    cld_buffer_release(cmaes->tables);
    cld_buffer_release(cmaes->axes);
    cld_buffer_release(cmaes->rates);
    cld_buffer_release(cmaes->orders);
    cld_buffer_release(cmaes->weights);
}

const cld_algorithm cld_cmaes_algorithm = {
    .name = "cmaes",
    .min_goals = 1,
    .max_goals = 1,
    .refused_kinds = 1U << CLD_KIND_BOOL | 1U << CLD_KIND_CHOICE | 1U << CLD_KIND_REAL_CHOICE |
                     1U << CLD_KIND_PERMUTATION | 1U << CLD_KIND_SUBSET,
    .settings = settings,
    .setting_count = SETTING_COUNT,
    .private_size = sizeof(cmaes_state),
    .plan = plan,
    .write_source = write_source,
    .open = open_cmaes,
    .advance = advance,
    .cost = cld_one_score_each,
    .welcome = welcome,
    .close = close_cmaes};
