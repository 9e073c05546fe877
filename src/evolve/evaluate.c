/* Scoring the caller's own candidates, outside any search. */
#include "evolve/evaluator.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/search.h>

#include <inttypes.h>
#include <math.h>

/* What a call holds until it ends. */
typedef struct evaluation {
    cld_evaluator evaluator;
    cld_scoring_job job;
    cld_pace pace;
    cld_text source;
    void *rows;
} evaluation;

static cld_status prepare(evaluation *work, const cld_objective *objective,
                          const double *candidates, int64_t count) {
    cld_evaluator *evaluator = &work->evaluator;
    cld_context *context = objective->context;
    CLD_TRY(cld_evaluator_plan(evaluator, objective));
    evaluator->noise = CLD_OWN_STREAMS;
    cld_evaluator_tile(evaluator, &work->job.batch);
    const int64_t row_bytes = count * objective->layout.row_bytes;
    const int64_t score_bytes = count * cld_score_bytes(&evaluator->format);
    const double scratch_bytes = cld_evaluator_scratch_bytes(evaluator, &work->job.batch);
    CLD_TRY(cld_check_room(context, (double)(row_bytes + score_bytes) + scratch_bytes,
                           fmax((double)row_bytes, scratch_bytes), "the batch of candidates"));

    CLD_TRY(cld_layout_pack(&work->rows, &objective->layout, candidates, count, "candidate"));
    CLD_TRY(cld_buffer_create(&work->job.rows, context, row_bytes, work->rows));
    CLD_TRY(cld_buffer_create(&work->job.scores, context, score_bytes, NULL));
    CLD_TRY(cld_buffer_zero(work->job.scores));

    CLD_TRY(cld_text_open(&work->source));
    cld_evaluator_write_head(&work->source, evaluator, false);
    cld_evaluator_write_objective(&work->source, evaluator);
    CLD_TRY(cld_text_close(&work->source));
    return cld_evaluator_open(evaluator, &work->job.batch, work->source.data, false);
}

static cld_status evaluate(double *values, double *violations, cld_fault *fault, evaluation *work,
                           int64_t count) {
    const cld_score_format *format = &work->evaluator.format;
    CLD_TRY(cld_evaluator_run(&work->evaluator, &work->job));
    CLD_TRY(cld_scores_read(values, violations, fault, format, work->job.scores, 0, count));
    if (fault->code != 0)
        return cld_report_fault(fault->code, &work->evaluator.objective->layout, work->job.rows,
                                fault->slot);
    return CLD_OK;
}

cld_status cld_objective_evaluate(double *values, double *violations, cld_objective *objective,
                                  const double *candidates, int64_t count, uint64_t seed) {
    CLD_CHECK_GIVEN(objective);
    objective->fault = (cld_fault){0};
    CLD_CHECK(count >= 0, CLD_ERROR_ARGUMENT, "the count of candidates is %" PRId64, count);
    CLD_CHECK(count <= CLD_MAX_POPULATION, CLD_ERROR_LIMIT,
              "%" PRId64 " candidates are past the limit of %d", count, CLD_MAX_POPULATION);
    if (count == 0)
        return CLD_OK;
    CLD_CHECK_GIVEN(values);
    CLD_CHECK_GIVEN(candidates);

    evaluation work = {.job.batch = {.seed = seed, .islands = 1, .population = (cld_u32)count}};
    work.job.pace = &work.pace;
    cld_status status = prepare(&work, objective, candidates, count);
    if (status == CLD_OK)
        status = evaluate(values, violations, &objective->fault, &work, count);
    cld_evaluator_release(&work.evaluator);
    cld_buffer_release(work.job.rows);
    cld_buffer_release(work.job.scores);
    free(work.source.data);
    free(work.rows);
    return status;
}

cld_status cld_objective_get_fault(int *code, int64_t *index, const cld_objective *objective) {
    CLD_CHECK_GIVEN(objective);
    CLD_CHECK(objective->fault.code != 0, CLD_ERROR_STATE, "no candidate has caused a fault");
    if (code != NULL)
        *code = objective->fault.code;
    if (index != NULL)
        *index = objective->fault.slot;
    return CLD_OK;
}
