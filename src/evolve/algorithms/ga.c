/* The generational genetic algorithm. */
#include "evolve/algorithms/ga.h"

#include "evolve/evaluator.h"
#include "evolve/operators/breeding.h"
#include "evolve/operators/walk.h"
#include "evolve/search.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_ELITES = 1024, /* One work group picks them, one after another. */
    MAX_TOURNAMENT = 1024,
    MAX_LOCAL_SEARCH = 1000000000,
    CPU_POPULATION = 256,
    GPU_POPULATION = 4096,
    LEAST_DEFAULT_POPULATION = 32,
    STALL_GENERATIONS = 200
};

/* Children replace their parents, so at the usual one mutation a child too few stay undisturbed for
 * the population to close in on an optimum. */
static const double DEFAULT_MUTATIONS_PER_CHILD = 0.4;

enum {
    SELECTION = CLD_BREEDING_SETTING_COUNT,
    TOURNAMENT_SIZE,
    RANK_PRESSURE,
    ELITES,
    RESEED_FRACTION,
    RESEED_AFTER,
    COLLAPSE_DIVERSITY,
    LOCAL_SEARCH,
    MOVES,
    DELTA,
    SETTING_COUNT
};

/* In the order of its enum. */
static const char *const selections[] = {"tournament", "rank", "roulette", NULL};

// clang-format off
static const cld_setting settings[SETTING_COUNT] = {
    CLD_BREEDING_SETTINGS(2),
    [SELECTION] =            {"selection",            CLD_SETTING_WORD, CLD_FIXED, CLD_TOURNAMENT, 0, 0, selections},
    [TOURNAMENT_SIZE] =      {"tournament_size",      CLD_SETTING_INT,  CLD_LIVE,  4, 1, MAX_TOURNAMENT, NULL},
    [RANK_PRESSURE] =        {"rank_pressure",        CLD_SETTING_REAL, CLD_LIVE,  2, 1, 2, NULL},
    [ELITES] =               {"elites",               CLD_SETTING_INT,  CLD_FIXED, 1, 0, MAX_ELITES, NULL},
    [RESEED_FRACTION] =      {"reseed_fraction",      CLD_SETTING_REAL, CLD_LIVE,  0.5, 0, 1, NULL},
    [RESEED_AFTER] =         {"reseed_after",         CLD_SETTING_INT,  CLD_LIVE,  50, 1, INT32_MAX, NULL},
    [COLLAPSE_DIVERSITY] =   {"collapse_diversity",   CLD_SETTING_REAL, CLD_LIVE,  0.25, 0, 1, NULL},
    [LOCAL_SEARCH] =         {"local_search",         CLD_SETTING_INT,  CLD_FIXED, 0, 0, MAX_LOCAL_SEARCH, NULL},
    CLD_WALK_SETTINGS(MOVES),
};
// clang-format on

typedef struct ga_state {
    cld_evaluator evaluator;
    cld_kernel generation, build_wheel;
    cld_buffer *tables, *wheel;
    cld_buffer *islands; /* the search's */
    cld_walk walk;
    cld_buffer *chains;
} ga_state;

static int64_t wheel_bytes(const cld_search *search) {
    const bool has_wheel = search->specific.values[SELECTION].integer == CLD_ROULETTE;
    return has_wheel ? cld_search_slots(search) * (int64_t)sizeof(cld_u64) : 0;
}

static int64_t local_moves(const cld_search *search) {
    return search->specific.values[LOCAL_SEARCH].integer;
}

static int64_t chain_bytes(const cld_search *search) {
    return local_moves(search) > 0 ? cld_search_slots(search) * (int64_t)sizeof(cld_chain) : 0;
}

static cld_status plan_local_search(ga_state *ga, const cld_search *search) {
    const cld_setting_value *values = search->specific.values;
    if (local_moves(search) == 0) {
        CLD_CHECK(!values[MOVES].given && !values[DELTA].given, CLD_ERROR_ARGUMENT,
                  "moves and delta serve the local search: set local_search too");
        return CLD_OK;
    }
    CLD_CHECK(!ga->evaluator.objective->on_host, CLD_ERROR_ARGUMENT,
              "local_search needs an objective on the device: for one on the host, use 'anneal'");
    CLD_CHECK(!values[CLD_SET_REPAIR].given, CLD_ERROR_ARGUMENT,
              "local_search would undo the work of repair: state it as a constraint, or drop one");
    return cld_walk_plan(&ga->walk, &ga->evaluator, &values[MOVES]);
}

