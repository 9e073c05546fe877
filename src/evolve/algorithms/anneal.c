/* Simulated annealing in many chains, which copy better ones between generations.
 *
 * An epoch lowers the share of uphill moves that chains keep, and ends with a quench. Each is
 * longer than the last, and may wake more chains, so whatever the budget some epoch has suited it.
 */
#include "evolve/algorithms/anneal.h"

#include "evolve/immigration.h"
#include "evolve/operators/walk.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

enum {
    CHAINS_PER_CORE = 16,
    LEAST_CPU_CHAINS = 64,
    CHAINS_PER_UNIT = 64, /* of a GPU */
    GROUPS_PER_UNIT = 32, /* where each chain takes a group */
    HOST_CHAINS = 16,
    LEAST_DEFAULT_POPULATION = 4,

    EPOCH_GENERATIONS = 64, /* until they are as long as they can be; then there are more */
    MAX_STEPS = 256,
    MAX_NOISY_STEPS = 8, /* More would fit a chain to one generation's random numbers. */

    /* Unless the user sets the population, a few chains make the most of a small budget. More wake
     * as the steps of a generation grow, and all soon after those reach WIDE_FROM. */
    STARTING_CANDIDATES = 64,
    FIRST_CHAINS = 4,
    FIRST_STEPS = 4,
    WIDE_FROM = 64,

    LEAST_HOST_PATIENCE = 256,
    MOST_HOST_PATIENCE = 2048,
    HOST_TRIES = 4 /* of each neighbour, in a stall */
};

static const double EPOCH_GROWTH = M_SQRT2;

/* The part of an epoch that is a quench. Fine steps need a longer one. */
static const double QUENCH = 1.0 / 16;
static const double FINE_QUENCH = 1.0 / 4;

static const double SELECTION = 6; /* over a whole epoch */

/* A stall lasts while the epochs grow by the number of neighbours over this, within these counts of
 * epochs. */
static const double STALL_NEIGHBORS = 12;
static const double LEAST_STALL = 6, MOST_STALL = 16;

enum {
    MOVES,
    DELTA,
    SETTING_COUNT
};

static const cld_setting settings[SETTING_COUNT] = {CLD_WALK_SETTINGS(MOVES)};

/* The search's buffers of one parity. */
typedef struct anneal_buffers {
    cld_buffer *states, *chains, *policies, *memories;
} anneal_buffers;

typedef struct anneal_state {
    cld_evaluator evaluator;
    cld_walk walk;
    cld_menu_plan moves;
    int64_t most_steps;
    bool wakes_gradually;
    cld_kernel begin, fill;
    anneal_buffers buffers[2];
} anneal_state;

static int64_t usual_chains(const cld_evaluator *evaluator) {
    const cld_device_info *device = &evaluator->objective->context->device.info;
    if (evaluator->objective->on_host)
        return HOST_CHAINS;
    if (device->is_gpu)
        return (int64_t)device->compute_units *
               (evaluator->by_group ? GROUPS_PER_UNIT : CHAINS_PER_UNIT);
    return cld_max((int64_t)device->compute_units * CHAINS_PER_CORE, LEAST_CPU_CHAINS);
}

/* A chain's steps follow one another, so a group shortens them for as long as the device has one
 * for each chain. With a delta, most steps are one item's work. */
static bool gains_from_groups(const cld_search *search, const cld_evaluator *evaluator) {
    const cld_batch *batch = &search->plan.batch;
    const int64_t units = search->problem.context->device.info.compute_units;
    return evaluator->objective->scoring == CLD_BY_EITHER && evaluator->group_size > 1 &&
           !evaluator->objective->on_host && !search->specific.values[DELTA].given &&
           (!search->common.values[CLD_SET_POPULATION].given ||
            (int64_t)batch->population * batch->islands <= units * GROUPS_PER_UNIT);
}

