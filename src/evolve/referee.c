#include "evolve/referee.h"

#include "evolve/search.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

enum {
    DEVICE_SAMPLES = 256,
    LEAST_DEVICE_SAMPLES = 32,
    HOST_SAMPLES = 16,
    LEAST_HOST_SAMPLES = 4,
    ESTIMATES = 4,           /* two of each candidate */
    SEARCH_PER_CHALLENGE = 2 /* the algorithm's evaluations for each of the referee's, at least */
};

static void choose_samples(cld_referee *referee, const cld_search *search) {
    const cld_setting_value *setting = &search->common.values[CLD_SET_SAMPLES];
    const bool on_host = referee->evaluator.objective->on_host;
    referee->samples = setting->given
                           ? setting->integer
                           : cld_clamp(cld_evaluator_affordable(&referee->evaluator) / ESTIMATES,
                                       LEAST_HOST_SAMPLES, on_host ? HOST_SAMPLES : DEVICE_SAMPLES);
    referee->least_samples =
        setting->given
            ? setting->integer
            : cld_min(referee->samples, on_host ? LEAST_HOST_SAMPLES : LEAST_DEVICE_SAMPLES);
}

static cld_status allocate(cld_referee *referee, cld_context *context) {
    const cld_evaluator *evaluator = &referee->evaluator;
    const int64_t rows = ESTIMATES * referee->samples * evaluator->objective->layout.row_bytes;
    const int64_t scores = ESTIMATES * referee->samples * cld_score_bytes(&evaluator->format);
    const double scratch = cld_evaluator_scratch_bytes(evaluator, &referee->batch);
    CLD_TRY(cld_check_room(context, (double)(rows + scores) + scratch, fmax((double)rows, scratch),
                           "an estimate from so many samples"));
    CLD_TRY(cld_buffer_create(&referee->entries, context, rows, NULL));
    return cld_buffer_create(&referee->results, context, scores, NULL);
}

static cld_status take_kernels(cld_referee *referee, const cld_search *search, const char *source) {
    cld_context *context = search->problem.context;
    const int64_t group_size = referee->evaluator.group_size;
    const bool float64 = search->problem.layout->real == CLD_FLOAT64;
    CLD_TRY(cld_kernel_create(&referee->nominate, context, source, float64, "cld_nominate",
                              group_size));
    CLD_TRY(cld_kernel_create(&referee->judge, context, source, float64, "cld_judge", group_size));
    return cld_evaluator_open(&referee->evaluator, &referee->batch, source, false);
}

cld_status cld_referee_open(cld_search *search) {
    const cld_objective *objective = search->problem.objective;
    if (objective == NULL || !objective->noisy || objective->goal_count > 1)
        return CLD_OK;
    cld_referee *referee = &search->referee;
    cld_evaluator *evaluator = &referee->evaluator;
    CLD_TRY(cld_evaluator_plan(evaluator, objective));
    evaluator->noise = CLD_PAIRED_STREAMS;
    choose_samples(referee, search);
    referee->batch = (cld_batch){.seed = search->plan.batch.seed,
                                 .islands = 2,
                                 .population = (cld_u32)(2 * referee->samples)};
    cld_evaluator_tile(evaluator, &referee->batch);
    CLD_TRY(allocate(referee, objective->context));

    cld_text text;
    CLD_TRY(cld_text_open(&text));
    cld_evaluator_write_head(&text, evaluator, false);
    fputs("#include \"evolve/referee.cl\"\n", text.out);
    cld_evaluator_write_objective(&text, evaluator);
    CLD_TRY(cld_text_close(&text));
    const cld_status status = take_kernels(referee, search, text.data);
    free(text.data);
    return status;
}

void cld_referee_close(cld_referee *referee) {
    cld_evaluator_release(&referee->evaluator);
    cld_kernel_release(&referee->nominate);
    cld_kernel_release(&referee->judge);
    cld_buffer_release(referee->entries);
    cld_buffer_release(referee->results);
    *referee = (cld_referee){0};
}

/* The samples of the challenge after a generation, or 0. Early challenges are small and frequent,
 * so that a short search neither ends with a stale best nor spends its budget on them. */
static int64_t samples_after(const cld_search *search, int64_t generation) {
    const cld_referee *referee = &search->referee;
    if (referee->samples == 0)
        return 0;
    const int64_t cost = cld_search_breeding_cost(search, generation);
    const int64_t price = (int64_t)SEARCH_PER_CHALLENGE * ESTIMATES;
    int64_t period = 1;
    while (period * cost < price * referee->least_samples ||
           (period * cost < price * referee->samples && 4 * period <= generation))
        period *= 2;
    if (generation % period != 0)
        return 0;
    return generation == 0 ? referee->least_samples
                           : cld_min(period * cost / price, referee->samples);
}

int64_t cld_referee_cost(const cld_search *search, int64_t generation) {
    return ESTIMATES * samples_after(search, generation);
}

static cld_status launch(const cld_search *search, const cld_kernel *kernel, const cld_batch *batch,
                         int64_t groups) {
    const cld_referee *referee = &search->referee;
    const cld_u32 samples = (cld_u32)samples_after(search, (int64_t)batch->generation);
    cld_call call = cld_search_call(search, kernel, batch);
    cld_call_value(&call, &samples, sizeof samples);
    cld_call_buffer(&call, referee->entries);
    cld_call_buffer(&call, referee->results);
    return cld_call_launch(&call, groups);
}

cld_status cld_referee_queue(cld_search *search, const cld_batch *batch) {
    cld_referee *referee = &search->referee;
    const int64_t samples = samples_after(search, (int64_t)batch->generation);
    if (search->abandoned || samples == 0)
        return CLD_OK;
    CLD_TRY(launch(search, &referee->nominate, batch,
                   search->problem.context->device.info.compute_units));
    cld_scoring_job job =
        cld_search_job(search, &referee->batch, referee->entries, referee->results);
    job.batch.generation = batch->generation;
    job.batch.population = (cld_u32)(2 * samples);
    job.batch.tiles = (cld_u32)cld_divide_up(2 * samples, job.batch.tile);
    job.pace = &referee->pace;
    CLD_TRY(cld_evaluator_run(&referee->evaluator, &job));
    return search->abandoned ? CLD_OK : launch(search, &referee->judge, batch, 1);
}