static cld_status plan(cld_search *search, cld_plan *plan) {
    ga_state *ga = search->private_state;
    const cld_layout *layout = search->problem.layout;
    cld_batch *batch = &plan->batch;
    CLD_TRY(cld_evaluator_plan(&ga->evaluator, search->problem.data));
    /* The elites are scored again, once their keeper has copied them. */
    ga->evaluator.fusible &= !ga->evaluator.objective->noisy;
    CLD_TRY(plan_local_search(ga, search));
    const bool on_gpu =
        search->problem.context->device.info.is_gpu && !ga->evaluator.objective->on_host;
    const int64_t fitting = cld_evaluator_affordable(&ga->evaluator);
    cld_plan_population(plan, cld_min(on_gpu ? GPU_POPULATION : CPU_POPULATION, fitting),
                        LEAST_DEFAULT_POPULATION);
    batch->kept = (cld_u32)search->specific.values[ELITES].integer;
    CLD_CHECK(batch->kept < batch->population, CLD_ERROR_ARGUMENT,
              "%u elites leave no room for children in a population of %u", batch->kept,
              batch->population);
    CLD_CHECK(local_moves(search) < cld_walk_most_steps(batch), CLD_ERROR_LIMIT,
              "local_search takes a generation past %u evaluations: lower it or the population",
              UINT32_MAX);
    cld_evaluator_tile(&ga->evaluator, batch);
    if (ga->evaluator.fusible && local_moves(search) == 0 && wheel_bytes(search) == 0)
        cld_plan_relays(search);
    plan->group_size = ga->evaluator.group_size;
    plan->float64 = layout->real == CLD_FLOAT64;
    plan->extra_bytes = cld_evaluator_scratch_bytes(&ga->evaluator, batch) +
                        (double)(wheel_bytes(search) + chain_bytes(search));
    plan->patience = STALL_GENERATIONS;
    return CLD_OK;
}

static void write_source(cld_text *text, const cld_search *search) {
    const ga_state *ga = search->private_state;
    cld_text_define(text, "CLD_SELECTION", search->specific.values[SELECTION].integer);
    cld_text_define(text, "CLD_LOCAL_SEARCH", local_moves(search) > 0);
    cld_text_define(text, "CLD_RELAYS", search->plan.relay_groups > 0);
    cld_walk_write_head(text, &ga->walk);
    cld_breeding_write_head(text, &search->specific);
    cld_evaluator_write_head(text, &ga->evaluator, ga->evaluator.fusible);
    fputs("#include \"evolve/algorithms/ga.cl\"\n", text->out);
    if (local_moves(search) > 0)
        fputs("#include \"evolve/operators/walk.cl\"\n", text->out);
    cld_evaluator_write_objective(text, &ga->evaluator);
    cld_breeding_write_operators(text, &search->specific);
    cld_walk_write_delta(text, &ga->walk);
}

static cld_status open_ga(cld_search *search, const char *source) {
    ga_state *ga = search->private_state;
    cld_context *context = search->problem.context;
    const cld_plan *plan = &search->plan;
    CLD_TRY(cld_kernel_create(&ga->generation, context, source, plan->float64, "cld_ga_generation",
                              plan->group_size));
    if (wheel_bytes(search) > 0)
        CLD_TRY(cld_kernel_create(&ga->build_wheel, context, source, plan->float64,
                                  "cld_ga_build_wheel", plan->group_size));
    CLD_TRY(cld_evaluator_open(&ga->evaluator, &plan->batch, source, ga->evaluator.fusible));
    CLD_TRY(cld_layout_upload_tables(&ga->tables, search->problem.layout, context));
    CLD_TRY(cld_buffer_create(&ga->wheel, context, wheel_bytes(search), NULL));
    if (local_moves(search) > 0) {
        CLD_TRY(cld_walk_open(&ga->walk, source));
        CLD_TRY(cld_search_add_state(&ga->chains, search, "chains", chain_bytes(search)));
    }
    return cld_search_add_state(&ga->islands, search, "islands",
                                2 * (int64_t)(plan->batch.islands * sizeof(cld_ga_island)));
}