static int64_t choose_patience(const anneal_state *anneal, const cld_batch *batch) {
    const double neighbors = anneal->moves.neighbors;
    if (anneal->evaluator.objective->on_host)
        return cld_clamp(
            (int64_t)fmin(HOST_TRIES * neighbors / batch->population, MOST_HOST_PATIENCE),
            LEAST_HOST_PATIENCE, MOST_HOST_PATIENCE);
    const double epochs = log(neighbors / STALL_NEIGHBORS) / log(EPOCH_GROWTH);
    return llround(EPOCH_GENERATIONS * fmin(fmax(epochs, LEAST_STALL), MOST_STALL));
}

static cld_status plan(cld_search *search, cld_plan *plan) {
    anneal_state *anneal = search->private_state;
    cld_evaluator *evaluator = &anneal->evaluator;
    const cld_objective *objective = search->problem.data;
    const cld_layout *layout = search->problem.layout;
    cld_batch *batch = &plan->batch;
    CLD_TRY(cld_evaluator_plan(evaluator, objective));
    evaluator->by_group |= gains_from_groups(search, evaluator);
    CLD_TRY(cld_walk_plan(&anneal->walk, evaluator, &search->specific.values[MOVES]));
    anneal->moves = cld_menu_make(layout, anneal->walk.choice);
    anneal->wakes_gradually = !search->common.values[CLD_SET_POPULATION].given &&
                              batch->given <= FIRST_CHAINS && !objective->on_host &&
                              !objective->noisy;
    cld_plan_population(plan,
                        cld_min(usual_chains(evaluator), cld_evaluator_affordable(evaluator) / 2),
                        LEAST_DEFAULT_POPULATION);
    cld_evaluator_tile(evaluator, batch);
    const int64_t most_steps = objective->noisy ? MAX_NOISY_STEPS : MAX_STEPS;
    anneal->most_steps =
        objective->on_host ? 1 : cld_clamp(cld_walk_most_steps(batch) - 1, 1, most_steps);

    plan->group_size = evaluator->group_size;
    plan->float64 = layout->real == CLD_FLOAT64;
    plan->extra_bytes = cld_evaluator_scratch_bytes(evaluator, batch) +
                        2 * (double)cld_search_slots(search) *
                            (double)(layout->row_bytes + (int64_t)sizeof(cld_chain));
    plan->patience = choose_patience(anneal, batch);
    return CLD_OK;
}

static void write_source(cld_text *text, const cld_search *search) {
    const anneal_state *anneal = search->private_state;
    cld_walk_write_head(text, &anneal->walk);
    cld_evaluator_write_head(text, &anneal->evaluator, anneal->evaluator.fusible);
    fputs("#include \"evolve/algorithms/anneal.cl\"\n", text->out);
    cld_evaluator_write_objective(text, &anneal->evaluator);
    cld_walk_write_delta(text, &anneal->walk);
}

static cld_status add_buffers(anneal_buffers *buffers, cld_search *search, int parity) {
    static const char *const names[2][4] = {
        {"even states", "even chains", "even policies", "even memories"},
        {"odd states", "odd chains", "odd policies", "odd memories"}};
    const int64_t slots = cld_search_slots(search);
    const int64_t islands = search->plan.batch.islands;
    CLD_TRY(cld_search_add_state(&buffers->states, search, names[parity][0],
                                 slots * search->problem.layout->row_bytes));
    CLD_TRY(cld_search_add_state(&buffers->chains, search, names[parity][1],
                                 slots * (int64_t)sizeof(cld_chain)));
    CLD_TRY(cld_search_add_state(&buffers->policies, search, names[parity][2],
                                 islands * (int64_t)sizeof(cld_policy)));
    return cld_search_add_state(&buffers->memories, search, names[parity][3],
                                islands * (int64_t)sizeof(cld_anneal_memory));
}

