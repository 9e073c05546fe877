#include "evolve/algorithms/trials.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

enum {
    LEAST_ISLANDS = 2,
    GROUPS_PER_UNIT = 4,
    MAX_SPAN = 63,
    MAX_SPAN_BYTES = 1 << 24, /* of all rows, which a span holds a third time */
    MAX_SPAN_TILES = 1 << 12,
    STATE_ALIGNMENT = 32,
    /* Generations without a new best: a base, and more for each number of a candidate. */
    RESTART_STALL = 100,
    RESTART_STALL_PER_GENE = 10,
    MOST_COUNTED_GENES = 200,
    STALLS_OF_PATIENCE = 4
};

/* With fewer islands than cores, a span leaves cores idle, and only pays if launches cost more. */
static const double LONE_SPAN_SECONDS = 1.5e-4;

static bool is_noisy(const cld_trials *trials) {
    return trials->evaluator.objective->noisy;
}

/* Members of a noisy search are scored again beside their trials, as further islands. */
static cld_batch scored_batch(const cld_trials *trials, const cld_batch *batch, bool has_members) {
    cld_batch scored = *batch;
    scored.islands *= is_noisy(trials) && has_members ? 2 : 1;
    return scored;
}

static void choose_population(const cld_search *search, cld_plan *plan, int64_t wanted) {
    const cld_trials *trials = search->private_state;
    const cld_evaluator *evaluator = &trials->evaluator;
    const cld_setting_value *common = search->common.values;
    const int64_t affordable = cld_evaluator_affordable(evaluator) / (is_noisy(trials) ? 2 : 1);
    wanted = cld_clamp(affordable, 4, wanted);
    if (!plan->is_settled && !common[CLD_SET_POPULATION].given && !common[CLD_SET_ISLANDS].given &&
        !evaluator->objective->on_host) {
        const cld_device_info *device = &search->problem.context->device.info;
        const int64_t groups =
            evaluator->by_group ? wanted : cld_divide_up(wanted, evaluator->max_tile);
        /* More islands than the device can run at once would only slow each other. */
        const int64_t filling =
            device->is_gpu ? GROUPS_PER_UNIT * (int64_t)device->compute_units / groups : INT64_MAX;
        const int64_t islands = cld_max(cld_min(filling, device->compute_units), LEAST_ISLANDS);
        plan->batch.islands = (cld_u32)cld_clamp(affordable / wanted, 1, islands);
        plan->first_islands = cld_max(cld_divide_up(plan->batch.given, wanted), LEAST_ISLANDS);
    }
    cld_plan_population(plan, 0, wanted);
}

/* A CPU's cores need tiles to share from the first generation on. */
static void choose_tiles(const cld_search *search, cld_plan *plan) {
    cld_batch batch = plan->batch;
    if (!search->problem.context->device.info.is_gpu)
        batch.islands = (cld_u32)cld_search_islands(search, 0);
    cld_evaluator_tile(&((const cld_trials *)search->private_state)->evaluator, &batch);
    plan->batch.tile = batch.tile;
    plan->batch.tiles = batch.tiles;
}

/* Where groups can wait for each other, relays are as quick, and their kernel is smaller. */
static bool has_spans(const cld_search *search) {
    const cld_trials *trials = search->private_state;
    return trials->evaluator.fusible && !search->problem.context->device.has_fences;
}

static void allow_spans(const cld_search *search, cld_plan *plan) {
    const cld_evaluator *evaluator = &((const cld_trials *)search->private_state)->evaluator;
    const cld_device_info *device = &search->problem.context->device.info;
    cld_batch *batch = &plan->batch;
    if (!has_spans(search) || (device->is_gpu && batch->population > evaluator->max_tile) ||
        (int64_t)batch->population * batch->islands >
            MAX_SPAN_BYTES / search->problem.layout->row_bytes)
        return;
    if (device->is_gpu) {
        batch->tile = (cld_u32)cld_round_up(batch->population, evaluator->lanes);
        batch->tiles = 1;
    }
    if ((int64_t)batch->islands * batch->tiles > MAX_SPAN_TILES)
        return;
    plan->max_span = MAX_SPAN;
    plan->span_seconds = device->is_gpu || cld_search_islands(search, 0) >= device->compute_units
                             ? INFINITY
                             : LONE_SPAN_SECONDS;
}