static cld_ga_rates current_rates(const cld_search *search) {
    const cld_setting_value *values = search->specific.values;
    const cld_batch *batch = &search->plan.batch;
    const double dimension = (double)search->problem.layout->space->dimension;
    return (cld_ga_rates){.variation = cld_breeding_variation(
                              &search->specific, DEFAULT_MUTATIONS_PER_CHILD / dimension),
                          .rank_chance = (float)(values[RANK_PRESSURE].real / 2),
                          .collapse_diversity = (float)values[COLLAPSE_DIVERSITY].real,
                          .tournament_size = (cld_u32)values[TOURNAMENT_SIZE].integer,
                          .reseeded = (cld_u32)lround(values[RESEED_FRACTION].real *
                                                      (batch->population - batch->kept)),
                          .reseed_after = (cld_u32)values[RESEED_AFTER].integer};
}

/* A child is scored, and then walks greedily in its own row. */
static cld_status search_locally(cld_search *search, const cld_batch *batch) {
    const ga_state *ga = search->private_state;
    cld_walk_job job = {.batch = *batch,
                        .steps = 1 + (batch->generation > 0 ? local_moves(search) : 0),
                        .active = batch->population,
                        .is_stale = true,
                        .states = search->rows[batch->generation % 2],
                        .chains = ga->chains};
    job.batch.kept = ga->evaluator.objective->noisy ? 0 : batch->kept;
    return cld_walk_run(&ga->walk, search, &job);
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const ga_state *ga = search->private_state;
    if (ga->build_wheel.handle != NULL) {
        cld_call call = cld_search_call(search, &ga->build_wheel, batch);
        cld_call_buffer(&call, ga->wheel);
        CLD_TRY(cld_call_launch(&call, batch->islands));
    }

    const cld_ga_rates rates = current_rates(search);
    cld_call call = cld_search_call(search, &ga->generation, batch);
    cld_call_value(&call, &rates, sizeof rates);
    cld_call_buffer(&call, ga->islands);
    cld_call_buffer(&call, ga->wheel);
    cld_call_buffer(&call, ga->tables);
    cld_evaluator_pass(&call, &ga->evaluator);
    CLD_TRY(cld_search_launch_roles(search, &call, batch));
    if (local_moves(search) > 0 && !search->abandoned)
        return search_locally(search, batch);
    if (ga->evaluator.fusible || search->abandoned)
        return CLD_OK;

    const size_t parity = batch->generation % 2;
    cld_scoring_job job =
        cld_search_job(search, batch, search->rows[parity], search->scores[parity]);
    job.batch.kept = ga->evaluator.objective->noisy ? 0 : batch->kept;
    job.summaries = search->summaries[parity];
    return cld_evaluator_run(&ga->evaluator, &job);
}

static int64_t cost(const cld_search *search, int64_t generation) {
    (void)generation;
    const ga_state *ga = search->private_state;
    const cld_batch *batch = &search->plan.batch;
    return (1 + local_moves(search)) * batch->islands *
           (batch->population - (ga->evaluator.objective->noisy ? 0 : batch->kept));
}

static void close_ga(cld_search *search) {
    ga_state *ga = search->private_state;
    cld_evaluator_release(&ga->evaluator);
    cld_walk_release(&ga->walk);
    cld_kernel_release(&ga->generation);
    cld_kernel_release(&ga->build_wheel);
    cld_buffer_release(ga->tables);
    cld_buffer_release(ga->wheel);
}

const cld_algorithm cld_ga_algorithm = {.name = "ga",
                                        .max_goals = 1,
                                        .settings = settings,
                                        .setting_count = SETTING_COUNT,
                                        .private_size = sizeof(ga_state),
                                        .plan = plan,
                                        .write_source = write_source,
                                        .open = open_ga,
                                        .advance = advance,
                                        .cost = cost,
                                        .close = close_ga};