static cld_status open_anneal(cld_search *search, const char *source) {
    anneal_state *anneal = search->private_state;
    const cld_plan *plan = &search->plan;
    CLD_TRY(cld_kernel_create(&anneal->begin, search->problem.context, source, plan->float64,
                              "cld_anneal_begin", plan->group_size));
    CLD_TRY(
        cld_evaluator_open(&anneal->evaluator, &plan->batch, source, anneal->evaluator.fusible));
    CLD_TRY(cld_kernel_create(&anneal->fill, search->problem.context, source, plan->float64,
                              "cld_anneal_fill", plan->group_size));
    CLD_TRY(cld_walk_open(&anneal->walk, source));
    CLD_TRY(add_buffers(&anneal->buffers[0], search, 0));
    return add_buffers(&anneal->buffers[1], search, 1);
}

typedef struct epoch {
    int64_t first, generations, steps;
    double depth; /* its steps in all, over EPOCH_GENERATIONS */
} epoch;

static epoch epoch_of(const anneal_state *anneal, int64_t generation) {
    epoch found = {.first = 1, .depth = anneal->wakes_gradually ? FIRST_STEPS : 1};
    while (true) {
        found.steps = cld_min(llround(found.depth), anneal->most_steps);
        found.generations =
            llround(EPOCH_GENERATIONS * fmax(found.depth / (double)anneal->most_steps, 1));
        if (generation < found.first + found.generations)
            return found;
        found.first += found.generations;
        found.depth *= EPOCH_GROWTH;
    }
}

static int64_t chains_awake(double depth) {
    const double wide = pow(depth / WIDE_FROM, 3);
    return llround(fmin(fmax(depth / 2 * fmax(wide, 1), FIRST_CHAINS), CLD_MAX_POPULATION));
}

static cld_anneal_phase phase_of(const cld_search *search, int64_t generation) {
    const anneal_state *anneal = search->private_state;
    const cld_objective *objective = anneal->evaluator.objective;
    const cld_u32 population = search->plan.batch.population;
    const int64_t starting =
        anneal->wakes_gradually ? cld_min(STARTING_CANDIDATES, population) : population;
    if (generation <= 0)
        return (cld_anneal_phase){.steps = 1,
                                  .active = generation == 0 ? (cld_u32)starting : 0,
                                  .is_stale = true,
                                  .progress = 1,
                                  .selection = 1};

    const epoch current = epoch_of(anneal, generation);
    const double quench = anneal->moves.menu.count[CLD_MOVE_NUDGE] > 0 ? FINE_QUENCH : QUENCH;
    const double cooling = (1 - quench) * (double)current.generations;
    /* A noisy chain is scored again before it moves. On the host that takes a generation. */
    const bool on_host = objective->on_host;
    const bool is_stale = objective->noisy && (!on_host || generation % 2 == 0);
    return (cld_anneal_phase){.steps = (cld_u32)(current.steps + (is_stale && !on_host)),
                              .active =
                                  (cld_u32)(anneal->wakes_gradually
                                                ? cld_min(chains_awake(current.depth), population)
                                                : population),
                              .is_stale = is_stale,
                              .progress = (float)((double)(generation - current.first) / cooling),
                              .log_length = (float)log2(current.depth * EPOCH_GENERATIONS),
                              .log_neighbors = (float)log2(anneal->moves.neighbors),
                              .selection = (float)(SELECTION / (double)current.generations)};
}

static cld_status begin_generation(cld_search *search, const cld_batch *batch,
                                   const cld_anneal_phase *phase) {
    const anneal_state *anneal = search->private_state;
    const cld_anneal_phase last = phase_of(search, (int64_t)batch->generation - 1);
    cld_call call = cld_search_call(search, &anneal->begin, batch);
    cld_call_value(&call, &last, sizeof last);
    cld_call_value(&call, phase, sizeof *phase);
    for (cld_u64 age = 1; age <= 2; age++) {
        const anneal_buffers *buffers = &anneal->buffers[(batch->generation + age) % 2];
        cld_call_buffer(&call, buffers->states);
        cld_call_buffer(&call, buffers->chains);
        cld_call_buffer(&call, buffers->policies);
        cld_call_buffer(&call, buffers->memories);
    }
    cld_call_buffer(&call, anneal->walk.menu);
    cld_call_buffer(&call, anneal->walk.tables);
    return cld_call_launch_paced(&call, 1 + batch->islands, (int64_t)batch->islands * batch->tiles,
                                 &search->paces[0], cld_search_abandons, search);
}

