#include "evolve/referee.h"

#include "evolve/search.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

enum {
    DEVICE_SAMPLES = 256,
    HOST_SAMPLES = 16,
    LEAST_SAMPLES = 4,
    ESTIMATES = 4, /* two of each candidate */
    SEARCH_PER_REVIEW =
        4 /* in the long run, the algorithm's evaluations for one of the referee's */
};

static int64_t choose_samples(const cld_search *search, const cld_evaluator *evaluator) {
    const cld_setting_value *setting = &search->common.values[CLD_SET_SAMPLES];
    if (setting->given)
        return setting->integer;
    return cld_clamp(cld_evaluator_affordable(evaluator) / ESTIMATES, LEAST_SAMPLES,
                     evaluator->objective->host != NULL ? HOST_SAMPLES : DEVICE_SAMPLES);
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
    referee->samples = choose_samples(search, evaluator);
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

int64_t cld_referee_cost(const cld_search *search, int64_t generation) {
    const int64_t cost = ESTIMATES * search->referee.samples;
    if (cost == 0)
        return 0;
    /* Early on it looks more often, so that a short search does not end with a stale best. */
    const int64_t wanted = SEARCH_PER_REVIEW * cost / cld_search_breeding_cost(search, generation);
    return generation % cld_floor_power_of_two(cld_min(wanted, generation / 2)) == 0 ? cost : 0;
}

static cld_status launch(const cld_search *search, const cld_kernel *kernel, const cld_batch *batch,
                         int64_t groups) {
    const cld_referee *referee = &search->referee;
    const cld_u32 samples = (cld_u32)referee->samples;
    cld_call call = cld_search_call(search, kernel, batch);
    cld_call_value(&call, &samples, sizeof samples);
    cld_call_buffer(&call, referee->entries);
    cld_call_buffer(&call, referee->results);
    return cld_call_launch(&call, groups);
}

cld_status cld_referee_queue(cld_search *search, const cld_batch *batch) {
    cld_referee *referee = &search->referee;
    if (search->abandoned || cld_referee_cost(search, (int64_t)batch->generation) == 0)
        return CLD_OK;
    CLD_TRY(launch(search, &referee->nominate, batch,
                   search->problem.context->device.info.compute_units));
    cld_scoring_job job =
        cld_search_job(search, &referee->batch, referee->entries, referee->results);
    job.batch.generation = batch->generation;
    job.pace = &referee->pace;
    CLD_TRY(cld_evaluator_run(&referee->evaluator, &job));
    return search->abandoned ? CLD_OK : launch(search, &referee->judge, batch, 1);
}