static int64_t spare_slots(const cld_search *search) {
    const cld_trials *trials = search->private_state;
    const bool has_spares = search->plan.max_span > 1 || !trials->evaluator.fusible;
    return has_spares ? cld_search_slots(search) * (is_noisy(trials) ? 2 : 1) : 0;
}

static cld_status lay_out(const cld_search *search, const cld_batch *batch,
                          const cld_trials_design *design, int64_t stall) {
    cld_trials *trials = search->private_state;
    const cld_layout *layout = search->problem.layout;
    const int64_t islands = batch->islands;
    const int64_t noted = cld_min(batch->population, design->most_noted);
    const int64_t aside = cld_min(batch->population, design->most_aside);
    const int64_t notes_at = cld_round_up(islands * (int64_t)sizeof(cld_island), STATE_ALIGNMENT);
    /* A population that is refused later must not overflow here. */
    const double most = (double)islands * ((double)(noted * design->note_bytes) +
                                           (double)(aside * layout->row_bytes));
    CLD_CHECK(most < 0x1p60, CLD_ERROR_LIMIT, "the islands are far too large for any device");
    const int64_t aside_at =
        cld_round_up(notes_at + islands * noted * design->note_bytes, STATE_ALIGNMENT);
    trials->shape = (cld_trials_shape){.notes_at = (cld_u64)notes_at,
                                       .aside_at = (cld_u64)aside_at,
                                       .noted = (cld_u32)noted,
                                       .aside = (cld_u32)aside,
                                       .restarts = design->restarts,
                                       .stall_limit = (cld_u32)stall};
    trials->own_bytes = aside_at + islands * aside * layout->row_bytes;
    return CLD_OK;
}

static int64_t choose_patience(const cld_search *search, int64_t stall) {
    const cld_objective *objective = search->problem.objective;
    if (objective->on_host || objective->noisy)
        return stall;
    /* Every island gets its turn. */
    int64_t joining = 0;
    while (cld_search_islands(search, joining) < search->plan.batch.islands)
        joining += stall;
    return STALLS_OF_PATIENCE * stall + joining;
}

cld_status cld_trials_plan(cld_search *search, cld_plan *plan, const cld_trials_design *design) {
    cld_trials *trials = search->private_state;
    cld_evaluator *evaluator = &trials->evaluator;
    const cld_layout *layout = search->problem.layout;
    cld_batch *batch = &plan->batch;
    CLD_TRY(cld_evaluator_plan(evaluator, search->problem.objective));
    evaluator->fusible &= !is_noisy(trials);
    const int64_t stall = RESTART_STALL + RESTART_STALL_PER_GENE *
                                              cld_min(layout->space->dimension, MOST_COUNTED_GENES);
    plan->doubling = stall;
    choose_population(search, plan, design->population);
    choose_tiles(search, plan);
    allow_spans(search, plan);
    if (evaluator->fusible)
        cld_plan_relays(search);

    CLD_TRY(lay_out(search, batch, design, stall));

    const cld_batch scored = scored_batch(trials, batch, true);
    plan->group_size = evaluator->group_size;
    plan->float64 = layout->real == CLD_FLOAT64;
    plan->extra_bytes = cld_evaluator_scratch_bytes(evaluator, &scored) +
                        (double)trials->own_bytes * (plan->max_span > 1 ? 3 : 2) +
                        (double)spare_slots(search) *
                            (double)(layout->row_bytes + cld_score_bytes(&evaluator->format));
    plan->patience = choose_patience(search, stall);
    return CLD_OK;
}

void cld_trials_write_source(cld_text *text, const cld_search *search, const char *file) {
    const cld_evaluator *evaluator = &((const cld_trials *)search->private_state)->evaluator;
    cld_evaluator_write_head(text, evaluator, evaluator->fusible);
    cld_text_define(text, "CLD_RELAYS", search->plan.relay_groups > 0);
    cld_text_define(text, "CLD_SPANS", has_spans(search));
    fprintf(text->out, "#include \"evolve/algorithms/%s\"\n", file);
    cld_evaluator_write_objective(text, evaluator);
}

