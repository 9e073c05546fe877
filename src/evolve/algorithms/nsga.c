/* NSGA-II (Deb et al., 2002) and NSGA-III (Deb and Jain, 2014), which differ only in survival. */
#include "evolve/evaluator.h"
#include "evolve/operators/breeding.h"
#include "evolve/search.h"
#include "evolve/survival/directions.h"
#include "evolve/survival/survival.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

enum {
    HOST_POPULATION = 100,
    CPU_POPULATION = 256,
    GPU_POPULATION = 1024,
    LEAST_DEFAULT_POPULATION = 32,
    STALL_GENERATIONS = 200
};

static const double MAX_DEFAULT_MUTATION_RATE = 0.5;

enum {
    RESCALE_RATE = CLD_BREEDING_SETTING_COUNT,
    NSGA2_SETTING_COUNT,
    DIVISIONS = NSGA2_SETTING_COUNT,
    NSGA3_SETTING_COUNT
};

// clang-format off
static const cld_setting settings[NSGA3_SETTING_COUNT] = {
    CLD_BREEDING_SETTINGS(20),
    [RESCALE_RATE] = {"rescale_rate", CLD_SETTING_REAL, CLD_LIVE,  0.5, 0, 1, NULL},
    [DIVISIONS] =    {"divisions",    CLD_SETTING_INT,  CLD_FIXED, 0, 1, CLD_MAX_DIRECTIONS - 1, NULL},
};
// clang-format on

typedef struct nsga_state {
    cld_evaluator evaluator;
    cld_survival survival;
    cld_kernel breed, survive;
    cld_buffer *tables, *brood_rows, *brood_scores;
} nsga_state;

/* The candidates that a generation scores. */
static cld_batch brood_of(const nsga_state *nsga, const cld_batch *batch, bool is_start) {
    cld_batch brood = *batch;
    if (nsga->evaluator.objective->noisy && !is_start) {
        brood.population *= 2;
        brood.tiles = (cld_u32)cld_divide_up(brood.population, brood.tile);
    }
    return brood;
}

static int64_t brood_size(const cld_search *search) {
    const cld_batch brood = brood_of(search->private_state, &search->plan.batch, false);
    return (int64_t)brood.islands * brood.population;
}

static int64_t cost(const cld_search *search, int64_t generation) {
    (void)generation;
    return brood_size(search);
}

static int64_t usual_population(const cld_search *search, const cld_batch *batch) {
    const nsga_state *nsga = search->private_state;
    const cld_objective *objective = nsga->evaluator.objective;
    int64_t total = objective->context->device.info.is_gpu ? GPU_POPULATION : CPU_POPULATION;
    if (objective->on_host)
        total = HOST_POPULATION;
    total = cld_min(total, cld_evaluator_affordable(&nsga->evaluator) / (1 + objective->noisy));
    return cld_max(cld_divide_up(total, batch->islands), LEAST_DEFAULT_POPULATION);
}

static void finish_plan(cld_search *search, cld_plan *plan, const cld_directions *directions) {
    nsga_state *nsga = search->private_state;
    const cld_problem *problem = &search->problem;
    cld_evaluator_tile(&nsga->evaluator, &plan->batch);
    cld_survival_plan(&nsga->survival, search, directions);
    const cld_batch brood = brood_of(nsga, &plan->batch, false);
    const int64_t each = problem->layout->row_bytes + cld_score_bytes(&problem->format);
    plan->group_size = nsga->evaluator.group_size;
    plan->float64 = problem->layout->real == CLD_FLOAT64;
    plan->extra_bytes = cld_evaluator_scratch_bytes(&nsga->evaluator, &brood) +
                        (double)brood_size(search) * (double)each +
                        cld_survival_bytes(&nsga->survival, search);
    plan->patience = STALL_GENERATIONS;
}

static cld_status plan_nsga2(cld_search *search, cld_plan *plan) {
    nsga_state *nsga = search->private_state;
    CLD_TRY(cld_evaluator_plan(&nsga->evaluator, search->problem.data));
    cld_plan_population(plan, 0, usual_population(search, &plan->batch));
    finish_plan(search, plan, &(cld_directions){0});
    return CLD_OK;
}

static cld_status plan_nsga3(cld_search *search, cld_plan *plan) {
    nsga_state *nsga = search->private_state;
    const int goals = search->problem.format.goals;
    const cld_setting_value *divisions = &search->specific.values[DIVISIONS];
    CLD_TRY(cld_evaluator_plan(&nsga->evaluator, search->problem.data));
    cld_directions directions;
    int64_t least = usual_population(search, &plan->batch);
    if (divisions->given) {
        CLD_TRY(cld_directions_divide(&directions, goals, divisions->integer));
        least = cld_max(directions.count, LEAST_DEFAULT_POPULATION);
    }
    cld_plan_population(plan, 0, least);
    if (!divisions->given)
        directions = cld_directions_fit(goals, plan->batch.population);
    finish_plan(search, plan, &directions);
    return CLD_OK;
}

