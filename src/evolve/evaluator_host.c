/* The evaluator's path for objectives that run on the host. */
#include "evolve/evaluator.h"

#include "evolve/candidates.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <float.h>
#include <math.h>

/* The host's copy of one batch, without its kept candidates. */
typedef struct host_batch {
    int64_t per_island;
    double *candidates, *values, *violations;
    void *scores; /* of all slots */
} host_batch;

/* Follows cld_make_score() in evaluator.cl. */
static void store_score(void *scores, int64_t slot, const cld_score_format *format,
                        const double *values, double violation) {
    const int64_t first = slot * (format->goals + 1);
    if (cld_dtype_load(format->dtype, scores, first + format->goals) < 0)
        return;
    bool valid = !isnan(violation);
    for (int g = 0; g < format->goals; g++)
        valid &= !isnan(values[g]);
    for (int g = 0; g < format->goals; g++)
        cld_dtype_store(format->dtype, scores, first + g,
                        valid ? values[g] * format->units[g] : NAN);
    const bool single = format->dtype == CLD_FLOAT32;
    const double kept =
        fmin(fmax(violation, single ? FLT_MIN : DBL_MIN), single ? FLT_MAX : DBL_MAX);
    cld_dtype_store(format->dtype, scores, first + format->goals,
                    valid ? (violation > 0 ? kept : 0) : INFINITY);
}

static cld_status score(const host_batch *host, const cld_evaluator *evaluator,
                        const cld_scoring_job *job) {
    const cld_objective *objective = evaluator->objective;
    const cld_batch *batch = &job->batch;
    const int64_t count = host->per_island * batch->islands;
    const cld_candidates candidates = {.layout = &objective->layout,
                                       .rows = job->rows,
                                       .islands = batch->islands,
                                       .population = batch->population,
                                       .count = host->per_island};
    if (objective->score_rows != NULL)
        CLD_TRY(cld_candidates_read(host->candidates, &candidates));
    CLD_TRY(cld_buffer_read(host->scores, job->scores, 0, job->scores->bytes));

    for (int64_t i = 0; i < count * objective->goal_count; i++)
        host->values[i] = NAN;
    const int code = objective->score_rows != NULL
                         ? objective->score_rows(host->values, host->violations, host->candidates,
                                                 count, objective->user)
                         : objective->score_batch(host->values, host->violations, &candidates,
                                                  count, objective->user);
    CLD_CHECK(code == 0, CLD_ERROR_FAULT, "the host objective returned %d", code);

    for (int64_t i = 0; i < count; i++) {
        const int64_t slot = i + (i / host->per_island + 1) * batch->kept;
        store_score(host->scores, slot, &evaluator->format,
                    host->values + i * objective->goal_count, host->violations[i]);
    }
    return cld_buffer_write(job->scores, 0, host->scores, job->scores->bytes);
}

cld_status cld_evaluator_run_host(const cld_evaluator *evaluator, const cld_scoring_job *job) {
    if (job->progress != NULL) {
        cld_tally tally;
        CLD_TRY(cld_buffer_read(&tally, job->progress, 0, sizeof tally));
        if (tally.halt[job->batch.generation % 2] || (job->abandon && job->abandon(job->user)))
            return CLD_OK;
    }
    const cld_objective *objective = evaluator->objective;
    const int64_t per_island = job->batch.population - job->batch.kept;
    const int64_t count = per_island * job->batch.islands;
    const int64_t numbers = objective->score_rows != NULL ? count * objective->space->dimension : 0;
    const host_batch host = {.per_island = per_island,
                             .candidates = cld_allocate(numbers, sizeof(double)),
                             .values = cld_allocate(count * objective->goal_count, sizeof(double)),
                             .violations = cld_allocate(count, sizeof(double)),
                             .scores = cld_allocate(job->scores->bytes, 1)};
    const cld_status status = host.candidates && host.values && host.violations && host.scores
                                  ? score(&host, evaluator, job)
                                  : CLD_OUT_OF_MEMORY();
    free(host.candidates);
    free(host.values);
    free(host.violations);
    free(host.scores);
    return status;
}