cld_status cld_trials_open(cld_search *search, const char *source) {
    cld_trials *trials = search->private_state;
    const cld_problem *problem = &search->problem;
    const cld_plan *plan = &search->plan;
    const bool fused = trials->evaluator.fusible;
    CLD_TRY(cld_kernel_create(&trials->generation, problem->context, source, plan->float64,
                              "cld_trials_generation", plan->group_size));
    if (!fused)
        CLD_TRY(cld_kernel_create(&trials->settle, problem->context, source, plan->float64,
                                  "cld_trials_settle", plan->group_size));
    const cld_batch scored = scored_batch(trials, &plan->batch, true);
    CLD_TRY(cld_evaluator_open(&trials->evaluator, &scored, source, fused));
    CLD_TRY(cld_layout_upload_tables(&trials->tables, problem->layout, problem->context));
    CLD_TRY(cld_buffer_create(&trials->spare_rows, problem->context,
                              spare_slots(search) * problem->layout->row_bytes, NULL));
    CLD_TRY(cld_buffer_create(&trials->spare_scores, problem->context,
                              spare_slots(search) * cld_score_bytes(&problem->format), NULL));
    CLD_TRY(cld_buffer_create(&trials->spare_own, problem->context,
                              plan->max_span > 1 ? trials->own_bytes : 0, NULL));
    CLD_TRY(cld_search_add_state(&trials->own[0], search, "even members", trials->own_bytes));
    return cld_search_add_state(&trials->own[1], search, "odd members", trials->own_bytes);
}

static cld_call begin_call(const cld_search *search, const cld_kernel *kernel,
                           const cld_batch *batch, const void *rates, size_t rates_size) {
    const cld_trials *trials = search->private_state;
    cld_call call = cld_search_call(search, kernel, batch);
    cld_call_value(&call, &trials->shape, sizeof trials->shape);
    cld_call_value(&call, rates, rates_size);
    cld_call_buffer(&call, trials->own[(batch->generation + 1) % 2]);
    cld_call_buffer(&call, trials->own[batch->generation % 2]);
    cld_call_buffer(&call, trials->spare_rows);
    cld_call_buffer(&call, trials->spare_scores);
    cld_call_buffer(&call, trials->spare_own);
    cld_call_buffer(&call, trials->tables);
    return call;
}

cld_status cld_trials_advance(cld_search *search, const cld_batch *batch, const void *rates,
                              size_t rates_size) {
    const cld_trials *trials = search->private_state;
    const int64_t tiles = (int64_t)batch->islands * batch->tiles;
    cld_call call = begin_call(search, &trials->generation, batch, rates, rates_size);
    cld_evaluator_pass(&call, &trials->evaluator);
    if (batch->span > 1)
        return cld_call_launch(&call, 1 + batch->islands);
    CLD_TRY(cld_search_launch_roles(search, &call, batch));
    if (trials->evaluator.fusible || search->abandoned)
        return CLD_OK;

    const cld_batch scored = scored_batch(trials, batch, batch->generation > 0);
    const cld_scoring_job job =
        cld_search_job(search, &scored, trials->spare_rows, trials->spare_scores);
    CLD_TRY(cld_evaluator_run(&trials->evaluator, &job));
    if (search->abandoned)
        return CLD_OK;
    call = begin_call(search, &trials->settle, batch, rates, rates_size);
    return cld_call_launch(&call, tiles);
}

int64_t cld_trials_cost(const cld_search *search, int64_t generation) {
    return cld_one_score_each(search, generation) * (is_noisy(search->private_state) ? 2 : 1);
}

void cld_trials_close(cld_search *search) {
    cld_trials *trials = search->private_state;
    cld_evaluator_release(&trials->evaluator);
    cld_kernel_release(&trials->generation);
    cld_kernel_release(&trials->settle);
    cld_buffer_release(trials->tables);
    cld_buffer_release(trials->spare_rows);
    cld_buffer_release(trials->spare_scores);
    cld_buffer_release(trials->spare_own);
}