static void write_source(cld_text *text, const cld_search *search) {
    const nsga_state *nsga = search->private_state;
    cld_breeding_write_head(text, &search->specific);
    cld_evaluator_write_head(text, &nsga->evaluator, nsga->evaluator.fusible);
    fputs("#include \"evolve/algorithms/nsga.cl\"\n", text->out);
    cld_evaluator_write_objective(text, &nsga->evaluator);
    cld_breeding_write_operators(text, &search->specific);
}

static cld_status open_nsga(cld_search *search, const char *source) {
    nsga_state *nsga = search->private_state;
    const cld_problem *problem = &search->problem;
    cld_context *context = problem->context;
    const cld_plan *plan = &search->plan;
    const cld_batch brood = brood_of(nsga, &plan->batch, false);
    CLD_TRY(cld_kernel_create(&nsga->breed, context, source, plan->float64, "cld_nsga_breed",
                              plan->group_size));
    CLD_TRY(cld_kernel_create(&nsga->survive, context, source, plan->float64, "cld_nsga_survive",
                              plan->group_size));
    CLD_TRY(cld_evaluator_open(&nsga->evaluator, &brood, source, nsga->evaluator.fusible));
    CLD_TRY(cld_layout_upload_tables(&nsga->tables, problem->layout, context));
    CLD_TRY(cld_buffer_create(&nsga->brood_rows, context,
                              brood_size(search) * problem->layout->row_bytes, NULL));
    CLD_TRY(cld_buffer_create(&nsga->brood_scores, context,
                              brood_size(search) * cld_score_bytes(&problem->format), NULL));
    return cld_survival_open(&nsga->survival, search);
}

static cld_status breed(cld_search *search, const cld_batch *batch, const cld_batch *brood) {
    const nsga_state *nsga = search->private_state;
    const double dimension = (double)search->problem.layout->space->dimension;
    const cld_variation variation =
        cld_breeding_variation(&search->specific, fmin(1 / dimension, MAX_DEFAULT_MUTATION_RATE));
    const float rescale_rate = (float)search->specific.values[RESCALE_RATE].real;
    cld_call call = cld_search_call(search, &nsga->breed, batch);
    cld_call_value(&call, brood, sizeof *brood);
    cld_call_buffer(&call, nsga->brood_rows);
    cld_call_buffer(&call, nsga->brood_scores);
    cld_call_value(&call, &variation, sizeof variation);
    cld_call_value(&call, &rescale_rate, sizeof rescale_rate);
    cld_call_buffer(&call, nsga->tables);
    cld_evaluator_pass(&call, &nsga->evaluator);
    CLD_TRY(cld_call_launch_paced(&call, 1, (int64_t)brood->islands * brood->tiles,
                                  &search->paces[0], cld_search_abandons, search));
    if (nsga->evaluator.fusible || search->abandoned)
        return CLD_OK;
    const cld_scoring_job job = cld_search_job(search, brood, nsga->brood_rows, nsga->brood_scores);
    return cld_evaluator_run(&nsga->evaluator, &job);
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const nsga_state *nsga = search->private_state;
    const cld_batch brood = brood_of(nsga, batch, batch->generation == 0);
    CLD_TRY(breed(search, batch, &brood));
    CLD_TRY(cld_survival_run(&nsga->survival, search, batch, nsga->brood_scores, brood.population));
    if (search->abandoned)
        return CLD_OK;
    cld_call call = cld_search_call(search, &nsga->survive, batch);
    cld_call_value(&call, &brood.population, sizeof brood.population);
    cld_call_buffer(&call, nsga->brood_rows);
    cld_call_buffer(&call, nsga->brood_scores);
    cld_call_buffer(&call, nsga->survival.buffers[CLD_SURVIVAL_ORDER]);
    cld_call_buffer(&call, nsga->survival.buffers[CLD_SURVIVAL_MOVED]);
    return cld_call_launch(&call, (int64_t)batch->islands * batch->tiles);
}

static void close_nsga(cld_search *search) {
    nsga_state *nsga = search->private_state;
    cld_evaluator_release(&nsga->evaluator);
    cld_survival_release(&nsga->survival);
    cld_kernel_release(&nsga->breed);
    cld_kernel_release(&nsga->survive);
    cld_buffer_release(nsga->tables);
    cld_buffer_release(nsga->brood_rows);
    cld_buffer_release(nsga->brood_scores);
}

const cld_algorithm cld_nsga2_algorithm = {.name = "nsga2",
                                           .min_goals = 2,
                                           .max_goals = CLD_MAX_GOALS,
                                           .settings = settings,
                                           .setting_count = NSGA2_SETTING_COUNT,
                                           .private_size = sizeof(nsga_state),
                                           .plan = plan_nsga2,
                                           .write_source = write_source,
                                           .open = open_nsga,
                                           .advance = advance,
                                           .cost = cost,
                                           .close = close_nsga};

const cld_algorithm cld_nsga3_algorithm = {.name = "nsga3",
                                           .min_goals = 2,
                                           .max_goals = CLD_MAX_GOALS,
                                           .settings = settings,
                                           .setting_count = NSGA3_SETTING_COUNT,
                                           .private_size = sizeof(nsga_state),
                                           .plan = plan_nsga3,
                                           .write_source = write_source,
                                           .open = open_nsga,
                                           .advance = advance,
                                           .cost = cost,
                                           .close = close_nsga};