static cld_status fill_start(const cld_search *search, const cld_batch *batch, cld_u32 active) {
    const anneal_state *anneal = search->private_state;
    cld_call call = cld_search_call(search, &anneal->fill, batch);
    cld_call_value(&call, &active, sizeof active);
    cld_call_buffer(&call, anneal->buffers[0].states);
    cld_call_buffer(&call, anneal->buffers[0].chains);
    return cld_call_launch(&call, (int64_t)batch->islands * batch->tiles);
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const anneal_state *anneal = search->private_state;
    const size_t parity = batch->generation % 2;
    const cld_anneal_phase phase = phase_of(search, (int64_t)batch->generation);
    CLD_TRY(begin_generation(search, batch, &phase));
    if (search->abandoned)
        return CLD_OK;
    if (!anneal->evaluator.fusible) {
        cld_scoring_job job =
            cld_search_job(search, batch, search->rows[parity], search->scores[parity]);
        job.summaries = search->summaries[parity];
        return cld_evaluator_run(&anneal->evaluator, &job);
    }
    const anneal_buffers *buffers = &anneal->buffers[parity];
    const cld_walk_job job = {.batch = *batch,
                              .steps = phase.steps,
                              .active = phase.active,
                              .is_stale = phase.is_stale,
                              .states = buffers->states,
                              .chains = buffers->chains,
                              .policies = buffers->policies};
    CLD_TRY(cld_walk_run(&anneal->walk, search, &job));
    const bool has_gaps = batch->generation == 0 && phase.active < batch->population;
    return has_gaps ? fill_start(search, batch, phase.active) : CLD_OK;
}

static int64_t cost(const cld_search *search, int64_t generation) {
    const cld_anneal_phase phase = phase_of(search, generation);
    return (int64_t)search->plan.batch.islands * phase.active * phase.steps;
}

/* An immigrant becomes the state of a chain that is awake. */
static cld_status welcome(cld_search *search, cld_arrivals *arrivals) {
    const anneal_state *anneal = search->private_state;
    const anneal_buffers *buffers = &anneal->buffers[cld_search_latest(search)];
    const cld_problem *problem = &search->problem;
    const int64_t bytes = problem->layout->row_bytes;
    const int64_t counted = (int64_t)search->standing.tally.counted;
    cld_arrivals_place(
        arrivals, search, 0,
        cld_min(phase_of(search, counted - 1).active, phase_of(search, counted).active));
    for (int64_t i = 0; i < arrivals->count; i++) {
        const int64_t slot = arrivals->slots[i];
        cld_chain chain;
        cld_score_to_cells(&chain.value, &chain.violation, &problem->format, arrivals->migrants[i]);
        CLD_TRY(cld_buffer_write(buffers->chains, slot * (int64_t)sizeof chain, &chain,
                                 offsetof(cld_chain, magnitude)));
        CLD_TRY(cld_buffer_write(buffers->states, slot * bytes,
                                 cld_migrant_row(problem, arrivals->migrants[i]), bytes));
    }
    return cld_arrivals_move_in(arrivals, search);
}

static void close_anneal(cld_search *search) {
    anneal_state *anneal = search->private_state;
    cld_evaluator_release(&anneal->evaluator);
    cld_walk_release(&anneal->walk);
    cld_kernel_release(&anneal->begin);
    cld_kernel_release(&anneal->fill);
}

const cld_algorithm cld_anneal_algorithm = {.name = "anneal",
                                            .max_goals = 1,
                                            .settings = settings,
                                            .setting_count = SETTING_COUNT,
                                            .private_size = sizeof(anneal_state),
                                            .plan = plan,
                                            .write_source = write_source,
                                            .open = open_anneal,
                                            .advance = advance,
                                            .cost = cost,
                                            .welcome = welcome,
                                            .close = close_anneal};
